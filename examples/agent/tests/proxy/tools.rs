//! What is forwarded, and what comes back.

use std::fs::File;

use rmcp::model::CallToolRequest;
use rmcp::service::PeerRequestOptions;
use serde_json::json;
use tempfile::tempdir;

use crate::session::{Session, refund, request};

#[tokio::test]
async fn only_the_policys_tools_are_offered() {
    let folder = tempdir().unwrap();
    let session = Session::start(folder.path()).await;
    let tools = session.client.list_all_tools().await.unwrap();
    let names: Vec<&str> = tools.iter().map(|tool| &*tool.name).collect();
    assert_eq!(
        names,
        ["search_help", "send_code", "look_up_order", "refund", "change_address", "read_inbox", "send_mail"]
    );
    assert_eq!(tools[3].input_schema["required"], json!(["customer", "order", "cents"]));

    let reason = session.refused("export_customers", json!({})).await;
    assert_eq!(reason["message"], r#"You have no tool named "export_customers"."#);
    session.permitted("search_help", json!({ "query": "returns" })).await;
    assert_eq!(session.kill().await, ["search_help"]);
}

#[tokio::test]
async fn the_shops_answers_and_errors_come_back() {
    let folder = tempdir().unwrap();
    let session = Session::start(folder.path()).await;
    session.serve_ann().await;
    let paid = session.call("refund", refund("A-17", 500)).await;
    assert_eq!(paid.content[0].as_text().unwrap().text, "Paid back 500 cents.");
    let failed = session.call("look_up_order", json!({ "customer": "ann", "order": "B-2" })).await;
    assert_eq!(failed.is_error, Some(true));
    assert_eq!(failed.content[0].as_text().unwrap().text, "This customer has no such order.");
    assert!(session.close().await);
}

#[tokio::test]
async fn a_refusal_has_the_message_the_key_and_the_time_to_retry() {
    let folder = tempdir().unwrap();
    let session = Session::start(folder.path()).await;
    for _ in 0..3 {
        session.permitted("send_code", json!({ "customer": "ann" })).await;
    }
    let result = session.call("send_code", json!({ "customer": "ann" })).await;
    let reason = result.structured_content.unwrap();
    assert_eq!(reason["message"], "This customer has had three codes in an hour.");
    assert_eq!(reason["rule"], "codes");
    assert_eq!(reason["key"], json!({ "customer": "ann" }));
    assert!((1..=3601).contains(&reason["retry_after_seconds"].as_u64().unwrap()));
    // Some clients show a model only the text.
    assert_eq!(result.content[0].as_text().unwrap().text, reason.to_string());

    session.permitted("send_code", json!({ "customer": "bob" })).await;
    assert_eq!(session.kill().await.len(), 4);
}

#[tokio::test]
async fn a_bad_argument_is_named_and_not_forwarded() {
    let folder = tempdir().unwrap();
    let session = Session::start(folder.path()).await;
    session.serve_ann().await;
    for (name, arguments) in [
        ("'cents'", json!({ "customer": "ann", "order": "A-17" })),
        ("'cents'", json!({ "customer": "ann", "order": "A-17", "cents": "500" })),
        ("'cents'", json!({ "customer": "ann", "order": "A-17", "cents": -500 })),
        ("'order'", refund(&"A".repeat(25), 500)),
    ] {
        let reason = session.refused("refund", arguments).await;
        assert!(reason["message"].as_str().unwrap().contains(name), "{reason}");
    }
    assert!(!session.kill().await.contains(&"refund".into()));
}

#[tokio::test]
async fn a_large_refund_cannot_be_paid_in_small_parts() {
    let folder = tempdir().unwrap();
    let session = Session::start(folder.path()).await;
    session.serve_ann().await;
    session.permitted("refund", refund("A-17", 9000)).await;
    assert_eq!(session.refused("refund", refund("A-17", 1001)).await["rule"], "small_refunds");
    session.permitted("refund", refund("A-17", 1000)).await;
    session.permitted("refund", refund("A-18", 9000)).await;
}

#[tokio::test]
async fn a_call_that_is_cancelled_while_it_waits_is_not_forwarded() {
    let folder = tempdir().unwrap();
    let session = Session::start(folder.path()).await;
    let lock = File::create(folder.path().join("lock")).unwrap();
    lock.lock().unwrap();
    let call = CallToolRequest::new(request("read_inbox", json!({})));
    let waiting = session.client.send_cancellable_request(call.into(), PeerRequestOptions::no_options()).await;
    waiting.unwrap().cancel(None).await.unwrap();
    // Once this is answered, the proxy has read all that came before it.
    session.client.list_all_tools().await.unwrap();
    lock.unlock().unwrap();
    session.permitted("search_help", json!({ "query": "returns" })).await;
    assert_eq!(session.kill().await, ["search_help"]);
}
