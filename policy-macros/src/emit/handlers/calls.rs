//! Calls: the enum that each returns, and what the runner does with that.

use policy_compiler::{ActionId, EventId};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{Result, Type};

use super::generics::{Form, ItemGenerics};
use super::{Emitter, when};
use crate::emit::docs::code;
use crate::emit::naming::Naming;
use crate::emit::shared::Shared;
use crate::emit::symbols::own_attributes;

pub(super) struct Call {
    action: ActionId,
    /// The enum.
    name: Ident,
    /// The outcomes, with their variants.
    outcomes: Vec<(EventId, Ident)>,
}

pub(super) fn all(shared: &Shared<'_>, naming: &mut Naming<'_>) -> Result<Vec<Call>> {
    let model = &shared.compiled.model;
    let mut calls = Vec::new();
    if !model.events().any(|event| model.is_follow_up(event)) {
        return Ok(calls);
    }
    for (action, variant) in model.actions().zip(&shared.actions.variants) {
        let events: Vec<EventId> = model.outcomes(action).collect();
        if !events.is_empty() {
            let names: Vec<&str> = events.iter().map(|&event| model.own_name(event)).collect();
            let outcomes = events.into_iter().zip(naming.variants("outcomes", &names)?).collect();
            calls.push(Call { action, name: naming.enum_name(&format!("{}Outcome", variant.unraw())), outcomes });
        }
    }
    Ok(calls)
}

impl Emitter<'_> {
    /// The call that the action of this index is, if any.
    pub(super) fn call_of(&self, action: usize) -> Option<&Call> {
        self.calls.iter().find(|call| call.action.index() == action)
    }

    fn outcome_payload(&self, outcome: EventId) -> Option<&Type> {
        self.inputs.payload_types[outcome.index()].map(|kind| self.payload_type(kind))
    }

    fn outcome_generics(&self, call: &Call) -> ItemGenerics {
        self.generics.of_item(call.outcomes.iter().filter_map(|&(outcome, _)| self.outcome_payload(outcome)))
    }

    /// What its method returns.
    pub(super) fn outcome_type(&self, call: &Call) -> Type {
        self.generics.spell(&self.outcome_generics(call).applied(&call.name), Form::Trait)
    }

    pub(super) fn outcome_enums(&self) -> TokenStream {
        self.calls.iter().map(|call| self.outcome_enum(call)).collect()
    }

    fn outcome_enum(&self, call @ Call { action, name, outcomes }: &Call) -> TokenStream {
        let model = &self.shared.compiled.model;
        let doc = format!("How the call {} can end.", code(model.action_name(*action)));
        let generics = self.outcome_generics(call).declared();
        let is_plain = outcomes.iter().all(|&(outcome, _)| self.outcome_payload(outcome).is_none());
        let (mut derives, attributes) = own_attributes(self.shared.invocation, &name.to_string());
        let usual = when(
            is_plain,
            quote!(
                ::core::clone::Clone,
                ::core::marker::Copy,
                ::core::fmt::Debug,
                ::core::cmp::PartialEq,
                ::core::cmp::Eq,
            ),
        );
        derives.retain(|path| {
            !is_plain
                || !["Clone", "Copy", "Debug", "PartialEq", "Eq"].iter().any(|it| crate::input::last_name(path) == it)
        });
        let variants = outcomes.iter().map(|&(outcome, ref variant)| {
            let doc =
                format!("{}The outcome {}.", self.shared.events.docs[outcome.index()], code(model.own_name(outcome)));
            let payload = self.outcome_payload(outcome).map(|ty| self.generics.spell(ty, Form::Item)).into_iter();
            quote!(#[doc = #doc] #variant #((#payload))*,)
        });
        quote! {
            #[doc = #doc]
            #[derive(#usual #(#derives),*)]
            #attributes
            pub enum #name #generics {
                #(#variants)*
            }
        }
    }

    /// Statements that make the call, and keep its outcome for the next step. `this` is the runner.
    pub(super) fn make_call(
        &self,
        Call { name, outcomes, .. }: &Call,
        call: &TokenStream,
        this: &TokenStream,
    ) -> TokenStream {
        let arms = outcomes.iter().map(|(outcome, variant)| {
            let event = &self.shared.events.variants[outcome.index()];
            let Some(kind) = self.inputs.payload_types[outcome.index()] else {
                return quote!(#name::#variant => Event::#event,);
            };
            let held = super::follow_ups::held(kind);
            quote! {
                #name::#variant(payload) => {
                    #this.held = #held(payload);
                    #this.follow_ups.has_returned_payload = true;
                    Event::#event
                }
            }
        });
        quote! {
            let outcome = #call;
            #this.follow_ups.next = ::core::option::Option::Some(match outcome { #(#arms)* });
        }
    }

    /// Statements for `skip` and `resume`: only its method can say how a call ends.
    pub(super) fn check_skipping(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let calls = self.calls.iter().map(|call| &self.shared.actions.variants[call.action.index()]);
        let check = quote! {
            let interrupted = self.progress.unfinished().and_then(|unfinished| unfinished.action);
            if let (true, ::core::option::Option::Some(call @ (#(Action::#calls)|*))) = (skips_action, interrupted) {
                return ::core::result::Result::Err(#runtime::runner::Error::Unfinished(call));
            }
        };
        when(!self.calls.is_empty(), check)
    }

    /// An `Option` of the call that waits in a machine.
    pub(super) fn waiting_call(&self, machine: &TokenStream) -> Option<TokenStream> {
        let private = &self.private;
        (!self.calls.is_empty()).then(|| quote!(#private::waiting_call(&#machine)))
    }
}
