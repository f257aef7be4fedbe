//! What happens to a request's body around rmcp's service: a call's arguments pass it as text, and a body that cannot be
//! read gets a reply with the request's id.

use crate::Server;
use crate::call::AsText;
use crate::server::split::split;
use crate::server::unreadable::{self, Envelope, Remedy};
use axum::body::{BodyDataStream, Bytes};
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use rmcp::ServerHandler;
use rmcp::model::{CallToolRequestMethod, ClientJsonRpcMessage, JsonObject};
use rmcp::transport::StreamableHttpService;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::sync::Arc;

/// How much of a body that is too large is searched for its id.
const MAX_SEARCHED_BYTES: usize = 256 << 20;

pub(super) struct Endpoint<S> {
    pub(super) server: Server<S>,
    pub(super) rmcp: StreamableHttpService<Server<S>, LocalSessionManager>,
}

impl<S: Send + Sync + 'static> Endpoint<S> {
    pub(super) async fn post(&self, request: Request) -> Response {
        let limit = self.rmcp.config.max_request_body_bytes;
        let (mut parts, body) = request.into_parts();
        let mut rest = body.into_data_stream();
        let mut body = Vec::new();
        while body.len() <= limit {
            match rest.next().await {
                Some(Ok(piece)) => body.extend_from_slice(&piece),
                Some(Err(error)) => {
                    let message = format!("the request's body cannot be read: {error}");
                    return (StatusCode::BAD_REQUEST, message).into_response();
                }
                None => break,
            }
        }
        let mut body = Arc::new(body);
        // Only an answer to a question of the server's may be replaced, so a call's headers need no copy.
        let mut head_of_substitute = None;
        if body.len() <= limit
            && let Some((shortened, as_text)) = self.split_call(&body)
        {
            body = Arc::new(shortened);
            parts.extensions.insert(as_text);
        } else {
            head_of_substitute = Some(parts.clone());
        }

        // rmcp goes first even with a body that it will refuse, as its checks of `Host` and `Origin` come before that.
        let body = Bytes::from(Arc::unwrap_or_clone(body));
        let request = Request::from_parts(parts, body.clone().into());
        let response = self.to_rmcp(request).await;
        let remedy = match response.status() {
            StatusCode::PAYLOAD_TOO_LARGE => {
                let envelope = search_rest(Envelope::of(&body), rest).await;
                envelope.remedy(unreadable::too_large(limit))
            }
            StatusCode::BAD_REQUEST => {
                match serde_json::from_slice::<ClientJsonRpcMessage>(&body) {
                    Ok(_) => return response,
                    Err(fault) => Envelope::of(&body).remedy(unreadable::malformed(&fault)),
                }
            }
            _ => return response,
        };
        match (remedy, head_of_substitute) {
            (Remedy::Reply(json), _) => {
                let headers = [(header::CONTENT_TYPE, "application/json")];
                (response.status(), headers, json).into_response()
            }
            (Remedy::Substitute(error), Some(parts)) => {
                let json = serde_json::to_vec(&error).expect("an error is JSON");
                drop(self.to_rmcp(Request::from_parts(parts, json.into())).await);
                response
            }
            _ => response,
        }
    }

    /// rmcp's future is boxed, as axum copies that of a request several times.
    pub(super) async fn to_rmcp(&self, request: Request) -> Response {
        Box::pin(self.rmcp.handle(request)).await.into_response()
    }

    /// The body without its arguments, and those as text, if it is a `tools/call`.
    fn split_call(&self, body: &Arc<Vec<u8>>) -> Option<(Vec<u8>, AsText)> {
        #[derive(Deserialize)]
        struct CallMessage {
            #[serde(rename = "method")]
            _method: CallToolRequestMethod,
            params: CallParams,
        }
        #[derive(Deserialize)]
        struct CallParams {
            name: String,
            /// It is here so that a second one is refused.
            #[serde(rename = "arguments")]
            _arguments: Option<IgnoredAny>,
        }
        let (rest, as_text) = split(body);
        let CallMessage { params, .. } = serde_json::from_slice(&rest).ok()?;
        // rmcp needs the arguments that it must compare with headers.
        if names_a_header(&self.server.get_tool(&params.name)?.input_schema) {
            return Some((body.to_vec(), AsText::default()));
        }
        Some((rest.into_owned(), as_text))
    }
}

/// Whether a property, at any depth, is also sent as an HTTP header.
fn names_a_header(schema: &JsonObject) -> bool {
    schema.iter().any(|(keyword, value)| {
        keyword == "x-mcp-header" || value.as_object().is_some_and(names_a_header)
    })
}

/// Reads on through a body that is too large. The TypeScript SDK writes the id last.
async fn search_rest(mut envelope: Envelope, mut rest: BodyDataStream) -> Envelope {
    let mut searched = 0;
    while searched < MAX_SEARCHED_BYTES
        && let Some(Ok(piece)) = rest.next().await
    {
        envelope.feed(&piece);
        searched += piece.len();
    }
    envelope
}
