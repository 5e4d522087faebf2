//! The runner's clock and deadlines.

use policy_compiler::Gather;
use policy_compiler::folded::Delay;
use proc_macro2::TokenStream;
use quote::quote;

use super::methods::Role;
use super::{Emitter, when};
use crate::lists::joined;
use crate::template::template;

impl Emitter<'_> {
    /// Whether the runner takes `now`.
    pub(super) fn is_timed(&self) -> bool {
        !self.timers.is_empty() || self.methods.all().any(|method| method.asks.now)
    }

    /// The trait's items for it.
    pub(super) fn clock(&self) -> TokenStream {
        let instant = template! {
            []
            /// A reading of the program's clock.
            type Instant: ::core::marker::Copy + ::core::cmp::PartialOrd;
        };
        let addition = template! {
            []
            /// The instant that is `duration` after `now`, or `None` if the clock never gets there. For most
            /// clocks it is `now.checked_add(duration)`.
            fn instant_after(now: Self::Instant, duration: ::core::time::Duration) -> ::core::option::Option<Self::Instant>;
        };
        let (instant, addition) = (when(self.is_timed(), instant), when(!self.timers.is_empty(), addition));
        quote!(#instant #addition)
    }

    /// A statement that starts each timer. `this` is the runner.
    pub(super) fn timer_tasks(&self, this: &TokenStream) -> Vec<(usize, TokenStream)> {
        let (first, private, after) =
            (self.shared.actions.names.len(), &self.private, quote!(<H as Handlers>::instant_after));
        let durations = self.methods.of(Role::Duration);
        let start = |number: usize, delay: &Delay| match delay {
            Delay::Fixed(duration) => {
                let (seconds, nanoseconds) = (duration.as_secs(), duration.subsec_nanos());
                template! {
                    [this, number, after, seconds, nanoseconds]
                    #this.deadlines.set(#number, #after(now, const { ::core::time::Duration::new(#seconds, #nanoseconds) }));
                }
            }
            Delay::Named(name) => {
                let set = |call| {
                    template! {
                        [call, this, number, private, after]
                        let due = #call; #this.deadlines.set(#number, #private::deadline(due, now, #after));
                    }
                };
                self.call(&durations[durations.partition_point(|it| it.name < *name)], this, &set, &quote!())
            }
        };
        self.timers.iter().enumerate().map(|(number, (_, delay))| (first + number, start(number, delay))).gather()
    }

    /// Starts every running timer of `runner` anew.
    pub(super) fn restart_timers(&self) -> TokenStream {
        let private = &self.private;
        let starts = self.timer_tasks(&quote!(runner)).into_iter().enumerate().map(|(timer, (_, start))| {
            template! {
                [private, timer, start]
                if #private::is_running(&machine, #timer) { #start }
            }
        });
        joined(starts)
    }

    pub(super) fn timer_methods(&self) -> TokenStream {
        if self.timers.is_empty() {
            return quote!();
        }
        let (option, poll) = (quote!(::core::option::Option), self.poll());
        let unfinished = when(
            self.wishes.is_interruptible(),
            template!([option] if self.progress.unfinished().is_some() { return #option::Some(self.step_time); }),
        );
        template! {
            [option, unfinished, poll]
            /// When to call `poll` next, unless no timer has a deadline.
            #[inline]
            pub fn next_deadline(&self) -> #option<H::Instant> {
                #unfinished
                self.deadlines.earliest(&self.machine).map(|(_, deadline)| deadline)
            }

            /// The event of each running timer, with its deadline if it has one.
            #[inline]
            pub fn deadlines(&self) -> impl ::core::iter::Iterator<Item = (Event, #option<H::Instant>)> {
                self.deadlines.all(&self.machine)
            }

            /// Moves or drops the deadline of the timer that sends `event`, and says whether that timer runs.
            #[inline]
            pub fn set_deadline(&mut self, event: Event, deadline: #option<H::Instant>) -> ::core::primitive::bool {
                self.deadlines.set_by_event(&self.machine, event, deadline)
            }

            #poll
        }
    }

    fn poll(&self) -> TokenStream {
        let (asyncness, awaited) = self.asyncness();
        let events = self.timers.iter().map(|(event, _)| &self.shared.events.variants[event.index()]);
        let (facts, context) = (self.facts(), self.context());
        let (declared, no_input, passed) =
            (facts.declared, self.no_input(), joined(&[context.passed, facts.passed][..]));
        let step = template!([passed, awaited] self.dispatch(event, #passed) #awaited);
        let (step, errors, output, end) = if self.wishes.is_interruptible() || self.shared.gate.is_some() {
            let (error, doc) =
                (self.error_type(), "\n# Errors\nThose of `handle`. A timer whose step is blocked loses its deadline.");
            (
                quote!(#step?;),
                quote!(#[doc = #doc]),
                template!([error] -> ::core::result::Result<(), #error>),
                quote!(::core::result::Result::Ok(())),
            )
        } else {
            // The event of a running timer is always handled.
            (quote!(let _ = #step;), quote!(), quote!(), quote!())
        };
        let check = when(self.wishes.is_interruptible(), quote!(self.progress.check_finished()?;));
        template! {
            [errors, asyncness, declared, output, check, no_input,
             events = quote!(#(::core::option::Option::Some(Event::#events)),*), step, end]
            /// Fires the timers that are due at `now`, the earliest first, and each at most once.
            #errors
            #[inline]
            pub #asyncness fn poll(&mut self, now: H::Instant #declared) #output {
                #check
                #no_input
                let mut unfired = const { [#events] };
                while let ::core::option::Option::Some(event) = self.deadlines.take_due(&self.machine, now, &mut unfired) {
                    #step
                }
                #end
            }
        }
    }
}
