//! Emits how a system opens other versions' snapshots. `private/system/snapshot.rs` of policy-core reads it.

use policy_compiler::RuleSet;
use policy_compiler::system::Provenance;
use policy_compiler::tables::snapshots::{Layout, derivation};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::emit::numbers::numbers;

/// An expression for a `Version`.
pub(crate) fn version(
    old: &Layout,
    policy: &Literal,
    new: &RuleSet,
    origins: &[Provenance],
    runtime: &TokenStream,
) -> TokenStream {
    let private = quote!(#runtime::__private::versions);
    let number = Literal::usize_unsuffixed;
    let fields = old.fields.iter().map(|field| {
        let [first_bit, bits, states] = [field.first_bit, field.bits, field.states].map(number);
        quote!(#private::Stored { first_bit: #first_bit, bits: #bits, states: #states })
    });
    let origins = new.by_name().into_iter().map(|rule| {
        let (rules, rows) = match &origins[rule] {
            Provenance::Kept(field) => {
                let field = number(*field);
                return quote!(#private::Origin::Kept(#field));
            }
            Provenance::Derived(rules, rows) => (&rules[..], &rows[..]),
            Provenance::Unknown => (&[][..], &[][..]),
        };
        let rules = rules.iter().copied().map(number);
        let cells = numbers(&derivation(rows), runtime);
        let count = rows.len();
        quote!(#private::Origin::Derived { fields: &[#(#rules),*], rows: #cells, count: #count })
    });
    let Layout { format, state_bytes: len, .. } = old;
    quote! {
        #private::Version { format: #format, policy: *#policy, len: #len, fields: &[#(#fields),*], origins: &[#(#origins),*] }
    }
}
