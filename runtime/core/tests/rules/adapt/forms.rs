//! The forms that a model is shown for names, unions, recursion and limits.

use serde_json::{Map, Value, json};
use tooldef_core::adapt::{Adapted, Adapter};
use tooldef_core::rules::{self, Client, Severity};
use tooldef_test_support::tools::{holding, input, output, plain, with};

pub fn adapt(clients: &[Client], tool: &Value) -> Adapted {
    let adapted = Adapter::new(clients).unwrap().adapt(tool).unwrap();
    let findings = rules::check_tool(&adapted.tool, clients);
    assert!(
        findings
            .iter()
            .all(|finding| finding.severity() == Severity::Warning),
        "{findings:#?}"
    );
    adapted
}

pub fn restored(adapted: &Adapted, mut arguments: Value) -> Value {
    adapted.mapping.restore(&mut arguments, None).unwrap();
    arguments
}

fn names(schema: &Value) -> Vec<&str> {
    schema["properties"]
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect()
}

fn strings(names: impl IntoIterator<Item = impl Into<String>>) -> Value {
    let properties: Map<_, _> = names
        .into_iter()
        .map(|name| (name.into(), json!({"type": "string"})))
        .collect();
    json!({"type": "object", "properties": properties})
}

#[test]
fn each_row_of_the_manual_is_what_happens() {
    let page =
        std::fs::read_to_string(tooldef_test_support::root().join("docs/adapting.md")).unwrap();
    let rows: Vec<_> = page
        .lines()
        .take_while(|line| *line != "## Conversion to 2020-12")
        .filter(|line| line.contains("` | `{"))
        .collect();
    assert!(rows.len() > 8);
    for row in rows {
        let cells: Vec<_> = row
            .trim_matches('|')
            .split('|')
            .map(|cell| cell.trim().trim_matches('`'))
            .collect();
        let cell = |index: usize| serde_json::from_str::<Value>(cells[index]).unwrap();
        let adapted = adapt(
            &[Client::from_name(cells[0]).unwrap()],
            &input(holding(cell(1))),
        );
        assert_eq!(adapted.tool, input(holding(cell(2))), "{row}");
        assert_eq!(adapted.mapping.is_identity(), cells.len() == 3, "{row}");
        if cells.len() > 3 {
            assert_eq!(
                restored(&adapted, json!({"a": cell(3)})),
                json!({"a": cell(4)})
            );
        }
    }
}

#[test]
fn tools_get_names_of_their_own_that_fit_every_client() {
    let adapter = Adapter::new(crate::tools::EIGHT).unwrap();
    let long = "n".repeat(70);
    let refused = [
        "a.b",
        "a/b",
        "a b",
        "",
        "日本",
        "中国",
        "1st",
        &long,
        &format!("{long}2"),
    ];
    let mut seen = std::collections::HashSet::from([adapter.name("a_b").into_owned()]);
    assert!(seen.contains("a_b"));
    for name in refused {
        let adapted = adapt(crate::tools::EIGHT, &with(plain(), json!({"name": name})));
        assert_eq!(adapted.tool["name"], *adapter.name(name));
        assert!(seen.insert(adapter.name(name).into_owned()), "{name}");
    }
    assert_eq!(Adapter::new(&[Client::Gemini]).unwrap().name("a.b"), "a.b");
}

#[test]
fn arguments_keep_their_order_and_no_new_name_depends_on_it() {
    let given = ["z", "a b", "a/b", "$top", "top", "filter[x]"];
    let forwards = adapt(&[Client::Claude], &input(strings(given)));
    let backwards = adapt(&[Client::Claude], &input(strings(given.into_iter().rev())));
    let advertised = names(&forwards.tool["inputSchema"]);
    assert!(
        advertised
            .iter()
            .rev()
            .eq(&names(&backwards.tool["inputSchema"]))
    );
    assert_eq!(
        [advertised[0], advertised[4], advertised[5]],
        ["z", "top", "filter_x"]
    );
    let sent: Value = advertised.iter().copied().zip(given).collect();
    assert_eq!(
        restored(&forwards, sent),
        given.into_iter().zip(given).collect::<Value>()
    );
}

