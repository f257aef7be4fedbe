//! Mends the tools of an existing rmcp server.
