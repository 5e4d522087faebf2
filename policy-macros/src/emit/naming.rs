//! Names of a policy to Rust identifiers. Programs depend on this rule, so it never changes.

use std::collections::BTreeMap;

use policy_compiler::text::{nearest, quoted};
use policy_compiler::{Docs, Topic};
use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::{Error, Ident, LitStr, Result};
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::emit::docs::prose;
use crate::input::{Invocation, Text, unknown};

/// Associated items of the generated enums. A variant of the same name would hide one.
const RESERVED: [&str; 8] = ["ALL", "action", "from_name", "is_accepting", "is_final", "name", "next", "of"];

/// In place of a generated type, for the rustdoc of the words of any variable.
pub(crate) const WORDS: &str = "words";
/// The same for constants.
pub(crate) const CONSTANTS: &str = "constants";

/// The same for the arguments of an event.
pub(crate) fn arguments_of(event: &str) -> String {
    format!("arguments of {event}")
}

/// Keywords of every edition, with those reserved for later.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final fn \
    for gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try \
    type typeof unsafe unsized use virtual where while yield";

pub(crate) struct Naming<'a> {
    /// Each with whether a name has used it.
    renames: BTreeMap<String, (&'a LitStr, &'a Ident, bool)>,
    seen: Vec<String>,
    invocation: &'a Invocation,
    /// The enums so far.
    enums: Vec<String>,
    /// The author's rustdoc, by generated type and name.
    docs: BTreeMap<(String, String), String>,
    /// Where a clash is reported, unless the policy is tokens.
    span: Span,
}

impl<'a> Naming<'a> {
    pub(crate) fn new(invocation: &'a Invocation, span: Span) -> Result<Self> {
        let mut naming = Self {
            renames: BTreeMap::new(),
            seen: Vec::new(),
            invocation,
            enums: Vec::new(),
            docs: BTreeMap::new(),
            span,
        };
        for (name, ident) in &invocation.renames {
            if naming.renames.insert(name.value(), (name, ident, false)).is_some() {
                return Err(Error::new(
                    name.span(),
                    format!("{} is renamed twice\nhelp: keep one", quoted(&name.value())),
                ));
            }
        }
        Ok(naming)
    }

    pub(crate) fn document(&mut self, docs: &Docs) {
        for ((topic, name), doc) in docs {
            let owner = match topic {
                Topic::Event => "Event".to_owned(),
                Topic::Action => "Action".to_owned(),
                Topic::Guard => "Guard".to_owned(),
                Topic::Rule => "Rule".to_owned(),
                Topic::Variable => "Vars".to_owned(),
                Topic::Argument(event) => arguments_of(event),
                Topic::Word => WORDS.to_owned(),
                Topic::Constant => CONSTANTS.to_owned(),
                Topic::State(None) => "State".to_owned(),
                Topic::State(Some(rule)) => format!("{}State", self.type_name(rule).unraw()),
            };
            self.docs.insert((owner, name.clone()), prose(doc) + "\n\n");
        }
    }

    /// What the author says of a name in the generated type `owner`, as paragraphs to put before ours.
    pub(crate) fn doc(&self, owner: &str, name: &str) -> String {
        self.docs.get(&(owner.to_owned(), name.to_owned())).cloned().unwrap_or_default()
    }

    /// The name of an enum that attributes can be given to.
    pub(crate) fn enum_name(&mut self, name: &str) -> Ident {
        self.enums.push(name.to_owned());
        Ident::new(name, Span::call_site())
    }

    /// The variants of one enum. `what` is its values in the plural.
    pub(crate) fn variants(&mut self, what: &str, names: &[&str]) -> Result<Vec<Ident>> {
        let variants: Vec<Ident> = names.iter().map(|name| self.type_name(name)).collect();
        if let Some(ident) = variants.iter().find(|ident| RESERVED.contains(&ident.unraw().to_string().as_str())) {
            return Err(Error::new(
                self.span,
                format!("`{ident}` is taken by the enum itself\nhelp: `rename` to another name"),
            ));
        }
        self.distinct(what, names, &variants)?;
        Ok(variants)
    }

    pub(crate) fn type_name(&mut self, name: &str) -> Ident {
        self.renamed(name).unwrap_or_else(|| Ident::new(&upper_camel_case(name), Span::call_site()))
    }

    pub(crate) fn field(&mut self, name: &str) -> Ident {
        self.renamed(name).unwrap_or_else(|| field_for(name))
    }

    /// A name without small letters stays as it is, and any other becomes `SCREAMING_SNAKE_CASE`.
    pub(crate) fn constant(&mut self, name: &str) -> Ident {
        let screaming = || field_for(name).unraw().to_string().to_uppercase();
        let is_screaming = name.contains(|c: char| c.is_ascii_uppercase()) && name == name.to_uppercase();
        self.renamed(name)
            .unwrap_or_else(|| Ident::new(&if is_screaming { name.to_owned() } else { screaming() }, Span::call_site()))
    }