#[test]
fn a_root_union_becomes_one_object_and_a_list_in_the_tools_description() {
    let variant = |kind: &str, field: &str| json!({"type": "object", "properties": {"kind": {"const": kind}, field: {"type": "string"}}, "required": ["kind", field]});
    let union =
        input(json!({"type": "object", "oneOf": [variant("file", "path"), variant("web", "url")]}));
    let adapted = adapt(
        &[Client::Claude],
        &with(union, json!({"description": "Opens."})),
    );
    let schema = &adapted.tool["inputSchema"];
    assert_eq!(names(schema), ["kind", "path", "url"]);
    assert_eq!(schema["properties"]["kind"]["enum"], json!(["file", "web"]));
    assert_eq!(schema["required"], json!(["kind"]));
    assert_eq!(
        adapted.tool["description"],
        "Opens.\nGive exactly one of these sets of properties:\n- `kind` = \"file\", `path`\n- `kind` = \"web\", `url`"
    );
}

#[test]
fn recursion_is_written_out_twice_and_is_text_from_there() {
    let mut schema = holding(json!({"$ref": "#/$defs/List"}));
    schema["$defs"] =
        json!({"List": {"type": "object", "properties": {"next": {"$ref": "#/$defs/List"}}}});
    for client in [Client::Gemini, Client::ClaudeStrict, Client::GoogleGenai] {
        let adapted = adapt(&[client], &input(schema.clone()));
        let second = &adapted.tool["inputSchema"]["properties"]["a"]["properties"]["next"];
        assert_eq!(second["properties"]["next"]["type"], "string");
        let sent = json!({"a": {"next": {"next": "{\"next\": {}}"}}});
        assert_eq!(
            restored(&adapted, sent),
            json!({"a": {"next": {"next": {"next": {}}}}})
        );
    }
}

#[test]
fn references_that_double_at_each_level_do_not_blow_up() {
    let mut schema = holding(json!({"$ref": "#/$defs/0"}));
    for level in 0..40 {
        let next = json!({"$ref": format!("#/$defs/{}", level + 1)});
        schema["$defs"][level.to_string()] =
            json!({"type": "object", "properties": {"l": next, "r": next}});
    }
    schema["$defs"]["40"] = json!({"type": "string"});
    let adapted = adapt(&[Client::Gemini], &input(schema));
    assert!(adapted.tool.to_string().len() < 200_000);
}

#[test]
fn schemas_past_a_limit_of_the_strict_modes_are_brought_within_it() {
    let many = input(strings((0..40).map(|number| format!("p{number}"))));
    for clients in [
        &[Client::ClaudeStrict][..],
        &[Client::ClaudeStrict, Client::OpenAiStrict],
    ] {
        let adapted = adapt(clients, &many);
        let advertised = names(&adapted.tool["inputSchema"]);
        assert_eq!(advertised.len(), if clients.len() == 1 { 24 } else { 16 });
        let sent = json!({"p0": "a", "additional_properties": "{\"p39\": \"b\"}"});
        assert_eq!(restored(&adapted, sent), json!({"p0": "a", "p39": "b"}));
    }
    let deep = (0..14).fold(json!({"type": "string"}), |inner, _| holding(inner));
    assert!(
        !adapt(&[Client::OpenAiStrict], &input(deep))
            .mapping
            .is_identity()
    );
    let members: Vec<_> = (0..1200).map(|number| format!("m{number}")).collect();
    let adapted = adapt(
        &[Client::OpenAiStrict],
        &input(holding(json!({"type": "string", "enum": members}))),
    );
    assert!(adapted.tool.to_string().contains("m1199"));
}

