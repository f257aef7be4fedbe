//! The state that travels with the client from one round of a call to the next.

use super::*;
use rmcp::model::RequestStateCodec;

#[tokio::test]
async fn a_state_opens_only_unchanged_and_for_its_tool_and_arguments() {
    let mut session = open(shop(), STATELESS).await;
    let call = json!({"name": "buy", "arguments": {"item": "pen"}});
    let asked = session.request("tools/call", call.clone()).await;
    let retry = again(call, &asked, json!({"amount": accept(json!({"count": 3}))}));
    for (member, other) in [
        ("name", json!("insist")),
        ("arguments", json!({"item": "car"})),
        (
            "requestState",
            json!(
                retry["requestState"]
                    .as_str()
                    .unwrap()
                    .replacen(".A", ".B", 1)
            ),
        ),
        ("requestState", json!("")),
    ] {
        let mut changed = retry.clone();
        changed[member] = other;
        assert_refused(&session.request("tools/call", changed).await, "integrity");
    }
    assert_eq!(keys(&session.request("tools/call", retry).await), ["sure"]);
}

#[tokio::test]
async fn an_ignored_argument_may_change_between_rounds_unless_the_tool_has_it() {
    let plain = shop().ignore_arguments(["toolCallId", "note"]);
    let hooked = plain
        .clone()
        .around(|call| async move { Ok(call.run().await) });
    for server in [plain, hooked] {
        let mut session = open(server, STATELESS).await;
        let mut call = buy();
        call["arguments"]["toolCallId"] = json!("first");
        let asked = session.request("tools/call", call.clone()).await;
        let mut retry = again(call, &asked, json!({"amount": accept(json!({"count": 3}))}));
        retry["arguments"]["toolCallId"] = json!("second");
        let reply = session.request("tools/call", retry.clone()).await;
        assert_eq!(keys(&reply), ["sure"]);
        retry["arguments"]["note"] = json!("?");
        assert_refused(&session.request("tools/call", retry).await, "integrity");
    }
}

#[tokio::test]
async fn replicas_continue_each_others_calls_if_they_share_a_key() {
    let replica = |key: u8| shop().question_codec(RequestStateCodec::try_new([key; 32]).unwrap());
    let asked = open(replica(1), STATELESS)
        .await
        .request("tools/call", buy())
        .await;
    let reordered = json!({"name": "buy", "arguments": {"note": "!", "item": "pen"}});
    let retry = again(
        reordered,
        &asked,
        json!({"amount": accept(json!({"count": 3}))}),
    );
    let same_key = open(replica(1), STATELESS)
        .await
        .request("tools/call", retry.clone())
        .await;
    assert_eq!(keys(&same_key), ["sure"]);
    for stranger in [replica(2), shop()] {
        let reply = open(stranger, STATELESS)
            .await
            .request("tools/call", retry.clone())
            .await;
        assert_refused(&reply, "another key");
    }
}

#[tokio::test]
async fn a_question_is_asked_again_if_it_changed_or_has_no_response() {
    let server = shop();
    let mut session = open(server.clone(), STATELESS).await;
    let asked = session.request("tools/call", buy()).await;
    let three = accept(json!({"count": 3}));
    for responses in [json!({}), json!({"amount": 12345}), json!({"other": three})] {
        let reply = session
            .request("tools/call", again(buy(), &asked, responses))
            .await;
        assert_eq!(keys(&reply), ["amount"]);
    }
    let ahead = json!({"amount": three, "sure": accept(json!({"sure": true}))});
    let retry = again(buy(), &asked, ahead);
    assert_eq!(
        keys(&session.request("tools/call", retry.clone()).await),
        ["sure"]
    );
    server.state().stock.store(5, SeqCst);
    assert_eq!(
        keys(&session.request("tools/call", retry).await),
        ["amount"]
    );
    assert_eq!(server.state().sales.load(SeqCst), 0);
}
