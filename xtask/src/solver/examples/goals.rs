//! Walks a schema, and says as terms what is worth trying at each place.

use super::{STEPS, STEPS_PER_SEARCH};
use crate::solver::logic::{CompiledDocument, Doubt, Form, Term, ValueKind, ValueStep, decimal};
use crate::solver::place::{ItemSchemas, PlaceView, SchemaAt, SchemaVariant};
use crate::solver::solve::Solver;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use tooldef_core::schema::keywords::{Bound, KEYWORDS};
use tooldef_core::schema::read;
use tooldef_core::schema::read::MAX_SAFE_INTEGER;

/// How many places of a schema are visited, and how deep.
const MAX_PLACES: usize = 1_000;
const MAX_DEPTH: usize = 8;

/// How often a recursive schema is entered on the way to one place.
const MAX_VISITS: usize = 2;

/// The greatest bounds that are tried: of a string's length, and of the size of a list or a map.
const LONGEST_STRING: u64 = 100_000;
const LARGEST_COLLECTION: u64 = 1_000;

/// Accented, double-width and beyond 16 bits.
const NOT_ASCII: &str = "Zoë 東京 🙂";

/// What is worth trying at one place.
#[derive(Default)]
pub(super) struct Goals {
    /// Each goal, with the names that lead to the member that it is about.
    pub(super) each: Vec<(Vec<String>, Term)>,
    /// The value has as many optional members as fit together.
    pub(super) fullest: Term,
}

impl Goals {
    /// Adds `goals` that are about the value as a whole.
    fn add(&mut self, goals: impl IntoIterator<Item = Term>) {
        let goals = goals.into_iter().map(|goal| (Vec::new(), goal));
        self.each.extend(goals);
    }
}

