//! Generated runners take each timed counterexample, and random schedules break no assertion that is proved.

use std::fmt::Write;

use fastrand::Rng;
use policy_compiler::{Diagnostic, Source, compile};

use crate::scratch_crate::ScratchCrate;
use crate::time_model::chart::{ACTIONS, Chart, Row, Trigger};
use crate::time_model::claims::Claim;
use crate::time_model::world::Letter;
use crate::time_model::{MS, seeds};

const RANDOM_RUNS: usize = 40;

struct Sample {
    chart: Chart,
    proved: Vec<Claim>,
    refuted: Vec<(Claim, Diagnostic)>,
}

fn text(chart: &Chart, claims: &[Claim]) -> String {
    crate::lenient(&chart.text(1, "act(pause)")) + &claims.iter().map(|claim| claim.text(chart, 1)).collect::<String>()
}

fn sample(seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let mut sample = Sample { chart: Chart::random(rng), proved: Vec::new(), refuted: Vec::new() };
    for claim in [(); 16].map(|()| Claim::random(&sample.chart, rng)) {
        match compile(&Source::new(&text(&sample.chart, &[claim])), &policy_compiler::Options::default()) {
            Ok(_) => sample.proved.push(claim),
            Err(rejection) if rejection.first().notes().iter().any(|note| note.contains("no phase")) => {}
            Err(rejection) => sample.refuted.push((claim, rejection.first().clone())),
        }
    }
    sample.refuted.retain(|(_, error)| !error.trace().unwrap().is_empty());
    sample
}

fn module(number: usize, Sample { chart, proved, .. }: &Sample) -> String {
    let named =
        chart.rows.iter().enumerate().filter(|(_, row)| matches!(row.trigger, Trigger::Between(..) | Trigger::Named));
    let named: Vec<String> = named.map(|(row, _)| format!("d{row} {row}")).collect();
    let (latency, on_late) =
        chart.latency.map_or(("None".to_owned(), ""), |it| (format!("Some(Duration::from_millis({it}))"), "on_late"));
    let policy = format!("fsm::policy!({:?}, handlers(fallible(pause)));", text(chart, proved));
    format!("mod m{number} {{ {policy} drive!({latency}, [{}] {on_late}); }}\n", named.join(" "))
}

fn script(error: &Diagnostic) -> String {
    let timeline = error.timeline().unwrap();
    let lengths =
        timeline.lengths.iter().map(|(after, timer, length)| (after, timer[1..].parse().unwrap(), length.as_nanos()));
    let steps: Vec<_> = timeline.times.iter().map(std::time::Duration::as_nanos).zip(error.trace().unwrap()).collect();
    format!("Script {{ lengths: &{:?}, steps: &{steps:?}, seed: 0 }}", lengths.collect::<Vec<(_, usize, _)>>())
}

fn letters(line: &str) -> Vec<(&str, i64)> {
    line.split_whitespace()
        .map(|it| it.split_once('@').unwrap())
        .map(|(name, time)| (name, time.parse().unwrap()))
        .collect()
}

/// Whether a run that lasts until `end` breaks a claim about letters.
fn breaks(claim: Claim, run: &[(&str, i64)], end: i64) -> bool {
    let is_overdue = |watch| matches!(claim, Claim::LeadsTo(.., limit) if watch > Some(limit * MS));
    let (mut watch, mut now) = (None, 0);
    for &(name, time) in run {
        (watch, now) = (claim.wait(watch, time - now), time);
        if is_overdue(watch)
            || claim.read(&mut watch, &[Letter::named(name)]).is_some_and(|gap| claim.is_broken_by(gap))
        {
            return true;
        }
    }
    is_overdue(claim.wait(watch, (end - now).max(0)))
}

fn check_replay(claim: Claim, error: &Diagnostic, line: &str) {
    let run = letters(line);
    let timeline = error.timeline().unwrap();
    let nanos = |time: &std::time::Duration| i64::try_from(time.as_nanos()).unwrap();
    let mut expected: Vec<(&str, i64)> =
        error.trace().unwrap().iter().map(String::as_str).zip(timeline.times.iter().map(nanos)).collect();
    if let Claim::Handles(..) = claim {
        expected.pop();
    }
    let events: Vec<(&str, i64)> = run.iter().copied().filter(|(name, _)| !ACTIONS.contains(name)).collect();
    assert_eq!(events, expected, "{error:?}");
    let is_about_letters = matches!(claim, Claim::LeadsTo(..) | Claim::NeverAfter { .. } | Claim::Requires(..));
    assert!(!is_about_letters || breaks(claim, &run, timeline.end.as_ref().map_or(0, nanos)), "{error:?}\n{line}");
}

#[test]
fn runners_take_each_counterexample_and_break_no_proof() {
    let has_timers = |seed: &u64| Chart::random(&mut Rng::with_seed(*seed)).rows.iter().any(Row::is_timer);
    let samples: Vec<Sample> = seeds(30).filter(has_timers).map(sample).collect();
    let mut program = format!("#![allow(deprecated, dead_code)]\n{}", include_str!("time_crate/drive.rs"));
    let mut calls = String::new();
    for (number, sample) in samples.iter().enumerate() {
        program += &module(number, sample);
        for (_, error) in &sample.refuted {
            writeln!(calls, "m{number}::run({});", script(error)).unwrap();
        }
        writeln!(calls, "(0..{RANDOM_RUNS}).for_each(|seed| m{number}::run(Script {{ seed, ..Script::default() }}));")
            .unwrap();
    }
    let scratch = ScratchCrate::new("time", "2024", &[]);
    scratch.write("src/main.rs", format!("{program} fn main() {{ {calls} }}"));
    let printed = scratch.cargo(&["run"]);
    let mut lines = printed.lines();
    for Sample { chart, proved, refuted } in &samples {
        for (claim, error) in refuted {
            check_replay(*claim, error, lines.next().unwrap());
        }
        for line in [(); RANDOM_RUNS].map(|()| lines.next().unwrap()) {
            let broken = proved.iter().find(|&&claim| breaks(claim, &letters(line), 0));
            assert!(broken.is_none(), "{}{broken:?}\n{line}", text(chart, proved));
        }
    }
    let counts = samples.iter().fold((0, 0), |sum, it| (sum.0 + it.proved.len(), sum.1 + it.refuted.len()));
    println!("{} proofs, {} counterexamples", counts.0, counts.1);
    assert!(counts.0 > 100 && counts.1 > 100);
}
