//! What is certain whenever a program's method is called: the payload of the step, and which values exist.

use super::answers::guard_of;
use super::kinds::{Backend, Model};
use super::rules::Rule;
use super::statechart::Statechart;
use super::statechart::folded::{Op, Tree};
use super::{ActionId, Chart, StateId};

/// The most states of one policy that may own a value.
pub const MAX_OWNERS: usize = 128;

/// What all of some steps have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Context {
    /// The kind of payload, if the events of all carry the same.
    pub payload: Option<usize>,
    /// A bit for each value that exists in all of them.
    values: u128,
    /// The same for any of them.
    possible: u128,
}

impl Context {
    fn new(payload: Option<usize>, values: u128) -> Self {
        Self { payload, values, possible: values }
    }

    /// What these steps and more have in common.
    #[must_use]
    pub fn and(self, more: Self) -> Self {
        Self {
            payload: self.payload.filter(|_| self.payload == more.payload),
            values: self.values & more.values,
            possible: self.possible | more.possible,
        }
    }

    /// Whether the value of the owner at this place exists in any of them.
    #[must_use]
    pub fn may_have_value(self, owner: usize) -> bool {
        self.possible >> owner & 1 == 1
    }

    /// Whether the value of the owner at this place exists in all of them.
    #[must_use]
    pub fn has_value(self, owner: usize) -> bool {
        self.values >> owner & 1 == 1
    }
}

/// Narrows `known` by more steps. `None` stands for no step at all.
fn meet(known: &mut Option<Context>, more: Context) {
    *known = Some(known.map_or(more, |known| known.and(more)));
}

/// The context of each method, or `None` for one that no run calls.
///
/// A value exists from the entry of its state to the end of the step that leaves it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Usage {
    /// For each action.
    pub actions: Vec<Option<Context>>,
    /// For each guard. It sees the values from before the step.
    pub guards: Vec<Option<Context>>,
    /// For each owner, as its value is made.
    pub makers: Vec<Option<Context>>,
    /// For each timer, the values of the states that are active whenever it runs.
    pub timers: Vec<Option<Context>>,
    /// An action, and an owner that some step enters twice after it.
    pub entered_twice: Option<(usize, usize)>,
}

/// For each sorted list of active states, a bit for each of `owners` that is among them.
fn values<'a>(chart: &Chart, owners: &[String], active: impl Iterator<Item = &'a [usize]>) -> Vec<u128> {
    let written = (0..).zip(owners).filter_map(|(owner, name)| Some((1 << owner, chart.find_written(name)?)));
    let written: Vec<(u128, usize)> = written.collect();
    active
        .map(|active| written.iter().filter(|(_, state)| active.binary_search(state).is_ok()).map(|(bit, _)| bit).sum())
        .collect()
}

impl Usage {
    /// `payloads` has the kind of each event's. `owners` are those that `model` was compiled with.
    ///
    /// # Panics
    /// If there are more than [`MAX_OWNERS`], or `payloads` is not as long as the events.
    #[must_use]
    pub fn of(model: &Model, payloads: &[Option<usize>], owners: &[String]) -> Self {
        assert!(owners.len() <= MAX_OWNERS);
        let mut usage = Self {
            actions: vec![None; model.actions.len()],
            guards: vec![None; model.guards.len()],
            makers: vec![None; owners.len()],
            timers: vec![None; model.timers().len()],
            entered_twice: None,
        };
        match model.backend() {
            Backend::Flat(chart, _) => {
                let states: Vec<usize> = (0..chart.states.len()).collect();
                usage.add_flat(chart, payloads, &values(chart, owners, states.chunks(1)));
            }
            Backend::Statechart(chart, statechart) => {
                let active = statechart.folded.configurations.iter().map(|it| &it.active[..]);
                usage.add_statechart(statechart, payloads, &values(chart, owners, active));
            }
            Backend::System(system) => {
                usage.add_tasks(system.start_actions().iter().map(|action| action.index()), Context::default());
                for rule in &system.rules {
                    usage.add_rule(rule, payloads);
                }
            }
        }
        usage
    }

    /// A step enters its target after its action, unless it is there already.
    fn add_flat(&mut self, chart: &Chart, payloads: &[Option<usize>], values: &[u128]) {
        let entry = |state: StateId| {
            let value = values[state.index()];
            (value != 0).then(|| chart.actions.len() + value.trailing_zeros() as usize)
        };
        self.add_tasks(entry(chart.start), Context::default());
        for state in chart.states() {
            for step in chart.row(state) {
                let entry = entry(step.target).filter(|_| step.target != state);
                let context = Context::new(payloads[step.event.index()], values[state.index()]);
                self.add_tasks(chart.proposals(step).iter().map(|action| action.index()).chain(entry), context);
            }
        }
    }

    /// A rule's steps count even where other rules would refuse them.
    fn add_rule(&mut self, rule: &Rule, payloads: &[Option<usize>]) {
        for step in &rule.chart.steps {
            let context = Context::new(payloads[rule.events[step.event.index()].index()], 0);
            self.add_tasks(rule.output(step.output).map(ActionId::index), context);
            for answer in rule.answers(step) {
                meet(&mut self.guards[guard_of(answer)], context);
            }
        }
    }

    fn add_statechart(&mut self, statechart: &Statechart, payloads: &[Option<usize>], values: &[u128]) {
        let folded = &statechart.folded;
        let mut nodes = vec![None; folded.nodes.len()];
        let mut lists = vec![None; folded.lists.len()];
        lists[folded.start_list] = Some(Context::default());
        let mut reach = |tree: Tree, context: Context, nodes: &mut [Option<Context>]| match tree {
            Tree::Refuse(_) => {}
            Tree::Go { list, .. } => meet(&mut lists[list], context),
            Tree::Node(node) => meet(&mut nodes[node], context),
        };
        for (number, (configuration, &values)) in folded.configurations.iter().zip(values).enumerate() {
            for (&tree, &payload) in folded.trees[number * payloads.len()..].iter().zip(payloads) {
                reach(tree, Context::new(payload, values), &mut nodes);
            }
            for &timer in &configuration.timers {
                meet(&mut self.timers[timer], Context::new(None, values));
            }
        }
        // A node comes after those that follow it.
        for (number, node) in folded.nodes.iter().enumerate().rev() {
            let Some(context) = nodes[number] else { continue };
            if let Op::Ask(guard) = folded.ops[node.op] {
                meet(&mut self.guards[guard], context);
            }
            for tree in node.next {
                reach(tree, context, &mut nodes);
            }
        }
        for (list, context) in folded.lists.iter().zip(lists) {
            if let Some(context) = context {
                self.add_tasks(list.tasks.iter().copied(), context);
            }
        }
    }

    fn add_tasks(&mut self, tasks: impl IntoIterator<Item = usize>, mut context: Context) {
        let mut first_action = None;
        let mut entered = 0_u128;
        for task in tasks {
            if let Some(action) = self.actions.get_mut(task) {
                meet(action, context);
                first_action.get_or_insert(task);
            } else if let Some(owner) = task.checked_sub(self.actions.len() + self.timers.len()) {
                meet(&mut self.makers[owner], context);
                context.values |= 1 << owner;
                context.possible |= 1 << owner;
                if let Some(action) = first_action.filter(|_| entered >> owner & 1 == 1) {
                    self.entered_twice.get_or_insert((action, owner));
                }
                entered |= u128::from(first_action.is_some()) << owner;
            }
        }
    }
}
