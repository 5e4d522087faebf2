//! One step, by the procedures of Appendix D. A number's order is document order.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::tree::{Answers, Condition, Effect, IGNORED, Kind, Move, Statechart, Then, Trigger, Value};

/// Far more than any random statechart needs to settle.
const ROUNDS: usize = 120;

/// How many raised events may wait behind a call.
const BACKLOG: usize = 16;

type Set = BTreeSet<usize>;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct World {
    pub active: Set,
    pub history: BTreeMap<usize, Vec<usize>>,
    pub values: Vec<i64>,
    /// The running timers: the event, its state and its milliseconds.
    pub timers: BTreeSet<(String, usize, u64)>,
    /// The calls that wait. The first has been made.
    pub calls: Vec<usize>,
    /// The raised and `done` events that have yet to be taken.
    pub raised: VecDeque<String>,
    /// The oldest first.
    pub kept: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Ambiguous,
    NeverSettles,
    OutOfRange,
    TimersClash,
    Backlog,
    KeptRefused,
    KeptAtTheEnd,
    NeverOffered,
    CallsForEver,
}

pub struct Run<'a> {
    chart: &'a Statechart,
    answers: Answers,
    pub world: World,
    pub handled: bool,
    pub reason: Option<&'static str>,
    /// The event that properties read.
    pub letter: Option<String>,
    pub actions: Vec<&'static str>,
    /// The timers that it started, and that still run.
    pub started: BTreeSet<String>,
    /// The guards in conditions that states and variables did not decide.
    pub needed: Answers,
}

#[derive(Clone, Copy)]
enum Cause<'a> {
    Nothing,
    Outside(&'a str),
    Inside(&'a str),
}

#[derive(Clone, Copy)]
struct Transition<'a> {
    source: usize,
    then: &'a Move,
}

#[derive(Default)]
struct Entry<'a> {
    states: Set,
    by_default: Set,
    history_effects: BTreeMap<usize, &'a [Effect]>,
}

impl World {
    /// How many of this event may be kept, if an active state defers it.
    fn room(&self, chart: &Statechart, event: &str) -> Option<usize> {
        let defers = self.active.iter().flat_map(|&state| &chart.states[state].defers);
        defers.filter(|it| it.0 == event).map(|it| it.1).min()
    }

    /// The place of the kept event that is due.
    pub fn offer(&self, chart: &Statechart) -> Option<usize> {
        self.kept.iter().position(|event| self.room(chart, event).is_none()).filter(|_| self.calls.is_empty())
    }

    /// The call whose outcome comes next, or the event that offers a kept one.
    pub fn awaited(&self, chart: &Statechart) -> Option<String> {
        let call = self.calls.first().map(|&call| chart.calls[call].name.to_owned());
        call.or_else(|| self.offer(chart).map(|place| format!("{}.kept", self.kept[place])))
    }

    fn value(&self, value: &Value) -> i64 {
        match value {
            Value::Literal(number) => *number,
            Value::Word(word) => i64::try_from(*word).unwrap(),
            Value::Variable(variable) => self.values[*variable],
            Value::Remainder(value, divisor) => self.value(value).rem_euclid(*divisor),
            Value::Binary(operator, both) => match (*operator, self.value(&both[0]), self.value(&both[1])) {
                ("+", a, b) => a + b,
                ("-", a, b) => a - b,
                ("*", a, b) => a * b,
                ("min", a, b) => a.min(b),
                (_, a, b) => a.max(b),
            },
        }
    }

