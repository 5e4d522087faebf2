//! Files that the command line names, where `-` is stdin.

mod calls;
mod pieces;
mod rust;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use policy_compiler::text::printable;
use policy_compiler::{Diagnostic, Source};

pub use self::rust::Embedded;
use crate::exit::{Failure, Result};

/// One byte more than the compiler accepts, so that it can tell an endless file from a full one.
pub const MOST_BYTES: u64 = (64 << 20) + 1;

/// Why a policy cannot be had. Unlike a [`Failure`], it keeps the mistakes as data.
pub enum Fault {
    Mistakes(Box<Source>, Vec<Diagnostic>),
    Other(Failure),
}

impl Fault {
    pub fn of(file: &Source, error: Diagnostic) -> Self {
        Self::Mistakes(file.clone().into(), vec![error])
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self::Other(failure)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Mistakes(file, errors) => Self::rejected(&file, &errors),
            Fault::Other(failure) => failure,
        }
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call a file.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".to_owned() } else { printable(&path.to_string_lossy()) }
}

/// The extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether it is such as `src/lib.rs` or `src/lib.rs:door`.
pub fn is_rust(path: &Path) -> bool {
    rust::split(path).is_some()
}

/// A second reader of stdin would find it empty.
pub fn stdin_at_most_once<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    if paths.into_iter().filter(|path| is_stdin(path)).count() > 1 {
        return Err(Failure::new("two inputs would both come from stdin", "give the path of a file for one of them"));
    }
    Ok(())
}

pub fn open(path: &Path) -> Result<Box<dyn Read>> {
    if is_stdin(path) {
        return Ok(Box::new(io::stdin().lock()));
    }
    Ok(Box::new(File::open(path).map_err(|error| unreadable(path, &error))?))
}

pub fn unreadable(path: &Path, error: &io::Error) -> Failure {
    Failure::unreadable(error).at(name(path))
}

/// The text of a file of contracts.
pub fn contracts(path: &Path) -> Result<Source> {
    if is_rust(path) {
        let help = "keep the contracts in a file of their own, and give that";
        return Err(Failure::new("contracts are not read from a Rust file", help).at(name(path)));
    }
    whole_file(path)
}

/// The text of a file, or for one of Rust that of its `policy!` with the other arguments of that macro.
pub fn source_and_options(path: &Path) -> std::result::Result<(Source, Option<Embedded>), Fault> {
    match rust::split(path) {
        Some((file, choice)) => rust::read(file, choice).map(|(source, embedded)| (source, Some(embedded))),
        None => Ok((whole_file(path)?, None)),
    }
}

pub fn whole_file(path: &Path) -> Result<Source> {
    Source::read(&name(path), open(path)?).map_err(|error| unreadable(path, &error))
}
