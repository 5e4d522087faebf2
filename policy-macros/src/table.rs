//! Encodes a chart's table. `private/table.rs` of policy-core reads it, and describes the layouts.

use policy_compiler::{ActionId, Chart};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// The next state and the outcome, for each state of each event.
fn cells(chart: &Chart) -> Vec<(usize, usize)> {
    let no_action = chart.actions().len();
    let mut cells = Vec::new();
    for event in chart.events() {
        for state in chart.states() {
            cells.push(match chart.edge(state, event) {
                Some(edge) => (edge.target.index(), edge.action.map_or(no_action, ActionId::index)),
                None => (state.index(), no_action + 1),
            });
        }
    }
    cells
}

pub(crate) fn table(chart: &Chart, runtime: &TokenStream) -> TokenStream {
    let (states, outcomes, cells) = (chart.states().len(), chart.actions().len() + 2, cells(chart));
    let widest = states.max(outcomes);
    let mut bytes = Vec::new();
    for &(next, outcome) in &cells {
        let ([next_low, next_high, ..], [outcome_low, outcome_high, ..]) = (next.to_le_bytes(), outcome.to_le_bytes());
        match widest {
            ..=16 => bytes.push(outcome_low << 4 | next_low),
            17..=256 => bytes.extend_from_slice(&[next_low, outcome_low]),
            _ => bytes.extend_from_slice(&[next_low, next_high, outcome_low, outcome_high]),
        }
    }
    let bytes = Literal::byte_string(&bytes);
    let packed = match widest {
        ..=16 => quote!(Nibbles(#bytes)),
        17..=256 => quote!(Bytes(#bytes)),
        _ => quote!(Words(#bytes)),
    };

    let rows = |bits: usize, cursor_step: usize| {
        let rows = cells.chunks(states).map(|row| {
            let word = |field: &dyn Fn(&(usize, usize)) -> usize| {
                row.iter().rev().fold(0, |word, cell| word << bits | field(cell) as u64)
            };
            let (next, outcomes) = (word(&|cell| cell.0 * cursor_step), word(&|cell| cell.1));
            quote!([#next, #outcomes])
        });
        quote!(&[#(#rows),*])
    };
    let shifts = if states <= 10 && outcomes <= 64 {
        let rows = rows(6, 6);
        quote!(SixBits(#rows))
    } else if widest <= 16 {
        let rows = rows(4, 1);
        quote!(FourBits(#rows))
    } else {
        quote!(None)
    };
    quote! {
        #runtime::__private::Table {
            states: #states,
            cells: #runtime::__private::Cells::#packed,
            shifts: #runtime::__private::Shifts::#shifts,
        }
    }
}

/// A byte string that policy-core's `bit` reads.
pub(crate) fn bits(flags: impl Iterator<Item = bool>) -> Literal {
    let flags: Vec<bool> = flags.collect();
    let byte = |flags: &[bool]| flags.iter().rev().fold(0, |byte, &flag| byte << 1 | u8::from(flag));
    Literal::byte_string(&flags.chunks(8).map(byte).collect::<Vec<u8>>())
}
