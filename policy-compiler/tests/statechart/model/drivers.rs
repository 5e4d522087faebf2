//! The random forms that a plain statechart lacks. For a plain one, nothing here draws a random number.

use super::random::Author;
use super::tree::{CALLS, Call, Effect, Kind, Move, Row, Then, Trigger, Value, Variable, WORDS};

/// Rows fall back on `a`, so no state defers that.
const DEFERRED: [&str; 2] = ["b", "c"];

impl Author {
    pub(super) fn novelty(&mut self, rarity: u8) -> bool {
        !self.is_plain && self.one_in(rarity)
    }

    /// Decides what the rows have to reckon with: parameters, words, calls and deferred events.
    pub(super) fn plan_driver(&mut self) {
        let least = self.rng.choice([0, 1, -1, 255]).unwrap();
        let more = [
            (10, Variable { name: "k", range: Some((0, 2)), initial: None, is_word: true }),
            (4, Variable { name: "m", range: Some((0, 2)), initial: Some(self.rng.i64(0..3)), is_word: true }),
            (8, Variable { name: "n", range: Some((least, least + 1)), initial: None, is_word: false }),
            (6, Variable { name: "p", range: None, initial: None, is_word: false }),
        ];
        for (rarity, variable) in more {
            if self.one_in(rarity) {
                self.chart.variables.push(variable);
            }
        }
        self.chart.variables.sort_by_key(|variable| variable.name);
        self.call_rarity = self.rng.choice([None, None, Some(3), Some(8)]).unwrap();
        for _ in 0..self.rng.choice([0, 0, 0, 0, 1, 1, 2]).unwrap() {
            let state = self.state();
            let event = self.rng.choice(DEFERRED).unwrap();
            let state = &mut self.chart.states[state];
            if state.kind != Kind::Final && state.defers.iter().all(|known| known.0 != event) {
                state.defers.push((event, self.rng.usize(1..3)));
            }
        }
    }

    pub(super) fn is_deferred_in(&self, state: usize, event: &str) -> bool {
        self.chart.lineage(state).flat_map(|it| &self.chart.states[it].defers).any(|it| it.0 == event)
    }

    /// Without a row at the top, few statecharts would take all that they keep.
    pub(super) fn take_kept_events(&mut self) {
        for event in DEFERRED {
            if (0..self.chart.states.len()).any(|state| self.is_deferred_in(state, event)) && !self.one_in(6) {
                let names =
                    |row: &Row| matches!(&row.trigger, Trigger::On(events) if events.iter().any(|it| it == event));
                let branches = vec![(None, Then::Move(Move { effects: self.effects(), ..Move::default() }))];
                self.chart.states[0].rows.retain(|row| !names(row));
                self.chart.states[0].rows.push(Row { trigger: Trigger::On(vec![event.to_owned()]), branches });
            }
        }
    }

    /// By chance alone, few regions would call on the same event.
    pub(super) fn call_in_regions(&mut self) {
        if self.call_rarity.is_none() || self.rng.bool() {
            return;
        }
        for state in 1..self.chart.states.len() {
            let is_region = self.chart.states[self.chart.states[state].parent].kind == Kind::Parallel;
            if is_region && !self.chart.is_history(state) {
                let then = Move { effects: self.effects(), call: Some(self.new_call(state, 0)), ..Move::default() };
                self.chart.states[state]
                    .rows
                    .push(Row { trigger: Trigger::On(vec!["d".to_owned()]), branches: vec![(None, Then::Move(then))] });
            }
        }
        self.chart.listed.push("d");
    }

    pub(super) fn call(&mut self, state: usize, depth: usize) -> Option<usize> {
        let rarity = self.call_rarity.filter(|_| depth < 2)?;
        self.one_in(if depth == 0 { rarity } else { 10 }).then(|| self.new_call(state, depth))
    }

    fn new_call(&mut self, state: usize, depth: usize) -> usize {
        let (name, outcomes) = self.rng.choice(CALLS).unwrap();
        let mut rows = Vec::new();
        for outcomes in outcomes.chunks(self.rng.usize(1..3)) {
            let mut branches = Vec::new();
            if self.one_in(4) {
                branches.push((Some(self.condition(1, true)), Then::Move(self.next_move(state, depth + 1, false))));
            }
            branches.push((None, Then::Move(self.next_move(state, depth + 1, !branches.is_empty()))));
            rows.push(Row { trigger: Trigger::On(outcomes.iter().map(|&it| it.to_owned()).collect()), branches });
        }
        self.chart.calls.push(Call { name, state, rows });
        self.chart.calls.len() - 1
    }

    pub(super) fn reason(&mut self) -> Option<&'static str> {
        if self.is_plain { None } else { self.rng.choice([None, Some("muted"), Some("full")]).unwrap() }
    }

    pub(super) fn conditional(&mut self) -> Effect {
        let mut arms = Vec::new();
        for _ in 0..self.rng.usize(1..3) {
            let asks = self.rng.bool();
            arms.push((Some(self.condition(1, asks)), self.effects()));
        }
        if self.rng.bool() {
            arms.push((None, self.effects()));
        }
        Effect::If(arms)
    }

    /// A word, or a variable that holds one.
    pub(super) fn word(&mut self) -> Value {
        let variable = self.rng.usize(..self.chart.variables.len());
        if self.chart.variables[variable].is_word && self.rng.bool() {
            Value::Variable(variable)
        } else {
            Value::Word(self.rng.usize(..WORDS.len()))
        }
    }
}
