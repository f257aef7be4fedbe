//! `#[text(...)]`.

use super::{AttachedTo, Items, Keys, flag, named};
use crate::errors::Errors;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, LitStr, Member, Token};

#[derive(Default)]
pub(crate) struct TextAttrs {
    pub(crate) template: Option<LitStr>,
    pub(crate) omit: Vec<Member>,
    pub(crate) markdown: bool,
    pub(crate) json: bool,
}

impl TextAttrs {
    pub(crate) fn parse(attrs: &[Attribute], attached_to: AttachedTo, errors: &Errors) -> Self {
        let mut attrs = named(attrs, "text");
        let first = attrs.next();
        for repeated in attrs {
            errors.refuse(
                repeated,
                "`#[text]` is repeated",
                "keep one, as in `#[text(\"...\", omit(id), json)]`",
            );
        }
        first
            .and_then(|attr| Self::from_attribute(attr, attached_to, errors))
            .unwrap_or_default()
    }

    /// `None` after an error, so that a half-read attribute causes no others.
    fn from_attribute(attr: &Attribute, attached_to: AttachedTo, errors: &Errors) -> Option<Self> {
        let (template, items) = errors.ok(attr.parse_args_with(|input: ParseStream<'_>| {
            let template: Option<LitStr> = input.parse()?;
            if template.is_some() && !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
            Ok((template, Items::parse_terminated(input)?))
        }))?;
        let mut text = Self {
            template,
            ..Self::default()
        };
        let mut keys = Keys::new("text", &["markdown", "json", "omit"], &[]);
        for item in &items {
            let (what, advice) = match keys.accept(item, errors)? {
                "json" => {
                    text.json = flag(item, errors);
                    continue;
                }
                "markdown" if text.template.is_some() => (
                    "the text is either a template or `markdown`",
                    "keep one of them",
                ),
                "markdown" if attached_to != AttachedTo::Type => {
                    ("`markdown` renders a whole type", "put it on the enum")
                }
                "markdown" => {
                    text.markdown = flag(item, errors);
                    continue;
                }
                _ if text.template.is_none() => (
                    "`omit` lists the fields that a template leaves out",
                    "put a template before it, or remove it",
                ),
                _ => {
                    let members = Punctuated::<Member, Token![,]>::parse_terminated;
                    let list = errors.ok(item.require_list())?;
                    text.omit.extend(errors.ok(list.parse_args_with(members))?);
                    continue;
                }
            };
            errors.refuse(item, what, advice);
            return None;
        }
        if text.template.is_none() && items.is_empty() {
            errors.refuse(
                attr,
                "`#[text]` is empty",
                "give it a template or `markdown`, or remove it to send the JSON",
            );
        }
        Some(text)
    }
}
