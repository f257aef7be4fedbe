//! Schemas as terms of one small logic, in which dialects and spellings no longer differ.

mod document;
mod facts;
mod keywords;
mod lookahead;
mod term;
mod unevaluated;

pub(crate) use document::CompiledDocument;
pub(crate) use keywords::is_annotation;
pub(crate) use term::{Doubt, Form, Term, Terms, ValueKind, ValueStep, canonical, decimal};

/// How deep references, terms and searches may nest before a comparison gives up.
pub(crate) const MAX_DEPTH: usize = 1_000;
