//! The interpreter and the prover agree with the model on random gates.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use fastrand::Rng;
use policy_compiler::gate::{self, GateState, Memory, Value};
use policy_compiler::{Diagnostic, Kind, Lint, Model};

use crate::lenient;
use crate::model::calls::{Call, EVENTS, TEXTS, is_text, value_count};
use crate::model::history::History;
use crate::model::rules::{Condition, Gate, Rule};
use crate::model::seeds;

fn micros(time: Duration) -> u64 {
    time.as_micros().try_into().unwrap()
}

fn product_call(gate: &gate::Gate, call: &Call) -> gate::Call {
    let value = |(name, &value): (&&str, &u8)| {
        if is_text(name) { Value::Text(TEXTS[usize::from(value)].to_owned()) } else { Value::Number(value.into()) }
    };
    let values = EVENTS[call.event].1.iter().zip(&call.values).map(value).collect();
    gate::Call { event: gate.find_event(call.name()).unwrap(), values }
}

#[test]
fn the_interpreter_agrees_with_the_whole_history() {
    let (mut refusals, mut retries) = (0, 0);
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let random = Gate::random(rng);
        let text = random.text();
        let compiled = lenient(&text, &[]).unwrap_or_else(|errors| panic!("{text}{errors:?}"));
        let Model::Gate(gate) = &compiled.model else { panic!("{text}") };
        let is_audit = seed % 3 == 0;
        let (mut state, mut history) = (GateState::default(), History::default());
        for _ in 0..60 {
            let call = Call::random(history.now, rng);
            state.wait_until(Duration::from_micros(call.time));
            let judgement = state.judge(gate, &product_call(gate, &call), &mut |_| Some(call.open)).unwrap();
            let mut refusers: Vec<usize> = judgement.objections.iter().map(|it| it.rule).collect();
            refusers.dedup();
            assert_eq!(refusers, history.refusers(&random, &call), "{text}{:?}\n{call:?}", history.calls);
            if !refusers.is_empty() {
                let retry =
                    judgement.objections.iter().try_fold(state.now(), |latest, it| Some(latest.max(it.retry_at?)));
                let wait = retry.map(|retry| micros(retry) - micros(state.now()));
                assert_eq!(wait, history.retry_after(&random, &call), "{text}{:?}\n{call:?}", history.calls);
                (refusals, retries) = (refusals + 1, retries + usize::from(wait.is_some()));
            }
            if is_audit {
                history.record(&call);
            }
            if is_audit || history.step(&random, &call) {
                state.apply(gate, judgement);
            }
        }
        for (number, rule) in random.rules.iter().enumerate().filter(|(number, _)| gate.rules[*number].is_obligation())
        {
            let since =
                |(_, memory): (_, &Memory)| if let Memory::Marked(time) = memory { Some(micros(*time)) } else { None };
            let open = rule.all_keys().into_iter().filter_map(|key| rule.open_since(&history.calls, &key));
            let open: BTreeSet<u64> = open.map(|time| if rule.within.is_some() { time } else { 0 }).collect();
            assert_eq!(state.instances(number).filter_map(since).collect::<BTreeSet<u64>>(), open, "{text}");
        }
    }
    assert!(refusals > 1000 && retries > 100, "{refusals} {retries}");
}

/// All calls over three keys that the gate or `observer` mentions, at these times.
fn all_calls(gate: &Gate, observer: &Rule, times: &[u64]) -> Vec<Call> {
    let mut calls = Vec::new();
    for event in (0..EVENTS.len()).filter(|&event| gate.receives(event)) {
        let extend = |all: Vec<Vec<u8>>, name: &&str| {
            all.iter()
                .flat_map(|values| (0..value_count(name)).map(move |value| [&values[..], &[value]].concat()))
                .collect()
        };
        let asks = gate.has_guard() || observer.mentions().any(|it| it.condition == Condition::Open);
        for values in EVENTS[event].1.iter().fold(vec![Vec::new()], extend) {
            for (&time, open) in
                times.iter().flat_map(|time| [(time, true), (time, false)]).filter(|&(_, open)| open || asks)
            {
                calls.push(Call { event, values: values.clone(), open, time });
            }
        }
    }
    calls
}

