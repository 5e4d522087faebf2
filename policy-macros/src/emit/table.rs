//! Spells a flat policy's table.

use policy_compiler::tables::flat::{Cells, Packed, Shifts};
use policy_compiler::{Chart, tables};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

/// `TABLE` and `reply`, for the impl of `Tables`.
pub(crate) fn items(chart: &Chart, packed: &Packed, actions: &[Ident], runtime: &TokenStream) -> TokenStream {
    let states = chart.states().len();
    let (Cells::Nibbles(bytes) | Cells::Bytes(bytes) | Cells::Words(bytes)) = &packed.cells;
    let len = bytes.len();
    let bytes = Literal::byte_string(bytes);
    let cells = match packed.cells {
        Cells::Nibbles(_) => quote!(Nibbles(#bytes)),
        Cells::Bytes(_) => quote! {
            Bytes(&#runtime::__private::padded::<{ #runtime::__private::padded_len(#len, #states) }>(#bytes))
        },
        Cells::Words(_) => quote!(Words(#bytes)),
    };
    let shifts = match &packed.shifts {
        Shifts::None => quote!(None),
        Shifts::SixBits(words) => quote!(SixBits(&[#(#words),*])),
        Shifts::FourBits(words) => quote!(FourBits(&[#(#words),*])),
    };
    let reply = reply(actions, chart.events().len(), packed.replies, runtime);
    quote! {
        const TABLE: #runtime::__private::Table = #runtime::__private::Table {
            states: #states,
            cells: #runtime::__private::Cells::#cells,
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

/// A byte string that policy-core's `bit` reads.
pub(crate) fn bits(flags: impl Iterator<Item = bool>) -> Literal {
    Literal::byte_string(&tables::bits(flags))
}
