//! One life of the proxy, as the agent and staff see it.

use std::path::Path;
use std::process::Stdio;

use rmcp::model::{CallToolRequestParams, CallToolResult, object};
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader, Lines};
use tokio::process::{Child, ChildStderr, Command};

pub struct Session<'a> {
    pub client: RunningService<RoleClient, ()>,
    folder: &'a Path,
    proxy: Child,
    /// The standard error of the proxy and the shop. It ends when both have.
    log: Lines<BufReader<ChildStderr>>,
}

impl<'a> Session<'a> {
    pub async fn start(folder: &'a Path) -> Self {
        let mut proxy = proxy(folder).stdin(Stdio::piped()).spawn().unwrap();
        let client = ().serve((proxy.stdout.take().unwrap(), proxy.stdin.take().unwrap())).await.unwrap();
        let log = BufReader::new(proxy.stderr.take().unwrap()).lines();
        Self { client, folder, proxy, log }
    }

    pub async fn call(&self, tool: &'static str, arguments: Value) -> CallToolResult {
        self.client.call_tool(request(tool, arguments)).await.unwrap()
    }

    pub async fn permitted(&self, tool: &'static str, arguments: Value) {
        let result = self.call(tool, arguments).await;
        assert_eq!(result.is_error, Some(false), "{tool}: {result:?}");
    }

    /// Gives the reason.
    pub async fn refused(&self, tool: &'static str, arguments: Value) -> Value {
        let result = self.call(tool, arguments).await;
        assert_eq!(result.is_error, Some(true), "{tool}: {result:?}");
        result.structured_content.unwrap()
    }

    pub async fn staff(&self, event: &str, arguments: Value) {
        staff(self.folder, event, arguments).await.unwrap();
    }

    /// Does all that must come before a refund of Ann's orders.
    pub async fn serve_ann(&self) {
        self.permitted("send_code", json!({ "customer": "ann" })).await;
        self.staff("confirm_code", json!({ "customer": "ann" })).await;
        for order in ["A-17", "A-18"] {
            self.permitted("look_up_order", json!({ "customer": "ann", "order": order })).await;
        }
    }

    /// Waits for the next call that the shop gets, and gives its tool. There is none once the shop has ended.
    pub async fn next_forwarded(&mut self) -> Option<String> {
        loop {
            let line = self.log.next_line().await.unwrap()?;
            if let Some(call) = line.strip_prefix("shop: ") {
                return call.split(' ').next().map(str::to_owned);
            }
        }
    }

    /// Kills the proxy with no warning, and gives the tools of the shop's remaining calls.
    pub async fn kill(mut self) -> Vec<String> {
        self.proxy.kill().await.unwrap();
        let mut tools = Vec::new();
        while let Some(tool) = self.next_forwarded().await {
            tools.push(tool);
        }
        tools
    }

    /// Hangs up, and says whether the proxy then ends well.
    pub async fn close(mut self) -> bool {
        self.client.close().await.unwrap();
        self.proxy.wait().await.unwrap().success()
    }
}

pub fn proxy(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_proxy"));
    command.arg(folder).arg(env!("CARGO_BIN_EXE_shop"));
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    command
}

/// Runs the staff's command. The error is what it printed.
pub async fn staff(folder: &Path, event: &str, arguments: Value) -> Result<(), String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_staff"));
    let output = command.arg(folder).args([event, &arguments.to_string()]).output().await.unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stderr).unwrap()) }
}

pub fn request(tool: &'static str, arguments: Value) -> CallToolRequestParams {
    CallToolRequestParams::new(tool).with_arguments(object(arguments))
}

/// The arguments of a refund to Ann.
pub fn refund(order: &str, cents: u32) -> Value {
    json!({ "customer": "ann", "order": order, "cents": cents })
}

pub fn mail(to: &str) -> Value {
    json!({ "to": to, "text": "Hello" })
}
