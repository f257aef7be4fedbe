//! Finds what Rust, JavaScript's `u` mode and Python do not all read alike in a regular expression.
