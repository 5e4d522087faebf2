//! The fixed limits, and the work budget that bounds whatever they do not.

use crate::{Diagnostic, Kind};

pub(crate) const MAX_TEXT_BYTES: usize = 1 << 20;
pub(crate) const MAX_NESTING: usize = 128;
/// The most events, and the most actions.
pub(crate) const MAX_NAMES: usize = 4096;
pub(crate) const MAX_CELLS: usize = 1_000_000;

pub(crate) fn check_cells(states: usize, events: usize) -> Result<(), Diagnostic> {
    if states.saturating_mul(events) <= MAX_CELLS {
        return Ok(());
    }
    let message = format!("the table exceeds 1,000,000 cells: at least {states} states times {events} events");
    Err(Diagnostic::new(Kind::TableLimit, message).with_help("split the policy into several smaller ones"))
}

pub(crate) fn too_many_states(max_dfa_states: u16) -> Diagnostic {
    Diagnostic::new(Kind::DfaLimit, format!("DFA exceeded {max_dfa_states} states"))
        .with_help("split the policy into smaller ones, or raise `max_dfa_states` (up to 65535)")
}

/// Work left. It counts steps, not time, so a policy gets the same verdict on every machine.
///
/// A unit is about one pass of a simple loop in an unoptimized build, which is how macros run.
#[derive(Debug)]
pub(crate) struct Budget(usize);

impl Budget {
    /// The cost of one lookup in a hash map.
    pub(crate) const LOOKUP: usize = 20;

    pub(crate) fn for_compiling() -> Self {
        Self(30_000_000)
    }

    /// Enough to walk every pair of states of two unrelated policies at the default limits.
    pub(crate) fn for_comparing() -> Self {
        Self(100_000_000)
    }

    pub(crate) fn spend(&mut self, units: usize) -> Result<(), Diagnostic> {
        if units > self.0 {
            return Err(Diagnostic::new(Kind::WorkLimit, "the policy is too complex: it exceeds the work budget")
                .with_help(
                    "split it into smaller policies, or use fewer `not(...)`, long repeats, rules or assertions",
                ));
        }
        self.0 -= units;
        Ok(())
    }
}