    /// A name in `snake_case` stays as it is, and any other follows its variant.
    pub(crate) fn snake_case(&mut self, name: &str) -> Ident {
        let is_snake = name.starts_with(|c: char| c.is_ascii_lowercase())
            && !name.contains("__")
            && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_');
        let unless_renamed = || if is_snake { name.to_owned() } else { upper_camel_case(name) };
        field_for(&self.renamed(name).map_or_else(unless_renamed, |variant| variant.unraw().to_string()))
    }

    fn renamed(&mut self, name: &str) -> Option<Ident> {
        if !self.renames.is_empty() {
            self.seen.push(name.to_owned());
        }
        let (_, ident, used) = self.renames.get_mut(name)?;
        *used = true;
        // With the user's span, an unused variant would be the user's dead code.
        let mut ident = (*ident).clone();
        ident.set_span(Span::call_site());
        Some(ident)
    }

    /// Compares the identifiers as rustc spells them, which is normalized.
    pub(crate) fn distinct(&self, what: &str, names: &[&str], idents: &[Ident]) -> Result<()> {
        let mut owners = BTreeMap::new();
        for (name, ident) in names.iter().zip(idents) {
            if let Some(first) = owners.insert(ident.unraw().to_string(), name) {
                let message = format!(
                    "the {what} {} and {} both become `{ident}`\nhelp: give one another name in Rust: `rename({name:?} = Other)`",
                    quoted(first),
                    quoted(name),
                );
                return Err(Error::new(self.span_of(name), message));
            }
        }
        Ok(())
    }

    /// Where a mistake about a name of the policy is reported.
    pub(crate) fn span_of(&self, name: &str) -> Span {
        if let Text::Tokens(tokens) = &self.invocation.text { tokens.find(name) } else { self.span }
    }

    /// Refuses a `rename` that renamed nothing, and attributes for an enum that there is not.
    pub(crate) fn finish(self) -> Result<()> {
        let enums: Vec<&str> = self.enums.iter().map(String::as_str).collect();
        if let Some(stray) = self.invocation.attributes.iter().find(|it| !enums.iter().any(|name| it.target == name)) {
            return Err(unknown(&stray.target, "enum", &enums));
        }
        let Some((name, (literal, _, _))) = self.renames.iter().find(|(_, (_, _, used))| !used) else { return Ok(()) };
        let help = match nearest(name, self.seen.iter().map(String::as_str)) {
            Some(meant) => format!("did you mean {}?", quoted(meant)),
            None => "write the name as the policy or contract spells it, or remove this".to_owned(),
        };
        Err(Error::new(literal.span(), format!("there is no name {} to rename\nhelp: {help}", quoted(name))))
    }
}

fn upper_camel_case(name: &str) -> String {
    let mut out = String::new();
    for word in name.split(|c: char| !(c.is_alphanumeric() && is_xid_continue(c))) {
        let mut chars = word.chars();
        let Some(first) = chars.next() else { continue };
        if first.is_ascii_digit() && out.ends_with(|c: char| c.is_ascii_digit()) {
            out.push('_');
        }
        out.extend(first.to_uppercase());
        if word.contains(char::is_lowercase) {
            out.push_str(chars.as_str());
        } else {
            for c in chars {
                out.extend(c.to_lowercase());
            }
        }
    }
    out.retain(is_xid_continue);
    match out.as_str() {
        "" if name.is_empty() => "Empty".to_owned(),
        "" => name.chars().map(|c| format!("U{:04X}", u32::from(c))).collect::<Vec<_>>().concat(),
        "Self" | "ALL" => out + "_",
        _ if out.starts_with(is_xid_start) => out,
        _ => format!("_{out}"),
    }
}

/// The `snake_case` field for an identifier.
pub(crate) fn field_for(name: &str) -> Ident {
    let chars: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (at, &c) in chars.iter().enumerate() {
        let before = at.checked_sub(1).map_or('_', |at| chars[at]);
        let ends_acronym = chars.get(at + 1).is_some_and(|next| next.is_lowercase());
        if c.is_uppercase() && before != '_' && (!before.is_uppercase() || ends_acronym) {
            snake.push('_');
        }
        snake.extend(c.to_lowercase());
    }
    match snake.as_str() {
        "_" | "crate" | "self" | "super" => Ident::new(&(snake + "_"), Span::call_site()),
        word if KEYWORDS.split(' ').any(|keyword| keyword == word) => Ident::new_raw(word, Span::call_site()),
        word => Ident::new(word, Span::call_site()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_gives_an_identifier() {
        for c in (0..=0x3_ffff).filter_map(char::from_u32) {
            for name in [format!("{c}"), format!("A{c}")] {
                let variant = upper_camel_case(&name);
                let valid =
                    variant.starts_with(|c| c == '_' || is_xid_start(c)) && variant.chars().all(is_xid_continue);
                assert!(valid && variant != "_", "{name:?} gives {variant:?}");
            }
        }
    }
}
