//! The items of `contract!`, and of the `contract` option of `policy!`.

mod checks;
mod conditions;
mod facts;
use policy_compiler::contract::Contracts;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Result;

use self::checks::Checks;
use self::conditions::Conditions;
use self::facts::Facts;
use crate::emit::docs;
use crate::emit::naming::Naming;
use crate::emit::symbols::{Enum, check_derives};
use crate::input::Invocation;
use crate::input::files::Loaded;

pub(crate) fn items(invocation: &Invocation, text: Loaded, contracts: &Contracts) -> Result<TokenStream> {
    let mut naming = Naming::new(invocation, text.span)?;
    let (mut items, _) = emit(contracts, text, invocation, &mut naming)?;
    naming.finish()?;
    items.extend(check_derives(invocation, &invocation.options)?);
    items.extend(invocation.dependencies.clone());
    Ok(items)
}

/// The contract of a policy.
pub(crate) struct Gate {
    pub(crate) items: TokenStream,
    /// An expression for the trigger of `action`, if it has one.
    pub(crate) trigger: TokenStream,
    /// The names of the actions that have one.
    pub(crate) triggers: Vec<String>,
}

pub(crate) fn gate(
    text: Loaded,
    contracts: &Contracts,
    actions: &Enum<'_>,
    invocation: &Invocation,
    naming: &mut Naming<'_>,
) -> Result<Gate> {
    let names: Vec<String> = actions.names.iter().map(|&name| name.to_owned()).collect();
    contracts.check_actions(&names).map_err(|error| text.error(&error))?;

    let (items, triggers) = emit(contracts, text, invocation, naming)?;
    // One name always gives one variant.
    let variants = &triggers.variants;
    let unlisted = (variants.len() < names.len()).then(|| quote!(_ => ::core::option::Option::None));
    let trigger = quote! {
        match action {
            #(Action::#variants => ::core::option::Option::Some(Trigger::#variants),)*
            #unlisted
        }
    };
    Ok(Gate { items, trigger, triggers: contracts.triggers.clone() })
}

fn emit<'a>(
    contracts: &'a Contracts,
    text: Loaded,
    invocation: &Invocation,
    naming: &mut Naming<'_>,
) -> Result<(TokenStream, Enum<'a>)> {
    let runtime = &invocation.runtime;
    let triggers = Enum::new("Trigger", "action", contracts.triggers.iter().map(String::as_str).collect(), naming)?;
    let facts = Facts::new(contracts, naming)?;
    let mut conditions = Conditions::new(contracts, &facts.places, runtime);
    let Checks { arms, clauses, logs, blocking } = Checks::new(contracts, &mut conditions, runtime);

    let trigger_items = triggers.emit(invocation, "The actions that a `TRIGGER` lists.");
    let texts = conditions.texts();
    let fact_items = &facts.items;
    let variants = &triggers.variants;
    let words = blocking.len();
    let (fact_type, elided) =
        if facts.borrows { (quote!(Facts<'a>), quote!(Facts<'_>)) } else { (quote!(Facts), quote!(Facts)) };
    let doc = format!("Asks every contract about an action.\n\n{}", docs::block(text.source.text()));
    let dependency = text.dependency;
    let arms = quote!(#(Trigger::#variants => {
        let mut marks = [0; #words];
        #arms
        #runtime::__private::outcome(marks)
    })*);
    let items = quote! {
        #trigger_items
        #fact_items

        /// These contracts as a type, for code that is generic over contracts.
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::hash::Hash)]
        #[derive(::core::cmp::PartialEq, ::core::cmp::Eq)]
        pub enum ThisContract {}

        /// What the contracts say about one action.
        pub type Outcome = #runtime::Outcome<ThisContract>;

        #[doc = #doc]
        #[inline]
        pub fn check(trigger: Trigger, facts: &#elided) -> Outcome {
            <ThisContract as #runtime::Contract>::check(trigger, facts)
        }

        const _: () = {
            #texts

            impl #runtime::__private::Clauses for ThisContract {
                type Marks = [::core::primitive::u32; #words];
                const BLOCKING: Self::Marks = [#(#blocking),*];
                const CLAUSES: &'static [#runtime::Violation] = &[#(#clauses),*];
                const LOGS: &'static [&'static ::core::primitive::str] = &[#(#logs),*];
            }

            impl #runtime::Contract for ThisContract {
                type Trigger = Trigger;
                type Facts<'a> = #fact_type;

                #[inline]
                fn check(trigger: Trigger, facts: &Self::Facts<'_>) -> Outcome {
                    match trigger {
                        #arms
                    }
                }
            }
        };

        #dependency
    };
    Ok((items, triggers))
}
