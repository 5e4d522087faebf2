//! Why a call was not forwarded, as JSON for the agent. Each reason has a `message`.

use agent::gate::{Refusal, Rule};
use policy_core::gate::{self, CallError};
use serde_json::{Map, Value, json};

pub fn by_gate(refusal: &Refusal) -> Value {
    let key = refusal.key().map(|key| key.values().map(|(name, value)| (name.to_owned(), to_json(value))));
    json!({
        "message": refusal.message().map_or_else(|| refusal.to_string(), str::to_owned),
        "rule": refusal.rule().map(Rule::name),
        "key": key.map(Map::from_iter),
        // Rounded up, so that a retry is not too early.
        "retry_after_seconds": refusal.retry_after().map(|wait| wait.as_secs() + u64::from(wait.subsec_nanos() > 0)),
    })
}

pub fn unreadable(tool: &str, error: &CallError<serde_json::Error>) -> Value {
    match error {
        CallError::UnknownName => json!({ "message": format!("You have no tool named {tool:?}.") }),
        error => json!({ "message": error.to_string() }),
    }
}

pub fn out_of_order() -> Value {
    json!({ "message": "The gate is out of order, so the call was not made. Tell staff." })
}

fn to_json(value: gate::Value<'_>) -> Value {
    match value {
        gate::Value::Bool(value) => value.into(),
        gate::Value::Int(value) => value.into(),
        gate::Value::Word(text) | gate::Value::Text(text) => text.into(),
    }
}
