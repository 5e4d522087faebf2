//! What a row says beside its event, key and time: parameters, a call's arguments, and facts.

use std::num::ParseIntError;

use crate::boolean::boolean;
use crate::damage::text;
use crate::error::{Result, quoted};
use crate::object::{Members, json_cause};

/// A float has this many digits exactly.
const EXACT_DIGITS: usize = 15;

/// Each part is empty unless the options ask for it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extras {
    /// JSON's object `params`. A string has no quotes, and any other value is as JSON spells it.
    pub params: Vec<(String, String)>,
    /// Each with its index among the options' arguments. One that the row gives twice is here twice.
    pub arguments: Vec<(usize, Cell)>,
    /// Why the object of arguments cannot be read. That is a fault of the call, and no bad row.
    pub unreadable_arguments: Option<String>,
    /// Each with its index among the options' facts.
    pub facts: Vec<(usize, Cell)>,
}

/// A value whose type the reader does not know.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    /// From CSV or XES, where `7` may be a number or a text. It is not empty.
    Plain(String),
    /// As JSON spells it. It is not `null`.
    Json(String),
}

impl Cell {
    /// As the log has it.
    #[must_use]
    pub fn spelling(&self) -> &str {
        let (Self::Plain(spelling) | Self::Json(spelling)) = self;
        spelling
    }

    /// Unless it is some other JSON than a string.
    #[must_use]
    pub fn to_text(&self) -> Option<String> {
        match self {
            Self::Plain(text) => Some(text.clone()),
            Self::Json(json) => serde_json::from_str(json).ok(),
        }
    }

    /// A plain cell may end in `.0`, as data frames write the integers of a column that has empty cells.
    ///
    /// # Errors
    /// If it is no integer of 64 bits.
    pub fn to_integer(&self) -> std::result::Result<i64, ParseIntError> {
        match (self, self.spelling().split_once('.')) {
            (Self::Plain(_), Some((whole, "0"))) if whole.len() <= EXACT_DIGITS => whole.parse(),
            _ => self.spelling().parse(),
        }
    }

    /// JSON has only `true` and `false`, and a plain cell is as a [guard's answer](boolean()).
    #[must_use]
    pub fn to_bool(&self) -> Option<bool> {
        match self {
            Self::Plain(text) => boolean(text.as_bytes()),
            Self::Json(json) => json.parse().ok(),
        }
    }

    pub(crate) fn new(cell: &[u8], is_json: bool) -> Result<Option<Self>> {
        Ok(match text(cell)? {
            "" => None,
            "null" if is_json => None,
            json if is_json => Some(Self::Json(json.to_owned())),
            plain => Some(Self::Plain(plain.to_owned())),
        })
    }
}

impl Extras {
    pub(crate) fn is_empty(&self) -> bool {
        self.params.is_empty()
            && self.arguments.is_empty()
            && self.unreadable_arguments.is_none()
            && self.facts.is_empty()
    }

    /// Roughly how many bytes it holds.
    pub(crate) fn size(&self) -> usize {
        self.arguments.iter().chain(&self.facts).map(|(_, cell)| cell.spelling().len()).sum()
    }

    /// Takes the `wanted` members of an object, or of a string that holds one. Names are compared exactly, as a
    /// program that gets the call does.
    pub(crate) fn read_arguments(&mut self, column: &str, json: &str, wanted: &[String]) {
        let held = if json.starts_with('"') { serde_json::from_str::<String>(json).ok() } else { None };
        let json = held.as_deref().unwrap_or(json);
        if matches!(json, "" | "null") {
            self.unreadable_arguments = Some(format!("the row has no {}", quoted(column)));
            return;
        }
        match serde_json::from_str(json) {
            Ok(Members(members)) => {
                let given = members.iter().filter(|(_, value)| value.get() != "null");
                self.arguments.extend(given.filter_map(|(name, value)| {
                    Some((wanted.iter().position(|it| it == name)?, Cell::Json(value.get().to_owned())))
                }));
            }
            Err(error) if error.is_data() => {
                self.unreadable_arguments = Some(format!("{} holds no object", quoted(column)));
            }
            Err(error) => self.unreadable_arguments = Some(format!("{} holds {}", quoted(column), json_cause(&error))),
        }
    }
}
