//! `tooldef diff` and `tooldef proxy`, run as a user runs them.

#[path = "../support/mod.rs"]
mod support;

#[path = "../../../tests/clients/harness.rs"]
mod harness;

mod diff;
mod manual;
mod proxy;
