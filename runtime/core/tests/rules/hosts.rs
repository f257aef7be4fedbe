//! Holds the rules to what Claude Code, Codex and gemini-cli did when they were recorded.

use crate::cases;
use crate::probes::{entries, recording};
use crate::tools::with;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use tooldef_core::clients::facts;
use tooldef_core::rules::{
    Client, Effect, Evidence, Exchange, Finding, Harm, REVISIONS, RULES, Received, ResultChecker,
    Severity, check_exchange, check_list, table,
};
use tooldef_core::schema::{keywords, read};
use tooldef_test_support::shared;

const HOSTS: [Client; 3] = [Client::ClaudeCode, Client::Codex, Client::GeminiCli];

/// The worst that `findings`, made for one host, say that the host itself does.
fn predicted_outcome(findings: &[Finding]) -> &'static str {
    let harms = findings.iter().map(|finding| finding.harms[0]);
    let is_its_own = |harm: &Harm| matches!(harm.evidence, Evidence::Measured | Evidence::Inferred);
    let refusals = harms.filter(|harm| is_its_own(harm) && harm.effect >= Effect::Call);
    refusals
        .map(|harm| harm.effect)
        .max()
        .map_or("called", Effect::phrase)
}

/// The findings for `host` in what the server of `probe` sends.
fn findings_in(probe: &Value, host: Client) -> Vec<Finding> {
    let reply = |method: &str, sound: Value| {
        let mut result = with(
            sound,
            probe["fields"].get(method).cloned().unwrap_or(json!({})),
        );
        result
            .as_object_mut()
            .unwrap()
            .retain(|_, value| value != "(absent)");
        result
    };
    let mut exchange = Exchange {
        pages: vec![reply("tools/list", json!({}))],
        ..Exchange::default()
    };
    if probe["fields"].get("server/discover").is_some() && facts(host).speaks_stateless {
        exchange.revision = REVISIONS[0].to_owned();
        exchange.handshake = Some(reply("server/discover", json!({})));
    } else {
        let info = json!({"name": "replay", "version": "1"});
        let greeting = json!({"protocolVersion": REVISIONS[1], "capabilities": {"tools": {}}, "serverInfo": info});
        exchange.handshake = Some(reply("initialize", greeting));
    }
    let (tools, hosts) = (probe["tools"].as_array().unwrap(), [host]);
    let mut findings = [check_list(tools, &hosts), check_exchange(&exchange, &hosts)].concat();
    if probe["fields"].get("tools/call").is_some() {
        let sound =
            json!({"content": [{"type": "text", "text": "x"}], "structuredContent": {"a": "x"}});
        let result = reply("tools/call", sound);
        let found = ResultChecker::new(&tools[0], &hosts).check(Received {
            result: &result,
            message: &result.to_string(),
            revision: REVISIONS[1],
            is_from_stdio: true,
        });
        findings.extend(found.into_iter().map(|found| found.finding));
    }
    findings
}

/// Where lint and a host differ about what reaches the model, given the pointers of what the host `changed`.
fn differences_in_what_is_sent(
    host: Client,
    findings: &[&Finding],
    changed: &Value,
) -> Vec<String> {
    let changed: BTreeSet<_> = read::strings(changed)
        .map(|pointer| format!("/inputSchema{pointer}"))
        .collect();
    let mut differences = Vec::new();
    for finding in findings {
        let is_changed = changed.contains(&finding.pointer);
        if finding.is_of(&table::DROPPED_KEYWORD) && !is_changed {
            differences.push(format!("{} is sent", finding.pointer));
        }
        // These two are only respelt: a bound is rounded, and `const` becomes `enum`.
        let is_respelt = finding.is_of(&table::HUGE_BOUND) || finding.is_of(&table::ROOT_KEYWORD);
        if finding.severity() == Severity::Error && is_changed && !is_respelt {
            differences.push(format!("{} never reaches the API", finding.pointer));
        }
    }
    for pointer in &changed {
        let keyword = pointer.rsplit('/').next().unwrap();
        let is_respelt = match keyword {
            "type" | "const" | "required" => true,
            "maximum" => host != Client::Codex,
            _ => false,
        };
        let tells_the_model =
            keywords::find(keyword).may_judge() || matches!(keyword, "default" | "description");
        let covers = |finding: &&Finding| match keyword {
            "description" => pointer.starts_with(&finding.pointer),
            _ => finding.pointer == *pointer,
        };
        if tells_the_model && !is_respelt && !findings.iter().any(covers) {
            differences.push(format!("{pointer} is lost without a finding"));
        }
    }
    differences
}

