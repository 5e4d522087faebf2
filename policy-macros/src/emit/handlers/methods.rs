//! The trait `Handlers`: its methods' names, what each gets, and how it is called.

use std::collections::BTreeMap;

use policy_compiler::folded::Delay;
use policy_compiler::text::quoted;
use policy_compiler::{Context, EventId, Usage};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Error, LitStr, Result};

use super::{Emitter, HandlerOptions, find, when};
use crate::emit::docs::code;
use crate::emit::naming::Naming;
use crate::emit::shared::Shared;
use crate::input::handlers::{Ask, Chosen, ROLES, Rename};

/// The trait's own methods.
const RESERVED: [&str; 2] = ["instant_after", "on_step"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Action,
    Guard,
    Duration,
    Maker,
}

impl Role {
    fn noun(self) -> &'static str {
        ["action", "guard", "duration", "value of"][self as usize]
    }
}

#[derive(Default)]
pub(super) struct Asks {
    pub(super) input: bool,
    pub(super) now: bool,
    pub(super) vars: bool,
    /// The owners whose values it takes even where they may not exist.
    values: Vec<usize>,
}

pub(super) struct Method {
    role: Role,
    /// As the policy spells it.
    pub(super) name: String,
    ident: Ident,
    context: Context,
    pub(super) asks: Asks,
    pub(super) awaits: bool,
    pub(super) fails: bool,
}

/// Those of each role are in the order of their indexes.
pub(super) struct Methods(Vec<Method>);

