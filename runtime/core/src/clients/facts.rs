//! The form in which a client's facts are written, and the index of them by rule.
//!
//! A line of `harms!` gives the rules, the part of the tool, the effect and the evidence. `over` adds a limit, and `if`
//! a condition on the [`Fault`]. Where several lines apply, a finding has the worst.
//!
//! ```text
//! [ROOT_COMBINATOR] Input Request Reported("2026-09") if |it| it.keyword == "anyOf";
//! [TOO_MANY_TOOLS] Anywhere Request Documented("2026-12") over 512;
//! ```
//!
//! | Evidence | What it is given |
//! |---|---|
//! | `Measured` | Nothing, for [`Facts::measured_on`]; else the program and version that were run |
//! | `Documented` | The revision of the specification, or the month in which the page was read |
//! | `Reported` | The month of the latest report, or when the client's source was read. See [`Harm::is_stale`]. |
//! | `Inferred` | What it follows from |

use super::harm::{Effect, Evidence, Fault, Findings, Harm, ToolPart};
use super::{Client, facts, spec};
use crate::schema::document::Document;
use crate::table::Rule;
use std::collections::HashMap;
use std::sync::LazyLock;

/// Declares a list of [`Line`]s.
macro_rules! harms {
    ($(
        [$($rule:ident)+] $place:ident $effect:ident $evidence:ident $(($as_of:expr))?
        $(over $limit:literal)? $(if $condition:expr)?;
    )+) => {
        &[$($crate::clients::facts::Line {
            $(as_of: $as_of,)?
            $(limit: Some($limit),)?
            $(condition: $condition,)?
            ..$crate::clients::facts::Line {
                rules: &[$(&$crate::table::$rule),+],
                place: $crate::clients::harm::ToolPart::$place,
                effect: $crate::clients::harm::Effect::$effect,
                evidence: $crate::clients::harm::Evidence::$evidence,
                as_of: "",
                limit: None,
                condition: |_| true,
            }
        }),+]
    };
}

/// What is known of one client.
#[derive(Debug)]
pub struct Facts {
    /// The name that `--client` takes.
    pub name: &'static str,
    /// What the tests run to measure it; empty if nothing of it can be run.
    pub measured_on: &'static str,
    /// The addresses of the documents behind all of its harms. Those about one rule are in that rule's row.
    pub sources: &'static [&'static str],
    /// Whether it speaks revision 2026-07-28, which has no `initialize`, with a server that offers it.
    pub speaks_stateless: bool,
    /// Whether it takes a result without holding it to the output schema.
    pub(crate) checks_no_results: bool,
    /// What adapting says when it repeats the descriptions of a large input schema, if this client drops them there.
    pub(crate) repeated_descriptions: Option<&'static str>,
    /// What it loses to each rule. Clients that share a model API share a list.
    pub(super) harms: &'static [&'static [Line]],
    /// The SDK whose harms it has too.
    pub(super) built_on: Option<&'static Sdk>,
    /// The rules in which it is known to differ from that SDK.
    pub(super) differs_in: &'static [&'static Rule],
    /// A check of an input schema that no other client needs. What it finds or takes back is for this client alone.
    pub(super) check: Option<fn(&Document<'_>, &mut Findings<'_>)>,
}

impl Facts {
    /// What a client's file does not say.
    pub(super) const UNKNOWN: Self = Self {
        name: "",
        measured_on: "",
        sources: &[],
        speaks_stateless: false,
        checks_no_results: false,
        repeated_descriptions: None,
        harms: &[],
        built_on: None,
        differs_in: &[],
        check: None,
    };
}

/// One release of an SDK that hosts are built on.
#[derive(Debug)]
pub(super) struct Sdk {
    /// What a host's inherited harms are inferred from.
    pub(super) basis: &'static str,
    pub(super) harms: &'static [&'static [Line]],
}

/// One line of `harms!`.
#[derive(Debug)]
pub(super) struct Line {
    pub(super) rules: &'static [&'static Rule],
    pub(super) place: ToolPart,
    pub(super) effect: Effect,
    pub(super) evidence: Evidence,
    pub(super) as_of: &'static str,
    pub(super) limit: Option<usize>,
    pub(super) condition: fn(&Fault<'_>) -> bool,
}

impl Line {
    fn harm_to(&self, client: Client) -> Harm {
        let as_of = match (self.evidence, self.as_of) {
            (Evidence::Measured, "") => facts(client).measured_on,
            (_, as_of) => as_of,
        };
        Harm {
            place: self.place,
            client,
            effect: self.effect,
            evidence: self.evidence,
            as_of,
            limit: self.limit,
        }
    }

    /// Whether `fault` does the harm, if it is in the harm's part of the tool.
    fn is_met_by(&self, fault: &Fault<'_>) -> bool {
        let is_past = |(count, limit)| count > limit;
        fault.count.zip(self.limit).is_none_or(is_past) && (self.condition)(fault)
    }
}

impl Rule {
    /// Whom it can hurt, and how, in the order of [`Client::KNOWN`]. One breach may do only some of these harms.
    pub fn harms(&self) -> impl Iterator<Item = Harm> + use<> {
        risks(self).iter().map(|(harm, _)| *harm)
    }

    /// Those of its harms to `clients` whose limits and conditions `fault` meets.
    pub(super) fn harms_of(&self, fault: &Fault<'_>, clients: &[Client]) -> Vec<Harm> {
        let is_done =
            |(harm, line): &&Risk| clients.contains(&harm.client) && line.is_met_by(fault);
        let done = risks(self).iter().filter(is_done);
        done.map(|(harm, _)| *harm).collect()
    }

    /// Its own sources, and those of the clients that it can hurt.
    pub fn all_sources(&self) -> Vec<&'static str> {
        let hurt = Client::KNOWN.iter().filter(|it| self.can_hurt(**it));
        let theirs = hurt.flat_map(|client| facts(*client).sources);
        self.sources.iter().chain(theirs).copied().collect()
    }

    /// Whether some breach of it hurts `client`.
    pub fn can_hurt(&self, client: Client) -> bool {
        self.harms().any(|harm| harm.client == client)
    }
}

/// A harm that a rule may do, and the line that says when.
type Risk = (Harm, &'static Line);

fn risks(rule: &Rule) -> &'static [Risk] {
    static BY_RULE: LazyLock<HashMap<&str, Vec<Risk>>> = LazyLock::new(by_rule);
    BY_RULE.get(rule.name).map_or(&[], Vec::as_slice)
}

fn by_rule() -> HashMap<&'static str, Vec<Risk>> {
    let mut by_rule: HashMap<_, Vec<Risk>> = HashMap::new();
    for &client in Client::KNOWN {
        let facts = facts(client);
        let own = facts.harms.iter().copied().flatten();
        for line in own.chain(spec::EVERY_CLIENT) {
            let harm = line.harm_to(client);
            for rule in line.rules {
                by_rule.entry(rule.name).or_default().push((harm, line));
            }
        }
        let Some(sdk) = facts.built_on else {
            continue;
        };
        for line in sdk.harms.iter().copied().flatten() {
            let mut harm = line.harm_to(client);
            (harm.evidence, harm.as_of) = (Evidence::Inferred, sdk.basis);
            for rule in line.rules {
                if !facts.differs_in.contains(rule) {
                    by_rule.entry(rule.name).or_default().push((harm, line));
                }
            }
        }
    }
    by_rule
}
