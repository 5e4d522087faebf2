//! Gates, through the public API. `GATE_SEEDS=N` tries N random ones in each test.

mod agreement;
mod language;
#[expect(dead_code, reason = "other crates use the rest")]
mod model;
mod proofs;

use policy_compiler::{Compiled, Diagnostic, Lint, Options, Source, compile};

/// Allows every warning but those that are `kept`.
fn lenient(text: &str, kept: &[Lint]) -> Result<Compiled, Vec<Diagnostic>> {
    let mut options = Options::default();
    options.allow.extend(Lint::ALL.iter().filter(|lint| !kept.contains(lint)));
    compile(&Source::new(text), &options).map_err(|rejection| rejection.errors().cloned().collect())
}
