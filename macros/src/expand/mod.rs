//! Generates code. It is data and calls: the logic lives in the runtime.

mod checks;
mod portable;
mod tool;

pub(crate) use checks::checks;
pub(crate) use portable::{fallback, portable};
pub(crate) use tool::{tool, tools};

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};

/// A call of `function`, spanned so that its failure underlines all of the user's tokens `at`.
fn call_at(at: &dyn ToTokens, function: TokenStream, arguments: TokenStream) -> TokenStream {
    let mut spans = at.to_token_stream().into_iter().map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    let last = spans.last().unwrap_or(first);
    let function = function.into_iter().map(|mut token| {
        token.set_span(first);
        token
    });
    quote_spanned!(last=> #(#function)*(#arguments))
}

/// Fails the build at the user's tokens `at` if `check`, an `Option<Refusal>`, is a refusal.
fn raise_at(at: &dyn ToTokens, check: TokenStream) -> TokenStream {
    call_at(at, quote::quote!(__tooldef::Refusal::raise), check)
}
