//! Checked contracts: every name is resolved and every comparison is well typed.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// Everything that one source declares.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contracts {
    /// The contracts, in source order.
    pub contracts: Vec<Contract>,
    /// The facts that the contracts share: each field of primitive type once, in order of first declaration.
    pub fields: Vec<Field>,
    /// Each named `ENTITIES` block once, in order of first declaration, even if all its fields are left out.
    pub entities: Vec<String>,
    /// Each action that a `TRIGGER` lists, once, sorted.
    pub triggers: Vec<String>,
}

/// One fact. `Display` gives it as a condition spells it, such as `Cabin.load`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// The name of its `ENTITIES` block, if that has one.
    pub entity: Option<String>,
    /// Its name within the block.
    pub name: String,
    /// Its type.
    pub kind: Type,
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&path(self.entity.as_deref(), &self.name))
    }
}

/// The word for a member of a block.
pub(super) fn path(block: Option<&str>, name: &str) -> String {
    match block {
        Some(block) => format!("{block}.{name}"),
        None => name.to_owned(),
    }
}

/// A primitive type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// `int`, an `i64`.
    Int,
    /// `float`, an `f64`.
    Float,
    /// `bool`.
    Bool,
    /// `string`.
    String,
}

impl Type {
    /// The type as a contract spells it.
    #[must_use]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Int => "int",
            Self::Float => "float",
            Self::Bool => "bool",
            Self::String => "string",
        }
    }
}

/// One `CONTRACT`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contract {
    /// Its name, unique in the source.
    pub name: String,
    /// What a violation does.
    pub mode: Mode,
    /// The actions that it is about, each once, in source order.
    pub triggers: Vec<Trigger>,
    /// Its `ENSURE` clauses, then its `FORBID` clauses, in source order.
    pub clauses: Vec<Clause>,
    /// Its `LOG` lines, in source order.
    pub logs: Vec<Log>,
}

/// What a violation does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It blocks the action. This is the default.
    Enforced,
    /// It is reported, and the action is permitted.
    Advisory,
    /// It is reported, and the action is permitted. The caller decides how this differs from `Advisory`.
    Audit,
}

impl Mode {
    /// The mode as a contract spells it, in lower case.
    #[must_use]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Enforced => "enforced",
            Self::Advisory => "advisory",
            Self::Audit => "audit",
        }
    }
}

/// One entry of a `TRIGGER`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trigger {
    /// The action.
    pub action: String,
    /// When the contract applies to it. `None` is always.
    #[doc(hidden)]
    pub when: Option<Condition>,
    /// Where the action's name is.
    pub(crate) range: Range<usize>,
}

/// One `ENSURE` or `FORBID`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clause {
    /// Which of the two it is.
    pub kind: ClauseKind,
    /// The action, which the contract's `TRIGGER` lists.
    pub action: String,
    /// The condition. `None` is true.
    #[doc(hidden)]
    pub when: Option<Condition>,
    /// The clause as written from its keyword on, without comments or source tag, and with each run
    /// of white space outside strings folded to one space.
    pub text: String,
    /// The text of its source tag, without white space at either end.
    pub source: Option<String>,
}

/// Which truth value violates a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClauseKind {
    /// Violated when its condition is false.
    Ensure,
    /// Violated when its condition is true.
    Forbid,
}

/// One `LOG` line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Log {
    /// The message, with its escapes resolved.
    pub message: String,
    /// When an outcome lists it.
    #[doc(hidden)]
    pub on: LogOn,
}

/// When an outcome lists a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LogOn {
    /// When the contract applies to this action, or a float in that trigger's `WHEN` is NaN.
    Action(String),
    /// When a clause of the same contract is violated.
    Violation,
}

/// A condition. A list has two or more members, none a list of its own kind, so only parentheses add depth.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// Conditions joined by `AND`.
    All(Vec<Condition>),
    /// Conditions joined by `OR`.
    Any(Vec<Condition>),
    /// Two numbers under any comparison, or two strings or two bools under `==` or `!=`.
    Compare(Operand, Comparison, Operand),
}

/// One side of a comparison.
#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    /// An index into [`Contracts::fields`].
    Field(usize),
    /// A literal, or the value of a constant. A float here is finite.
    Value(Value),
}

/// A literal or a fact.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// An `int`.
    Int(i64),
    /// A `float`.
    Float(f64),
    /// A `bool`.
    Bool(bool),
    /// A `string`. Every use of a constant shares its text.
    String(Arc<str>),
}

impl Value {
    /// Its type.
    #[must_use]
    pub const fn kind(&self) -> Type {
        match self {
            Self::Int(_) => Type::Int,
            Self::Float(_) => Type::Float,
            Self::Bool(_) => Type::Bool,
            Self::String(_) => Type::String,
        }
    }
}

/// A comparison operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `==`
    Eq,
    /// `!=`
    Ne,
    /// `<`
    Lt,
    /// `<=`
    Le,
    /// `>`
    Gt,
    /// `>=`
    Ge,
}

impl Comparison {
    /// The operator as a contract, and Rust, spell it.
    #[must_use]
    pub const fn symbol(self) -> &'static str {
        match self {
            Self::Eq => "==",
            Self::Ne => "!=",
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Gt => ">",
            Self::Ge => ">=",
        }
    }
}
