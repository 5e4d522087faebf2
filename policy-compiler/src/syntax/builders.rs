//! Makes expressions without text.

use super::expr::{Expr, Node};
use super::name::{Name, Span};

const NOWHERE: Span = 0..0;

/// `eps`: no event.
#[must_use]
pub fn eps() -> Expr {
    Expr::new(Node::Epsilon, NOWHERE)
}

/// `test(name)`: the event happens.
#[must_use]
pub fn evt(name: impl Into<String>) -> Expr {
    Expr::new(Node::Test(Name { text: name.into(), span: NOWHERE }), NOWHERE)
}

/// `act(name)`: the action is proposed.
#[must_use]
pub fn act(name: impl Into<String>) -> Expr {
    Expr::new(Node::Act(Name { text: name.into(), span: NOWHERE }), NOWHERE)
}

/// `a ; b ; ...`: one after the other. With no parts it is `eps`.
#[must_use]
pub fn seq(parts: impl IntoIterator<Item = Expr>) -> Expr {
    let parts: Vec<Expr> = parts.into_iter().collect();
    if parts.is_empty() { eps() } else { Expr::list(Node::Seq, parts, NOWHERE) }
}

/// `a | b | ...`: any one of them. With no parts it matches nothing.
#[must_use]
pub fn union(parts: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::list(Node::Union, parts.into_iter().collect(), NOWHERE)
}

/// `inner*`: any number of times.
#[must_use]
pub fn star(inner: Expr) -> Expr {
    Expr::new(Node::Repeat { inner, min: 0, max: None }, NOWHERE)
}

/// `not(inner)`: every run of `inner`'s own events that `inner` does not accept.
#[must_use]
pub fn complement(inner: Expr) -> Expr {
    Expr::new(Node::Complement(inner), NOWHERE)
}
