//! Builds a tree from either parser's events, and refuses what no manifest may hold.

use std::ops::Range;

use policy_compiler::Diagnostic;

use super::number::{THRESHOLD, settle_threshold};
use super::refusal::{self, forbidden_character, is_forbidden, refusal};
use super::{MAX_DEPTH, MAX_MAPPINGS, Map, Value, nfc};

pub(super) enum Event {
    /// A key or a value.
    Scalar(Value),
    StartMap,
    StartList,
    End,
}

/// A mapping or list that has not ended yet.
enum Open {
    Map { entries: Map, pending_key: Option<String> },
    List(Vec<Value>),
}

/// A tree under construction. A parser's `Span` goes through `locate` only for an error, because
/// finding its bytes may take a pass over the text.
pub(super) struct Tree<Span, Locate> {
    locate: Locate,
    open: Vec<Open>,
    root: Option<Map>,
    /// The value of the root's `threshold`, which cannot be judged before `version` is known.
    threshold: Option<Span>,
    mappings: usize,
}

impl<Span: Copy, Locate: Fn(Span) -> Range<usize>> Tree<Span, Locate> {
    pub(super) fn new(locate: Locate) -> Self {
        Self { locate, open: Vec::new(), root: None, threshold: None, mappings: 0 }
    }

    pub(super) fn expects_key(&self) -> bool {
        matches!(self.open.last(), Some(Open::Map { pending_key: None, .. }))
    }

    /// Takes the next event, or gives a place to the reader's reason for having none.
    pub(super) fn push(&mut self, event: Result<Event, Diagnostic>, span: Span) -> Result<(), Diagnostic> {
        if matches!(&self.open[..], [Open::Map { pending_key: Some(key), .. }] if key == THRESHOLD) {
            self.threshold = Some(span);
        }
        event.and_then(|event| self.apply(event)).map_err(|broken| broken.at((self.locate)(span)))
    }

    pub(super) fn finish(self) -> Result<Map, Diagnostic> {
        let mut root = self.root.ok_or_else(refusal::empty)?;
        settle_threshold(&mut root).map_err(|broken| broken.at(self.threshold.map_or(0..0, self.locate)))?;
        Ok(root)
    }

    fn apply(&mut self, event: Event) -> Result<(), Diagnostic> {
        match (event, self.open.last()) {
            (Event::Scalar(Value::String(text)), _) => {
                check_string(&text)?;
                self.add(Value::String(text))
            }
            (Event::Scalar(value), _) => self.add(value),
            (Event::End, _) => match self.open.pop() {
                Some(Open::Map { entries, .. }) => self.add(Value::Map(entries)),
                Some(Open::List(items)) => self.add(Value::List(items)),
                None => Ok(()),
            },
            (_, Some(Open::Map { pending_key: None, .. })) => Err(key_is_not_a_string()),
            (Event::StartList, None) => Err(refusal::root_is_not_a_mapping()),
            (Event::StartList, Some(Open::List(_))) => Err(refusal::list_in_list()),
            (Event::StartList, _) => self.start(Open::List(Vec::new())),
            (Event::StartMap, _) => self.start(Open::Map { entries: Map::new(), pending_key: None }),
        }
    }

    fn start(&mut self, container: Open) -> Result<(), Diagnostic> {
        if self.open.len() == MAX_DEPTH {
            return Err(refusal::too_deep());
        }
        self.open.push(container);
        Ok(())
    }

    /// Puts a finished key or value into the innermost container.
    fn add(&mut self, value: Value) -> Result<(), Diagnostic> {
        self.mappings += usize::from(matches!(&value, Value::Map(entries) if !entries.is_empty()));
        if self.mappings > MAX_MAPPINGS {
            return Err(refusal::too_many_mappings());
        }
        match (self.open.last_mut(), value) {
            (None, Value::Map(root)) => self.root = Some(root),
            (None, Value::String(text)) if text.contains(':') => {
                return Err(refusal(
                    "the root is read as one string, not as a mapping",
                    "put an ordinary space after each key's colon; a no-break space does not count",
                ));
            }
            (None, _) => return Err(refusal::root_is_not_a_mapping()),
            (Some(Open::List(items)), item) => items.push(item),
            (Some(Open::Map { entries, pending_key }), value) => match (pending_key.take(), value) {
                (Some(key), value) => drop(entries.insert(key, value)),
                (None, Value::String(key)) if entries.contains_key(&key) => return Err(refusal::duplicate_key(&key)),
                (None, Value::String(key)) => *pending_key = Some(key),
                (None, _) => return Err(key_is_not_a_string()),
            },
        }
        Ok(())
    }
}

fn check_string(text: &str) -> Result<(), Diagnostic> {
    match text.chars().find(|&c| is_forbidden(c)) {
        Some(c) => Err(forbidden_character(c)),
        None => nfc::check_string(text),
    }
}

fn key_is_not_a_string() -> Diagnostic {
    refusal("a key must be a string", "put the key in quotes")
}
