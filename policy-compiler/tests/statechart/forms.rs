//! One run for each thing that the manual says of the forms that a driver needs.

use crate::agreement::{start, step};
use crate::support::{cases, chart};

/// `run` is events with the actions of each in parentheses, or with `!` if it is refused. It may begin with the start's
/// actions. The guard `g` is true, and `h` is false.
#[track_caller]
fn runs(items: &str, run: &str) {
    let chart = chart(&format!("statechart {{ {items} }}"));
    let spelled = |event: &str, actions: &[&str]| match actions {
        [] => event.to_owned(),
        _ => format!("{event}({})", actions.join(",")),
    };
    let (mut state, actions) = start(&chart, &[], 0b01);
    let mut found = vec![spelled("", &actions)];
    for event in run.split(' ').filter_map(|it| it.split(['(', '!']).next()).filter(|it| !it.is_empty()) {
        match step(&chart, state, event, 0b01).0 {
            Some((next, actions)) => {
                state = next;
                found.push(spelled(event, &actions));
            }
            None => found.push(format!("{event}!")),
        }
    }
    assert_eq!(found.join(" ").trim(), run);
}

cases! {
    a_call_comes_last_and_leaves_no_state: runs(
        "state a { exit act(left)  on e act(x) call(c) { on ok act(y) goto b } } state b",
        "e(x,c) c.ok(left,y)",
    );
    only_its_outcomes_follow_a_call: runs(
        "state a { after 1s as t  on e call(c) { on ok }  on f call(d) { on ok } }",
        "c.ok! e(c) e! t! d.ok! c.ok t",
    );
    raised_events_wait_for_the_outcome: runs("state a { on e raise(r) call(c) { on ok act(x) }  on r act(y) }", "e(c) c.ok(x,y)");
    regions_call_in_order_and_an_outcomes_call_goes_first: runs(
        "parallel p { state a { on e call(c) { on ok call(inner) { on ok } } } state b { on e act(x) call(d) { on ok } } }",
        "e(x,c) c.ok(inner) inner.ok(d) d.ok",
    );
    an_outcome_that_leaves_a_state_drops_its_call: runs(
        "parallel p { state a { on e call(c) { on ok goto q } } state b { on e call(d) { on ok } } } state q { on f }",
        "e(c) c.ok d.ok! f",
    );
    the_start_may_call: runs("state a { always call(c) { on ok goto b  on busy } } state b", "(c) c.busy(c) c.ok");

    kept_events_are_offered_oldest_first_and_before_all_else: runs(
        "state a { defer e, f  on go goto b } state b { on e act(x)  on f act(y)  on go }",
        "f e e! go go! e.kept! f.kept(y) e.kept(x) go",
    );
    the_least_room_counts: runs(
        "state a { defer e up to 3  on go goto b  state inner { defer e up to 2 } } state b { on e }",
        "e e e! go e.kept e.kept e.kept!",
    );
    deferring_hides_rows_further_out: runs("on e act(x)  state a { defer e  on go goto b } state b", "e go e.kept(x)");
    an_offer_waits_for_the_call: runs(
        "state a { defer e  on go goto b } state b { always call(c) { on ok goto d } } state d { on e }",
        "e go(c) e.kept! c.ok e.kept",
    );

    every_goes_on_until_its_state_is_left: runs(
        "state a { entry act(x)  every 1s act(y)  after 5s act(z)  on e goto b } state b",
        "(x) a_tick(y) a_timeout(z) a_tick(y) a_timeout! e a_tick!",
    );
    a_condition_sees_earlier_effects: runs(
        "var n: 0..=1 = 0 state a { on e set(n = 1) if n == 0 { act(x) } else if in(a) { act(y) } else { act(z) } goto b } state b",
        "e(z)",
    );
    the_start_may_ask: runs("state a { entry if guard(h) { act(x) } always if guard(g) goto b } state b { entry act(y) }", "(y)");
    words_are_set_and_compared: runs(
        "var m: [slow, fast] = slow state a { on e if m == fast act(x) else set(m = fast) }",
        "e e(x)",
    );
    a_product_binds_tighter_than_a_sum: runs("state a { on e if 1 + 0x2 * 3 % 4 == 3 act(x) }", "e(x)");
}
