//! What a chart does as time passes.

use super::MS;
use super::chart::{ACTIONS, Chart, EVENTS, OUTER, Trigger};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Letter {
    Event(usize),
    /// That of the row of this number.
    Timer(usize),
    Action(usize),
}

impl Letter {
    pub fn name(self) -> String {
        match self {
            Self::Event(event) => EVENTS[event].to_owned(),
            Self::Timer(row) => format!("t{row}"),
            Self::Action(action) => ACTIONS[action].to_owned(),
        }
    }

    pub fn named(name: &str) -> Self {
        let event = EVENTS.iter().position(|it| *it == name).map(Self::Event);
        let action = ACTIONS.iter().position(|it| *it == name).map(Self::Action);
        event.or(action).unwrap_or_else(|| Self::Timer(name[1..].parse().unwrap()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct World {
    /// For each machine.
    pub states: Vec<usize>,
    /// How far off each running timer's deadline is, and its row.
    pub timers: Vec<(i64, usize)>,
}

/// Gives the length of the named duration of a row.
pub type Lengths<'a> = &'a mut dyn FnMut(usize) -> i64;

impl World {
    pub fn start(chart: &Chart, lengths: Lengths<'_>) -> Self {
        let mut this = Self { states: vec![0; chart.machines], timers: Vec::new() };
        (0..chart.machines).for_each(|machine| this.enter(chart, machine, &[OUTER, 0], lengths));
        this
    }

    fn enter(&mut self, chart: &Chart, machine: usize, states: &[usize], lengths: Lengths<'_>) {
        for (number, row) in chart.rows.iter().enumerate() {
            if row.machine == machine && states.contains(&row.state) {
                self.timers.extend(match row.trigger {
                    Trigger::On(_) => None,
                    Trigger::After(length) | Trigger::Every(length) => Some((length * MS, number)),
                    Trigger::Between(..) | Trigger::Named => Some((lengths(number), number)),
                });
            }
        }
        self.timers.sort_unstable();
    }

    /// The row of the timer that fires next, if it is due.
    pub fn due(&self) -> Option<usize> {
        self.timers.first().filter(|(left, _)| *left <= 0).map(|&(_, row)| row)
    }

    /// Unless a timer would be more than `latency` late.
    pub fn after_waiting(&self, time: i64, latency: Option<i64>) -> Option<Self> {
        let timers: Vec<(i64, usize)> = self.timers.iter().map(|&(left, row)| (left - time, row)).collect();
        let is_in_time = timers.first().zip(latency).is_none_or(|(&(left, _), latency)| -left <= latency);
        is_in_time.then(|| Self { states: self.states.clone(), timers })
    }

    /// The next world and the step's letters, unless `letter` cannot come now or is refused.
    pub fn step(&self, chart: &Chart, letter: Letter, lengths: Lengths<'_>) -> Option<(Self, Vec<Letter>)> {
        let mut next = self.clone();
        let taken: Vec<usize> = match letter {
            Letter::Timer(row) if self.due() == Some(row) => {
                let (left, _) = next.timers.remove(0);
                if let Trigger::Every(period) = chart.rows[row].trigger {
                    next.timers.push(((left - 1).rem_euclid(period * MS) + 1, row));
                    next.timers.sort_unstable();
                }
                vec![row]
            }
            Letter::Event(event) if self.due().is_none() => {
                let rows = || (0..chart.rows.len()).filter(|&row| chart.rows[row].trigger == Trigger::On(event));
                let machine = |row: usize| chart.rows[row].machine;
                let taken: Vec<usize> =
                    rows().filter(|&row| self.states[machine(row)] == chart.rows[row].state).collect();
                let is_refused_by_a_rule = rows().any(|row| taken.iter().all(|&it| machine(it) != machine(row)));
                Some(taken).filter(|taken| !(taken.is_empty() || chart.is_system && is_refused_by_a_rule))?
            }
            _ => return None,
        };
        let mut letters = vec![letter];
        for row in taken.into_iter().map(|row| chart.rows[row]) {
            let action = row.action.map(Letter::Action);
            letters.extend(action.filter(|action| !(chart.is_system && letters.contains(action))));
            let Some(target) = row.target else { continue };
            let stays_inside = row.state < 2 && target < 2;
            let is_left = |state: usize| state != OUTER || !stays_inside;
            next.timers.retain(|&(_, it)| chart.rows[it].machine != row.machine || !is_left(chart.rows[it].state));
            let state = target % OUTER;
            next.states[row.machine] = state;
            let entered = if state < 2 && !stays_inside { vec![OUTER, state] } else { vec![state] };
            next.enter(chart, row.machine, &entered, lengths);
        }
        Some((next, letters))
    }
}
