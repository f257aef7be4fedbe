//! The entry of a host's file that puts the proxy in front of a server, in that host's own form.

use crate::lint::mending;
use crate::settings::{HostEntry, HostKind, WrittenTarget};
use crate::source::without_secrets;
use serde_json::{Value, json};

/// The keys that run `tooldef proxy` with `flags` in the place of `entry`, and a sentence on what to do with them.
pub(super) fn with_proxy(
    kind: HostKind,
    entry: &HostEntry,
    flags: Vec<&str>,
) -> Option<(Value, String)> {
    let mut args = vec!["proxy".to_owned()];
    args.extend(flags.into_iter().map(str::to_owned));
    let mut needed: &[String] = &[];
    let other_keys = match entry.target.as_ref()? {
        WrittenTarget::Local(words) => {
            args.push("--".to_owned());
            args.extend(without_secrets(words));
            "and keep its other keys, such as `env`"
        }
        WrittenTarget::Remote {
            url,
            headers,
            from_environment,
            variables,
        } => {
            let headers = [headers.clone(), from_environment.clone()].concat();
            args.extend(mending::remote_words(url, &headers));
            needed = variables;
            "in place of its URL and headers"
        }
    };
    let mut advice = format!("Put these keys in the server's entry, {other_keys}");
    if args.iter().any(|word| word.contains("[redacted ")) {
        advice += "; copy what is redacted from the old entry";
    }
    let mut keys = json!({});
    if kind == HostKind::Opencode {
        args.insert(0, "tooldef".to_owned());
        keys = json!({"type": "local", "command": args});
    } else {
        if entry.has_type {
            keys["type"] = json!("stdio");
        }
        keys["command"] = json!("tooldef");
        keys["args"] = json!(args);
    }
    if !needed.is_empty() {
        // Codex hands a server only the variables that its entry names.
        keys["env_vars"] = json!(needed);
    }
    Some((keys, advice + ":"))
}

/// The language of the host's file, and the entry in it, with each list on one line as people write them.
pub(super) fn text(kind: HostKind, server: &str, keys: &Value) -> (&'static str, String) {
    let mut members = Vec::new();
    for (key, value) in keys.as_object().into_iter().flatten() {
        // Strings, and lists of them, are spelt alike in JSON and in TOML.
        let value = match value {
            Value::Array(words) => {
                let words: Vec<_> = words.iter().map(Value::to_string).collect();
                format!("[{}]", words.join(", "))
            }
            word => word.to_string(),
        };
        members.push((key, value));
    }
    let (name, members) = (Value::from(server), members.iter());
    if kind == HostKind::Codex {
        let lines = members.map(|(key, value)| format!("{key} = {value}\n"));
        (
            "toml",
            format!("[mcp_servers.{name}]\n{}", String::from_iter(lines)),
        )
    } else {
        let lines = Vec::from_iter(members.map(|(key, value)| format!("  \"{key}\": {value}")));
        ("json", format!("{name}: {{\n{}\n}}\n", lines.join(",\n")))
    }
}
