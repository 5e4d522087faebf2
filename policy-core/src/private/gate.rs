//! What the generated code of a gate needs.

pub use crate::__parse_call as parse_call;
pub use crate::gate::arguments::{Argument, Kind, Untyped};
pub use crate::gate::definition::{Array, Version};
pub use crate::gate::key::KeyWriter;
pub use crate::gate::machine::Machine;
pub use crate::gate::plan::{EVERY, Guards, MOST_ARGUMENTS, Plan, Probe, Then, Touch, bad_argument};
pub use crate::gate::ring::Shape;
pub use crate::gate::rules::{Logic, Relation, Rule, key_len, laid_out, rest_words, slot_words};
