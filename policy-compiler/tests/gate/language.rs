//! What gates can say, and the mistakes in them.

use std::time::Duration;

use policy_compiler::gate::{Call, GateState, Value};
use policy_compiler::{Lint, Model, Source};

use crate::lenient;

const EVENTS: &str = "events look(order: text(8)), ship(order_id: text(8)), count(order: int), tick
events pay(order: text(8), user: text(8), cents: 0..=500, change: -5..=5, why: [late, lost], sure: bool)\n";

#[test]
fn each_mistake_gives_one_error() {
    for (rule, expected) in [
        ("{ never test(pay where cent > 1) }", "has no argument 'cent'"),
        ("{ never test(pay where why == lose) }", "none of the words of 'why'"),
        ("{ never test(pay where why == \"late\") }", "one of its words, without quotes"),
        ("{ never test(pay where cents > 500) }", "no call of 'pay' meets this condition"),
        ("{ never test(pay where cents > 5 and cents < 6) }", "no call of 'pay' meets"),
        ("{ never test(pay where cents < change and change <= 0) }", "no call of 'pay' meets"),
        ("{ never test(pay where order == \"a\" and user == order and user != \"a\") }", "no call of 'pay' meets"),
        ("{ never test(pay where order < user) }", "has no order"),
        ("{ never test(pay where order == 3) }", "a text in double quotes of at most 8 bytes"),
        ("{ never test(pay where order == \"far too long\") }", "at most 8 bytes"),
        ("{ never test(pay where cents) }", "'cents' is not true or false"),
        ("{ never test(pay where cents + 1 > 2) }", "neither side of this comparison is an argument"),
        ("per ordre { test(pay) requires test(look) }", "no event here gives the key 'ordre'"),
        ("{ at most 3 test(pay) per user }", "`rule name per key"),
        ("{ at least 3 test(pay) }", "there is no `at least`"),
        ("{ never test(pay if sure) }", "follows `where`"),
        ("{ never test(pay) where sure }", "inside the parentheses"),
        ("{ statechart { state a { on pay where sure goto a } } }", "follows `if`"),
        ("per shop { test(pay) requires test(look) }", "no event here gives the key 'shop'"),
        ("per order { test(pay) requires test(count) }", "the key 'order' is `text(8)`, and here it would be `int`"),
        ("per order, user { test(pay) requires test(look) }", "gives some keys of this rule, and not 'user'"),
        ("per order, order { never test(pay) }", "the key 'order' is listed twice"),
        ("per who { never test(pay where user == who or sure) }", "a key can only be given here"),
        ("per order { eventually test(pay) }", "owed for every key"),
        ("{ at most 5 change of test(pay) }", "cannot be summed"),
        ("{ at most 5 cents of test(pay) | test(look) }", "'look' has no argument 'cents'"),
        ("{ at most 5 cents test(pay) }", "`at most 500 cents of test(e)`"),
        ("{ at most 5 test(pay) within 1s until test(tick) }", "either `within` or `until`"),
        ("{ at most 10001 test(pay) within 1s }", "up to 10,000 calls"),
        ("{ test(pay) ; act(thank) }", "a gate has no actions"),
        ("{ statechart { state a { on pay goto b } state b { after 1s goto a } } }", "a gate has no timers"),
    ] {
        let text = format!("{EVENTS}system {{ rule r {rule} }}");
        let errors = lenient(&text, &[]).expect_err(rule);
        let shown = errors[0].render(&Source::new(&text));
        assert!(errors.len() == 1 && shown.contains(expected), "{errors:?}\n{shown}");
    }
}

#[test]
fn each_mistake_around_the_rules_gives_one_error() {
    for (text, expected) in [
        ("events a(n: int)\ntest(a)", "only a system can have arguments"),
        ("rule r { test(a) leads to test(b) within 1s }", "put `system { ... }` around them"),
        ("events a(n: u32)\nsystem { rule r { never test(a) } }", "`text(24)`"),
        ("events a(n: text)\nsystem { rule r { never test(a) } }", "`text(24)`"),
        ("events a(n: text(0))\nsystem { rule r { never test(a) } }", "1 to 65,535 bytes"),
        ("events a(n: int, n: bool)\nsystem { rule r { never test(a) } }", "listed twice"),
        ("events a(n: int), a(m: int)\nsystem { rule r { never test(a) } }", "given twice"),
        ("events a(n: [n, m])\nsystem { rule r { never test(a) } }", "both a word and an argument"),
        ("system { rule r { at most 1 test(a) } }\nassert always handles a", "no assertion of this kind"),
        ("system { rule r { at most 1 test(a) } }\nassert at most 2 test(a)", "a budget is a rule"),
    ] {
        let errors = lenient(text, &[]).expect_err(text);
        let shown = errors[0].render(&Source::new(text));
        assert!(errors.len() == 1 && shown.contains(expected), "{errors:?}\n{shown}");
    }
}

#[test]
fn the_new_words_keep_their_old_uses() {
    for text in [
        "events a\n(test(a))*",
        "let per = test(a)\nlet at = test(b)\nper ; at\nassert per requires at | per\n",
        "system { rule per { test(where) only after test(a) until test(b) } }\nassert never test(where) before test(a)",
    ] {
        let errors =
            lenient(text, &[]).map(|it| assert!(!matches!(it.model, Model::Gate(_)))).err().unwrap_or_default();
        assert!(errors.iter().all(|error| error.message().starts_with("assertion failed")), "{errors:?}");
    }
}

#[test]
fn a_statechart_compares_arguments_for_each_key() {
    let text = "const SMALL = 100
    events pay(order: text(8), cents: 0..=500), approve(order: text(8)), close
    system { rule r per order { statechart {
        var paid: 0..=2 = 0
        on close goto shut
        state open {
            on pay if cents <= SMALL and paid < 2 set(paid = paid + 1)
            on pay if cents > SMALL goto held
        }
        state held { on approve goto open }
        state shut
    } } }";
    let Model::Gate(gate) = lenient(text, Lint::ALL).unwrap().model else { panic!() };
    let mut state = GateState::default();
    state.wait_until(Duration::ZERO);
    let mut permits = |call: &str| {
        let mut words = call.split(' ');
        let event = gate.find_event(words.next().unwrap()).unwrap();
        let values = words.map(|word| word.parse().map_or(Value::Text(word.to_owned()), Value::Number)).collect();
        let judgement = state.judge(&gate, &Call { event, values }, &mut |_| None).unwrap();
        judgement.objections.is_empty().then(|| state.apply(&gate, judgement)).is_some()
    };
    let calls =
        ["pay a 101", "pay a 1", "pay b 1", "approve b", "pay b 100", "pay b 1", "approve a", "close", "pay c 1"];
    assert_eq!(calls.map(&mut permits), [true, false, true, false, true, false, true, true, false]);
}
