//! Emits how a gate opens snapshots. `gate/restore.rs` of policy-core reads it.

use policy_compiler::gate::Gate;
use policy_compiler::{Fingerprint, Inheritance, Model};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// How many bytes of a fingerprint a snapshot holds.
pub(crate) const ID_BYTES: usize = 9;

/// The indexes of the rules, in the order of their names. A snapshot numbers them so, since the order of the text is no part of
/// a fingerprint.
pub(super) fn by_name(gate: &Gate) -> Vec<usize> {
    let mut rules: Vec<usize> = (0..gate.rules.len()).collect();
    rules.sort_by_key(|&rule| &gate.rules[rule].name);
    rules
}

/// For each rule, its place in that order.
pub(super) fn places_by_name(gate: &Gate) -> Vec<usize> {
    let mut places = vec![0; gate.rules.len()];
    for (place, rule) in by_name(gate).into_iter().enumerate() {
        places[rule] = place;
    }
    places
}

/// An expression for the gate's own `Version`.
pub(super) fn own(gate: &Gate, fingerprint: Fingerprint, runtime: &TokenStream) -> TokenStream {
    version(fingerprint, gate.rules.len(), Some(by_name(gate).into_iter().enumerate().collect()), runtime)
}

/// An expression for the `Version` of `old`, from which each new rule gets what `rules` says.
pub(crate) fn migrated(
    old: &Model,
    fingerprint: Fingerprint,
    rules: &[Inheritance],
    runtime: &TokenStream,
) -> TokenStream {
    let places = if let Model::Gate(old) = old { places_by_name(old) } else { Vec::new() };
    let kept = rules.iter().enumerate().filter_map(|(new, inheritance)| match *inheritance {
        Inheritance::Kept(old) => Some((places[old], new)),
        Inheritance::Start | Inheritance::Refuse => None,
    });
    version(fingerprint, places.len(), (!rules.contains(&Inheritance::Refuse)).then(|| kept.collect()), runtime)
}

/// `kept` has pairs of an old rule's place by name and a new rule's index. Without it, the snapshots are refused.
fn version(
    fingerprint: Fingerprint,
    rules: usize,
    kept: Option<Vec<(usize, usize)>>,
    runtime: &TokenStream,
) -> TokenStream {
    let policy = Literal::byte_string(&fingerprint.as_bytes()[..ID_BYTES]);
    let rules = Literal::usize_unsuffixed(rules);
    let is_refused = kept.is_none();
    let mut kept = kept.unwrap_or_default();
    kept.sort_unstable();
    let kept = kept.into_iter().map(|(old, new)| {
        let [old, new] = [old, new].map(Literal::usize_unsuffixed);
        quote!((#old, #new))
    });
    quote!(#runtime::__private::gate::Version { policy: *#policy, rules: #rules, kept: &[#(#kept),*], is_refused: #is_refused })
}
