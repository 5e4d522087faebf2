//! Statecharts, through the public API. `STATECHART_SEEDS=N` tries N random ones in each test.

mod agreement;
mod changes;
mod held_up;
mod language;
mod limits;
mod locks;
mod migration;
#[expect(dead_code, reason = "only generated code tells which timers a step started")]
mod model;
mod properties;
#[path = "../policy/runner_model.rs"]
mod runner_model;
#[path = "../policy/support.rs"]
#[expect(dead_code, reason = "the rest serves flat policies")]
mod support;
