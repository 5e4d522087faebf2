//! Judges a call by all the calls before it.

use super::calls::Call;
use super::rules::{Gate, Kind, Mention, Rule};

/// No call has this value, so it stands for the keys that none has named.
const UNSEEN: u8 = 3;

/// The calls that count, with times that never run backwards.
#[derive(Clone, Default)]
pub struct History {
    pub calls: Vec<Call>,
    pub now: u64,
}

fn is(mentions: &[Mention], call: &Call, key: &[u8]) -> bool {
    mentions.iter().any(|mention| mention.fits(call, key))
}

impl Rule {
    /// Every value of its keys, with one that is never seen.
    pub fn all_keys(&self) -> Vec<Vec<u8>> {
        let extend = |keys: Vec<Vec<u8>>, _| {
            keys.iter().flat_map(|key| (0..=UNSEEN).map(move |value| [&key[..], &[value]].concat())).collect()
        };
        self.keys.iter().fold(vec![Vec::new()], extend)
    }

    /// The time of the Y that a `requires` holds after these calls.
    fn unused_y(&self, calls: &[Call], key: &[u8]) -> Option<u64> {
        let (last, earlier) = calls.split_last()?;
        if is(&self.x, last, key) {
            return None;
        } else if is(&self.y, last, key) {
            return Some(last.time);
        }
        let before = earlier.iter().rposition(|call| is(&self.x, call, key) || is(&self.y, call, key));
        match before.filter(|&at| is(&self.z, last, key) && is(&self.x, &earlier[at], key)) {
            Some(used) => self.unused_y(&earlier[..used], key),
            None => self.unused_y(earlier, key),
        }
    }

    /// Whether the instance of `key` refuses `call`, which comes after `calls`.
    pub fn refuses(&self, calls: &[Call], call: &Call, key: &[u8]) -> bool {
        let [is_x, is_y, is_z] = [&self.x, &self.y, &self.z].map(|set| move |call: &Call| is(set, call, key));
        let counts = |time: u64| self.within.is_none_or(|window| call.time - time <= window);
        let latest = calls.iter().rfind(|call| is_y(call) || is_z(call)).filter(|call| counts(call.time));
        let spent = |amount: fn(&Call) -> u64| {
            let since = calls.iter().rev().take_while(|call| is_x(call) || !is_z(call));
            since.filter(|call| is_x(call) && counts(call.time)).map(amount).sum::<u64>() + amount(call)
        };
        let forbids = match self.kind {
            _ if !is_x(call) && self.kind != Kind::Alternates => false,
            Kind::Requires => !self.unused_y(calls, key).is_some_and(counts),
            Kind::OnlyAfter | Kind::NeverBefore => latest.is_none_or(is_z),
            Kind::NeverAfter => latest.is_some_and(is_y),
            Kind::Never => true,
            Kind::LeadsTo => false,
            Kind::Count(limit) => spent(|_| 1) > limit,
            Kind::Sum(limit) => spent(|call| call.value("n").into()) > limit,
            Kind::Alternates => {
                let is_due = |wants_x: bool, call: &Call| if wants_x { is_x(call) } else { is_y(call) };
                let wants_x = calls.iter().fold(false, |wants_x, call| wants_x != is_due(wants_x, call));
                return (is_x(call) || is_y(call)) && !is_due(wants_x, call);
            }
        };
        forbids && (call.open || !self.is_conditional)
    }

    pub fn refuses_for_some_key(&self, calls: &[Call], call: &Call) -> bool {
        self.all_keys().iter().any(|key| self.refuses(calls, call, key))
    }

    /// Since when the obligation of `key` is open.
    pub fn open_since(&self, calls: &[Call], key: &[u8]) -> Option<u64> {
        let answered = calls.iter().rposition(|call| is(&self.y, call, key)).unwrap_or(0);
        calls[answered..].iter().find(|call| self.kind == Kind::LeadsTo && is(&self.x, call, key)).map(|call| call.time)
    }
}

impl History {
    /// `call` at the time that counts for it.
    fn timed(&self, call: &Call) -> Call {
        Call { time: self.now.max(call.time), ..call.clone() }
    }

    /// The numbers of the rules that refuse `call`.
    pub fn refusers(&self, gate: &Gate, call: &Call) -> Vec<usize> {
        let call = self.timed(call);
        (0..gate.rules.len()).filter(|&rule| gate.rules[rule].refuses_for_some_key(&self.calls, &call)).collect()
    }

    /// How long a call that rules refuse has to wait until none of those does, if that is enough.
    pub fn retry_after(&self, gate: &Gate, call: &Call) -> Option<u64> {
        let call = self.timed(call);
        let refusing = gate.rules.iter().flat_map(|rule| rule.all_keys().into_iter().map(move |key| (rule, key)));
        let refusing: Vec<_> = refusing.filter(|(rule, key)| rule.refuses(&self.calls, &call, key)).collect();
        let later = |wait: u64| Call { time: call.time + wait, ..call.clone() };
        (1..10).find(|&wait| refusing.iter().all(|(rule, key)| !rule.refuses(&self.calls, &later(wait), key)))
    }

    /// Takes a call as a gate does, and says whether it is permitted.
    pub fn step(&mut self, gate: &Gate, call: &Call) -> bool {
        let is_permitted = gate.receives(call.event) && self.refusers(gate, call).is_empty();
        self.now = self.now.max(call.time);
        if is_permitted {
            self.record(call);
        }
        is_permitted
    }

    /// Takes a call as an audit does, whatever the rules say.
    pub fn record(&mut self, call: &Call) {
        self.calls.push(self.timed(call));
        self.now = self.now.max(call.time);
    }
}
