//! What each step returns on a wide target, worked out during the build.
//!
//! Safe code cannot turn a number into an enum without comparing it, and LLVM makes some of those
//! comparisons branches. Loading the finished value takes neither.

use super::{Table, get};
use crate::Symbol;

/// What a step proposes, or that it is refused.
pub type Reply<Action> = Result<Option<Action>, ()>;

/// The reply for each place that [`Table::step`] can give. `LEN` is past every place that its masks
/// allow, which spares the bounds check.
#[expect(clippy::indexing_slicing, clippy::arithmetic_side_effects, reason = "it only runs during the build")]
pub const fn replies<Action: Symbol, const LEN: usize>(table: Table, events: usize) -> [Reply<Action>; LEN] {
    let mut replies = [Err(()); LEN];
    let mut index = 0;
    if let Some(row) = table.replies_an_event() {
        while index < events * table.states {
            let event = index / table.states;
            let state = index % table.states;
            replies[event * row + table.cursor_of(state)] = reply(table.cell(state, event).1);
            index += 1;
        }
    } else {
        while index <= Action::ALL.len() {
            replies[index] = reply(index);
            index += 1;
        }
        // No step gives the places past "refused". Were they all alike, LLVM would test for a refusal
        // by comparing the place, and then branch around the load.
        while index + 1 < LEN {
            replies[index + 1] = Ok(None);
            index += 2;
        }
    }
    replies
}

const fn reply<Action: Symbol>(outcome: usize) -> Reply<Action> {
    if outcome <= Action::ALL.len() { Ok(get(Action::ALL, outcome)) } else { Err(()) }
}
