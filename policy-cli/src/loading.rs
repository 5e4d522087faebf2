//! A policy, from its text or from its lock file.

use std::path::Path;

use policy_compiler::{Model, Options, Rejection, Source, compile};

use crate::args::CompileArgs;
use crate::exit::{Failure, Result};
use crate::input::{extension, source};
use crate::terminal;

/// Every lock file begins so and no policy does, which tells them apart on stdin too.
pub fn is_lock(path: &Path, source: &Source) -> bool {
    extension(path) == "lock" || source.text().starts_with("events:")
}

pub struct Policy {
    pub model: Model,
    pub is_lock: bool,
}

impl Policy {
    /// Reads and compiles a file, and shows its warnings.
    pub fn load(path: &Path, options: &CompileArgs) -> Result<Self> {
        let options = options.to_options()?;
        let source = source(path)?;
        Self::read(path, &source, &options, |rejection| Err(Failure::rejected(&source, rejection.errors())))
    }

    /// The same for the file's text, and `rejected` decides what becomes of a policy that does not compile.
    pub fn read(
        path: &Path,
        source: &Source,
        options: &Options,
        rejected: impl FnOnce(Rejection) -> Result<Self>,
    ) -> Result<Self> {
        if is_lock(path, source) {
            let model = Model::from_lock(source).map_err(|error| Failure::rejected(source, [&error]))?;
            return Ok(Self { model, is_lock: true });
        }
        let compiled = match compile(source, options) {
            Ok(compiled) => compiled,
            Err(rejection) => return rejected(rejection),
        };
        for warning in &compiled.warnings {
            terminal::warning(&warning.render(source));
        }
        Ok(Self { model: compiled.model, is_lock: false })
    }
}
