//! Ours.

use super::Parts;
use crate::Graph;

pub(super) fn parts(graph: &Graph) -> Parts {
    Parts {
        items: format!("policy_core::policy!({:?});", graph.policy),
        new: "Machine::new()".to_owned(),
        step: "machine.step(event).map_err(drop)".to_owned(),
    }
}
