//! The macros of `policy-core`, which re-exports and documents them. Depend on that crate: the
//! generated code needs it.

#![forbid(unsafe_code)]

mod composite;
mod contract;
mod docs;
mod embedding;
mod events;
mod files;
mod flat;
mod handlers;
mod input;
mod lists;
mod lookup;
mod naming;
mod paths;
mod policy;
mod report;
mod rules;
mod shared;
mod statechart;
mod stored;
mod strings;
mod symbols;
mod system;
mod table;
mod template;
#[cfg(test)]
mod tests;
mod tokens;
mod types;

use proc_macro::TokenStream;

use crate::input::{Input, Macro};

// A failed call expands to its errors alone. rustc reports no missing name in a scope where a macro
// failed, whereas placeholders would draw an error for each variant that they lack.

/// Compiles a policy. It is `policy_core::policy!`, for a crate that depends on both crates under
/// their own names.
#[proc_macro]
pub fn policy(tokens: TokenStream) -> TokenStream {
    let items = Input::parse(tokens.into(), Macro::Policy).and_then(|input| policy::expand(&input));
    items.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Compiles contracts. It is `policy_core::contract!`, for a crate that depends on both crates
/// under their own names.
#[proc_macro]
pub fn contract(tokens: TokenStream) -> TokenStream {
    let items = Input::parse(tokens.into(), Macro::Contract).and_then(|input| contract::expand(&input));
    items.unwrap_or_else(syn::Error::into_compile_error).into()
}
