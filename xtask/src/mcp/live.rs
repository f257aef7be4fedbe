//! A server that is asked for its tools: how it is reached, what it is called and what must stay secret.

use super::connection::Connection;
use super::http::{Http, Route, SessionHeaders};
use super::remote::Remote;
use super::secrets::Secrets;
use super::stdio::Stdio;
use super::{cargo, lock, variables};
use crate::error::Error;
use crate::settings::{Launch, Program, Server, SessionSettings, ToolFilter, Transport};
use crate::{limits, output, process};
use serde_json::Value;
use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};

/// Characters of a command that name it in a message.
const NAME_LENGTH: usize = 100;

pub(crate) struct Live {
    /// The server's name in the settings.
    name: Option<String>,
    target: ServerTarget,
    tools: ToolFilter,
    /// The warnings that were given.
    said: Mutex<BTreeSet<String>>,
    pub(super) settings: SessionSettings,
}

enum ServerTarget {
    Stdio(Invocation),
    Http(Arc<Remote>),
}

#[derive(Default)]
struct Invocation {
    /// The program, then its arguments.
    words: Vec<OsString>,
    env: Vec<(String, String)>,
    withheld: Vec<OsString>,
    cwd: PathBuf,
    secrets: Secrets,
}

impl Live {
    /// `words` is not empty.
    pub(crate) fn command(words: &[impl AsRef<OsStr>], settings: SessionSettings) -> Self {
        let mut invocation = Invocation {
            words: words.iter().map(OsString::from).collect(),
            cwd: ".".into(),
            secrets: Secrets::of_environment(),
            ..Invocation::default()
        };
        invocation.secrets.add_arguments(&invocation.words);
        Self::new(ServerTarget::Stdio(invocation), settings)
    }

    pub(crate) fn remote(remote: Remote, settings: SessionSettings) -> Self {
        Self::new(ServerTarget::Http(remote.into()), settings)
    }

    /// A server from the settings, built first if it is a Cargo binary. `extra` headers replace its own.
    pub(crate) fn server(
        server: &Server,
        extra: &[(String, String)],
        settings: SessionSettings,
    ) -> Result<Self, Error> {
        let target = match &server.transport {
            Transport::Stdio(launch) => Invocation::new(launch).map(ServerTarget::Stdio),
            Transport::Invalid(cause) => Err(Error::new(cause)),
            Transport::Http { url, headers } => {
                let mut headers = headers.clone();
                for (name, _) in extra {
                    headers.retain(|(own, _)| !own.eq_ignore_ascii_case(name));
                }
                headers.extend_from_slice(extra);
                Remote::new(url, &headers).map(|remote| ServerTarget::Http(remote.into()))
            }
        };
        let target = target.map_err(|error| error.within(format!("server `{}`", server.name)))?;
        Ok(Self {
            name: Some(server.name.clone()),
            tools: server.tools.clone(),
            ..Self::new(target, settings)
        })
    }

    fn new(target: ServerTarget, settings: SessionSettings) -> Self {
        Self {
            name: None,
            target,
            tools: ToolFilter::default(),
            said: Mutex::default(),
            settings,
        }
    }

    pub(super) fn secrets(&self) -> &Secrets {
        match &self.target {
            ServerTarget::Stdio(invocation) => &invocation.secrets,
            ServerTarget::Http(remote) => &remote.secrets,
        }
    }

    /// The command's words or the URL, without secrets.
    pub(crate) fn words(&self) -> Vec<String> {
        let secrets = &self.secrets().distinctive;
        let hide = |word: &OsString| secrets.apply(&word.to_string_lossy()).into_owned();
        match &self.target {
            ServerTarget::Stdio(invocation) => invocation.words.iter().map(hide).collect(),
            ServerTarget::Http(remote) => vec![remote.name()],
        }
    }

