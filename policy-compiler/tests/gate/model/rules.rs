//! Random rules, and their text.

use std::fmt::Write;

use fastrand::Rng;

use super::calls::{Call, DECLARATIONS, EVENTS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    None,
    NIsAbove(u8),
    Big(bool),
    UserIsA,
    ToIsUser(bool),
    Open,
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub event: usize,
    /// For each key, the argument that gives it. Without any, it goes to every instance.
    pub givers: Vec<&'static str>,
    pub condition: Condition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Its Z is its `undone by`.
    Requires,
    OnlyAfter,
    NeverAfter,
    NeverBefore,
    Never,
    LeadsTo,
    Count(u64),
    Sum(u64),
    /// `(Y ; X)*`, with one mention each.
    Alternates,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub keys: &'static [&'static str],
    pub kind: Kind,
    pub x: Vec<Mention>,
    pub y: Vec<Mention>,
    pub z: Vec<Mention>,
    pub within: Option<u64>,
    /// Whether it ends in `if guard(open)`.
    pub is_conditional: bool,
}

/// Its rules are called `r0`, `r1` and so on.
pub struct Gate {
    pub rules: Vec<Rule>,
}

impl Mention {
    /// Its event has the argument `needed`. If `is_keyed`, it gives the keys.
    fn random(keys: &[&'static str], needed: Option<&str>, is_keyed: bool, rng: &mut Rng) -> Self {
        loop {
            let event = rng.usize(..EVENTS.len());
            let arguments = EVENTS[event].1;
            let mut giver = |key: &&'static str| match *key {
                "who" => {
                    rng.choice(arguments.iter().copied().filter(|it| matches!(*it, "user" | "to")).collect::<Vec<_>>())
                }
                key => arguments.contains(&key).then_some(key),
            };
            let givers: Vec<&str> = keys.iter().filter_map(&mut giver).collect();
            let condition = match (rng.u8(..12), EVENTS[event].0) {
                (0..=3, "pay" | "give") => Condition::NIsAbove(rng.u8(..3)),
                (4, "pay" | "give") => Condition::UserIsA,
                (5, "give") => Condition::ToIsUser(rng.bool()),
                (0..=5, "flag") => Condition::Big(rng.bool()),
                (6, _) => Condition::Open,
                _ => Condition::None,
            };
            let gives_all_or_none = givers.len() == keys.len() || givers.is_empty() && !is_keyed;
            if gives_all_or_none && needed.is_none_or(|needed| arguments.contains(&needed)) {
                return Self { event, givers, condition };
            }
        }
    }

    pub fn fits(&self, call: &Call, key: &[u8]) -> bool {
        call.event == self.event
            && self.givers.iter().zip(key).all(|(giver, &value)| call.value(giver) == value)
            && match self.condition {
                Condition::None => true,
                Condition::NIsAbove(least) => call.value("n") > least,
                Condition::Big(wanted) => (call.value("big") == 1) == wanted,
                Condition::UserIsA => call.value("user") == 0,
                Condition::ToIsUser(wanted) => (call.value("to") == call.value("user")) == wanted,
                Condition::Open => call.open,
            }
    }

    fn text(&self, keys: &[&str]) -> String {
        let given = self.givers.iter().zip(keys).filter(|(giver, key)| giver != key);
        let mut parts: Vec<String> = given.map(|(giver, key)| format!("{giver} == {key}")).collect();
        parts.extend(match self.condition {
            Condition::None => None,
            Condition::NIsAbove(least) => Some(format!("n > {least}")),
            Condition::Big(wanted) => Some(if wanted { "big" } else { "not big" }.to_owned()),
            Condition::UserIsA => Some("user == \"a\"".to_owned()),
            Condition::ToIsUser(wanted) => Some(format!("to {} user", if wanted { "==" } else { "!=" })),
            Condition::Open => Some("guard(open)".to_owned()),
        });
        let name = EVENTS[self.event].0;
        if parts.is_empty() { format!("test({name})") } else { format!("test({name} where {})", parts.join(" and ")) }
    }
}

