//! Emits the decision trees as code.

use policy_compiler::folded::Op;
use policy_compiler::tables::statechart::Instruction;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::vars::Vars;

pub(super) struct Programs<'a> {
    pub(super) ops: &'a [Op],
    pub(super) vars: &'a Vars<'a>,
    pub(super) guards: &'a [Ident],
}

impl Programs<'_> {
    /// `run`, for the impl of `Folded`.
    pub(super) fn emit(&self, programs: &[Vec<Instruction>]) -> TokenStream {
        let numbers = 0..programs.len();
        let bodies = programs.iter().map(|program| self.block(program, &self.ends(program), 0));
        let usize = quote!(::core::primitive::usize);
        quote! {
            #[inline]
            fn run(program: #usize, vars: &mut Vars, mut ask: impl ::core::ops::FnMut(Guard) -> ::core::primitive::bool) -> #usize {
                match program {
                    #(#numbers => { #bodies })*
                    _ => 0,
                }
            }
        }
    }

    /// For each instruction, where the tree that begins there ends.
    fn ends(&self, program: &[Instruction]) -> Vec<usize> {
        let mut ends = vec![0; program.len()];
        for (at, instruction) in program.iter().enumerate().rev() {
            ends[at] = match *instruction {
                Instruction::Leaf(_) => at + 1,
                Instruction::Op(op) if matches!(self.ops[op], Op::Set(_)) => ends[at + 1],
                Instruction::Op(_) => ends[ends[at + 1]],
            };
        }
        ends
    }

    /// Only the smaller side of each fork is nested, so the depth is at most logarithmic.
    fn block(&self, program: &[Instruction], ends: &[usize], mut at: usize) -> TokenStream {
        let mut block = TokenStream::new();
        loop {
            let test = match program[at] {
                Instruction::Leaf(leaf) => return quote!(#block return #leaf;),
                Instruction::Op(op) => match &self.ops[op] {
                    Op::Test(test) => self.vars.test(test),
                    Op::Ask(guard) => {
                        let guard = &self.guards[*guard];
                        quote!(ask(Guard::#guard))
                    }
                    Op::Set(assignment) => {
                        block.extend(self.vars.assignment(assignment));
                        at += 1;
                        continue;
                    }
                },
            };
            let no = at + 1;
            let yes = ends[at + 1];
            let (condition, nested);
            (condition, nested, at) =
                if ends[yes] - yes <= yes - no { (test, yes, no) } else { (quote!(!(#test)), no, yes) };
            let nested = self.block(program, ends, nested);
            block.extend(quote!(if #condition { #nested }));
        }
    }
}
