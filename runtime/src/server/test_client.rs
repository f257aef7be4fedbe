//! Calls and listings without a transport, for unit tests.

use super::Server;
use crate::call::loopback::Loopback;
use crate::forward::Request;
use crate::pages;
use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, Extensions, Tool};
use rmcp::{ErrorData, ServerHandler};
use serde_json::Value;
use std::fmt;

/// A client for unit tests, which [`Server::test_client`] makes. It needs a tokio runtime, but no transport.
///
/// Its requests pass `visible`, the hooks and every check. Progress goes nowhere.
#[must_use]
pub struct TestClient<S> {
    server: Server<S>,
    /// What a transport would add to each request.
    extensions: Extensions,
}

impl<S: Send + Sync + 'static> Server<S> {
    /// A client for unit tests that need more than [`call`](Self::call), such as HTTP headers.
    pub fn test_client(&self) -> TestClient<S> {
        TestClient {
            server: self.clone(),
            extensions: Extensions::new(),
        }
    }

    /// Calls a tool through the checks that a client's call passes, but without a transport. It is for unit tests.
    ///
    /// Null stands for no arguments. Progress goes nowhere, and a request to the client fails.
    ///
    /// # Errors
    ///
    /// Where a client would get a protocol error, as for an unknown tool. A failed call is `Ok`, with `is_error` set.
    pub async fn call(&self, name: &str, arguments: Value) -> Result<CallToolResult, ErrorData> {
        self.test_client().call(name, arguments).await
    }
}

impl<S: Send + Sync + 'static> TestClient<S> {
    /// Sends this HTTP header with each request.
    ///
    /// # Panics
    ///
    /// If HTTP does not allow the name or the value.
    #[cfg(feature = "http")]
    #[track_caller]
    pub fn header(mut self, name: &str, value: &str) -> Self {
        let (Ok(header), Ok(value)) = (name.parse::<axum::http::HeaderName>(), value.parse())
        else {
            panic!("the name or the value of the header {name:?} is not valid in HTTP");
        };
        self.http_request().headers.append(header, value);
        self
    }

    /// Adds a value to the extensions of each HTTP request, as axum middleware does with a user that it has recognised.
    #[cfg(feature = "http")]
    pub fn extension(mut self, value: impl Clone + Send + Sync + 'static) -> Self {
        self.http_request().extensions.insert(value);
        self
    }

    #[cfg(feature = "http")]
    fn http_request(&mut self) -> &mut axum::http::request::Parts {
        self.extensions.get_or_insert_with(|| {
            let (mut parts, ()) = axum::http::Request::new(()).into_parts();
            parts.method = axum::http::Method::POST;
            parts
        })
    }

    /// Answers the [question](crate::CallContext::ask) `key` in each call, with what a user would enter in its form.
    ///
    /// If a handler asks one key several times, give its answers in order. The handler runs only once.
    #[cfg(feature = "ask")]
    pub fn answer(mut self, key: &str, answer: Value) -> Self {
        self.answers().push(key, Some(answer));
        self
    }

    /// Declines the question `key`, in place of an [`answer`](Self::answer).
    #[cfg(feature = "ask")]
    pub fn decline(mut self, key: &str) -> Self {
        self.answers().push(key, None);
        self
    }

    #[cfg(feature = "ask")]
    fn answers(&mut self) -> &mut crate::ask::TestAnswers {
        self.extensions.get_or_insert_default()
    }

    /// The tools that this client sees, of every page.
    ///
    /// # Errors
    ///
    /// Where a client would get a protocol error.
    pub async fn list_tools(&self) -> Result<Vec<Tool>, ErrorData> {
        let loopback = Loopback::start();
        Ok(pages::all(|page| self.server.list_tools(page, self.request(&loopback))).await?)
    }

    /// Calls a tool. Null stands for no arguments.
    ///
    /// # Errors
    ///
    /// Where a client would get a protocol error, as for an unknown tool. A failed call is `Ok`, with `is_error` set.
    pub async fn call(&self, name: &str, arguments: Value) -> Result<CallToolResult, ErrorData> {
        let arguments = match arguments {
            Value::Null => None,
            Value::Object(members) => Some(members),
            _ => {
                let message = "the arguments must be an object";
                return Err(ErrorData::invalid_params(message, None));
            }
        };
        let loopback = Loopback::start();
        let mut params = CallToolRequestParams::new(name.to_owned());
        params.arguments = arguments;
        let request = self.request(&loopback);
        match self.server.call_tool(params, request).await? {
            CallToolResponse::Complete(result) => Ok(result),
            _ => {
                let message =
                    "the tool answered with a question or a task, which needs a real client";
                Err(ErrorData::invalid_request(message, None))
            }
        }
    }

    fn request(&self, loopback: &Loopback) -> Request {
        let mut request = loopback.context();
        request.extensions = self.extensions.clone();
        request
    }
}

impl<S> fmt::Debug for TestClient<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TestClient")
            .field("server", &self.server)
            .finish_non_exhaustive()
    }
}
