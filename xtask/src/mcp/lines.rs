//! Reads a peer's bytes as lines, and holds no more than the limit of a message.
//!
//! As in the SDKs, only a line feed ends a line. So what a server prints before a bare CR spoils the message after it.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::time::Duration;

/// What a pipe holds on Linux.
const CHUNK_BYTES: usize = 64 * 1024;

/// The room that is kept from one line to the next.
const KEPT_BYTES: usize = 4 << 20;

/// How much of each end of an oversized line is kept, to find its id.
const END_BYTES: usize = 8 * 1024;

pub(crate) struct Lines<R> {
    reader: BufReader<Blocking<R>>,
    limit: usize,
    line: Vec<u8>,
    /// The length of the latest line, if that is still in the reader's buffer.
    lent: usize,
}

/// What comes next from a peer.
pub(crate) enum Line<'a> {
    /// With its line end, which only the last line can lack.
    Whole(&'a [u8]),
    /// It is over the limit, and has to be [drained](Lines::drain).
    Oversized,
}

impl<R: Read> Lines<R> {
    pub(crate) fn new(reader: R, limit: usize) -> Self {
        Self {
            reader: BufReader::with_capacity(CHUNK_BYTES, Blocking(reader)),
            limit,
            line: Vec::new(),
            lent: 0,
        }
    }

    /// `None` once the stream has ended or failed.
    pub(crate) fn next(&mut self) -> Option<Line<'_>> {
        self.line.clear();
        self.line.shrink_to(KEPT_BYTES);
        self.reader.consume(std::mem::take(&mut self.lent));
        // Most lines come in one read, and need no copy.
        let buffer = self.reader.fill_buf().ok().filter(|it| !it.is_empty())?;
        if let Some(end) = memchr::memchr(b'\n', buffer).filter(|end| *end <= self.limit) {
            self.lent = end + 1;
            return Some(Line::Whole(&self.reader.buffer()[..self.lent]));
        }
        self.read(self.limit + 1);
        match self.line.len() {
            length if length > self.limit && !self.line.ends_with(b"\n") => Some(Line::Oversized),
            _ => Some(Line::Whole(&self.line)),
        }
    }

    /// Writes the whole of an oversized line to `out`, piece by piece. Returns its first and its last bytes.
    pub(crate) fn drain(
        &mut self,
        mut out: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<[String; 2]> {
        let head =
            String::from_utf8_lossy(&self.line[..self.line.len().min(END_BYTES)]).into_owned();
        out(&self.line)?;
        while !self.line.ends_with(b"\n") {
            self.line.drain(..self.line.len().saturating_sub(END_BYTES));
            let written = self.line.len();
            self.read(CHUNK_BYTES);
            if self.line.len() == written {
                break;
            }
            out(&self.line[written..])?;
        }
        Ok([head, String::from_utf8_lossy(&self.line).into_owned()])
    }

    /// Reads on to the end of the line, but at most `most` bytes.
    fn read(&mut self, most: usize) {
        let mut reader = (&mut self.reader).take(most as u64);
        // A stream that fails has ended, and what it gave before still counts.
        let _ = reader.read_until(b'\n', &mut self.line);
    }
}

/// A stream that waits. A parent may hand down streams that it has made non-blocking.
pub(crate) struct Blocking<S>(pub(crate) S);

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

impl<R: Read> Read for Blocking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        retry(|| self.0.read(buffer))
    }
}

impl<W: Write> Write for Blocking<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        retry(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        retry(|| self.0.flush())
    }
}
