//! What stands against the states that were inferred for a system's rules.

use std::collections::{BTreeMap, BTreeSet};

use super::diff::system_differences;
use super::inference::{listening_to, pair_up};
use super::migration::{Inferred, SystemMapping};
use super::open::{Entry, Open};
use super::sides::{Side, Versions, narrowed};
use crate::automata::minimize::classes;
use crate::automata::part::Part;
use crate::compare::diff::Change;
use crate::compare::doubt::Doubt;
use crate::compare::past::other_pasts;
use crate::compare::surprises::{surprises, surprises_in_system};
use crate::compare::targets::rust_token;
use crate::compare::translation::Translation;
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Lint};
use crate::model::rules::Rule;
use crate::model::{EventId, StateId};
use crate::settings::Budget;

/// Finds what one kind of warning is about.
type Search = fn(&Versions<'_>, &SystemMapping) -> Result<Vec<Open>, Diagnostic>;

pub(crate) const SEARCHES: [(Lint, Search); 2] =
    [(Lint::UncertainMigration, uncertain), (Lint::SurprisingMigration, surprising)];

/// Saved states that differed and are merged, or that pass over a namesake.
fn surprising(versions: &Versions<'_>, mapping: &SystemMapping) -> Result<Vec<Open>, Diagnostic> {
    let rules = &versions.new.rules;
    let mut found = Vec::new();
    if versions.was_system {
        for Inferred { rule, anchor, targets, .. } in &mapping.inferred {
            let Some(anchor) = *anchor else { continue };
            let charts = [versions.old_rule(anchor).1, &rules[*rule].chart];
            found.push((anchor, surprises(charts, &narrowed(versions.translation, charts[0], charts[1]), targets)?));
        }
    } else if mapping.inferred.len() == rules.len() {
        // A rule that the author has placed could be the one that told two states apart.
        let budget = &mut Budget::for_comparing();
        let mut tuples: BTreeMap<StateId, Vec<usize>> = BTreeMap::new();
        for Inferred { rule, targets, .. } in &mapping.inferred {
            let class = classes(&rules[*rule].chart, budget)?;
            for (state, target) in targets {
                tuples.entry(*state).or_default().push(class[target.index()]);
            }
        }
        tuples.retain(|_, tuple| tuple.len() == rules.len());
        found.push((0, surprises_in_system(versions.old_rule(0).1, &Vec::from_iter(tuples))?));
    }
    found.retain(|(_, doubts)| !doubts.is_empty());
    Ok(found.iter().map(|(rule, doubts)| Open::about_states(versions, *rule, doubts)).collect())
}

/// Saved states whose histories proposed other actions than they would now.
fn uncertain(versions: &Versions<'_>, mapping: &SystemMapping) -> Result<Vec<Open>, Diagnostic> {
    let found = uncertain_in_parts(versions, mapping);
    // A few rules have runs that the whole has not. Where the wholes agree on every old run, the doubt is not real.
    let is_unreal = found.as_ref().map_or(true, |found| !found.is_empty())
        && system_differences(&versions.old, versions.new, versions.translation)
            .is_ok_and(|all| all.iter().all(|it| it.change == Change::NewlyAllowed));
    if is_unreal { Ok(Vec::new()) } else { found }
}

fn uncertain_in_parts(versions: &Versions<'_>, mapping: &SystemMapping) -> Result<Vec<Open>, Diagnostic> {
    let sides = versions.sides()?;
    let rules = &sides[1].system.rules;
    let mut suspects: Vec<&Inferred> = mapping.inferred.iter().collect();
    if !versions.was_system {
        // One search covers all rules. It is the author's word if each that proposes has been placed.
        suspects.retain(|it| rules[it.rule].proposes() || !rules.iter().any(Rule::proposes));
        suspects.truncate(1);
    }
    let mut found = Vec::new();
    for Inferred { rule, anchor, settled, .. } in suspects {
        let mut selection = [anchor.iter().copied().collect(), BTreeSet::from([*rule])];
        if !versions.was_system {
            selection[1].extend((0..rules.len()).filter(|&it| rules[it].proposes()));
        }
        let mut doubts = other_pasts_of(&sides, selection.clone(), *anchor, versions.translation)?;
        if !doubts.is_empty() && versions.was_system {
            // An action that the rule has gained or lost may have passed from or to another.
            let alone = doubts;
            doubts = other_pasts_of(&sides, with_shared_actions(&sides, selection), *anchor, versions.translation)?;
            doubts.retain(|state, _| alone.contains_key(state));
        }
        if let Some(anchor) = *anchor {
            let own = doubts.into_iter().filter_map(|(state, doubt)| Some((state?, doubt)));
            let doubts: Vec<_> = own.filter(|(state, _)| !settled.contains(state)).collect();
            found.extend((!doubts.is_empty()).then(|| Open::about_states(versions, anchor, &doubts)));
        } else if let Some(doubt) = doubts.values().next() {
            let name = &rules[*rule].name;
            found.push(Open {
                entry: Entry::Rule(format!("rule {} => refuse", rust_token(name))),
                causes: vec![format!("rule {} is new: {doubt}", quoted(name))],
            });
        }
    }
    Ok(found)
}

/// Adds the rules of either version that name the same actions.
fn with_shared_actions(sides: &[Side<'_>; 2], mut selection: [BTreeSet<usize>; 2]) -> [BTreeSet<usize>; 2] {
    let mut known = BTreeSet::new();
    loop {
        let actions: BTreeSet<&str> =
            (0..2).flat_map(|side| selection[side].iter().flat_map(move |&it| sides[side].actions_of(it))).collect();
        if actions == known {
            return selection;
        }
        for (side, selection) in sides.iter().zip(&mut selection) {
            let shares = |&rule: &usize| side.actions_of(rule).any(|action| actions.contains(action));
            selection.extend((0..side.system.rules.len()).filter(shares));
        }
        known = actions;
    }
}

/// A doubt for each state of the anchor in which these rules have another past.
fn other_pasts_of(
    [old, new]: &[Side<'_>; 2],
    [before, now]: [BTreeSet<usize>; 2],
    anchor: Option<usize>,
    translation: &Translation,
) -> Result<BTreeMap<Option<StateId>, Doubt>, Diagnostic> {
    let rules: Vec<Rule> = now.iter().map(|&rule| new.system.rules[rule].clone()).collect();
    if !rules.iter().chain(before.iter().map(|&it| &old.system.rules[it])).any(Rule::proposes) {
        return Ok(BTreeMap::new());
    }
    let budget = &mut Budget::for_comparing();
    let received: Vec<EventId> =
        rules.iter().flat_map(|rule| &rule.chart.events).filter_map(|name| old.event(name)).collect();
    let was = Part::new(old.system, &before, &received, budget)?;
    let is = listening_to(old, &was, rules, budget)?;
    let mut pairs = pair_up(&was, &is, translation)?;
    let mut doubts = BTreeMap::new();
    for (state, doubt) in was.product.chart.states().zip(other_pasts(&mut pairs)?) {
        if let Some(doubt) = doubt {
            doubts.entry(anchor.map(|anchor| was.own_state(state, anchor))).or_insert(doubt);
        }
    }
    Ok(doubts)
}
