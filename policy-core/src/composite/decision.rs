//! The record of one step of a composite machine, for audit logs.

use core::fmt;

use super::machine::MachineOf;
use super::{Actions, Composite, Refusal};
use crate::__private::Backend;
use crate::__private::answers::Answers;
use crate::symbol::Quoted;
use crate::{Certificate, DecisionRecord, Fingerprint, Input, Outcome, Owned, Status, Symbol, Verdict, Violation};

/// What a machine did with one event, and why.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use = "a decision may be a refusal"]
#[non_exhaustive]
pub struct Decision<'a, P: Composite, Access = Owned> {
    /// The event, or the name that is no event.
    pub event: Input<'a, P::Event>,
    /// Whether the machine moved, and if not, why.
    pub status: Status,
    /// Whether there is an action to carry out.
    pub verdict: Verdict,
    /// The actions to carry out. There are none unless the event was handled.
    pub actions: Actions<P>,
    /// The machine before.
    pub before: MachineOf<P, Access>,
    /// The machine after. It is `before` unless the event was handled.
    pub after: MachineOf<P, Access>,
    /// The same in words.
    pub reason: Reason<'a, P>,
    /// What the contracts said, if one lists any of the actions.
    pub outcome: Option<Outcome<P::Contract>>,
    /// What the build proved of the policy.
    pub certificate: &'static Certificate,
    /// The policy that decided.
    pub fingerprint: &'static Fingerprint,
    pub(super) answers: P::Asked,
}

/// A decision in words, through `Display`. Control characters in names are escaped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reason<'a, P: Composite>(Why<'a, P>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Why<'a, P: Composite> {
    Proposed(Actions<P>),
    Refused(Refusal<P>),
    NotByName(P::Event),
    Unknown(&'a str),
}

impl<P: Composite> fmt::Display for Reason<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Why::Proposed(actions) if actions.is_empty() => f.write_str("handled; nothing proposed"),
            Why::Proposed(actions) => {
                f.write_str(if actions.iter().count() == 1 { "action" } else { "actions" })?;
                let lead = |at: usize| if at == 0 { " " } else { ", " };
                actions
                    .iter()
                    .enumerate()
                    .try_for_each(|(at, action)| write!(f, "{}{}", lead(at), Quoted(action.name())))?;
                f.write_str(" proposed")
            }
            Why::Refused(refusal) => write!(f, "{refusal}; nothing proposed"),
            Why::NotByName(event) => {
                write!(f, "only the program may send event {}; nothing proposed", Quoted(event.name()))
            }
            Why::Unknown(name) => write!(f, "there is no event {}; nothing proposed", Quoted(name)),
        }
    }
}

impl<P: Composite> fmt::Debug for Reason<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Reason({self})")
    }
}

impl<'a, P: Composite, Access> Decision<'a, P, Access> {
    /// Whether the event was handled, with actions or without.
    #[must_use]
    pub fn is_handled(&self) -> bool {
        self.status == Status::Handled
    }

    /// The rules of a system that refused the event, by name.
    pub fn rules(&self) -> impl Iterator<Item = P::Rule> + Clone + use<P, Access> {
        let refusal = if let Why::Refused(refusal) = self.reason.0 { Some(refusal) } else { None };
        refusal.into_iter().flat_map(|refusal| refusal.rules())
    }

    /// The guards that the step asked, by name, each with its answer.
    pub fn guards(&self) -> impl Iterator<Item = (P::Guard, bool)> + Clone + use<P, Access> {
        let answers = self.answers;
        P::Guard::ALL.iter().filter_map(move |&guard| Some((guard, answers.get(guard)?)))
    }

    /// Every violated clause, whether or not it blocked.
    pub fn violations(&self) -> impl Iterator<Item = &'static Violation> + Clone + use<P, Access> {
        self.outcome.into_iter().flat_map(|outcome| outcome.violations())
    }

    /// The contracts' `LOG` messages.
    pub fn logs(&self) -> impl Iterator<Item = &'static str> + Clone + use<P, Access> {
        self.outcome.into_iter().flat_map(|outcome| outcome.logs())
    }

    pub(super) fn handled(
        event: P::Event,
        actions: Actions<P>,
        outcome: Option<Outcome<P::Contract>>,
        [before, after]: [MachineOf<P, Access>; 2],
    ) -> Self {
        let verdict = if actions.is_empty() { Verdict::Abstain } else { Verdict::Act };
        Self {
            verdict,
            actions,
            after,
            outcome,
            ..Self::new(Input::Event(event), Status::Handled, before, Why::Proposed(actions))
        }
    }

    pub(super) fn refused(event: P::Event, refusal: Refusal<P>, machine: MachineOf<P, Access>) -> Self {
        let status = if matches!(refusal, Refusal::Blocked(_)) { Status::Blocked } else { Status::Refused };
        Self { outcome: refusal.outcome(), ..Self::new(Input::Event(event), status, machine, Why::Refused(refusal)) }
    }

    pub(super) fn not_by_name(event: P::Event, machine: MachineOf<P, Access>) -> Self {
        Self::new(Input::Event(event), Status::Refused, machine, Why::NotByName(event))
    }

    pub(super) fn unknown(name: &'a str, machine: MachineOf<P, Access>) -> Self {
        Self::new(Input::Unknown(name), Status::UnknownEvent, machine, Why::Unknown(name))
    }

    fn new(event: Input<'a, P::Event>, status: Status, machine: MachineOf<P, Access>, why: Why<'a, P>) -> Self {
        Self {
            event,
            status,
            verdict: Verdict::Abstain,
            actions: Actions { list: P::Backend::NO_ACTIONS },
            before: machine.clone(),
            after: machine,
            reason: Reason(why),
            outcome: None,
            certificate: P::CERTIFICATE,
            fingerprint: P::FINGERPRINT,
            answers: P::Asked::NONE,
        }
    }
}

impl<P: Composite, Access: fmt::Debug> DecisionRecord for Decision<'_, P, Access> {
    type Action = P::Action;

    fn status(&self) -> Status {
        self.status
    }

    fn actions(&self) -> impl Iterator<Item = P::Action> {
        self.actions
    }

    fn reason(&self) -> impl fmt::Display {
        self.reason
    }
}
