//! A policy, from its text or from its lock file.

use std::path::Path;

use policy_compiler::{Lock, Model, Options, Rejection, Schedule, Source, compile};

use crate::args::CompileArgs;
use crate::exit::{Failure, Result};
use crate::input::{extension, source};
use crate::terminal;

/// Every lock file begins so and no policy does, which tells them apart on stdin too.
pub fn is_lock(path: &Path, source: &Source) -> bool {
    extension(path) == "lock" || source.text().starts_with("events:")
}

pub struct Policy {
    /// What its lock file holds, or would.
    pub lock: Lock,
    pub is_lock: bool,
    /// The flags, with the policy's own `allow` and `deny` lines.
    pub options: Options,
    pub source: Source,
}

impl Policy {
    /// Reads a lock file, or compiles a policy and shows its warnings.
    pub fn load(path: &Path, options: &CompileArgs) -> Result<Self> {
        Self::load_or(path, options, |source, rejection| Err(Failure::rejected(source, rejection.errors())))
    }

    /// Like [`Self::load`], but `rejected` decides what becomes of a policy that does not compile.
    pub fn load_or(
        path: &Path,
        options: &CompileArgs,
        rejected: impl FnOnce(&Source, Rejection) -> Result<Model>,
    ) -> Result<Self> {
        let mut options = options.to_options()?;
        let source = source(path)?;
        if is_lock(path, &source) {
            let lock = Lock::read(&source).map_err(|error| Failure::rejected(&source, [&error]))?;
            return Ok(Self { lock, is_lock: true, options, source });
        }
        let model = match compile(&source, &options) {
            Ok(compiled) => {
                terminal::warnings(&source, &compiled.warnings);
                options = compiled.options;
                compiled.model
            }
            Err(rejection) => rejected(&source, rejection)?,
        };
        Ok(Self { lock: Lock::new(model), is_lock: false, options, source })
    }

    /// When the timers fire, if this is a lock file that says so.
    pub fn locked_schedule(&self) -> Option<Schedule> {
        self.is_lock.then(|| self.lock.schedule())?
    }

    pub fn warn_if_outdated(&self) {
        if self.lock.unhashed.is_none() {
            terminal::warnings(&self.source, &[Lock::outdated()]);
        }
    }
}
