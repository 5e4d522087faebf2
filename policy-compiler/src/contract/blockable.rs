//! Which actions contracts can block.

use std::collections::BTreeSet;

use super::model::{ClauseKind, Condition, Contracts, Mode, Operand, Type};

impl Contracts {
    /// The actions with an enforced clause that can be violated. Any condition counts as one that facts can sway.
    pub(crate) fn blockable(&self) -> BTreeSet<&str> {
        let mut actions = BTreeSet::new();
        for contract in self.contracts.iter().filter(|contract| contract.mode == Mode::Enforced) {
            // A NaN in a trigger's `WHEN` violates even a bare `ENSURE`.
            let undecidable: BTreeSet<&str> = (contract.triggers.iter())
                .filter(|trigger| trigger.when.as_ref().is_some_and(|when| self.reads_a_float(when)))
                .map(|trigger| trigger.action.as_str())
                .collect();
            for clause in &contract.clauses {
                let action = clause.action.as_str();
                if clause.kind == ClauseKind::Forbid || clause.when.is_some() || undecidable.contains(action) {
                    actions.insert(action);
                }
            }
        }
        actions
    }

    fn reads_a_float(&self, condition: &Condition) -> bool {
        match condition {
            Condition::All(parts) | Condition::Any(parts) => parts.iter().any(|part| self.reads_a_float(part)),
            Condition::Compare(left, _, right) => [left, right]
                .into_iter()
                .any(|operand| matches!(operand, Operand::Field(field) if self.fields[*field].kind == Type::Float)),
        }
    }
}
