//! Runners of random statecharts call the methods that the model says, in order and with the right payloads.

#[path = "../runners_crate/dice.rs"]
mod dice;
mod expected;
mod program;

use std::collections::BTreeMap;
use std::fmt::Write;

use self::expected::{FEATS, Walk};
use self::program::Program;
use crate::model::graph::Graph;
use crate::model::random::{Author, seeds};
use crate::scratch_crate::ScratchCrate;

const SHARED: &str = concat!(include_str!("../runners_crate/dice.rs"), include_str!("../runners_crate/drive.rs"));

#[test]
fn runners_agree_with_the_model() {
    let mut modules = String::new();
    let mut calls = String::new();
    let mut expected = Vec::new();
    let mut feats = BTreeMap::<&str, usize>::new();
    for seed in seeds(200) {
        let mut author = Author::new(seed);
        let Ok(graph) = Graph::of(&author.chart) else { continue };
        let program = Program::new(&mut author);
        let walk = Walk::random(&author.chart, &graph, &program, &mut author.rng);
        // The rest would only take time to build.
        if walk.feats.is_empty() {
            continue;
        }
        for &feat in &walk.feats {
            *feats.entry(feat).or_default() += 1;
        }
        let module = program.module(&author.chart);
        writeln!(modules, "mod m{seed} {{ {module} }}").unwrap();
        writeln!(calls, "print!(\"chart \"); m{seed}::drive(&{:?});", walk.script).unwrap();
        expected.push((module, walk.log));
    }
    let scratch = ScratchCrate::new("runners", "2024", &[]);
    scratch.write("src/main.rs", format!("#![allow(deprecated, unused)] {SHARED} {modules} fn main() {{ {calls} }}"));
    let printed = scratch.cargo(&["run"]);
    let printed: Vec<&str> = printed.split("chart ").skip(1).collect();
    assert_eq!(printed.len(), expected.len());
    for (printed, (module, log)) in printed.into_iter().zip(&expected) {
        let lines: Vec<&str> = printed.lines().collect();
        let same = lines.iter().zip(log).take_while(|(found, expected)| found == expected).count();
        let before = &log[same.saturating_sub(12)..same];
        assert_eq!(lines.get(same).copied(), log.get(same).map(String::as_str), "{module}\nafter {before:#?}");
    }
    let lines: usize = expected.iter().map(|(_, log)| log.len()).sum();
    println!("{} runners, {lines} lines: {feats:?}", expected.len());
    assert_eq!(FEATS.into_iter().find(|feat| !feats.contains_key(feat)), None);
}
