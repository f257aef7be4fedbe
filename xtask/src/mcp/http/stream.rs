//! Reads an event stream across as many connections as it takes.

use super::request::Outgoing;
use super::{Http, Incoming};
use crate::limits;
use crate::mcp::connection::{Cause, Failure};
use crate::mcp::events::Events;
use std::io::{BufReader, ErrorKind};
use std::time::{Duration, Instant};
use ureq::BodyReader;
use ureq::http::StatusCode;

/// The wait before a stream is resumed, when the server names none. It doubles with each failure, up to the longest.
const RETRY: Duration = Duration::from_millis(200);
const LONGEST_RETRY: Duration = Duration::from_secs(1);
/// How long resuming may go on failing before the stream counts as lost.
const OUTAGE: Duration = Duration::from_secs(10);
/// How often in a row a resumed stream may end at once, and with no event.
const EMPTY_RESUMPTIONS: usize = 25;
/// A stream that lasts this long is alive, even if it brings nothing.
const ALIVE: Duration = Duration::from_secs(1);

pub(super) type Stream = Events<BufReader<BodyReader<'static>>>;

impl Http {
    /// Opens the stream of the server's own messages, for [`Http::next_text`]. Returns whether the server has one.
    pub(in crate::mcp) fn listen(&mut self) -> Result<bool, Failure> {
        let response = self.request(Outgoing::Get(None))?;
        let status = response.status();
        if status.is_success() {
            self.incoming = Some(Incoming::new(response.into_body()));
            return Ok(matches!(self.incoming, Some(Incoming::Stream(_))));
        }
        match self.status_failure(response, None) {
            failure if failure.has_session_expired() => Err(failure),
            failure if may_pass(status) => Err(Failure::broken(failure.reason)),
            failure if matches!(failure.cause, Cause::NeedsLogin | Cause::Denied) => Err(failure),
            _ => Ok(false),
        }
    }

    /// The next event's data. A stream may break, or its server may end it early and expect the client back.
    pub(super) fn next_event(&mut self, stream: &mut Stream) -> Result<String, Failure> {
        let mut empty_resumptions = 0;
        loop {
            let (id_before, start) = (stream.last_id.clone(), Instant::now());
            let ending = match stream.read() {
                Ok(Some(data)) => return Ok(data),
                Ok(None) => "its event stream ended without the reply".to_owned(),
                Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                    return Err(Failure::broken(error));
                }
                Err(error) => match self.transport_failure(error.into()) {
                    failure if failure.cause == Cause::TimedOut => return Err(failure),
                    Failure { reason, .. } => {
                        format!("its event stream broke before the reply: {reason}")
                    }
                },
            };
            if stream.last_id == id_before && start.elapsed() < ALIVE {
                empty_resumptions += 1;
            } else {
                empty_resumptions = 0;
            }
            if empty_resumptions > EMPTY_RESUMPTIONS || !self.resume(stream)? {
                return Err(Failure::broken(ending));
            }
        }
    }

    /// Whether the stream goes on, from its last whole event.
    fn resume(&mut self, stream: &mut Stream) -> Result<bool, Failure> {
        let Some(id) = stream.last_id.clone() else {
            return Ok(false);
        };
        let (mut wait, mut first_failure) = (stream.retry.unwrap_or(RETRY), None::<Instant>);
        while first_failure.is_none_or(|time| time.elapsed() < OUTAGE) {
            let left = self.deadline.map_or(limits::TIMEOUT, |end| {
                end.saturating_duration_since(Instant::now())
            });
            std::thread::sleep(wait.min(left));
            match self.request(Outgoing::Get(Some(&id))) {
                Ok(response) if response.status().is_success() => {
                    stream.resume(BufReader::new(response.into_body().into_reader()));
                    return Ok(true);
                }
                Ok(response) if !may_pass(response.status()) => {
                    let failure = self.status_failure(response, None);
                    return if failure.has_session_expired() {
                        Err(failure)
                    } else {
                        Ok(false)
                    };
                }
                Err(failure) if failure.cause == Cause::TimedOut && self.deadline.is_some() => {
                    return Err(failure);
                }
                // The network, or a gateway, may recover.
                Ok(_) | Err(_) => first_failure.get_or_insert_with(Instant::now),
            };
            wait = wait.max(wait.saturating_mul(2).clamp(RETRY, LONGEST_RETRY));
        }
        Ok(false)
    }
}

/// Whether a later request may succeed. A conflict means that the server has not yet seen the earlier stream end.
fn may_pass(status: StatusCode) -> bool {
    status.is_server_error()
        || matches!(status, StatusCode::CONFLICT | StatusCode::TOO_MANY_REQUESTS)
}
