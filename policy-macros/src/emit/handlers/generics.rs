//! How the user's types are spelled in generated code, and the generic parameters that they bring.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Lifetime, PathSegment, Type, TypeParamBound, parse_quote};

use super::{HandlerOptions, when};
use crate::input::handlers::Bound;
use crate::input::types;

/// Where a type is written. The runner's lifetime is the same everywhere.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// In `Handlers`: `&'_ Self::Name`.
    Trait,
    /// In `Runner` and its methods: `&'_ H::Name`.
    Impl,
    /// In an item with the generics of [`Generics::of_item`]: `&'a TName`.
    Item,
}

pub(super) struct Generics {
    /// The runner's type parameter: `H`, unless the user has that name.
    pub(super) handlers: Ident,
    /// A name for the lifetime of one call.
    pub(super) call: Lifetime,
    /// The lifetimes in `data(..)`. They all become the first, which is the runner's.
    kept: Vec<Lifetime>,
    /// The words in the user's types.
    taken: BTreeSet<String>,
    bounds: Vec<Bound>,
}

/// What goes after a function's name, and its `where` clause.
#[derive(Default)]
pub(super) struct FunctionGenerics {
    pub(super) generics: TokenStream,
    pub(super) bounds: TokenStream,
}

/// The generics of an item that holds some of the user's types.
#[derive(Default)]
pub(super) struct ItemGenerics {
    parameters: Vec<TokenStream>,
    /// For each, `: Trait` or nothing.
    bounds: Vec<TokenStream>,
    /// What each stands for, as a user would write it.
    arguments: Vec<TokenStream>,
}

