//! The rules that come from bug reports, how their age weighs, and the rules that span servers.

use crate::cases;
use crate::tools::{holding, input, plain, rules, with};
use serde_json::{Value, json};
use tooldef_core::rules::{
    Client, Evidence, RULES, Severity, check_list, check_servers, check_tool,
};
use tooldef_test_support::shared;

#[test]
#[ignore = "needs ../shared"]
fn each_reported_fault_is_found_at_its_pointer_with_its_weight() {
    for row in cases::rows("reports/index.tsv")
        .iter()
        .filter(|row| row[1] == "lint")
    {
        let tools = cases::tools(&shared("reports").join(&row[0]));
        let findings = check_list(&tools, &[Client::from_name(&row[2]).unwrap()]);
        let is_in_each_tool = row[4].contains("in each tool");
        for index in 0..if is_in_each_tool { tools.len() } else { 1 } {
            let mut at_pointer = findings.iter().filter(|finding| match row[3].as_str() {
                "(the list)" => finding.pointer.is_empty(),
                pointer if is_in_each_tool => {
                    finding.index == index && finding.pointer.starts_with(pointer)
                }
                pointer => finding.pointer == pointer,
            });
            let has_its_weight = at_pointer.any(|finding| match finding.severity() {
                Severity::Error => !row[4].starts_with("a warning"),
                // The report is older than the build of llama.cpp that mends it.
                Severity::Warning if finding.rule.name == "pattern-unanchored" => true,
                Severity::Warning => !row[4].starts_with("an error"),
            });
            assert!(has_its_weight, "{}: {findings:#?}", row[0]);
        }
    }
}

#[test]
fn every_harm_says_how_recent_its_evidence_is() {
    for rule in RULES.iter() {
        for harm in rule
            .harms()
            .filter(|harm| harm.evidence != Evidence::Unchecked)
        {
            assert!(!harm.as_of.is_empty(), "{} for {}", rule.name, harm.client);
        }
    }
}

#[test]
fn a_refusal_last_reported_over_a_year_ago_is_a_warning() {
    let nullable = input(holding(json!({"type": ["string", "null"]})));
    assert_eq!(
        check_tool(&nullable, &[Client::Cursor])[0].severity(),
        Severity::Warning
    );
    assert_eq!(
        check_tool(&nullable, &[Client::Gemini])[0].severity(),
        Severity::Error
    );
    let nested = input(holding(nullable["inputSchema"].clone()));
    assert_eq!(rules(&nested, &[Client::Cursor]), [""; 0]);
}

#[test]
fn a_rule_that_came_after_the_first_release_stops_no_server() {
    let repeated = input(holding(json!({"type": "string", "enum": ["a", "a"]})));
    let constant = input(with(
        holding(json!({"type": "string"})),
        json!({"const": {"a": "x"}}),
    ));
    for tool in [repeated, constant] {
        assert_eq!(
            check_tool(&tool, Client::DEFAULT)[0].severity(),
            Severity::Error
        );
        assert!(crate::tools::refusals(&tool).is_empty());
    }
}

#[test]
fn a_fault_in_a_part_that_a_client_never_reads_does_not_hurt_it() {
    let faulty = json!({"type": "array", "items": [{"type": "string"}]});
    let read = input(holding(faulty.clone()));
    let unread = input(holding(json!({"type": "string", "not": faulty})));
    for client in [Client::Codex, Client::GoogleGenai] {
        assert!(rules(&read, &[client]).contains(&"items-array"));
        assert!(!rules(&unread, &[client]).contains(&"items-array"));
    }
}

#[test]
fn the_tools_of_one_hosts_servers_count_together_and_carry_their_servers_name() {
    let named = |name: String| with(plain(), json!({"name": name}));
    let hundred: Vec<Value> = (0..100).map(|number| named(format!("t{number}"))).collect();
    let findings = check_servers(&[("a", &hundred), ("b", &hundred)], Client::DEFAULT);
    assert!(findings[0].is_empty());
    let found: Vec<_> = findings[1]
        .iter()
        .map(|finding| (finding.index, finding.rule.name))
        .collect();
    assert_eq!(found, [(28, "too-many-tools")]);

    let long = [named("n".repeat(50))];
    let found = |server| {
        let findings = check_servers(&[(server, &long)], Client::DEFAULT).remove(0);
        findings
            .iter()
            .map(|finding| finding.rule.name)
            .collect::<Vec<_>>()
    };
    assert_eq!(found("1234567"), [""; 0]);
    assert_eq!(found("12345678"), ["name-with-prefix"]);
    assert_eq!(
        found("1234567890"),
        ["name-with-prefix", "tool-name-with-server"]
    );
}
