//! Small random statecharts, with every form of the grammar. Most are sound, and some are not.

use fastrand::Rng;

use super::interpreter::Run;
use super::tree::{Condition, Effect, GUARDS, Kind, Move, Row, State, Statechart, Then, Trigger, Value, Variable};

pub const ACTIONS: [&str; 5] = ["beep", "flash", "hum", "ring", "spin"];
const OUTSIDE: [&str; 3] = ["a", "b", "c"];
const RAISED: [&str; 2] = ["r", "s"];

/// The seeds `0..usual`, or as many as `STATECHART_SEEDS` says.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("STATECHART_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

pub struct Author {
    pub rng: Rng,
    pub chart: Statechart,
    timers: Vec<String>,
    /// Whether it keeps to the forms of the first release.
    pub(super) is_plain: bool,
    /// One in this many branches makes a call, or none.
    pub(super) call_rarity: Option<u8>,
}

impl Author {
    pub fn new(seed: u64) -> Self {
        Self::starting(seed, false)
    }

    /// What every release compiles, also as a system's rule. A seed's statechart must not change, for its
    /// fingerprint is compared across releases.
    pub fn plain(seed: u64) -> Self {
        Self::starting(seed, true)
    }

    fn starting(seed: u64, is_plain: bool) -> Self {
        let starts = |chart: &Statechart| {
            Run::start(chart, &chart.settings()[0], 0).is_ok_and(|run| !is_plain || run.needed == 0)
        };
        let mut author = Self::write(Rng::with_seed(seed), is_plain);
        // One that goes wrong at the start shows little.
        while !starts(&author.chart) && !author.one_in(12) {
            author = Self::write(author.rng, is_plain);
        }
        author
    }

    fn write(mut rng: Rng, is_plain: bool) -> Self {
        let mut variables = Vec::new();
        if rng.u8(..3) == 0 {
            variables.push(Variable { name: "f", range: None, initial: Some(rng.i64(0..=1)), is_word: false });
        }
        for name in ["x", "y"] {
            let least = rng.choice([0, 0, 0, 1, -2, 254, -129, 65_534, 4_294_967_290, -2_147_483_648]).unwrap();
            let most = least + rng.i64(0..4);
            let variable =
                Variable { name, range: Some((least, most)), initial: Some(rng.i64(least..=most)), is_word: false };
            variables.extend((rng.u8(..5) < 2).then_some(variable));
        }
        let chart = Statechart {
            ordered: rng.bool(),
            listed: OUTSIDE.into(),
            variables,
            states: vec![State::default()],
            calls: Vec::new(),
        };
        let mut author = Self { rng, chart, timers: Vec::new(), is_plain, call_rarity: None };
        author.grow(0, 0);
        if !is_plain {
            author.plan_driver();
        }
        // So that the order of names is not that of the text.
        let mut numbers: Vec<usize> = (0..author.chart.states.len()).collect();
        author.rng.shuffle(&mut numbers);
        for (state, number) in author.chart.states.iter_mut().zip(&numbers) {
            state.name = format!("q{number}");
        }
        (0..numbers.len()).for_each(|state| author.fill(state));
        author.take_kept_events();
        author.call_in_regions();
        for event in RAISED {
            if !author.chart.text().contains(&format!("raise({event})")) || author.one_in(5) {
                author.chart.listed.push(event);
            }
        }
        author
    }

    pub fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn add(&mut self, parent: usize, kind: Kind) -> usize {
        self.chart.states.push(State { kind, parent, ..State::default() });
        self.chart.states.len() - 1
    }

    fn grow(&mut self, parent: usize, depth: usize) {
        let in_parallel = self.chart.states[parent].kind == Kind::Parallel;
        for place in 0..self.rng.usize(2..4) {
            let has_room = depth < 4 && self.chart.states.len() < 13;
            let (kind, nests) = match self.rng.u8(..10) {
                0..=1 if has_room => (Kind::Parallel, true),
                2..=4 if has_room => (Kind::State, true),
                5..=8 if in_parallel && depth < 4 => (Kind::State, true),
                5..=7 if place > 0 && !in_parallel && (depth > 0 || self.one_in(3)) => (Kind::Final, false),
                _ => (Kind::State, false),
            };
            let child = self.add(parent, kind);
            if nests {
                self.grow(child, depth + 1);
            }
            if parent != 0 && self.one_in(3) {
                let kind = if self.rng.bool() { Kind::Deep } else { Kind::Shallow };
                self.add(parent, kind);
            }
        }
    }

