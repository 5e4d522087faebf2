//! `policy diff`.

mod gate;
mod mapping;
mod params;

use std::collections::BTreeMap;

use policy_compiler::system::{RuleChange, changed_rules};
use policy_compiler::text::{printable, quoted, spelled};
use policy_compiler::{
    Backend, Change, Diagnostic, Difference, Lock, Mismatch, Model, Response, Restart, Trace, Translation,
    UnhashedChange, restart, rust_token,
};
use serde_json::{Value, json};

use crate::args::DiffArgs;
use crate::exit::{Exit, Failure, Result};
use crate::loading::Policy;
use crate::terminal::{self, BAD, GOOD};
use crate::{input, json};
use gate::GateDiff;
use mapping::Mapping;

/// What `migrate(..)` names in place of a lock file whose path is not known.
const UNKNOWN_LOCK: &str = "OLD.lock";

pub fn diff(args: &DiffArgs) -> Result<Exit> {
    input::stdin_at_most_once([&*args.old, &*args.new])?;
    let old = Policy::load(&args.old, &args.options)?;
    let new = Policy::load(&args.new, &args.options)?;
    let models = [&old.lock.model, &new.lock.model];
    let translation =
        Translation { renames: args.rename.clone(), drops: args.drop.clone(), params: args.param.clone() };
    params::check(models, &translation)?;
    let changes = Changes::new(&old.lock, &new.lock, &translation)?;
    let assumed = params::assumed(models, &translation);
    let completed = Translation { params: [&args.param[..], &assumed].concat(), ..translation.clone() };
    let mapping = (old.is_lock || new.is_lock).then(|| Mapping::new(models, &completed, &new.options)).transpose()?;
    let same_fingerprint = models[0].fingerprint() == models[1].fingerprint();
    if changes.is_empty() {
        check_ties(&old, &new, same_fingerprint)?;
    }
    let rules = rule_changes(models[0], models[1], &translation);
    let has_lock_file = old.is_lock && !input::is_stdin(&args.old);
    let lock = if has_lock_file { args.old.to_string_lossy() } else { UNKNOWN_LOCK.into() };
    old.warn_if_outdated();
    new.warn_if_outdated();

    if args.json {
        let are_flat = models.iter().all(|it| matches!(it.backend(), Backend::Flat(..)));
        let mut record = record(&changes, are_flat, same_fingerprint);
        if let Some(rules) = rules {
            record["rules"] = rules.into_iter().collect();
        }
        if let Some(mapping) = mapping {
            mapping.add_to(&mut record, &lock, &completed);
            if !assumed.is_empty() {
                record["assumed_params"] = json::params(&assumed);
            }
        }
        json::print(&record)?;
    } else {
        let mut lines = changes.lines();
        for (change, names) in rules.iter().flatten().filter(|(_, names)| !names.is_empty()) {
            lines.push(format!("rules {change}: {}", terminal::listed(names.iter().copied().map(spelled))));
        }
        let dropped = terminal::listed(translation.drops.iter().map(|name| rust_token(name)));
        lines.extend((!translation.drops.is_empty()).then(|| format!("not compared in either policy: {dropped}")));
        match mapping {
            Some(_) if same_fingerprint => {
                lines.push("the fingerprint is the same: saved states need no mapping".into());
            }
            Some(mapping) => {
                lines.extend(assumed.iter().map(params::assumption));
                lines.extend(mapping.lines(&lock, &completed));
                if !old.is_lock {
                    let [old, new] = [&args.old, &args.new].map(|path| input::name(path));
                    lines.push(format!(
                        "note: this takes {old} for the old version, and `migrate` needs its lock file, which \
                         `policy lock` prints; if {new} is the old one, name it first"
                    ));
                }
            }
            None if changes.decide_alike() && !same_fingerprint => {
                lines.push("the fingerprint differs: saved states need `migrate(..)`".into());
            }
            None => {}
        }
        terminal::print(&lines)?;
    }
    Ok(Exit::yes_if(changes.is_empty()))
}

