//! Emits `Vars`, and arithmetic on it.

use policy_compiler::folded::{Assignment, Test, Value, Variable};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use syn::Result;
use syn::ext::IdentExt;

use crate::emit::naming::{Naming, WORDS};
use crate::emit::numbers::integer_type;
use crate::emit::symbols::Enum;
use crate::input::Invocation;

pub(super) struct Vars<'a> {
    pub(super) variables: &'a [Variable],
    pub(super) fields: Vec<Ident>,
    /// For each, the author's paragraphs of rustdoc.
    pub(super) docs: Vec<String>,
    /// For each that is one of a list of words, their enum.
    words: Vec<Option<Enum<'a>>>,
    invocation: &'a Invocation,
}

fn words<'a>(variable: &'a Variable, naming: &mut Naming<'_>) -> Result<Option<Enum<'a>>> {
    if variable.words.is_empty() {
        return Ok(None);
    }
    let name = format!("{}Value", naming.type_name(&variable.name).unraw());
    let words = Enum::new(&name, "word", variable.words.iter().map(String::as_str).collect(), naming)?;
    Ok(Some(Enum { docs: variable.words.iter().map(|word| naming.doc(WORDS, word)).collect(), ..words }))
}

impl<'a> Vars<'a> {
    pub(super) fn new(variables: &'a [Variable], invocation: &'a Invocation, naming: &mut Naming<'_>) -> Result<Self> {
        let names: Vec<&str> = variables.iter().map(|variable| variable.name.as_str()).collect();
        let fields: Vec<Ident> = names.iter().map(|name| naming.field(name)).collect();
        naming.distinct("variables", &names, &fields)?;
        let words = variables.iter().map(|variable| words(variable, naming)).collect::<Result<Vec<_>>>()?;
        let enums = names.iter().zip(&words).filter_map(|(&name, words)| Some((name, words.as_ref()?.ident.clone())));
        let (listed, enums): (Vec<&str>, Vec<Ident>) = enums.collect();
        naming.distinct("variables", &listed, &enums)?;
        let docs = names.iter().map(|name| naming.doc("Vars", name)).collect();
        Ok(Self { variables, fields, docs, words, invocation })
    }

