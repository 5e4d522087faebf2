//! Emits an enum of names.

use policy_compiler::sorted::Set;
use policy_compiler::{Gather, List, Options, Severity, Source, derived_serde};
use proc_macro2::{Literal, Span, TokenStream};
use quote::quote;
use syn::Ident;
use syn::ext::IdentExt;

use crate::docs::code;
use crate::input::Input;
use crate::lookup::lookup;
use crate::paths::Path;
use crate::report;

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
        naming: &mut crate::naming::Naming<'_>,
    ) -> syn::Result<Self> {
        let variants = naming.variants(&format!("{what}s"), &names)?;
        let docs = names.iter().map(|name| naming.doc(ident, name)).gather();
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
    pub(crate) fn emit(&self, input: &Input, doc: &str) -> TokenStream {
        self.emit_described(input, doc, &|_| String::new())
    }

    pub(crate) fn emit_described(&self, input: &Input, doc: &str, describe: &dyn Fn(usize) -> String) -> TokenStream {
        let from_name = lookup(&self.names, &self.variants, &input.runtime);
        let from_name = quote! {
            /// The value of exactly that name.
            #[must_use]
            #[inline]
            pub fn from_name(name: &::core::primitive::str) -> ::core::option::Option<Self> {
                #from_name
            }
        };
        let declaration = self.declaration(&self.ident, input, &quote!(#[doc = #doc]), &quote!(), describe);
        let impls = self.impls(input, &from_name);
        quote!(#declaration #impls)
    }

    /// An enum named `ident` with these variants, and the derives and attributes that the call gives this one.
    pub(crate) fn declaration(
        &self,
        ident: &Ident,
        input: &Input,
        doc: &TokenStream,
        more_attributes: &TokenStream,
        describe: &dyn Fn(usize) -> String,
    ) -> TokenStream {
        let Self { what, names, variants, .. } = self;
        let docs = names.iter().enumerate();
        let docs = docs.map(|(at, name)| format!("{}The {what} {}.{}", self.docs[at], code(name), describe(at)));
        let (wanted, attributes) = self.attributes(input);
        let derives = wanted.iter().map(|path| &path.tokens);
        // Stored names must not depend on whether serde came by the feature or by a derive.
        let derives_serde = wanted.iter().any(|path| is_serde(path));
        let renames = names.iter().map(|name| derives_serde.then(|| quote!(#[serde(rename = #name)])));
        quote! {
            #doc
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::hash::Hash)]
            #[derive(::core::cmp::PartialEq, ::core::cmp::Eq, ::core::cmp::PartialOrd, ::core::cmp::Ord)]
            #[derive(#(#derives),*)]
            #attributes
            #more_attributes
            pub enum #ident {
                #(#[doc = #docs] #renames #variants,)*
            }
        }
    }

    /// Whether the call derives serde's own `Deserialize` for this enum.
    pub(crate) fn derives_deserialize(&self, input: &Input) -> bool {
        self.attributes(input).0.iter().any(|path| path.last == "Deserialize" && is_serde(path))
    }

    /// `methods` has `from_name`.
    pub(crate) fn impls(&self, input: &Input, methods: &TokenStream) -> TokenStream {
        let Self { ident, what, names, variants, .. } = self;
        let runtime = &input.runtime;
        let (wanted, _) = self.attributes(input);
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
        let spellings = variants.iter().map(|variant| variant.unraw().to_string());
        let (str, option) = (quote!(::core::primitive::str), quote!(::core::option::Option));
        quote! {
            impl #ident {
                /// Every value, in order.
                // Not `Self::`, which rustc resolves by searching the variants.
                pub const ALL: [Self; #count] = [#(#ident::#variants),*];

                /// The name as it was written.
                #[must_use]
                #[inline]
                pub const fn name(self) -> &'static #str {
                    #runtime::__private::get_or(const { &[#(#names),*] }, #index, "")
                }

                #methods
            }

            impl #runtime::__private::Sealed for #ident {}

            impl #runtime::Symbol for #ident {
                const ALL: &'static [Self] = &Self::ALL;

                #[inline]
                fn name(self) -> &'static #str {
                    Self::name(self)
                }

                #[inline]
                fn from_name(name: &#str) -> #option<Self> {
                    Self::from_name(name)
                }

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
    fn attributes<'i>(&self, input: &'i Input) -> (Vec<&'i Path>, TokenStream) {
        let (mut derives, mut others): (Vec<&Path>, _) = (input.derives.iter().gather(), TokenStream::new());
        for own in input.attributes.iter().filter(|attributes| attributes.target == self.ident) {
            derives.add_all(&own.derives);
            others.extend(own.others.clone());
        }
        let mut seen = Set::new();
        let is_new = |path: &&Path| !DERIVED.iter().any(|it| path.last == it) && seen.insert(path.tokens.to_string());
        (derives.iter().copied().filter(is_new).gather(), others)
    }
}

/// The warning for a call that derives serde's traits. One covers all of its enums.
pub(crate) fn check_derives(input: &Input, options: &Options) -> syn::Result<TokenStream> {
    let mut derives: Vec<&Path> = input.derives.iter().gather();
    for attributes in &input.attributes {
        derives.add_all(&attributes.derives);
    }
    let Some(Path { last: derive, .. }) = derives.iter().find(|path| is_serde(path)) else { return Ok(quote!()) };
    let Some(found) = derived_serde(options) else { return Ok(quote!()) };
    let text = found.render(&Source::new(""));
    match found.severity() {
        Severity::Error => Err(syn::Error::new(derive.span(), text)),
        Severity::Warning => Ok(report::warning(&text, derive.span())),
    }
}

fn is_serde(path: &Path) -> bool {
    ["Serialize", "Deserialize"].iter().any(|derive| path.last == derive && implements(path, "serde", derive))
}

/// Whether a derive such as `Serialize`, `serde::Serialize` or `serde_repr::Serialize_repr`, but
/// not `rkyv::Serialize`, implements the trait of `owner`.
fn implements(path: &Path, owner: &str, derive: &str) -> bool {
    path.last.to_string().starts_with(derive)
        && path.module.as_ref().is_none_or(|module| module.to_string().contains(owner))
}
