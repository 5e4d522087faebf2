//! The variables and guards of one step, and a record of all that it asks of them.

use std::collections::HashMap;
use std::sync::Arc;

use crate::model::condition::{StateRef, Test, Valuation, Value};
use crate::model::statechart::folded::Op;
use crate::model::statechart::hierarchy::Assignment;
use crate::search::bits::Bits;
use crate::search::interner::Interner;

/// One op that a step went through.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) op: usize,
    pub(super) outcome: bool,
    /// It only served to rule out an ambiguity, so the generated code has no need of it.
    pub(super) is_check: bool,
}

pub(super) struct Journal {
    pub(super) bits: Bits,
    pub(super) values: Vec<i64>,
    pub(super) entries: Vec<Entry>,
    pub(super) is_checking: bool,
    /// Each once, over all steps.
    pub(super) ops: Vec<Op>,
    /// What running each costs the work budget.
    pub(super) costs: Vec<usize>,
    by_value: HashMap<Op, usize>,
    /// Finds an op without hashing it: by its kind and its address, or its numbers.
    keys: Interner,
    by_key: Vec<usize>,
}

impl Journal {
    pub(super) fn new(bits: Bits, values: Vec<i64>) -> Self {
        Self {
            bits,
            values,
            entries: Vec::new(),
            is_checking: false,
            ops: Vec::new(),
            costs: Vec::new(),
            by_value: HashMap::new(),
            keys: Interner::new(),
            by_key: Vec::new(),
        }
    }

    pub(super) fn asked(&mut self, guard: usize, answer: bool) {
        self.record(&[0, guard], answer, &|| Op::Ask(guard));
    }

    pub(super) fn set(&mut self, assignment: &Arc<Assignment>) -> i64 {
        self.record(&[1, Arc::as_ptr(assignment).addr()], false, &|| Op::Set(Arc::clone(assignment)));
        self.values[assignment.variable] = assignment.value.given(&self.values);
        self.values[assignment.variable]
    }

    pub(super) fn set_flag(&mut self, variable: usize, holds: bool) {
        let op = || Op::Set(Arc::new(Assignment { variable, value: Value::Number(holds.into()) }));
        self.record(&[2, variable, holds.into()], false, &op);
        self.values[variable] = holds.into();
    }

    fn record(&mut self, key: &[usize], outcome: bool, op: &dyn Fn() -> Op) {
        let key = self.keys.intern(key);
        if key == self.by_key.len() {
            let number = *self.by_value.entry(op()).or_insert(self.ops.len());
            if number == self.ops.len() {
                self.ops.push(op());
                self.costs.push(match &self.ops[number] {
                    Op::Ask(_) => 15,
                    Op::Test(test) => 5 + 4 * test.size(),
                    Op::Set(assignment) => 8 + 4 * assignment.value.size(),
                });
            }
            self.by_key.push(number);
        }
        self.entries.push(Entry { op: self.by_key[key], outcome, is_check: self.is_checking });
    }
}

impl Valuation for Journal {
    fn is_in(&self, state_ref: StateRef) -> bool {
        self.bits.has(state_ref.state)
    }

    fn passes(&mut self, test: &Arc<Test>) -> bool {
        let outcome = test.given(&self.values);
        self.record(&[3, Arc::as_ptr(test).addr()], outcome, &|| Op::Test(Arc::clone(test)));
        outcome
    }
}
