//! The settings for talking to a server. They are flags too, and hold for all servers or for one.

use super::table::{Table, word};
use crate::error::Error;
use std::time::Duration;
use tooldef_core::rules::REVISIONS;

/// What a client can declare to a server.
const CAPABILITIES: [&str; 3] = ["roots", "sampling", "elicitation"];

const TIME: &str = r#"a time above zero, such as 30, "90s", "500ms" or "2m""#;
/// Where the help has the flags that name and reach a server.
pub(crate) const HEADING: &str = "Source";

#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct SessionSettings {
    /// How long a server has to give its whole list [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = timeout, help_heading = HEADING)]
    pub(crate) timeout: Option<Duration>,

    /// The protocol revision to speak [default: negotiated]
    #[arg(long, value_name = "REVISION", value_parser = REVISIONS, help_heading = HEADING)]
    pub(crate) protocol: Option<String>,

    /// A client capability to declare; some servers then list more tools (repeatable)
    #[arg(long = "capability", value_name = "NAME", value_parser = CAPABILITIES, help_heading = HEADING)]
    pub(crate) capabilities: Option<Vec<String>>,
}

impl SessionSettings {
    pub(super) const KEYS: &[&str] = &["timeout", "protocol", "capabilities"];

    pub(super) fn parse(table: &Table<'_>) -> Result<Self, Error> {
        let revision = |value: &toml::Value| {
            // Without quotes, TOML reads a revision as a date.
            let text = word(value).or(value.as_datetime().map(ToString::to_string))?;
            REVISIONS.contains(&text.as_str()).then_some(text)
        };
        let revisions = format!("one of {}", REVISIONS.join(", "));
        let mut capabilities = table.strings("capabilities")?;
        for name in &mut capabilities {
            name.make_ascii_lowercase();
            if !CAPABILITIES.contains(&name.as_str()) {
                return Err(Error::unknown("capability", name, &CAPABILITIES));
            }
        }
        Ok(Self {
            timeout: table.one("timeout", TIME, |value| timeout(&word(value)?).ok())?,
            protocol: table.one("protocol", &revisions, revision)?,
            capabilities: table.get("capabilities").and(Some(capabilities)),
        })
    }

    /// These settings, with the `general` ones where they say nothing.
    pub(crate) fn or(self, general: &Self) -> Self {
        Self {
            timeout: self.timeout.or(general.timeout),
            protocol: self.protocol.or(general.protocol.clone()),
            capabilities: self.capabilities.or(general.capabilities.clone()),
        }
    }
}

/// Reads a time such as `30`, `1.5s`, `500ms` or `2m`. A bare number is seconds.
fn timeout(text: &str) -> Result<Duration, String> {
    /// Longer times overflow the clock's arithmetic on some systems, and no one waits a year.
    const YEAR: f64 = 365.0 * 86_400.0;
    let (number, unit) = [("ms", 0.001), ("s", 1.0), ("m", 60.0)]
        .into_iter()
        .find_map(|(suffix, unit)| Some((text.trim().strip_suffix(suffix)?, unit)))
        .unwrap_or((text, 1.0));
    match number.trim().parse::<f64>() {
        Ok(number) if number > 0.0 => Ok(Duration::from_secs_f64((number * unit).min(YEAR))),
        _ => Err(format!("expected {TIME}")),
    }
}
