//! The traits that [`policy!`](crate::policy!) implements.

use core::fmt::Debug;
use core::hash::Hash;

use crate::__private::{Tables, bit, carried, lookup};
use crate::{Certificate, Contract, EventSymbol, Fingerprint, NoContract, Symbol};

/// What every policy has, with a contract or without. Only [`policy!`](crate::policy!) implements
/// it, for the type `ThisPolicy`.
pub trait Definition: Tables + Copy + Eq + Hash + Debug + Send + Sync + 'static {
    /// The generated `State`.
    type State: PolicyState<Event = Self::Event, Action = Self::Action>;
    /// The generated `Event`.
    type Event: EventSymbol;
    /// The generated `Action`.
    type Action: Symbol;
    /// The generated `Rule`, or [`Nothing`](crate::Nothing) if the policy is not made of rules.
    type Rule: Symbol;
    /// The generated `ThisContract`, or [`NoContract`].
    type Contract: Contract;

    /// The state that a new machine is in.
    const START: Self::State;
    /// What the build measured and proved.
    const CERTIFICATE: &'static Certificate;
    /// What gives saved states their meaning.
    const FINGERPRINT: &'static Fingerprint;
}

/// A policy without a contract: the bound for code that steps any [`Machine`](crate::Machine).
///
/// ```
/// use policy_core::Policy;
///
/// fn accepts<P: Policy>(run: &[P::Event]) -> bool {
///     let mut machine = policy_core::Machine::<P>::new();
///     run.iter().all(|&event| machine.step(event).is_ok()) && machine.is_accepting()
/// }
///
/// policy_core::policy!("test(open) ; test(close)");
/// assert!(accepts::<ThisPolicy>(&[Event::Open, Event::Close]));
/// assert!(!accepts::<ThisPolicy>(&[Event::Open]));
/// ```
pub trait Policy: Definition<Contract = NoContract> {}

/// A policy with a contract: the bound for code that steps any [`GatedMachine`](crate::GatedMachine).
pub trait GatedPolicy: Definition {
    /// The trigger of the same name as `action`, if a contract lists it.
    #[inline]
    fn trigger(action: Self::Action) -> Option<<Self::Contract as Contract>::Trigger> {
        Self::trigger_of(action)
    }
}

/// The generated `State`, for generic code. The enum has these as `const fn`s of its own.
pub trait PolicyState: Symbol {
    /// The generated `Event`.
    type Event: Symbol;
    /// The generated `Action`.
    type Action: Symbol;
    #[doc(hidden)]
    type Policy: Definition<State = Self, Event = Self::Event, Action = Self::Action>;

    /// The state after `event`, or `None` if this one refuses it.
    #[inline]
    fn next(self, event: Self::Event) -> Option<Self> {
        lookup::<Self::Policy>(self.index(), event.index()).map(|(next, _)| next)
    }

    /// The action that this state carries.
    #[inline]
    fn action(self) -> Option<Self::Action> {
        carried::<Self::Policy>(self.index())
    }

    /// Whether a run may end here.
    #[inline]
    fn is_accepting(self) -> bool {
        bit(Self::Policy::ACCEPTING, self.index())
    }

    /// Whether this state handles no event, apart from ignored ones.
    #[inline]
    fn is_final(self) -> bool {
        bit(Self::Policy::FINAL, self.index())
    }
}
