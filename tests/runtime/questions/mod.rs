//! Questions to the user, on the wire of both eras.

mod forms;
mod state;

use crate::kit::*;
use crate::session::{STATEFUL, Session};
use rmcp::handler::server::router::Router;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tooldef::ToolCall;
use tooldef_tests::wire::STATELESS;

#[derive(Default)]
struct Shop {
    stock: AtomicUsize,
    /// How often a handler got past its questions.
    sales: AtomicUsize,
}

#[derive(Portable, Deserialize, JsonSchema)]
struct Amount {
    #[schemars(range(min = 1, max = 9))]
    count: u8,
}

#[derive(Portable, Deserialize, JsonSchema)]
struct Sure {
    sure: bool,
}

/// Asks two questions in a row.
#[derive(Tool, Deserialize, JsonSchema)]
struct Buy {
    item: String,
    note: Option<String>,
}

impl Handler<Shop> for Buy {
    type Output = String;

    async fn call(self, shop: &Shop, context: CallContext) -> Result<String, ToolError> {
        let message = format!("How many of {}?", shop.stock.load(SeqCst));
        let Some(Amount { count }) = context.ask("amount", message).await? else {
            return Ok("nothing".into());
        };
        // It ignores errors, and must still get no further without an answer.
        let sure = context.ask::<Sure>("sure", "Sure?").await.ok().flatten();
        shop.sales.fetch_add(1, SeqCst);
        let sure = sure.is_some_and(|answer| answer.sure);
        Ok(format!(
            "{count} {} {sure}{}",
            self.item,
            self.note.unwrap_or_default()
        ))
    }
}

/// Asks two questions at once, and repeats the first from another task until the answer is yes.
#[derive(Tool, Deserialize, JsonSchema)]
struct Insist {
    #[allow(dead_code)]
    item: Option<String>,
}

impl Handler<Shop> for Insist {
    type Output = Vec<u8>;

    async fn call(self, _: &Shop, context: CallContext) -> Result<Vec<u8>, ToolError> {
        let (mut sure, amount) = tokio::try_join!(
            context.ask::<Sure>("sure", "Sure?"),
            context.ask::<Amount>("amount", "How many?"),
        )?;
        let mut tries = 1;
        while !sure.is_some_and(|answer| answer.sure) {
            let context = context.clone();
            sure = tokio::spawn(async move { context.ask("sure", "Sure?").await }).await??;
            tries += 1;
        }
        Ok(vec![tries, amount.map_or(0, |amount| amount.count)])
    }
}

fn shop() -> Server<Shop> {
    Server::new(Shop::default(), tools![Buy, Insist])
}

fn buy() -> Value {
    json!({"name": "buy", "arguments": {"item": "pen", "note": "!"}})
}

pub fn accept(content: Value) -> Value {
    json!({"action": "accept", "content": content})
}

async fn open(server: impl rmcp::ServerHandler, revision: &'static str) -> Session {
    Session::open(server, revision, json!({"elicitation": {}})).await
}

/// `call` as it is made again after `reply`.
fn again(mut call: Value, reply: &Value, responses: Value) -> Value {
    call["requestState"] = reply["result"]["requestState"].clone();
    call["inputResponses"] = responses;
    call
}

/// Makes `call`, and gives each response in turn, in either era. Returns the questions and the last message.
async fn converse(session: &mut Session, call: Value, responses: &[Value]) -> (Vec<Value>, Value) {
    let mut questions = Vec::new();
    let mut message = session.request("tools/call", call.clone()).await;
    for response in responses {
        if let Some(requests) = message["result"]["inputRequests"].as_object() {
            let (key, question) = requests.iter().next().unwrap();
            questions.push(question["params"].clone());
            let next = again(call.clone(), &message, json!({key: response}));
            message = session.request("tools/call", next).await;
        } else {
            assert_eq!(message["method"], "elicitation/create", "{message}");
            questions.push(message["params"].clone());
            session
                .send(json!({"jsonrpc": "2.0", "id": message["id"], "result": response}))
                .await;
            message = session.receive().await;
        }
    }
    (questions, message)
}

fn output(reply: &Value) -> &Value {
    &reply["result"]["structuredContent"]["result"]
}

