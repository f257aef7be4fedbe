//! What the compiler cannot see is refused before serving.

use crate::hooks::Recorder;
use crate::kit::*;
use rmcp::ServiceExt;
use schemars::{Schema, SchemaGenerator, json_schema};
use std::collections::BTreeMap;

#[track_caller]
fn assert_refused<T: Handler>(phrases: &[&str]) {
    let message = Server::new((), tools![].with::<T>())
        .definitions()
        .unwrap_err()
        .to_string();
    for phrase in [&format!("`{}` at /", T::NAME), "fix: "]
        .iter()
        .chain(phrases)
    {
        assert!(message.contains(phrase), "no `{phrase}` in:\n{message}");
    }
}

tool! { struct Pair { #[portable(unchecked)] pair: (u8, String) } }

#[test]
fn an_unchecked_field_is_checked_on_its_schema() {
    assert_refused::<Pair>(&["/inputSchema/properties/pair/prefixItems", "named fields"]);

    #[derive(Debug, Deserialize, JsonSchema)]
    #[allow(dead_code)]
    struct Chain {
        next: Option<Box<Chain>>,
    }
    tool! { struct Follow { #[portable(unchecked)] chain: Chain } }
    assert_refused::<Follow>(&["/$ref", "`Chain` contains itself"]);
    tool! { #[portable(recursive)] struct Allowed { #[portable(unchecked)] chain: Chain } }
    assert!(definition::<Allowed>()["inputSchema"]["$defs"]["Chain"].is_object());

    tool! { struct Huge { #[portable(unchecked)] id: u128 } }
    assert_eq!(
        definition::<Huge>()["inputSchema"]["properties"]["id"]["maximum"],
        (1_u64 << 53) - 1
    );
}

#[test]
fn a_foreign_type_is_normalised_like_any_other() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(tag = "kind")]
    #[allow(dead_code)]
    enum Foreign {
        A { size: Option<u8> },
        B,
    }
    tool! { struct Uses { #[portable(unchecked)] it: Foreign } }
    let expected = json!({
        "type": "object",
        "properties": {"kind": {"type": "string", "enum": ["A"]}, "size": {"type": "integer", "minimum": 0, "maximum": 255}},
        "required": ["kind"],
        "additionalProperties": false,
    });
    assert_eq!(
        definition::<Uses>()["inputSchema"]["properties"]["it"]["anyOf"][0],
        expected
    );
}

#[test]
fn hand_written_schemas_are_checked() {
    macro_rules! refused {
        ($schema:tt, $pointer:literal) => {{
            fn schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
            tool! { struct Custom { #[schemars(schema_with = "schema")] it: Value } }
            assert_refused::<Custom>(&[concat!("/inputSchema/properties/it", $pointer)]);
        }};
    }
    refused!({"type": "array", "items": [{"type": "string"}]}, "/items");
    refused!({"type": "string", "nullable": true}, "/nullable");
    refused!({"type": "number", "minimum": 1, "exclusiveMinimum": true}, "/exclusiveMinimum");
    refused!({"type": "integer", "minimum": 1, "exclusiveMinimum": true}, "/exclusiveMinimum");
    refused!({"type": "object", "dependencies": {"a": ["b"]}}, "/dependencies");
    refused!({"$ref": "other.json"}, "/$ref");
    refused!({"$ref": "#/$defs/Missing"}, "/$ref");
    refused!({"type": "text"}, "/type");
    refused!({"type": "object", "required": true}, "/required");
    refused!({"type": "integer", "exclusiveMinimum": 1, "exclusiveMaximum": 2}, "/exclusiveMinimum");
}

#[test]
fn a_hand_written_list_of_objects_is_kept() {
    fn presets(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "object", "enum": [{"width": 1}, {"width": 2}]})
    }
    tool! { struct Resize { #[schemars(schema_with = "presets")] to: Value } }
    assert_eq!(
        definition::<Resize>()["inputSchema"]["properties"]["to"],
        json!({"type": "object", "enum": [{"width": 1}, {"width": 2}]})
    );
}

#[test]
fn a_transform_and_a_pattern_in_a_constant_are_checked() {
    const CASELESS: &str = "(?i)^a$";
    tool! { struct Named { #[schemars(pattern(CASELESS))] name: String } }
    assert_refused::<Named>(&["/inputSchema/properties/name/pattern", "(?i)"]);

    fn union(schema: &mut Schema) {
        schema.insert(
            "oneOf".into(),
            json!([{"required": ["a"]}, {"required": ["b"]}]),
        );
    }
    tool! { #[schemars(transform = union)] struct Either { a: Option<u8>, b: Option<u8> } }
    assert_refused::<Either>(&["/inputSchema/oneOf"]);
}

#[test]
fn what_serde_could_never_read_is_refused() {
    portable! {
        #[serde(untagged)]
        enum Target { Short { id: u8 }, Long { id: u8, force: bool } }
        struct Inner { name: String }
    }
    tool! { struct Shadowed { target: Target } }
    assert_refused::<Shadowed>(&[
        "/inputSchema/properties/target",
        "drop `force`",
        "put `Long` first",
    ]);
    tool! { struct Twice { name: String, #[serde(flatten)] inner: Inner } }
    assert_refused::<Twice>(&["/inputSchema/properties/name", "rename one"]);
    tool! { struct Hidden { #[schemars(skip)] #[serde(deserialize_with = "u8::deserialize")] a: u8, b: u8 } }
    assert_refused::<Hidden>(&["serde needs `Hidden.a`"]);
    tool! { struct Anything(Value); }
    assert_refused::<Anything>(&["may be any value", "`serde_json::Map`"]);
}

#[test]
fn an_untagged_variant_that_would_lose_a_member_is_refused() {
    portable! {
        struct Options { verbose: Option<bool> }
        struct Point { x: u8 }
        #[serde(tag = "kind")]
        enum Tagged { On }
    }
    macro_rules! refused {
        ($variants:tt, $lost:literal) => {{
            portable! { #[serde(untagged)] enum Either $variants }
            tool! { struct Uses { it: Either } }
            assert_refused::<Uses>(&["`Either::B` as the earlier `Either::A`", $lost]);
        }};
    }
    refused!({ A { id: u32 }, B { id: u8, force: bool } }, "drop `force`");
    refused!({ A { #[schemars(length(min = 1))] id: String }, B { id: String, force: bool } }, "drop `force`");
    refused!({ A { id: uuid::Uuid }, B { id: String, force: bool } }, "drop `force`");
    refused!({ A { at: Options }, B { at: Point } }, "drop `x`");
    refused!({ A(Vec<Options>), B(Vec<Point>) }, "drop `x`");
    refused!({ A(Options), B(Tagged) }, "drop `kind`");
    refused!({ A(Options), B(BTreeMap<String, u8>) }, "drop the entries");
}

#[test]
fn untagged_variants_that_serde_tells_apart_start() {
    portable! {
        enum One { One }
        enum Two { Two }
        #[serde(deny_unknown_fields)]
        struct Closed { only: Option<u8> }
        #[serde(untagged)]
        enum Either {
            Closed(Closed),
            Long { id: u8, force: bool },
            Short { id: u32 },
            Named { id: String, exact: bool },
            First { version: One },
            Second { version: Two, extra: u8 },
            ById { at: uuid::Uuid },
            ByLink { at: url::Url, follow: bool },
            Pair { of: [u8; 2] },
            Triple { of: [u8; 3], depth: u8 },
            Counts(BTreeMap<String, u8>),
            Other(Value),
        }
    }
    tool! { struct Uses { it: Either } }
    let branches = &definition::<Uses>()["inputSchema"]["properties"]["it"]["anyOf"];
    assert_eq!(branches.as_array().unwrap().len(), 12);
}

#[test]
fn two_parts_of_an_object_cannot_share_a_name() {
    portable! {
        struct Paging { limit: Option<u8> }
        struct Kinded { kind: Option<u8> }
        #[serde(tag = "kind")]
        enum Event { Made(Kinded) }
    }
    tool! { struct Both { #[serde(flatten)] rows: Paging, #[serde(flatten)] columns: Paging } }
    assert_refused::<Both>(&[
        "/inputSchema/properties/limit: `Both.rows` and `Both.columns` both use the name `limit`",
    ]);
    tool! { struct Record { event: Event } }
    assert_refused::<Record>(&["/event/properties/kind: the enum's tag and `Event::Made.0`"]);
    tool! { struct Aliased { #[serde(alias = "limit")] max: Option<u8>, #[serde(flatten)] paging: Paging } }
    assert_refused::<Aliased>(&["`Aliased.max` and `Aliased.paging` both use the name `limit`"]);
}

#[test]
fn integer_keys_are_refused_where_serde_cannot_read_them() {
    portable! {
        struct Scores { by_id: BTreeMap<u32, u8> }
        #[serde(tag = "kind")]
        enum Change { Set(Scores) }
    }
    tool! { struct Flat { #[serde(flatten)] scores: Option<Scores> } }
    assert_refused::<Flat>(&["/inputSchema/properties/by_id", "AsString"]);
    tool! { struct Tagged { change: Change } }
    assert_refused::<Tagged>(&["/change/properties/by_id", "AsString"]);
}

#[test]
fn a_type_that_holds_itself_within_one_value_is_refused() {
    portable! {
        #[portable(recursive)]
        #[serde(untagged)]
        enum Wrapped { Leaf(u8), Again(Box<Wrapped>) }
    }
    tool! { struct Unwrap { it: Wrapped } }
    assert_refused::<Unwrap>(&["`Wrapped` contains itself within one JSON value"]);

    #[derive(Debug, Portable, Deserialize, JsonSchema)]
    #[portable(recursive)]
    #[serde(tag = "op")]
    #[allow(dead_code)]
    enum Filter {
        All,
        Not(Box<Filter>),
    }
    tool! { struct Find { filter: Filter } }
    assert_refused::<Find>(&["`Filter` contains itself", "named field"]);
    tool! { #[portable(recursive)] struct Chain { #[serde(flatten)] next: Option<Box<Chain>> } }
    assert_refused::<Chain>(&["`Chain` contains itself", "without `flatten`"]);
}

#[test]
fn types_that_double_at_each_level_meet_a_limit() {
    macro_rules! doubling {
        ($last:ident) => { portable! { struct $last { leaf: u8 } } };
        ($name:ident $next:ident $($rest:ident)*) => {
            #[derive(Portable, Deserialize, JsonSchema)]
            #[allow(dead_code)]
            struct $name { left: Box<$next>, right: Box<$next> }
            doubling!($next $($rest)*);
        };
    }
    doubling!(A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 C0 C1 C2 C3 C4 C5 C6 C7 C8 C9
        D0 D1 D2 D3 D4 D5 D6 D7 D8 D9 E0 E1 E2 E3 E4 E5 E6 E7 E8 E9 F0 F1 F2 F3 F4 F5 F6 F7 F8 F9 G0);
    impl std::fmt::Debug for A0 {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("A0")
        }
    }
    tool! { struct Vast { all: A0 } }
    assert_refused::<Vast>(&["more than 100000 fields"]);
}

#[tokio::test]
async fn such_a_server_starts_on_no_transport() {
    let server = || Server::new((), tools![Pair]);
    assert!(
        server()
            .serve_stdio()
            .await
            .unwrap_err()
            .to_string()
            .contains("prefixItems")
    );
    assert!(
        server()
            .bind_http(0)
            .await
            .unwrap_err()
            .to_string()
            .contains("prefixItems")
    );
    assert!(server().http_service().is_err());
    assert!(
        tools![Pair]
            .add_to(Default::default())
            .unwrap_err()
            .to_string()
            .contains("prefixItems")
    );

    let (server_end, client_end) = tokio::io::duplex(4096);
    let (served, client) = tokio::join!(server().serve(server_end), ().serve(client_end));
    assert!(served.unwrap_err().to_string().contains("prefixItems"));
    assert!(client.is_err());
}

#[test]
fn lists_that_are_joined_at_run_time_cannot_repeat_a_name() {
    tool! { struct Once {} }
    let error = Server::new((), tools![Once].merge(tools![Once]))
        .definitions()
        .unwrap_err();
    assert!(
        error
            .to_string()
            .contains("`once` at /name: another tool has this name"),
        "{error}"
    );
}

#[test]
fn an_error_of_a_later_rule_is_logged_and_stops_no_server() {
    fn repeats(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "enum": ["a", "a"]})
    }
    tool! { struct Repeats { #[schemars(schema_with = "repeats")] it: String } }
    // With only one subscriber, tracing would let a test on another thread decide that nobody wants the event.
    let _second = tracing::Dispatch::new(Recorder::default());
    let recorder = Recorder::default();
    let lines = recorder.lines.clone();
    let _default = tracing::subscriber::set_default(recorder);
    let served = definition::<Repeats>();
    assert_eq!(
        served["inputSchema"]["properties"]["it"]["enum"],
        json!(["a", "a"])
    );
    assert!(
        lines
            .lock()
            .unwrap()
            .iter()
            .any(|line| line.starts_with("event"))
    );
}
