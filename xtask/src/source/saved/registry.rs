//! Spells the command that reaches the server of a registry's `server.json`.

use serde_json::Value;

/// The entry in `document`. The registry's API wraps it in `server`.
pub(super) fn entry(document: &Value) -> Option<&Value> {
    [document, &document["server"]].into_iter().find(|entry| {
        let schema = entry["$schema"].as_str().unwrap_or_default();
        let has_ways = entry["packages"].is_array() || entry["remotes"].is_array();
        let has_tools = entry.get("tools").is_some() || entry.get("inputSchema").is_some();
        // A registry's names have a namespace, as in `io.github.owner/server`.
        let is_namespaced = entry["name"].as_str().unwrap_or_default().contains('/');
        schema.ends_with("/server.schema.json") || has_ways && is_namespaced && !has_tools
    })
}

/// The arguments that name the entry's server as a source: its first package that can be started, or else its URL.
pub(super) fn source_words(entry: &Value) -> Vec<String> {
    let package = items(&entry["packages"]).find_map(package_words);
    let remote = || items(&entry["remotes"]).find_map(remote_words);
    package
        .or_else(remote)
        .unwrap_or_else(|| owned(&["--", "COMMAND"]))
}

fn package_words(package: &Value) -> Option<Vec<String>> {
    let name = package["identifier"].as_str()?;
    if package["transport"]["type"].as_str().unwrap_or("stdio") != "stdio" {
        return None;
    }
    let pinned = match package["version"].as_str() {
        Some(version) => format!("{name}@{version}"),
        None => name.to_owned(),
    };
    let mut words = match package["registryType"].as_str()? {
        "npm" => owned(&["--", "npx", "-y", &pinned]),
        "pypi" => owned(&["--", "uvx", &pinned]),
        "nuget" => owned(&["--", "dnx", &pinned, "--yes", "--"]),
        "oci" => {
            let mut words = owned(&["--", "docker", "run", "-i", "--rm"]);
            let variables = items(&package["environmentVariables"]);
            for variable in variables.filter_map(|variable| variable["name"].as_str()) {
                words.extend(owned(&["-e", variable]));
            }
            words.push(name.to_owned());
            words
        }
        _ => return None,
    };
    for argument in items(&package["packageArguments"]) {
        let value = argument["value"].as_str().or(argument["default"].as_str());
        if value.is_some() || argument["isRequired"] == true {
            if argument["type"] == "named" {
                words.extend(argument["name"].as_str().map(str::to_owned));
            }
            words.push(value.unwrap_or("VALUE").to_owned());
        }
    }
    Some(words)
}

fn remote_words(remote: &Value) -> Option<Vec<String>> {
    let url = remote["url"].as_str()?;
    let mut words = owned(&["--url", url]);
    if remote["type"] == "sse" {
        words = owned(&["--", "npx", "-y", "mcp-remote", url]);
        words.extend(owned(&["--transport", "sse-only"]));
    }
    for header in items(&remote["headers"]).filter(|header| header["isRequired"] == true) {
        let name = header["name"].as_str()?;
        words.extend(["--header".to_owned(), format!("{name}: ...")]);
    }
    Some(words)
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().copied().map(str::to_owned).collect()
}
