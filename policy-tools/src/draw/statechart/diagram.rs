//! A statechart's picture in the languages of Graphviz and Mermaid.

use policy_compiler::outline::NodeKind;

use super::picture::{End, Picture};
use crate::draw::markup::{DOT_MARK, MERMAID_MARK, dot_arrow_label, dot_label, mermaid_label};

impl Picture {
    pub(crate) fn dot(&self) -> String {
        let mut lines = ["digraph policy {", "  node [shape=box, style=rounded];", "  start [shape=point];"]
            .map(str::to_owned)
            .to_vec();
        if !self.legend.is_empty() {
            lines.push(format!("  legend [shape=plaintext, label=\"{}\"];", dot_label(&self.legend)));
        }
        self.add_dot(0, "  ", &mut lines);
        for arrow in &self.arrows {
            let mut attributes = Vec::new();
            attributes
                .extend((!arrow.label.is_empty()).then(|| format!("label=\"{}\"", dot_arrow_label(&arrow.label))));
            attributes.extend(arrow.is_marked.then(|| DOT_MARK.to_owned()));
            let [from, to] = arrow.ends.map(End::id);
            let attributes =
                if attributes.is_empty() { String::new() } else { format!(" [{}]", attributes.join(", ")) };
            lines.push(format!("  {from} -> {to}{attributes};"));
        }
        lines.join("\n") + "\n}\n"
    }

    fn add_dot(&self, state: usize, indent: &str, lines: &mut Vec<String>) {
        let shape = &self.shapes[state];
        if !shape.label.is_empty() {
            let look = match shape.kind {
                _ if self.is_frame(state) => ", style=filled, fillcolor=gray92, color=gray92",
                NodeKind::Final => ", peripheries=2",
                NodeKind::History { .. } => ", shape=ellipse",
                NodeKind::State | NodeKind::Parallel => "",
            };
            let mark = if shape.is_marked { format!(", {DOT_MARK}") } else { String::new() };
            lines.push(format!("{indent}n{state} [label=\"{}\"{look}{mark}];", dot_label(&shape.label)));
        }
        lines.extend(self.refuses(state).then(|| format!("{indent}refused [style=dashed, {DOT_MARK}];")));
        for &inner in &shape.inner {
            if !self.is_frame(inner) {
                self.add_dot(inner, indent, lines);
                continue;
            }
            let style = if self.shapes[inner].is_region { "rounded,dashed" } else { "rounded" };
            lines.push(format!("{indent}subgraph cluster{inner} {{"));
            lines.push(format!("{indent}  graph [style=\"{style}\"];"));
            self.add_dot(inner, &format!("{indent}  "), lines);
            lines.push(format!("{indent}}}"));
        }
    }

    pub(crate) fn mermaid(&self) -> String {
        let mut lines =
            ["flowchart TB", "  start((\" \"))", "  style start fill:gray,stroke:gray"].map(str::to_owned).to_vec();
        if !self.legend.is_empty() {
            lines.push(format!("  legend[\"{}\"]", mermaid_label(&self.legend)));
            lines.push("  style legend fill:none,stroke:none".to_owned());
        }
        self.add_mermaid(0, "  ", &mut lines);
        // Mermaid styles an arrow by its number.
        let mut count = 0_usize;
        let mut marked = Vec::new();
        for arrow in &self.arrows {
            let [from, to] = arrow.ends.map(End::id);
            let label = mermaid_label(&arrow.label);
            let parts = if from == to {
                vec![format!("  {from} --> {from}loop"), format!("  {from}loop --> {to}")]
            } else if label.is_empty() {
                vec![format!("  {from} --> {to}")]
            } else {
                vec![format!("  {from} -->|\"{label}\"| {to}")]
            };
            marked.extend((count..count + parts.len()).filter(|_| arrow.is_marked).map(|number| number.to_string()));
            count += parts.len();
            lines.extend(parts);
        }
        lines.extend((!marked.is_empty()).then(|| format!("  linkStyle {} {MERMAID_MARK}", marked.join(","))));
        lines.join("\n") + "\n"
    }

    fn add_mermaid(&self, state: usize, indent: &str, lines: &mut Vec<String>) {
        let shape = &self.shapes[state];
        if !shape.label.is_empty() {
            let (open, close) = match shape.kind {
                _ if self.is_frame(state) => ("[", "]"),
                NodeKind::Final => ("(((", ")))"),
                NodeKind::History { .. } => ("((", "))"),
                NodeKind::State | NodeKind::Parallel => ("(", ")"),
            };
            lines.push(format!("{indent}n{state}{open}\"{}\"{close}", mermaid_label(&shape.label)));
            let plate = self.is_frame(state).then_some("fill:#8882,stroke:none");
            let style = shape.is_marked.then_some(MERMAID_MARK).or(plate);
            lines.extend(style.map(|style| format!("{indent}style n{state} {style}")));
        }
        // Mermaid 11 puts the label of a loop on top of its neighbours, but it makes room for a node.
        if let Some(arrow) = self.arrows.iter().find(|arrow| arrow.ends == [End::Box(state); 2]) {
            lines.push(format!("{indent}n{state}loop[\"{}\"]", mermaid_label(&arrow.label)));
            lines.push(format!("{indent}style n{state}loop fill:none,stroke:none"));
        }
        if self.refuses(state) {
            lines.push(format!("{indent}refused"));
            lines.push(format!("{indent}style refused {MERMAID_MARK},stroke-dasharray:5"));
        }
        for &inner in &shape.inner {
            if !self.is_frame(inner) {
                self.add_mermaid(inner, indent, lines);
                continue;
            }
            lines.push(format!("{indent}subgraph cluster{inner}[\" \"]"));
            // Otherwise a frame that no arrow crosses is turned on its side.
            lines.push(format!("{indent}  direction TB"));
            self.add_mermaid(inner, &format!("{indent}  "), lines);
            lines.push(format!("{indent}end"));
            lines.extend(
                self.shapes[inner].is_region.then(|| format!("{indent}style cluster{inner} stroke-dasharray:5")),
            );
        }
    }
}