    fn fill(&mut self, number: usize) {
        let mut state = self.chart.states[number].clone();
        if self.chart.is_history(number) {
            state.start =
                Some(Move { effects: self.effects(), targets: self.targets(state.parent, false), ..Move::default() });
        } else {
            if self.chart.is_compound(number) && self.one_in(3) {
                state.start =
                    Some(Move { effects: self.effects(), targets: self.targets(number, true), ..Move::default() });
            }
            state.entry = self.effects();
            state.exit = if number == 0 { Vec::new() } else { self.effects() };
            let mut events: Vec<&str> = [&OUTSIDE[..], &RAISED[..self.rng.usize(..3)]].concat();
            events.retain(|event| !self.is_deferred_in(number, event));
            self.rng.shuffle(&mut events);
            for _ in 0..if state.kind == Kind::Final { 0 } else { self.rng.usize(1..4) } {
                let trigger = self.trigger(number, &mut events);
                if state.rows.iter().all(|row| row.trigger != trigger) || self.chart.ordered || self.one_in(8) {
                    state.rows.push(self.row(number, trigger));
                }
            }
        }
        self.chart.states[number] = state;
    }

    fn trigger(&mut self, state: usize, unused: &mut Vec<&str>) -> Trigger {
        let chart = &self.chart;
        let has_final = |state: usize| chart.children(state).any(|child| chart.states[child].kind == Kind::Final);
        let can_end = |&it: &usize| {
            has_final(it) || (chart.states[it].kind == Kind::Parallel && chart.children(it).all(has_final))
        };
        let ending: Vec<usize> = (state.max(1)..chart.states.len()).filter(can_end).take(2).collect();
        match self.rng.u8(..24) {
            0 if self.rng.bool() => Trigger::Always,
            1..=2 => Trigger::Else,
            3..=4 if state != 0 => {
                let name = if self.one_in(12) { 0 } else { self.timers.len() };
                self.timers.push(format!("t{name}"));
                let timer = if self.novelty(3) { Trigger::Every } else { Trigger::After };
                timer(format!("t{name}"), self.timers.len() as u64)
            }
            5..=8 if !ending.is_empty() => {
                Trigger::On(vec![format!("done({})", chart.states[self.rng.choice(ending).unwrap()].name)])
            }
            9 if !self.timers.is_empty() => Trigger::On(vec![self.rng.choice(&self.timers).unwrap().clone()]),
            form => {
                let count = if form == 10 { 2 } else { 1 };
                let is_repeated = self.one_in(if self.chart.ordered { 4 } else { 30 });
                let event = |_| unused.pop().filter(|_| !is_repeated).unwrap_or("a").to_owned();
                Trigger::On((0..count).map(event).collect())
            }
        }
    }

    pub fn row(&mut self, state: usize, trigger: Trigger) -> Row {
        let may_refuse = match &trigger {
            Trigger::On(events) => events.iter().all(|event| self.chart.listed.contains(&event.as_str())),
            other => *other == Trigger::Else,
        };
        let mut branches = Vec::new();
        loop {
            let condition = (self.one_in(3) || trigger == Trigger::Always).then(|| self.condition(2, true));
            let is_last = condition.is_none() || self.rng.bool();
            let then = self.next_move(state, 0, !branches.is_empty() && condition.is_none());
            let refuses = may_refuse && (self.one_in(12) || self.novelty(16));
            branches.push((condition, if refuses { Then::Refuse(self.reason()) } else { Then::Move(then) }));
            if is_last {
                return Row { trigger, branches };
            }
        }
    }

    /// `depth` counts the calls around it.
    pub(super) fn next_move(&mut self, state: usize, depth: usize, follows_else: bool) -> Move {
        // Rows mostly stay in their region, as real ones do.
        let mut around = self.chart.lineage(state).filter(|&it| self.chart.is_compound(it)).collect::<Vec<_>>();
        let is_in_region = self.chart.lineage(state).any(|it| self.chart.states[it].kind == Kind::Parallel);
        if !self.one_in(if is_in_region && !self.chart.ordered { 16 } else { 2 }) {
            around.truncate(1);
        }
        let around = self.rng.choice(around).unwrap();
        let targets = if self.one_in(6) { Vec::new() } else { self.targets(around, true) };
        let mut then = Move { effects: self.effects(), targets, within: self.one_in(3), call: self.call(state, depth) };
        if then.call.is_some() {
            then.targets.clear();
        }
        // `else if c { .. }` would go on with an `if` that ends the branch before.
        if follows_else && matches!(then.effects.first(), Some(Effect::If(_))) {
            then.effects.insert(0, Effect::Act(ACTIONS[0]));
        }
        then
    }

    /// States inside `around` that can be entered together.
    fn targets(&mut self, around: usize, own_histories: bool) -> Vec<usize> {
        let chart = &self.chart;
        let fits = |&it: &usize| {
            chart.is_inside(it, around) && (own_histories || !chart.is_history(it) || chart.states[it].parent != around)
        };
        let mut inside: Vec<usize> = (1..chart.states.len()).filter(fits).collect();
        inside.extend(inside.clone().into_iter().filter(|&it| chart.is_history(it)));
        let mut targets: Vec<usize> = Vec::new();
        for _ in 0..self.rng.usize(1..6) {
            let extent = |it: usize| if chart.is_history(it) { chart.states[it].parent } else { it };
            let next = *self.rng.choice(&inside).unwrap();
            let is_beside = |&known: &usize| {
                let (a, b) = (extent(known), extent(next));
                let meeting = chart.lineage(a).find(|&it| chart.lineage(b).any(|other| other == it)).unwrap();
                meeting != a && meeting != b && chart.states[meeting].kind == Kind::Parallel
            };
            if targets.iter().all(is_beside) {
                targets.push(next);
            }
        }
        targets
    }

