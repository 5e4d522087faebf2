//! Emits an enum of names.

use std::collections::BTreeSet;

use policy_compiler::{Options, Severity, Source, derived_serde};
use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Ident, Path};

use crate::emit::docs::code;
use crate::emit::lookup::lookup;
use crate::input::report;
use crate::input::{Invocation, last_name};

/// What every enum implements, whether or not the user asks to derive it.
const DERIVED: [&str; 10] =
    ["Clone", "Copy", "Debug", "Display", "FromStr", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];

pub(crate) struct Enum<'a> {
    pub(crate) ident: Ident,
    /// One of its values, in words: "event".
    pub(crate) what: &'static str,
    pub(crate) names: Vec<&'a str>,
    pub(crate) variants: Vec<Ident>,
    /// For each name, the author's paragraphs of rustdoc.
    pub(crate) docs: Vec<String>,
}

impl<'a> Enum<'a> {
    pub(crate) fn new(
        ident: &str,
        what: &'static str,
        names: Vec<&'a str>,
        naming: &mut crate::emit::naming::Naming<'_>,
    ) -> syn::Result<Self> {
        let variants = naming.variants(&format!("{what}s"), &names)?;
        let docs = names.iter().map(|name| naming.doc(ident, name)).collect();
        Ok(Self { ident: naming.enum_name(ident), what, names, variants, docs })
    }

    /// The place of `value` in `ALL`. An enum with no values cannot be cast.
    pub(crate) fn index_of(&self, value: &TokenStream) -> TokenStream {
        if self.names.is_empty() {
            quote!({ let _ = #value; 0_usize })
        } else {
            quote!((#value as ::core::primitive::usize))
        }
    }

    /// The enum, with each variant documented by its name.
    pub(crate) fn emit(&self, invocation: &Invocation, doc: &str) -> TokenStream {
        self.emit_described(invocation, doc, &|_| String::new())
    }

    pub(crate) fn emit_described(
        &self,
        invocation: &Invocation,
        doc: &str,
        describe: &dyn Fn(usize) -> String,
    ) -> TokenStream {
        let declaration = self.declaration(&self.ident, invocation, &quote!(#[doc = #doc]), &quote!(), describe);
        let impls = self.impls(invocation, &quote!());
        quote!(#declaration #impls)
    }

    /// An enum named `ident` with these variants, and the derives and attributes that the call gives this one.
    pub(crate) fn declaration(
        &self,
        ident: &Ident,
        invocation: &Invocation,
        doc: &TokenStream,
        more_attributes: &TokenStream,
        describe: &dyn Fn(usize) -> String,
    ) -> TokenStream {
        let Self { what, names, variants, .. } = self;
        let docs = names.iter().enumerate();
        let docs = docs.map(|(at, name)| format!("{}The {what} {}.{}", self.docs[at], code(name), describe(at)));
        let (wanted, attributes) = self.attributes(invocation);
        // Stored names must not depend on whether serde came by the feature or by a derive.
        let derives_serde = wanted.iter().any(|path| is_serde(path));
        let renames = names.iter().map(|name| derives_serde.then(|| quote!(#[serde(rename = #name)])));
        quote! {
            #doc
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::hash::Hash)]
            #[derive(::core::cmp::PartialEq, ::core::cmp::Eq, ::core::cmp::PartialOrd, ::core::cmp::Ord)]
            #[derive(#(#wanted),*)]
            #attributes
            #more_attributes
            pub enum #ident {
                #(#[doc = #docs] #renames #variants,)*
            }
        }
    }

    /// Whether the call derives serde's own `Deserialize` for this enum.
    pub(crate) fn derives_deserialize(&self, invocation: &Invocation) -> bool {
        self.attributes(invocation).0.iter().any(|path| last_name(path) == "Deserialize" && is_serde(path))
    }

    /// `more_names` is what this enum adds to the impl of `Names`.
    pub(crate) fn impls(&self, invocation: &Invocation, more_names: &TokenStream) -> TokenStream {
        let Self { ident, what, names, variants, .. } = self;
        let runtime = &invocation.runtime;
        let (wanted, _) = self.attributes(invocation);
        let optional = [
            ("serde", "Serialize", "serialize_name"),
            ("serde", "Deserialize", "deserialize_name"),
            ("defmt", "Format", "format_name"),
        ]
        .into_iter()
        .filter(|(owner, derive, _)| !wanted.iter().any(|path| implements(path, owner, derive)))
        .map(|(_, _, name)| Ident::new(name, Span::call_site()));
        let count = Literal::usize_unsuffixed(names.len());
        let index = self.index_of(&quote!(self));
        let lookup = lookup(names, variants, runtime);
        let spellings = variants.iter().map(|variant| variant.unraw().to_string());
        let str = quote!(::core::primitive::str);
        let option = quote!(::core::option::Option);
        quote! {
            impl #ident {
                /// Every value, in order.
                // Not `Self::`, which rustc resolves by searching the variants.
                pub const ALL: [Self; #count] = [#(#ident::#variants),*];

                /// The name as it was written.
                #[must_use]
                #[inline]
                pub const fn name(self) -> &'static #str {
                    #runtime::__private::get_or(<Self as #runtime::__private::Names>::NAMES, #index, "")
                }

                /// The value of exactly that name, unless it is an event that only the program may send.
                #[must_use]
                #[inline]
                pub fn from_name(name: &#str) -> #option<Self> {
                    <Self as #runtime::Symbol>::from_name(name)
                }
            }

            impl #runtime::__private::Names for #ident {
                const NAMES: &'static [&'static #str] = &[#(#names),*];
                #more_names

                #[inline]
                fn find(name: &#str) -> #option<Self> {
                    #lookup
                }
            }

            impl #runtime::Symbol for #ident {
                const ALL: &'static [Self] = &Self::ALL;

                #[inline]
                fn index(self) -> ::core::primitive::usize {
                    #index
                }
            }

            // Derived, it takes rustc memory that is quadratic in the variants: 2.6 GB for 10,000.
            impl ::core::fmt::Debug for #ident {
                #[inline]
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    let index = #runtime::Symbol::index(*self);
                    f.write_str(#runtime::__private::get_or(const { &[#(#spellings),*] }, index, ""))
                }
            }

            impl ::core::fmt::Display for #ident {
                #[inline]
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    f.pad(Self::name(*self))
                }
            }

            impl ::core::str::FromStr for #ident {
                type Err = #runtime::UnknownName;

                #[inline]
                fn from_str(name: &#str) -> ::core::result::Result<Self, #runtime::UnknownName> {
                    Self::from_name(name).ok_or(#runtime::__private::unknown_name(#what))
                }
            }

            #(#runtime::__private::#optional!(#ident);)*
        }
    }

    /// The derives that the call adds to this enum, each once, and its other attributes.
    fn attributes<'i>(&self, invocation: &'i Invocation) -> (Vec<&'i Path>, TokenStream) {
        let (own, others) = own_attributes(invocation, &self.ident.to_string());
        let mut seen = BTreeSet::new();
        let is_new = |path: &&Path| {
            !DERIVED.iter().any(|it| last_name(path) == it) && seen.insert(path.to_token_stream().to_string())
        };
        (invocation.derives.iter().chain(own).filter(is_new).collect(), others)
    }
}

