//! Emits what a policy made of rules adds: `Rule`, and an enum for each chart rule's states.

use policy_compiler::Product;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Result;
use syn::ext::IdentExt;

use crate::emit::docs::code;
use crate::emit::naming::Naming;
use crate::emit::symbols::Enum;
use crate::input::Invocation;

pub(crate) fn emit(product: &Product, invocation: &Invocation, naming: &mut Naming<'_>) -> Result<TokenStream> {
    let runtime = &invocation.runtime;
    let all = &product.factors.rules;
    let rules = Enum::new("Rule", "rule", all.iter().map(|rule| rule.name.as_str()).collect(), naming)?;
    let mut items = rules.emit(invocation, "The rules of the policy, by name.");
    items.extend(message_method(runtime, &quote!(Tables)));
    for (number, rule) in all.iter().enumerate().filter(|(_, rule)| rule.chart.has_authored_states()) {
        let states = Enum::new(
            &format!("{}State", rules.variants[number].unraw()),
            "state",
            rule.chart.written_states(),
            naming,
        )?;
        items.extend(states.emit(invocation, &format!("The states of the rule {}, by name.", code(&rule.name))));
        let ident = &states.ident;
        let first = &states.variants[0];
        let own = product.chart.states().map(|state| &states.variants[product.tuple(state)[number].index()]);
        items.extend(quote! {
            impl #ident {
                /// The state that this rule is in while the policy is in `state`.
                #[must_use]
                #[inline]
                pub const fn of(state: State) -> Self {
                    #runtime::__private::get_or(&[#(Self::#own),*], state as ::core::primitive::usize, Self::#first)
                }
            }
        });
    }
    Ok(items)
}

/// An expression for `MESSAGES`.
pub(crate) fn messages<'a>(of_rules: impl IntoIterator<Item = Option<&'a str>>) -> TokenStream {
    let mut messages: Vec<Option<&str>> = of_rules.into_iter().collect();
    if messages.iter().all(Option::is_none) {
        messages.clear();
    }
    let messages = messages.into_iter().map(|message| message.map_or(quote!(None), |text| quote!(Some(#text))));
    quote!(&[#(::core::option::Option::#messages),*])
}

/// `owner` is the private trait that has `MESSAGES`.
pub(crate) fn message_method(runtime: &TokenStream, owner: &TokenStream) -> TokenStream {
    quote! {
        impl Rule {
            /// What to tell whoever this rule refuses.
            #[must_use]
            #[inline]
            pub const fn message(self) -> ::core::option::Option<&'static ::core::primitive::str> {
                #runtime::__private::get_or(<ThisPolicy as #runtime::__private::#owner>::MESSAGES, self as ::core::primitive::usize, ::core::option::Option::None)
            }
        }
    }
}
