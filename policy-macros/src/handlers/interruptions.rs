//! The part of a runner whose actions can fail, or await in a future that is dropped.

use policy_compiler::Gather;
use proc_macro2::TokenStream;
use quote::quote;

use super::tasks::dispatch;
use super::{Emitter, when};
use crate::template::template;

impl Emitter<'_> {
    /// `carry_out`, which goes on from `self.progress`.
    pub(super) fn carry_out_interruptibly(&self) -> TokenStream {
        let (this, private, error) = (quote!(this), &self.private, self.error_type());
        let (context, (asyncness, _)) = (self.context(), self.asyncness());
        let (declared, passed) = (&context.declared, &context.passed);
        let makers = self.maker_tasks(&this, false).into_iter().zip(&self.owners).map(|((number, make), owner)| {
            let old = owner.displaced.iter();
            (number, quote!(if this.progress.has_made_values { #(this.#old = ::core::option::Option::None;)* } else { #make }))
        });
        let all = [self.action_tasks(&this), self.timer_tasks(&this), makers.gather()].concat();
        let (one, finish) = (dispatch(&quote!(task), &all), self.finish(&this));
        let early = dispatch(&quote!(task), &self.maker_tasks(&quote!(self), true));
        let (borrow, make_early) = if self.owners.is_empty() {
            (quote!(let this = self;), quote!())
        } else {
            let borrow = template! {
                [private, passed]
                let guard = #private::OnDrop(self, move |runner: &mut Self| runner.make_values_early(#passed));
                let this = &mut *guard.0;
            };
            let make_early = template! {
                [declared, early]
                // The payload may never come again, and the machine is in its new states already.
                fn make_values_early(&mut self #declared) {
                    for task in self.progress.interrupt().into_iter().flatten() { #early }
                }
            };
            (borrow, make_early)
        };
        let note_time = when(!self.timers.is_empty(), quote!(self.step_time = now;));
        template! {
            [asyncness, declared, error, note_time, borrow, one, finish, make_early]
            #[inline]
            #asyncness fn carry_out(&mut self #declared) -> ::core::result::Result<(), #error> {
                #note_time
                #borrow
                while let ::core::option::Option::Some(task) = this.progress.current() {
                    #one
                    this.progress.advance();
                }
                #finish
                ::core::result::Result::Ok(())
            }

            #make_early
        }
    }

    pub(super) fn interruption_methods(&self) -> TokenStream {
        let (runtime, tasks, error) = (&self.shared.input.runtime, self.tasks_type(), self.error_type());
        let (context, (asyncness, awaited)) = (self.context(), self.asyncness());
        let (declared, passed, now) = (&context.declared, &context.passed, self.now().declared);
        let unfinished = template!([runtime, tasks] ::core::option::Option<#runtime::runner::Unfinished<#tasks>>);
        let (event, needs_input) = (self.event_of(&quote!(input)), self.needs_input());
        let check = when(
            self.passes_input(),
            template! {
                [event, needs_input]
                self.progress.check_input(input.map(|input| #event), #needs_input)?;
            },
        );
        let (start, finish) = (dispatch(&quote!(task), &self.timer_tasks(&quote!(self))), self.finish(&quote!(self)));
        // Only a future that was leaked has not made them.
        let check_values = when(
            !self.owners.is_empty(),
            template!([] if !self.progress.has_made_values {
                return ::core::option::Option::None;
            }),
        );
        template! {
            [unfinished, asyncness, declared, error, check, passed, awaited, now, check_values, start, finish]
            /// The step that a failed action or a dropped future left unfinished. The runner takes no event
            /// until you `resume`, `skip` or `abandon` it.
            #[inline]
            pub fn unfinished(&self) -> #unfinished {
                self.progress.unfinished()
            }

            /// Calls the interrupted action again, and goes on with its step. Without one it does nothing.
            ///
            /// # Errors
            /// If an action fails, or the step needs its input and is given another or none.
            #[inline]
            pub #asyncness fn resume(&mut self #declared) -> ::core::result::Result<(), #error> {
                #check
                self.carry_out(#passed) #awaited
            }

            /// Takes the interrupted action as done, and goes on with its step.
            ///
            /// # Errors
            /// Those of `resume`.
            #[inline]
            pub #asyncness fn skip(&mut self #declared) -> ::core::result::Result<(), #error> {
                #check
                self.progress.advance();
                self.carry_out(#passed) #awaited
            }

            /// Ends the unfinished step without its remaining actions, and returns them. The machine stays
            /// where the step took it, with its values and timers.
            #[inline]
            pub fn abandon(&mut self #now) -> #unfinished {
                #check_values
                let (unfinished, tasks) = self.progress.abandon()?;
                for task in tasks { #start }
                #finish
                ::core::option::Option::Some(unfinished)
            }
        }
    }
}
