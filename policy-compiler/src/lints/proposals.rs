//! Finds an `act` of an expression that is proposed more often, or at another moment, than its text suggests.
//!
//! An action is proposed in each state of the DFA whose subset has it, so wherever a run *could* be at it.

use std::collections::BTreeSet;

use crate::automata::nfa::Nfa;
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Lint, Severity};
use crate::lower::facts::{Act, ExpressionFacts, Fork};
use crate::model::EventId;
use crate::search::explorer::Explorer;
use crate::settings::warnings::Warnings;
use crate::settings::{Budget, Budgeted};
use crate::syntax::expr::{Expr, Node};
use crate::syntax::name::Name;

/// What finding and keeping one node of a search costs.
const NODE_COST: usize = 3 * Budget::LOOKUP;

/// `act`s with no loop around them that one run proposes twice. `is_held_back` says that other rules prevent it.
pub(super) fn repeated(
    facts: &ExpressionFacts<'_>,
    is_held_back: &mut dyn FnMut(&Name) -> bool,
    budget: &mut Budget,
    warnings: &mut Warnings<'_>,
) -> Budgeted<()> {
    if facts.acts.iter().all(|act| act.round.is_some()) {
        return Ok(());
    }
    let search = Search::new(facts, budget)?;
    for act in facts.acts.iter().filter(|act| act.round.is_none()) {
        let Some(run) = search.second_proposal(act, budget)? else { continue };
        if is_held_back(&act.name) {
            continue;
        }
        let fork = search.fork_that_repeats(act, budget)?;
        let trace = facts.chart.spell_events(&run, budget)?;
        let message = format!("one run can propose this {} twice", quoted(&act.name.text));
        let severity = if fork.is_some() { Severity::Error } else { Severity::Warning };
        warnings.add_as(severity, Lint::RepeatedAction, &message, |it| explained(it, act, fork).with_trace(trace));
        if !warnings.wants(Lint::RepeatedAction) {
            break;
        }
    }
    Ok(())
}

/// `act`s that a `?` or an `{m,n}` proposes twice in one round of a loop. Their author expects them to repeat, and
/// other rules may hold them back, so this is only a warning.
pub(super) fn repeated_in_a_round(
    facts: &ExpressionFacts<'_>,
    budget: &mut Budget,
    warnings: &mut Warnings<'_>,
) -> Budgeted<()> {
    if facts.forks.is_empty() || facts.acts.iter().all(|act| act.round.is_none()) {
        return Ok(());
    }
    let search = Search::new(facts, budget)?;
    for act in facts.acts.iter().filter(|act| act.round.is_some()) {
        if let Some(fork) = search.fork_that_repeats(act, budget)? {
            let message = format!("one round of its loop can propose this {} twice", quoted(&act.name.text));
            warnings.add_as(Severity::Warning, Lint::RepeatedAction, &message, |it| explained(it, act, Some(fork)));
        }
    }
    Ok(())
}

fn explained(repetition: Diagnostic, act: &Act, cause: Option<&Fork>) -> Diagnostic {
    let label = |it: Diagnostic, fork: &Fork| it.labelled(fork.span.clone(), "the action does not wait for this");
    cause
        .into_iter()
        .fold(repetition.at(act.name.span.clone()), label)
        .with_note("an action is proposed as soon as a run could be at it, and again each time that it could")
        .with_help("put an event that must come, such as `test(done)`, right before the action")
}

/// An `act` that stands before the first event.
pub(super) fn at_the_start(
    facts: &ExpressionFacts<'_>,
    budget: &mut Budget,
    warnings: &mut Warnings<'_>,
) -> Budgeted<()> {
    if facts.dfa.states[0].action.is_none() {
        return Ok(());
    }
    let epsilons: Vec<Vec<usize>> = facts.nfa.states.iter().map(|state| state.epsilons.clone()).collect();
    let first = closure(&epsilons, [facts.nfa.start], None, budget)?;
    if let Some(Act { name, .. }) = facts.acts.iter().find(|act| first.contains(&act.state)) {
        let message = format!("the first {} is never proposed: it stands before the first event", quoted(&name.text));
        warnings.add(Lint::UnusedAction, &message, |warning| {
            warning.at(name.span.clone()).with_help(
                "starting is not a step; put an event before it, or write a `statechart`, whose start has actions",
            )
        });
    }
    Ok(())
}

