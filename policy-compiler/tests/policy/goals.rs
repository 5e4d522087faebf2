//! What `always reachable` takes as its goal.

use crate::support::{compiled, refused};

/// The two ends are never up together.
const LINK: &str = "let flip = test(l) | test(r)
statechart {
    var n: 0..=2 = 0
    var seen: bool = false
    parallel link {
        state left { state left_down { on l if not in(right_up) goto left_up } state left_up { on l act(x) goto left_down } }
        state right { state right_down { on r if not in(left_up) goto right_up } state right_up { on r goto right_down } }
        on count set(n = (n + 1) % 2) set(seen = true)
    }
}
assert always reachable ";

#[test]
fn a_goal_may_be_any_condition_beside_letters() {
    for goal in [
        "in(left_up) and not in(right_up)",
        "not in(left_up) and not (in(right_up) or n == 1) by l, r, count",
        "(in(left_up) and in(right_up)) or seen",
        "in(left_up) and in(right_up) | act(x)",
        "act(x) | in(left_up) and in(right_up) | in(right_up) by l, r if seen",
        "1 == n",
        "(n + 1) % 2 == 0 by count",
        "(test(l) | act(x))",
        "(flip) | false",
    ] {
        compiled(&format!("{LINK}{goal}"));
    }
}

#[test]
fn the_parts_of_a_goal_must_hold_at_once() {
    for (goal, trace) in [("in(left_up) and in(right_up)", &[][..]), ("n == 2", &[]), ("not seen", &["count"])] {
        assert_eq!(refused(&format!("{LINK}{goal}"), "assertion", goal).trace().unwrap(), trace);
    }
}

#[test]
fn letters_are_no_part_of_a_condition() {
    refused(&format!("{LINK}act(x) and in(left_up)"), "parse", "for both at once");
    refused(&format!("{LINK}in(left_up) and act(x)"), "parse", "a condition is built from");
    refused(&format!("{LINK}in(left_up) if seen | n == 0"), "parse", "joined by `and` and `or`");
    refused(&format!("{LINK}left_up"), "name", "`in(left_up)`");
}
