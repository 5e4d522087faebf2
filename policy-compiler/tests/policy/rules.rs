//! Rules side by side behave like separate machines.

use std::collections::BTreeSet;

use fastrand::Rng;
use policy_compiler::{Chart, Compiled, Kind, Model, Options, Product, Source, StateId, compile};

use crate::random::{Table, term};
use crate::support::{AsModel, after, chart, compiled, marked, refused, state_names, step, uncapped};

const ALL_EVENTS: [&str; 4] = ["a", "b", "c", "d"];

/// A rule's body, and its machine alone. It receives the events that this machine knows.
fn random_rule(rng: &mut Rng) -> (String, Chart) {
    loop {
        let body = if rng.bool() { Table::new(rng, 3).to_string() } else { format!("{}*", term(rng, 2)) };
        let (from, to) = rng.choice([("a", "d"), ("b", "d"), ("c", "c")]).unwrap();
        let body = body.replace(&format!("({from})"), &format!("({to})"));
        let body = body.replace(&format!(" on {from} "), &format!(" on {to} "));
        if let Ok(alone) = compile(&Source::new(&body), &uncapped()) {
            return (body, alone.chart());
        }
    }
}

/// The next states, the rules that refuse, and the actions proposed.
fn step_each<'a>(rules: &'a [Chart], states: &[StateId], event: &str) -> (Vec<StateId>, Vec<usize>, BTreeSet<&'a str>) {
    let (mut next, mut refusing, mut actions) = (states.to_vec(), Vec::new(), BTreeSet::new());
    for (index, rule) in rules.iter().enumerate().filter(|(_, rule)| rule.find_event(event).is_some()) {
        match step(rule, &mut next[index], event) {
            Some(action) => actions.extend(action),
            None => refusing.push(index),
        }
    }
    (next, refusing, actions)
}

fn assert_is_product(text: &str, compiled: &Compiled, alone: &[Chart]) {
    let Model::Product(product @ Product { chart, factors, .. }) = &compiled.model else { panic!("{text}") };
    let mut found = vec![(chart.start(), alone.iter().map(Chart::start).collect::<Vec<_>>())];
    let mut next = 0;
    while let Some((state, own)) = found.get(next).cloned() {
        assert_eq!(chart.is_accepting(state), alone.iter().zip(&own).all(|(it, &own)| it.is_accepting(own)), "{text}");
        assert_eq!(chart.action_of(state), None, "{text}");
        for (((rule, &place), alone), &own) in factors.rules.iter().zip(product.tuple(state)).zip(alone).zip(&own) {
            let name = rule.chart.has_authored_states().then(|| rule.chart.state_name(place));
            assert_eq!(name, alone.has_authored_states().then(|| alone.state_name(own)), "{text}");
        }
        for event in chart.events() {
            let (own, refusing, actions) = step_each(alone, &own, chart.event_name(event));
            assert!(product.refusers(state, event).eq(refusing.clone()), "{text}");
            let mut state = state;
            let outcome = step(chart, &mut state, chart.event_name(event));
            assert_eq!(outcome.map(BTreeSet::from_iter), refusing.is_empty().then_some(actions), "{text}");
            if outcome.is_some() && !found.contains(&(state, own.clone())) {
                found.push((state, own));
            }
        }
        next += 1;
    }
    let mut seen = BTreeSet::new();
    let breadth_first = found.iter().map(|(state, _)| chart.state_name(*state)).filter(|name| seen.insert(*name));
    assert!(breadth_first.eq((0..chart.states().len()).map(|number| format!("s{number}"))), "{text}");
}

/// The length of a shortest run whose last step gets two actions.
fn first_conflict(alone: &[Chart]) -> Option<usize> {
    let mut frontier = BTreeSet::from([alone.iter().map(Chart::start).collect::<Vec<_>>()]);
    (1..30).find(|_| {
        let steps = frontier.iter().flat_map(|states| ALL_EVENTS.map(|event| step_each(alone, states, event)));
        let handled: Vec<_> = steps.filter(|(_, refusing, _)| refusing.is_empty()).collect();
        frontier = handled.iter().map(|(next, ..)| next.clone()).collect();
        handled.iter().any(|(.., actions)| actions.len() > 1)
    })
}

#[test]
fn a_product_equals_its_rules_stepped_separately() {
    let mut rng = Rng::with_seed(10);
    let mut ambiguous = 0;
    for _ in 0..400 {
        let (bodies, alone): (Vec<String>, Vec<Chart>) = (0..rng.usize(1..4)).map(|_| random_rule(&mut rng)).unzip();
        let rules = bodies.iter().enumerate().rev().map(|(index, body)| format!("rule r{index} {{ {body} }}"));
        let text = rules.collect::<Vec<_>>().join("\n");
        match compile(&Source::new(&text), &uncapped()) {
            Ok(compiled) => assert_is_product(&text, &compiled, &alone),
            Err(rejection) => {
                assert_eq!(
                    rejection.first().trace().map(<[String]>::len),
                    Some(first_conflict(&alone).unwrap()),
                    "{text}"
                );
                ambiguous += 1;
            }
        }
    }
    assert!((10..200).contains(&ambiguous), "{ambiguous} were ambiguous");
}

#[test]
fn two_actions_on_one_step_name_both_rules() {
    let text = "rule one { test(a) ; test(b) ; act(y) } rule same { test(b) ; act(y) } rule two { test(b) ; act(x) }";
    let error = refused(text, "ambiguous", "on 'b' in state s1, rule 'one' proposes 'y' and rule 'two' proposes 'x'");
    assert_eq!(*error.kind(), Kind::Ambiguous { state: "s1".into(), actions: vec!["x".into(), "y".into()] });
    assert_eq!(marked(text, &error), ["one", "two"]);
    assert_eq!(error.trace().unwrap(), ["a", "b"]);
}

#[test]
fn a_rule_with_a_wildcard_receives_every_event_but_ignored_ones() {
    for once in ["any", "except(a) | test(a)", "chart { start p from p on else goto q from q on else refuse }"] {
        let compiled = compiled(&format!("ignore i rule free {{ (test(a) | test(b))* }} rule once {{ {once} }}"));
        let Model::Product(product @ Product { chart, .. }) = &compiled.model else { panic!("{once}") };
        assert_eq!(after(chart, &["b", "b"]), None, "{once}");
        let end = after(chart, &["i", "b", "i"]).unwrap();
        let refuses = |event: &str| product.refusers(end, chart.find_event(event).unwrap()).any(|rule| rule == 1);
        assert_eq!(["a", "b", "i"].map(refuses), [true, true, false], "{once}");
    }
}

#[test]
fn rules_are_listed_by_name_and_measured_by_the_greatest() {
    let text = "rule z { test(a)** } rule m { test(b){9}* } rule a { test(c) requires test(d) }";
    let compiled = compile(&Source::new(text), &Options::default()).unwrap();
    assert_eq!(compiled.model.rules().iter().map(|rule| &rule.name).collect::<Vec<_>>(), ["a", "m", "z"]);
    assert_eq!((compiled.certificate.star_height, compiled.certificate.nfa_states), (2, 20));
    assert_eq!(state_names(&chart("rule only { chart { start p } }")), ["s0"]);
}
