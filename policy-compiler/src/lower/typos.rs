//! Finds names that are one slip of the fingers away from another.

use std::collections::{BTreeSet, HashMap};

use super::rows::StateMentions;
use super::vocabulary::{Mentions, Vocabulary};
use crate::Lint;
use crate::chart::position;
use crate::text::{folded, quoted};
use crate::warnings::Warnings;

/// Names that share a key beyond this many are a generated family, not typos.
const MAX_PER_KEY: usize = 8;

enum Slip {
    /// Only letter case or separators differ.
    Style,
    Swap,
    /// A character was added, dropped or replaced, at this index of a name this long.
    Character {
        at: usize,
        length: usize,
    },
}

/// Numbers and one-letter words tell names apart on purpose: `wait1`, `wait2`, `door_a`, `door_b`.
fn slip(a: &str, b: &str) -> Option<Slip> {
    let (x, y) = (folded(a), folded(b));
    if x == y {
        return (x.len() > 1).then_some(Slip::Style);
    }
    let at = x.iter().zip(&y).take_while(|(x, y)| x == y).count();
    let tail = x[at..].iter().rev().zip(y[at..].iter().rev()).take_while(|(x, y)| x == y).count();
    let (one, other) = (&x[at..x.len() - tail], &y[at..y.len() - tail]);
    let [words_a, words_b] = [a, b].map(|name| name.split(['_', '-', ' ']).collect::<Vec<&str>>());
    let on_purpose = one.iter().chain(other).any(char::is_ascii_digit)
        || words_a.len() != words_b.len()
        || words_a.iter().zip(&words_b).any(|(a, b)| a != b && a.chars().count().max(b.chars().count()) < 3);
    match (one, other) {
        _ if on_purpose => None,
        ([first, second], [_, _]) if other == [*second, *first] => Some(Slip::Swap),
        ([] | [_], [] | [_]) => Some(Slip::Character { at, length: x.len().max(y.len()) }),
        _ => None,
    }
}

/// Names filed under each way to drop one character. Names a slip apart share such a key, so no
/// name is compared with all others.
struct Lookalikes<'a>(HashMap<Vec<char>, Vec<&'a str>>);

impl<'a> Lookalikes<'a> {
    fn of(names: impl Iterator<Item = &'a str>) -> Self {
        let mut filed: HashMap<Vec<char>, Vec<&str>> = HashMap::new();
        for name in names {
            for key in keys(name) {
                let names = filed.entry(key).or_default();
                if names.len() < MAX_PER_KEY {
                    names.push(name);
                }
            }
        }
        Self(filed)
    }

    fn find(&self, name: &str, counts: impl Fn(&str, Slip) -> bool) -> Option<&'a str> {
        let mut candidates = keys(name).into_iter().filter_map(|key| self.0.get(&key)).flatten().copied();
        candidates.find(|&other| other != name && slip(name, other).is_some_and(|slip| counts(other, slip)))
    }
}

fn keys(name: &str) -> Vec<Vec<char>> {
    let whole = folded(name);
    let dropped = (0..whole.len()).filter(|&at| !whole[at].is_ascii_digit());
    let mut keys: Vec<Vec<char>> = dropped.map(|at| [&whole[..at], &whole[at + 1..]].concat()).collect();
    keys.push(whole);
    keys
}

pub(super) fn misspelled_states(mentions: &StateMentions<'_>, warnings: &mut Warnings<'_>) {
    let mut lookalikes = None;
    for names in mentions.values() {
        let [name] = names[..] else { continue };
        let lookalikes = lookalikes.get_or_insert_with(|| Lookalikes::of(mentions.keys().copied()));
        // Of two that are each named once, only the later is reported.
        let counts =
            |other: &str, _: Slip| mentions[other].len() > 1 || mentions[other][0].span.start < name.span.start;
        if let Some(other) = lookalikes.find(&name.text, counts) {
            warnings.add(
                Lint::MisspelledState,
                &format!("state {} is named only once", quoted(&name.text)),
                |warning| warning.at(name.span.clone()).with_help(format!("did you mean {}?", quoted(other))),
            );
        }
    }
}

/// A typo in a `refuse` row or a rule guards a new event, and leaves the one that was meant open.
pub(super) fn misspelled_events(bodies: &[Mentions<'_>], vocabulary: &Vocabulary, warnings: &mut Warnings<'_>) {
    let mut counts = vec![0_usize; vocabulary.events.len()];
    for (name, _) in bodies.iter().flat_map(|body| &body.events) {
        counts[vocabulary.event(name).index()] += 1;
    }
    let mut lookalikes = None;
    let mut reported: BTreeSet<&str> = BTreeSet::new();
    for body in bodies.iter().rev() {
        let own: BTreeSet<&str> = body.events.iter().map(|(name, _)| name.text.as_str()).collect();
        for &(name, refused) in &body.events {
            if counts[vocabulary.event(name).index()] > 1 || !(refused || bodies.len() > 1) {
                continue;
            }
            let lookalikes =
                lookalikes.get_or_insert_with(|| Lookalikes::of(vocabulary.events.iter().map(String::as_str)));
            // Short words and first letters differ on purpose: `ping` and `pong`, `get_x` and `set_x`.
            let found = lookalikes.find(&name.text, |other, slip| {
                !matches!(slip, Slip::Character { at, length } if at == 0 || length < 5)
                    && (refused || !own.contains(other))
                    && !reported.contains(other)
            });
            let Some(other) = found.and_then(|other| position(&vocabulary.events, other)) else { continue };
            reported.insert(&name.text);
            let meant = quoted(&vocabulary.events[other]);
            let message =
                format!("the event {} is named only here, so this does not guard {meant}", quoted(&name.text));
            warnings.add(Lint::MisspelledEvent, &message, |warning| {
                warning
                    .at(name.span.clone())
                    .labelled(vocabulary.event_spans[other].clone(), "the other spelling")
                    .with_help(format!("did you mean {meant}? Spell the event the same way everywhere"))
            });
        }
    }
}