fn keys(reply: &Value) -> Vec<&String> {
    let requests = reply["result"]["inputRequests"].as_object();
    requests
        .unwrap_or_else(|| panic!("{reply}"))
        .keys()
        .collect()
}

#[track_caller]
fn assert_fails(reply: &Value, phrases: &[&str]) {
    failure(
        &serde_json::from_value(reply["result"].clone()).unwrap(),
        phrases,
    );
}

#[track_caller]
fn assert_refused(reply: &Value, phrase: &str) {
    assert_eq!(reply["error"]["code"], -32602, "{reply}");
    assert!(
        reply["error"]["message"].to_string().contains(phrase),
        "{reply}"
    );
}

#[tokio::test]
async fn one_handler_asks_twice_and_acts_once_in_both_eras() {
    for revision in ["2025-06-18", STATEFUL, STATELESS] {
        let server = shop();
        let mut session = open(server.clone(), revision).await;
        let responses = [accept(json!({"count": 3})), accept(json!({"sure": true}))];
        let (questions, reply) = converse(&mut session, buy(), &responses).await;
        assert_eq!(output(&reply), "3 pen true!", "{reply}");
        assert_eq!(server.state().sales.load(SeqCst), 1);
        assert_eq!(questions[1]["message"], "Sure?");
        assert_eq!(
            questions[0]["requestedSchema"],
            json!({
                "type": "object",
                "properties": {"count": {"type": "integer", "minimum": 1, "maximum": 9}},
                "required": ["count"],
            })
        );
    }
}

#[tokio::test]
async fn a_refusal_is_none_and_a_wrong_answer_is_an_error() {
    for revision in [STATEFUL, STATELESS] {
        let mut session = open(shop(), revision).await;
        for action in ["decline", "cancel"] {
            let response = json!({"action": action, "content": {"count": 3}});
            let (_, reply) = converse(&mut session, buy(), &[response]).await;
            assert_eq!(output(&reply), "nothing");
        }
        for response in [
            accept(json!({"count": 10})),
            accept(json!({"count": "3"})),
            accept(json!({"count": null})),
            json!({"action": "accept"}),
        ] {
            let (_, reply) = converse(&mut session, buy(), &[response]).await;
            assert_fails(&reply, &["answer to `amount`", "count"]);
        }
    }
}

#[tokio::test]
async fn a_client_that_cannot_ask_gets_the_error_of_its_era() {
    for capabilities in [json!({}), json!({"elicitation": {"url": {}}})] {
        let mut session = Session::open(shop(), STATEFUL, capabilities.clone()).await;
        assert_fails(
            &session.request("tools/call", buy()).await,
            &["cannot ask", "`elicitation`"],
        );

        let mut session = Session::open(shop(), STATELESS, capabilities).await;
        let error = session.request("tools/call", buy()).await["error"].take();
        assert_eq!(error["code"], -32021);
        assert_eq!(
            error["data"]["requiredCapabilities"],
            json!({"elicitation": {"form": {}}})
        );
    }
}

#[tokio::test]
async fn a_tool_can_be_hidden_from_clients_that_cannot_ask() {
    let server =
        Server::new(Shop::default(), tools![Buy]).visible(|_, _, context| context.can_ask());
    for revision in [STATEFUL, STATELESS] {
        for (capabilities, count) in [(json!({}), 0), (json!({"elicitation": {}}), 1)] {
            let mut session = Session::open(server.clone(), revision, capabilities).await;
            let reply = session.request("tools/list", json!({})).await;
            assert_eq!(reply["result"]["tools"].as_array().unwrap().len(), count);
        }
    }
    let client = server.test_client().decline("amount");
    let result = client.call("buy", json!({"item": "pen"})).await.unwrap();
    assert_eq!(success(&result)["result"], "nothing");
}

#[tokio::test]
async fn an_answer_that_comes_too_late_does_not_count() {
    let hasty = || shop().question_timeout(Duration::from_millis(5));
    let mut session = open(hasty(), STATELESS).await;
    let asked = session.request("tools/call", buy()).await;
    tokio::time::sleep(Duration::from_millis(30)).await;
    let retry = again(
        buy(),
        &asked,
        json!({"amount": accept(json!({"count": 3}))}),
    );
    assert_refused(&session.request("tools/call", retry).await, "expired");

    let mut session = open(hasty(), STATEFUL).await;
    let mut message = session.request("tools/call", buy()).await;
    while message["id"] != "request" {
        message = session.receive().await;
    }
    assert_fails(&message, &["did not answer within 5ms"]);
}

