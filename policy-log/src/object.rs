//! A JSON object that keeps a repeated key.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// An object's members as they were written. A map would keep one of two equal keys, unasked.
#[derive(Debug)]
pub struct Members<'a>(pub Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// What the parser objects to, without its position.
#[must_use]
pub fn json_cause(error: &serde_json::Error) -> String {
    if error.is_data() {
        return "this is not a JSON object".to_owned();
    }
    let message = error.to_string();
    format!("invalid JSON: {}", message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause))
}
