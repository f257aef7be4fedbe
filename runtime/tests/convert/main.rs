//! The converter and the wrapper, judged by validators of each dialect and by a real client.

#[path = "../../../tests/clients/harness.rs"]
mod harness;

mod forms;
mod forwarding;
mod judge;
mod limits;
mod random;
mod statuses;
mod suites;
mod wrapper;
