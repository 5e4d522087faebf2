//! A runner again, over any model's graph: all the places that it can be in, and what it can count on there.

use std::collections::BTreeSet;

use fastrand::Rng;
use policy_compiler::{Compiled, Embedding, Lint, Options, Rejection, Source, compile_embedded, contract};

pub struct Move {
    pub event: String,
    /// What properties read for the event.
    pub letter: Option<String>,
    pub answers: usize,
    pub target: usize,
    pub actions: Vec<&'static str>,
}

#[derive(Default)]
pub struct Machine {
    /// Each world that it can start in, with the actions of that.
    pub starts: Vec<(usize, Vec<&'static str>)>,
    /// For each world, its handled steps.
    pub moves: Vec<Vec<Move>>,
    pub timers: Vec<String>,
    /// The worlds in which a call waits.
    pub calling: BTreeSet<usize>,
    /// Those, and the worlds in which an offer is due.
    pub awaiting: BTreeSet<usize>,
}

/// A condition is the pairs of a world and answers for which it holds.
pub type Condition = BTreeSet<(usize, usize)>;

pub enum Claim {
    Handles {
        event: String,
        when: Condition,
    },
    Reachable {
        letter: Option<String>,
        goal: Condition,
        by: Option<Vec<String>>,
        when: Condition,
    },
    /// With no X it is `eventually`.
    LeadsTo(Option<String>, String),
}

#[derive(Clone, Debug)]
pub struct Program {
    pub gated: Vec<&'static str>,
    pub fallible: Vec<&'static str>,
    pub has_runner: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    world: usize,
    /// A step is unfinished, or a blocked timer is due.
    is_stopped: bool,
    owes: bool,
}

impl Program {
    /// `actions` may be more than the policy has.
    pub fn random(rng: &mut Rng, actions: &[&'static str]) -> Self {
        let has_runner = rng.u8(..4) > 0;
        let gated = actions.iter().copied().filter(|_| rng.u8(..4) == 0).collect();
        let fallible = actions.iter().copied().filter(|_| has_runner && rng.u8(..4) == 0).collect();
        Self { gated, fallible, has_runner }
    }

    pub fn compile(&self, text: &str, options: &Options) -> Result<Compiled, Rejection> {
        let contract = |action: &&str| {
            format!("CONTRACT On_{action} {{ TRIGGER {{ {action} }} PROHIBITION {{ FORBID {action} }} }}\n")
        };
        let source = Source::new(&self.gated.iter().map(contract).collect::<String>());
        let contracts = (!self.gated.is_empty()).then(|| contract::compile(&source).unwrap());
        let can_fail = |action: &str| self.fallible.contains(&action);
        let embedding =
            Embedding { contracts: contracts.as_ref(), runner: self.has_runner.then_some(&can_fail), awaits: None };
        compile_embedded(&Source::new(text), options, embedding)
    }

    fn gates(&self, step: &Move) -> bool {
        step.actions.iter().any(|action| self.gated.contains(action))
    }

    fn can_stop_in(&self, machine: &Machine, world: usize) -> bool {
        self.has_runner && machine.moves[world].iter().any(|it| machine.timers.contains(&it.event) && self.gates(it))
    }

    fn finishes(&self, step: &Move) -> bool {
        !self.gates(step) && !step.actions.iter().any(|action| self.fallible.contains(action))
    }

    fn places(&self, machine: &Machine, claim: &Claim) -> BTreeSet<Place> {
        let read = |owes: bool, letter: &str| match claim {
            Claim::LeadsTo(x, y) => x.as_deref() == Some(letter) || (owes && y != letter),
            _ => false,
        };
        let outcomes = |world: usize, mut owes: bool, actions: &[&str]| {
            let mut all = Vec::new();
            for action in actions {
                let after = read(owes, action);
                if self.fallible.contains(action) {
                    all.push(Place { world, is_stopped: true, owes: owes || after });
                }
                owes = after;
            }
            all.push(Place { world, is_stopped: false, owes });
            all.push(Place { world, is_stopped: self.can_stop_in(machine, world), owes });
            all
        };
        let owes = matches!(claim, Claim::LeadsTo(None, _));
        let mut pending: Vec<Place> =
            machine.starts.iter().flat_map(|(world, actions)| outcomes(*world, owes, actions)).collect();
        let mut places = BTreeSet::new();
        while let Some(place) = pending.pop() {
            if places.insert(place) && !place.is_stopped {
                for step in &machine.moves[place.world] {
                    let owes = step.letter.as_ref().map_or(place.owes, |letter| read(place.owes, letter));
                    pending.extend(outcomes(step.target, owes, &step.actions));
                }
            }
        }
        places
    }

    /// The worlds from which a runner that has not stopped gets to the goal, whatever is blocked or fails.
    fn winners(&self, machine: &Machine, letter: Option<&str>, goal: &Condition, by: Option<&[String]>) -> Vec<bool> {
        let mut wins: Vec<bool> = (0..machine.moves.len()).map(|world| goal.contains(&(world, 0))).collect();
        loop {
            let before = wins.clone();
            for (world, steps) in machine.moves.iter().enumerate().rev() {
                let mut usable =
                    steps.iter().filter(|it| by.is_none_or(|by| by.contains(&it.event)) && !self.gates(it));
                let is_win = usable.any(|step| {
                    let done = step.actions.iter().copied().take_while(|action| !self.fallible.contains(action));
                    done.chain(step.letter.as_deref()).any(|it| Some(it) == letter)
                        || (self.finishes(step) && wins[step.target])
                });
                wins[world] |= is_win && !self.can_stop_in(machine, world);
            }
            if wins == before {
                return wins;
            }
        }
    }

    /// For a claim that holds of the bare machine.
    fn keeps(&self, machine: &Machine, claim: &Claim) -> bool {
        // A runner that has not stopped only passes through these.
        let passed = match claim {
            Claim::Handles { .. } => &machine.awaiting,
            Claim::Reachable { .. } => &machine.calling,
            Claim::LeadsTo(..) => &BTreeSet::new(),
        };
        let mut places =
            self.places(machine, claim).into_iter().filter(|it| it.is_stopped || !passed.contains(&it.world));
        match claim {
            Claim::Handles { event, when } => places.all(|place| {
                when.range((place.world, 0)..(place.world + 1, 0)).all(|&(world, answers)| {
                    let mut steps = machine.moves[world].iter();
                    !place.is_stopped
                        && steps.any(|it| it.event == *event && it.answers == answers && self.finishes(it))
                })
            }),
            Claim::Reachable { letter, goal, by, when } => {
                let wins = self.winners(machine, letter.as_deref(), goal, by.as_deref());
                places.all(|Place { world, is_stopped, .. }| {
                    !when.contains(&(world, 0)) || goal.contains(&(world, 0)) || (!is_stopped && wins[world])
                })
            }
            Claim::LeadsTo(_, y) => {
                let wins = self.winners(machine, Some(y), &Condition::new(), None);
                places.all(|place| !place.owes || (!place.is_stopped && wins[place.world]))
            }
        }
    }

    /// Without the risks that a caveat owns up to.
    fn excused(&self, caveat: &str) -> Self {
        let left = |actions: &[&'static str], mark: &str| {
            let part = caveat.split("; ").find(|part| part.contains(mark)).unwrap_or_default();
            let is_named = |action: &&str| part.contains("another action") || part.contains(&format!("'{action}'"));
            actions.iter().copied().filter(|action| !is_named(action)).collect()
        };
        Self { gated: left(&self.gated, " blocks "), fallible: left(&self.fallible, " fails"), ..*self }
    }
}

/// For each kind of claim, how many stayed proved although an action had a risk, and how many did not.
#[derive(Debug, Default)]
pub struct Counts(pub [[usize; 2]; 3]);

/// Compares the compiler with this model on those of the claims, at most 20, that hold of the bare machine.
pub fn compare(text: &str, machine: &Machine, claims: &[(String, Claim)], program: &Program, counts: &mut Counts) {
    let asserting = |claims: &[&(String, Claim)]| {
        claims.iter().fold(text.to_owned(), |text, (claim, _)| text + "\nassert " + claim)
    };
    let mut options = Options::default();
    options.max_dfa_states = 20_000;
    options.allow.extend(Lint::ALL);
    let mut claims: Vec<&(String, Claim)> = claims.iter().collect();
    if let Err(rejection) = compile_embedded(&Source::new(&asserting(&claims)), &options, Embedding::default()) {
        claims.retain(|(claim, _)| rejection.errors().all(|it| it.message() != format!("assertion failed: {claim}")));
    }
    let text = asserting(&claims);
    let caveats =
        program.compile(&text, &options).unwrap_or_else(|error| panic!("{text}\n{error}")).certificate.caveats;
    let proposed = || machine.moves.iter().flatten().flat_map(|step| &step.actions);
    let has_risk = proposed().any(|action| program.gated.contains(action) || program.fallible.contains(action));
    for ((written, claim), caveat) in claims.iter().zip(&caveats) {
        let caveat = caveat.as_deref().unwrap_or_default();
        let is_qualified = caveat.contains("unless");
        assert_eq!(is_qualified, !program.keeps(machine, claim), "{text}\n{program:?}\n{written}: {caveat}");
        assert!(program.excused(caveat).keeps(machine, claim), "{text}\n{program:?}\n{written}: {caveat}");
        let kind = match claim {
            Claim::Handles { .. } => 0,
            Claim::Reachable { .. } => 1,
            Claim::LeadsTo(..) => 2,
        };
        counts.0[kind][usize::from(is_qualified)] += usize::from(has_risk && !caveat.contains("vacuous"));
    }

    options.allow.retain(|lint| ![Lint::BlockableStep, Lint::FallibleStep].contains(lint));
    let rejection = program.compile(&text, &options).err();
    assert_eq!(rejection.is_some(), caveats.iter().flatten().any(|it| it.contains("unless")), "{text}\n{program:?}");
    for error in rejection.iter().flat_map(Rejection::errors) {
        let mut ends: Vec<_> = machine.starts.iter().map(|(world, actions)| (*world, actions)).collect();
        for event in error.trace().unwrap() {
            let steps = ends.iter().flat_map(|&(world, _)| &machine.moves[world]).filter(|step| step.event == *event);
            ends = steps.map(|step| (step.target, &step.actions)).collect::<BTreeSet<_>>().into_iter().collect();
        }
        let is_blamed = |action: &&str| error.notes()[0].contains(&format!("proposes '{action}'"));
        assert!(ends.iter().any(|(_, actions)| actions.iter().any(is_blamed)), "{text}\n{error:?}");
    }
}
