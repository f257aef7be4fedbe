//! Says why an HTTP request failed, and what to do about it.

use super::Http;
use super::request::Outgoing;
use crate::input::text;
use crate::mcp::connection::{Cause, Failure};
use crate::mcp::message::Message;
use crate::mcp::secrets::Secrets;
use crate::{limits, output};
use std::io::{self, Read};
use std::time::Instant;
use tooldef_core::rpc::{self, Envelope, Id};
use ureq::Body;
use ureq::http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use ureq::http::{HeaderMap, Response, StatusCode};

/// Bytes that are read of the body of a failure.
const FAILURE_BYTES: u64 = 256 * 1024;

/// The error for headers that do not repeat the body as they should.
const HEADER_MISMATCH: i64 = -32020;

const PING: &str = r#"{"jsonrpc":"2.0","id":"tooldef-ping","method":"ping"}"#;

/// What a rejection says of the session in which the request was made.
#[derive(PartialEq)]
enum SessionIs {
    Lost,
    InDoubt,
    Unaffected,
}

/// The JSON-RPC error in a `response` that is no success, or else its body. `message` is `None` for a request for an
/// event stream.
fn read_rejection(
    response: Response<Body>,
    message: Option<&Message>,
    secrets: &Secrets,
) -> (Failure, SessionIs) {
    let (status, mut bytes) = (response.status(), Vec::new());
    let mut reader = response.into_body().into_reader().take(FAILURE_BYTES);
    // The status says enough when the body cannot be read.
    let _ = reader.read_to_end(&mut bytes);
    let body = text::decode(&bytes);
    let error = Envelope::read(&body).ok().and_then(|reply| {
        let error = reply.error?.get();
        (error.starts_with('{') && error.contains(r#""code""#)).then(|| (error, reply.reply_id()))
    });
    let (error, error_id) = error.unzip();
    let mut ids = message.iter().flat_map(|message| &message.ids);
    let answers_the_request = ids.any(|id| error_id == Some(Some(Id::read(id.get()))));
    let blames_the_session = body.to_lowercase().contains("session");
    // A tool may answer with these statuses too, and a server that has no stream of its own may say 404 for that.
    // So only an answer that is plainly about the session counts.
    let session_is = match status {
        StatusCode::NOT_FOUND | StatusCode::BAD_REQUEST if message.is_none() => SessionIs::InDoubt,
        StatusCode::NOT_FOUND if !answers_the_request => SessionIs::Lost,
        StatusCode::NOT_FOUND => SessionIs::InDoubt,
        // Many servers say 400 of a session that they have lost, in an error for no request.
        StatusCode::BAD_REQUEST if blames_the_session && error_id == Some(None) => SessionIs::Lost,
        StatusCode::BAD_REQUEST if blames_the_session => SessionIs::InDoubt,
        _ => SessionIs::Unaffected,
    };
    let refusal = match error {
        Some(error) => Failure::refusal(error, secrets),
        None => Failure::new(Cause::Refused, secrets.quote(&body)),
    };
    (refusal, session_is)
}

impl Http {
    /// The failure for a request that has no response.
    pub(super) fn transport_failure(&self, error: ureq::Error) -> Failure {
        let cause = match error {
            ureq::Error::Timeout(_) => return Failure::timed_out(),
            ureq::Error::Io(error) => match error.kind() {
                io::ErrorKind::TimedOut => return Failure::timed_out(),
                io::ErrorKind::ConnectionRefused if self.proxy.is_none() => {
                    "connection refused; is the server running, and on this port?".to_owned()
                }
                _ => error.to_string(),
            },
            error => error.to_string(),
        };
        let mut said = self.remote.secrets.quote(&cause);
        if let Some(proxy) = &self.proxy {
            said += &format!(" (through the proxy {}:{})", proxy.host(), proxy.port());
        }
        if cause.contains("UnknownIssuer") {
            said += "; to trust a private authority, add it to the system's, or name its PEM file in SSL_CERT_FILE";
        }
        Failure::broken(said)
    }

    /// The failure for a `response` that is no success, to `message` or else to a request for an event stream.
    pub(super) fn status_failure(
        &self,
        response: Response<Body>,
        message: Option<&Message>,
    ) -> Failure {
        let (status, headers) = (response.status(), response.headers().clone());
        let (mut refusal, session_is) = read_rejection(response, message, &self.remote.secrets);
        refusal.reason = match refusal.reason.as_str() {
            "" => format!("HTTP {status}"),
            said => format!("HTTP {status}: {said}"),
        };
        let has_error = refusal.code().is_some();
        match status {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                self.explain_denial(status, &headers, &mut refusal)
            }
            _ if self.has_lost_session(session_is) => refusal.cause = Cause::SessionExpired,
            StatusCode::BAD_REQUEST if refusal.code() == Some(HEADER_MISMATCH) => {
                refusal.cause = Cause::HeaderMismatch;
            }
            StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED
                if !has_error && !self.is_initialized() =>
            {
                refusal.reason += &format!(
                    "\nThe URL must be the Streamable HTTP endpoint, often `/mcp`. For the older HTTP+SSE transport, go through mcp-remote: {}",
                    self.through_mcp_remote(&["--transport", "sse-only"])
                );
            }
            _ if has_error || status.is_client_error() => {}
            _ => refusal.cause = Cause::Broken,
        }
        refusal
    }

    /// Where a rejection leaves it open, a ping in the same session tells.
    fn has_lost_session(&self, session_is: SessionIs) -> bool {
        match session_is {
            _ if self.session.id.is_none() => false,
            SessionIs::Lost => true,
            SessionIs::Unaffected => false,
            SessionIs::InDoubt => self
                .rejection_of_ping()
                .is_some_and(|(refusal, session_is)| {
                    let lacks_ping = refusal.code() == Some(rpc::METHOD_NOT_FOUND);
                    !lacks_ping && session_is != SessionIs::Unaffected
                }),
        }
    }

    fn rejection_of_ping(&self) -> Option<(Failure, SessionIs)> {
        let ping = Message::read(PING.to_owned()).ok()?;
        let mut http = Self::new(&self.remote, self.session.clone());
        http.deadline = Some(Instant::now() + limits::CONNECT);
        let response = http.request(Outgoing::Post(&ping, None)).ok()?;
        let is_rejected = !response.status().is_success();
        is_rejected.then(|| read_rejection(response, Some(&ping), &self.remote.secrets))
    }

    fn explain_denial(&self, status: StatusCode, headers: &HeaderMap, refusal: &mut Failure) {
        let (given, secrets) = (&self.remote.headers, &self.remote.secrets);
        for challenge in headers.get_all(WWW_AUTHENTICATE) {
            let challenge = secrets.quote(&text::decode(challenge.as_bytes()));
            refusal.reason += &format!("\nWWW-Authenticate: {challenge}");
        }
        if given.is_empty() {
            refusal.reason +=
                "\nGive credentials with `--header`, or with `headers` in the settings.";
        }
        // A credential that was given and refused is wrong, and no login mends that.
        let is_challenge =
            headers.contains_key(WWW_AUTHENTICATE) && !given.contains_key(AUTHORIZATION);
        let is_anonymous = status == StatusCode::UNAUTHORIZED && given.is_empty();
        refusal.cause = Cause::Denied;
        if is_challenge || is_anonymous {
            refusal.cause = Cause::NeedsLogin;
            let command = self.through_mcp_remote(&[]);
            refusal.reason += &format!("\nTo log in with OAuth, go through mcp-remote: {command}");
        }
    }

    /// The command that lints this server through npm's `mcp-remote`, with its `flags`.
    fn through_mcp_remote(&self, flags: &[&str]) -> String {
        let (remote, url) = (&self.remote, self.remote.name());
        let words = [&["lint", "--", "npx", "-y", "mcp-remote", &url], flags].concat();
        let mut words: Vec<_> = words.into_iter().map(str::to_owned).collect();
        let is_local = matches!(remote.url.host(), Some("localhost" | "127.0.0.1"));
        if remote.url.scheme_str() == Some("http") && !is_local {
            words.push("--allow-http".to_owned());
        }
        for name in remote.headers.keys() {
            words.extend(["--header".to_owned(), format!("{name}: ...")]);
        }
        output::command_line(&words)
    }
}
