//! Time between one call and the next, when no process need be running.

use std::path::Path;
use std::time::{Duration, SystemTime};

use agent::gate::{Call, Rule};
use agent::store::Store;
use tempfile::tempdir;

const CODE: Call<'static> = Call::SendCode { customer: "ann" };

/// The store, on a clock that stands at this minute.
fn at<const MINUTE: u64>(folder: &Path) -> Store {
    Store::new(folder).with_clock(|| SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000 + MINUTE * 60))
}

#[test]
fn a_window_goes_on_while_nothing_runs() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    at::<0>(folder).prepare().unwrap();
    at::<0>(folder).step(&CODE).unwrap().unwrap();
    let confirm = Call::ConfirmCode { customer: "ann" };
    assert_eq!(at::<11>(folder).step(&confirm).unwrap().unwrap_err().rule(), Some(Rule::FreshCode));

    at::<20>(folder).step(&CODE).unwrap().unwrap();
    at::<30>(folder).step(&confirm).unwrap().unwrap();
    at::<30>(folder).step(&CODE).unwrap().unwrap();
    let refusal = at::<45>(folder).step(&CODE).unwrap().unwrap_err();
    assert_eq!(refusal.retry_after().unwrap().as_secs(), 15 * 60);
    at::<61>(folder).step(&CODE).unwrap().unwrap();
}

#[test]
fn a_clock_that_is_set_back_and_forth_ends_no_window() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    at::<100>(folder).prepare().unwrap();
    at::<100>(folder).step(&CODE).unwrap().unwrap();
    at::<0>(folder).step(&CODE).unwrap().unwrap();
    at::<0>(folder).step(&CODE).unwrap().unwrap();
    let refusal = at::<100>(folder).step(&CODE).unwrap().unwrap_err();
    assert_eq!(refusal.retry_after().unwrap().as_secs(), 60 * 60);
}
