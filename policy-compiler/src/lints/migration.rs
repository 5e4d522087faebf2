//! Warnings about a migration's inferred states.

use crate::chart::{Chart, StateId};
use crate::compare::diff::Change;
use crate::compare::migration::{Mapping, explained, saved_states_have};
use crate::compare::surprises::surprises;
use crate::compare::system::migration::{Origin, SystemMapping};
use crate::compare::targets::rust_token;
use crate::compare::translation::Translation;
use crate::compare::whole::diff_translated;
use crate::diagnostic::Lint;
use crate::diagnostic::text::quoted;
use crate::settings::warnings::Warnings;

const ADVICE: &str =
    "to decide for yourself, add this to its `migrate(..)`, and replace `refuse` where you know the right state";

pub(crate) fn check(old: &Chart, new: &Chart, mapping: &Mapping, warnings: &mut Warnings<'_>) {
    if !mapping.qualified.is_empty() {
        let message =
            format!("{} a counterpart with the right future, but another past", saved_states_have(&mapping.qualified));
        warnings.add(Lint::UncertainMigration, &message, |warning| explained(warning, old, &mapping.qualified, ADVICE));
    }
    check_inferred([old, new], &mapping.inferred, "", ADVICE, warnings);
}

/// `place` opens the message.
fn check_inferred(
    [old, new]: [&Chart; 2],
    inferred: &[Option<StateId>],
    place: &str,
    advice: &str,
    warnings: &mut Warnings<'_>,
) {
    if !warnings.wants(Lint::SurprisingMigration) {
        return;
    }
    match surprises(old, new, inferred) {
        Ok(doubts) if doubts.is_empty() => {}
        Ok(doubts) => {
            let message = format!("{place}{} a counterpart that you may not expect", saved_states_have(&doubts));
            warnings.add(Lint::SurprisingMigration, &message, |warning| explained(warning, old, &doubts, advice));
        }
        Err(_) => warnings.skipped(Lint::SurprisingMigration, None),
    }
}

pub(crate) fn check_system(
    old: &Chart,
    new: &Chart,
    mapping: &SystemMapping,
    translation: &Translation,
    warnings: &mut Warnings<'_>,
) {
    let Some(system) = new.system().filter(|_| !mapping.inferred.is_empty()) else { return };
    if warnings.wants(Lint::UncertainMigration) && !(old.actions.is_empty() && new.actions.is_empty()) {
        match diff_translated(old, new, translation)
            .map(|all| all.into_iter().find(|it| it.change == Change::AnotherAction))
        {
            Ok(None) => {}
            Ok(Some(difference)) => {
                let [before, now] = difference.phrases();
                warnings.add(Lint::UncertainMigration, "some saved runs proposed other actions than they would now", |warning| {
                    warning.with_trace(difference.run())
                        .with_note(format!("at its end the old policy {before}, and this one {now}, so an action may be missed or repeated"))
                        .with_help("to decide for yourself, add `rule NAME(old => new)` or `rule NAME => state` to its `migrate(..)`")
                });
            }
            Err(_) => warnings.skipped(Lint::UncertainMigration, None),
        }
    }
    for &(number, ref given) in mapping.inferred.iter() {
        let (rule, Origin::Derived(members, rows)) = (&system.members[number], &mapping.origins[number]) else {
            continue;
        };
        let Some((before, anchor)) =
            old.system().and_then(|old| old.find(&rule.name).map(|anchor| (&old.members[anchor].chart, anchor)))
        else {
            continue;
        };
        let (place, mut inferred) =
            (members.partition_point(|&member| member < anchor), vec![None; before.states.len()]);
        for (tuple, target) in rows.iter().filter(|(tuple, _)| given.binary_search(&tuple[place]).is_err()) {
            inferred[tuple[place].index()] = *target;
        }
        let advice =
            format!("to decide for yourself, add this to `rule {}(..)` in its `migrate(..)`", rust_token(&rule.name));
        let place = format!("in rule {}, ", quoted(&rule.name));
        check_inferred([before, &rule.chart], &inferred, &place, &advice, warnings);
    }
}
