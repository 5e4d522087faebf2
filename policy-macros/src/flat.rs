//! Emits a flat policy: an expression, a chart or rules.

use policy_compiler::{ActionId, Chart, Compiled, Gather, StateId};
use proc_macro2::{Literal, TokenStream};
use quote::{TokenStreamExt, quote};
use syn::Result;

use crate::contract::Gate;
use crate::input::Input;
use crate::naming::Naming;
use crate::shared::Shared;
use crate::symbols::Enum;
use crate::template::template;
use crate::{docs, rules, table};

struct Enums<'a> {
    states: Enum<'a>,
    events: &'a Enum<'a>,
    actions: &'a Enum<'a>,
}

pub(crate) fn items(shared: &Shared<'_>, naming: &mut Naming<'_>) -> Result<TokenStream> {
    let Shared { input, compiled, events, actions, .. } = shared;
    let (chart, runtime) = (&compiled.chart, &input.runtime);
    let states = Enum::new("State", "state", chart.states().map(|it| chart.state_name(it)).gather(), naming)?;
    let enums = Enums { states, events, actions };
    let (rule_items, rule) = rules::emit(compiled, input, naming)?;
    let (machine, kind) = match &shared.gate {
        Some(Gate { trigger, .. }) => (
            quote!(GatedMachine),
            template! {
                [runtime, trigger]
                impl #runtime::GatedPolicy for ThisPolicy {
                    #[inline]
                    fn trigger(action: Action) -> ::core::option::Option<Trigger> {
                        #trigger
                    }
                }
            },
        ),
        None => (quote!(Machine), quote!(impl #runtime::Policy for ThisPolicy {})),
    };
    let (machine_doc, contract) = (docs::machine(shared.source, compiled), shared.contract());
    let start = &enums.states.variants[chart.start().index()];
    let mut items = template! {
        [machine_doc, runtime, machine, rule, contract, start, kind]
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

        #kind
    };
    items.append_all([
        enums.emit(chart, input),
        enums.state_methods(chart, runtime),
        enums.transitions(runtime),
        enums.tables(compiled, &shared.migrations.list, runtime),
        rule_items,
    ]);
    Ok(items)
}

impl Enums<'_> {
    fn emit(&self, chart: &Chart, input: &Input) -> TokenStream {
        let (traces, states) = (chart.shortest_traces(), chart.states().gather::<Vec<StateId>>());
        let describe = |index: usize| docs::state(chart, &traces, states[index]);
        self.states.emit_described(input, "The states of the policy. To store one, save the machine.", &describe)
    }

    fn state_methods(&self, chart: &Chart, runtime: &TokenStream) -> TokenStream {
        let (option, bool, index) =
            (quote!(::core::option::Option), quote!(::core::primitive::bool), self.states.index_of(&quote!(self)));
        let accepting = table::bits(chart.states().map(|state| chart.is_accepting(state)));
        let finals = table::bits(chart.states().map(|state| chart.is_final(state)));
        let mut carried = Vec::new();
        for state in chart.states() {
            carried.extend_from_slice(&chart.action_of(state).map_or(usize::MAX, ActionId::index).to_le_bytes()[..2]);
        }
        let carried = Literal::byte_string(&carried);
        template! {
            [option, runtime, carried, index, bool, accepting, finals]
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
                    #runtime::__private::get(<Action as #runtime::Symbol>::ALL, #runtime::__private::word(#carried, #index))
                }

                /// Whether a run may end here.
                #[must_use]
                #[inline]
                pub const fn is_accepting(self) -> #bool {
                    #runtime::__private::bit(#accepting, #index)
                }

                /// Whether this state handles no event, apart from ignored ones.
                #[must_use]
                #[inline]
                pub const fn is_final(self) -> #bool {
                    #runtime::__private::bit(#finals, #index)
                }
            }

            impl #runtime::PolicyState for State {
                type Event = Event;
                type Action = Action;

                #[inline]
                fn next(self, event: Event) -> #option<Self> {
                    Self::next(self, event)
                }

                #[inline]
                fn action(self) -> #option<Action> {
                    Self::action(self)
                }

                #[inline]
                fn is_accepting(self) -> #bool {
                    Self::is_accepting(self)
                }

                #[inline]
                fn is_final(self) -> #bool {
                    Self::is_final(self)
                }
            }
        }
    }

    fn transitions(&self, runtime: &TokenStream) -> TokenStream {
        let option = quote!(::core::option::Option);
        let (state, event) = (self.states.index_of(&quote!(state)), self.events.index_of(&quote!(event)));
        template! {
            [option, runtime, state, event]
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

    fn tables(&self, compiled: &Compiled, migrations: &TokenStream, runtime: &TokenStream) -> TokenStream {
        let chart = &compiled.chart;
        let cursor =
            if chart.states().len() <= 256 { quote!(::core::primitive::u8) } else { quote!(::core::primitive::u16) };
        let (table, refusals, start) =
            (table::items(chart, &self.actions.variants, runtime), rules::refusals(compiled), chart.start().index());
        let (pending, messages) = (
            rules::pending(compiled),
            rules::messages(&compiled.rules.iter().map(policy_compiler::Rule::message).gather::<Vec<_>>()),
        );
        template! {
            [runtime, cursor, start, refusals, pending, messages, migrations, table]
            impl #runtime::__private::Tables for ThisPolicy {
                type Cursor = #cursor;
                const START_CURSOR: #cursor = <Self as #runtime::__private::Tables>::TABLE.cursor_of(#start) as #cursor;
                const REFUSALS: &'static [::core::primitive::u8] = #refusals;
                const PENDING: &'static [::core::primitive::u8] = #pending;
                const MESSAGES: &'static [::core::option::Option<&'static ::core::primitive::str>] = #messages;
                const MIGRATIONS: &'static [#runtime::__private::Migration] = #migrations;
                #table
            }
        }
    }
}
