//! Pairs the starts of two charts: those whose parameters of one name agree, as do the answers of their guards.

use super::translation::Translation;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::answers::{Answer, joined};
use crate::model::{Chart, Start};
use crate::settings::Budget;

/// Each needs an event's number of its own.
const MAX_PAIRS: usize = 50_000;

/// Each chart's start if it has one, the parameters of both, and the answers of both.
pub(super) type Paired = ([Option<Start>; 2], Vec<(String, String)>, Vec<Answer>);

/// `answers` has each chart's lists of answers, over the guards of both.
pub(super) fn paired_starts(
    [old, new]: [&Chart; 2],
    answers: &[Vec<Vec<Answer>>; 2],
    translation: &Translation,
) -> Result<Vec<Paired>, Diagnostic> {
    translation.check_params(old, new)?;
    let mut budget = Budget::for_comparing();
    let mut new_starts = new.starts();
    new_starts.retain(|&start| agree(new.setting(start), &translation.params));
    let mut is_matched = vec![false; new_starts.len()];
    let mut all = Vec::new();
    for before in old.starts() {
        let setting = old.setting(before);
        budget.spend(new_starts.len() * (4 + 4 * setting.len()))?;
        let known = all.len();
        for (&after, is_matched) in
            new_starts.iter().zip(&mut is_matched).filter(|(it, _)| agree(setting, new.setting(**it)))
        {
            let Some(both) = joined(&answers[0][before.answers()], &answers[1][after.answers()]) else { continue };
            let mut settings = [setting, new.setting(after)].concat();
            settings.sort();
            settings.dedup();
            *is_matched = true;
            all.push(([Some(before), Some(after)], settings, both));
        }
        if all.len() == known {
            all.push(([Some(before), None], setting.to_vec(), answers[0][before.answers()].clone()));
        }
        check_count(all.len())?;
    }
    for (after, _) in new_starts.into_iter().zip(is_matched).filter(|&(_, is_matched)| !is_matched) {
        all.push(([None, Some(after)], new.setting(after).to_vec(), answers[1][after.answers()].clone()));
    }
    check_count(all.len()).map(|()| all)
}

/// Whether the parameters that both name have the same values.
pub(super) fn agree(one: &[(String, String)], other: &[(String, String)]) -> bool {
    one.iter().all(|(name, value)| other.iter().all(|it| it.0 != *name || it.1 == *value))
}

fn check_count(pairs: usize) -> Result<(), Diagnostic> {
    if pairs <= MAX_PAIRS {
        return Ok(());
    }
    Err(Diagnostic::new(Kind::WorkLimit, "the two versions can start in more than 50,000 ways together")
        .with_help("give the values of the new parameters, or keep the old ones' names"))
}
