//! The methods of `Handlers`: their names, and what each is sure to get or asks for.

use std::collections::BTreeMap;

use policy_compiler::folded::Delay;
use policy_compiler::text::quoted;
use policy_compiler::{Backend, Context, EventId, Usage};
use proc_macro2::{Ident, Span};
use quote::format_ident;
use syn::ext::IdentExt;
use syn::{Error, LitStr, Result};

use super::{HandlerOptions, find};
use crate::emit::naming::Naming;
use crate::emit::shared::Shared;
use crate::input::handlers::{Ask, Chosen, Rename, Role};

/// The trait's own methods.
const RESERVED: [&str; 2] = ["instant_after", "on_step"];

#[derive(Default)]
pub(super) struct Asks {
    pub(super) input: bool,
    pub(super) now: bool,
    pub(super) vars: bool,
    /// The owners whose values it takes even where they may not exist.
    pub(super) values: Vec<usize>,
}

pub(super) struct Method {
    pub(super) role: Role,
    /// As the policy spells it.
    pub(super) name: String,
    pub(super) ident: Ident,
    pub(super) context: Context,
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
        let model = &shared.compiled.model;
        let owners = options.owners();
        for (name, &context) in shared.actions.names.iter().zip(&usage.actions) {
            add(Role::Action, name, context);
        }
        for (name, &context) in model.guards().iter().zip(&usage.guards) {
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
        let has_vars = match model.backend() {
            Backend::Statechart(chart, _) => !chart.variables().is_empty(),
            Backend::Flat(..) | Backend::System(_) => false,
        };
        for method in methods.0.iter_mut().filter(|method| method.role == Role::Duration) {
            method.asks.now = true;
            method.asks.vars = has_vars;
        }
        options.asks.iter().try_for_each(|(ident, asks)| methods.grant(ident, asks, &owners, has_vars))?;
        Ok(methods)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Method> {
        self.0.iter()
    }

    pub(super) fn of(&self, role: Role) -> &[Method] {
        &self.0[self.0.partition_point(|it| it.role < role)..self.0.partition_point(|it| it.role <= role)]
    }

    fn rename(&mut self, Rename { role, name, method }: &Rename) -> Result<()> {
        let mut alike: Vec<&mut Method> = self.0.iter_mut().filter(|it| it.role == *role).collect();
        let names: Vec<&str> = alike.iter().map(|method| method.name.as_str()).collect();
        let place = find(name, &format!("`{}` for", role.keyword()), &names)?;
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
                    role.keyword(),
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
