//! `impl Tool`, and the list that `tools![]` makes.

use super::portable::option;
use super::raise_at;
use crate::attr::ToolAttrs;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{DeriveInput, Token, Type, parse_quote};

pub(crate) fn tool(input: &DeriveInput, tool: &ToolAttrs) -> TokenStream {
    let mut generics = input.generics.clone();
    if !generics.params.is_empty() {
        generics
            .make_where_clause()
            .predicates
            .push(parse_quote!(Self: ::tooldef::__private::Arguments));
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let (ident, name) = (&input.ident, &tool.name);

    let set = |key: &str, value: &dyn ToTokens| {
        let key = format_ident!("{key}");
        quote!(__details.#key = ::core::option::Option::Some(#value);)
    };
    let texts = tool.texts.iter().map(|(key, text)| set(key, text));
    let flags = tool.flags.iter().map(|(key, value)| set(key, value));
    let icons = tool.icons.iter().map(|icon| {
        let sizes = icon.sizes.clone().unwrap_or_else(|| parse_quote!([]));
        let (src, mime_type, dark) = (
            &icon.src,
            option(icon.mime_type.as_ref()),
            option(icon.dark),
        );
        quote!(__details.icon(#src, #mime_type, &#sizes, #dark);)
    });
    let meta = tool
        .meta
        .iter()
        .map(|(key, value)| quote!(__details.meta(#key, ::tooldef::__private::json!(#value));));
    let settings: Vec<_> = texts.chain(flags).chain(icons).chain(meta).collect();
    let describe = (!settings.is_empty()).then(
        || quote!(fn __describe(__details: &mut ::tooldef::__private::Details) { #(#settings)* }),
    );
    quote! {
        #[automatically_derived]
        impl #parameters ::tooldef::Tool for #ident #arguments #bounds {
            const NAME: &'static str = #name;
            #describe
        }
    }
}

/// The input is the path of the runtime crate as one token, and then the types.
pub(crate) fn tools(input: TokenStream) -> syn::Result<TokenStream> {
    let parser = |input: ParseStream<'_>| {
        Ok((
            input.parse::<TokenTree>()?,
            Punctuated::<Type, Token![,]>::parse_terminated(input)?,
        ))
    };
    let (tooldef, types) = parser.parse2(input)?;
    let names = types.iter().map(|ty| quote!(<#ty as #tooldef::Tool>::NAME));
    let checks = types.iter().enumerate().map(|(index, ty)| {
        let name = raise_at(ty, quote!(__tooldef::check_names(__NAMES, #index)));
        let root = raise_at(
            ty,
            quote!(__tooldef::check_root(<#ty as #tooldef::Portable>::__LINK)),
        );
        quote!(const _: () = { #name; #root; };)
    });
    let list = format_ident!("__list");
    let entries = types
        .iter()
        .map(|ty| quote_spanned!(ty.span()=> #list.__push::<#ty>();));
    Ok(quote!({
        #[allow(unused_imports)]
        use #tooldef::__private::shape as __tooldef;
        const __NAMES: &[&str] = &[#(#names),*];
        #(#checks)*
        #[allow(unused_mut)]
        let mut #list = #tooldef::Tools::__of_package(::core::option_env!("CARGO_PKG_NAME"), ::core::option_env!("CARGO_PKG_VERSION"));
        #(#entries)*
        #list
    }))
}
