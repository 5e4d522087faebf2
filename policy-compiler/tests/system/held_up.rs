//! The compiler and the model agree on which proofs survive a contract and fallible actions.

use fastrand::Rng;

use crate::model::{Forms, Set, seeds};
use crate::run::bare;
use crate::runner_model::{Claim, Condition, Counts, Machine, Move, Program, compare};

const ACTIONS: [&str; 3] = ["x", "y", "z"];

/// The product of all rules, and the rules' states in each of its worlds.
fn multiplied(set: &Set) -> (Machine, Vec<Vec<usize>>) {
    let (first, start) = set.start();
    let mut tuples = vec![first];
    let mut moves = Vec::new();
    while let Some(tuple) = tuples.get(moves.len()).cloned() {
        let mut row = Vec::new();
        for (event, answers) in set.events.iter().flat_map(|event| (0..4).map(move |answers| (event, answers))) {
            let Ok((next, actions)) = set.step(&tuple, event, answers) else { continue };
            let target = tuples.iter().position(|known| *known == next).unwrap_or(tuples.len());
            if target == tuples.len() {
                tuples.push(next);
            }
            row.push(Move { event: event.clone(), letter: Some(event.clone()), answers, target, actions });
        }
        moves.push(row);
    }
    (Machine { starts: vec![(0, start)], moves, ..Machine::default() }, tuples)
}

fn condition(rng: &mut Rng, set: &Set, tuples: &[Vec<usize>]) -> (String, Condition) {
    let at = rng.usize(..set.rules.len());
    let rule = &set.rules[at];
    let state = rule.has_names.then(|| rng.usize(..rule.cells.len()));
    let worlds = (0..tuples.len()).filter(|&world| state.is_none_or(|state| tuples[world][at] == state));
    let text = state.map_or("true".to_owned(), |state| format!("in({}.q{state})", rule.name));
    (text, worlds.flat_map(|world| (0..4).map(move |answers| (world, answers))).collect())
}

fn claim(rng: &mut Rng, set: &Set, tuples: &[Vec<usize>]) -> (String, Claim) {
    let [event, other] = [(); 2].map(|()| rng.choice(&set.events).unwrap().clone());
    let [(xs, x), (ys, y)] = [(); 2].map(|()| {
        let (word, name) = if rng.bool() {
            ("act", rng.choice(ACTIONS).unwrap())
        } else {
            ("test", &**rng.choice(&set.events).unwrap())
        };
        (format!("{word}({name})"), name.to_owned())
    });
    let [(whens, when), (ones, one), (others, two)] = [(); 3].map(|()| condition(rng, set, tuples));
    match rng.u8(..7) {
        0 | 1 => (format!("always handles {event} if {whens}"), Claim::Handles { event, when }),
        2 => (
            format!("always reachable {ones} and {others} if {whens}"),
            Claim::Reachable { letter: None, goal: &one & &two, by: None, when },
        ),
        3 => (
            format!("always reachable {xs} by {event}, {other} if {whens}"),
            Claim::Reachable { letter: Some(x), goal: Condition::new(), by: Some(vec![event, other]), when },
        ),
        4 => (format!("eventually {ys}"), Claim::LeadsTo(None, y)),
        _ => (format!("{xs} leads to {ys}"), Claim::LeadsTo(Some(x), y)),
    }
}

#[test]
fn proofs_survive_where_they_do_in_the_models_product() {
    let mut counts = [Counts::default(), Counts::default()];
    for (seed, forms) in seeds(100).flat_map(|seed| [(seed, Forms::Bare), (seed, Forms::All)]) {
        let rng = &mut Rng::with_seed(seed);
        let set = Set::small(rng, forms);
        let (machine, tuples) = multiplied(&set);
        let claims: Vec<_> = (0..20).map(|_| claim(rng, &set, &tuples)).collect();
        let program = Program::random(rng, &ACTIONS);
        compare(&set.system(), &machine, &claims, &program, &mut counts[0]);
        if forms == Forms::Bare && bare(&set).is_some() {
            compare(&set.bare(), &machine, &claims, &program, &mut counts[1]);
        }
    }
    println!("{counts:?}");
    assert!(counts.iter().flat_map(|it| it.0.iter().flatten()).all(|&count| count >= 5), "{counts:?}");
}
