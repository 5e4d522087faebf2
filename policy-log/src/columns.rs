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
    /// It holds an object of arguments.
    Arguments,
    /// `--where` asks about it.
    Condition,
    Argument,
    Fact,
    Guard,
}

impl Role {
    /// Whether the policy names it, and no option. A log need not have such a column.
    pub(crate) fn is_optional(self) -> bool {
        matches!(self, Self::Argument | Self::Fact | Self::Guard)
    }

    /// Whether its column may have another role too, as a key that is also an argument.
    fn is_shared(self) -> bool {
        matches!(self, Self::Condition | Self::Argument | Self::Fact)
    }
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
    /// The paths of the arrays whose elements are the rows, the outermost first.
    pub each: &'a [String],
    /// The values that pick a row, by the names of their columns.
    pub conditions: &'a [(String, String)],
}

impl Columns<'_> {
    /// The names that a header must have.
    pub(crate) fn required(&self) -> impl Iterator<Item = &str> {
        self.list.iter().filter(|column| !column.role.is_optional()).map(|column| column.name)
    }

    pub(crate) fn count(&self, role: Role) -> usize {
        self.list.iter().filter(|column| column.role == role).count()
    }

    /// Refuses a name that is picked twice. In JSON the guards have an object of their own, so they are `apart`.
    pub(crate) fn check_distinct(&self, are_guards_apart: bool) -> Result<()> {
        let is_compared = |it: &&Column<'_>| !(it.role.is_shared() || are_guards_apart && it.role == Role::Guard);
        let compared = self.list.iter().filter(is_compared);
        for (index, column) in compared.clone().enumerate() {
            let mut earlier = compared.clone().take(index).filter(|it| it.role != Role::Guard);
            if let Some(Column { name, .. }) = earlier.find(|it| is_same(it.name, column.name)) {
                let problem = format!("the {} {} is picked for two purposes", self.noun, quoted(name));
                return Err(Error::new(
                    problem,
                    "the event, the key, the state, the time and each guard need their own",
                ));
            }
        }
        Ok(())
    }

    /// Whether `cell` has one of the values that pick a row in this column.
    pub(crate) fn admits(&self, column: Column<'_>, cell: &[u8]) -> bool {
        self.conditions.iter().any(|(name, value)| is_same(name, column.name) && value.as_bytes() == cell)
    }

    /// Whether the row with these cells, one for each column, is picked.
    pub(crate) fn picks<'c>(&self, cells: impl Iterator<Item = &'c [u8]>) -> bool {
        self.conditions.is_empty()
            || self.list.iter().zip(cells).all(|(&it, cell)| it.role != Role::Condition || self.admits(it, cell))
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

    /// Letter case counts only where it is all that tells two guards, arguments or facts apart.
    pub(crate) fn matches(&self, wanted: Column<'_>, name: &str) -> bool {
        let is_twin =
            |other: &Column<'_>| other.role == wanted.role && other.name != wanted.name && is_same(other.name, name);
        is_same(name, wanted.name)
            && (!wanted.role.is_optional() || name.trim() == wanted.name || !self.list.iter().any(is_twin))
    }

    #[cold]
    pub(crate) fn missing<'n>(&self, wanted: Column<'_>, names: impl Iterator<Item = &'n str>) -> Error {
        let flag = match wanted.role {
            Role::Key => "--key-column",
            Role::State => "--state-column",
            Role::Time => "--time-column",
            Role::Arguments => "--args-column",
            Role::Condition => "--where",
            Role::Event | Role::Argument | Role::Fact | Role::Guard => "--event-column",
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