    /// What messages call the server: its name in the settings, its command or its URL.
    pub(crate) fn name(&self) -> String {
        let name = self.name.clone();
        name.unwrap_or_else(|| output::clip(&self.words().join(" "), NAME_LENGTH))
    }

    /// How long the server has for its list, and for each call.
    pub(crate) fn timeout(&self) -> std::time::Duration {
        self.settings.timeout.unwrap_or(limits::TIMEOUT)
    }

    pub(crate) fn is_stdio(&self) -> bool {
        matches!(self.target, ServerTarget::Stdio(_))
    }

    pub(super) fn label(&self) -> String {
        format!("server `{}`", output::safe(&self.name()))
    }

    /// Says `message` once, however often the server is started.
    pub(super) fn warn(&self, message: &str) {
        if lock(&self.said).insert(message.to_owned()) {
            output::warn(&format!("{}: {message}", self.label()));
        }
    }

    pub(super) fn connect(&self) -> Result<Box<dyn Connection + '_>, Error> {
        let hide = |error: Error| {
            Error::new(self.secrets().distinctive.apply(&error.to_string())).within(self.label())
        };
        Ok(match &self.target {
            ServerTarget::Stdio(invocation) => {
                let command = invocation.command().map_err(hide)?;
                Box::new(Stdio::start(command, self.secrets()).map_err(hide)?)
            }
            ServerTarget::Http(remote) => {
                Route::to(&remote.url).map_err(hide)?;
                Box::new(Http::new(remote, SessionHeaders::default()))
            }
        })
    }

    /// Those of the `tools` that the host offers. They keep their real values, and output hides the credentials among them.
    pub(super) fn offered(&self, mut tools: Vec<Value>) -> Vec<Value> {
        tools.retain(|tool| self.tools.offers(tool));
        let found = tools
            .iter()
            .flat_map(|tool| self.secrets().withhold_those_in(tool));
        for name in found {
            self.warn(&format!(
                "its tools hold the value of `{name}`, which is redacted here; its clients still see it"
            ));
        }
        tools
    }
}

impl Invocation {
    fn new(launch: &Launch) -> Result<Self, Error> {
        let mut secrets = Secrets::of_environment();
        let mut env = Vec::new();
        for (name, value) in &launch.env {
            let value = variables::fill(value, &mut secrets)?;
            secrets.add(name, &value);
            env.push((name.clone(), value));
        }
        let mut words = Vec::<OsString>::new();
        for arg in &launch.args {
            words.push(variables::fill(arg, &mut secrets)?.into());
        }
        if !launch.cwd.is_dir() {
            return Err(Error::new(format!(
                "its `cwd`, {}, is not a folder",
                launch.cwd.display()
            )));
        }
        let program = match &launch.program {
            Program::Command(program) => variables::fill(program, &mut secrets)?.into(),
            Program::Cargo(target) => cargo::build(target)?.into(),
        };
        words.insert(0, program);
        secrets.add_arguments(&words);
        // A report may spell the arguments again, where only `env` shows that one of them is a credential.
        secrets.withhold_those_in(&launch.args.as_slice().into());
        Ok(Self {
            words,
            env,
            withheld: launch.withheld.clone(),
            cwd: launch.cwd.clone(),
            secrets,
        })
    }

    fn command(&self) -> Result<Command, Error> {
        // Windows ignores case in the names of variables, and spells this one `Path`.
        let is_path =
            |name: &str| name == "PATH" || cfg!(windows) && name.eq_ignore_ascii_case("PATH");
        let path = self.env.iter().rfind(|(name, _)| is_path(name));
        let path = path.map(|(_, path)| path.as_ref());
        let mut command = process::command_in(&self.words[0], &self.cwd, path)?;
        for name in &self.withheld {
            command.env_remove(name);
        }
        command
            .args(&self.words[1..])
            .envs(self.env.iter().cloned())
            .current_dir(&self.cwd);
        Ok(command)
    }
}
