//! Compiles policy text to a state chart, and proves, compares and migrates charts.
//!
//! This is the compiler behind `policy_core::policy!` and the `policy` command, for build scripts
//! and tools. It never panics on any text, and the same text always gives the same result. Items that
//! these docs hide serve the macro and the command alone, and may change in any release.
//!
//! ```
//! use policy_compiler::{Options, Source, compile};
//!
//! let chart = compile(&Source::new("test(ping) ; act(ack)"), &Options::default())?.chart;
//! let edge = chart.edge(chart.start(), chart.find_event("ping").unwrap()).unwrap();
//! assert_eq!(chart.state_name(edge.target), "s1");
//! assert_eq!(edge.action, chart.find_action("ack"));
//!
//! let source = Source::new("test(a) $ act(b)");
//! let rejection = compile(&source, &Options::default()).unwrap_err();
//! assert!(rejection.first().render(&source).starts_with("line 1 col 9: unexpected '$'"));
//! # Ok::<(), policy_compiler::Rejection>(())
//! ```

#![forbid(unsafe_code)]

mod analysis;
mod automata;
mod canonical;
mod chart;
mod compile;
pub mod contract;
mod diagnostic;
mod diagram;
mod explorer;
mod interner;
mod limits;
mod lint;
mod lock;
mod lower;
mod options;
#[cfg(feature = "prml")]
pub mod prml;
mod render;
mod source;
mod syntax;
#[doc(hidden)]
pub mod text;
mod warnings;

pub use analysis::diff::{Change, Difference, Response, diff};
pub use analysis::inference::{Doubt, Inference, infer_mapping};
#[doc(hidden)]
pub use analysis::migration::{Migration, Overrides, Target, migration};
pub use analysis::reach::Traces;
pub use automata::product::Rule;
pub use chart::{ActionId, Chart, Edge, EventId, StateId};
pub use compile::{Certificate, Compiled, Rejection, compile, compile_expr};
pub use diagnostic::{Diagnostic, Kind, Place, Severity};
pub use lint::Lint;
pub use lock::Fingerprint;
pub use options::Options;
pub use source::{Position, Source};
pub use syntax::expr::{Expr, act, complement, eps, evt, seq, star, union};
pub use syntax::parse;
