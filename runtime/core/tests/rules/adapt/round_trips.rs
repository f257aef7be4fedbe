//! Every valid argument object has a form that fits the adapted schema, and that maps back to it.

use super::forms::shared_tools;
use super::generate::Generator;
use super::writer::ModelWriter;
use serde_json::Value;
use std::collections::HashSet;
use tooldef_core::adapt::Adapter;
use tooldef_core::convert::{Options, convert_tool};
use tooldef_core::rules::{self, Client, Severity};
use tooldef_core::schema::{read, walk};
use tooldef_test_support::tools;

/// Each client alone, and the sets that pull in different directions.
fn client_sets() -> Vec<Vec<Client>> {
    let alone = Client::KNOWN.iter().map(|client| vec![*client]);
    let but = |left: &[Client]| {
        Vec::from_iter(
            Client::KNOWN
                .iter()
                .copied()
                .filter(|client| !left.contains(client)),
        )
    };
    let together = [
        crate::tools::EIGHT.to_vec(),
        but(&[Client::GoogleGenai]),
        but(&[Client::OpenAiStrict, Client::ClaudeStrict]),
    ];
    alone.chain(together).collect()
}

/// The names of the properties whose default is null, so that a null there may become absence.
fn null_by_default(schema: &Value) -> HashSet<String> {
    let mut names = HashSet::new();
    walk::visit(schema, |node| {
        for (name, property) in read::properties(node.schema) {
            let target = read::resolve(schema, property);
            if [property, target]
                .iter()
                .any(|it| it.get("default") == Some(&Value::Null))
            {
                names.insert(name.to_owned());
            }
        }
    });
    names
}

fn without_nulls(value: &Value, names: &HashSet<String>) -> Value {
    match value {
        Value::Array(items) => items
            .iter()
            .map(|item| without_nulls(item, names))
            .collect(),
        Value::Object(members) => members
            .iter()
            .filter(|(name, member)| !(member.is_null() && names.contains(*name)))
            .map(|(name, member)| (name, without_nulls(member, names)))
            .collect(),
        _ => value.clone(),
    }
}

/// The rules by which the specification or an official SDK refuses `tool`.
fn sdk_errors(tool: &Value) -> HashSet<&'static str> {
    let findings = rules::check_tool(tool, &[Client::Spec, Client::Sdk]);
    let errors = findings
        .iter()
        .filter(|finding| finding.severity() == Severity::Error);
    errors.map(|finding| finding.rule.name).collect()
}

#[derive(Debug, Default)]
struct Tally {
    round_trips: usize,
    in_another_form: usize,
}

impl Tally {
    fn add(&mut self, tool: &Value, sets: &[Vec<Client>], generator: &mut Generator) {
        let schema = &tool["inputSchema"];
        let truth = tooldef_core::adapt::checker(schema.clone()).unwrap();
        let mut values: Vec<_> = (0..16)
            .map(|_| generator.value(schema, schema, 8))
            .collect();
        values.retain(|value| truth.is_valid(value));
        let (defaulted, inherited) = (null_by_default(schema), sdk_errors(tool));
        for clients in sets {
            let adapter = Adapter::new(clients).unwrap();
            let adapted = adapter
                .adapt(tool)
                .unwrap_or_else(|reason| panic!("{clients:?}: {reason}\n{schema}"));
            let advertised = &adapted.tool["inputSchema"];
            let story = format!("{clients:?}\ntrue: {schema}\nadvertised: {advertised}");
            let findings = rules::check_tool(&adapted.tool, clients);
            let error = findings
                .iter()
                .find(|finding| finding.severity() == Severity::Error);
            assert!(error.is_none(), "{}\n{story}", error.unwrap());
            assert!(!advertised.to_string().contains("tooldef:"), "{story}");
            if adapted.changes.is_empty() {
                assert!(adapted.is_opened || adapted.tool == *tool, "{story}");
                continue;
            }
            let errors = sdk_errors(&adapted.tool);
            assert!(errors.is_subset(&inherited), "{errors:?}\n{story}");
            assert_eq!(
                adapter.adapt(&adapted.tool).unwrap().changes,
                [],
                "adapting twice\n{story}"
            );
            let is_strict = clients.contains(&Client::OpenAiStrict);
            let mut writer = ModelWriter::new(advertised, is_strict);
            for value in &values {
                let mut trip = |first_branch| {
                    writer.first_branch = first_branch;
                    let form = writer
                        .arguments(value)
                        .unwrap_or_else(|| panic!("no form for {value}\n{story}"));
                    let mut restored = form.clone();
                    adapted
                        .mapping
                        .restore(&mut restored, None)
                        .unwrap_or_else(|note| panic!("{note} in {form}\n{story}"));
                    (form, restored)
                };
                // In a strict mode, a branch that the value is not meant for may take its fillers as values.
                let attempts = if is_strict { 3 } else { 1 };
                let is_same = |(_, restored): &(Value, Value)| match is_strict {
                    true => without_nulls(restored, &defaulted) == without_nulls(value, &defaulted),
                    false => restored == value,
                };
                let found = (0..attempts).map(&mut trip).find(is_same);
                let (form, restored) =
                    found.unwrap_or_else(|| panic!("{value} became {:?}\n{story}", trip(0)));
                assert!(truth.is_valid(&restored), "{restored}\n{story}");
                self.round_trips += 1;
                self.in_another_form += usize::from(form != *value);
            }
        }
    }
}

#[test]
fn valid_arguments_of_random_tools_survive_the_round_trip() {
    const SETS_PER_TOOL: usize = 2;
    let rounds = std::env::var("TOOLDEF_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let (mut tally, sets) = (Tally::default(), client_sets());
    for seed in 0..rounds {
        let mut generator = Generator::new(seed);
        let chosen: Vec<_> = sets
            .iter()
            .cycle()
            .skip(seed as usize * SETS_PER_TOOL)
            .take(SETS_PER_TOOL)
            .cloned()
            .collect();
        tally.add(&tools::input(generator.input()), &chosen, &mut generator);
    }
    println!("{tally:?}");
    assert!(
        tally.round_trips > 600 && tally.in_another_form > 300,
        "{tally:?}"
    );
}

#[test]
#[ignore = "needs ../shared"]
fn valid_arguments_of_real_tools_survive_the_round_trip() {
    let sets = [
        Client::OpenAiStrict,
        Client::ClaudeStrict,
        Client::Gemini,
        Client::GoogleGenai,
        Client::Codex,
    ]
    .map(|client| vec![client]);
    let mut sets = sets.iter().cycle();
    let mut tally = Tally::default();
    for folder in ["corpus", "releases"] {
        for mut tool in shared_tools(folder) {
            convert_tool(&mut tool, &Options::default());
            let set = std::slice::from_ref(sets.next().unwrap());
            tally.add(&tool, set, &mut Generator::new(1));
        }
    }
    println!("{tally:?}");
    assert!(
        tally.round_trips > 1000 && tally.in_another_form > 400,
        "{tally:?}"
    );
}
