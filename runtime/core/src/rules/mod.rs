//! The checks that find what is wrong with a server's tools, with what it says around them, and with its results.
//!
//! To add a rule, give it a row in the file of its subject under [`table`], report it from the module here that reads
//! that part, and give it a line in the facts of each [client](crate::clients) that it hurts.

mod definition;
mod exchange;
mod fields;
mod header;
mod input;
mod list;
mod names;
mod objects;
mod output;
mod patterns;
mod references;
mod result;
mod siblings;
mod tool;
mod validity;

pub use crate::clients::Client;
pub use crate::clients::harm::{Effect, Evidence, Finding, Harm, Severity, ToolPart};
pub use crate::table::{self, Edit, Mend, RULES, Rule, StartUp};
pub use crate::text::quote;
pub use exchange::{Exchange, REVISIONS, check_exchange};
pub use list::{check_list, check_servers};
pub(crate) use result::texts;
pub use result::{Received, ResultChecker, ResultFinding, readers_of_results};
pub use tool::check_tool;
