//! The lock files of gates, their fingerprints, and upgrades from one to another.

mod fingerprints;
mod reading;
mod upgrades;

use policy_compiler::gate::Gate;
use policy_compiler::{Lint, Lock, Model, Options, Source, compile};

const EVENTS: &str = "events ok(order: text(8), by: text(8)), reset, ping(n: int)
events pay(order: text(8), user: text(8), cents: 0..=999, fee: -5..=5, rush: bool, why: [late, lost])";

/// With every warning allowed.
fn model(text: &str) -> Model {
    let source = Source::new(text);
    let mut options = Options::default();
    options.allow.extend(Lint::ALL);
    compile(&source, &options).unwrap_or_else(|error| panic!("{}", error.first().render(&source))).model
}

fn with_rules(rules: &str) -> String {
    format!("{EVENTS}\nsystem {{ {rules} }}")
}

fn gate(model: &Model) -> &Gate {
    let Model::Gate(gate) = model else { panic!("it is no gate") };
    gate
}

/// The model in the lock file of `model`.
fn locked(model: &Model) -> Model {
    let source = Source::new(&Lock::new(model.clone()).text());
    Model::from_lock(&source).unwrap_or_else(|error| panic!("{}\n{}", error.render(&source), source.text()))
}
