//! Parses the lines that say what proofs may assume of timers: `latency` and `duration`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::cursor::syntax_error;
use super::{Parse, Parser};
use crate::diagnostic::text::{nearest, quoted};
use crate::diagnostic::{Diagnostic, Kind};
use crate::syntax::name::Span;
use crate::syntax::statechart::{Delay, Leeway};

/// Those lines so far, each with its place.
#[derive(Default)]
pub(super) struct TimingLines {
    latency: Option<(Duration, Span)>,
    ranges: BTreeMap<String, (RangeInclusive<Duration>, Span)>,
    /// The named durations that timers have.
    used: Vec<String>,
}

impl TimingLines {
    /// What they say of a timer.
    pub(super) fn leeway(&mut self, delay: &Delay) -> Leeway {
        let mut leeway = Leeway { range: None, latency: self.latency.as_ref().map(|&(latency, _)| latency) };
        if let Delay::Named(name) = delay {
            leeway.range = self.ranges.get(name).map(|(range, _)| range.clone());
            self.used.push(name.clone());
        }
        leeway
    }

    /// The error for a range that no timer has.
    pub(super) fn stray_range(&mut self) -> Option<Diagnostic> {
        self.used.sort();
        let (name, (_, place)) = self.ranges.iter().find(|(name, _)| self.used.binary_search(name).is_err())?;
        let help = match nearest(name, self.used.iter().map(String::as_str)) {
            Some(meant) => format!("did you mean {}?", quoted(meant)),
            None => format!("remove this line, or start a timer with `after {name}`"),
        };
        let message = format!("no timer has the duration {}", quoted(name));
        Some(Diagnostic::new(Kind::Name, message).at(place.clone()).with_help(help))
    }
}

impl Parser<'_> {
    /// Takes `latency` if its line is next. It is not reserved, so it may also be a fragment that is the body.
    pub(super) fn at_latency(&mut self) -> bool {
        let next = self.cursor.peek(1);
        (next.is_number() || matches!(next.text, ":" | "=") || next.is_word() && next.text != "assert")
            && self.cursor.eat("latency")
    }

    /// The line after its `latency`.
    pub(super) fn latency(&mut self) -> Parse {
        let start = self.cursor.previous_span().start;
        if !self.cursor.token.is_number() && self.next_constant().is_none() {
            return Err(self
                .cursor
                .missing("a duration")
                .with_help("write a literal or a constant, as in `latency 5ms`"));
        }
        let latency = (self.duration()?, self.cursor.since(start));
        let Some((_, first)) = self.timing.latency.replace(latency) else { return Ok(()) };
        Err(syntax_error(self.cursor.since(start), "the policy has two `latency` lines", "keep one")
            .labelled(first, "the other"))
    }

    /// The line after its `duration`.
    pub(super) fn duration_range(&mut self) -> Parse {
        let help = "write the name and its range, as in `duration backoff: 1s..=64s`; one length is a `const`";
        if self.next_constant().is_some() {
            let message = format!("{} is a constant, and so has one length", quoted(self.cursor.word));
            return Err(syntax_error(self.cursor.span(), message, "remove this line, or the `const`"));
        }
        let name = self.cursor.name()?;
        self.cursor.expect_with_help(":", help)?;
        let start = self.cursor.start();
        let least = self.duration()?;
        self.cursor.expect_with_help("..=", help)?;
        let most = self.duration()?;
        if most < least || most.is_zero() {
            let message = if most < least { "this range is empty" } else { "this range has no length above zero" };
            return Err(syntax_error(
                self.cursor.since(start),
                message,
                "put the shortest length first, and the longest last",
            ));
        }
        let Some((_, first)) = self.timing.ranges.insert(name.text.clone(), (least..=most, name.span.clone())) else {
            return Ok(());
        };
        Err(Diagnostic::new(Kind::Name, format!("the duration {} has two ranges", quoted(&name.text)))
            .at(name.span)
            .labelled(first, "the other")
            .with_help("keep one"))
    }

    /// The `within D` of a property, if one is next.
    pub(super) fn window(&mut self) -> Parse<Option<Duration>> {
        if !self.cursor.eat("within") {
            return Ok(None);
        } else if self.rule.is_some() {
            self.needs_a_gate(self.cursor.previous_span());
        }
        if self.cursor.token.is_word() && self.next_constant().is_none() {
            return Err(self
                .cursor
                .missing("a duration")
                .with_help("write a literal or a constant, as in `within 100ms`"));
        }
        self.duration().map(Some)
    }
}
