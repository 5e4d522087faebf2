//! Random assertions, and how a run breaks one.

use fastrand::Rng;

use super::MS;
use super::chart::{ACTIONS, Chart, EVENTS, Row};
use super::world::{Letter, World};

/// Durations are in milliseconds.
#[derive(Clone, Copy, Debug)]
pub enum Claim {
    LeadsTo(Letter, Letter, i64),
    /// Without a duration it is for ever.
    NeverAfter {
        x: Letter,
        y: Letter,
        within: Option<i64>,
        until: Option<Letter>,
    },
    Requires(Letter, Letter),
    /// The first machine is never in one state while the last is in another.
    Apart(usize, usize),
    Handles(usize, usize),
    Reachable {
        state: usize,
        by_timers: bool,
    },
    Eventually(Letter),
}

/// What a claim keeps of a run: how long ago the letter came that it still minds.
pub type Watch = Option<i64>;

impl Claim {
    pub fn random(chart: &Chart, rng: &mut Rng) -> Self {
        let timers = (0..chart.rows.len()).filter(|&row| chart.rows[row].is_timer()).map(Letter::Timer);
        let actions = (0..2 * ACTIONS.len()).map(|it| Letter::Action(it / 2));
        let letters: Vec<Letter> = timers.chain(actions).chain((0..EVENTS.len()).map(Letter::Event)).collect();
        let [x, y, z] = [(); 3].map(|()| letters[rng.usize(..letters.len())]);
        match rng.u8(..12) {
            0..=2 => Self::LeadsTo(x, y, rng.i64(0..=9)),
            3..=5 => Self::NeverAfter { x, y, within: Some(rng.i64(0..=3)), until: (rng.u8(..3) == 0).then_some(z) },
            6 => Self::NeverAfter { x, y, within: None, until: Some(z) },
            7 => Self::Requires(x, y),
            8 => Self::Apart(rng.usize(..3), rng.usize(..3)),
            9 => Self::Handles(rng.usize(..EVENTS.len()), rng.usize(..3)),
            10 => {
                Self::Reachable { state: rng.usize(..3), by_timers: rng.bool() && chart.rows.iter().any(Row::is_timer) }
            }
            _ => Self::Eventually(x),
        }
    }

    pub fn text(self, chart: &Chart, scale: i64) -> String {
        let spelled = |letter: Letter| match letter {
            Letter::Action(_) => format!("act({})", letter.name()),
            Letter::Event(_) | Letter::Timer(_) => format!("test({})", letter.name()),
        };
        let first = |state| chart.state_name(0, state);
        let claim = match self {
            Self::LeadsTo(x, y, limit) => format!("{} leads to {} within {}ms", spelled(x), spelled(y), limit * scale),
            Self::NeverAfter { x, y, within, until } => {
                let within = within.map_or(String::new(), |limit| format!(" within {}ms", limit * scale));
                let until = until.map_or(String::new(), |z| format!(" until {}", spelled(z)));
                format!("never {} after {}{within}{until}", spelled(x), spelled(y))
            }
            Self::Requires(x, y) => format!("{} requires {}", spelled(x), spelled(y)),
            Self::Apart(one, other) => {
                format!("always not (in({}) and in({}))", first(one), chart.state_name(chart.machines - 1, other))
            }
            Self::Handles(event, state) => format!("always handles {} if in({})", EVENTS[event], first(state)),
            Self::Reachable { state, by_timers } => {
                format!("always reachable in({}){}", first(state), if by_timers { " by timers" } else { "" })
            }
            Self::Eventually(x) => format!("eventually {}", spelled(x)),
        };
        format!("assert {claim}\n")
    }

    pub fn asks_for_a_way(self) -> bool {
        matches!(self, Self::Reachable { .. } | Self::Eventually(_))
    }

    /// Gives how long after its Y the soonest X of these letters came, if it minds one.
    pub fn read(self, watch: &mut Watch, letters: &[Letter]) -> Option<i64> {
        let mut gap = None;
        for &letter in letters {
            match self {
                Self::LeadsTo(x, y, _) => *watch = watch.filter(|_| letter != y).or((letter == x).then_some(0)),
                Self::NeverAfter { x, y, until, .. } => {
                    gap = watch.filter(|_| letter == x).or(gap);
                    *watch = (letter == y).then_some(0).or(watch.filter(|_| Some(letter) != until));
                }
                Self::Requires(x, y) => {
                    gap = (letter == x && watch.is_none()).then_some(0).or(gap);
                    *watch = (letter == y).then_some(0).or(*watch).filter(|_| letter != x);
                }
                Self::Eventually(x) => *watch = (letter == x).then_some(0).or(*watch),
                Self::Apart(..) | Self::Handles(..) | Self::Reachable { .. } => {}
            }
        }
        gap
    }

    pub fn wait(self, watch: Watch, time: i64) -> Watch {
        let has_stopwatch = matches!(self, Self::LeadsTo(..) | Self::NeverAfter { within: Some(_), .. });
        watch.map(|since| if has_stopwatch { since + time } else { 0 })
    }

    pub fn is_broken_by(self, gap: i64) -> bool {
        !matches!(self, Self::NeverAfter { within: Some(limit), .. } if gap > limit * MS)
    }

    pub fn is_broken_in(self, chart: &Chart, world: &World, watch: Watch) -> bool {
        match self {
            Self::LeadsTo(.., limit) => watch > Some(limit * MS),
            Self::Apart(one, other) => (world.states[0], world.states[chart.machines - 1]) == (one, other),
            Self::Handles(event, state) => {
                let is_refused = world.step(chart, Letter::Event(event), &mut |_| 0).is_none();
                world.states[0] == state && world.due().is_none() && is_refused
            }
            _ => false,
        }
    }
}
