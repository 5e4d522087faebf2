//! The machine as a patient person would flatten it: a variant for each configuration, and an arm for each event that it
//! handles, with that step's tests and calls in a row. The arms are taken from the compiler's folded form.

use policy_compiler::folded::{Delay, Op, Statechart, Test, Tree, Value};

use super::{Handled, functions};
use crate::write::{lines, variant};

struct Writer<'a> {
    machine: &'a Handled,
    nested: &'a Statechart,
}

pub(super) fn source(machine: &Handled) -> String {
    let nested = machine.statechart().expect("only a statechart needs flattening");
    let (writer, folded, events) = (Writer { machine, nested }, nested.folded(), machine.events());
    let cells = folded.trees.iter().enumerate().filter(|(_, tree)| !matches!(tree, Tree::Refuse(_)));
    let arms = lines(cells, |(cell, &tree)| {
        let (from, event) = (cell / events.len(), variant(&events[cell % events.len()]));
        format!("(State::C{from}, Event::{event}) => {{ {} }}", writer.tree(from, tree))
    });
    let (start, states) = (machine.chart.start(), lines(0..folded.configurations.len(), |it| format!("C{it},")));
    let new = format!(
        "let mut new = Machine {{ state: State::C{}, vars: {:?}, context: {} }};
        let machine = &mut new;
        {} new",
        nested.configuration_of(start),
        nested.values(start),
        machine.new_context(),
        writer.calls(folded.start_list)
    );
    let handle = format!("{} match (machine.state, event) {{ {arms} _ => {{}} }}", machine.set_time());
    format!(
        "#[derive(Clone, Copy)]
        enum State {{ {states} }}
        const SLOTS: usize = {};
        pub struct Machine {{ state: State, vars: [u8; {}], context: Context }}
        {}{}",
        nested.timers().len(),
        nested.variables().len(),
        machine.context(""),
        functions(&new, "&mut machine.context.world", &handle)
    )
}

impl Writer<'_> {
    fn tree(&self, from: usize, tree: Tree) -> String {
        let folded = self.nested.folded();
        let node = match tree {
            Tree::Refuse(_) => return String::new(),
            Tree::Node(node) => folded.nodes[node],
            Tree::Go { next, list } => {
                let [before, after] = [from, next].map(|it| &folded.configurations[it].timers);
                let ended = before.iter().filter(|timer| !after.contains(timer));
                let stops = lines(ended, |timer| format!("machine.context.stop({timer});"));
                return format!("machine.state = State::C{next}; {stops}{}", self.calls(list));
            }
        };
        let [no, yes] = node.next.map(|next| move || self.tree(from, next));
        let test = match &folded.ops[node.op] {
            Op::Set(set) => return format!("machine.vars[{}] = {}; {}", set.variable, value(&set.value), no()),
            Op::Ask(guard) => format!("machine.context.world.{}()", self.machine.chart.guards()[*guard]),
            Op::Test(test) => match &**test {
                Test::Flag(variable) => format!("machine.vars[{variable}] != 0"),
                Test::Compare(left, how, right) => format!("{} {} {}", value(left), how.symbol(), value(right)),
            },
        };
        format!("if {test} {{ {} }} else {{ {} }}", yes(), no())
    }

    fn calls(&self, list: usize) -> String {
        let (chart, list) = (&self.machine.chart, &self.nested.folded().lists[list]);
        let start = |&slot: &usize| {
            let timer = &self.nested.timers()[slot];
            let delay = match &timer.delay {
                Delay::Fixed(duration) => duration.as_millis().to_string(),
                Delay::Named(name) => format!("machine.context.world.{name}()"),
            };
            format!("machine.context.start({slot}, Event::{}, {delay});", variant(chart.event_name(timer.event)))
        };
        lines(&list.actions, |&action| format!("machine.context.world.{}();", chart.action_name(action)))
            + &lines(&list.timers, start)
    }
}

/// In `u8`, which is enough for the machines here.
fn value(of: &Value) -> String {
    match of {
        Value::Number(number) | Value::Word(_, number) => format!("{number}_u8"),
        Value::Variable(variable) => format!("machine.vars[{variable}]"),
        Value::Sum(terms) => {
            format!(
                "(0 {})",
                lines(terms, |(minus, term)| format!("{} {}", if *minus { '-' } else { '+' }, value(term)))
            )
        }
        Value::Product(pair) => format!("({} * {})", value(&pair[0]), value(&pair[1])),
        Value::Min(pair) => format!("{}.min({})", value(&pair[0]), value(&pair[1])),
        Value::Max(pair) => format!("{}.max({})", value(&pair[0]), value(&pair[1])),
        Value::Remainder(of, divisor) => format!("({} % {divisor})", value(of)),
    }
}
