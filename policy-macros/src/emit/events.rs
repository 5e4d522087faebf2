//! Emits `Event`, whose names may come from outside.

use policy_compiler::{Alphabet, EventId, Sender};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::emit::symbols::Enum;
use crate::emit::table;
use crate::input::Invocation;

pub(crate) fn emit(events: &Enum<'_>, alphabet: &Alphabet, invocation: &Invocation) -> TokenStream {
    let runtime = &invocation.runtime;
    let bool = quote!(::core::primitive::bool);
    let str = quote!(::core::primitive::str);
    let option = quote!(::core::option::Option);
    let index = events.index_of(&quote!(self));
    let names = quote!(<Self as #runtime::__private::Names>);
    // The default is an empty list, which the optimizer sees through.
    let constant = |name: TokenStream, is_member: &dyn Fn(EventId) -> bool| {
        let bits = table::bits(alphabet.events().map(is_member));
        alphabet.events().any(is_member).then(|| quote!(const #name: &'static [::core::primitive::u8] = #bits;))
    };
    let hosts = constant(quote!(HOSTS), &|event| alphabet.is_hosts(event) && alphabet.sender(event) == Sender::Program);
    let timers = constant(quote!(TIMERS), &|event| alphabet.is_timer(event));
    let follow_ups = constant(quote!(FOLLOW_UPS), &|event| alphabet.is_follow_up(event));
    let is_follow_up = follow_ups.is_some().then(|| {
        quote! {
            /// Whether it is the outcome of a call, or offers an event that was deferred.
            #[must_use]
            #[inline]
            pub const fn is_follow_up(self) -> #bool {
                #runtime::__private::bit(#names::FOLLOW_UPS, #index)
            }
        }
    });
    let needs_twin = events.derives_deserialize(invocation) && alphabet.events().any(|event| alphabet.is_hosts(event));
    let twin = needs_twin.then(|| trusted_twin(events, invocation));
    let through_twin = needs_twin.then(|| quote!(#[serde(try_from = "TrustedEvent")]));
    let doc = quote!(#[doc = "The events that the policy names."]);
    let declaration = events.declaration(&events.ident, invocation, &doc, &quote!(#through_twin), &|_| String::new());
    let impls = events.impls(invocation, &quote!(#hosts #timers #follow_ups));
    quote! {
        #declaration
        #impls
        #twin

        impl #runtime::EventSymbol for Event {}

        impl Event {
            /// The event of exactly that name, whoever may send it. It is for names that the program itself has stored.
            #[must_use]
            #[inline]
            pub fn from_trusted_name(name: &#str) -> #option<Self> {
                #names::find(name)
            }

            /// Whether the `host` line lists it.
            #[must_use]
            #[inline]
            pub const fn is_host(self) -> #bool {
                #runtime::__private::bit(#names::HOSTS, #index)
            }

            /// Whether a timer sends it.
            #[must_use]
            #[inline]
            pub const fn is_timer(self) -> #bool {
                #runtime::__private::bit(#names::TIMERS, #index)
            }

            #is_follow_up
        }
    }
}

/// serde's derive takes every variant, and skipping some would renumber the stored ones. So it reads a twin enum,
/// and `Event` checks that.
fn trusted_twin(events: &Enum<'_>, invocation: &Invocation) -> TokenStream {
    let runtime = &invocation.runtime;
    let variants = &events.variants;
    let doc = quote! {
        /// An event from the program's own log or queue. It deserializes as `Event` does, and also takes the
        /// events that only the program may send.
        #[derive(::core::fmt::Debug)]
    };
    let declaration =
        events.declaration(&format_ident!("TrustedEvent"), invocation, &doc, &quote!(), &|_| String::new());
    quote! {
        #declaration

        impl TrustedEvent {
            /// The event.
            #[must_use]
            pub const fn event(self) -> Event {
                match self { #(Self::#variants => Event::#variants,)* }
            }
        }

        impl ::core::convert::TryFrom<TrustedEvent> for Event {
            type Error = #runtime::UnknownName;

            fn try_from(trusted: TrustedEvent) -> ::core::result::Result<Self, #runtime::UnknownName> {
                trusted.event().name().parse()
            }
        }
    }
}
