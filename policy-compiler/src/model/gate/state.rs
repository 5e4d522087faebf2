//! All instances of a gate's rules, with no bound on their number and nothing rounded.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::{Call, Gate, GateRule, Logic, Memory, Reading, Reception, Relation, Value};

/// Fewer instances of a rule are not worth a sweep.
const FIRST_SWEEP: usize = 64;

/// `None` stands for the keys that have nothing of their own to remember.
type Key = Option<Vec<Value>>;

/// Where a gate is. The default is before any call, at the time zero.
#[derive(Clone, Debug, Default)]
pub struct GateState {
    /// The latest time that it was told, in whole microseconds.
    now: Duration,
    /// For each rule that has had a call.
    rules: BTreeMap<usize, Instances>,
}

#[derive(Clone, Debug)]
struct Instances {
    /// That of every key which is not in `by_key`.
    rest: Instance,
    by_key: BTreeMap<Vec<Value>, Instance>,
    /// At this many keys, those that have run out are dropped. It is twice what the last sweep left, so that sweeps
    /// take constant time for each call.
    sweep_at: usize,
}

#[derive(Clone, Debug)]
struct Instance {
    memory: Memory,
    /// For a budget with a window: all that it ever spent, and what that was before each amount in `memory`. So a
    /// call takes a binary search, however many the window holds.
    spent: u64,
    spent_before: VecDeque<u64>,
    /// In an audit, a machine that has met a call without a step. Nobody knows where it is.
    is_lost: bool,
}

/// What the rules say to one call, and how they would move.
#[derive(Clone, Debug, Default)]
pub struct Judgement {
    /// In the order of the rules. A [stray](Gate::is_stray) event has none, and is refused all the same.
    pub objections: Vec<Objection>,
    /// The obligations of a `leads to` that the call opens.
    pub opens: Vec<Obligation>,
    /// Those that it meets, in time or not.
    pub meets: Vec<Obligation>,
    /// Those of one rule are together, and that of `None` is their first.
    moves: Vec<Move>,
}

#[derive(Clone, Debug)]
struct Move {
    rule: usize,
    key: Key,
    change: Change,
    permits: bool,
}

#[derive(Clone, Debug)]
enum Change {
    Become(Memory),
    /// A window may hold thousands of amounts, so it is added to in place.
    Spend(u64),
}

/// An instance that refuses a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    /// The index of its rule.
    pub rule: usize,
    /// `None` stands for the keys that have nothing of their own to remember.
    pub key: Option<Vec<Value>>,
    /// When it permits the same call, if waiting is enough.
    pub retry_at: Option<Duration>,
}

/// What an instance still waits for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obligation {
    /// The index of its rule.
    pub rule: usize,
    /// As in an [`Objection`].
    pub key: Option<Vec<Value>>,
    /// The last instant at which it is not overdue, if its rule has a window.
    pub due: Option<Duration>,
}

impl GateState {
    /// Its time.
    #[must_use]
    pub fn now(&self) -> Duration {
        self.now
    }

    /// Lets time pass. Time that runs backwards counts as none.
    pub fn wait_until(&mut self, now: Duration) {
        self.now = self.now.max(Duration::new(now.as_secs(), 1000 * now.subsec_micros()));
    }

    /// Asks every instance that `call` concerns. Nothing moves until the judgement is [applied](Self::apply).
    ///
    /// # Errors
    /// The index of a guard that is needed, and that `ask` has no answer to.
    pub fn judge(
        &self,
        gate: &Gate,
        call: &Call,
        ask: &mut dyn FnMut(usize) -> Option<bool>,
    ) -> Result<Judgement, usize> {
        let mut judgement = Judgement::default();
        for &number in &gate.receivers[call.event.index()] {
            let rule = &gate.rules[number];
            let Some(reception) = rule.reception(call.event) else { continue };
            let start = Instances::new(rule);
            let instances = self.rules.get(&number).unwrap_or(&start);
            for (key, is_shown) in instances.concerned(rule, reception, call, self.now, ask)? {
                let instance = instances.get(key.as_deref());
                if instance.is_lost {
                    continue;
                }
                let reading = reception.read(call, key.as_deref(), ask)?;
                let (change, permits) = instance.step(rule, (reception, call, reading), self.now, ask)?;
                if is_shown && !permits {
                    let retry_at = instance.retry_at(rule, reading.amount);
                    judgement.objections.push(Objection { rule: number, key: key.clone(), retry_at });
                }
                if let Change::Become(after) = &change
                    && is_shown
                    && *after != instance.memory
                {
                    judgement.meets.extend(Obligation::of(gate, number, key.as_deref(), &instance.memory));
                    judgement.opens.extend(Obligation::of(gate, number, key.as_deref(), after));
                }
                judgement.moves.push(Move { rule: number, key, change, permits });
            }
        }
        Ok(judgement)
    }

