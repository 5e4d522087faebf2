//! Charts with named states.

use fastrand::Rng;
use policy_compiler::{Source, compile};

use crate::random::{EVENTS, Table};
use crate::support::{AsModel, after, chart, compiled, marked, refused, runs, state_names, step};

#[test]
fn the_most_specific_row_wins_in_any_order() {
    let ranks = ["from p on a act(r0)", "from any on a act(r1)", "from p on else act(r2)", "from any on else act(r3)"];
    let mut rng = Rng::with_seed(6);
    for present in 1..16_u32 {
        let mut rows: Vec<&str> = (0..4).filter(|rank| present >> rank & 1 == 1).map(|rank| ranks[rank]).collect();
        rng.shuffle(&mut rows);
        let text = format!("chart {{ start o from o on a, b goto p {} }}", rows.join(" "));
        let chart = chart(&text);
        let winner = format!("r{}", present.trailing_zeros());
        assert_eq!(step(&chart, &mut after(&chart, &["b"]).unwrap(), "a"), Some(Some(&*winner)), "{text}");

        let refusing = self::chart(&text.replace(&format!("act({winner})"), "refuse"));
        assert_eq!(after(&refusing, &["b", "a"]), None, "{text}");
    }
}

#[test]
fn rows_of_one_rank_must_agree() {
    for head in ["from p on a", "from any on a", "from p on else", "from any on else"] {
        let text =
            |one: &str, other: &str| format!("chart {{ start p from p on b goto q {head} {one} {head} {other} }}");
        compiled(&text("act(x) goto q", "act(x) goto q"));
        for (one, other) in [("goto p", "goto q"), ("act(x)", "act(y)"), ("refuse", "goto p")] {
            let text = text(one, other);
            let error = refused(&text, "ambiguous", "two rows disagree");
            assert_eq!(marked(&text, &error), [format!("{head} {other}"), format!("{head} {one}")]);
        }
    }
}

#[test]
fn only_a_goto_without_an_action_proposes_that_of_its_state() {
    let chart = chart(
        "chart { start p  state p act(entered)
                 from p on again goto p  from p on own act(x) goto p  from p on stay  from p on busy act(y) }",
    );
    let outcomes = ["again", "own", "stay", "busy"].map(|event| step(&chart, &mut chart.start(), event));
    assert_eq!(outcomes, [Some(Some("entered")), Some(Some("x")), Some(None), Some(Some("y"))]);
    assert!(!chart.is_accepting(chart.start()));
}

#[test]
fn a_chart_keeps_its_names_and_has_no_height() {
    let compiled = compiled("chart { start z from z on e goto aa from aa on e goto b state b accept }");
    let chart = &compiled.chart();
    assert!(chart.has_authored_states());
    assert_eq!(state_names(chart), ["aa", "b", "z"]);
    assert_eq!(chart.states().map(|state| chart.is_accepting(state)).collect::<Vec<_>>(), [false, true, false]);
    assert_eq!((compiled.certificate.star_height, compiled.certificate.nfa_states), (0, 0));
}

#[test]
fn a_state_behind_an_overridden_row_is_unreachable() {
    refused("chart { start p from any on a goto q from p on a refuse }", "unreachable", "'q'");
}

#[test]
fn progress_is_an_end_or_a_loop_with_an_action() {
    let mut rng = Rng::with_seed(7);
    let mut verdicts = [0; 2];
    for _ in 0..400 {
        let table = Table::new(&mut rng, 5);
        let targets = |state: usize| table.rows[state].into_iter().flatten().map(|(target, _)| target);
        let leads = |from: usize, to: usize| {
            let reached = (0..5).fold(vec![from], |mut reached, _| {
                reached.extend(reached.clone().into_iter().flat_map(targets));
                reached.sort_unstable();
                reached.dedup();
                reached
            });
            reached.contains(&to)
        };
        let expected = table.rows.iter().enumerate().any(|(state, row)| {
            targets(state).count() == 0
                || row.iter().flatten().any(|&(to, action)| action.is_some() && leads(to, state))
        });
        let compiled = compile(&Source::new(&table.to_string()), &crate::support::lenient()).unwrap();
        assert_eq!(compiled.certificate.progress, expected, "{table}");
        verdicts[usize::from(expected)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 30), "{verdicts:?}");
    assert!(compiled("chart { start p state p act(x) from p on stay }").certificate.progress);
}

#[test]
fn shortest_traces_are_the_first_runs_to_each_state() {
    let mut rng = Rng::with_seed(8);
    let runs = runs(&EVENTS, 5);
    for _ in 0..100 {
        let table = Table::new(&mut rng, 6);
        let chart = table.chart();
        let traces = chart.shortest_traces();
        for state in chart.states() {
            let trace = traces.to(state);
            let names: Vec<&str> = trace.iter().map(|&event| chart.event_name(event)).collect();
            assert_eq!(runs.iter().find(|run| after(&chart, run) == Some(state)), Some(&names), "{table}");
            assert_eq!(traces.tail(state, 2), (trace.len(), trace[trace.len().saturating_sub(2)..].to_vec()));
        }
    }
}
