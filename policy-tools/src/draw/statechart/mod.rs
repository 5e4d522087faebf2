//! A statechart, drawn with its nesting.

mod diagram;
pub(super) mod marked;
pub(super) mod picture;
mod table;
