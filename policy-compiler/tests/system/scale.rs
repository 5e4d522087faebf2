//! Systems far too large to multiply out are decided within the work budget.

use policy_compiler::system::Provenance;
use policy_compiler::{Change, Kind, Model, Options, Reply, SystemPreview, Translation, diff};

use crate::run::{attempt, model_of, rules_of};

/// Each tool needs the one before it and a key of its own.
fn ladder(tools: usize, more: &str) -> String {
    let rung = |at: usize| {
        format!(
            "rule a{at} {{ never test(t{at}) before test(t{}) }} rule b{at} {{ never test(t{at}) before test(k{at}) }}\n",
            at - 1
        )
    };
    format!("system {{ {} {more} }}", (1..=tools).map(rung).collect::<Vec<String>>().concat())
}

#[test]
fn what_one_rule_states_is_proved_however_much_its_events_need() {
    for property in ["never test(t90) after test(t100) until test(t0)", "test(t90) requires test(t80)"] {
        let compiled =
            attempt(&format!("{} assert {property}", ladder(100, &format!("rule it {{ {property} }}")))).unwrap();
        assert_eq!((compiled.certificate.caveats, compiled.warnings), (vec![None], Vec::new()));
    }
}

#[test]
fn a_long_chain_of_rules_is_proved() {
    let compiled = attempt(&format!("{} assert never test(t500) before test(t450)", ladder(512, ""))).unwrap();
    assert_eq!((compiled.certificate.caveats, compiled.warnings), (vec![None], Vec::new()));
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect::<Vec<String>>().join("\n")
}

/// Each event uses up the one before it, so that all states of the rules can be reached.
fn chain(length: usize, more: &str) -> String {
    let link = |at: usize| format!("rule r{at} {{ test(e{}) requires test(e{at}) }}", at + 1);
    format!("system {{ {} {more} }}", lines(length, link))
}

#[track_caller]
fn proves(policy: &str, claim: &str) {
    let compiled = attempt(&format!("{policy}\nassert {claim}")).unwrap();
    let caveat = compiled.certificate.caveats.last().unwrap();
    assert!(caveat.as_ref().is_none_or(|it| it == "for some answers of the guards"), "{caveat:?}");
    assert_eq!(compiled.warnings, []);
}

/// The events of the counterexample, which must be a run, and whether it is said to be a shortest one.
#[track_caller]
fn refutes(policy: &str, claim: &str) -> (Vec<String>, bool) {
    let rejection = attempt(&format!("{policy}\nassert {claim}")).unwrap_err();
    let failure = rejection.first();
    assert_eq!(*failure.kind(), Kind::Assertion, "{failure:?}");
    let system = rules_of(rejection.model().unwrap());
    let mut states = system.start();
    for (event, answers) in failure.trace().unwrap().iter().zip(failure.answers()) {
        let mut ask = |guard: usize| Some(answers.iter().find(|(name, _)| *name == system.guards()[guard])?.1);
        let reply = system.step(&mut states, system.find_event(event).unwrap(), &mut ask);
        assert!(matches!(reply, Ok(Reply::Handled(_))), "{event}: {reply:?}");
    }
    (failure.trace().unwrap().to_vec(), failure.notes()[0].contains("shortest"))
}

#[test]
fn a_chain_that_takes_all_its_rules_is_decided() {
    let policy = chain(200, "rule end { chart { start open from open on e200 goto shut from shut on e200 } }");
    proves(&policy, "never test(e200) before test(e0)");
    proves(&policy, "always reachable test(e200)");
    let (trace, is_shortest) = refutes(&policy, "always in(end.open)");
    assert_eq!((trace.join("\n"), is_shortest), (lines(201, |at| format!("e{at}")), true));
}

#[test]
fn a_pipeline_meets_its_obligation() {
    let stages = lines(100, |at| format!("rule r{at} {{ (test(e{at}) ; test(e{}))* }}", at + 1));
    proves(&format!("system {{ {stages} }}"), "test(e0) leads to test(e100)");
}

#[test]
fn rules_that_only_keep_a_run_from_ending_are_not_multiplied() {
    for count in [20, 200] {
        let duties = lines(count, |at| format!("rule r{at} {{ eventually test(f{at}) }}"));
        let policy = |rule: &str| format!("system {{ {duties} rule it {{ {rule} }} }}");
        proves(&policy("test(q) leads to test(w)"), "test(q) leads to test(w)");
        let (trace, is_shortest) = refutes(&policy("test(q) requires test(w)"), "test(q) leads to test(w)");
        // A counterexample is called a shortest one only where the search for that has ended.
        assert_eq!((trace.len(), is_shortest), (count + 2, count == 20));
    }
}

#[test]
fn what_a_gate_of_connected_rules_can_always_reach_is_decided() {
    let support = include_str!("../../../examples/policies/support.policy");
    for tool in ["issue_refund", "send_mail", "close_account", "delete_file"] {
        proves(support, &format!("always reachable test({tool})"));
    }
    // Without `new_day`, a secret keeps all mail in.
    let found = refutes(support, "always reachable test(send_mail) by send_mail, draft_mail, approve, resume");
    assert_eq!(found, (vec!["approve".to_owned(), "read_secret".to_owned()], true));
}

#[test]
fn a_timer_leaves_a_large_system_decided() {
    let pause =
        "rule pause { statechart { state ready { on e1 goto resting } state resting { after 5s goto ready } } }";
    let policy = chain(40, pause);
    proves(&policy, "always reachable test(e40)");
    assert_eq!(refutes(&policy, "never test(e40)").0.len(), 41);
}