    pub(super) fn effects(&mut self) -> Vec<Effect> {
        (0..self.rng.choice([0, 0, 1, 1, 2]).unwrap()).map(|_| self.effect()).collect()
    }

    fn effect(&mut self) -> Effect {
        if self.novelty(12) {
            return self.conditional();
        }
        if self.one_in(20) || (self.call_rarity.is_some() && self.one_in(30)) {
            return Effect::Raise(self.rng.choice(RAISED).unwrap());
        }
        let variable = self.rng.choice(0..self.chart.variables.len());
        let Some(variable) = variable.filter(|&it| self.chart.variables[it].initial.is_some() && self.one_in(3)) else {
            return Effect::Act(self.rng.choice(ACTIONS).unwrap());
        };
        let Some((least, most)) = self.chart.variables[variable].range else {
            let asks = self.one_in(4);
            return Effect::SetFlag(variable, self.condition(1, asks));
        };
        if self.chart.variables[variable].is_word {
            return Effect::Set(variable, self.word());
        }
        let binary = |operator, a, b| Value::Binary(operator, Box::new([a, Value::Literal(b)]));
        let value = if self.rng.bool() { self.value(2) } else { binary("+", Value::Variable(variable), 1) };
        let value = match self.rng.u8(..20) {
            0 => value,
            1..=7 => binary("max", binary("min", value, most), least),
            _ => binary("+", Value::Remainder(value.into(), most - least + 1), least),
        };
        Effect::Set(variable, value)
    }

    fn value(&mut self, depth: usize) -> Value {
        if depth > 0 && self.novelty(6) {
            // Cut down, so that no product can leave 64 bits.
            let factor = match self.rng.i64(-2..6) {
                divisor @ 4.. => Value::Remainder(self.value(0).into(), divisor),
                factor => Value::Literal(factor),
            };
            return Value::Binary("*", Box::new([self.value(depth - 1), factor]));
        }
        let variable = self.rng.choice(0..self.chart.variables.len()).filter(|&it| !self.chart.variables[it].is_word);
        let range = variable.and_then(|variable| self.chart.variables[variable].range);
        match (self.rng.u8(..if depth == 0 { 4 } else { 8 }), range) {
            (0..=2, Some(_)) => Value::Variable(variable.unwrap()),
            (3, Some((least, most))) => Value::Literal(self.rng.i64(least..=most)),
            (0..=3, _) => Value::Literal(self.rng.i64(-1..4)),
            (4, _) => Value::Remainder(self.value(depth - 1).into(), self.rng.i64(1..5)),
            _ => {
                let operator = self.rng.choice(["+", "-", "min", "max"]).unwrap();
                Value::Binary(operator, Box::new([self.value(depth - 1), self.value(depth - 1)]))
            }
        }
    }

    pub fn state(&mut self) -> usize {
        let states: Vec<usize> = (1..self.chart.states.len()).filter(|&it| !self.chart.is_history(it)).collect();
        self.rng.choice(states).unwrap()
    }

    pub fn condition(&mut self, depth: usize, asks: bool) -> Condition {
        let variable = self.rng.choice(0..self.chart.variables.len());
        match (self.rng.u8(..if depth == 0 { 11 } else { 18 }), variable) {
            (0, _) => Condition::Literal(self.rng.bool()),
            (1..=5, _) if asks => Condition::Guard(self.rng.usize(..GUARDS.len())),
            (3..=8, Some(flag)) if self.chart.variables[flag].range.is_none() => Condition::Flag(flag),
            (3..=8, Some(it)) if self.chart.variables[it].is_word => {
                let mut sides = [Value::Variable(it), self.word()];
                self.rng.shuffle(&mut sides);
                let [left, right] = sides;
                Condition::Compare(self.rng.choice(["==", "!="]).unwrap(), left, right)
            }
            (3..=8, Some(_)) => {
                let sign = self.rng.choice(["==", "!=", "<", "<=", ">", ">="]).unwrap();
                Condition::Compare(sign, self.value(1), self.value(1))
            }
            (..=10, _) => Condition::In(self.state()),
            (11..=12, _) => Condition::Not(self.condition(depth - 1, asks).into()),
            (form, _) => {
                let both = Box::new([self.condition(depth - 1, asks), self.condition(depth - 1, asks)]);
                if form < 16 { Condition::And(both) } else { Condition::Or(both) }
            }
        }
    }
}
