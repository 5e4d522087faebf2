//! The runner's clock and deadlines.

use std::time::Duration;

use policy_compiler::Backend;
use policy_compiler::folded::{Delay, Timer};
use policy_compiler::tables::statechart::{slot_count, timer_slots};
use proc_macro2::TokenStream;
use quote::quote;

use super::runner::Field;
use super::{Emitter, when};
use crate::input::handlers::Role;

impl Emitter<'_> {
    /// Whether the runner takes `now`.
    pub(super) fn is_timed(&self) -> bool {
        !self.timers.is_empty() || self.methods.all().any(|method| method.asks.now)
    }

    /// How many deadlines the runner keeps.
    pub(super) fn timer_slots(&self) -> usize {
        let Backend::Statechart(_, nested) = self.backend else { return self.timers.len() };
        slot_count(&timer_slots(nested.folded(), self.timers.len()))
    }

    /// The trait's items for it.
    pub(super) fn clock(&self) -> TokenStream {
        let send = when(self.options.send.is_some(), quote!(+ ::core::marker::Send));
        let instant = quote! {
            /// A reading of the program's clock.
            type Instant: ::core::marker::Copy + ::core::cmp::PartialOrd #send;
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
        let as_trait = self.generics.as_trait();
        let after = quote!(#as_trait::instant_after);
        let durations = self.methods.of(Role::Duration);
        let deadline = |timer: &Timer| match &timer.delay {
            Delay::Fixed(duration) => {
                let duration = constant(*duration);
                quote!(#after(now, #duration))
            }
            Delay::Named(name) => {
                let method = &durations[durations.partition_point(|it| it.name < *name)];
                let resolve = |due| {
                    let Some(lengths) = self.lengths(timer) else {
                        return quote!(#private::deadline(#due, now, #after));
                    };
                    quote!(#private::deadline_within(#due, #lengths, now, #after))
                };
                self.call(method, this, &resolve, &quote!(else { ::core::option::Option::None }))
            }
        };
        (self.shared.actions.names.len()..).zip(self.timers.iter().map(|(_, timer)| deadline(timer))).collect()
    }

    /// The least and the most that a named duration is kept to. Proofs in time count on no deadline being in the past.
    fn lengths(&self, timer: &Timer) -> Option<TokenStream> {
        let option = quote!(::core::option::Option);
        let Some(range) = &timer.leeway.range else {
            return self
                .shared
                .compiled
                .proofs_rest_on_time
                .then(|| quote!((::core::time::Duration::ZERO, #option::None)));
        };
        let [least, most] = [*range.start(), *range.end()].map(constant);
        Some(quote!((#least, #option::Some(#most))))
    }

    /// Statements that read from `saved` what its deadlines do not hold, and others that give that to `runner`.
    pub(super) fn restore_timers(&self) -> (TokenStream, TokenStream) {
        let private = &self.private;
        let as_trait = self.generics.as_trait();
        let beats = self.repeating_timers().map(|(timer, _)| quote!(#private::Beat::restore(&saved, #timer, now)));
        let beats = self.beats_field().map(|field| (field.name, quote!([#(#beats),*])));
        let arrears = self.arrears_field().map(|field| (field.name, quote!(#private::Arrears::restore(&saved))));
        let (names, values): (Vec<_>, Vec<_>) = beats.into_iter().chain(arrears).unzip();
        // An upgrade may have narrowed a range.
        let limits = self.timers.iter().enumerate().filter_map(|(index, (_, timer))| {
            let most = constant(*timer.leeway.range.as_ref()?.end());
            Some(quote!(runner.deadlines.limit(&runner.machine, #index, #as_trait::instant_after(now, #most));))
        });
        (quote!(#(let #names = #values;)*), quote!(#(runner.#names = #names;)* #(#limits)*))
    }

    pub(super) fn arrears_field(&self) -> Option<Field> {
        let private = &self.private;
        let timers = self.timers.len();
        let (ty, value) = (quote!(#private::Arrears<#timers>), quote!(#private::Arrears::NONE));
        self.shared.compiled.model.latency().map(|_| Field { name: quote!(arrears), ty, value })
    }

    /// The trait's method for a timer that is later than the `latency` line says. `context` is its parameter, if any.
    pub(super) fn on_late(&self, context: Option<&TokenStream>) -> Option<TokenStream> {
        let doc = format!(
            "Hears of a timer that fires more than {} late, before its step. What was proved with that latency may not \
             hold from here on.",
            Delay::Fixed(self.shared.compiled.model.latency()?)
        );
        Some(quote! {
            #[doc = #doc]
            fn on_late(&mut self, #context timer: Event, lateness: ::core::time::Duration);
        })
    }

    /// A statement that calls it if `timer`, whose event is `due`, is that late.
    pub(super) fn watch_latency(&self, due: &TokenStream) -> Option<TokenStream> {
        let latency = constant(self.shared.compiled.model.latency()?);
        let as_trait = self.generics.as_trait();
        let context = self.context().passed;
        let lateness = quote!(self.arrears.lateness(&self.deadlines, timer, #latency, now, #as_trait::instant_after));
        Some(quote! {
            if let ::core::option::Option::Some((event, lateness)) = #due.zip(#lateness) {
                #as_trait::on_late(&mut self.handlers, #context event, lateness);
            }
        })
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

    /// The index and the event of each `every`.
    fn repeating_timers(&self) -> impl Iterator<Item = (usize, &proc_macro2::Ident)> {
        let repeating = self.timers.iter().enumerate().filter(|(_, (_, timer))| timer.repeats);
        repeating.map(|(index, (event, _))| (index, &self.shared.events.variants[event.index()]))
    }

    pub(super) fn beats_field(&self) -> Option<Field> {
        let private = &self.private;
        let handlers = &self.generics.handlers;
        let count = self.repeating_timers().count();
        let (ty, value) =
            (quote!([#private::Beat<#handlers::Instant>; #count]), quote!([#private::Beat::new(now); #count]));
        (count > 0).then(|| Field { name: quote!(beats), ty, value })
    }

    /// Statements that give an `every` its next deadline, once the step of its `event` is decided.
    pub(super) fn beat(&self) -> TokenStream {
        let as_trait = self.generics.as_trait();
        let beat = |(place, (timer, event))| {
            quote! {
                if event == Event::#event {
                    self.deadlines.repeat(&self.machine, #timer, &mut self.beats[#place], now, #as_trait::instant_after);
                }
            }
        };
        self.repeating_timers().enumerate().map(|it: (usize, _)| beat(it)).collect()
    }

    /// A statement for `handle`, where a timer that the program fired early could break a proof.
    pub(super) fn refuse_timers_events(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let statement = quote! {
            if event.is_timer() {
                return ::core::result::Result::Err(#runtime::runner::Error::TimerEvent);
            }
        };
        when(self.shared.compiled.proofs_rest_on_time && !self.timers.is_empty(), statement)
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
        let handlers = &self.generics.handlers;
        let unblock = when(self.can_block_timers(), quote!(self.blocked_at = #option::None;));
        let after_block = when(
            self.can_block_timers(),
            quote! {
                if let #option::Some(blocked_at) = self.blocked_at {
                    return self.deadlines.earliest_after(&self.machine, blocked_at);
                }
            },
        );
        let is_promised =
            self.shared.compiled.proofs_rest_on_time || self.timers.iter().any(|(_, it)| it.leeway.range.is_some());
        let set_deadline = quote! {
            /// Moves or drops the deadline of the timer that sends `event`, and says whether that timer runs.
            #[inline]
            pub fn set_deadline(&mut self, event: Event, deadline: #option<#handlers::Instant>) -> ::core::primitive::bool {
                #unblock
                self.deadlines.set_by_event(&self.machine, event, deadline)
            }
        };
        let set_deadline = when(!is_promised, set_deadline);
        let first_task = self.shared.actions.names.len();
        quote! {
            /// When to call `poll` next, unless no timer has a deadline. It leaves out the deadlines that had
            /// passed when a contract blocked a timer, for only other facts can help those.
            #[inline]
            pub fn next_deadline(&self) -> #option<#handlers::Instant> {
                #after_block
                self.progress.time().or_else(|| self.deadlines.earliest(&self.machine))
            }

            /// The event of each running timer, with its deadline if it has one. It has none until its step has started it.
            #[inline]
            pub fn deadlines(&self) -> impl ::core::iter::Iterator<Item = (Event, #option<#handlers::Instant>)> {
                self.deadlines.all(&self.machine, |timer| !self.progress.is_undone(timer.wrapping_add(#first_task)))
            }

            #set_deadline
        }
    }
}

fn constant(duration: Duration) -> TokenStream {
    let seconds = duration.as_secs();
    let nanoseconds = duration.subsec_nanos();
    quote!(const { ::core::time::Duration::new(#seconds, #nanoseconds) })
}
