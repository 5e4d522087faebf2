//! `quote!` for long code, at a fraction of its cost to build.
//!
//! Every user builds this crate, and `quote!` compiles a call for each token. A template stays text until
//! it is used.

use proc_macro2::{Group, Punct, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt};

/// As `quote!`, after a list of what the code interpolates: `template!([a, b = value] #a + #b)`.
/// It has no repetitions, so give those as values.
macro_rules! template {
    ([$($name:ident $(= $value:expr)?),*] $($code:tt)*) => {{
        #[cfg(test)]
        const _: () = $crate::template::check(stringify!($($code)*), &[$(stringify!($name)),*]);
        $crate::template::fill(stringify!($($code)*), &[$((stringify!($name), &template!(@value $name $($value)?))),*])
    }};
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}
pub(crate) use template;

type Values<'a> = [(&'a str, &'a dyn ToTokens)];

pub(crate) fn fill(code: &str, values: &Values<'_>) -> TokenStream {
    // The compiler's own lexer, since that of proc-macro2 runs unoptimized.
    let tokens: TokenStream = code.parse().expect("`stringify!` printed tokens");
    interpolated(tokens, values)
}

fn interpolated(tokens: TokenStream, values: &Values<'_>) -> TokenStream {
    let (mut out, mut tokens) = (TokenStream::new(), tokens.into_iter().peekable());
    while let Some(token) = tokens.next() {
        match (token, tokens.peek()) {
            (TokenTree::Group(group), _) => {
                out.append(Group::new(group.delimiter(), interpolated(group.stream(), values)));
            }
            (TokenTree::Punct(sign), Some(TokenTree::Ident(word))) if sign.as_char() == '#' => {
                let (_, value) = values.iter().find(|(name, _)| word == name).expect("`check` found it in the list");
                value.to_tokens(&mut out);
                tokens.next();
            }
            // The `&` of `&#kind` must not join a sign that `kind` starts with.
            (TokenTree::Punct(sign), Some(TokenTree::Punct(next))) if next.as_char() == '#' => {
                out.append(Punct::new(sign.as_char(), Spacing::Alone));
            }
            (token, _) => out.append(token),
        }
    }
    out
}

/// Stops the build of the tests at a `#name` that is not listed, and at a repetition.
#[cfg(test)]
pub(crate) const fn check(code: &str, names: &[&str]) {
    let (code, mut at) = (code.as_bytes(), 0);
    while at < code.len() {
        at += 1;
        // Attributes, and the signs of raw strings and of headings in rustdoc, are no names.
        if let [b'#', first, ..] = code.split_at(at - 1).1
            && (is_in_a_name(*first) || *first == b'(')
        {
            assert!(is_listed(code.split_at(at).1, names), "a template interpolates what its list lacks");
        }
    }
}

#[cfg(test)]
const fn is_listed(code: &[u8], names: &[&str]) -> bool {
    let [name, others @ ..] = names else { return false };
    let (name, mut at) = (name.as_bytes(), 0);
    while at < name.len() && at < code.len() && name[at] == code[at] {
        at += 1;
    }
    (at == name.len() && (at == code.len() || !is_in_a_name(code[at]))) || is_listed(code, others)
}

#[cfg(test)]
const fn is_in_a_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
