//! Serving on stdin and stdout, with a transport that answers every request.
//!
//! rmcp's own transport drops a line that it cannot parse, and its service loop gives up on replies five seconds after
//! the input ends. This one answers such a line, and keeps the end of the input from rmcp until nothing is owed.

mod batch;
mod input;
mod output;
#[cfg(test)]
mod tests;

use super::unreadable::{self, Envelope, Remedy};
use super::{ServeError, Server};
use batch::Batch;
use input::{Line, Lines, MAX_LINE_BYTES};
use output::LineWriter;
use rmcp::model::{
    CancelledNotification, CancelledNotificationParam, ClientJsonRpcMessage, ClientNotification,
    ClientRequest, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer, ServiceExt};
use serde_json::value::RawValue;
use std::collections::HashSet;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::{Sleep, sleep, timeout};

pub(super) const DEFAULT_DRAIN_LIMIT: Duration = Duration::from_secs(5 * 60);
/// How long the last lines may take, once the server has stopped waiting for its handlers.
const CLOSE_LIMIT: Duration = Duration::from_secs(2);
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

impl<S: Send + Sync + 'static> Server<S> {
    /// Serves one client on stdin and stdout. Nothing else may write to stdout.
    ///
    /// It returns when the client has closed stdin and has been sent every reply that it is owed.
    ///
    /// # Errors
    ///
    /// If clients could not use a tool, the client's first message is not a request that opens a connection, or a reply
    /// could not be delivered within the [`drain_limit`](Self::drain_limit).
    pub async fn serve_stdio(self) -> Result<(), ServeError> {
        self.catalog()?;
        let limit = self.shared.drain_limit;
        let transport = Stdio::new(rmcp::transport::io::stdio_pipes(), limit);
        let undelivered = Arc::clone(&transport.undelivered);
        match self.serve(transport).await {
            Ok(running) => {
                let ended = running.waiting().await;
                ended.map_err(|error| ServeError::Connection(error.into()))?;
            }
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(error) => return Err(ServeError::Connection(error.into())),
        }
        match undelivered.load(Ordering::SeqCst) {
            0 => Ok(()),
            replies => Err(ServeError::Undelivered { replies, limit }),
        }
    }

    /// Sets how long [`serve_stdio`](Self::serve_stdio) goes on after stdin closes, for the calls that are still
    /// running. The default is five minutes. Past it, each is cancelled and answered with an error.
    pub fn drain_limit(mut self, limit: Duration) -> Self {
        self.edit().drain_limit = limit;
        self
    }
}

struct Stdio<R, W> {
    lines: Lines<R>,
    output: Arc<LineWriter<W>>,
    /// The client's requests that rmcp has not answered, apart from subscriptions.
    unanswered: HashSet<RequestId>,
    /// The requests that last until the client cancels them.
    subscriptions: HashSet<RequestId>,
    /// The server's requests that the client has not answered.
    asked: HashSet<RequestId>,
    /// How many requests have been neither cancelled nor sent their whole reply.
    undelivered: Arc<AtomicUsize>,
    /// There is none once the input has ended, as rmcp then waits for each of its tasks.
    batch: Option<Batch>,
    drain_limit: Duration,
    /// It starts when the input ends.
    drain_timer: Option<Pin<Box<Sleep>>>,
}