    /// Whether it holds, and the guards that it takes to tell.
    pub fn judge(&self, condition: &Condition, answers: Answers) -> (bool, Answers) {
        match condition {
            Condition::Literal(truth) => (*truth, 0),
            Condition::In(state) => (self.active.contains(state), 0),
            Condition::Guard(guard) => (answers >> guard & 1 == 1, 1 << guard),
            Condition::Flag(variable) => (self.values[*variable] == 1, 0),
            Condition::Compare(sign, a, b) => match self.value(a).cmp(&self.value(b)) {
                std::cmp::Ordering::Less => (["!=", "<", "<="].contains(sign), 0),
                std::cmp::Ordering::Equal => (["==", "<=", ">="].contains(sign), 0),
                std::cmp::Ordering::Greater => (["!=", ">", ">="].contains(sign), 0),
            },
            Condition::Not(inner) => {
                let (truth, guards) = self.judge(inner, answers);
                (!truth, guards)
            }
            Condition::And(both) | Condition::Or(both) => {
                let decisive = matches!(condition, Condition::Or(_));
                match (self.judge(&both[0], answers), self.judge(&both[1], answers)) {
                    (a, b) if a == (decisive, 0) || b == (decisive, 0) => (decisive, 0),
                    (a, _) if a.0 == decisive => a,
                    (a, b) => (b.0, a.1 | b.1),
                }
            }
        }
    }
}

impl<'a> Run<'a> {
    fn new(chart: &'a Statechart, world: World, answers: Answers) -> Self {
        let (actions, started) = (Vec::new(), BTreeSet::new());
        Self { chart, answers, world, handled: true, reason: None, letter: None, actions, started, needed: 0 }
    }

    /// `values` is one of [`Statechart::settings`].
    pub fn start(chart: &'a Statechart, values: &[i64], answers: Answers) -> Result<Self, Fault> {
        let mut run = Self::new(chart, World { values: values.to_vec(), ..World::default() }, answers);
        let mut entry = Entry::default();
        run.add_descendants(0, &mut entry);
        run.enter(&entry)?;
        run.settle()?;
        Ok(run)
    }

    pub fn step(chart: &'a Statechart, world: &World, event: &str, answers: Answers) -> Result<Self, Fault> {
        let mut run = Self::new(chart, world.clone(), answers);
        run.letter = Some(event.to_owned());
        if event == IGNORED {
            return Ok(run);
        }
        let transitions = match (world.calls.first(), world.offer(chart)) {
            (Some(&call), _) => run.take_outcome(call, event),
            (None, Some(place)) => run.take_offer(place, event)?,
            (None, None) => run.take_at_rest(event)?,
        };
        run.handled = transitions.is_some();
        if let Some(transitions) = transitions {
            run.microstep(&transitions)?;
            run.settle()?;
        }
        Ok(run)
    }

