//! Reads what a server says in words: an example of an argument, a demand for one, an SDK's own error, or that a
//! "success" is none.

use super::learn::as_document;
use regex::{Regex, regex};
use serde_json::Value;
use std::collections::HashSet;
use std::sync::LazyLock;
use tooldef_core::schema::{read, walk};

/// The bytes up to which the text of a result is a message, and not data.
const SHORT_TEXT: usize = 300;

/// How the libraries say that an argument is missing. The first group is its name.
const DEMANDS: [&str; 7] = [
    // serde. With a line and a column, it is about some text that the tool has parsed.
    r"missing field `([^`]+)`(?:$|[^ ]| [^a])",
    // Zod's issues as JSON, in versions 3 and 4.
    r#""path":\s*\[\s*"([^"]+)"\s*\],\s*"message":\s*"(?:Required"|[^"]*received undefined")"#,
    // Zod's issues as the TypeScript SDKs and `prettifyError` write them.
    r"(?m)(?:Required|received undefined)\s+(?:→ )?at ([\w$-]+)(?:$|[^\w$.\[-])",
    r"(?m)(?:^|[:,;] )([\w$-]+): (?:Required\b|Invalid input: expected \w+, received undefined)",
    // pydantic, for a model and for a function.
    r"(?m)^([\w$-]+)\n\s+(?:[Ff]ield required|Missing required (?:keyword only )?argument)",
    r"(?m)(?:^|[:,;] )([\w$-]+): Field required",
    // Python's jsonschema.
    r"Input validation error: '([^']+)' is a required property",
];

/// The first quoted value that the `description` of an argument gives as an example.
pub(super) fn example(description: &str) -> Option<Value> {
    let example =
        regex!(r#"(?i)(?:e\.g\.|for example|such as|examples?:)[,:]?\s*['"`]([^'"`]+)['"`]"#);
    Some(example.captures(description)?[1].into())
}

/// Whether an SDK has written `error`, in words that change with its version.
pub(super) fn is_of_sdk(error: &str) -> bool {
    regex!(r"(?i)^MCP error|validation error|invalid arguments|failed to deserialize")
        .is_match(error)
}

/// The arguments that the `error` of a call asks for, and that the input schema of `tool` names nowhere.
pub(super) fn undeclared_arguments(tool: &Value, arguments: &Value, error: &str) -> Vec<String> {
    static PATTERNS: LazyLock<[Regex; DEMANDS.len()]> =
        LazyLock::new(|| DEMANDS.map(|demand| Regex::new(demand).expect("a valid pattern")));
    let found = PATTERNS
        .iter()
        .flat_map(|demand| demand.captures_iter(error));
    let mut demanded: Vec<_> = found.map(|found| found[1].to_owned()).collect();
    // The tool may have checked an object of its own, such as the reply of an API. pydantic shows its first key.
    let is_other_object = regex!(r"input_value=\{'([^']+)':")
        .captures(error)
        .is_some_and(|key| arguments.get(&key[1]).is_none());
    if demanded.is_empty() || is_other_object {
        return Vec::new();
    }
    let mut known = HashSet::new();
    walk::visit(&tool["inputSchema"], |visited| {
        known.extend(read::properties(visited.schema).map(|(name, _)| name.to_owned()));
        known.extend(read::required(visited.schema).map(str::to_owned));
    });
    demanded.retain(|name| arguments.get(name).is_none() && known.insert(name.clone()));
    demanded
}

/// The text of a result that has nothing else, if it is short.
pub(super) fn short_text(result: &Value) -> Option<&str> {
    let [block] = result["content"].as_array()?.as_slice() else {
        return None;
    };
    block["text"]
        .as_str()
        .filter(|text| text.len() <= SHORT_TEXT)
}

/// Whether a result without `isError` only says that the call has failed.
pub(super) fn reads_as_failure(result: &Value) -> bool {
    let failure = regex!(
        r"(?i)^\W*(?:error|failed|invalid|cannot|could not|unable|unknown)\b|does(?: not|n't) exist|not found|no such"
    );
    let Some(text) = short_text(result) else {
        return false;
    };
    match as_document(&text.into()) {
        Some(data) => {
            let has_message = data["error"].is_string() && data["error"] != "";
            data["success"] == false || data["error"].is_object() || has_message
        }
        None => failure.is_match(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn only_a_demand_for_an_argument_that_the_schema_lacks_is_read_as_one() {
        let tool = json!({"inputSchema": {"properties": {"known": {}}}});
        let read = |error: &str| undeclared_arguments(&tool, &json!({"known": 1}), error);
        for error in [
            "failed to deserialize parameters: missing field `berth`",
            "[\n {\n \"received\": \"undefined\",\n \"path\": [\n \"berth\"\n ],\n \"message\": \"Required\"\n }\n]",
            "Invalid arguments for tool t: Invalid input: expected string, received undefined at berth",
            "Invalid arguments for tool t: berth: Invalid input: expected string, received undefined",
            "✖ Invalid input: expected string, received undefined\n  → at berth",
            "1 validation error for tArguments\nberth\n  Field required [type=missing, input_value={'known': 1}",
            "1 validation error for call[t]\nberth\n  Missing required argument [type=missing_argument",
        ] {
            assert_eq!(read(error), ["berth"], "{error}");
        }
        for error in [
            "missing field `known`",
            "bad reply: missing field `berth` at line 1 column 2",
            "Required at known.berth",
            "1 validation error for Reply\nberth\n  Field required [type=missing, input_value={'other': 1}",
        ] {
            assert!(read(error).is_empty(), "{error}");
        }
    }
}
