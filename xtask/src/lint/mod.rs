//! Reports what the client rules find in a tool list.
