//! The two threads that move bytes. Each blocks on its reader, so a slow peer slows the other and fills no buffer.

use super::framing::{Pending, Replies, Requests, Rewrite};
use std::io::{self, ErrorKind, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// What a pipe holds on Linux.
const CHUNK_BYTES: usize = 64 * 1024;

/// What the pumps share with the supervisor.
#[derive(Default)]
pub(super) struct Traffic {
    pub(super) pending: Pending,
    is_delivering: AtomicBool,
}

impl Traffic {
    /// Whether some of the server's output is on its way to the client.
    pub(super) fn is_delivering(&self) -> bool {
        self.is_delivering.load(Ordering::Relaxed)
    }
}

/// Passes the client's bytes on until they end.
pub(super) fn requests(client: impl Read, server: impl Write, traffic: &Traffic) {
    let (mut requests, mut server) = (Requests::default(), Some(server));
    let _ = each_chunk(client, |bytes| {
        requests.watch(bytes, &traffic.pending);
        // A server that no longer reads may still write, and the end of the client's input must still be seen.
        server.take_if(|server| server.write_all(bytes).is_err());
        Ok(())
    });
}

/// Passes the server's bytes on until they end, or the client no longer reads.
pub(super) fn replies(
    server: impl Read,
    client: impl Write,
    mut replies: Replies<impl Rewrite>,
    traffic: &Traffic,
) {
    let mut client = Blocking(client);
    let _ = each_chunk(server, |bytes| {
        traffic.is_delivering.store(true, Ordering::Relaxed);
        match bytes {
            [] => replies.finish(&mut client)?,
            _ => replies.relay(bytes, &traffic.pending, &mut client)?,
        }
        client.flush()?;
        traffic.is_delivering.store(false, Ordering::Relaxed);
        Ok(())
    });
    traffic.is_delivering.store(false, Ordering::Relaxed);
}

/// Calls `each` on whatever a read gives, and at the end on no bytes.
fn each_chunk(
    mut reader: impl Read,
    mut each: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let mut buffer = vec![0; CHUNK_BYTES];
    loop {
        let length = retry(|| reader.read(&mut buffer)).unwrap_or(0);
        each(&buffer[..length])?;
        if length == 0 {
            return Ok(());
        }
    }
}

/// A parent may hand down streams that it has made non-blocking.
fn retry<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match attempt() {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                std::thread::sleep(Duration::from_millis(1))
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}

struct Blocking<W>(W);

impl<W: Write> Write for Blocking<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        retry(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        retry(|| self.0.flush())
    }
}
