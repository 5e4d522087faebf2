//! Emits the body of the function that finds an enum's value by its name.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

/// Up to this many names a `match` needs no table and no hash function, which would outweigh it in flash.
const MOST_MATCHED_IF_NARROW: usize = 32;
/// Up to this many a `match` is faster than phf. `docs/performance.md` has the times.
const MOST_MATCHED: usize = 256;

pub(crate) fn lookup(names: &[&str], variants: &[Ident], runtime: &TokenStream) -> TokenStream {
    if names.len() <= MOST_MATCHED_IF_NARROW {
        return matched(names, variants);
    }
    let hashed = hashed(names, runtime);
    if names.len() > MOST_MATCHED {
        return hashed;
    }
    let matched = matched(names, variants);
    quote!(if #runtime::__private::IS_WIDE { #matched } else { #hashed })
}

fn matched(names: &[&str], variants: &[Ident]) -> TokenStream {
    quote! {
        match name {
            #(#names => ::core::option::Option::Some(Self::#variants),)*
            _ => ::core::option::Option::None,
        }
    }
}

fn hashed(names: &[&str], runtime: &TokenStream) -> TokenStream {
    let table = phf_generator::generate_hash(names);
    let key = table.key;
    let displacements = table.disps.iter().map(|(d1, d2)| quote!((#d1, #d2)));
    let slots = table.map.iter().map(|&index| Literal::usize_unsuffixed(index));
    quote!(#runtime::__private::find_hashed(name, #key, &[#(#displacements),*], &[#(#slots),*]))
}
