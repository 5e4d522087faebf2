//! `Runner::new`.

use policy_compiler::folded::Variable;
use proc_macro2::TokenStream;
use quote::quote;

use super::parameters::Parameters;
use super::{Emitter, when};

impl Emitter<'_> {
    pub(super) fn constructor(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let private = &self.private;
        let (asyncness, _) = self.asyncness();
        let handlers = &self.generics.handlers;
        let is_gated = self.shared.is_start_gated();
        let mut parameters = self.params().and(self.now());
        if is_gated || self.start_has_follow_ups() {
            parameters = parameters.and(self.facts());
        }
        let parameters = parameters.and(self.context()).declared;
        let mut errors = String::new();
        let mut output = quote!(Self);
        let mut body = self.start_runner();
        if self.options.failing.is_some() {
            let error = self.error_type();
            errors.push_str("If an action fails. The error has the runner, to resume or abandon the start.\n");
            output = quote!(::core::result::Result<Self, #runtime::runner::StartError<Self, #error>>);
        }
        if is_gated {
            let blocked = quote!(#runtime::composite::BlockedStart<ThisPolicy>);
            errors.insert_str(0, "If a contract blocks one of them. None has run, and the error has the handlers.\n");
            output = quote!(::core::result::Result<#output, #runtime::runner::NotStarted<#handlers, #blocked>>);
            body = quote!(::core::result::Result::Ok({ #body }));
        }
        let start = if !self.has_fixed_start() {
            let params = when(self.params().names.is_empty(), quote!(let params = ();));
            quote!(#params let machine = #private::unstarted::<ThisPolicy>(params);)
        } else if is_gated {
            quote!(let (handlers, (machine, tasks)) = #private::start::<ThisPolicy, #handlers>(handlers, facts)?;)
        } else if self.is_composite() {
            quote!(let (machine, tasks) = Machine::start();)
        } else {
            quote!(let machine = Machine::new(); let tasks = #private::FlatTasks::<ThisPolicy>::START;)
        };
        let errors = (!errors.is_empty()).then(|| format!("\n# Errors\n{errors}")).into_iter();
        quote! {
            /// A runner at the start. It carries out the start's actions.
            #(#[doc = #errors])*
            #[inline]
            pub #asyncness fn new(handlers: #handlers #parameters) -> #output {
                #start
                #body
            }
        }
    }

    fn has_fixed_start(&self) -> bool {
        self.shared.compiled.model.charts().iter().all(|chart| chart.has_fixed_start())
    }

    fn params(&self) -> Parameters {
        let has_params =
            self.shared.compiled.model.charts().iter().any(|chart| chart.variables().iter().any(Variable::is_param));
        Parameters::one(has_params, &quote!(params), &quote!(Params))
    }

    fn start_has_follow_ups(&self) -> bool {
        self.shared.compiled.model.start_actions().iter().any(|action| self.call_of(action.index()).is_some())
    }

    /// Statements that let parameters and guards move the machine of `runner` to its start, and bind `tasks`.
    fn decide_start(&self) -> TokenStream {
        let private = &self.private;
        let (vars, guards) = self.guards(&quote!(runner));
        let gate = when(
            self.shared.is_start_gated(),
            quote!(let mut runner = #private::permit_start(runner, tasks, facts, Self::into_handlers)?;),
        );
        when(
            !self.has_fixed_start(),
            quote!(#vars let tasks = #private::decide_start(&mut runner.machine, params, #guards); #gate),
        )
    }

    /// Makes a runner of `handlers` and `machine`, and carries out `tasks`.
    fn start_runner(&self) -> TokenStream {
        let private = &self.private;
        let no_input = self.no_input();
        let deadlines = when(!self.timers.is_empty(), quote!(let deadlines = #private::Deadlines::new(now);));
        let literal = self.runner_literal();
        let decide = self.decide_start();
        let follow_ups = self.start_has_follow_ups().then(|| self.take_follow_ups(&quote!(runner)));
        let start = if self.options.is_interruptible() {
            let passed = self.step_parameters().passed;
            let time = self.step_time();
            let (_, awaited) = self.asyncness();
            let end =
                if self.options.failing.is_some() { quote!(#private::started(result, runner)) } else { quote!(runner) };
            let follow_ups = follow_ups.map(|steps| quote!(let result = if result.is_ok() { #steps } else { result };));
            quote! {
                runner.progress.begin(::core::option::Option::None, tasks, #time);
                let result = runner.carry_out(tasks, #passed) #awaited;
                #follow_ups
                #end
            }
        } else {
            // A panic here drops the runner, so nobody asks how far the start came.
            let tasks = self.carry_out_start(&quote!(runner));
            let follow_ups = follow_ups.into_iter();
            quote!(#tasks #(let _ = #follow_ups;)* runner)
        };
        quote! {
            #no_input
            #deadlines
            let mut runner = #literal;
            #decide
            #start
        }
    }
}
