//! The fixed limits.

use crate::diagnostic::{Diagnostic, Kind};

pub(crate) const MAX_TEXT_BYTES: usize = 1 << 20;
pub(crate) const MAX_NESTING: usize = 128;
/// The most events, and the most actions.
pub(crate) const MAX_NAMES: usize = 4096;
pub(crate) const MAX_SYSTEM_RULES: usize = 1024;
pub(crate) const MAX_CELLS: usize = 1_000_000;

pub(crate) fn check_cells(states: usize, events: usize) -> Result<(), Diagnostic> {
    if states.saturating_mul(events) <= MAX_CELLS { Ok(()) } else { Err(too_many_cells(states, events)) }
}

pub(crate) fn too_many_cells(states: usize, events: usize) -> Diagnostic {
    let message = format!("the table exceeds 1,000,000 cells: at least {states} states times {events} events");
    Diagnostic::new(Kind::TableLimit, message).with_help("split the policy into several smaller ones")
}

pub(crate) fn too_many_states(max_dfa_states: u16) -> Diagnostic {
    Diagnostic::new(Kind::DfaLimit, format!("DFA exceeded {max_dfa_states} states"))
        .with_help("split the policy into smaller ones, or raise `max_dfa_states` (up to 65535)")
}
