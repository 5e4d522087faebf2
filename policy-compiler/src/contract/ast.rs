//! Contracts as written, including the forms that the grammar has and the checker refuses.

use std::ops::Range;

use super::{ClauseKind, Comparison, Mode, Type, Value};

pub(super) struct Name<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
}

pub(super) struct Contract<'a> {
    pub name: Name<'a>,
    pub mode: Mode,
    pub context: Context<'a>,
    pub triggers: Vec<ActionUse<'a>>,
    pub clauses: Vec<Clause<'a>>,
    pub logs: Vec<Log<'a>>,
}

#[derive(Default)]
pub(super) struct Context<'a> {
    pub entities: Vec<Entities<'a>>,
    pub constants_name: Option<Name<'a>>,
    pub constants: Vec<Constant<'a>>,
}

pub(super) struct Entities<'a> {
    pub name: Option<Name<'a>>,
    pub fields: Vec<Declaration<'a>>,
}

pub(super) struct Declaration<'a> {
    pub name: Name<'a>,
    pub kind: WrittenType,
}

pub(super) struct WrittenType {
    /// `None` for any other type, which a primitive one becomes when it swallows a comment.
    pub primitive: Option<Type>,
    /// The tokens alone, for comparing one type with another.
    pub spelling: String,
    /// Whether a comment is all that keeps it from being primitive. The range then covers the comment.
    pub swallows_comment: bool,
    pub range: Range<usize>,
}

pub(super) struct Constant<'a> {
    pub declaration: Declaration<'a>,
    pub value: Value,
    pub value_range: Range<usize>,
}

/// An action with its condition, as an entry of a `TRIGGER` and a clause have it.
pub(super) struct ActionUse<'a> {
    pub action: Name<'a>,
    /// Where its arguments are, if it has any.
    pub arguments: Option<Range<usize>>,
    pub when: Option<Condition>,
}

pub(super) struct Clause<'a> {
    pub kind: ClauseKind,
    pub target: ActionUse<'a>,
    /// From the keyword to the last token before the source tag.
    pub range: Range<usize>,
    pub source: Option<&'a str>,
}

pub(super) struct Log<'a> {
    pub message: String,
    pub on: Name<'a>,
}

pub(super) enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Compare(Operand, Comparison, Operand),
    Bare(Operand),
    /// Where the `=` is.
    Assignment(Range<usize>),
}

pub(super) struct Operand {
    pub form: Form,
    pub range: Range<usize>,
}

pub(super) enum Form {
    Literal(Value),
    /// A field, a constant or a boolean, with any comment that it swallows.
    Word,
    Call,
    Subtraction,
}
