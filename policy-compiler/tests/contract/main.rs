//! The contract language, through the public API.

mod checks;
mod docs;
mod grammar;
mod limits;
mod support;
mod tokens;
