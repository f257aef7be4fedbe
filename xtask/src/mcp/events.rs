//! Cuts a stream into server-sent events, each within the limit on a message.

use super::connection::too_large;
use crate::input::text;
use crate::limits;
use std::io::{self, BufRead};
use std::time::Duration;

/// An event stream, as the HTML standard defines it.
pub(crate) struct Events<R> {
    reader: R,
    after_cr: bool,
    /// The id of the last whole event, from which a stream that ends early is resumed.
    pub(crate) last_id: Option<String>,
    /// How long the server wants a client to wait before it resumes.
    pub(crate) retry: Option<Duration>,
}

impl<R: BufRead> Events<R> {
    pub(crate) fn new(reader: R) -> Self {
        Self {
            reader,
            after_cr: false,
            last_id: None,
            retry: None,
        }
    }

    /// Goes on with the stream's next response.
    pub(crate) fn resume(&mut self, reader: R) {
        (self.reader, self.after_cr) = (reader, false);
    }

    /// The data of the next `message` event that has any. An event that the stream's end cuts off is discarded.
    pub(crate) fn read(&mut self) -> io::Result<Option<String>> {
        let (mut data, mut is_message, mut id) = (String::new(), true, None);
        while let Some(line) = self.read_line()? {
            if line.is_empty() {
                if let Some(id) = id.take() {
                    self.last_id = Some(id).filter(|id: &String| !id.is_empty());
                }
                if is_message && !data.trim_ascii().is_empty() {
                    return Ok(Some(data));
                }
                (data, is_message) = (String::new(), true);
            }
            let (field, value) = line.split_once(':').unwrap_or((&line, ""));
            let value = value.strip_prefix(' ').unwrap_or(value);
            match field {
                "data" if data.len() + value.len() > limits::MESSAGE_BYTES => {
                    return Err(too_large());
                }
                "data" => data.extend([value, "\n"]),
                "event" => is_message = matches!(value, "" | "message"),
                "id" => id = Some(value.to_owned()),
                "retry" => {
                    self.retry = value.parse().ok().map(Duration::from_millis).or(self.retry)
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// The next line, without its end, which is CR, LF or both.
    fn read_line(&mut self) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        loop {
            let buffer = match self.reader.fill_buf() {
                Ok([]) if line.is_empty() => return Ok(None),
                Ok([]) => break,
                Ok(buffer) => buffer,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error),
            };
            if std::mem::take(&mut self.after_cr) && buffer[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\r', b'\n', buffer);
            let length = end.unwrap_or(buffer.len());
            if line.len() + length > limits::MESSAGE_BYTES {
                return Err(too_large());
            }
            line.extend_from_slice(&buffer[..length]);
            self.after_cr = buffer.get(length) == Some(&b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                break;
            }
        }
        Ok(Some(text::decode(&line)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_are_the_same_for_every_line_end_and_chunk_size() {
        let stream = "\u{feff}: hello\nid: 7\nretry: 20\ndata:\n\nevent: ping\ndata: x\n\ndata: [1,\ndata:2]\n\ndata: 3\n\nid: 8\ndata: 4\n";
        for end in ["\n", "\r\n", "\r"] {
            for chunk in 1..8 {
                let text = stream.replace('\n', end);
                let mut events = Events::new(io::BufReader::with_capacity(chunk, text.as_bytes()));
                let all: Vec<_> = std::iter::from_fn(|| events.read().unwrap()).collect();
                assert_eq!(all, ["[1,\n2]\n", "3\n"]);
                assert_eq!(events.last_id.as_deref(), Some("7"));
                assert_eq!(events.retry, Some(Duration::from_millis(20)));
            }
        }
    }
}
