//! Whether a machine is the program's to step and save, or a runner's.

/// Marks a machine that the program steps and saves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owned {}

/// Marks the machine inside a runner, which the program can only look at.
///
/// It moves before the actions of its step run, so its snapshot could pass an unfinished step off as finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReadOnly {}

/// The bound of `save`, which only [`Owned`] meets.
#[diagnostic::on_unimplemented(
    message = "a runner's machine cannot be saved alone, for its step may be unfinished",
    label = "call the runner's own `save`"
)]
pub trait Saveable: Sealed {}

impl Sealed for Owned {}

impl Saveable for Owned {}

/// No other crate can name it, so none can implement [`Saveable`].
pub trait Sealed {}
