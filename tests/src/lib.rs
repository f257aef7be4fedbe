//! What the tests and benchmarks share: a server with every supported shape, and ways to talk to a server.

pub mod generate;
pub mod programs;
pub mod shapes;
pub mod wire;
