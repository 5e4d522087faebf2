//! Evaluates a string literal, or `concat!`, `env!` or `include_str!`. rustc hands those to a macro unexpanded.

use std::path::PathBuf;

use policy_compiler::text::quoted;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Lit, LitStr, Macro, Path, Result, Token};

pub(crate) struct Evaluated {
    pub(crate) value: LitStr,
    /// The file, if all of the value is one `include_str!`.
    pub(crate) file: Option<String>,
    /// Has rustc expand the call too, so that it rebuilds when a file or a variable changes.
    pub(crate) dependency: TokenStream,
}

/// Whether a string is next, or a macro call that should give one.
pub(crate) fn is_next(stream: ParseStream<'_>) -> bool {
    let ahead = stream.fork();
    stream.peek(LitStr) || (ahead.call(Path::parse_mod_style).is_ok() && ahead.peek(Token![!]))
}

pub(crate) fn evaluate(stream: ParseStream<'_>) -> Result<Evaluated> {
    if stream.peek(LitStr) || !is_next(stream) {
        let value = stream.parse().map_err(|error| Error::new(error.span(), format!("expected a string\n{HELP}")))?;
        return Ok(Evaluated { value, file: None, dependency: quote!() });
    }
    let call: Macro = stream.parse()?;
    let arguments = &call.tokens;
    let mut segments = call.path.segments.iter().rev().map(|segment| &segment.ident);
    let Some(name) = segments.next() else { return Err(stream.error("expected a string")) };
    let is_built_in = segments.next().is_none_or(|module| module == "core" || module == "std");
    let (value, file) = match name.unraw().to_string().as_str() {
        "concat" if is_built_in => (each(arguments, literal)?.concat(), None),
        "env" if is_built_in => (variable(name, &each(arguments, string)?)?, None),
        "include_str" if is_built_in => included(name, &each(arguments, string)?)?,
        _ => return Err(Error::new(name.span(), format!("`{name}!` cannot be expanded here\n{HELP}"))),
    };
    let dependency = quote!(const _: &::core::primitive::str = #call;);
    Ok(Evaluated { value: LitStr::new(&value, name.span()), file, dependency })
}

pub(crate) const HELP: &str = "help: a macro sees no constants; write a literal, `concat!`, `env!` or `include_str!`";

fn each(arguments: &TokenStream, item: fn(ParseStream<'_>) -> Result<String>) -> Result<Vec<String>> {
    let all = |stream: ParseStream<'_>| stream.parse_terminated(item, Token![,]);
    Ok(all.parse2(arguments.clone())?.into_iter().collect())
}

fn string(stream: ParseStream<'_>) -> Result<String> {
    evaluate(stream).map(|evaluated| evaluated.value.value())
}

/// An argument of `concat!`.
fn literal(stream: ParseStream<'_>) -> Result<String> {
    if is_next(stream) || !stream.peek(Lit) {
        return string(stream);
    }
    match stream.parse()? {
        Lit::Char(it) => Ok(it.value().to_string()),
        Lit::Int(it) => Ok(it.base10_digits().to_owned()),
        Lit::Float(it) => Ok(it.base10_digits().to_owned()),
        Lit::Bool(it) => Ok(it.value.to_string()),
        other => Err(Error::new(other.span(), "`concat!` takes no bytes\nhelp: remove the prefix")),
    }
}

fn variable(call: &Ident, arguments: &[String]) -> Result<String> {
    let (name, help) = match arguments {
        [name] if name == "OUT_DIR" => (name, "Cargo sets it only for a crate that has a build script"),
        [name] => (name, "set it for the build, or print `cargo::rustc-env=NAME=value` in a build script"),
        [name, help] => (name, help.as_str()),
        _ => return Err(Error::new(call.span(), "`env!` takes a variable's name, and perhaps a message")),
    };
    std::env::var(name)
        .map_err(|error| Error::new(call.span(), format!("cannot read {}: {error}\nhelp: {help}", quoted(name))))
}

fn included(call: &Ident, arguments: &[String]) -> Result<(String, Option<String>)> {
    let [name] = arguments else { return Err(Error::new(call.span(), "`include_str!` takes one path")) };
    let text = std::fs::read_to_string(folder_of(call.span()).join(name)).map_err(|error| {
        let help = "`include_str!` reads UTF-8, by a path from this file; that of `file = \"path\"` is from Cargo.toml";
        Error::new(call.span(), format!("cannot read {}: {error}\nhelp: {help}", quoted(name)))
    })?;
    Ok((text.strip_prefix('\u{feff}').unwrap_or(&text).to_owned(), Some(name.clone())))
}

fn folder_of(span: Span) -> PathBuf {
    let mut path = span.local_file().unwrap_or_default();
    path.pop();
    path
}
