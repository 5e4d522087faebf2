//! Rust types as plain tokens, since syn is built without its syntax tree.

use policy_compiler::{Gather, List};
use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use quote::{TokenStreamExt, quote};
use syn::parse::ParseStream;
use syn::{Error, Result};

use crate::lists::joined;

fn is(token: Option<&TokenTree>, punct: char) -> bool {
    matches!(token, Some(TokenTree::Punct(found)) if found.as_char() == punct)
}

fn is_word(token: Option<&TokenTree>, word: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(found)) if found == word)
}

/// All up to a comma outside angle brackets.
pub(crate) fn parse(stream: ParseStream<'_>) -> Result<TokenStream> {
    let (mut tokens, mut depth) = (Vec::new(), 0_usize);
    while !stream.is_empty() && (depth > 0 || !stream.peek(syn::Token![,])) {
        let token: TokenTree = stream.parse()?;
        if is(Some(&token), '<') {
            depth += 1;
        } else if is(Some(&token), '>') && !is(tokens.last(), '-') {
            depth = depth.saturating_sub(1);
        }
        match token {
            // What a `macro_rules!` passes on as a `ty`.
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => tokens.add_all(group.stream()),
            token => tokens.push(token),
        }
    }
    if let Some(TokenTree::Punct(last)) = tokens.last_mut() {
        let span = last.span();
        *last = proc_macro2::Punct::new(last.as_char(), Spacing::Alone);
        last.set_span(span);
    }
    if tokens.is_empty() { Err(stream.error("expected a type")) } else { Ok(joined(&tokens)) }
}

/// With `lifetime` for each lifetime but `'static`, written or elided, and whether there was one. Those
/// of a function's signature are its own, and stay.
pub(crate) fn with_lifetime(kind: &TokenStream, lifetime: &TokenStream) -> (TokenStream, bool) {
    let tokens: Vec<TokenTree> = kind.clone().into_iter().gather();
    let (mut out, mut borrows, mut at) = (TokenStream::new(), false, 0);
    while let Some(token) = tokens.get(at) {
        at += 1;
        if is(Some(token), '\'') && !is_word(tokens.get(at), "static") {
            out.extend(lifetime.clone());
            (borrows, at) = (true, at + 1);
        } else if is(Some(token), '&') && !is(tokens.get(at), '\'') {
            out.extend(quote!(& #lifetime));
            borrows = true;
        } else if ["fn", "Fn", "FnMut", "FnOnce", "for"].iter().any(|word| is_word(Some(token), word)) {
            out.append_all(&tokens[at - 1..]);
            break;
        } else if let TokenTree::Group(group) = token {
            let (inside, inside_borrows) = with_lifetime(&group.stream(), lifetime);
            let mut replaced = Group::new(group.delimiter(), inside);
            replaced.set_span(group.span());
            out.append(replaced);
            borrows |= inside_borrows;
        } else {
            out.append(token.clone());
        }
    }
    (out, borrows)
}

/// The same type for a signature.
pub(crate) fn elided(kind: &TokenStream) -> TokenStream {
    with_lifetime(kind, &quote!('_)).0
}

/// How a method takes a payload: a reference as it is, and anything else by reference.
pub(crate) fn lent(kind: &TokenStream) -> Result<TokenStream> {
    let whole = elided(kind);
    let tokens: Vec<TokenTree> = whole.clone().into_iter().gather();
    if !is(tokens.first(), '&') {
        return Ok(quote!(&#whole));
    }
    if is_word(tokens.get(3), "mut") {
        let message =
            "the methods of a step share its payload, so it cannot be `&mut`\nhelp: lend a `&RefCell` or a `&Cell`";
        return Err(Error::new_spanned(kind, message));
    }
    let referent = joined(&tokens[3..]);
    Ok(if is_word(tokens.get(2), "static") { whole } else { quote!(&#referent) })
}

/// An enum's path without its generic arguments, for patterns.
pub(crate) fn path(kind: &TokenStream) -> TokenStream {
    joined(kind.clone().into_iter().take_while(|token| !is(Some(token), '<')))
}