/// Whether `observer` refuses a call of some run: of any of two calls, or of a long random one. The last call of a run
/// has to be permitted only if `is_permitted`.
fn is_ever_refused(gate: &Gate, observer: &Rule, is_permitted: bool, rng: &mut Rng) -> bool {
    let refuses = |history: &History, call: &Call| {
        let call = Call { time: call.time.max(history.now), ..call.clone() };
        observer.refuses_for_some_key(&history.calls, &call) && (!is_permitted || history.clone().step(gate, &call))
    };
    let waits: BTreeSet<u64> = observer.within.iter().flat_map(|&window| [window, window + 1]).chain([0]).collect();
    let mut last_calls = all_calls(gate, observer, &Vec::from_iter(waits));
    last_calls.retain(|call| observer.mentions().any(|mention| mention.event == call.event));
    let mut histories = vec![History::default()];
    for first in all_calls(gate, observer, &[0]) {
        let mut history = History::default();
        histories.extend(history.step(gate, &first).then_some(history));
    }
    let mut walk = || {
        let mut history = History::default();
        (0..40).any(|_| {
            let call = Call::random(history.now, rng);
            let is_refused = refuses(&history, &call);
            history.step(gate, &call);
            is_refused
        })
    };
    (0..20).any(|_| walk()) || histories.iter().any(|history| last_calls.iter().any(|call| refuses(history, call)))
}

/// Whether the model permits each call of a counterexample, and `claim` refuses the last.
fn is_real(gate: &Gate, claim: &Rule, error: &Diagnostic) -> Option<bool> {
    let mut texts = vec!["\"a\""];
    let mut history = History::default();
    let mut is_broken = false;
    for (at, name) in error.trace().unwrap().iter().enumerate() {
        let mut values = Vec::new();
        for (argument, value) in &error.arguments()[at] {
            texts.extend((is_text(argument) && !texts.contains(&value.as_str())).then_some(value.as_str()));
            let text = texts.iter().position(|text| text == value).map(|text| u8::try_from(text).unwrap());
            values.push(text.or(value.parse().ok()).unwrap_or(u8::from(value == "true")));
        }
        let event = EVENTS.iter().position(|(own, _)| own == name).unwrap();
        let open = error.answers()[at].first().is_none_or(|&(_, answer)| answer);
        let call = Call { event, values, open, time: micros(error.timeline().unwrap().times[at]) };
        is_broken = claim.refuses_for_some_key(&history.calls, &call);
        if !history.step(gate, &call) {
            return (texts.len() <= TEXTS.len()).then_some(false);
        }
    }
    (texts.len() <= TEXTS.len()).then_some(is_broken)
}

/// One that is often true: a rule of the gate with a few changes.
fn random_claim(gate: &Gate, rng: &mut Rng) -> Rule {
    loop {
        let mut claim = Rule::random(rng);
        if rng.u8(..4) > 0 {
            claim = gate.rules[rng.usize(..gate.rules.len())].clone();
            claim.within =
                claim.within.filter(|_| rng.u8(..4) > 0).map(|window| (window + rng.u64(..3)).saturating_sub(1));
            claim.x.truncate(rng.usize(1..=2));
            claim.z.truncate(rng.usize(..=2));
            if rng.u8(..4) == 0 && !claim.keys.contains(&"who") {
                claim.x[0].condition = Condition::None;
            }
        }
        let asks = claim.mentions().any(|it| it.condition == Condition::Open);
        if claim.can_be_asserted() && (gate.has_guard() || !asks) {
            return claim;
        }
    }
}

#[test]
fn verdicts_agree_with_runs_over_three_keys() {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for seed in seeds(120) {
        let rng = &mut Rng::with_seed(seed);
        let gate = Gate::random(rng);
        let claim = random_claim(&gate, rng);
        let text = format!("{}assert {}{}\n", gate.text(), claim.per(), claim.body());
        let verdict = match lenient(&text, &[]).map_err(|mut errors| errors.remove(0)) {
            Ok(_) => {
                assert!(!is_ever_refused(&gate, &claim, true, rng), "{text}is proved");
                "proved"
            }
            Err(error) if *error.kind() == Kind::WorkLimit => "undecided",
            Err(error) => {
                assert_eq!(*error.kind(), Kind::Assertion, "{text}{error:?}");
                let is_real = is_real(&gate, &claim, &error);
                assert_ne!(is_real, Some(false), "{text}{error:?}");
                if is_real.is_some() { "refuted" } else { "refuted with more keys" }
            }
        };
        *counts.entry(verdict).or_default() += 1;
    }
    println!("{counts:?}");
    let count = |verdict| counts.get(verdict).copied().unwrap_or(0);
    assert!(count("proved").min(count("refuted")) > 5 * (1 + count("undecided")), "{counts:?}");
}

#[test]
fn a_rule_that_is_called_idle_refuses_nothing() {
    let mut idle = 0;
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let gate = Gate::random(rng);
        for error in lenient(&gate.text(), &[Lint::IdleRule]).err().unwrap_or_default() {
            let rule: usize = error.message().split('\'').nth(1).unwrap()[1..].parse().unwrap();
            assert!(!is_ever_refused(&gate, &gate.rules[rule], false, rng), "{}{error:?}", gate.text());
            idle += 1;
        }
    }
    assert!(idle > 3, "{idle}");
}