/// Where two timers' events stand in one order in one state and in the other in another, nothing that is compared says
/// which state has which.
fn check_ties(old: &Policy, new: &Policy, same_fingerprint: bool) -> Result<()> {
    let is_open = |lock: &Lock| lock.delays().is_some() && !lock.model.timers().is_empty() && lock.schedule().is_none();
    let is_same = same_fingerprint && (old.is_lock || new.is_lock || old.source.text() == new.source.text());
    if is_same || !is_open(&old.lock) && !is_open(&new.lock) {
        return Ok(());
    }
    Err(Failure::new(
        "cannot compare the policies: timers that share their events are written in different orders, which decide equal deadlines",
        "write them in the same order in every state, or give each its own event",
    ))
}

/// All that makes two versions run differently.
struct Changes<'a> {
    differences: Vec<Difference>,
    unhashed: Vec<UnhashedChange>,
    /// It is sought only where the traces are the same.
    restart: Option<Restart>,
    /// Two gates have this in place of differences and a restart.
    gates: Option<GateDiff<'a>>,
}

impl<'a> Changes<'a> {
    fn new(old: &'a Lock, new: &'a Lock, translation: &'a Translation) -> Result<Self> {
        let unhashed = old.unhashed_changes(new, translation);
        let mut this = Self { differences: Vec::new(), unhashed, restart: None, gates: None };
        if let (Model::Gate(old), Model::Gate(new)) = (&old.model, &new.model) {
            this.gates = Some(GateDiff::new([old, new], translation)?);
            return Ok(this);
        }
        this.differences = policy_compiler::diff(&old.model, &new.model, translation).map_err(|it| failure(&it))?;
        if this.differences.is_empty() {
            if this.unhashed.is_empty() {
                this.unhashed.extend(old.swapped_timers(new, translation));
            }
            // A duration that was edited is among those, and needs no run.
            let delays = if this.unhashed.is_empty() { old.delays().zip(new.delays()) } else { None };
            this.restart = restart(&old.model, &new.model, delays.as_ref(), translation).map_err(|it| failure(&it))?;
        }
        Ok(this)
    }

    /// Whether both are known to handle the same traces with the same actions.
    fn decide_alike(&self) -> bool {
        self.differences.is_empty() && self.gates.as_ref().is_none_or(GateDiff::is_empty)
    }

    fn is_empty(&self) -> bool {
        self.decide_alike() && self.unhashed.is_empty() && self.restart.is_none()
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = match &self.gates {
            Some(gates) => gates.lines(self.is_empty()),
            None if self.is_empty() => {
                vec![format!("{GOOD}equivalent{GOOD:#}: both handle the same traces with the same actions")]
            }
            None => difference_lines(&self.differences),
        };
        lines.extend(self.unhashed.iter().map(ToString::to_string));
        if let Some(Restart { timer, run, mismatch }) = &self.restart {
            let timer = quoted(timer);
            let what = match mismatch {
                Mismatch::OnlyOld => format!("only the old policy starts the timer {timer}"),
                Mismatch::OnlyNew => format!("only the new policy starts the timer {timer}"),
                Mismatch::Lengths(old, new) => {
                    let [old, new] = [old, new].map(|delay| printable(&delay.to_string()));
                    format!("the old policy starts the timer {timer} for {old}; the new one for {new}")
                }
            };
            lines.push(format!("another deadline: {run}"));
            lines.push(format!("  {} {what}", when(run)));
        }
        lines
    }
}

fn failure(error: &Diagnostic) -> Failure {
    Failure::new(format!("cannot compare the policies: {error}"), error.help().unwrap_or("compare smaller ones"))
}

