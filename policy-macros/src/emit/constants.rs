//! Emits the policy's `const` lines.

use policy_compiler::text::quoted;
use policy_compiler::{Constant, Quantity};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use syn::{Error, Result};

use crate::emit::naming::{CONSTANTS, Naming};
use crate::emit::numbers::integer_type;

/// The constants that the macro emits of its own.
const TAKEN: [&str; 4] = ["CERTIFICATE", "FINGERPRINT", "SNAPSHOT_LEN", "TRANSITIONS"];

pub(crate) fn emit(constants: &[Constant], naming: &mut Naming<'_>) -> Result<TokenStream> {
    let own: Vec<Ident> = constants.iter().map(|constant| naming.constant(&constant.name)).collect();
    let names: Vec<&str> = constants.iter().map(|constant| constant.name.as_str()).collect();
    naming.distinct("constants", &names, &own)?;
    if let Some((name, ident)) = names.iter().zip(&own).find(|(_, ident)| TAKEN.iter().any(|taken| *ident == taken)) {
        let message = format!(
            "the constant {} becomes `{ident}`, which the macro emits itself\n\
             help: give it another name in Rust: `rename({name:?} = OTHER)`",
            quoted(name)
        );
        return Err(Error::new(naming.span_of(name), message));
    }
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
