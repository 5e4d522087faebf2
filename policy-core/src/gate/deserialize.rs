//! A tool's name and its arguments to a call, with the feature `serde`.

use core::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};

use super::arguments::{Argument, Kind, Untyped};
use super::plan::{MOST_ARGUMENTS, Policy};
use super::refusal::{BadArgument, Problem};
use crate::__private::get_or;
use crate::Symbol;

/// Why a name and its arguments are no call. `E` is the deserializer's error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum CallError<E> {
    /// No event has the name, or only the program may send that one.
    #[error("unknown event name")]
    UnknownName,
    /// An argument is missing, given twice, or not of its type.
    #[error(transparent)]
    Argument(BadArgument),
    /// The arguments are not an object, or cannot be read at all.
    #[error("the arguments cannot be read: {0}")]
    Malformed(E),
}

/// The call of the event of this name, unless only the program may send it. The generated `Call::parse` is this.
///
/// # Errors
/// If there is no such event, or the arguments are not its own. Those that it does not declare are ignored.
pub fn parse<'de, P: Policy, D: Deserializer<'de>>(
    name: &str,
    arguments: D,
) -> Result<P::Call<'de>, CallError<D::Error>> {
    parse_trusted::<P, D>(P::Event::from_name(name).ok_or(CallError::UnknownName)?, arguments)
}

/// The call of an event, whoever may send it. The generated `Call::parse_trusted` is this.
///
/// # Errors
/// If the arguments are not its own. Those that it does not declare are ignored.
pub fn parse_trusted<'de, P: Policy, D: Deserializer<'de>>(
    event: P::Event,
    arguments: D,
) -> Result<P::Call<'de>, CallError<D::Error>> {
    let declared = get_or(P::ARGUMENTS, event.index(), &[]);
    let mut found = Found { declared, values: [None; MOST_ARGUMENTS], mistake: None };
    let read = arguments.deserialize_any(&mut found);
    let bad = |argument, problem| CallError::Argument(BadArgument { event: event.name(), argument, problem });
    if let Some((argument, problem)) = found.mistake {
        return Err(bad(argument, problem));
    }
    read.map_err(CallError::Malformed)?;
    match declared.iter().zip(&found.values).find(|(_, value)| value.is_none()) {
        Some((argument, _)) => Err(bad(argument, Problem::Missing)),
        None => Ok(P::call(event, &found.values.map(|value| value.unwrap_or(Untyped::number(0))))),
    }
}

struct Found<'de> {
    declared: &'static [Argument],
    values: [Option<Untyped<'de>>; MOST_ARGUMENTS],
    /// The first. It is kept here, since a deserializer's error can only hold words.
    mistake: Option<(&'static Argument, Problem)>,
}

impl<'de> Visitor<'de> for &mut Found<'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of arguments")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_none<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_some<D: Deserializer<'de>>(self, arguments: D) -> Result<(), D::Error> {
        arguments.deserialize_any(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(at) = map.next_key_seed(Name(self.declared))? {
            let Some((argument, value)) = at.and_then(|at| self.declared.get(at).zip(self.values.get_mut(at))) else {
                map.next_value::<IgnoredAny>()?;
                continue;
            };
            match map.next_value_seed(Typed(argument.kind))? {
                _ if value.is_some() => self.mistake = self.mistake.or(Some((argument, Problem::Duplicated))),
                Ok(read) => *value = Some(read),
                Err(problem) => self.mistake = self.mistake.or(Some((argument, problem))),
            }
        }
        Ok(())
    }
}

/// Reads a name, as the index of its argument.
struct Name(&'static [Argument]);

impl<'de> DeserializeSeed<'de> for Name {
    type Value = Option<usize>;

    fn deserialize<D: Deserializer<'de>>(self, name: D) -> Result<Self::Value, D::Error> {
        name.deserialize_str(self)
    }
}

impl Visitor<'_> for Name {
    type Value = Option<usize>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of an argument")
    }

    fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
        Ok(self.0.iter().position(|argument| argument.name == name))
    }
}

/// Reads any value to its end, and says whether it is of this type.
struct Typed(Kind);

impl<'de> DeserializeSeed<'de> for Typed {
    type Value = Result<Untyped<'de>, Problem>;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<Self::Value, D::Error> {
        value.deserialize_any(self)
    }
}

impl Typed {
    fn integer(self, number: impl TryInto<i64>) -> Result<Untyped<'static>, Problem> {
        let Kind::Int(..) = self.0 else { return Err(Problem::IllTyped) };
        number.try_into().ok().and_then(|number| self.0.of_number(number)).ok_or(Problem::OutOfRange)
    }

    fn text(self, text: &str) -> Result<Untyped<'_>, Problem> {
        self.0.of_text(text).ok_or(match self.0 {
            Kind::Bool | Kind::Int(..) => Problem::IllTyped,
            Kind::Words(_) => Problem::OutOfRange,
            Kind::Text(_) => Problem::TooLong,
        })
    }
}

impl<'de> Visitor<'de> for Typed {
    type Value = Result<Untyped<'de>, Problem>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Self::Value, E> {
        Ok(if self.0 == Kind::Bool { Ok(Untyped::number(value.into())) } else { Err(Problem::IllTyped) })
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(self.integer(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(self.integer(number))
    }

    fn visit_i128<E>(self, number: i128) -> Result<Self::Value, E> {
        Ok(self.integer(number))
    }

    fn visit_u128<E>(self, number: u128) -> Result<Self::Value, E> {
        Ok(self.integer(number))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(self.text(text))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        let is_word = matches!(self.0, Kind::Words(_));
        let own = |value: Untyped<'_>| is_word.then_some(Untyped::number(value.number)).ok_or(Problem::NotBorrowed);
        Ok(self.text(text).and_then(own))
    }

    fn visit_some<D: Deserializer<'de>>(self, value: D) -> Result<Self::Value, D::Error> {
        value.deserialize_any(self)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self::Value, E> {
        Ok(Err(Problem::IllTyped))
    }

    fn visit_bytes<E>(self, _: &[u8]) -> Result<Self::Value, E> {
        Ok(Err(Problem::IllTyped))
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Err(Problem::IllTyped))
    }

    fn visit_none<E>(self) -> Result<Self::Value, E> {
        Ok(Err(Problem::IllTyped))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| Err(Problem::IllTyped))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        IgnoredAny.visit_map(entries).map(|_| Err(Problem::IllTyped))
    }
}
