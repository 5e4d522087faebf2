//! The code that is generated for random systems steps as the compiler's tests' model does, and opens the
//! snapshots of other versions where the compiler says.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;
use policy_compiler::system::{Origin, System, SystemMapping};
use policy_compiler::tables::system::Packed;
use policy_compiler::{Chart, Options, Overrides, Source, StateId, compile};

use crate::scratch_crate::ScratchCrate;
use crate::system_model::{Forms, Set, seeds};

fn chart(text: &str) -> Option<Chart> {
    compile(&Source::new(&crate::lenient(text)), &Options::default()).ok().map(|compiled| compiled.chart)
}

fn names<'a>(system: &'a System, states: &[StateId]) -> Vec<&'a str> {
    system.by_name().into_iter().map(|member| system.members[member].chart.state_name(states[member])).collect()
}

struct Migration {
    new: Chart,
    origins: Vec<Origin>,
}

impl Migration {
    fn new(old: &Chart, new: Chart) -> Self {
        Self { origins: SystemMapping::new(old, &new, &Overrides::default()).unwrap().origins, new }
    }

    /// What is unknown goes to its start.
    fn entries(&self, old: &System) -> String {
        let new = self.new.system().unwrap();
        let gone =
            old.members.iter().filter(|it| new.find(&it.name).is_none()).map(|it| format!(", drop(rule {})", it.name));
        let unknown = new.members.iter().zip(&self.origins).filter(|(_, origin)| **origin == Origin::Unknown);
        gone.chain(unknown.map(|(it, _)| format!(", rule {} => start", it.name))).collect()
    }

    fn names(&self, old: &[StateId]) -> Vec<&str> {
        let system = self.new.system().unwrap();
        let state = |(origin, start): (&Origin, StateId)| match origin {
            Origin::Kept(member) => old[*member],
            Origin::Derived(members, rows) => {
                rows.iter().find(|row| members.iter().map(|&it| &old[it]).eq(&row.0)).unwrap().1.unwrap()
            }
            Origin::Unknown => start,
        };
        names(system, &self.origins.iter().zip(system.start()).map(state).collect::<Vec<StateId>>())
    }
}

struct Sample {
    set: Set,
    chart: Chart,
    edited: (String, Migration),
    bare: Option<(Chart, Migration)>,
}

impl Sample {
    fn new(rng: &mut Rng, set: Set) -> Self {
        let (own, edited) = (chart(&set.system()).unwrap(), set.edited(rng).system());
        let bare = chart(&set.bare()).map(|bare| (Migration::new(&bare, own.clone()), bare));
        let migration = Migration::new(&own, chart(&edited).unwrap());
        Self { set, chart: own, edited: (edited, migration), bare: bare.map(|(migration, bare)| (bare, migration)) }
    }

