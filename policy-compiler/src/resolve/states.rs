//! Checks the names of states and variables: in charts, in statecharts, and in the conditions of assertions.

use std::collections::{BTreeMap, BTreeSet};

use super::report::{Namespace, Report, unknown};
use crate::diagnostic::text::{quoted, spelled, spelled_in_full};
use crate::diagnostic::{Diagnostic, Kind};
use crate::syntax::name::Name;
use crate::syntax::roles::Role;
use crate::syntax::statechart::{EffectText, StatechartText, TriggerText};
use crate::syntax::term::{Form, StatePath, Term};
use crate::syntax::tree::{Body, ChartText, Effect, Shape};

const STATE: Namespace = Namespace { noun: "state", declared_by: &["state", "parallel", "final", "history"] };
/// A state of a `chart` needs no line of its own.
const ANY_STATE: Namespace =
    Namespace { noun: "state", declared_by: &["state", "parallel", "final", "history", "start", "goto"] };
const RULE: Namespace = Namespace { noun: "rule", declared_by: &["rule"] };
/// A goal that is one name may be a fragment as well.
const VARIABLE: Namespace = Namespace { noun: "variable", declared_by: &["var", "param", "const", "let"] };

type Names<'a> = BTreeSet<&'a str>;

/// What the conditions of assertions can name.
#[derive(Default)]
pub(super) struct Visible<'a> {
    /// The states that need no rule's name before them. It is `None` if they are numbered.
    states: Option<Names<'a>>,
    /// With the words that they can be.
    variables: Names<'a>,
    rule_names: Names<'a>,
    /// The states of each rule that is a chart or a statechart.
    rule_states: BTreeMap<&'a str, Names<'a>>,
    /// Each variable that only a rule can read, with that rule.
    private_variables: BTreeMap<&'a str, &'a str>,
}

impl<'a> Visible<'a> {
    /// Checks each body on the way. `arguments` are the names of a gate's, and their words.
    pub(super) fn of(shape: &'a Shape, arguments: &Names<'a>, report: &mut Report<'_>) -> Self {
        let rules = match shape {
            Shape::Single(body) => return Self::of_body(body, arguments, report),
            Shape::Rules(rules) | Shape::System(rules) => rules,
        };
        let rule_names = report.distinct(RULE.noun, rules.iter().map(|rule| &rule.name));
        let mut rule_states = BTreeMap::new();
        let mut private_variables = BTreeMap::new();
        for rule in rules {
            if let Body::Statechart(text) = &rule.body {
                private_variables.extend(text.variables.iter().map(|it| (&*it.name.text, &*rule.name.text)));
            }
            if let Some(states) = Self::of_body(&rule.body, arguments, report).states {
                rule_states.insert(rule.name.text.as_str(), states);
            }
        }
        let states = matches!(shape, Shape::System(_)).then(Names::new);
        Self { states, variables: arguments.clone(), rule_names, rule_states, private_variables }
    }

    fn of_body(body: &'a Body, arguments: &Names<'a>, report: &mut Report<'_>) -> Self {
        match body {
            Body::Chart(chart) => Self { states: Some(check_chart(chart, report)), ..Self::default() },
            Body::Statechart(statechart) => Self::of_statechart(statechart, arguments, report),
            Body::Enforced(_, Some(condition)) => {
                check_variables(condition, arguments, report);
                Self::default()
            }
            Body::Enforced(_, None) | Body::Expr(_) | Body::Budget(_) => Self::default(),
        }
    }

    fn of_statechart(text: &'a StatechartText, arguments: &Names<'a>, report: &mut Report<'_>) -> Self {
        let variables = report.distinct(VARIABLE.noun, text.variables.iter().map(|variable| &variable.name));
        let mut values = &variables | arguments;
        for variable in &text.variables {
            if arguments.contains(variable.name.text.as_str()) {
                let error =
                    Diagnostic::new(Kind::Name, format!("an `events` line has {} too", quoted(&variable.name.text)));
                report.errors.push(error.at(variable.name.span.clone()).with_help("give the variable another name"));
            }
            values.extend(report.distinct("word", variable.words().iter()));
            for word in variable.words().iter().filter(|word| variables.contains(word.text.as_str())) {
                let error =
                    Diagnostic::new(Kind::Name, format!("{} is both a word and a variable", quoted(&word.text)));
                report.errors.push(error.at(word.span.clone()).with_help("give one of them another name"));
            }
        }
        let states = report.distinct(STATE.noun, text.nodes[1..].iter().map(|node| &node.name));
        let mut named: Vec<&Name> = text.moves().flat_map(|then| &then.targets).collect();
        let mut terms = Vec::new();
        for (_, row) in text.rows() {
            if let TriggerText::On { done, .. } = &row.trigger {
                named.extend(done);
            }
            terms.extend(row.branches.iter().filter_map(|branch| branch.condition.as_ref()));
        }
        for effect in text.effects() {
            match effect {
                EffectText::Set { variable, value, .. } => {
                    report.require("the policy", VARIABLE, variable, &variables);
                    terms.push(value);
                }
                EffectText::If(arms) => terms.extend(arms.iter().filter_map(|arm| arm.condition.as_ref())),
                EffectText::Act(_) | EffectText::Raise(_) => {}
            }
        }
        for term in terms {
            check_variables(term, &values, report);
            named.extend(term.paths().filter(|path| path.rule.is_none()).map(|path| &path.state));
        }
        named.sort_by_key(|name| name.span.start);
        for name in named {
            report.require("the statechart", STATE, name, &states);
        }
        Self { states: Some(states), variables: values, ..Self::default() }
    }

