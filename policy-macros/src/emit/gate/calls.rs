//! Emits `Call`, and an enum for each list of words.

use std::collections::{BTreeMap, BTreeSet};

use policy_compiler::EventId;
use policy_compiler::gate::{Argument, ArgumentType, Gate};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use syn::Result;
use syn::ext::IdentExt;

use crate::emit::docs::code;
use crate::emit::naming::{Naming, WORDS, arguments_of};
use crate::emit::numbers::integer_type;
use crate::emit::symbols::Enum;
use crate::input::Invocation;

pub(super) struct Calls<'a> {
    gate: &'a Gate,
    pub(super) events: &'a Enum<'a>,
    invocation: &'a Invocation,
    /// For each event.
    fields: Vec<Vec<Field<'a>>>,
    words: Vec<Enum<'a>>,
}

pub(super) struct Field<'a> {
    pub(super) argument: &'a Argument,
    pub(super) ident: Ident,
    doc: String,
    /// The index of its enum, if it is one of a list of words.
    words: Option<usize>,
}

impl Field<'_> {
    /// The variable that holds it. Not every one is used.
    pub(super) fn variable(&self) -> Ident {
        format_ident!("_the_{}", self.ident.unraw())
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.argument.kind, ArgumentType::Text(_))
    }
}

impl<'a> Calls<'a> {
    pub(super) fn new(
        gate: &'a Gate,
        events: &'a Enum<'a>,
        invocation: &'a Invocation,
        naming: &mut Naming<'_>,
    ) -> Result<Self> {
        let mut lists: BTreeMap<&str, BTreeSet<&[String]>> = BTreeMap::new();
        for argument in gate.arguments.iter().flatten() {
            if let ArgumentType::Words(words) = &argument.kind {
                lists.entry(&argument.name).or_default().insert(words);
            }
        }
        let mut calls = Self { gate, events, invocation, fields: Vec::new(), words: Vec::new() };
        // For each enum of words, the event unless all share it, and the argument.
        let mut owners: Vec<(Option<usize>, &str)> = Vec::new();
        for (event, arguments) in gate.arguments.iter().enumerate() {
            let mut fields = Vec::new();
            for argument in arguments {
                let name = argument.name.as_str();
                let mut words = None;
                if let ArgumentType::Words(list) = &argument.kind {
                    let owner = ((lists[name].len() > 1).then_some(event), name);
                    if !owners.contains(&owner) {
                        owners.push(owner);
                        calls.words.push(words_enum(owner.0.map(|event| &events.variants[event]), name, list, naming)?);
                    }
                    words = owners.iter().position(|other| *other == owner);
                }
                let doc = naming.doc(&arguments_of(events.names[event]), name);
                fields.push(Field { argument, ident: naming.snake_case(name), doc, words });
            }
            let names: Vec<&str> = arguments.iter().map(|argument| argument.name.as_str()).collect();
            naming.distinct(
                "arguments",
                &names,
                &fields.iter().map(|field| field.ident.clone()).collect::<Vec<_>>(),
            )?;
            calls.fields.push(fields);
        }
        let names: Vec<&str> = owners.iter().map(|&(_, name)| name).collect();
        let enums: Vec<Ident> = calls.words.iter().map(|words| words.ident.clone()).collect();
        naming.distinct("arguments", &names, &enums)?;
        Ok(calls)
    }

    pub(super) fn fields(&self, event: EventId) -> &[Field<'a>] {
        &self.fields[event.index()]
    }

