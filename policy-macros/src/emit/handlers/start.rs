//! `Runner::new`.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Emitter, when};

impl Emitter<'_> {
    pub(super) fn constructor(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let private = &self.private;
        let (asyncness, _) = self.asyncness();
        let mut parameters = self.now().declared;
        let mut errors = String::new();
        let mut output = quote!(Self);
        let mut body = self.start_runner();
        if self.options.failing.is_some() {
            let error = self.error_type();
            errors.push_str("If an action fails. The error has the runner, to resume or abandon the start.\n");
            output = quote!(::core::result::Result<Self, #runtime::runner::StartError<Self, #error>>);
        }
        let start = if self.shared.is_start_gated() {
            let blocked = quote!(#runtime::composite::BlockedStart<ThisPolicy>);
            errors.insert_str(0, "If a contract blocks one of them. None has run, and the error has the handlers.\n");
            parameters.extend(self.facts().declared);
            output = quote!(::core::result::Result<#output, #runtime::runner::NotStarted<H, #blocked>>);
            body = quote!(::core::result::Result::Ok({ #body }));
            quote!(let (handlers, (machine, tasks)) = #private::start::<ThisPolicy, H>(handlers, facts)?;)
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
            pub #asyncness fn new(handlers: H #parameters) -> #output {
                #start
                #body
            }
        }
    }

    /// Makes a runner of `handlers` and `machine`, and carries out `tasks`.
    fn start_runner(&self) -> TokenStream {
        let private = &self.private;
        let no_input = self.no_input();
        let data = when(!self.owners.is_empty(), quote!(let data = <Data as ::core::default::Default>::default();));
        let deadlines = when(!self.timers.is_empty(), quote!(let deadlines = #private::Deadlines::new(now);));
        let literal = self.runner_literal();
        let start = if self.options.is_interruptible() {
            let passed = self.step_parameters().passed;
            let time = self.step_time();
            let (_, awaited) = self.asyncness();
            let end =
                if self.options.failing.is_some() { quote!(#private::started(result, runner)) } else { quote!(runner) };
            quote! {
                runner.progress.begin(::core::option::Option::None, tasks, #time);
                let result = runner.carry_out(tasks, #passed) #awaited;
                #end
            }
        } else {
            // A panic here drops the runner, so nobody asks how far the start came.
            let tasks = self.carry_out_start(&quote!(runner));
            quote!(#tasks runner)
        };
        quote! {
            #no_input
            #data
            #deadlines
            let mut runner = #literal;
            #start
        }
    }
}