/// The rules' names under what has become of them, if both policies are systems.
fn rule_changes<'a>(
    old: &'a Model,
    new: &'a Model,
    translation: &Translation,
) -> Option<BTreeMap<&'static str, Vec<&'a str>>> {
    let (Model::System(old), Model::System(new)) = (old, new) else { return None };
    let changes = changed_rules(old, new, translation);
    let names = |kind: RuleChange| changes.iter().filter(|&(_, &it)| it == kind).map(|(&name, _)| name).collect();
    Some(BTreeMap::from([
        ("added", names(RuleChange::Added)),
        ("changed", names(RuleChange::Changed)),
        ("moved", names(RuleChange::Moved)),
        ("removed", names(RuleChange::Removed)),
    ]))
}

fn difference_lines(differences: &[Difference]) -> Vec<String> {
    let has = |change| differences.iter().any(|difference| difference.change == change);
    let extent = match (has(Change::NewlyAllowed), has(Change::NewlyRefused), has(Change::AnotherAction)) {
        (true, false, false) => "only allows more",
        (false, true, false) => "only allows less",
        (true, true, false) => "allows both more and less",
        (true, false, true) => "allows more, and changes an action",
        (false, true, true) => "allows less, and changes an action",
        (true, true, true) => "allows both more and less, and changes an action",
        (false, false, true) => "allows the same traces, but changes an action",
        (false, false, false) => "allows the same traces with the same actions, but runs differently",
    };
    let mut lines = vec![format!("{BAD}different{BAD:#}: the new policy {extent}")];
    for difference in differences {
        let is_start = difference.trace.events.is_empty();
        let mut phrases = difference.phrases();
        for (phrase, response) in phrases.iter_mut().zip(&difference.responses) {
            if is_start && *response == Response::Refuses {
                "has no such value of a parameter".clone_into(phrase);
            }
        }
        let [old, new] = phrases;
        lines.push(format!("{}: {}", difference.change.code().replace('-', " "), difference.trace));
        lines.push(format!("  {} the old policy {old}; the new one {new}", when(&difference.trace)));
    }
    lines
}

fn when(trace: &Trace) -> &'static str {
    if trace.events.is_empty() { "at the start" } else { "on the last event" }
}

fn record(changes: &Changes<'_>, are_flat: bool, same_fingerprint: bool) -> Value {
    let response = |response: &Response| {
        let (status, actions) = match response {
            Response::Refuses => ("refused", &[][..]),
            Response::Handles(actions) => ("handled", &actions[..]),
        };
        let mut record = json!({ "status": status, "action": actions.first() });
        if !are_flat {
            record["actions"] = actions.into();
        }
        record
    };
    let difference = |it: &Difference| {
        let [old, new] = it.responses.each_ref().map(response);
        let mut record = json!({ "kind": it.change.code(), "trace": it.trace.events, "old": old, "new": new });
        if !are_flat {
            record["answers"] = json::answers(&it.trace.answers);
        }
        if !it.trace.start.is_empty() {
            record["start"] = json::beginning(&it.trace.start);
        }
        record
    };
    let mut record = json!({
        "equivalent": changes.is_empty(),
        "differences": changes.differences.iter().map(difference).collect::<Value>(),
        "same_fingerprint": same_fingerprint,
    });
    if let Some(gates) = &changes.gates {
        gates.add_to(&mut record);
    }
    if !changes.unhashed.is_empty() {
        let change =
            |it: &UnhashedChange| json!({ "section": it.section, "name": it.name, "old": it.old, "new": it.new });
        record["unhashed"] = changes.unhashed.iter().map(change).collect();
    }
    if let Some(Restart { timer, run, mismatch }) = &changes.restart {
        record["restart"] = json!({ "timer": timer, "trace": run.events, "answers": json::answers(&run.answers) });
        match mismatch {
            Mismatch::OnlyOld => record["restart"]["only"] = "old".into(),
            Mismatch::OnlyNew => record["restart"]["only"] = "new".into(),
            Mismatch::Lengths(old, new) => record["restart"]["lengths"] = json!([old.to_string(), new.to_string()]),
        }
        if !run.start.is_empty() {
            record["restart"]["start"] = json::beginning(&run.start);
        }
    }
    record
}
