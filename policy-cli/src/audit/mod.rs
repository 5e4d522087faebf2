//! `policy audit`: every event has happened, and each rule judges each case on its own.
//!
//! `rules` lays out the tables, `cases` keeps a few words for each key, and `auditor` takes the rows through both.

mod activation;
mod auditor;
mod cases;
mod doubts;
mod events;
mod finding;
mod rules;
mod starts;
mod summary;
mod two_state;

use policy_compiler::{Separated, separate_rules};

use crate::args::AuditArgs;
use crate::exit::{Exit, Failure, Result};
use crate::input;
use crate::log::Log;
use crate::output::Output;
use auditor::Auditor;
use rules::Rules;

pub fn audit(args: &AuditArgs) -> Result<Exit> {
    input::stdin_at_most_once(args.log.paths().chain([args.file.as_path()]))?;
    let policy = load(args)?;
    let rules = Rules::new(&policy, args.allow_unknown)?;
    let log_options = args.log.to_options(policy.system.guards(), &policy.system.charts());
    let log = Log::new(&args.log, &log_options, &policy.system.charts())?;
    // A pipe may stay silent for hours, so its violations do not wait for a batch or a buffer to fill.
    let is_live = args.json && log.reader.is_stream();
    let mut auditor = Auditor::new(&rules, &log, args.json.then(|| Output::new(true, is_live, log.progress())));
    let read = log.read(is_live, |rows| auditor.judge(rows));
    let read = read.and_then(|ending| auditor.end(&ending).map(|()| ending));
    auditor.flush()?;
    let summary = auditor.finish(&read?)?;
    summary.print(args.json)?;
    Ok(Exit::yes_if(summary.passes(args.allow_open)))
}

fn load(args: &AuditArgs) -> Result<Separated> {
    let options = args.options.to_options()?;
    let source = input::source(&args.file)?;
    if crate::loading::is_lock(&args.file, &source) {
        let failure = Failure::new(
            "an audit needs the rules as they were written, and this is a lock file",
            "give the policy itself",
        );
        return Err(failure.at(input::name(&args.file)));
    }
    separate_rules(&source, &options).map_err(|rejection| Failure::rejected(&source, rejection.errors()))
}
