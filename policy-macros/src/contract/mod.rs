//! Expands `contract!`, and the `contract` option of `policy!`.

mod checks;
mod conditions;
mod facts;

use policy_compiler::Gather;
use policy_compiler::contract::{Contracts, compile};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{LitStr, Result};

use self::checks::Checks;
use self::conditions::Conditions;
use self::facts::Facts;
use crate::docs;
use crate::files::Loaded;
use crate::input::Input;
use crate::lists::commas;
use crate::naming::Naming;
use crate::symbols::{Enum, check_derives};
use crate::template::template;

pub(crate) fn expand(input: &Input) -> Result<TokenStream> {
    let text = Loaded::text(&input.text)?;
    let contracts = compile(&text.source).map_err(|error| text.error(&error))?;
    let mut naming = Naming::new(input, text.span)?;
    let (mut items, _) = emit(&contracts, text, input, &mut naming)?;
    naming.finish()?;
    items.extend(check_derives(input, &input.options)?);
    items.extend(input.dependencies.clone());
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

pub(crate) fn load(path: &LitStr) -> Result<(Loaded, Contracts)> {
    let text = Loaded::file(path, "")?;
    let contracts = compile(&text.source).map_err(|error| text.error(&error))?;
    Ok((text, contracts))
}

pub(crate) fn gate(
    text: Loaded,
    contracts: &Contracts,
    actions: &Enum<'_>,
    input: &Input,
    naming: &mut Naming<'_>,
) -> Result<Gate> {
    let names: Vec<String> = actions.names.iter().map(|&name| name.to_owned()).gather();
    contracts.check_actions(&names).map_err(|error| text.error(&error))?;

    let (items, triggers) = emit(contracts, text, input, naming)?;
    // One name always gives one variant.
    let variants = &triggers.variants;
    let unlisted = (variants.len() < names.len()).then(|| quote!(_ => ::core::option::Option::None));
    let trigger = template! {
        [arms = quote!(#(Action::#variants => ::core::option::Option::Some(Trigger::#variants),)*), unlisted]
        match action {
            #arms
            #unlisted
        }
    };
    Ok(Gate { items, trigger, triggers: contracts.triggers.clone() })
}

fn emit<'a>(
    contracts: &'a Contracts,
    text: Loaded,
    input: &Input,
    naming: &mut Naming<'_>,
) -> Result<(TokenStream, Enum<'a>)> {
    let runtime = &input.runtime;
    let triggers = Enum::new("Trigger", "action", contracts.triggers.iter().map(String::as_str).gather(), naming)?;
    let facts = Facts::new(contracts, naming)?;
    let mut conditions = Conditions::new(contracts, &facts.places, runtime);
    let Checks { arms, clauses, logs, blocking } = Checks::new(contracts, &mut conditions, runtime);

    let (trigger_items, texts) = (triggers.emit(input, "The actions that a `TRIGGER` lists."), conditions.texts());
    let (fact_items, variants, words) = (&facts.items, &triggers.variants, blocking.len());
    let (fact_type, elided) =
        if facts.borrows { (quote!(Facts<'a>), quote!(Facts<'_>)) } else { (quote!(Facts), quote!(Facts)) };
    let doc = format!("Asks every contract about an action.\n\n{}", docs::block(text.source.text()));
    let dependency = text.dependency;
    let arms = quote!(#(Trigger::#variants => {
        let mut marks = [0; #words];
        #arms
        #runtime::__private::outcome(marks)
    })*);
    let items = template! {
        [trigger_items, fact_items, runtime, doc, elided, texts, words, blocking = commas(blocking),
         clauses = commas(clauses), logs = commas(logs), fact_type, arms, dependency]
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
                const BLOCKING: Self::Marks = [#blocking];
                const CLAUSES: &'static [#runtime::Violation] = &[#clauses];
                const LOGS: &'static [&'static ::core::primitive::str] = &[#logs];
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
