//! Compiles policy text to a state chart, and proves, compares and migrates charts.
//!
//! This is the compiler behind `policy_core::policy!` and the `policy` command, for build scripts
//! and tools. It never panics on any text, and the same text always gives the same result. Items that
//! these docs hide serve the macro and the command alone, and may change in any release.
//!
//! ```
//! use policy_compiler::{Model, Options, Source, compile};
//!
//! let compiled = compile(&Source::new("test(ping) ; act(ack)"), &Options::default())?;
//! let Model::Single(chart) = compiled.model else { panic!("an expression is one chart") };
//! let step = &chart.cell(chart.start(), chart.find_event("ping").unwrap())[0];
//! assert_eq!(chart.state_name(step.target), "s1");
//! assert_eq!(chart.proposals(step), [chart.find_action("ack").unwrap()]);
//!
//! let source = Source::new("test(a) $ act(b)");
//! let rejection = compile(&source, &Options::default()).unwrap_err();
//! assert!(rejection.first().render(&source).starts_with("line 1 col 9: unexpected '$'"));
//! # Ok::<(), policy_compiler::Rejection>(())
//! ```
//!
//! Diagrams, printed tables, canonical manifests and the interpreter of contracts are in `policy-tools`.

#![forbid(unsafe_code)]

mod automata;
mod compare;
mod compile;
pub mod contract;
mod diagnostic;
mod lints;
mod lock;
mod lower;
mod migrate;
mod model;
#[doc(hidden)]
pub mod prml;
mod prove;
mod resolve;
mod search;
mod settings;
mod syntax;
#[doc(hidden)]
pub mod tables;

pub use compare::diff::{Change, Difference, Response};
pub use compare::doubt::Doubt;
#[doc(hidden)]
pub use compare::gate::changes::{Edit, GateChanges};
#[doc(hidden)]
pub use compare::gate::migration::{GateMapping, Inheritance};
pub use compare::inference::{Inference, infer_mapping};
#[doc(hidden)]
pub use compare::migration::{Overrides, refusals};
#[doc(hidden)]
pub use compare::restarts::{Delays, Mismatch, Restart, restart};
#[doc(hidden)]
pub use compare::targets::{Target, rust_token};
pub use compare::translation::Translation;
pub use compare::whole::diff;
#[doc(hidden)]
pub use compile::separate::{Assertion, Audited, AuditedGate, Reading, Separated, for_audit, separate_rules};
pub use compile::{Certificate, Compiled, CompiledExpr, Rejection, compile, compile_expr};
#[doc(hidden)]
pub use compile::{Embedding, Verdict, compile_embedded};
pub use diagnostic::{Answers, Beginning, Diagnostic, Kind, Lint, Place, Position, Severity, Source, Timeline, Trace};
#[doc(hidden)]
pub use diagnostic::{Fix, Piece, text};
#[doc(hidden)]
pub use lints::derives::derived_serde;
pub use lock::{Fingerprint, Lock, Unhashed, UnhashedChange};
#[doc(hidden)]
pub use lock::{Schedule, Timing};
#[doc(hidden)]
pub use migrate::preview::{Counterpart, SystemPreview, counterparts};
#[doc(hidden)]
pub use migrate::{Migration, gate_migration, migration};
pub use model::context::{Context, MAX_OWNERS, Spoiler};
#[doc(hidden)]
pub use model::gate;
pub use model::joint::Reply;
pub use model::kinds::{Backend, Model};
pub use model::rules::{Enforced, Product, Receiver, Rule, RuleSet};
#[doc(hidden)]
pub use model::slots::Slots;
pub use model::trace::Traces;
pub use model::usage::Usage;
pub use model::{ActionId, Alphabet, Chart, EventId, Origin, Sender, Start, StateId, Step};
#[doc(hidden)]
pub use model::{Visit, statechart::outline, table};
pub use resolve::read::parse;
pub use settings::Options;
pub use syntax::builders::{act, complement, eps, evt, seq, star, union};
#[doc(hidden)]
pub use syntax::comments::{Docs, Topic};
pub use syntax::expr::Expr;
#[doc(hidden)]
pub use syntax::{
    lexer::{Token, TokenKind},
    parse::tokens_and_errors,
    tree::{Constant, Quantity},
};

/// The folded form of a statechart, for the macro.
#[doc(hidden)]
pub mod folded {
    pub use crate::model::condition::{Test, Value, Variable};
    pub use crate::model::statechart::Statechart;
    pub use crate::model::statechart::folded::{Awaited, Configuration, Folded, List, Node, Op, Tree};
    pub use crate::model::statechart::hierarchy::{Assignment, Timer};
    pub use crate::syntax::statechart::{Delay, Leeway};
    pub use crate::syntax::term::Comparison;
}

/// A policy as it was written, for the formatter and the language server.
#[doc(hidden)]
pub mod written {
    pub use crate::resolve::read::{parse_as_written, reading_errors};
    pub use crate::syntax::comments::comments_in;
    pub use crate::syntax::expr::Node;
    pub use crate::syntax::gate::{BudgetText, GateText};
    pub use crate::syntax::name::Name;
    pub use crate::syntax::statechart::{Delay, Domain, EffectText, RowText, StatechartText, TriggerText};
    pub use crate::syntax::term::{Form, StatePath, Term};
    pub use crate::syntax::tree::{Body, ChartText, Claim, Document, Effect, Safety, Shape};
}

/// Versions of a system, for the macro and the command.
#[doc(hidden)]
pub mod system {
    pub use crate::compare::system::changes::{RuleChange, changed_rules};
    pub use crate::compare::system::migration::Provenance;
    pub use crate::compare::targets::RuleMapping;
    pub use crate::migrate::{SystemMigration, system_migration};
}
