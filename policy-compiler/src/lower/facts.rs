//! What lowering sees on its way and no chart keeps. The lints look at it afterwards.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use crate::automata::nfa::Nfa;
use crate::automata::subset::Dfa;
use crate::diagnostic::Trace;
use crate::model::{Chart, EventId, StateId};
use crate::resolve::vocabulary::Vocabulary;
use crate::syntax::expr::Expr;
use crate::syntax::name::{Name, Span};
use crate::syntax::statechart::StatechartText;
use crate::syntax::tree::ChartText;

/// About one body. Its chart is the body's own, before rules are minimized and multiplied.
pub(crate) enum Facts<'a> {
    Expression(Box<ExpressionFacts<'a>>),
    Rows(Box<RowFacts<'a>>),
    Statechart(StatechartFacts<'a>),
}

/// An expression with a `not` or an `act` in it.
pub(crate) struct ExpressionFacts<'a> {
    pub(crate) expr: &'a Expr,
    pub(crate) chart: Chart,
    pub(crate) nfa: Nfa,
    pub(crate) dfa: Dfa,
    /// The `not` behind each of the NFA's complements.
    pub(crate) nots: Vec<Expr>,
    /// The DFA of each `not`'s operand, by the `not`.
    pub(crate) operands: HashMap<usize, Rc<Dfa>>,
    pub(crate) acts: Vec<Act>,
    pub(crate) forks: Vec<Fork>,
}

/// One copy of an `act` in an NFA.
pub(crate) struct Act {
    pub(crate) state: usize,
    pub(crate) name: Name,
    /// Where a round of the innermost loop around it starts. `?` and `{n}` are no loops.
    pub(crate) round: Option<usize>,
}

/// The state of an NFA where a `?` or an `{m,n}` takes one more copy, or skips it.
pub(crate) struct Fork {
    pub(crate) state: usize,
    pub(crate) span: Span,
}

pub(crate) struct RowFacts<'a> {
    pub(crate) text: &'a ChartText,
    pub(crate) chart: Chart,
    pub(crate) states: StateMentions<'a>,
    pub(crate) leaks: Vec<Leak>,
}

/// Every place that names a state, by the state's name.
pub(crate) type StateMentions<'a> = BTreeMap<&'a str, Vec<&'a Name>>;

/// The first event that gets past a state's `on else refuse`.
pub(crate) struct Leak {
    pub(crate) state: StateId,
    pub(crate) event: EventId,
    /// The refusing row, and the one that outranks it.
    pub(crate) rows: [Span; 2],
}

pub(crate) struct StatechartFacts<'a> {
    pub(crate) text: &'a StatechartText,
    /// A rule of a system has its own.
    pub(crate) vocabulary: Box<Vocabulary>,
    /// For each node, whether any run enters it.
    pub(crate) entered: Box<[bool]>,
    /// Each with a shortest run that shows it.
    pub(crate) hazards: Vec<(Hazard, Trace)>,
}

/// What a step of a statechart does that its author may not expect.
pub(crate) enum Hazard {
    StaleGuard { place: Span, guard: usize, action: usize },
    RestartedTimer { place: Span, state: usize, history: usize, timer: usize },
    OverriddenRefusal { place: Span, state: usize, event: EventId, winner: Span },
}

impl Hazard {
    pub(crate) fn place(&self) -> &Span {
        let (Self::StaleGuard { place, .. }
        | Self::RestartedTimer { place, .. }
        | Self::OverriddenRefusal { place, .. }) = self;
        place
    }
}
