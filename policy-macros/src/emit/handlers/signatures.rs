//! The trait `Handlers`: how each method is declared and called.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::methods::Method;
use super::{Emitter, when};
use crate::emit::docs::code;
use crate::input::handlers::Role;

/// One parameter of a method.
struct Parameter {
    declaration: TokenStream,
    argument: TokenStream,
    /// A pattern that binds the argument, and an `Option` that the proofs say it fits.
    binding: Option<(TokenStream, TokenStream)>,
}

impl Emitter<'_> {
    /// `this` is the runner. `input`, `now` and, for a guard, `vars` are in scope.
    fn parameters(&self, method: &Method, this: &TokenStream) -> Vec<Parameter> {
        let option = quote!(::core::option::Option);
        let mut all = Vec::new();
        let mut add = |declaration, argument, binding| all.push(Parameter { declaration, argument, binding });
        if let Some(place) = method.context.payload {
            let lent = &self.inputs.lent[place];
            add(quote!(payload: #lent), quote!(payload), Some((self.payload_pattern(place), quote!(input))));
        }
        if method.asks.input {
            let ty = &self.inputs.ty;
            add(quote!(input: #option<&#ty>), quote!(input), None);
        }
        if method.asks.now {
            add(quote!(now: Self::Instant), quote!(now), None);
        }
        if method.asks.vars {
            add(
                quote!(vars: Vars),
                if method.role == Role::Guard { quote!(vars) } else { quote!(#this.machine.vars()) },
                None,
            );
        }
        let is_mutable = matches!(method.role, Role::Action | Role::Maker);
        for (place, owner) in self.owners.iter().enumerate() {
            let field = &owner.field;
            let ty = &owner.ty;
            let local = format_ident!("value_{place}");
            let is_taken = ["payload", "input", "now", "vars"].iter().any(|taken| field == taken);
            let name = if is_taken { format_ident!("{field}_value") } else { field.clone() };
            let ty = if is_mutable { quote!(&mut #ty) } else { quote!(&#ty) };
            let value = match &owner.displaced {
                Some(old) if method.role == Role::Action => quote!(#this.#old.as_mut().or(#this.data.#field.as_mut())),
                _ if is_mutable => quote!(#this.data.#field.as_mut()),
                _ => quote!(#this.data.#field.as_ref()),
            };
            if method.context.has_value(place) {
                add(quote!(#name: #ty), quote!(#local), Some((quote!(#local), value)));
            } else if method.asks.values.contains(&place) {
                add(quote!(#name: #option<#ty>), value, None);
            }
        }
        all
    }

    /// A call, as `use_result` puts it to use. `otherwise` is for what the proofs rule out, in place of a panic.
    pub(super) fn call(
        &self,
        method: &Method,
        this: &TokenStream,
        use_result: &dyn Fn(TokenStream) -> TokenStream,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let ident = &method.ident;
        let parameters = self.parameters(method, this);
        let arguments = parameters.iter().map(|it| &it.argument);
        let borrow = when(method.role != Role::Guard, quote!(mut));
        let call = use_result(quote!(<H as Handlers>::#ident(&#borrow #this.handlers #(, #arguments)*)));
        let (patterns, options): (Vec<_>, Vec<_>) = parameters.iter().filter_map(|it| it.binding.clone()).collect();
        if patterns.is_empty() {
            return call;
        }
        quote!(if let (#(::core::option::Option::Some(#patterns),)*) = (#(#options,)*) { #call } #otherwise)
    }

    fn declaration(&self, place: usize, method: &Method) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let name = code(&method.name);
        let (doc, output) = match method.role {
            Role::Action if method.fails => (
                format!("Carries out the action {name}.\n\n# Errors\nAn error leaves the step unfinished."),
                quote!(::core::result::Result<(), Self::Error>),
            ),
            Role::Action => (format!("Carries out the action {name}."), quote!(())),
            Role::Guard => (format!("Answers the guard {name}."), quote!(::core::primitive::bool)),
            Role::Duration => (
                format!(
                    "Says when a timer with the duration {name} is due, after the actions of the step that starts it."
                ),
                quote!(#runtime::runner::Due<Self::Instant>),
            ),
            Role::Maker => (
                format!("Makes the value of {name}, as that state is entered."),
                self.owners[place].ty.to_token_stream(),
            ),
        };
        let output = match method.role {
            Role::Action if method.awaits => quote!(-> impl ::core::future::Future<Output = #output>),
            Role::Action if !method.fails => quote!(),
            _ => quote!(-> #output),
        };
        let authors = self.shared.actions.docs.get(place).filter(|_| method.role == Role::Action);
        let doc = authors.cloned().unwrap_or_default() + &doc;
        let ident = &method.ident;
        let borrow = when(method.role != Role::Guard, quote!(mut));
        let parameters = self.parameters(method, &quote!()).into_iter().map(|it| it.declaration);
        quote! {
            #[doc = #doc]
            fn #ident(&#borrow self #(, #parameters)*) #output;
        }
    }

    pub(super) fn handlers_trait(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let roles = Role::ALL.into_iter();
        let methods = roles.flat_map(|role| self.methods.of(role).iter().enumerate());
        let methods = methods.map(|(place, method)| self.declaration(place, method));
        let error = when(
            self.options.failing.is_some(),
            quote! {
                /// Why an action failed.
                type Error;
            },
        );
        let clock = self.clock();
        let step = if self.is_composite() {
            quote!(#runtime::composite::Decision<'static, ThisPolicy, #runtime::ReadOnly>)
        } else {
            quote!(#runtime::Decision<'static, ThisPolicy>)
        };
        quote! {
            /// The record of a step or a refusal.
            pub type Step = #step;

            /// What the program does for the policy. A `Runner` calls these methods.
            pub trait Handlers {
                #error
                #clock
                #(#methods)*

                /// Sees each step before its actions, and each refusal. It does nothing by default.
                #[inline]
                fn on_step(&mut self, step: &Step) {
                    let _ = step;
                }
            }
        }
    }
}
