//! Seeded random machines.

use crate::{Edge, Graph, Origin};

const EVENTS: usize = 8;
const ACTIONS: usize = 4;
const EDGES_A_STATE: usize = 3;

/// A machine whose states each handle three of eight events. Half of the edges have an action, and
/// one edge of each state lies on a ring through all of them.
///
/// Each `revision` sends one edge to another state, as a small edit would.
#[must_use]
pub fn synthetic(states: usize, revision: usize) -> Graph {
    let mut random = fastrand::Rng::with_seed(states as u64);
    let mut edges = Vec::new();
    for from in 0..states {
        let mut events: Vec<usize> = (0..EVENTS).collect();
        random.shuffle(&mut events);
        for (place, &event) in events[..EDGES_A_STATE].iter().enumerate() {
            let to = if place == 0 { (from + 1) % states } else { random.usize(..states) };
            edges.push(Edge { from, event, action: random.bool().then(|| random.usize(..ACTIONS)), to });
        }
    }
    edges[1].to = (edges[1].to + revision) % states;

    let row = |edge: &Edge| {
        let action = edge.action.map_or(String::new(), |action| format!(" act(a{action})"));
        format!("    from q{} on e{}{action} goto q{}\n", edge.from, edge.event, edge.to)
    };
    let names = |prefix: char, count: usize| (0..count).map(|index| format!("{prefix}{index}")).collect();
    Graph {
        name: format!("random-{states}"),
        origin: Origin::Synthetic,
        start: 0,
        states: names('q', states),
        events: names('e', EVENTS),
        actions: names('a', ACTIONS),
        policy: format!("chart {{\n    start q0\n{}}}\n", edges.iter().map(row).collect::<String>()),
        edges,
    }
}
