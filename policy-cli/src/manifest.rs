//! `policy manifest`.

use std::io::Read;
use std::path::Path;

use policy_compiler::{Fingerprint, Source};
use policy_tools::prml::{self, Format};

use crate::args::{ManifestArgs, ManifestCommand, ManifestFormat};
use crate::exit::{Failure, Result};
use crate::input;

/// The text to print.
pub fn manifest(command: &ManifestCommand) -> Result<String> {
    match command {
        ManifestCommand::Emit(args) => emit(args),
        ManifestCommand::Hash(args) => Ok(format!("{}\n", Fingerprint::of(&emit(args)?))),
        ManifestCommand::Verify { file } => verify(file),
    }
}

fn emit(args: &ManifestArgs) -> Result<String> {
    let format = match (args.format, input::extension(&args.file).as_str()) {
        (Some(ManifestFormat::Json), _) | (None, "json") => Format::Json,
        (Some(ManifestFormat::Yaml), _) | (None, "yaml" | "yml") => Format::Yaml,
        (None, _) => {
            let problem = "the name does not tell whether this is JSON or YAML";
            return Err(Failure::new(problem, "pass `--format json` or `--format yaml`").at(input::name(&args.file)));
        }
    };
    let source = input::whole_file(&args.file)?;
    prml::emit(&source, format).map_err(|error| Failure::rejected(&source, [&error]))
}

fn verify(path: &Path) -> Result<String> {
    let name = input::name(path);
    let unreadable = |error| input::unreadable(path, &error);
    let mut bytes = Vec::new();
    input::open(path)?.take(input::MOST_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    match prml::verify(&bytes) {
        Ok(()) => Ok(format!("{name}: canonical\n")),
        Err(error) => Err(Failure::rejected(&Source::read(&name, &*bytes).map_err(unreadable)?, [&error])),
    }
}
