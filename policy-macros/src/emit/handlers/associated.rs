//! The associated types that `Self::Name` declares in `Handlers`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::{Error, GenericArgument, PathArguments, Result, Type};

use super::{Emitter, HandlerOptions, when};
use crate::input::handlers::Bound;
use crate::input::types;

pub(super) struct Associated {
    name: Ident,
    has_lifetime: bool,
    /// It need not be if it is only ever the whole context.
    is_sized: bool,
}

/// Each once, in the order of the options' types.
pub(super) fn all(options: &HandlerOptions) -> Result<Vec<Associated>> {
    let mut all: Vec<Associated> = Vec::new();
    let context = options.context.as_ref().and_then(types::associated_name);
    for path in options.types().flat_map(types::self_paths) {
        let (name, has_lifetime) = read(&path)?;
        match all.iter_mut().find(|known| known.name == name) {
            Some(known) if known.has_lifetime != has_lifetime => {
                let message = format!(
                    "`Self::{name}` has a lifetime in one place and none in another\n\
                     help: write `Self::{name}<'_>` in both, or in neither"
                );
                return Err(Error::new_spanned(path, message));
            }
            Some(known) => known.is_sized = true,
            None => {
                let is_sized = context.is_none_or(|context| context.ident != name);
                all.push(Associated { name, has_lifetime, is_sized });
            }
        }
    }
    Ok(all)
}

/// The name in `Self::Name`, and whether a lifetime follows it.
fn read(path: &Type) -> Result<(Ident, bool)> {
    let found = types::associated_name(path).and_then(|name| match &name.arguments {
        PathArguments::None => Some((&name.ident, false)),
        PathArguments::AngleBracketed(list) if list.args.len() == 1 => {
            matches!(list.args[0], GenericArgument::Lifetime(_)).then_some((&name.ident, true))
        }
        _ => None,
    });
    let Some((name, has_lifetime)) = found else {
        let message = "`Self` can only name an associated type of `Handlers`, with at most a lifetime\n\
                       help: write `Self::Name` or `Self::Name<'_>`, and give the whole type in your `impl`";
        return Err(Error::new_spanned(path, message));
    };
    let mut name = name.clone();
    name.set_span(Span::call_site());
    Ok((name, has_lifetime))
}

impl Emitter<'_> {
    /// Whether the trait has an associated type of that name anyway.
    fn is_own_type(&self, name: &Ident) -> bool {
        name == "Error" && self.options.failing.is_some() || name == "Instant" && self.is_timed()
    }

    /// Refuses a bound on a type that the options do not declare.
    pub(super) fn check_bounds(&self) -> Result<()> {
        for Bound { name, .. } in &self.options.bounds {
            let message = if self.is_own_type(name) {
                format!("`Self::{name}` is the trait's own, and takes no bound\nhelp: use another name in your types")
            } else if self.associated.iter().all(|known| known.name != *name) {
                format!("no type in `handlers(..)` has `Self::{name}`\nhelp: correct the name, or remove this")
            } else {
                continue;
            };
            return Err(Error::new(name.span(), message));
        }
        Ok(())
    }

    /// Their declarations, but for those that the trait has anyway.
    pub(super) fn associated_types(&self) -> TokenStream {
        let call = &self.generics.call;
        let declare = |Associated { name, has_lifetime, is_sized }: &Associated| {
            let doc = format!("What `handlers(..)` calls `Self::{name}`.");
            let lifetime = when(*has_lifetime, quote!(<#call>));
            let no_size = (!is_sized).then(|| quote!(?::core::marker::Sized));
            let send = self.options.send.map(|_| quote!(::core::marker::Send));
            let kept = self
                .input_parts()
                .chain(self.inputs.returned.iter().map(|&kind| self.payload_type(kind)))
                .find_map(|ty| self.generics.outlived_by(name, ty))
                .filter(|_| !has_lifetime);
            let written = self.generics.bounds_of(name).into_iter().map(|bound| quote!(#bound));
            let bounds: Vec<_> =
                no_size.into_iter().chain(send).chain(kept.map(|kept| quote!(#kept))).chain(written).collect();
            let bounds = when(!bounds.is_empty(), quote!(: #(#bounds)+*));
            quote!(#[doc = #doc] type #name #lifetime #bounds;)
        };
        self.associated.iter().filter(|it| !self.is_own_type(&it.name)).map(declare).collect()
    }
}