#[tokio::test]
async fn the_time_that_the_user_takes_does_not_time_the_call_out() {
    const LIMIT: Duration = Duration::from_secs(2);
    let mut session = open(shop().timeout(LIMIT), STATEFUL).await;
    let question = session.request("tools/call", buy()).await;
    tokio::time::sleep(LIMIT + Duration::from_millis(100)).await;
    let decline = json!({"jsonrpc": "2.0", "id": question["id"], "result": {"action": "decline"}});
    session.send(decline).await;
    assert_eq!(output(&session.receive().await), "nothing");
}

#[tokio::test]
async fn questions_go_out_together_and_a_key_may_repeat() {
    let mut session = open(shop(), STATELESS).await;
    let call = json!({"name": "insist"});
    let (yes, no) = (
        accept(json!({"sure": true})),
        accept(json!({"sure": false})),
    );
    let mut reply = session.request("tools/call", call.clone()).await;
    for (asked, responses) in [
        (
            vec!["amount", "sure"],
            json!({"amount": accept(json!({"count": 2})), "sure": no}),
        ),
        (vec!["sure#2"], json!({"sure#2": no})),
        (vec!["sure#3"], json!({"sure#3": yes})),
    ] {
        assert_eq!(keys(&reply), asked);
        reply = session
            .request("tools/call", again(call.clone(), &reply, responses))
            .await;
    }
    assert_eq!(output(&reply), &json!([3, 2]));
}

#[tokio::test]
async fn cancelling_a_call_withdraws_its_question() {
    let mut session = open(shop(), STATEFUL).await;
    let question = session.request("tools/call", buy()).await;
    let cancel = json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "request"}});
    session.send(cancel).await;
    let notice = session.receive().await;
    assert_eq!(notice["method"], "notifications/cancelled");
    assert_eq!(notice["params"]["requestId"], question["id"]);
}

#[tokio::test]
async fn a_hook_can_ask_and_runs_to_its_end_around_a_question() {
    for (revision, expected) in [(STATEFUL, vec![true]), (STATELESS, vec![false, true])] {
        let had_result = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&had_result);
        let server = shop().around(move |call: ToolCall<Shop>| {
            let log = Arc::clone(&log);
            async move {
                call.context()
                    .ask::<()>("allow", "Allow it?")
                    .await?
                    .ok_or("not allowed")?;
                let outcome = call.run().await;
                tokio::task::yield_now().await;
                log.lock().unwrap().push(outcome.result().is_some());
                Ok(outcome)
            }
        });
        let mut session = open(server, revision).await;
        let responses = [json!({"action": "accept"}), json!({"action": "decline"})];
        let (questions, reply) = converse(&mut session, buy(), &responses).await;
        assert_eq!(questions[0]["message"], "Allow it?");
        assert_eq!(output(&reply), "nothing");
        assert_eq!(*had_result.lock().unwrap(), expected);
    }
}

impl rmcp::ServerHandler for Shop {}

#[tokio::test]
async fn a_tool_in_an_rmcp_router_asks_too() {
    for revision in [STATEFUL, STATELESS] {
        let mut router = Router::new(Shop::default());
        router.tool_router = tools![Buy].add_to(router.tool_router).unwrap();
        let mut session = Session::open(router, revision, json!({"elicitation": {}})).await;
        let responses = [accept(json!({"count": 3})), accept(json!({"sure": true}))];
        assert_eq!(
            output(&converse(&mut session, buy(), &responses).await.1),
            "3 pen true!"
        );
    }
}

#[tokio::test]
async fn a_unit_test_gives_the_answers() {
    let client = shop()
        .test_client()
        .decline("sure")
        .answer("amount", json!({"count": 2}));
    let result = client.call("insist", Value::Null).await.unwrap();
    failure(&result, &["no answer left", "`sure`"]);
    let client = client.answer("sure", json!({"sure": true}));
    let result = client.call("insist", Value::Null).await.unwrap();
    assert_eq!(success(&result)["result"], json!([2, 2]));
    let result = shop().call("insist", Value::Null).await.unwrap();
    failure(&result, &["cannot ask"]);
}