/// The derives and the other attributes that `#[..] enum Name` gives to the enum of that name.
pub(crate) fn own_attributes<'i>(invocation: &'i Invocation, name: &str) -> (Vec<&'i Path>, TokenStream) {
    let own = invocation.attributes.iter().filter(|attributes| attributes.target == name);
    (own.clone().flat_map(|it| &it.derives).collect(), own.map(|it| it.others.clone()).collect())
}

/// The warning for a call that derives serde's traits. One covers all of its enums.
pub(crate) fn check_derives(invocation: &Invocation, options: &Options) -> syn::Result<TokenStream> {
    let mut derives: Vec<&Path> = invocation.derives.iter().collect();
    for attributes in &invocation.attributes {
        derives.extend(&attributes.derives);
    }
    let Some(derive) = derives.into_iter().find(|path| is_serde(path)).map(last_name) else { return Ok(quote!()) };
    let Some(found) = derived_serde(options) else { return Ok(quote!()) };
    let text = found.render(&Source::new(""));
    match found.severity() {
        Severity::Error => Err(syn::Error::new(derive.span(), text)),
        Severity::Warning => Ok(report::warning(&text, derive.span())),
    }
}

pub(crate) fn is_serde(path: &Path) -> bool {
    ["Serialize", "Deserialize"].iter().any(|derive| last_name(path) == derive && implements(path, "serde", derive))
}

/// Whether a derive such as `Serialize`, `serde::Serialize` or `serde_repr::Serialize_repr`, but
/// not `rkyv::Serialize`, implements the trait of `owner`.
fn implements(path: &Path, owner: &str, derive: &str) -> bool {
    last_name(path).to_string().starts_with(derive)
        && path.segments.iter().nth_back(1).is_none_or(|module| module.ident.to_string().contains(owner))
}
