//! The events of all random gates, and their calls.

use fastrand::Rng;

/// Each with its arguments. `order`, `user` and `to` are texts, `n` is a number and `big` a boolean.
pub const EVENTS: [(&str, &[&str]); 5] = [
    ("look", &["order"]),
    ("pay", &["order", "user", "n"]),
    ("give", &["user", "to", "n"]),
    ("flag", &["big"]),
    ("reset", &[]),
];

pub const DECLARATIONS: &str = "events look(order: text(4)), pay(order: text(4), user: text(4), n: 0..=3)
events give(user: text(4), to: text(4), n: 0..=3), flag(big: bool), reset
";

/// What a text is for the values 0, 1 and 2.
pub const TEXTS: [&str; 3] = ["a", "b", "c"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub event: usize,
    /// For each argument.
    pub values: Vec<u8>,
    /// What the one guard, `open`, answers.
    pub open: bool,
    /// It may be less than that of an earlier call.
    pub time: u64,
}

pub fn is_text(argument: &str) -> bool {
    !matches!(argument, "n" | "big")
}

pub fn value_count(argument: &str) -> u8 {
    match argument {
        "n" => 4,
        "big" => 2,
        _ => 3,
    }
}

impl Call {
    /// One that comes about the time `now`.
    pub fn random(now: u64, rng: &mut Rng) -> Self {
        let event = rng.usize(..EVENTS.len());
        let values = EVENTS[event].1.iter().map(|argument| rng.u8(..value_count(argument))).collect();
        let time = (now + [0, 0, 1, 1, 1, 2, 3, 9][rng.usize(..8)]).saturating_sub(u64::from(rng.u8(..10) == 0) * 2);
        Self { event, values, open: rng.bool(), time }
    }

    pub fn name(&self) -> &'static str {
        EVENTS[self.event].0
    }

    pub fn value(&self, argument: &str) -> u8 {
        self.values[EVENTS[self.event].1.iter().position(|own| *own == argument).unwrap()]
    }

    /// Each argument, with its value as Rust, JSON and the language all spell it.
    pub fn arguments(&self) -> Vec<(&'static str, String)> {
        let spelled = |(&name, &value): (&&'static str, &u8)| match name {
            "n" => (name, value.to_string()),
            "big" => (name, (value == 1).to_string()),
            _ => (name, format!("{:?}", TEXTS[usize::from(value)])),
        };
        EVENTS[self.event].1.iter().zip(&self.values).map(spelled).collect()
    }
}
