//! Errors and warnings as Rust tokens.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;

/// The errors alone. rustc reports no missing name in a scope where a macro failed, whereas
/// placeholders would draw an error for each variant that they lack.
#[expect(clippy::needless_pass_by_value, reason = "it is the fallback of a `Result`")]
pub(crate) fn errors(error: syn::Error) -> TokenStream {
    error.to_compile_error()
}

/// Stable Rust gives a macro no way to warn but to use something deprecated.
pub(crate) fn warning(text: &str, span: Span) -> TokenStream {
    let note = format!("\n{text}");
    quote_spanned! {span=>
        const _: () = {
            #[deprecated(note = #note)]
            const POLICY_WARNING: () = ();
            POLICY_WARNING
        };
    }
}