#[test]
fn a_claim_past_the_budget_is_undecided_and_names_its_rules() {
    let rules = lines(20, |at| format!("rule r{at} {{ (test(open{at}) ; test(close{at}) ; act(log))* }}"));
    let rejection = attempt(&format!("system {{ {rules} }} assert always reachable act(log)")).unwrap_err();
    assert_eq!(*rejection.first().kind(), Kind::WorkLimit);
    assert!(rejection.first().notes()[0].contains("'r0', 'r1', 'r2'"), "{rejection:?}");
}

/// It asks a guard of its own on the one event, and has an action for either answer.
fn asker(name: &str, at: usize) -> String {
    format!("rule {name} {{ statechart {{ state s {{ on e if guard(g{at}) act(a{at}) else act(b{at}) }} }} }}")
}

#[test]
fn every_action_of_a_thousand_rules_on_one_event_is_found() {
    let text = format!("system {{ {} }}", lines(1024, |at| asker(&format!("r{at}"), at)));
    assert_eq!(attempt(&text).unwrap().warnings, []);
}

#[test]
fn one_of_many_rules_that_propose_on_one_event_is_compared_and_migrated() {
    let rules: Vec<String> = (0..100).map(|at| asker(&format!("r{at}"), at)).collect();
    let edited = |edit: &dyn Fn(&mut Vec<String>)| {
        let mut rules = rules.clone();
        edit(&mut rules);
        model_of(&format!("system {{ {} }}", rules.join("\n")))
    };
    let old = edited(&|_| {});
    let changes = |new: &Model| {
        diff(&old, new, &Translation::default()).unwrap().iter().map(|it| it.change).collect::<Vec<Change>>()
    };
    let renamed = edited(&|rules| rules[5] = asker("other", 5));
    assert_eq!(changes(&renamed), Vec::new());
    assert_eq!(changes(&edited(&|rules| rules[5] = asker("r5", 500))), vec![Change::AnotherAction]);
    assert_eq!(changes(&edited(&|rules| drop(rules.remove(5)))), vec![Change::AnotherAction]);
    assert_eq!(changes(&edited(&|rules| rules.rotate_left(1))), vec![Change::AnotherAction]);
    let mapping = SystemPreview::new(&old, rules_of(&renamed), &Translation::default(), &Options::default()).unwrap();
    assert!(!mapping.origins.contains(&Provenance::Unknown));
}

#[test]
fn an_event_that_changes_every_rule_with_an_else_is_compared() {
    let rule = |at| format!("rule r{at} {{ chart {{ start s  from s on e{at} act(a{at})  from s on else goto s }} }}");
    let [old, new] =
        ["", "rule more { test(extra)* }"].map(|more| model_of(&format!("system {{ {} {more} }}", lines(300, rule))));
    let found = diff(&old, &new, &Translation::default()).unwrap();
    assert_eq!(found.iter().map(|it| it.change).collect::<Vec<Change>>(), [Change::NewlyAllowed]);
}

#[test]
fn three_hundred_guards_in_a_row_are_compared() {
    let policy = |last: &str| {
        let rows = lines(300, |at| format!("if guard(g{at}) act(a{}) else", at % 9));
        model_of(&format!(
            "statechart {{ state s {{ on e {rows} act({last}) on flip goto t }} state t {{ on flip goto s }} }}"
        ))
    };
    let old = policy("a0");
    assert_eq!(diff(&old, &old, &Translation::default()).unwrap(), []);
    let found = diff(&old, &policy("a1"), &Translation::default()).unwrap();
    assert_eq!(found.iter().map(|it| it.trace.answers[0].len()).collect::<Vec<usize>>(), [300]);
}

#[test]
fn one_changed_rule_among_a_thousand_is_compared_and_migrated() {
    let [old, new] = [9, 7].map(|most| model_of(&ladder(500, &format!("rule quota {{ test(t4){{0,{most}}} }}"))));
    let found: Vec<_> = diff(&old, &new, &Translation::default())
        .unwrap()
        .iter()
        .map(|it| (it.change, it.trace.events.len()))
        .collect();
    assert_eq!(found, [(Change::NewlyRefused, 16)]);
    let mapping = SystemPreview::new(&new, rules_of(&old), &Translation::default(), &Options::default()).unwrap();
    assert!(!mapping.origins.contains(&Provenance::Unknown));
    assert_eq!(mapping.origins.iter().filter(|origin| matches!(origin, Provenance::Kept(_))).count(), 1000);
}

#[test]
fn the_first_rule_past_four_million_cells_is_named() {
    let events: Vec<String> = (0..1000).map(|event| format!("e{event}")).collect();
    let rows: Vec<String> = (0..250).map(|state| format!("from s{state} on e0 goto s{}", (state + 1) % 250)).collect();
    let rule = |at| format!("rule r{at} {{ chart {{ start s0 {} from any on else goto s0 }} }}\n", rows.join(" "));
    // Sixteen of them have exactly that many.
    let text = format!("events {}\nsystem {{ {} }}", events.join(", "), (1..=18).map(rule).collect::<String>());
    let rejection = attempt(&text).unwrap_err();
    assert_eq!(rejection.first().message(), "the tables of the system's rules exceed 4,000,000 cells");
    assert_eq!(&text[rejection.first().places()[0].range.clone()], "r17");
}

#[test]
fn a_loop_of_instant_timers_bars_a_way_in_rules_that_it_never_refuses() {
    let spin = "rule spin { statechart {
        state idle { on e0 goto p } state p { on e0 goto p  after 0s goto q } state q { on e0 goto q  after 0s goto p }
    } }";
    let system = chain(10, &format!("rule b {{ test(b) requires test(e0) }} {spin}"));
    let rejection = attempt(&format!("{system} assert always reachable test(b)")).unwrap_err();
    assert_eq!(*rejection.first().kind(), Kind::Assertion);
}
