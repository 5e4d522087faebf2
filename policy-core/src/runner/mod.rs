//! What a generated `Runner` returns, and a clock for one.
//!
//! The option `handlers` of [`policy!`](crate::policy!) emits a trait with a method for each action
//! and guard, and a `Runner` that calls them. `docs/handlers.md` is its manual.
//!
//! ```
//! policy_core::policy!("chart { start off  from off on press act(light) goto on }", handlers);
//!
//! struct Lamp(bool);
//!
//! impl Handlers for Lamp {
//!     fn light(&mut self) {
//!         self.0 = true;
//!     }
//! }
//!
//! let mut runner = Runner::new(Lamp(false));
//! assert!(runner.handle(Event::Press).is_ok() && runner.handlers().0);
//! assert!(runner.handle(Event::Press).is_err());
//! ```

mod errors;
mod saved;
mod ticks;
mod unfinished;

use core::time::Duration;

pub use self::errors::{Error, MissingValue, NotRestored, NotStarted, StartError};
pub(crate) use self::saved::Standing;
pub use self::saved::{IntoSaved, Saved, Timers};
pub use self::ticks::Ticks;
pub use self::unfinished::Unfinished;

/// When a timer with a named duration is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Due<Instant> {
    /// This long after the step that starts it.
    In(Duration),
    /// At this instant, which may have passed.
    At(Instant),
    /// It does not fire.
    Never,
}
