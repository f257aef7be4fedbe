//! Says which remedy answers a finding.

use super::remedy::Remedy;
use super::{flatten, loosen, parts};
use crate::pattern;
use crate::schema::document::{elements, members};
use crate::schema::walk::{Slot, Step};
use crate::schema::{edit, keywords, read};
use crate::table::{self, Edit, Mend, Rule};
use serde_json::Value;

/// The schema that a finding is about.
pub(super) struct Site<'a> {
    pub(super) schema: &'a Value,
    pub(super) is_root: bool,
    /// The keyword that the finding points at or into, unless it points at the schema itself.
    pub(super) keyword: Option<String>,
    /// The name or index below that keyword.
    pub(super) member: Option<String>,
}

/// The remedy of the kind `edit` that suits `site`.
pub(super) fn remedy(edit: Edit, site: &Site<'_>) -> Remedy {
    let schema = site.schema;
    match edit {
        Edit::RenameArgument => Remedy::Rename(Vec::from_iter(site.member.clone())),
        Edit::RequireAll => Remedy::RequireAll,
        Edit::CloseObject => for_open_object(site, Remedy::Close),
        Edit::DescribeObject => for_open_object(site, Remedy::AddProperties),
        Edit::DeclareRequired => Remedy::DeclareRequired,
        Edit::AddProperties => Remedy::AddProperties,
        Edit::AddItems => Remedy::WidenItems,
        Edit::SetRootType => Remedy::AddType,
        Edit::AddType if loosen::implied_type(schema).is_some() => Remedy::AddType,
        Edit::SeparateReference if parts::judges_beside(schema, "$ref") => Remedy::MergeParts,
        Edit::SeparateReference => Remedy::IsolateReference,
        Edit::SeparateUnion => match &site.keyword {
            Some(keyword) if schema.get("properties").is_none() => {
                Remedy::Distribute(keyword.clone())
            }
            _ => Remedy::Simplify,
        },
        Edit::RespellPattern if can_respell(site) => Remedy::RespellPattern,
        Edit::ReplaceKeyword
        | Edit::RespellPattern
        | Edit::AddType
        | Edit::SpellOut
        | Edit::Shrink => replace(site),
        // These are made before the rounds start. What they leave is replaced like any other keyword.
        Edit::Convert
        | Edit::MakeValid
        | Edit::RemoveField
        | Edit::RenameTool
        | Edit::LeaveOutTool => replace(site),
    }
}

fn can_respell(site: &Site<'_>) -> bool {
    let pattern = site.schema["pattern"].as_str();
    site.keyword.as_deref() == Some("pattern") && pattern.and_then(pattern::respelt).is_some()
}

/// Says in another way what the keyword at `site` says, or the whole schema there.
fn replace(site: &Site<'_>) -> Remedy {
    match &site.keyword {
        // It is one of the patterns that is refused.
        Some(keyword) if keyword == "patternProperties" && site.member.is_some() => {
            Remedy::Drop(keyword.clone())
        }
        Some(keyword) => for_keyword(keyword, site),
        None if site.schema.is_boolean() => Remedy::SpellOut,
        None => Remedy::AsText,
    }
}

fn for_keyword(keyword: &str, site: &Site<'_>) -> Remedy {
    let schema = site.schema;
    let value = &schema[keyword];
    let is_odd = |member: &Value| member.as_str().is_none_or(str::is_empty);
    match keyword {
        _ if keywords::find(keyword).is_idle_in(schema) => Remedy::Drop(keyword.to_owned()),
        "$ref" | "$defs" => Remedy::Inline,
        "allOf" => Remedy::MergeParts,
        "anyOf" | "oneOf" if site.is_root => Remedy::Flatten,
        "oneOf" => Remedy::RelaxOneOf,
        "unevaluatedProperties" => Remedy::Simplify,
        "type" if value.is_array() => Remedy::SplitTypes,
        "const" => Remedy::ConstAsEnum,
        "enum" if site.is_root => Remedy::Drop(keyword.to_owned()),
        "enum" if edit::distinct(elements(value).to_vec()) != elements(value) => {
            Remedy::DistinctMembers
        }
        "enum" if elements(value).iter().any(is_odd) => Remedy::MembersAsStrings,
        "additionalProperties" | "patternProperties" => {
            let asks_nothing =
                keyword == "additionalProperties" && !parts::judges_beside(value, "");
            let drop = Remedy::Drop(keyword.to_owned());
            if asks_nothing && members(&schema["properties"]).next().is_some() {
                drop
            } else {
                for_open_object(site, drop)
            }
        }
        "items" if value.is_boolean() => Remedy::WidenItems,
        "type" | "properties" | "items" | "anyOf" => Remedy::AsText,
        _ => Remedy::Drop(keyword.to_owned()),
    }
}

/// For a client that has no form for members that are not declared. `otherwise` serves if none is invited.
fn for_open_object(site: &Site<'_>, otherwise: Remedy) -> Remedy {
    let schema = site.schema;
    let has_parts = read::has_any(schema, &["$ref", "allOf", "anyOf", "oneOf"]);
    let declares_none = members(&schema["properties"]).next().is_none() && !has_parts;
    let is_closed =
        schema["additionalProperties"] == false || schema["unevaluatedProperties"] == false;
    match flatten::invites_others(schema) {
        true if declares_none && !site.is_root => Remedy::AsText,
        true => Remedy::GatherOthers,
        false if declares_none && !site.is_root && !is_closed => Remedy::AsText,
        false => otherwise,
    }
}

/// Whether a finding of `rule` that points at the schema after `step` asks for a change to the schema around that.
pub(super) fn is_about_the_parent(rule: &Rule, step: Step<'_>) -> bool {
    use Edit::{
        AddItems, AddType, CloseObject, DescribeObject, RenameArgument, RequireAll, Shrink,
    };
    match rule.mend {
        Mend::Always(RenameArgument | RequireAll) => true,
        // It points at `items`, and it is the array that has to change.
        _ if rule == &table::TUPLE_TAIL => true,
        Mend::Always(AddType | DescribeObject | AddItems | CloseObject | Shrink) => false,
        // A keyword that holds one schema, such as `additionalProperties`, has the pointer of that schema.
        _ => step.slot == Slot::Only || step.keyword == "patternProperties",
    }
}
