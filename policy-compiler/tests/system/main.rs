//! Systems, against bare rules and against a model that shares no code with the product.

mod changes;
mod held_up;
mod locks;
mod migration;
mod model;
mod run;
#[path = "../policy/runner_model.rs"]
mod runner_model;
mod scale;
mod steps;
mod timers;
mod verdicts;
