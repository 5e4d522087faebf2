//! Lock format 3: a system, as its events and its rules. A rule is a property's text, or a lock file of its own.

use std::collections::BTreeSet;

use super::names::{escape, read_name};
use super::{MAX_MANIFEST_BYTES, SYSTEM_FORMAT, foreign_line, invalid, same_text, unquoted};
use crate::diagnostic::Diagnostic;
use crate::lower::lower;
use crate::model::position;
use crate::model::rules::{Rule, RuleSet};
use crate::prml::render_string;
use crate::resolve::read::read_locked;
use crate::settings::limits::{MAX_NAMES, MAX_SYSTEM_RULES};
use crate::settings::{Budget, Options};

const INDENT: &str = "    ";

pub(super) fn manifest(system: &RuleSet) -> String {
    let list = |key: &str, only_ignored: bool| {
        let events = system.events().filter(|&event| !only_ignored || system.is_ignored(event));
        let items: String =
            events.map(|event| ["- ", &render_string(&escape(system.event_name(event))), "\n"].concat()).collect();
        if items.is_empty() { format!("{key}: []\n") } else { format!("{key}:\n{items}") }
    };
    let mut text = format!("{}format: {SYSTEM_FORMAT}\n{}rules:\n", list("events", false), list("ignored", true));
    // Only the order of the rules that propose actions means anything.
    let mut rules = system.sorted_rules();
    rules.retain(|rule| !rule.proposes());
    rules.extend(system.rules.iter().filter(|rule| rule.proposes()));
    for rule in rules {
        text.extend(["- ", &render_string(&escape(&rule.name)), ":\n"]);
        let body = rule.property.as_ref().map_or_else(
            || super::write::manifest(&rule.chart),
            |it| format!("property: {}\n", render_string(&it.text)),
        );
        for line in body.split_inclusive('\n') {
            text.extend([INDENT, line]);
        }
        if text.len() > MAX_MANIFEST_BYTES {
            break;
        }
    }
    text
}

pub(super) fn read(text: &str) -> Result<RuleSet, Diagnostic> {
    let (head, listed) = text.split_once("\nrules:\n").ok_or_else(|| foreign_line(0))?;
    let (events, ignored) = head.split_once("\nignored:").ok_or_else(|| foreign_line(0))?;
    let misfit = || invalid("its events and rules do not fit together");
    let [events, ignored] = [events, ignored].map(|list| {
        let names = list.lines().filter_map(|line| line.strip_prefix("- ")).take(MAX_NAMES + 1);
        names
            .map(read_name)
            .collect::<Option<BTreeSet<String>>>()
            .filter(|names| names.len() <= MAX_NAMES)
            .ok_or_else(misfit)
    });
    let events: Vec<String> = events?.into_iter().collect();
    let ignored = ignored?;

    let mut rules = Vec::new();
    let mut lines = listed.split_inclusive('\n').peekable();
    let budget = &mut Budget::for_compiling();
    while let Some(line) = lines.next() {
        let name = line.strip_prefix("- ").and_then(|line| read_name(line.strip_suffix(":\n")?));
        let name = name.filter(|_| rules.len() < MAX_SYSTEM_RULES).ok_or_else(misfit)?;
        let body: String = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(INDENT)))
            .map(|line| &line[INDENT.len()..])
            .collect();
        rules.push(
            read_rule(name, &body, budget)
                .map_err(|error| invalid("one of its rules cannot be read").with_note(error.message()))?,
        );
    }
    let is_known = |name: &String| position(&events, name).is_some() && !ignored.contains(name);
    let names: BTreeSet<&str> = rules.iter().map(|rule| rule.name.as_str()).collect();
    if rules.is_empty() || names.len() < rules.len() || !rules.iter().flat_map(|it| &it.chart.events).all(is_known) {
        return Err(misfit());
    }
    let is_ignored = events.iter().map(|event| ignored.contains(event)).collect();
    let system = RuleSet::with_events(events, is_ignored, rules);
    if system.actions.len().max(system.guards.len()) > MAX_NAMES {
        return Err(misfit());
    }
    same_text(text, &manifest(&system)).map(|()| system)
}

fn read_rule(name: String, body: &str, budget: &mut Budget) -> Result<Rule, Diagnostic> {
    let Some(text) = body.strip_prefix("property: ") else {
        return Ok(Rule::new(name, None, super::read::chart(body)?, None));
    };
    let policy = read_locked(&format!("system {{ rule r {{ {}\n}} }}", unquoted(text.trim_end_matches('\n'))), budget)?;
    let model = lower(&policy, &Options::default(), &mut Budget::for_compiling())?.model;
    let mut rule = model.rules().first().ok_or_else(|| foreign_line(0))?.clone();
    rule.name = name;
    Ok(rule)
}
