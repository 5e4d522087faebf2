//! Where the runner stores the states' values: in enums, so that values that never exist together share bytes.
//!
//! A step can put a value into a slot while its methods still need the old one. That one is then *displaced* into a
//! second enum until the step ends.

use policy_compiler::{Slots, Usage};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::generics::Form;
use super::methods::{Method, Methods};
use super::runner::Field;
use super::{Emitter, when};
use crate::input::handlers::Role;

pub(super) struct Slot {
    /// The enum.
    name: Ident,
    /// The runner's fields.
    field: Ident,
    displaced: Ident,
    /// The local that stands in for `displaced` where the runner has no room for it.
    spare: Ident,
    /// Places in `data(..)`.
    owners: Vec<usize>,
    /// Those whose values are kept when they are displaced.
    kept: Vec<usize>,
}

pub(super) fn plan(usage: &Usage, methods: &Methods) -> Vec<Slot> {
    let methods = methods.by_task();
    let takes = |task: usize, owner| methods[task].is_some_and(|method| method.takes_value(owner));
    let interrupts = |task: usize| methods[task].is_some_and(|method| method.awaits || method.fails);
    let Slots { owners, is_kept } = Slots::of(usage, takes, interrupts);
    let slot = |(number, owners): (usize, Vec<usize>)| Slot {
        name: format_ident!("__Slot{number}"),
        field: format_ident!("slot_{number}"),
        displaced: format_ident!("displaced_{number}"),
        spare: format_ident!("spare_{number}"),
        kept: owners.iter().copied().filter(|&owner| is_kept[owner]).collect(),
        owners,
    };
    owners.into_iter().enumerate().map(slot).collect()
}

/// The local that has an `Option` of a reference to an owner's value.
pub(super) fn local(owner: usize) -> Ident {
    format_ident!("value_{owner}")
}

/// By number, for a state may be called `empty`.
fn variant(owner: usize) -> Ident {
    format_ident!("Value{owner}")
}

