//! How a step's input travels from `handle` or `resume` to the methods that take its payload.

use policy_compiler::{EventId, Sender};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, Result, Type};

use super::follow_ups::held;
use super::generics::{Form, FunctionGenerics};
use super::inputs::Inputs;
use super::methods::{Method, Methods};
use super::parameters::Parameters;
use super::{Emitter, HandlerOptions, when};
use crate::input::types;

/// What the parameter `input` of the runner's private methods is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Passing {
    /// `Option<&Input>`
    Shared,
    /// `Option<&mut impl Borrow<Input>>`. A future that held `&Input` would be `Send` only if that were `Sync`.
    Unique,
    /// `Option<&mut Option<Input>>`, so that a method can change the payload or take it.
    Owned,
}

/// How a method takes its payload.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Shared,
    Mutable,
    Moved,
}

/// A method's parameter `payload`.
pub(super) struct Payload {
    pub(super) ty: TokenStream,
    /// An `Option` that is `Some(pattern)` whenever the method runs.
    pub(super) source: TokenStream,
    pub(super) pattern: TokenStream,
    /// From what the pattern binds.
    pub(super) argument: TokenStream,
}

/// What `handle` does with its first parameter.
pub(super) struct Given {
    pub(super) generics: FunctionGenerics,
    pub(super) parameter: TokenStream,
    /// Statements that bind `event`.
    pub(super) find_event: TokenStream,
    /// Statements that bind `input` as the private methods take it.
    pub(super) pass_on: TokenStream,
}

fn access(method: &Method, payload: &Type) -> Access {
    if method.moves.is_some() {
        Access::Moved
    } else if method.can_change() && types::is_mutable_reference(payload) {
        Access::Mutable
    } else {
        Access::Shared
    }
}

/// Refuses a method that wants more of the input than is there when it runs.
pub(super) fn check(methods: &Methods, inputs: &Inputs, options: &HandlerOptions) -> Result<()> {
    for method in methods.all() {
        let Method { ident, context, .. } = method;
        if let (Some(span), None) = (method.moves, context.payload) {
            let cause = if context.follows_move {
                "a step can have moved the payload before it\nhelp: move it only once, into the last method that needs it"
            } else {
                "it is not sure to get one\nhelp: give every event on which it runs the same type in `payloads(..)`"
            };
            return Err(Error::new(span, format!("`{ident}` cannot take a payload by value, for {cause}")));
        }
        let is_returned = context.payload.is_some_and(|kind| inputs.returned.contains(&kind));
        if let Some(span) = method.moves.filter(|_| method.is_call && method.awaits && is_returned) {
            let message = format!(
                "the call `{ident}` cannot take an outcome's payload by value: if its future were dropped, it could not be made again\n\
                 help: remove this, so that it borrows the payload"
            );
            return Err(Error::new(span, message));
        }
        let is_exclusive = |place: usize| access(method, &options.payloads[place].1) != Access::Shared;
        if method.asks.input && (context.follows_move || context.payload.is_some_and(is_exclusive)) {
            let asked = options.asks.iter().map(|(name, _)| name).find(|name| *name == ident);
            let message = format!(
                "`{ident}` cannot get the input, whose payload is moved or lent as `&mut` by then\n\
                 help: remove `input` from what it asks for"
            );
            return Err(Error::new(asked.map_or(options.span, proc_macro2::Ident::span), message));
        }
    }
    Ok(())
}

