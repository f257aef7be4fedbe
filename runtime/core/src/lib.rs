//! Everything that tooldef knows about schemas, and nothing about serving.
//!
//! This crate is internal: it is released together with `tooldef`, and its API changes without notice. Depend on
//! `tooldef` instead.
//!
//! Each layer uses only those below it:
//!
//! | Layer | Job |
//! |---|---|
//! | `patch` | The patch kit: what becomes of each message between a client and a server |
//! | `json`, `rpc` | JSON text that keeps its digits; JSON-RPC messages, ids and cursors |
//! | `adapt` | A definition fitted to a client, and its arguments mapped back |
//! | `repair` | A call's arguments, rewritten from how models send them |
//! | `rules` | The checks that find what is wrong with a tool or a result |
//! | `clients` | Whom each fault hurts, and how that is known |
//! | `table` | What can be wrong, and how it is mended |
//! | `convert` | Old drafts to 2020-12, and the rewrites that keep a schema's meaning |
//! | `schema` | Dialects, sides, keywords, formats, pointers, references and the walker |
//! | [`advice`], [`names`], [`pattern`], [`text`] | The rules that hold both when compiling and at run time |
//!
//! The derives need only the last row. The others come with the feature `schemas`, but for what only a relay of
//! messages needs, which comes with `engine`.

#[cfg(feature = "schemas")]
pub mod adapt;
pub mod advice;
#[cfg(feature = "schemas")]
pub mod clients;
#[cfg(feature = "schemas")]
pub mod convert;
#[cfg(feature = "schemas")]
pub mod json;
pub mod names;
#[cfg(feature = "schemas")]
pub mod patch;
pub mod pattern;
#[cfg(feature = "schemas")]
pub mod repair;
#[cfg(feature = "schemas")]
pub mod rpc;
#[cfg(feature = "schemas")]
pub mod rules;
#[cfg(feature = "schemas")]
pub mod schema;
#[cfg(feature = "schemas")]
pub mod table;
pub mod text;
