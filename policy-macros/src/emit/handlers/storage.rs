//! `Runner::save` and `Runner::restore`.

use policy_compiler::tables::snapshots::Layout;
use policy_compiler::{Chart, Model};
use proc_macro2::TokenStream;
use quote::quote;

use super::{Emitter, when};

impl Emitter<'_> {
    pub(super) fn save(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let model = &self.shared.compiled.model;
        let tasks = self.tasks_type();
        let machine_len = Layout::new(model).size();
        let (doc, now, len, bytes) = if self.timers.is_empty() {
            (
                "The machine's snapshot.",
                quote!(),
                quote!(#machine_len),
                quote!(#runtime::__private::stepper::Stepper::snapshot(&self.machine)),
            )
        } else {
            let timers = most_timers_at_once(model).max(1);
            (
                "The machine's snapshot, with what is left of each deadline at `now`. `Saved::open` reads it.",
                quote!(, now: H::Instant),
                quote!(#runtime::__private::runner_snapshot_len(#machine_len, #timers)),
                quote!(self.deadlines.save(&self.machine, now, <H as Handlers>::instant_after)),
            )
        };
        quote! {
            #[doc = #doc]
            ///
            /// # Errors
            /// If a step is unfinished.
            pub fn save(&self #now) -> ::core::result::Result<[::core::primitive::u8; #len], #runtime::runner::Unfinished<#tasks>> {
                match self.progress.unfinished() {
                    ::core::option::Option::Some(unfinished) => ::core::result::Result::Err(unfinished),
                    ::core::option::Option::None => ::core::result::Result::Ok(#bytes),
                }
            }
        }
    }

    pub(super) fn restore(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let private = &self.private;
        let (doc, generics, source, unpack) = if self.timers.is_empty() {
            ("`Machine::restore(&bytes)?`", quote!(), quote!(machine: Machine), quote!())
        } else {
            let unpack = quote! {
                let saved = #runtime::runner::IntoSaved::into_saved(saved);
                let (deadlines, starts_anew) = #private::Deadlines::restore(&saved, now, <H as Handlers>::instant_after);
                let machine = #private::saved_machine(saved);
            };
            let source = quote!(saved: impl #runtime::runner::IntoSaved<'a, ThisPolicy>);
            ("`Saved::open(&bytes, elapsed)?`", quote!(<'a>), source, unpack)
        };
        let doc = format!("A runner that goes on from what was saved, such as {doc}. It runs no action.");
        let checks = self.owners.iter().map(|owner| {
            let variant = &owner.variant;
            let field = &owner.field;
            let is_active = self.is_active(owner, &quote!(machine));
            quote!(#private::require(State::#variant, #is_active, data.#field.as_ref())?;)
        });
        let restarts = self.timer_tasks(&quote!(runner)).into_iter().enumerate();
        let restarts = restarts.map(|(timer, (_, start))| quote!(if starts_anew[#timer] { #start }));
        let has_data = !self.owners.is_empty();
        let errors = when(
            has_data,
            quote! {
                ///
                /// # Errors
                /// If `data` lacks the value of an active state. The values of other states are dropped.
            },
        );
        let data = when(has_data, quote!(, data: Data));
        let (output, end) = if has_data {
            let output = quote!(::core::result::Result<Self, #runtime::runner::MissingValue<State>>);
            (output, quote!(::core::result::Result::Ok(runner)))
        } else {
            (quote!(Self), quote!(runner))
        };
        let now = self.now().declared;
        let literal = self.runner_literal();
        let finish = self.drop_left_values(&quote!(runner));
        quote! {
            #[doc = #doc]
            #errors
            #[inline]
            pub fn restore #generics(handlers: H, #source #data #now) -> #output {
                #unpack
                #(#checks)*
                let mut runner = #literal;
                #finish
                #(#restarts)*
                #end
            }
        }
    }
}

/// For a system it is an upper bound, since its rules are not multiplied out.
fn most_timers_at_once(model: &Model) -> usize {
    let most = |chart: &Chart| chart.states().map(|state| chart.running_timers(state).len()).max().unwrap_or(0);
    model.charts().into_iter().map(most).sum()
}
