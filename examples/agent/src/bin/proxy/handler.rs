//! What the agent sees: a server with tools, and nothing else.

use agent::gate::{Call, Event};
use agent::store::Store;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, Peer, RoleClient, RoleServer, ServerHandler, ServiceError};
use serde_json::Value;
use tokio::sync::Mutex;
use tokio::task;

use crate::refusal;

pub struct Proxy {
    store: Store,
    server: Peer<RoleClient>,
    /// Calls take turns, so that the server gets them in the order in which the gate permitted them.
    turn: Mutex<()>,
}

impl Proxy {
    pub fn new(store: Store, server: Peer<RoleClient>) -> Self {
        Self { store, server, turn: Mutex::new(()) }
    }

    async fn answer(&self, request: CallToolRequestParams) -> Result<CallToolResult, ErrorData> {
        let _turn = self.turn.lock().await;
        // The server gets the name and the arguments that were judged, and no other part of the request.
        let arguments = request.arguments.unwrap_or_default();
        let forwarded = CallToolRequestParams::new(request.name.clone()).with_arguments(arguments.clone());
        let store = self.store.clone();
        let verdict = task::spawn_blocking(move || judge(&store, &request.name, &arguments.into()));
        match verdict.await.map_err(|error| ErrorData::internal_error(error.to_string(), None))? {
            Ok(()) => self.server.call_tool(forwarded).await.map_err(server_error),
            Err(reason) => Ok(CallToolResult::structured_error(reason)),
        }
    }
}

/// Permits a call and saves that, or gives the reason not to forward it.
fn judge(store: &Store, tool: &str, arguments: &Value) -> Result<(), Value> {
    // `parse` knows no event of the `host` line.
    let call = Call::parse(tool, arguments).map_err(|error| refusal::unreadable(tool, &error))?;
    match store.step(&call) {
        Ok(verdict) => verdict.map_err(|refused| refusal::by_gate(&refused)),
        Err(error) => {
            eprintln!("error: {error}");
            Err(refusal::out_of_order())
        }
    }
}

fn server_error(error: ServiceError) -> ErrorData {
    match error {
        ServiceError::McpError(error) => error,
        error => ErrorData::internal_error(error.to_string(), None),
    }
}

impl ServerHandler for Proxy {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("proxy", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut tools = self.server.list_all_tools().await.map_err(server_error)?;
        tools.retain(|tool| Event::from_name(&tool.name).is_some());
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        // Dropping the answer gives up its turn, and tells the server if that has the call already.
        let answer = context.ct.run_until_cancelled(self.answer(request)).await;
        answer.unwrap_or_else(|| Err(ErrorData::internal_error("the call was cancelled", None))).map(Into::into)
    }
}
