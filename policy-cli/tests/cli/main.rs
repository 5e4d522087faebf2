//! The `policy` command, seen from outside. `INSTA_UPDATE=always` rewrites the snapshots.

mod audit;
mod audit_model;
mod check;
mod diff;
mod docs;
mod drivers;
mod eval;
mod exports;
mod faults;
mod gate_versions;
mod import;
mod logs;
mod manifest;
mod run;
mod session;
mod statecharts;
mod streams;
mod systems;
#[cfg(unix)]
mod terminal;
mod timers;
mod trust;
