//! `impl Portable`: the constant that describes a type's shape.

use crate::model::{Body, Field, Fields, Model, Piece, Style, Variant};
use crate::types;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use serde_derive_internals::attr::{Default as Fallback, TagType};
use serde_derive_internals::name::{MultiName, Name};
use std::collections::BTreeSet;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DeriveInput, Type, parse_quote};

/// An impl that claims nothing, for a type whose derive has failed.
pub(crate) fn fallback(input: &DeriveInput) -> TokenStream {
    let name = &input.ident;
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    quote!(impl #parameters ::tooldef::Portable for #name #arguments #bounds {})
}

pub(crate) fn portable(model: &Model<'_>) -> TokenStream {
    let ident = &model.input.ident;
    let shape = model.shape();
    let name = ident.to_string();
    let identity = quote!(
        ::core::concat!(::core::module_path!(), #name, ::core::line!(), ":", ::core::column!())
    );

    let generic_types = model.generic_types();
    let mut generics = model.input.generics.clone();
    let predicates = generic_types
        .iter()
        .map(|ty| -> syn::WherePredicate { parse_quote!(#ty: ::tooldef::Portable) });
    generics.make_where_clause().predicates.extend(predicates);
    let (parameters, arguments, bounds) = generics.split_for_impl();

    // A `static` can be pointed at before it is evaluated, which lets types form cycles. It cannot be generic.
    let link = if model.generic {
        quote!(__tooldef::Link::new(&const { #shape }, #identity, &[#(<#generic_types as ::tooldef::Portable>::__LINK),*]))
    } else {
        quote! {
            static __SHAPE: __tooldef::Shape = #shape;
            __tooldef::Link::new(&__SHAPE, #identity, &[])
        }
    };
    quote! {
        #[automatically_derived]
        #[allow(private_bounds, deprecated)]
        impl #parameters ::tooldef::Portable for #ident #arguments #bounds {
            const __LINK: ::tooldef::__private::shape::Link = {
                #[allow(unused_imports)]
                use ::tooldef::__private::shape::{self as __tooldef, Otherwise as _};
                #link
            };
        }
    }
}

impl Model<'_> {
    /// `ty`, as the shape's constant can name it: a `static` has no lifetime parameters.
    pub(super) fn nameable(&self, ty: &Type) -> Type {
        if self.generic {
            ty.clone()
        } else {
            types::with_static_lifetimes(ty)
        }
    }

    pub(super) fn own_type(&self) -> Type {
        let name = &self.input.ident;
        let (_, arguments, _) = self.input.generics.split_for_impl();
        self.nameable(&parse_quote!(#name #arguments))
    }

    /// For a type that converts one way: whether it is also used the other way, where its own fields are on the wire.
    pub(super) fn body_is_used(&self) -> TokenStream {
        let own = self.own_type();
        match self.from {
            Some(_) => quote!(__tooldef::Maybe::<#own>::IS_WRITABLE),
            None => quote!(__tooldef::Maybe::<#own>::PROBE.is_some()),
        }
    }

    /// The types on the wire that depend on a parameter, which the impl needs to be portable.
    fn generic_types(&self) -> Vec<Type> {
        let fields = self
            .fields()
            .filter(|_| !self.admits_any_field())
            .filter_map(|field| field.wire.as_ref());
        let mut generic_types = Vec::new();
        for ty in self.from.iter().chain(&self.into).chain(fields) {
            if self.portable.recursive.is_some() {
                // A bound that names the recursive type would be circular, so only the other parameters get one.
                let others = types::without(ty, &self.own_type());
                let parameters = self.parameters_in(&others);
                generic_types.extend(parameters.into_iter().cloned().map(Type::Path));
            } else if !self.parameters_in(ty).is_empty() {
                generic_types.push(ty.clone());
            }
        }
        generic_types
    }

    fn shape(&self) -> TokenStream {
        let (serde, text) = (&self.serde, &self.text);
        let name = self.input.ident.unraw().to_string();
        let mut body = match &self.body {
            Body::Hidden => quote!(__tooldef::Body::Opaque),
            Body::Struct(fields) => {
                let fields = self.shape_of_fields(fields, &name);
                quote!(__tooldef::Body::Fields(&const { #fields }))
            }
            Body::Enum(variants) => {
                let tagging = match serde.tag() {
                    TagType::External => quote!(External),
                    TagType::Internal { tag } => quote!(Internal { tag: #tag }),
                    TagType::Adjacent { tag, content } => {
                        quote!(Adjacent { tag: #tag, content: #content })
                    }
                    TagType::None => quote!(Untagged),
                };
                let variants = variants
                    .iter()
                    .map(|variant| self.shape_of_variant(variant));
                quote!(__tooldef::Body::Enum(__tooldef::Tagging::#tagging, &const { [#(#variants),*] }))
            }
        };
        if self.converts_one_way() && !self.generic {
            let is_used = self.body_is_used();
            body = quote!(if #is_used { #body } else { __tooldef::Body::Opaque });
        }

        let converted = |ty: &Option<Type>, how: &str| {
            let link = self.link(ty.as_ref()?);
            let label = format!("{name} ({how} another type)");
            Some(some(quote!(__tooldef::Field::plain(#label, "", #link))))
        };
        let is_newtype =
            matches!(&self.body, Body::Struct(fields) if matches!(fields.style, Style::Newtype));
        let tag = match (serde.tag(), &self.body) {
            (TagType::Internal { tag }, Body::Struct(_)) => Some(some(tag)),
            _ => None,
        };
        let own = self.own_type();
        let summary = self.schemars.summary.as_ref();
        let may_refuse_valid_input = self.from.is_some() || is_newtype;
        let probe = may_refuse_valid_input.then(|| quote!(__tooldef::Maybe::<#own>::PROBE));
        let variants = self.variants();
        let adds_json = text.json || variants.iter().any(|variant| variant.text.json);
        let settings = settings([
            ("generic", flag(self.generic)),
            ("recursive", flag(self.portable.recursive.is_some())),
            ("summary", summary.map(some)),
            ("deny_unknown_fields", flag(serde.deny_unknown_fields())),
            ("tag", tag),
            ("from", converted(&self.from, "read as")),
            ("into", converted(&self.into, "written as")),
            ("probe", probe),
            ("markdown", flag(text.markdown)),
            ("json", flag(adds_json)),
        ]);
        let mut named = quote!(__tooldef::Named::plain(#name, #body));
        if !settings.is_empty() {
            named = quote!(__tooldef::Named { #settings ..#named });
        }
        quote!(__tooldef::Shape::Named(#named))
    }

    fn shape_of_variant(&self, variant: &Variant<'_>) -> TokenStream {
        let serde = &variant.serde;
        let (unread, unwritten) = (serde.skip_deserializing(), serde.skip_serializing());
        let names = names(serde.name(), serde.aliases(), unread, unwritten);
        let label = format!("{}::{}", self.input.ident, variant.original.ident);
        let fields = match &variant.schemars.with {
            Some(ty) => {
                let link = self.link(ty);
                only_field(
                    quote!(__tooldef::Field { custom_read: true, custom_write: true, ..__tooldef::Field::plain(#label, "0", #link) }),
                )
            }
            None => self.shape_of_fields(&variant.fields, &label),
        };
        let untagged = serde.untagged();
        quote!(__tooldef::Variant { names: #names, untagged: #untagged, fields: #fields })
    }

    fn shape_of_fields(&self, fields: &Fields<'_>, label: &str) -> TokenStream {
        let style = match (fields.style, fields.list.len()) {
            (Style::Unit, _) => quote!(Unit),
            (Style::Struct, _) => quote!(Struct),
            (Style::Newtype, 1) => quote!(Newtype),
            _ => {
                return only_field(
                    quote!(__tooldef::Field::plain(#label, "0", __tooldef::Link::OPAQUE)),
                );
            }
        };
        let list = fields.list.iter().map(|field| self.shape_of_field(field));
        let template = option(fields.template.as_ref().map(|pieces| {
            let pieces = pieces.iter().map(|piece| match piece {
                Piece::Text(text) => quote!(__tooldef::Piece::Text(#text)),
                Piece::Field(index) => quote!(__tooldef::Piece::Field(#index)),
            });
            quote!(&[#(#pieces),*])
        }));
        quote!(__tooldef::Fields { style: __tooldef::Style::#style, list: &const { [#(#list),*] }, template: #template })
    }

    fn shape_of_field(&self, field: &Field<'_>) -> TokenStream {
        let (serde, label, original) = (&field.serde, &field.label, field.original);
        let link = match &field.wire {
            Some(ty) if !self.admits_any_field() => self.link(ty),
            Some(ty) if !(self.generic && self.is_named_in(ty)) => {
                let ty = self.nameable(ty);
                quote!(__tooldef::Maybe::<#ty>::LINK)
            }
            _ => quote!(__tooldef::Link::OPAQUE),
        };
        let name = &serde.name().serialize_name().value;
        let is_plainly_named = serde.aliases().iter().all(|alias| alias.value == *name)
            && serde.name().deserialize_name().value == *name
            && !(serde.skip_serializing() || serde.skip_deserializing());
        let fallback = self.fallback(field);
        let omitted = serde.skip_serializing_if().map(|function| {
            let last_two = function.path.segments.iter().rev().take(2);
            let is_none = last_two
                .map(|segment| segment.ident.to_string())
                .eq(["is_none", "Option"]);
            if is_none && serde.serialize_with().is_none() {
                quote!(__tooldef::Omitted::WhenNone)
            } else {
                quote!(__tooldef::Omitted::Sometimes)
            }
        });
        let ty = self.nameable(&original.ty);
        let (unread, unwritten) = (serde.skip_deserializing(), serde.skip_serializing());
        let names =
            (!is_plainly_named).then(|| names(serde.name(), serde.aliases(), unread, unwritten));
        let probe = match (serde.flatten(), serde.deserialize_with()) {
            (true, None) => Some(quote!(__tooldef::Maybe::<#ty>::INNER_PROBE)),
            // With parameters, the function may need bounds that only serde's impl has.
            (false, Some(function))
                if !unread && self.from.is_none() && self.input.generics.params.is_empty() =>
            {
                Some(some(
                    quote!(|__value| __tooldef::complaint::<#ty>(#function(__value))),
                ))
            }
            _ => None,
        };
        let settings = settings([
            ("names", names),
            ("flatten", flag(serde.flatten())),
            ("fallback", fallback),
            ("omitted", omitted),
            ("custom_read", flag(serde.deserialize_with().is_some())),
            ("custom_write", flag(serde.serialize_with().is_some())),
            ("double_option", flag(types::is_double_option(&original.ty))),
            ("probe", probe),
        ]);
        let plain = quote!(__tooldef::Field::plain(#label, #name, #link));
        if settings.is_empty() {
            plain
        } else {
            quote!(__tooldef::Field { #settings ..#plain })
        }
    }

    /// What serde does without `field`, unless it fails.
    fn fallback(&self, field: &Field<'_>) -> Option<TokenStream> {
        let (container, ty) = (&self.serde, self.nameable(&field.original.ty));
        let (own, member) = (self.own_type(), &field.member);
        let default = match (field.serde.default(), container.default()) {
            (Fallback::None, Fallback::None) => return None,
            (Fallback::Default, _) => return Some(quote!(__tooldef::Fallback::Default)),
            (Fallback::Path(function), _) => quote!(let __default: #ty = #function(); __default),
            (_, Fallback::Path(function)) => {
                quote!(let __default: #own = #function(); __default.#member)
            }
            (_, Fallback::Default) => {
                quote!(<#own as ::core::default::Default>::default().#member)
            }
        };
        // schemars records a default only if its type is `Serialize`, so generated code tests an `Option`'s itself.
        let can_evaluate = types::is_option(&ty)
            && !(self.generic || self.from.is_some() || container.remote().is_some());
        if can_evaluate {
            return Some(quote!(__tooldef::Fallback::Option(|| { #default.is_none() })));
        }
        Some(quote!(__tooldef::Fallback::Custom))
    }

    /// The link to `ty`. A type that is not portable gets its error here, at the user's own tokens.
    fn link(&self, ty: &Type) -> TokenStream {
        let nameable = self.nameable(ty);
        let link = quote_spanned!(ty.span()=> <#nameable as ::tooldef::Portable>::__LINK);
        if self.generic && self.portable.recursive.is_some() && !types::is_simple(ty) {
            return quote!(__tooldef::Link::new(&__tooldef::Shape::Lazy(|| #link), "", &[]));
        }
        link
    }
}

fn only_field(field: TokenStream) -> TokenStream {
    quote!(__tooldef::Fields { style: __tooldef::Style::Newtype, list: &const { [#field] }, template: ::core::option::Option::None })
}

fn names(name: &MultiName, aliases: &BTreeSet<Name>, unread: bool, unwritten: bool) -> TokenStream {
    let (read, written) = (&name.deserialize_name().value, &name.serialize_name().value);
    let aliases = aliases.iter().map(|alias| &alias.value);
    let aliases = aliases.filter(|alias| *alias != read);
    let read = option((!unread).then_some(read));
    let written = option((!unwritten).then_some(written));
    quote!(__tooldef::Names { read: #read, written: #written, aliases: &[#(#aliases),*] })
}

fn flag(is_set: bool) -> Option<TokenStream> {
    is_set.then(|| quote!(true))
}

/// `name: value,` for each setting that differs from its default.
fn settings<const N: usize>(settings: [(&str, Option<TokenStream>); N]) -> TokenStream {
    let given = settings
        .into_iter()
        .filter_map(|(name, value)| Some((quote::format_ident!("{name}"), value?)));
    given.map(|(name, value)| quote!(#name: #value,)).collect()
}

fn some(value: impl ToTokens) -> TokenStream {
    quote!(::core::option::Option::Some(#value))
}

pub(super) fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(::core::option::Option::None), some)
}
