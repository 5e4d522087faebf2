//! Emits the policy's `const` lines.

use policy_compiler::{Constant, Quantity};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;
use syn::Result;

use crate::emit::naming::{CONSTANTS, Naming};
use crate::emit::numbers::integer_type;

/// The constants that the macro emits of its own.
const TAKEN: [&str; 4] = ["CERTIFICATE", "FINGERPRINT", "SNAPSHOT_LEN", "TRANSITIONS"];

pub(crate) fn emit(constants: &[Constant], naming: &mut Naming<'_>) -> Result<TokenStream> {
    let own: Vec<Ident> = constants.iter().map(|constant| naming.constant(&constant.name)).collect();
    let taken = TAKEN.map(|name| Ident::new(name, Span::call_site()));
    let names: Vec<&str> = TAKEN.into_iter().chain(constants.iter().map(|constant| constant.name.as_str())).collect();
    naming.distinct("constants", &names, &[&taken[..], &own].concat())?;
    let items = constants.iter().zip(own).map(|(Constant { name, value }, ident)| {
        let doc = format!("{}The constant `{name}`.", naming.doc(CONSTANTS, name));
        let (ty, value) = match *value {
            Quantity::Number(number) => {
                let literal = Literal::i64_unsuffixed(number);
                (integer_type(number, number), quote!(#literal))
            }
            Quantity::Duration(duration) => {
                let seconds = duration.as_secs();
                let nanoseconds = duration.subsec_nanos();
                (quote!(::core::time::Duration), quote!(::core::time::Duration::new(#seconds, #nanoseconds)))
            }
        };
        quote! {
            #[doc = #doc]
            pub const #ident: #ty = #value;
        }
    });
    Ok(items.collect())
}