/// An `act` that is a whole choice by itself, which no event makes.
pub(super) fn premature(expr: &Expr, budget: &mut Budget, warnings: &mut Warnings<'_>) -> Budgeted<()> {
    for part in expr.walk(|node| !matches!(node, Node::Complement(_)), budget)? {
        let (choices, severity) = match &*part.node {
            Node::Union(choices) if !choices.iter().all(|it| action(it).is_some()) => (&choices[..], Severity::Warning),
            Node::Repeat { inner, min: 0, max } => {
                (std::slice::from_ref(inner), if max.is_some() { Severity::Error } else { Severity::Warning })
            }
            _ => continue,
        };
        for name in choices.iter().filter_map(action) {
            let message = format!("{} looks like a choice, but it is proposed at once, every time", quoted(&name.text));
            warnings.add_as(severity, Lint::PrematureAction, &message, |warning| {
                warning
                    .at(name.span.clone())
                    .with_help("put the event that chooses it right before it, as in `test(yes) ; act(x) | test(no)`")
            });
        }
    }
    Ok(())
}

fn action(expr: &Expr) -> Option<&Name> {
    if let Node::Act(name) = &*expr.node { Some(name) } else { None }
}

/// The tables have an item for each state of the NFA.
struct Search<'a> {
    facts: &'a ExpressionFacts<'a>,
    /// The states with an ε-edge to it.
    epsilon_sources: Vec<Vec<usize>>,
    /// The states with any edge to it.
    sources: Vec<Vec<usize>>,
    /// The states of the DFA whose kernel has it.
    subsets: Vec<Vec<usize>>,
}

impl<'a> Search<'a> {
    fn new(facts: &'a ExpressionFacts<'a>, budget: &mut Budget) -> Budgeted<Self> {
        let none = vec![Vec::new(); facts.nfa.states.len()];
        let mut this = Self { facts, epsilon_sources: none.clone(), sources: none.clone(), subsets: none };
        for (source, state) in facts.nfa.states.iter().enumerate() {
            budget.spend(NODE_COST + 2 * state.moves.len())?;
            for &target in &state.epsilons {
                this.epsilon_sources[target].push(source);
                this.sources[target].push(source);
            }
            for &(_, target) in &state.moves {
                if this.sources[target].last() != Some(&source) {
                    this.sources[target].push(source);
                }
            }
        }
        // No step arrives in the first.
        for subset in 1..facts.dfa.states.len() {
            let kernel = facts.dfa.kernels.node(subset);
            budget.spend(2 * kernel.len())?;
            for &state in kernel {
                this.subsets[state].push(subset);
            }
        }
        Ok(this)
    }

    /// A shortest run that proposes `act` twice.
    fn second_proposal(&self, act: &Act, budget: &mut Budget) -> Budgeted<Option<Vec<EventId>>> {
        let dfa = &self.facts.dfa;
        let mut proposers = BTreeSet::new();
        for state in closure(&self.epsilon_sources, [act.state], None, budget)? {
            budget.spend(Budget::LOOKUP * self.subsets[state].len())?;
            proposers.extend(self.subsets[state].iter().copied());
        }
        // Kernels are sorted, in the order of the text, and only a loop leads back in that.
        let may_come = |subset: usize| dfa.kernels.node(subset).first().is_some_and(|&state| state < act.state);
        budget.spend(4 * proposers.len() * dfa.letters.len())?;
        if !proposers.iter().any(|&subset| dfa.row(subset).any(|(_, target)| may_come(target))) {
            return Ok(None);
        }
        // A node is a state, and how often the action has been proposed.
        let mut found = Explorer::new(&[0, 0]);
        while let Some(next) = found.dequeue() {
            let subset = found.node(next)[0];
            let before = found.node(next)[1];
            budget.spend(4 * dfa.letters.len())?;
            for (event, target) in dfa.row(subset).filter(|&(_, target)| may_come(target)) {
                budget.spend(Budget::LOOKUP)?;
                let count = before + usize::from(proposers.contains(&target));
                if count == 2 {
                    return Ok(Some(found.trace_through(next, event)));
                }
                found.visit(next, event, &[target, count]);
            }
        }
        Ok(None)
    }

