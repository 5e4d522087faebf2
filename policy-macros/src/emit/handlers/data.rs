//! The values that states own.

use policy_compiler::text::quoted;
use policy_compiler::{Backend, MAX_OWNERS, Usage};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Error, Result, Type};

use super::{Emitter, HandlerOptions, find_each};
use crate::emit::docs::code;
use crate::emit::naming::Naming;
use crate::emit::shared::Shared;
use crate::input::types;

/// A state that owns a value.
pub(super) struct Owner {
    pub(super) name: String,
    pub(super) variant: Ident,
    pub(super) field: Ident,
    pub(super) ty: Type,
    /// The number that its task has after the last timer's.
    pub(super) number: usize,
    /// The runner's field for the old value, where an interrupted step can have made the new one early.
    pub(super) displaced: Option<Ident>,
}

pub(super) fn owners(backend: Backend<'_>, options: &HandlerOptions, naming: &mut Naming<'_>) -> Result<Vec<Owner>> {
    if let Some((name, _)) = options.data.get(MAX_OWNERS) {
        let message = format!("at most {MAX_OWNERS} states can own a value\nhelp: keep this one in the handlers");
        return Err(Error::new(name.span(), message));
    }
    let Some((first, _)) = options.data.first() else { return Ok(Vec::new()) };
    let (chart, is_flat) = match backend {
        Backend::Flat(chart, _) => (chart, true),
        Backend::Statechart(chart, _) => (chart, false),
        Backend::System(_) => {
            let message = "the states of a system's rules cannot own values\nhelp: keep this one in the handlers";
            return Err(Error::new(first.span(), message));
        }
    };
    let states = chart.written_states();
    let mut owners = Vec::new();
    for (state, (_, ty)) in find_each(&options.data, "state", &states)?.into_iter().zip(&options.data) {
        if types::borrows(ty) {
            let message = "a state's value outlives the step that makes it, so it cannot borrow\nhelp: own it, or borrow for `'static`";
            return Err(Error::new_spanned(ty, message));
        }
        let name = states[state];
        owners.push(Owner {
            name: name.to_owned(),
            variant: naming.type_name(name),
            field: naming.snake_case(name),
            ty: ty.clone(),
            number: if is_flat { state } else { owners.len() },
            displaced: None,
        });
    }
    let (names, fields): (Vec<&str>, Vec<Ident>) = owners.iter().map(|it| (&*it.name, it.field.clone())).collect();
    naming.distinct("states", &names, &fields)?;
    Ok(owners)
}

/// An interrupted step makes its values at once, and keeps the old ones for the actions that are left.
pub(super) fn plan_for_interruptions(
    owners: &mut [Owner],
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
    for (place, (owner, context)) in owners.iter_mut().zip(&usage.makers).enumerate() {
        if context.is_some_and(|context| context.may_have_value(place)) {
            owner.displaced = Some(format_ident!("displaced_{}", owner.field));
        }
    }
    Ok(())
}

impl Emitter<'_> {
    pub(super) fn data_types(&self) -> TokenStream {
        if self.owners.is_empty() {
            return quote!();
        }
        let docs: Vec<String> = self.owners.iter().map(|it| format!("The value of {}.", code(&it.name))).collect();
        let (fields, types): (Vec<_>, Vec<_>) = self.owners.iter().map(|it| (&it.field, &it.ty)).collect();
        quote! {
            /// The values that states own. Between steps, exactly the active states have one.
            #[derive(::core::default::Default)]
            pub struct Data {
                #(#[doc = #docs] pub #fields: ::core::option::Option<#types>,)*
            }

            /// The values that states own, to change but not to take away.
            pub struct DataMut<'a> {
                #(#[doc = #docs] pub #fields: ::core::option::Option<&'a mut #types>,)*
            }
        }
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
        if self.owners.is_empty() {
            return quote!();
        }
        let fields: Vec<&Ident> = self.owners.iter().map(|owner| &owner.field).collect();
        let active = self.owners.iter().map(|owner| self.is_active(owner, &quote!(self.machine)));
        let displaced = self.owners.iter().filter_map(|owner| owner.displaced.as_ref());
        let borrowed = quote!(#(#fields: self.data.#fields.as_mut()),*);
        let drops = quote! {
            #(self.#displaced = ::core::option::Option::None;)*
            #(if self.data.#fields.is_some() && !#active { self.data.#fields = ::core::option::Option::None; })*
        };
        quote! {
            /// The states' values.
            #[inline]
            pub const fn data(&self) -> &Data {
                &self.data
            }

            /// The states' values, to change.
            #[inline]
            pub const fn data_mut(&mut self) -> DataMut<'_> {
                DataMut { #borrowed }
            }

            #[inline]
            fn drop_left_values(&mut self) {
                #drops
            }
        }
    }
}
