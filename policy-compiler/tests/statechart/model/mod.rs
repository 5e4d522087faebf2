//! Statecharts again, from SCXML 1.0, Appendix D. It shares no code with the product, and forgets no history.

mod drivers;
pub mod graph;
pub mod interpreter;
pub mod random;
pub mod spelling;
pub mod text;
pub mod tree;