impl Slot {
    fn holding(&self, owner: usize) -> TokenStream {
        let name = &self.name;
        let variant = variant(owner);
        quote!(#name::#variant)
    }

    /// Sets the local of whichever of `owners` has its value in `source`, a reference to such an enum.
    fn find(&self, source: &TokenStream, owners: impl Iterator<Item = usize>) -> TokenStream {
        let (variants, locals): (Vec<_>, Vec<_>) = owners.map(|owner| (self.holding(owner), local(owner))).collect();
        let arms = quote!(#(#variants(value) => #locals = ::core::option::Option::Some(value),)*);
        when(!locals.is_empty(), quote!(match #source { #arms _ => {} }))
    }
}

fn declare_locals(owners: impl Iterator<Item = usize>) -> TokenStream {
    let locals = owners.map(local);
    quote!(#(let mut #locals = ::core::option::Option::None;)*)
}

impl Emitter<'_> {
    pub(super) fn slot_enums(&self) -> TokenStream {
        let declare = |Slot { name, owners, .. }: &Slot| {
            let variants = owners.iter().copied().map(variant);
            let types: Vec<Ident> = owners.iter().map(|owner| format_ident!("T{owner}")).collect();
            quote! {
                #[doc(hidden)]
                #[derive(::core::clone::Clone)]
                pub enum #name<#(#types),*> { Empty, #(#variants(#types),)* }
            }
        };
        self.slots.iter().map(declare).collect()
    }

    /// The slot's enum, with room for the values of `held` alone.
    fn slot_type(&self, Slot { name, owners, .. }: &Slot, held: &[usize]) -> TokenStream {
        let types = owners.iter().map(|owner| {
            let ty = self.generics.spell(&self.owners[*owner].ty, Form::Impl);
            if held.contains(owner) { quote!(#ty) } else { quote!(::core::convert::Infallible) }
        });
        quote!(#name<#(#types),*>)
    }

    fn displacing_slots(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| !slot.kept.is_empty())
    }

    /// A displaced value has to be in the runner only if its step can be left unfinished.
    fn displaced_field(&self, slot: &Slot) -> Field {
        let private = &self.private;
        let Slot { name, displaced, kept, .. } = slot;
        let ty = self.slot_type(slot, kept);
        if self.options.is_interruptible() {
            return Field { name: quote!(#displaced), ty, value: quote!(#name::Empty) };
        }
        let room = quote!(#private::ROOM_FOR_PANICS);
        Field { name: quote!(#displaced), ty: quote!([#ty; #room]), value: quote!([const { #name::Empty }; #room]) }
    }

    pub(super) fn slot_fields(&self) -> Vec<Field> {
        let slots = self.slots.iter().map(|slot| {
            let Slot { name, field, owners, .. } = slot;
            Field { name: quote!(#field), ty: self.slot_type(slot, owners), value: quote!(#name::Empty) }
        });
        slots.chain(self.displacing_slots().map(|slot| self.displaced_field(slot))).collect()
    }

    /// Statements that a function needs before it calls any method but a guard.
    pub(super) fn spares(&self) -> TokenStream {
        let declare = |slot: &Slot| {
            let Slot { name, spare, kept, .. } = slot;
            let ty = self.slot_type(slot, kept);
            quote!(let mut #spare: #ty = #name::Empty;)
        };
        when(!self.options.is_interruptible(), self.displacing_slots().map(declare).collect())
    }

    /// The place of a slot's displaced value. `this` is the runner.
    fn displaced(&self, Slot { displaced, spare, .. }: &Slot, this: &TokenStream) -> TokenStream {
        if self.options.is_interruptible() {
            quote!(#this.#displaced)
        } else {
            quote!(*#this.#displaced.first_mut().unwrap_or(&mut #spare))
        }
    }

    /// Statements that bind the [`local`] of each value that a method takes.
    pub(super) fn find_values(&self, method: &Method, this: &TokenStream) -> TokenStream {
        let borrow = if method.can_change() { quote!(&mut) } else { quote!(&) };
        let is_taken = |owner: &usize| method.takes_value(*owner);
        let mut statements = declare_locals((0..self.owners.len()).filter(is_taken));
        for slot in &self.slots {
            let field = &slot.field;
            let displaced = self.displaced(slot, this);
            let new = slot.find(&quote!(#borrow #this.#field), slot.owners.iter().copied().filter(is_taken));
            let old = slot.find(&quote!(#borrow #displaced), slot.kept.iter().copied().filter(is_taken));
            // A state has two values only if the new one was made early, and so before its turn among the actions.
            statements.extend(match method.role {
                Role::Guard => new,
                Role::Action => quote!(#new #old),
                Role::Duration | Role::Maker => quote!(#old #new),
            });
        }
        statements
    }

    /// Statements that bind the [`local`] of every value that is in its slot.
    pub(super) fn find_all_values(&self, is_mutable: bool) -> TokenStream {
        let mutability = when(is_mutable, quote!(mut));
        let mut statements = declare_locals(0..self.owners.len());
        for slot @ Slot { field, owners, .. } in &self.slots {
            statements.extend(slot.find(&quote!(&#mutability self.#field), owners.iter().copied()));
        }
        statements
    }

    fn slot_of(&self, owner: usize) -> &Slot {
        self.slots.iter().find(|slot| slot.owners.contains(&owner)).expect("every owner has a slot")
    }

    /// Statements that store an owner's new value. Its own old value is kept only if the new one is `early`.
    pub(super) fn store_value(
        &self,
        owner: usize,
        value: &TokenStream,
        this: &TokenStream,
        early: bool,
    ) -> TokenStream {
        let slot = self.slot_of(owner);
        let field = &slot.field;
        let new = slot.holding(owner);
        let kept: Vec<_> =
            slot.kept.iter().filter(|&&old| early || old != owner).map(|&old| slot.holding(old)).collect();
        if kept.is_empty() {
            return quote!(#this.#field = #new(#value););
        }
        let displaced = self.displaced(slot, this);
        quote! {
            let value = #new(#value);
            match ::core::mem::replace(&mut #this.#field, value) {
                #(#kept(old) => #displaced = #kept(old),)*
                _ => {}
            }
        }
    }

    /// A statement for when the turn comes of a value that was made early: it drops the owner's old one.
    pub(super) fn drop_replaced_value(&self, owner: usize) -> TokenStream {
        let slot @ Slot { name, displaced, kept, .. } = self.slot_of(owner);
        let old = slot.holding(owner);
        when(kept.contains(&owner), quote!(if let #old(_) = self.#displaced { self.#displaced = #name::Empty; }))
    }

    /// Statements that drop all values but those of the active states.
    pub(super) fn empty_left_slots(&self) -> TokenStream {
        let displaced = self.displacing_slots().map(|slot| {
            let Field { name, value, .. } = self.displaced_field(slot);
            quote!(self.#name = #value;)
        });
        let slots = self.slots.iter().map(|slot @ Slot { name, field, owners, .. }| {
            let variants = owners.iter().map(|&owner| slot.holding(owner));
            let active = owners.iter().map(|&owner| self.is_active(&self.owners[owner], &quote!(self.machine)));
            quote!(match self.#field { #(#variants(_) if !#active => self.#field = #name::Empty,)* _ => {} })
        });
        displaced.chain(slots).collect()
    }

    /// Statements that move the active states' values from `data` into `runner`.
    pub(super) fn fill_slots(&self) -> TokenStream {
        let fill = |(place, owner): (usize, &super::Owner)| {
            let slot @ Slot { field, .. } = self.slot_of(place);
            let variant = slot.holding(place);
            let given = &owner.field;
            let is_active = self.is_active(owner, &quote!(runner.machine));
            quote! {
                if let ::core::option::Option::Some(value) = data.#given.filter(|_| #is_active) {
                    runner.#field = #variant(value);
                }
            }
        };
        self.owners.iter().enumerate().map(fill).collect()
    }
}
