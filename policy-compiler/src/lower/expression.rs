//! An expression to its chart.

use super::Lowering;
use super::facts::{ExpressionFacts, Facts};
use super::thompson::Thompson;
use crate::automata::nfa::Nfa;
use crate::automata::subset::Dfa;
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind, Trace};
use crate::model::{ActionId, Chart, Edge, State, StateId};
use crate::resolve::vocabulary::Vocabulary;
use crate::settings::limits::check_cells;
use crate::syntax::expr::{Expr, Node};
use crate::syntax::name::Span;

impl<'p> Lowering<'_, 'p> {
    pub(super) fn expression(&mut self, expr: &'p Expr) -> Result<Chart, Diagnostic> {
        check_star_height(expr, self.options.max_star_height)?;
        let mut thompson = Thompson::new(self.vocabulary, self.options, self.budget);
        let (nfa, dfa) = thompson.compile(expr)?;
        let chart = chart_of(&dfa, self.vocabulary)?;
        if let Some((state, marked)) = &dfa.conflict {
            let trace = chart.spell_events(&dfa.kernels.trace(*state), thompson.budget)?;
            return Err(ambiguous(&chart, &nfa, *state, marked, trace));
        }
        self.notes.star_height = self.notes.star_height.max(expr.star_height());
        self.notes.nfa_states = self.notes.nfa_states.max(nfa.states.len());
        if nfa.complements > 0 || !thompson.acts.is_empty() {
            let Thompson { complements: nots, operands, acts, forks, .. } = thompson;
            let automata = ExpressionFacts { expr, chart: chart.clone(), nfa, dfa, nots, operands, acts, forks };
            self.notes.facts.push(Facts::Expression(Box::new(automata)));
        }
        Ok(chart)
    }
}

fn check_star_height(expr: &Expr, max: u16) -> Result<(), Diagnostic> {
    let height = expr.star_height();
    if height <= usize::from(max) {
        return Ok(());
    }
    let mut outermost = expr;
    while let Some(child) = outermost.node.children().iter().find(|child| child.star_height() == height) {
        outermost = child;
    }
    let plus = matches!(*outermost.node, Node::Repeat { min: 1, .. });
    Err(Diagnostic::new(Kind::StarHeight { height }, format!("star-height {height} exceeds max {max}"))
        .at(outermost.span.clone())
        .with_note(format!("this `{}` is the outermost of {height} nested loops", if plus { '+' } else { '*' }))
        .with_help("remove a loop that adds nothing, as in `(X*)*`, write it as a `chart`, or raise `max_star_height`"))
}

/// The DFA without its dead state. The others keep their numbers as names.
fn chart_of(dfa: &Dfa, vocabulary: &Vocabulary) -> Result<Chart, Diagnostic> {
    let mut chart = Chart::empty(vocabulary.alphabet.clone());
    let height = dfa.states.len() - usize::from(dfa.dead.is_some());
    let width = chart.events.len();
    check_cells(height, width)?;
    let mut edges = vec![None; height * width];
    let alive = |number: usize| Some(number) != dfa.dead;
    let id = |number: usize| StateId::new(number - usize::from(dfa.dead.is_some_and(|dead| dead < number)));
    for (number, state) in dfa.states.iter().enumerate().filter(|&(number, _)| alive(number)) {
        chart.states.push(State {
            name: format!("s{number}"),
            action: state.action,
            accepting: state.accepting,
            may_end: state.may_end,
        });
        for (event, target) in dfa.row(number).filter(|&(_, target)| alive(target)) {
            let edge = Edge { target: id(target), action: dfa.states[target].action };
            edges[id(number).index() * width + event.index()] = Some(edge);
        }
    }
    chart.set_edges(&edges);
    Ok(chart)
}

fn ambiguous(chart: &Chart, nfa: &Nfa, state: usize, marked: &[usize], trace: Trace) -> Diagnostic {
    let mut marks: Vec<&(ActionId, Span)> = marked.iter().filter_map(|&it| nfa.states[it].action.as_ref()).collect();
    marks.sort_by_key(|(action, span)| (*action, span.start));
    marks.dedup_by_key(|(action, _)| *action);
    let actions = marks.iter().map(|(action, _)| chart.action_name(*action).to_owned()).collect();

    marks.truncate(2);
    let names: Vec<String> = marks.iter().map(|(action, _)| quoted(chart.action_name(*action))).collect();
    let when = trace.events.last().map_or("at the start".to_owned(), |event| format!("after event {}", quoted(event)));
    let message = format!("the policy is ambiguous: {when} (state s{state}) it could propose {}", names.join(" or "));
    let mut error = Diagnostic::new(Kind::Ambiguous { state: format!("s{state}"), actions }, message);
    for ((_, span), name) in marks.into_iter().zip(names) {
        error = error.labelled(span.clone(), format!("proposes {name}"));
    }
    error
        .with_trace(trace)
        .with_help("put an event of its own before each action, as in `test(yes) ; act(x) | test(no) ; act(y)`")
}
