//! Embed a fixed policy: checked during `cargo build`, and run from a const table with no `std`,
//! no allocation and no panic.
//!
//! ```
//! policy_core::policy!("test(ping) ; act(ack)");
//!
//! let mut machine = Machine::new();
//! assert_eq!(machine.step(Event::Ping), Ok(Some(Action::Ack)));
//! assert_eq!(machine.state(), State::S1);
//! assert!(machine.step(Event::Ping).is_err()); // stays in s1
//! ```
//!
//! Start at [`policy!`] and [`Machine`]. [`contract!`] adds conditions on data, and [`StateMachine`] is
//! the bound for code that works with any machine. A statechart or a system has the types of [`composite`],
//! and a system with arguments, keys or windows those of [`gate`].
//!
//! # Features
//!
//! Both work without `std`, and without a dependency of your own on those crates.
//!
//! - `serde`: enums serialize as their names, a [`Machine`] as its snapshot, and a [`Decision`] as
//!   a record for an audit log. A tool's name and its arguments become a gate's call.
//! - `defmt`: enums, errors and machines implement `defmt::Format`.

#![no_std]
#![forbid(unsafe_code)]
#![deny(
    clippy::arithmetic_side_effects,
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::string_slice,
    clippy::unreachable,
    clippy::unwrap_used
)]

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;
mod access;
mod certificate;
pub mod composite;
mod contract;
mod crc;
mod decision;
#[cfg(feature = "defmt")]
mod defmt_impls;
mod fingerprint;
pub mod gate;
mod gated;
mod in_range;
mod machine;
mod macros;
mod policy;
mod refusal;
pub mod runner;
mod runner_snapshot;
#[cfg(feature = "serde")]
mod serde_impls;
mod snapshot;
mod state_machine;
mod symbol;
mod trusted;

pub use access::{Owned, ReadOnly, Saveable};
pub use certificate::Certificate;
pub use contract::{Contract, Mode, NoContract, Outcome, Violation};
pub use decision::{Decision, DecisionRecord, Input, Reason, Status, Verdict};
pub use fingerprint::Fingerprint;
pub use gated::{Gated, GatedMachine};
pub use in_range::{InRange, OutOfRange};
pub use machine::{Machine, Ungated};
pub use policy::{Definition, GatedPolicy, Policy, PolicyState};
pub use refusal::{Blocked, Refusal, Unhandled};
pub use snapshot::{RestoreError, SNAPSHOT_LEN};
pub use state_machine::{FactsOf, StateMachine};
pub use symbol::{EventSymbol, Nothing, Symbol, UnknownName};
pub use trusted::Trusted;
