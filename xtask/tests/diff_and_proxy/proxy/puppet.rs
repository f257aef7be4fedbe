//! A server that does what each line of its input says. It is this test binary, run again.

use std::io::{BufRead, Read, Write};
use std::process::{Command, Stdio};

/// The arguments that make the test binary the server.
pub const ARGS: [&str; 3] = ["--exact", "proxy::puppet::serve", "--nocapture"];
pub const SWITCH: &str = "TOOLDEF_TEST_PUPPET";

/// The end of what the test harness prints before the server starts.
pub const READY: &str = "puppet is ready\n";

/// Not a test, but the server's entry point: only a test can be started by name.
#[test]
fn serve() {
    if std::env::var_os(SWITCH).is_none() {
        return;
    }
    let (mut input, mut out) = (std::io::stdin().lock(), std::io::stdout().lock());
    let mut say = |bytes: &[u8]| out.write_all(bytes).and_then(|()| out.flush()).unwrap();
    say(READY.as_bytes());
    let (mut line, mut heard, mut lingers) = (Vec::new(), Vec::new(), false);
    while input.read_until(b'\n', &mut line).unwrap() > 0 {
        let (order, rest) =
            line.split_at(line.iter().position(u8::is_ascii_whitespace).unwrap_or(0));
        let number = || {
            String::from_utf8_lossy(rest)
                .trim()
                .parse::<usize>()
                .unwrap()
        };
        match order {
            b"say" => say(&rest[1..]),
            b"mumble" => say(rest.trim_ascii()),
            b"repeat" => say(&std::mem::take(&mut heard)),
            b"warn" => std::io::stderr().write_all(&rest[1..]).unwrap(),
            b"flood" => (0..number()).for_each(|_| say(&vec![b'x'; 1 << 20])),
            b"swallow" => {
                let swallowed = std::io::copy(
                    &mut (&mut input).take(number() as u64),
                    &mut std::io::sink(),
                );
                say(format!("{}\n", swallowed.unwrap()).as_bytes());
            }
            b"linger" => lingers = true,
            b"spawn" => say(format!("{} {}\n", std::process::id(), spawn()).as_bytes()),
            #[cfg(unix)]
            b"catch" => {
                signal_hook::flag::register(
                    number() as i32,
                    std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false)),
                )
                .unwrap();
                say(b"caught\n");
            }
            b"exit" => std::process::exit(number() as i32),
            _ => heard.extend_from_slice(&line),
        }
        line.clear();
    }
    say(&heard);
    if lingers {
        loop {
            std::thread::park();
        }
    }
    std::process::exit(0);
}

/// Starts a child that holds the server's stderr, and that only a signal ends.
#[expect(clippy::zombie_processes)]
fn spawn() -> u32 {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let mut child = command
        .args(ARGS)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(b"linger\nsay up\n")
        .unwrap();
    let mut lines = std::io::BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap() == "up"));
    child.id()
}