#[test]
fn what_codex_drops_from_a_large_schema_is_in_the_tools_description() {
    let row = holding(json!({"type": "integer", "maximum": 9}));
    let described = |length: usize| {
        let rows = json!({"type": "array", "description": "x".repeat(length), "items": row});
        adapt(&[Client::Codex], &input(holding(rows))).tool
    };
    let large = described(5000);
    let words = large["description"].as_str().unwrap();
    assert!(words.ends_with("xx\n- `a[].a`: Maximum: 9."), "{words}");
    assert_eq!(adapt(&[Client::Codex], &large).changes, []);
    assert_eq!(described(10)["description"], plain()["description"]);
}

#[test]
fn a_definition_that_only_json_text_needs_is_not_advertised_twice() {
    let map = json!({"type": "object", "additionalProperties": {"$ref": "#/$defs/Pot"}});
    let tool = input(with(
        holding(map),
        json!({"$defs": {"Pot": strings(["size"])}}),
    ));
    let schema = &adapt(&[Client::OpenAiStrict], &tool).tool["inputSchema"];
    assert_eq!(schema.get("$defs"), None);
    assert!(schema["properties"].to_string().contains("size"));
}

#[test]
fn empty_json_text_is_absent_only_where_it_is_optional_and_cannot_be_a_string() {
    let map = json!({"type": "object", "additionalProperties": {"type": "integer"}});
    let properties = json!({"needed": map, "spare": map, "any": {}});
    let tool = input(json!({"type": "object", "properties": properties, "required": ["needed"]}));
    for client in [Client::OpenAiStrict, Client::Gemini] {
        let sent = json!({"needed": "", "spare": "", "any": ""});
        assert_eq!(
            restored(&adapt(&[client], &tool), sent),
            json!({"needed": "", "any": ""})
        );
    }
}

#[test]
fn an_output_schema_is_loosened_or_removed() {
    let picky = output(holding(
        json!({"oneOf": [{"type": "string", "pattern": "(?i)a"}, {"type": "string", "maxLength": 0}]}),
    ));
    let loosened = &adapt(&[Client::Sdk], &picky).tool["outputSchema"];
    assert!(jsonschema::is_valid(loosened, &json!({"a": ""})));
    assert_eq!(
        adapt(&[Client::Sdk], &output(json!({"type": "array"}))).tool,
        plain()
    );
}

#[test]
fn a_servers_own_keyword_is_no_mark() {
    let forged = input(holding(
        json!({"type": "string", "format": "uri", "tooldef:wire:text": false}),
    ));
    assert!(
        adapt(&[Client::OpenAiStrict], &forged)
            .mapping
            .is_identity()
    );
}

#[test]
#[ignore = "needs ../shared"]
fn every_faulty_case_is_adapted_for_every_client_unless_it_takes_no_object() {
    for folder in ["cases", "reports"] {
        let mut adapted = 0;
        for mut tool in shared_tools(folder) {
            tooldef_core::convert::convert_tool(&mut tool, &Default::default());
            let schema = &tool["inputSchema"];
            let takes_objects =
                schema.is_object() && tooldef_core::schema::read::admits_kind(schema, &json!({}));
            if takes_objects && tool["name"].is_string() {
                for client in Client::KNOWN {
                    adapt(&[*client], &tool);
                }
                adapted += 1;
            }
        }
        assert!(adapted > 20, "{adapted} tools in {folder}");
    }
}

/// The tools of every list in a folder of `../shared`.
pub fn shared_tools(folder: &str) -> Vec<Value> {
    let mut tools = Vec::new();
    for file in std::fs::read_dir(tooldef_test_support::shared(folder)).unwrap() {
        let path = file.unwrap().path();
        if path
            .extension()
            .is_some_and(|extension| extension == "json")
        {
            let list: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
            tools.extend(list["tools"].as_array().cloned().unwrap_or_default());
        }
    }
    tools
}
