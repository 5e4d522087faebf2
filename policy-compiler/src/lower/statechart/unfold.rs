//! Runs the folded form from each combination, to fill the chart.

use super::explore::Exploration;
use super::forest::{Forest, UNKNOWN};
use super::names::Names;
use super::order::{CallOrder, sorted_configurations};
use crate::model::answers::Answer;
use crate::model::condition::Variable;
use crate::model::statechart::folded::{Configuration, List, Tree};
use crate::model::{ActionId, Chart, EventId, State, StateId, Step};
use crate::search::interner::Interner;
use crate::settings::Budgeted;

pub(super) struct Unfolded {
    pub(super) chart: Chart,
    pub(super) configurations: Vec<Configuration>,
    pub(super) forest: Forest,
    pub(super) lists: Vec<List>,
    /// For each state, its configuration.
    pub(super) owners: Vec<usize>,
    /// A row of variables for each state.
    pub(super) values: Vec<i64>,
    pub(super) step_lists: Vec<usize>,
    pub(super) proposals: usize,
}

/// Fills `chart`, which has names and no state yet.
pub(super) fn unfold(found: &mut Exploration<'_>, chart: Chart, settings: &[Vec<i64>]) -> Budgeted<Unfolded> {
    let calls = CallOrder::new(found.layout.hierarchy, &chart, found.run.budget)?;
    let (configurations, order) = sorted_configurations(found, &calls)?;
    let mut places = vec![0; order.len()];
    for (place, &configuration) in order.iter().enumerate() {
        places[configuration] = place;
    }
    found.run.budget.spend(40 * found.forest.nodes.len() + 4 * found.forest.trees.len())?;
    let forest = found.forest.reduced(&found.run.journal.ops, &order, &places);

    let with_place = |number: usize| {
        let node = found.combinations.node(number);
        [&[places[node[0]]], &node[1..]].concat()
    };
    let mut sorted: Vec<Vec<usize>> = (0..found.combinations.len()).map(with_place).collect();
    let start = sorted[0].clone();
    sorted.sort();
    let mut states = Interner::new();
    for node in &sorted {
        states.intern(node);
    }
    let mut unfolded = Unfolded {
        chart,
        configurations,
        forest,
        lists: Vec::new(),
        owners: Vec::new(),
        values: Vec::new(),
        step_lists: Vec::new(),
        proposals: 0,
    };
    let outputs = unfolded.add_lists(&found.lists, found.layout.hierarchy.timers.len());
    (unfolded.chart.start, unfolded.chart.start_output) = (StateId::new(states.intern(&start)), outputs[0]);
    unfolded.add_states(found, &sorted, &calls)?;
    let mut paths = Paths { states, answers: Interner::with_empty(), node: start, pending: Vec::new() };
    unfolded.add_steps(found, &mut paths, &outputs)?;
    if unfolded.forest.start != UNKNOWN {
        unfolded.add_starts(found, &mut paths, settings, &outputs);
    }
    unfolded.chart.answers = paths.answers.into_lists();
    Ok(unfolded)
}

impl Unfolded {
    /// Gives each list's output.
    fn add_lists(&mut self, lists: &Interner, timers: usize) -> Vec<usize> {
        let actions = self.chart.actions.len();
        let mut known = Interner::new();
        for output in &self.chart.outputs {
            known.intern(&output.iter().map(|action| action.index()).collect::<Vec<usize>>());
        }
        let mut outputs = Vec::new();
        for items in (0..lists.len()).map(|list| lists.get(list)) {
            let proposed: Vec<usize> = items.iter().copied().filter(|&item| item < actions).collect();
            let list = List {
                actions: proposed.iter().map(|&action| ActionId::new(action)).collect(),
                timers: items.iter().filter_map(|item| item.checked_sub(actions)).filter(|&it| it < timers).collect(),
                tasks: items.to_vec(),
            };
            let output = known.intern(&proposed);
            if output == self.chart.outputs.len() {
                self.chart.outputs.push(list.actions.clone().into());
            }
            outputs.push(output);
            self.lists.push(list);
        }
        outputs
    }

