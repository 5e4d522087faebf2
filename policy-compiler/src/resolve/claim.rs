//! What an assertion claims, with its names looked up.

use std::time::Duration;

use super::monitor::{Letters, Monitor};
use super::risks::Risks;
use super::scope::Scope;
use super::vocabulary::Vocabulary;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::condition::{Condition, StateRef};
use crate::model::{EventId, Sender};
use crate::syntax::name::Name;
use crate::syntax::term::Term;
use crate::syntax::tree;

#[derive(Clone)]
pub(crate) enum Claim {
    Safety(Monitor),
    Reachable(Reachable),
    Handles(Vec<EventId>, Condition),
    Always(Condition),
    OnlyIf(Letters, Condition),
    Ensures(Letters, Condition),
    Obligation(Monitor),
    Window(Window),
    // The prover makes up the rest, to find out why a claim holds.
    /// No run has both X and Y. The counterexample breaks the window, or else is the one that comes closest.
    Worst(Window),
    /// In each step, Z follows every Y, and nothing else in that step is restricted.
    Lifted(Monitor),
    /// The condition is false in every state, whatever the guards answer.
    Nowhere(Condition),
    /// The claim holds even when the steps at risk cannot be counted on.
    Despite(Box<Claim>, Risks),
}

/// `leads to` or `never .. after`, with `within`.
#[derive(Clone)]
pub(crate) struct Window {
    pub(crate) monitor: Monitor,
    /// `None` is the loosest that there could be.
    pub(crate) limit: Option<Duration>,
}

impl Window {
    fn projected(&self, events: &[EventId]) -> Self {
        Self { monitor: self.monitor.projected(events), limit: self.limit }
    }
}

#[derive(Clone)]
pub(crate) struct Reachable {
    pub(crate) letters: Letters,
    /// What a state must meet to be a goal itself.
    pub(crate) condition: Option<Condition>,
    /// For each event, whether the way there may use it. `None` is all.
    pub(crate) by: Option<Vec<bool>>,
    pub(crate) when: Option<Condition>,
}

impl Claim {
    pub(crate) fn new(claim: &tree::Claim, vocabulary: &Vocabulary, scope: &Scope<'_>) -> Result<Self, Diagnostic> {
        let optional = |term: &Option<Term>| term.as_ref().map(|term| scope.condition(term)).transpose();
        Ok(match claim {
            tree::Claim::Safety(safety) if safety.within.is_some() => {
                Self::Window(Window { monitor: Monitor::new(safety, vocabulary), limit: safety.within })
            }
            tree::Claim::Safety(safety) if safety.relation.is_obligation() => {
                Self::Obligation(Monitor::new(safety, vocabulary))
            }
            tree::Claim::Safety(safety) => Self::Safety(Monitor::new(safety, vocabulary)),
            tree::Claim::Reachable { letters, conditions, by, when } => Self::Reachable(Reachable {
                letters: Letters::of(letters, vocabulary),
                condition: any_of(conditions, scope)?,
                by: by.as_ref().map(|names| event_set(names, vocabulary)),
                when: optional(when)?,
            }),
            tree::Claim::Handles { events, when } => {
                if let Some(name) = events.iter().find(|name| vocabulary.is_follow_up(vocabulary.event(name))) {
                    return Err(Diagnostic::new(
                        Kind::Name,
                        "an outcome is always handled, or the policy does not build",
                    )
                    .at(name.span.clone())
                    .with_help("remove it here"));
                }
                let events = events.iter().map(|name| vocabulary.event(name)).collect();
                Self::Handles(events, optional(when)?.unwrap_or(Condition::Always(true)))
            }
            tree::Claim::Always(term) => {
                let condition = scope.condition(term)?;
                if condition.has_guard() {
                    return Err(Diagnostic::new(
                        Kind::Name,
                        "`always` is about the time between steps, when no guard is asked",
                    )
                    .at(term.span.clone())
                    .with_help("to tie a step to a guard, write `X only if guard(name)`"));
                }
                Self::Always(condition)
            }
            tree::Claim::OnlyIf(x, term) => Self::OnlyIf(Letters::of(x, vocabulary), scope.condition(term)?),
            tree::Claim::Ensures(x, term) => Self::Ensures(Letters::of(x, vocabulary), scope.condition(term)?),
        })
    }

    /// Whether it says that something can still happen.
    pub(crate) fn asks_for_a_way(&self) -> bool {
        matches!(self, Self::Reachable(_) | Self::Obligation(_))
    }

    /// Whether a sequence of steps is all that it takes to break it.
    pub(crate) fn is_about_order_alone(&self) -> bool {
        !self.asks_for_a_way() && !matches!(self, Self::Window(_) | Self::Worst(_) | Self::Despite(..))
    }

