//! `leads to` and `eventually` mean what their definitions say, both when proved and as rules.

use std::collections::{BTreeSet, VecDeque};
use std::fmt::{self, Write};

use fastrand::Rng;
use policy_compiler::{Kind, Model, Reply, Source, compile};

use crate::model::Rest;
use crate::random::{ACTIONS, EVENTS, Table, term};
use crate::support::{after, cases, compiled, model, refused, runs, unrestricted};

type Letters = Vec<&'static str>;

/// `x leads to y`, or `eventually y` if there is no `x`.
#[derive(Clone)]
struct Obligation {
    x: Letters,
    y: Letters,
}

impl Obligation {
    fn new(rng: &mut Rng, names: &[&'static str]) -> Self {
        let sizes = [rng.choice([0, 1, 1, 2]).unwrap(), rng.choice([1, 1, 2]).unwrap()];
        let [x, y] = sizes.map(|size| (0..size).map(|_| *rng.choice(names).unwrap()).collect());
        Self { x, y }
    }

    /// Straight from the definitions, over all positions of the run.
    fn is_open(&self, run: &[&str]) -> bool {
        let lacks_y = |letters: &[&str]| !letters.iter().any(|letter| self.y.contains(letter));
        if self.x.is_empty() {
            return lacks_y(run);
        }
        (0..run.len()).any(|at| self.x.contains(&run[at]) && lacks_y(&run[at + 1..]))
    }
}

impl fmt::Display for Obligation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |name: &&str| format!("{}({name})", if EVENTS.contains(name) { "test" } else { "act" });
        let [x, y] = [&self.x, &self.y].map(|set| set.iter().map(letter).collect::<Vec<_>>().join(" | "));
        if x.is_empty() { write!(f, "eventually {y}") } else { write!(f, "{x} leads to {y}") }
    }
}

/// A policy with its states spelled out. The first is the start, and the letters of a step begin with its event.
struct Machine {
    text: String,
    start: Letters,
    steps: Vec<Vec<(Letters, usize)>>,
    ends: Vec<bool>,
    receives: BTreeSet<&'static str>,
}

