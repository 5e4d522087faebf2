//! What settles a step that a failed action, a dropped future or a panic left unfinished.

use proc_macro2::TokenStream;
use quote::quote;

use super::tasks::dispatch;
use super::{Emitter, when};

impl Emitter<'_> {
    pub(super) fn interruption_methods(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let tasks = self.tasks_type();
        let unfinished = quote!(::core::option::Option<#runtime::runner::Unfinished<#tasks>>);
        let (asyncness, awaited) = self.asyncness();
        let declared = self.step_parameters().declared;
        let passed = self.step_parameters().passed;
        let result = self.result_type();
        let event = self.event_of(&quote!(input));
        let needs_input = self.needs_input();
        let check_input = when(
            self.passes_input(),
            quote! {
                let is_own = self.progress.check_input(input.map(|input| #event), #needs_input)?;
                let input = input.filter(|_| is_own);
            },
        );
        let now = self.now().declared;
        let is_maker = self.is_maker();
        let check_values = when(
            !self.owners.is_empty(),
            quote!(if self.progress.unmade(#is_maker).next().is_some() { return ::core::option::Option::None; }),
        );
        let back_to_step_time = self.back_to_step_time();
        let start_timer = dispatch(&quote!(task), &self.timer_tasks(&quote!(self)));
        let finish = self.finish(&quote!(self));
        quote! {
            /// The step that a failed action, a dropped future or a panic left unfinished. The runner takes no
            /// event, and cannot be saved, until you `resume`, `skip` or `abandon` it.
            #[inline]
            pub fn unfinished(&self) -> #unfinished {
                self.progress.unfinished()
            }

            /// Calls the interrupted method again, and goes on with its step. Without one it does nothing.
            ///
            /// # Errors
            /// If an action fails, or the step needs its input and is given another or none.
            #[inline]
            pub #asyncness fn resume(&mut self #declared) -> #result {
                self.go_on(false, #passed) #awaited
            }

            /// Takes the interrupted action as done, and goes on with its step.
            ///
            /// # Errors
            /// Those of `resume`.
            #[inline]
            pub #asyncness fn skip(&mut self #declared) -> #result {
                self.go_on(true, #passed) #awaited
            }

            #[inline]
            #asyncness fn go_on(&mut self, skips_action: ::core::primitive::bool #declared) -> #result {
                #check_input
                match self.progress.reopen(skips_action) {
                    ::core::option::Option::Some(tasks) => self.carry_out(tasks, #passed) #awaited,
                    ::core::option::Option::None => ::core::result::Result::Ok(()),
                }
            }

            /// Ends the unfinished step without its remaining actions, and returns them. The machine stays
            /// where the step took it, with its values and timers.
            ///
            /// A step that still has a value to make, as after a panic, stays unfinished, and this is `None`.
            #[inline]
            pub fn abandon(&mut self #now) -> #unfinished {
                let unfinished = self.progress.unfinished()?;
                #check_values
                #back_to_step_time
                for task in self.progress.undone() { #start_timer }
                #finish
                ::core::option::Option::Some(unfinished)
            }
        }
    }

    /// A closure that says whether a task makes a value.
    fn is_maker(&self) -> TokenStream {
        let makers = self.maker_tasks(&quote!(self), false).into_iter().map(|(task, _)| task);
        quote!(|task| ::core::matches!(*task, #(#makers)|*))
    }

    /// Whether an interrupted step makes its remaining values at once, for the payload may never come again.
    pub(super) fn makes_values_early(&self) -> bool {
        self.options.is_interruptible() && !self.owners.is_empty()
    }

    /// `carry_out` for such a runner, around a method `run_tasks`.
    pub(super) fn carry_out_or_make_values(&self) -> TokenStream {
        let private = &self.private;
        let (asyncness, _) = self.asyncness();
        let declared = self.step_parameters().declared;
        let passed = self.step_parameters().passed;
        let tasks = self.tasks_type();
        let result = self.result_type();
        let body = if self.options.awaiting.is_some() {
            quote! {
                let call = move |runner: &mut Self| runner.make_values_early(#passed);
                let mut guard = #private::OnDrop { runner: self, is_polling: false, call };
                let future = ::core::pin::pin!(guard.runner.run_tasks(tasks, #passed));
                #private::watch(&mut guard.is_polling, future).await
            }
        } else {
            quote! {
                let result = self.run_tasks(tasks, #passed);
                self.make_values_early(#passed);
                result
            }
        };
        let is_maker = self.is_maker();
        let make = dispatch(&quote!(task), &self.maker_tasks(&quote!(self), true));
        quote! {
            #[inline]
            #asyncness fn carry_out(&mut self, tasks: #tasks #declared) -> #result {
                #body
            }

            fn make_values_early(&mut self #declared) {
                for task in self.progress.unmade(#is_maker) {
                    #make
                    self.progress.note_made_early();
                }
            }
        }
    }
}