    /// The sets of letters that it names.
    pub(crate) fn letters(&self) -> Vec<&Letters> {
        match self {
            Self::Safety(Monitor { x, y, z, .. })
            | Self::Obligation(Monitor { x, y, z, .. })
            | Self::Lifted(Monitor { x, y, z, .. }) => vec![x, y, z],
            Self::Window(Window { monitor, .. }) | Self::Worst(Window { monitor, .. }) => {
                vec![&monitor.x, &monitor.y, &monitor.z]
            }
            Self::Reachable(Reachable { letters, .. }) | Self::OnlyIf(letters, _) | Self::Ensures(letters, _) => {
                vec![letters]
            }
            Self::Handles(..) | Self::Always(_) | Self::Nowhere(_) => Vec::new(),
            Self::Despite(claim, _) => claim.letters(),
        }
    }

    /// The states that it names.
    pub(crate) fn state_refs(&self) -> Vec<StateRef> {
        let mut state_refs = Vec::new();
        let mut pending = match self {
            Self::Reachable(Reachable { condition, when, .. }) => condition.iter().chain(when).collect(),
            Self::Handles(_, it)
            | Self::Always(it)
            | Self::Nowhere(it)
            | Self::OnlyIf(_, it)
            | Self::Ensures(_, it) => vec![it],
            Self::Safety(_) | Self::Obligation(_) | Self::Window(_) | Self::Worst(_) | Self::Lifted(_) => Vec::new(),
            Self::Despite(claim, _) => return claim.state_refs(),
        };
        while let Some(condition) = pending.pop() {
            pending.extend(condition.parts());
            if let Condition::In(state_ref) = condition {
                state_refs.push(*state_ref);
            }
        }
        state_refs
    }

    /// This claim for a chart that has only `events`, which include all that it names.
    pub(crate) fn projected(&self, events: &[EventId]) -> Self {
        match self {
            Self::Safety(monitor) => Self::Safety(monitor.projected(events)),
            Self::Obligation(monitor) => Self::Obligation(monitor.projected(events)),
            Self::Window(window) => Self::Window(window.projected(events)),
            Self::Worst(window) => Self::Worst(window.projected(events)),
            Self::Lifted(monitor) => Self::Lifted(monitor.projected(events)),
            Self::Reachable(Reachable { letters, condition, by, when }) => Self::Reachable(Reachable {
                letters: letters.projected(events),
                condition: condition.clone(),
                by: by.as_ref().map(|by| events.iter().map(|event| by[event.index()]).collect()),
                when: when.clone(),
            }),
            Self::Handles(own, when) => Self::Handles(
                own.iter().map(|own| EventId::new(events.partition_point(|event| event < own))).collect(),
                when.clone(),
            ),
            Self::Despite(claim, risks) => Self::Despite(Box::new(claim.projected(events)), risks.projected(events)),
            Self::Always(condition) => Self::Always(condition.clone()),
            Self::Nowhere(condition) => Self::Nowhere(condition.clone()),
            Self::OnlyIf(x, condition) => Self::OnlyIf(x.projected(events), condition.clone()),
            Self::Ensures(x, condition) => Self::Ensures(x.projected(events), condition.clone()),
        }
    }
}

fn any_of(terms: &[Term], scope: &Scope<'_>) -> Result<Option<Condition>, Diagnostic> {
    let mut parts = terms.iter().map(|term| scope.condition(term)).collect::<Result<Vec<_>, _>>()?;
    Ok(if parts.len() > 1 { Some(Condition::Any(parts)) } else { parts.pop() })
}

/// Nothing can keep a call from returning or a kept event from being offered, so those need no listing. Listing some
/// outcomes of a call leaves out its others.
fn event_set(names: &[Name], vocabulary: &Vocabulary) -> Vec<bool> {
    let has_timers = vocabulary.senders.contains(&Sender::Timer);
    let (timers, listed): (Vec<&Name>, Vec<&Name>) = names.iter().partition(|it| has_timers && it.is_keyword("timers"));
    let listed: Vec<EventId> = listed.into_iter().map(|name| vocabulary.event(name)).collect();
    let mut is_narrowed = vec![false; vocabulary.actions.len()];
    for &event in &listed {
        if let Sender::Call(call) = vocabulary.sender(event) {
            is_narrowed[call.index()] = true;
        }
    }
    let is_implied = |sender: &Sender| match *sender {
        Sender::Program => false,
        Sender::Timer => !timers.is_empty(),
        Sender::Call(call) => !is_narrowed[call.index()],
        Sender::Queue(_) => true,
    };
    let mut set: Vec<bool> = vocabulary.senders.iter().map(is_implied).collect();
    for event in listed {
        set[event.index()] = true;
    }
    set
}
