//! The record of one step, for audit logs.

use core::fmt;

use crate::symbol::Quoted;
use crate::{Blocked, Certificate, Definition, Fingerprint, Outcome, Refusal, Symbol, Unhandled, Violation};

/// What a machine did with one event, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use = "a decision may be a refusal"]
#[non_exhaustive]
pub struct Decision<'a, P: Definition> {
    /// The event, or the name that is no event.
    pub event: Input<'a, P::Event>,
    /// Whether the machine moved, and if not, why.
    pub status: Status,
    /// Whether there is an action to carry out.
    pub verdict: Verdict,
    /// The action to carry out. A blocked action is not here.
    pub action: Option<P::Action>,
    /// The state before.
    pub before: P::State,
    /// The state after. It is `before` unless the event was handled.
    pub after: P::State,
    /// The same in words.
    pub reason: Reason<'a, P>,
    /// What the contracts said, if one lists the action.
    pub outcome: Option<Outcome<P::Contract>>,
    /// What the build proved of the policy.
    pub certificate: &'static Certificate,
    /// The policy that decided.
    pub fingerprint: &'static Fingerprint,
}

/// What a machine was asked about. `Display` is the name, with nothing escaped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input<'a, E> {
    /// An event of the policy.
    Event(E),
    /// A name that is no event of the policy.
    Unknown(&'a str),
}

impl<'a, E: Symbol> Input<'a, E> {
    /// The name.
    #[must_use]
    pub fn name(self) -> &'a str {
        match self {
            Self::Event(event) => event.name(),
            Self::Unknown(name) => name,
        }
    }
}

impl<E: Symbol> fmt::Display for Input<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

crate::symbol::named_enum! {
    /// Whether a machine moved, and if not, why.
    #[non_exhaustive]
    Status {
        /// The event was handled.
        Handled = "handled",
        /// The state does not handle the event.
        Refused = "refused",
        /// The name is no event of the policy.
        UnknownEvent = "unknown_event",
        /// A contract blocks the action.
        Blocked = "blocked",
    }
}

crate::symbol::named_enum! {
    /// Whether there is an action to carry out.
    Verdict {
        /// There is.
        Act = "act",
        /// There is none. The event may have been handled all the same: see [`Status`].
        Abstain = "abstain",
    }
}

/// A decision in words, through `Display`. Control characters in names are escaped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reason<'a, P: Definition>(Why<'a, P>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Why<'a, P: Definition> {
    Proposed(P::Action),
    NoAction,
    NotHandled(Input<'a, P::Event>, P::State),
    Blocked(Blocked<P>),
    NotByName(P::Event),
}

impl<P: Definition> fmt::Display for Reason<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Why::Proposed(action) => write!(f, "action {} proposed", Quoted(action.name())),
            Why::NoAction => f.write_str("no action marked on current state"),
            Why::NotByName(event) => {
                write!(f, "only the program may send event {}; nothing proposed", Quoted(event.name()))
            }
            &Why::NotHandled(Input::Event(event), state) => {
                write!(f, "{}; nothing proposed", Unhandled::<P> { state, event })
            }
            Why::NotHandled(Input::Unknown(name), state) => {
                write!(f, "event {} is not handled in state {}; nothing proposed", Quoted(name), Quoted(state.name()))
            }
            Why::Blocked(blocked) => write!(f, "{blocked}; nothing proposed"),
        }
    }
}

impl<P: Definition> fmt::Debug for Reason<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Reason({self})")
    }
}

impl<'a, P: Definition> Decision<'a, P> {
    /// Whether the event was handled, with an action or without.
    #[must_use]
    pub fn is_handled(&self) -> bool {
        self.status == Status::Handled
    }

    /// The rules that refused the event, by name.
    pub fn rules(&self) -> impl Iterator<Item = P::Rule> + Clone + use<P> {
        let event = if let Why::NotHandled(Input::Event(event), _) = self.reason.0 { Some(event) } else { None };
        let state = self.before;
        event.into_iter().flat_map(move |event| Unhandled::<P> { state, event }.rules())
    }

    /// Every violated clause, whether or not it blocked.
    pub fn violations(&self) -> impl Iterator<Item = &'static Violation> + Clone + use<P> {
        self.outcome.into_iter().flat_map(|outcome| outcome.violations())
    }

    /// The contracts' `LOG` messages.
    pub fn logs(&self) -> impl Iterator<Item = &'static str> + Clone + use<P> {
        self.outcome.into_iter().flat_map(|outcome| outcome.logs())
    }

    pub(crate) fn handled(
        event: P::Event,
        action: Option<P::Action>,
        outcome: Option<Outcome<P::Contract>>,
        before: P::State,
        after: P::State,
    ) -> Self {
        let (verdict, why) =
            action.map_or((Verdict::Abstain, Why::NoAction), |action| (Verdict::Act, Why::Proposed(action)));
        Self { verdict, action, after, outcome, ..Self::unmoved(Input::Event(event), Status::Handled, before, why) }
    }

    pub(crate) fn refused(refusal: Refusal<P>) -> Self {
        match refusal {
            Refusal::Unhandled(Unhandled { state, event }) => {
                let event = Input::Event(event);
                Self::unmoved(event, Status::Refused, state, Why::NotHandled(event, state))
            }
            Refusal::Blocked(blocked @ Blocked { state, event, outcome, .. }) => {
                let unmoved = Self::unmoved(Input::Event(event), Status::Blocked, state, Why::Blocked(blocked));
                Self { outcome: Some(outcome), ..unmoved }
            }
        }
    }

    pub(crate) fn not_by_name(event: P::Event, state: P::State) -> Self {
        Self::unmoved(Input::Event(event), Status::Refused, state, Why::NotByName(event))
    }

    pub(crate) fn unknown(name: &'a str, state: P::State) -> Self {
        let event = Input::Unknown(name);
        Self::unmoved(event, Status::UnknownEvent, state, Why::NotHandled(event, state))
    }

    fn unmoved(event: Input<'a, P::Event>, status: Status, state: P::State, why: Why<'a, P>) -> Self {
        Self {
            event,
            status,
            verdict: Verdict::Abstain,
            action: None,
            before: state,
            after: state,
            reason: Reason(why),
            outcome: None,
            certificate: P::CERTIFICATE,
            fingerprint: P::FINGERPRINT,
        }
    }
}

impl<P: Definition> DecisionRecord for Decision<'_, P> {
    type Action = P::Action;

    fn status(&self) -> Status {
        self.status
    }

    fn actions(&self) -> impl Iterator<Item = P::Action> {
        self.action.into_iter()
    }

    fn reason(&self) -> impl fmt::Display {
        self.reason
    }
}

/// What the `Decision` of every kind of machine says.
pub trait DecisionRecord: fmt::Debug {
    /// The generated `Action`.
    type Action: Symbol;

    /// Whether the machine moved, and if not, why.
    fn status(&self) -> Status;

    /// The actions to carry out. There are none unless the event was handled.
    fn actions(&self) -> impl Iterator<Item = Self::Action>;

    /// The same in words.
    fn reason(&self) -> impl fmt::Display;
}
