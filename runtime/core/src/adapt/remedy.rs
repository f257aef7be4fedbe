//! What can be done at one place in a schema.

use super::references::Definitions;
use super::{encode, flatten, loosen, parts, simple, unions};
use crate::pattern;
use crate::schema::document::elements;
use crate::schema::edit::{self, object_under, set, take};
use crate::schema::keywords;
use crate::schema::read::{self, MAX_HOPS};
use serde_json::{Value, json};

/// One change to one schema. Where a place needs several, they are made in this order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Remedy {
    /// It applies to the whole document.
    Inline,
    DropImpossible,
    AsText,
    Simplify,
    MergeParts,
    Flatten,
    RelaxOneOf,
    SplitTypes,
    SpellOut,
    AddType,
    AddProperties,
    WidenItems,
    DeclareRequired,
    ConstAsEnum,
    DistinctMembers,
    RespellPattern,
    MembersAsStrings,
    /// It comes before `Drop`, which may take away the sign that the object is open.
    Rename(Vec<String>),
    Drop(String),
    /// Moves the keywords beside an `anyOf` into its branches: those that judge, and this one.
    Distribute(String),
    IsolateReference,
    GatherOthers,
    /// Gathers the optional properties after this many with the others.
    KeepOptional(usize),
    Close,
    RequireAll,
    AllowNull,
    AllowOmission,
}

impl Remedy {
    /// Whether the schemas around the place must be simple, as the value there changes its form or is narrowed.
    pub(super) fn changes_the_wire(&self) -> bool {
        self.changes_members()
            || matches!(
                self,
                Self::AsText | Self::MembersAsStrings | Self::AllowNull | Self::AllowOmission
            )
    }

    /// Whether the schema at the place must be simple too.
    pub(super) fn changes_members(&self) -> bool {
        matches!(
            self,
            Self::Rename(_)
                | Self::GatherOthers
                | Self::KeepOptional(_)
                | Self::Close
                | Self::RequireAll
        )
    }

    /// Whether it copies the targets of the references that judge the same value.
    pub(super) fn copies_targets(&self) -> bool {
        matches!(self, Self::Simplify | Self::MergeParts)
    }

    /// Whether the other findings about the place may no longer hold after it.
    pub(super) fn reshapes(&self) -> bool {
        matches!(
            self,
            Self::Inline
                | Self::DropImpossible
                | Self::AsText
                | Self::Simplify
                | Self::MergeParts
                | Self::Flatten
                | Self::RelaxOneOf
                | Self::SplitTypes
                | Self::SpellOut
                | Self::MembersAsStrings
                | Self::Distribute(_)
                | Self::IsolateReference
                | Self::GatherOthers
                | Self::KeepOptional(_)
        )
    }

    /// Makes the change, and says what it was, unless an earlier remedy has said it.
    pub(super) fn apply(
        &self,
        schema: &mut Value,
        is_root: bool,
        definitions: &Definitions,
    ) -> Option<String> {
        let words = match self {
            Self::Inline => {
                *schema = definitions.inline(schema);
                "inlined the references"
            }
            Self::DropImpossible => {
                loosen::drop_impossible(schema);
                "dropped the branch that no value fits"
            }
            Self::AsText => {
                encode::as_text(schema, definitions);
                "the value is sent as JSON text"
            }
            Self::Simplify => {
                simple::simplify(schema, definitions, is_root);
                "merged the schemas of the value into one, and restated the rest"
            }
            Self::MergeParts => {
                parts::merge_parts(schema, definitions, is_root);
                "merged the parts into one schema"
            }
            Self::Flatten => {
                parts::merge_parts(schema, definitions, true);
                flatten::flatten(schema, definitions, MAX_HOPS);
                "flattened the union, and restated its alternatives"
            }
            Self::RelaxOneOf => {
                loosen::relax_one_of(schema, definitions);
                "wrote `anyOf` for `oneOf`"
            }
            Self::SplitTypes => {
                loosen::split_types(schema);
                "wrote `anyOf` for the list of types"
            }
            Self::SpellOut => {
                edit::keywords(schema);
                "wrote the boolean schema as an object"
            }
            Self::AddType => {
                let object = is_root.then(|| "object".into());
                if let Some(name) = object.or_else(|| loosen::implied_type(schema)) {
                    edit::keywords(schema).shift_insert(0, "type".to_owned(), name);
                }
                "set `type`"
            }
            Self::AddProperties => {
                object_under(schema, "properties");
                "added `properties`"
            }
            Self::WidenItems => {
                loosen::widen_items(schema);
                "wrote an `items` that admits every element"
            }
            Self::DeclareRequired => {
                loosen::declare_required(schema);
                "declared the required properties"
            }
            Self::ConstAsEnum => {
                if let Some(only) = take(schema, "const") {
                    set(schema, "enum", vec![only]);
                }
                "wrote `enum` for `const`"
            }
            Self::DistinctMembers => {
                let members = edit::distinct(elements(&schema["enum"]).to_vec());
                set(schema, "enum", members);
                "dropped the repeats in `enum`"
            }
            Self::MembersAsStrings => {
                encode::members_as_strings(schema);
                "the members of `enum` are sent as strings"
            }
            Self::Drop(keyword) if loosen::drop_keyword(schema, keyword, definitions) => {
                return Some(format!("moved `{keyword}` into the description"));
            }
            Self::Drop(keyword) => return Some(format!("dropped `{keyword}`")),
            Self::Distribute(keyword) => {
                parts::distribute(schema, |other| {
                    other == keyword || keywords::find(other).may_judge()
                });
                return Some(format!("moved `{keyword}` into the branches of `anyOf`"));
            }
            Self::IsolateReference => {
                if let Some(reference) = take(schema, "$ref") {
                    set(schema, "anyOf", json!([{"$ref": reference}]));
                }
                "set `$ref` apart from its neighbours"
            }
            Self::Rename(refused) => {
                let new = encode::rename(schema, refused, definitions);
                let pair = |(old, new)| format!("`{old}` to `{new}`");
                let pairs: Vec<_> = refused.iter().zip(new).map(pair).collect();
                return Some(format!("renamed {}", pairs.join(", ")));
            }
            Self::KeepOptional(count) => {
                encode::keep_optional(schema, *count, definitions);
                "the last optional properties are sent as JSON text, in one property"
            }
            Self::RespellPattern => {
                if let Some(respelt) = schema["pattern"].as_str().and_then(pattern::respelt) {
                    set(schema, "pattern", respelt);
                }
                "respelt `pattern`"
            }
            Self::GatherOthers => {
                encode::gather_others(schema, &[], definitions);
                "further properties are sent as JSON text, in one property"
            }
            Self::Close => {
                encode::close(schema);
                "closed the object"
            }
            Self::RequireAll => {
                encode::require_all(schema, definitions);
                "the optional properties are required, and null stands for their absence"
            }
            Self::AllowNull => {
                encode::allow_null(schema);
                return None;
            }
            Self::AllowOmission => {
                encode::allow_omission(schema);
                let omission = encode::omission();
                return Some(format!(
                    "null is passed on, and {omission} stands for absence"
                ));
            }
        };
        Some(words.to_owned())
    }
}

/// Whether a root without the type `object` may be given it. Arguments are always an object, but a result need not be.
pub(super) fn can_be_object(root: &Value, is_input: bool, definitions: &Definitions) -> bool {
    if is_input {
        return read::admits_kind(root, &json!({}));
    }
    let options = unions::options(root, &|schema| definitions.target(schema));
    options.iter().all(|option| option["type"] == "object")
}
