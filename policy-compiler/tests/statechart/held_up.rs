//! The compiler and the model agree on which proofs survive a contract and fallible actions.

use crate::agreement::{Sample, in_any_order};
use crate::model::graph::Graph;
use crate::model::random::{ACTIONS, Author};
use crate::model::tree::{ALL_ANSWERS, GUARDS};
use crate::properties::{actions, all_actions, events, is_taken_in, letter};
use crate::runner_model::{Claim, Condition, Counts, Machine, Move, Program, compare};

fn machine(author: &Author, graph: &Graph) -> Machine {
    let handled = |step: &crate::model::graph::Step| {
        let (event, actions) = (step.event.clone(), step.actions.clone());
        Some(Move { event, letter: step.letter.clone(), answers: step.answers, target: step.target?, actions })
    };
    let timers = (0..author.chart.states.len()).flat_map(|state| author.chart.timers(state));
    let worlds = || 0..graph.worlds.len();
    Machine {
        starts: graph.starts.iter().map(|start| (start.target.unwrap(), start.actions.clone())).collect(),
        moves: graph.steps.iter().map(|steps| steps.iter().filter_map(handled).collect()).collect(),
        timers: timers.map(|(name, _)| name.to_owned()).collect(),
        calling: worlds().filter(|&it| !graph.worlds[it].calls.is_empty()).collect(),
        awaiting: worlds().filter(|&it| graph.worlds[it].awaited(&author.chart).is_some()).collect(),
    }
}

fn condition(author: &mut Author, graph: &Graph, asks: bool) -> (String, Condition) {
    let condition = author.condition(2, asks);
    let pairs = (0..graph.worlds.len()).flat_map(|world| ALL_ANSWERS.map(move |answers| (world, answers)));
    let holding = pairs.filter(|&(world, answers)| graph.worlds[world].judge(&condition, answers).0);
    (author.chart.condition(&condition), holding.collect())
}

fn claim(author: &mut Author, graph: &Graph, text: &str) -> (String, Claim) {
    let events = events(author, text);
    let names = events.iter().cloned().chain(actions(text).map(str::to_owned));
    let letters: Vec<(String, String)> = names.map(|name| (letter(&name), name)).collect();
    let [(xs, x), (ys, y)] = [(); 2].map(|()| author.rng.choice(&letters).unwrap().clone());
    let sent: Vec<&String> = events.iter().filter(|event| !event.contains('.')).collect();
    let event = author.rng.choice(sent).unwrap().clone();
    let other = author.rng.choice(&events).unwrap().clone();
    let kind = author.rng.u8(..8);
    let asks = kind < 2 && GUARDS.iter().all(|guard| text.contains(&format!("guard({guard})")));
    let (whens, when) = condition(author, graph, asks);
    let (goals, mut goal) = condition(author, graph, false);
    goal.retain(|&(world, _)| graph.worlds[world].calls.is_empty());
    let by = author.rng.bool().then(|| vec![event.clone(), other]);
    let rest = format!("{} if {whens}", by.as_ref().map_or(String::new(), |by| format!(" by {}", by.join(", "))));
    let by = by.map(|by| author.chart.events().into_iter().filter(|event| is_taken_in(&by, event)).collect());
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
    let mut sample = Sample::default();
    for (mut author, graph, text) in in_any_order(250) {
        sample.add(&author.chart, &graph);
        let claims: Vec<_> = (0..20).map(|_| claim(&mut author, &graph, &text)).collect();
        let mut program = Program::random(&mut author.rng, &all_actions().collect::<Vec<_>>());
        // No contract may block an outcome or an offer, and a call tells its failure by an outcome.
        let follow_ups = || graph.steps.iter().flatten().filter(|step| step.event.contains('.'));
        program.gated.retain(|action| follow_ups().all(|step| !step.actions.contains(action)));
        program.fallible.retain(|action| ACTIONS.contains(action));
        compare(&text, &machine(&author, &graph), &claims, &program, &mut counts);
    }
    println!("{counts:?}");
    sample.assert_every_form();
    assert!(counts.0.iter().flatten().all(|&count| count >= 5), "{counts:?}");
}
