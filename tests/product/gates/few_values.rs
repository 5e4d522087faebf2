//! Keys with so few values that all can have slots. The compiler's interpreter, which needs none, says what is right.

use std::time::Duration;

use fastrand::Rng;
use policy_compiler::gate::{self, GateState};
use policy_compiler::{Model, Options, Source, compile};
use policy_core::Symbol;
use policy_core::gate::{Gate, Policy, Slot, parse_trusted};
use serde_json::json;

fn agrees<P: Policy>(text: &str) {
    let Model::Gate(model) = compile(&Source::new(text), &Options::default()).unwrap().model else { panic!("{text}") };
    let mut refusals = 0;
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let mut exact = GateState::default();
        let mut gate = Gate::<P, _, ()>::new([Slot::EMPTY; 8]);
        let mut now = Duration::ZERO;
        for at in 0..40 {
            now += Duration::from_secs(random.u64(..3));
            let event =
                random.choice(model.events().filter(|&event| !model.is_stray(event)).collect::<Vec<_>>()).unwrap();
            let declared = &model.arguments[event.index()];
            let numbers: Vec<i64> = declared.iter().map(|_| random.i64(0..=1)).collect();
            let arguments = declared.iter().zip(&numbers).map(|(argument, number)| (&argument.name, json!(number)));
            let arguments: serde_json::Value = arguments.collect();
            let call = parse_trusted::<P, _>(P::Event::ALL[event.index()], &arguments).unwrap();
            let answers = random.usize(..4);

            exact.wait_until(now);
            let same = gate::Call { event, values: numbers.into_iter().map(gate::Value::Number).collect() };
            let judgement = exact.judge(&model, &same, &mut |guard| Some(answers >> guard & 1 == 1)).unwrap();
            let retry = judgement.objections.iter().try_fold(now, |latest, it| Some(latest.max(it.retry_at?)));
            let wait = retry.and_then(|retry| retry.checked_sub(now));
            let expected = judgement.objections.first().map(|it| (model.rules[it.rule].name.as_str(), wait));

            let refusal = gate.step_with(&call, now, |guard| answers >> guard.index() & 1 == 1).err();
            let found = refusal.map(|refusal| (refusal.rule().unwrap().name(), refusal.retry_after()));
            assert_eq!(found, expected, "call {at} of seed {seed}: {call:?} for {text}");
            match expected {
                None => exact.apply(&model, judgement),
                Some(_) => refusals += 1,
            }
        }
    }
    assert!((100..2000).contains(&refusals), "{refusals} for {text}");
}

macro_rules! check {
    ($rules:literal) => {
        check!("allow(never_handled, keyless_event) events a(k: 0..=1, n: 0..=1), b(k: 0..=1), both(k: 0..=1, j: 0..=1), all(n: 0..=1), reset ", $rules)
    };
    ($events:literal, $rules:literal) => {{
        policy_core::policy!(concat!($events, $rules));
        agrees::<ThisPolicy>(concat!($events, $rules));
    }};
}

#[test]
fn properties_agree_with_the_interpreter() {
    check!(
        "system {
            rule r per k { test(all) requires test(b) | test(a) within 9s undone by test(reset) }
            rule s per k { never test(a) | test(all where n == 1) after test(reset) within 4s until test(b) }
        }"
    );
    check!(
        "system {
            rule r per key {
                test(both where k == key) | test(all) only after test(both where j == key) | test(b where k == key) within 5s
                if guard(g)
            }
        }"
    );
}

#[test]
fn budgets_agree_with_the_interpreter() {
    check!(
        "system {
            rule r per k { at most 2 test(all) | test(a) until test(b) }
            rule s per k { at most 2 n of test(all) | test(a) within 6s }
            rule t per k { at most 3 test(reset) | test(b) within 8s }
        }"
    );
}

#[test]
fn machines_agree_with_the_interpreter() {
    check!(
        "system {
            rule r per k {
                statechart {
                    start up
                    state down { on b if guard(g) or not guard(h) goto up  on all goto down  on reset goto up }
                    state up { on a if n == 1 and guard(h) goto down else goto up  on reset goto up }
                }
            }
            rule s per k { (test(a) | test(b) | test(both) ; test(reset))* }
        }"
    );
}
