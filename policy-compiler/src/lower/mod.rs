//! Syntax tree to chart.

mod enforced;
mod expression;
pub(crate) mod facts;
mod gate;
mod rows;
mod rules;
mod statechart;
mod thompson;

use self::facts::Facts;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::kinds::Model;
use crate::model::rules::{Enforced, Product};
use crate::model::{Alphabet, Chart};
use crate::resolve::mentions::Mentions;
use crate::resolve::policy::Policy;
use crate::resolve::vocabulary::Vocabulary;
use crate::settings::{Budget, Options};
use crate::syntax::tree::{Body, Claim, Shape};

/// What filling and checking one cell of a body's table costs.
const CELL_COST: usize = 10;

pub(crate) struct Lowered<'p> {
    pub(crate) model: Model,
    /// The product of bare rules again, if an assertion asks where runs may end. Minimizing blurs that.
    pub(crate) with_ends: Option<Product>,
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
            Body::Budget(_) => return Err(Diagnostic::new(Kind::Parse, "only a system can have a budget")),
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
    let alphabet = Alphabet { hosts: vocabulary.hosts(&policy.declared.hosts), ..vocabulary.alphabet.clone() };

    let mut notes = Notes::default();
    let mut with_ends = None;
    let mut lowering = Lowering {
        vocabulary: &vocabulary,
        options,
        budget,
        unfolding: &mut Budget::for_unfolding(),
        notes: &mut notes,
    };
    let model = match &policy.shape {
        Shape::Single(body) => {
            let mut chart = lowering.body(body)?.0;
            chart.alphabet.hosts = alphabet.hosts;
            Model::Single(chart)
        }
        Shape::System(rules) => match &policy.gate {
            Some(gate) => Model::Gate(lowering.gate(alphabet, rules, gate)?),
            None => Model::System(lowering.system(alphabet, rules, &mentions)?),
        },
        Shape::Rules(rules) => {
            let product = lowering.bare_rules(&alphabet, rules, &mentions, false)?;
            let mut claims = policy.assertions.iter().map(|property| &property.claim);
            if claims.any(|claim| matches!(claim, Claim::Safety(safety) if safety.relation.is_obligation())) {
                let mut again = Lowering { notes: &mut Notes::default(), ..lowering };
                with_ends = Some(again.bare_rules(&alphabet, rules, &mentions, true)?);
            }
            Model::Product(product)
        }
    };
    Ok(Lowered { model, with_ends, vocabulary, mentions, notes })
}
