//! Emits `InnermostState`, for a statechart without regions.

use policy_compiler::tables::Numbers;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Result;

use super::Emitter;
use crate::emit::naming::Naming;
use crate::emit::numbers::numbers;
use crate::emit::symbols::Enum;

impl Emitter<'_> {
    pub(super) fn innermost_state(&self, naming: &mut Naming<'_>) -> Result<TokenStream> {
        if !self.nested.has_no_regions() {
            return Ok(quote!());
        }
        let runtime = &self.shared.invocation.runtime;
        let mut innermost: Vec<(&str, usize)> = self
            .nested
            .states()
            .filter(|&(_, _, is_innermost)| is_innermost)
            .map(|(number, name, _)| (name, number))
            .collect();
        innermost.sort_unstable();
        let names: Vec<&str> = innermost.iter().map(|&(name, _)| name).collect();
        let first = naming.type_name(names[0]);
        let declaration = if names.len() == self.states.names.len() {
            quote! {
                /// What `Machine::state` gives. No state has another inside it.
                pub type InnermostState = State;
            }
        } else {
            self.declaration(names, naming)?
        };
        let mut indexes = vec![0; self.numbers.iter().max().map_or(0, |last| last + 1)];
        for (index, &(_, number)) in (0..).zip(&innermost) {
            indexes[number] = index;
        }
        // Of the active states, the innermost is the last in the text.
        let configurations = self.nested.folded().configurations.iter();
        let indexes: Vec<u64> = configurations.map(|it| it.active.last().map_or(0, |&state| indexes[state])).collect();
        let indexes = numbers(&Numbers::new(&indexes), runtime);
        Ok(quote! {
            #declaration

            impl #runtime::composite::Sequential for ThisPolicy {
                type InnermostState = InnermostState;
                const INNERMOST_STATES: #runtime::__private::Numbers = #indexes;
                const ANY_INNERMOST_STATE: InnermostState = InnermostState::#first;
            }
        })
    }

    fn declaration(&self, names: Vec<&str>, naming: &mut Naming<'_>) -> Result<TokenStream> {
        let docs = names.iter().map(|name| naming.doc("State", name)).collect();
        let states = Enum { docs, ..Enum::new("InnermostState", "state", names, naming)? };
        let declaration =
            states.emit(self.shared.invocation, "What `Machine::state` gives: the states with no other inside.");
        let variants = &states.variants;
        Ok(quote! {
            #declaration

            impl ::core::convert::From<InnermostState> for State {
                #[inline]
                fn from(state: InnermostState) -> Self {
                    match state { #(InnermostState::#variants => State::#variants,)* }
                }
            }
        })
    }
}
