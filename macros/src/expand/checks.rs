//! The constants that run the runtime's checks during `cargo check`, each spanned at the field that it concerns.

use super::{call_at, raise_at};
use crate::check::TUPLE;
use crate::model::{Field, Model, Style};
use crate::types;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Expr, Lit, Type};

pub(crate) fn checks(model: &Model<'_>, is_tool: bool) -> TokenStream {
    let mut checks: Vec<_> = model
        .fields()
        .flat_map(|field| ranges(model, field))
        .collect();
    if !model.generic {
        let own = model.own_type();
        let link = quote!(<#own as ::tooldef::Portable>::__LINK);
        let mut cycle = Vec::new();
        for (index, part) in parts(model).into_iter().enumerate() {
            let Some(CheckedPart { at, reaches_root }) = part else {
                continue;
            };
            checks.push(raise_at(at, quote!(__tooldef::check_field(#link, #index))));
            let raise = quote!(__tooldef::Cycle::raise_at);
            cycle.push(call_at(at, raise, quote!(&__cycle, #index)));
            if is_tool && reaches_root {
                let check = quote!(__tooldef::check_arguments(#link, #index));
                checks.push(raise_at(at, check));
            }
        }
        if !cycle.is_empty() {
            checks.push(quote!({ let __cycle = __tooldef::Cycle::through(#link); #(#cycle;)* }));
        }
        if model.converts_one_way() && !model.portable.unchecked {
            checks.extend(unconverted_side(model));
        }
    }
    if checks.is_empty() {
        return TokenStream::new();
    }
    // One constant per check, as a constant stops at its first failure.
    quote! {
        #[allow(deprecated, clippy::unnecessary_cast)]
        const _: () = {
            #[allow(unused_imports)]
            use ::tooldef::__private::shape::{self as __tooldef, Otherwise as _};
            #(const _: () = #checks;)*
        };
    }
}

/// A field, or a type that stands in for the whole: one of the things that the runtime's `Named::field` counts.
struct CheckedPart<'a> {
    at: &'a Type,
    /// Whether its contents are at the root of the type's own JSON.
    reaches_root: bool,
}

/// The parts in the order of the runtime's `Named::field`; `None` for one with nothing to check.
fn parts<'a>(model: &'a Model<'_>) -> Vec<Option<CheckedPart<'a>>> {
    let whole = |at| {
        Some(CheckedPart {
            at,
            reaches_root: true,
        })
    };
    let mut parts: Vec<_> = model.from.iter().chain(&model.into).map(whole).collect();
    for (index, fields) in model.field_lists().enumerate() {
        let replaced = model
            .variants()
            .get(index)
            .and_then(|variant| variant.schemars.with.as_ref());
        match (replaced, fields.style, fields.list.as_slice()) {
            (Some(ty), ..) => parts.push(whole(ty)),
            (None, Style::Newtype, [only]) => parts.push(whole(&only.original.ty)),
            (None, Style::Struct | Style::Unit, list) => parts.extend(list.iter().map(|field| {
                let flatten = field.serde.flatten();
                let is_simple = !flatten && field.wire.as_ref().is_none_or(types::is_simple);
                (!is_simple).then_some(CheckedPart {
                    at: &field.original.ty,
                    reaches_root: flatten,
                })
            })),
            _ => parts.push(None),
        }
    }
    parts
}

/// The refusals of a type that converts one way, which hold only if it is used the other way too.
fn unconverted_side(model: &Model<'_>) -> Vec<TokenStream> {
    let is_used = model.body_is_used();
    let (verb, other) = if model.from.is_some() {
        ("written", "into")
    } else {
        ("read", "from")
    };
    let check = |at: &dyn ToTokens, portable: TokenStream, what: &str, fix: &str| {
        let message = format!(
            "{what}\nthis type is {verb} without a conversion; add `#[serde({other} = \"...\")]`, or {fix}"
        );
        raise_at(
            at,
            quote!(__tooldef::check_written(#is_used, #portable, #message)),
        )
    };
    let mut checks = Vec::new();
    for fields in model.field_lists() {
        if fields.is_tuple() {
            checks.push(check(
                fields.original,
                quote!(false),
                TUPLE.0,
                "name the fields",
            ));
            continue;
        }
        for field in &fields.list {
            if let Some(ty) = field.wire.as_ref().map(|ty| model.nameable(ty)) {
                let what = format!("the type of `{}` is not `Portable`", field.label);
                checks.push(check(
                    &field.original.ty,
                    quote!(__tooldef::Maybe::<#ty>::IS_PORTABLE),
                    &what,
                    "use a portable type",
                ));
            }
        }
    }
    checks
}

fn ranges(model: &Model<'_>, field: &Field<'_>) -> Vec<TokenStream> {
    let mut checks = Vec::new();
    for range in &field.schemars.ranges {
        let bound = |given: &Option<Expr>, otherwise| {
            let known = given
                .as_ref()
                .and_then(|given| constant(given, model.generic));
            known.map_or(otherwise, |known| quote!((#known) as f64))
        };
        let min = bound(&range.min, quote!(::core::primitive::f64::NEG_INFINITY));
        let max = bound(&range.max, quote!(::core::primitive::f64::INFINITY));
        let is_nameable = |ty: &&Type| {
            !model.generic || types::is_simple(ty) && model.parameters_in(ty).is_empty()
        };
        let ty = field
            .wire
            .as_ref()
            .filter(|ty| range.item.path.is_ident("range") && is_nameable(ty));
        let link = match ty.map(types::with_static_lifetimes) {
            Some(ty) => quote!(__tooldef::Maybe::<#ty>::LINK),
            None => quote!(__tooldef::Link::OPAQUE),
        };
        let attribute = format!(
            "{}({})",
            range.item.path.to_token_stream(),
            range.item.tokens
        );
        let depth = range.depth;
        checks.push(raise_at(
            &range.item,
            quote!(__tooldef::check_range(#link, #depth, #min, #max, #attribute)),
        ));
    }
    checks
}

/// `bound`, if a constant outside the type can surely evaluate it. The others are checked at start-up.
fn constant(bound: &Expr, generic: bool) -> Option<TokenStream> {
    match bound {
        Expr::Lit(literal) => match &literal.lit {
            Lit::Int(number) => Some(number.base10_parse::<f64>().ok()?.to_token_stream()),
            Lit::Float(number) => Some(quote!(#number)),
            _ => None,
        },
        Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Neg(_)) => {
            constant(&unary.expr, generic).map(|inner| quote!(-#inner))
        }
        Expr::Group(group) => constant(&group.expr, generic),
        Expr::Path(path) if !generic && path.path.segments.first()?.ident != "Self" => {
            Some(quote!(#path))
        }
        _ => None,
    }
}
