//! `run` and `audit` agree with a model that keeps the whole history, on random gates and logs in each format.

use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;
use policy_compiler::Lint;
use serde_json::{Value, json};

use crate::gate_model::calls::{Call, TEXTS};
use crate::gate_model::history::History;
use crate::gate_model::rules::{Gate, Kind, Rule};
use crate::gate_model::seeds;
use crate::session::Session;

const COLUMNS: [&str; 5] = ["order", "user", "to", "n", "big"];
/// That of the first row, in each format.
const FIRST_LINE: usize = 2;

/// The calls of two cases, each with its case, in the order of their times.
fn random_log(rng: &mut Rng) -> Vec<(usize, Call)> {
    let mut now = 0;
    let row = |_| {
        let call = Call::random(now, rng);
        now = now.max(call.time);
        (usize::from(rng.u8(..4) == 0), Call { time: now, ..call })
    };
    (0..80).map(row).collect()
}

/// Writes the gate and the log, and gives the lines of JSON that `command` prints.
fn ask(command: &str, gate: &Gate, log: &[(usize, Call)], seed: u64) -> Vec<Value> {
    let line = |(case, call): &(usize, Call)| {
        let time = format!("2031-03-01T09:00:00.{:06}Z", call.time);
        let arguments = call.arguments();
        let args: Value = arguments.iter().map(|(name, value)| (*name, value.parse::<Value>().unwrap())).collect();
        let guards = if gate.has_guard() { json!({ "open": call.open }) } else { Value::Null };
        let cell = |column| arguments.iter().find(|(name, _)| *name == column).map_or("", |(_, value)| value.as_str());
        let function = json!({ "name": call.name(), "arguments": args.to_string() });
        match seed % 3 {
            0 => format!("{case},{time},{},{},{}", call.name(), call.open, COLUMNS.map(cell).join(",")),
            1 => {
                json!({ "case": case, "time": time, "event": call.name(), "args": args, "guards": guards }).to_string()
            }
            _ => json!({ "case": case, "time": time, "guards": guards, "calls": [{ "f": function }] }).to_string(),
        }
    };
    let (header, flags) = match seed % 3 {
        0 => (format!("case,time,event,open,{}", COLUMNS.join(",")), "--format csv"),
        1 => (String::new(), "--format jsonl"),
        _ => (String::new(), "--format jsonl --each calls --event-column f.name --args-column f.arguments"),
    };
    let mut session = Session::new();
    session.write("g.policy", gate.text());
    session.write("log", [header].into_iter().chain(log.iter().map(line)).collect::<Vec<String>>().join("\n"));
    let allowed = Lint::ALL.iter().map(|lint| lint.name()).collect::<Vec<&str>>().join(",");
    let ran = session
        .run(&format!("{command} g.policy log --json --key-column case --time-column time --allow {allowed} {flags}"));
    assert_eq!(ran.stderr, "", "{}", gate.text());
    ran.json_lines()
}

fn micros(seconds: &Value) -> Option<u64> {
    let nanos = Duration::from_secs_f64(seconds.as_f64()?).as_nanos();
    Some(u64::try_from((nanos + 500) / 1000).unwrap())
}

fn rule_number(name: &Value) -> usize {
    name.as_str().unwrap()[1..].parse().unwrap()
}

/// The key that a finding names, unless it is about all others.
fn named_key(rule: &Rule, finding: &Value) -> Option<Vec<u8>> {
    let value = |name: &&str| match &finding["keys"][name] {
        Value::String(text) => TEXTS.iter().position(|own| own == text).map(|at| u8::try_from(at).unwrap()),
        _ => None,
    };
    rule.keys.iter().map(value).collect()
}

/// The case and the rule of an obligation, the time that is left, and the time by which it is overdue.
type Owed = (usize, usize, Option<u64>, Option<u64>);

fn check_obligations<'a>(
    gate: &Gate,
    histories: &[History],
    end: u64,
    findings: impl Iterator<Item = &'a Value>,
) -> usize {
    let owed = |case: usize, number: usize, key: &[u8]| -> Option<Owed> {
        let rule = &gate.rules[number];
        let since = rule.open_since(&histories[case].calls, key)?;
        let due = rule.within.map(|window| since + window);
        Some((
            case,
            number,
            due.and_then(|due| due.checked_sub(end)),
            due.filter(|&due| due < end).map(|due| end - due),
        ))
    };
    let mut expected = BTreeSet::new();
    for case in 0..histories.len() {
        for (number, rule) in gate.rules.iter().enumerate() {
            expected.extend(rule.all_keys().iter().filter_map(|key| owed(case, number, key)));
        }
    }
    let mut found = BTreeSet::new();
    for finding in findings {
        let case = finding["key"].as_str().unwrap().parse().unwrap();
        let rule = rule_number(&finding["rule"]);
        let shown = (case, rule, micros(&finding["due_in"]), micros(&finding["overdue_by"]));
        assert_eq!(finding["status"] == "overdue", shown.3.is_some(), "{finding}");
        if let Some(key) = named_key(&gate.rules[rule], finding) {
            assert_eq!(Some(shown), owed(case, rule, &key), "{}{finding}", gate.text());
        }
        found.insert(shown);
    }
    assert_eq!(found, expected, "{}", gate.text());
    found.len()
}

