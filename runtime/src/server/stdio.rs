//! rmcp's line transport, with a shorter way in for tool calls.
//!
//! rmcp copies a message several times while it tries each kind in turn, which is half of a call's processor time. A
//! line that is plainly a `tools/call` is read as that type at once. Every other line goes to rmcp, which so keeps its
//! limits and its replies to bad input.

use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequest, ClientJsonRpcMessage, JsonRpcVersion2_0, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::{AsyncRwTransport, DEFAULT_MAX_LINE_LENGTH};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::io::{self, BufRead};
use std::pin::{Pin, pin};
use std::task::{Context, Poll, ready};
use tokio::io::{AsyncBufRead, AsyncRead, AsyncWrite, BufReader, ReadBuf};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

/// What a pipe holds on Linux. A larger buffer is not kept between lines.
const BUFFER_BYTES: usize = 64 * 1024;

pub(super) struct Stdio<R: AsyncRead + Unpin, W: AsyncWrite> {
    rmcp: AsyncRwTransport<RoleServer, Sieve<R>, W>,
    /// It holds one call at most, and only within a poll of `receive`, so cancelling that loses nothing.
    calls: UnboundedReceiver<ClientJsonRpcMessage>,
}

impl<R: AsyncRead + Send + Unpin, W: AsyncWrite + Send + Unpin + 'static> Stdio<R, W> {
    pub(super) fn new((input, output): (R, W)) -> Self {
        let (sender, calls) = unbounded_channel();
        let sieve = Sieve {
            input: BufReader::with_capacity(BUFFER_BYTES, input),
            line: Vec::new(),
            passed: None,
            is_overlong: false,
            calls: sender,
        };
        Self {
            rmcp: AsyncRwTransport::new(sieve, output),
            calls,
        }
    }
}

impl<R: AsyncRead + Send + Unpin, W: AsyncWrite + Send + Unpin + 'static> Transport<RoleServer>
    for Stdio<R, W>
{
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.rmcp.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let mut other = pin!(self.rmcp.receive());
        poll_fn(|cx| match other.as_mut().poll(cx) {
            Poll::Pending => {
                (self.calls.try_recv()).map_or(Poll::Pending, |call| Some(call).into())
            }
            ready => ready,
        })
        .await
    }

    async fn close(&mut self) -> io::Result<()> {
        self.rmcp.close().await
    }
}

/// The input without its calls. A read never goes past the end of a line, so the messages keep their order.
struct Sieve<R> {
    input: BufReader<R>,
    line: Vec<u8>,
    /// How much of `line` rmcp has read, once it is known to be no call.
    passed: Option<usize>,
    /// Whether the start of this line was passed on before its end was seen.
    is_overlong: bool,
    calls: UnboundedSender<ClientJsonRpcMessage>,
}

impl<R> Sieve<R> {
    fn clear(&mut self) {
        self.passed = None;
        self.line.clear();
        self.line.shrink_to(BUFFER_BYTES);
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for Sieve<R> {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        out: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let this = self.get_mut();
        loop {
            if let Some(start) = this.passed {
                let end = this.line.len().min(start + out.remaining());
                out.put_slice(&this.line[start..end]);
                this.passed = Some(end);
                if end == this.line.len() {
                    this.clear();
                }
                return Poll::Ready(Ok(()));
            }
            let mut available = ready!(Pin::new(&mut this.input).poll_fill_buf(cx))?;
            let length = BufRead::read_until(&mut available, b'\n', &mut this.line)?;
            Pin::new(&mut this.input).consume(length);
            let has_ended = length == 0 || this.line.ends_with(b"\n");
            let is_overlong = this.is_overlong || this.line.len() > DEFAULT_MAX_LINE_LENGTH;
            this.is_overlong = is_overlong && !has_ended;
            if !is_overlong && let Some(call) = plain_call(&this.line) {
                this.clear();
                this.calls
                    .send(call)
                    .map_err(|_| io::ErrorKind::BrokenPipe)?;
                // `receive` is the only caller, and it returns the call instead of waiting.
                return Poll::Pending;
            }
            if has_ended || is_overlong {
                this.passed = Some(0);
            }
        }
    }
}

/// The request in `line`, if that is a whole and valid `tools/call`, and nothing else.
fn plain_call(line: &[u8]) -> Option<ClientJsonRpcMessage> {
    #[derive(Deserialize)]
    struct Call {
        #[serde(rename = "jsonrpc")]
        _version: JsonRpcVersion2_0,
        id: RequestId,
        #[serde(flatten)]
        request: CallToolRequest,
        #[serde(flatten)]
        others: BTreeMap<String, IgnoredAny>,
    }
    let call: Call = serde_json::from_slice(line.strip_suffix(b"\n")?).ok()?;
    (call.others.is_empty()).then(|| ClientJsonRpcMessage::request(call.request.into(), call.id))
}

#[cfg(test)]
#[path = "stdio_tests.rs"]
mod tests;
