//! `tooldef migrate`, and the manual's pages on it.

#[path = "../../../tests/clients/harness.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod command;
mod corpus;
mod manual;
#[cfg(unix)]
mod recipe;
