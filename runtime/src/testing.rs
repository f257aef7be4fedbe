//! Assertions for the test suite of a server.
