//! Emits `Vars`, and arithmetic on it.

use policy_compiler::folded::{Assignment, Test, Value, Variable};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::Result;

use crate::emit::naming::Naming;

pub(super) struct Vars<'a> {
    variables: &'a [Variable],
    fields: Vec<Ident>,
    /// For each, the author's paragraphs of rustdoc.
    docs: Vec<String>,
}

/// The narrowest type for a variable.
fn type_of(variable: &Variable) -> TokenStream {
    let Some((least, greatest)) = variable.range else { return quote!(::core::primitive::bool) };
    let fits = |bits: &u32| {
        if least < 0 { least >= -(1 << (bits - 1)) && greatest < 1 << (bits - 1) } else { greatest < 1 << bits }
    };
    let bits = [8, 16].into_iter().find(fits).unwrap_or(32);
    let name = Ident::new(&format!("{}{bits}", if least < 0 { 'i' } else { 'u' }), Span::call_site());
    quote!(::core::primitive::#name)
}

impl<'a> Vars<'a> {
    pub(super) fn new(variables: &'a [Variable], naming: &mut Naming<'_>) -> Result<Self> {
        let names: Vec<&str> = variables.iter().map(|variable| variable.name.as_str()).collect();
        let fields: Vec<Ident> = names.iter().map(|name| naming.field(name)).collect();
        naming.distinct("variables", &names, &fields)?;
        Ok(Self { variables, fields, docs: names.iter().map(|name| naming.doc("Vars", name)).collect() })
    }

    pub(super) fn emit(&self, runtime: &impl ToTokens) -> TokenStream {
        let doc = |(variable, authors): (&Variable, &String)| {
            let range =
                variable.range.map_or(String::new(), |(least, greatest)| format!(", from {least} to {greatest}"));
            format!("{authors}The variable `{}`{range}.", variable.name)
        };
        let fields = &self.fields;
        let types = self.variables.iter().map(type_of);
        let docs = self.variables.iter().zip(&self.docs).map(doc);
        let names: Vec<&str> = self.variables.iter().map(|variable| variable.name.as_str()).collect();
        let count = names.len();
        quote! {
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
        let value = |(variable, &value): (&Variable, &i64)| {
            let number = Literal::i64_unsuffixed(value);
            let flag = value != 0;
            if variable.range.is_some() { quote!(#number) } else { quote!(#flag) }
        };
        let fields = &self.fields;
        let values = self.variables.iter().zip(values).map(value);
        quote!(Vars { #(#fields: #values),* })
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
            let kind = type_of(variable);
            if variable.range.is_some() {
                quote!((offset(#index) as #i64).wrapping_add(#least) as #kind)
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

    pub(super) fn assignment(&self, Assignment { variable, value }: &Assignment) -> TokenStream {
        let field = &self.fields[*variable];
        let variable = &self.variables[*variable];
        if variable.range.is_none() {
            let holds = *value != Value::Number(0);
            return quote!(vars.#field = #holds;);
        }
        let value = self.value(value, &self.arithmetic(&[value]));
        let kind = type_of(variable);
        quote!(vars.#field = #value as #kind;)
    }

    /// A type in which no part of these can overflow. Small targets divide 64 bits in a library call.
    fn arithmetic(&self, values: &[&Value]) -> TokenStream {
        if values.iter().all(|value| self.magnitude(value) <= i32::MAX.into()) {
            quote!(::core::primitive::i32)
        } else {
            quote!(::core::primitive::i64)
        }
    }

    fn magnitude(&self, value: &Value) -> i64 {
        match value {
            Value::Number(number) => number.abs(),
            Value::Variable(variable) => {
                let (least, greatest) = self.variables[*variable].bounds();
                least.abs().max(greatest.abs())
            }
            Value::Sum(terms) => terms.iter().map(|(_, term)| self.magnitude(term)).sum(),
            Value::Min(pair) | Value::Max(pair) => self.magnitude(&pair[0]).max(self.magnitude(&pair[1])),
            Value::Remainder(value, divisor) => self.magnitude(value).max(*divisor),
        }
    }

    fn value(&self, value: &Value, kind: &TokenStream) -> TokenStream {
        let both = |function: TokenStream, [one, other]: &[Value; 2]| {
            let one = self.value(one, kind);
            let other = self.value(other, kind);
            quote!(::core::cmp::#function(#one, #other))
        };
        match value {
            Value::Number(number) => quote!((#number as #kind)),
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
