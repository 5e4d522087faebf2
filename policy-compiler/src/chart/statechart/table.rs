//! A statechart as a table: its states as they nest, and a line for each branch.

use super::outline::{Line, LineKind, Outline};
use crate::chart::route::ENDS_HERE;
use crate::syntax::statechart::NodeKind;

type Row = [String; 6];

impl Outline<'_> {
    pub(crate) fn heading(&self) -> Row {
        let last = if self.ends.is_empty() { "" } else { "COUNTEREXAMPLE" };
        let has_conditions = self.lines.iter().flatten().any(|line| !line.condition.is_empty());
        ["STATE", "EVENT", if has_conditions { "IF" } else { "" }, "NEXT", "EFFECTS", last].map(str::to_owned)
    }

    pub(crate) fn table_rows(&self, state: usize) -> Vec<Row> {
        let shown = self.lines[state].iter().filter(|line| !self.is_plain_start(state, line));
        let mut rows: Vec<Row> = shown.map(|line| self.table_row(state, line)).collect();
        if rows.is_empty() && state > 0 {
            rows.push(Row::default());
        }
        if let Some(first) = rows.first_mut() {
            first[0] = self.state_cell(state);
        }
        rows
    }

    /// Such a start needs no line, for the child has a mark.
    fn is_plain_start(&self, state: usize, line: &Line) -> bool {
        let is_child = |target: usize| self.model.nodes[target].parent == state;
        line.kind == LineKind::Start && line.effects.is_empty() && matches!(line.targets[..], [it] if is_child(it))
    }

    fn state_cell(&self, state: usize) -> String {
        let node = &self.model.nodes[state];
        let kind = match node.kind {
            NodeKind::State => None,
            NodeKind::Parallel => Some("parallel"),
            NodeKind::Final => Some("final"),
            NodeKind::History { deep } => Some(if deep { "deep history" } else { "history" }),
        };
        let start = (self.model.nodes[node.parent].start.targets == [state]).then_some("start");
        let marks: Vec<&str> =
            [start, kind, self.ends.contains(&state).then_some(ENDS_HERE)].into_iter().flatten().collect();
        let name = "  ".repeat(self.model.ancestors(state).count().saturating_sub(1)) + &self.name(state);
        if marks.is_empty() { name } else { format!("{name} ({})", marks.join(", ")) }
    }

    fn table_row(&self, state: usize, line: &Line) -> Row {
        let event = match line.kind {
            LineKind::Entry => "(entry)",
            LineKind::Exit => "(exit)",
            LineKind::Start if self.model.nodes[state].is_history() => "(default)",
            LineKind::Start => "(start)",
            _ => &line.trigger,
        };
        let targets = line.targets.iter().map(|&target| self.name(target)).collect::<Vec<String>>().join(", ");
        let next = match line.kind {
            LineKind::Refuse | LineKind::Refused => "(refused)".to_owned(),
            LineKind::Branch(_) if targets.is_empty() => "(stays)".to_owned(),
            _ if line.within => format!("within {targets}"),
            _ => targets,
        };
        let steps = line.steps.as_ref().map_or(String::new(), |steps| format!("<- {steps}"));
        [String::new(), event.to_owned(), line.condition.clone(), next, line.effects.join(", "), steps]
    }
}
