//! What a handler knows of its request.

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;

/// Progress, cancellation and rmcp's context, for one call.
#[derive(Clone, Debug)]
pub struct CallContext {
    request: RequestContext<RoleServer>,
}

impl CallContext {
    pub(crate) fn new(request: RequestContext<RoleServer>) -> Self {
        Self { request }
    }

    /// Tells the client that `done` of `total` is done. `done` should grow from one report to the next.
    ///
    /// It does nothing if the client did not ask for progress or is gone, or if `done` is not finite.
    pub async fn progress(&self, done: f64, total: Option<f64>) {
        self.report(done, total, None).await;
    }

    /// [`progress`](Self::progress), with a message for the user.
    pub async fn progress_with_message(
        &self,
        done: f64,
        total: Option<f64>,
        message: impl Into<String>,
    ) {
        self.report(done, total, Some(message.into())).await;
    }

    async fn report(&self, done: f64, total: Option<f64>, message: Option<String>) {
        let Some(token) = self
            .request
            .meta
            .get_progress_token()
            .filter(|_| done.is_finite() && !self.is_cancelled())
        else {
            return;
        };
        let mut progress = ProgressNotificationParam::new(token, done);
        progress.total = total.filter(|total| total.is_finite());
        progress.message = message;
        if let Err(error) = self.request.peer.notify_progress(progress).await {
            tracing::debug!(%error, "progress was not delivered");
        }
    }

    /// Whether the client has cancelled the call. A handler runs on until it looks, so it can stop at a safe point.
    pub fn is_cancelled(&self) -> bool {
        self.request.ct.is_cancelled()
    }

    /// Completes when the client cancels the call; for use in `tokio::select!`.
    pub async fn cancelled(&self) {
        self.request.ct.cancelled().await;
    }

    /// rmcp's context: the peer, the request's id and `_meta`, and over HTTP its headers, in `extensions`.
    pub fn request(&self) -> &RequestContext<RoleServer> {
        &self.request
    }
}
