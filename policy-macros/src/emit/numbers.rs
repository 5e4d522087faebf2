//! Emits a packed list of numbers.

use policy_compiler::tables::Numbers;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// An expression for policy-core's `Numbers`.
pub(crate) fn numbers(Numbers { width, bytes }: &Numbers, runtime: &TokenStream) -> TokenStream {
    let bytes = Literal::byte_string(bytes);
    quote!(#runtime::__private::Numbers { width: #width, bytes: #bytes })
}

/// The narrowest type for a range that fits `u32` or `i32`.
pub(crate) fn integer_type(least: i64, greatest: i64) -> TokenStream {
    let fits = |bits: &u32| {
        if least < 0 { least >= -(1 << (bits - 1)) && greatest < 1 << (bits - 1) } else { greatest < 1 << bits }
    };
    let bits = [8, 16].into_iter().find(fits).unwrap_or(32);
    let name = quote::format_ident!("{}{bits}", if least < 0 { 'i' } else { 'u' });
    quote!(::core::primitive::#name)
}
