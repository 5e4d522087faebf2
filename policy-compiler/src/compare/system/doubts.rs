//! What stands against the states that were inferred for a system's rules.

use std::collections::{BTreeMap, BTreeSet};

use super::inference::listening_to;
use super::migration::{Inferred, SystemMapping};
use super::open::{Open, Subject, old_member};
use super::sides::{Side, as_system, narrowed};
use crate::automata::minimize::classes;
use crate::automata::part::Part;
use crate::chart::system::Member;
use crate::chart::{Chart, EventId, StateId};
use crate::compare::diff::Change;
use crate::compare::doubt::Doubt;
use crate::compare::pairs::Pairs;
use crate::compare::past::other_pasts;
use crate::compare::surprises::{surprises, surprises_in_system};
use crate::compare::targets::rust_token;
use crate::compare::translation::Translation;
use crate::compare::whole::diff_translated;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::text::quoted;
use crate::settings::Budget;

/// Saved states that differed and are merged, or that pass over a namesake.
pub(crate) fn surprising(
    [old, new]: [&Chart; 2],
    mapping: &SystemMapping,
    translation: &Translation,
) -> Result<Vec<Open>, Diagnostic> {
    let rules = new.system().map_or(&[][..], |system| &system.members);
    let mut found = Vec::new();
    if old.system().is_some() {
        for Inferred { rule, anchor, targets, .. } in &mapping.inferred {
            let Some(anchor) = *anchor else { continue };
            let charts = [old_member(old, anchor).1, &rules[*rule].chart];
            found.push((anchor, surprises(charts, &narrowed(translation, charts[0], charts[1]), targets)?));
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
        found.push((0, surprises_in_system(old, &Vec::from_iter(tuples))?));
    }
    found.retain(|(_, doubts)| !doubts.is_empty());
    Ok(found.iter().map(|(member, doubts)| Open::about_states(old, *member, doubts)).collect())
}

/// Saved states whose histories proposed other actions than they would now.
pub(crate) fn uncertain(
    [old, new]: [&Chart; 2],
    mapping: &SystemMapping,
    translation: &Translation,
) -> Result<Vec<Open>, Diagnostic> {
    let found = uncertain_in_parts([old, new], mapping, translation);
    // A few rules have runs that the whole has not. Where the wholes agree on every old run, the doubt is not real.
    let is_unreal = found.as_ref().map_or(true, |found| !found.is_empty())
        && diff_translated(old, new, translation)
            .is_ok_and(|all| all.iter().all(|it| it.change == Change::NewlyAllowed));
    if is_unreal { Ok(Vec::new()) } else { found }
}

fn uncertain_in_parts(
    [old, new]: [&Chart; 2],
    mapping: &SystemMapping,
    translation: &Translation,
) -> Result<Vec<Open>, Diagnostic> {
    let whole = as_system(old);
    let sides = Side::both(&whole, new, translation)?;
    let rules = &sides[1].system.members;
    let mut suspects: Vec<&Inferred> = mapping.inferred.iter().collect();
    if old.system().is_none() {
        // One search covers all rules. It is the author's word if each that proposes has been placed.
        suspects.retain(|it| rules[it.rule].proposes() || !rules.iter().any(Member::proposes));
        suspects.truncate(1);
    }
    let mut found = Vec::new();
    for Inferred { rule, anchor, settled, .. } in suspects {
        let mut members = [anchor.iter().copied().collect(), BTreeSet::from([*rule])];
        if old.system().is_none() {
            members[1].extend((0..rules.len()).filter(|&it| rules[it].proposes()));
        }
        let mut doubts = other_pasts_of(&sides, members.clone(), *anchor, translation)?;
        if !doubts.is_empty() && old.system().is_some() {
            // An action that the rule has gained or lost may have passed from or to another.
            let alone = doubts;
            doubts = other_pasts_of(&sides, with_shared_actions(&sides, members), *anchor, translation)?;
            doubts.retain(|state, _| alone.contains_key(state));
        }
        if let Some(anchor) = *anchor {
            let own = doubts.into_iter().filter_map(|(state, doubt)| Some((state?, doubt)));
            let doubts: Vec<_> = own.filter(|(state, _)| !settled.contains(state)).collect();
            found.extend((!doubts.is_empty()).then(|| Open::about_states(old, anchor, &doubts)));
        } else if let Some(doubt) = doubts.values().next() {
            let name = &rules[*rule].name;
            found.push(Open {
                subject: Subject::Rule(format!("rule {} => refuse", rust_token(name))),
                causes: vec![format!("rule {} is new: {doubt}", quoted(name))],
            });
        }
    }
    Ok(found)
}

/// Adds the rules of either version that name the same actions.
fn with_shared_actions(sides: &[Side<'_>; 2], mut members: [BTreeSet<usize>; 2]) -> [BTreeSet<usize>; 2] {
    let mut known = BTreeSet::new();
    loop {
        let actions: BTreeSet<&str> =
            (0..2).flat_map(|side| members[side].iter().flat_map(move |&it| sides[side].actions_of(it))).collect();
        if actions == known {
            return members;
        }
        for (side, members) in sides.iter().zip(&mut members) {
            let shares = |&member: &usize| side.actions_of(member).any(|action| actions.contains(action));
            members.extend((0..side.system.members.len()).filter(shares));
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
    let rules: Vec<Member> = now.iter().map(|&rule| new.system.members[rule].clone()).collect();
    if !rules.iter().chain(before.iter().map(|&it| &old.system.members[it])).any(Member::proposes) {
        return Ok(BTreeMap::new());
    }
    let budget = &mut Budget::for_comparing();
    let received: Vec<EventId> =
        rules.iter().flat_map(|rule| &rule.chart.events).filter_map(|name| old.event(name)).collect();
    let was = Part::new(old.chart, old.system, &before.into_iter().collect(), &received, budget)?;
    let is = listening_to(old, &was, rules, budget)?;
    let translation = narrowed(translation, &was.chart, &is.chart);
    let mut pairs = Pairs::new(&was.chart, &is.chart, &translation, [was.chart.start, is.chart.start])?;
    let own_states = anchor.map(|anchor| &was.own_states[was.members.partition_point(|&it| it < anchor)]);
    let mut doubts = BTreeMap::new();
    for (state, doubt) in other_pasts(&mut pairs)?.into_iter().enumerate() {
        if let Some(doubt) = doubt {
            doubts.entry(own_states.map(|own| own[state])).or_insert(doubt);
        }
    }
    Ok(doubts)
}
