//! `Runner::handle` and `Runner::poll`, which decide steps.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse_quote;

use super::{Emitter, when};
use crate::input::handlers::Role;
use crate::input::types;

impl Emitter<'_> {
    pub(super) fn step_methods(&self) -> TokenStream {
        let timed = when(!self.timers.is_empty(), [self.poll(), self.run()].into_iter().collect());
        [self.handle(), timed, self.step()].into_iter().collect()
    }

    fn handle(&self) -> TokenStream {
        let ty = &self.inputs.ty;
        let (generics, given, unpack) = if self.has_input_enum() {
            let named = types::with_lifetime(ty, parse_quote!('a));
            let event = self.event_of(&quote!(input));
            let unpack = quote! {
                let input: &#ty = ::core::borrow::Borrow::borrow(&input);
                let event = #event;
            };
            (when(types::borrows(ty), quote!(<'a>)), quote!(input: impl ::core::borrow::Borrow<#named>), unpack)
        } else {
            (quote!(), quote!(event: Event), when(self.passes_input(), quote!(let input = &event;)))
        };
        let wrap = when(self.passes_input(), quote!(let input = ::core::option::Option::Some(input);));
        let passed = self.step_parameters().and(self.facts()).passed;
        let (asyncness, awaited) = self.asyncness();
        let (doc, body) = if self.timers.is_empty() {
            let body = quote! {
                self.progress.check_finished()?;
                self.step(event, #passed) #awaited
            };
            ("Steps the machine, and calls the methods of the step in order.", body)
        } else {
            let doc = "Fires the timers that are due at `now`. Then it steps the machine, and calls the methods of \
                       the step in order.";
            (doc, quote!(self.run(::core::option::Option::Some(event), #passed) #awaited))
        };
        let declared = self.now().and(self.facts()).declared;
        let result = self.result_type();
        let method = |name: TokenStream, doc: &str, check: TokenStream| {
            quote! {
                #[doc = #doc]
                ///
                /// # Errors
                /// If the event is not taken, or an action of its step fails.
                #[inline]
                pub #asyncness fn #name #generics(&mut self, #given #declared) -> #result {
                    #unpack
                    #check
                    #wrap
                    #body
                }
            }
        };
        if !self.may_parse_host_events() {
            return method(quote!(handle), doc, quote!());
        }
        let runtime = &self.shared.invocation.runtime;
        let check =
            quote!(if event.is_host() { return ::core::result::Result::Err(#runtime::runner::Error::HostEvent); });
        let handle = method(quote!(handle), &format!("{doc} It refuses the events of the `host` line."), check);
        let trusted =
            method(quote!(handle_trusted), "As `handle`, for any event that the program itself sends.", quote!());
        quote!(#handle #trusted)
    }

    /// The user's own enum may be parsed from outside, and nothing keeps the host's events out of that.
    fn may_parse_host_events(&self) -> bool {
        let model = &self.shared.compiled.model;
        self.options.input.is_some() && model.events().any(|event| model.is_hosts(event) && !model.is_timer(event))
    }

    fn poll(&self) -> TokenStream {
        let (asyncness, awaited) = self.asyncness();
        let declared = self.now().and(self.facts()).declared;
        let passed = self.step_parameters().and(self.facts()).passed;
        let no_input = self.no_input();
        let result = self.result_type();
        quote! {
            /// Fires the timers that are due at `now`, the earliest first, and each at most once.
            ///
            /// # Errors
            /// If a step is unfinished, an action fails, or a contract blocks a timer's step. That timer stays due.
            #[inline]
            pub #asyncness fn poll(&mut self #declared) -> #result {
                #no_input
                self.run(::core::option::Option::None, #passed) #awaited
            }
        }
    }

    /// Fires the timers that are due, and then takes the given event if there is one. One loop does both, so that
    /// the code of a step is there once.
    fn run(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let private = &self.private;
        let option = quote!(::core::option::Option);
        let (asyncness, awaited) = self.asyncness();
        let declared = self.step_parameters().and(self.facts()).declared;
        let passed = self.step_parameters().and(self.facts()).passed;
        let result = self.result_type();
        let count = self.timers.len();
        let events = self.timers.iter().map(|(event, _)| &self.shared.events.variants[event.index()]);
        let own_input = when(self.passes_input(), quote!(let input = input.filter(|_| is_given);));
        let unblock = when(self.can_block_timers(), quote!(self.blocked_at = #option::None;));
        let block = when(
            self.can_block_timers(),
            quote!(if let #runtime::runner::Error::Refused(_) = error { self.blocked_at = #option::Some(now); }),
        );
        // The event of a running timer is always handled, so only a contract or an action can spoil its step.
        let check_timer = when(
            self.can_block_timers() || self.options.failing.is_some(),
            quote! {
                if let ::core::result::Result::Err(error) = result {
                    #block
                    return ::core::result::Result::Err(#private::timer_error(error, given.is_some()));
                }
            },
        );
        quote! {
            #[inline]
            #asyncness fn run(&mut self, given: #option<Event> #declared) -> #result {
                self.progress.check_finished()?;
                #unblock
                let mut firings = #private::Firings::<#count>::NONE;
                loop {
                    let next = match self.deadlines.due(&self.machine, now, <H as Handlers>::instant_after) {
                        #option::None => given,
                        #option::Some(timer) if firings.admit(timer, given.is_some()) => {
                            #runtime::__private::get(const { &[#(Event::#events),*] }, timer)
                        }
                        #option::Some(_) if given.is_some() => {
                            return ::core::result::Result::Err(#runtime::runner::Error::TimerDue);
                        }
                        #option::Some(_) => #option::None,
                    };
                    let #option::Some(event) = next else { return ::core::result::Result::Ok(()) };
                    let is_given = next == given;
                    #own_input
                    let result = self.step(event, #passed) #awaited;
                    if is_given {
                        return result;
                    }
                    #check_timer
                }
            }
        }
    }

    fn step(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let (asyncness, _) = self.asyncness();
        let declared = self.step_parameters().and(self.facts()).declared;
        let facts = self.facts().passed;
        let result = self.result_type();
        let step = if self.shared.gate.is_some() { quote!(step_gated) } else { quote!(step) };
        let guards = self.guards();
        let guards_need_vars = self.methods.of(Role::Guard).iter().any(|guard| guard.asks.vars);
        let vars = when(guards_need_vars, quote!(let vars = self.machine.vars();));
        let cell =
            when(self.jumps_by_cell(), quote!(let cell = #runtime::__private::folded::cell(&self.machine, event);));
        let time = self.step_time();
        let decide = quote! {
            #vars
            let (tasks, step) = #runtime::__private::stepper::#step(&mut self.machine, event, #facts #guards);
            let tasks = match tasks {
                ::core::result::Result::Ok(tasks) => tasks,
                ::core::result::Result::Err(refusal) => {
                    <H as Handlers>::on_step(&mut self.handlers, &step);
                    return ::core::result::Result::Err(#runtime::runner::Error::Refused(refusal));
                }
            };
            let mut pending = self.progress.pending(event, tasks, #time);
            <H as Handlers>::on_step(&mut self.handlers, &step);
        };
        let body = self.carry_out_step(&decide);
        quote! {
            #[inline]
            #asyncness fn step(&mut self, event: Event #declared) -> #result {
                #cell
                #body
            }
        }
    }

    /// The closure that answers guards.
    fn guards(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let arms = self.methods.of(Role::Guard).iter().enumerate().map(|(index, method)| {
            let answer = self.call(method, &quote!(self), &|call| call, &quote!(else { false }));
            quote!(#index => #answer,)
        });
        quote!(|guard| match #runtime::Symbol::index(guard) { #(#arms)* _ => false })
    }
}
