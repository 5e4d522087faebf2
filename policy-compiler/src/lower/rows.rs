//! A `chart`'s rows to its table.

use super::Lowering;
use super::facts::{Facts, Leak, RowFacts, StateMentions};
use crate::diagnostic::text::{nearest, quoted};
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::{ActionId, Chart, Edge, EventId, Origin, State, StateId};
use crate::resolve::states::unreachable;
use crate::resolve::vocabulary::Vocabulary;
use crate::settings::Budget;
use crate::settings::limits::{check_cells, too_many_states};
use crate::syntax::name::Name;
use crate::syntax::tree::{ChartText, Effect, Row, StateLine};

/// A row with its names looked up.
#[derive(Clone, Copy)]
struct Resolved<'a> {
    row: &'a Row,
    goto: Option<StateId>,
    action: Option<ActionId>,
}

impl Resolved<'_> {
    fn edge_from(&self, state: StateId) -> Option<Edge> {
        matches!(self.row.effect, Effect::Step { .. })
            .then(|| Edge { target: self.goto.unwrap_or(state), action: self.action })
    }
}

impl<'p> Lowering<'_, 'p> {
    pub(super) fn rows(&mut self, text: &'p ChartText) -> Result<Chart, Diagnostic> {
        let mentions = state_mentions(text);
        if mentions.len() > usize::from(self.options.max_dfa_states) {
            let error = too_many_states(self.options.max_dfa_states).at(text.start.span.clone());
            return Err(error.with_note(format!("this chart names {} states", mentions.len())));
        }
        check_cells(mentions.len(), self.vocabulary.events.len())?;

        let mut chart = Chart::empty(self.vocabulary.alphabet.clone());
        chart.origin = Origin::Authored;
        chart.states = mentions
            .keys()
            .map(|&name| State { name: name.to_owned(), action: None, accepting: false, may_end: false })
            .collect();
        chart.start = state(&chart, &text.start);
        apply_state_lines(&mut chart, &text.states, self.vocabulary)?;
        let (edges, leaks) = self.table(&chart, &text.rows)?;
        chart.set_edges(&edges);

        check_reachable(&chart, &mentions)?;
        self.notes.facts.push(Facts::Rows(Box::new(RowFacts { text, chart: chart.clone(), states: mentions, leaks })));
        Ok(chart)
    }

    /// Rows go into a grid with one more line for `any` and one more column for `else`. Each
    /// cell of the table then takes the most specific of its four candidates.
    fn table(&mut self, chart: &Chart, rows: &[Row]) -> Result<(Vec<Option<Edge>>, Vec<Leak>), Diagnostic> {
        let any = chart.states.len();
        let otherwise = chart.events.len();
        let slot = |state: usize, event: usize| state * (otherwise + 1) + event;
        let mut grid: Vec<Option<Resolved<'_>>> = vec![None; slot(any, otherwise) + 1];
        for row in rows {
            let resolved = resolve(chart, row, self.vocabulary);
            let indexes = |names: &Option<Vec<Name>>, wildcard: usize, index: &dyn Fn(&Name) -> usize| {
                names.as_ref().map_or(vec![wildcard], |names| names.iter().map(index).collect())
            };
            let events = indexes(&row.on, otherwise, &|name| self.vocabulary.event(name).index());
            for from in indexes(&row.from, any, &|name| state(chart, name).index()) {
                self.budget.spend(Budget::LOOKUP + 5 * events.len())?;
                for &event in &events {
                    // `any` is no state's index, so there staying differs from every `goto`.
                    let earlier = *grid[slot(from, event)].get_or_insert(resolved);
                    if earlier.edge_from(StateId::new(from)) != resolved.edge_from(StateId::new(from)) {
                        return Err(disagreement(chart, from, event, [earlier, resolved]));
                    }
                }
            }
        }
        let mut edges = Vec::with_capacity(any * otherwise);
        let mut leaks = Vec::new();
        for from in 0..any {
            let mut lockout = grid[slot(from, otherwise)].filter(|it| matches!(it.row.effect, Effect::Refuse));
            for event in 0..otherwise {
                if let (None, Some(general)) = (grid[slot(from, event)], grid[slot(any, event)])
                    && matches!(general.row.effect, Effect::Step { .. })
                    // A `goto` to this very state is what leads into the lockout. A row without one is a permission.
                    && (general.goto != Some(StateId::new(from)) || general.action.is_some())
                    && let Some(refusal) = lockout.take()
                {
                    let rows = [refusal.row.span.clone(), general.row.span.clone()];
                    leaks.push(Leak { state: StateId::new(from), event: EventId::new(event), rows });
                }
                let winner = grid[slot(from, event)]
                    .or(grid[slot(any, event)])
                    .or(grid[slot(from, otherwise)])
                    .or(grid[slot(any, otherwise)]);
                edges.push(winner.and_then(|row| row.edge_from(StateId::new(from))));
            }
        }
        Ok((edges, leaks))
    }
}