impl Rule {
    pub fn random(rng: &mut Rng) -> Self {
        let keys: [&[&str]; 6] = [&[], &["order"], &["order"], &["user"], &["who"], &["order", "user"]];
        let keys = keys[rng.usize(..keys.len())];
        let kind = match rng.u8(..14) {
            0..=2 => Kind::Requires,
            3 | 4 => Kind::OnlyAfter,
            5..=7 => Kind::NeverAfter,
            8 => Kind::NeverBefore,
            9 => [Kind::Never, Kind::LeadsTo][rng.usize(..2)],
            10 | 11 => Kind::Count(rng.u64(1..=3)),
            12 => Kind::Sum(rng.u64(2..=6)),
            _ => Kind::Alternates,
        };
        let mut mentions = |needed, is_keyed| {
            let count = if kind != Kind::Alternates && rng.u8(..4) == 0 { 2 } else { 1 };
            (0..count).map(|at| Mention::random(keys, needed, is_keyed && at == 0, rng)).collect::<Vec<Mention>>()
        };
        let is_sum = matches!(kind, Kind::Sum(_));
        let is_budget = is_sum || matches!(kind, Kind::Count(_));
        let x = mentions(is_sum.then_some("n"), true);
        let y = Some(mentions(None, false)).filter(|_| !is_budget && kind != Kind::Never).unwrap_or_default();
        let z = mentions(None, false);
        let has_parts = !matches!(kind, Kind::Never | Kind::NeverBefore | Kind::Alternates);
        let within = (has_parts && rng.bool()).then(|| rng.u64(0..=6));
        let has_z = has_parts && kind != Kind::LeadsTo && !(is_budget && within.is_some()) && rng.bool();
        let is_conditional = !is_budget && !matches!(kind, Kind::LeadsTo | Kind::Alternates) && rng.u8(..10) == 0;
        Self { keys, kind, x, y, z: if has_z { z } else { Vec::new() }, within, is_conditional }
    }

    pub fn can_be_asserted(&self) -> bool {
        !self.is_conditional && !matches!(self.kind, Kind::LeadsTo | Kind::Count(_) | Kind::Sum(_) | Kind::Alternates)
    }

    pub fn mentions(&self) -> impl Iterator<Item = &Mention> {
        self.x.iter().chain(&self.y).chain(&self.z)
    }

    /// Such as `per order `.
    pub fn per(&self) -> String {
        if self.keys.is_empty() { String::new() } else { format!("per {} ", self.keys.join(", ")) }
    }

    pub fn body(&self) -> String {
        let joined =
            |mentions: &Vec<Mention>| mentions.iter().map(|it| it.text(self.keys)).collect::<Vec<_>>().join(" | ");
        let [x, y, z] = [&self.x, &self.y, &self.z].map(joined);
        let mut text = match self.kind {
            Kind::Requires => format!("{x} requires {y}"),
            Kind::OnlyAfter => format!("{x} only after {y}"),
            Kind::NeverAfter => format!("never {x} after {y}"),
            Kind::NeverBefore => format!("never {x} before {y}"),
            Kind::Never => format!("never {x}"),
            Kind::LeadsTo => format!("{x} leads to {y}"),
            Kind::Count(limit) => format!("at most {limit} {x}"),
            Kind::Sum(limit) => format!("at most {limit} n of {x}"),
            Kind::Alternates => format!("({y} ; {x})*"),
        };
        text.extend(self.within.map(|window| format!(" within {window}us")));
        let ending = if self.kind == Kind::Requires { "undone by" } else { "until" };
        text.extend((!z.is_empty()).then(|| format!(" {ending} {z}")));
        text + if self.is_conditional { " if guard(open)" } else { "" }
    }
}

impl Gate {
    pub fn random(rng: &mut Rng) -> Self {
        Self { rules: (0..rng.usize(1..=4)).map(|_| Rule::random(rng)).collect() }
    }

    pub fn has_guard(&self) -> bool {
        self.rules.iter().any(|rule| rule.is_conditional || rule.mentions().any(|it| it.condition == Condition::Open))
    }

    /// Whether some rule mentions it. Otherwise it is refused.
    pub fn receives(&self, event: usize) -> bool {
        self.rules.iter().flat_map(Rule::mentions).any(|mention| mention.event == event)
    }

    /// It needs a line that allows the warnings about its rules.
    pub fn text(&self) -> String {
        let mut text = format!("{DECLARATIONS}system {{\n");
        for (number, rule) in self.rules.iter().enumerate() {
            writeln!(text, "  rule r{number} {}{{ {} }}", rule.per(), rule.body()).unwrap();
        }
        text + "}\n"
    }
}
