//! Rustdoc for generated items. Users' text goes into code spans and blocks, or is escaped, so that
//! it makes no link, HTML or doctest.

use policy_compiler::text::{printable, spelled};
use policy_compiler::{Chart, Compiled, Source, StateId, Traces};

const MOST_LINES: usize = 200;
const MOST_LINE_CHARS: usize = 400;
const MOST_TRACE_EVENTS: usize = 12;

/// A name as a code span.
pub(crate) fn code(name: &str) -> String {
    let name = spelled(name);
    let ticks = ticks_around(&name, 1);
    format!("{ticks}{name}{ticks}")
}

/// A `///` comment. It keeps its paragraphs, lists and code spans, and the rest is plain text.
pub(crate) fn prose(comment: &str) -> String {
    let line = |line: &str| {
        // Four spaces could begin a doctest.
        let line = printable(&line.split_whitespace().collect::<Vec<&str>>().join(" "));
        let parts: Vec<&str> = line.split('`').collect();
        if parts.len().is_multiple_of(2) || line.contains("``") {
            return escaped(&line);
        }
        let part = |(at, part): (usize, &str)| if at % 2 == 0 { escaped(part) } else { format!("`{part}`") };
        parts.into_iter().enumerate().map(part).collect()
    };
    comment.trim().lines().map(line).collect::<Vec<String>>().join("\n")
}

fn escaped(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        out.extend("\\`*_[]<>#&~|=".contains(c).then_some('\\'));
        out.push(c);
    }
    // rustdoc warns of an address that is no link.
    out.replace("://", "\\://")
}

/// More backticks than any run of them in `text`.
fn ticks_around(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// Text as a code block that is no doctest, cut when long.
pub(crate) fn block(text: &str) -> String {
    let mut lines = text.trim_matches('\n').lines();
    let show = |line: &str| {
        let shown: String = line.chars().take(MOST_LINE_CHARS).collect();
        printable(&shown.replace('\t', "    ")) + if shown.len() < line.len() { "...\n" } else { "\n" }
    };
    let mut body: String = lines.by_ref().take(MOST_LINES).map(show).collect();
    body.extend(lines.next().map(|_| "...\n"));
    let fence = ticks_around(&body, 3);
    format!("{fence}text\n{body}{fence}")
}

pub(crate) fn machine(source: &Source, compiled: &Compiled, chart: &Chart) -> String {
    let table = chart.flat_table(MOST_LINES, &policy_compiler::table::Marks::default());
    format!("{}\n\n# Transitions\n\n{}", overview(source, compiled), block(&table))
}

pub(crate) fn overview(source: &Source, compiled: &Compiled) -> String {
    format!("One run of this policy.\n\n{}{}", block(source.text()), proved(compiled))
}

pub(crate) fn gate(source: &Source, compiled: &Compiled) -> String {
    let summary = "Permits or refuses calls by this policy. `S` is its slots, such as `[Slot; 100]` or `Vec<Slot>`.";
    format!("{summary}\n\n{}{}", block(source.text()), proved(compiled))
}

pub(crate) fn certificate(compiled: &Compiled) -> String {
    format!("What the build measured and proved: {}.{}", compiled.certificate, proved(compiled))
}

fn proved(compiled: &Compiled) -> String {
    let certificate = &compiled.certificate;
    let entry = |(text, whole): (&String, String)| {
        let caveat = &whole[text.len()..];
        // A long line is cut, and the proof would then look plain.
        if caveat.is_empty() || whole.chars().count() <= MOST_LINE_CHARS { whole } else { format!("{text}\n {caveat}") }
    };
    let entries: Vec<String> = certificate.assertions.iter().zip(certificate.proved()).map(entry).collect();
    if entries.is_empty() { String::new() } else { format!("\n\n# Proved\n\n{}", block(&entries.join("\n"))) }
}

/// What follows a state's name: its action, its flags, and the shortest way to it.
pub(crate) fn state(chart: &Chart, traces: &Traces, state: StateId) -> String {
    let (length, tail) = traces.tail(state, MOST_TRACE_EVENTS);
    let events = tail.iter().map(|&event| code(chart.event_name(event))).collect::<Vec<String>>().join(", ");
    let way = match length {
        0 => " The machine starts here.".to_owned(),
        _ if length == tail.len() => format!(" Shortest trace: {events}."),
        _ => format!(" Shortest trace, of {length} events: ..., {events}."),
    };
    let action =
        chart.action_of(state).map_or(String::new(), |it| format!(" Its action is {}.", code(chart.action_name(it))));
    let accepting = if chart.is_accepting(state) { " It is accepting." } else { "" };
    format!("{action}{accepting}{way}")
}

#[cfg(test)]
mod tests {
    use policy_compiler::{Options, compile};

    use super::*;

    #[test]
    fn a_caveat_outlasts_the_cut_of_a_long_assertion() {
        for repeats in [0, 100] {
            let goal = "in(q) | ".repeat(repeats) + "in(q)";
            let text = format!(
                "statechart {{ state p {{ on a if guard(g) goto q }} state q }} assert always reachable {goal}"
            );
            let doc = certificate(&compile(&Source::new(&text), &Options::default()).unwrap());
            assert!(doc.contains(" (for some answers of the guards)\n"), "{doc}");
        }
    }
}
