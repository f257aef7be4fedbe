//! Which clients to check for and which findings count, from the flags and the settings.

use super::Baseline;
use super::allowances::Allowances;
use crate::error::Error;
use crate::settings::{Allow, Settings};
use crate::source::Coverage;
use crate::unused::Unused;
use clap::builder::PossibleValuesParser;
use tooldef_core::clients;
use tooldef_core::rules::table::RESULT_RULES;
use tooldef_core::rules::{Client, RULES, Rule, readers_of_results};

/// The flags of every command that lints.
#[derive(Debug, clap::Args)]
pub(crate) struct LintArgs {
    #[command(flatten)]
    clients: ClientArgs,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Do not report this rule; repeatable, and added to the settings' `allow`
    #[arg(long, value_name = "RULE")]
    allow: Vec<String>,
    /// List everything, instead of folding repeats
    #[arg(long, short)]
    verbose: bool,
}

/// The flag that chooses clients.
#[derive(Debug, clap::Args)]
pub(crate) struct ClientArgs {
    /// A client to check for; repeatable [default: spec, sdk, claude, openai, vscode, cursor]
    #[arg(long = "client", value_name = "NAME", value_delimiter = ',', value_parser = PossibleValuesParser::new(clients::names()))]
    clients: Vec<String>,
}

impl ClientArgs {
    /// The clients of the flag, or else those of the settings, or else the default ones.
    pub(crate) fn chosen(&self, settings: &Settings) -> Result<Vec<Client>, Error> {
        let named = |names| clients::named(names).map_err(unknown_client);
        let from_settings = named(&settings.lint.clients).map_err(|error| settings.blame(error))?;
        let choices = [named(&self.clients)?, from_settings];
        let chosen = choices.into_iter().find(|chosen| !chosen.is_empty());
        Ok(chosen.unwrap_or_else(|| Client::DEFAULT.to_vec()))
    }
}

/// What the flags and the settings say together.
pub(crate) struct Policy {
    pub(crate) clients: Vec<Client>,
    pub(crate) deny_warnings: bool,
    pub(crate) verbose: bool,
    pub(super) allowances: Allowances,
}

impl LintArgs {
    /// Checks the names in flags and settings. Call it before any server is started.
    pub(crate) fn policy(&self, settings: &Settings) -> Result<Policy, Error> {
        let lint = &settings.lint;
        let clients = self.clients.chosen(settings)?;
        let mut allowances = Allowances::default();
        for name in &self.allow {
            allowances.add(Allow::everywhere(rule_named(name)?.name));
        }
        for allow in &lint.allow {
            rule_named(&allow.rule).map_err(|error| settings.blame(error))?;
            allowances.add(allow.clone());
        }
        Ok(Policy {
            clients,
            deny_warnings: self.deny_warnings || lint.deny_warnings,
            verbose: self.verbose,
            allowances,
        })
    }
}

impl Policy {
    /// The policy for judging results.
    pub(crate) fn for_results(mut self) -> Self {
        self.clients = readers_of_results(&self.clients);
        self
    }

    /// The entries of `allow` and of `baseline` that have matched nothing, but for those of servers and clients that
    /// the run has left out.
    pub(crate) fn unused(&self, baseline: &Baseline, coverage: &Coverage) -> Vec<Unused> {
        let could_match =
            |entry: &Unused| coverage.includes(entry.server.as_deref()) && self.looks_for(entry);
        let entries = self.allowances.unused().chain(baseline.unused());
        entries.filter(could_match).collect()
    }

    /// Whether the chosen clients could have shown the finding of `entry`. An unknown rule has no other chance.
    fn looks_for(&self, entry: &Unused) -> bool {
        let Ok(rule) = rule_named(entry.rule.as_deref().unwrap_or_default()) else {
            return true;
        };
        let mut hurt = rule.harms().map(|harm| harm.client);
        if is_about_results(entry) {
            // Unlike definitions, results are not judged again for the clients that are left out.
            hurt.all(|client| self.clients.contains(&client) || !Client::DEFAULT.contains(&client))
        } else {
            hurt.any(|client| self.clients.contains(&client))
        }
    }
}

/// Whether `entry` is for `test`, and not for `lint`.
pub(crate) fn is_about_results(entry: &Unused) -> bool {
    let mut rules = RESULT_RULES.iter();
    rules.any(|rule| entry.rule.as_deref() == Some(rule.name))
}

/// The rule that a user names.
pub(crate) fn rule_named(name: &str) -> Result<&'static Rule, Error> {
    let known = || Vec::from_iter(RULES.iter().map(|rule| rule.name));
    let rule = RULES.iter().copied().find(|rule| rule.name == name);
    rule.ok_or_else(|| Error::unknown("rule", name, &known()))
}

pub(crate) fn unknown_client(name: &str) -> Error {
    Error::unknown("client", name, &clients::names())
}
