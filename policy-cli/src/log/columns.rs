//! Finds the columns that the flags name, in a header or among an object's fields.

use policy_compiler::text::quoted;

use crate::exit::{Failure, Result};
use crate::terminal::listed;

/// The columns to read: their names, or their places once found.
pub struct Columns<T> {
    pub event: T,
    pub key: Option<T>,
    pub state: Option<T>,
}

/// The names that a log has for its columns.
pub(super) struct Header<'a> {
    pub names: Vec<&'a str>,
    /// What the format calls a column.
    pub noun: &'static str,
}

impl Header<'_> {
    pub(super) fn locate(&self, wanted: &Columns<&str>) -> Result<Columns<usize>> {
        let event = self.require(wanted.event, "--event-column")?;
        let key = wanted.key.map(|name| self.require(name, "--key-column")).transpose()?;
        let state = wanted.state.map(|name| self.require(name, "--state-column")).transpose()?;
        if let Some(shared) = key.filter(|&key| key == event).or(state.filter(|&it| it == event || Some(it) == key)) {
            let problem = format!("the {} {} is picked for two purposes", self.noun, quoted(self.names[shared]));
            return Err(Failure::new(problem, "the event, the key and the state each need their own"));
        }
        Ok(Columns { event, key, state })
    }

    /// Whether `wanted` is here, whatever the letter case.
    pub(super) fn has(&self, wanted: &str) -> bool {
        self.places(wanted).next().is_some()
    }

    fn places(&self, wanted: &str) -> impl Iterator<Item = usize> {
        (0..self.names.len()).filter(move |&place| folded(self.names[place]).eq(folded(wanted)))
    }

    fn require(&self, wanted: &str, flag: &str) -> Result<usize> {
        let noun = self.noun;
        let mut places = self.places(wanted);
        match (places.next(), places.next()) {
            (Some(place), None) => Ok(place),
            (Some(first), Some(second)) => Err(Failure::new(
                format!("{noun}s {} and {} are both named {}", first + 1, second + 1, quoted(wanted)),
                "rename or remove one of them; letter case does not tell them apart",
            )),
            (None, _) => {
                let found = listed(self.names.iter().map(|name| quoted(name)));
                let problem = format!("there is no {noun} {}; found {found}", quoted(wanted));
                Err(Failure::new(problem, format!("name the right one with `{flag}`")))
            }
        }
    }
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.trim().chars().flat_map(char::to_lowercase)
}

/// A row without its event or key cannot be checked.
#[cold]
pub(super) fn empty(name: &str, noun: &str) -> Failure {
    Failure::new(format!("the {noun} {} is empty", quoted(name)), "fill it in, or remove the row")
}
