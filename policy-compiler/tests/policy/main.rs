//! The policy language and the analyses of charts, through the public API.

mod assertions;
mod builders;
mod cases;
mod charts;
mod diff;
mod encodings;
mod expressions;
mod fingerprint;
mod limits;
mod locks;
mod migration;
mod minimal;
mod mistakes;
mod model;
mod oversized;
mod oversized_locks;
mod random;
mod rules;
mod scale;
mod shorthand;
mod support;
mod warnings;
