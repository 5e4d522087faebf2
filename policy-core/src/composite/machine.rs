//! A running composite policy.

use core::fmt::{self, Alignment, Write};
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use super::Composite;
use crate::__private::Backend;
use crate::{Owned, ReadOnly, RestoreError, Saveable};

/// One run of a statechart or a system. `Display` gives the innermost active states, or the rules that have
/// left their start, with `+` between them.
///
/// Its steps take the facts if the policy has a contract, and then a closure if it has guards. It is
/// `Clone` and not `Copy`, like an iterator: a copy made by accident would take the step in its place.
pub struct Machine<P: Composite, Gate = <P as Composite>::Gate, Ask = <P as Composite>::Ask, Access = Owned> {
    pub(crate) place: P::Place,
    kind: PhantomData<(Gate, Ask, Access)>,
}

/// The machine of a policy, whoever holds it.
pub(crate) type MachineOf<P, Access> = Machine<P, <P as Composite>::Gate, <P as Composite>::Ask, Access>;

impl<P: Composite, Access> MachineOf<P, Access> {
    #[inline]
    pub(crate) const fn of(place: P::Place) -> Self {
        Self { place, kind: PhantomData }
    }

    /// Whether a run may end here.
    #[must_use]
    pub fn is_accepting(&self) -> bool {
        P::Backend::is_accepting(&self.place)
    }

    /// All that the machine holds, with what is needed to tell whose it is and that it is intact. The
    /// bytes are the same on every target.
    #[must_use]
    pub fn save(&self) -> P::Snapshot
    where
        Access: Saveable,
    {
        P::Backend::save(&self.place)
    }
}

impl<P: Composite> Machine<P> {
    /// The machine that [`save`](Self::save) saved, under this policy or one that its `migrate(..)`
    /// options name. Restoring is not a step, so it proposes nothing.
    ///
    /// # Errors
    /// If the bytes are anything else. Each [`RestoreError`] says what.
    pub fn restore(bytes: &[u8]) -> Result<Self, RestoreError> {
        P::Backend::restore(bytes).map(Self::of)
    }

    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub const fn __into_read_only(self) -> MachineOf<P, ReadOnly> {
        Machine::of(self.place)
    }
}

impl<P: Composite, Access> Clone for MachineOf<P, Access> {
    #[inline]
    fn clone(&self) -> Self {
        Self::of(self.place)
    }
}

impl<P: Composite, Access> fmt::Display for MachineOf<P, Access> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = |at: usize| if at == 0 { "" } else { "+" };
        let chars =
            P::Backend::names(self.place).enumerate().flat_map(|(at, name)| separator(at).chars().chain(name.chars()));
        // As `Formatter::pad` does, which needs the whole text in one piece.
        let mut chars = chars.take(f.precision().unwrap_or(usize::MAX));
        let room = f.width().map_or(0, |width| width.saturating_sub(chars.clone().count()));
        let before = match f.align() {
            Some(Alignment::Right) => room,
            Some(Alignment::Center) => room / 2,
            Some(Alignment::Left) | None => 0,
        };
        let fill = f.fill();
        (0..before).try_for_each(|_| f.write_char(fill))?;
        chars.try_for_each(|c| f.write_char(c))?;
        (before..room).try_for_each(|_| f.write_char(fill))
    }
}

impl<P: Composite, Access> fmt::Debug for MachineOf<P, Access> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tuple = f.debug_tuple("Machine");
        for name in P::Backend::names(self.place) {
            tuple.field(&name);
        }
        if let Some(details) = P::Backend::details(&self.place) {
            tuple.field(details);
        }
        tuple.finish()
    }
}

impl<P: Composite, Access> PartialEq for MachineOf<P, Access> {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place
    }
}

impl<P: Composite, Access> Eq for MachineOf<P, Access> {}

impl<P: Composite, Access> Hash for MachineOf<P, Access> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.place.hash(hasher);
    }
}
