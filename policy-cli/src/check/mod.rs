//! `policy check`.

mod combinations;
mod counterexample;
mod embedding;
mod record;
mod stored;

use std::path::{Path, PathBuf};

use policy_compiler::contract::{self, Contracts};
use policy_compiler::text::printable;
use policy_compiler::{Backend, Compiled, Diagnostic, Model, Source, tables};

use crate::args::{CheckArgs, Language};
use crate::exit::{Exit, Failure, Result};
use crate::input::Fault;
use crate::loading::Draft;
use crate::terminal::{self, GOOD, counted};
use crate::{input, json};

enum Verdict {
    Policy(Box<Compiled>),
    Contracts(Contracts),
    Rejected(Vec<Diagnostic>),
}

pub fn check(args: &CheckArgs) -> Result<Exit> {
    input::stdin_at_most_once(args.files.iter().chain(&args.embedding.contract).map(PathBuf::as_path))?;
    if args.counterexample && args.files.len() > 1 {
        return Err(Failure::new("a log holds the counterexample of one policy", "check one file at a time"));
    }
    args.options.to_options()?;
    let contract = args.embedding.contract.as_deref().map(input::contracts).transpose()?;
    args.files.iter().try_fold(Exit::Yes, |worst, path| Ok(worst.max(check_file(path, args, contract.as_ref())?)))
}

fn check_file(path: &Path, args: &CheckArgs, contract: Option<&Source>) -> Result<Exit> {
    let (source, verdict) = match judge(path, args, contract) {
        Ok(judged) => judged,
        Err(Fault::Mistakes(file, errors)) => (*file, Verdict::Rejected(errors)),
        Err(Fault::Other(failure)) => {
            if let (true, Failure::CouldNotRun { problem, .. }) = (args.json, &failure) {
                json::print(&record::unreadable(path, problem))?;
            }
            return Ok(terminal::report(&failure));
        }
    };
    if let Verdict::Policy(compiled) = &verdict {
        embedding::check_listed(&compiled.model, &args.embedding).map_err(|failure| failure.at(input::name(path)))?;
    }
    if args.counterexample {
        let exit = diagnose(&verdict, &source);
        if let Verdict::Rejected(errors) = &verdict {
            counterexample::print(errors)?;
        }
        return Ok(exit);
    }
    report(path, &source, &verdict, args.json)
}

/// The verdict, with the text that its places are in.
fn judge(path: &Path, args: &CheckArgs, contract: Option<&Source>) -> std::result::Result<(Source, Verdict), Fault> {
    let draft = Draft::read(path, &args.options)?;
    let by_extension = if input::extension(path) == "contract" { Language::Contract } else { Language::Policy };
    let verdict = match args.format.unwrap_or(by_extension) {
        Language::Policy => match embedding::compile(&draft, contract, &args.embedding)? {
            Ok(compiled) => {
                draft.embedded.iter().try_for_each(|embedded| stored::check(embedded, &compiled))?;
                Verdict::Policy(compiled.into())
            }
            Err(rejection) => Verdict::Rejected(rejection.errors().cloned().collect()),
        },
        Language::Contract => {
            contract::compile(&draft.source).map_or_else(|error| Verdict::Rejected(vec![error]), Verdict::Contracts)
        }
    };
    Ok((draft.source, verdict))
}

fn report(path: &Path, source: &Source, verdict: &Verdict, as_json: bool) -> Result<Exit> {
    let exit = diagnose(verdict, source);
    match (verdict, as_json) {
        (Verdict::Policy(compiled), true) => {
            let record = record::checked(path, source, verdict);
            match compiled.model.backend() {
                Backend::Statechart(chart, _) => json::print(&combinations::added(record, chart))?,
                Backend::Flat(..) | Backend::System(_) | Backend::Gate(_) => json::print(&record)?,
            }
        }
        (_, true) => json::print(&record::checked(path, source, verdict))?,
        (Verdict::Policy(compiled), _) => terminal::print(&policy_lines(path, compiled))?,
        (Verdict::Contracts(contracts), _) => terminal::print(&contract_lines(path, contracts))?,
        (Verdict::Rejected(_), _) => {}
    }
    Ok(exit)
}

fn diagnose(verdict: &Verdict, source: &Source) -> Exit {
    match verdict {
        Verdict::Rejected(errors) => return terminal::report(&Failure::rejected(source, errors)),
        Verdict::Policy(compiled) => terminal::warnings(source, &compiled.warnings),
        Verdict::Contracts(contracts) if contracts.contracts.is_empty() => {
            let name = source.name().unwrap_or_default();
            terminal::warning(&format!("{name}: the file holds no contract\nhelp: write a CONTRACT in it"));
        }
        Verdict::Contracts(_) => {}
    }
    Exit::Yes
}

fn policy_lines(path: &Path, compiled: &Compiled) -> Vec<String> {
    let certificate = &compiled.certificate;
    let ok = format!("{}: {GOOD}ok{GOOD:#}", input::name(path));
    let mut lines = match &compiled.model {
        Model::System(system) => {
            let [rules, bits] = [system.rules.len(), system.bits()].map(|count| count as u64);
            vec![
                format!("{ok}: a system of {} in {}", counted(rules, "rule"), counted(bits, "bit")),
                format!("  the most in one rule: {certificate}"),
            ]
        }
        Model::Gate(gate) => {
            let rules = counted(gate.rules.len() as u64, "rule");
            let keyed = gate.rules.iter().filter(|rule| !rule.keys.is_empty()).count();
            let timed = gate.rules.iter().filter(|rule| rule.window().is_some()).count();
            vec![format!("{ok}: a gate of {rules}, {keyed} with keys and {timed} with a window")]
        }
        Model::Single(_) | Model::Product(_) => vec![format!("{ok}: {certificate}")],
    };
    lines.extend(table_bytes(&compiled.model).map(|bytes| format!("  table: about {}", counted(bytes as u64, "byte"))));
    lines.extend(certificate.proved().iter().map(|assertion| format!("  proved: {}", printable(assertion))));
    lines
}

/// What the tables of a statechart's or a system's step take in flash.
fn table_bytes(model: &Model) -> Option<usize> {
    match model.backend() {
        Backend::Flat(..) | Backend::Gate(_) => None,
        Backend::Statechart(chart, statechart) => Some(
            tables::statechart::Packed::new(statechart, chart.actions().len(), tables::statechart::InARow::Nowhere)
                .size,
        ),
        Backend::System(system) => Some(tables::system::Packed::new(system).size()),
    }
}

fn contract_lines(path: &Path, all: &Contracts) -> Vec<String> {
    let contracts = counted(all.contracts.len() as u64, "contract");
    let facts = counted(all.fields.len() as u64, "fact");
    let mut lines = vec![format!("{}: {GOOD}ok{GOOD:#}: {contracts}; {facts}", input::name(path))];
    for contract in &all.contracts {
        let actions = terminal::listed(contract.triggers.iter().map(|trigger| {
            let clauses = contract.clauses.iter().filter(|clause| clause.action == trigger.action).count();
            format!("{} on {}", counted(clauses as u64, "clause"), trigger.action)
        }));
        lines.push(format!("  {} ({}): {actions}", contract.name, contract.mode.name()));
    }
    lines
}