fn state_mentions(text: &ChartText) -> StateMentions<'_> {
    let mut names = vec![&text.start];
    for row in &text.rows {
        names.extend(row.from.as_deref().unwrap_or_default());
        if let Effect::Step { goto: Some(goto), .. } = &row.effect {
            names.push(goto);
        }
    }
    names.extend(text.states.iter().map(|line| &line.name));
    let mut mentions = StateMentions::new();
    for name in names {
        mentions.entry(&name.text).or_default().push(name);
    }
    mentions
}

fn state(chart: &Chart, name: &Name) -> StateId {
    StateId::new(chart.states.partition_point(|state| state.name < name.text))
}

fn resolve<'a>(chart: &Chart, row: &'a Row, vocabulary: &Vocabulary) -> Resolved<'a> {
    let Effect::Step { action, goto } = &row.effect else { return Resolved { row, goto: None, action: None } };
    let goto = goto.as_ref().map(|name| state(chart, name));
    let own = action.as_ref().map(|name| vocabulary.action(name));
    Resolved { row, goto, action: own.or_else(|| chart.action_of(goto?)) }
}

fn apply_state_lines(chart: &mut Chart, lines: &[StateLine], vocabulary: &Vocabulary) -> Result<(), Diagnostic> {
    let mut first_action: Vec<Option<&Name>> = vec![None; chart.states.len()];
    for line in lines {
        let index = state(chart, &line.name).index();
        chart.states[index].accepting |= line.accept;
        chart.states[index].may_end |= line.accept;
        let Some(action) = &line.action else { continue };
        let first = *first_action[index].get_or_insert(action);
        if first != action {
            let [one, other] = [first, action].map(|name| quoted(&name.text));
            let message =
                format!("the chart is ambiguous: state {} carries both {one} and {other}", quoted(&line.name.text));
            let mut actions = vec![first.text.clone(), action.text.clone()];
            actions.sort();
            return Err(Diagnostic::new(Kind::Ambiguous { state: line.name.text.clone(), actions }, message)
                .at(action.span.clone())
                .labelled(first.span.clone(), "the other action")
                .with_help("keep one, and put the other on the rows that should propose it"));
        }
        chart.states[index].action = Some(vocabulary.action(action));
    }
    Ok(())
}

fn disagreement(chart: &Chart, from: usize, event: usize, rows: [Resolved<'_>; 2]) -> Diagnostic {
    let state = chart.states.get(from).map(|state| state.name.as_str());
    let on = (event < chart.events.len()).then(|| chart.event_name(EventId::new(event)));
    let message = format!(
        "the chart is ambiguous: two rows disagree about {} in {}",
        on.map_or("`else`".to_owned(), quoted),
        state.map_or("any state".to_owned(), |name| format!("state {}", quoted(name))),
    );
    let mut actions: Vec<String> =
        rows.iter().filter_map(|row| Some(chart.action_name(row.action?).to_owned())).collect();
    actions.sort();
    actions.dedup();
    Diagnostic::new(Kind::Ambiguous { state: state.unwrap_or("any").to_owned(), actions }, message)
        .labelled(rows[1].row.span.clone(), "this row")
        .labelled(rows[0].row.span.clone(), "and this one")
        .with_help("the order of rows never decides; remove one, or take the state or event out of its list")
}

fn check_reachable(chart: &Chart, mentions: &StateMentions<'_>) -> Result<(), Diagnostic> {
    let traces = chart.shortest_traces();
    let (reached, lost): (Vec<_>, Vec<_>) =
        chart.states().zip(mentions.values()).partition(|&(it, _)| traces.reaches(it));
    // One typo can cut off many states. It is the one that nothing leads to.
    let mut entered = vec![false; chart.states.len()];
    for &(state, _) in &lost {
        for step in chart.row(state).iter().filter(|step| step.target != state) {
            entered[step.target.index()] = true;
        }
    }
    let Some((_, names)) = lost.iter().min_by_key(|(state, names)| (entered[state.index()], names[0].span.start))
    else {
        return Ok(());
    };
    let name = names[0];
    let reached = reached.iter().map(|&(state, _)| chart.state_name(state));
    Err(unreachable(name, chart.state_name(chart.start), nearest(&name.text, reached)))
}
