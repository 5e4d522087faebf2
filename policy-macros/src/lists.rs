//! The plain repetitions of `quote!`, each of which would be compiled as a loop of its own.

use proc_macro2::{Punct, Spacing, TokenStream};
use quote::{ToTokens, TokenStreamExt, quote};

/// As `#(#items)*`.
pub(crate) fn joined(items: impl IntoIterator<Item: ToTokens>) -> TokenStream {
    let mut out = TokenStream::new();
    for item in items {
        item.to_tokens(&mut out);
    }
    out
}

/// As `#(#items),*`.
pub(crate) fn commas(items: impl IntoIterator<Item: ToTokens>) -> TokenStream {
    let mut out = TokenStream::new();
    for item in items {
        push_with_comma(&mut out, &item);
    }
    out
}

/// As `&[#(#items),*]`.
pub(crate) fn slice(items: impl IntoIterator<Item: ToTokens>) -> TokenStream {
    borrowed_array(&commas(items))
}

fn push_with_comma(out: &mut TokenStream, item: &dyn ToTokens) {
    if !out.is_empty() {
        out.append(Punct::new(',', Spacing::Alone));
    }
    item.to_tokens(out);
}

fn borrowed_array(items: &TokenStream) -> TokenStream {
    quote!(&[#items])
}
