//! Tells the compiler what a call's contract and handlers can do to a step.

use std::cell::RefCell;

use policy_compiler::contract::Contracts;
use policy_compiler::{Compiled, Embedding, compile_embedded};
use syn::Result;
use syn::ext::IdentExt;

use crate::files::Loaded;
use crate::input::Input;
use crate::input::wishes::Wishes;
use crate::naming::Naming;

pub(crate) fn compile(text: &Loaded, contracts: Option<&Contracts>, input: &Input) -> Result<Compiled> {
    let naming = &RefCell::new(Naming::new(input, text.span)?);
    let can_fail = input.handlers.as_ref().map(|it| move |action: &str| can_fail(it, action, &mut naming.borrow_mut()));
    let embedding = Embedding { contracts, runner: can_fail.as_ref().map(|can_fail| can_fail as _) };
    compile_embedded(&text.source, &input.options, embedding).map_err(|rejection| {
        let mut all = text.error(rejection.first());
        for error in rejection.errors().skip(1) {
            all.combine(text.error(error));
        }
        all
    })
}

/// `fallible(..)` names methods, and the compiler knows actions.
fn can_fail(wishes: &Wishes, action: &str, naming: &mut Naming<'_>) -> bool {
    let Some(failing) = &wishes.failing else { return false };
    let renamed = wishes.renames.iter().rfind(|rename| rename.role == "act" && rename.name.value() == action);
    let method = renamed.map_or_else(|| naming.snake_case(action), |rename| rename.method.clone());
    failing.is_empty() || failing.iter().any(|listed| listed.unraw() == method.unraw())
}
