//! The servers of a file that are not started: those that the host leaves off, and those that only the host can start.
//!
//! A host keeps some of these choices in other files. One that cannot be read stops the run, as it may hold a refusal.

use super::Skip;
use super::kind::{self, HostKind};
use crate::error::Error;
use crate::settings::file;
use serde_json::Value;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use tooldef_core::schema::read::strings;

pub(super) struct Refusals {
    kind: HostKind,
    /// The reason for each server that is refused by its name.
    by_name: HashMap<String, String>,
    /// Lists of the only servers that may run, each with the reason for the others.
    allowed: Vec<(Vec<String>, String)>,
}

impl Refusals {
    /// `document` is the content of the file at `path`, which is absolute.
    pub(super) fn read(kind: HostKind, document: &Value, path: &Path) -> Result<Self, Error> {
        let mut refusals = Self {
            kind,
            by_name: HashMap::new(),
            allowed: Vec::new(),
        };
        let project = kind.project(path);
        match kind {
            HostKind::ClaudeCode => refusals.read_claude_code(document, path, &project)?,
            HostKind::GeminiCli => refusals.read_gemini_cli(document, path, &project)?,
            HostKind::Codex => refusals.read_codex(path, &project)?,
            _ => {}
        }
        Ok(refusals)
    }

    pub(super) fn skip(&self, name: &str, entry: &Value) -> Option<Skip> {
        let mut lists = self.allowed.iter();
        let unlisted = lists.find(|(names, _)| !names.iter().any(|allowed| allowed == name));
        if let Some(reason) = self.by_name.get(name).or(unlisted.map(|(_, why)| why)) {
            return Some(Skip::Disabled(reason.clone()));
        }
        let is_switched_off = match self.kind {
            // These two start a server whatever its entry says.
            HostKind::ClaudeCode | HostKind::GeminiCli => false,
            HostKind::Codex => entry["enabled"] == false,
            _ => entry["disabled"] == true || entry["enabled"] == false,
        };
        if is_switched_off {
            return Some(Skip::Disabled("its entry says so".to_owned()));
        }
        let url = entry["url"].as_str().unwrap_or_default();
        let is_extension = entry["command"].is_null() && entry["url"].is_null();
        let reason = if entry["sandboxEnabled"] == true {
            "it runs only in the host's sandbox"
        } else if entry["headersHelper"].is_string() {
            "its headers come from `headersHelper`, which only the host runs"
        } else if entry["type"] == "ws" {
            "it speaks WebSocket"
        } else if url.starts_with("unix://") || url.starts_with("pipe://") {
            "it listens on a socket file or a pipe"
        } else if self.kind == HostKind::Zed && is_extension {
            "an extension starts it"
        } else {
            return None;
        };
        Some(Skip::NotChecked(reason.to_owned()))
    }

    fn refuse<'a>(&mut self, names: impl IntoIterator<Item = &'a str>, key: &str, path: &Path) {
        for name in names {
            let reason = format!("`{key}` of {} names it", path.display());
            self.by_name.insert(name.to_owned(), reason);
        }
    }

    fn distrust(&mut self, path: &Path) {
        let reason = format!("{} says not to trust this project", path.display());
        self.allowed.push((Vec::new(), reason));
    }

    fn read_claude_code(
        &mut self,
        document: &Value,
        path: &Path,
        project: &Path,
    ) -> Result<(), Error> {
        let is_shared = path.ends_with(".mcp.json");
        let (state, state_path) = if is_shared {
            let state_path = users_folder("CLAUDE_CONFIG_DIR", "").join(".claude.json");
            (&read_if_there(&state_path)?, state_path)
        } else {
            (document, path.to_owned())
        };
        let choices = kind::claude_project(state, project);
        let key = "disabledMcpServers";
        self.refuse(strings(&choices[key]), key, &state_path);

        let mut sources = vec![(choices.clone(), state_path)];
        let mut folders = vec![users_folder("CLAUDE_CONFIG_DIR", ".claude")];
        let beside = path.parent().unwrap_or(path);
        folders.extend([project, kind::repository(project), beside].map(|at| at.join(".claude")));
        folders.dedup();
        for folder in folders {
            for name in ["settings.json", "settings.local.json"] {
                let path = folder.join(name);
                sources.push((read_if_there(&path)?, path));
            }
        }
        for (settings, path) in &sources {
            let key = "disabledMcpjsonServers";
            self.refuse(strings(&settings[key]).filter(|_| is_shared), key, path);
            let key = "deniedMcpServers";
            let denied = settings[key].as_array().into_iter().flatten();
            let names = denied.filter_map(|rule| rule["serverName"].as_str());
            self.refuse(names, key, path);
        }
        Ok(())
    }

    fn read_gemini_cli(
        &mut self,
        document: &Value,
        path: &Path,
        project: &Path,
    ) -> Result<(), Error> {
        let own = users_folder("GEMINI_CLI_HOME", "").join(".gemini");
        let mut sources = vec![(document.clone(), path.to_owned())];
        for path in [&own, &project.join(".gemini")].map(|at| at.join("settings.json")) {
            sources.push((read_if_there(&path)?, path));
        }
        for (settings, path) in &sources {
            self.refuse(strings(&settings["mcp"]["excluded"]), "mcp.excluded", path);
            let allowed = Vec::from_iter(strings(&settings["mcp"]["allowed"]).map(str::to_owned));
            if !allowed.is_empty() {
                let reason = format!("`mcp.allowed` of {} lacks it", path.display());
                self.allowed.push((allowed, reason));
            }
        }

        let path = own.join("mcp-server-enablement.json");
        let switches = read_if_there(&path)?;
        let names = document["mcpServers"].as_object().into_iter().flatten();
        for (name, _) in names {
            if switches[name.trim().to_lowercase()]["enabled"] == false {
                let reason = format!("{} turns it off", path.display());
                self.by_name.insert(name.clone(), reason);
            }
        }

        let path = own.join("trustedFolders.json");
        if nearest(&read_if_there(&path)?, project) == "DO_NOT_TRUST" {
            self.distrust(&path);
        }
        Ok(())
    }

    fn read_codex(&mut self, path: &Path, project: &Path) -> Result<(), Error> {
        let own = users_folder("CODEX_HOME", ".codex").join("config.toml");
        if own != path
            && nearest(&read_if_there(&own)?["projects"], project)["trust_level"] == "untrusted"
        {
            self.distrust(&own);
        }
        Ok(())
    }
}

/// The folder that `variable` names, or else `usual` in the home folder.
fn users_folder(variable: &str, usual: &str) -> PathBuf {
    match std::env::var_os(variable).filter(|folder| !folder.is_empty()) {
        Some(folder) => folder.into(),
        None => std::env::home_dir().unwrap_or_default().join(usual),
    }
}

/// Of an object whose names are folders, the member for the nearest one around `folder`, or null.
fn nearest<'a>(by_folder: &'a Value, folder: &Path) -> &'a Value {
    let members = by_folder.as_object().into_iter().flatten();
    let around = members.filter(|(key, _)| folder.starts_with(key));
    let nearest = around.max_by_key(|(key, _)| key.len());
    nearest.map_or(&Value::Null, |(_, member)| member)
}

fn read_if_there(path: &Path) -> Result<Value, Error> {
    if std::fs::metadata(path).is_ok_and(|about| about.len() > 0) {
        file::read_host_file(path).map_err(|error| error.within(path.display()))
    } else {
        Ok(Value::Null)
    }
}
