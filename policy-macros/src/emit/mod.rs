//! Writes the Rust items of a compiled policy or contract.

mod composite;
mod constants;
pub(crate) mod contract;
mod docs;
mod events;
mod flat;
mod gate;
mod handlers;
mod lookup;
mod migrations;
pub(crate) mod naming;
mod numbers;
pub(crate) mod policy;
mod rules;
mod shared;
mod statechart;
mod symbols;
mod system;
mod table;
