//! Serves every supported shape over stdio or, with `--http`, on a free port.

#[tokio::main]
async fn main() -> Result<(), tooldef::ServeError> {
    let server = tooldef_tests::shapes::server();
    if !std::env::args().any(|argument| argument == "--http") {
        return server.serve_stdio().await;
    }
    let listening = server.bind_http(0).await?;
    println!("{}", listening.url());
    listening.serve().await
}