    /// Checks the states and variables in a condition of an assertion.
    pub(super) fn check(&self, condition: &Term, report: &mut Report<'_>) {
        self.check_privacy(condition, report);
        check_variables(condition, &self.variables, report);
        for StatePath { rule, state } in condition.paths() {
            match rule {
                Some(rule) => self.check_state_of_rule(rule, state, report),
                None => self.check_state(state, report),
            }
        }
    }

    fn check_privacy(&self, condition: &Term, report: &mut Report<'_>) {
        for atom in condition.atoms() {
            if let Form::Variable(name) = &atom.form
                && !self.variables.contains(name.text.as_str())
                && let Some(rule) = self.private_variables.get(name.text.as_str())
                && report.should_report(VARIABLE, name)
            {
                let message = format!("only the rule {} can read its variable {}", quoted(rule), quoted(&name.text));
                let help = format!("give what it means a state, and assert `in({}.state)`", spelled(rule));
                report.errors.push(Diagnostic::new(Kind::Name, message).at(name.span.clone()).with_help(help));
            }
        }
    }

    fn check_state_of_rule(&self, rule: &Name, state: &Name, report: &mut Report<'_>) {
        let owner = format!("the rule {}", quoted(&rule.text));
        if let Some(states) = self.rule_states.get(rule.text.as_str()) {
            report.require(&owner, ANY_STATE, state, states);
        } else if !self.rule_names.contains(rule.text.as_str()) {
            report.require("the policy", RULE, rule, &self.rule_names);
        } else if report.should_report(RULE, rule) {
            let error = Diagnostic::new(Kind::Name, format!("{owner} has no named states"));
            report.errors.push(error.at(rule.span.clone()).with_help("write the rule as a `chart`"));
        }
    }

    fn check_state(&self, state: &Name, report: &mut Report<'_>) {
        let is_known = match &self.states {
            Some(states) => states.contains(state.text.as_str()),
            // Which numbers there are shows only when the machine is built.
            None => state.text.strip_prefix('s').is_some_and(|number| number.parse::<usize>().is_ok()),
        };
        if is_known || !report.should_report(ANY_STATE, state) {
            return;
        }
        let meant = report.suggest(state, self.states.iter().flatten().copied());
        let error = unknown("the policy", "state", state, meant);
        report.errors.push(match self.rule_states.iter().find(|(_, states)| states.contains(state.text.as_str())) {
            Some((rule, _)) => {
                let path = format!("{}.{}", spelled_in_full(rule), spelled_in_full(&state.text));
                let help = format!("name its rule: `in({}.{})`", spelled(rule), spelled(&state.text));
                error.with_fix(state.span.clone(), path).with_help(help)
            }
            None => error,
        });
    }
}

fn check_variables(term: &Term, known: &Names<'_>, report: &mut Report<'_>) {
    for atom in term.atoms() {
        let Form::Variable(name) = &atom.form else { continue };
        let word = name.text.as_str();
        if known.contains(word) || !report.should_report(VARIABLE, name) {
            continue;
        }
        // It may stand for `guard(name)`.
        report.lose(&name.span);
        if let Some(error) = report.bare_name(name, Kind::Name, [Role::State, Role::Guard]) {
            report.errors.push(error);
            continue;
        }
        let meant = report.suggest(name, known.iter().copied());
        let mut error = unknown("the policy", VARIABLE.noun, name, meant);
        if meant.is_none() {
            error = error.with_help(format!(
                "for a state write `in({word})`, and for a question to the program `guard({word})`; \
                 a statechart declares variables with `var`"
            ));
        }
        report.errors.push(error);
    }
}

/// Reports the states that neither `start` nor any `goto` names, and gives all states.
fn check_chart<'a>(chart: &'a ChartText, report: &mut Report<'_>) -> Names<'a> {
    let mut entered = Names::from([chart.start.text.as_str()]);
    let mut named = Vec::new();
    for row in &chart.rows {
        named.extend(row.from.iter().flatten());
        if let Effect::Step { goto: Some(target), .. } = &row.effect {
            entered.insert(&target.text);
        }
    }
    named.extend(chart.states.iter().map(|line| &line.name));
    named.retain(|name| !entered.contains(name.text.as_str()));
    for name in &named {
        if report.should_report(ANY_STATE, name) {
            let meant = report.suggest(name, entered.iter().copied());
            report.errors.push(unreachable(name, &chart.start.text, meant));
        }
    }
    entered.extend(named.iter().map(|name| name.text.as_str()));
    entered
}

/// No run of a chart leads from `start` to `state`.
pub(crate) fn unreachable(state: &Name, start: &str, meant: Option<&str>) -> Diagnostic {
    let help = match meant {
        Some(other) => format!("did you mean {}? Spell the state the same way everywhere", quoted(other)),
        None => "add a row with a `goto` to it, or remove it".to_owned(),
    };
    let message = format!("state {} cannot be reached from the start, {}", quoted(&state.text), quoted(start));
    Diagnostic::new(Kind::Unreachable, message).at(state.span.clone()).suggesting(meant).with_help(help)
}
