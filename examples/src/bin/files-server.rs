//! Serves one directory, read-only, over stdio or HTTP.

use clap::Parser;
use std::path::PathBuf;
use std::process::ExitCode;
use tooldef::ServeError;
use tooldef_examples::files::{self, Root};

/// A read-only MCP file server. No path can leave DIR.
#[derive(Parser)]
#[command(name = "files-server", version)]
struct Args {
    /// The directory to serve
    dir: PathBuf,
    /// Serve Streamable HTTP at this port on loopback, or at HOST:PORT, and print the URL
    #[arg(long, value_name = "ADDRESS")]
    http: Option<String>,
}

#[tokio::main]
async fn main() -> ExitCode {
    let Args { dir, http } = Args::parse();
    let failure = match Root::open(&dir) {
        Ok(root) => match serve(root, http).await {
            Ok(()) => return ExitCode::SUCCESS,
            Err(error) => format!("{error:?}"),
        },
        Err(error) => format!(
            "cannot serve `{}`: {error}; give a directory that exists and can be read",
            dir.display()
        ),
    };
    eprintln!("error: {failure}");
    ExitCode::from(2)
}

async fn serve(root: Root, http: Option<String>) -> Result<(), ServeError> {
    let server = files::server(root);
    let Some(address) = http else {
        return server.serve_stdio().await;
    };
    let listening = server.bind_http(address).await?;
    println!("{}", listening.url());
    listening.serve().await
}
