//! Looks up the names in a statechart, and checks what can be seen without running it.

use std::sync::Arc;

use super::backlog::{check_calls, deferrals};
use super::report::unknown;
use super::scope::Scope;
use super::variables::variable;
use super::vocabulary::{Vocabulary, sorted_names};
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::condition::{Condition, StateRef, Variable};
use crate::model::statechart::hierarchy::{
    Arm, Assignment, Branch, Call, Effect, Hierarchy, Move, Node, Row, Signal, Timer, Trigger,
};
use crate::model::{Sender, position};
use crate::settings::Budget;
use crate::syntax::name::Name;
use crate::syntax::statechart::{
    self as text, ArmText, CallText, EffectText, NodeKind, NodeText, RowText, StatechartText, TriggerText,
};
use crate::syntax::term::StatePath;

pub(crate) fn hierarchy(
    text: &StatechartText,
    vocabulary: &Vocabulary,
    budget: &mut Budget,
) -> Result<Hierarchy, Diagnostic> {
    let mut hierarchy = skeleton(text, vocabulary)?;
    check_calls(text, vocabulary, budget)?;
    for (node, defers) in hierarchy.nodes.iter_mut().zip(deferrals(text, vocabulary, budget)?) {
        node.defers = defers;
    }
    let state_ref = |path: &StatePath| state_ref(&hierarchy, path);
    let scope = Scope { guards: &vocabulary.guards, variables: &hierarchy.variables, state_ref: &state_ref };
    let mut resolver = Resolver {
        hierarchy: &hierarchy,
        vocabulary,
        scope,
        timers: Vec::new(),
        calls: Vec::new(),
        branches: 0,
        budget,
    };
    let mut filled = Vec::new();
    for (number, node) in text.nodes.iter().enumerate() {
        let rows = node.rows.iter().map(|row| resolver.row(number, row)).collect::<Result<Vec<Row>, _>>()?;
        filled.push((
            resolver.start(number, node)?,
            resolver.effects(&node.entry)?,
            resolver.effects(&node.exit)?,
            rows,
        ));
    }
    let Resolver { timers, calls, branches, .. } = resolver;
    hierarchy = Hierarchy { timers, calls, branch_count: branches, ..hierarchy };
    for (node, parts) in hierarchy.nodes.iter_mut().zip(filled) {
        (node.start, node.entry, node.exit, node.rows) = parts;
    }
    for (number, timer) in hierarchy.timers.iter().enumerate() {
        hierarchy.nodes[timer.state].timers.push(number);
    }
    Ok(hierarchy)
}

/// The variables and the tree, with nothing in the states.
fn skeleton(text: &StatechartText, vocabulary: &Vocabulary) -> Result<Hierarchy, Diagnostic> {
    let mut nodes: Vec<Node> = Vec::new();
    for (number, NodeText { name, kind, parent, end, .. }) in text.nodes.iter().enumerate() {
        nodes.push(Node {
            name: name.text.clone(),
            span: name.span.clone(),
            kind: *kind,
            parent: *parent,
            end: *end,
            children: Vec::new(),
            histories: Vec::new(),
            start: Move::default(),
            entry: Vec::new(),
            exit: Vec::new(),
            rows: Vec::new(),
            timers: Vec::new(),
            defers: Vec::new(),
        });
        if nodes[number].is_history() {
            nodes[*parent].histories.push(number);
        } else if number > 0 {
            nodes[*parent].children.push(number);
        }
    }
    if nodes[0].children.is_empty() {
        return Err(Diagnostic::new(Kind::Parse, "the statechart has no state")
            .at(nodes[0].span.clone())
            .with_help("add one, such as `state idle`"));
    }
    let mut by_name: Vec<usize> = (1..nodes.len()).collect();
    by_name.sort_by_key(|&node| &nodes[node].name);
    let mut variables = text.variables.iter().map(variable).collect::<Result<Vec<Variable>, _>>()?;
    variables.sort_by(|a, b| a.name.cmp(&b.name));
    let internal = vocabulary.internal.clone();
    let reasons =
        text.rows().into_iter().flat_map(|(_, row)| &row.branches).filter_map(|branch| branch.reason.as_ref());
    let (reasons, _) = sorted_names(reasons, "reasons")?;
    Ok(Hierarchy { ordered: text.ordered, variables, nodes, by_name, internal, reasons, ..Hierarchy::default() })
}

fn find(hierarchy: &Hierarchy, name: &Name) -> Result<usize, Diagnostic> {
    hierarchy.find(&name.text).ok_or_else(|| unknown("the statechart", "state", name, None))
}

fn state_ref(hierarchy: &Hierarchy, StatePath { rule, state: name }: &StatePath) -> Result<StateRef, Diagnostic> {
    if let Some(rule) = rule {
        return Err(Diagnostic::new(Kind::Name, "a statechart sees only its own states")
            .at(rule.span.clone())
            .with_help("their names are unique, so write the state alone"));
    }
    let state = find(hierarchy, name)?;
    if hierarchy.nodes[state].is_history() {
        return Err(Diagnostic::new(Kind::Name, format!("{} is a history, which is never active", quoted(&name.text)))
            .at(name.span.clone())
            .with_help("name a state"));
    }
    Ok(StateRef { rule: None, state })
}

