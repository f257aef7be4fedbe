//! Relays a stdio server, rewriting its tool lists.