#[test]
fn lint_says_of_each_probe_what_each_host_did_with_it() {
    let mut differences = Vec::new();
    for host in HOSTS {
        let (probes, recording) = (recording("probes"), recording(host.name()));
        assert_eq!(entries(&recording).len(), entries(&probes).len());
        for (probe, entry) in entries(&probes).iter().zip(entries(&recording)) {
            let name = probe["probe"].as_str().unwrap();
            assert_eq!(entry["probe"], name);
            let findings = findings_in(probe, host);
            let mut found = Vec::new();
            if entry["outcome"] != predicted_outcome(&findings) {
                found.push(format!(
                    "{}, not {}",
                    entry["outcome"],
                    predicted_outcome(&findings)
                ));
            }
            // Codex takes a null description for none.
            if entry["outcome"] == "called" && name != "null as description" {
                let findings: Vec<_> = findings.iter().collect();
                found.extend(differences_in_what_is_sent(
                    host,
                    &findings,
                    &entry["changed"],
                ));
            }
            let is_cut = findings
                .iter()
                .any(|finding| finding.is_of(&table::LONG_DESCRIPTION));
            if name == "long description" && entry["description_cut"] != is_cut {
                found.push("the description".to_owned());
            }
            differences.extend(
                found
                    .iter()
                    .map(|difference| format!("{host}, {name}: {difference}")),
            );
        }
    }
    assert!(differences.is_empty(), "{differences:#?}");
}

#[test]
#[ignore = "needs ../shared"]
fn lint_says_of_each_real_tool_what_each_host_did_with_it() {
    let mut differences = Vec::new();
    for host in HOSTS {
        let recording = recording(&format!("{host}-lists"));
        assert!(entries(&recording).len() > 10);
        for entry in entries(&recording) {
            let tools = cases::tools(&shared(entry["list"].as_str().unwrap()));
            let findings = check_list(&tools, &[host]);
            for (index, tool) in tools.iter().enumerate() {
                let name = tool["name"].as_str().unwrap();
                let own: Vec<_> = findings
                    .iter()
                    .filter(|finding| finding.index == index)
                    .collect();
                let is_dropped = read::strings(&entry["dropped"]).any(|dropped| dropped == name);
                let changed = &entry["changed"][name];
                let mut found = Vec::new();
                if !is_dropped {
                    found = differences_in_what_is_sent(host, &own, changed);
                }
                if is_dropped
                    != own.iter().any(|finding| {
                        matches!(finding.harms[0].effect, Effect::Tool | Effect::List)
                    })
                {
                    found.push(format!("dropped: {is_dropped}"));
                }
                let is_shrunk =
                    read::strings(changed).any(|pointer| pointer.ends_with("/description"));
                if !is_shrunk && own.iter().any(|finding| finding.is_of(&table::LARGE_INPUT)) {
                    found.push("it is not shrunk".to_owned());
                }
                differences.extend(
                    found
                        .iter()
                        .map(|difference| format!("{host}, {name}: {difference}")),
                );
            }
        }
    }
    assert!(differences.is_empty(), "{differences:#?}");
}

#[test]
fn the_table_names_the_versions_that_were_recorded() {
    for host in HOSTS {
        let recording = recording(host.name());
        let version = recording["version"].as_str().unwrap();
        for rule in RULES.iter() {
            for harm in rule
                .harms()
                .filter(|harm| harm.client == host && harm.evidence == Evidence::Measured)
            {
                assert!(
                    harm.as_of.ends_with(version),
                    "{}: {}",
                    rule.name,
                    harm.as_of
                );
            }
        }
    }
}