    /// Moves the instances. A gate does so only if none objects.
    pub fn apply(&mut self, gate: &Gate, judgement: Judgement) {
        self.take(gate, judgement.moves, false);
    }

    /// Moves the instances as an audit does, whatever they object. A machine that objects says no more.
    pub fn record(&mut self, gate: &Gate, judgement: Judgement) {
        self.take(gate, judgement.moves, true);
    }

    fn take(&mut self, gate: &Gate, moves: Vec<Move>, loses_machines: bool) {
        let now = self.now;
        let mut moves = moves.into_iter().rev().peekable();
        // Backwards, so that a new key begins from the rest as it was.
        while let Some(Move { rule: number, key, change, permits }) = moves.next() {
            let rule = &gate.rules[number];
            let instances = self.rules.entry(number).or_insert_with(|| Instances::new(rule));
            let instance = match key {
                None => &mut instances.rest,
                Some(key) => instances.by_key.entry(key).or_insert_with(|| instances.rest.clone()),
            };
            instance.change(rule, change, now);
            if loses_machines && !permits && rule.chart().is_some() {
                *instance = Instance { is_lost: true, ..Instance::new(rule) };
            }
            // No key may be dropped between its own move and that of the rest.
            if moves.peek().is_none_or(|next| next.rule != number) {
                instances.sweep(rule, now);
            }
        }
    }

    /// The memories of a rule that has had a call, by key. `None` comes first, and stands for all other keys. They are not aged.
    pub fn instances(&self, rule: usize) -> impl Iterator<Item = (Option<&[Value]>, &Memory)> {
        self.rules.get(&rule).into_iter().flat_map(|Instances { rest, by_key, .. }| {
            let own = by_key
                .iter()
                .filter(move |(_, it)| it.memory != rest.memory)
                .map(|(key, it)| (Some(&key[..]), &it.memory));
            std::iter::once((None, &rest.memory)).chain(own)
        })
    }

    /// Those that are open, overdue or not, by rule and key.
    #[must_use]
    pub fn obligations(&self, gate: &Gate) -> Vec<Obligation> {
        let mut open = Vec::new();
        for (number, rule) in gate.rules.iter().enumerate().filter(|(_, rule)| rule.is_obligation()) {
            if matches!(rule.logic, Logic::Property { relation: Relation::Eventually, .. }) {
                let is_met = self.instances(number).any(|(_, memory)| *memory != Memory::Clear);
                open.extend((!is_met).then_some(Obligation { rule: number, key: None, due: None }));
                continue;
            }
            let has_a_rest = leaves_a_rest(rule, self.instances(number).skip(1).count());
            let shown = self.instances(number).filter(|(key, _)| key.is_some() || has_a_rest);
            open.extend(shown.filter_map(|(key, memory)| Obligation::of(gate, number, key, memory)));
        }
        open
    }
}

/// Whether a rule has more keys than so many.
fn leaves_a_rest(rule: &GateRule, keys: usize) -> bool {
    rule.key_count().is_none_or(|count| keys < count as usize)
}

impl Obligation {
    /// That of an instance of a `leads to`, if it is open.
    fn of(gate: &Gate, rule: usize, key: Option<&[Value]>, memory: &Memory) -> Option<Self> {
        let (Logic::Property { relation: Relation::LeadsTo, within }, Memory::Marked(since)) =
            (&gate.rules[rule].logic, memory)
        else {
            return None;
        };
        Some(Self { rule, key: key.map(<[Value]>::to_vec), due: within.map(|window| since.saturating_add(window)) })
    }
}

impl Instances {
    fn new(rule: &GateRule) -> Self {
        Self { rest: Instance::new(rule), by_key: BTreeMap::new(), sweep_at: FIRST_SWEEP }
    }

    fn get(&self, key: Option<&[Value]>) -> &Instance {
        key.and_then(|key| self.by_key.get(key)).unwrap_or(&self.rest)
    }

