//! The compiler and the model agree on every step and every error.

use std::collections::{BTreeMap, BTreeSet};

use policy_compiler::folded::Awaited;
use policy_compiler::{Backend, Chart, Diagnostic, Source, StateId, compile};

use crate::model::graph::{FORMS, Graph, Stop};
use crate::model::interpreter::{Fault, Run, World};
use crate::model::random::{Author, seeds};
use crate::model::tree::{ALL_ANSWERS, Answers, GUARDS, Statechart};
use crate::support::{AsModel, event_names};

/// The next state and the actions, or `None` for a refusal.
pub type Outcome<'a> = Option<(StateId, Vec<&'a str>)>;

fn bit(chart: &Chart, guard: usize) -> Answers {
    1 << GUARDS.iter().position(|&name| name == chart.guards()[guard]).unwrap()
}

/// Also gives the guards that were asked.
pub fn step<'a>(chart: &'a Chart, state: StateId, event: &str, answers: Answers) -> (Outcome<'a>, Answers) {
    let mut asked = 0;
    let mut ask = |guard: usize| {
        asked |= bit(chart, guard);
        Some(answers & bit(chart, guard) != 0)
    };
    let step = chart.find_event(event).and_then(|event| chart.step(state, event, &mut ask).unwrap());
    (step.map(|(next, actions)| (next, actions.iter().map(|&it| chart.action_name(it)).collect())), asked)
}

/// Where it starts and what that proposes, with the parameters among `values`.
pub fn start<'a>(chart: &'a Chart, values: &[i64], answers: Answers) -> (StateId, Vec<&'a str>) {
    let mut ask = |guard| Some(answers & bit(chart, guard) != 0);
    let start = chart.pick_start(&|param| values[param], &mut ask).unwrap().unwrap();
    (start.target, chart.start_proposals(start).iter().map(|&action| chart.action_name(action)).collect())
}