    /// The type of the variable of this index.
    pub(super) fn type_of(&self, variable: usize) -> TokenStream {
        match (&self.words[variable], self.variables[variable].range) {
            (Some(Enum { ident, .. }), _) => quote!(#ident),
            (None, Some((least, greatest))) => integer_type(least, greatest),
            (None, None) => quote!(::core::primitive::bool),
        }
    }

    /// A number of any type, as the variable of this index has it. That is no boolean.
    pub(super) fn cast(&self, variable: usize, number: &TokenStream) -> TokenStream {
        let runtime = &self.invocation.runtime;
        let ty = self.type_of(variable);
        let Some(Enum { variants, .. }) = &self.words[variable] else { return quote!(#number as #ty) };
        let first = &variants[0];
        quote!(#runtime::__private::get_or(&#ty::ALL, #number as ::core::primitive::usize, #ty::#first))
    }

    pub(super) fn emit(&self) -> TokenStream {
        let runtime = &self.invocation.runtime;
        let doc = |(variable, authors): (&Variable, &String)| {
            let range = variable.range.filter(|_| variable.words.is_empty());
            let range = range.map_or(String::new(), |(least, greatest)| format!(", from {least} to {greatest}"));
            format!(
                "{authors}The {} `{}`{range}.",
                if variable.is_param() { "parameter" } else { "variable" },
                variable.name
            )
        };
        let enums = self.variables.iter().zip(&self.words).filter_map(|(variable, words)| {
            Some(words.as_ref()?.emit(self.invocation, &format!("The words that `{}` can be.", variable.name)))
        });
        let fields = &self.fields;
        let types = (0..fields.len()).map(|variable| self.type_of(variable));
        let docs = self.variables.iter().zip(&self.docs).map(doc);
        let names: Vec<&str> = self.variables.iter().map(|variable| variable.name.as_str()).collect();
        let count = names.len();
        quote! {
            #(#enums)*

            /// The variables of the statechart.
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::hash::Hash)]
            #[derive(::core::cmp::PartialEq, ::core::cmp::Eq)]
            pub struct Vars {
                #(#[doc = #docs] pub #fields: #types,)*
            }
            #runtime::__private::serialize_vars!(Vars, #count, #(#fields #names)*);
            #runtime::__private::format_vars!(Vars, #(#fields #names)*);
        }
    }

    pub(super) fn literal(&self, values: &[i64]) -> TokenStream {
        let fields = &self.fields;
        let values = values.iter().enumerate().map(|(variable, &value)| self.literal_of(variable, value));
        quote!(Vars { #(#fields: #values),* })
    }

    /// A value of the variable of this index.
    pub(super) fn literal_of(&self, variable: usize, value: i64) -> TokenStream {
        if let Some(Enum { ident, variants, .. }) = &self.words[variable] {
            let variant = &variants[self.variables[variable].offset_of(value)];
            return quote!(#ident::#variant);
        }
        let number = Literal::i64_unsuffixed(value);
        let flag = value != 0;
        if self.variables[variable].range.is_some() { quote!(#number) } else { quote!(#flag) }
    }

    /// `offset` and `vars`, for the impl of `Folded`.
    pub(super) fn conversions(&self) -> TokenStream {
        let usize = quote!(::core::primitive::usize);
        let u64 = quote!(::core::primitive::u64);
        let i64 = quote!(::core::primitive::i64);
        let fields = &self.fields;
        let indexes = 0..self.fields.len();
        let leasts = self.variables.iter().map(|variable| variable.bounds().0);
        let values = self.variables.iter().enumerate().map(|(index, variable)| {
            let least = variable.bounds().0;
            if variable.range.is_some() {
                self.cast(index, &quote!((offset(#index) as #i64).wrapping_add(#least)))
            } else {
                quote!(offset(#index) != 0)
            }
        });
        quote! {
            #[inline]
            fn offset(vars: &Vars, variable: #usize) -> #u64 {
                match variable {
                    #(#indexes => (vars.#fields as #i64).wrapping_sub(#leasts) as #u64,)*
                    _ => 0,
                }
            }

            #[inline]
            fn vars(offset: impl ::core::ops::Fn(#usize) -> #u64) -> Vars {
                Vars { #(#fields: #values),* }
            }
        }
    }

    pub(super) fn test(&self, test: &Test) -> TokenStream {
        match test {
            Test::Flag(variable) => {
                let field = &self.fields[*variable];
                quote!(vars.#field)
            }
            Test::Compare(left, comparison, right) => {
                let kind = self.arithmetic(&[left, right]);
                let left = self.value(left, &kind);
                let right = self.value(right, &kind);
                let operator: TokenStream = comparison.symbol().parse().unwrap_or_default();
                quote!(#left #operator #right)
            }
        }
    }

    pub(super) fn assignment(&self, &Assignment { variable, ref value }: &Assignment) -> TokenStream {
        let field = &self.fields[variable];
        let value = match *value {
            Value::Number(number) if self.variables[variable].range.is_none() => self.literal_of(variable, number),
            Value::Word(_, word) => self.literal_of(variable, word),
            _ => self.cast(variable, &self.value(value, &self.arithmetic(&[value]))),
        };
        quote!(vars.#field = #value;)
    }

    /// A type in which no part of these can overflow. Small targets divide 64 bits in a library call.
    fn arithmetic(&self, values: &[&Value]) -> TokenStream {
        if values.iter().all(|value| value.magnitude(self.variables) <= i32::MAX.into()) {
            quote!(::core::primitive::i32)
        } else {
            quote!(::core::primitive::i64)
        }
    }

    fn value(&self, value: &Value, kind: &TokenStream) -> TokenStream {
        let both = |function: TokenStream, [one, other]: &[Value; 2]| {
            let one = self.value(one, kind);
            let other = self.value(other, kind);
            quote!(::core::cmp::#function(#one, #other))
        };
        match value {
            Value::Number(number) | Value::Word(_, number) => quote!((#number as #kind)),
            Value::Product(pair) => {
                let [one, other] = pair.each_ref().map(|factor| self.value(factor, kind));
                quote!(#one.wrapping_mul(#other))
            }
            Value::Variable(variable) => {
                let field = &self.fields[*variable];
                quote!((vars.#field as #kind))
            }
            Value::Sum(terms) => self.sum(terms, kind),
            Value::Min(pair) => both(quote!(min), pair),
            Value::Max(pair) => both(quote!(max), pair),
            Value::Remainder(value, divisor) => {
                let value = self.value(value, kind);
                quote!(#value.checked_rem_euclid(#divisor as #kind).unwrap_or(0))
            }
        }
    }

    /// As a balanced tree, since a long chain overflows rustc's stack.
    fn sum(&self, terms: &[(bool, Value)], kind: &TokenStream) -> TokenStream {
        if let [(minus, term)] = terms {
            let term = self.value(term, kind);
            return if *minus { quote!(#term.wrapping_neg()) } else { term };
        }
        let (left, right) = terms.split_at(terms.len() / 2);
        let left = self.sum(left, kind);
        let right = self.sum(right, kind);
        quote!(#left.wrapping_add(#right))
    }
}