    /// A `?` or `{m,n}` where two paths through the NFA part, read the same events, and come to `act` at different
    /// times of one round. The search is over pairs of states: one on the earlier path, and one on the later.
    fn fork_that_repeats(&self, act: &Act, budget: &mut Budget) -> Budgeted<Option<&'a Fork>> {
        let ExpressionFacts { nfa, forks, .. } = self.facts;
        if forks.is_empty() {
            return Ok(None);
        }
        let before = closure(&self.sources, [act.state], act.round, budget)?;
        let reads = |&state: &usize| nfa.states[state].moves.iter().any(|(_, target)| before.contains(target));
        let an_event_before = closure(&self.sources, before.iter().copied().filter(reads), act.round, budget)?;
        let mut seen = BTreeSet::new();
        budget.spend(4 * forks.len())?;
        for fork in forks.iter().filter(|fork| before.contains(&fork.state)) {
            let [take, skip] = nfa.states[fork.state].epsilons[..] else { continue };
            let leads_here = closure(&self.sources, [fork.state], None, budget)?;
            let has_stepped = leads_here.iter().any(|&state| !self.subsets[state].is_empty());
            let mut pending = vec![(take, skip, has_stepped), (skip, take, has_stepped)];
            while let Some(pair @ (early, late, has_stepped)) = pending.pop() {
                budget.spend(NODE_COST + nfa.states[early].moves.len() + nfa.states[late].moves.len())?;
                if !before.contains(&early) || !an_event_before.contains(&late) || early == late || !seen.insert(pair) {
                    continue;
                }
                if early != act.state {
                    add_successors(nfa, pair, &mut pending);
                } else if has_stepped {
                    return Ok(Some(fork));
                }
            }
        }
        Ok(None)
    }
}

/// The earlier path takes its ε-edges first, which spares the search their other orders.
fn add_successors(nfa: &Nfa, (early, late, has_stepped): (usize, usize, bool), pairs: &mut Vec<(usize, usize, bool)>) {
    let one = &nfa.states[early];
    let other = &nfa.states[late];
    pairs.extend(one.epsilons.iter().map(|&next| (next, late, has_stepped)));
    if one.moves.is_empty() {
        return;
    }
    pairs.extend(other.epsilons.iter().map(|&next| (early, next, has_stepped)));
    for &(event, next) in &one.moves {
        if let Ok(at) = other.moves.binary_search_by_key(&event, |&(event, _)| event) {
            let pair = (next, other.moves[at].1, true);
            if pairs.last() != Some(&pair) {
                pairs.push(pair);
            }
        }
    }
}

/// These states, and all that `edges` lead to from them without going past `end`.
fn closure(
    edges: &[Vec<usize>],
    states: impl IntoIterator<Item = usize>,
    end: Option<usize>,
    budget: &mut Budget,
) -> Budgeted<BTreeSet<usize>> {
    let mut found = BTreeSet::new();
    let mut pending = Vec::from_iter(states);
    while let Some(state) = pending.pop() {
        budget.spend(Budget::LOOKUP)?;
        if found.insert(state) && Some(state) != end {
            pending.extend(&edges[state]);
        }
    }
    Ok(found)
}