pub(super) struct Explorer<'a> {
    pub(super) solver: Solver,
    pub(super) document: CompiledDocument<'a>,
    random: fastrand::Rng,
    steps_left: usize,
    places_left: usize,
    /// The schemas of the places on the way to this one.
    above: Vec<Vec<*const Value>>,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(schema: &'a Value, seed: u64) -> Self {
        Self {
            solver: Solver::new(&[schema]),
            document: CompiledDocument::new(schema),
            random: fastrand::Rng::with_seed(seed),
            steps_left: STEPS,
            places_left: MAX_PLACES,
            above: Vec::new(),
        }
    }

    /// Whether the steps for this schema are used up.
    pub(super) fn is_spent(&self) -> bool {
        self.steps_left == 0
    }

    /// A value that fits both terms.
    pub(super) fn value(&mut self, valid: Term, goal: Term) -> Option<Value> {
        // Even a search without steps would first copy the whole term.
        if self.is_spent() {
            return None;
        }
        let both = self.solver.terms.all([valid, goal]);
        let fuel = self.steps_left.min(STEPS_PER_SEARCH);
        self.solver.fuel = fuel;
        let sample = self.solver.find(both);
        self.steps_left -= fuel - self.solver.fuel;
        // Any other doubt is about a keyword that the validator will decide.
        let is_no_use = |doubt| matches!(doubt, Some(Doubt::Limit | Doubt::Format));
        let sample = sample.filter(|sample| !is_no_use(sample.doubt))?;
        Some(Value::clone(&sample.value))
    }

    /// The goals for a value that `schemas` judge and that fits `context`.
    pub(super) fn place(&mut self, schemas: &[SchemaAt<'a>], context: Term) -> Goals {
        let (mut goals, terms) = (Goals::default(), &mut self.solver.terms);
        let place = PlaceView::new(&mut self.document, terms, schemas, &"".into());
        let addresses: Vec<_> = place.whole.parts.iter().map(SchemaAt::address).collect();
        let is_this_place = |above: &&Vec<_>| above.last() == addresses.last();
        let visits = self.above.iter().filter(is_this_place).count();
        if self.places_left == 0 || self.above.len() > MAX_DEPTH || visits >= MAX_VISITS {
            return goals;
        }
        self.places_left -= 1;
        self.above.push(addresses);
        let is_object = |variant: &&SchemaVariant<'a>| variant.admits(terms, ValueKind::Object);
        let has_rival_objects = place.variants.iter().filter(is_object).count() > 1;
        for variant in &place.variants {
            let terms = &mut self.solver.terms;
            for part in &variant.parts {
                let examples = part.schema["examples"].as_array().into_iter().flatten();
                let suggested = examples.chain(part.schema.get("default"));
                goals.add(suggested.map(|value| terms.values([value])));
            }
            if let Some(listed) = terms.listed(variant.term) {
                let only = |text| terms.add(Form::Values(BTreeSet::from([text])));
                goals.add(listed.into_iter().map(only));
                continue;
            }
            for kind in ValueKind::ALL {
                let is_kind = self.solver.terms.is(kind);
                let valid = self.solver.terms.all([context, variant.term, is_kind]);
                if self.solver.terms.narrow(valid, kind) == Term::FALSE {
                    continue;
                }
                let inner = self.of_kind(variant, kind, valid);
                goals.add([valid]);
                for (mut path, goal) in inner.each {
                    // The member means something only together with the rest of its own variant.
                    if has_rival_objects {
                        path.clear();
                    }
                    let goal = self.solver.terms.all([valid, goal]);
                    goals.each.push((path, goal));
                }
                if goals.fullest == Term::TRUE && kind != ValueKind::Null {
                    goals.fullest = self.solver.terms.all([valid, inner.fullest]);
                }
            }
        }
        self.above.pop();
        goals
    }

    fn of_kind(&mut self, variant: &SchemaVariant<'a>, kind: ValueKind, valid: Term) -> Goals {
        let mut goals = Goals::default();
        let inner = match kind {
            ValueKind::Object => self.members(variant, valid),
            ValueKind::Array => self.items(variant, valid),
            _ => Goals::default(),
        };
        goals.add(self.bounds(variant, kind, valid));
        // Where a schema names no type, one value of each kind is enough.
        let is_typed = |part: &SchemaAt<'a>| part.schema.get("type").is_some();
        let plain = match kind {
            _ if !variant.parts.iter().any(is_typed) => Vec::new(),
            ValueKind::Boolean => vec![json!(true), json!(false)],
            ValueKind::Number => {
                let random = self.random.u8(2..100);
                vec![json!(0), json!(-1), json!(0.5), json!(random)]
            }
            ValueKind::String => {
                goals.add(self.not_ascii(valid));
                let word: String = (0..8).map(|_| self.random.lowercase()).collect();
                vec![json!(""), json!(word)]
            }
            _ => Vec::new(),
        };
        if kind == ValueKind::Array {
            goals.add((0..=2).filter_map(|size| self.of_size(kind, size)));
        }
        goals.add(plain.iter().map(|value| self.solver.terms.values([value])));
        goals.each.extend(inner.each);
        goals.fullest = inner.fullest;
        goals
    }

    fn not_ascii(&mut self, valid: Term) -> Option<Term> {
        let terms = &mut self.solver.terms;
        let choices = [
            terms.names([NOT_ASCII]),
            terms.names(["é"]),
            terms.pattern("é"),
        ];
        self.first_possible(valid, choices)
    }

    fn first_possible(&mut self, valid: Term, choices: [Term; 3]) -> Option<Term> {
        let mut choices = choices.into_iter();
        choices.find(|choice| self.value(valid, *choice).is_some())
    }

    /// A goal for each bound: a value at it, or else just inside it.
    fn bounds(&mut self, variant: &SchemaVariant<'a>, kind: ValueKind, valid: Term) -> Vec<Term> {
        let mut goals = Vec::new();
        for keyword in KEYWORDS.iter().filter(|row| row.about == Some(kind.name())) {
            let Some(end) = keyword.bound else { continue };
            for (_, limit) in variant.with(&self.document, keyword.name) {
                let goal = match kind {
                    ValueKind::Number => self.near_number(variant, limit, end, valid),
                    _ => read::count(limit).and_then(|size| self.of_size(kind, size)),
                };
                goals.extend(goal);
            }
        }
        goals
    }

    fn of_size(&mut self, kind: ValueKind, size: u64) -> Option<Term> {
        let largest = match kind {
            ValueKind::String => LONGEST_STRING,
            _ => LARGEST_COLLECTION,
        };
        if size > largest {
            return None;
        }
        let terms = &mut self.solver.terms;
        let ends = [
            terms.add(Form::MinSize(kind, size)),
            !terms.add(Form::MinSize(kind, size + 1)),
        ];
        Some(terms.all(ends))
    }

    fn near_number(
        &mut self,
        variant: &SchemaVariant<'a>,
        limit: &Value,
        end: Bound,
        valid: Term,
    ) -> Option<Term> {
        /// How far inside an exclusive bound a fraction is tried.
        const NUDGE: f64 = 0.001;
        // A JavaScript client can send no wider integer.
        let widest = MAX_SAFE_INTEGER as f64;
        let limit = limit.as_f64()?.clamp(-widest, widest);
        let steps = variant.with(&self.document, "multipleOf");
        let step = steps.iter().rev().find_map(|(_, step)| step.as_f64());
        let step = step.unwrap_or(1.0);
        let inwards = if end == Bound::Lower { 1.0 } else { -1.0 };
        let terms = &mut self.solver.terms;
        let beyond_one_step = terms.add(Form::Above {
            bound: decimal(&json!(limit + inwards * step))?,
            strictly: end == Bound::Lower,
        });
        let choices = [
            terms.values([&json!(limit)]),
            terms.values([&json!(limit + inwards * NUDGE)]),
            beyond_one_step.signed(end == Bound::Upper),
        ];
        self.first_possible(valid, choices)
    }

    fn members(&mut self, variant: &SchemaVariant<'a>, valid: Term) -> Goals {
        let mut declared = variant.named(&self.document, "properties");
        declared.truncate(MAX_PLACES);
        let names = declared.iter().map(|(name, _)| *name);
        let undeclared = !self.solver.terms.names(names);
        let member = |(name, schemas): (&str, _)| (ValueStep::Member(name.into()), schemas);
        let mut parts: Vec<_> = declared.into_iter().map(member).collect();
        let rest = |part: &SchemaAt<'a>| part.under(&self.document, "additionalProperties");
        let mut others: Vec<_> = variant.parts.iter().filter_map(rest).collect();
        // Only a map is given members that its schema does not name.
        others.retain(|rest| rest.schema.is_object() && *rest.schema != json!({}));
        parts.push((ValueStep::Members(undeclared), others));
        self.parts(parts, valid)
    }

    fn items(&mut self, variant: &SchemaVariant<'a>, valid: Term) -> Goals {
        let items = ItemSchemas::new(&self.document, variant);
        let positions = (0..=items.leading).map(|index| (ValueStep::Item(index), items.at(index)));
        self.parts(positions.collect(), valid)
    }

    /// The goals of each part of an object or an array, as goals for the whole.
    fn parts(&mut self, parts: Vec<(ValueStep, Vec<SchemaAt<'a>>)>, valid: Term) -> Goals {
        let (mut each, mut filled) = (Vec::new(), Vec::new());
        for (step, schemas) in parts.iter().filter(|(_, schemas)| !schemas.is_empty()) {
            let inner = self.place(schemas, Term::TRUE);
            let terms = &mut self.solver.terms;
            for (mut path, goal) in inner.each {
                match step {
                    ValueStep::Member(name) => path.insert(0, name.to_string()),
                    _ => path.clear(),
                }
                each.push((path, step.some(terms, goal)));
            }
            filled.push(step.some(terms, inner.fullest));
        }
        let mut fullest = self.solver.terms.all(filled.iter().copied());
        if self.value(valid, fullest).is_none() {
            // Some parts exclude one another, so each is kept only if it fits with those before it.
            fullest = Term::TRUE;
            for part in filled {
                let fuller = self.solver.terms.all([fullest, part]);
                if self.value(valid, fuller).is_some() {
                    fullest = fuller;
                }
            }
        }
        Goals { each, fullest }
    }
}
