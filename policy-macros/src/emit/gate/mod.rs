//! Emits a gate. `gate/` of policy-core runs it.

mod calls;
mod plans;
mod tables;
pub(crate) mod versions;

use policy_compiler::gate::Gate;
use policy_compiler::{Compiled, Fingerprint, Source};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Result};

use self::calls::Calls;
use self::plans::Plans;
use crate::emit::naming::Naming;
use crate::emit::symbols::Enum;
use crate::emit::{docs, events};
use crate::input::Invocation;

/// Refuses the options that are about actions.
pub(crate) fn check_options(invocation: &Invocation) -> Result<()> {
    if let Some(handlers) = &invocation.handlers {
        let message = "a gate has no actions, so it takes no `handlers`\n\
                       help: remove this, and make a call yourself when `Gate::step` permits it";
        return Err(Error::new(handlers.span, message));
    }
    if let Some(contract) = &invocation.contract {
        let message = "a gate has no actions, so it takes no `contract`\n\
                       help: write the condition as a rule, such as `test(refund) only if cents <= 10000`";
        return Err(Error::new(contract.span(), message));
    }
    Ok(())
}

/// `versions` has the gate's fingerprint, and an expression for each `Version` that it migrates from.
pub(crate) fn items(
    invocation: &Invocation,
    (source, compiled): (&Source, &Compiled),
    gate: &Gate,
    versions: (Fingerprint, &[TokenStream]),
    naming: &mut Naming<'_>,
) -> Result<TokenStream> {
    let runtime = &invocation.runtime;
    let by_name = versions::by_name(gate);
    let events = Enum::new("Event", "event", gate.events().map(|event| gate.event_name(event)).collect(), naming)?;
    let rules =
        Enum::new("Rule", "rule", by_name.iter().map(|&rule| gate.rules[rule].name.as_str()).collect(), naming)?;
    let guards = Enum::new("Guard", "guard", gate.guards().iter().map(String::as_str).collect(), naming)?;
    let calls = Calls::new(gate, &events, invocation, naming)?;
    let definition = tables::definition(gate, versions, runtime, naming)?;
    let policy = Plans { gate, calls: &calls, runtime }.policy();
    let enums = [
        events::emit(&events, gate, invocation),
        rules.emit(invocation, "The rules of the gate, by name."),
        guards.emit(invocation, "The guards that the gate asks."),
        calls.emit(),
    ];
    let asks = if gate.guards().is_empty() { quote!(Unguarded) } else { quote!(Guarded) };
    let place = rules.index_of(&quote!(self));
    let overview = docs::gate(source, compiled);
    Ok(quote! {
        /// This policy as a type, for code that is generic over gates.
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::hash::Hash)]
        #[derive(::core::cmp::PartialEq, ::core::cmp::Eq)]
        pub enum ThisPolicy {}

        #[doc = #overview]
        pub type Gate<S> = #runtime::gate::Gate<ThisPolicy, S, #runtime::composite::#asks>;

        /// Room for one instance of a rule that has keys.
        pub type Slot = #runtime::gate::Slot<ThisPolicy>;

        /// Why the gate does not permit a call.
        pub type Refusal = #runtime::gate::Refusal<ThisPolicy>;

        #(#enums)*

        impl Rule {
            /// What to tell whoever this rule refuses.
            #[must_use]
            #[inline]
            pub const fn message(self) -> ::core::option::Option<&'static ::core::primitive::str> {
                let messages = <ThisPolicy as #runtime::gate::Definition>::MESSAGES;
                #runtime::__private::get_or(messages, #place, ::core::option::Option::None)
            }
        }

        const _: () = {
            use #runtime::__private::gate as __gate;

            #definition
            #policy
        };
    })
}
