//! What staff say, and how far it goes.

use serde_json::json;
use tempfile::tempdir;

use crate::session::{Session, mail, refund, staff};

#[tokio::test]
async fn an_approval_is_for_one_refund_of_one_amount_of_one_order() {
    let folder = tempdir().unwrap();
    let session = Session::start(folder.path()).await;
    session.serve_ann().await;
    let expected = json!({
        "message": "Ask staff to approve this amount for this order.",
        "rule": "large_refund",
        "key": { "order": "A-17", "cents": 25_000 },
        "retry_after_seconds": null,
    });
    assert_eq!(session.refused("refund", refund("A-17", 25_000)).await, expected);

    // The key of the refusal is what staff approve.
    session.staff("approve_refund", expected["key"].clone()).await;
    assert_eq!(session.refused("refund", refund("A-18", 25_000)).await["rule"], "large_refund");
    assert_eq!(session.refused("refund", refund("A-17", 25_001)).await["rule"], "large_refund");
    let address = json!({ "customer": "ann", "address": "1 Mill Lane" });
    assert_eq!(session.refused("change_address", address).await["rule"], "address");
    session.permitted("refund", refund("A-17", 25_000)).await;
    assert_eq!(session.refused("refund", refund("A-17", 25_000)).await, expected);
    assert_eq!(session.kill().await, ["send_code", "look_up_order", "look_up_order", "refund"]);
}

#[tokio::test]
async fn a_code_identifies_one_customer() {
    let folder = tempdir().unwrap();
    let session = Session::start(folder.path()).await;
    session.serve_ann().await;
    let reason = session.refused("look_up_order", json!({ "customer": "bob", "order": "B-2" })).await;
    assert_eq!(reason["rule"], "identified");
}

#[tokio::test]
async fn outside_text_closes_every_address_and_an_approval_opens_one() {
    let folder = tempdir().unwrap();
    let session = Session::start(folder.path()).await;
    session.permitted("send_mail", mail("ann@mail.example")).await;
    session.permitted("read_inbox", json!({})).await;
    assert_eq!(session.refused("send_mail", mail("ann@mail.example")).await["rule"], "tainted");
    session.staff("approve_mail", json!({ "to": "ann@mail.example" })).await;
    assert_eq!(session.refused("send_mail", mail("bob@mail.example")).await["rule"], "tainted");
    session.permitted("send_mail", mail("ann@mail.example")).await;
}

#[tokio::test]
async fn the_agent_cannot_speak_for_staff() {
    let folder = tempdir().unwrap();
    let session = Session::start(folder.path()).await;
    session.staff("freeze", json!({})).await;
    let before = std::fs::read(folder.path().join("state")).unwrap();
    let arguments = json!({ "customer": "ann", "order": "A-17", "cents": 25_000, "address": "here", "to": "there" });
    for event in ["confirm_code", "approve_refund", "approve_address", "approve_mail", "freeze", "resume"] {
        let reason = session.refused(event, arguments.clone()).await;
        assert_eq!(reason["message"], format!("You have no tool named {event:?}."));
    }
    assert_eq!(std::fs::read(folder.path().join("state")).unwrap(), before);
    assert_eq!(session.refused("send_mail", mail("ann@mail.example")).await["rule"], "frozen");
    session.staff("resume", json!({})).await;
    session.permitted("send_mail", mail("ann@mail.example")).await;
    assert_eq!(session.kill().await, ["send_mail"]);
}

#[tokio::test]
async fn staff_are_told_of_their_mistakes() {
    let folder = tempdir().unwrap();
    assert!(staff(folder.path(), "freeze", json!({})).await.unwrap_err().contains("cannot be read"));
    let _session = Session::start(folder.path()).await;
    for (event, arguments, expected) in [
        ("refund", refund("A-17", 1), "must be one of approve_address, "),
        ("approve_refund", json!({ "order": "A-17" }), "'cents'"),
        ("confirm_code", json!({ "customer": "ann" }), "No code is waiting."),
    ] {
        let error = staff(folder.path(), event, arguments).await.unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[tokio::test]
async fn two_proxies_cannot_both_use_one_approval() {
    let folder = tempdir().unwrap();
    let (one, other) = tokio::join!(Session::start(folder.path()), Session::start(folder.path()));
    one.serve_ann().await;
    for _ in 0..5 {
        one.staff("approve_refund", json!({ "order": "A-17", "cents": 10_001 })).await;
        let results =
            tokio::join!(one.call("refund", refund("A-17", 10_001)), other.call("refund", refund("A-17", 10_001)));
        assert_ne!(results.0.is_error, results.1.is_error);
    }
}
