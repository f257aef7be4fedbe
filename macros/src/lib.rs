//! The derives of [tooldef](https://docs.rs/tooldef). Depend on that crate, which re-exports them.

#[allow(dead_code)]
mod shared {
    pub(crate) mod names;
    pub(crate) mod pattern;
}

use proc_macro::TokenStream;

/// Expands to the rules that hold both when compiling and at run time.
///
/// A procedural macro crate can export nothing but macros, so this is how the runtime gets the same source.
#[doc(hidden)]
#[proc_macro]
pub fn shared_rules(_: TokenStream) -> TokenStream {
    const SOURCE: &str = concat!(
        "pub mod names {\n",
        include_str!("shared/names.rs"),
        "}\npub mod pattern {\n",
        include_str!("shared/pattern.rs"),
        "}\n",
    );
    SOURCE.parse().expect("this crate compiles the same source")
}
