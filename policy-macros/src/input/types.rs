//! The Rust types that `handlers(..)` names.

use syn::visit_mut::{self, VisitMut};
use syn::{
    Error, Lifetime, ParenthesizedGenericArguments, Path, PathArguments, Result, TraitBound, Type, TypeFnPtr,
    TypeReference, parse_quote,
};

/// Replaces each lifetime but `'static`, written or elided. Those of a function's signature are its own, and stay.
struct Replacer {
    lifetime: Lifetime,
    has_replaced: bool,
}

impl VisitMut for Replacer {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident != "static" {
            *lifetime = self.lifetime.clone();
            self.has_replaced = true;
        }
    }

    fn visit_type_reference_mut(&mut self, reference: &mut TypeReference) {
        reference.lifetime.get_or_insert_with(|| parse_quote!('_));
        visit_mut::visit_type_reference_mut(self, reference);
    }

    fn visit_trait_bound_mut(&mut self, bound: &mut TraitBound) {
        if bound.lifetimes.is_none() {
            visit_mut::visit_trait_bound_mut(self, bound);
        }
    }

    fn visit_type_fn_ptr_mut(&mut self, _: &mut TypeFnPtr) {}

    fn visit_parenthesized_generic_arguments_mut(&mut self, _: &mut ParenthesizedGenericArguments) {}
}

/// The type with `lifetime` for all that it borrows.
pub(crate) fn with_lifetime(ty: &Type, lifetime: Lifetime) -> Type {
    let mut ty = ungrouped(ty).clone();
    Replacer { lifetime, has_replaced: false }.visit_type_mut(&mut ty);
    ty
}

/// The type for a signature.
pub(crate) fn elided(ty: &Type) -> Type {
    with_lifetime(ty, parse_quote!('_))
}

/// Whether it has a lifetime other than `'static`.
pub(crate) fn borrows(ty: &Type) -> bool {
    let mut replacer = Replacer { lifetime: parse_quote!('_), has_replaced: false };
    replacer.visit_type_mut(&mut ty.clone());
    replacer.has_replaced
}

/// How a method takes a payload: a reference as it is, and anything else by reference.
pub(crate) fn lent(ty: &Type) -> Result<Type> {
    match elided(ty) {
        Type::Reference(reference) if reference.mutability.is_some() => {
            let message =
                "the methods of a step share its payload, so it cannot be `&mut`\nhelp: lend a `&RefCell` or a `&Cell`";
            Err(Error::new_spanned(ty, message))
        }
        Type::Reference(mut reference) => {
            reference.lifetime.take_if(|lifetime| lifetime.ident != "static");
            Ok(Type::Reference(reference))
        }
        owned => Ok(parse_quote!(&#owned)),
    }
}

/// An enum's path without its generic arguments, for patterns.
pub(crate) fn enum_path(ty: &Type) -> Result<Path> {
    let Type::Path(named) = ungrouped(ty) else {
        return Err(Error::new_spanned(ty, "expected the name of an enum\nhelp: write `input = Command`"));
    };
    let mut path = named.path.clone();
    for segment in &mut path.segments {
        segment.arguments = PathArguments::None;
    }
    Ok(path)
}

/// Without the invisible parentheses around what a `macro_rules!` passes on as a `ty`.
fn ungrouped(ty: &Type) -> &Type {
    if let Type::Group(group) = ty { ungrouped(&group.elem) } else { ty }
}
