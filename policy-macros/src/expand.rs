//! From a macro's arguments to its items: read, compile, emit.

use std::cell::RefCell;

use policy_compiler::contract::Contracts;
use policy_compiler::{Compiled, Embedding, compile_embedded};
use proc_macro2::{Ident, TokenStream};
use syn::Result;
use syn::ext::IdentExt;

use crate::emit;
use crate::emit::naming::Naming;
use crate::input::files::Loaded;
use crate::input::handlers::{HandlerOptions, Role};
use crate::input::{Invocation, Macro};

pub(crate) fn policy(tokens: TokenStream) -> Result<TokenStream> {
    let invocation = Invocation::parse(tokens, Macro::Policy)?;
    let text = Loaded::text(&invocation.text)?;
    let contract = invocation.contract.as_ref().map(|path| compile_contract(Loaded::file(path, "")?)).transpose()?;
    let compiled = compile_policy(&text, contract.as_ref().map(|(_, contracts)| contracts), &invocation)?;
    emit::policy::items(&invocation, text, &compiled, contract)
}

pub(crate) fn contract(tokens: TokenStream) -> Result<TokenStream> {
    let invocation = Invocation::parse(tokens, Macro::Contract)?;
    let (text, contracts) = compile_contract(Loaded::text(&invocation.text)?)?;
    emit::contract::items(&invocation, text, &contracts)
}

fn compile_contract(text: Loaded) -> Result<(Loaded, Contracts)> {
    let contracts = policy_compiler::contract::compile(&text.source).map_err(|error| text.error(&error))?;
    Ok((text, contracts))
}

/// The proofs have to know what the contract can block, and which actions can fail or await.
fn compile_policy(text: &Loaded, contracts: Option<&Contracts>, invocation: &Invocation) -> Result<Compiled> {
    let naming = &RefCell::new(Naming::new(invocation, text.span)?);
    let handlers = invocation.handlers.as_ref();
    let can_fail = |action: &str| handlers.is_some_and(|it| lists(it, it.failing.as_deref(), action, naming));
    let awaits = |action: &str| handlers.is_some_and(|it| lists(it, it.awaiting.as_deref(), action, naming));
    let embedding = Embedding { contracts, runner: handlers.is_some().then_some(&can_fail), awaits: Some(&awaits) };
    compile_embedded(&text.source, &invocation.options, embedding).map_err(|rejection| {
        let mut all = text.error(rejection.first());
        all.extend(rejection.errors().skip(1).map(|error| text.error(error)));
        all
    })
}

/// `async(..)` and `fallible(..)` name methods, and the compiler knows actions.
fn lists(options: &HandlerOptions, methods: Option<&[Ident]>, action: &str, naming: &RefCell<Naming<'_>>) -> bool {
    let Some(methods) = methods else { return false };
    let renamed = options.renames.iter().rfind(|rename| rename.role == Role::Action && rename.name.value() == action);
    let method = renamed.map_or_else(|| naming.borrow_mut().snake_case(action), |rename| rename.method.clone());
    methods.is_empty() || methods.iter().any(|listed| listed.unraw() == method.unraw())
}