    /// The modules `m` and `edited`, and the call that walks them.
    fn code(&self, number: usize, scratch: &ScratchCrate) -> String {
        scratch.write(&format!("{number}.lock"), self.chart.manifest());
        let mut options = String::new();
        if let Some((bare, _)) = &self.bare {
            scratch.write(&format!("{number}-bare.lock"), bare.manifest());
            options = format!("migrate(\"{number}-bare.lock\")");
        }
        let (text, (edited, migration)) = (self.set.system(), &self.edited);
        let [text, edited] = [&text, edited].map(|text| crate::lenient(text));
        let entries = migration.entries(self.chart.system().unwrap());
        let guards = if self.chart.guards().is_empty() { "" } else { ", _guards" };
        format!(
            "{{ mod m {{ fsm::policy!({text:?}, {options}); }}
                mod edited {{ fsm::policy!({edited:?}, migrate(\"{number}.lock\"{entries})); }}
                walk::<m::ThisPolicy, edited::ThisPolicy>(include_str!(\"../{number}.script\"), |machine, event, _guards| {{
                    names(machine.refusing_rules(event{guards}))
                }}); }}\n"
        )
    }

    /// A script, and what it must print. Most of its events are handled, so that it gets far.
    fn walk(&self, rng: &mut Rng) -> (String, String) {
        let Self { set, chart, .. } = self;
        let (system, mut script, mut printed) =
            (chart.system().unwrap(), String::new(), format!("{:?}\n", set.start().1));
        for _ in 0..8 {
            let (mut states, mut place, mut flat) =
                (set.start().0, system.start(), self.bare.as_ref().map(|it| it.0.start()));
            for _ in 0..20 + set.events.len() / 2 {
                let letters = [(); 3].map(|()| (chart.event_name(rng.choice(chart.events()).unwrap()), rng.usize(..4)));
                let (event, answers) =
                    *letters.iter().find(|it| set.step(&states, it.0, it.1).is_ok()).unwrap_or(&letters[0]);
                write!(script, "{event} {answers}").unwrap();
                let outcome = set.step(&states, event, answers);
                match &outcome {
                    Ok((next, actions)) => {
                        states.clone_from(next);
                        write!(printed, "{actions:?} []").unwrap();
                    }
                    Err(refusing) => write!(printed, "refused {refusing:?}").unwrap(),
                }
                let ask = &mut |guard: usize| Some(answers & if chart.guards()[guard] == "g" { 1 } else { 2 } != 0);
                chart.step_system(&mut place, chart.find_event(event).unwrap(), ask).unwrap();
                let accepts = system.members.iter().zip(&place).all(|(it, &state)| it.chart.is_accepting(state));
                write!(printed, " {:?} {accepts} {:?}", names(system, &place), self.edited.1.names(&place)).unwrap();
                if let Some(((bare, migration), state)) = self.bare.as_ref().zip(flat.as_mut()) {
                    *state = bare.edge(*state, bare.find_event(event).unwrap()).map_or(*state, |edge| edge.target);
                    script.extend(snapshot(bare, *state).iter().map(|byte| format!(" {byte}")));
                    write!(printed, " {:?}", migration.names(&[*state])).unwrap();
                }
                script.push('\n');
                printed.push('\n');
            }
            script.push('\n');
        }
        (script, printed)
    }
}

fn snapshot(flat: &Chart, state: StateId) -> Vec<u8> {
    let body = [&[1], &flat.fingerprint().as_bytes()[..9], &state.index().to_le_bytes()[..2]].concat();
    [&body[..], &crc32fast::hash(&body).to_le_bytes()].concat()
}

#[test]
fn generated_systems_agree_with_the_model() {
    let rng = &mut Rng::with_seed(0);
    let mut sets: Vec<Set> = seeds(12).flat_map(|_| [Forms::Bare, Forms::All].map(|it| Set::small(rng, it))).collect();
    sets.extend([9, 20, 40, 70, 150, 260].map(|rules| Set::new(rng, Forms::All, rules, 2 * rules)));
    let samples: Vec<Sample> = sets.into_iter().map(|set| Sample::new(rng, set)).collect();
    let packed = samples.iter().map(|it| Packed::new(it.chart.system().unwrap(), &it.chart));
    let layouts: BTreeSet<_> =
        packed.map(|it| (it.word_bits, it.start.len() > 1, it.masks.sparse.is_empty())).collect();
    assert!(layouts.len() == 6 && samples.iter().filter(|it| it.bare.is_some()).count() > 5, "{layouts:?}");

    let (scratch, mut calls, mut expected) = (ScratchCrate::new("systems", "2024", &[]), String::new(), Vec::new());
    for (number, sample) in samples.iter().enumerate() {
        let (script, printed) = sample.walk(rng);
        scratch.write(&format!("{number}.script"), script);
        calls += &sample.code(number, &scratch);
        expected.push(printed);
    }
    let walk = include_str!("systems_crate/walk.rs");
    scratch.write("src/main.rs", format!("#![allow(deprecated)] {walk} fn main() {{ {calls} }}"));
    let printed = scratch.cargo(&["run"]);
    assert_eq!(printed.matches("system ").count(), samples.len());
    for ((found, expected), sample) in printed.split("system ").skip(1).zip(expected).zip(&samples) {
        for (at, (found, expected)) in found.lines().zip(expected.lines()).enumerate() {
            assert_eq!(found, expected, "step {at} of {}", sample.set.system());
        }
        assert_eq!(found.len(), expected.len());
    }
}
