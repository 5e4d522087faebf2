//! Where the entries of a `migrate(..)` send old states.
//!
//! In a statechart a name stands for every combination in which that state is active. So an old
//! combination can be under several entries, and a new name can leave a choice.

use std::collections::{BTreeMap, BTreeSet};

use super::starts::agree;
use super::translation::Translation;
use crate::automata::minimize::classes;
use crate::diagnostic::text::{is_bare, nearest, quoted};
use crate::diagnostic::{Answers, Diagnostic, Kind, Trace};
use crate::model::{Chart, Origin, StateId};
use crate::settings::{Budget, Budgeted};

/// Where an author sends an old state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// To the state that its author gave this name.
    State(String),
    /// To the state that these events lead to. Unlike a generated name, that survives an edit.
    After(Trace),
    /// Nowhere: its snapshots are refused.
    Refuse,
}

/// What an author says about one rule of the new system.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RuleMapping {
    /// It is here in every snapshot.
    All(Target),
    /// Where some of its old states go. The others are inferred.
    States(Vec<(String, Target)>),
}

/// What a name in an entry stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Named {
    /// One state of the chart.
    Exactly(StateId),
    /// A written state of a statechart.
    Active(usize),
}

pub(super) struct Targets<'a> {
    old: &'a Chart,
    new: &'a Chart,
    translation: &'a Translation,
    /// Each with its old name. `None` refuses.
    entries: Vec<(&'a str, Named, Option<Named>)>,
    /// For each old state, the entries that it is under.
    covering: Vec<Vec<usize>>,
    /// The new combinations in which a written state is active, once they are needed.
    holders: BTreeMap<usize, Vec<StateId>>,
    classes: Option<Vec<usize>>,
    budget: Budget,
}

impl<'a> Targets<'a> {
    pub(super) fn new(
        old: &'a Chart,
        new: &'a Chart,
        entries: &'a [(String, Target)],
        translation: &'a Translation,
    ) -> Result<Self, Diagnostic> {
        let covering = vec![Vec::new(); old.states.len()];
        let budget = Budget::for_comparing();
        let mut this = Self {
            old,
            new,
            translation,
            entries: Vec::new(),
            covering,
            holders: BTreeMap::new(),
            classes: None,
            budget,
        };
        let mut seen = BTreeSet::new();
        for (name, to) in entries {
            let to = match to {
                Target::State(name) => Some(named_target(new, name)?),
                Target::After(run) => Some(Named::Exactly(after(new, run)?)),
                Target::Refuse => None,
            };
            let from = find(old, "the lock file", name)?;
            if !seen.insert(name) {
                return Err(Diagnostic::new(Kind::Migration, format!("state {} is mapped twice", quoted(name)))
                    .with_help("keep one"));
            }
            match from {
                Named::Exactly(state) => this.covering[state.index()].push(this.entries.len()),
                Named::Active(written) => {
                    this.budget.spend(Budget::LOOKUP * old.states.len())?;
                    for state in old.states().filter(|&state| old.is_in(state, written)) {
                        this.covering[state.index()].push(this.entries.len());
                    }
                }
            }
            this.entries.push((name, from, to));
        }
        Ok(this)
    }

    pub(super) fn covers(&self, state: StateId) -> bool {
        !self.covering[state.index()].is_empty()
    }

    /// The new state for one that is covered, or `None` to refuse it. An entry for a state outranks those
    /// for the states around it. Those for different regions all apply.
    pub(super) fn target(&mut self, state: StateId) -> Result<Option<StateId>, Diagnostic> {
        let all: Vec<_> = self.covering[state.index()].iter().map(|&entry| self.entries[entry]).collect();
        self.budget.spend(4 * all.len() * all.len())?;
        let outranks = |inner: Named, outer: Named| match (inner, outer, &self.old.origin) {
            (Named::Active(inner), Named::Active(outer), Origin::Statechart(statechart)) => {
                statechart.hierarchy.is_inside(inner, outer)
            }
            (inner, outer, _) => inner != outer && matches!(inner, Named::Exactly(_)),
        };
        let ruling: Vec<_> =
            all.iter().filter(|(_, from, _)| !all.iter().any(|&(_, other, _)| outranks(other, *from))).collect();
        let Some(wanted) = ruling.iter().map(|(_, _, to)| *to).collect::<Option<Vec<Named>>>() else { return Ok(None) };
        let name = quoted(ruling[0].0);
        let saved = quoted(self.old.state_name(state));
        match self.fitting(state, &wanted)?[..] {
            [only] => Ok(Some(only)),
            [] => Err(Diagnostic::new(
                Kind::Migration,
                format!("no run of this policy is ever where the entries send {saved}"),
            )
            .with_help(format!("correct the entry for {name}, or give this combination one of its own, in quotes"))),
            [one, other, ..] => {
                Err(Diagnostic::new(Kind::Migration, format!("the entry for {name} does not say where {saved} goes"))
                    .with_note(format!(
                        "it could be {} or {}, which behave differently",
                        quoted(self.new.state_name(one)),
                        quoted(self.new.state_name(other))
                    ))
                    .with_help("name one of those in quotes, or write `after(event, ..)` for where those events lead"))
            }
        }
    }

