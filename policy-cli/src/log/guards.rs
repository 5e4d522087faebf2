//! What guards answer in a replay: the row says, or else `--guard`.

use policy_compiler::text::{quoted, spelled};
use policy_log::{Row, boolean};

use crate::exit::{Failure, Result};
use crate::terminal::suggest;

pub struct Guards<'a> {
    names: &'a [String],
    /// What `--guard` answers for each of `names`.
    flags: Vec<Option<bool>>,
}

/// Reads the value of `--guard`. A name may have a `=` of its own.
pub(super) fn answer(text: &str) -> std::result::Result<(String, bool), &'static str> {
    let answer = text.rsplit_once('=').and_then(|(name, value)| Some((name.to_owned(), boolean(value.as_bytes())?)));
    answer.ok_or("write the guard's name, `=`, and true or false, such as door_shut=true")
}

/// The fix for a name that is none of `guards`, or `otherwise` if there are none.
pub(super) fn no_such_guard(name: &str, guards: &[String], otherwise: &str) -> String {
    if guards.is_empty() { otherwise.to_owned() } else { suggest(name, guards.iter().map(String::as_str)) }
}

/// What stops a replay when `asker` needs an answer that only `--guard` can give.
pub fn unanswered_without_row(asker: &str, guard: &str) -> Failure {
    Failure::new(
        format!("{asker} asks the guard {}, which nothing answers", quoted(guard)),
        format!("pass `--guard {0}=true` or `--guard {0}=false`", spelled(guard)),
    )
}

impl<'a> Guards<'a> {
    pub(super) fn new(names: &'a [String], given: &[(String, bool)]) -> Result<Self> {
        let mut flags = vec![None; names.len()];
        for (name, answer) in given {
            let Some(guard) = names.iter().position(|known| known == name) else {
                let help = no_such_guard(name, names, "leave out `--guard`");
                return Err(Failure::new(format!("the policy has no guard {}", quoted(name)), help));
            };
            if flags[guard].replace(*answer) == Some(!answer) {
                return Err(Failure::new(format!("`--guard` gives {} both answers", quoted(name)), "keep one"));
            }
        }
        Ok(Self { names, flags })
    }

    /// The answer to the guard of this index.
    #[inline]
    pub fn answer(&self, row: &Row<'_>, guard: usize) -> Option<bool> {
        row.guards.get(guard).copied().flatten().or(self.flags[guard])
    }

    /// The answer to the guard of this name.
    pub fn answer_by_name(&self, row: &Row<'_>, name: &str) -> Option<bool> {
        self.answer(row, self.names.iter().position(|known| known == name)?)
    }

    /// What stops a replay whose row needs an answer that nothing gives.
    #[cold]
    pub fn unanswered(&self, row: &Row<'_>, guard: usize) -> Failure {
        let name = &self.names[guard];
        let event = String::from_utf8_lossy(row.event);
        if row.is_implied() {
            return unanswered_without_row(&format!("{} has no row, and", quoted(&event)), name);
        }
        Failure::new(
            format!("the event {} asks the guard {}, and nothing answers it", quoted(&event), quoted(name)),
            format!(
                "pass `--guard {0}=true` or `--guard {0}=false`, or answer it in the row: in a column of its name, \
                 or in the object `guards` of JSON",
                spelled(name)
            ),
        )
    }
}
