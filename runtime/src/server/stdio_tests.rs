//! rmcp's own transport is the judge: the same bytes must give the same messages, and the same error replies.

use super::*;
use rand::prelude::*;
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex};

const CALLS: [&str; 4] = [
    r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a","arguments":{"z":1.0,"a":[18446744073709551615,"é"]}}}"#,
    r#"{"method":"tools/call","params":{"name":"a","_meta":{"progressToken":7}},"jsonrpc":"2.0","id":"x"}"#,
    r#" {"jsonrpc":"2.0","id":-1,"method":"tools/call","params":{"name":"a","later":true,"requestState":"s"}}"#,
    "{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"tools/call\",\"params\":{\"name\":\"a\"}}\r",
];

const OTHERS: [&str; 12] = [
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
                    Some(message) => messages.push(serde_json::to_string(&message).unwrap()),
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

/// Gives the number of messages.
async fn assert_like_rmcp(input: &[u8], chunk: usize) -> usize {
    let stock = |(reader, writer)| AsyncRwTransport::new_server(reader, writer);
    let expected = observe(stock, input, chunk).await;
    let found = observe(Stdio::new, input, chunk).await;
    assert!(
        found == expected,
        "{:.2000}",
        String::from_utf8_lossy(input)
    );
    found.0.len()
}

#[test]
fn only_plain_calls_take_the_short_way() {
    let is_plain = |line| plain_call(format!("{line}\n").as_bytes()).is_some();
    assert_eq!(CALLS.map(is_plain), [true; 4]);
    assert_eq!(OTHERS.map(is_plain), [false; 12]);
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
        messages += assert_like_rmcp(&input, *[1, 50, 9999].choose(&mut random).unwrap()).await;
    }
    assert!(messages > 1000, "{messages}");
}

#[tokio::test]
async fn a_line_over_the_limit_is_refused_whole() {
    let call = CALLS[0];
    for (excess, messages) in [(0, 2), (1, 1), (3 * BUFFER_BYTES, 1)] {
        let padding = " ".repeat(DEFAULT_MAX_LINE_LENGTH + excess - call.len() - 1);
        let input = format!("{padding}{call}\n{call}\n");
        assert_eq!(
            assert_like_rmcp(input.as_bytes(), BUFFER_BYTES).await,
            messages
        );
    }
}
