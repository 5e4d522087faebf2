//! What an author says about names that have changed between two versions.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::text::{nearest, quoted};
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::condition::Variable;
use crate::model::{Alphabet, Chart, Sender, position};

/// How to read the old version's histories in the new one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Translation {
    /// Events, actions and guards, each with its new name.
    pub renames: Vec<(String, String)>,
    /// Events whose steps are left out.
    pub drops: Vec<String>,
    /// Parameters that only the new version has, each with the value that the old one stood for.
    pub params: Vec<(String, String)>,
}

/// What the new version calls each name of the old one.
pub(super) struct Translated<'a> {
    pub(super) events: Vec<&'a str>,
    pub(super) actions: Vec<&'a str>,
    pub(super) guards: Vec<&'a str>,
    /// For each old event.
    pub(super) dropped: Vec<bool>,
}

fn kinds(alphabet: &Alphabet) -> [&[String]; 3] {
    [&alphabet.events, &alphabet.actions, &alphabet.guards]
}

fn params(chart: &Chart) -> impl Iterator<Item = &Variable> {
    chart.variables().iter().filter(|variable| variable.is_param())
}

/// The parameters that only `new` has.
pub(super) fn new_params<'a>(old: &Chart, new: &'a Chart) -> Vec<&'a Variable> {
    params(new).filter(|param| params(old).all(|it| it.name != param.name)).collect()
}

impl Translation {
    /// What the new policy calls an event of the old one, unless it is dropped.
    pub(crate) fn new_name<'a>(&'a self, event: &'a str) -> Option<&'a str> {
        let renamed = self.renames.iter().find(|(old, _)| old == event).map_or(event, |(_, new)| new);
        (!self.is_dropped(event)).then_some(renamed)
    }

    pub(crate) fn is_dropped(&self, event: &str) -> bool {
        self.drops.iter().any(|dropped| dropped == event)
    }

    pub(super) fn check_params(&self, old: &Chart, new: &Chart) -> Result<(), Diagnostic> {
        let added = new_params(old, new);
        for (at, (name, value)) in self.params.iter().enumerate() {
            let (message, help) = match added.iter().find(|param| param.name == *name) {
                None => (
                    format!("{} is no parameter that only the new policy has", quoted(name)),
                    "correct the name, or remove this".to_owned(),
                ),
                Some(_) if self.params[..at].iter().any(|(earlier, _)| earlier == name) => {
                    (format!("the parameter {} is given twice", quoted(name)), "keep one".to_owned())
                }
                Some(param) if param.read(value).is_none_or(|it| param.spell(it) != *value) => (
                    format!("{} is no value of the parameter {}", quoted(value), quoted(name)),
                    format!("give one of `{}`", param.domain()),
                ),
                Some(_) => continue,
            };
            return Err(Diagnostic::new(Kind::Migration, message).with_help(help));
        }
        Ok(())
    }

    pub(super) fn apply<'a>(&'a self, old: &'a Alphabet, new: &'a Alphabet) -> Result<Translated<'a>, Diagnostic> {
        let mut dropped = vec![false; old.events.len()];
        for name in &self.drops {
            dropped[position(&old.events, name)
                .ok_or_else(|| lacks("the old policy has no event", name, &[&old.events]))?] = true;
        }
        let mut renames: BTreeMap<&str, &str> = BTreeMap::new();
        for (from, to) in &self.renames {
            let having: Vec<&[String]> =
                (0..3).filter_map(|kind| position(kinds(old)[kind], from).map(|_| kinds(new)[kind])).collect();
            if having.is_empty() {
                return Err(lacks("the old policy has no event, action or guard", from, &kinds(old)));
            } else if having.iter().all(|names| position(names, to).is_none()) {
                return Err(lacks(
                    &format!(
                        "{} cannot be renamed: the new policy has no name of its kind that is spelled",
                        quoted(from)
                    ),
                    to,
                    &having,
                ));
            } else if renames.insert(from, to).is_some() || self.drops.contains(from) {
                return Err(Diagnostic::new(Kind::Migration, format!("{} is renamed or dropped twice", quoted(from)))
                    .with_help("keep one"));
            }
        }
        // An event and an action may share a name, and only one of them have the new one.
        let [mut events, actions, guards] = [0, 1, 2].map(|kind| {
            let new_name = |name: &'a String| {
                renames
                    .get(name.as_str())
                    .copied()
                    .filter(|to| position(kinds(new)[kind], to).is_some())
                    .unwrap_or(name)
            };
            kinds(old)[kind].iter().map(new_name).collect::<Vec<&str>>()
        });
        // An outcome goes with its call, and an offer with its event.
        for event in old.events().filter(|&event| !renames.contains_key(old.event_name(event))) {
            let name = match old.sender(event) {
                Sender::Call(call) => format!("{}.{}", actions[call.index()], old.own_name(event)),
                Sender::Queue(kept) => format!("{}.kept", events[kept.index()]),
                Sender::Program | Sender::Timer => continue,
            };
            events[event.index()] = new.find_event(&name).map_or(events[event.index()], |it| new.event_name(it));
        }
        let mut seen = BTreeSet::new();
        if let Some(twice) = guards.iter().find(|&guard| !seen.insert(guard)) {
            return Err(Diagnostic::new(Kind::Migration, format!("two guards would both be called {}", quoted(twice)))
                .with_help("they could answer differently, so rename only one of them"));
        }
        Ok(Translated { events, actions, guards, dropped })
    }
}

fn lacks(lead: &str, name: &str, known: &[&[String]]) -> Diagnostic {
    let help = match nearest(name, known.concat().iter().map(String::as_str)) {
        Some(meant) => format!("did you mean {}?", quoted(meant)),
        None => "write the old name first, and both as `policy show` prints them".to_owned(),
    };
    Diagnostic::new(Kind::Migration, format!("{lead} {}", quoted(name))).with_help(help)
}
