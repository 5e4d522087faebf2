//! What the steps of a replay came to, and which transitions they never took.

use std::collections::BTreeMap;

use foldhash::HashSet;
use policy_compiler::folded::Statechart;
use policy_compiler::{ActionId, Alphabet, Chart, EventId, Start, StateId, Visit};
use serde::Serialize;

/// What is counted at each step.
pub(super) struct Counts {
    pub handled: u64,
    pub refused: u64,
    /// For each action.
    proposed: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Tally<'a> {
    pub handled: u64,
    pub refused: u64,
    /// How often each action was proposed, if it was.
    pub actions: BTreeMap<&'a str, u64>,
    /// How many events each rule of a system refused, if it refused any.
    pub refused_by: Option<BTreeMap<&'a str, u64>>,
    pub transitions: u64,
    /// Those of one state are together.
    pub never_taken: Vec<Untaken<'a>>,
}

/// An edge of a flat policy, or a branch of a statechart as it was written.
#[derive(Serialize)]
pub(super) struct Untaken<'a> {
    /// Only in a system.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<&'a str>,
    pub state: Option<&'a str>,
    pub event: String,
    pub next: Option<String>,
    /// Only a branch has one, which may be empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
}

impl Counts {
    pub(super) fn new(alphabet: &Alphabet) -> Self {
        Self { handled: 0, refused: 0, proposed: vec![0; alphabet.actions().len()] }
    }

    pub(super) fn propose(&mut self, actions: &[ActionId], times: u64) {
        for action in actions {
            self.proposed[action.index()] += times;
        }
    }

    /// With nothing yet about transitions or rules.
    pub(super) fn tally<'a>(&self, alphabet: &'a Alphabet) -> Tally<'a> {
        let actions = alphabet.actions().map(|action| (alphabet.action_name(action), self.proposed[action.index()]));
        let actions = actions.filter(|&(_, count)| count > 0).collect();
        Tally { handled: self.handled, refused: self.refused, actions, ..Tally::default() }
    }
}

impl<'a> Tally<'a> {
    /// Adds the transitions of a flat machine. The ways to meet a property's condition are one transition.
    pub(super) fn add_edges(
        &mut self,
        rule: Option<&'a str>,
        chart: &'a Chart,
        is_taken: impl Fn(StateId, EventId) -> bool,
    ) {
        for state in chart.states() {
            for event in chart.events().filter(|&event| !chart.is_ignored(event)) {
                for ways in chart.cell(state, event).chunk_by(|one, other| one.target == other.target) {
                    self.transitions += 1;
                    self.never_taken.extend((!is_taken(state, event)).then(|| Untaken {
                        rule,
                        state: Some(chart.state_name(state)),
                        event: chart.event_name(event).to_owned(),
                        next: Some(chart.state_name(ways[0].target).to_owned()),
                        condition: None,
                    }));
                }
            }
        }
    }

    /// Adds the branches of a statechart, which began by `starts` and whose handled steps were `visits`.
    pub(super) fn add_branches(
        &mut self,
        rule: Option<&'a str>,
        chart: &'a Chart,
        statechart: &'a Statechart,
        starts: &[Start],
        visits: &HashSet<Visit>,
    ) {
        let visits: Vec<Visit> = visits.iter().cloned().collect();
        for (branch, is_taken) in policy_tools::coverage(chart, statechart, starts, &visits) {
            self.transitions += 1;
            self.never_taken.extend((!is_taken).then(|| Untaken {
                rule,
                state: branch.state,
                event: branch.trigger,
                next: (!branch.targets.is_empty()).then(|| branch.targets.join("+")),
                condition: Some(branch.condition),
            }));
        }
    }
}