impl Methods {
    pub(super) fn new(
        shared: &Shared<'_>,
        options: &HandlerOptions,
        timers: &[(EventId, &Delay)],
        usage: &Usage,
        naming: &mut Naming<'_>,
    ) -> Result<Self> {
        let mut durations: BTreeMap<&str, Option<Context>> = BTreeMap::new();
        for ((_, delay), &context) in timers.iter().zip(&usage.timers) {
            if let Delay::Named(name) = delay {
                let known = durations.entry(name).or_default();
                if let Some(context) = context {
                    *known = Some(known.map_or(context, |known| known.and(context)));
                }
            }
        }
        let mut methods = Self(Vec::new());
        let mut add = |role: Role, name: &str, context: Option<Context>| {
            let ident = naming.snake_case(name);
            methods.0.push(Method {
                role,
                name: name.to_owned(),
                ident: if role == Role::Maker {
                    format_ident!("make_{}", ident.unraw().to_string().trim_start_matches('_'))
                } else {
                    ident
                },
                context: context.unwrap_or_default(),
                asks: Asks::default(),
                awaits: false,
                fails: false,
            });
        };
        let chart = &shared.compiled.chart;
        let owners = options.owners();
        for (name, &context) in shared.actions.names.iter().zip(&usage.actions) {
            add(Role::Action, name, context);
        }
        for (name, &context) in chart.guards().iter().zip(&usage.guards) {
            add(Role::Guard, name, context);
        }
        for (name, context) in durations {
            add(Role::Duration, name, context);
        }
        for (name, &context) in owners.iter().zip(&usage.makers) {
            add(Role::Maker, name, context);
        }

        options.renames.iter().try_for_each(|rename| methods.rename(rename))?;
        methods.check_distinct(options.span)?;
        methods.choose(&options.awaiting, |method| method.awaits = true)?;
        methods.choose(&options.failing, |method| method.fails = true)?;
        let has_vars = chart.statechart().is_some_and(|nested| !nested.variables().is_empty());
        for method in methods.0.iter_mut().filter(|method| method.role == Role::Duration) {
            (method.asks.now, method.asks.vars) = (true, has_vars);
        }
        options.asks.iter().try_for_each(|(ident, asks)| methods.grant(ident, asks, &owners, has_vars))?;
        Ok(methods)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Method> {
        self.0.iter()
    }

    pub(super) fn of(&self, role: Role) -> &[Method] {
        let before = |role: usize| self.0.partition_point(|method| (method.role as usize) < role);
        &self.0[before(role as usize)..before(role as usize + 1)]
    }

    fn rename(&mut self, Rename { role, name, method }: &Rename) -> Result<()> {
        let mut alike: Vec<&mut Method> = self.0.iter_mut().filter(|it| role == ROLES[it.role as usize]).collect();
        let names: Vec<&str> = alike.iter().map(|method| method.name.as_str()).collect();
        let place = find(name, &format!("`{role}` for"), &names)?;
        alike[place].ident = method.clone();
        alike[place].ident.set_span(Span::call_site());
        Ok(())
    }

    fn check_distinct(&self, span: Span) -> Result<()> {
        let mut seen = BTreeMap::new();
        for name in RESERVED {
            seen.insert(name.to_owned(), "the trait's own method".to_owned());
        }
        for Method { role, name, ident, .. } in &self.0 {
            let this = format!("the {} {}", role.noun(), quoted(name));
            if let Some(first) = seen.insert(ident.unraw().to_string(), this.clone()) {
                let message = format!(
                    "{first} and {this} are both `Handlers::{ident}`\n\
                     help: give one another name: `handlers(rename({}({name:?}) = other))`",
                    ROLES[*role as usize],
                );
                return Err(Error::new(span, message));
            }
        }
        Ok(())
    }

    fn named(&mut self, ident: &Ident) -> Result<&mut Method> {
        let names: Vec<String> = self.0.iter().map(|method| method.ident.unraw().to_string()).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        Ok(&mut self.0[find(&LitStr::new(&ident.unraw().to_string(), ident.span()), "method", &names)?])
    }

    fn choose(&mut self, chosen: &Chosen, mark: fn(&mut Method)) -> Result<()> {
        let Some(idents) = chosen else { return Ok(()) };
        if idents.is_empty() {
            self.0.iter_mut().filter(|method| method.role == Role::Action).for_each(mark);
        }
        for ident in idents {
            let method = self.named(ident)?;
            if method.role != Role::Action {
                let message = format!(
                    "only an action can await or fail, and `{ident}` is the {} {}\nhelp: do that work in an action",
                    method.role.noun(),
                    quoted(&method.name)
                );
                return Err(Error::new(ident.span(), message));
            }
            mark(method);
        }
        Ok(())
    }

    fn grant(&mut self, ident: &Ident, asks: &[Ask], owners: &[String], has_vars: bool) -> Result<()> {
        let method = self.named(ident)?;
        let owners = owners.iter().map(String::as_str).collect::<Vec<&str>>();
        for ask in asks {
            match ask {
                Ask::Input if method.role == Role::Duration => {
                    let message = "a restore asks for durations too, so they get no input\nhelp: keep what it needs in a state's value";
                    return Err(Error::new(ident.span(), message));
                }
                Ask::Input => method.asks.input = true,
                Ask::Now => method.asks.now = true,
                Ask::Vars(_) if has_vars => method.asks.vars = true,
                Ask::Vars(span) => return Err(Error::new(*span, "this policy has no variables\nhelp: remove this")),
                Ask::Value(state) if owners.contains(&&*state.value()) => {
                    method.asks.values.push(find(state, "state", &owners)?);
                }
                Ask::Value(state) => {
                    let known = [&["input", "now", "vars"], &owners[..]].concat().join(", ");
                    let message =
                        format!("a method cannot ask for {}\nhelp: it can ask for {known}", quoted(&state.value()));
                    return Err(Error::new(state.span(), message));
                }
            }
        }
        Ok(())
    }
}

/// One parameter of a method.
struct Parameter {
    declaration: TokenStream,
    argument: TokenStream,
    /// A pattern that binds the argument, and an `Option` that the proofs say it fits.
    binding: Option<(TokenStream, TokenStream)>,
}

impl Emitter<'_> {
    /// `this` is the runner. `input`, `now` and, for a guard, `vars` are in scope.
    fn parameters(&self, method: &Method, this: &TokenStream) -> Vec<Parameter> {
        let option = quote!(::core::option::Option);
        let mut all = Vec::new();
        let mut add = |declaration, argument, binding| all.push(Parameter { declaration, argument, binding });
        if let Some(ty) = method.context.payload {
            let lent = &self.inputs.lent[ty];
            add(quote!(payload: #lent), quote!(payload), Some((self.payload_pattern(ty), quote!(input))));
        }
        if method.asks.input {
            let ty = &self.inputs.ty;
            add(quote!(input: #option<&#ty>), quote!(input), None);
        }
        if method.asks.now {
            add(quote!(now: Self::Instant), quote!(now), None);
        }
        if method.asks.vars {
            add(
                quote!(vars: Vars),
                if method.role == Role::Guard { quote!(vars) } else { quote!(#this.machine.vars()) },
                None,
            );
        }
        let is_mutable = matches!(method.role, Role::Action | Role::Maker);
        for (place, owner) in self.owners.iter().enumerate() {
            let field = &owner.field;
            let ty = &owner.ty;
            let local = format_ident!("value_{place}");
            let is_taken = ["payload", "input", "now", "vars"].iter().any(|taken| field == taken);
            let name = if is_taken { format_ident!("{field}_value") } else { field.clone() };
            let ty = if is_mutable { quote!(&mut #ty) } else { quote!(&#ty) };
            let value = match &owner.displaced {
                Some(old) if method.role == Role::Action => quote!(#this.#old.as_mut().or(#this.data.#field.as_mut())),
                _ if is_mutable => quote!(#this.data.#field.as_mut()),
                _ => quote!(#this.data.#field.as_ref()),
            };
            if method.context.has_value(place) {
                add(quote!(#name: #ty), quote!(#local), Some((quote!(#local), value)));
            } else if method.asks.values.contains(&place) {
                add(quote!(#name: #option<#ty>), value, None);
            }
        }
        all
    }

    /// A call, as `use_result` puts it to use. `otherwise` is for what the proofs rule out, in place of a panic.
    pub(super) fn call(
        &self,
        method: &Method,
        this: &TokenStream,
        use_result: &dyn Fn(TokenStream) -> TokenStream,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let ident = &method.ident;
        let parameters = self.parameters(method, this);
        let arguments = parameters.iter().map(|it| &it.argument);
        let borrow = when(method.role != Role::Guard, quote!(mut));
        let call = use_result(quote!(<H as Handlers>::#ident(&#borrow #this.handlers #(, #arguments)*)));
        let (patterns, options): (Vec<_>, Vec<_>) = parameters.iter().filter_map(|it| it.binding.clone()).collect();
        if patterns.is_empty() {
            return call;
        }
        quote!(if let (#(::core::option::Option::Some(#patterns),)*) = (#(#options,)*) { #call } #otherwise)
    }

    fn declaration(&self, place: usize, method: &Method) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let name = code(&method.name);
        let (doc, output) = match method.role {
            Role::Action if method.fails => (
                format!("Carries out the action {name}.\n\n# Errors\nAn error leaves the step unfinished."),
                quote!(::core::result::Result<(), Self::Error>),
            ),
            Role::Action => (format!("Carries out the action {name}."), quote!(())),
            Role::Guard => (format!("Answers the guard {name}."), quote!(::core::primitive::bool)),
            Role::Duration => (
                format!(
                    "Says when a timer with the duration {name} is due, after the actions of the step that starts it."
                ),
                quote!(#runtime::runner::Due<Self::Instant>),
            ),
            Role::Maker => (
                format!("Makes the value of {name}, as that state is entered."),
                self.owners[place].ty.to_token_stream(),
            ),
        };
        let output = match method.role {
            Role::Action if method.awaits => quote!(-> impl ::core::future::Future<Output = #output>),
            Role::Action if !method.fails => quote!(),
            _ => quote!(-> #output),
        };
        let authors = self.shared.actions.docs.get(place).filter(|_| method.role == Role::Action);
        let doc = authors.cloned().unwrap_or_default() + &doc;
        let ident = &method.ident;
        let borrow = when(method.role != Role::Guard, quote!(mut));
        let parameters = self.parameters(method, &quote!()).into_iter().map(|it| it.declaration);
        quote! {
            #[doc = #doc]
            fn #ident(&#borrow self #(, #parameters)*) #output;
        }
    }

    pub(super) fn handlers_trait(&self) -> TokenStream {
        let runtime = &self.shared.invocation.runtime;
        let roles = [Role::Action, Role::Guard, Role::Duration, Role::Maker].into_iter();
        let methods = roles.flat_map(|role| self.methods.of(role).iter().enumerate());
        let methods = methods.map(|(place, method)| self.declaration(place, method));
        let error = when(
            self.options.failing.is_some(),
            quote! {
                /// Why an action failed.
                type Error;
            },
        );
        let clock = self.clock();
        let step = if self.is_composite() {
            quote!(#runtime::composite::Decision<'static, ThisPolicy, #runtime::ReadOnly>)
        } else {
            quote!(#runtime::Decision<'static, ThisPolicy>)
        };
        quote! {
            /// The record of a step or a refusal.
            pub type Step = #step;

            /// What the program does for the policy. A `Runner` calls these methods.
            pub trait Handlers {
                #error
                #clock
                #(#methods)*

                /// Sees each step before its actions, and each refusal. It does nothing by default.
                #[inline]
                fn on_step(&mut self, step: &Step) {
                    let _ = step;
                }
            }
        }
    }
}
