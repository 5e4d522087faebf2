//! Spells the parts of a statechart, in one way each. Lock files hold this text, so it never changes.

use super::hierarchy::{Arm, Branch, Call, Deferral, Effect, Hierarchy, Move, Row, Signal, Trigger};
use crate::diagnostic::text::is_bare;
use crate::model::Alphabet;
use crate::model::condition::{Condition, Test, Value};

pub(crate) struct Printer<'a> {
    pub(crate) alphabet: &'a Alphabet,
    pub(crate) hierarchy: &'a Hierarchy,
    /// Spells a name.
    pub(crate) name: fn(&str) -> String,
    /// Otherwise every timer runs for the duration `time`.
    pub(crate) shows_delays: bool,
}

impl Printer<'_> {
    pub(crate) fn row(&self, row: &Row) -> String {
        let branches: Vec<String> = row.branches.iter().map(|branch| self.branch(branch)).collect();
        let mut words = vec![self.trigger(&row.trigger)];
        for (at, branch) in branches.into_iter().enumerate() {
            words.extend([if at == 0 { String::new() } else { "else".to_owned() }, branch]);
        }
        spaced(words)
    }

    pub(crate) fn trigger(&self, trigger: &Trigger) -> String {
        match trigger {
            Trigger::On(signals) => {
                format!("on {}", sorted_list(signals.iter().map(|&signal| self.signal(signal)).collect()))
            }
            Trigger::Else => "on else".to_owned(),
            Trigger::Timer(timer) => {
                let timer = &self.hierarchy.timers[*timer];
                let delay = if self.shows_delays { timer.delay.to_string() } else { "time".to_owned() };
                let keyword = if timer.repeats { "every" } else { "after" };
                format!("{keyword} {delay} as {}", self.signal(Signal::Event(timer.event)))
            }
            Trigger::Always => "always".to_owned(),
        }
    }

    pub(crate) fn signal(&self, signal: Signal) -> String {
        match signal {
            Signal::Event(event) => (self.name)(self.alphabet.own_name(event)),
            Signal::Internal(event) => (self.name)(&self.hierarchy.internal[event]),
            Signal::Done(state) => format!("done({})", self.state(state)),
        }
    }

    fn branch(&self, branch: &Branch) -> String {
        let condition =
            branch.condition.as_ref().map_or(String::new(), |condition| format!("if {}", self.condition(condition)));
        spaced(vec![condition, branch.then.as_ref().map_or_else(|| self.refusal(branch), |then| self.then(then))])
    }

    pub(crate) fn refusal(&self, branch: &Branch) -> String {
        branch.reason.map_or("refuse".to_owned(), |it| format!("refuse({})", (self.name)(&self.hierarchy.reasons[it])))
    }

    pub(crate) fn deferral(&self, Deferral { event, capacity, .. }: &Deferral) -> String {
        let limit = if *capacity == 1 { String::new() } else { format!(" up to {capacity}") };
        format!("defer {}{limit}", self.signal(Signal::Event(*event)))
    }

    fn call(&self, Call { action, rows, .. }: &Call) -> String {
        let rows = spaced(rows.iter().map(|row| self.row(row)).collect());
        format!("call({}) {{ {rows} }}", (self.name)(self.alphabet.action_name(*action)))
    }

    fn arms(&self, arms: &[Arm]) -> String {
        let arm = |Arm { condition, effects }: &Arm| {
            let condition = condition.as_ref().map_or(String::new(), |(it, _)| format!("if {}", self.condition(it)));
            spaced(vec![condition, "{".to_owned(), self.effects(effects), "}".to_owned()])
        };
        arms.iter().map(arm).collect::<Vec<String>>().join(" else ")
    }

    pub(crate) fn then(&self, Move { effects, targets, within, call }: &Move) -> String {
        let keyword = if *within { "within" } else { "goto" };
        let targets = if targets.is_empty() { String::new() } else { format!("{keyword} {}", self.states(targets)) };
        let call = call.map_or(String::new(), |call| self.call(&self.hierarchy.calls[call]));
        spaced(vec![self.effects(effects), targets, call])
    }

    pub(crate) fn state(&self, state: usize) -> String {
        (self.name)(&self.hierarchy.nodes[state].name)
    }

    pub(crate) fn states(&self, states: &[usize]) -> String {
        sorted_list(states.iter().map(|&state| self.state(state)).collect())
    }

    pub(crate) fn effects(&self, effects: &[Effect]) -> String {
        let set =
            |variable: usize, value: String| format!("set({} = {value})", self.hierarchy.variables[variable].name);
        let effect = |effect: &Effect| match effect {
            Effect::Act(action) => format!("act({})", (self.name)(self.alphabet.action_name(*action))),
            Effect::Raise(signal) => format!("raise({})", self.signal(*signal)),
            Effect::Set(assignment, _) => set(assignment.variable, self.value(&assignment.value)),
            Effect::SetFlag(variable, condition, _) => set(*variable, self.condition(condition)),
            Effect::If(arms) => self.arms(arms),
        };
        spaced(effects.iter().map(effect).collect())
    }

    pub(crate) fn condition(&self, condition: &Condition) -> String {
        self.bound(condition, 0)
    }

    /// In parentheses unless it binds at least so tightly: `or` is 0, then `and`, `not`, comparisons and the rest.
    fn bound(&self, condition: &Condition, least: u8) -> String {
        let joined = |parts: &[Condition], word: &str, least: u8| {
            parts.iter().map(|part| self.bound(part, least)).collect::<Vec<String>>().join(word)
        };
        let (text, binding) = match condition {
            Condition::Any(parts) => (joined(parts, " or ", 1), 0),
            Condition::All(parts) => (joined(parts, " and ", 2), 1),
            Condition::Not(inner) => match &**inner {
                Condition::Same(pair) => (joined(&pair[..], " != ", 4), 3),
                inner => (format!("not {}", self.bound(inner, 2)), 2),
            },
            Condition::Same(pair) => (joined(&pair[..], " == ", 4), 3),
            Condition::Test(test) => match &**test {
                Test::Compare(left, comparison, right) => {
                    (format!("{} {} {}", self.value(left), comparison.symbol(), self.value(right)), 3)
                }
                Test::Flag(variable) => (self.hierarchy.variables[*variable].name.clone(), 4),
            },
            Condition::Always(holds) => (holds.to_string(), 4),
            Condition::In(state_ref) => (format!("in({})", self.state(state_ref.state)), 4),
            Condition::Guard(guard) => (format!("guard({})", (self.name)(&self.alphabet.guards[*guard])), 4),
        };
        if binding < least { format!("({text})") } else { text }
    }

    fn value(&self, value: &Value) -> String {
        let operand = |value: &Value| {
            if matches!(value, Value::Sum(_)) { format!("({})", self.value(value)) } else { self.value(value) }
        };
        match value {
            Value::Number(number) => number.to_string(),
            Value::Variable(variable) => self.hierarchy.variables[*variable].name.clone(),
            Value::Word(variable, word) => self.hierarchy.variables[*variable].spell(*word),
            Value::Product(pair) if matches!(pair[1], Value::Product(_) | Value::Remainder(..)) => {
                format!("{} * ({})", operand(&pair[0]), self.value(&pair[1]))
            }
            Value::Product(pair) => format!("{} * {}", operand(&pair[0]), operand(&pair[1])),
            Value::Sum(terms) => {
                let sign =
                    |at: usize, minus: bool| [["", "0 - "], [" + ", " - "]][usize::from(at > 0)][usize::from(minus)];
                terms
                    .iter()
                    .enumerate()
                    .map(|(at, (minus, term))| sign(at, *minus).to_owned() + &operand(term))
                    .collect()
            }
            Value::Min(pair) => format!("min({}, {})", self.value(&pair[0]), self.value(&pair[1])),
            Value::Max(pair) => format!("max({}, {})", self.value(&pair[0]), self.value(&pair[1])),
            Value::Remainder(value, divisor) => format!("{} % {divisor}", operand(value)),
        }
    }
}

fn sorted_list(mut items: Vec<String>) -> String {
    items.sort();
    items.join(", ")
}

pub(crate) fn spaced(mut words: Vec<String>) -> String {
    words.retain(|word| !word.is_empty());
    words.join(" ")
}

/// A name in printable ASCII, as the parser reads it anywhere.
pub(crate) fn canonical_name(name: &str) -> String {
    if is_bare(name) && !matches!(name, "any" | "else") {
        return name.to_owned();
    }
    canonical_string(name)
}

/// The same, always in quotes.
pub(crate) fn canonical_string(name: &str) -> String {
    let piece = |c: char| {
        if matches!(c, ' '..='~') && !matches!(c, '"' | '\\') {
            c.to_string()
        } else {
            format!("\\U{:08x}", u32::from(c))
        }
    };
    format!("\"{}\"", name.chars().map(piece).collect::<String>())
}
