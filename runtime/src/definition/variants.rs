//! Finds the branch that schemars made for each variant of an enum.

use super::marks::{self, set};
use crate::shape::{Body, Link, Shape, Style, Tagging, Variant};
use serde_json::{Value, json};
use tooldef_core::schema::Side;
use tooldef_core::schema::{elements, read};

/// The names and aliases of the variants, if the type is an enum that is written as a plain string.
pub(super) fn unit_names(
    link: Link,
    side: Side,
) -> Option<Vec<(&'static str, &'static [&'static str])>> {
    let Shape::Named(named) = link.behind_wrappers(side) else {
        return None;
    };
    let Body::Enum(Tagging::External, list) = named.body else {
        return None;
    };
    let is_unit = |variant: &Variant| variant.fields.style == Style::Unit && !variant.untagged;
    let names = present(list, side).map(|(variant, name)| (name, variant.names.aliases));
    list.iter().all(is_unit).then(|| names.collect())
}

/// The variants that `side` does not skip, with their names there.
fn present(list: &[Variant], side: Side) -> impl Iterator<Item = (&Variant, &'static str)> {
    list.iter()
        .filter_map(move |variant| Some((variant, variant.names.on(side)?)))
}

/// The branches of the enum in `schema`, which also holds those of any other enum flattened into the same struct.
pub(super) fn claim<'a>(
    schema: &'a mut Value,
    tagging: Tagging,
    list: &'static [Variant],
    side: Side,
) -> Option<&'a mut [Value]> {
    if schema.get("enum").is_some() {
        return Some(std::slice::from_mut(schema));
    }
    let names: Vec<_> = present(list, side).map(|(_, name)| name).collect();
    let fits = |holder: &Value| {
        let branches = read::branches(holder).filter(|_| holder.get(marks::ENUM).is_none());
        branches.is_some_and(|branches| locate(branches, tagging, list, side).len() == names.len())
    };
    let holder = search(schema, String::new(), &fits)?;
    let holder = schema.pointer_mut(&holder)?;
    set(holder, marks::ENUM, names);
    let keyword = if holder.get("anyOf").is_some() {
        "anyOf"
    } else {
        "oneOf"
    };
    Some(marks::elements_mut(holder, keyword))
}

/// The pointer of the first union that `fits`: here, in an `allOf`, or in the `anyOf` of a flattened `Option`.
fn search(schema: &Value, at: String, fits: &dyn Fn(&Value) -> bool) -> Option<String> {
    if fits(schema) {
        return Some(at);
    }
    let mut parts: Vec<_> = (elements(&schema["allOf"]).iter().enumerate())
        .map(|(index, part)| (format!("{at}/allOf/{index}"), part))
        .collect();
    if let [some, none] = elements(&schema["anyOf"])
        && *none == json!({})
    {
        parts.push((format!("{at}/anyOf/0"), some));
    }
    parts
        .into_iter()
        .find_map(|(at, part)| search(part, at, fits))
}

/// Each variant that has a branch, with its index.
pub(super) fn locate(
    branches: &[Value],
    tagging: Tagging,
    list: &'static [Variant],
    side: Side,
) -> Vec<(&'static Variant, usize)> {
    let lists = |schema: &Value, name: &str| {
        read::listed(schema).is_some_and(|members| members.iter().any(|member| member == name))
    };
    let mut located = Vec::new();
    for (variant, name) in present(list, side) {
        let index = branches
            .iter()
            .position(|branch| match variant.tagging(tagging) {
                Tagging::External => lists(branch, name) || read::required(branch).eq([name]),
                Tagging::Internal { tag } | Tagging::Adjacent { tag, .. } => {
                    lists(&branch["properties"][tag], name)
                }
                Tagging::Untagged => false,
            });
        located.extend(index.map(|index| (variant, index)));
    }
    // serde wants the untagged variants last, and schemars keeps their order.
    let first = located
        .iter()
        .map(|(_, index)| index + 1)
        .max()
        .unwrap_or(0);
    let is_untagged = |variant: &&Variant| matches!(variant.tagging(tagging), Tagging::Untagged);
    let untagged = present(list, side).map(|(variant, _)| variant);
    let untagged: Vec<_> = untagged.filter(is_untagged).collect();
    let rest = branches.get(first + untagged.len()..);
    if rest.is_some_and(|rest| rest.iter().all(|extra| *extra == json!({}))) {
        located.extend(untagged.into_iter().zip(first..));
    }
    located
}
