//! The bounds on memory that all formats share.

pub(crate) const MAX_LINE_BYTES: u64 = 1 << 20;
pub(crate) const BUFFER_BYTES: usize = 64 << 10;
