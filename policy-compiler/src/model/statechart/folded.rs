//! The form of a statechart that runs: a decision tree for each configuration and event.

use std::sync::Arc;

use super::hierarchy::{Assignment, Signal};
use crate::model::condition::Test;
use crate::model::{ActionId, EventId};

/// Where a statechart is, apart from its variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Configuration {
    /// The numbers of the active states, in the order of the text.
    pub active: Vec<usize>,
    /// The indexes of the running timers, in order.
    pub timers: Vec<usize>,
    /// Whether it is in a `final` state at the top level.
    pub has_ended: bool,
    /// Each history that has a value, and the states that it remembers.
    pub(crate) memories: Vec<(usize, Vec<usize>)>,
    /// What it takes next, and nothing else, unless it is at rest.
    pub awaited: Option<Awaited>,
    /// The events that it keeps, the oldest first.
    pub kept: Vec<EventId>,
    /// The indexes of the calls that wait, in order. The first has been proposed.
    pub(crate) calls: Vec<usize>,
    /// The raised events that wait behind those, in order.
    pub(crate) raised: Vec<Signal>,
}

/// What a machine that is not at rest takes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Awaited {
    /// An outcome of this call.
    Outcome(ActionId),
    /// This event, which offers a kept one.
    Offer(EventId),
}

/// What a node of a decision tree does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Asks the guard of this index.
    Ask(usize),
    /// Looks at the variables.
    Test(Arc<Test>),
    /// Changes a variable, and goes on as if the answer were no.
    Set(Arc<Assignment>),
}

/// A decision tree, or a part of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tree {
    /// The event is refused, with the index of the reason if the policy gives one.
    Refuse(Option<usize>),
    /// The event is handled.
    Go {
        /// The index of the next configuration.
        next: usize,
        /// The index of what the program is to do.
        list: usize,
    },
    /// The node of this index decides.
    Node(usize),
}

/// An inner node of a decision tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    /// Its index in [`Folded::ops`].
    pub op: usize,
    /// What follows a no, and a yes.
    pub next: [Tree; 2],
}

/// What a step leaves for the program to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List {
    /// The actions, in order.
    pub actions: Vec<ActionId>,
    /// The indexes of the timers that it starts, and that still run when it ends.
    pub timers: Vec<usize>,
    /// The actions and the entries of states that own a value, in order, and then the timers. Timers are
    /// numbered on from the last action, and owners on from the last timer.
    pub tasks: Vec<usize>,
}

/// The trees are right for every combination that a run reaches, and test no more than those need.
#[derive(Debug, PartialEq, Eq)]
pub struct Folded {
    /// In the order of the chart's states.
    pub configurations: Vec<Configuration>,
    /// Each once.
    pub ops: Vec<Op>,
    /// Each once, and after those that follow it.
    pub nodes: Vec<Node>,
    /// Each once.
    pub lists: Vec<List>,
    /// The index of the first start's list.
    pub start_list: usize,
    /// If parameters or guards decide how it starts, the tree that does so from the variables' first values.
    pub start: Option<Tree>,
    /// A row of events for each configuration.
    pub trees: Vec<Tree>,
}
