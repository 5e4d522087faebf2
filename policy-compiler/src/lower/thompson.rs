//! Walks an expression to its NFA, and on to its DFA.
//!
//! States are counted before any is made, so a huge repeat is refused without being expanded.

use std::collections::HashMap;
use std::rc::Rc;

use super::facts::{Act, Fork};
use crate::automata::nfa::{Ends, Nfa};
use crate::automata::subset::{Dfa, determinize};
use crate::diagnostic::{Diagnostic, Kind};
use crate::resolve::vocabulary::Vocabulary;
use crate::settings::{Budget, Options};
use crate::syntax::expr::{Expr, Node};
use crate::syntax::name::Span;

/// What a determinization costs before its first state.
const SETUP_COST: usize = 500;
/// What an edge on an event costs to make, to keep, and to sort into its class.
const MOVE_COST: usize = 16;

pub(super) struct Thompson<'a> {
    vocabulary: &'a Vocabulary,
    options: &'a Options,
    pub(super) budget: &'a mut Budget,
    sizes: HashMap<usize, u64>,
    /// The DFA of each `not`'s operand, by the `not`.
    pub(super) operands: HashMap<usize, Rc<Dfa>>,
    /// The `not` behind each complement. This and the next two are about the NFA that was built last.
    pub(super) complements: Vec<Expr>,
    pub(super) acts: Vec<Act>,
    pub(super) forks: Vec<Fork>,
}

impl<'a> Thompson<'a> {
    pub(super) fn new(vocabulary: &'a Vocabulary, options: &'a Options, budget: &'a mut Budget) -> Self {
        Self {
            vocabulary,
            options,
            budget,
            sizes: HashMap::new(),
            operands: HashMap::new(),
            complements: Vec::new(),
            acts: Vec::new(),
            forks: Vec::new(),
        }
    }

    pub(super) fn compile(&mut self, expr: &Expr) -> Result<(Nfa, Dfa), Diagnostic> {
        self.budget.spend(SETUP_COST + self.vocabulary.events.len() * 3)?;
        let states = self.size(expr)?;
        let max = self.options.max_nfa_states;
        if states > u64::from(max) {
            let at_least = if states == u64::MAX { "at least " } else { "" };
            return Err(Diagnostic::new(
                Kind::NfaLimit { states },
                format!("NFA has {at_least}{states} states > {max}"),
            )
            .at(expr.span.clone())
            .with_help("shorten the repeats, write it as a `chart`, or raise `max_nfa_states` (up to 65535)"));
        }
        // Sizing has compiled every operand, so no other NFA is built before this one is done.
        self.complements.clear();
        self.acts.clear();
        self.forks.clear();
        let mut nfa = Nfa::default();
        Ends { start: nfa.start, accept: nfa.accept } = self.build(&mut nfa, expr)?;
        let dfa = determinize(&nfa, self.vocabulary.events.len(), self.options.max_dfa_states, self.budget)
            .map_err(|error| error.at(expr.span.clone()))?;
        Ok((nfa, dfa))
    }

    /// The DFA that `not` complements.
    fn operand(&mut self, not: &Expr, inner: &Expr) -> Result<Rc<Dfa>, Diagnostic> {
        if let Some(dfa) = self.operands.get(&not.identity()) {
            return Ok(Rc::clone(dfa));
        }
        let dfa = Rc::new(self.compile(inner)?.1);
        self.operands.insert(not.identity(), Rc::clone(&dfa));
        Ok(dfa)
    }

    /// How many states `build` will make.
    fn size(&mut self, expr: &Expr) -> Result<u64, Diagnostic> {
        if expr.node.children().is_empty() {
            return Ok(2);
        }
        if let Some(&size) = self.sizes.get(&expr.identity()) {
            return Ok(size);
        }
        let size = match &*expr.node {
            Node::Complement(inner) => self.operand(expr, inner)?.states.len() as u64 + 2,
            Node::Repeat { inner, min, max } => {
                let copy = self.size(inner)?;
                let wrapped = match max {
                    None => copy.saturating_add(2),
                    Some(max) => copy.saturating_add(4).saturating_mul(max - min),
                };
                copy.saturating_mul(*min).saturating_add(wrapped)
            }
            list => {
                let mut size = if matches!(list, Node::Union(_)) { 2_u64 } else { 0 };
                for part in list.children() {
                    size = size.saturating_add(self.size(part)?);
                }
                size
            }
        };
        self.sizes.insert(expr.identity(), size);
        Ok(size)
    }

    fn build(&mut self, nfa: &mut Nfa, expr: &Expr) -> Result<Ends, Diagnostic> {
        self.budget.spend(2 * Budget::LOOKUP + expr.node.lookup_cost())?;
        Ok(match &*expr.node {
            Node::Epsilon | Node::Fragment(_) | Node::TooDeep => nfa.epsilon(),
            Node::Test(name) => nfa.one_of(&[self.vocabulary.event(name)]),
            Node::Except(names) => {
                self.budget.spend(MOVE_COST * self.vocabulary.events.len())?;
                nfa.one_of(&self.vocabulary.all_except(names))
            }
            Node::Act(name) => {
                let ends = nfa.epsilon();
                nfa.states[ends.accept].action = Some((self.vocabulary.action(name), expr.span.clone()));
                self.acts.push(Act { state: ends.accept, name: name.clone(), round: None });
                ends
            }
            Node::Seq(parts) => {
                let parts = self.build_each(nfa, parts)?;
                nfa.sequence(&parts)
            }
            Node::Union(parts) => {
                let parts = self.build_each(nfa, parts)?;
                nfa.union(&parts)
            }
            Node::Repeat { inner, min, max } => self.repeat(nfa, inner, *min, *max, &expr.span)?,
            Node::Complement(inner) => {
                let dfa = self.operand(expr, inner)?;
                self.budget.spend(MOVE_COST * dfa.targets.len() + Budget::LOOKUP * dfa.states.len())?;
                self.complements.push(expr.clone());
                dfa.complement_into(nfa)
            }
        })
    }

    fn build_each(&mut self, nfa: &mut Nfa, parts: &[Expr]) -> Result<Vec<Ends>, Diagnostic> {
        parts.iter().map(|part| self.build(nfa, part)).collect()
    }

    fn repeat(
        &mut self,
        nfa: &mut Nfa,
        inner: &Expr,
        min: u64,
        max: Option<u64>,
        span: &Span,
    ) -> Result<Ends, Diagnostic> {
        let mut parts = Vec::new();
        let is_loop = max.is_none_or(|max| max > min.max(1));
        for count in 0..max.unwrap_or(min + 1) {
            let first_act = self.acts.len();
            let copy = self.build(nfa, inner)?;
            if is_loop {
                for act in &mut self.acts[first_act..] {
                    act.round.get_or_insert(copy.start);
                }
            }
            parts.push(if count < min {
                copy
            } else if max.is_none() {
                nfa.star(copy)
            } else {
                let skip = nfa.epsilon();
                let choice = nfa.union(&[copy, skip]);
                self.forks.push(Fork { state: choice.start, span: span.clone() });
                choice
            });
        }
        Ok(nfa.sequence(&parts))
    }
}
