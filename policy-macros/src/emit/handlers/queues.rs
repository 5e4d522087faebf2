//! The payloads of deferred events, while they are kept.

use policy_compiler::{Backend, EventId, Sender};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Result, Type, parse_quote};

use super::data::Owner;
use super::follow_ups::held;
use super::generics::Form;
use super::inputs::Inputs;
use super::payloads::Access;
use super::runner::Field;
use super::{Emitter, when};
use crate::emit::naming::Naming;
use crate::emit::shared::Shared;

/// For one event that has a payload and can be deferred.
pub(super) struct Queue {
    pub(super) event: EventId,
    offer: EventId,
    pub(super) kind: usize,
    /// The most that a run keeps.
    capacity: usize,
    /// In the runner and in `Data`.
    pub(super) field: Ident,
}

pub(super) fn all(
    shared: &Shared<'_>,
    inputs: &Inputs,
    owners: &[Owner],
    naming: &mut Naming<'_>,
) -> Result<Vec<Queue>> {
    let model = &shared.compiled.model;
    let Backend::Statechart(_, nested) = model.backend() else { return Ok(Vec::new()) };
    let mut queues = Vec::new();
    for offer in model.events() {
        let (Sender::Queue(event), Some(kind)) = (model.sender(offer), inputs.payload_types[offer.index()]) else {
            continue;
        };
        let counts =
            nested.folded().configurations.iter().map(|it| it.kept.iter().filter(|&&kept| kept == event).count());
        let own = naming.snake_case(model.event_name(event)).unraw().to_string();
        let field = format_ident!("kept_{}", own.trim_start_matches('_'));
        queues.push(Queue { event, offer, kind, capacity: counts.max().unwrap_or(0), field });
    }
    let of_queues = queues.iter().map(|queue| (model.event_name(queue.event), queue.field.clone()));
    let (names, fields): (Vec<&str>, Vec<Ident>) =
        owners.iter().map(|it| (&*it.name, it.field.clone())).chain(of_queues).unzip();
    naming.distinct("values of", &names, &fields)?;
    Ok(queues)
}

impl Queue {
    pub(super) fn empty(&self) -> TokenStream {
        let capacity = self.capacity;
        quote!([const { ::core::option::Option::None }; #capacity])
    }
}

impl Emitter<'_> {
    /// As a user would write it.
    pub(super) fn queue_type(&self, &Queue { kind, capacity, .. }: &Queue) -> Type {
        let ty = self.payload_type(kind);
        parse_quote!([::core::option::Option<#ty>; #capacity])
    }

    pub(super) fn queue_fields(&self) -> impl Iterator<Item = Field> {
        self.queues.iter().map(|queue @ Queue { field, .. }| {
            let ty = self.generics.spell(&self.queue_type(queue), Form::Impl);
            Field { name: quote!(#field), ty: quote!(#ty), value: queue.empty() }
        })
    }

    /// Statements for before a step is decided, and for after it, that keep its payload if it keeps its event.
    pub(super) fn keep_payload(&self) -> (TokenStream, TokenStream) {
        if self.queues.is_empty() {
            return (quote!(), quote!());
        }
        let private = &self.private;
        let path = &self.inputs.path;
        let input = self.input(Access::Moved);
        let arms = self.queues.iter().map(|Queue { event, field, .. }| {
            let variant = &self.shared.events.variants[event.index()];
            quote!(::core::option::Option::Some(#path::#variant(payload)) => #private::keep(&mut self.#field, payload),)
        });
        let count = quote!(::core::iter::Iterator::count(self.machine.kept()));
        (quote!(let kept_before = #count;), quote!(if #count > kept_before { match #input { #(#arms)* _ => {} } }))
    }

    /// A statement that takes the payload for the event `offer` out of its queue.
    pub(super) fn take_kept_payload(&self) -> TokenStream {
        let private = &self.private;
        let option = quote!(::core::option::Option);
        let variants = &self.shared.events.variants;
        let arms = self.queues.iter().map(|Queue { event, offer, kind, field, .. }| {
            let (event, offer) = (&variants[event.index()], &variants[offer.index()]);
            let held = held(*kind);
            quote! {
                Event::#offer => if let #option::Some(payload) = #private::take_oldest(&mut self.#field) {
                    self.held = #held(payload);
                    self.follow_ups.lender = #option::Some(Event::#event);
                }
            }
        });
        when(!self.queues.is_empty(), quote!(match offer { #(#arms)* _ => {} }))
    }

    /// Statements for `restore`: those that check `data` against `machine`, and those that fill `runner`.
    pub(super) fn restore_queues(&self) -> (TokenStream, TokenStream) {
        let private = &self.private;
        let each = self.queues.iter().map(|Queue { event, field, .. }| {
            let event = &self.shared.events.variants[event.index()];
            (
                quote!(let #field = #private::kept_payloads(&machine, Event::#event, data.#field)?;),
                quote!(runner.#field = #field;),
            )
        });
        each.unzip()
    }
}
