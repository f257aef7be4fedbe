//! What the fuzzer checks of the proxy's lines, and of the engine behind them.

use crate::mcp::lines::{Line, Lines};
use std::sync::Arc;
use tooldef_core::patch::{Engine, Kit, Options};
use tooldef_core::rules::Client;

const REQUESTS: [&str; 2] = [
    r#"{"jsonrpc":"2.0","id":1,"method":"tools/list"}"#,
    r#"{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"t"}}"#,
];

/// Low, so that short inputs pass it too.
const LOW_LIMIT: usize = 24;

/// Relays `input` as the output of a server that has been asked for its tools, and as the client's input too.
pub fn framing(input: &[u8]) {
    let (mut lines, mut read) = (Lines::new(input, LOW_LIMIT), Vec::new());
    while let Some(line) = lines.next() {
        match line {
            Line::Whole(line) => read.extend_from_slice(line),
            Line::Oversized => {
                drop(lines.drain(|piece| std::io::Write::write_all(&mut read, piece)))
            }
        }
    }
    assert_eq!(read, input, "no byte is lost");

    for clients in [vec![], vec![Client::Claude]] {
        let adapts = !clients.is_empty();
        let kit = Kit::new(Options {
            clients,
            ..Options::default()
        });
        let mut engine = Engine::new(Arc::new(kit.expect("one client has no conflict")), "own");
        let _ = REQUESTS.map(|request| engine.from_client(request));
        for line in String::from_utf8_lossy(input).lines() {
            let unread = engine.pass_unread(line.as_bytes());
            let reply = unread.unwrap_or_else(|| engine.from_server(line));
            let request = engine.from_client(line);
            assert!(adapts || request.passes, "converting changes no request");
            assert!(
                adapts || reply.passes || reply.to_client.len() == 1,
                "converting drops no reply"
            );
            let made = [reply, request]
                .into_iter()
                .flat_map(|step| [step.to_client, step.to_server]);
            for message in made.flatten() {
                let json = message.trim_start_matches('\u{feff}');
                assert!(
                    serde_json::from_str::<serde::de::IgnoredAny>(json).is_ok(),
                    "{message}"
                );
            }
        }
    }
}
