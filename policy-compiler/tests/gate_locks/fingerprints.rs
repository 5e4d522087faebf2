//! What a gate's fingerprint depends on.

use std::collections::BTreeSet;

use crate::{EVENTS, model, with_rules};

#[test]
fn spelling_does_not_count() {
    let plain = with_rules(
        "rule a per order { never test(ok) | test(pay where cents > 5) | test(pay where rush) after test(reset) within 1min }
         rule b { (test(ok) ; test(reset) | test(pay where rush) ; test(ping) | test(pay where cents > 5))* }
         rule c { statechart { state x { on ok goto y  on pay if cents > 5 } state y { on reset goto x } } }",
    );
    let reworded = format!(
        "const FIVE = 5  const SOON = 60s  {EVENTS}  host ok // Only we approve.
         let large = test(pay where FIVE < cents)
         system {{
             rule c {{ statechart {{ start x  state y {{ on reset goto x }} state x {{ on pay if cents > FIVE  on ok goto y }} }} }}
             rule b \"In turn.\" {{ (large | test(pay where rush == true) ; test(ping) | test(ok) ; test(reset))* }}
             /// It cools down.
             rule a per order {{ never test(pay where (rush)) | large | test(ok) | large after test(reset) within SOON }}
         }}
         assert per order never test(ok) after test(reset) within 1s"
    );
    assert_eq!(model(&plain).manifest(), model(&reworded.replace("[late, lost]", "[lost, late]")).manifest());
}

#[test]
fn all_that_a_saved_state_depends_on_counts() {
    let text = with_rules(
        "rule a per order, user { at most 9 cents of test(pay where fee > 1) within 1h }
         rule b per who { test(pay where user == who) requires test(ok where by == who) if guard(g) }
         rule c per order { test(ok) ; test(pay where why == late) ; test(pay) }",
    );
    let edits = [
        ("", ""),
        ("rule a", "rule z"),
        ("per order, user", "per user, order"),
        ("per order, user", "per order"),
        ("most 9", "most 8"),
        ("cents of ", ""),
        ("fee > 1", "fee >= 1"),
        ("within 1h", "within 2h"),
        ("within 1h", ""),
        ("within 1h", "until test(reset)"),
        ("by == who", "order == who"),
        (" where by == who", ""),
        ("requires", "only after"),
        (" if guard(g)", " if guard(h)"),
        (" if guard(g)", " undone by test(reset) if guard(g)"),
        ("why == late", "why == lost"),
        ("; test(pay) }", "; test(pay)* }"),
        ("[late, lost]", "[early, late, lost]"),
        ("user: text(8)", "user: text(9)"),
        ("0..=999", "0..=998"),
        ("ok(order: text(8), ", "ok("),
        ("system", "ignore ping system"),
    ];
    let fingerprints: BTreeSet<_> =
        edits.iter().map(|(old, new)| model(&text.replace(old, new)).fingerprint()).collect();
    assert_eq!(fingerprints.len(), edits.len());
}
