//! One version of a policy, as its lock file has it or would.

use std::path::Path;

use policy_compiler::{Lock, Options, Source, compile};

use crate::args::CompileArgs;
use crate::exit::{Failure, Result};
use crate::input::source;
use crate::loading::is_lock;
use crate::terminal;

pub struct Version {
    pub lock: Lock,
    /// The flags, with the policy's own `allow` and `deny` lines.
    pub(super) options: Options,
    pub(super) is_lock: bool,
    source: Source,
}

impl Version {
    /// Reads a lock file, or compiles a policy and shows its warnings.
    pub fn load(path: &Path, options: &CompileArgs) -> Result<Self> {
        let options = options.to_options()?;
        let source = source(path)?;
        if is_lock(path, &source) {
            let lock = Lock::read(&source).map_err(|error| Failure::rejected(&source, [&error]))?;
            return Ok(Self { lock, options, is_lock: true, source });
        }
        let compiled =
            compile(&source, &options).map_err(|rejection| Failure::rejected(&source, rejection.errors()))?;
        for warning in &compiled.warnings {
            terminal::warning(&warning.render(&source));
        }
        Ok(Self { lock: Lock::new(compiled.model), options: compiled.options, is_lock: false, source })
    }

    pub(super) fn warn_if_outdated(&self) {
        if self.lock.unhashed.is_none() {
            terminal::warning(&Lock::outdated().render(&self.source));
        }
    }
}
