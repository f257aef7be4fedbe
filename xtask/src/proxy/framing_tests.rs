//! The framing, with a rewrite that is easy to see and to undo.

use super::*;
use rand::prelude::*;
use serde_json::Value;

/// Swaps each `x` in a page for a `y`.
#[derive(Default)]
struct Swap {
    last_pages: usize,
    too_large: usize,
}

impl Rewrite for Swap {
    fn page(&mut self, tools: &[u8], is_last: bool) -> Option<String> {
        self.last_pages += usize::from(is_last);
        Some(str::from_utf8(tools).ok()?.replace('x', "y"))
    }

    fn too_large(&mut self) {
        self.too_large += 1;
    }
}

const ASK: &str = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/list\"}\n";

fn relay(requests: &str, replies: &[u8], chunk: usize, limit: usize) -> (Vec<u8>, Swap) {
    let (pending, mut watcher, mut out) = (Pending::default(), Requests::default(), Vec::new());
    requests
        .as_bytes()
        .chunks(chunk)
        .for_each(|bytes| watcher.watch(bytes, &pending));
    let mut relay = Replies::new(Swap::default(), limit);
    replies
        .chunks(chunk)
        .for_each(|bytes| relay.relay(bytes, &pending, &mut out).unwrap());
    relay.finish(&mut out).unwrap();
    (out, relay.rewrite)
}

/// `expected` is the server's output after the rewrite, wherever reads happen to end.
#[track_caller]
fn assert_relayed(requests: &str, expected: &str) {
    for chunk in [1, 2, 7, 1_000] {
        let (out, _) = relay(
            requests,
            expected.replace('y', "x").as_bytes(),
            chunk,
            1_000,
        );
        assert_eq!(
            String::from_utf8(out).unwrap(),
            expected,
            "in chunks of {chunk}"
        );
    }
}

#[test]
fn only_the_tools_of_the_awaited_reply_are_rewritten() {
    let output = concat!(
        "log: {\"id\":1,\"result\":{\"tools\":[\"x\"]}}\n",
        "{\"id\":1,\"method\":\"roots/list\",\"params\":{\"tools\":[\"x\"]}}\n",
        "{\"id\":\"1\",\"result\":{\"tools\":[\"x\"]}}\n",
        "{\"result\":{\"tools\":[\"x\"],\"id\":1},\"id\":2}\n",
        "{\"id\":1,\"result\":{\"tools\":[\"x\"]\n",
        "{\"result\": {\"a\":{\"tools\":[\"x\"]}, \"tools\" : [{\"tools\":[\"y]\\\"\\\\\"]}], \"b\":\"x\"}, \"id\": 1.0}\r\n",
        "{\"id\":1,\"result\":{\"tools\":[\"x\"]}}\n",
    );
    assert_relayed(ASK, output);
}

#[test]
fn batches_and_escaped_spellings_are_read_in_both_directions() {
    let requests = r#"[{"id":"é","method":"tools\/list"},{"id":2,"method":"ping"},7,{"method":"tools/list","\u0069d":3}]"#;
    let output = r#"[{"id":2,"result":{"tools":["x"]}}, {"id":3,"result":{"t\u006fols":["y"]}},[],{"result":{"tools":["y"]},"id":"\u00e9"}]"#;
    assert_relayed(requests, output);
}

#[test]
fn an_id_is_free_again_after_an_error_or_once_the_client_reuses_it() {
    let reply = "{\"id\":1,\"result\":{\"tools\":[\"x\"]}}\n";
    assert_relayed(ASK, &format!("{{\"id\":1,\"error\":{{}}}}\n{reply}"));
    assert_relayed(
        &format!("{ASK}{{\"id\":1,\"method\":\"tools/call\"}}\n"),
        reply,
    );
    assert_relayed(
        "{\"id\":1,\"method\":\"a\",\"params\":{\"method\":\"tools/list\"}}\n",
        reply,
    );
    assert_relayed(
        &format!("{ASK}{{\"id\":1,\"result\":{{}}}}\n"),
        &reply.replace('x', "y"),
    );
}

#[test]
fn an_unfinished_line_is_not_held_back_while_a_list_is_awaited() {
    for start in [
        "Continue? ",
        "{\"result\":{\"content\":[\"a",
        "{\"id\":2,\"result\":{\"tools\":[1,",
    ] {
        let (pending, mut out) = (Pending::default(), Vec::new());
        Requests::default().watch(ASK.as_bytes(), &pending);
        Replies::new(Swap::default(), 1_000)
            .relay(start.as_bytes(), &pending, &mut out)
            .unwrap();
        assert_eq!(out, start.as_bytes());
    }
}

