//! What a runner takes: `Event`, a generated enum with payloads, or the user's own.

use policy_compiler::text::quoted;
use policy_compiler::{Alphabet, EventId, Sender};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, LitStr, Path, Result, Type, parse_quote};

use super::generics::{Form, Generics};
use super::{Emitter, HandlerOptions, find_each};
use crate::emit::docs::code;
use crate::emit::naming::Naming;
use crate::emit::shared::Shared;
use crate::emit::symbols::{is_serde, own_attributes};
use crate::input::{last_name, types};

pub(super) struct Inputs {
    /// For each event that has a payload, its kind: the first place in `payloads(..)` with that type.
    pub(super) payload_types: Vec<Option<usize>>,
    /// The kinds of the events that the program sends, in the order of `payloads(..)`.
    pub(super) sent: Vec<usize>,
    /// The kinds of the outcomes, each once.
    pub(super) returned: Vec<usize>,
    /// As a user would write it.
    pub(super) ty: Type,
    pub(super) path: Path,
}

impl Inputs {
    pub(super) fn new(
        shared: &Shared<'_>,
        options: &HandlerOptions,
        generics: &Generics,
        naming: &mut Naming<'_>,
    ) -> Result<Self> {
        let model = &shared.compiled.model;
        let payloads = &options.payloads;
        let spellings: Vec<String> = payloads
            .iter()
            .map(|(_, ty)| generics.spell(ty, Form::Trait).to_token_stream().to_string().split_whitespace().collect())
            .collect();
        let mut payload_types = vec![None; model.events().len()];
        let mut sent = Vec::new();
        let mut returned = Vec::new();
        let events: Vec<EventId> = model.events().collect();
        payloads.iter().try_for_each(|(name, _)| check_no_call(model, name))?;
        for (place, event) in find_each(payloads, "event", &shared.events.names)?.into_iter().enumerate() {
            let (name, ty) = &payloads[place];
            check(model, events[event], !generics.of_function(ty).is_empty())
                .map_err(|message| Error::new(name.span(), message))?;
            let kind = spellings.iter().position(|spelling| *spelling == spellings[place]).unwrap_or(place);
            payload_types[event] = Some(kind);
            if !model.is_follow_up(events[event]) {
                sent.push(kind);
            } else if !returned.contains(&kind) {
                returned.push(kind);
            }
        }
        for &event in &events {
            if let Sender::Queue(kept) = model.sender(event) {
                payload_types[event.index()] = payload_types[kept.index()];
            }
        }
        let ty = match &options.input {
            Some(own) => own.clone(),
            None if sent.is_empty() => parse_quote!(Event),
            None => generics.of_item(sent.iter().map(|&kind| &payloads[kind].1)).applied(&naming.enum_name("Input")),
        };
        Ok(Self { payload_types, sent, returned, path: types::enum_path(&ty)?, ty })
    }
}

/// An event may have the name of a call, and then that is meant.
fn check_no_call(alphabet: &Alphabet, name: &LitStr) -> Result<()> {
    let text = name.value();
    let is_event = alphabet.events().any(|event| alphabet.event_name(event) == text);
    let action = alphabet.actions().find(|&action| alphabet.action_name(action) == text && !is_event);
    let Some(outcome) = action.and_then(|action| alphabet.outcomes(action).last()) else { return Ok(()) };
    let message = format!(
        "{} is a call, and only its outcomes carry payloads\nhelp: give the type to one of them, such as {}",
        quoted(&text),
        quoted(alphabet.event_name(outcome))
    );
    Err(Error::new(name.span(), message))
}

/// Whether the event can carry a payload, which `borrows` for one call or not.
fn check(alphabet: &Alphabet, event: EventId, borrows: bool) -> std::result::Result<(), String> {
    let name = quoted(alphabet.event_name(event));
    let is_deferred = alphabet.events().any(|offer| alphabet.sender(offer) == Sender::Queue(event));
    match alphabet.sender(event) {
        Sender::Timer => Err(format!(
            "the runner sends a timer's event, so {name} can carry nothing\nhelp: keep the value in the timer's state, with `data(..)`"
        )),
        Sender::Queue(kept) => Err(format!(
            "{name} has the payload that was kept\nhelp: give the type to {}",
            quoted(alphabet.event_name(kept))
        )),
        Sender::Call(_) if borrows => Err(format!(
            "the payload of {name} outlasts its call, so it cannot borrow\n\
             help: give it an owned type, such as a range in place of a slice"
        )),
        Sender::Program if borrows && is_deferred => Err(format!(
            "{name} can be deferred, so its payload cannot borrow for one call\n\
             help: give it an owned type, or refuse the event and send it again later"
        )),
        Sender::Call(_) | Sender::Program => Ok(()),
    }
}

impl Emitter<'_> {
    pub(super) fn payload_type(&self, kind: usize) -> &Type {
        &self.options.payloads[kind].1
    }

    pub(super) fn sent_payloads(&self) -> impl Iterator<Item = &Type> {
        self.inputs.sent.iter().map(|&kind| self.payload_type(kind))
    }

    /// Whether `handle` takes anything but an `Event`.
    pub(super) fn has_input_enum(&self) -> bool {
        self.options.input.is_some() || !self.inputs.sent.is_empty()
    }

    /// The user's types that an input is made of: their own enum, or the payloads.
    pub(super) fn input_parts(&self) -> impl Iterator<Item = &Type> {
        self.options.input.iter().chain(self.sent_payloads().filter(|_| self.options.input.is_none()))
    }

    /// The indexes of the events that the program sends.
    pub(super) fn sent_events(&self) -> impl Iterator<Item = usize> {
        let model = &self.shared.compiled.model;
        model.events().filter(|&event| model.sender(event) == Sender::Program).map(EventId::index)
    }

    pub(super) fn input_enum(&self) -> TokenStream {
        if self.options.input.is_some() || self.inputs.sent.is_empty() {
            return quote!();
        }
        let events = &self.shared.events;
        let generics = self.generics.of_item(self.sent_payloads());
        let (declared, named) = (generics.declared(), generics.named());
        // The call's `derive(..)` is for enums of names, and a payload may lack its traits.
        let (derives, attributes) = own_attributes(self.shared.invocation, "Input");
        let derive = (!derives.is_empty()).then(|| quote!(#[derive(#(#derives),*)]));
        let derives_serde = derives.iter().any(|path| is_serde(path));
        let variants = self.sent_events().map(|event| {
            let doc = format!("{}The event {}.", events.docs[event], code(events.names[event]));
            let variant = &events.variants[event];
            let payload =
                self.inputs.payload_types[event].map(|kind| self.generics.spell(self.payload_type(kind), Form::Item));
            let payload = payload.map(|ty| quote!((#ty)));
            let name = events.names[event];
            let rename = derives_serde.then(|| quote!(#[serde(rename = #name)]));
            quote!(#[doc = #doc] #rename #variant #payload,)
        });
        let event = self.event_of(&quote!(self));
        quote! {
            /// The events that a program sends, with their payloads.
            #derive
            #attributes
            pub enum Input #declared {
                #(#variants)*
            }

            impl #declared Input #named {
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

    /// Whether an input may be parsed from outside, where nothing keeps the host's events out of it.
    pub(super) fn may_parse_host_events(&self) -> bool {
        let model = &self.shared.compiled.model;
        let (derives, _) = own_attributes(self.shared.invocation, "Input");
        let is_parsed = derives.iter().any(|path| last_name(path).to_string().contains("Deserialize"));
        (self.options.input.is_some() || is_parsed)
            && model.events().any(|event| model.is_hosts(event) && model.sender(event) == Sender::Program)
    }
}
