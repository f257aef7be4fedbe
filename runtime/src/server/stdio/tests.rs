//! rmcp's own transport is the judge: the same bytes must give the same messages.

use super::*;
use crate::call::AsText;
use input::plain_call;
use rand::prelude::*;
use rmcp::model::ServerResult;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex};

const CALLS: [&str; 4] = [
    r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a","arguments":{"z":1.0,"a":[18446744073709551615,"é"]}}}"#,
    r#"{"method":"tools/call","params":{"name":"a","_meta":{"progressToken":7}},"jsonrpc":"2.0","id":"x"}"#,
    r#" {"jsonrpc":"2.0","id":-1,"method":"tools/call","params":{"name":"a","later":true,"requestState":"s"}}"#,
    "{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"tools/call\",\"params\":{\"name\":\"a\"}}\r",
];

const OTHERS: [&str; 13] = [
    r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":[null,"a"]}"#,
    "",
    "not JSON",
    r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#,
    r#"{"jsonrpc":"2.0","id":1,"result":{}}"#,
    r#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}"#,
    r#"{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{"name":"a"}}"#,
    r#"{"jsonrpc":"2.0","method":"tools/call","params":{"name":"a"}}"#,
    r#"{"jsonrpc":"1.0","id":1,"method":"tools/call","params":{"name":"a"}}"#,
    r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a"},"result":null}"#,
    r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a","arguments":3}}"#,
    r#"["2.0",1,"tools/call",{"name":"a"}]"#,
    "\u{feff}{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"a\"}}",
];

fn put_arguments_back(message: &mut ClientJsonRpcMessage) {
    if let JsonRpcMessage::Request(request) = message
        && let ClientRequest::CallToolRequest(call) = &mut request.request
        && let Some(AsText {
            arguments: Some(text),
        }) = call.extensions.remove()
    {
        call.params.arguments = Some(serde_json::from_str(text.text()).unwrap());
    }
}

/// The messages that a transport reads from `input`, `chunk` bytes at a time, and what it replies.
async fn observe<T: Transport<RoleServer>>(
    new: impl FnOnce((DuplexStream, DuplexStream)) -> T,
    input: &[u8],
    chunk: usize,
) -> (Vec<String>, String) {
    let ((mut client, reader), (writer, mut replies)) = (duplex(chunk), duplex(1 << 16));
    let mut transport = new((reader, writer));
    let write = async move { client.write_all(input).await.unwrap() };
    let read = async move {
        let mut messages = Vec::new();
        loop {
            // rmcp's service loop drops a waiting `receive` whenever it has something to send.
            tokio::select! {
                biased;
                message = transport.receive() => match message {
                    Some(mut message) => {
                        put_arguments_back(&mut message);
                        messages.push(serde_json::to_string(&message).unwrap());
                        if let JsonRpcMessage::Request(request) = message {
                            let done = ServerJsonRpcMessage::response(ServerResult::empty(()), request.id);
                            transport.send(done).await.unwrap();
                        }
                    }
                    None => return messages,
                },
                () = tokio::task::yield_now() => {}
            }
        }
    };
    let ((), messages) = tokio::join!(write, read);
    let mut text = String::new();
    replies.read_to_string(&mut text).await.unwrap();
    (messages, text)
}

/// Gives the number of messages, and the replies.
async fn assert_like_rmcp(input: &[u8], chunk: usize) -> (usize, String) {
    let stock = |(reader, writer)| AsyncRwTransport::new_server(reader, writer);
    let (expected, _) = observe(stock, input, chunk).await;
    let ours = |pipes| Stdio::new(pipes, DEFAULT_DRAIN_LIMIT);
    let (found, replies) = observe(ours, input, chunk).await;
    assert!(
        found == expected,
        "{:.2000}",
        String::from_utf8_lossy(input)
    );
    (found.len(), replies)
}

#[test]
fn only_plain_calls_take_the_short_way() {
    let is_plain = |line| plain_call(&Arc::new(format!("{line}\n").into())).is_some();
    assert_eq!(CALLS.map(is_plain), [true; 4]);
    assert_eq!(OTHERS.map(is_plain), [false; 13]);
}

#[tokio::test]
async fn any_mix_of_lines_is_read_as_rmcp_reads_it() {
    let lines = [&CALLS[..], &CALLS, &OTHERS].concat();
    let mut messages = 0;
    for seed in 0..300 {
        let mut random = StdRng::seed_from_u64(seed);
        let chosen: Vec<_> = (0..10)
            .map(|_| *lines.choose(&mut random).unwrap())
            .collect();
        let mut input = chosen.join("\n").into_bytes();
        for _ in 0..seed % 4 {
            *input.choose_mut(&mut random).unwrap() = random.random();
        }
        input.push(b'\n');
        let chunk = *[1, 50, 9999].choose(&mut random).unwrap();
        messages += assert_like_rmcp(&input, chunk).await.0;
    }
    assert!(messages > 1000, "{messages}");
}

#[tokio::test]
async fn a_line_over_the_limit_is_refused_whole() {
    let call = CALLS[0];
    for (excess, messages) in [(0, 2), (1, 1), (200_000, 1)] {
        let padding = " ".repeat(MAX_LINE_BYTES + excess - call.len() - 1);
        let input = format!("{padding}{call}\n{call}\n");
        let (found, replies) = assert_like_rmcp(input.as_bytes(), 1 << 16).await;
        assert_eq!(
            (found, replies.matches(r#""id":1,"#).count()),
            (messages, 2)
        );
    }
}

#[tokio::test]
async fn a_write_that_is_dropped_still_ends_its_line() {
    let (writer, mut client) = duplex(4);
    let output = LineWriter::new(writer);
    let dropped = output.write(|| Ok(b"0123456789".to_vec()));
    assert!(futures_util::FutureExt::now_or_never(dropped).is_none());
    tokio::spawn(output.write(|| Ok(b"next".to_vec())));
    drop(output);
    let mut text = String::new();
    client.read_to_string(&mut text).await.unwrap();
    assert_eq!(text, "0123456789\nnext\n");
}
