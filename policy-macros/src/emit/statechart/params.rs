//! Emits `Params`, and how a start that is not fixed begins.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::vars::Vars;

impl Vars<'_> {
    /// The indexes of the parameters among the variables.
    fn params(&self) -> impl Iterator<Item = usize> {
        (0..self.variables.len()).filter(|&variable| self.variables[variable].is_param())
    }

    /// The range of a variable that is a number.
    fn range(&self, variable: usize) -> Option<(i64, i64)> {
        self.variables[variable].range.filter(|_| self.variables[variable].words.is_empty())
    }

    /// The type for the impl of `Statechart`, and its declaration.
    pub(super) fn params_type(&self, runtime: &TokenStream) -> (TokenStream, TokenStream) {
        if self.params().next().is_none() {
            return (quote!(()), quote!());
        }
        let fields = self.params().map(|param| {
            let doc = format!("{}The parameter `{}`.", self.docs[param], self.variables[param].name);
            let field = &self.fields[param];
            let in_range = |(least, greatest): (i64, i64)| {
                let [least, greatest] = [least, greatest].map(Literal::i64_unsuffixed);
                quote!(#runtime::InRange<#least, #greatest>)
            };
            let ty = self.range(param).map_or_else(|| self.type_of(param), in_range);
            quote!(#[doc = #doc] pub #field: #ty,)
        });
        let declaration = quote! {
            /// The values that a machine starts with, and keeps for ever.
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::hash::Hash)]
            #[derive(::core::cmp::PartialEq, ::core::cmp::Eq)]
            pub struct Params {
                #(#fields)*
            }
        };
        (quote!(Params), declaration)
    }

    /// `first_vars` and `param`, for the impl of `Folded`.
    pub(super) fn start_functions(&self, runtime: &TokenStream) -> TokenStream {
        let option = quote!(::core::option::Option);
        let fields = &self.fields;
        let values = fields.iter().enumerate().map(|(variable, field)| match self.variables[variable].initial {
            Some(initial) => self.literal_of(variable, initial),
            None if self.range(variable).is_some() => self.cast(variable, &quote!(params.#field.get())),
            None => quote!(params.#field),
        });
        let logged = self.params().enumerate().map(|(index, param)| {
            let variable = &self.variables[param];
            let name = &variable.name;
            let field = &fields[param];
            let value = match variable.range {
                None => quote!(Flag(vars.#field)),
                Some(_) if variable.words.is_empty() => quote!(Number(::core::convert::From::from(vars.#field))),
                Some(_) => quote!(Word(vars.#field.name())),
            };
            quote!(#index => #option::Some((#name, #runtime::__private::ParamValue::#value)),)
        });
        quote! {
            #[inline]
            fn first_vars(params: <Self as #runtime::composite::Statechart>::Params) -> #option<Vars> {
                #option::Some(Vars { #(#fields: #values),* })
            }

            fn param(vars: &Vars, index: ::core::primitive::usize) -> #option<(&'static ::core::primitive::str, #runtime::__private::ParamValue)> {
                match index {
                    #(#logged)*
                    _ => #option::None,
                }
            }
        }
    }
}
