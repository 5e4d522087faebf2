//! What holds of a gate for every key, by counterexample-guided abstraction refinement.
//!
//! A question is about the last call of a run. Its keys are *pinned* to [samples](crate::model::gate::samples), and the
//! search follows some instances with those keys. All others permit anything, which only adds runs. A run that it finds
//! is replayed on the whole gate: either it is real, or an instance that refuses it is followed from then on.
//!
//! An instance with another key stands for no other, so following one proves nothing. From then on the search keeps
//! to the keys that it has met, and can only find a real run.

mod letters;
mod replay;
mod search;

use std::collections::BTreeSet;
use std::time::Duration;

use self::replay::replay;
use self::search::shortest_run;
use crate::diagnostic::{Timeline, Trace};
use crate::model::EventId;
use crate::model::answers::Answer;
use crate::model::gate::samples::{Choice, Samples};
use crate::model::gate::{Call, Gate, GateRule, Value};
use crate::settings::{Budget, Budgeted};

/// Whether some run ends in a call that a rule or an assertion, the *observer*, sees in a certain way.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub(crate) observer: &'a GateRule,
    pub(crate) sight: Sight,
    /// Whether the gate must permit that call too, as it does those before.
    pub(crate) is_permitted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sight {
    Refuses,
    /// It fits the observer's X, Y or Z of this index.
    Fits(usize),
    /// It fits its X, and the observer permits it.
    Permits,
}

/// A call, what the guards answer, and when it comes.
#[derive(Clone)]
pub(crate) struct TimedCall {
    call: Call,
    answers: Vec<Answer>,
    time: Duration,
}

pub(crate) enum Finding {
    /// The whole gate has it. The observer's key is `None` for those that no call has named.
    Run(Vec<TimedCall>, Option<Vec<Value>>),
    NoRun,
    /// The rules that the search had taken in, and whether it ran out of work.
    Undecided(BTreeSet<usize>, bool),
}

/// One that a search follows.
#[derive(Clone)]
struct Instance<'a> {
    rule: &'a GateRule,
    /// That of its rule in the gate. The observer has none.
    number: Option<usize>,
    key: Option<Vec<Value>>,
}

/// The keys of the observer and of the last call.
struct Scenario {
    event: EventId,
    /// The arguments of the last call that can give a key, with their values.
    fixed: Vec<(usize, Value)>,
    /// Those values and the observer's key, each with its class.
    pinned: Vec<(usize, Value)>,
    /// Whether calls have no other keys. A search then proves nothing, and cannot dodge a rule by taking a new key.
    is_closed: bool,
}

impl Scenario {
    fn choice(&self) -> Choice<'_> {
        Choice { fixed: &self.fixed, favoured: &self.pinned, is_closed: self.is_closed }
    }
}

pub(crate) struct GateProver<'a> {
    gate: &'a Gate,
    samples: Samples<'a>,
}

impl<'a> GateProver<'a> {
    /// Observers are the gate's rules, or among `assertions`.
    pub(crate) fn new(gate: &'a Gate, assertions: &[GateRule], budget: &mut Budget) -> Budgeted<Self> {
        let rules: Vec<&GateRule> = gate.rules.iter().chain(assertions).collect();
        Ok(Self { gate, samples: Samples::new(&gate.arguments, &rules, budget)? })
    }

    pub(crate) fn find(&self, question: Question<'_>, budget: &mut Budget) -> Finding {
        let mut rules = BTreeSet::new();
        self.try_scenarios(question, &mut rules, budget).unwrap_or(Finding::Undecided(rules, true))
    }

    fn try_scenarios(
        &self,
        question: Question<'_>,
        rules: &mut BTreeSet<usize>,
        budget: &mut Budget,
    ) -> Budgeted<Finding> {
        let role = if let Sight::Fits(role) = question.sight { role } else { 0 };
        let receptions = question.observer.receptions.iter();
        let mut is_decided = true;
        for reception in receptions.filter(|it| it.roles[role] != 0 || question.observer.chart().is_some()) {
            if question.is_permitted && self.gate.is_stray(reception.event) {
                continue;
            }
            for scenario in self.scenarios(question.observer, reception.event, budget)? {
                match self.refine(question, scenario, rules, budget)? {
                    Finding::NoRun => {}
                    Finding::Undecided(..) => is_decided = false,
                    run @ Finding::Run(..) => return Ok(run),
                }
            }
        }
        Ok(if is_decided { Finding::NoRun } else { Finding::Undecided(rules.clone(), false) })
    }

    /// Each way to pin the keys, up to swapping values that no rule tells apart.
    fn scenarios(&self, observer: &GateRule, event: EventId, budget: &mut Budget) -> Budgeted<Vec<Scenario>> {
        let of_observer = key_givers(observer).into_iter().flat_map(|(event, arguments)| {
            arguments.iter().zip(&observer.keys).map(move |(&argument, key)| (event, argument, key, false))
        });
        let of_call = self.gate.arguments[event.index()].iter().enumerate().map(|(at, own)| (event, at, own, true));
        let mut scenarios = vec![Scenario { event, fixed: Vec::new(), pinned: Vec::new(), is_closed: false }];
        for (owner, argument, domain, is_of_call) in of_observer.chain(of_call) {
            let Some((number, class)) = self.samples.class(owner, argument).filter(|(_, class)| class.gives_a_key)
            else {
                continue;
            };
            for Scenario { fixed, pinned, .. } in std::mem::take(&mut scenarios) {
                for cell in &class.cells {
                    let is_pinned =
                        |value: &Value| pinned.iter().any(|(class, other)| (*class, other) == (number, value));
                    let first_new = cell.iter().find(|value| !is_pinned(value));
                    for value in cell
                        .iter()
                        .filter(|&it| domain.admits(it) && (class.is_ordered || is_pinned(it) || Some(it) == first_new))
                    {
                        budget.spend(Budget::LOOKUP * 4 * (2 + pinned.len()))?;
                        let fixed =
                            fixed.iter().cloned().chain(is_of_call.then(|| (argument, value.clone()))).collect();
                        let pinned = pinned.iter().cloned().chain([(number, value.clone())]).collect();
                        scenarios.push(Scenario { event, fixed, pinned, is_closed: false });
                    }
                }
            }
        }
        Ok(scenarios)
    }

