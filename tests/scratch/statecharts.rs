//! The code that is generated for random statecharts agrees with the compiler's tests' model of SCXML.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::model::graph::{Graph, Step};
use crate::model::interpreter::World;
use crate::model::random::{Author, seeds};
use crate::model::tree::{GUARDS, Statechart};
use crate::scratch_crate::ScratchCrate;

/// Prints each machine that a run reaches, and its steps by event and answers.
const DESCRIBE: &str = include_str!("statecharts_crate/describe.rs");

fn world_line(chart: &Statechart, world: &World) -> String {
    let mut all: Vec<&str> = world.active.iter().skip(1).map(|&state| chart.states[state].name.as_str()).collect();
    all.sort_unstable();
    let field = |(variable, &value): (&crate::model::tree::Variable, &i64)| {
        format!(
            "{}: {}",
            variable.name,
            if variable.range.is_some() { value.to_string() } else { (value == 1).to_string() }
        )
    };
    let fields: Vec<String> = chart.variables.iter().zip(&world.values).map(field).collect();
    let vars = if fields.is_empty() { "Vars".to_owned() } else { format!("Vars {{ {} }}", fields.join(", ")) };
    let timers: BTreeSet<(&str, u64)> =
        world.timers.iter().map(|(event, _, millis)| (event.as_str(), *millis)).collect();
    format!("{:?} {all:?} {vars} {timers:?}", chart.innermost(world))
}

/// Gives how many steps it compared.
fn compare(chart: &Statechart, graph: &Graph, printed: &str) -> usize {
    let text = chart.text();
    let mut parts = printed.split("machine ");
    let proposal = |step: &Step| format!("{:?} {:?}", step.actions, step.started);
    assert_eq!(parts.next().unwrap().trim_end(), proposal(&graph.start), "{text}");
    let machines: Vec<Vec<&str>> = parts.map(|machine| machine.lines().collect()).collect();
    let mut numbers = BTreeMap::from([(0, 0)]);
    for (number, (world, steps)) in graph.worlds.iter().zip(&graph.steps).enumerate() {
        let lines = &machines[numbers[&number]];
        assert_eq!((lines[0], lines.len() - 1), (world_line(chart, world).as_str(), steps.len()), "{text}");
        for (line, step) in lines[1..].iter().zip(steps) {
            let [event, asked, next, found] = line.split(';').collect::<Vec<_>>()[..] else { panic!("{line}") };
            let next: Option<usize> = next.parse().ok();
            let expected = step.target.map(|target| *numbers.entry(target).or_insert(next.unwrap_or_default()));
            assert_eq!(
                (event, next, found),
                (step.event.as_str(), expected, proposal(step).as_str()),
                "{text}{}",
                lines[0]
            );
            assert_eq!(
                asked.parse::<usize>().unwrap() & !step.needed,
                0,
                "{text}{} asks too much for {step:?}",
                lines[0]
            );
        }
    }
    assert_eq!(numbers.values().collect::<BTreeSet<_>>().len(), machines.len(), "{text}");
    graph.steps.iter().map(Vec::len).sum()
}

#[test]
fn generated_statecharts_agree_with_the_model() {
    let sound = |seed| {
        let chart = Author::new(seed).chart;
        Graph::of(&chart).ok().map(|graph| (chart, graph))
    };
    let samples: Vec<(Statechart, Graph)> = seeds(100).filter_map(sound).collect();
    let (mut program, mut calls) =
        (format!("#![allow(deprecated)] const GUARDS: [&str; 2] = {GUARDS:?}; {DESCRIBE}"), String::new());
    for (number, (chart, _)) in samples.iter().enumerate() {
        writeln!(program, "mod m{number} {{ fsm::policy!({:?}); describe!(); }}", crate::lenient(&chart.text()))
            .unwrap();
        writeln!(calls, "print!(\"chart \"); m{number}::describe();").unwrap();
    }
    let scratch = ScratchCrate::new("statecharts", "2024", &[]);
    scratch.write("src/main.rs", format!("{program} fn main() {{ {calls} }}"));
    let printed = scratch.cargo(&["run"]);
    let printed: Vec<&str> = printed.split("chart ").skip(1).collect();
    assert!(printed.len() == samples.len() && samples.len() > 30);
    let steps: usize =
        samples.iter().zip(printed).map(|((chart, graph), printed)| compare(chart, graph, printed)).sum();
    println!("{} statecharts, {steps} steps", samples.len());
}

#[test]
fn an_infusion_pump_builds_and_restores_each_of_its_combinations() {
    let scratch = ScratchCrate::new("pump", "2024", &[]);
    scratch.write("pump.policy", include_str!("../../policy-compiler/tests/data/pump.policy"));
    scratch.write("src/main.rs", include_str!("statecharts_crate/pump.rs"));
    assert_eq!(scratch.cargo(&["run"]), "all restored\n");
}
