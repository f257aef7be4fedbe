//! The `[[accept]]` entries: breaks that are meant.

use super::table::Table;
use crate::error::Error;

/// One change that is meant. An entry with `places` gives one of these for each.
#[derive(Debug)]
pub(crate) struct Accept {
    /// `None` accepts the break in any server.
    pub(crate) server: Option<String>,
    pub(crate) tool: String,
    pub(crate) pointer: String,
    /// What happened at that place, in the words of the printed entry.
    pub(crate) change: Option<String>,
    pub(crate) reason: String,
}

impl Accept {
    pub(super) fn parse_all(settings: &Table<'_>) -> Result<Vec<Self>, Error> {
        let form = format!("tables, each written `[[{}]]`", settings.path("accept"));
        let mut accepted = Vec::new();
        for entry in settings.tables("accept", &form)? {
            if entry.get("places").is_none() {
                entry.only(&["server", "tool", "pointer", "places", "change", "reason"])?;
                accepted.push(Self::parse(&entry, &entry)?);
                continue;
            }
            entry.only(&["server", "places", "change", "reason"])?;
            let form = r#"a list of `{ tool = "...", pointer = "..." }`"#;
            for place in entry.tables("places", form)? {
                place.only(&["tool", "pointer"])?;
                accepted.push(Self::parse(&entry, &place)?);
            }
        }
        Ok(accepted)
    }

    fn parse(entry: &Table<'_>, place: &Table<'_>) -> Result<Self, Error> {
        let (tool, pointer) = (place.string("tool")?, place.pointer("pointer")?);
        let reason = entry.string("reason")?.map(|text| text.trim().to_owned());
        let reason = reason.filter(|text| !text.is_empty());
        Ok(Self {
            server: entry.string("server")?,
            tool: tool.ok_or_else(|| place.lacks("a `tool`"))?,
            pointer: pointer
                .ok_or_else(|| place.lacks(r#"a `pointer`, which is "" for a removed tool"#))?,
            change: entry.string("change")?,
            reason: reason.ok_or_else(|| entry.lacks("a `reason`, for the report"))?,
        })
    }
}
