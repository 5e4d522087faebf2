//! What only a system has: rules, each with a state of its own.

use super::machine::MachineOf;
use super::{Guarded, Machine, Unguarded, Unhandled};
use crate::__private::get;
use crate::__private::system::{self, System};
use crate::Symbol;

impl<P: System, Access> MachineOf<P, Access> {
    /// The name of the state that one rule is in, as `policy show` prints it.
    #[must_use]
    pub fn state_name(&self, rule: P::Rule) -> &'static str {
        system::name::<P>(&self.place, rule.index()).get(rule.name().len().wrapping_add(1)..).unwrap_or_default()
    }

    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub fn __state_index(&self, rule: P::Rule) -> usize {
        system::state::<P>(&self.place, rule.index())
    }

    /// The obligations that are open, by name.
    pub fn pending(&self) -> impl Iterator<Item = P::Rule> + Clone + use<P, Access> {
        let words = self.place;
        P::OPEN
            .iter()
            .filter(move |&&flag| system::holds::<P>(&words, flag))
            .filter_map(|flag| get(P::Rule::ALL, flag.rule.into()))
    }
}

impl<P: System<Ask = Unguarded>, Access> Machine<P, P::Gate, Unguarded, Access> {
    /// The rules that refuse `event` now, by name.
    pub fn refusing_rules(&self, event: P::Event) -> impl Iterator<Item = P::Rule> + Clone + use<P, Access> {
        Unhandled::<P> { event, cause: (self.place, P::NO_ANSWERS), last_answer: None }.rules()
    }
}

impl<P: System<Ask = Guarded>, Access> Machine<P, P::Gate, Guarded, Access> {
    /// The rules that refuse `event` now with these answers, by name. Unlike a step, it asks on after the first.
    pub fn refusing_rules<F: FnMut(P::Guard) -> bool>(
        &self,
        event: P::Event,
        guards: F,
    ) -> impl Iterator<Item = P::Rule> + Clone + use<P, Access, F> {
        Unhandled::<P> { event, cause: system::inquire::<P>(&self.place, event.index(), guards), last_answer: None }
            .rules()
    }
}
