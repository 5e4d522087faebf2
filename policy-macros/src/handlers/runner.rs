//! The struct `Runner`, with the ways to make one and to give it an event.

use policy_compiler::List;
use proc_macro2::TokenStream;
use quote::quote;

use super::methods::Role;
use super::{Emitter, when};
use crate::lists::{commas, joined};
use crate::template::template;

/// Parameters that only some runners have.
#[derive(Default)]
pub(super) struct Parameters {
    /// Each after a comma.
    pub(super) declared: TokenStream,
    /// Each before a comma.
    pub(super) passed: TokenStream,
}

impl Parameters {
    fn one(is_there: bool, name: &TokenStream, kind: &TokenStream) -> Self {
        if is_there { Self { declared: quote!(, #name: #kind), passed: quote!(#name,) } } else { Self::default() }
    }

    fn and(mut self, more: Self) -> Self {
        self.declared.extend(more.declared);
        self.passed.extend(more.passed);
        self
    }
}

impl Emitter<'_> {
    /// Whether any method can get a step's input, or a part of it.
    pub(super) fn passes_input(&self) -> bool {
        !self.wishes.payloads.is_empty() || self.methods.all().any(|method| method.asks.input)
    }

    pub(super) fn now(&self) -> Parameters {
        Parameters::one(self.is_timed(), &quote!(now), &quote!(H::Instant))
    }

    pub(super) fn facts(&self) -> Parameters {
        let runtime = &self.shared.input.runtime;
        let kind = template!([runtime] &<ThisContract as #runtime::Contract>::Facts<'_>);
        Parameters::one(self.shared.gate.is_some(), &quote!(facts), &kind)
    }

    /// What the methods of a step can get from its caller.
    pub(super) fn context(&self) -> Parameters {
        let kind = &self.inputs.kind;
        Parameters::one(self.passes_input(), &quote!(input), &quote!(::core::option::Option<&#kind>)).and(self.now())
    }

    /// For the start and for timers.
    pub(super) fn no_input(&self) -> TokenStream {
        when(self.passes_input(), {
            let kind = &self.inputs.kind;
            template!([kind] let input = ::core::option::Option::<&#kind>::None;)
        })
    }

    pub(super) fn asyncness(&self) -> (TokenStream, TokenStream) {
        if self.wishes.awaiting.is_some() { (quote!(async), quote!(.await)) } else { (quote!(), quote!()) }
    }

    fn refusal_type(&self) -> TokenStream {
        let (runtime, module) = (&self.shared.input.runtime, when(self.is_composite(), quote!(::composite)));
        let name = if self.shared.gate.is_some() { quote!(Refusal) } else { quote!(Unhandled) };
        quote!(#runtime #module::#name<ThisPolicy>)
    }

    pub(super) fn error_type(&self) -> TokenStream {
        match (&self.wishes.failing, &self.wishes.awaiting) {
            (Some(_), _) => quote!(RunError<H::Error>),
            (None, Some(_)) => quote!(RunError),
            (None, None) => self.refusal_type(),
        }
    }

    /// Each with its type, and its value from `handlers`, `machine`, `data`, `now` and `progress`.
    fn fields(&self) -> Vec<[TokenStream; 3]> {
        let (private, count, tasks) = (&self.private, self.timers.len(), self.tasks_type());
        let same = |name: TokenStream, kind| [name.clone(), kind, name];
        let mut fields = vec![same(quote!(handlers), quote!(H)), same(quote!(machine), quote!(Machine))];
        if !self.owners.is_empty() {
            fields.push(same(quote!(data), quote!(Data)));
        }
        for owner in &self.owners {
            let (kind, option) = (&owner.kind, quote!(::core::option::Option));
            fields.add_all(
                owner.displaced.as_ref().map(|old| [quote!(#old), quote!(#option<#kind>), quote!(#option::None)]),
            );
        }
        if count > 0 {
            fields.push([
                quote!(deadlines),
                template!([private, count] #private::Deadlines<H::Instant, #count>),
                quote!(#private::Deadlines::none(now)),
            ]);
        }
        if self.wishes.is_interruptible() {
            fields.push(same(quote!(progress), quote!(#private::Progress<#tasks>)));
            fields.add_all((count > 0).then(|| [quote!(step_time), quote!(H::Instant), quote!(now)]));
        }
        fields
    }

    pub(super) fn runner(&self) -> TokenStream {
        let (runtime, refusal, fields) = (&self.shared.input.runtime, self.refusal_type(), self.fields());
        let declared = fields.iter().map(|[name, kind, _]| quote!(#name: #kind,));
        let filled = fields.iter().map(|[name, _, value]| quote!(#name: #value));
        let literal = template!([filled = commas(filled)] Self { #filled });
        let mut methods = vec![self.constructor(&literal), self.restore(&literal), self.handle(), self.timer_methods()];
        let mut alias = quote!();
        if self.wishes.is_interruptible() {
            methods.push(self.interruption_methods());
            methods.push(self.carry_out_interruptibly());
            alias = template! {
                [runtime, refusal]
                /// Why a `Runner` did not take an event, or did not finish its step. `E` is `Handlers::Error`.
                pub type RunError<E = ::core::convert::Infallible> = #runtime::runner::Error<#refusal, Action, E>;
            };
        } else {
            methods.push(self.carry_out());
        }
        methods.push(self.data_methods());
        template! {
            [alias, declared = joined(declared), methods = joined(methods)]
            #alias

            /// A machine that calls its `Handlers`.
            pub struct Runner<H: Handlers> {
                #declared
            }

            impl<H: Handlers> Runner<H> {
                #methods

                /// The machine, to look at or to save.
                #[inline]
                pub const fn machine(&self) -> &Machine {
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

    /// The machine at its start, and the tasks of starting.
    fn start(&self) -> TokenStream {
        let private = &self.private;
        if self.is_composite() {
            quote!(Machine::start())
        } else {
            template!([private] (Machine::new(), #private::FlatTasks::<ThisPolicy>::START))
        }
    }

    fn constructor(&self, literal: &TokenStream) -> TokenStream {
        let (runtime, private, error) = (&self.shared.input.runtime, &self.private, self.error_type());
        let (now, passed, (asyncness, awaited)) = (self.now().declared, self.context().passed, self.asyncness());
        let (mut errors, mut output) = (quote!(), quote!(Self));
        let end = if self.wishes.failing.is_some() {
            errors = quote!(#[doc = "\n# Errors\nIf an action fails. The error has the runner, to resume or abandon the start."]);
            output = template! {
                [runtime, error]
                ::core::result::Result<Self, #runtime::runner::StartError<Self, #error>>
            };
            template!([private, passed, awaited] #private::started(runner.carry_out(#passed) #awaited, runner))
        } else if self.wishes.awaiting.is_some() {
            // No action can fail.
            template!([passed] let _ = runner.carry_out(#passed).await; runner)
        } else {
            let start = self.carry_out_start(&quote!(runner));
            quote!(#start runner)
        };
        let (start, no_input) = (self.start(), self.no_input());
        let data = when(
            !self.owners.is_empty(),
            template! {
                []
                let data = <Data as ::core::default::Default>::default();
            },
        );
        let progress = when(
            self.wishes.is_interruptible(),
            template!([private] let progress = #private::Progress::new(::core::option::Option::None, tasks);),
        );
        template! {
            [errors, asyncness, now, output, start, no_input, data, progress, literal, end]
            /// A runner at the start. It carries out the start's actions, and asks no contract about them.
            #errors
            #[inline]
            pub #asyncness fn new(handlers: H #now) -> #output {
                let (machine, tasks) = #start;
                #no_input
                #data
                #progress
                let mut runner = #literal;
                #end
            }
        }
    }

    fn restore(&self, literal: &TokenStream) -> TokenStream {
        let (runtime, private, start) = (&self.shared.input.runtime, &self.private, self.start());
        let progress = when(
            self.wishes.is_interruptible(),
            template! {
                [private, start]
                let progress = #private::Progress::idle(#start.1);
            },
        );
        let (now, restart, finish) = (self.now().declared, self.restart_timers(), self.finish(&quote!(runner)));
        let timers = when(
            !self.timers.is_empty(),
            quote!(#[doc = "Its running timers start anew at `now`; `set_deadline` can move them."]),
        );
        let checks = self.owners.iter().map(|owner| {
            let (variant, field, active) = (&owner.variant, &owner.field, self.is_active(owner, &quote!(machine)));
            template! {
                [private, variant, active, field]
                #private::require(State::#variant, #active, data.#field.as_ref())?;
            }
        });
        let (errors, data, output, end) = if self.owners.is_empty() {
            (quote!(), quote!(), quote!(Self), quote!(runner))
        } else {
            (
                quote!(#[doc = "\n# Errors\nIf `data` lacks the value of an active state. The values of other states are dropped."]),
                quote!(, data: Data),
                template!([runtime] ::core::result::Result<Self, #runtime::runner::MissingValue<State>>),
                quote!(::core::result::Result::Ok(runner)),
            )
        };
        template! {
            [timers, errors, data, now, output, checks = joined(checks), progress, literal, finish, restart, end]
            /// A runner for a machine that has run before, such as one from `Machine::restore`. It runs no action.
            #timers
            #errors
            #[inline]
            pub fn restore(handlers: H, machine: Machine #data #now) -> #output {
                #checks
                #progress
                let mut runner = #literal;
                #finish
                #restart
                #end
            }
        }
    }

    /// The closure that answers guards, before a comma.
    fn guards(&self) -> TokenStream {
        let (runtime, otherwise) = (&self.shared.input.runtime, quote!(else { false }));
        let methods = self.methods.of(Role::Guard).iter().enumerate();
        let arms = methods.map(|(index, method)| {
            let answer = self.call(method, &quote!(self), &|call| call, &otherwise);
            quote!(#index => #answer,)
        });
        let ask = template!([runtime, arms = joined(arms)] |guard| match #runtime::Symbol::index(guard) { #arms _ => false },);
        when(self.is_composite(), ask)
    }

    fn handle(&self) -> TokenStream {
        let (runtime, private, error) = (&self.shared.input.runtime, &self.private, self.error_type());
        let (context, facts, (asyncness, awaited)) = (self.context(), self.facts(), self.asyncness());
        let (kind, event) = (&self.inputs.kind, self.event_of(&quote!(input)));
        let (generics, given, unpack) = if self.has_input_enum() {
            let (named, borrows) = crate::types::with_lifetime(kind, &quote!('a));
            let unpack = template! {
                [kind, event]
                let input: &#kind = ::core::borrow::Borrow::borrow(&input); let event = #event;
            };
            (when(borrows, quote!(<'a>)), template!([named] input: impl ::core::borrow::Borrow<#named>), unpack)
        } else {
            (quote!(), quote!(event: Event), when(self.passes_input(), quote!(let input = &event;)))
        };
        let wrap = when(self.passes_input(), template!([] let input = ::core::option::Option::Some(input);));
        let vars =
            when(self.methods.of(Role::Guard).iter().any(|it| it.asks.vars), quote!(let vars = self.machine.vars();));
        let (guards, passed, facts_passed) = (self.guards(), &context.passed, &facts.passed);
        let decide = template! {
            [vars, facts_passed, guards]
            #vars
            let (tasks, step) = self.machine.__step(event, #facts_passed #guards);
            <H as Handlers>::on_step(&mut self.handlers, &step);
        };
        let (errors, body) = if self.wishes.is_interruptible() {
            let body = template! {
                [decide, private, runtime, passed, awaited]
                self.progress.check_finished()?;
                self.progress = {
                    #decide
                    #private::Progress::new(::core::option::Option::Some(event), tasks.map_err(#runtime::runner::Error::Refused)?)
                };
                self.carry_out(#passed) #awaited
            };
            ("If the event is refused, which changes nothing; if an action fails; or if a step is unfinished.", body)
        } else {
            let find = when(
                self.jumps_by_cell(),
                template! {
                    [runtime]
                    let cell = #runtime::__private::folded::cell(&self.machine, event);
                },
            );
            let cell = when(self.jumps_by_cell(), quote!(cell,));
            let body = template! {
                [find, decide, cell, passed]
                #find #decide self.carry_out(tasks?, #cell #passed); ::core::result::Result::Ok(())
            };
            ("If the event is refused. Nothing changes then.", body)
        };
        let (outer, inner) = (self.now().and(self.facts()).declared, self.context().and(self.facts()).declared);
        template! {
            [errors, asyncness, generics, given, outer, error, unpack, wrap, passed, facts_passed, awaited, inner,
             body]
            /// Steps the machine, and calls the methods of the step in order.
            ///
            /// # Errors
            #[doc = #errors]
            #[inline]
            pub #asyncness fn handle #generics(&mut self, #given #outer) -> ::core::result::Result<(), #error> {
                #unpack
                #wrap
                self.dispatch(event, #passed #facts_passed) #awaited
            }

            #[inline]
            #asyncness fn dispatch(&mut self, event: Event #inner) -> ::core::result::Result<(), #error> {
                #body
            }
        }
    }
}
