//! Properties mean what their definitions say, both when proved and when enforced.

use std::fmt;

use fastrand::Rng;
use policy_compiler::{Chart, Diagnostic, Kind, Source, compile};

use crate::random::{EVENTS, Table};
use crate::support::{after, chart, compiled, lenient, refused, runs, step};

/// Its sets hold events and actions alike, whose names differ.
struct Property {
    form: usize,
    sets: [Vec<String>; 3],
}

impl Property {
    fn new(rng: &mut Rng, names: &[&str]) -> Self {
        let sets = [(); 3].map(|()| (0..rng.usize(1..3)).map(|_| (*rng.choice(names).unwrap()).to_owned()).collect());
        Self { form: rng.usize(..5), sets }
    }

    /// Straight from the definitions, over all positions of the run.
    fn is_broken_by(&self, letters: &[&str]) -> bool {
        let [x, y, z] = self.sets.each_ref().map(|set| move |at: usize| set.iter().any(|name| name == letters[at]));
        (0..letters.len()).filter(|&at| x(at)).any(|at| match self.form {
            0 => !(0..at).rev().take_while(|&earlier| !x(earlier)).any(y),
            1 => !(0..at).any(y),
            2 => (0..at).any(y),
            3 => true,
            _ => (0..at).any(|earlier| y(earlier) && !(earlier + 1..at).any(z)),
        })
    }
}

fn written(set: &[String]) -> String {
    let letter = |name: &String| format!("{}({name})", if EVENTS.contains(&name.as_str()) { "test" } else { "act" });
    set.iter().map(letter).collect::<Vec<_>>().join(" | ")
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.sets.each_ref().map(|set| written(set));
        match self.form {
            0 => write!(f, "{x} requires {y}"),
            1 => write!(f, "never {x} before {y}"),
            2 => write!(f, "never {x} after {y}"),
            3 => write!(f, "never {x}"),
            _ => write!(f, "never {x} after {y} until {z}"),
        }
    }
}