    /// The one new state in which the same innermost states are active, if there is one.
    pub(super) fn namesake(&mut self, state: StateId) -> Budgeted<Option<StateId>> {
        let Some(wanted) =
            self.old.active(state).iter().map(|name| written(self.new, name)).collect::<Option<Vec<Named>>>()
        else {
            return Ok(None);
        };
        Ok(if let [only] = self.fitting(state, &wanted)?[..] { Some(only) } else { None })
    }

    /// The new states that are all of `wanted`, and keep what they can of the old one's other states and
    /// variables. Of several that behave alike, only the first.
    fn fitting(&mut self, state: StateId, wanted: &[Named]) -> Budgeted<Vec<StateId>> {
        let old = self.old;
        let new = self.new;
        let mut fitting = match wanted[0] {
            Named::Exactly(only) => vec![only],
            Named::Active(written) => self
                .holders
                .entry(written)
                .or_insert_with(|| new.states().filter(|&it| new.is_in(it, written)).collect())
                .clone(),
        };
        let is = |it: StateId, named: Named| match named {
            Named::Exactly(only) => it == only,
            Named::Active(written) => new.is_in(it, written),
        };
        self.budget.spend(Budget::LOOKUP * (1 + fitting.len()))?;
        fitting.retain(|&it| wanted.iter().all(|&named| is(it, named)));
        if !matches!(wanted[0], Named::Exactly(_)) {
            fitting.retain(|&it| self.can_stand_for(it, state));
        }
        let mut prefer = |keeps: &dyn Fn(StateId) -> bool| {
            let keeping: Vec<StateId> = fitting.iter().copied().filter(|&it| keeps(it)).collect();
            if !keeping.is_empty() {
                fitting = keeping;
            }
        };
        for kept in old.active(state).iter().filter_map(|name| written(new, name)) {
            prefer(&|it| is(it, kept));
        }
        if let (Origin::Statechart(before), Origin::Statechart(now)) = (&old.origin, &new.origin) {
            for (variable, value) in before.variables().iter().zip(before.values(state)) {
                if let Ok(at) = now.variables().binary_search_by(|it| it.name.cmp(&variable.name)) {
                    prefer(&|it| {
                        now.variables()[at].spell(now.values(it)[at]) == variable.spell(*value)
                            || variable.words.is_empty() && now.values(it)[at] == *value
                    });
                }
            }
            prefer(&|it| new.state_name(it) == old.state_name(state));
        }
        if fitting.len() > 1 {
            let classes =
                if let Some(classes) = self.classes.take() { classes } else { classes(new, &mut self.budget)? };
            let first = fitting[0];
            fitting.retain(|&it| it == first || classes[it.index()] != classes[first.index()]);
            self.classes = Some(classes);
        }
        Ok(fitting)
    }

    /// Naming a state changes no parameter, loses or invents no kept event, and leaves no call waiting.
    fn can_stand_for(&self, target: StateId, state: StateId) -> bool {
        let (old, new) = (self.old, self.new);
        let params = |chart: &Chart, state: StateId| {
            let params = chart.variables().iter().zip(chart.values(state)).filter(|(it, _)| it.is_param());
            params.map(|(it, &value)| (it.name.clone(), it.spell(value))).collect::<Vec<_>>()
        };
        let kept = old.kept(state).iter().map(|&event| old.event_name(event));
        let kept = kept.filter_map(|name| self.translation.new_name(name));
        let own = params(new, target);
        agree(&own, &params(old, state))
            && agree(&own, &self.translation.params)
            && kept.eq(new.kept(target).iter().map(|&event| new.event_name(event)))
            && (old.is_calling(state) || !new.is_calling(target))
    }
}

