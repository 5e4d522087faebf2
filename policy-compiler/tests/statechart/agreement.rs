//! The compiler and the model agree on every step and every error.

use std::collections::{BTreeMap, BTreeSet};

use policy_compiler::{Chart, Diagnostic, Source, StateId, compile};

use crate::model::graph::{Graph, Stop};
use crate::model::interpreter::{Fault, Run};
use crate::model::random::{Author, seeds};
use crate::model::tree::{ALL_ANSWERS, Answers, GUARDS, Statechart};
use crate::support::{AsModel, event_names};

/// The next state and the actions, or `None` for a refusal.
pub type Outcome<'a> = Option<(StateId, Vec<&'a str>)>;

/// Also gives the guards that were asked.
pub fn step<'a>(chart: &'a Chart, state: StateId, event: &str, answers: Answers) -> (Outcome<'a>, Answers) {
    let mut asked = 0;
    let mut ask = |guard: usize| {
        let bit = 1 << GUARDS.iter().position(|&name| name == chart.guards()[guard]).unwrap();
        asked |= bit;
        Some(answers & bit != 0)
    };
    let step = chart.find_event(event).and_then(|event| chart.step(state, event, &mut ask).unwrap());
    (step.map(|(next, actions)| (next, actions.iter().map(|&it| chart.action_name(it)).collect())), asked)
}

/// The sound random statecharts.
pub fn sound(usual: u64) -> impl Iterator<Item = (Author, Graph)> {
    seeds(usual).map(Author::new).filter_map(|author| Graph::of(&author.chart).ok().map(|graph| (author, graph)))
}

fn same_steps(model: &Statechart, graph: &Graph, chart: &Chart) -> Result<(), String> {
    let check = |holds: bool, what: &dyn Fn() -> String| if holds { Ok(()) } else { Err(what()) };
    let start: Vec<&str> = chart.start_actions().iter().map(|&action| chart.action_name(action)).collect();
    check(start == graph.start.actions, &|| format!("the start gives {start:?}, not {:?}", graph.start))?;
    check(event_names(chart) == model.events(), &|| format!("the events are {:?}", event_names(chart)))?;
    let mut states = BTreeMap::from([(0, chart.start())]);
    for (number, (world, steps)) in graph.worlds.iter().zip(&graph.steps).enumerate() {
        let (state, name) = (states[&number], chart.state_name(states[&number]));
        let is_same = chart.active(state) == model.innermost(world) && chart.values(state) == world.values;
        check(is_same, &|| format!("{name} stands for {:?} in {world:?}", model.innermost(world)))?;
        for expected in steps {
            let (found, asked) = step(chart, state, &expected.event, expected.answers);
            let is_same = match (&found, expected.target) {
                (Some((next, actions)), Some(target)) => {
                    *actions == expected.actions && states.entry(target).or_insert(*next) == next
                }
                (found, target) => found.is_none() && target.is_none(),
            };
            let describe = || format!("{name} asks {asked} and gives {found:?}, not {expected:?}, in {world:?}");
            check(is_same && asked & !expected.needed == 0, &describe)?;
        }
    }
    check(states.values().collect::<BTreeSet<_>>().len() == chart.states().len(), &|| "a state is never reached".into())
}

fn fault_of(error: &Diagnostic) -> Option<Fault> {
    let phrases = [
        ("never settles", Fault::NeverSettles),
        ("does not settle", Fault::NeverSettles),
        ("range", Fault::OutOfRange),
        ("timers", Fault::TimersClash),
        ("the start", Fault::StartAsks),
    ];
    let fault = phrases.into_iter().find(|(phrase, _)| error.message().contains(phrase)).map(|(_, fault)| fault);
    fault.or((error.kind().code() == "ambiguous").then_some(Fault::Ambiguous))
}

/// Whether the error's trace goes wrong in the model as it says, whatever the guards that it leaves out answer.
fn replays(model: &Statechart, error: &Diagnostic) -> bool {
    ALL_ANSWERS.into_iter().all(|others| {
        let mut run = Run::start(model);
        for (event, given) in error.trace().unwrap_or_default().iter().zip(error.answers()) {
            let Ok(Run { world, handled: true, .. }) = run else { return false };
            let answer = |guard: usize| {
                given.iter().find(|it| it.0 == GUARDS[guard]).map_or(others >> guard & 1, |it| it.1.into())
            };
            run = Run::step(model, &world, event, (0..GUARDS.len()).map(|guard| answer(guard) << guard).sum());
        }
        run.is_err_and(|fault| Some(fault) == fault_of(error))
    })
}

#[test]
fn every_step_and_every_error_agrees_with_the_model() {
    let (mut counts, mut wrong) = (BTreeMap::<String, usize>::new(), Vec::new());
    for seed in seeds(300) {
        let model = Author::new(seed).chart;
        let source = Source::new(&model.text());
        let mut count = |what: &str, more: usize| *counts.entry(what.to_owned()).or_default() += more;
        let verdict = match (Graph::of(&model), compile(&source, &crate::support::lenient())) {
            (Err(Stop::TooLarge), _) => {
                count("too large", 1);
                continue;
            }
            (Ok(graph), Ok(compiled)) => {
                count("sound", 1);
                count("steps", graph.steps.iter().map(Vec::len).sum());
                count("with forgotten history", (compiled.chart().states().len() < graph.worlds.len()).into());
                same_steps(&model, &graph, &compiled.chart())
            }
            (Err(Stop::Faults(length, faults)), Err(rejection)) => {
                let error = rejection.first();
                count(&format!("{:?}", fault_of(error)), 1);
                let is_same = error.trace().unwrap_or_default().len() == length && replays(&model, error);
                is_same.then_some(()).ok_or_else(|| format!("{faults:?} after {length}, but {}", error.render(&source)))
            }
            (Ok(_), Err(rejection)) => Err(format!("sound, but {}", rejection.first().render(&source))),
            (Err(stop), Ok(_)) => Err(format!("accepted, but {stop:?}")),
        };
        wrong.extend(verdict.err().map(|why| (seed, source.text().to_owned(), why)));
    }
    println!("{counts:?}");
    wrong.sort_by_key(|(_, text, _)| text.len());
    if let Some((seed, text, why)) = wrong.first() {
        panic!("{} disagree, and seed {seed} is the smallest:\n{text}{why}", wrong.len());
    }
    for what in ["Ambiguous", "NeverSettles", "OutOfRange", "TimersClash", "StartAsks"] {
        assert!(counts.contains_key(&format!("Some({what})")), "{what}");
    }
    assert!(
        counts["sound"] > 100
            && counts["with forgotten history"] > 10
            && counts.get("too large") < Some(&(counts["sound"] / 20))
    );
}
