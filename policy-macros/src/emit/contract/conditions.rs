//! Conditions as Rust expressions, each safe to use as an operand.

use std::collections::{BTreeMap, BTreeSet};

use policy_compiler::contract::{Comparison, Condition, Contracts, Operand, Type, Value};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// Every integer up to this size is an `f64` exactly.
const EXACT_IN_FLOAT: u64 = 1 << 53;

pub(super) struct Conditions<'a> {
    contracts: &'a Contracts,
    /// The expression for each field.
    places: &'a [TokenStream],
    runtime: &'a TokenStream,
    /// Strings by their number. Each is emitted once, however many clauses use it.
    texts: BTreeMap<String, usize>,
}

impl<'a> Conditions<'a> {
    pub(super) fn new(contracts: &'a Contracts, places: &'a [TokenStream], runtime: &'a TokenStream) -> Self {
        Self { contracts, places, runtime, texts: BTreeMap::new() }
    }

    pub(super) fn text(&mut self, text: &str) -> TokenStream {
        let next = self.texts.len();
        let name = format_ident!("TEXT_{}", *self.texts.entry(text.to_owned()).or_insert(next));
        quote!(#name)
    }

    /// The constants that [`Self::text`] named.
    pub(super) fn texts(&self) -> TokenStream {
        let texts = self.texts.keys();
        let names = self.texts.values().map(|number| format_ident!("TEXT_{number}"));
        quote!(#(const #names: &::core::primitive::str = #texts;)*)
    }

    /// No condition is true.
    pub(super) fn holds(&mut self, condition: Option<&Condition>) -> TokenStream {
        let (parts, operator) = match condition {
            None => return quote!(true),
            Some(Condition::Compare(left, comparison, right)) => return self.compare(left, *comparison, right),
            Some(Condition::All(parts)) => (parts, quote!(&&)),
            Some(Condition::Any(parts)) => (parts, quote!(||)),
        };
        balanced(&parts.iter().map(|part| self.holds(Some(part))).collect::<Vec<TokenStream>>(), &operator)
    }

    /// Whether a float field that the condition mentions is NaN.
    pub(super) fn has_nan(&self, condition: Option<&Condition>) -> TokenStream {
        let mut floats = BTreeSet::new();
        let mut pending: Vec<_> = condition.into_iter().collect();
        while let Some(condition) = pending.pop() {
            match condition {
                Condition::All(parts) | Condition::Any(parts) => pending.extend(parts),
                Condition::Compare(left, _, right) => {
                    for operand in [left, right] {
                        if let (Operand::Field(field), Type::Float) = (operand, self.kind(operand)) {
                            floats.insert(*field);
                        }
                    }
                }
            }
        }
        let tests = floats.into_iter().map(|field| &self.places[field]).map(|place| quote!(#place.is_nan()));
        balanced(&tests.collect::<Vec<TokenStream>>(), &quote!(||))
    }

    fn compare(&mut self, left: &Operand, comparison: Comparison, right: &Operand) -> TokenStream {
        // Clippy objects to `==` on floats even in generated code, and a host may forbid an `allow`.
        let test = |a: TokenStream, b: TokenStream| match comparison {
            Comparison::Eq => quote!(::core::cmp::PartialEq::eq(&#a, &#b)),
            Comparison::Ne => quote!(::core::cmp::PartialEq::ne(&#a, &#b)),
            Comparison::Lt => quote!((#a < #b)),
            Comparison::Le => quote!((#a <= #b)),
            Comparison::Gt => quote!((#a > #b)),
            Comparison::Ge => quote!((#a >= #b)),
        };
        let is_exact =
            |int: &Operand| matches!(int, Operand::Value(Value::Int(int)) if int.unsigned_abs() <= EXACT_IN_FLOAT);
        let runtime = self.runtime;
        let equal = quote!(::core::cmp::Ordering::Equal);
        let f64 = quote!(::core::primitive::f64);
        let a = self.operand(left);
        let b = self.operand(right);
        match (self.kind(left), self.kind(right)) {
            (Type::Int, Type::Float) if is_exact(left) => test(quote!((#a as #f64)), b),
            (Type::Float, Type::Int) if is_exact(right) => test(a, quote!((#b as #f64))),
            (Type::Int, Type::Float) => test(quote!(#runtime::__private::order(#a, #b)), equal),
            (Type::Float, Type::Int) => test(equal, quote!(#runtime::__private::order(#b, #a))),
            _ => test(a, b),
        }
    }

    fn kind(&self, operand: &Operand) -> Type {
        match operand {
            Operand::Field(field) => self.contracts.fields[*field].kind,
            Operand::Value(value) => value.kind(),
        }
    }

    fn operand(&mut self, operand: &Operand) -> TokenStream {
        match operand {
            Operand::Field(field) => self.places[*field].clone(),
            Operand::Value(Value::Int(int)) => quote!((#int)),
            Operand::Value(Value::Float(float)) => {
                // Clippy would take the literal 3.14 for a poor π.
                let bits = float.to_bits();
                quote!(::core::primitive::f64::from_bits(#bits))
            }
            Operand::Value(Value::Bool(bool)) => quote!(#bool),
            Operand::Value(Value::String(text)) => self.text(text),
        }
    }
}

/// A chain of thousands would overflow rustc's stack. No parts are `false`.
fn balanced(parts: &[TokenStream], operator: &TokenStream) -> TokenStream {
    match parts {
        [] => quote!(false),
        [part] => part.clone(),
        _ => {
            let (left, right) = parts.split_at(parts.len() / 2);
            let left = balanced(left, operator);
            let right = balanced(right, operator);
            quote!((#left #operator #right))
        }
    }
}
