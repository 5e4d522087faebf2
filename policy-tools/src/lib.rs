//! What the `policy` command and other tools do with a compiled policy, and the macro does not: tables and
//! diagrams, an interpreter for contracts, and canonical manifests.
//!
//! ```
//! use policy_compiler::{Options, act, compile_expr, evt, seq};
//! use policy_tools::{Route, draw};
//!
//! let chart = compile_expr(&seq([evt("ping"), act("ack")]), &Options::default())?.chart;
//! assert!(draw::mermaid(&chart, &Route::default()).contains("ping / ack"));
//! # Ok::<(), policy_compiler::Rejection>(())
//! ```

#![forbid(unsafe_code)]

pub mod contract;
mod coverage;
pub mod draw;
pub mod prml;
mod route;

#[doc(hidden)]
pub use coverage::{Transition, coverage};
pub use route::Route;
