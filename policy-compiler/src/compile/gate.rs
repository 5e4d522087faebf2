//! Proves a gate's assertions, and words what comes of each.

use std::collections::BTreeSet;

use super::proofs::{MAX_FAILURES, MAX_LISTED, Proofs};
use crate::diagnostic::text::{first_names, printable, quoted};
use crate::diagnostic::{Diagnostic, Kind};
use crate::lints;
use crate::model::gate::{Gate, GateRule, Value};
use crate::prove::gate::{Finding, GateProver, Question, Sight, trace};
use crate::settings::Budget;
use crate::settings::warnings::Warnings;
use crate::syntax::tree::Property;

/// `observers` are the same assertions, as rules.
pub(super) fn prove(
    gate: &Gate,
    assertions: &[Property],
    observers: &[GateRule],
    warnings: &mut Warnings<'_>,
) -> Result<Proofs, Diagnostic> {
    let mut proofs = Proofs::default();
    let budget = &mut Budget::for_time();
    let spare = &mut Budget::for_compiling();
    let prover = GateProver::new(gate, observers, budget)?;
    for (property, observer) in assertions.iter().zip(observers) {
        lints::gate::keyless_events(gate, observer, &property.span, warnings);
        match prover.find(Question { observer, sight: Sight::Refuses, is_permitted: true }, budget) {
            Finding::NoRun => proofs.caveats.push(lints::gate::vacuity(property, observer, &prover, spare, warnings)),
            Finding::Undecided(rules, is_out_of_work) => return Err(undecided(property, gate, &rules, is_out_of_work)),
            Finding::Run(run, key) => {
                let error =
                    Diagnostic::new(Kind::Assertion, format!("assertion failed: {}", printable(&property.text)));
                let note = format!(
                    "the gate permits each of these calls, and the last breaks the assertion{}",
                    whose(observer, key)
                );
                let help = "make a rule refuse this run, or correct the assertion";
                proofs.failures.push(
                    error
                        .at(property.span.clone())
                        .with_trace(trace(gate, &run, spare)?)
                        .with_note(note)
                        .with_help(help),
                );
            }
        }
        if proofs.failures.len() == MAX_FAILURES {
            break;
        }
    }
    Ok(proofs)
}

/// Such as ` for order = "a"`.
fn whose(observer: &GateRule, key: Option<Vec<Value>>) -> String {
    let values = observer.keys.iter().zip(key.into_iter().flatten());
    let values: Vec<String> = values.map(|(key, value)| format!("{} = {}", key.name, key.spell(&value))).collect();
    if values.is_empty() { String::new() } else { format!(" for {}", values.join(", ")) }
}

fn undecided(property: &Property, gate: &Gate, rules: &BTreeSet<usize>, is_out_of_work: bool) -> Diagnostic {
    let cause = if is_out_of_work {
        "it exceeds the work budget"
    } else {
        "it rests on keys that its last call does not have, or on many calls in a window"
    };
    let message = format!("this assertion is undecided, for {cause}: {}", printable(&property.text));
    let names = first_names(rules.iter().map(|&rule| quoted(&gate.rules[rule].name)), MAX_LISTED);
    let note = (!names.is_empty()).then(|| format!("it involves at least these rules: {names}"));
    let error = note.into_iter().fold(Diagnostic::new(Kind::WorkLimit, message), Diagnostic::with_note);
    error.at(property.span.clone()).with_help("assert something that fewer rules bear on, or enforce it as a rule")
}
