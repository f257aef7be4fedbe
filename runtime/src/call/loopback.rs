//! A request context for calls that have no client. rmcp makes a `Peer` only for a running service.

use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::service::{RequestContext, RunningService, serve_directly};
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServerHandler};
use std::future::{pending, ready};
use std::io;

/// A connection to nobody: notifications vanish, and requests fail at once. It ends when dropped.
pub(crate) struct Loopback(RunningService<RoleServer, Nobody>);

impl Loopback {
    /// Needs a tokio runtime.
    // Inlined so that only the crates that call it pay for compiling another service loop.
    #[inline]
    pub(crate) fn start() -> Self {
        Self(serve_directly(Nobody, Nobody, None))
    }

    #[inline]
    pub(crate) fn context(&self) -> RequestContext<RoleServer> {
        RequestContext::new(RequestId::Number(0), self.0.peer().clone())
    }
}

struct Nobody;

impl ServerHandler for Nobody {}

impl Transport<RoleServer> for Nobody {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        ready(match message {
            ServerJsonRpcMessage::Request(_) => {
                Err(io::Error::other("this call has no client to ask"))
            }
            _ => Ok(()),
        })
    }

    fn receive(&mut self) -> impl Future<Output = Option<ClientJsonRpcMessage>> + Send {
        pending()
    }

    fn close(&mut self) -> impl Future<Output = io::Result<()>> + Send {
        ready(Ok(()))
    }
}
