//! Syntax tree to chart.

mod enforced;
mod expression;
pub(crate) mod facts;
mod rows;
pub(crate) mod rules;
mod statechart;
mod system;
mod thompson;

use self::facts::Facts;
use self::rules::Rule;
use crate::chart::system::Enforced;
use crate::chart::{Chart, Edge};
use crate::diagnostic::Diagnostic;
use crate::resolve::mentions::Mentions;
use crate::resolve::vocabulary::Vocabulary;
use crate::settings::limits::check_cells;
use crate::settings::{Budget, Options};
use crate::syntax::tree::{Body, Claim, Policy, Shape};

/// What filling and checking one cell of a body's table costs.
const CELL_COST: usize = 10;

pub(crate) struct Lowered<'p> {
    pub(crate) chart: Chart,
    /// Bare rules, by name.
    pub(crate) rules: Vec<Rule>,
    /// The product of bare rules again, if an assertion asks where runs may end. Minimizing blurs that.
    pub(crate) with_ends: Option<(Chart, Vec<Rule>)>,
    pub(crate) vocabulary: Vocabulary,
    /// One for each body.
    pub(crate) mentions: Vec<Mentions<'p>>,
    pub(crate) notes: Notes<'p>,
}

/// What lowering gathers over all bodies.
#[derive(Default)]
pub(crate) struct Notes<'p> {
    pub(crate) facts: Vec<Facts<'p>>,
    /// The greatest.
    pub(crate) star_height: usize,
    /// The greatest.
    pub(crate) nfa_states: usize,
}

/// What a body is lowered with.
struct Lowering<'a, 'p> {
    vocabulary: &'a Vocabulary,
    options: &'a Options,
    budget: &'a mut Budget,
    unfolding: &'a mut Budget,
    notes: &'a mut Notes<'p>,
}

impl<'p> Lowering<'_, 'p> {
    fn body(&mut self, body: &'p Body) -> Result<(Chart, Option<Enforced>), Diagnostic> {
        self.budget.spend(self.vocabulary.copy_cost())?;
        let (chart, property) = match body {
            Body::Expr(expr) => (self.expression(expr)?, None),
            Body::Chart(text) => (self.rows(text)?, None),
            Body::Statechart(text) => return Ok((self.statechart(text)?, None)),
            Body::Enforced(safety, condition) => {
                self.enforced(safety, condition.as_ref()).map(|(chart, it)| (chart, Some(it)))?
            }
        };
        self.budget.spend(CELL_COST * chart.size())?;
        Ok((chart, property))
    }
}

pub(crate) fn lower<'p>(policy: &'p Policy, options: &Options, budget: &mut Budget) -> Result<Lowered<'p>, Diagnostic> {
    if matches!(policy.shape, Shape::Single(Body::Statechart(_)) | Shape::System(_)) {
        budget.widen();
    }
    let bodies = policy.shape.bodies();
    let mentions =
        bodies.iter().map(|body| Mentions::of(body, &policy.declared, budget)).collect::<Result<Vec<_>, _>>()?;
    let vocabulary = Vocabulary::new(&policy.declared, &mentions)?;
    let hosts = vocabulary.hosts(&policy.declared.hosts);

    let mut notes = Notes::default();
    let mut with_ends = None;
    let mut lowering = Lowering {
        vocabulary: &vocabulary,
        options,
        budget,
        unfolding: &mut Budget::for_unfolding(),
        notes: &mut notes,
    };
    let (mut chart, rules) = match &policy.shape {
        Shape::Single(body) => (lowering.body(body)?.0, Vec::new()),
        Shape::System(rules) => (lowering.system(rules, &mentions)?, Vec::new()),
        Shape::Rules(rules) => {
            let product = lowering.rules(rules, &mentions, false)?;
            if policy
                .assertions
                .iter()
                .any(|it| matches!(&it.claim, Claim::Safety(safety) if safety.relation.is_obligation()))
            {
                with_ends = Some(Lowering { notes: &mut Notes::default(), ..lowering }.rules(rules, &mentions, true)?);
            }
            product
        }
    };
    if chart.statechart.is_none() && chart.system.is_none() {
        check_cells(chart.states.len(), chart.events.len())?;
        loop_ignored_events(&mut chart);
    }
    chart.hosts = hosts;
    Ok(Lowered { chart, rules, with_ends, vocabulary, mentions, notes })
}

fn loop_ignored_events(chart: &mut Chart) {
    if chart.ignored.contains(&true) {
        let mut edges = Vec::new();
        for state in chart.states() {
            let stay = Some(Edge { target: state, action: None });
            edges.extend(
                chart.events().map(|event| if chart.is_ignored(event) { stay } else { chart.edge(state, event) }),
            );
        }
        chart.set_edges(&edges);
    }
}