    /// These three give `None` for a refusal.
    fn take_outcome(&mut self, call: usize, event: &str) -> Option<Vec<Transition<'a>>> {
        let call = &self.chart.calls[call];
        let outcome = event.strip_prefix(call.name)?.strip_prefix('.')?;
        let row = call.rows.iter().find(|row| self.matches(call.state, &row.trigger, Cause::Inside(outcome)))?;
        let branch = row.branches.iter().find(|it| it.0.as_ref().is_none_or(|it| self.holds(it)));
        let Some((_, Then::Move(then))) = branch else { panic!("{event} is not handled") };
        self.world.calls.remove(0);
        Some(vec![Transition { source: call.state, then }])
    }

    fn take_offer(&mut self, place: usize, event: &str) -> Result<Option<Vec<Transition<'a>>>, Fault> {
        if event.strip_suffix(".kept") != Some(&self.world.kept[place]) {
            return Ok(None);
        }
        let kept = self.world.kept.remove(place);
        let transitions = self.select(Cause::Outside(&kept))?;
        self.letter = Some(kept);
        if transitions.is_empty() { Err(Fault::KeptRefused) } else { Ok(Some(transitions)) }
    }

    fn take_at_rest(&mut self, event: &str) -> Result<Option<Vec<Transition<'a>>>, Fault> {
        let chart = self.chart;
        if self.world.timers.iter().any(|timer| timer.0 == event) {
            self.world.timers.retain(|timer| timer.0 != event || chart.repeats(timer.1, event));
            return self.select(Cause::Inside(event)).map(Some);
        }
        if !chart.listed.contains(&event) || self.has_ended() {
            return Ok(None);
        }
        if let Some(room) = self.world.room(chart, event) {
            let fits = self.world.kept.iter().filter(|kept| *kept == event).count() < room;
            self.world.kept.extend(fits.then(|| event.to_owned()));
            self.letter = None;
            return Ok(fits.then(Vec::new));
        }
        Ok(Some(self.select(Cause::Outside(event))?).filter(|transitions| !transitions.is_empty()))
    }

    fn has_ended(&self) -> bool {
        self.is_done(0)
    }

    fn settle(&mut self) -> Result<(), Fault> {
        // Keeping an event is all that its step does.
        if self.letter.is_none() && !self.world.kept.is_empty() {
            return Ok(());
        }
        for _ in 0..ROUNDS {
            if self.has_ended() || !self.world.calls.is_empty() {
                return self.finish();
            }
            let mut transitions = self.select(Cause::Nothing)?;
            if transitions.is_empty() {
                let Some(event) = self.world.raised.pop_front() else { return self.finish() };
                transitions = self.select(Cause::Inside(&event))?;
            }
            self.microstep(&transitions)?;
        }
        Err(Fault::NeverSettles)
    }

    fn finish(&mut self) -> Result<(), Fault> {
        self.started.retain(|event| self.world.timers.iter().any(|timer| timer.0 == *event));
        if self.has_ended() {
            self.world.calls.clear();
            self.world.raised.clear();
            return if self.world.kept.is_empty() { Ok(()) } else { Err(Fault::KeptAtTheEnd) };
        }
        self.actions.extend(self.world.calls.first().map(|&call| self.chart.calls[call].name));
        if self.world.raised.len() > BACKLOG { Err(Fault::Backlog) } else { Ok(()) }
    }

    fn holds(&mut self, condition: &Condition) -> bool {
        let (truth, guards) = self.world.judge(condition, self.answers);
        self.needed |= guards;
        truth
    }

    fn matches(&self, state: usize, trigger: &Trigger, cause: Cause) -> bool {
        match (trigger, cause) {
            (Trigger::Always, Cause::Nothing) => true,
            (Trigger::On(events), Cause::Outside(event) | Cause::Inside(event)) => events.iter().any(|it| it == event),
            (Trigger::After(name, _) | Trigger::Every(name, _), Cause::Inside(event)) => name == event,
            (Trigger::Else, Cause::Outside(_)) => {
                let mut rows = self.chart.lineage(state).flat_map(|state| &self.chart.states[state].rows);
                !rows.any(|row| row.trigger != Trigger::Else && self.matches(state, &row.trigger, cause))
            }
            _ => false,
        }
    }

    /// Empty if nothing takes the event, or a region refuses it.
    fn select(&mut self, cause: Cause) -> Result<Vec<Transition<'a>>, Fault> {
        let (chart, mut enabled, mut refused) = (self.chart, Vec::<Transition>::new(), false);
        for atom in self.world.active.clone().into_iter().filter(|&state| chart.is_atomic(state)) {
            for source in chart.lineage(atom) {
                let mut chosen = Vec::new();
                for row in &chart.states[source].rows {
                    if self.matches(source, &row.trigger, cause) && (chosen.is_empty() || !chart.ordered) {
                        chosen.extend(row.branches.iter().find(|it| it.0.as_ref().is_none_or(|it| self.holds(it))));
                    }
                }
                match chosen[..] {
                    [] => continue,
                    [(_, Then::Refuse(reason))] => {
                        refused = true;
                        self.reason = self.reason.or(reason.filter(|_| matches!(cause, Cause::Outside(_))));
                    }
                    [_] if enabled.iter().any(|known| known.source == source) => {}
                    [(_, Then::Move(then))] => enabled.push(Transition { source, then }),
                    _ => return Err(Fault::Ambiguous),
                }
                break;
            }
        }
        if refused { Ok(Vec::new()) } else { self.without_conflicts(&enabled) }
    }

    fn without_conflicts(&self, enabled: &[Transition<'a>]) -> Result<Vec<Transition<'a>>, Fault> {
        let (chart, mut filtered) = (self.chart, Vec::<Transition>::new());
        for &one in enabled {
            let exits = self.exit_set(one);
            let is_left = |other: &Transition| {
                exits.contains(&other.source)
                    && chart.lineage(one.source).all(|state| state != other.source)
                    && !chart.is_inside(other.source, one.source)
            };
            if !chart.ordered && enabled.iter().any(is_left) {
                return Err(Fault::Ambiguous);
            }
            let conflicts = |other: &Transition| !exits.is_disjoint(&self.exit_set(*other));
            if filtered.iter().all(|other| !conflicts(other) || chart.is_inside(one.source, other.source)) {
                filtered.retain(|other| !conflicts(other));
                filtered.push(one);
            }
        }
        Ok(filtered)
    }

    fn effective(&self, targets: &[usize]) -> Vec<usize> {
        let effective = |&target: &usize| match self.world.history.get(&target) {
            Some(states) => states.clone(),
            None if self.chart.is_history(target) => {
                self.effective(&self.chart.states[target].start.as_ref().unwrap().targets)
            }
            None => vec![target],
        };
        targets.iter().flat_map(effective).collect()
    }

    fn domain(&self, Transition { source, then }: Transition) -> Option<usize> {
        let (chart, targets) = (self.chart, self.effective(&then.targets));
        let mut candidates = chart.lineage(source).skip(usize::from(!then.within && source != 0));
        let holds_all =
            |&state: &usize| chart.is_compound(state) && targets.iter().all(|&it| chart.is_inside(it, state));
        candidates.find(holds_all).filter(|_| !targets.is_empty())
    }

    fn exit_set(&self, transition: Transition) -> Set {
        let Some(domain) = self.domain(transition) else { return Set::new() };
        self.world.active.iter().copied().filter(|&state| self.chart.is_inside(state, domain)).collect()
    }

    fn microstep(&mut self, transitions: &[Transition<'a>]) -> Result<(), Fault> {
        let chart = self.chart;
        let exits: Set = transitions.iter().flat_map(|&transition| self.exit_set(transition)).collect();
        let calls: Vec<usize> = transitions.iter().filter_map(|transition| transition.then.call).collect();
        let ends = |it: &Transition| {
            let targets = self.effective(&it.then.targets);
            targets.iter().any(|&it| chart.states[it].kind == Kind::Final && chart.states[it].parent == 0)
        };
        if calls.iter().any(|&call| exits.contains(&chart.calls[call].state) || transitions.iter().any(ends)) {
            return Err(Fault::Ambiguous);
        }
        self.world.calls.retain(|&call| !exits.contains(&chart.calls[call].state));
        self.world.calls.splice(..0, calls);
        for &state in &exits {
            for history in chart.members(state).filter(|&member| chart.is_history(member)) {
                let is_kept = |&it: &usize| match chart.states[history].kind {
                    Kind::Deep => chart.is_atomic(it) && chart.is_inside(it, state),
                    _ => chart.states[it].parent == state,
                };
                self.world.history.insert(history, self.world.active.iter().copied().filter(is_kept).collect());
            }
        }
        for &state in exits.iter().rev() {
            self.execute(&chart.states[state].exit)?;
            self.world.active.remove(&state);
            self.world.timers.retain(|timer| timer.1 != state);
        }
        let mut entry = Entry::default();
        for &transition in transitions {
            self.execute(&transition.then.effects)?;
            let (Some(domain), mut own) = (self.domain(transition), Entry::default()) else { continue };
            self.add_targets(&transition.then.targets, domain, &mut own);
            // Appendix D would enter the states between a history and the domain again, though they were not left.
            entry.states.extend(own.states.into_iter().filter(|&state| chart.is_inside(state, domain)));
            entry.by_default.extend(own.by_default.into_iter().filter(|&state| chart.is_inside(state, domain)));
            entry.history_effects.extend(own.history_effects);
        }
        self.enter(&entry)
    }

    fn add_targets(&self, targets: &[usize], around: usize, entry: &mut Entry<'a>) {
        for &target in targets {
            self.add_descendants(target, entry);
        }
        for target in self.effective(targets) {
            for ancestor in self.chart.lineage(target).skip(1).take_while(|&ancestor| ancestor != around) {
                entry.states.insert(ancestor);
                self.add_regions(ancestor, entry);
            }
        }
    }

    fn add_descendants(&self, number: usize, entry: &mut Entry<'a>) {
        let (chart, state) = (self.chart, &self.chart.states[number]);
        if let Some(remembered) = self.world.history.get(&number) {
            return self.add_targets(remembered, state.parent, entry);
        }
        if let Some(default) = state.start.as_ref().filter(|_| chart.is_history(number)) {
            entry.history_effects.insert(state.parent, &default.effects);
            return self.add_targets(&default.targets, state.parent, entry);
        }
        entry.states.insert(number);
        if chart.is_compound(number) {
            entry.by_default.insert(number);
            let first: Vec<usize> = chart.children(number).take(1).collect();
            self.add_targets(state.start.as_ref().map_or(&first, |start| &start.targets), number, entry);
        }
        self.add_regions(number, entry);
    }

    fn add_regions(&self, state: usize, entry: &mut Entry<'a>) {
        for region in self.chart.children(state).filter(|_| self.chart.states[state].kind == Kind::Parallel) {
            if !entry.states.iter().any(|&entered| self.chart.is_inside(entered, region)) {
                self.add_descendants(region, entry);
            }
        }
    }

    fn enter(&mut self, entry: &Entry) -> Result<(), Fault> {
        let chart = self.chart;
        for &number in &entry.states {
            let state = &chart.states[number];
            self.world.active.insert(number);
            for (event, millis) in chart.timers(number) {
                if self.world.timers.iter().any(|timer| timer.0 == event) {
                    return Err(Fault::TimersClash);
                }
                self.world.timers.insert((event.to_owned(), number, millis));
                self.started.insert(event.to_owned());
            }
            self.execute(&state.entry)?;
            if let Some(start) = state.start.as_ref().filter(|_| entry.by_default.contains(&number)) {
                self.execute(&start.effects)?;
            }
            self.execute(entry.history_effects.get(&number).copied().unwrap_or_default())?;
            if state.kind == Kind::Final && state.parent != 0 {
                let grandparent = chart.states[state.parent].parent;
                self.world.raised.push_back(format!("done({})", chart.states[state.parent].name));
                if chart.states[grandparent].kind == Kind::Parallel && self.is_done(grandparent) {
                    self.world.raised.push_back(format!("done({})", chart.states[grandparent].name));
                }
            }
        }
        Ok(())
    }

    fn is_done(&self, state: usize) -> bool {
        let (chart, mut children) = (self.chart, self.chart.children(state));
        if chart.states[state].kind == Kind::Parallel {
            return children.all(|region| self.is_done(region));
        }
        children.any(|child| chart.states[child].kind == Kind::Final && self.world.active.contains(&child))
    }

    fn execute(&mut self, effects: &[Effect]) -> Result<(), Fault> {
        for effect in effects {
            match effect {
                Effect::Act(action) => self.actions.push(action),
                Effect::Raise(event) => self.world.raised.push_back((*event).to_owned()),
                Effect::If(arms) => {
                    if let Some((_, block)) = arms.iter().find(|it| it.0.as_ref().is_none_or(|it| self.holds(it))) {
                        self.execute(block)?;
                    }
                }
                Effect::SetFlag(variable, condition) => self.world.values[*variable] = self.holds(condition).into(),
                Effect::Set(variable, value) => {
                    let ((least, most), value) =
                        (self.chart.variables[*variable].range.unwrap(), self.world.value(value));
                    if !(least..=most).contains(&value) {
                        return Err(Fault::OutOfRange);
                    }
                    self.world.values[*variable] = value;
                }
            }
        }
        Ok(())
    }
}
