//! The emitted tables equal the chart, on both sides of every change of layout.

use std::fmt::Write;

use policy_compiler::tables::flat::Packed;
use policy_compiler::{Chart, Model, Options, Source, compile};

use crate::scratch_crate::ScratchCrate;

const STATES: [usize; 8] = [1, 2, 10, 11, 16, 17, 256, 257];
const ACTIONS: [usize; 7] = [0, 14, 15, 62, 63, 254, 255];
/// States and actions that give 256 events, then 257.
const MANY_EVENTS: [(usize, usize); 2] = [(16, 2040), (16, 2048)];
/// States and actions on both sides of what a narrow target can keep in a byte.
const IN_A_BYTE: [(usize, usize); 7] = [(2, 1), (11, 1), (17, 1), (32, 6), (32, 7), (128, 0), (129, 0)];
/// States and actions of which steps propose two, so that a narrow target has a byte a cell beside each other layout.
const FEW_PROPOSED: [(usize, usize); 4] = [(3, 14), (3, 15), (3, 254), (3, 255)];

/// Prints every cell as `step` sees it, after checking that all other ways to ask agree.
const DESCRIBE: &str = r#"
macro_rules! describe { () => { pub fn describe() {
    println!("start {}", Machine::new().state());
    for state in State::ALL {
        println!("{state} {:?} {} {}", state.action().map(Action::name), state.is_accepting(), state.is_final());
        for event in Event::ALL {
            let mut machine = Machine::at(state);
            let cell = machine.step(event).ok().map(|action| (machine.state(), action));
            assert_eq!(cell, TRANSITIONS.lookup(state, event));
            assert_eq!(machine.state(), state.next(event).unwrap_or(state));
            // A narrow target steps in another way, and may leave stray bits above the state.
            let (cursor, reply) = <ThisPolicy as fsm::__private::Tables>::narrow_step(state as usize, event as usize);
            let next = State::ALL[<ThisPolicy as fsm::__private::Tables>::TABLE.state_on::<false>(cursor)];
            assert_eq!((next, reply.ok()), (machine.state(), cell.map(|(_, action)| action)));
            // A cursor that a step left behaves like a fresh one.
            assert!(Event::ALL.iter().all(|&next| machine.peek(next) == Machine::at(machine.state()).peek(next)));
            println!("  {event} {:?}", cell.map(|(next, action)| (next.name(), action.map(Action::name))));
        }
    }
}}}"#;

fn describe(chart: &Chart, out: &mut String) {
    let action_name = |action| chart.action_name(action);
    writeln!(out, "start {}", chart.state_name(chart.start())).unwrap();
    for state in chart.states() {
        let (name, action) = (chart.state_name(state), chart.action_of(state).map(action_name));
        writeln!(out, "{name} {action:?} {} {}", chart.is_accepting(state), chart.is_final(state)).unwrap();
        for event in chart.events() {
            let cell = chart.step(state, event, &mut |_| None).unwrap();
            let cell = cell.map(|(next, actions)| (chart.state_name(next), actions.first().copied().map(action_name)));
            writeln!(out, "  {} {cell:?}", chart.event_name(event)).unwrap();
        }
    }
}

/// A ring, so that every state is reached, and random rows until each action is on one.
fn random_chart(states: usize, actions: usize, random: &mut fastrand::Rng) -> String {
    let mut text = format!("chart {{ start q{}\n", random.usize(..states));
    let mut unplaced = 0..actions;
    for state in 0..states {
        writeln!(text, "from q{state} on ring goto q{}", (state + 1) % states).unwrap();
        let action = (actions > 0 && random.bool()).then(|| format!("act(x{})", random.usize(..actions)));
        writeln!(text, "state q{state} {} {}", action.unwrap_or_default(), ["", "accept"][random.usize(..2)]).unwrap();
    }
    for event in (0..).take_while(|&event| event < 2 || event * states < 2 * actions) {
        for state in (0..states).filter(|state| (state + event) % 3 != 0) {
            let action = unplaced.next().map_or(String::new(), |action| format!("act(x{action})"));
            writeln!(text, "from q{state} on e{event} {action} goto q{}", random.usize(..states)).unwrap();
        }
    }
    text + "}"
}

/// Every cell proposes an action, since the outcomes of other cells come after all actions.
fn chart_of_few_proposals(states: usize, actions: usize) -> String {
    let actions: Vec<String> = (0..actions).map(|action| format!("x{action}")).collect();
    let mut text = format!("actions {} chart {{ start q0\n", actions.join(", "));
    for state in 0..states {
        writeln!(text, "from q{state} on ring act(x{}) goto q{}", state % 2, (state + 1) % states).unwrap();
    }
    text + "}"
}

#[test]
fn emitted_tables_equal_the_chart() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut options = Options::default();
    options.max_dfa_states = 300;
    let (mut program, mut calls, mut expected) =
        (format!("#![allow(deprecated)]{DESCRIBE}"), String::new(), String::new());
    let sizes = STATES.into_iter().flat_map(|states| ACTIONS.map(|actions| (states, actions)));
    // Many actions on few states take hundreds of events, so only the edge of that is tried.
    let sizes = sizes.filter(|&(states, actions)| actions <= 30 * states).chain(MANY_EVENTS).chain(IN_A_BYTE);
    for (states, actions) in sizes.chain(FEW_PROPOSED) {
        let proposes_few = FEW_PROPOSED.contains(&(states, actions));
        let text = if proposes_few {
            chart_of_few_proposals(states, actions)
        } else {
            random_chart(states, actions, &mut random)
        };
        let text = crate::lenient(&text);
        let Model::Single(chart) = compile(&Source::new(&text), &options).unwrap().model else { panic!("{text}") };
        assert_eq!((chart.states().len(), chart.actions().len()), (states, actions));
        assert!(!proposes_few || Packed::new(&chart).narrow.is_some());
        describe(&chart, &mut expected);
        let module = format!("m{states}_{actions}");
        writeln!(program, "mod {module} {{ fsm::policy!({text:?}, max_dfa_states = 300); describe!(); }}").unwrap();
        writeln!(calls, "{module}::describe();").unwrap();
    }
    let scratch = ScratchCrate::new("tables", "2024", &[]);
    scratch.write("src/main.rs", format!("{program} fn main() {{ {calls} }}"));
    let printed = scratch.cargo(&["run"]);
    assert_eq!(printed.lines().zip(expected.lines()).find(|(emitted, charted)| emitted != charted), None);
    assert_eq!(printed.len(), expected.len());
}
