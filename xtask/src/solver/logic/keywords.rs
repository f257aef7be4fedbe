//! What each keyword says, as a term.

use super::ValueStep::{Item, ItemsFrom, Member, Members};
use super::{CompiledDocument, Doubt, Form, Term, Terms, ValueKind, canonical, decimal};
use bigdecimal::Signed;
use jsonschema::Draft;
use serde_json::Value;
use tooldef_core::schema::keywords::{self, Role};
use tooldef_core::schema::{formats, read::count};

/// Whether a member of a schema only describes: it judges in no dialect, and neither names nor holds schemas.
pub(crate) fn is_annotation(keyword: &str, value: &Value) -> bool {
    let row = keywords::find(keyword);
    match row.role {
        Role::Identifier | Role::Definitions => false,
        _ if keyword == "format" => value.as_str().and_then(standard_format).is_none(),
        _ => !row.may_judge(),
    }
}

/// Validators may enforce the standard formats. Any other only describes.
fn standard_format(name: &str) -> Option<&'static str> {
    formats::find(name, formats::List::Standard).map(|format| format.name)
}

impl<'a> CompiledDocument<'a> {
    /// What one keyword of `schema` says. A keyword that only modifies another says nothing.
    pub(crate) fn keyword(&mut self, terms: &mut Terms, schema: &'a Value, keyword: &str) -> Term {
        let Some(value) = self.get(schema, keyword) else {
            return Term::TRUE;
        };
        self.well_formed(terms, schema, keyword, value)
            .unwrap_or_else(|| {
                terms.add(Form::Opaque(
                    format!("{keyword}: {}", canonical(value)),
                    Doubt::Invalid,
                ))
            })
    }

    fn well_formed(
        &mut self,
        terms: &mut Terms,
        schema: &'a Value,
        keyword: &str,
        value: &'a Value,
    ) -> Option<Term> {
        let (leading, others) = self.item_keywords(schema);
        Some(match keyword {
            "$ref" => match self.target(schema) {
                Some(target) => self.term(terms, target.schema),
                None => terms.add(Form::Opaque(value.to_string(), Doubt::Reference)),
            },
            "$dynamicRef" | "$recursiveRef" => terms.unknown(Doubt::Reference),
            "type" => types(terms, value, schema["nullable"] == true)?,
            "enum" => terms.values(value.as_array()?),
            "const" => terms.values([value]),
            "not" => !self.term(terms, value),
            "allOf" | "anyOf" | "oneOf" => {
                let branches = self.terms(terms, value.as_array()?);
                match keyword {
                    "allOf" => terms.all(branches),
                    "anyOf" => terms.any(branches),
                    _ => terms.one(&branches),
                }
            }
            "if" => {
                let condition = self.term(terms, value);
                let [then, otherwise] = ["then", "else"].map(|branch| {
                    schema
                        .get(branch)
                        .map_or(Term::TRUE, |branch| self.term(terms, branch))
                });
                let cases = [
                    terms.any([!condition, then]),
                    terms.any([condition, otherwise]),
                ];
                terms.all(cases)
            }

            "exclusiveMinimum" | "exclusiveMaximum"
                if value.is_boolean() && self.draft == Draft::Draft4 =>
            {
                Term::TRUE
            }
            "minimum" | "exclusiveMinimum" => {
                let strictly = keyword != "minimum" || schema["exclusiveMinimum"] == true;
                terms.add(Form::Above {
                    bound: decimal(value)?,
                    strictly,
                })
            }
            "maximum" | "exclusiveMaximum" => {
                let strictly = keyword == "maximum" && schema["exclusiveMaximum"] != true;
                let beyond = terms.add(Form::Above {
                    bound: decimal(value)?,
                    strictly,
                });
                terms.when(ValueKind::Number, !beyond)
            }
            "multipleOf" => terms.add(Form::MultipleOf(
                decimal(value).filter(Signed::is_positive)?,
            )),

            "minLength" => terms.add(Form::MinSize(ValueKind::String, count(value)?)),
            "minItems" => terms.add(Form::MinSize(ValueKind::Array, count(value)?)),
            "minProperties" => terms.add(Form::MinSize(ValueKind::Object, count(value)?)),
            "maxLength" => max_size(terms, ValueKind::String, count(value)?),
            "maxItems" => max_size(terms, ValueKind::Array, count(value)?),
            "maxProperties" => max_size(terms, ValueKind::Object, count(value)?),
            "pattern" => terms.pattern(value.as_str()?),
            "format" => standard_format(value.as_str()?)
                .map_or(Term::TRUE, |name| terms.add(Form::Format(name))),

            _ if keyword == leading => {
                let items = self.terms(terms, value.as_array()?).into_iter().enumerate();
                let items: Vec<_> = items
                    .map(|(index, item)| Item(index).every(terms, item))
                    .collect();
                terms.all(items)
            }
            _ if keyword == others => {
                let item = self.term(terms, value);
                ItemsFrom(self.list(schema, leading).len()).every(terms, item)
            }
            "uniqueItems" if value.as_bool()? => terms.add(Form::Unique),
            "contains" => {
                let item = self.term(terms, value);
                let limit = |keyword, unset| self.get(schema, keyword).map_or(Some(unset), count);
                let enough = at_least(terms, limit("minContains", 1)?, item);
                let beyond = limit("maxContains", u64::MAX)?.checked_add(1);
                let too_many = beyond.map_or(Term::FALSE, |beyond| at_least(terms, beyond, item));
                let within = terms.all([enough, !too_many]);
                terms.when(ValueKind::Array, within)
            }

            "properties" | "patternProperties" => {
                let members = value.as_object()?.iter().map(|(name, member)| {
                    let values = self.term(terms, member);
                    let step = match keyword {
                        "properties" => Member(name.as_str().into()),
                        _ => Members(terms.pattern(name)),
                    };
                    step.every(terms, values)
                });
                let members: Vec<_> = members.collect();
                terms.all(members)
            }
            "additionalProperties" => {
                let names = !self.declared_names(terms, schema);
                let values = self.term(terms, value);
                Members(names).every(terms, values)
            }
            "propertyNames" => Members(!self.term(terms, value)).every(terms, Term::FALSE),
            "required" => required(terms, value)?,
            "dependencies" if self.draft > Draft::Draft7 => {
                let dependencies = self.dependencies(terms, value)?;
                let enforced = disputed(terms, "dependencies");
                terms.any([!enforced, dependencies])
            }
            "dependencies" | "dependentRequired" | "dependentSchemas" => {
                self.dependencies(terms, value)?
            }
            "unevaluatedProperties" => self.unevaluated(terms, schema, ValueKind::Object, value),
            "unevaluatedItems" => self.unevaluated(terms, schema, ValueKind::Array, value),
            _ => Term::TRUE,
        })
    }

