//! Serves the tool `echo` over stdio.

#[tokio::main]
async fn main() -> Result<(), tooldef::ServeError> {
    tooldef_examples::echo::server().serve_stdio().await
}
