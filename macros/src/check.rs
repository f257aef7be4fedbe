//! The checks that need only the source of the type being derived.

use crate::attr::SchemarsAttrs;
use crate::errors::Errors;
use crate::model::{Body, Field, Model, Style};
use crate::types;
use proc_macro2::{Delimiter, TokenTree};
use quote::ToTokens;
use syn::{ExprPath, Meta};
use tooldef_core::{advice, names, pattern};

/// Why a tuple struct or variant is refused.
pub(crate) const TUPLE: (&str, &str) = (
    "a tuple has no portable JSON Schema",
    "draft-07 clients ignore `prefixItems`; name the fields, or hold an array such as `[f64; 2]`",
);

pub(crate) fn check(model: &Model<'_>, is_tool: bool, errors: &Errors) {
    if is_tool && model.from.is_none() {
        match &model.body {
            Body::Enum(_) => {
                let what = "an enum cannot be a tool's arguments";
                return errors.refuse(&model.input.ident, what, advice::ROOT_ENUM);
            }
            Body::Struct(fields) if matches!(fields.style, Style::Struct) => {
                check_argument_names(&fields.list, errors)
            }
            _ => {}
        }
    }
    check_tuples(model, errors);
    check_direct_recursion(model, errors);
    check_recursion_can_be_referenced(model, errors);
    check_functions(model, errors);
    check_renames(model, errors);
    let variants = model.variants().iter().map(|variant| &variant.schemars);
    for schemars in [&model.schemars]
        .into_iter()
        .chain(variants)
        .chain(model.fields().map(|field| &field.schemars))
    {
        check_patterns(schemars, errors);
        check_extensions(schemars, errors);
    }
}

fn check_argument_names(fields: &[Field<'_>], errors: &Errors) {
    for field in fields {
        let name = field.serde.name().deserialize_name();
        let is_no_argument =
            field.serde.flatten() || field.serde.skip_deserializing() || field.schemars.skip;
        if !is_no_argument && !names::is_argument_name(&name.value) {
            errors.refuse(
                name,
                format_args!("clients refuse the argument name `{}`", name.value),
                advice::ARGUMENT_NAME,
            );
        }
    }
}

fn check_tuples(model: &Model<'_>, errors: &Errors) {
    // Its own fields may never be on the wire. The generated constants find that out, and refuse the tuple then.
    if model.converts_one_way() {
        return;
    }
    for fields in model.field_lists().filter(|fields| fields.is_tuple()) {
        errors.refuse(fields.original, TUPLE.0, TUPLE.1);
    }
}

/// A generic type that holds itself would be a cycle of constants, which rustc explains at great length.
fn check_direct_recursion(model: &Model<'_>, errors: &Errors) {
    if model.portable.recursive.is_some() || model.converts_one_way() || !model.generic {
        return;
    }
    let holds_it = |field: &&Field<'_>| field.wire.iter().any(|wire| model.is_named_in(wire));
    if let Some(field) = model.fields().find(holds_it) {
        let name = &model.input.ident;
        errors.refuse(
            &field.original.ty,
            format_args!("`{name}` contains itself: {} -> {name}", field.label),
            advice::RECURSION,
        );
    }
}

fn check_recursion_can_be_referenced(model: &Model<'_>, errors: &Errors) {
    let Some(recursive) = &model.portable.recursive else {
        return;
    };
    for (present, attribute) in [
        (model.schemars.inline, "schemars(inline)"),
        (model.serde.transparent(), "serde(transparent)"),
    ] {
        if present {
            errors.refuse(
                recursive,
                format_args!("a type with `{attribute}` cannot be `recursive`"),
                format_args!("schemars would inline it without end; remove `{attribute}`, or mark another type of the cycle"),
            );
        }
    }
}

fn check_functions(model: &Model<'_>, errors: &Errors) {
    if model.portable.unchecked {
        return;
    }
    let refuse = |function: &ExprPath, fix: &str| {
        errors.refuse(
            function.path.segments.first().map(|first| first.ident.to_token_stream()),
            "this function decides what is on the wire, and the schema would describe the Rust type",
            format_args!("clients would refuse values that do not match; {fix}"),
        );
    };
    for field in model.fields() {
        if let Some(function) = field.function_without_schema() {
            let own = types::spelling(&field.original.ty);
            // schemars takes the module of `serde(with)` for a type, unless it is given one.
            let is_of_module = (function.path.segments.last())
                .is_some_and(|last| last.ident == "serialize")
                && field.serde.deserialize_with().is_some();
            let or_unchecked = if is_of_module {
                ""
            } else {
                ", or with `#[portable(unchecked)]` on the field or the type"
            };
            let fix = format!(
                "if the JSON is that of `{own}`, say so with `#[schemars(with = \"{own}\")]`{or_unchecked}; \
                 if it is another type's, name that one in `with`"
            );
            refuse(function, &fix);
        }
    }
    for variant in model.variants() {
        let function = variant
            .serde
            .serialize_with()
            .or(variant.serde.deserialize_with());
        if let Some(function) = function.filter(|_| !variant.schemars.replaces_schema()) {
            refuse(
                function,
                "name the type on the wire with `#[schemars(with = \"...\")]`, or use `schema_with`",
            );
        }
    }
}

/// A name that only the schema has is unknown to serde, which would silently drop an optional argument of that name.
fn check_renames(model: &Model<'_>, errors: &Errors) {
    let field_rename_key = match model.body {
        Body::Hidden => return,
        Body::Struct(_) => "rename_all",
        Body::Enum(_) => "rename_all_fields",
    };
    let of_type = model.schemars.renames.iter();
    let of_variants = model
        .variants()
        .iter()
        .flat_map(|variant| &variant.schemars.renames);
    let of_fields = model.fields().flat_map(|field| {
        let name = field.serde.name();
        let spelt = [name.serialize_name(), name.deserialize_name()]
            .map(|name| format!("rename = {:?}", name.value));
        let differs = move |item: &&Meta| {
            spelt
                .iter()
                .any(|own| *own != item.to_token_stream().to_string())
        };
        field.schemars.renames.iter().filter(differs)
    });
    let renames = (of_type.filter(|item| item.path().is_ident(field_rename_key)))
        .chain(of_variants.filter(|item| item.path().is_ident("rename_all")))
        .chain(of_fields);
    for rename in renames {
        errors.refuse(
            rename,
            "this renames fields in the schema only, so serde would miss them",
            "move it to `#[serde(...)]`, which schemars follows",
        );
    }
}

fn check_patterns(schemars: &SchemarsAttrs, errors: &Errors) {
    for literal in &schemars.patterns {
        if let Some(fault) = pattern::faults(&literal.value()).first() {
            errors.refuse(literal, &fault.message, &fault.fix);
        }
    }
}

fn check_extensions(schemars: &SchemarsAttrs, errors: &Errors) {
    for (keyword, value) in &schemars.extensions {
        let (is_array, is_boolean) = match value.clone().into_iter().next() {
            Some(TokenTree::Group(group)) => (group.delimiter() == Delimiter::Bracket, false),
            Some(TokenTree::Ident(word)) => (false, word == "true" || word == "false"),
            _ => (false, false),
        };
        if let Some(advice) = advice::on_keyword(&keyword.value(), is_array, is_boolean) {
            errors.refuse(
                keyword,
                format_args!(
                    "draft-07 and 2020-12 clients read this `{}` differently",
                    keyword.value()
                ),
                advice,
            );
        }
    }
}
