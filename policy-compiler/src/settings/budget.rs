//! The work budget, which bounds whatever the fixed limits do not.

use crate::diagnostic::{Diagnostic, Kind};

/// Work left. It counts steps, not time, so a policy gets the same verdict on every machine.
///
/// A unit is about one pass of a simple loop in an unoptimized build, which is how macros run: some
/// 20 ns. Whatever is kept costs at least a unit for four bytes, so the budget bounds memory too.
#[derive(Debug)]
pub(crate) struct Budget {
    units: usize,
    message: &'static str,
    help: &'static str,
}

impl Budget {
    /// The cost of one lookup in a map, or of one allocation.
    pub(crate) const LOOKUP: usize = 20;

    pub(crate) fn for_compiling() -> Self {
        Self {
            units: 80_000_000,
            message: "the policy is too complex: it exceeds the work budget",
            help: "split it into smaller policies, or use fewer `not(...)`, long repeats, rules or assertions",
        }
    }

    pub(crate) fn for_comparing() -> Self {
        Self {
            units: 80_000_000,
            message: "the two policies are too large and too different to compare",
            help: "split them into smaller policies",
        }
    }

    /// For one kind of warning, so that looking for it takes nothing from the budget of the policy.
    pub(crate) fn for_warning() -> Self {
        Self { units: 25_000_000, ..Self::for_compiling() }
    }

    /// For finding the combinations of all statecharts in a policy. Its units are about a quarter of the others.
    pub(crate) fn for_unfolding() -> Self {
        Self {
            units: 1_000_000_000,
            message: "the statechart is too complex: it exceeds the work budget",
            help: "use fewer regions, values of variables or guards on one event, or split it into smaller policies",
        }
    }

    /// A chart with no limit on its cells needs more for its proofs.
    pub(crate) fn widen(&mut self) {
        self.units += 120_000_000;
    }

    pub(crate) fn spend(&mut self, units: usize) -> Result<(), Diagnostic> {
        if units > self.units {
            return Err(Diagnostic::new(Kind::WorkLimit, self.message).with_help(self.help));
        }
        self.units -= units;
        Ok(())
    }
}
