//! The macros of tooldef. Depend on the `tooldef` crate, which re-exports and documents them.
//!
//! A derive parses (`attr`, `model`, `template`), checks (`check`) and expands (`expand`). The checks that need another
//! type's definition become constants in the expansion, and run in the runtime's `shape` module.
//! `#[tool_router]` parses and checks in `router`.
#![allow(
    missing_docs,
    reason = "each macro is documented at its re-export, where the examples compile"
)]

mod attr;
mod check;
mod errors;
mod expand;
mod model;
mod router;
mod template;
mod types;

use errors::Errors;
use model::Model;
use proc_macro::TokenStream;
use quote::ToTokens;
use syn::{DeriveInput, ItemImpl, parse_macro_input};

#[proc_macro_derive(Tool, attributes(tool, portable, text, serde, schemars))]
pub fn derive_tool(input: TokenStream) -> TokenStream {
    derive(parse_macro_input!(input), true).into()
}

#[proc_macro_derive(Portable, attributes(portable, text, serde, schemars))]
pub fn derive_portable(input: TokenStream) -> TokenStream {
    derive(parse_macro_input!(input), false).into()
}

fn derive(mut input: DeriveInput, is_tool: bool) -> proc_macro2::TokenStream {
    serde_derive_internals::replace_receiver(&mut input);
    let errors = Errors::default();
    let tool = is_tool.then(|| attr::ToolAttrs::parse(&input, &errors));
    let mut model = Model::parse(&input, &errors);
    if let Some(model) = &mut model {
        template::resolve(model, &errors);
        check::check(model, is_tool, &errors);
    }

    // The traits are implemented even after an error, so that their users add no errors of their own.
    let mut output = errors.into_tokens();
    match model {
        Some(model) if output.is_empty() => {
            output.extend(expand::portable(&model));
            output.extend(expand::checks(&model, is_tool));
        }
        _ => output.extend(expand::fallback(&input)),
    }
    output.extend(tool.map(|tool| expand::tool(&input, &tool)));
    output
}

#[proc_macro_attribute]
pub fn tool_router(attrs: TokenStream, input: TokenStream) -> TokenStream {
    let mut block: ItemImpl = parse_macro_input!(input);
    let errors = Errors::default();
    let attrs = attr::RouterAttrs::parse(attrs.into(), &errors);
    let methods = router::take_methods(&mut block, &attrs, &errors);
    // The router is generated even after an error, so that its users add no errors of their own.
    let mut output = block.to_token_stream();
    output.extend(expand::router(&block, &attrs, &methods));
    output.extend(errors.into_tokens());
    output.into()
}

#[proc_macro_attribute]
pub fn tool(_: TokenStream, input: TokenStream) -> TokenStream {
    let message = "this `#[tool]` is in no `#[tool_router]` block of tooldef's, so nothing would check or serve it\n\
        move it into one, or write `#[rmcp::tool]` to leave it to rmcp";
    let mut output = syn::Error::new(proc_macro2::Span::call_site(), message).into_compile_error();
    output.extend(proc_macro2::TokenStream::from(input));
    output.into()
}

/// The body of `tooldef::tools!`.
#[doc(hidden)]
#[proc_macro]
pub fn tools(input: TokenStream) -> TokenStream {
    expand::tools(input.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
