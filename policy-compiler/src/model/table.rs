//! A flat machine as a table of text, for the macro's rustdoc and for `policy-tools`.

use std::collections::BTreeMap;

use super::answers::{Answer, guard_of, holds};
use super::{ActionId, Chart, EventId, StateId};
use crate::diagnostic::text::{spelled, width};

/// What is written on the last state of a counterexample.
pub const ENDS_HERE: &str = "trace ends here";

type Row = [String; 5];

/// What a table shows of a counterexample. The default marks nothing.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// For a state and an event, the numbers of the steps that meet them, such as `1, 3`.
    pub steps: BTreeMap<(StateId, EventId), String>,
    /// The last state.
    pub end: Option<StateId>,
}

impl Chart {
    /// The transitions as aligned columns, one to a line, cut after `most` of them.
    #[doc(hidden)]
    #[must_use]
    pub fn flat_table(&self, most: usize, marks: &Marks) -> String {
        let last = if marks.end.is_none() { "" } else { "COUNTEREXAMPLE" };
        let heading = ["STATE", "EVENT", "NEXT", "PROPOSES", last].map(str::to_owned);
        aligned(heading, self.states().flat_map(|state| self.table_rows(state, marks)), most)
    }

    /// An event's name, and the answers that it needs in `state` of a rule that is a property with a condition.
    #[doc(hidden)]
    #[must_use]
    pub fn cue(&self, state: StateId, event: EventId) -> String {
        let one = |&answer: &Answer| {
            format!("{}guard({})", if holds(answer) { "" } else { "not " }, spelled(&self.guards[guard_of(answer)]))
        };
        let ways = self.cell(state, event).iter().filter(|step| step.answers != 0);
        let ways: Vec<String> = ways
            .map(|step| self.answers[step.answers].iter().map(one).collect::<Vec<String>>().join(" and "))
            .collect();
        let name = spelled(self.event_name(event));
        if ways.is_empty() { name } else { format!("{name} [{}]", ways.join(" or ")) }
    }

    fn table_rows(&self, state: StateId, marks: &Marks) -> Vec<Row> {
        let action = |action: Option<ActionId>| action.map(|action| spelled(self.action_name(action)));
        let flags =
            [(state == self.start, "start"), (self.is_accepting(state), "accepting"), (self.is_final(state), "final")];
        let mut notes: Vec<String> = flags.iter().filter(|(set, _)| *set).map(|(_, mark)| (*mark).to_owned()).collect();
        notes.extend(action(self.action_of(state)).map(|name| format!("act {name}")));
        notes.extend((marks.end == Some(state)).then(|| ENDS_HERE.to_owned()));
        let name = spelled(self.state_name(state));
        let mut heading = Some(if notes.is_empty() { name } else { format!("{name} ({})", notes.join(", ")) });

        let mut rows = Vec::new();
        for event in self.events() {
            // Where guards decide, which is in a property, all steps of a cell go to one state.
            let step = self.cell(state, event).first();
            let steps = marks.steps.get(&(state, event));
            let next = match step {
                Some(_) if self.is_ignored(event) => "(ignored)".to_owned(),
                Some(step) => spelled(self.state_name(step.target)),
                None if steps.is_some() => "(refused)".to_owned(),
                None => continue,
            };
            rows.push([
                heading.take().unwrap_or_default(),
                self.cue(state, event),
                next,
                action(step.and_then(|step| self.proposals(step).first().copied())).unwrap_or_default(),
                steps.map_or(String::new(), |steps| format!("<- step {steps}")),
            ]);
        }
        rows.extend(heading.map(|heading| [heading, String::new(), String::new(), String::new(), String::new()]));
        rows
    }
}

/// The first `most` rows in aligned columns. A column without a heading is left out.
pub fn aligned<const N: usize>(
    heading: [String; N],
    mut rows: impl Iterator<Item = [String; N]>,
    most: usize,
) -> String {
    let mut shown = vec![heading];
    while shown.len() <= most
        && let Some(row) = rows.next()
    {
        shown.push(row);
    }
    let widest = |column: usize| shown.iter().map(|row| width(&row[column])).max().unwrap_or(0);
    let columns: Vec<(usize, usize)> =
        (0..N).filter(|&at| !shown[0][at].is_empty()).map(|at| (at, widest(at))).collect();
    let mut table = String::new();
    for row in &shown {
        let padded = columns.iter().map(|&(at, wide)| row[at].clone() + &" ".repeat(wide + 2 - width(&row[at])));
        table.extend([padded.collect::<String>().trim_end(), "\n"]);
    }
    table + if rows.next().is_some() { "...\n" } else { "" }
}
