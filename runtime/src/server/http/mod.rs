//! Streamable HTTP: on a port of its own, or mounted in an axum application.

mod post;

use super::{ServeError, Server};
use crate::call::packed;
use crate::{CallContext, DefinitionError};
use axum::Router;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use axum::response::Response;
use axum::routing::{MethodRouter, any};
use axum::serve::{ListenerExt, TapIo};
use futures_util::TryStreamExt;
use post::Endpoint;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use std::net::SocketAddr;
use std::sync::Arc;
use tokio::net::{TcpListener, TcpStream};

const PATH: &str = "/mcp";

/// A server that is listening, and answers once [`serve`](Self::serve) runs.
#[derive(Debug)]
#[must_use]
pub struct HttpServer {
    listener: TapIo<TcpListener, fn(&mut TcpStream)>,
    address: SocketAddr,
    router: Router,
}

impl<S: Send + Sync + 'static> Server<S> {
    /// Serves Streamable HTTP at `/mcp` on `address`, as [`bind_http`](Self::bind_http) reads it.
    ///
    /// # Errors
    ///
    /// If clients could not use a tool, or the address is malformed or in use.
    pub async fn serve_http(self, address: impl ToString) -> Result<(), ServeError> {
        self.bind_http(address).await?.serve().await
    }

    /// Listens on `address`: a port alone, which means loopback, or `HOST:PORT`. Port 0 picks a free one.
    ///
    /// Requests must name loopback or that host in `Host`, and a browser's must come from a page on loopback. There is
    /// no authentication. For other names, or middleware, use [`http_service_with`](Self::http_service_with).
    ///
    /// # Errors
    ///
    /// If clients could not use a tool, or the address is malformed or in use.
    pub async fn bind_http(self, address: impl ToString) -> Result<HttpServer, ServeError> {
        self.catalog()?;
        let given = address.to_string();
        let (host, port) = given.rsplit_once(':').unwrap_or(("", &given));
        let host = if host.is_empty() { "127.0.0.1" } else { host };
        let bound = TcpListener::bind(format!("{host}:{port}"))
            .await
            .and_then(|listener| Ok((listener.local_addr()?, listener)));
        let (address, listener) = bound.map_err(|source| ServeError::Listen {
            address: given.clone(),
            source,
        })?;

        let mut config = loopback_config();
        config.allowed_hosts.extend([
            host.trim_matches(['[', ']']).to_owned(),
            address.ip().to_string(),
        ]);
        let router = Router::new().nest_service(PATH, self.http_endpoint(config));
        Ok(HttpServer {
            listener: listener.tap_io(send_without_delay),
            address,
            router,
        })
    }

    /// A service for `axum::Router::nest_service`, which answers requests that name loopback in `Host`.
    ///
    /// Set `TCP_NODELAY` on the application's connections, with `axum::serve::ListenerExt::tap_io`. Without it, each call
    /// in a session waits about 40 ms.
    ///
    /// # Errors
    ///
    /// If clients could not use a tool.
    pub fn http_service(self) -> Result<Router, DefinitionError> {
        self.http_service_with(loopback_config())
    }

    /// [`http_service`](Self::http_service) with rmcp's settings, such as the allowed hosts and origins.
    ///
    /// A request with an `Origin`, which is a browser's, gets 403 unless `config` allows that origin. rmcp's
    /// `disable_allowed_origins` cannot be told from its default, so only
    /// [`allow_any_origin`](Self::allow_any_origin) turns the check off.
    ///
    /// # Errors
    ///
    /// If clients could not use a tool.
    pub fn http_service_with(
        self,
        config: StreamableHttpServerConfig,
    ) -> Result<Router, DefinitionError> {
        self.catalog()?;
        Ok(Router::new().fallback_service(self.http_endpoint(config)))
    }

    fn http_endpoint(self, config: StreamableHttpServerConfig) -> MethodRouter {
        let config = if self.shared.allows_any_origin {
            config.disable_allowed_origins()
        } else {
            config.enforce_origin_validation()
        };
        let endpoint = Arc::new(Endpoint {
            server: self.clone(),
            rmcp: StreamableHttpService::new(
                move || Ok(self.clone()),
                LocalSessionManager::default().into(),
                config,
            ),
        });
        any(move |request| respond(endpoint, request))
    }

    /// Lets a page of any website call this server from a visitor's browser, by not checking `Origin`.
    ///
    /// The specification requires the check. Turn it off only where a proxy makes it, or every request needs a token.
    pub fn allow_any_origin(mut self) -> Self {
        self.edit().allows_any_origin = true;
        self
    }
}

