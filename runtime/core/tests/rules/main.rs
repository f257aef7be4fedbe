//! The client rules, the pattern check, the portable rewrites and the test assertion.

mod adapt;
mod cases;
mod clients;
mod components;
mod definitions;
mod digits;
mod engine;
mod guises;
mod hosts;
mod keywords;
mod measured;
mod metaschema;
mod patterns;
mod portable;
mod portable_random;
mod probes;
mod references;
mod repair;
mod reports;
mod tools;
mod vendors;
