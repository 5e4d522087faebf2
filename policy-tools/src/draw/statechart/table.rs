//! A statechart as a table: its states as they nest, and a line for each branch.

use policy_compiler::outline::{Line, LineKind, NodeKind};
use policy_compiler::table::{ENDS_HERE, aligned};

use super::marked::Marked;

type Row = [String; 6];

impl Marked<'_> {
    pub(crate) fn table(&self) -> String {
        let rows = (0..self.nodes.len()).flat_map(|state| self.table_rows(state));
        let table = aligned(self.heading(), rows, usize::MAX);
        if self.preface.is_empty() { table } else { self.preface.join("\n") + "\n\n" + &table }
    }

    fn heading(&self) -> Row {
        let last = if self.ends.is_empty() { "" } else { "COUNTEREXAMPLE" };
        let has_conditions = self.nodes.iter().flat_map(|node| &node.lines).any(|line| !line.condition.is_empty());
        ["STATE", "EVENT", if has_conditions { "IF" } else { "" }, "NEXT", "EFFECTS", last].map(str::to_owned)
    }

    fn table_rows(&self, state: usize) -> Vec<Row> {
        let shown = self.nodes[state].lines.iter().filter(|line| !self.is_plain_start(state, line));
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
        let is_child = |target: usize| self.nodes[state].inner.contains(&target);
        line.kind == LineKind::Start && line.effects.is_empty() && matches!(line.targets[..], [it] if is_child(it))
    }

    fn state_cell(&self, state: usize) -> String {
        let node = &self.nodes[state];
        let kind = match node.kind {
            NodeKind::State => None,
            NodeKind::Parallel => Some("parallel"),
            NodeKind::Final => Some("final"),
            NodeKind::History { deep } => Some(if deep { "deep history" } else { "history" }),
        };
        let starts_here = |line: &Line| line.kind == LineKind::Start && line.targets == [state];
        let start = self.parent(state).lines.iter().any(starts_here).then_some("start");
        let marks: Vec<&str> =
            [start, kind, self.ends.contains(&state).then_some(ENDS_HERE)].into_iter().flatten().collect();
        let name = "  ".repeat(node.ancestors.len().saturating_sub(1)) + &self.name(state);
        if marks.is_empty() { name } else { format!("{name} ({})", marks.join(", ")) }
    }

    fn table_row(&self, state: usize, line: &Line) -> Row {
        let event = match line.kind {
            LineKind::Entry => "(entry)",
            LineKind::Exit => "(exit)",
            LineKind::Start if matches!(self.nodes[state].kind, NodeKind::History { .. }) => "(default)",
            LineKind::Start => "(start)",
            _ => &line.trigger,
        };
        let targets = line.targets.iter().map(|&target| self.name(target)).collect::<Vec<String>>().join(", ");
        let next = match line.kind {
            LineKind::Refuse(_) | LineKind::Refused => "(refused)".to_owned(),
            LineKind::Defer(_) => "(kept)".to_owned(),
            LineKind::Branch(_) if targets.is_empty() => "(stays)".to_owned(),
            _ if line.within => format!("within {targets}"),
            _ => targets,
        };
        let steps = self.steps(state, line).map_or(String::new(), |steps| format!("<- {steps}"));
        [String::new(), event.to_owned(), line.condition.clone(), next, line.effects.join(", "), steps]
    }
}
