//! Starts an MCP server, and serves on standard input and output those calls of its tools that the gate permits.

mod handler;
mod refusal;

use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::process::{ExitCode, Stdio};

use agent::store::Store;
use rmcp::ServiceExt;
use tokio::process::Command;
use tokio::runtime;

use crate::handler::Proxy;

async fn serve(store: Store, program: &OsStr, arguments: &[OsString]) -> Result<(), Box<dyn Error>> {
    store.prepare()?;
    let mut child = Command::new(program)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .map_err(|error| format!("{} cannot be started: {error}", program.display()))?;
    let pipes = child.stdout.take().zip(child.stdin.take()).ok_or("the server has no pipes")?;
    let server = ().serve(pipes).await?;
    let agent = Proxy::new(store, server.peer().clone()).serve((tokio::io::stdin(), tokio::io::stdout())).await?;
    tokio::select! {
        reason = agent.waiting() => Ok(reason.map(drop)?),
        _ = server.waiting() => Err("the server has stopped".into()),
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let [folder, program, arguments @ ..] = &arguments[..] else {
        return Err("usage: proxy FOLDER SERVER [ARGUMENT]...".into());
    };
    let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(serve(Store::new(folder), program, arguments));
    // A read of standard input cannot be cancelled, and dropping the runtime would wait for it.
    runtime.shutdown_background();
    result
}

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
