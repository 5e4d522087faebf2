//! Lock format 3: a system, as its events and its rules. A rule is a property's text, or a lock file of its own.

use std::collections::BTreeSet;

use super::names::{escape, read_name};
use super::{MAX_MANIFEST_BYTES, SYSTEM_FORMAT, foreign_line, invalid, same_text, unquoted};
use crate::chart::system::{Member, System};
use crate::chart::{Chart, position};
use crate::diagnostic::Diagnostic;
use crate::lower::lower;
use crate::prml::render_string;
use crate::resolve::read::read_locked;
use crate::settings::limits::{MAX_NAMES, MAX_SYSTEM_RULES};
use crate::settings::{Budget, Options};

const INDENT: &str = "    ";

pub(super) fn manifest(chart: &Chart, system: &System) -> String {
    let list = |key: &str, only_ignored: bool| {
        let events = chart.events().filter(|&event| !only_ignored || chart.is_ignored(event));
        let items: String =
            events.map(|event| ["- ", &render_string(&escape(chart.event_name(event))), "\n"].concat()).collect();
        if items.is_empty() { format!("{key}: []\n") } else { format!("{key}:\n{items}") }
    };
    let mut text = format!("{}format: {SYSTEM_FORMAT}\n{}rules:\n", list("events", false), list("ignored", true));
    // Only the order of the rules that propose actions means anything.
    let mut members = system.sorted_members();
    members.retain(|member| !member.proposes());
    members.extend(system.members.iter().filter(|member| member.proposes()));
    for member in members {
        text.extend(["- ", &render_string(&escape(&member.name)), ":\n"]);
        let body = member
            .property
            .as_ref()
            .map_or_else(|| member.chart.manifest(), |it| format!("property: {}\n", render_string(&it.text)));
        for line in body.split_inclusive('\n') {
            text.extend([INDENT, line]);
        }
        if text.len() > MAX_MANIFEST_BYTES {
            break;
        }
    }
    text
}

pub(super) fn read(text: &str) -> Result<Chart, Diagnostic> {
    let (head, rules) = text.split_once("\nrules:\n").ok_or_else(|| foreign_line(0))?;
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

    let mut members = Vec::new();
    let mut lines = rules.split_inclusive('\n').peekable();
    let budget = &mut Budget::for_compiling();
    while let Some(line) = lines.next() {
        let name = line.strip_prefix("- ").and_then(|line| read_name(line.strip_suffix(":\n")?));
        let name = name.filter(|_| members.len() < MAX_SYSTEM_RULES).ok_or_else(misfit)?;
        let body: String = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(INDENT)))
            .map(|line| &line[INDENT.len()..])
            .collect();
        members.push(
            member(name, &body, budget)
                .map_err(|error| invalid("one of its rules cannot be read").with_note(error.message()))?,
        );
    }
    let all = |names: fn(&Chart) -> &[String]| {
        members.iter().flat_map(|it| names(&it.chart)).cloned().collect::<BTreeSet<String>>()
    };
    let received = all(|it| &it.events);
    let actions = all(|it| &it.actions);
    let guards = all(|it| &it.guards);
    let is_known = |name: &String| position(&events, name).is_some() && !ignored.contains(name);
    let names: BTreeSet<&str> = members.iter().map(|member| member.name.as_str()).collect();
    if members.is_empty()
        || names.len() < members.len()
        || !received.iter().all(is_known)
        || actions.len().max(guards.len()) > MAX_NAMES
    {
        return Err(misfit());
    }
    let is_ignored = events.iter().map(|event| ignored.contains(event)).collect();
    let mut chart = Chart::empty(events, is_ignored, actions.into_iter().collect());
    chart.guards = guards.into_iter().collect();
    let chart = chart.into_system(members);
    same_text(text, &chart.manifest()).map(|()| chart)
}

fn member(name: String, body: &str, budget: &mut Budget) -> Result<Member, Diagnostic> {
    let Some(text) = body.strip_prefix("property: ") else {
        return Ok(Member::new(name, None, super::read::machine(body)?, None));
    };
    let policy = read_locked(&format!("system {{ rule r {{ {}\n}} }}", unquoted(text.trim_end_matches('\n'))), budget)?;
    let chart = lower(&policy, &Options::default(), &mut Budget::for_compiling())?.chart;
    let own = chart.system().and_then(|system| system.members.first()).ok_or_else(|| foreign_line(0))?;
    Ok(Member::new(name, None, own.chart.clone(), own.property.clone()))
}
