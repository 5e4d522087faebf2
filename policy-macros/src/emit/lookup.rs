//! Emits the body of the function that finds an enum's value by its name.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

/// Up to this many names a `match` finds one as fast as phf does, and needs no table.
const MOST_MATCHED: usize = 32;

pub(crate) fn lookup(names: &[&str], variants: &[Ident], runtime: &TokenStream) -> TokenStream {
    if names.len() <= MOST_MATCHED {
        return quote! {
            match name {
                #(#names => ::core::option::Option::Some(Self::#variants),)*
                _ => ::core::option::Option::None,
            }
        };
    }
    let table = phf_generator::generate_hash(names);
    let key = table.key;
    let displacements = table.disps.iter().map(|(d1, d2)| quote!((#d1, #d2)));
    let slots = table.map.iter().map(|&index| Literal::usize_unsuffixed(index));
    quote!(#runtime::__private::find_hashed(name, #key, &[#(#displacements),*], &[#(#slots),*]))
}
