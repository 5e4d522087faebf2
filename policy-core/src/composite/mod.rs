//! Policies whose steps can ask guards and propose several actions: statecharts and systems.
//!
//! [`policy!`](crate::policy!) emits aliases of [`Machine`] and [`Actions`] for them.
//!
//! ```
//! policy_core::policy!(
//!     "statechart {
//!         state shut { on badge if guard(known) act(unlock) goto open }
//!         state open { entry act(light) after 5s goto shut }
//!     }"
//! );
//!
//! let (mut door, _) = Machine::start();
//! assert!(door.step(Event::Badge, |Guard::Known| false).is_err());
//! let actions = door.step(Event::Badge, |Guard::Known| true).unwrap();
//! assert!(actions.eq([Action::Unlock, Action::Light]));
//! assert!(door.is_in(State::Open));
//! assert!(door.timers().map(|timer| timer.event).eq([Event::OpenTimeout]));
//! ```

mod actions;
mod awaited;
mod decision;
pub(crate) mod engine;
mod machine;
mod refusal;
mod start;
mod statechart;
mod steps;
mod system;
mod timers;

use core::fmt::Debug;
use core::hash::Hash;

pub use self::actions::Actions;
pub use self::awaited::Awaited;
pub use self::decision::{Decision, Reason};
use self::engine::{Backend, Engine};
pub use self::machine::Machine;
pub use self::refusal::{Blocked, Refusal, Unhandled};
pub use self::start::BlockedStart;
pub use self::timers::{Delay, Timer};
#[doc(inline)]
pub use crate::__private::folded::{Sequential, Statechart};
#[doc(inline)]
pub use crate::__private::system::System;
use crate::{Certificate, Contract, EventSymbol, Fingerprint, Symbol};

/// The bound for code that works with any such policy. Only [`policy!`](crate::policy!) implements it,
/// for the type `ThisPolicy`.
pub trait Composite: Engine + Copy + Eq + Hash + Debug + Send + Sync + 'static {
    /// The generated `Event`.
    type Event: EventSymbol;
    /// The generated `Action`.
    type Action: Symbol;
    /// The generated `Guard`.
    type Guard: Symbol;
    /// The generated `Rule` of a system, and otherwise [`Nothing`](crate::Nothing).
    type Rule: Symbol;
    /// The generated `DelayName`.
    type DelayName: Symbol;
    /// The generated `ThisContract`, or [`NoContract`](crate::NoContract).
    type Contract: Contract;
    /// [`Gated`](crate::Gated) if steps take facts, and otherwise [`Ungated`](crate::Ungated).
    type Gate: Copy + Send + Sync;
    /// [`Guarded`] if steps take the guards' answers, and otherwise [`Unguarded`].
    type Ask: Copy + Send + Sync;
    /// What [`Machine::save`] gives.
    type Snapshot: AsRef<[u8]> + Copy;
    #[doc(hidden)]
    type Backend: Backend<Self>;

    /// Every `after` and `every`, in the order of the text.
    const TIMERS: &'static [Timer<Self>];
    /// What the build measured and proved.
    const CERTIFICATE: &'static Certificate;
    /// What gives saved states their meaning.
    const FINGERPRINT: &'static Fingerprint;
}

/// A policy whose start proposes nothing and starts no timer, and so has [`Machine::new`].
#[diagnostic::on_unimplemented(
    message = "starting this policy proposes actions or starts timers: call `Machine::start()`",
    note = "if it has parameters, or its start asks a guard, call `Machine::start_given(..)`"
)]
pub trait QuietStart: Composite {}

/// Marks a [`Machine`] whose policy has guards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Guarded {}

/// Marks a [`Machine`] whose policy has no guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unguarded {}

/// The generated `Facts` of a policy's contract. Without a contract it is `()`.
pub type Facts<'a, P> = <<P as Composite>::Contract as Contract>::Facts<'a>;
