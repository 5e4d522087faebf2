//! The names of warnings.

use std::fmt;

/// A kind of warning, as `allow(..)` and `deny(..)` name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Lint {
    /// An event that a rule or a `refuse` row guards looks like a typo, so the one that was meant goes unguarded.
    MisspelledEvent,
    /// A state is named once, and is close to another state's name. It is only a warning where both may be meant.
    MisspelledState,
    /// No run keeps proposing actions or comes to an end.
    NoProgress,
    /// A `not(...)` excludes events that the rest of the policy names.
    NotAlphabet,
    /// A `not(...)` around single events, where `except(...)` was probably meant.
    NotSingleEvent,
    /// A `from any` row, or one further out, handles an event in a state that has `on else refuse`.
    OverriddenRefusal,
    /// Nothing can be accepted any more from a reachable state.
    TrapState,
    /// A migration maps a state whose histories proposed other actions, or end in several named states.
    UncertainMigration,
    /// No step proposes an action, or it stands before the first event.
    UnusedAction,
    /// Nothing uses a `let` fragment.
    UnusedFragment,
    // New variants go last, since the order and the numbers of these are public.
    /// A macro call derives serde's traits, so compact formats store numbers that an edit changes.
    DerivedSerde,
    /// No run handles an event.
    NeverHandled,
    /// A row's own action takes the place of its target state's.
    OverriddenAction,
    /// A migration merges states that behaved differently, or maps a state away from its namesake.
    SurprisingMigration,
    /// A name looks like a slip, a pattern or a keyword.
    SuspiciousName,
    /// An assertion holds only because what it is about never happens.
    VacuousAssertion,
    /// A history enters a state again, and so starts its timer afresh.
    RestartedTimer,
    /// A guard is asked after an action of the same step, which has not been carried out yet.
    StaleGuard,
    /// No run enters a state of a statechart.
    UnreachableState,
    /// An assertion rests on a step that a contract can block.
    BlockableStep,
    /// An assertion rests on a step that a fallible action can hold up.
    FallibleStep,
    /// A rule's `else` makes it refuse other rules' events in a state that has no `else`.
    PartialElse,
    /// An action is one of several choices, and no event chooses it. It is only a warning where `|` or `*` causes it.
    PrematureAction,
    /// One run proposes an `act` twice that has no loop around it. It is only a warning where `|`, `*` or `+` causes it.
    RepeatedAction,
    /// A `goto` from a region to a state inside it leaves all the other regions too.
    RestartedRegion,
    /// Only the `guards` line names a guard.
    UnusedGuard,
}

impl Lint {
    /// Every lint, by name.
    pub const ALL: &'static [Self] = &[
        Self::BlockableStep,
        Self::DerivedSerde,
        Self::FallibleStep,
        Self::MisspelledEvent,
        Self::MisspelledState,
        Self::NeverHandled,
        Self::NoProgress,
        Self::NotAlphabet,
        Self::NotSingleEvent,
        Self::OverriddenAction,
        Self::OverriddenRefusal,
        Self::PartialElse,
        Self::PrematureAction,
        Self::RepeatedAction,
        Self::RestartedRegion,
        Self::RestartedTimer,
        Self::StaleGuard,
        Self::SurprisingMigration,
        Self::SuspiciousName,
        Self::TrapState,
        Self::UncertainMigration,
        Self::UnreachableState,
        Self::UnusedAction,
        Self::UnusedFragment,
        Self::UnusedGuard,
        Self::VacuousAssertion,
    ];

    /// The name, such as `no_progress`.
    #[must_use]
    pub const fn name(self) -> &'static str {
        match self {
            Self::BlockableStep => "blockable_step",
            Self::DerivedSerde => "derived_serde",
            Self::FallibleStep => "fallible_step",
            Self::MisspelledEvent => "misspelled_event",
            Self::MisspelledState => "misspelled_state",
            Self::NoProgress => "no_progress",
            Self::NotAlphabet => "not_alphabet",
            Self::NotSingleEvent => "not_single_event",
            Self::OverriddenRefusal => "overridden_refusal",
            Self::TrapState => "trap_state",
            Self::UncertainMigration => "uncertain_migration",
            Self::UnusedAction => "unused_action",
            Self::UnusedFragment => "unused_fragment",
            Self::RestartedTimer => "restarted_timer",
            Self::StaleGuard => "stale_guard",
            Self::UnreachableState => "unreachable_state",
            Self::NeverHandled => "never_handled",
            Self::OverriddenAction => "overridden_action",
            Self::SurprisingMigration => "surprising_migration",
            Self::SuspiciousName => "suspicious_name",
            Self::VacuousAssertion => "vacuous_assertion",
            Self::PartialElse => "partial_else",
            Self::PrematureAction => "premature_action",
            Self::RepeatedAction => "repeated_action",
            Self::RestartedRegion => "restarted_region",
            Self::UnusedGuard => "unused_guard",
        }
    }

    /// Whether it marks a wrong result, and so rejects a policy that does not allow it. A warning would protect
    /// nobody, since Cargo shows none for a dependency.
    #[must_use]
    pub const fn is_error_by_default(self) -> bool {
        matches!(
            self,
            Self::BlockableStep
                | Self::DerivedSerde
                | Self::FallibleStep
                | Self::MisspelledEvent
                | Self::MisspelledState
                | Self::NotSingleEvent
                | Self::OverriddenAction
                | Self::OverriddenRefusal
                | Self::PartialElse
                | Self::PrematureAction
                | Self::RepeatedAction
                | Self::RestartedTimer
                | Self::StaleGuard
                | Self::SurprisingMigration
                | Self::SuspiciousName
                | Self::UncertainMigration
                | Self::VacuousAssertion
        )
    }

    /// The lint of that name.
    #[must_use]
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|lint| lint.name() == name)
    }
}

impl fmt::Display for Lint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