    fn add_states(&mut self, found: &mut Exploration<'_>, sorted: &[Vec<usize>], calls: &CallOrder) -> Budgeted<()> {
        let hierarchy = found.layout.hierarchy;
        let names = Names::new(hierarchy, calls);
        for node in sorted {
            let configuration = &self.configurations[node[0]];
            let first = self.values.len();
            self.values.extend(
                hierarchy.variables.iter().zip(&node[1..]).map(|(variable, &offset)| variable.value_at(offset)),
            );
            let name = names.of(&self.chart, configuration, &self.values[first..]);
            found.run.budget.spend(300 + 50 * node.len() + 10 * configuration.active.len() + name.len())?;
            self.chart.states.push(State {
                name,
                action: None,
                accepting: configuration.has_ended,
                may_end: configuration.has_ended,
            });
            self.owners.push(node[0]);
        }
        Ok(())
    }

    fn add_steps(&mut self, found: &mut Exploration<'_>, paths: &mut Paths, outputs: &[usize]) -> Budgeted<()> {
        let events = self.chart.events.len();
        let width = found.walk.variables.len();
        for (state, &configuration) in self.owners.iter().enumerate() {
            let values = &self.values[state * width..][..width];
            for (event, &tree) in self.forest.trees[configuration * events..][..events].iter().enumerate() {
                if !matches!(tree, Tree::Refuse(_)) {
                    paths.follow(found, &self.forest, tree, values, &mut |target, answers, list| {
                        self.chart.steps.push(Step {
                            event: EventId::new(event),
                            target,
                            answers,
                            output: outputs[list],
                        });
                        self.step_lists.push(list);
                        self.proposals += self.lists[list].actions.len();
                    });
                }
                self.chart.end_cell();
            }
            found.run.budget.spend(6 * events + std::mem::take(&mut found.walk.cost))?;
        }
        Ok(())
    }

    /// For a statechart whose start has a tree. That may still decide nothing.
    fn add_starts(&mut self, found: &mut Exploration<'_>, paths: &mut Paths, settings: &[Vec<i64>], outputs: &[usize]) {
        let mut steps = Vec::new();
        for (setting, values) in settings.iter().enumerate() {
            let event = EventId::new(self.chart.events.len() + setting);
            paths.follow(found, &self.forest, self.forest.start, values, &mut |target, answers, list| {
                steps.push(Step { event, target, answers, output: outputs[list] });
            });
        }
        if steps.len() > 1 || found.walk.variables.iter().any(Variable::is_param) {
            self.chart.start_steps = steps;
        }
    }
}

/// Follows the paths of the folded form's trees to the chart's states.
struct Paths {
    /// Each as its configuration and its variables' offsets.
    states: Interner,
    answers: Interner,
    node: Vec<usize>,
    pending: Vec<Vec<Answer>>,
}

impl Paths {
    /// Gives `visit` the target, the answers and the list of each way in which `tree` handles its event.
    fn follow(
        &mut self,
        found: &mut Exploration<'_>,
        forest: &Forest,
        tree: Tree,
        values: &[i64],
        visit: &mut dyn FnMut(StateId, usize, usize),
    ) {
        let walk = &mut found.walk;
        self.pending.push(Vec::new());
        while let Some(answers) = self.pending.pop() {
            let given = answers.len();
            walk.answers = answers;
            walk.values.copy_from_slice(values);
            let leaf = walk.follow(tree, &forest.nodes, &found.run.journal);
            walk.queue_others(given, &mut self.pending);
            walk.cost += 40 + 10 * values.len();
            let Some(Tree::Go { next, list }) = leaf else { continue };
            self.node[0] = next;
            for (at, variable) in walk.variables.iter().enumerate() {
                self.node[1 + at] = variable.offset_of(walk.values[at]);
            }
            let target = StateId::new(if values.is_empty() { next } else { self.states.intern(&self.node) });
            visit(target, if walk.answers.is_empty() { 0 } else { self.answers.intern(&walk.answers) }, list);
        }
    }
}
