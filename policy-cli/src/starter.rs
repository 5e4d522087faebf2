//! Picks each key's start, for a statechart whose parameters or guards decide that.

use foldhash::HashMap;
use policy_compiler::{Chart, Start};
use policy_log::Row;

use crate::exit::Result;
use crate::log::{Log, unanswered_without_row};

pub struct Starter<'a> {
    chart: &'a Chart,
    log: &'a Log<'a>,
    /// By the parameters' values. A search goes through all starts, and there may be thousands.
    picked: HashMap<Vec<i64>, Start>,
}

impl<'a> Starter<'a> {
    pub fn new(chart: &'a Chart, log: &'a Log<'a>) -> Self {
        Self { chart, log, picked: HashMap::default() }
    }

    /// The start of the key whose first row this is. The row's answers are about its own step, which comes later.
    pub fn pick(&mut self, row: &Row<'_>) -> Result<Start> {
        let values = self.log.params.values(row)?;
        if let Some(&start) = self.picked.get(&values) {
            return Ok(start);
        }
        let variables = self.chart.variables();
        let guards = self.chart.guards();
        let param = |variable: usize| values[variables[..variable].iter().filter(|it| it.is_param()).count()];
        let mut ask = |guard: usize| self.log.guards.answer_by_name(&Row::default(), &guards[guard]);
        let start = self.chart.pick_start(&param, &mut ask);
        let start = start.map_err(|guard| unanswered_without_row("the start", &guards[guard]))?;
        let start = start.expect("each value is in its range");
        self.picked.insert(values, start);
        Ok(start)
    }

    /// The starts that were picked, each once.
    pub fn picked(&self) -> Vec<Start> {
        self.picked.values().copied().collect()
    }
}
