//! What a runner takes: `Event`, a generated enum with payloads, or the user's own.

use policy_compiler::Gather;
use policy_compiler::text::quoted;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Result};

use super::{Emitter, Wishes, find_each, when};
use crate::docs::code;
use crate::lists::joined;
use crate::shared::Shared;
use crate::template::template;
use crate::types;

pub(super) struct Inputs {
    /// For each event that has a payload, the first place in `payloads(..)` with that type.
    pub(super) kinds: Vec<Option<usize>>,
    /// For each place in `payloads(..)`, the type that a method takes.
    pub(super) lent: Vec<TokenStream>,
    /// As a signature has it.
    pub(super) kind: TokenStream,
    path: TokenStream,
}

impl Inputs {
    pub(super) fn new(shared: &Shared<'_>, wishes: &Wishes) -> Result<Self> {
        let (chart, payloads) = (&shared.compiled.chart, &wishes.payloads);
        let spellings: Vec<String> =
            payloads.iter().map(|(_, kind)| types::elided(kind).to_string().split_whitespace().gather()).gather();
        let mut kinds = vec![None; chart.events().len()];
        for (place, event) in find_each(payloads, "event", &shared.events.names)?.into_iter().enumerate() {
            let name = &payloads[place].0;
            if chart.find_event(&name.value()).is_some_and(|event| chart.is_timer(event)) {
                let message = format!(
                    "the runner sends a timer's event, so {} can carry nothing\nhelp: keep the value in the timer's state, with `data(..)`",
                    quoted(&name.value())
                );
                return Err(Error::new(name.span(), message));
            }
            kinds[event] = spellings.iter().position(|spelling| *spelling == spellings[place]);
        }
        let kind = match &wishes.input {
            Some(own) => types::elided(own),
            None if payloads.is_empty() => quote!(Event),
            None if borrows(wishes) => quote!(Input<'_>),
            None => quote!(Input),
        };
        let lent = payloads.iter().map(|(_, kind)| types::lent(kind)).gather::<Result<_>>()?;
        Ok(Self { kinds, lent, path: types::path(&kind), kind })
    }
}

fn borrows(wishes: &Wishes) -> bool {
    wishes.payloads.iter().any(|(_, kind)| types::with_lifetime(kind, &quote!()).1)
}

impl Emitter<'_> {
    /// Whether `handle` takes anything but an `Event`.
    pub(super) fn has_input_enum(&self) -> bool {
        self.wishes.input.is_some() || !self.wishes.payloads.is_empty()
    }

    /// The indexes of the events that are no timer's.
    fn sent_events(&self) -> impl Iterator<Item = usize> {
        let chart = &self.shared.compiled.chart;
        chart.events().filter(|&event| !chart.is_timer(event)).map(policy_compiler::EventId::index)
    }

    pub(super) fn input_enum(&self) -> TokenStream {
        if self.wishes.input.is_some() || self.wishes.payloads.is_empty() {
            return quote!();
        }
        let (events, lifetime) = (&self.shared.events, when(borrows(self.wishes), quote!(<'a>)));
        let variants = self.sent_events().map(|event| {
            let (doc, variant) =
                (format!("{}The event {}.", events.docs[event], code(events.names[event])), &events.variants[event]);
            let payload =
                self.inputs.kinds[event].map(|kind| types::with_lifetime(&self.wishes.payloads[kind].1, &quote!('a)).0);
            let payload = payload.map(|kind| quote!((#kind)));
            quote!(#[doc = #doc] #variant #payload,)
        });
        let event = self.event_of(&quote!(self));
        template! {
            [lifetime, variants = joined(variants), event]
            /// The events that a program sends, with their payloads.
            pub enum Input #lifetime {
                #variants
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
            let fields = if self.inputs.kinds[event].is_some() { quote!((_)) } else { quote!({ .. }) };
            template!([path, variant, fields] #path::#variant #fields => Event::#variant,)
        });
        template!([input, arms = joined(arms)] match *#input { #arms })
    }

    /// Binds `payload` in each input that carries this kind.
    pub(super) fn payload_pattern(&self, kind: usize) -> TokenStream {
        let events = self.sent_events().filter(|&event| self.inputs.kinds[event] == Some(kind));
        let (path, variants) = (&self.inputs.path, events.map(|event| &self.shared.events.variants[event]));
        quote!(#(#path::#variants(payload))|*)
    }

    /// A closure that says whether a step of an event needs its input to go on.
    pub(super) fn needs_input(&self) -> TokenStream {
        let (chart, runtime) = (&self.shared.compiled.chart, &self.shared.input.runtime);
        let is_asked = self.methods.all().any(|method| method.asks.input);
        let needs = |event: policy_compiler::EventId| {
            self.inputs.kinds[event.index()].is_some() || is_asked && !chart.is_timer(event)
        };
        let bits = crate::table::bits(chart.events().map(needs));
        template!([runtime, bits] |event| #runtime::__private::bit(#bits, #runtime::Symbol::index(event)))
    }
}
