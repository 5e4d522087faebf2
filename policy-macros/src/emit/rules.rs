//! Emits what a policy made of rules adds: `Rule`, and an enum for each chart rule's states.

use policy_compiler::Compiled;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Result;
use syn::ext::IdentExt;

use crate::emit::docs::code;
use crate::emit::naming::Naming;
use crate::emit::symbols::Enum;
use crate::input::Invocation;

/// The items, and the type of the policy's rules.
pub(crate) fn emit(
    compiled: &Compiled,
    invocation: &Invocation,
    naming: &mut Naming<'_>,
) -> Result<(TokenStream, TokenStream)> {
    let runtime = &invocation.runtime;
    if compiled.rules.is_empty() {
        return Ok((quote!(), quote!(#runtime::Nothing)));
    }
    let rules = Enum::new("Rule", "rule", compiled.rules.iter().map(policy_compiler::Rule::name).collect(), naming)?;
    let mut items = rules.emit(invocation, "The rules of the policy, by name.");
    items.extend(message_method(runtime, &quote!(Tables)));
    for (rule, variant) in compiled.rules.iter().zip(&rules.variants) {
        let Some(names) = rule.state_names() else { continue };
        let states = Enum::new(&format!("{}State", variant.unraw()), "state", names, naming)?;
        items.extend(states.emit(invocation, &format!("The states of the rule {}, by name.", code(rule.name()))));
        let ident = &states.ident;
        let first = &states.variants[0];
        let own = compiled.chart.states().map(|state| &states.variants[rule.state_index(state)]);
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
    Ok((items, quote!(Rule)))
}

/// An expression for `MESSAGES`.
pub(crate) fn messages(messages: &[Option<&str>]) -> TokenStream {
    let messages = if messages.iter().any(Option::is_some) { messages } else { &[] };
    let option = |message: Option<&str>| message.map_or(quote!(None), |text| quote!(Some(#text)));
    let messages = messages.iter().copied().map(option);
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
