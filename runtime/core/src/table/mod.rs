//! The one table of what can be wrong with a server's tools, a file for each subject. The checks, the patch kit,
//! `tooldef explain` and the manual's rule page all read it. Whom a rule hurts is in [`clients`](crate::clients).
//!
//! A rule's name is a contract: settings and reports use it. Every row gives its [`Mend`]. A new one leaves `start_up`
//! out, and so has [`StartUp::Continues`].

/// Declares a static for each rule of one subject, and `ROWS`, the list of them.
macro_rules! table {
    ($(
        $id:ident $name:literal {
            summary: $summary:literal,
            reason: $reason:literal,
            fix: $fix:literal,
            mend: $mend:expr,
            $(start_up: $start_up:ident,)?
            sources: $sources:expr,
        }
    )+) => {
        #[allow(unused_imports, reason = "some subjects have no edit")]
        use super::{Edit::*, Mend::*, Rule, StartUp};

        $(
            #[doc = concat!("`", $name, "`: ", $summary, ".")]
            pub static $id: Rule = Rule {
                $(start_up: StartUp::$start_up,)?
                ..Rule {
                    name: $name,
                    summary: $summary,
                    reason: $reason,
                    fix: $fix,
                    mend: $mend,
                    start_up: StartUp::Continues,
                    sources: &$sources,
                }
            };
        )+

        pub(super) const ROWS: &[&Rule] = &[$(&$id),+];
    };
}

mod mend;
mod rule;
mod sources;

mod definition;
mod exchange;
mod gemini;
mod grammar;
mod input;
mod output;
mod patterns;
mod references;
mod results;
mod strict;
mod validity;

pub use mend::{Edit, Mend};
pub use rule::{Rule, StartUp};
pub use {
    definition::*, exchange::*, gemini::*, grammar::*, input::*, output::*, patterns::*,
    references::*, results::*, strict::*, validity::*,
};

use std::sync::LazyLock;

/// Every rule, in the manual's order.
pub static RULES: LazyLock<Vec<&Rule>> =
    LazyLock::new(|| [exchange::ROWS, &of_definitions(), results::ROWS].concat());

/// The rules that are about a tool's definition, and not about the handshake or a result.
pub fn of_definitions() -> Vec<&'static Rule> {
    let subjects = [
        definition::ROWS,
        validity::ROWS,
        input::ROWS,
        output::ROWS,
        patterns::ROWS,
        references::ROWS,
        gemini::ROWS,
        strict::ROWS,
        grammar::ROWS,
    ];
    subjects.concat()
}