    /// The keys of the instances that a call goes to, each once. If that is all of them, `None` comes first.
    ///
    /// With each comes whether it is worth naming. A key that has become like the rest is not, so that no verdict
    /// shows when the last sweep was. Nor is a rest that no key is left for.
    fn concerned(
        &self,
        rule: &GateRule,
        reception: &Reception,
        call: &Call,
        now: Duration,
        ask: &mut dyn FnMut(usize) -> Option<bool>,
    ) -> Result<Vec<(Key, bool)>, usize> {
        let mut keys = Vec::new();
        if reception.read(call, None, ask)?.fits != 0 {
            keys.push((None, true));
            keys.extend(self.by_key.iter().map(|(key, it)| (Some(key.clone()), !it.is_like(&self.rest, rule, now))));
        }
        for key in reception.mentions.iter().filter_map(|mention| mention.key_of(call)).map(Some) {
            match keys.iter_mut().find(|(known, _)| *known == key) {
                Some((_, is_shown)) => *is_shown = true,
                None => keys.push((key, true)),
            }
        }
        if let [(None, is_shown), own @ ..] = &mut keys[..] {
            *is_shown = leaves_a_rest(rule, own.iter().filter(|(_, is_shown)| *is_shown).count());
        }
        Ok(keys)
    }

    fn sweep(&mut self, rule: &GateRule, now: Duration) {
        if self.by_key.len() >= self.sweep_at {
            self.by_key.retain(|_, instance| !instance.is_like(&self.rest, rule, now));
            self.sweep_at = FIRST_SWEEP.max(2 * self.by_key.len());
        }
    }
}

impl Instance {
    fn new(rule: &GateRule) -> Self {
        Self { memory: rule.start(), spent: 0, spent_before: VecDeque::new(), is_lost: false }
    }

    /// Whether no call from `now` on tells them apart.
    fn is_like(&self, other: &Self, rule: &GateRule, now: Duration) -> bool {
        self.is_lost == other.is_lost && rule.aged(&self.memory, now) == rule.aged(&other.memory, now)
    }

    /// How a call would change it, and whether it permits that.
    fn step(
        &self,
        rule: &GateRule,
        (reception, call, reading): (&Reception, &Call, Reading),
        now: Duration,
        ask: &mut dyn FnMut(usize) -> Option<bool>,
    ) -> Result<(Change, bool), usize> {
        if let Logic::Budget { limit, within: Some(window) } = rule.logic {
            let sum = self.spent_since(self.run_out(window, now)) + reading.amount;
            return Ok((Change::Spend(reading.amount), reading.fits == 0 || sum <= limit));
        }
        let mut memory = rule.aged(&self.memory, now);
        let permits = rule.step(&mut memory, (reception, call, reading), now, ask)?;
        Ok((Change::Become(memory), permits))
    }

    /// How many of its amounts no longer count.
    fn run_out(&self, window: Duration, now: Duration) -> usize {
        let Memory::Spent(entries) = &self.memory else { return 0 };
        entries.partition_point(|&(time, _)| now.saturating_sub(time) > window)
    }

    /// The sum of its amounts from this one on.
    fn spent_since(&self, entry: usize) -> u64 {
        self.spent_before.get(entry).map_or(0, |before| self.spent - before)
    }

    /// When it permits a call that it refuses, if waiting is enough.
    fn retry_at(&self, rule: &GateRule, amount: u64) -> Option<Duration> {
        let (Logic::Budget { limit, within: Some(_) }, Memory::Spent(entries)) = (&rule.logic, &self.memory) else {
            return rule.retry_at(&self.memory, amount);
        };
        // Only the newest amount that has to run out matters, so it stands in for those after it.
        let last = self.spent_before.partition_point(|before| self.spent - before + amount > *limit).checked_sub(1)?;
        rule.retry_at(&Memory::Spent([(entries[last].0, self.spent_since(last))].into()), amount)
    }

    fn change(&mut self, rule: &GateRule, change: Change, now: Duration) {
        match change {
            Change::Become(memory) => self.memory = memory,
            Change::Spend(0) => {}
            Change::Spend(amount) => {
                let window = rule.window().unwrap_or(Duration::MAX);
                self.spent_before.drain(..self.run_out(window, now));
                self.memory.forget(|time| now.saturating_sub(time) > window);
                self.spent_before.push_back(self.spent);
                self.spent += amount;
                match &mut self.memory {
                    Memory::Spent(entries) => entries.push_back((now, amount)),
                    memory => *memory = Memory::Spent([(now, amount)].into()),
                }
            }
        }
    }
}
