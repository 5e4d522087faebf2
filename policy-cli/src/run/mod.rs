//! `policy run`.

mod batches;
mod decision;
mod machines;
mod output;
mod replay;
mod summary;

use std::io::{self, IsTerminal};
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use policy_compiler::text::spelled;

use crate::args::RunArgs;
use crate::exit::{Exit, Failure, Result};
use crate::input::{self, Policy};
use crate::log::{Layout, Lines, Row};
use crate::terminal;
use output::Output;
use replay::Replay;
use summary::Summary;

/// A shorter file is done before anyone could read a progress bar.
const LONG_FILE_BYTES: u64 = 4 << 20;

pub fn run(args: &RunArgs) -> Result<Exit> {
    let path = args.log.path();
    input::stdin_at_most_once([&args.policy.file, path])?;
    let layout = args.log.layout()?;
    let policy = Policy::load(&args.policy.file, &args.policy.options)?;
    let mut replay = Replay::new(&policy);
    if args.log.path.is_none() && matches!(layout, Layout::Lines) && io::stdin().is_terminal() {
        prompt(&mut replay, args)?;
    } else {
        read_log(&mut replay, &layout, args)?;
    }
    let summary = Summary::of(&replay);
    if summary.events == 0 {
        let failure = Failure::new("the log holds no event, so nothing was checked", "give a log that has events");
        return Err(failure.at(input::name(path)));
    }
    summary.print(args)?;
    Ok(Exit::yes_if(summary.handled == summary.events))
}

fn read_log(replay: &mut Replay<'_>, layout: &Layout<'_>, args: &RunArgs) -> Result<()> {
    let path = args.log.path();
    let reader = input::open(path)?;
    let length = file_length(path);
    let progress = length.filter(|&length| length >= LONG_FILE_BYTES).map_or_else(ProgressBar::hidden, progress_bar);
    // A pipe may stay silent for hours, so its decisions do not wait for a batch or a buffer to fill.
    let is_live = length.is_none() && !args.quiet;
    let mut output = Output::new(args.json, is_live, progress.clone());
    let read = if is_live {
        layout.read(reader, |row| step(replay, row, Some(&mut output)))
    } else {
        batches::read(layout, progress.wrap_read(reader), |rows| {
            replay.prepare(rows);
            rows.iter().try_for_each(|row| step(replay, row, (!args.quiet).then_some(&mut output)))
        })
    };
    output.flush()?;
    read.map_err(|failure| failure.at(input::name(path)))
}

#[inline]
fn step(replay: &mut Replay<'_>, row: &Row<'_>, output: Option<&mut Output>) -> Result<()> {
    let step = replay.step(row).map_err(|failure| failure.at_line(row.line))?;
    output.map_or(Ok(()), |output| output.write(&decision::Decision::new(replay.policy, row, step)))
}

/// The length of a regular file.
fn file_length(path: &Path) -> Option<u64> {
    path.metadata().ok().filter(|file| file.is_file() && !input::is_stdin(path)).map(|file| file.len())
}

/// It draws on stderr, and only if that is a terminal.
fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes}, {eta} left");
    ProgressBar::new(length).with_style(style.expect("the template is valid")).with_finish(ProgressFinish::AndClear)
}

fn prompt(replay: &mut Replay<'_>, args: &RunArgs) -> Result<()> {
    let chart = &replay.policy.chart;
    let mut output = Output::new(args.json, true, ProgressBar::hidden());
    let mut lines = Lines::new(io::stdin().lock());
    terminal::say(if cfg!(windows) {
        "Type an event, or Ctrl-Z to end.\n"
    } else {
        "Type an event, or Ctrl-D to end.\n"
    });
    loop {
        let state = replay.unkeyed_state();
        let allowed = terminal::listed(chart.edges(state).map(|(event, _)| spelled(chart.event_name(event))));
        terminal::say(&format!("{} [{allowed}]> ", spelled(chart.state_name(state))));
        match lines.next_line()? {
            Some((_, "")) => {}
            Some((line, event)) => step(replay, &Row::of_line(line, event), (!args.quiet).then_some(&mut output))?,
            None => break,
        }
    }
    terminal::say("\n");
    Ok(())
}