#[test]
fn run_refuses_what_the_model_does() {
    let (mut retries, mut obligations) = (0, 0);
    for seed in seeds(90) {
        let rng = &mut Rng::with_seed(seed);
        let gate = Gate::random(rng);
        let log = random_log(rng);
        let lines = ask("run", &gate, &log, seed);
        assert_eq!(lines.len(), log.len() + 1);
        let mut histories = [History::default(), History::default()];
        for ((case, call), decision) in log.iter().zip(&lines) {
            let history = &mut histories[*case];
            let refusers = history.refusers(&gate, call);
            let rules: Vec<usize> = decision["rules"].as_array().into_iter().flatten().map(rule_number).collect();
            let context = format!("seed {seed}: {}{decision}", gate.text());
            assert_eq!(rules, refusers, "{context}");
            let retry = history.retry_after(&gate, call).filter(|_| !refusers.is_empty());
            assert_eq!(micros(&decision["retry_after"]), retry, "{context}");
            assert_eq!(decision["status"] == "handled", history.step(&gate, call), "{context}");
            retries += usize::from(retry.is_some());
        }
        let owed = lines[log.len()]["summary"]["obligations"].as_array().unwrap();
        obligations += check_obligations(&gate, &histories, log[log.len() - 1].1.time, owed.iter());
    }
    assert!(retries > 20 && obligations > 5, "{retries} {obligations}");
}

#[test]
fn audit_finds_what_the_model_does() {
    let (mut violations, mut late) = (0, 0);
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let gate = Gate::random(rng);
        let log = random_log(rng);
        let lines = ask("audit", &gate, &log, seed);
        let mut histories = [History::default(), History::default()];
        let mut lost = BTreeSet::new();
        let mut expected = BTreeSet::new();
        for (line, (case, call)) in (FIRST_LINE..).zip(&log) {
            let earlier = &histories[*case].calls;
            for (number, rule) in gate.rules.iter().enumerate() {
                for key in rule.all_keys() {
                    // A machine says no more once it has been broken.
                    if rule.refuses(earlier, call, &key)
                        && (rule.kind != Kind::Alternates || lost.insert((*case, number, key.clone())))
                    {
                        expected.insert((line, number, key.clone(), None));
                    }
                    let due = rule.open_since(earlier, &key).zip(rule.within).map(|(since, window)| since + window);
                    let is_met = rule.y.iter().any(|mention| mention.fits(call, &key));
                    let late_by = due.filter(|&due| is_met && due < call.time).map(|due| call.time - due);
                    expected.extend(late_by.map(|time| (line, number, key, Some(time))));
                }
            }
            histories[*case].record(call);
        }
        let findings = lines[..lines.len() - 1].iter();
        let (of_rows, at_end): (Vec<&Value>, _) =
            findings.partition(|it| it["status"] == "violated" || it["late_by"].is_number());
        let mut found = BTreeSet::new();
        for finding in of_rows {
            let line = usize::try_from(finding["line"].as_u64().unwrap()).unwrap();
            let rule = rule_number(&finding["rule"]);
            let late_by = micros(&finding["late_by"]);
            let is_real =
                named_key(&gate.rules[rule], finding).is_none_or(|key| expected.contains(&(line, rule, key, late_by)));
            assert!(is_real, "seed {seed}: {}{finding}", gate.text());
            found.insert((line, rule, late_by));
        }
        let expected: BTreeSet<_> =
            expected.into_iter().map(|(line, rule, _, late_by)| (line, rule, late_by)).collect();
        assert_eq!(found, expected, "seed {seed}: {}", gate.text());
        check_obligations(&gate, &histories, log[log.len() - 1].1.time, at_end.into_iter());
        violations += found.len();
        late += found.iter().filter(|(.., late_by)| late_by.is_some()).count();
    }
    assert!(violations > 500 && late > 5, "{violations} {late}");
}
