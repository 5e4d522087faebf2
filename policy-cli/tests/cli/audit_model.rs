//! `policy audit` agrees with a model that judges each case from the definitions, position by position.

use std::collections::BTreeMap;
use std::fmt::Write;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::session::Session;

const EVENTS: [&str; 5] = ["a", "b", "c", "d", "e"];

#[derive(Clone, Copy)]
struct Row {
    line: usize,
    event: &'static str,
    guard: bool,
}

struct Rule {
    form: usize,
    sets: [Vec<&'static str>; 3],
    /// How often the expression allows its X.
    most: usize,
}

impl Rule {
    fn new(rng: &mut Rng, forms: usize) -> Self {
        let sets = [(); 3].map(|()| (0..rng.usize(1..3)).map(|_| rng.choice(EVENTS).unwrap()).collect());
        Self { form: rng.usize(..forms), sets, most: rng.usize(1..6) }
    }

    fn text(&self) -> String {
        let union = |set: &Vec<&str>| set.iter().map(|it| format!("test({it})")).collect::<Vec<_>>().join(" | ");
        let ([x, y, z], first) = (self.sets.each_ref().map(union), self.sets[0][0]);
        match self.form {
            0 => format!("{x} requires {y}"),
            1 => format!("never {x} before {y}"),
            2 => format!("never {x} after {y}"),
            3 => format!("never {x} after {y} until {z}"),
            4 => format!("never {x}"),
            5 => format!("{x} leads to {y}"),
            6 => format!("eventually {x}"),
            7 => format!("({x}){{0,{}}}", self.most),
            8 => format!("chart {{ start s  from s on {first} goto t  from t on {first} goto u }}"),
            9 => format!("{x} only if guard(g)"),
            10 => format!("{x} requires {y} if not guard(g)"),
            _ => format!("statechart {{ state s {{ on {first} if guard(g) goto s }} }}"),
        }
    }

    fn events(&self) -> Vec<&'static str> {
        match self.form {
            8 | 11 => vec![self.sets[0][0]],
            4 | 6 | 7 | 9 => self.sets[0].clone(),
            3 => self.sets.concat(),
            _ => self.sets[..2].concat(),
        }
    }

    /// The positions that violate it, and whether it is open at the end.
    fn judge(&self, case: &[Row]) -> (Vec<usize>, bool) {
        let [x, y, z] = self.sets.each_ref().map(|set| move |at: usize| set.contains(&case[at].event));
        let xs = || (0..case.len()).filter(|&at| x(at));
        let mut firsts = (0..case.len()).filter(|&at| case[at].event == self.sets[0][0]);
        let lacks_own_y = |at: usize| !(0..at).rev().take_while(|&earlier| !x(earlier)).any(y);
        let violations = match self.form {
            0 => xs().filter(|&at| lacks_own_y(at)).collect(),
            1 => xs().filter(|&at| !(0..at).any(y)).collect(),
            2 => xs().filter(|&at| (0..at).any(y)).collect(),
            3 => xs().filter(|&at| (0..at).any(|earlier| y(earlier) && !(earlier + 1..at).any(z))).collect(),
            4 => xs().collect(),
            5 => return (Vec::new(), xs().any(|at| !(at + 1..case.len()).any(y))),
            6 => return (Vec::new(), xs().count() == 0),
            7 => xs().nth(self.most).into_iter().collect(),
            8 => firsts.nth(2).into_iter().collect(),
            9 => xs().filter(|&at| !case[at].guard).collect(),
            10 => xs().filter(|&at| lacks_own_y(at) && !case[at].guard).collect(),
            _ => firsts.find(|&at| !case[at].guard).into_iter().collect(),
        };
        (violations, false)
    }
}

fn finding(status: &str, rule: &str, key: &str, so_far: &[Row]) -> Value {
    let last: Vec<&str> = so_far[so_far.len().saturating_sub(8)..].iter().map(|row| row.event).collect();
    let line = so_far[so_far.len() - 1].line;
    json!({"status": status, "rule": rule, "key": key, "file": "log.csv", "line": line, "last_events": last})
}

