//! The values that states own.

use policy_compiler::text::quoted;
use policy_compiler::{Backend, MAX_OWNERS, Usage};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Error, Result, Type, parse_quote};

use super::generics::{Form, Generics};
use super::{Emitter, HandlerOptions, find_each, when};
use crate::emit::docs::code;
use crate::emit::naming::Naming;
use crate::emit::shared::Shared;

/// A state that owns a value.
pub(super) struct Owner {
    pub(super) name: String,
    pub(super) variant: Ident,
    pub(super) field: Ident,
    pub(super) ty: Type,
    /// The number that its task has after the last timer's.
    pub(super) number: usize,
}

pub(super) fn owners(
    backend: Backend<'_>,
    options: &HandlerOptions,
    generics: &Generics,
    naming: &mut Naming<'_>,
) -> Result<Vec<Owner>> {
    if let Some((name, _)) = options.data.get(MAX_OWNERS) {
        let message = format!("at most {MAX_OWNERS} states can own a value\nhelp: keep this one in the handlers");
        return Err(Error::new(name.span(), message));
    }
    let Some((first, _)) = options.data.first() else { return Ok(Vec::new()) };
    let (chart, is_flat) = match backend {
        Backend::Flat(chart, _) => (chart, true),
        Backend::Statechart(chart, _) => (chart, false),
        Backend::System(_) | Backend::Gate(_) => {
            let message = "the states of a system's rules cannot own values\nhelp: keep this one in the handlers";
            return Err(Error::new(first.span(), message));
        }
    };
    let states = chart.written_states();
    let mut owners = Vec::new();
    for (state, (_, ty)) in find_each(&options.data, "state", &states)?.into_iter().zip(&options.data) {
        let name = states[state];
        owners.push(Owner {
            name: name.to_owned(),
            variant: naming.type_name(name),
            field: naming.snake_case(name),
            ty: generics.outliving_steps(ty),
            number: if is_flat { state } else { owners.len() },
        });
    }
    let (names, fields): (Vec<&str>, Vec<Ident>) = owners.iter().map(|it| (&*it.name, it.field.clone())).collect();
    naming.distinct("states", &names, &fields)?;
    Ok(owners)
}

/// An interrupted step makes its values at once, and keeps the old ones for the actions that are left.
pub(super) fn check_entered_once(
    owners: &[Owner],
    usage: &Usage,
    shared: &Shared<'_>,
    options: &HandlerOptions,
) -> Result<()> {
    if !options.is_interruptible() {
        return Ok(());
    }
    if let Some((action, owner)) = usage.entered_twice {
        let message = format!(
            "a step enters {} twice after the action {}, and could not keep both values if that were interrupted\n\
             help: give the value to a state around it, or do without `async` and `fallible`",
            quoted(&owners[owner].name),
            quoted(shared.actions.names[action]),
        );
        return Err(Error::new(options.data[owner].0.span(), message));
    }
    Ok(())
}

impl Emitter<'_> {
    /// Whether there are `Data`, `DataRef` and `DataMut`.
    pub(super) fn has_data(&self) -> bool {
        !self.owners.is_empty() || !self.queues.is_empty()
    }

    pub(super) fn data_types(&self) -> TokenStream {
        if !self.has_data() {
            return quote!();
        }
        let owned = self.value_types(&quote!());
        let data = self.data_struct(&quote!(Data), &owned);
        let data_ref = self.data_struct(&quote!(DataRef), &self.value_types(&quote!(&)));
        let data_mut = self.data_struct(&quote!(DataMut), &self.value_types(&quote!(&mut)));
        let generics = self.generics.of_item(&owned);
        let (declared, named) = (generics.declared(), generics.named());
        let fields = self.owners.iter().map(|owner| &owner.field);
        let (queues, empty): (Vec<_>, Vec<_>) = self.queues.iter().map(|queue| (&queue.field, queue.empty())).unzip();
        quote! {
            /// The values that states own, for `Runner::restore`.
            #data

            // Derived, it would ask for a default of each type.
            impl #declared ::core::default::Default for Data #named {
                #[inline]
                fn default() -> Self {
                    Self { #(#fields: ::core::option::Option::None,)* #(#queues: #empty,)* }
                }
            }

            /// The values that states own, to look at. Between steps, exactly the active states have one.
            #data_ref

            /// The values that states own, to change but not to take away.
            #data_mut
        }
    }

    /// The type of each field, with the values after `borrow`. Kept payloads are never lent to be changed.
    fn value_types(&self, borrow: &TokenStream) -> Vec<Type> {
        let values = self.owners.iter().map(|Owner { ty, .. }| parse_quote!(::core::option::Option<#borrow #ty>));
        let shared = when(!borrow.is_empty(), quote!(&));
        let queues = self.queues.iter().map(|queue| self.queue_type(queue)).map(|ty| parse_quote!(#shared #ty));
        values.chain(queues).collect()
    }

    fn data_struct(&self, name: &TokenStream, types: &[Type]) -> TokenStream {
        let generics = self.generics.of_item(types).declared();
        let values = self.owners.iter().map(|owner| (format!("The value of {}.", code(&owner.name)), &owner.field));
        let queues = self.queues.iter().map(|queue| {
            let event = code(self.shared.events.names[queue.event.index()]);
            (format!("The payloads of the kept {event} events, the oldest first."), &queue.field)
        });
        let (docs, fields): (Vec<_>, Vec<_>) = values.chain(queues).unzip();
        let types = types.iter().map(|ty| self.generics.spell(ty, Form::Item));
        quote! {
            pub struct #name #generics {
                #(#[doc = #docs] pub #fields: #types,)*
            }
        }
    }

    /// One of those structs, as the runner's methods name it.
    pub(super) fn data_type(&self, name: &TokenStream, borrow: &TokenStream) -> Type {
        self.generics.spell(&self.generics.of_item(&self.value_types(borrow)).applied(name), Form::Impl)
    }

    pub(super) fn is_active(&self, Owner { variant, .. }: &Owner, machine: &TokenStream) -> TokenStream {
        if self.is_composite() {
            quote!(#machine.is_in(State::#variant))
        } else {
            quote!((#machine.state() == State::#variant))
        }
    }

    /// The runner's methods for them.
    pub(super) fn data_methods(&self) -> TokenStream {
        if !self.has_data() {
            return quote!();
        }
        let data_ref = self.data_type(&quote!(DataRef), &quote!(&));
        let data_mut = self.data_type(&quote!(DataMut), &quote!(&mut));
        let find = self.find_all_values(false);
        let find_mut = self.find_all_values(true);
        let fields = self.owners.iter().map(|owner| &owner.field);
        let locals = (0..self.owners.len()).map(super::slots::local);
        let queues = self.queues.iter().map(|queue| &queue.field);
        let fields = quote!(#(#fields: #locals,)* #(#queues: &self.#queues,)*);
        let drops = self.empty_left_slots();
        quote! {
            /// The states' values.
            #[inline]
            pub const fn data(&self) -> #data_ref {
                #find
                DataRef { #fields }
            }

            /// The states' values, to change.
            #[inline]
            pub const fn data_mut(&mut self) -> #data_mut {
                #find_mut
                DataMut { #fields }
            }

            #[inline]
            fn drop_left_values(&mut self) {
                #drops
            }
        }
    }
}
