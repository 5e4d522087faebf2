//! `policy import`: SCXML to the text of a statechart.
//!
//! `xml` reads a tree, and `document` checks it and names its states. `timers` and `events` find what its rows wait
//! for. `write` then walks it once, and notes in `report` what the program has to supply. `rust_names` looks at
//! the compiled result.

mod condition;
mod document;
mod effects;
mod events;
mod layout;
mod problems;
mod report;
mod rust_names;
mod sends;
mod timers;
mod write;
mod xml;

use std::io::Read;

use policy_compiler::{Rejection, Source, compile};
use policy_log::xml_text;

use crate::args::ImportArgs;
use crate::exit::{Exit, Failure, Result};
use crate::{input, terminal};
use document::Document;
use events::Events;
use problems::Problems;
use report::Report;
use timers::Timers;

/// What messages call the text that was printed.
const OUTPUT: &str = "<output>";
/// The compiler guesses at slips of the pen, but in SCXML two spellings are two names.
const ALLOW_ALIKE: &str = "# The names are those of the source, however they look.\nallow(suspicious_name)\n\n";

pub fn import(args: &ImportArgs) -> Result<Exit> {
    let options = args.options.to_options()?;
    let name = input::name(&args.file);
    let mut bytes = Vec::new();
    let text = xml_text(input::open(&args.file)?);
    text.and_then(|text| text.take(xml::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| input::unreadable(&args.file, &error))?;
    let (mut text, mut report) = translate(bytes, &args.event).map_err(|problems| problems.into_failure(&name))?;

    let read = |text: &str| Source::read(OUTPUT, text.as_bytes()).map_err(|error| Failure::unreadable(&error));
    let mut source = read(&text)?;
    let mut compiled = compile(&source, &options);
    let errors = compiled.as_ref().err().into_iter().flat_map(Rejection::errors);
    let guesses = errors.filter(|error| error.kind().code() == "suspicious_name");
    report.alike = guesses.map(|error| error.message().to_owned()).collect();
    if !report.alike.is_empty() {
        text.insert_str(0, ALLOW_ALIKE);
        source = read(&text)?;
        compiled = compile(&source, &options);
    }
    terminal::print_exactly(&text)?;

    let chart = compiled.as_ref().ok().and_then(|compiled| compiled.model.charts().pop());
    report.rename = chart.and_then(rust_names::rename_option);
    if let Some(rename) = &report.rename {
        terminal::print_exactly(&format!(
            "\n# Names that are alike in Rust need this option of `policy!`:\n# {rename}\n"
        ))?;
    }
    if let Some(warning) = report.into_warning(compiled.as_ref().map_or(&[], |compiled| &compiled.warnings)) {
        terminal::warning(&format!("{name}: {warning}"));
    }
    compiled.map(|_| Exit::Yes).map_err(|rejection| Failure::rejected(&source, rejection.errors()))
}

fn translate(bytes: Vec<u8>, sent: &[String]) -> std::result::Result<(String, Report), Problems> {
    let text = xml::decode(bytes)?;
    let file = xml::File::parse(&text)?;
    let mut report = Report::default();
    let document = Document::new(&file, &mut report)?;
    let timers = Timers::new(&document, sent);
    let events = Events::new(&document, &timers, sent, &mut report)?;
    let text = write::statechart(&file, &document, &timers, &events, &mut report)?;
    Ok((text, report))
}
