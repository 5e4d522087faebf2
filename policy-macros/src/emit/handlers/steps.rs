//! `Runner::handle` and `Runner::poll`, which decide steps.

use policy_compiler::Backend;
use proc_macro2::TokenStream;
use quote::quote;

use super::generics::FunctionGenerics;
use super::payloads::Given;
use super::{Emitter, when};
use crate::input::handlers::Role;

impl Emitter<'_> {
    pub(super) fn step_methods(&self) -> TokenStream {
        let timed = when(!self.timers.is_empty(), [self.poll(), self.run()].into_iter().collect());
        [self.handle(), timed, self.steps_method(), self.step()].into_iter().collect()
    }

    /// Whether only a panic can stop a step halfway, and only the policy can refuse one. Then `step` and `run` fail
    /// with a `Halt`, and `handle` goes straight to `step` while no timer can be due.
    pub(super) fn is_direct(&self) -> bool {
        let can_stop = self.options.is_interruptible() || self.has_follow_ups() || self.shared.gate.is_some();
        matches!(self.backend, Backend::Statechart(..)) && !can_stop
    }

    /// What `step` and `run` return.
    fn step_result_type(&self) -> TokenStream {
        let private = &self.private;
        if self.is_direct() {
            quote!(::core::result::Result<(), #private::Halt<ThisPolicy>>)
        } else {
            self.result_type()
        }
    }

    fn handle_body(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let passed = self.step_parameters().and(self.facts()).passed;
        let (_, awaited) = self.asyncness();
        let steps = self.take_steps();
        let run = quote!(self.run(::core::option::Option::Some(event), #passed) #awaited);
        if self.is_direct() {
            let result = if self.timers.is_empty() {
                steps
            } else {
                quote! {
                    if !self.deadlines.is_quiet(now) { #run } else if #runtime::__private::IS_WIDE { self.step_in_line(event, #passed) } else { #steps }
                }
            };
            return quote! {
                self.progress.check_finished()?;
                let result = #result;
                result.map_err(|halt| halt.error(&self.machine, event))
            };
        }
        if !self.timers.is_empty() {
            return run;
        }
        let catch_up = self.catch_up(&quote!(true));
        quote!(self.progress.check_finished()?; #catch_up #steps)
    }

    fn handle(&self) -> TokenStream {
        let Given { generics: FunctionGenerics { generics, bounds }, parameter, find_event, pass_on } = self.given();
        let (asyncness, _) = self.asyncness();
        let refuse_timers = self.refuse_timers_events();
        let body = self.handle_body();
        let doc = if self.timers.is_empty() {
            "Steps the machine, and calls the methods of the step in order."
        } else {
            "Fires the timers that are due at `now`. Then it steps the machine, and calls the methods of the step in order."
        };
        let declared = self.now().and(self.facts()).and(self.context()).declared;
        let result = self.result_type();
        let method = |name: TokenStream, doc: &str, check: TokenStream| {
            quote! {
                #[doc = #doc]
                ///
                /// # Errors
                /// If the event is not taken, or an action of its step fails.
                #[inline]
                pub #asyncness fn #name #generics(&mut self, #parameter #declared) -> #result #bounds {
                    #find_event
                    #check
                    #refuse_timers
                    #pass_on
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

    fn poll(&self) -> TokenStream {
        let (asyncness, awaited) = self.asyncness();
        let declared = self.now().and(self.facts()).and(self.context()).declared;
        let passed = self.step_parameters().and(self.facts()).passed;
        let no_input = self.no_input();
        let mut run = quote!(self.run(::core::option::Option::None, #passed) #awaited);
        if self.is_direct() {
            // Without an event, nothing can be refused.
            run = quote!(self.progress.check_finished()?; let _ = #run; ::core::result::Result::Ok(()));
        }
        let result = self.result_type();
        quote! {
            /// Fires the timers that are due at `now`, the earliest first, and each at most once.
            ///
            /// # Errors
            /// If a step is unfinished, an action fails, or a contract blocks a timer's step. That timer stays due.
            #[inline]
            pub #asyncness fn poll(&mut self #declared) -> #result {
                #no_input
                #run
            }
        }
    }

    /// Fires the timers that are due, and then takes the given event if there is one. One loop does both, so that
    /// it has one call of a step.
    fn run(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let private = &self.private;
        let option = quote!(::core::option::Option);
        let (asyncness, _) = self.asyncness();
        let declared = self.step_parameters().and(self.facts()).declared;
        let (catch_up, steps) = (self.catch_up(&quote!(given.is_some())), self.take_steps());
        let result = self.step_result_type();
        let (inline, check_finished, error) = if self.is_direct() {
            (quote!(#[inline(never)]), quote!(), quote!(#private::Halt))
        } else {
            (quote!(#[inline]), quote!(self.progress.check_finished()?;), quote!(#runtime::runner::Error))
        };
        let count = self.timers.len();
        let events = self.timers.iter().map(|(event, _)| &self.shared.events.variants[event.index()]);
        let own_input = self.input_if(&quote!(is_given));
        let as_trait = self.generics.as_trait();
        let FunctionGenerics { generics, bounds } = self.step_generics();
        let unblock = when(self.can_block_timers(), quote!(self.blocked_at = #option::None;));
        let block = when(
            self.can_block_timers(),
            quote!(if let #runtime::runner::Error::Refused(_) = error { self.blocked_at = #option::Some(now); }),
        );
        let timers = 0..count;
        let due = quote!(match timer { #(#timers => #option::Some(Event::#events),)* _ => #option::None });
        let watch_latency = self.watch_latency(&due);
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
            #inline
            #asyncness fn run #generics(&mut self, given: #option<Event> #declared) -> #result #bounds {
                #check_finished
                #catch_up
                #unblock
                let mut firings = #private::Firings::<#count>::new(given.is_some());
                loop {
                    let next = match self.deadlines.due(&self.machine, now, #as_trait::instant_after) {
                        #option::None => given,
                        #option::Some(timer) if firings.admit(timer) => {
                            #watch_latency
                            #due
                        }
                        #option::Some(_) if given.is_some() => {
                            return ::core::result::Result::Err(#error::TimerDue);
                        }
                        #option::Some(_) => #option::None,
                    };
                    let #option::Some(event) = next else { return ::core::result::Result::Ok(()) };
                    let is_given = next == given;
                    #own_input
                    let result = #steps;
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
        let private = &self.private;
        let result = self.step_result_type();
        let refused =
            if self.is_direct() { quote!(#private::Halt::refused) } else { quote!(#runtime::runner::Error::Refused) };
        let step = if self.shared.gate.is_some() { quote!(step_gated) } else { quote!(step) };
        let (vars, guards) = self.guards(&quote!(self));
        let (count_kept, keep_payload) = self.keep_payload();
        let is_taken = when(self.has_follow_ups(), quote!(self.follow_ups.next = ::core::option::Option::None;));
        let beat = self.beat();
        let time = self.step_time();
        let as_trait = self.generics.as_trait();
        let context = self.context().passed;
        let FunctionGenerics { generics, bounds } = self.step_generics();
        let decide = quote! {
            #vars
            #count_kept
            let (tasks, step) = #runtime::__private::stepper::#step(&mut self.machine, event, #facts #guards);
            let tasks = match tasks {
                ::core::result::Result::Ok(tasks) => tasks,
                ::core::result::Result::Err(refusal) => {
                    #as_trait::on_step(&mut self.handlers, #context &step);
                    return ::core::result::Result::Err(#refused(refusal));
                }
            };
            #is_taken
            #keep_payload
            #beat
            let mut pending = self.progress.pending(event, tasks, #time);
            #as_trait::on_step(&mut self.handlers, #context &step);
        };
        let body = self.carry_out_step(&decide);
        let signature = quote!(#generics(&mut self, event: Event #declared) -> #result #bounds);
        if !self.is_direct() || self.timers.is_empty() {
            return quote!(#[inline] #asyncness fn step #signature { #body });
        }
        // `handle` and `run` both take steps. On a wide target the first has a copy of its own, which spares a call.
        let passed = self.step_parameters().passed;
        quote! {
            #[inline(always)]
            fn step_in_line #signature { #body }

            #[inline]
            fn step #signature { self.step_in_line(event, #passed) }
        }
    }

    /// The closure that answers guards, after the statements that it needs. `this` is the runner.
    pub(super) fn guards(&self, this: &TokenStream) -> (TokenStream, TokenStream) {
        let runtime = &self.shared.invocation.runtime;
        let arms = self.methods.of(Role::Guard).iter().enumerate().map(|(index, method)| {
            let answer = self.call(method, this, &|call| call, &quote!(else { false }));
            quote!(#index => #answer,)
        });
        let need_vars = self.methods.of(Role::Guard).iter().any(|guard| guard.asks.vars);
        let vars = when(need_vars, quote!(let vars = #this.machine.vars();));
        (vars, quote!(|guard| match #runtime::Symbol::index(guard) { #(#arms)* _ => false }))
    }
}
