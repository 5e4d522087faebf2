//! Today's proxy on the state of the first release, whose budget was 2,000.00 and which had no rule `moved`.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use agent::record::Record;
use serde_json::json;
use tempfile::tempdir;

use crate::session::{Session, mail, refund};

/// Saved after these, all at one time: Ann was identified, both her orders were looked up, 800.00 of A-17 were approved
/// and paid back, 150.00 of A-18 were approved, and the inbox was read.
const SNAPSHOT: &[u8] = include_bytes!("../../v1.snapshot");

async fn start_after(folder: &Path, downtime: Duration) -> Session<'_> {
    let saved_at = SystemTime::UNIX_EPOCH.elapsed().unwrap().saturating_sub(downtime);
    fs::write(folder.join("state"), Record { saved_at, snapshot: SNAPSHOT }.to_bytes()).unwrap();
    Session::start(folder).await
}

#[tokio::test]
async fn approvals_bans_and_sums_carry_over() {
    let folder = tempdir().unwrap();
    let session = start_after(folder.path(), Duration::ZERO).await;
    assert_eq!(session.refused("send_mail", mail("ann@mail.example")).await["rule"], "tainted");
    assert_eq!(session.refused("refund", refund("A-17", 80_000)).await["rule"], "large_refund");
    session.permitted("refund", refund("A-18", 15_000)).await;
    session.kill().await;

    // The state is in today's format now, and what the first release paid counts against today's limit.
    let session = Session::start(folder.path()).await;
    assert_eq!(session.refused("refund", refund("A-18", 5001)).await["rule"], "budget");
    session.permitted("refund", refund("A-18", 5000)).await;
}

#[tokio::test]
async fn an_upgrade_renews_no_window() {
    let folder = tempdir().unwrap();
    let session = start_after(folder.path(), Duration::from_secs(60 * 60)).await;
    assert_eq!(session.refused("refund", refund("A-18", 15_000)).await["rule"], "identified");
    session.serve_ann().await;
    assert_eq!(session.refused("refund", refund("A-18", 15_000)).await["rule"], "large_refund");

    session.staff("approve_refund", json!({ "order": "A-18", "cents": 30_000 })).await;
    let reason = session.refused("refund", refund("A-18", 30_000)).await;
    assert_eq!(reason["rule"], "budget");
    assert!(reason["retry_after_seconds"].as_u64().unwrap() <= 23 * 60 * 60 + 1);
}

#[tokio::test]
async fn the_new_rule_is_enforced() {
    let folder = tempdir().unwrap();
    let session = start_after(folder.path(), Duration::ZERO).await;
    let address = json!({ "customer": "ann", "address": "1 Mill Lane" });
    session.staff("approve_address", address.clone()).await;
    session.permitted("change_address", address).await;
    assert_eq!(session.refused("refund", refund("A-18", 15_000)).await["rule"], "moved");
}
