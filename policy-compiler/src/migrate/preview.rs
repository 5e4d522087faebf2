//! What a build would make of saved states, for `policy diff`. With the entries given here, the build passes.

use crate::compare::inference::{Inference, infer_mapping};
use crate::compare::migration::Overrides;
use crate::compare::surprises::surprises;
use crate::compare::system::doubts::SEARCHES;
use crate::compare::system::migration::{Provenance, SystemMapping};
use crate::compare::system::open::entries;
use crate::compare::system::sides::Versions;
use crate::compare::translation::Translation;
use crate::diagnostic::{Diagnostic, Lint};
use crate::model::kinds::Model;
use crate::model::rules::RuleSet;
use crate::model::{Chart, StateId};
use crate::settings::Options;
use crate::settings::warnings::Warnings;

/// What a build would make of one old state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterpart {
    /// The new state, if there provably is one.
    pub state: Option<StateId>,
    /// Why the author has to map it. It is empty if the build takes the state.
    pub doubts: Vec<String>,
}

/// One for each state of `old`, and the build's words about a search that was cut short.
///
/// # Errors
/// If `translation` does not fit the charts, or the work budget runs out.
pub fn counterparts(
    [old, new]: [&Chart; 2],
    translation: &Translation,
    options: &Options,
) -> Result<(Vec<Counterpart>, Vec<Diagnostic>), Diagnostic> {
    let mut warnings = Warnings::new(options);
    let counterpart = |inference: Inference| match inference {
        Inference::Qualified(state, doubt) if warnings.wants(Lint::UncertainMigration) => {
            Counterpart { state: Some(state), doubts: vec![doubt.to_string()] }
        }
        Inference::Proved(state) | Inference::Qualified(state, _) => {
            Counterpart { state: Some(state), doubts: Vec::new() }
        }
        Inference::Doubtful(doubt) => Counterpart { state: None, doubts: vec![doubt.to_string()] },
    };
    let mut all: Vec<Counterpart> = infer_mapping(old, new, translation)?.into_iter().map(counterpart).collect();
    if warnings.wants(Lint::SurprisingMigration) {
        let inferred: Vec<_> = old.states().zip(&all).filter_map(|(state, it)| Some((state, it.state?))).collect();
        match surprises([old, new], translation, &inferred) {
            Ok(doubts) => {
                for (state, doubt) in doubts {
                    all[state.index()].doubts.push(doubt.to_string());
                }
            }
            Err(_) => warnings.skipped(Lint::SurprisingMigration, None),
        }
    }
    Ok((all, warnings.finish()))
}

/// What a build would make of the snapshots of any policy, in a system.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SystemPreview {
    /// For each rule of the new system.
    pub origins: Vec<Provenance>,
    /// What the author has to add to `migrate(..)`, each with why.
    pub open: Vec<(String, Vec<String>)>,
    /// About searches that were cut short.
    pub warnings: Vec<Diagnostic>,
}

impl SystemPreview {
    /// Infers all that can be.
    ///
    /// # Errors
    /// If `translation` does not fit the charts.
    pub fn new(old: &Model, new: &RuleSet, translation: &Translation, options: &Options) -> Result<Self, Diagnostic> {
        let overrides = Overrides { translation: translation.clone(), ..Overrides::default() };
        let versions = Versions::new(old, new, translation)?;
        let mapping = SystemMapping::new(&versions, &overrides)?;
        let mut open = mapping.open.clone();
        let mut warnings = Warnings::new(options);
        for (lint, search) in SEARCHES {
            match warnings.wants(lint).then(|| search(&versions, &mapping)) {
                Some(Ok(found)) => open.extend(found),
                Some(Err(_)) => warnings.skipped(lint, None),
                None => {}
            }
        }
        Ok(Self { origins: mapping.origins, open: entries(&versions, &open), warnings: warnings.finish() })
    }
}
