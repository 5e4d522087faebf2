//! Emits the body of an enum's `from_name`.
//!
//! The hash table is our own because `phf` is four more crates in every user's first build. All names are the
//! author's, so whatever is looked up is compared with one run of them at most.
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

/// Up to this many names a `match` finds one as fast as a hash does, and needs no table.
const MOST_MATCHED: usize = 32;

pub(crate) fn lookup(names: &[&str], variants: &[Ident], runtime: &TokenStream) -> TokenStream {
    if names.len() <= MOST_MATCHED {
        return quote! {
            match name {
                #(#names => ::core::option::Option::Some(Self::#variants),)*
                _ => ::core::option::Option::None,
            }
        };
    }
    let (shift, slots) = table(names);
    let slots: Vec<Literal> = slots.iter().map(|&index| Literal::usize_unsuffixed(index)).collect();
    quote!(#runtime::__private::find_hashed(name, #shift, &[#(#slots),*]))
}

/// What the runtime's `find_hashed` reads. It is at most half full, and a vacant slot holds the number of names.
fn table(names: &[&str]) -> (u32, Vec<usize>) {
    let vacant = names.len();
    let size = (2 * names.len()).next_power_of_two();
    let shift = u32::BITS - size.ilog2();
    let mut slots = vec![vacant; size];
    for (index, name) in names.iter().enumerate() {
        let hash = name.bytes().fold(0_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x9e37_79b9));
        let mut at = (hash >> shift) as usize;
        while at < slots.len() && slots[at] != vacant {
            at += 1;
        }
        // A run goes on past the end, so that a search need not wrap around.
        if at == slots.len() {
            slots.push(vacant);
        }
        slots[at] = index;
    }
    (shift, slots)
}

#[cfg(test)]
mod tests {
    use super::table;

    #[test]
    fn numbered_names_spread_out() {
        for pattern in ["s#", "event_#", "#_done", "tools/server#/read_file"] {
            for count in [33, 64, 256, 1000, 4096, 65_535] {
                let names: Vec<String> = (0..count).map(|number| pattern.replace('#', &number.to_string())).collect();
                let (_, slots) = table(&names.iter().map(String::as_str).collect::<Vec<_>>());
                let runs: Vec<usize> = slots.split(|&index| index == count).map(<[usize]>::len).collect();
                assert_eq!(runs.iter().sum::<usize>(), count);
                // A search that finds nothing compares the rest of the run that it starts in.
                let comparisons: usize = runs.iter().map(|run| run * (run + 1) / 2).sum();
                assert!(comparisons <= 3 * slots.len(), "{pattern}, {count}: {comparisons}");
            }
        }
    }
}
