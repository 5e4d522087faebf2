//! Finds the columns that the options name, in a header or among an object's fields.

use crate::error::{Error, Result, quoted};

/// The attribute of XES that names an event or a trace.
pub(crate) const XES_NAME: &str = "concept:name";
/// The most names that a message lists.
const MOST_LISTED: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Event,
    Key,
    State,
    Time,
    /// No option picks it, and a log need not have it.
    Guard,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Column<'a> {
    pub name: &'a str,
    pub role: Role,
}

/// The columns to read, in the order of their roles.
#[derive(Debug)]
pub(crate) struct Columns<'a> {
    pub list: Vec<Column<'a>>,
    /// What the format calls a column.
    pub noun: &'static str,
}

impl Columns<'_> {
    /// The names that a header must have.
    pub(crate) fn required(&self) -> impl Iterator<Item = &str> {
        self.list.iter().filter(|column| column.role != Role::Guard).map(|column| column.name)
    }

    pub(crate) fn count(&self, role: Role) -> usize {
        self.list.iter().filter(|column| column.role == role).count()
    }

    /// Refuses a name that is picked twice. In JSON the guards have an object of their own, so they are `apart`.
    pub(crate) fn check_distinct(&self, are_guards_apart: bool) -> Result<()> {
        let required = self.required().count();
        let compared = if are_guards_apart { required } else { self.list.len() };
        for (index, column) in self.list[..compared].iter().enumerate() {
            if let Some(name) = self.required().take(index).find(|name| is_same(name, column.name)) {
                let problem = format!("the {} {} is picked for two purposes", self.noun, quoted(name));
                return Err(Error::new(
                    problem,
                    "the event, the key, the state, the time and each guard need their own",
                ));
            }
        }
        Ok(())
    }

    /// The place of `wanted` among `names`.
    pub(crate) fn find<'n>(
        &self,
        wanted: Column<'_>,
        names: impl Iterator<Item = &'n str> + Clone,
    ) -> Result<Option<usize>> {
        let mut places = names.enumerate().filter(|(_, name)| self.matches(wanted, name)).map(|(place, _)| place);
        match (places.next(), places.next()) {
            (Some(first), Some(second)) => Err(Error::new(
                format!("{}s {} and {} are both named {}", self.noun, first + 1, second + 1, quoted(wanted.name)),
                "rename or remove one of them; letter case does not tell them apart",
            )),
            (place, _) => Ok(place),
        }
    }

    /// Letter case counts only where it is all that tells two guards apart.
    pub(crate) fn matches(&self, wanted: Column<'_>, name: &str) -> bool {
        let is_twin =
            |other: &Column<'_>| other.role == Role::Guard && other.name != wanted.name && is_same(other.name, name);
        is_same(name, wanted.name)
            && (wanted.role != Role::Guard || name.trim() == wanted.name || !self.list.iter().any(is_twin))
    }

    #[cold]
    pub(crate) fn missing<'n>(&self, wanted: Column<'_>, names: impl Iterator<Item = &'n str>) -> Error {
        let flag = match wanted.role {
            Role::Key => "--key-column",
            Role::State => "--state-column",
            Role::Time => "--time-column",
            Role::Event | Role::Guard => "--event-column",
        };
        let problem = format!("there is no {} {}; found {}", self.noun, quoted(wanted.name), listed(names));
        Error::new(problem, format!("name the right one with `{flag}`"))
    }

    /// A row without its event, key or time cannot be checked.
    #[cold]
    pub(crate) fn empty(&self, column: Column<'_>) -> Error {
        let help = "fill it in, remove the row, or pass `--skip-bad-rows`";
        Error::new(format!("the {} {} is empty", self.noun, quoted(column.name)), help)
    }
}

/// Names in quotes, cut when there are many.
fn listed<'n>(mut names: impl Iterator<Item = &'n str>) -> String {
    let shown = names.by_ref().take(MOST_LISTED).map(quoted).collect::<Vec<String>>().join(", ");
    match names.count() {
        0 if shown.is_empty() => "(none)".to_owned(),
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// Whether two names are one, whatever their letter case and the spaces around them.
pub(crate) fn is_same(one: &str, other: &str) -> bool {
    let one = one.trim();
    let other = other.trim();
    if one.is_ascii() && other.is_ascii() {
        return one.eq_ignore_ascii_case(other);
    }
    one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}
