//! The converter and the wrapper, judged by validators of each dialect and by a real client.

mod forms;
mod judge;
mod limits;
mod random;
mod statuses;
mod suites;