impl CallContext {
    /// The value of an HTTP header of the call. There is none over stdio, or if the value is not visible ASCII.
    ///
    /// The whole request is the [`extension`](Self::extension) of type `axum::http::request::Parts`.
    pub fn header(&self, name: &str) -> Option<&str> {
        let parts = self.request().extensions.get::<Parts>()?;
        parts.headers.get(name)?.to_str().ok()
    }
}

async fn respond<S: Send + Sync + 'static>(
    endpoint: Arc<Endpoint<S>>,
    request: Request,
) -> Response {
    let method = request.method().clone();
    if method == Method::POST {
        return with_data(endpoint.post(request).await).await;
    }
    let mut response = endpoint.to_rmcp(request).await;
    // rmcp answers the end of a session with 202, which the Python client logs as a failure.
    if method == Method::DELETE && response.status() == StatusCode::ACCEPTED {
        *response.status_mut() = StatusCode::NO_CONTENT;
    }
    // A client that has lost a stream gets its results with a `GET`.
    with_data(response).await
}

/// Puts the data of each packed result in its place. rmcp writes each message as one piece of the body.
async fn with_data(response: Response) -> Response {
    let unpack = |piece: Bytes| packed::unpack_message(&piece).map_or(piece, Bytes::from);
    let (parts, body) = response.into_parts();
    let body = if body.size_hint().exact().is_some() {
        // A body that is whole keeps a length.
        let whole = axum::body::to_bytes(body, usize::MAX).await;
        Body::from(unpack(whole.unwrap_or_default()))
    } else {
        Body::from_stream(body.into_data_stream().map_ok(unpack))
    };
    Response::from_parts(parts, body)
}

/// A reply in a session is several small writes, and each would wait for the client's delayed acknowledgement.
fn send_without_delay(connection: &mut TcpStream) {
    if let Err(error) = connection.set_nodelay(true) {
        tracing::debug!(%error, "a connection keeps its delay");
    }
}

/// rmcp's defaults, which allow only loopback in `Host`, with the pages of loopback as the allowed origins.
fn loopback_config() -> StreamableHttpServerConfig {
    let origins = ["localhost", "127.0.0.1", "[::1]"]
        .map(|host| ["http", "https"].map(|scheme| format!("{scheme}://{host}:*")));
    StreamableHttpServerConfig::default().with_allowed_origins(origins.into_iter().flatten())
}

impl HttpServer {
    /// The URL to give a client.
    pub fn url(&self) -> String {
        format!("http://{}{PATH}", self.address)
    }

    /// Answers requests until the future is dropped.
    ///
    /// # Errors
    ///
    /// If the listener fails.
    pub async fn serve(self) -> Result<(), ServeError> {
        axum::serve(self.listener, self.router)
            .await
            .map_err(|error| ServeError::Connection(error.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Tools;
    use axum::serve::Listener;

    #[tokio::test]
    async fn connections_send_without_delay() {
        let server = Server::new((), Tools::__of_package(None, None));
        let mut listening = server.bind_http(0).await.unwrap();
        let client = TcpStream::connect(listening.address).await.unwrap();
        let (connection, _) = listening.listener.accept().await;
        assert!(connection.nodelay().unwrap());
        assert!(
            !client.nodelay().unwrap(),
            "the system's default is to delay"
        );
    }
}
