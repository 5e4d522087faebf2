//! Emits the option `handlers`: a trait with a method for each action and guard, and a runner that calls them.

mod data;
mod inputs;
mod interruptions;
mod methods;
mod runner;
mod signatures;
mod start;
mod steps;
mod storage;
mod tasks;
mod timers;

use policy_compiler::folded::Delay;
use policy_compiler::text::{nearest, quoted};
use policy_compiler::{Backend, EventId, Usage};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, LitStr, Result, Type};

use self::data::Owner;
use self::inputs::Inputs;
use self::methods::Methods;
use crate::emit::naming::Naming;
use crate::emit::shared::Shared;
use crate::input::handlers::HandlerOptions;

struct Emitter<'a> {
    shared: &'a Shared<'a>,
    options: &'a HandlerOptions,
    backend: Backend<'a>,
    timers: Vec<(EventId, &'a Delay)>,
    inputs: Inputs,
    owners: Vec<Owner>,
    methods: Methods,
    /// The path of policy-core's `private/runner`.
    private: TokenStream,
}

pub(crate) fn items(shared: &Shared<'_>, options: &HandlerOptions, naming: &mut Naming<'_>) -> Result<TokenStream> {
    let model = &shared.compiled.model;
    let runtime = &shared.invocation.runtime;
    let backend = model.backend();
    let timers: Vec<_> = model.timers().into_iter().map(|(event, timer)| (event, &timer.delay)).collect();
    let inputs = Inputs::new(shared, options)?;
    let mut owners = data::owners(backend, options, naming)?;
    let usage = Usage::of(model, &inputs.payload_types, &options.owners());
    data::plan_for_interruptions(&mut owners, &usage, shared, options)?;
    let methods = Methods::new(shared, options, &timers, &usage, naming)?;
    let private = quote!(#runtime::__private::runner);
    let emitter = Emitter { shared, options, backend, timers, inputs, owners, methods, private };
    let items = [emitter.input_enum(), emitter.data_types(), emitter.handlers_trait(), emitter.runner()];
    Ok(quote!(#(#items)*))
}

impl Emitter<'_> {
    fn is_composite(&self) -> bool {
        match self.backend {
            Backend::Flat(..) => false,
            Backend::Statechart(..) | Backend::System(_) => true,
        }
    }
}

impl HandlerOptions {
    /// Whether a step can stop halfway without a panic.
    fn is_interruptible(&self) -> bool {
        self.awaiting.is_some() || self.failing.is_some()
    }
}

/// The place of `name` among `known`. `what` is such as "event".
fn find(name: &LitStr, what: &str, known: &[&str]) -> Result<usize> {
    let text = name.value();
    known.iter().position(|known| *known == text).ok_or_else(|| {
        let help = match nearest(&text, known.iter().copied()) {
            Some(meant) => format!("did you mean {}?", quoted(meant)),
            None => "correct the name, or remove this".to_owned(),
        };
        Error::new(name.span(), format!("there is no {what} {}\nhelp: {help}", quoted(&text)))
    })
}

/// The places of the names of a list of `name: Type`.
fn find_each(typed: &[(LitStr, Type)], what: &str, known: &[&str]) -> Result<Vec<usize>> {
    let mut places = Vec::new();
    for (name, _) in typed {
        let place = find(name, what, known)?;
        if places.contains(&place) {
            return Err(Error::new(
                name.span(),
                format!("{} has a type already\nhelp: keep one", quoted(known[place])),
            ));
        }
        places.push(place);
    }
    Ok(places)
}

/// The tokens, if the condition holds.
fn when(condition: bool, tokens: TokenStream) -> TokenStream {
    if condition { tokens } else { TokenStream::new() }
}