#[test]
fn every_finding_and_count_is_the_models() {
    let mut totals = [0; 3];
    for seed in 0..32 {
        let rng = &mut Rng::with_seed(seed);
        let (is_system, lists_events, count) = (rng.bool(), rng.bool(), rng.choice([1, 3, 70]).unwrap());
        let rules: Vec<Rule> = (0..count).map(|_| Rule::new(rng, if is_system { 12 } else { 9 })).collect();
        let texts: Vec<String> =
            rules.iter().enumerate().map(|(n, it)| format!("rule r{n} {{ {} }}", it.text())).collect();
        let body = if is_system { format!("system {{ {} }}", texts.join("\n")) } else { texts.join("\n") };
        let policy = format!("ignore tick {}\n{body}", if lists_events { "events a, b, c, d, e" } else { "" });

        let (mut log, mut cases) = ("id,event,g\n".to_owned(), BTreeMap::<String, Vec<Row>>::new());
        for line in 2..300 {
            let names = if rng.usize(..12) == 0 { &["tick", "odd"][..] } else { &EVENTS };
            let event = *rng.choice(names).unwrap();
            let (busiest, guard) = (rng.usize(1..60), rng.usize(..4) > 0);
            let key = format!("k{}", rng.usize(..busiest));
            writeln!(log, "{key},{event},{guard}").unwrap();
            cases.entry(key).or_default().push(Row { line, event, guard });
        }

        // A machine would refuse any other event.
        let named: Vec<&str> = rules.iter().flat_map(Rule::events).chain(["tick"]).collect();
        let (mut expected, mut counts, mut conforming) = (Vec::new(), BTreeMap::<String, [usize; 2]>::new(), 0);
        for (key, case) in &cases {
            let odd = (0..case.len()).filter(|&at| case[at].event == "odd").collect();
            let verdicts = rules.iter().enumerate().map(|(n, rule)| (format!("r{n}"), rule.judge(case)));
            let before = expected.len();
            for (name, (violations, is_open)) in
                verdicts.chain(lists_events.then(|| ("events".to_owned(), (odd, false))))
            {
                expected.extend(violations.iter().map(|&at| finding("violated", &name, key, &case[..=at])));
                expected.extend(is_open.then(|| finding("open", &name, key, case)));
                let [violated, open] = counts.entry(name).or_default();
                *violated += usize::from(!violations.is_empty());
                *open += usize::from(is_open);
            }
            conforming += usize::from(expected.len() == before && case.iter().all(|row| named.contains(&row.event)));
        }

        let mut session = Session::new();
        session.write("p.policy", &policy);
        session.write("log.csv", &log);
        let ran = session.run("audit p.policy log.csv --key-column id --json");
        assert_eq!((ran.code, &*ran.stderr), (i32::from(conforming < cases.len()), ""), "seed {seed}: {policy}");
        let mut found = ran.json_lines();
        let summary = found.pop().unwrap()["summary"].take();
        found.sort_by_cached_key(Value::to_string);
        expected.sort_by_cached_key(Value::to_string);
        assert_eq!(found, expected, "seed {seed}: {policy}");
        assert_eq!([&summary["cases"], &summary["conforming"]], [cases.len(), conforming], "seed {seed}: {policy}");
        assert_eq!(summary["rules"].as_object().unwrap().len(), counts.len());
        // The report in words takes a shorter way past repeated violations.
        let words = session.run("audit p.policy log.csv --key-column id").stdout;
        for (name, [violated, open]) in counts {
            assert_eq!(summary["rules"][&name], json!({"violated": violated, "open": open}), "seed {seed}: {name}");
            assert_eq!(words.contains(&format!("rule {name}: violated in {violated} case")), violated > 0, "{words}");
            assert_eq!(words.contains(&format!("rule {name}: open in {open} case")), open > 0, "{words}");
            totals = [totals[0] + violated, totals[1] + open, totals[2]];
        }
        totals[2] += conforming;
    }
    assert!(totals.iter().all(|&total| total > 100), "{totals:?}");
}
