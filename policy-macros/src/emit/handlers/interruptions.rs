//! What settles a step that a failed action, a dropped future or a panic left unfinished.

use proc_macro2::TokenStream;
use quote::quote;

use super::generics::FunctionGenerics;
use super::methods::Method;
use super::parameters::Parameters;
use super::tasks::dispatch;
use super::{Emitter, when};
use crate::input::handlers::Role;

impl Emitter<'_> {
    pub(super) fn interruption_methods(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let tasks = self.tasks_type();
        let unfinished = quote!(::core::option::Option<#runtime::runner::Unfinished<#tasks>>);
        let (asyncness, awaited) = self.asyncness();
        let Parameters { declared, passed: forwarded, .. } =
            self.input_again().and(self.now()).and(self.facts_for_follow_ups()).and(self.context());
        let passed = self.step_parameters().passed;
        let result = self.result_type();
        let FunctionGenerics { generics, bounds } = self.step_generics();
        let check_input = self.check_input_again();
        let now = self.now().and(self.context_for_durations()).declared;
        let spares = self.spares();
        let is_maker = self.is_maker();
        let check_values = when(
            !self.owners.is_empty(),
            quote!(if self.progress.unmade(#is_maker).next().is_some() { return ::core::option::Option::None; }),
        );
        let back_to_step_time = self.back_to_step_time();
        let start_timer = dispatch(&quote!(task), &self.timer_tasks(&quote!(self)));
        let finish = self.finish(&quote!(self));
        let check_skipping = self.check_skipping();
        let check_calls = self
            .waiting_call(&quote!(self.machine))
            .map(|call| quote!(if #call.is_some() { return ::core::option::Option::None; }));
        let release = self.release_payload();
        let go_on = if self.has_follow_ups() {
            let follow_ups = self.take_follow_ups(&quote!(self));
            quote! {
                if let ::core::option::Option::Some(tasks) = self.progress.reopen(skips_action) {
                    self.carry_out(tasks, #passed) #awaited?;
                }
                #follow_ups
            }
        } else {
            quote! {
                match self.progress.reopen(skips_action) {
                    ::core::option::Option::Some(tasks) => self.carry_out(tasks, #passed) #awaited,
                    ::core::option::Option::None => ::core::result::Result::Ok(()),
                }
            }
        };
        quote! {
            /// The step that a failed action, a dropped future or a panic left unfinished. The runner takes no
            /// event, and cannot be saved, until you `resume`, `skip` or `abandon` it.
            #[inline]
            pub fn unfinished(&self) -> #unfinished {
                self.progress.unfinished()
            }

            /// Calls the interrupted method again, and goes on with its step. Then it takes the offers that are due.
            ///
            /// # Errors
            /// If an action fails, or the step needs its input and is given another or none.
            #[inline]
            pub #asyncness fn resume #generics(&mut self #declared) -> #result #bounds {
                self.go_on(false, #forwarded) #awaited
            }

            /// Takes the interrupted action as done, and goes on with its step.
            ///
            /// # Errors
            /// Those of `resume`, and if that action is a call.
            #[inline]
            pub #asyncness fn skip #generics(&mut self #declared) -> #result #bounds {
                self.go_on(true, #forwarded) #awaited
            }

            #[inline]
            #asyncness fn go_on #generics(&mut self, skips_action: ::core::primitive::bool #declared) -> #result #bounds {
                #check_skipping
                #check_input
                #go_on
            }

            /// Ends the unfinished step without its remaining actions, and returns them. The machine stays
            /// where the step took it, with its values and timers.
            ///
            /// A step that ends in a call, or still has a value to make, stays unfinished, and this is `None`.
            #[inline]
            pub fn abandon(&mut self #now) -> #unfinished {
                let unfinished = self.progress.unfinished()?;
                #check_values
                #check_calls
                #back_to_step_time
                #spares
                for task in self.progress.undone() { #start_timer }
                #finish
                #release
                ::core::option::Option::Some(unfinished)
            }
        }
    }

    /// A closure that says whether a task makes a value.
    pub(super) fn is_maker(&self) -> TokenStream {
        self.is_task_of(|method| method.role == Role::Maker)
    }

    /// A closure that says whether a task calls an action or a maker that is `wanted`.
    pub(super) fn is_task_of(&self, wanted: impl Fn(&Method) -> bool) -> TokenStream {
        let first_maker = self.shared.actions.names.len() + self.timers.len();
        let makers = self.owners.iter().map(|owner| first_maker + owner.number).zip(self.methods.of(Role::Maker));
        let all = self.methods.of(Role::Action).iter().enumerate().chain(makers);
        let tasks: Vec<usize> = all.filter(|(_, method)| wanted(method)).map(|(task, _)| task).collect();
        if tasks.is_empty() { quote!(|_| false) } else { quote!(|task| ::core::matches!(*task, #(#tasks)|*)) }
    }

    /// Whether an interrupted step makes its remaining values at once, for the payload may never come again.
    pub(super) fn makes_values_early(&self) -> bool {
        self.options.is_interruptible() && !self.owners.is_empty()
    }

    /// `carry_out` for such a runner, around a method `run_tasks`.
    pub(super) fn carry_out_or_make_values(&self) -> TokenStream {
        let private = &self.private;
        let (asyncness, _) = self.asyncness();
        let Parameters { declared, passed, names, reborrowed } = self.step_parameters();
        let FunctionGenerics { generics, bounds } = self.step_generics();
        let tasks = self.tasks_type();
        let result = self.result_type();
        let body = if self.options.awaiting.is_some() {
            quote! {
                let mut guard = #private::OnDrop {
                    parts: (self, #names),
                    is_polling: false,
                    call: |(runner, #names)| runner.make_values_early(#reborrowed),
                };
                let (runner, #names) = &mut guard.parts;
                let future = ::core::pin::pin!(runner.run_tasks(tasks, #reborrowed));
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
            #asyncness fn carry_out #generics(&mut self, tasks: #tasks #declared) -> #result #bounds {
                #body
            }

            fn make_values_early #generics(&mut self #declared) #bounds {
                for task in self.progress.unmade(#is_maker) {
                    #make
                    self.progress.note_made_early();
                }
            }
        }
    }
}
