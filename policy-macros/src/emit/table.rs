//! Encodes a chart's table. `private/table.rs` of policy-core reads it, and describes the layouts.

use policy_compiler::{ActionId, Chart};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

/// With shifts an event takes up to 72 bytes, and past this many the rows crowd a 32 KiB cache.
const MOST_SHIFTED_EVENTS: usize = 256;

struct Cell {
    next: usize,
    outcome: usize,
}

/// A row of states for each event.
fn cells(chart: &Chart) -> Vec<Cell> {
    let no_action = chart.actions().len();
    let mut cells = Vec::new();
    for event in chart.events() {
        for state in chart.states() {
            cells.push(match chart.edge(state, event) {
                Some(edge) => {
                    Cell { next: edge.target.index(), outcome: edge.action.map_or(no_action, ActionId::index) }
                }
                None => Cell { next: state.index(), outcome: no_action + 1 },
            });
        }
    }
    cells
}

/// `TABLE` and `reply`, for the impl of `Tables`.
pub(crate) fn items(chart: &Chart, actions: &[Ident], runtime: &TokenStream) -> TokenStream {
    let states = chart.states().len();
    let events = chart.events().len();
    let outcomes = chart.actions().len() + 2;
    let cells = cells(chart);
    let packed = packed(&cells, states, states.max(outcomes), runtime);
    let (shifts, places) = match (states, events) {
        (..=10, ..=MOST_SHIFTED_EVENTS) => {
            let words = words(&cells, states, 6, 6);
            (quote!(SixBits(#words)), events * 64)
        }
        (..=16, ..=MOST_SHIFTED_EVENTS) => {
            let words = words(&cells, states, 4, 1);
            (quote!(FourBits(#words)), events * 16)
        }
        _ => (quote!(None), 256),
    };
    let reply = reply(actions, events, places.max(outcomes), runtime);
    quote! {
        const TABLE: #runtime::__private::Table = #runtime::__private::Table {
            states: #states,
            cells: #runtime::__private::Cells::#packed,
            shifts: #runtime::__private::Shifts::#shifts,
        };
        #reply
    }
}

/// A table on wide targets, for speed, and a `match` on narrow ones, for size.
fn reply(actions: &[Ident], events: usize, places: usize, runtime: &TokenStream) -> TokenStream {
    let private = quote!(#runtime::__private);
    let result = quote!(::core::result::Result);
    let option = quote!(::core::option::Option);
    let outcomes = 0..actions.len();
    let no_action = actions.len();
    // A narrow target evaluates the table too. Its places are the outcomes, and the others may not fit in 16 bits.
    let len = quote!({ if #private::IS_WIDE { #places } else { #no_action + 2 } });
    quote! {
        #[inline]
        fn reply(place: ::core::primitive::usize) -> #private::Reply<Action> {
            if #private::IS_WIDE {
                let replies = const { &#private::replies::<Action, #len>(<Self as #private::Tables>::TABLE, #events) };
                return #private::get_or(replies, place, #result::Err(()));
            }
            match place {
                #(#outcomes => #result::Ok(#option::Some(Action::#actions)),)*
                #no_action => #result::Ok(#option::None),
                _ => #result::Err(()),
            }
        }
    }
}

/// The narrowest `Cells` that can count to `widest`.
fn packed(cells: &[Cell], states: usize, widest: usize, runtime: &TokenStream) -> TokenStream {
    let mut bytes = Vec::new();
    match widest {
        ..=16 => {
            bytes.extend(cells.iter().map(|cell| (cell.outcome << 4 | cell.next).to_le_bytes()[0]));
            let bytes = Literal::byte_string(&bytes);
            quote!(Nibbles(#bytes))
        }
        17..=256 => {
            for row in cells.chunks(states) {
                bytes.extend(row.iter().map(|cell| cell.next.to_le_bytes()[0]));
                bytes.extend(row.iter().map(|cell| cell.outcome.to_le_bytes()[0]));
            }
            let len = bytes.len();
            let bytes = Literal::byte_string(&bytes);
            quote! {
                Bytes(&#runtime::__private::padded::<{ #runtime::__private::padded_len(#len, #states) }>(#bytes))
            }
        }
        _ => {
            for cell in cells {
                bytes.extend_from_slice(&(cell.outcome << 16 | cell.next).to_le_bytes()[..4]);
            }
            let bytes = Literal::byte_string(&bytes);
            quote!(Words(#bytes))
        }
    }
}

/// The words of `Shifts`, with fields of `bits` bits. A state's cursor is its index times `cursor_step`.
fn words(cells: &[Cell], states: usize, bits: usize, cursor_step: usize) -> TokenStream {
    let word = |row: &[Cell]| row.iter().rev().fold(0, |word, cell| word << bits | (cell.next * cursor_step) as u64);
    let words = cells.chunks(states).map(word);
    quote!(&[#(#words),*])
}

/// A byte string that policy-core's `bit` reads.
pub(crate) fn bits(flags: impl Iterator<Item = bool>) -> Literal {
    packed_bits(&flags.collect::<Vec<bool>>())
}

/// The same for a list.
pub(crate) fn packed_bits(flags: &[bool]) -> Literal {
    let mut bytes = vec![0; flags.len().div_ceil(8)];
    for (at, &flag) in flags.iter().enumerate() {
        bytes[at / 8] |= u8::from(flag) << (at % 8);
    }
    Literal::byte_string(&bytes)
}
