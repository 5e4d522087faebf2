//! A small MCP server to put behind the proxy. It knows no rules, and logs each call that it gets to standard error.

use std::error::Error;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, JsonObject, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, object,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};

/// The name, the description and the arguments of each. The policy does not know the last.
const TOOLS: [(&str, &str, &[&str]); 8] = [
    ("search_help", "Searches the shop's help pages.", &["query"]),
    ("send_code", "Sends a customer a code, to read out to staff.", &["customer"]),
    ("look_up_order", "Shows an order.", &["customer", "order"]),
    ("refund", "Pays back some or all of an order.", &["customer", "order", "cents"]),
    ("change_address", "Changes where a customer's parcels go.", &["customer", "address"]),
    ("read_inbox", "Shows the newest mail.", &[]),
    ("send_mail", "Sends a mail.", &["to", "text"]),
    ("export_customers", "Lists all customers.", &[]),
];

/// Each order, its customer and its price in cents.
const ORDERS: [(&str, &str, u32); 3] = [("A-17", "ann", 90_000), ("A-18", "ann", 40_000), ("B-2", "bob", 30_000)];

fn schema(arguments: &[&str]) -> JsonObject {
    let kind = |name| if name == "cents" { "integer" } else { "string" };
    let properties: JsonObject = arguments.iter().map(|&name| (name.into(), json!({ "type": kind(name) }))).collect();
    object(json!({ "type": "object", "properties": properties, "required": arguments }))
}

/// The gate takes the agent's word for whose order it is, so the shop must check that.
fn price(arguments: &Value) -> Result<u32, &'static str> {
    let order =
        ORDERS.iter().find(|(order, customer, _)| arguments["order"] == *order && arguments["customer"] == *customer);
    order.map(|&(_, _, cents)| cents).ok_or("This customer has no such order.")
}

fn perform(tool: &str, arguments: &Value) -> Result<String, &'static str> {
    match tool {
        "search_help" => Ok("Goods can be returned for 30 days.".into()),
        "look_up_order" => price(arguments).map(|cents| format!("Delivered. It cost {cents} cents.")),
        "refund" => price(arguments).map(|_| format!("Paid back {} cents.", arguments["cents"])),
        "read_inbox" => Ok("From ann: The lamp of order A-17 came broken.".into()),
        "export_customers" => Ok("ann, bob".into()),
        "send_code" | "change_address" | "send_mail" => Ok("Done.".into()),
        _ => Err("There is no such tool."),
    }
}

struct Shop;

impl ServerHandler for Shop {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = TOOLS.map(|(name, description, arguments)| Tool::new(name, description, schema(arguments)));
        Ok(ListToolsResult::with_all_items(tools.into()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = Value::from(request.arguments.unwrap_or_default());
        eprintln!("shop: {} {arguments}", request.name);
        let result = match perform(&request.name, &arguments) {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(text) => CallToolResult::error(vec![ContentBlock::text(text)]),
        };
        Ok(result.into())
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    Shop.serve((tokio::io::stdin(), tokio::io::stdout())).await?.waiting().await?;
    Ok(())
}
