//! The compiler and the model agree on which proofs survive a contract and fallible actions.

use crate::agreement::sound;
use crate::model::graph::Graph;
use crate::model::random::{ACTIONS, Author};
use crate::model::tree::{ALL_ANSWERS, GUARDS, IGNORED};
use crate::runner_model::{Claim, Condition, Counts, Machine, Move, Program, compare};

fn machine(author: &Author, graph: &Graph) -> Machine {
    let handled = |step: &crate::model::graph::Step| {
        let (event, actions) = (step.event.clone(), step.actions.clone());
        Some(Move { event, answers: step.answers, target: step.target?, actions })
    };
    let timers = (0..author.chart.states.len()).flat_map(|state| author.chart.timers(state));
    Machine {
        start: graph.start.actions.clone(),
        moves: graph.steps.iter().map(|steps| steps.iter().filter_map(handled).collect()).collect(),
        timers: timers.map(|(name, _)| name.to_owned()).collect(),
    }
}

fn condition(author: &mut Author, graph: &Graph, asks: bool) -> (String, Condition) {
    let condition = author.condition(2, asks);
    let pairs = (0..graph.worlds.len()).flat_map(|world| ALL_ANSWERS.map(move |answers| (world, answers)));
    let holding = pairs.filter(|&(world, answers)| graph.worlds[world].judge(&condition, answers).0);
    (author.chart.condition(&condition), holding.collect())
}

fn claim(author: &mut Author, graph: &Graph, text: &str) -> (String, Claim) {
    let is_named = |event: &&str| *event != IGNORED && !text.contains(&format!("raise({event})"));
    let events: Vec<String> = author.chart.events().into_iter().filter(is_named).map(str::to_owned).collect();
    let actions = ACTIONS.into_iter().filter(|action| text.contains(action));
    let letters: Vec<(String, String)> = (events.iter().map(|event| (format!("test({event})"), event.clone())))
        .chain(actions.map(|action| (format!("act({action})"), action.to_owned())))
        .collect();
    let [(xs, x), (ys, y)] = [(); 2].map(|()| author.rng.choice(&letters).unwrap().clone());
    let [event, other] = [(); 2].map(|()| author.rng.choice(&events).unwrap().clone());
    let kind = author.rng.u8(..8);
    let asks = kind < 2 && GUARDS.iter().all(|guard| text.contains(&format!("guard({guard})")));
    let (whens, when) = condition(author, graph, asks);
    let (goals, goal) = condition(author, graph, false);
    let by = author.rng.bool().then(|| vec![event.clone(), other]);
    let rest = format!("{} if {whens}", by.as_ref().map_or(String::new(), |by| format!(" by {}", by.join(", "))));
    match kind {
        0 | 1 => (format!("always handles {event} if {whens}"), Claim::Handles { event, when }),
        2 => (format!("always reachable {goals}{rest}"), Claim::Reachable { letter: None, goal, by, when }),
        3 => (format!("always reachable {goals} | {xs}{rest}"), Claim::Reachable { letter: Some(x), goal, by, when }),
        4 => {
            let goal = Condition::new();
            (format!("always reachable {xs}{rest}"), Claim::Reachable { letter: Some(x), goal, by, when })
        }
        5 => (format!("eventually {ys}"), Claim::LeadsTo(None, y)),
        _ => (format!("{xs} leads to {ys}"), Claim::LeadsTo(Some(x), y)),
    }
}

#[test]
fn proofs_survive_where_they_do_in_the_model() {
    let mut counts = Counts::default();
    for (mut author, graph) in sound(150) {
        let text = author.chart.text();
        let claims: Vec<_> = (0..20).map(|_| claim(&mut author, &graph, &text)).collect();
        let program = Program::random(&mut author.rng, &ACTIONS);
        compare(&text, &machine(&author, &graph), &claims, &program, &mut counts);
    }
    println!("{counts:?}");
    assert!(counts.0.iter().flatten().all(|&count| count >= 5), "{counts:?}");
}
