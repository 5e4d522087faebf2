//! Emits how a system opens other versions' snapshots. `private/system_snapshot.rs` of policy-core reads it.

use policy_compiler::folded::Numbers;
use policy_compiler::system::{Origin, System};
use policy_compiler::{Chart, StateId};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::emit::composite::numbers;

/// The format, the policy and the checksum.
const FRAME: usize = 14;

/// How many bytes a snapshot of any policy has.
pub(crate) fn len(chart: &Chart) -> usize {
    FRAME + chart.system().map_or(2, |system| system.bits().div_ceil(8))
}

/// An expression for a `Version`.
pub(crate) fn version(
    old: &Chart,
    policy: &Literal,
    new: &System,
    origins: &[Origin],
    runtime: &TokenStream,
) -> TokenStream {
    let private = quote!(#runtime::__private::versions);
    let number = Literal::usize_unsuffixed;
    // For each old member, its first bit, its bits and its states.
    let mut fields = vec![[0, 16, old.states().len()]];
    if let Some(system) = old.system() {
        let mut first_bit = 0;
        fields = vec![[0; 3]; system.members.len()];
        for member in system.by_name() {
            fields[member] = [first_bit, system.members[member].bits(), system.members[member].chart.states().len()];
            first_bit += fields[member][1];
        }
    }
    let fields = fields.into_iter().map(|field| {
        let [first_bit, bits, states] = field.map(number);
        quote!(#private::Stored { first_bit: #first_bit, bits: #bits, states: #states })
    });
    let origins = new.by_name().into_iter().map(|member| {
        let (members, rows) = match &origins[member] {
            Origin::Kept(field) => {
                let field = number(*field);
                return quote!(#private::Origin::Kept(#field));
            }
            Origin::Derived(members, rows) => (&members[..], &rows[..]),
            Origin::Unknown => (&[][..], &[][..]),
        };
        let index = |state: &StateId| state.index() as u64;
        let mut cells: Vec<u64> = Vec::new();
        for (tuple, own) in rows {
            cells.extend(tuple.iter().map(index));
            cells.push(own.as_ref().map_or(u16::MAX.into(), index));
        }
        let members = members.iter().copied().map(number);
        let cells = numbers(&Numbers::new(&cells), runtime);
        let count = rows.len();
        quote!(#private::Origin::Derived { fields: &[#(#members),*], rows: #cells, count: #count })
    });
    let format = if old.system().is_some() { 2_u8 } else { 1 };
    let len = len(old) - FRAME;
    quote! {
        #private::Version { format: #format, policy: *#policy, len: #len, fields: &[#(#fields),*], origins: &[#(#origins),*] }
    }
}
