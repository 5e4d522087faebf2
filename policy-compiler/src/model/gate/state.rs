//! All instances of a gate's rules, with no bound on their number and nothing rounded.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Call, Gate, GateRule, Memory, Reception, Value};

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
    rest: Memory,
    by_key: BTreeMap<Vec<Value>, Memory>,
}

/// What the rules say to one call, and how they would move.
#[derive(Clone, Debug, Default)]
pub struct Judgement {
    /// In the order of the rules. A [stray](Gate::is_stray) event has none, and is refused all the same.
    pub objections: Vec<Objection>,
    moves: Vec<(usize, Option<Vec<Value>>, Memory)>,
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
            let keys = instances.concerned(reception, call, ask)?;
            let has_a_rest = rule.key_count().is_none_or(|count| keys.len() <= count as usize);
            for key in keys {
                let before = rule.aged(instances.get(key.as_deref()), self.now);
                let reading = reception.read(call, key.as_deref(), ask)?;
                let mut after = before.clone();
                if !rule.step(&mut after, (reception, call, reading), self.now, ask)? && (key.is_some() || has_a_rest) {
                    let retry_at = rule.retry_at(&before, reading.amount);
                    judgement.objections.push(Objection { rule: number, key: key.clone(), retry_at });
                }
                judgement.moves.push((number, key, after));
            }
        }
        Ok(judgement)
    }

    /// Moves the instances. A gate does so only if none objects, and an audit in any case.
    pub fn apply(&mut self, gate: &Gate, judgement: Judgement) {
        for (rule, key, memory) in judgement.moves {
            let instances = self.rules.entry(rule).or_insert_with(|| Instances::new(&gate.rules[rule]));
            match key {
                None => instances.rest = memory,
                Some(key) if memory == instances.rest => drop(instances.by_key.remove(&key)),
                Some(key) => drop(instances.by_key.insert(key, memory)),
            }
        }
    }

    /// The memories of a rule that has had a call, by key. `None` comes first, and stands for all other keys. They are not aged.
    pub fn instances(&self, rule: usize) -> impl Iterator<Item = (Option<&[Value]>, &Memory)> {
        self.rules.get(&rule).into_iter().flat_map(|Instances { rest, by_key }| {
            std::iter::once((None, rest)).chain(by_key.iter().map(|(key, memory)| (Some(&key[..]), memory)))
        })
    }
}

impl Instances {
    fn new(rule: &GateRule) -> Self {
        Self { rest: rule.start(), by_key: BTreeMap::new() }
    }

    fn get(&self, key: Option<&[Value]>) -> &Memory {
        key.and_then(|key| self.by_key.get(key)).unwrap_or(&self.rest)
    }

    /// The keys of the instances that a call goes to, each once. If that is all of them, `None` comes first.
    fn concerned(
        &self,
        reception: &Reception,
        call: &Call,
        ask: &mut dyn FnMut(usize) -> Option<bool>,
    ) -> Result<Vec<Option<Vec<Value>>>, usize> {
        let mut keys = Vec::new();
        if reception.read(call, None, ask)?.fits != 0 {
            keys.extend(std::iter::once(None).chain(self.by_key.keys().cloned().map(Some)));
        }
        for key in reception.mentions.iter().filter_map(|mention| mention.key_of(call)).map(Some) {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        Ok(keys)
    }
}
