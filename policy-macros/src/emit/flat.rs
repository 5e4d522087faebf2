//! Emits a flat policy: an expression, a chart or rules.

use policy_compiler::tables::flat::{Packed, RuleBits};
use policy_compiler::{Chart, Product, StateId};
use proc_macro2::{Literal, TokenStream};
use quote::{TokenStreamExt, quote};
use syn::Result;

use crate::emit::naming::Naming;
use crate::emit::shared::Shared;
use crate::emit::symbols::Enum;
use crate::emit::{docs, rules, table};
use crate::input::Invocation;

struct Enums<'a> {
    states: Enum<'a>,
    events: &'a Enum<'a>,
    actions: &'a Enum<'a>,
}

pub(crate) fn items(
    shared: &Shared<'_>,
    chart: &Chart,
    product: Option<&Product>,
    naming: &mut Naming<'_>,
) -> Result<TokenStream> {
    let Shared { invocation, compiled, events, actions, .. } = shared;
    let runtime = &invocation.runtime;
    let states = Enum::new("State", "state", chart.states().map(|it| chart.state_name(it)).collect(), naming)?;
    let enums = Enums { states, events, actions };
    let (rule_items, rule) = match product {
        Some(product) => (rules::emit(product, invocation, naming)?, quote!(Rule)),
        None => (quote!(), quote!(#runtime::Nothing)),
    };
    let (machine, bound) = match shared.gate {
        Some(_) => (quote!(GatedMachine), quote!(GatedPolicy)),
        None => (quote!(Machine), quote!(Policy)),
    };
    let machine_doc = docs::machine(shared.source, compiled, chart);
    let contract = shared.contract();
    let start = &enums.states.variants[chart.start().index()];
    let mut items = quote! {
        #[doc = #machine_doc]
        pub type Machine = #runtime::#machine<ThisPolicy>;

        impl #runtime::Definition for ThisPolicy {
            type State = State;
            type Event = Event;
            type Action = Action;
            type Rule = #rule;
            type Contract = #contract;
            const START: State = State::#start;
            const CERTIFICATE: &'static #runtime::Certificate = &CERTIFICATE;
            const FINGERPRINT: &'static #runtime::Fingerprint = &FINGERPRINT;
        }

        impl #runtime::#bound for ThisPolicy {}
    };
    items.append_all([
        enums.emit(chart, invocation),
        enums.state_methods(runtime),
        enums.transitions(runtime),
        enums.tables(shared, chart, product),
        rule_items,
    ]);
    Ok(items)
}

impl Enums<'_> {
    fn emit(&self, chart: &Chart, invocation: &Invocation) -> TokenStream {
        let traces = chart.shortest_traces();
        let states = chart.states().collect::<Vec<StateId>>();
        let describe = |index: usize| docs::state(chart, &traces, states[index]);
        self.states.emit_described(invocation, "The states of the policy. To store one, save the machine.", &describe)
    }

    fn state_methods(&self, runtime: &TokenStream) -> TokenStream {
        let option = quote!(::core::option::Option);
        let bool = quote!(::core::primitive::bool);
        let index = self.states.index_of(&quote!(self));
        let tables = quote!(<ThisPolicy as #runtime::__private::Tables>);
        quote! {
            impl State {
                /// The state after `event`, or `None` if this one refuses it.
                #[must_use]
                #[inline]
                pub const fn next(self, event: Event) -> #option<Self> {
                    match TRANSITIONS.lookup(self, event) {
                        #option::Some((next, _)) => #option::Some(next),
                        #option::None => #option::None,
                    }
                }

                /// The action that this state carries. Act on what a step returns, not on this.
                #[must_use]
                #[inline]
                pub const fn action(self) -> #option<Action> {
                    #runtime::__private::carried::<ThisPolicy>(#index)
                }

                /// Whether a run may end here.
                #[must_use]
                #[inline]
                pub const fn is_accepting(self) -> #bool {
                    #runtime::__private::bit(#tables::ACCEPTING, #index)
                }

                /// Whether this state handles no event, apart from ignored ones.
                #[must_use]
                #[inline]
                pub const fn is_final(self) -> #bool {
                    #runtime::__private::bit(#tables::FINAL, #index)
                }
            }

            impl #runtime::PolicyState for State {
                type Event = Event;
                type Action = Action;
                type Policy = ThisPolicy;
            }
        }
    }

    fn transitions(&self, runtime: &TokenStream) -> TokenStream {
        let option = quote!(::core::option::Option);
        let state = self.states.index_of(&quote!(state));
        let event = self.events.index_of(&quote!(event));
        quote! {
            /// The type of `TRANSITIONS`. Its layout is private, and may change.
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
            pub struct Transitions(());

            /// The transition table.
            pub const TRANSITIONS: Transitions = Transitions(());

            impl Transitions {
                /// The next state and the proposed action, or `None` if `state` refuses `event`.
                #[must_use]
                #[inline]
                pub const fn lookup(self, state: State, event: Event) -> #option<(State, #option<Action>)> {
                    #runtime::__private::lookup::<ThisPolicy>(#state, #event)
                }
            }
        }
    }

    fn tables(&self, shared: &Shared<'_>, chart: &Chart, product: Option<&Product>) -> TokenStream {
        let runtime = &shared.invocation.runtime;
        let migrations = shared.migrations.list();
        let trigger = shared.trigger(&quote!(trigger_of));
        let packed = Packed::new(chart);
        let RuleBits { refusals, pending } = product.map(RuleBits::new).unwrap_or_default();
        let [accepting, finals, carried, refusals, pending] =
            [&packed.accepting, &packed.finals, &packed.carried, &refusals, &pending]
                .map(|it| Literal::byte_string(it));
        let cursor =
            if chart.states().len() <= 256 { quote!(::core::primitive::u8) } else { quote!(::core::primitive::u16) };
        let table = table::items(chart, &packed, &self.actions.variants, runtime);
        let start = chart.start().index();
        let messages = rules::messages(shared.compiled.model.rules().iter().map(|rule| rule.message.as_deref()));
        quote! {
            impl #runtime::__private::Tables for ThisPolicy {
                type Cursor = #cursor;
                const START_CURSOR: #cursor = <Self as #runtime::__private::Tables>::TABLE.cursor_of(#start) as #cursor;
                const REFUSALS: &'static [::core::primitive::u8] = #refusals;
                const PENDING: &'static [::core::primitive::u8] = #pending;
                const MESSAGES: &'static [::core::option::Option<&'static ::core::primitive::str>] = #messages;
                const ACCEPTING: &'static [::core::primitive::u8] = #accepting;
                const FINAL: &'static [::core::primitive::u8] = #finals;
                const CARRIED: &'static [::core::primitive::u8] = #carried;
                const MIGRATIONS: &'static [#runtime::__private::Migration] = #migrations;
                #table
                #trigger
            }
        }
    }
}