/// The forms that a test's statecharts have shown.
#[derive(Default)]
pub struct Sample(BTreeMap<&'static str, usize>);

impl Sample {
    pub fn add(&mut self, chart: &Statechart, graph: &Graph) {
        for form in graph.forms(chart) {
            *self.0.entry(form).or_default() += 1;
        }
    }

    #[track_caller]
    pub fn assert_every_form(&self) {
        println!("{:?}", self.0);
        assert_eq!(FORMS.into_iter().find(|form| !self.0.contains_key(form)), None);
    }
}

/// The sound random statecharts.
pub fn sound(usual: u64) -> impl Iterator<Item = (Author, Graph)> {
    seeds(usual).map(Author::new).filter_map(|author| Graph::of(&author.chart).ok().map(|graph| (author, graph)))
}

/// Those whose timers can fire in any order, as the model's do, each with a text that says so. The program gives the
/// length of each `after`, and no two `every`s run at once.
pub fn in_any_order(usual: u64) -> impl Iterator<Item = (Author, Graph, String)> {
    sound(usual).filter_map(|(author, graph)| {
        let beats = |world: &World| world.timers.iter().filter(|it| author.chart.repeats(it.1, &it.0)).count();
        let text = author.chart.text().replace("after ", "after length_");
        graph.worlds.iter().all(|world| beats(world) < 2).then_some((author, graph, text))
    })
}

fn same_steps(model: &Statechart, graph: &Graph, chart: &Chart) -> Result<(), String> {
    let check = |holds: bool, what: &dyn Fn() -> String| if holds { Ok(()) } else { Err(what()) };
    check(event_names(chart) == model.events(), &|| format!("the events are {:?}", event_names(chart)))?;
    let whole = chart.model();
    let Backend::Statechart(_, statechart) = whole.backend() else { panic!("no statechart") };
    // One world can stand for several states, for whether a history has been forgotten depends on the way there.
    let mut pending = Vec::new();
    for expected in &graph.starts {
        let target = expected.target.unwrap();
        let (state, actions) = start(chart, &graph.worlds[target].values, expected.answers);
        pending.push((target, state));
        check(actions == expected.actions, &|| format!("the start gives {actions:?}, not {expected:?}"))?;
    }
    let mut seen = BTreeSet::new();
    while let Some((number, state)) = pending.pop() {
        if !seen.insert((number, state)) {
            continue;
        }
        let (world, steps, name) = (&graph.worlds[number], &graph.steps[number], chart.state_name(state));
        let is_same = chart.active(state) == model.innermost(world) && chart.values(state) == world.values;
        check(is_same, &|| format!("{name} stands for {:?} in {world:?}", model.innermost(world)))?;
        let awaited = chart.awaited(state).map(|awaited| match awaited {
            Awaited::Outcome(call) => chart.action_name(call),
            Awaited::Offer(event) => chart.event_name(event),
        });
        let kept: Vec<&str> = chart.kept(state).iter().map(|&event| chart.event_name(event)).collect();
        let is_same = awaited == world.awaited(model).as_deref() && kept == world.kept;
        check(is_same, &|| format!("{name} awaits {awaited:?} and keeps {kept:?} in {world:?}"))?;
        for expected in steps {
            let event = chart.find_event(&expected.event).unwrap();
            let (found, asked) = step(chart, state, &expected.event, expected.answers);
            let is_same = match (&found, expected.target) {
                (Some((next, actions)), Some(target)) => {
                    let letter = chart.taken_event(event, *next).map(|it| chart.event_name(it));
                    pending.push((target, *next));
                    *actions == expected.actions && letter == expected.letter.as_deref()
                }
                (None, None) => {
                    let mut ask = |guard| expected.answers & bit(chart, guard) != 0;
                    statechart.reason(state, event, &mut ask) == expected.reason
                }
                _ => false,
            };
            let describe = || format!("{name} asks {asked} and gives {found:?}, not {expected:?}, in {world:?}");
            check(is_same && asked & !expected.needed == 0, &describe)?;
        }
    }
    check(seen.iter().map(|pair| pair.1).collect::<BTreeSet<_>>().len() == chart.states().len(), &|| {
        "a state is never reached".into()
    })
}

fn fault_of(error: &Diagnostic) -> Option<Fault> {
    let phrases = [
        ("never settles", Fault::NeverSettles),
        ("does not settle", Fault::NeverSettles),
        ("range", Fault::OutOfRange),
        ("timers", Fault::TimersClash),
        ("wait behind this call", Fault::Backlog),
        ("would be refused", Fault::KeptRefused),
        ("can wait for ever", Fault::NeverOffered),
        ("calling for ever", Fault::CallsForEver),
    ];
    if error.help().is_some_and(|help| help.contains("has ended")) {
        return Some(Fault::KeptAtTheEnd);
    }
    let fault = phrases.into_iter().find(|(phrase, _)| error.message().contains(phrase)).map(|(_, fault)| fault);
    fault.or((error.kind().code() == "ambiguous").then_some(Fault::Ambiguous))
}

/// Where the error's trace ends in the model, for all parameters and answers that it leaves out. `None` is a refusal.
fn replay(model: &Statechart, error: &Diagnostic) -> Vec<Option<Result<World, Fault>>> {
    let beginning = error.beginning().cloned().unwrap_or_default();
    let fits = |values: &Vec<i64>| {
        let mut pairs = model.variables.iter().zip(values);
        pairs.all(|(it, &value)| beginning.params.iter().all(|given| given.0 != it.name || given.1 == it.spell(value)))
    };
    let end = |values: &[i64], others: Answers| {
        let answers = |given: &[(String, bool)]| {
            let answer = |guard: usize| {
                given.iter().find(|it| it.0 == GUARDS[guard]).map_or(others >> guard & 1, |it| it.1.into())
            };
            (0..GUARDS.len()).map(|guard| answer(guard) << guard).sum()
        };
        let mut run = Run::start(model, values, answers(&beginning.answers));
        for (event, given) in error.trace().unwrap_or_default().iter().zip(error.answers()) {
            let Ok(Run { world, handled: true, .. }) = run else { return None };
            run = Run::step(model, &world, event, answers(given));
        }
        Some(run.map(|run| run.world))
    };
    let settings: Vec<Vec<i64>> = model.settings().into_iter().filter(fits).collect();
    assert!(!settings.is_empty(), "{beginning}");
    settings.iter().flat_map(|values| ALL_ANSWERS.map(|others| end(values, others))).collect()
}

/// Whether the error's trace goes wrong in the model as it says.
fn explains(model: &Statechart, stop: &Stop, error: &Diagnostic) -> bool {
    let Some(fault) = fault_of(error) else { return false };
    replay(model, error).into_iter().all(|end| match (stop, end) {
        (Stop::Faults(length, _), Some(Err(found))) => {
            found == fault && error.trace().unwrap_or_default().len() == *length
        }
        (Stop::DeadEnds(dead_ends), Some(Ok(world))) => dead_ends.contains(&(fault, world)),
        _ => false,
    })
}

#[test]
fn every_step_and_every_error_agrees_with_the_model() {
    let (mut counts, mut wrong) = (BTreeMap::<String, usize>::new(), Vec::new());
    let mut sample = Sample::default();
    for seed in seeds(500) {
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
                sample.add(&model, &graph);
                count("steps", graph.steps.iter().map(Vec::len).sum());
                count("with forgotten history", (compiled.chart().states().len() < graph.worlds.len()).into());
                same_steps(&model, &graph, &compiled.chart())
            }
            (Err(stop), Err(rejection)) => {
                let error = rejection.first();
                count(&format!("{:?}", fault_of(error)), 1);
                let why = || format!("{:.300}, but {}", format!("{stop:?}"), error.render(&source));
                explains(&model, &stop, error).then_some(()).ok_or_else(why)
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
    sample.assert_every_form();
    let of_steps = ["Ambiguous", "NeverSettles", "OutOfRange", "TimersClash"];
    for what in of_steps.into_iter().chain(["Backlog", "KeptRefused", "KeptAtTheEnd", "NeverOffered", "CallsForEver"]) {
        assert!(counts.contains_key(&format!("Some({what})")), "{what}");
    }
    assert!(
        counts["sound"] > 100
            && counts["with forgotten history"] > 10
            && counts.get("too large") < Some(&(counts["sound"] / 20))
    );
}
