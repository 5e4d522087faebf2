//! What `resolve` makes of a text.

use super::gate::ResolvedGate;
use crate::syntax::comments::Docs;
use crate::syntax::name::{Name, Span};
use crate::syntax::tree::{Declared, Property, Shape};

/// A policy whose fragments are written out, and whose names are all known.
pub(crate) struct Policy {
    pub(crate) unused_fragments: Vec<Name>,
    pub(crate) declared: Declared,
    pub(crate) shape: Shape,
    /// If that is a system with arguments, keys, budgets or windows.
    pub(crate) gate: Option<ResolvedGate>,
    /// The first token after the declarations, for messages about the policy as a whole.
    pub(crate) head: Span,
    pub(crate) assertions: Vec<Property>,
    pub(crate) docs: Docs,
}
