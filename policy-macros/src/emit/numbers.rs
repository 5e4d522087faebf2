//! Emits a packed list of numbers.

use policy_compiler::tables::Numbers;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// An expression for policy-core's `Numbers`.
pub(crate) fn numbers(Numbers { width, bytes }: &Numbers, runtime: &TokenStream) -> TokenStream {
    let bytes = Literal::byte_string(bytes);
    quote!(#runtime::__private::Numbers { width: #width, bytes: #bytes })
}
