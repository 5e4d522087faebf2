//! A timer belongs to one rule.

use policy_compiler::{Embedding, Kind, Lint, Options, Source, Translation, compile_embedded, restart};

use crate::run::{attempt, model_of};

#[test]
fn a_timer_that_two_rules_start_belongs_to_the_first() {
    let text = "system {
        rule door { statechart { state ajar { after 5s as late goto shut } state shut { after 9s as late goto ajar } } }
        rule lamp { statechart { state lit { after 7s as late goto dark } state dark } }
    }";
    let rejection = attempt(text).unwrap_err();
    let error = rejection.first();
    assert_eq!(error.message(), "'late' is a timer of the rule 'door', so no other rule may name it");
    let starts: Vec<_> = error.places().iter().map(|place| place.range.start).collect();
    assert_eq!(starts, ["late goto dark", "late goto ajar"].map(|place| text.find(place).unwrap()));
}

#[test]
fn a_loop_of_instant_timers_bars_a_way_in_rules_that_share_no_event_with_it() {
    let policy = |last: &str, claim: &str| {
        format!(
            "system {{
                rule spin {{ statechart {{
                    state idle {{ after 1s goto p }} state p {{ after 0s goto q }} state q {{ after 0s goto {last} }}
                }} }}
                rule work {{ statechart {{ state a {{ after 5s goto b }} state b {{ on go goto a }} }} }}
            }} assert {claim}"
        )
    };
    for claim in ["always reachable test(go)", "eventually test(go)"] {
        assert_eq!(*attempt(&policy("p", claim)).unwrap_err().first().kind(), Kind::Assertion, "{claim}");
        assert!(attempt(&policy("idle", claim)).is_ok(), "{claim}");
    }
}

/// The run whose last step starts a timer in one version alone.
fn restarting_run(old: &str, new: &str, drops: &[&str]) -> Option<String> {
    let translation = Translation { drops: drops.iter().map(|&it| it.to_owned()).collect(), ..Translation::default() };
    restart(&model_of(old), &model_of(new), None, &translation).unwrap().map(|found| found.run.events.join(", "))
}

#[test]
fn a_restart_is_found_behind_an_event_that_one_rule_does_not_receive() {
    let states =
        |poke: &str| format!("state idle {{ on go goto up }} state up {{ after 5s goto idle  on poke {poke} }}");
    let whole = format!("statechart {{ state locked {{ on unlock goto idle }} {} }}", states(""));
    let split = |poke: &str| {
        format!("system {{ rule t {{ statechart {{ {} }} }} rule k {{ test(unlock) ; test(go)* }} }}", states(poke))
    };
    for (poke, run) in [("", None), ("goto up", Some("unlock, go, poke"))] {
        assert_eq!(restarting_run(&whole, &split(poke), &[]).as_deref(), run);
        assert_eq!(restarting_run(&split(poke), &whole, &[]).as_deref(), run);
        let unlocked = format!("statechart {{ {} }}", states(poke));
        assert_eq!(restarting_run(&whole, &unlocked, &["unlock"]).as_deref(), run);
    }
}

#[test]
fn what_is_dropped_restarts_nothing() {
    let policy = |poke: &str| {
        format!(
            "system {{ rule t {{ statechart {{ state up {{ after 5s goto up {poke} }} }} }} rule k {{ test(poke)* }} }}"
        )
    };
    assert_eq!(restarting_run(&policy(""), &policy("on poke goto up"), &["poke"]), None);
    let two = "statechart { state a { after 1s goto b } state b { after 2s goto a } }";
    assert_eq!(restarting_run(two, two, &["b_timeout"]), None);
}

#[test]
fn a_timer_of_another_rule_is_no_restart() {
    let [left, right] = ["state a { after 1s goto a }", "state b { after 2s goto b }"];
    let whole = format!("statechart {{ parallel both {{ state l {{ {left} }} state r {{ {right} }} }} }}");
    let split = format!("system {{ rule l {{ statechart {{ {left} }} }} rule r {{ statechart {{ {right} }} }} }}");
    assert_eq!(restarting_run(&whole, &split, &[]), None);
    assert_eq!(restarting_run(&split, &whole, &[]), None);
}

#[test]
fn no_way_around_a_fallible_timer_takes_an_event_that_another_rule_refuses() {
    let policy = |halt: &str| {
        format!(
            "system {{
                rule work {{ statechart {{ state a {{ after 2s goto b }} state b {{ after 3s goto c }} state c }} }}
                rule log {{ statechart {{ state due {{ on halt goto off  after 3s act(save) goto off }} state off }} }}
                rule other {{ {halt} }}
            }} assert always reachable in(work.c) if in(work.a)"
        )
    };
    let embedding = Embedding { runner: Some(&|action| action == "save"), ..Embedding::default() };
    let fault = |halt: &str| {
        let result = compile_embedded(&Source::new(&policy(halt)), &Options::default(), embedding);
        result.err().map(|rejection| rejection.first().kind().clone())
    };
    assert_eq!(fault("test(halt)*"), None);
    assert_eq!(fault("never test(halt)"), Some(Kind::Lint(Lint::FallibleStep)));
}
