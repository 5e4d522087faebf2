//! What stops a migration whose inferred states are right, and may still do harm.

use crate::compare::migration::{Mapping, explained, saved_states_have};
use crate::compare::surprises::surprises;
use crate::compare::system::doubts::SEARCHES;
use crate::compare::system::migration::{SystemMapping, with_entries};
use crate::compare::system::sides::Versions;
use crate::compare::translation::Translation;
use crate::diagnostic::Lint;
use crate::model::Chart;
use crate::settings::warnings::Warnings;

const ADVICE: &str = "to decide for yourself, add this to its `migrate(..)`; where you know the right state, replace \
                      `refuse` with `after(event, ..)` for where those events lead";
const ANOTHER_PAST: &str = "a counterpart with the right future, but another past";
const UNEXPECTED: &str = "a counterpart that you may not expect";

pub(crate) fn check(charts: [&Chart; 2], mapping: &Mapping, translation: &Translation, warnings: &mut Warnings<'_>) {
    let [old, _] = charts;
    if !mapping.qualified.is_empty() {
        let message = format!("{} {ANOTHER_PAST}", saved_states_have(&mapping.qualified));
        warnings.add(Lint::UncertainMigration, &message, |warning| explained(warning, old, &mapping.qualified, ADVICE));
    }
    if !warnings.wants(Lint::SurprisingMigration) {
        return;
    }
    match surprises(charts, translation, &mapping.inferred) {
        Ok(doubts) if doubts.is_empty() => {}
        Ok(doubts) => {
            let message = format!("{} {UNEXPECTED}", saved_states_have(&doubts));
            warnings.add(Lint::SurprisingMigration, &message, |warning| explained(warning, old, &doubts, ADVICE));
        }
        Err(_) => warnings.skipped(Lint::SurprisingMigration, None),
    }
}

pub(crate) fn check_system(versions: &Versions<'_>, mapping: &SystemMapping, warnings: &mut Warnings<'_>) {
    for ((lint, search), what) in SEARCHES.into_iter().zip([ANOTHER_PAST, UNEXPECTED]) {
        if !warnings.wants(lint) {
            continue;
        }
        match search(versions, mapping) {
            Ok(open) if open.is_empty() => {}
            Ok(open) => warnings.add(lint, &format!("some saved states have {what}"), |warning| {
                with_entries(warning, versions, &open, ADVICE)
            }),
            Err(_) => warnings.skipped(lint, None),
        }
    }
}