impl ItemGenerics {
    /// `<'a, TName: Trait>`, or nothing.
    pub(super) fn declared(&self) -> TokenStream {
        let Self { parameters, bounds, .. } = self;
        when(!parameters.is_empty(), quote!(<#(#parameters #bounds),*>))
    }

    /// `<'a, TName>`, or nothing.
    pub(super) fn named(&self) -> TokenStream {
        let parameters = &self.parameters;
        when(!parameters.is_empty(), quote!(<#(#parameters),*>))
    }

    /// `Item<'_, Self::Name>`, which [`Generics::spell`] takes like any type of the user's.
    pub(super) fn applied(&self, item: &impl ToTokens) -> Type {
        let arguments = &self.arguments;
        if arguments.is_empty() { parse_quote!(#item) } else { parse_quote!(#item<#(#arguments),*>) }
    }

    fn add(&mut self, parameter: &impl ToTokens, bounds: &[&TypeParamBound], argument: TokenStream) {
        let parameter = parameter.to_token_stream();
        if !self.parameters.iter().any(|known| known.to_string() == parameter.to_string()) {
            self.parameters.push(parameter);
            self.bounds.push(when(!bounds.is_empty(), quote!(: #(#bounds)+*)));
            self.arguments.push(argument);
        }
    }
}

impl Generics {
    pub(super) fn new(options: &HandlerOptions) -> Self {
        let mut taken = BTreeSet::new();
        for ty in options.types() {
            // What is left of its lifetimes is those that a `for<..>` binds.
            add_words(types::map_lifetimes(ty, |_| parse_quote!('_)).into_token_stream(), &mut taken);
        }
        for bound in &options.bounds {
            add_words(bound.traits.to_token_stream(), &mut taken);
        }
        let kept = options.data.iter().flat_map(|(_, ty)| types::lifetimes(ty));
        let kept: Vec<Lifetime> =
            kept.map(|it| if it.ident == "_" { lifetime(&fresh("a", &taken)) } else { it }).collect();
        taken.extend(kept.iter().map(|it| it.ident.to_string()));
        let call = lifetime(&fresh(if kept.is_empty() { "a" } else { "call" }, &taken));
        Self { handlers: fresh("H", &taken), call, kept, taken, bounds: options.bounds.clone() }
    }

    /// What `bounds(..)` requires of the associated type of that name.
    pub(super) fn bounds_of(&self, name: &Ident) -> Vec<&TypeParamBound> {
        self.bounds.iter().filter(|bound| bound.name == *name).flat_map(|bound| &bound.traits).collect()
    }

    /// The type of something that the runner keeps: all that it borrows, it borrows for the runner's lifetime.
    pub(super) fn outliving_steps(&self, ty: &Type) -> Type {
        types::map_lifetimes(ty, |own| self.kept.first().unwrap_or(own).clone())
    }

    /// A type of the user's, as generated code writes it.
    pub(super) fn spell(&self, ty: &Type, form: Form) -> Type {
        let handlers = &self.handlers;
        let ty = types::map_lifetimes(ty, |own| match self.kept.first() {
            Some(kept) if self.is_kept(own) => kept.clone(),
            _ => parse_quote!('_),
        });
        match form {
            Form::Trait => ty,
            Form::Impl => types::map_associated(&ty, |name| parse_quote!(#handlers::#name)),
            Form::Item => self.with_call_lifetime(&types::map_associated(&ty, |name| {
                let parameter = self.parameter_for(name);
                parse_quote!(#parameter)
            })),
        }
    }

    /// The generics of an item with fields of these types: the runner's lifetime, the call's, and a parameter for
    /// each associated type, as far as the fields have them.
    pub(super) fn of_item<'t>(&self, fields: impl IntoIterator<Item = &'t Type>) -> ItemGenerics {
        let fields: Vec<Type> = fields.into_iter().map(|ty| self.spell(ty, Form::Trait)).collect();
        let used: Vec<Lifetime> = fields.iter().flat_map(|ty| types::lifetimes(&self.spell(ty, Form::Item))).collect();
        let mut generics = ItemGenerics::default();
        if let Some(kept) = self.kept.first().filter(|_| used.iter().any(|it| self.is_kept(it))) {
            generics.add(kept, &[], quote!(#kept));
        }
        if used.iter().any(|it| !self.is_kept(it)) {
            generics.add(&self.call, &[], quote!('_));
        }
        for path in fields.iter().flat_map(types::self_paths) {
            if let Some(name) = types::associated_name(&path) {
                generics.add(&self.parameter_for(name), &self.bounds_of(&name.ident), quote!(#path));
            }
        }
        generics
    }

    /// A spelled type with `call` for `'_`, for where a lifetime cannot be elided.
    pub(super) fn with_call_lifetime(&self, ty: &Type) -> Type {
        types::map_lifetimes(ty, |own| if self.is_kept(own) { own } else { &self.call }.clone())
    }

    /// `<'a>` for a function that has that type, if it borrows for the call.
    pub(super) fn of_function(&self, ty: &Type) -> TokenStream {
        let call = &self.call;
        when(types::lifetimes(ty).iter().any(|it| !self.is_kept(it)), quote!(<#call>))
    }

    /// The associated types in `ty` that must outlive the call, as the one in `&Self::Name` must.
    pub(super) fn outliving_call(&self, ty: &Type) -> Vec<Type> {
        self.associated_beside(ty, |lifetime| !self.is_kept(lifetime))
    }

    /// The runner's lifetime, if the associated type of that name must outlive it for `ty` to be a type.
    pub(super) fn outlived_by(&self, name: &Ident, ty: &Type) -> Option<&Lifetime> {
        let paths = self.associated_beside(ty, |lifetime| self.is_kept(lifetime));
        self.kept.first().filter(|_| paths.iter().filter_map(types::associated_name).any(|it| it.ident == *name))
    }

    /// Its associated types, if it borrows for such a lifetime outside of them.
    fn associated_beside(&self, ty: &Type, is_wanted: impl Fn(&Lifetime) -> bool) -> Vec<Type> {
        let borrows = types::lifetimes(&self.spell(ty, Form::Item)).iter().any(is_wanted);
        if borrows { types::self_paths(ty) } else { Vec::new() }
    }

    /// `Handlers`, with the runner's lifetime if there is one.
    pub(super) fn bound(&self) -> TokenStream {
        self.kept.first().map_or_else(|| quote!(Handlers), |kept| quote!(Handlers<#kept>))
    }

    /// `<H as Handlers>`
    pub(super) fn as_trait(&self) -> TokenStream {
        let handlers = &self.handlers;
        let bound = self.bound();
        quote!(<#handlers as #bound>)
    }

    /// `<H: Handlers>`
    pub(super) fn of_runner(&self) -> TokenStream {
        let kept = self.kept.iter().take(1);
        let handlers = &self.handlers;
        let bound = self.bound();
        quote!(<#(#kept,)* #handlers: #bound>)
    }

    /// `Runner<H>`
    pub(super) fn runner(&self) -> TokenStream {
        let kept = self.kept.iter().take(1);
        let handlers = &self.handlers;
        quote!(Runner<#(#kept,)* #handlers>)
    }

    fn is_kept(&self, lifetime: &Lifetime) -> bool {
        self.kept.iter().any(|kept| kept.ident == lifetime.ident)
    }

    /// `Self::Name<'_>` and `Self::Name<'a>` are two types, so the lifetime is a part of the parameter's name.
    fn parameter_for(&self, name: &PathSegment) -> Ident {
        let arguments = name.arguments.to_token_stream().to_string().to_uppercase();
        let lifetimes: String = arguments.chars().filter(|c| c.is_alphanumeric()).collect();
        fresh(&format!("T{}{lifetimes}", name.ident.unraw()), &self.taken)
    }
}

fn lifetime(name: &Ident) -> Lifetime {
    Lifetime::new(&format!("'{name}"), Span::call_site())
}

fn fresh(wanted: &str, taken: &BTreeSet<String>) -> Ident {
    let mut name = wanted.to_owned();
    while taken.contains(&name) {
        name.push('_');
    }
    format_ident!("{name}")
}

fn add_words(tokens: TokenStream, words: &mut BTreeSet<String>) {
    for tree in tokens {
        match tree {
            TokenTree::Ident(word) => words.extend([word.unraw().to_string()]),
            TokenTree::Group(group) => add_words(group.stream(), words),
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
}