impl Emitter<'_> {
    /// `None` if no method can get a step's input, or a part of it.
    fn passing(&self) -> Option<Passing> {
        let is_sent = |kind| self.inputs.sent.contains(&kind);
        let is_moved =
            self.methods.all().any(|method| method.moves.is_some() && method.context.payload.is_some_and(is_sent));
        if self.inputs.sent.is_empty() && !self.methods.all().any(|method| method.asks.input) {
            None
        } else if is_moved || !self.queues.is_empty() || self.sent_payloads().any(types::is_mutable_reference) {
            Some(Passing::Owned)
        } else if self.options.awaiting.is_some() && self.has_input_enum() {
            Some(Passing::Unique)
        } else {
            Some(Passing::Shared)
        }
    }

    fn input_type(&self) -> Type {
        self.generics.spell(&self.inputs.ty, Form::Impl)
    }

    /// The input by value or by reference. A function that has it needs the generics of the input's type.
    fn any_borrow(&self) -> TokenStream {
        let ty = self.generics.with_call_lifetime(&self.input_type());
        quote!(impl ::core::borrow::Borrow<#ty>)
    }

    /// Those of a function with [`Self::any_borrow`]. Rust infers no bounds from a type inside an `impl Trait`.
    fn borrow_generics(&self) -> FunctionGenerics {
        let call = &self.generics.call;
        let outliving = self.input_parts().flat_map(|ty| self.generics.outliving_call(ty));
        let outliving: Vec<Type> =
            outliving.map(|ty| self.generics.with_call_lifetime(&self.generics.spell(&ty, Form::Impl))).collect();
        FunctionGenerics {
            generics: self.generics.of_function(&self.inputs.ty),
            bounds: when(!outliving.is_empty(), quote!(where #(#outliving: #call),*)),
        }
    }

    /// Those of a method with [`Self::input_parameter`].
    pub(super) fn step_generics(&self) -> FunctionGenerics {
        if self.passing() == Some(Passing::Unique) { self.borrow_generics() } else { FunctionGenerics::default() }
    }

    pub(super) fn input_parameter(&self) -> Parameters {
        let option = quote!(::core::option::Option);
        let ty = self.input_type();
        let holder = match self.passing() {
            None => return Parameters::default(),
            Some(Passing::Shared) => return Parameters::one(true, &quote!(input), &quote!(#option<&#ty>)),
            Some(Passing::Unique) => self.any_borrow(),
            Some(Passing::Owned) => quote!(#option<#ty>),
        };
        Parameters {
            declared: quote!(, mut input: #option<&mut #holder>),
            names: quote!(input,),
            passed: quote!(input.as_deref_mut(),),
            reborrowed: quote!(input.as_deref_mut(),),
        }
    }

    /// For the start and for timers.
    pub(super) fn no_input(&self) -> TokenStream {
        let option = quote!(::core::option::Option);
        let ty = self.input_type();
        match self.passing() {
            None => quote!(),
            Some(Passing::Shared) => quote!(let input = #option::<&#ty>::None;),
            Some(Passing::Unique) => quote!(let mut input = #option::<&mut #ty>::None;),
            Some(Passing::Owned) => quote!(let mut input = #option::<&mut #option<#ty>>::None;),
        }
    }

    /// A statement that hides the input unless the condition holds.
    pub(super) fn input_if(&self, condition: &TokenStream) -> TokenStream {
        match self.passing() {
            None => quote!(),
            Some(Passing::Shared) => quote!(let input = input.filter(|_| #condition);),
            Some(Passing::Unique | Passing::Owned) => {
                quote!(let mut input = input.as_deref_mut().filter(|_| #condition);)
            }
        }
    }

    pub(super) fn given(&self) -> Given {
        let some = quote!(::core::option::Option::Some);
        let ty = self.input_type();
        let event = self.event_of(&quote!(input));
        let pass_on = match self.passing() {
            None => quote!(),
            Some(Passing::Shared) => quote!(let input = #some(input);),
            Some(Passing::Unique) => quote!(let mut input = #some(&mut input);),
            Some(Passing::Owned) => quote!(let mut input = #some(input); let mut input = #some(&mut input);),
        };
        if !self.has_input_enum() {
            let find_event = when(self.passing().is_some(), quote!(let input = &event;));
            return Given {
                generics: FunctionGenerics::default(),
                parameter: quote!(event: Event),
                find_event,
                pass_on,
            };
        }
        let any_borrow = self.any_borrow();
        let borrow = quote!(let input: &#ty = ::core::borrow::Borrow::borrow(&input););
        let generics =
            if self.passing() == Some(Passing::Owned) { FunctionGenerics::default() } else { self.borrow_generics() };
        let (parameter, find_event) = match self.passing() {
            None | Some(Passing::Shared) => (quote!(input: #any_borrow), quote!(#borrow let event = #event;)),
            Some(Passing::Unique) => (quote!(mut input: #any_borrow), quote!(let event = { #borrow #event };)),
            Some(Passing::Owned) => (quote!(input: #ty), quote!(let event = { let input = &input; #event };)),
        };
        Given { generics, parameter, find_event, pass_on }
    }

    /// The first parameter of `resume` and `skip`, which have [`Self::step_generics`].
    pub(super) fn input_again(&self) -> Parameters {
        let mut ty = self.input_type();
        if self.passing() == Some(Passing::Unique) {
            ty = self.generics.with_call_lifetime(&ty);
        }
        let borrow = when(self.passing() != Some(Passing::Owned), quote!(&));
        Parameters::one(self.passing().is_some(), &quote!(input), &quote!(::core::option::Option<#borrow #ty>))
    }

    /// Statements that return unless the unfinished step can go on with that, and bind `input` to go on with.
    pub(super) fn check_input_again(&self) -> TokenStream {
        let check_returned = self.check_returned_payload();
        let Some(passing) = self.passing() else { return check_returned };
        let event = self.event_of(&quote!(input));
        let mut given = quote!(input);
        let mut is_needed = self.event_needs_input();
        if passing == Passing::Owned {
            // A payload that was moved may be the only one, so ask for it no more than we must.
            let will_take = self.will_take_input();
            is_needed.extend(quote!(&& #will_take));
            given.extend(quote!(.as_ref()));
        }
        if self.holds_payloads() && !self.methods.all().any(|method| method.asks.input) {
            is_needed.extend(quote!(&&::core::matches!(self.held, __Held::Empty)));
        }
        let lender = if self.has_follow_ups() { quote!(self.follow_ups.lender) } else { quote!(self.progress.event()) };
        let own = quote!(input.filter(|_| is_own));
        let pass_on = match passing {
            Passing::Shared => quote!(let input = #own;),
            Passing::Unique => quote!(let mut input = #own; let mut input = input.as_mut();),
            Passing::Owned => quote!(let mut input = #own; let mut input = ::core::option::Option::Some(&mut input);),
        };
        quote! {
            #check_returned
            let is_own = self.progress.check_input(#lender, #given.map(|input| #event), |event| #is_needed)?;
            #pass_on
        }
    }

    /// Whether going on with the unfinished step can call a method that takes the payload or the input.
    fn will_take_input(&self) -> TokenStream {
        let is_maker = self.is_maker();
        let is_asked = self.methods.all().any(|method| method.asks.input);
        let takes = self.is_task_of(|method| {
            method.context.payload.is_some()
                || method.asks.input
                || method.passes_payload_on
                || method.is_call && is_asked
        });
        let is_in_hand = when(self.has_follow_ups(), quote!(|| self.follow_ups.next.is_some()));
        quote!((self.progress.will_call(skips_action, #is_maker, #takes) #is_in_hand))
    }

    /// A statement that returns if the step needs an outcome's payload that has been moved. Nobody can give that again.
    fn check_returned_payload(&self) -> TokenStream {
        let will_take = self.will_take_input();
        let check = quote! {
            if self.follow_ups.has_returned_payload && ::core::matches!(self.held, __Held::Empty) && #will_take {
                return ::core::result::Result::Err(self.progress.wrong_input());
            }
        };
        when(!self.inputs.returned.is_empty() && !self.options.moves.is_empty(), check)
    }

    /// Whether a method can get anything of the input of `event`.
    fn event_needs_input(&self) -> TokenStream {
        let model = &self.shared.compiled.model;
        let runtime = &self.shared.invocation.runtime;
        let is_asked = self.methods.all().any(|method| method.asks.input);
        let needs = |event: EventId| {
            self.inputs.payload_types[event.index()].is_some() || is_asked && model.sender(event) == Sender::Program
        };
        let bits = crate::emit::table::bits(model.events().map(needs));
        quote!(#runtime::__private::bit(#bits, #runtime::Symbol::index(event)))
    }

    /// An `Option` of the step's input, or of a reference to it.
    pub(super) fn input(&self, access: Access) -> TokenStream {
        let option = quote!(::core::option::Option);
        let ty = self.input_type();
        match (self.passing(), access) {
            (None | Some(Passing::Shared), _) => quote!(input),
            (Some(Passing::Unique), _) => quote!(input.as_deref().map(::core::borrow::Borrow::<#ty>::borrow)),
            (Some(Passing::Owned), Access::Shared) => quote!(input.as_deref().and_then(#option::as_ref)),
            (Some(Passing::Owned), Access::Mutable) => quote!(input.as_deref_mut().and_then(#option::as_mut)),
            (Some(Passing::Owned), Access::Moved) => quote!(input.as_deref_mut().and_then(#option::take)),
        }
    }

    /// The method's payload, if it is sure to get one. `this` is the runner.
    pub(super) fn bind_payload(&self, method: &Method, this: &TokenStream) -> Option<Payload> {
        let kind = method.context.payload?;
        let payload = self.generics.spell(self.payload_type(kind), Form::Trait);
        let access = access(method, &payload);
        let (ty, argument) = hand_over(payload, access);
        let path = &self.inputs.path;
        let events = self.sent_events().filter(|&event| self.inputs.payload_types[event] == Some(kind));
        let variants = events.map(|event| &self.shared.events.variants[event]);
        let (source, pattern) = (self.input(access), quote!(#(#path::#variants(payload))|*));
        if !self.held_kinds().contains(&kind) {
            return Some(Payload { ty, source, pattern, argument });
        }
        let option = quote!(::core::option::Option);
        let variant = held(kind);
        let held = match access {
            Access::Shared => quote!(&#this.held),
            Access::Mutable => quote!(&mut #this.held),
            Access::Moved => quote!(::core::mem::replace(&mut #this.held, __Held::Empty)),
        };
        let sent = when(
            self.inputs.sent.contains(&kind),
            quote!(__Held::Empty => match #source { #option::Some(#pattern) => #option::Some(payload), _ => #option::None },),
        );
        let source = quote!(match #held { #variant(payload) => #option::Some(payload), #sent _ => #option::None });
        Some(Payload { ty, source, pattern: quote!(payload), argument })
    }
}

/// The type that a method takes, and its argument. A reference is lent as it is, and anything else by reference.
fn hand_over(payload: Type, access: Access) -> (TokenStream, TokenStream) {
    match (payload, access) {
        (payload, Access::Moved) => (payload.into_token_stream(), quote!(payload)),
        (Type::Reference(reference), _) if reference.mutability.is_some() => {
            let mutability = when(access == Access::Mutable, quote!(mut));
            let target = reference.elem;
            (quote!(&#mutability #target), quote!(&#mutability **payload))
        }
        (Type::Reference(mut reference), _) => {
            reference.lifetime.take_if(|lifetime| lifetime.ident == "_");
            // Rust would try to make the trait object of the outer reference.
            let argument = if types::is_trait_object(&reference.elem) { quote!(*payload) } else { quote!(payload) };
            (reference.into_token_stream(), argument)
        }
        (owned, _) => (quote!(&#owned), quote!(payload)),
    }
}