/// Whether it has a `final`, or is a `parallel` whose regions can all end.
fn can_end(nodes: &[Node], state: usize) -> bool {
    let mut children = nodes[state].children.iter();
    if nodes[state].kind == NodeKind::Parallel {
        children.all(|&region| can_end(nodes, region))
    } else {
        children.any(|&child| nodes[child].kind == NodeKind::Final)
    }
}

struct Resolver<'a> {
    hierarchy: &'a Hierarchy,
    vocabulary: &'a Vocabulary,
    scope: Scope<'a>,
    timers: Vec<Timer>,
    calls: Vec<Call>,
    branches: usize,
    budget: &'a mut Budget,
}

impl Resolver<'_> {
    fn start(&mut self, number: usize, text: &NodeText) -> Result<Move, Diagnostic> {
        let hierarchy = self.hierarchy;
        let node = &self.hierarchy.nodes[number];
        let Some(start) = &text.start else {
            return Ok(Move {
                targets: node.children.iter().copied().take(usize::from(node.is_compound())).collect(),
                ..Move::default()
            });
        };
        let owner = if node.is_history() { node.parent } else { number };
        for name in &start.targets {
            let target = find(hierarchy, name)?;
            // Two histories of one state could otherwise lead to each other.
            let is_sibling =
                node.is_history() && hierarchy.nodes[target].is_history() && hierarchy.nodes[target].parent == owner;
            if !hierarchy.is_inside(target, owner) || is_sibling {
                let message =
                    format!("{} is not a state inside {}", quoted(&name.text), quoted(&hierarchy.nodes[owner].name));
                let what = if node.is_history() { "a history" } else { "a `start`" };
                return Err(Diagnostic::new(Kind::Name, message)
                    .at(name.span.clone())
                    .with_help(format!("{what} leads to states inside the one that it stands in")));
            }
        }
        self.then(number, start)
    }

    fn row(&mut self, state: usize, RowText { trigger, branches, span }: &RowText) -> Result<Row, Diagnostic> {
        let trigger = match trigger {
            TriggerText::On { events, done } => {
                let mut signals: Vec<Signal> = events.iter().map(|name| self.signal(name)).collect();
                for name in done {
                    signals.push(self.done(name)?);
                }
                signals.sort();
                signals.dedup();
                Trigger::On(signals)
            }
            TriggerText::Else => Trigger::Else,
            TriggerText::Timer { delay, leeway, event, repeats } => {
                self.timers.push(Timer {
                    event: self.vocabulary.event(event),
                    delay: delay.clone(),
                    leeway: leeway.clone(),
                    repeats: *repeats,
                    state,
                    span: span.clone(),
                });
                Trigger::Timer(self.timers.len() - 1)
            }
            TriggerText::Always => Trigger::Always,
            TriggerText::Outcomes(names) => {
                let mut outcomes: Vec<Signal> = names.iter().map(|name| self.signal(name)).collect();
                outcomes.sort();
                Trigger::On(outcomes)
            }
        };
        let is_from_outside = |signal: &Signal| matches!(signal, Signal::Event(event) if self.vocabulary.sender(*event) == Sender::Program);
        let may_refuse = if let Trigger::On(signals) = &trigger {
            signals.iter().all(is_from_outside)
        } else {
            trigger == Trigger::Else
        };
        let mut row = Row { trigger, branches: Vec::new(), span: span.clone() };
        for branch in branches {
            if branch.then.is_none() && !may_refuse {
                return Err(Diagnostic::new(Kind::Parse, "`refuse` is only for events from outside")
                    .at(branch.span.clone())
                    .with_help("timers, outcomes, raised events, `done` and `always` cannot be refused; remove it, and nothing happens there"));
            }
            let condition: Option<Condition> =
                branch.condition.as_ref().map(|term| self.scope.condition(term)).transpose()?;
            let number = self.branches;
            self.branches += 1;
            let then = branch.then.as_ref().map(|then| self.then(state, then)).transpose()?;
            let reason = branch.reason.as_ref().and_then(|name| position(&self.hierarchy.reasons, &name.text));
            row.branches.push(Branch { number, condition, then, reason });
        }
        Ok(row)
    }

    fn signal(&self, name: &Name) -> Signal {
        position(&self.vocabulary.internal, &name.text)
            .map_or_else(|| Signal::Event(self.vocabulary.event(name)), Signal::Internal)
    }

    fn done(&mut self, name: &Name) -> Result<Signal, Diagnostic> {
        let state = find(self.hierarchy, name)?;
        let nodes = &self.hierarchy.nodes;
        self.budget.spend(12 * (nodes[state].end - state))?;
        let has_final = |state: usize| nodes[state].children.iter().any(|&child| nodes[child].kind == NodeKind::Final);
        // Only a region's own `final` raises the event of its `parallel`.
        if can_end(nodes, state) && (has_final(state) || nodes[state].children.iter().any(|&region| has_final(region)))
        {
            return Ok(Signal::Done(state));
        }
        Err(Diagnostic::new(Kind::Name, format!("state {} is never done", quoted(&name.text)))
            .at(name.span.clone())
            .with_help("name the state around a `final`, or a `parallel` whose regions each have one"))
    }

    /// Gives its index.
    fn call(&mut self, state: usize, CallText { name, rows }: &CallText) -> Result<usize, Diagnostic> {
        let mut rows = rows.iter().map(|row| self.row(state, row)).collect::<Result<Vec<Row>, _>>()?;
        rows.sort_by_key(|row| if let Trigger::On(outcomes) = &row.trigger { outcomes.first().copied() } else { None });
        self.calls.push(Call { action: self.vocabulary.action(name), state, rows, span: name.span.clone() });
        Ok(self.calls.len() - 1)
    }

    fn then(&mut self, state: usize, text: &text::Move) -> Result<Move, Diagnostic> {
        let hierarchy = self.hierarchy;
        let mut named = text
            .targets
            .iter()
            .map(|name| Ok((find(hierarchy, name)?, name)))
            .collect::<Result<Vec<_>, Diagnostic>>()?;
        // A history can lead anywhere in its state.
        let extent =
            |target: usize| if hierarchy.nodes[target].is_history() { hierarchy.nodes[target].parent } else { target };
        named.sort_by_key(|&(target, _)| (extent(target), target));
        named.dedup_by_key(|&mut (target, _)| target);
        // In the order of the text, it is enough that neighbours lie in different regions.
        for pair in named.windows(2) {
            let [one, other] = [extent(pair[0].0), extent(pair[1].0)];
            self.budget.spend(10 * Budget::LOOKUP)?;
            let around = hierarchy.ancestors(one).find(|&state| hierarchy.is_inside(other, state)).unwrap_or(0);
            if one == other || hierarchy.is_inside(other, one) || hierarchy.nodes[around].kind != NodeKind::Parallel {
                let message =
                    format!("{} and {} cannot be entered together", quoted(&pair[0].1.text), quoted(&pair[1].1.text));
                return Err(Diagnostic::new(Kind::Name, message)
                    .at(pair[1].1.span.clone())
                    .with_help("several targets must lie in different regions of a `parallel`"));
            }
        }
        let mut targets: Vec<usize> = named.iter().map(|&(target, _)| target).collect();
        targets.sort_unstable();
        let effects = self.effects(&text.effects)?;
        let call = text.call.as_ref().map(|call| self.call(state, call)).transpose()?;
        Ok(Move { effects, targets, within: text.within, call })
    }

    fn effects(&self, effects: &[EffectText]) -> Result<Vec<Effect>, Diagnostic> {
        effects.iter().map(|effect| self.effect(effect)).collect()
    }

    fn arm(&self, ArmText { condition, effects }: &ArmText) -> Result<Arm, Diagnostic> {
        let condition = condition.as_ref().map(|term| self.scope.condition(term).map(|it| (it, term.span.clone())));
        Ok(Arm { condition: condition.transpose()?, effects: self.effects(effects)? })
    }

    fn effect(&self, effect: &EffectText) -> Result<Effect, Diagnostic> {
        Ok(match effect {
            EffectText::Act(name) => Effect::Act(self.vocabulary.action(name)),
            EffectText::Raise(name) => match self.signal(name) {
                Signal::Event(event) if self.vocabulary.is_timer(event) => {
                    return Err(Diagnostic::new(
                        Kind::Name,
                        format!("{} is a timer's event, so nothing may raise it", quoted(&name.text)),
                    )
                    .at(name.span.clone())
                    .with_help("raise an event of another name, and give that a row"));
                }
                signal => Effect::Raise(signal),
            },
            EffectText::If(arms) => Effect::If(arms.iter().map(|arm| self.arm(arm)).collect::<Result<_, _>>()?),
            EffectText::Set { variable: name, value, span } => match self.scope.variable(name)? {
                variable if self.hierarchy.variables[variable].is_param() => {
                    let message = format!("{} is a parameter, so it never changes", quoted(&name.text));
                    return Err(Diagnostic::new(Kind::Name, message)
                        .at(name.span.clone())
                        .with_help("declare a `var`, and let the statechart's `entry` set it from the parameter"));
                }
                variable if self.hierarchy.variables[variable].range.is_none() => {
                    Effect::SetFlag(variable, self.scope.condition(value)?, span.clone())
                }
                variable => Effect::Set(
                    Arc::new(Assignment { variable, value: self.scope.value_for(variable, value)? }),
                    span.clone(),
                ),
            },
        })
    }
}
