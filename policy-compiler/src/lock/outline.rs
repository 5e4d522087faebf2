//! Takes a lock file apart, line by line, in the one order that the writer has.
//!
//! A file past a limit is refused where it passes it, and never becomes a tree many times its size.

use crate::settings::limits::{MAX_CELLS, MAX_NAMES};

/// A lock file with its names as they are spelled there.
pub(super) struct Outline<'a> {
    pub(super) events: Vec<&'a str>,
    pub(super) start: &'a str,
    pub(super) authored: bool,
    pub(super) states: Vec<StateEntry<'a>>,
}

pub(super) struct StateEntry<'a> {
    pub(super) name: &'a str,
    pub(super) accepting: bool,
    pub(super) action: Option<&'a str>,
    pub(super) transitions: Vec<Transition<'a>>,
}

pub(super) struct Transition<'a> {
    pub(super) event: &'a str,
    pub(super) action: Option<&'a str>,
    pub(super) target: &'a str,
}

/// `Err` is the offset of a line that no lock file has there.
pub(super) fn outline(text: &str) -> Result<Outline<'_>, usize> {
    let mut lines = Lines { rest: text, tried: text };
    lines.outline().ok_or(text.len() - lines.tried.len())
}

struct Lines<'a> {
    rest: &'a str,
    /// The text from the line that was last looked at.
    tried: &'a str,
}

impl<'a> Lines<'a> {
    /// What follows `prefix` on the next line, which is taken only if it starts so.
    fn take(&mut self, prefix: &str) -> Option<&'a str> {
        self.tried = self.rest;
        let (line, rest) = self.rest.strip_prefix(prefix)?.split_once('\n')?;
        self.rest = rest;
        Some(line)
    }

    fn outline(&mut self) -> Option<Outline<'a>> {
        self.take("events:")?;
        let mut events = Vec::new();
        while let Some(event) = self.take("- ") {
            (events.len() < MAX_NAMES).then(|| events.push(event))?;
        }
        self.take("format: ").filter(|&format| format == super::FORMAT)?;
        let start = self.take("start: ")?;
        let authored = self.take("state_names: ")? == "authored";
        self.take("states:")?;
        let max_states = (MAX_CELLS / events.len().max(1)).min(u16::MAX.into());
        let mut states = Vec::new();
        while !self.rest.is_empty() {
            let name = self.take("- ")?.strip_suffix(':').filter(|_| states.len() < max_states)?;
            states.push(self.state(name, events.len())?);
        }
        Some(Outline { events, start, authored, states })
    }

    fn state(&mut self, name: &'a str, events: usize) -> Option<StateEntry<'a>> {
        let accepting = self.take("    accepting: ")? == "true";
        let action = self.take("    action: ");
        self.take("    transitions:")?;
        let mut transitions = Vec::new();
        while let Some(line) = self.take("      ") {
            if transitions.len() == events {
                return None;
            }
            // A name that ends in a colon is quoted, so this colon is a key's.
            transitions.push(if let Some(event) = line.strip_suffix(':') {
                let action = Some(self.take("        action: ")?);
                Transition { event, action, target: self.take("        goto: ")? }
            } else {
                let (event, target) = key_and_value(line)?;
                Transition { event, action: None, target }
            });
        }
        Some(StateEntry { name, accepting, action, transitions })
    }
}

/// Splits at the first `: ` outside quotes. A quote inside a quoted key is doubled.
pub(super) fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let bytes = line.as_bytes();
    let mut inside = false;
    let mut at = 0;
    while at + 1 < bytes.len() {
        if bytes[at] == b':' && bytes[at + 1] == b' ' && !inside {
            return Some((&line[..at], &line[at + 2..]));
        }
        inside ^= bytes[at] == b'\'' && bytes[0] == b'\'';
        at += 1;
    }
    None
}
