//! Kills, and a disk that lets the proxy down.

use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::tempdir;
use tokio::task::{self, JoinHandle};

use crate::session::{Session, mail, proxy, refund, request};

/// What the rule `mail_rate` permits.
const MAILS: usize = 30;

/// Sends mails in the background, until one is refused or the proxy is gone.
fn keep_mailing(session: &Session<'_>) -> JoinHandle<()> {
    let peer = session.client.peer().clone();
    task::spawn(async move {
        let send = || peer.call_tool(request("send_mail", mail("ann@mail.example")));
        while send().await.is_ok_and(|result| result.is_error == Some(false)) {}
    })
}

/// Uses up the budget, and gives how many mails that took.
async fn remaining_mails(folder: &Path) -> usize {
    let session = Session::start(folder).await;
    keep_mailing(&session).await.unwrap();
    assert_eq!(session.refused("send_mail", mail("ann@mail.example")).await["rule"], "mail_rate");
    session.kill().await.len()
}

#[tokio::test]
async fn an_approval_outlasts_a_kill_and_so_does_its_use() {
    let folder = tempdir().unwrap();
    let session = Session::start(folder.path()).await;
    session.serve_ann().await;
    session.staff("approve_refund", json!({ "order": "A-17", "cents": 25_000 })).await;
    session.kill().await;

    let mut session = Session::start(folder.path()).await;
    let peer = session.client.peer().clone();
    task::spawn(async move { peer.call_tool(request("refund", refund("A-17", 25_000))).await });
    assert_eq!(session.next_forwarded().await.unwrap(), "refund");
    session.kill().await;

    let session = Session::start(folder.path()).await;
    assert_eq!(session.refused("refund", refund("A-17", 25_000)).await["rule"], "large_refund");
}

#[tokio::test]
async fn kills_in_a_stream_of_calls_refill_no_budget() {
    const KILLS: usize = 8;
    let folder = tempdir().unwrap();
    let mut sent = 0;
    for kill in 0..KILLS {
        let mut session = Session::start(folder.path()).await;
        let mailing = keep_mailing(&session);
        // Every other kill is aimed at a save, and the rest at a call that the shop has just got.
        if kill % 2 == 0 {
            while !folder.path().join("draft").exists() && !mailing.is_finished() {
                task::yield_now().await;
            }
        } else {
            tokio::select! {
                tool = session.next_forwarded() => sent += usize::from(tool.is_some()),
                _ = mailing => {}
            }
        }
        sent += session.kill().await.len();
    }
    sent += remaining_mails(folder.path()).await;
    // A kill may waste the one call that was saved and not yet forwarded.
    assert!((MAILS - KILLS..=MAILS).contains(&sent), "{sent}");
}

#[tokio::test]
async fn a_call_that_cannot_be_saved_is_neither_forwarded_nor_counted() {
    let folder = tempdir().unwrap();
    let session = Session::start(folder.path()).await;
    let draft = folder.path().join("draft");
    fs::create_dir(&draft).unwrap();
    let reason = session.refused("send_mail", mail("ann@mail.example")).await;
    assert!(reason["message"].as_str().unwrap().contains("out of order"));
    assert!(session.kill().await.is_empty());

    fs::remove_dir(&draft).unwrap();
    fs::write(&draft, "half a save").unwrap();
    assert_eq!(remaining_mails(folder.path()).await, MAILS);
}

#[tokio::test]
async fn a_damaged_state_stops_all_calls_and_is_left_alone() {
    let folder = tempdir().unwrap();
    let session = Session::start(folder.path()).await;
    session.permitted("read_inbox", json!({})).await;
    let path = folder.path().join("state");
    let intact = fs::read(&path).unwrap();
    let flipped = |at: usize| {
        let mut bytes = intact.clone();
        bytes[at] ^= 1;
        bytes
    };
    for damaged in [flipped(5), flipped(intact.len() - 6), intact[..intact.len() - 1].to_vec(), Vec::new()] {
        fs::write(&path, &damaged).unwrap();
        session.refused("read_inbox", json!({})).await;
        let restart = proxy(folder.path()).output().await.unwrap();
        assert!(!restart.status.success());
        assert!(restart.stderr.starts_with(b"error: the state cannot be restored"));
        assert_eq!(fs::read(&path).unwrap(), damaged);
    }
    fs::remove_file(&path).unwrap();
    session.refused("read_inbox", json!({})).await;
    assert_eq!(session.kill().await, ["read_inbox"]);
}