    pub(crate) fn terms(&mut self, terms: &mut Terms, schemas: &'a [Value]) -> Vec<Term> {
        schemas
            .iter()
            .map(|schema| self.term(terms, schema))
            .collect()
    }

    /// A name is in the `properties` of `schema`, or matches one of its `patternProperties`.
    pub(super) fn declared_names(&self, terms: &mut Terms, schema: &'a Value) -> Term {
        let mut names = vec![terms.names(self.map(schema, "properties").map(|(name, _)| name))];
        names.extend(
            self.map(schema, "patternProperties")
                .map(|(pattern, _)| terms.pattern(pattern)),
        );
        terms.any(names)
    }

    fn dependencies(&mut self, terms: &mut Terms, value: &'a Value) -> Option<Term> {
        let mut rules = Vec::new();
        for (name, needs) in value.as_object()? {
            let needs = match needs {
                Value::Array(_) => required(terms, needs)?,
                _ => self.term(terms, needs),
            };
            let present = terms.has(name, Term::TRUE);
            rules.push(terms.any([!present, needs]));
        }
        Some(terms.all(rules))
    }
}

fn types(terms: &mut Terms, value: &Value, nullable: bool) -> Option<Term> {
    let mut allowed = Vec::new();
    for name in value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
    {
        allowed.push(match name.as_str()? {
            "integer" => {
                let parts = [terms.is(ValueKind::Number), terms.whole()];
                terms.all(parts)
            }
            name => terms.is(ValueKind::ALL
                .into_iter()
                .find(|kind| kind.name() == name)?),
        });
    }
    if nullable {
        // OpenAPI's keyword, which Ajv obeys and the specification does not know.
        let parts = [terms.is(ValueKind::Null), disputed(terms, "nullable")];
        allowed.push(terms.all(parts));
    }
    Some(terms.any(allowed))
}

/// The validator at hand obeys `keyword`.
fn disputed(terms: &mut Terms, keyword: &'static str) -> Term {
    terms.add(Form::Opaque(keyword.to_owned(), Doubt::Disputed(keyword)))
}

fn required(terms: &mut Terms, names: &Value) -> Option<Term> {
    let mut each = Vec::new();
    for name in names.as_array()? {
        let present = terms.has(name.as_str()?, Term::TRUE);
        each.push(terms.when(ValueKind::Object, present));
    }
    Some(terms.all(each))
}

fn max_size(terms: &mut Terms, kind: ValueKind, size: u64) -> Term {
    let beyond = terms.add(Form::MinSize(kind, size.saturating_add(1)));
    terms.when(kind, !beyond)
}

fn at_least(terms: &mut Terms, count: u64, item: Term) -> Term {
    match count {
        1 => ItemsFrom(0).some(terms, item),
        _ => terms.add(Form::Count(count, item)),
    }
}