#[test]
fn a_page_beyond_the_limit_passes_unchanged_and_is_reported() {
    let reply = format!(
        "{{\"result\":{{\"tools\":[\"{}\"]}},\"id\":1}}\n",
        "x".repeat(100)
    );
    for chunk in [1, 1_000] {
        let (out, swap) = relay(ASK, reply.as_bytes(), chunk, 50);
        assert_eq!((out, swap.too_large), (reply.clone().into_bytes(), 1));
    }
}

#[test]
fn only_a_page_without_a_cursor_is_the_last() {
    for (cursor, last_pages) in [("\"2\"", 0), ("null", 1)] {
        let reply = format!("{{\"id\":1,\"result\":{{\"tools\":[],\"nextCursor\":{cursor}}}}}\n");
        assert_eq!(
            relay(ASK, reply.as_bytes(), 3, 1_000).1.last_pages,
            last_pages
        );
    }
}

/// `TOOLDEF_SEEDS=500` makes a longer run.
#[test]
fn mutated_lines_lose_no_byte_and_valid_ones_are_read_as_a_parser_reads_them() {
    let lines = [
        r#"{"result":{"tools":[{"a":"x\"]}"},["x"]],"b":"x"},"jsonrpc":"2.0","id":1}"#,
        r#"{"id":1,"result":{"_meta":{"tools":["x"]},"tools":["x\\"]}}"#,
        r#"[{"id":2,"result":{"tools":["x"]}},{"id":1,"result":{"tools":["x"]}}]"#,
        r#"{"id":1,"method":"x","params":{"result":{"tools":["x"]}}}"#,
    ];
    let (mut valid, mut rewritten) = (0, 0);
    for seed in 0..std::env::var("TOOLDEF_SEEDS").map_or(2, |seeds| seeds.parse().unwrap()) {
        let mut rng = StdRng::seed_from_u64(seed);
        for _ in 0..5_000 {
            let mut line = lines.choose(&mut rng).unwrap().as_bytes().to_vec();
            for _ in 0..rng.random_range(1..4) {
                let (at, byte) = (
                    rng.random_range(0..line.len()),
                    *b"{}[]\",:\\ \n1x\xff".choose(&mut rng).unwrap(),
                );
                match rng.random_range(0..3) {
                    0 => line.insert(at, byte),
                    1 => line[at] = byte,
                    _ => drop(line.remove(at)),
                }
            }
            let shown = String::from_utf8_lossy(&line);
            let (out, _) = relay(ASK, &line, 1_000, 1_000);
            assert_eq!(
                relay(ASK, &line, rng.random_range(1..9), 1_000).0,
                out,
                "{shown}"
            );
            for out in [
                &out,
                &relay(ASK, &line, rng.random_range(1..99), rng.random_range(0..40)).0,
            ] {
                let undone: Vec<_> = out
                    .iter()
                    .map(|byte| if *byte == b'y' { b'x' } else { *byte })
                    .collect();
                assert_eq!(undone, line, "{shown}");
            }
            if let Some(expected) = parsed_and_swapped(&line) {
                assert_eq!(
                    serde_json::from_slice::<Value>(&out).unwrap(),
                    expected,
                    "{shown}"
                );
                valid += 1;
                rewritten += usize::from(out != line);
            }
        }
    }
    assert!(
        rewritten > 100 && valid > rewritten + 100,
        "{rewritten} of {valid}"
    );
}

fn parsed_and_swapped(line: &[u8]) -> Option<Value> {
    let mut parsed: Value = serde_json::from_slice(line)
        .ok()
        .filter(|_| !line.contains(&b'\n'))?;
    // Parsers disagree on an object that has a name twice.
    let colons = |text: &[u8]| text.iter().filter(|byte| **byte == b':').count();
    if colons(line) != colons(parsed.to_string().as_bytes()) {
        return None;
    }
    let messages = match &mut parsed {
        Value::Array(batch) => batch.as_mut_slice(),
        message => std::slice::from_mut(message),
    };
    let reply = messages
        .iter_mut()
        .find(|message| message["id"] == 1 && message.get("result").is_some());
    if let Some(tools) = reply
        .and_then(|reply| reply.pointer_mut("/result/tools"))
        .filter(|tools| tools.is_array())
    {
        *tools = serde_json::from_str(&tools.to_string().replace('x', "y")).unwrap();
    }
    Some(parsed)
}
