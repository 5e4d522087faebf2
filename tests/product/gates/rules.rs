//! What each kind of rule permits, and what a refusal says.

use policy_core::gate::Value;

use super::shop::{self, Call, Rule, refund};
use super::{TICK, secs};

fn shop() -> shop::Gate<[shop::Slot; 16]> {
    shop::Gate::new([shop::Slot::EMPTY; 16])
}

#[test]
fn a_look_up_counts_for_its_own_order_until_the_last_instant() {
    let mut gate = shop();
    gate.step(&Call::LookUp { order: "a" }, secs(5)).unwrap();
    let refusal = gate.step(&refund("b", "ann", 1), secs(5)).unwrap_err();
    assert_eq!(refusal.to_string(), r#"refused by rule 'looked' for order = "b""#);
    assert_eq!(refusal.key().unwrap().get("order"), Some(Value::Text("b")));
    assert_eq!(gate.step(&refund("a", "ann", 1), secs(3605)), Ok(()));
    assert_eq!(gate.step(&refund("a", "ann", 1), secs(3605) + TICK).unwrap_err().rule(), Some(Rule::Looked));
    // Time does not go back to when it counted.
    assert!(gate.step(&refund("a", "ann", 1), secs(10)).is_err());
}

#[test]
fn a_retry_waits_for_a_clock_that_has_gone_back() {
    let mut gate = shop();
    while gate.step(&Call::SendMail, secs(1000)).is_ok() {}
    let wait = gate.step(&Call::SendMail, secs(10)).unwrap_err().retry_after().unwrap();
    assert_eq!(gate.peek(&Call::SendMail, secs(10)).unwrap_err().retry_after(), Some(wait));
    assert!(gate.peek(&Call::SendMail, secs(9) + wait).is_err());
    assert_eq!(gate.step(&Call::SendMail, secs(10) + wait), Ok(()));
}

#[test]
fn all_rules_move_or_none() {
    let mut gate = shop();
    let now = secs(0);
    gate.step(&Call::LookUp { order: "a" }, now).unwrap();
    let refusal = gate.step(&refund("a", "ann", 60_000), now).unwrap_err();
    assert_eq!(refusal.rule(), Some(Rule::Large), "the first in the text, though `budget` is the first by name");
    assert_eq!(refusal.message(), Some("Ask a person to approve this refund."));
    assert_eq!(refusal.message(), Rule::Large.message());
    gate.step(&Call::Approve { order: "a" }, now).unwrap();
    assert_eq!(gate.step(&refund("a", "ann", 60_000), now).unwrap_err().rule(), Some(Rule::Budget));
    assert_eq!(gate.peek(&refund("a", "ann", 50_000), now), Ok(()));
    assert_eq!(gate.step(&refund("a", "ann", 50_000), now), Ok(()));
    assert_eq!(gate.step(&refund("a", "bob", 20_000), now).unwrap_err().rule(), Some(Rule::Large));
    assert_eq!(gate.step(&refund("a", "ann", 1), now).unwrap_err().rule(), Some(Rule::Budget));
    gate.step(&Call::NewDay, now).unwrap();
    assert_eq!(gate.step(&refund("a", "ann", 1), now), Ok(()));
}

#[test]
fn a_window_slides_and_says_when_to_retry() {
    let mut gate = shop();
    for second in 0..60 {
        gate.step(&Call::SendMail, secs(second)).unwrap();
    }
    let refusal = gate.step(&Call::SendMail, secs(59)).unwrap_err();
    assert_eq!(refusal.to_string(), "refused by rule 'rate'; retry after 1.000001s");
    assert_eq!(gate.step(&Call::SendMail, secs(60)).unwrap_err().retry_after(), Some(TICK));
    assert_eq!(gate.step(&Call::SendMail, secs(60) + TICK), Ok(()));
    gate.step(&Call::Fetch { trusted: false }, secs(61)).unwrap();
    let refusal = gate.step(&Call::SendMail, secs(61)).unwrap_err();
    assert_eq!((refusal.rule(), refusal.retry_after()), (Some(Rule::Rate), None), "`taint` refuses for good");
}

#[test]
fn the_retry_is_the_latest_of_all_rules() {
    policy_core::policy! {
        events send(to: int)
        system {
            rule soon { at most 1 test(send) within 1s }
            rule late per to { at most 1 test(send) within 9s }
        }
    }
    let mut gate = Gate::new([Slot::EMPTY; 1]);
    gate.step(&Call::Send { to: i64::MIN }, secs(0)).unwrap();
    let refusal = gate.step(&Call::Send { to: i64::MIN }, secs(1)).unwrap_err();
    assert_eq!(refusal, Refusal::Rule { rule: Rule::Soon, key: None, retry_after: Some(secs(8) + TICK) });
    let refusal = gate.step(&Call::Send { to: i64::MIN }, secs(2)).unwrap_err();
    assert_eq!(refusal.key().unwrap().get("to"), Some(Value::Int(i64::MIN)));
}

#[test]
fn a_key_stays_text_in_a_refusal() {
    let refusal = shop().step(&refund("a\n\u{1b}[2J\"\\é", "ann", 1), secs(0)).unwrap_err();
    assert_eq!(refusal.to_string(), r#"refused by rule 'looked' for order = "a\n\u{1b}[2J\"\\é""#);
}

#[test]
fn keys_are_compared_whole() {
    policy_core::policy! {
        events pay(from: text(2), to: text(2), urgent: bool, way: [card, cash], line: -3..=3)
        system { rule once per from, to, way, line { at most 1 test(pay) } }
    }
    let pay = |from, to| Call::Pay { from, to, urgent: true, way: WayValue::Cash, line: -2 };
    let mut gate = Gate::new([Slot::EMPTY; 5]);
    for (from, to) in [("a", "b"), ("ab", ""), ("", "ab"), ("a\0", "b"), ("a", "b\0")] {
        assert_eq!(gate.step(&pay(from, to), secs(0)), Ok(()));
    }
    let refusal = gate.step(&pay("ab", ""), secs(0)).unwrap_err();
    assert_eq!(refusal.key().unwrap().to_string(), r#"from = "ab", to = "", way = cash, line = -2"#);
}

#[test]
fn a_failed_call_gives_its_approval_back_with_its_own_time() {
    policy_core::policy! {
        events approve(id: int), pay(id: int), failed(id: int)
        system { rule approved per id { test(pay) requires test(approve) within 10s undone by test(failed) } }
    }
    let mut gate = Gate::new([Slot::EMPTY; 1]);
    gate.step(&Call::Approve { id: 1 }, secs(0)).unwrap();
    gate.step(&Call::Pay { id: 1 }, secs(1)).unwrap();
    assert!(gate.peek(&Call::Pay { id: 1 }, secs(1)).is_err());
    gate.step(&Call::Failed { id: 1 }, secs(9)).unwrap();
    assert!(gate.peek(&Call::Pay { id: 1 }, secs(10)).is_ok());
    assert!(gate.peek(&Call::Pay { id: 1 }, secs(10) + TICK).is_err());
}

#[test]
fn one_call_may_concern_several_instances() {
    policy_core::policy! {
        events transfer(from: int, to: int)
        system {
            rule busy per account { at most 2 test(transfer where from == account) | test(transfer where to == account) }
        }
    }
    let mut gate = Gate::new([Slot::EMPTY; 4]);
    gate.step(&Call::Transfer { from: 1, to: 1 }, secs(0)).unwrap();
    gate.step(&Call::Transfer { from: 1, to: 2 }, secs(0)).unwrap();
    let refusal = gate.step(&Call::Transfer { from: 3, to: 1 }, secs(0)).unwrap_err();
    assert_eq!(refusal.key().unwrap().to_string(), "account = 1");
    assert_eq!(gate.live(secs(0)), 2);
}

#[test]
fn a_mention_without_keys_goes_to_those_not_seen_yet_too() {
    policy_core::policy! {
        events alarm, clear(door: int), open(door: int)
        system { rule shut per door { never test(open) after test(alarm) until test(clear) } }
    }
    let mut gate = Gate::new([Slot::EMPTY; 1]);
    gate.step(&Call::Alarm, secs(0)).unwrap();
    gate.step(&Call::Clear { door: 1 }, secs(0)).unwrap();
    assert!(gate.step(&Call::Open { door: 1 }, secs(0)).is_ok());
    assert!(gate.step(&Call::Open { door: 2 }, secs(0)).is_err());
    gate.step(&Call::Alarm, secs(0)).unwrap();
    assert!(gate.step(&Call::Open { door: 1 }, secs(0)).is_err());
    assert_eq!(gate.live(secs(0)), 0);
}

#[test]
fn no_other_key_objects_once_all_values_have_been_seen() {
    policy_core::policy! {
        events check(left: bool), launch
        system { rule checked per left { test(launch) only after test(check) } }
    }
    let mut gate = Gate::new([Slot::EMPTY; 2]);
    gate.step(&Call::Check { left: true }, secs(0)).unwrap();
    assert_eq!(gate.step(&Call::Launch, secs(0)).unwrap_err().to_string(), "refused by rule 'checked'");
    gate.step(&Call::Check { left: false }, secs(0)).unwrap();
    assert_eq!(gate.step(&Call::Launch, secs(0)), Ok(()));
}

#[test]
fn a_guard_is_asked_only_if_it_is_needed_and_once() {
    policy_core::policy! {
        events open(file: int), write(file: int, bytes: 0..=1000), close(file: int)
        system {
            rule large { never test(write where bytes > 100 and guard(busy)) }
            rule life per file {
                statechart {
                    start shut
                    state shut { on open goto ready }
                    state ready { on write if not guard(busy) goto ready  on close goto shut }
                }
            }
        }
    }
    let mut gate = Gate::new([Slot::EMPTY; 1]);
    let mut step = |call, is_busy| {
        let mut asked = Vec::new();
        let verdict = gate.step(&call, secs(0), |guard| {
            asked.push(guard);
            is_busy
        });
        (verdict.err().and_then(|refusal| refusal.rule()), asked)
    };
    assert_eq!(step(Call::Write { file: 1, bytes: 1 }, false), (Some(Rule::Life), vec![]));
    assert_eq!(step(Call::Open { file: 1 }, false), (None, vec![]));
    assert_eq!(step(Call::Write { file: 1, bytes: 101 }, false), (None, vec![Guard::Busy]));
    assert_eq!(step(Call::Write { file: 1, bytes: 101 }, true), (Some(Rule::Large), vec![Guard::Busy]));
    assert_eq!(step(Call::Write { file: 1, bytes: 1 }, true), (Some(Rule::Life), vec![Guard::Busy]));
    assert_eq!(step(Call::Close { file: 1 }, false), (None, vec![]));
    assert_eq!(gate.live(secs(0)), 0);
}

#[test]
fn an_obligation_is_open_from_the_oldest_call_and_then_overdue() {
    policy_core::policy! {
        events ask(ticket: text(8)), answer(ticket: text(8))
        system { rule answered per ticket { test(ask) leads to test(answer) within 10s } }
    }
    let mut gate = Gate::new([Slot::EMPTY; 2]);
    gate.step(&Call::Ask { ticket: "a" }, secs(0)).unwrap();
    gate.step(&Call::Ask { ticket: "a" }, secs(5)).unwrap();
    gate.step(&Call::Ask { ticket: "b" }, secs(5)).unwrap();
    assert_eq!(gate.pending(secs(10)).map(|it| it.open_for).collect::<Vec<_>>(), [Some(secs(10)), Some(secs(5))]);
    assert_eq!(gate.overdue(secs(10)).count(), 0);
    let overdue: Vec<String> = gate.overdue(secs(10) + TICK).map(|it| it.to_string()).collect();
    assert_eq!(overdue, [r#"rule 'answered' is overdue for ticket = "a""#]);
    assert_eq!(gate.step(&Call::Ask { ticket: "c" }, secs(1000)), Err(Refusal::Full), "it does not run out");
    gate.step(&Call::Answer { ticket: "a" }, secs(1000)).unwrap();
    assert_eq!(gate.pending(secs(1000)).count(), 1);
}

#[test]
fn a_sum_is_exact_for_sixteen_entries_and_then_never_too_lenient() {
    policy_core::policy! {
        events pay(cents: 0..=100)
        system { rule spent { at most 1000 cents of test(pay) within 100s } }
    }
    let mut random = fastrand::Rng::with_seed(1);
    for (amounts, is_exact) in [(63..=100, true), (0..=30, false)] {
        let mut gate = Gate::new([]);
        let mut history: Vec<(u64, u32)> = Vec::new();
        let mut now = 0;
        let mut rounded = 0;
        for _ in 0..5000 {
            now += random.u64(0..4);
            let cents = random.u8(amounts.clone());
            history.retain(|&(time, _)| now - time <= 100);
            let fits = history.iter().map(|&(_, cents)| cents).sum::<u32>() + u32::from(cents) <= 1000;
            match gate.step(&Call::Pay { cents }, secs(now)) {
                Ok(()) if fits => history.push((now, cents.into())),
                Ok(()) => panic!("{cents} at {now} is too much after {history:?}"),
                Err(refusal) => {
                    rounded += usize::from(fits);
                    let retry = secs(now) + refusal.retry_after().unwrap();
                    assert!(gate.peek(&Call::Pay { cents }, retry).is_ok());
                    assert!(gate.peek(&Call::Pay { cents }, retry.checked_sub(TICK).unwrap()).is_err());
                }
            }
        }
        assert_eq!(rounded == 0, is_exact);
        assert!(rounded < 500, "{rounded} of 5,000 calls are refused by rounding alone");
    }
}
