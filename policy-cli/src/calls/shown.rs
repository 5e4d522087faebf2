//! Calls, keys and lengths of time, in words and as JSON.

use std::fmt;
use std::time::Duration;

use policy_compiler::gate::{Argument, ArgumentType, Call, Gate, GateRule, Value};
use policy_compiler::text::{is_bare, spelled, spelled_event};
use serde::{Serialize, Serializer};

use crate::terminal::listed;

/// Arguments or keys, with their values.
#[derive(Clone, Default)]
struct Bindings<'a> {
    names: &'a [Argument],
    values: Vec<Value>,
}

#[derive(Clone, Serialize)]
pub struct ShownCall<'a> {
    pub event: String,
    /// `None` if they could not be read.
    args: Option<Bindings<'a>>,
}

/// The instance of a rule. Its words begin with a space, unless the rule has no keys and so there are none.
#[derive(Clone, Default)]
pub struct Keys<'a> {
    names: &'a [Argument],
    /// `None` stands for all keys that have no past of their own.
    values: Option<Vec<Value>>,
}

#[derive(Clone, Copy)]
pub struct Seconds(pub Duration);

impl<'a> ShownCall<'a> {
    pub fn new(gate: &'a Gate, call: &Call) -> Self {
        let args = Bindings { names: &gate.arguments[call.event.index()], values: call.values.clone() };
        Self { event: gate.event_name(call.event).to_owned(), args: Some(args) }
    }

    /// Of a row whose event is unknown, or has a bad argument.
    pub fn unread(event: &[u8]) -> Self {
        Self { event: String::from_utf8_lossy(event).into_owned(), args: None }
    }
}

impl<'a> Keys<'a> {
    pub fn new(rule: &'a GateRule, key: Option<&[Value]>) -> Self {
        Self { names: &rule.keys, values: key.map(<[Value]>::to_vec) }
    }

    fn bindings(&self) -> Option<Bindings<'a>> {
        let values = self.values.clone().or(self.names.is_empty().then(Vec::new))?;
        Some(Bindings { names: self.names, values })
    }
}

impl Seconds {
    /// How long `now` is after `due`, if it is.
    pub fn past(due: Option<Duration>, now: Duration) -> Option<Self> {
        now.checked_sub(due?).filter(|late| !late.is_zero()).map(Self)
    }
}

impl fmt::Display for Bindings<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let one = |(argument, value): (&Argument, &Value)| {
            let spelling = match value {
                Value::Text(text) => spelled(text),
                Value::Number(_) => argument.spell(value),
            };
            let quote = if matches!(value, Value::Text(_)) && is_bare(&spelling) { "\"" } else { "" };
            format!("{} = {quote}{spelling}{quote}", argument.name)
        };
        f.write_str(&listed(self.names.iter().zip(&self.values).map(one)))
    }
}

impl Serialize for Bindings<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.names.iter().zip(&self.values).map(|(argument, value)| {
            let json: serde_json::Value = match (&argument.kind, value) {
                (_, Value::Text(text)) => text.as_str().into(),
                (ArgumentType::Bool, Value::Number(number)) => (*number != 0).into(),
                (ArgumentType::Words(_), _) => argument.spell(value).into(),
                (_, Value::Number(number)) => (*number).into(),
            };
            (&argument.name, json)
        }))
    }
}

impl fmt::Display for ShownCall<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spelled_event(&self.event))?;
        self.args.iter().filter(|args| !args.values.is_empty()).try_for_each(|args| write!(f, "({args})"))
    }
}

impl fmt::Display for Keys<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bindings() {
            _ if self.names.is_empty() => Ok(()),
            Some(bindings) => write!(f, " for {bindings}"),
            None => write!(f, " for any other {}", listed(self.names.iter().map(|key| key.name.clone()))),
        }
    }
}

impl Serialize for Keys<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.bindings().serialize(serializer)
    }
}

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fraction = format!(".{:06}", self.0.subsec_micros());
        write!(f, "{}{}s", self.0.as_secs(), fraction.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.0.as_secs_f64())
    }
}
