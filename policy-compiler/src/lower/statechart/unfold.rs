//! Puts the combinations in their lasting order, and runs the folded form from each to fill the chart.

use super::explore::Exploration;
use super::forest::Forest;
use crate::diagnostic::text::spelled;
use crate::model::statechart::folded::{Configuration, List, Tree};
use crate::model::statechart::hierarchy::Hierarchy;
use crate::model::{ActionId, Chart, EventId, State, StateId, Step};
use crate::search::bits::Bits;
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
pub(super) fn unfold(found: &mut Exploration<'_>, chart: Chart) -> Budgeted<Unfolded> {
    let (configurations, order) = sorted_configurations(found)?;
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
    unfolded.add_states(found, &sorted)?;
    unfolded.add_steps(found, &mut states, &outputs)?;
    Ok(unfolded)
}

/// The configurations in the order of `docs/formats.md`, and the number that each was found as.
fn sorted_configurations(found: &mut Exploration<'_>) -> Budgeted<(Vec<Configuration>, Vec<usize>)> {
    let layout = found.layout;
    let hierarchy = found.layout.hierarchy;
    let mut ranks = vec![0; hierarchy.nodes.len()];
    for (rank, &node) in hierarchy.by_name.iter().enumerate() {
        ranks[node] = rank + 1;
    }
    let events = layout.timers.len();
    let mut all = Vec::new();
    for number in 0..found.configurations.len() {
        let configuration = layout.configuration(&Bits { words: found.configurations.get(number).into() });
        // Three lists, each sorted and ended by a number that is less than any of its own.
        let mut key: Vec<(usize, usize)> = Vec::new();
        let mut add = |mut list: Vec<(usize, usize)>| {
            list.sort_unstable();
            key.append(&mut list);
            key.push((0, 0));
        };
        add(configuration
            .active
            .iter()
            .filter(|&&state| layout.innermost.has(state))
            .map(|&state| (ranks[state], 0))
            .collect());
        add(configuration
            .timers
            .iter()
            .map(|&timer| (ranks[hierarchy.timers[timer].state], hierarchy.timers[timer].event.index()))
            .collect());
        add(configuration
            .memories
            .iter()
            .flat_map(|(history, states)| states.iter().map(|&state| (ranks[*history], ranks[state])))
            .collect());
        found
            .run
            .budget
            .spend(300 + 40 * (key.len() + layout.memories.len()) + 10 * configuration.active.len() + events)?;
        all.push((key, number, configuration));
    }
    all.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(all.into_iter().map(|(_, number, configuration)| (configuration, number)).collect())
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

    fn add_states(&mut self, found: &mut Exploration<'_>, sorted: &[Vec<usize>]) -> Budgeted<()> {
        let hierarchy = found.layout.hierarchy;
        let spellings: Vec<String> = hierarchy.nodes.iter().map(|node| spelled(&node.name)).collect();
        for node in sorted {
            let configuration = &self.configurations[node[0]];
            let first = self.values.len();
            self.values.extend(
                hierarchy.variables.iter().zip(&node[1..]).map(|(variable, &offset)| variable.value_at(offset)),
            );
            let name = name(hierarchy, &self.chart, &spellings, configuration, &self.values[first..]);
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

    fn add_steps(&mut self, found: &mut Exploration<'_>, states: &mut Interner, outputs: &[usize]) -> Budgeted<()> {
        let walk = &mut found.walk;
        let events = self.chart.events.len();
        let width = walk.variables.len();
        let mut answer_lists = Interner::with_empty();
        let mut node = vec![0; 1 + width];
        let mut pending = Vec::new();
        for (state, &configuration) in self.owners.iter().enumerate() {
            let values = &self.values[state * width..][..width];
            for (event, &tree) in self.forest.trees[configuration * events..][..events].iter().enumerate() {
                if !matches!(tree, Tree::Refuse) {
                    pending.push(Vec::new());
                }
                while let Some(answers) = pending.pop() {
                    let given = answers.len();
                    walk.answers = answers;
                    walk.values.copy_from_slice(values);
                    let leaf = walk.follow(tree, &self.forest.nodes, &found.run.journal);
                    walk.queue_others(given, &mut pending);
                    walk.cost += 40 + 10 * width;
                    let Some(Tree::Go { next, list }) = leaf else { continue };
                    node[0] = next;
                    for (at, variable) in walk.variables.iter().enumerate() {
                        node[1 + at] = variable.offset_of(walk.values[at]);
                    }
                    let target = StateId::new(if width == 0 { next } else { states.intern(&node) });
                    let answers = if walk.answers.is_empty() { 0 } else { answer_lists.intern(&walk.answers) };
                    self.chart.steps.push(Step { event: EventId::new(event), target, answers, output: outputs[list] });
                    self.step_lists.push(list);
                    self.proposals += self.lists[list].actions.len();
                }
                self.chart.end_cell();
            }
            found.run.budget.spend(6 * events + std::mem::take(&mut walk.cost))?;
        }
        self.chart.answers = answer_lists.into_lists();
        Ok(())
    }
}

/// Such as `dosing+quiet[tries = 2, last = slow, idle_timeout fired]`.
fn name(
    hierarchy: &Hierarchy,
    chart: &Chart,
    spellings: &[String],
    configuration: &Configuration,
    values: &[i64],
) -> String {
    let joined =
        |states: &[usize]| states.iter().map(|&state| spellings[state].as_str()).collect::<Vec<&str>>().join("+");
    let mut details: Vec<String> = hierarchy
        .variables
        .iter()
        .zip(values)
        .map(|(variable, &value)| format!("{} = {}", variable.name, variable.spell(value)))
        .collect();
    // Sorted, since `migrate` reads these names, and a lock file keeps no order of histories or rows.
    let mut memories: Vec<&(usize, Vec<usize>)> = configuration.memories.iter().collect();
    memories.sort_by_key(|(history, _)| &hierarchy.nodes[*history].name);
    for (history, states) in memories {
        details.push(format!("{} = {}", spellings[*history], joined(states)));
    }
    let mut fired: Vec<EventId> = Vec::new();
    for &state in &configuration.active {
        for timer in hierarchy.nodes[state].timers.iter().filter(|timer| !configuration.timers.contains(timer)) {
            fired.push(hierarchy.timers[*timer].event);
        }
    }
    fired.sort();
    details.extend(fired.iter().map(|&event| format!("{} fired", spelled(chart.event_name(event)))));
    let innermost: Vec<usize> =
        configuration.active.iter().copied().filter(|&state| hierarchy.nodes[state].children.is_empty()).collect();
    match (&innermost[..], details.is_empty()) {
        ([only], true) => hierarchy.nodes[*only].name.clone(),
        (_, true) => joined(&innermost),
        (_, false) => format!("{}[{}]", joined(&innermost), details.join(", ")),
    }
}