impl Machine {
    /// `None` if it has too many states.
    fn explore<S: PartialEq>(
        text: String,
        start: S,
        receives: BTreeSet<&'static str>,
        step: impl Fn(&S, &'static str) -> Vec<(Letters, S)>,
        ends: impl Fn(&S) -> bool,
    ) -> Option<Self> {
        let (mut states, mut steps) = (vec![start], Vec::new());
        while let Some(state) = states.get(steps.len()).filter(|_| steps.len() < 200) {
            let row: Vec<_> = receives.iter().flat_map(|event| step(state, event)).collect();
            let number = |(letters, next)| {
                let known = states.iter().position(|state| *state == next).unwrap_or(states.len());
                states.extend((known == states.len()).then_some(next));
                (letters, known)
            };
            steps.push(row.into_iter().map(number).collect());
        }
        let ends = states.iter().map(ends).collect();
        (steps.len() == states.len()).then_some(Self { text, start: Vec::new(), steps, ends, receives })
    }

    fn expression(rng: &mut Rng) -> Option<Self> {
        let term = term(rng, 3);
        let step = |rest: &Rest, event| {
            let next = Some(rest.after(event)).filter(|next| !next.is_refused());
            next.map(|next| ([vec![event], next.actions()].concat(), next)).into_iter().collect()
        };
        let has_events = !term.events().is_empty();
        Self::explore(term.to_string(), Rest::of(term.clone()), term.events(), step, Rest::may_end)
            .filter(|_| has_events)
    }

    fn chart(rng: &mut Rng) -> Option<Self> {
        let table = Table::new(rng, 4);
        let step = |&state: &usize, event| {
            let cell = table.rows[state][EVENTS.iter().position(|it| *it == event).unwrap()];
            cell.map(|(next, action)| ([event].into_iter().chain(action).collect(), next)).into_iter().collect()
        };
        Self::explore(table.to_string(), 0, EVENTS.into(), step, |&state| table.accepting[state])
    }

    /// Its last state is final. States have entry actions, and some rows ask a guard.
    fn statechart(rng: &mut Rng, guard: &str) -> Self {
        let count = rng.usize(2..5);
        let entries: Vec<Option<&str>> =
            (0..count).map(|_| rng.choice(ACTIONS).filter(|_| rng.usize(..3) == 0)).collect();
        let (mut text, mut steps, mut receives) = ("statechart {".to_owned(), vec![Vec::new(); count], BTreeSet::new());
        let act = |prefix: &str, action: Option<&str>| action.map_or(String::new(), |it| format!("{prefix} act({it})"));
        for (state, row) in steps.iter_mut().enumerate() {
            let is_final = state == count - 1;
            let kind = if is_final { "final" } else { "state" };
            write!(text, "\n{kind} q{state} {{{}", act(" entry", entries[state])).unwrap();
            for event in EVENTS.into_iter().filter(|_| !is_final) {
                let asks = format!("on {event} if guard({guard}_{event})");
                let branches = [vec![], vec![format!("on {event}")], vec![asks, "else".to_owned()]];
                for branch in rng.choice(branches).unwrap() {
                    let (next, action) = (rng.usize(..count), rng.choice(ACTIONS).filter(|_| rng.usize(..3) == 0));
                    write!(text, " {branch}{} goto q{next}", act("", action)).unwrap();
                    row.push(([event].into_iter().chain(action).chain(entries[next]).collect(), next));
                    receives.insert(event);
                }
            }
            text.push_str(" }");
        }
        let ends = (0..count).map(|state| state == count - 1).collect();
        Self { text: text + "}", start: entries[0].into_iter().collect(), steps, ends, receives }
    }

    /// A rule that is an obligation. Its states are the shortest runs that leave it open, and not.
    fn owing(rng: &mut Rng) -> Option<Self> {
        let owed = Obligation::new(rng, &EVENTS);
        let shortest = |open| runs(&EVENTS, 1).into_iter().find(|run| owed.is_open(run) == open).unwrap();
        let step = |run: &Letters, event| vec![(vec![event], shortest(owed.is_open(&[&run[..], &[event]].concat())))];
        let receives = owed.x.iter().chain(&owed.y).copied().collect();
        Self::explore(owed.to_string(), Vec::new(), receives, step, |run| !owed.is_open(run))
    }

    fn rules(rng: &mut Rng, is_system: bool) -> Option<Self> {
        let rule = |number: usize| match rng.usize(..if is_system { 5 } else { 4 }) {
            0 | 1 => Self::expression(rng),
            2 => Self::chart(rng),
            3 => Self::owing(rng),
            _ => Some(Self::statechart(rng, &format!("g{number}"))),
        };
        let [one, two] = &(0..2).map(rule).collect::<Option<Vec<Self>>>()?[..] else { unreachable!() };
        let ways = |rule: &Self, state: usize, event| -> Vec<(Letters, usize)> {
            let steps = rule.steps[state].iter().filter(|(letters, _)| letters[0] == event);
            if rule.receives.contains(event) { steps.cloned().collect() } else { vec![(vec![event], state)] }
        };
        let merged = |first: &[&'static str], second: &[&'static str]| -> Letters {
            first.iter().chain(second.iter().filter(|letter| !first.contains(letter))).copied().collect()
        };
        let step = |&(a, b): &(usize, usize), event| {
            let pairs = ways(one, a, event).into_iter().flat_map(|(first, a)| {
                ways(two, b, event).into_iter().map(move |(second, b)| (merged(&first, &second), (a, b)))
            });
            pairs.collect()
        };
        let text = format!("rule one {{ {} }} rule two {{ {} }}", one.text, two.text);
        let text = if is_system { format!("system {{ {text} }}") } else { text };
        let both =
            Self::explore(text, (0, 0), &one.receives | &two.receives, step, |&(a, b)| one.ends[a] && two.ends[b])?;
        Some(Self { start: merged(&one.start, &two.start), ..both })
    }

    fn can_still_have(&self, state: usize, wanted: &[&str]) -> bool {
        let mut reached = BTreeSet::from([state]);
        for _ in &self.steps {
            reached.extend(reached.clone().into_iter().flat_map(|state| self.steps[state].iter().map(|step| step.1)));
        }
        reached.iter().flat_map(|&state| &self.steps[state]).flat_map(|step| &step.0).any(|it| wanted.contains(it))
    }

    /// How many events the shortest run has that ends owing, or owes what cannot come.
    fn shortest_failure(&self, owed: &Obligation) -> Option<usize> {
        let (mut seen, mut queue) = (BTreeSet::new(), VecDeque::from([(0, self.start.clone(), 0)]));
        while let Some((state, run, length)) = queue.pop_front() {
            if owed.is_open(&run) && (self.ends[state] || !self.can_still_have(state, &owed.y)) {
                return Some(length);
            }
            if seen.insert((state, owed.is_open(&run))) {
                let longer = |(letters, next): &(Letters, usize)| (*next, [&run[..], letters].concat(), length + 1);
                queue.extend(self.steps[state].iter().map(longer));
            }
        }
        None
    }
}

/// The counterexamples of a system are real runs, but need not be the shortest.
fn assertions_agree(finds_shortest: bool, generate: impl Fn(&mut Rng) -> Option<Machine>) {
    let (mut proved, mut refuted) = (0, 0);
    for seed in 0..700 {
        let rng = &mut Rng::with_seed(seed);
        let Some(machine) = generate(rng) else { continue };
        let actions = ACTIONS.into_iter().filter(|action| machine.text.contains(&format!("act({action})")));
        let names: Letters = machine.receives.iter().copied().chain(actions).collect();
        if names.is_empty() {
            continue;
        }
        let owed = Obligation::new(rng, &names);
        let source = Source::new(&format!("{}\nassert {owed}", machine.text));
        let (expected, text) = (machine.shortest_failure(&owed), source.text());
        let Err(rejection) = compile(&source, &unrestricted()) else {
            assert_eq!(expected, None, "proved: {text}");
            proved += 1;
            continue;
        };
        let error = rejection.first();
        if !matches!(error.kind(), Kind::Ambiguous { .. }) {
            assert!(*error.kind() == Kind::Assertion && expected.is_some(), "{text}\n{}", error.render(&source));
            let length = error.trace().map(<[String]>::len);
            assert!(length == expected || !finds_shortest && length > expected, "{text}\n{}", error.render(&source));
            refuted += 1;
        }
    }
    assert!(proved >= 20 && refuted >= 100, "{proved} proved and {refuted} refuted");
}

cases! {
    asserted_of_expressions: assertions_agree(true, Machine::expression);
    asserted_of_charts: assertions_agree(true, Machine::chart);
    asserted_of_statecharts: assertions_agree(true, |rng| Some(Machine::statechart(rng, "g")));
    asserted_of_bare_rules: assertions_agree(true, |rng| Machine::rules(rng, false));
    asserted_of_systems: assertions_agree(false, |rng| Machine::rules(rng, true));
    carrying_an_action_is_no_end: compiled("test(a) ; act(x) ; test(b) assert test(a) leads to test(b)");
    nor_is_it_in_a_rule: compiled("rule r { (test(a) ; act(x) ; test(b))* } assert act(x) leads to test(b)");
    an_optional_answer_fails: refused("test(a) ; test(b)? assert test(a) leads to test(b)", "assertion", "may end");
    a_dead_end_fails: refused(
        "chart { start s  from s on a goto t  from s on b goto s } assert test(a) leads to test(b)",
        "assertion",
        "can no longer be met",
    );
    a_loop_that_never_answers_passes: compiled("test(a) ; test(c)* ; test(b) assert test(a) leads to test(b)");
}

#[test]
fn as_rules_they_refuse_nothing_and_are_pending_while_open() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let owed = [(); 2].map(|()| Obligation::new(rng, &EVENTS));
        let text =
            format!("rule r0 {{ {} }} rule r1 {{ {} }} rule r2 {{ (test(a) | test(b) | test(c))* }}", owed[0], owed[1]);
        let Model::Product(bare) = model(&text) else { panic!("{text}") };
        let Model::System(system) = model(&format!("system {{ {text} }}")) else { panic!("{text}") };
        for run in runs(&EVENTS, 4) {
            let (state, mut states) = (after(&bare.chart, &run).unwrap(), system.start());
            for event in &run {
                let reply = system.step(&mut states, system.find_event(event).unwrap(), &mut |_| None);
                assert_eq!(reply, Ok(Reply::Handled(Vec::new())), "{text}\n{run:?}");
            }
            let open = [owed[0].is_open(&run), owed[1].is_open(&run), false];
            assert!(bare.pending(state).eq((0..3).filter(|&rule| open[rule])), "{text}\n{run:?}");
            assert_eq!(bare.chart.is_accepting(state), !open.contains(&true), "{text}\n{run:?}");
            let waiting = system.rules.iter().zip(states).map(|(rule, state)| !rule.chart.is_accepting(state));
            assert!(waiting.eq(open), "{text}\n{run:?}");
        }
    }
}
