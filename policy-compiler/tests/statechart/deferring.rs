//! Mistakes with deferred events, and their limit.

use crate::language::wrong;
use crate::limits::edge;
use crate::support::{cases, refused};

/// `a` keeps `e`, and `go` leads from there to `rest`.
#[track_caller]
fn lost(rest: &str, says: &str, trace: &[&str]) {
    let error = refused(&format!("statechart {{ state a {{ defer e  on go goto b }} {rest} }}"), "unsettled", says);
    assert_eq!(error.trace().unwrap(), trace);
}

cases! {
    outside_every_state: wrong("defer e state a", "defer", "needs a state around it");
    in_a_final: wrong("final f { defer e }", "defer", "cannot hold `defer`");
    twice: wrong("state a { defer e defer e up to 2 }", "e", "defers 'e' twice");
    none_kept: wrong("state a { defer e up to 0 }", "0", "from 1 to 255");
    a_timers_event: wrong("state a { defer t } state b { after 1s as t }", "t", "only an event from outside");
    a_raised_event: wrong("state a { defer r  on e raise(r) }", "r", "only an event from outside");
    a_row_inside: wrong("state a { defer e  state b { on e } }", "e", "this row is never taken");
    in_a_system: wrong("system { rule r { statechart { state a { defer e } } } }", "defer", "cannot defer an event");
    an_offer_in_a_property: wrong(
        "statechart { state a { defer e  on go goto b } state b { on e } } assert never test(e.kept)",
        "e.kept",
        "a deferred event counts once",
    );

    refused_when_offered: lost("state b { on e if guard(g) }", "a kept 'e' would be refused in state 'b'", &["e", "go", "e.kept"]);
    left_at_the_end: lost("final b", "a machine that has ended takes nothing", &["e", "go"]);
    never_offered: lost("state b { defer e }", "a kept 'e' can wait for ever", &["e"]);

    capacity: edge(255, "from 1 to 255", |most| format!("state a {{ defer e up to {most}  on go goto b }} state b {{ on e }}"));
}
