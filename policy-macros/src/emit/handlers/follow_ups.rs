//! The steps that follow another at once: the outcomes of calls, and the offers of kept events.
//!
//! Their payloads come from no caller, so the runner *holds* each while it is the current one.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::generics::{Form, FunctionGenerics};
use super::parameters::Parameters;
use super::runner::Field;
use super::{Emitter, when};

/// The variant that holds a payload of this kind.
pub(super) fn held(kind: usize) -> TokenStream {
    let variant = format_ident!("Kind{kind}");
    quote!(__Held::#variant)
}

impl Emitter<'_> {
    pub(super) fn has_follow_ups(&self) -> bool {
        !self.calls.is_empty() || self.has_offers()
    }

    fn has_offers(&self) -> bool {
        let model = &self.shared.compiled.model;
        model.events().any(|event| matches!(model.sender(event), policy_compiler::Sender::Queue(_)))
    }

    /// The kinds of payload that the runner can hold, each once.
    pub(super) fn held_kinds(&self) -> Vec<usize> {
        let mut kinds = self.inputs.returned.clone();
        kinds.extend(self.queues.iter().map(|queue| queue.kind));
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }

    pub(super) fn holds_payloads(&self) -> bool {
        !self.inputs.returned.is_empty() || !self.queues.is_empty()
    }

    pub(super) fn held_enum(&self) -> TokenStream {
        let names = |kind| (format_ident!("Kind{kind}"), format_ident!("T{kind}"));
        let (variants, types): (Vec<_>, Vec<_>) = self.held_kinds().into_iter().map(names).unzip();
        let declaration = quote! {
            #[doc(hidden)]
            #[derive(::core::clone::Clone)]
            pub enum __Held<#(#types),*> { Empty, #(#variants(#types),)* }
        };
        when(self.holds_payloads(), declaration)
    }

    /// The field `held`, if there is one.
    pub(super) fn held_field(&self) -> Option<Field> {
        let types = self.held_kinds().into_iter().map(|kind| self.generics.spell(self.payload_type(kind), Form::Impl));
        self.holds_payloads().then(|| Field {
            name: quote!(held),
            ty: quote!(__Held<#(#types),*>),
            value: quote!(__Held::Empty),
        })
    }

    pub(super) fn follow_ups_field(&self) -> Option<Field> {
        let private = &self.private;
        let (ty, value) = (quote!(#private::FollowUps<Event>), quote!(#private::FollowUps::NONE));
        self.has_follow_ups().then(|| Field { name: quote!(follow_ups), ty, value })
    }

    /// A contract cannot block a follow-up, and can still warn of it or log it.
    pub(super) fn facts_for_follow_ups(&self) -> Parameters {
        if self.has_follow_ups() { self.facts() } else { Parameters::default() }
    }

    /// An expression that takes the step of `event`, and all that follow it.
    pub(super) fn take_steps(&self) -> TokenStream {
        let passed = self.step_parameters().and(self.facts()).passed;
        let (_, awaited) = self.asyncness();
        if self.has_follow_ups() {
            quote!(self.steps(::core::option::Option::Some(event), #passed) #awaited)
        } else {
            quote!(self.step(event, #passed) #awaited)
        }
    }

    /// An expression that takes those that follow a step that has been carried out. `this` is the runner.
    pub(super) fn take_follow_ups(&self, this: &TokenStream) -> TokenStream {
        let passed = self.step_parameters().and(self.facts()).passed;
        let (_, awaited) = self.asyncness();
        quote!(#this.steps(::core::option::Option::None, #passed) #awaited)
    }

    /// A statement for the offers that `abandon` or `restore` has left. `has_event` says whether an event waits.
    pub(super) fn catch_up(&self, has_event: &TokenStream) -> TokenStream {
        let private = &self.private;
        let follow_ups = self.take_follow_ups(&quote!(self));
        let hide_input = self.input_if(&quote!(false));
        let statement = quote! {
            if self.machine.awaited().is_some() {
                #hide_input
                #follow_ups.map_err(|error| #private::timer_error(error, #has_event))?;
            }
        };
        when(self.has_offers(), statement)
    }

    /// A statement that ends the use of the current payload, unless a follow-up is in hand.
    pub(super) fn release_payload(&self) -> TokenStream {
        let private = &self.private;
        let drop = when(self.holds_payloads(), quote!(self.held = __Held::Empty;));
        let release = quote!(if self.follow_ups.next.is_none() { self.follow_ups = #private::FollowUps::NONE; #drop });
        when(self.has_follow_ups(), release)
    }

    /// The method `steps`, which takes the step of `first` if there is one, and then each that follows.
    pub(super) fn steps_method(&self) -> TokenStream {
        if !self.has_follow_ups() {
            return quote!();
        }
        let runtime = &self.shared.invocation.runtime;
        let private = &self.private;
        let option = quote!(::core::option::Option);
        let (asyncness, awaited) = self.asyncness();
        let Parameters { declared, passed, .. } = self.step_parameters().and(self.facts());
        let FunctionGenerics { generics, bounds } = self.step_generics();
        let result = self.result_type();
        let time = self.step_time();
        let release = self.release_payload();
        let take_kept = self.take_kept_payload();
        let own_input = self.input_if(&quote!(!has_offered));
        quote! {
            #[inline]
            #asyncness fn steps #generics(&mut self, mut first: #option<Event> #declared) -> #result #bounds {
                let mut has_offered = false;
                loop {
                    let event = if let #option::Some(event) = first.take() {
                        self.follow_ups.lender = #option::Some(event);
                        event
                    } else {
                        self.progress.end();
                        #release
                        if let (#option::None, #option::Some(#runtime::composite::Awaited::Offer(offer))) =
                            (self.follow_ups.next, self.machine.awaited())
                        {
                            self.follow_ups.next = #option::Some(offer);
                            has_offered = true;
                            #take_kept
                        }
                        let #option::Some(event) = self.follow_ups.next else { return ::core::result::Result::Ok(()) };
                        // If a guard panics now, the runner is not at rest.
                        self.progress.begin(#option::Some(event), #private::no_tasks(), #time);
                        event
                    };
                    #own_input
                    self.step(event, #passed) #awaited?;
                }
            }
        }
    }
}
