//! Small random policies.

use std::fmt::{self, Write};

use fastrand::Rng;
use policy_compiler::Chart;

use crate::model::Term;
use crate::support::chart;

pub const EVENTS: [&str; 3] = ["a", "b", "c"];
pub const ACTIONS: [&str; 2] = ["x", "y"];

pub fn term(rng: &mut Rng, depth: usize) -> Term {
    let event = Term::Test(rng.choice(EVENTS).unwrap());
    let action = Term::Act(rng.choice(ACTIONS).unwrap());
    let form = rng.usize(if depth == 0 { 0..8 } else { 6..20 });
    let mut inner = || term(rng, depth - 1);
    match form {
        0 => Term::Eps,
        1 => action,
        2..=5 | 7 => event,
        6 => event.then(action),
        8..=12 => inner().then(inner()),
        13..=15 => Term::Or(inner().into(), inner().into()),
        16..=17 => Term::Star(inner().into()),
        _ => inner().negated(),
    }
}

/// A target and an action.
pub type Cell = Option<(usize, Option<&'static str>)>;

/// A machine over `EVENTS` that starts in its first state, and reaches all. `Display` is a `chart`.
#[derive(Clone, Debug)]
pub struct Table {
    pub rows: Vec<[Cell; 3]>,
    pub accepting: Vec<bool>,
}

impl Table {
    pub fn new(rng: &mut Rng, max_states: usize) -> Self {
        let states = rng.usize(1..=max_states);
        let rows = (0..states).map(|_| EVENTS.map(|_| cell(rng, states))).collect();
        Self { rows, accepting: (0..states).map(|_| rng.usize(..4) == 0).collect() }.trimmed()
    }

    /// The same behaviour in twice the states.
    pub fn unrolled(&self, rng: &mut Rng) -> Self {
        let states = self.rows.len();
        let mut redirect = |(target, action)| (target + states * rng.usize(..2), action);
        let rows = self.rows.iter().chain(&self.rows).map(|row| row.map(|cell| cell.map(&mut redirect))).collect();
        Self { rows, accepting: self.accepting.repeat(2) }.trimmed()
    }

    /// With one cell drawn again.
    pub fn edited(mut self, rng: &mut Rng) -> Self {
        let states = self.rows.len();
        let (state, event) = (rng.usize(..states), rng.usize(..3));
        self.rows[state][event] = cell(rng, states);
        self.trimmed()
    }

    pub fn chart(&self) -> Chart {
        chart(&self.to_string())
    }

    fn trimmed(self) -> Self {
        let (mut order, mut rows) = (vec![0], Vec::new());
        while let Some(&state) = order.get(rows.len()) {
            let mut renumber = |(target, action)| {
                if !order.contains(&target) {
                    order.push(target);
                }
                (order.iter().position(|&it| it == target).unwrap(), action)
            };
            rows.push(self.rows[state].map(|cell| cell.map(&mut renumber)));
        }
        Self { rows, accepting: order.iter().map(|&state| self.accepting[state]).collect() }
    }
}

fn cell(rng: &mut Rng, states: usize) -> Cell {
    let action = rng.choice(ACTIONS).filter(|_| rng.usize(..4) == 0);
    (rng.usize(..4) > 0).then(|| (rng.usize(..states), action))
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("chart {\nstart q0\n")?;
        for (state, row) in self.rows.iter().enumerate() {
            for (event, cell) in EVENTS.iter().zip(row) {
                write!(f, "from q{state} on {event} ")?;
                match cell {
                    None => writeln!(f, "refuse")?,
                    Some((target, None)) => writeln!(f, "goto q{target}")?,
                    Some((target, Some(action))) => writeln!(f, "act({action}) goto q{target}")?,
                }
            }
            if self.accepting[state] {
                writeln!(f, "state q{state} accept")?;
            }
        }
        f.write_char('}')
    }
}
