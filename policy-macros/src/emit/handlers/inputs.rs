//! What a runner takes: `Event`, a generated enum with payloads, or the user's own.

use policy_compiler::text::quoted;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, Path, Result, Type, parse_quote};

use super::{Emitter, HandlerOptions, find_each, when};
use crate::emit::docs::code;
use crate::emit::shared::Shared;
use crate::input::types;

pub(super) struct Inputs {
    /// For each event that has a payload, the first place in `payloads(..)` with that type.
    pub(super) payload_types: Vec<Option<usize>>,
    /// For each place in `payloads(..)`, the type that a method takes.
    pub(super) lent: Vec<Type>,
    /// As a signature has it.
    pub(super) ty: Type,
    path: Path,
}

impl Inputs {
    pub(super) fn new(shared: &Shared<'_>, options: &HandlerOptions) -> Result<Self> {
        let model = &shared.compiled.model;
        let payloads = &options.payloads;
        let spellings: Vec<String> = payloads
            .iter()
            .map(|(_, ty)| types::elided(ty).to_token_stream().to_string().split_whitespace().collect())
            .collect();
        let mut payload_types = vec![None; model.events().len()];
        for (place, event) in find_each(payloads, "event", &shared.events.names)?.into_iter().enumerate() {
            let name = &payloads[place].0;
            if model.find_event(&name.value()).is_some_and(|event| model.is_timer(event)) {
                let message = format!(
                    "the runner sends a timer's event, so {} can carry nothing\nhelp: keep the value in the timer's state, with `data(..)`",
                    quoted(&name.value())
                );
                return Err(Error::new(name.span(), message));
            }
            payload_types[event] = spellings.iter().position(|spelling| *spelling == spellings[place]);
        }
        let ty = match &options.input {
            Some(own) => types::elided(own),
            None if payloads.is_empty() => parse_quote!(Event),
            None if borrows(options) => parse_quote!(Input<'_>),
            None => parse_quote!(Input),
        };
        let lent = payloads.iter().map(|(_, ty)| types::lent(ty)).collect::<Result<_>>()?;
        Ok(Self { payload_types, lent, path: types::enum_path(&ty)?, ty })
    }
}

fn borrows(options: &HandlerOptions) -> bool {
    options.payloads.iter().any(|(_, ty)| types::borrows(ty))
}

impl Emitter<'_> {
    /// Whether `handle` takes anything but an `Event`.
    pub(super) fn has_input_enum(&self) -> bool {
        self.options.input.is_some() || !self.options.payloads.is_empty()
    }

    /// The indexes of the events that are no timer's.
    fn sent_events(&self) -> impl Iterator<Item = usize> {
        let model = &self.shared.compiled.model;
        model.events().filter(|&event| !model.is_timer(event)).map(policy_compiler::EventId::index)
    }

    pub(super) fn input_enum(&self) -> TokenStream {
        if self.options.input.is_some() || self.options.payloads.is_empty() {
            return quote!();
        }
        let events = &self.shared.events;
        let lifetime = when(borrows(self.options), quote!(<'a>));
        let variants = self.sent_events().map(|event| {
            let doc = format!("{}The event {}.", events.docs[event], code(events.names[event]));
            let variant = &events.variants[event];
            let payload = self.inputs.payload_types[event]
                .map(|place| types::with_lifetime(&self.options.payloads[place].1, parse_quote!('a)));
            let payload = payload.map(|ty| quote!((#ty)));
            quote!(#[doc = #doc] #variant #payload,)
        });
        let event = self.event_of(&quote!(self));
        quote! {
            /// The events that a program sends, with their payloads.
            pub enum Input #lifetime {
                #(#variants)*
            }

            impl #lifetime Input #lifetime {
                /// The event without its payload.
                #[must_use]
                #[inline]
                pub const fn event(&self) -> Event {
                    #event
                }
            }
        }
    }

    /// The event of a reference to an input. With no `_` arm, rustc checks the user's variants both ways.
    pub(super) fn event_of(&self, input: &TokenStream) -> TokenStream {
        if !self.has_input_enum() {
            return quote!(*#input);
        }
        let path = &self.inputs.path;
        let arms = self.sent_events().map(|event| {
            let variant = &self.shared.events.variants[event];
            let fields = if self.inputs.payload_types[event].is_some() { quote!((_)) } else { quote!({ .. }) };
            quote!(#path::#variant #fields => Event::#variant,)
        });
        quote!(match *#input { #(#arms)* })
    }

    /// Binds `payload` in each input that carries the type at this place in `payloads(..)`.
    pub(super) fn payload_pattern(&self, place: usize) -> TokenStream {
        let events = self.sent_events().filter(|&event| self.inputs.payload_types[event] == Some(place));
        let path = &self.inputs.path;
        let variants = events.map(|event| &self.shared.events.variants[event]);
        quote!(#(#path::#variants(payload))|*)
    }

    /// A closure that says whether a step of an event needs its input to go on.
    pub(super) fn needs_input(&self) -> TokenStream {
        let model = &self.shared.compiled.model;
        let runtime = &self.shared.invocation.runtime;
        let is_asked = self.methods.all().any(|method| method.asks.input);
        let needs = |event: policy_compiler::EventId| {
            self.inputs.payload_types[event.index()].is_some() || is_asked && !model.is_timer(event)
        };
        let bits = crate::emit::table::bits(model.events().map(needs));
        quote!(|event| #runtime::__private::bit(#bits, #runtime::Symbol::index(event)))
    }
}
