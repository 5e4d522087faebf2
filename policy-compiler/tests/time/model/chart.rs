//! Random charts. Each is one or two machines, side by side as regions or as the rules of a system.

use std::fmt::Write;

use fastrand::Rng;

pub const EVENTS: [&str; 2] = ["go", "halt"];
pub const ACTIONS: [&str; 3] = ["x", "y", "z"];
/// A machine has three states, of which the first two are inside one more.
pub const OUTER: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    On(usize),
    After(i64),
    Every(i64),
    /// A named duration with its range.
    Between(i64, i64),
    Named,
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub machine: usize,
    pub state: usize,
    pub trigger: Trigger,
    pub action: Option<usize>,
    pub target: Option<usize>,
}

/// Durations are in milliseconds.
pub struct Chart {
    pub machines: usize,
    pub is_system: bool,
    pub latency: Option<i64>,
    /// In the order of the text.
    pub rows: Vec<Row>,
}

impl Row {
    pub fn is_timer(&self) -> bool {
        !matches!(self.trigger, Trigger::On(_))
    }
}

impl Chart {
    pub fn random(rng: &mut Rng) -> Self {
        let machines = rng.usize(1..=2);
        let mut rows = Vec::new();
        for machine in 0..machines {
            for state in [OUTER, 0, 1, 2] {
                let events = (0..EVENTS.len()).filter(|_| state != OUTER && rng.u8(..5) < 2).map(Trigger::On);
                let mut triggers: Vec<Trigger> = events.collect();
                for _ in 0..[0, 1, 1, 1, 1, 3 - machines][rng.usize(..6)] {
                    triggers.push(match rng.u8(..20) {
                        0 => Trigger::After(0),
                        1 => Trigger::Named,
                        2 | 3 => Trigger::Between(rng.i64(0..=2), rng.i64(2..=3)),
                        4..=6 => Trigger::Every(rng.i64(1..=3)),
                        _ => Trigger::After(rng.i64(1..=4)),
                    });
                }
                for trigger in triggers {
                    let moves = rng.u8(..8) < if matches!(trigger, Trigger::Every(_)) { 2 } else { 7 };
                    let action = (rng.u8(..3) > 0).then(|| rng.usize(..ACTIONS.len()));
                    rows.push(Row { machine, state, trigger, action, target: moves.then(|| rng.usize(..=OUTER)) });
                }
            }
        }
        let latency = (rng.u8(..3) > 0).then(|| rng.i64(0..=2));
        Self { machines, is_system: rng.u8(..3) == 0, latency, rows }
    }

    pub fn has(&self, is_wanted: fn(Trigger) -> bool) -> bool {
        self.rows.iter().any(|row| is_wanted(row.trigger))
    }

    pub fn state_name(&self, machine: usize, state: usize) -> String {
        if self.is_system { format!("m{machine}.s{machine}{state}") } else { format!("s{machine}{state}") }
    }

    /// Each duration is `scale` times as long, and each timer's row ends in `last_effect`.
    pub fn text(&self, scale: i64, last_effect: &str) -> String {
        let mut text = format!("events {}\n", EVENTS.join(", "));
        let last_action = if last_effect.is_empty() { "" } else { ", pause" };
        writeln!(text, "actions {}{last_action}", ACTIONS.join(", ")).unwrap();
        text.extend(self.latency.map(|latency| format!("latency {}ms\n", latency * scale)));
        for (number, row) in self.rows.iter().enumerate() {
            if let Trigger::Between(least, most) = row.trigger {
                writeln!(text, "duration d{number}: {}ms..={}ms", least * scale, most * scale).unwrap();
            }
        }
        text += if self.is_system { "system {\n" } else { "statechart { parallel all {\n" };
        for machine in 0..self.machines {
            let [first, second, third, outer] = [0, 1, 2, OUTER].map(|state| {
                let rows = self.rows.iter().enumerate().filter(|(_, row)| (row.machine, row.state) == (machine, state));
                let rows: String = rows.map(|(number, row)| row_text(number, row, scale, last_effect)).collect();
                format!("state s{machine}{state} {{{rows}")
            });
            let states = format!("\n  {outer}\n    {first} }}\n    {second} }} }}\n  {third} }}");
            if self.is_system {
                writeln!(text, "rule m{machine} {{ statechart {{{states} }} }}").unwrap();
            } else {
                writeln!(text, "state m{machine} {{{states} }}").unwrap();
            }
        }
        text + if self.is_system { "}\n" } else { "} }\n" }
    }
}

fn row_text(number: usize, row: &Row, scale: i64, last_effect: &str) -> String {
    let trigger = match row.trigger {
        Trigger::On(event) => format!("on {}", EVENTS[event]),
        Trigger::After(length) => format!("after {}ms as t{number}", length * scale),
        Trigger::Every(period) => format!("every {}ms as t{number}", period * scale),
        Trigger::Between(..) | Trigger::Named => format!("after d{number} as t{number}"),
    };
    let action = row.action.map_or(String::new(), |action| format!(" act({})", ACTIONS[action]));
    let target = row.target.map_or(String::new(), |target| format!(" goto s{}{target}", row.machine));
    format!("  {trigger}{action} {}{target}", if row.is_timer() { last_effect } else { "" })
}