fn letters<'a>(chart: &'a Chart, run: &[&'a str]) -> Option<Vec<&'a str>> {
    let (mut state, mut letters) = (chart.start(), Vec::new());
    for &event in run {
        letters.push(event);
        letters.extend(step(chart, &mut state, event)?);
    }
    Some(letters)
}

fn names(chart: &Chart) -> Vec<&str> {
    EVENTS.into_iter().chain(chart.actions().map(|action| chart.action_name(action))).collect()
}

#[track_caller]
pub fn assert_verdict(text: &str, expected: Option<&Vec<&str>>) {
    let error = compile(&Source::new(text), &lenient()).err().map(|it| it.first().clone());
    assert!(error.iter().all(|error| *error.kind() == Kind::Assertion), "{text}\n{error:?}");
    let trace = error.as_ref().and_then(Diagnostic::trace).map(|it| it.iter().map(String::as_str).collect());
    assert_eq!(trace.as_ref(), expected, "{text}");
}

#[test]
fn safety_verdicts_and_counterexamples_equal_a_brute_force_search() {
    // Three states and one bit of memory leave no room for a longer shortest counterexample.
    let runs = runs(&EVENTS, 6);
    let (mut rng, mut proved) = (Rng::with_seed(11), 0);
    for _ in 0..500 {
        let table = Table::new(&mut rng, 3);
        let chart = table.chart();
        let property = Property::new(&mut rng, &names(&chart));
        let expected = runs.iter().find(|run| letters(&chart, run).is_some_and(|it| property.is_broken_by(&it)));
        assert_verdict(&format!("{table} assert {property}"), expected);
        proved += usize::from(expected.is_none());
    }
    assert!((50..450).contains(&proved), "{proved} were proved");
}

#[test]
fn reachability_verdicts_and_counterexamples_equal_a_brute_force_search() {
    let runs = runs(&EVENTS, 4);
    let (mut rng, mut proved) = (Rng::with_seed(12), 0);
    for _ in 0..300 {
        let table = Table::new(&mut rng, 4);
        let chart = table.chart();
        let [goal, ..] = Property::new(&mut rng, &names(&chart)).sets;
        let has_hope = |run: &[&str], length: usize| {
            let mut wholes = runs.iter().filter_map(|future| letters(&chart, &[run, future].concat()));
            wholes.any(|whole| whole[length..].iter().any(|letter| goal.iter().any(|name| name == letter)))
        };
        let expected = runs.iter().find(|run| letters(&chart, run).is_some_and(|past| !has_hope(run, past.len())));
        assert_verdict(&format!("{table} assert always reachable {}", written(&goal)), expected);
        proved += usize::from(expected.is_none());
    }
    assert!((30..270).contains(&proved), "{proved} were proved");
}

#[test]
fn an_enforced_property_refuses_just_the_runs_that_break_it() {
    let (mut rng, runs) = (Rng::with_seed(13), runs(&EVENTS, 4));
    for _ in 0..200 {
        let property = Property::new(&mut rng, &EVENTS);
        let text = format!("rule all {{ (test(a) | test(b) | test(c))* }} rule r {{ {property} }} assert {property}");
        let chart = chart(&text);
        for run in &runs {
            let accepted = after(&chart, run).map(|end| chart.is_accepting(end));
            assert_eq!(accepted, (!property.is_broken_by(run)).then_some(true), "{text} on {run:?}");
        }
    }
}

#[test]
fn a_proof_is_called_vacuous_just_when_no_run_puts_it_to_the_test() {
    let (mut rng, runs, mut counts) = (Rng::with_seed(21), runs(&EVENTS, 3), [0; 2]);
    for _ in 0..1500 {
        let table = Table::new(&mut rng, 3);
        let chart = table.chart();
        let property = Property::new(&mut rng, &names(&chart));
        let text = format!("{table} assert {property}");
        let Ok(compiled) = compile(&Source::new(&text), &lenient()) else { continue };
        let all: Vec<Vec<&str>> = runs.iter().filter_map(|run| letters(&chart, run)).collect();
        let [x, y, z] = property.sets.each_ref().map(|set| move |letter: &str| set.iter().any(|name| name == letter));
        let lasts = |run: &[&str], at: usize| {
            let lifted = |next: &&str| property.form == 4 && !EVENTS.contains(next) && z(next) && !y(next);
            y(run[at]) && !run.get(at + 1).is_some_and(lifted)
        };
        let is_tested = all.iter().flatten().any(|letter| x(letter))
            && (property.form < 2 || all.iter().any(|run| (0..run.len()).any(|at| lasts(run, at))));
        let expected = property.form != 3 && !is_tested;
        let warns = crate::warnings::codes(&text).contains(&"vacuous_assertion");
        assert_eq!((warns, compiled.certificate.caveats[0].is_some()), (expected, expected), "{text}");
        counts[usize::from(expected)] += 1;
    }
    assert!(counts[0] > 50 && counts[1] > 50, "{counts:?}");
}

#[test]
fn the_certificate_lists_what_was_proved() {
    let text = "let f = test(a)  (f ; act(x))*\nassert act(x) # why\n  requires f assert always reachable f";
    assert_eq!(compiled(text).certificate.assertions, ["act(x) requires f", "always reachable f"]);
}

#[test]
fn a_failure_says_which_letter_broke_the_property() {
    let failing = |property: &str| format!("test(a) ; act(x) ; test(b) assert {property}");
    refused(&failing("act(x) requires test(b)"), "assertion", "proposes 'x' without what it requires");
    refused(&failing("never test(a) before act(x)"), "assertion", "handles 'a' too early");
    refused(&failing("never test(b) after act(x)"), "assertion", "assertion failed: never test(b) after act(x)");
    refused(&failing("always reachable act(x)"), "assertion", "ends in state 's1'");
}
