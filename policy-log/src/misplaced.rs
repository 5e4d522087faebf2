//! Notices the answer to a guard under a name, or in a place, where it is not read.

use foldhash::HashMap;

use crate::columns::{Columns, Role};
use crate::error::{Error, quoted};

/// How many names are remembered, so that memory does not grow with the rows.
const MOST_NAMES: usize = 1024;
/// Of shorter names, too many are one slip apart.
const SHORTEST_WITH_SLIPS: usize = 3;

/// The guards that the names in a log seem to stand for.
pub(crate) struct Lookalikes {
    /// Each guard's name, [`folded`].
    guards: Vec<String>,
    seen: HashMap<String, Option<usize>>,
}

impl Lookalikes {
    pub(crate) fn new(guards: &[String]) -> Self {
        Self { guards: guards.iter().map(|guard| folded(guard)).collect(), seen: HashMap::default() }
    }

    /// The index of the guard that `name` is, or is one slip from, unless an option picks that name.
    pub(crate) fn guard(&mut self, name: &str, columns: &Columns<'_>) -> Option<usize> {
        if let Some(&guard) = self.seen.get(name) {
            return guard;
        }
        let is_picked = columns.list.iter().any(|&it| it.role != Role::Guard && columns.matches(it, name));
        let exact = columns.list.iter().filter(|it| it.role == Role::Guard).position(|&it| columns.matches(it, name));
        let whole = folded(name);
        let bare = whole.strip_prefix("guards").or(whole.strip_prefix("guard")).unwrap_or(&whole);
        let near = || self.guards.iter().position(|guard| is_slip(&whole, guard) || is_slip(bare, guard));
        let guard = if is_picked { None } else { exact.or_else(near) };
        if self.seen.len() < MOST_NAMES && name.len() < MOST_NAMES {
            self.seen.insert(name.to_owned(), guard);
        }
        guard
    }
}

/// Without letter case and separators.
fn folded(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// Whether `name` is `meant`, or one slip from it.
pub(crate) fn is_slip(name: &str, meant: &str) -> bool {
    let slips = usize::from(meant.chars().count() >= SHORTEST_WITH_SLIPS);
    name.chars().count().abs_diff(meant.chars().count()) <= slips && strsim::osa_distance(name, meant) <= slips
}

#[cold]
pub(crate) fn error(noun: &str, name: &str, guard: &str, is_json: bool) -> Error {
    let guard = quoted(guard);
    let fix = if is_json { format!("put it in the object 'guards', as {guard}") } else { format!("call it {guard}") };
    Error::new(
        format!("the {noun} {} seems to answer the guard {guard}, but no answer is read from there", quoted(name)),
        format!("{fix}, or give it another name if it is no answer"),
    )
}
