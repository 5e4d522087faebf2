//! The runner's clock and deadlines.

use policy_compiler::folded::Delay;
use proc_macro2::TokenStream;
use quote::quote;

use super::{Emitter, when};
use crate::input::handlers::Role;

impl Emitter<'_> {
    /// Whether the runner takes `now`.
    pub(super) fn is_timed(&self) -> bool {
        !self.timers.is_empty() || self.methods.all().any(|method| method.asks.now)
    }

    /// The trait's items for it.
    pub(super) fn clock(&self) -> TokenStream {
        let instant = quote! {
            /// A reading of the program's clock.
            type Instant: ::core::marker::Copy + ::core::cmp::PartialOrd;
        };
        let addition = quote! {
            /// The instant that is `duration` after `now`, or `None` if the clock never gets there. For most
            /// clocks it is `now.checked_add(duration)`.
            fn instant_after(now: Self::Instant, duration: ::core::time::Duration) -> ::core::option::Option<Self::Instant>;
        };
        let instant = when(self.is_timed(), instant);
        let addition = when(!self.timers.is_empty(), addition);
        quote!(#instant #addition)
    }

    /// For each timer, its task and an expression for its deadline. `this` is the runner.
    pub(super) fn deadlines(&self, this: &TokenStream) -> Vec<(usize, TokenStream)> {
        let private = &self.private;
        let after = quote!(<H as Handlers>::instant_after);
        let durations = self.methods.of(Role::Duration);
        let deadline = |delay: &Delay| match delay {
            Delay::Fixed(duration) => {
                let seconds = duration.as_secs();
                let nanoseconds = duration.subsec_nanos();
                quote!(#after(now, const { ::core::time::Duration::new(#seconds, #nanoseconds) }))
            }
            Delay::Named(name) => {
                let method = &durations[durations.partition_point(|it| it.name < *name)];
                let resolve = |due| quote!(#private::deadline(#due, now, #after));
                self.call(method, this, &resolve, &quote!(else { ::core::option::Option::None }))
            }
        };
        (self.shared.actions.names.len()..).zip(self.timers.iter().map(|(_, delay)| deadline(delay))).collect()
    }

    /// A statement that starts each timer.
    pub(super) fn timer_tasks(&self, this: &TokenStream) -> Vec<(usize, TokenStream)> {
        let start = |(timer, (task, deadline))| {
            (task, quote!(let deadline = #deadline; #this.deadlines.set(#timer, deadline);))
        };
        self.deadlines(this).into_iter().enumerate().map(start).collect()
    }

    /// A statement that sets `now` back to the step's own, for its timers count from there however late it is settled.
    pub(super) fn back_to_step_time(&self) -> TokenStream {
        when(!self.timers.is_empty(), quote!(let now = self.progress.time().unwrap_or(now);))
    }

    pub(super) fn can_block_timers(&self) -> bool {
        !self.timers.is_empty() && self.shared.gate.is_some()
    }

    /// What `Progress` keeps of when a step began.
    pub(super) fn step_time(&self) -> TokenStream {
        if self.timers.is_empty() { quote!(()) } else { quote!(now) }
    }

    pub(super) fn deadline_methods(&self) -> TokenStream {
        if self.timers.is_empty() {
            return quote!();
        }
        let option = quote!(::core::option::Option);
        let unblock = when(self.can_block_timers(), quote!(self.blocked_at = #option::None;));
        let after_block = when(
            self.can_block_timers(),
            quote! {
                if let #option::Some(blocked_at) = self.blocked_at {
                    return self.deadlines.earliest_after(&self.machine, blocked_at);
                }
            },
        );
        quote! {
            /// When to call `poll` next, unless no timer has a deadline. It leaves out the deadlines that had
            /// passed when a contract blocked a timer, for only other facts can help those.
            #[inline]
            pub fn next_deadline(&self) -> #option<H::Instant> {
                #after_block
                self.progress.time().or_else(|| self.deadlines.earliest(&self.machine))
            }

            /// The event of each running timer, with its deadline if it has one.
            #[inline]
            pub fn deadlines(&self) -> impl ::core::iter::Iterator<Item = (Event, #option<H::Instant>)> {
                self.deadlines.all(&self.machine)
            }

            /// Moves or drops the deadline of the timer that sends `event`, and says whether that timer runs.
            #[inline]
            pub fn set_deadline(&mut self, event: Event, deadline: #option<H::Instant>) -> ::core::primitive::bool {
                #unblock
                self.deadlines.set_by_event(&self.machine, event, deadline)
            }
        }
    }
}