impl<R: AsyncRead + Unpin, W: AsyncWrite + Send + Unpin + 'static> Stdio<R, W> {
    fn new((input, output): (R, W), drain_limit: Duration) -> Self {
        Self {
            lines: Lines::new(input),
            output: LineWriter::new(output),
            unanswered: HashSet::new(),
            subscriptions: HashSet::new(),
            asked: HashSet::new(),
            undelivered: Arc::default(),
            batch: Some(Batch::default()),
            drain_limit,
            drain_timer: None,
        }
    }

    /// The message of a line, for rmcp. A line that has none is dealt with here.
    fn read(&self, line: Line) -> Option<ClientJsonRpcMessage> {
        let mut bytes = match line {
            Line::Whole(bytes) => bytes,
            Line::TooLong(envelope) => {
                return self.apply(envelope.remedy(unreadable::too_large(MAX_LINE_BYTES)));
            }
        };
        if bytes.starts_with(BYTE_ORDER_MARK) {
            bytes.drain(..BYTE_ORDER_MARK.len());
        }
        let text = &Arc::new(bytes);
        let fault = match input::parse(text) {
            Ok(message) => return Some(message),
            Err(_) if text.trim_ascii().is_empty() => return None,
            Err(fault) => fault,
        };
        let error = unreadable::malformed(&fault);
        match Envelope::of(text).remedy(error.clone()) {
            // Text that is not JSON gets no reply, in case the client echoes what it is sent.
            Remedy::Unknown if fault.is_data() => {
                if !self.refuse_batch(text) {
                    self.reply(unreadable::error_reply(None, &error));
                }
                None
            }
            remedy => self.apply(remedy),
        }
    }

    /// Answers each request of a batch, and tells whether there was one.
    fn refuse_batch(&self, text: &[u8]) -> bool {
        let error =
            ErrorData::invalid_request("batches are not supported; send one message a line", None);
        let mut has_request = false;
        for message in serde_json::from_slice::<Vec<&RawValue>>(text).unwrap_or_default() {
            if let Remedy::Reply(reply) =
                Envelope::of(message.get().as_bytes()).remedy(error.clone())
            {
                self.reply(reply);
                has_request = true;
            }
        }
        has_request
    }

    fn apply(&self, remedy: Remedy) -> Option<ClientJsonRpcMessage> {
        match remedy {
            Remedy::Reply(reply) => self.reply(reply),
            // Before the handshake nothing has been asked, and rmcp would end the connection for a response.
            Remedy::Substitute(error) if !self.asked.is_empty() => return Some(*error),
            _ => {}
        }
        None
    }

    /// Sends a reply that rmcp knows nothing of. Reading goes on meanwhile, as the client may write before it reads.
    fn reply(&self, json: Vec<u8>) {
        tokio::spawn(self.output.write(move || Ok(json)));
    }

    /// Notes what a message of the client's leaves open, or settles.
    fn note(&mut self, message: &ClientJsonRpcMessage) {
        match message {
            JsonRpcMessage::Request(request) => {
                let id = request.id.clone();
                if matches!(
                    request.request,
                    ClientRequest::SubscriptionsListenRequest(_)
                ) {
                    self.subscriptions.insert(id);
                } else if self.unanswered.insert(id) {
                    self.undelivered.fetch_add(1, Ordering::SeqCst);
                }
            }
            JsonRpcMessage::Notification(notice) => {
                if let ClientNotification::CancelledNotification(cancelled) = &notice.notification
                    && let Some(id) = &cancelled.params.request_id
                {
                    self.subscriptions.remove(id);
                    if self.unanswered.remove(id) {
                        self.undelivered.fetch_sub(1, Ordering::SeqCst);
                    }
                }
            }
            _ => {
                if let Some(id) = answered_id(message) {
                    self.asked.remove(id);
                }
            }
        }
    }

    /// After the end of the input: what rmcp must still be told on the client's behalf, and then `None`.
    async fn drain(&mut self) -> Option<ClientJsonRpcMessage> {
        if let Some(id) = take_any(&mut self.asked) {
            let error = ErrorData::internal_error("the client has closed the connection", None);
            return Some(ClientJsonRpcMessage::error(error, Some(id)));
        }
        if let Some(timer) = &mut self.drain_timer
            && !self.output.has_failed()
        {
            // rmcp drops this future to send each reply, and then calls `receive` again.
            tokio::select! {
                () = timer => {}
                _ = self.output.finish(), if self.unanswered.is_empty() => {}
            }
        }
        if let Some(id) = take_any(&mut self.unanswered) {
            let limit = self.drain_limit;
            let message = format!(
                "the request was still running {limit:?} after stdin closed, and was cancelled"
            );
            let reply = ServerJsonRpcMessage::error(
                ErrorData::internal_error(message, None),
                Some(id.clone()),
            );
            tokio::spawn(self.output.write(move || serde_json::to_vec(&reply)));
            return Some(cancellation(id));
        }
        take_any(&mut self.subscriptions).map(cancellation)
    }
}

fn take_any(ids: &mut HashSet<RequestId>) -> Option<RequestId> {
    ids.extract_if(|_| true).next()
}

/// The id of the request that `message` answers, if it is a response.
fn answered_id<A, B, C>(message: &JsonRpcMessage<A, B, C>) -> Option<&RequestId> {
    match message {
        JsonRpcMessage::Response(response) => Some(&response.id),
        JsonRpcMessage::Error(error) => error.id.as_ref(),
        _ => None,
    }
}

fn cancellation(id: RequestId) -> ClientJsonRpcMessage {
    let params = CancelledNotificationParam::new(Some(id), Some("stdin has closed".to_owned()));
    ClientJsonRpcMessage::notification(CancelledNotification::new(params).into())
}

impl<R: AsyncRead + Send + Unpin, W: AsyncWrite + Send + Unpin + 'static> Transport<RoleServer>
    for Stdio<R, W>
{
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let mut owed = None;
        if let JsonRpcMessage::Request(request) = &message {
            self.asked.insert(request.id.clone());
        } else if let Some(id) = answered_id(&message) {
            self.subscriptions.remove(id);
            if self.unanswered.remove(id) {
                owed = Some(Arc::clone(&self.undelivered));
            }
        }
        let batch = (self.batch.as_ref().filter(|_| owed.is_some())).map(Batch::join);
        let write = self.output.write(move || output::json(message));
        async move {
            write.await?;
            if let Some(undelivered) = owed {
                undelivered.fetch_sub(1, Ordering::SeqCst);
            }
            if let Some(batch) = batch {
                batch.await;
            }
            Ok(())
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.drain_timer.is_none() {
            let line = self.lines.next().await.unwrap_or_else(|error| {
                tracing::error!(%error, "stdin cannot be read");
                None
            });
            let Some(line) = line else {
                self.batch = None;
                self.drain_timer = Some(Box::pin(sleep(self.drain_limit)));
                break;
            };
            if let Some(message) = self.read(line) {
                self.note(&message);
                return Some(message);
            }
        }
        self.drain().await
    }

    async fn close(&mut self) -> io::Result<()> {
        timeout(CLOSE_LIMIT, self.output.finish()).await?
    }
}
