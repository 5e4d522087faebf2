//! Mistakes with calls, and their limits.

use policy_compiler::Options;

use crate::language::wrong;
use crate::limits::edge;
use crate::runner_model::Program;
use crate::support::{cases, compiled, marked, refused};

cases! {
    no_braces: wrong("state a { on e call(c) goto a }", "goto", "write `act`");
    no_outcome: wrong("state a { on e call(c) { } }", "c", "has no outcome");
    a_target_behind_it: wrong("state a { on e call(c) { on ok } goto a }", "goto", "a call ends its branch");
    behind_a_target: wrong("state a { on e goto a call(c) { on ok } }", "call", "in place of its `goto`");
    on_entry: wrong("state a { entry call(c) { on ok } }", "call", "always call(name)");
    a_timer_among_the_outcomes: wrong("state a { on e call(c) { after 1s } }", "after", "a row for each of its outcomes");
    any_other_outcome: wrong("state a { on e call(c) { on ok on else } }", "else", "name each one");
    one_outcome_twice: wrong("state a { on e call(c) { on ok on no, ok } }", "ok", "two rows for the outcome 'ok'");
    an_outcome_left_out: wrong("state a { on e call(c) { on ok on no } on f call(c) { on ok } }", "c", "does not handle the outcome 'no'");
    an_outcome_under_a_condition: wrong("state a { on e call(c) { on ok if guard(g) } }", "guard(g)", "not handled when this is false");
    a_refused_outcome: wrong("state a { on e call(c) { on ok refuse } }", "refuse", "cannot be refused");
    also_an_action: wrong("state a { on e call(c) { on ok } on f act(c) }", "c", "is a call");
    an_outcome_in_a_state: wrong("state a { on e call(c) { on ok } on c.ok }", ".", "stand in its braces");
    a_listed_outcome: wrong("events e, \"c.ok\" statechart { state a { on e call(c) { on ok } } }", "\"c.ok\"", "only the machine sends those");
    handling_an_outcome: wrong("statechart { state a { on e call(c) { on ok } } } assert always handles c.ok", "c.ok", "always handled");
    in_a_system: wrong("system { rule r { statechart { state a { on e call(c) { on ok } } } } }", "call", "cannot make a call");
    for_ever: refused("statechart { state a { on e goto b } state b { always call(c) { on ok } } }", "unsettled", "calling for ever");
    in_a_state_that_another_row_leaves: refused(
        "statechart ordered { parallel p { state a { on e call(c) { on ok } } state b { on e goto q } } state q }",
        "ambiguous",
        "one row leaves 'a' while another makes a call there",
    );
    while_another_row_ends_the_machine: refused(
        "statechart { on e call(c) { on ok } parallel p { state a state b { on e goto end } } final end }",
        "ambiguous",
        "one row ends the machine while another makes a call",
    );

    an_outcome_that_spoils_ensures: refused(
        "statechart { state a { on e call(c) { on ok goto b  on no } } state b } assert test(e) ensures in(b)",
        "assertion",
        "trace: e, c.no",
    );

    raised_events_behind_one: edge(16, "more than 16 raised events", |count| format!("state a {{ on e {} call(c) {{ on ok }} }}", "raise(r) ".repeat(count)));
    nested: edge(127, "128 levels", |depth| format!("state a {{ on e {}{} }}", "call(c) { on ok ".repeat(depth), "}".repeat(depth)));
}

#[test]
fn a_guard_in_an_outcomes_row_is_not_stale() {
    refused("statechart { state a { on e act(c) if guard(g) { act(x) } } }", "stale_guard", "make the action a `call`");
    assert_eq!(compiled("statechart { state a { on e call(c) { on ok if guard(g) { act(x) } } } }").warnings, []);
}

#[test]
fn a_contract_may_block_a_call_but_no_step_that_goes_on_from_another() {
    let text =
        "statechart { state a { defer f  on e call(c) { on ok act(x) goto b } } state b { on f act(y) goto a } }";
    let gating = |action| {
        Program { gated: vec![action], fallible: vec![], has_runner: false }.compile(text, &Options::default())
    };
    assert!(gating("c").is_ok());
    for (action, says) in [("x", "after a call"), ("y", "for a kept event")] {
        let rejection = gating(action).unwrap_err();
        assert!(rejection.first().message().contains(&format!("could block '{action}' {says}")), "{rejection}");
        assert!(marked(text, rejection.first())[0].contains(action));
    }
}

#[test]
fn a_call_that_never_reaches_the_goal_hides_no_step_that_can_be_blocked() {
    let text = "statechart {
            state a { on e call(c) { on ok goto off }  on f goto b  on g goto home }
            state b { on f act(x) goto home }
            state home
            state off
        }
        assert always reachable in(home) if not in(off)";
    let rejection =
        Program { gated: vec!["x"], fallible: vec![], has_runner: false }.compile(text, &Options::default());
    assert_eq!(rejection.unwrap_err().first().kind().code(), "blockable_step");
}