    fn refine(
        &self,
        question: Question<'_>,
        mut scenario: Scenario,
        rules: &mut BTreeSet<usize>,
        budget: &mut Budget,
    ) -> Budgeted<Finding> {
        let observer = question.observer;
        let key: Vec<Value> = scenario.pinned[..observer.keys.len()].iter().map(|(_, value)| value.clone()).collect();
        let mut followed = vec![Instance { rule: observer, number: None, key: Some(key) }];
        while let Some(mut run) = shortest_run(self, (question, &scenario), &followed, budget)? {
            let Some(mut refusers) = replay(self.gate, question, &mut run, &followed, budget)? else {
                return Ok(Finding::Run(run, followed.swap_remove(0).key));
            };
            refusers.extend(namesakes(&refusers, &followed));
            // The rule that settles the question shares most events with it. Any other may only double the search.
            let shared_events = |it: &Instance<'_>| {
                observer.receptions.iter().filter(|own| it.rule.reception(own.event).is_some()).count()
            };
            let best = refusers.into_iter().rev().max_by_key(|it| (self.is_pinned(it, &scenario), shared_events(it)));
            let Some(best) = best else { return Ok(Finding::Undecided(rules.clone(), false)) };
            if !self.is_pinned(&best, &scenario) {
                scenario.pinned.extend(run.iter().flat_map(|it| self.keys_of(&it.call)));
                scenario.is_closed = true;
            }
            rules.extend(best.number);
            followed.push(best);
        }
        Ok(if scenario.is_closed { Finding::Undecided(rules.clone(), false) } else { Finding::NoRun })
    }

    /// The values of a call that can give a key, each with its class.
    fn keys_of(&self, call: &Call) -> Vec<(usize, Value)> {
        let with_class = |(argument, value): (usize, &Value)| {
            let (number, _) = self.samples.class(call.event, argument).filter(|(_, class)| class.gives_a_key)?;
            Some((number, value.clone()))
        };
        call.values.iter().enumerate().filter_map(with_class).collect()
    }

    /// Whether every run of the gate has an instance that behaves like this one.
    fn is_pinned(&self, Instance { rule, key, .. }: &Instance<'_>, scenario: &Scenario) -> bool {
        let Some(key) = key else { return rule.key_count().is_none() };
        let Some((event, arguments)) = key_givers(rule) else { return true };
        arguments.iter().zip(key).all(|(&argument, value)| {
            self.samples.class(event, argument).is_some_and(|(number, class)| {
                let is_alone = class.cells.iter().any(|cell| cell == std::slice::from_ref(value));
                is_alone || scenario.pinned.iter().any(|(class, pinned)| (*class, pinned) == (number, value))
            })
        })
    }
}

/// The first event that gives a rule's keys, and the argument for each.
fn key_givers(rule: &GateRule) -> Option<(EventId, &[usize])> {
    rule.receptions
        .iter()
        .find_map(|it| Some((it.event, it.mentions.iter().find_map(|mention| mention.keys.as_deref())?)))
}

/// Where some key that no call has named refuses, the observer's own may too.
fn namesakes<'a>(refusers: &[Instance<'a>], followed: &[Instance<'_>]) -> Vec<Instance<'a>> {
    let key = &followed[0].key;
    let has_the_key = |Instance { rule, .. }: &&Instance<'_>| {
        key.as_ref().is_some_and(|key| {
            key.len() == rule.keys.len() && rule.keys.iter().zip(key).all(|(own, value)| own.admits(value))
        })
    };
    let is_new = |it: &&Instance<'_>| !followed.iter().any(|own| (own.number, &own.key) == (it.number, key));
    let unnamed = refusers.iter().filter(|it| it.key.is_none());
    unnamed.filter(has_the_key).filter(is_new).map(|it| Instance { key: key.clone(), ..it.clone() }).collect()
}

/// A run by name.
pub(crate) fn trace(gate: &Gate, run: &[TimedCall], budget: &mut Budget) -> Budgeted<Trace> {
    let letters: Vec<_> = run.iter().map(|it| (it.call.event, it.answers.clone())).collect();
    let arguments = |TimedCall { call, .. }: &TimedCall| {
        let arguments = gate.arguments[call.event.index()].iter().zip(&call.values);
        arguments.map(|(argument, value)| (argument.name.clone(), argument.spell(value))).collect()
    };
    Ok(Trace {
        arguments: run.iter().map(arguments).collect(),
        timeline: Some(Timeline { times: run.iter().map(|it| it.time).collect(), ..Timeline::default() }),
        ..gate.spell(&letters, budget)?
    })
}
