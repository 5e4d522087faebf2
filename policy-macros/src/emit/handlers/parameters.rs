//! The parameters that only some runners' methods have.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::generics::Form;
use crate::input::handlers::Role;
use crate::input::types;

#[derive(Default)]
pub(super) struct Parameters {
    /// Each after a comma. Those of the other lists come before one.
    pub(super) declared: TokenStream,
    pub(super) names: TokenStream,
    /// As arguments that leave the parameters usable.
    pub(super) passed: TokenStream,
    /// The same, where each name is a `&mut` to its parameter.
    pub(super) reborrowed: TokenStream,
}

impl Parameters {
    /// One that is passed as it is.
    pub(super) fn one(is_there: bool, name: &TokenStream, ty: &TokenStream) -> Self {
        if !is_there {
            return Self::default();
        }
        Self {
            declared: quote!(, #name: #ty),
            names: quote!(#name,),
            passed: quote!(#name,),
            reborrowed: quote!(*#name,),
        }
    }

    pub(super) fn and(mut self, more: Self) -> Self {
        self.declared.extend(more.declared);
        self.names.extend(more.names);
        self.passed.extend(more.passed);
        self.reborrowed.extend(more.reborrowed);
        self
    }
}

impl Emitter<'_> {
    pub(super) fn now(&self) -> Parameters {
        let handlers = &self.generics.handlers;
        Parameters::one(self.is_timed(), &quote!(now), &quote!(#handlers::Instant))
    }

    pub(super) fn facts(&self) -> Parameters {
        let runtime = &self.shared.invocation.runtime;
        let ty = quote!(&<ThisContract as #runtime::Contract>::Facts<'_>);
        Parameters::one(self.shared.gate.is_some(), &quote!(facts), &ty)
    }

    /// A reference to the context, if there is one.
    pub(super) fn context_type(&self, form: Form, is_mutable: bool) -> Option<TokenStream> {
        self.options.context.as_ref().map(|ty| types::reference(&self.generics.spell(ty, form), is_mutable))
    }

    pub(super) fn context(&self) -> Parameters {
        let Some(ty) = self.context_type(Form::Impl, true) else { return Parameters::default() };
        Parameters { reborrowed: quote!(&mut **context,), ..Parameters::one(true, &quote!(context), &ty) }
    }

    /// For `restore` and `abandon`, which call no methods but those of durations.
    pub(super) fn context_for_durations(&self) -> Parameters {
        if self.methods.of(Role::Duration).is_empty() { Parameters::default() } else { self.context() }
    }

    /// What the methods of a step can get from its caller.
    pub(super) fn step_parameters(&self) -> Parameters {
        self.input_parameter().and(self.now()).and(self.context())
    }
}
