//! The body of `check`: statements that set one bit of `marks` for each violated clause, then one
//! for each message to log.

use policy_compiler::contract::{ClauseKind, Contract, Contracts, LogOn, Mode, Trigger};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::conditions::Conditions;

pub(super) struct Checks {
    /// The statements for each trigger.
    pub(super) arms: Vec<TokenStream>,
    pub(super) clauses: Vec<TokenStream>,
    pub(super) logs: Vec<TokenStream>,
    /// The bits of enforced clauses.
    pub(super) blocking: Vec<u32>,
}

/// The bits of one contract's first clause and first message.
#[derive(Clone, Copy)]
struct FirstBits {
    clause: usize,
    log: usize,
}

impl Checks {
    pub(super) fn new(contracts: &Contracts, conditions: &mut Conditions<'_>, runtime: &TokenStream) -> Self {
        let all = &contracts.contracts;
        let clause_count: usize = all.iter().map(|contract| contract.clauses.len()).sum();
        let log_count: usize = all.iter().map(|contract| contract.logs.len()).sum();
        let mut checks = Self {
            arms: vec![quote!(); contracts.triggers.len()],
            clauses: Vec::new(),
            logs: Vec::new(),
            blocking: vec![0; (clause_count + log_count).div_ceil(32)],
        };
        for contract in all {
            let first = FirstBits { clause: checks.clauses.len(), log: clause_count + checks.logs.len() };
            checks.describe(contract, &conditions.text(&contract.name), runtime);
            for trigger in &contract.triggers {
                let arm = contracts.triggers.partition_point(|name| *name < trigger.action);
                checks.arms[arm].extend(ask(contract, trigger, first, conditions));
            }
        }
        checks
    }

    fn describe(&mut self, contract: &Contract, name: &TokenStream, runtime: &TokenStream) {
        let option = quote!(::core::option::Option);
        let mode = match contract.mode {
            Mode::Enforced => quote!(Enforced),
            Mode::Advisory => quote!(Advisory),
            Mode::Audit => quote!(Audit),
        };
        for clause in &contract.clauses {
            let bit = self.clauses.len();
            let text = &clause.text;
            self.blocking[bit / 32] |= u32::from(contract.mode == Mode::Enforced) << (bit % 32);
            let source = clause.source.as_ref().map_or(quote!(#option::None), |tag| quote!(#option::Some(#tag)));
            self.clauses.push(quote!(#runtime::__private::violation(#name, #text, #source, #runtime::Mode::#mode)));
        }
        self.logs.extend(contract.logs.iter().map(|log| log.message.to_token_stream()));
    }
}

/// What one contract says about one of its triggers.
fn ask(contract: &Contract, trigger: &Trigger, first: FirstBits, conditions: &mut Conditions<'_>) -> TokenStream {
    let undecided = conditions.has_nan(trigger.when.as_ref());
    let applies = conditions.holds(trigger.when.as_ref());
    let mut clauses = TokenStream::new();
    let mut bits = Vec::new();
    for (bit, clause) in (first.clause..).zip(&contract.clauses).filter(|(_, clause)| clause.action == trigger.action) {
        let has_nan = conditions.has_nan(clause.when.as_ref());
        let holds = conditions.holds(clause.when.as_ref());
        let not = (clause.kind == ClauseKind::Ensure).then(|| quote!(!));
        let mark = mark(&[bit], &quote!(broken));
        // With `||` LLVM branches on the comparison after a test for NaN, and facts are hard to predict.
        clauses.extend(quote!({
            let broken = undecided | #has_nan | (applies && #not #holds);
            #mark
        }));
        bits.push(bit);
    }
    let logs = |on: LogOn| -> Vec<usize> {
        (first.log..).zip(&contract.logs).filter(|(_, log)| log.on == on).map(|(bit, _)| bit).collect()
    };
    let on_action = mark(&logs(LogOn::Action(trigger.action.clone())), &quote!(applies));
    let violation_logs = logs(LogOn::Violation);
    let on_violation = (!bits.is_empty() && !violation_logs.is_empty()).then(|| {
        let (words, masks): (Vec<usize>, Vec<u32>) = masks(&bits).collect();
        let mark = mark(&violation_logs, &quote!(violated != 0));
        quote! {
            let mut violated = 0;
            #(violated |= marks[#words] & #masks;)*
            #mark
        }
    });
    quote!({
        let undecided = #undecided;
        let applies = undecided || #applies;
        #clauses
        #on_action
        #on_violation
        let _ = applies;
    })
}

/// Sets `bits` if `condition` holds.
fn mark(bits: &[usize], condition: &TokenStream) -> TokenStream {
    let (words, masks): (Vec<usize>, Vec<u32>) = masks(bits).collect();
    quote!(#(marks[#words] |= if #condition { #masks } else { 0 };)*)
}

/// Ascending bits as words of `marks`, each with its mask.
fn masks(bits: &[usize]) -> impl Iterator<Item = (usize, u32)> {
    let mask = |bits: &[usize]| (bits[0] / 32, bits.iter().fold(0, |mask, bit| mask | 1 << (bit % 32)));
    bits.chunk_by(|a, b| a / 32 == b / 32).map(mask)
}
