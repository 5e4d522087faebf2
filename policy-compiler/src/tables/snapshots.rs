//! Where a snapshot keeps its states, and how a system reads those of other versions. `docs/formats.md` has the
//! formats, and `private/system/snapshot.rs` of policy-core reads them.

use super::Numbers;
use crate::model::StateId;
use crate::model::kinds::Model;
use crate::model::rules::{Product, RuleSet};

/// The bytes of the format, the policy and the checksum.
const FRAME: usize = 14;

/// How a policy's snapshots are laid out.
#[derive(Debug)]
pub struct Layout {
    /// The first byte of each.
    pub format: u8,
    /// How many bytes the states take.
    pub state_bytes: usize,
    /// For each rule of a system, or else for the one machine.
    pub fields: Vec<Stored>,
}

/// Where one state is in a snapshot.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stored {
    /// Counted from the first byte of the states.
    pub first_bit: usize,
    /// How many bits it takes.
    pub bits: usize,
    /// How many values are states.
    pub states: usize,
}

impl Layout {
    /// That of any policy. A gate's snapshots list instances, so they have a format and no fields.
    #[must_use]
    pub fn new(model: &Model) -> Self {
        match model {
            Model::Single(chart) | Model::Product(Product { chart, .. }) => {
                let fields = vec![Stored { first_bit: 0, bits: 16, states: chart.states.len() }];
                Self { format: 1, state_bytes: 2, fields }
            }
            Model::System(system) => Self::of_system(system),
            Model::Gate(_) => Self { format: 4, state_bytes: 0, fields: Vec::new() },
        }
    }

    fn of_system(system: &RuleSet) -> Self {
        let mut fields = vec![Stored::default(); system.rules.len()];
        let mut first_bit = 0;
        for number in system.by_name() {
            let rule = &system.rules[number];
            fields[number] = Stored { first_bit, bits: rule.bits(), states: rule.chart.states.len() };
            first_bit += rule.bits();
        }
        Self { format: 2, state_bytes: first_bit.div_ceil(8), fields }
    }

    /// How many bytes a whole snapshot has.
    #[must_use]
    pub fn size(&self) -> usize {
        FRAME + self.state_bytes
    }
}

/// Each row as its old states and then its new one, or `u16::MAX` if it refuses the snapshot.
#[must_use]
pub fn derivation(rows: &[(Vec<StateId>, Option<StateId>)]) -> Numbers {
    let index = |state: &StateId| state.index() as u64;
    let mut cells = Vec::new();
    for (old, new) in rows {
        cells.extend(old.iter().map(index));
        cells.push(new.as_ref().map_or(u16::MAX.into(), index));
    }
    Numbers::new(&cells)
}