    /// The type, which has the lifetime `'a` if an argument is a text.
    pub(super) fn ty(&self) -> TokenStream {
        if self.borrows() { quote!(Call<'a>) } else { quote!(Call) }
    }

    fn borrows(&self) -> bool {
        self.fields.iter().flatten().any(Field::is_text)
    }

    /// A pattern for the calls of `event`, which binds each field to its variable.
    pub(super) fn pattern(&self, event: EventId) -> TokenStream {
        let fields = self.fields(event).iter().map(|field| {
            let ident = &field.ident;
            let variable = field.variable();
            quote!(#ident: #variable)
        });
        self.variant(event, fields.collect())
    }

    /// An expression for a call of `event`, from the `Untyped` in `_values`.
    pub(super) fn built(&self, event: EventId) -> TokenStream {
        let fields = self.fields(event).iter().enumerate().map(|(at, field)| {
            let at = Literal::usize_unsuffixed(at);
            let ident = &field.ident;
            let ty = self.field_type(field);
            let runtime = &self.invocation.runtime;
            match field.argument.kind {
                ArgumentType::Bool => quote!(#ident: _values[#at].number != 0),
                ArgumentType::Int | ArgumentType::Range(..) => quote!(#ident: _values[#at].number as #ty),
                ArgumentType::Words(_) => {
                    let index = quote!(_values[#at].number as ::core::primitive::usize);
                    quote!(#ident: #runtime::__private::get_or(&#ty::ALL, #index, #ty::ALL[0]))
                }
                ArgumentType::Text(_) => quote!(#ident: _values[#at].text),
            }
        });
        self.variant(event, fields.collect())
    }

    fn variant(&self, event: EventId, fields: Vec<TokenStream>) -> TokenStream {
        let variant = &self.events.variants[event.index()];
        let fields = braced(fields);
        quote!(Call::#variant #fields)
    }

    fn field_type(&self, field: &Field<'_>) -> TokenStream {
        match field.argument.kind {
            ArgumentType::Bool => quote!(::core::primitive::bool),
            ArgumentType::Int => quote!(::core::primitive::i64),
            ArgumentType::Range(least, greatest) => integer_type(least, greatest),
            ArgumentType::Words(_) => {
                let ident = field.words.map(|words| &self.words[words].ident);
                quote!(#ident)
            }
            ArgumentType::Text(_) => quote!(&'a ::core::primitive::str),
        }
    }

    pub(super) fn emit(&self) -> TokenStream {
        let runtime = &self.invocation.runtime;
        let ty = self.ty();
        let names = &self.events.variants;
        let variants = self.gate.events().map(|event| {
            let doc = format!("{}A call of {}.", self.events.docs[event.index()], code(self.gate.event_name(event)));
            let fields = self.fields(event).iter().map(|field| {
                let Field { argument, ident, doc, .. } = field;
                let doc = format!("{doc}The argument {}.{}", code(&argument.name), limits(&argument.kind));
                let ty = self.field_type(field);
                quote!(#[doc = #doc] #ident: #ty)
            });
            let fields = braced(fields.collect());
            let variant = &names[event.index()];
            quote!(#[doc = #doc] #variant #fields)
        });
        let words = self.words.iter().map(|words| words.emit(self.invocation, "The words that an argument can be."));
        let lifetime = self.borrows().then(|| quote!('a));
        let own_lifetime = lifetime.is_none().then(|| quote!('a,));
        quote! {
            /// An event with its arguments.
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::hash::Hash)]
            #[derive(::core::cmp::PartialEq, ::core::cmp::Eq)]
            pub enum #ty {
                #(#variants,)*
            }

            impl<#lifetime> #ty {
                /// Its event.
                #[must_use]
                #[inline]
                pub const fn event(&self) -> Event {
                    match *self {
                        #(Call::#names { .. } => Event::#names,)*
                    }
                }
            }

            #runtime::__private::gate::parse_call!('a, #ty, [#lifetime], [#own_lifetime]);

            #(#words)*
        }
    }
}

/// `event` comes first in its name if arguments of this name have different lists.
fn words_enum<'a>(event: Option<&Ident>, name: &str, list: &'a [String], naming: &mut Naming<'_>) -> Result<Enum<'a>> {
    let event = event.map_or(String::new(), |variant| variant.unraw().to_string());
    let ident = format!("{event}{}Value", naming.type_name(name).unraw());
    let words = Enum::new(&ident, "word", list.iter().map(String::as_str).collect(), naming)?;
    Ok(Enum { docs: list.iter().map(|word| naming.doc(WORDS, word)).collect(), ..words })
}

fn braced(fields: Vec<TokenStream>) -> Option<TokenStream> {
    let is_unit = fields.is_empty();
    let fields = fields.into_iter();
    (!is_unit).then(|| quote!({ #(#fields),* }))
}

/// What the Rust type of an argument does not say.
fn limits(kind: &ArgumentType) -> String {
    match kind {
        ArgumentType::Bool | ArgumentType::Int | ArgumentType::Words(_) => String::new(),
        ArgumentType::Range(least, greatest) => format!(" The gate refuses it unless it is in `{least}..={greatest}`."),
        ArgumentType::Text(most) => format!(" The gate refuses it if its length in bytes is more than {most}."),
    }
}