fn written(chart: &Chart, name: &str) -> Option<Named> {
    chart.find_written(name).map(|found| match chart.origin {
        Origin::Generated | Origin::Authored => Named::Exactly(StateId::new(found)),
        Origin::Statechart(_) => Named::Active(found),
    })
}

fn find(chart: &Chart, owner: &str, name: &str) -> Result<Named, Diagnostic> {
    written(chart, name).or_else(|| chart.find_state(name).map(Named::Exactly)).ok_or_else(|| {
        let help = match nearest(name, chart.written_states()).filter(|_| chart.has_authored_states()) {
            Some(meant) => format!("did you mean {}?", quoted(meant)),
            None => "write `old => new` with the names that `policy show` prints, not the enum's variants".to_owned(),
        };
        Diagnostic::new(Kind::Migration, format!("{owner} has no state {}", quoted(name))).with_help(help)
    })
}

/// A number could stand for another state after the next edit, and nothing would tell.
fn named_target(chart: &Chart, name: &str) -> Result<Named, Diagnostic> {
    match find(chart, "this policy", name)? {
        Named::Exactly(state) if !chart.has_authored_states() => {
            let message = format!("the numbered state {} is no target, for any edit may renumber it", quoted(name));
            let help =
                format!("write this in its place, which is how a run gets there today:\n  {}", way_to(chart, state)?);
            Err(Diagnostic::new(Kind::Migration, message).with_help(help))
        }
        named => Ok(named),
    }
}

/// The `after(..)` of a shortest run to `state`.
pub(super) fn way_to(chart: &Chart, state: StateId) -> Budgeted<String> {
    let run = chart.spell(&chart.letters(&chart.shortest_traces().steps_to(state)), &mut Budget::for_warning())?;
    let step = |(event, answers): (&String, &Answers)| {
        let answers: Vec<String> =
            answers.iter().map(|(guard, holds)| format!("{} = {holds}", rust_token(guard))).collect();
        if answers.is_empty() { rust_token(event) } else { format!("{}({})", rust_token(event), answers.join(", ")) }
    };
    Ok(format!("after({})", run.events.iter().zip(&run.answers).map(step).collect::<Vec<_>>().join(", ")))
}

fn after(chart: &Chart, run: &Trace) -> Result<StateId, Diagnostic> {
    if !chart.has_fixed_start() {
        return Err(Diagnostic::new(Kind::Migration, "an `after(..)` does not say in which way this policy starts")
            .with_help("name the state, or one of its combinations in quotes"));
    }
    let mut state = chart.start;
    for (at, (name, answers)) in run.events.iter().zip(&run.answers).enumerate() {
        let failure = |message: String, help: &str| {
            let trace =
                Trace { events: run.events[..=at].to_vec(), answers: run.answers[..=at].to_vec(), ..Trace::default() };
            Diagnostic::new(Kind::Migration, message).with_trace(trace).with_help(help)
        };
        if let Some((guard, _)) = answers.iter().find(|(guard, _)| !chart.guards.contains(guard)) {
            return Err(failure(
                format!("this policy has no guard {}", quoted(guard)),
                "correct the name, or remove it",
            ));
        }
        let mut ask =
            |guard: usize| answers.iter().find(|(name, _)| *name == chart.guards[guard]).map(|&(_, holds)| holds);
        state = match chart.find_event(name).map_or(Ok(None), |event| chart.pick(state, event, &mut ask)) {
            Ok(Some(step)) => step.target,
            Ok(None) => {
                let help = "list the events of a run that this policy handles, from its start";
                return Err(failure(format!("this policy refuses the {} in an `after(..)`", quoted(name)), help));
            }
            Err(guard) => {
                let guard = &chart.guards[guard];
                let event = rust_token(name);
                let help = format!("give its answer, as in `{event}({} = true)`", rust_token(guard));
                return Err(failure(
                    format!("the {} in an `after(..)` asks the guard {}", quoted(name), quoted(guard)),
                    &help,
                ));
            }
        };
    }
    Ok(state)
}

/// A name as `migrate(..)` reads it. One that is no identifier, or that would be a keyword there, is a Rust string.
#[must_use]
pub fn rust_token(name: &str) -> String {
    if is_bare(name) && !matches!(name, "_" | "refuse") { name.to_owned() } else { format!("{name:?}") }
}
