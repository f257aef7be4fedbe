//! A call gets one reply, however its arguments are spelt and whichever way they come.

use crate::http::{Endpoint, mount};
use crate::kit::*;
use crate::session::{STATEFUL, Session};
use rand::prelude::*;
use std::process::Command;
use tooldef_test_support::programs::program;
use tooldef_tests::generate::Generator;
use tooldef_tests::shapes;
use tooldef_tests::wire::{STATELESS, Wire};

const ROUNDS: usize = 12;
const NUMBERS: [&str; 10] = [
    "9007199254740993",
    "18446744073709551615",
    "18446744073709551616",
    "-9223372036854775809",
    "123456789012345678901234567890",
    "1e2",
    "1.0",
    "-0",
    "1E-400",
    "0.1000000000000000055511151231257827",
];

/// Writes JSON as no serialiser would: with spaces, needless escapes, repeated keys and numbers at the edges.
struct Speller {
    random: StdRng,
    repeated_keys: usize,
}

impl Speller {
    fn spell(&mut self, value: &Value) -> String {
        match value {
            Value::String(text) => self.string(text),
            Value::Number(_) if self.random.random_bool(0.08) => {
                NUMBERS.choose(&mut self.random).unwrap().to_string()
            }
            Value::Array(items) => {
                let items: Vec<_> = items.iter().map(|item| self.spell(item)).collect();
                format!("[ {}]", items.join(" ,\t"))
            }
            Value::Object(members) => {
                let mut written = Vec::new();
                for (key, member) in members {
                    if self.random.random_bool(0.08) {
                        self.repeated_keys += 1;
                        let earlier = [member, &json!("a:\\"), &json!(7), &json!({"x": []})]
                            .choose(&mut self.random)
                            .unwrap()
                            .to_string();
                        written.push(format!("{}:{earlier}", self.string(key)));
                    }
                    written.push(format!("{} : {}", self.string(key), self.spell(member)));
                }
                format!("{{{} }}", written.join(","))
            }
            other => other.to_string(),
        }
    }

    fn string(&mut self, text: &str) -> String {
        if self.random.random_bool(0.8) {
            return json!(text).to_string();
        }
        let units = text.encode_utf16().map(|unit| format!("\\u{unit:04X}"));
        format!("\"{}\"", units.collect::<String>())
    }
}

fn message(name: &str, arguments: &str, meta: &Value) -> String {
    let params = format!(r#"{{"name":"{name}","arguments":{arguments},"_meta":{meta}}}"#);
    format!(r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{params}}}"#)
}

/// The text of a result, so that the order of members counts. Only newer revisions have a `resultType`.
fn gist(result: &Value) -> String {
    json!([
        result["content"],
        result["structuredContent"],
        result["isError"]
    ])
    .to_string()
}

#[tokio::test]
async fn random_calls_get_the_same_reply_on_every_way() {
    let server = shapes::server();
    let hooked = (server.clone()).around(|call| async move { Ok(call.run().await) });
    let mut stdio = Wire::start(&mut Command::new(program("shapes-server")), STATEFUL);
    let address = mount(server.clone().http_service().unwrap()).await;
    let stateless = Endpoint::new(&address);
    let in_session = Endpoint::new(&address).open_session().await;
    let address = mount(hooked.clone().http_service().unwrap()).await;
    let hooked_over_http = Endpoint::new(&address);
    let mut of_rmcp = Session::open(server.clone(), STATEFUL, json!({})).await;
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": STATELESS,
        "io.modelcontextprotocol/clientCapabilities": {},
    });

    let mut generator = Generator::new(5, 0.04);
    let mut speller = Speller {
        random: StdRng::seed_from_u64(5),
        repeated_keys: 0,
    };
    let mut outcomes = [0, 0];
    let mut tools = server.definitions().unwrap();
    // These return hash tables, whose order differs from call to call.
    tools.retain(|tool| !["defaults", "collections"].contains(&&*tool.name));
    for tool in tools {
        let (name, schema) = (&*tool.name, json!(tool.input_schema));
        let calls = (0..ROUNDS).map(|_| generator.near(&schema));
        for arguments in calls.filter(Value::is_object) {
            let text = speller.spell(&arguments);
            let parsed: Value = serde_json::from_str(&text).unwrap();
            let expected = json!(server.call(name, parsed.clone()).await.unwrap());
            outcomes[usize::from(expected["isError"] == true)] += 1;

            let plain = message(name, &text, &json!({}));
            stdio.send_line(&format!("{plain}\n"));
            let modern = message(name, &text, &meta);
            let call = json!({"name": name, "arguments": parsed});
            for (way, reply) in [
                ("stdio", stdio.receive()),
                ("HTTP", stateless.post("tools/call", name, &modern).await),
                (
                    "a session",
                    in_session.post("tools/call", name, &plain).await,
                ),
                (
                    "rmcp's transport",
                    of_rmcp.request("tools/call", call).await,
                ),
                (
                    "a hook",
                    json!({"result": hooked.call(name, parsed).await.unwrap()}),
                ),
                (
                    "a hook over HTTP",
                    hooked_over_http.post("tools/call", name, &modern).await,
                ),
            ] {
                assert_eq!(
                    gist(&reply["result"]),
                    gist(&expected),
                    "{way}: {name} {text}"
                );
            }
        }
    }
    assert!(outcomes.iter().all(|count| *count > 60), "{outcomes:?}");
    assert!(speller.repeated_keys > 60, "{}", speller.repeated_keys);
}

#[tokio::test]
async fn a_repeated_key_does_not_choose_another_variant() {
    portable! {
        #[serde(untagged)]
        enum Rows { One { id: u8 }, Filter { owner: Option<String> } }
    }
    tool! { struct Delete { rows: Rows } }
    let address = mount(Server::new((), tools![Delete]).http_service().unwrap()).await;
    let session = Endpoint::new(&address).open_session().await;
    let call = message("delete", r#"{"rows":{"id":1,"i\u0064":2}}"#, &json!({}));
    let reply = session.post("tools/call", "delete", &call).await;
    assert_eq!(
        reply["result"]["structuredContent"]["result"],
        "Delete { rows: One { id: 2 } }"
    );
}

#[tokio::test]
async fn a_result_that_is_sent_again_has_its_data() {
    let address = mount(shapes::server().http_service().unwrap()).await;
    let session = Endpoint::new(&address).open_session().await;
    let call = message("string", r#"{"value":"a \"b\""}"#, &json!({}));
    let first = session.send("POST", "", &call).await;
    let event = first.lines().find_map(|line| line.strip_prefix("id: "));
    let resume = format!("Last-Event-ID: {}\r\n", event.unwrap());
    let again = session.send("GET", &resume, "").await;
    let data = r#""structuredContent":{"result":"a \"b\""}"#;
    assert!(
        first.contains(data) && again.contains(data),
        "{first}\n{again}"
    );
}
