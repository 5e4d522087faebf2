//! The kinds of machine. Whatever depends on the kind matches [`Model`] or [`Backend`] whole, so that rustc lists
//! what a new one must touch.

use std::borrow::Cow;
use std::ops::Deref;
use std::time::Duration;

use super::gate::{Gate, GateRule};
use super::rules::{Product, Rule, RuleSet};
use super::statechart::Statechart;
use super::statechart::hierarchy::Timer;
use super::{ActionId, Alphabet, Chart, EventId, Origin};
use crate::diagnostic::{Diagnostic, Kind};

/// What a policy compiles to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "a policy has one, and a box would spoil the patterns")]
pub enum Model {
    /// An expression, a `chart` or a `statechart`. [`Chart::origin`] says which.
    Single(Chart),
    /// Bare rules, by name, which are multiplied out.
    Product(Product),
    /// The rules of a `system`, which never are.
    System(RuleSet),
    /// A `system` with arguments, keys, budgets or windows.
    Gate(Gate),
}

/// How a [`Model`] runs. Each has tables of its own, and a part of the runtime that reads them.
#[derive(Clone, Copy, Debug)]
pub enum Backend<'a> {
    /// No step asks a guard, or proposes more than one action. The chart of bare rules comes with their product.
    Flat(&'a Chart, Option<&'a Product>),
    /// The unfolded form, and the statechart that it unfolds.
    Statechart(&'a Chart, &'a Statechart),
    /// Each rule keeps a state of its own.
    System(&'a RuleSet),
    /// Each rule keeps an instance for each of its keys.
    Gate(&'a Gate),
}

impl Deref for Model {
    type Target = Alphabet;

    fn deref(&self) -> &Alphabet {
        match self {
            Self::Single(chart) | Self::Product(Product { chart, .. }) => chart,
            Self::System(system) => system,
            Self::Gate(gate) => gate,
        }
    }
}

impl Model {
    /// How it runs.
    #[must_use]
    pub fn backend(&self) -> Backend<'_> {
        match self {
            Self::Single(chart) => match &chart.origin {
                Origin::Generated | Origin::Authored => Backend::Flat(chart, None),
                Origin::Statechart(statechart) => Backend::Statechart(chart, statechart),
            },
            Self::Product(product) => Backend::Flat(&product.chart, Some(product)),
            Self::System(system) => Backend::System(system),
            Self::Gate(gate) => Backend::Gate(gate),
        }
    }

    /// The actions that starting proposes. Where parameters or guards decide, those of each way in turn.
    #[must_use]
    pub fn start_actions(&self) -> Vec<ActionId> {
        match self {
            Self::Single(chart) | Self::Product(Product { chart, .. }) => {
                chart.starts().into_iter().flat_map(|start| chart.start_proposals(start)).copied().collect()
            }
            Self::System(system) => system.start_actions().to_vec(),
            Self::Gate(_) => Vec::new(),
        }
    }

    /// The rules, bare or of a system. A gate's are of another type.
    #[must_use]
    pub fn rules(&self) -> &[Rule] {
        match self {
            Self::Single(_) | Self::Gate(_) => &[],
            Self::Product(Product { factors: set, .. }) | Self::System(set) => &set.rules,
        }
    }

    /// The charts that run: the one that there is, or that of each rule of a system.
    #[must_use]
    pub fn charts(&self) -> Vec<&Chart> {
        match self {
            Self::Single(chart) | Self::Product(Product { chart, .. }) => vec![chart],
            Self::System(system) => system.charts(),
            Self::Gate(gate) => gate.rules.iter().filter_map(GateRule::chart).collect(),
        }
    }

    /// Each timer with the model's own id for its event, in the order of the text.
    #[doc(hidden)]
    #[must_use]
    pub fn timers(&self) -> Vec<(EventId, &Timer)> {
        let mut all = Vec::new();
        for chart in self.charts() {
            let timers = chart.timers().iter();
            all.extend(timers.filter_map(|it| Some((self.find_event(chart.event_name(it.event))?, it))));
        }
        all
    }

    /// How late its timers may be, if it has any and says so.
    #[must_use]
    pub fn latency(&self) -> Option<Duration> {
        self.charts().into_iter().find_map(|chart| chart.timers().first())?.leeway.latency
    }

    /// Any other policy is a system of one rule with no name, which also takes the ignored events.
    pub(crate) fn as_system(&self) -> Result<Cow<'_, RuleSet>, Diagnostic> {
        Ok(match self {
            Self::Single(chart) | Self::Product(Product { chart, .. }) => {
                let alphabet = Alphabet { ignored: vec![false; chart.events.len()], ..chart.alphabet.clone() };
                Cow::Owned(RuleSet::new(alphabet, vec![Rule::new(String::new(), None, chart.clone(), None)]))
            }
            Self::System(system) => Cow::Borrowed(system),
            Self::Gate(_) => {
                let message = "a gate has instances for its keys, which no other kind of policy has";
                return Err(Diagnostic::new(Kind::Migration, message).with_help("compare it with another gate"));
            }
        })
    }
}
