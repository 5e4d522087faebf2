//! The struct `Runner`, and the parameters and types that its methods share.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Emitter, when};

/// Parameters that only some runners have.
#[derive(Default)]
pub(super) struct Parameters {
    /// Each after a comma.
    pub(super) declared: TokenStream,
    /// Each before a comma.
    pub(super) passed: TokenStream,
}

impl Parameters {
    fn one(is_there: bool, name: &TokenStream, ty: &TokenStream) -> Self {
        if is_there { Self { declared: quote!(, #name: #ty), passed: quote!(#name,) } } else { Self::default() }
    }

    pub(super) fn and(mut self, more: Self) -> Self {
        self.declared.extend(more.declared);
        self.passed.extend(more.passed);
        self
    }
}

struct Field {
    name: TokenStream,
    ty: TokenStream,
    /// Its first value, from the locals `handlers`, `machine`, `data` and `deadlines`.
    value: TokenStream,
}

impl Emitter<'_> {
    /// Whether any method can get a step's input, or a part of it.
    pub(super) fn passes_input(&self) -> bool {
        !self.options.payloads.is_empty() || self.methods.all().any(|method| method.asks.input)
    }

    pub(super) fn now(&self) -> Parameters {
        Parameters::one(self.is_timed(), &quote!(now), &quote!(H::Instant))
    }

    pub(super) fn facts(&self) -> Parameters {
        let runtime = &self.shared.invocation.runtime;
        let ty = quote!(&<ThisContract as #runtime::Contract>::Facts<'_>);
        Parameters::one(self.shared.gate.is_some(), &quote!(facts), &ty)
    }

    /// What the methods of a step can get from its caller.
    pub(super) fn step_parameters(&self) -> Parameters {
        let ty = &self.inputs.ty;
        Parameters::one(self.passes_input(), &quote!(input), &quote!(::core::option::Option<&#ty>)).and(self.now())
    }

    /// For the start and for timers.
    pub(super) fn no_input(&self) -> TokenStream {
        let ty = &self.inputs.ty;
        when(self.passes_input(), quote!(let input = ::core::option::Option::<&#ty>::None;))
    }

    /// `async` and `.await`, if any action awaits.
    pub(super) fn asyncness(&self) -> (TokenStream, TokenStream) {
        if self.options.awaiting.is_some() { (quote!(async), quote!(.await)) } else { (quote!(), quote!()) }
    }

    pub(super) fn error_type(&self) -> TokenStream {
        if self.options.failing.is_some() { quote!(RunError<H::Error>) } else { quote!(RunError) }
    }

    /// What a method returns that carries out steps.
    pub(super) fn result_type(&self) -> TokenStream {
        let error = self.error_type();
        quote!(::core::result::Result<(), #error>)
    }

    fn refusal_type(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let module = when(self.is_composite(), quote!(::composite));
        let name = if self.shared.gate.is_some() { quote!(Refusal) } else { quote!(Unhandled) };
        quote!(#runtime #module::#name<ThisPolicy>)
    }

    fn machine_type(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let gate = if self.shared.gate.is_some() { quote!(#runtime::Gated) } else { quote!(#runtime::Ungated) };
        if self.is_composite() {
            let ask = quote!(<ThisPolicy as #runtime::composite::Composite>::Ask);
            quote!(#runtime::composite::Machine<ThisPolicy, #gate, #ask, #runtime::ReadOnly>)
        } else {
            quote!(#runtime::Machine<ThisPolicy, #gate, #runtime::ReadOnly>)
        }
    }

    fn fields(&self) -> Vec<Field> {
        let private = &self.private;
        let option = quote!(::core::option::Option);
        let local = |name: TokenStream, ty| Field { value: name.clone(), name, ty };
        let mut fields = vec![
            local(quote!(handlers), quote!(H)),
            Field { name: quote!(machine), ty: self.machine_type(), value: quote!(machine.__into_read_only()) },
        ];
        if !self.owners.is_empty() {
            fields.push(local(quote!(data), quote!(Data)));
        }
        for owner in &self.owners {
            if let Some(old) = &owner.displaced {
                let ty = &owner.ty;
                fields.push(Field { name: quote!(#old), ty: quote!(#option<#ty>), value: quote!(#option::None) });
            }
        }
        let timers = self.timers.len();
        if timers > 0 {
            fields.push(local(quote!(deadlines), quote!(#private::Deadlines<H::Instant, #timers>)));
        }
        if self.can_block_timers() {
            let ty = quote!(#option<H::Instant>);
            fields.push(Field { name: quote!(blocked_at), ty, value: quote!(#option::None) });
        }
        let tasks = self.tasks_type();
        let time = if timers > 0 { quote!(H::Instant) } else { quote!(()) };
        let room = if self.options.is_interruptible() { quote!(1) } else { quote!({ #private::ROOM_FOR_PANICS }) };
        fields.push(Field {
            name: quote!(progress),
            ty: quote!(#private::Progress<#tasks, #time, #room>),
            value: quote!(#private::Progress::IDLE),
        });
        fields
    }

    /// An expression for a runner.
    pub(super) fn runner_literal(&self) -> TokenStream {
        let fields = self.fields().into_iter().map(|Field { name, value, .. }| quote!(#name: #value));
        quote!(Self { #(#fields),* })
    }

    pub(super) fn runner(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let refusal = self.refusal_type();
        let machine = self.machine_type();
        let fields = self.fields().into_iter().map(|Field { name, ty, .. }| quote!(#name: #ty));
        let methods = [
            self.constructor(),
            self.restore(),
            self.save(),
            self.step_methods(),
            self.deadline_methods(),
            self.interruption_methods(),
            self.carry_out(),
            self.data_methods(),
        ];
        quote! {
            /// Why a `Runner` did not take an event, or did not finish its step. `E` is `Handlers::Error`.
            pub type RunError<E = ::core::convert::Infallible> = #runtime::runner::Error<#refusal, Action, E>;

            /// A machine that calls its `Handlers`.
            pub struct Runner<H: Handlers> {
                #(#fields,)*
            }

            impl<H: Handlers> Runner<H> {
                #(#methods)*

                /// The machine, to look at.
                #[inline]
                pub const fn machine(&self) -> &#machine {
                    &self.machine
                }

                /// The handlers.
                #[inline]
                pub const fn handlers(&self) -> &H {
                    &self.handlers
                }

                /// The handlers, to change.
                #[inline]
                pub const fn handlers_mut(&mut self) -> &mut H {
                    &mut self.handlers
                }

                /// Gives the handlers back. It leaves no state, so it runs no action.
                #[inline]
                pub fn into_handlers(self) -> H {
                    self.handlers
                }
            }

            impl<H: Handlers> ::core::fmt::Debug for Runner<H> {
                #[inline]
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    f.debug_struct("Runner").field("machine", &self.machine).finish_non_exhaustive()
                }
            }
        }
    }
}
