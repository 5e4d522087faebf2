//! A `policy!` in a Rust file, read by the macro's own reader.

use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};

use policy_compiler::text::{nearest, quoted};
use policy_compiler::{Diagnostic, Kind, Model, Overrides, Piece, Source};
use policy_input::{Evaluated, Invocation, Macro, Site, Text};
use proc_macro2::{LexError, TokenStream, TokenTree};
use syn::LitStr;
use syn::ext::IdentExt;

use super::calls::{self, Call};
use super::{Fault, name, pieces, whole_file};

/// The Rust file of a path such as `src/lib.rs` or `src/lib.rs:door`, and the choice after the colon.
pub(super) fn split(path: &Path) -> Option<(&Path, Option<&str>)> {
    let is_rust = |path: &Path| super::extension(path) == "rs";
    if is_rust(path) {
        return Some((path, None));
    }
    let text = path.to_str()?;
    let mut splits = text.rmatch_indices(':').map(|(at, _)| (Path::new(&text[..at]), &text[at + 1..]));
    let (file, choice) = splits.find(|(file, choice)| is_rust(file) && !choice.contains(['/', '\\', '.']))?;
    Some((file, Some(choice)))
}

/// What a call says beside the policy's text.
pub struct Embedded {
    /// Its spans are no longer valid.
    pub invocation: Invocation,
    /// The Rust file.
    pub file: Source,
    /// The folder of `Cargo.toml`.
    root: PathBuf,
    /// The methods in `async(..)` and `fallible(..)`.
    methods: Vec<Named>,
    /// The options that are about actions.
    about_actions: Vec<Named>,
    contract: Option<Named>,
    lock: Option<Named>,
    migrations: Vec<Named>,
}

/// A name or a path, and its place in the Rust file.
type Named = (String, Range<usize>);

/// The policy's text, whose positions are those in the file where it is written.
pub(super) fn read(path: &Path, choice: Option<&str>) -> Result<(Source, Embedded), Fault> {
    let result = read_with_spans(path, choice);
    // proc-macro2 keeps every text that it has read, and a file that is watched is read again and again.
    proc_macro2::extra::invalidate_current_thread_spans();
    result
}

fn read_with_spans(path: &Path, choice: Option<&str>) -> Result<(Source, Embedded), Fault> {
    let file = whole_file(path)?;
    let fault = |error| Fault::of(&file, error);
    let text = file.whole_text().map_err(fault)?;
    let tokens = text.parse().map_err(|error| fault(lone_carriage_return(text).unwrap_or_else(|| not_rust(&error))))?;
    let calls = calls::find(tokens).map_err(|failure| failure.at(name(path)))?;
    if let Some(error) = lone_carriage_return(text).filter(|_| calls.is_empty()) {
        return Err(fault(error));
    }
    let call = calls::pick(&calls, choice, &name(path)).map_err(|failure| failure.at(name(path)))?;
    if call.is_in_a_macro && has_parameter(call.arguments.stream()) {
        let error = Diagnostic::new(Kind::Parse, "this policy is put together by a `macro_rules!`").at(call.place());
        return Err(fault(error.with_help("only a build can expand that; write the policy out, or keep it in a file")));
    }
    let folder = path.parent().unwrap_or(path);
    let root = crate_root(folder);
    let site = Site::Folder { of_file: folder, of_manifest: &root };
    let invocation = Invocation::parse(call.arguments.stream(), Macro::Policy, site)
        .map_err(|error| fault(diagnostic(&error, call)))?;
    let embedded = Embedded::new(invocation, file, root);
    Ok((embedded.text(call)?, embedded))
}

fn not_rust(error: &LexError) -> Diagnostic {
    Diagnostic::new(Kind::Parse, "the file is not Rust from here on")
        .at(error.span().byte_range())
        .with_help("look for a bracket or a quote that is not closed, or a stray character; `cargo check` says more")
}

/// Rust ends no line there, so the first `//` hides the rest of such a file.
fn lone_carriage_return(text: &str) -> Option<Diagnostic> {
    let at = text.find('\r')?;
    let error = Diagnostic::new(Kind::Parse, "a line ends in a carriage return alone, which is no line end in Rust");
    Some(error.at(at..at + 1).with_help("save the file with LF or CRLF line ends"))
}

fn has_parameter(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|tree| match tree {
        TokenTree::Group(group) => has_parameter(group.stream()),
        TokenTree::Punct(sign) => sign.as_char() == '$',
        TokenTree::Ident(_) | TokenTree::Literal(_) => false,
    })
}

/// The nearest folder with a `Cargo.toml`. With none, paths start at the current one, as they do for rustc.
fn crate_root(folder: &Path) -> PathBuf {
    let folder = fs::canonicalize(folder.join(".")).unwrap_or_default();
    let Some(root) = folder.ancestors().find(|it| it.join("Cargo.toml").is_file()) else { return PathBuf::new() };
    root.strip_prefix(fs::canonicalize(".").unwrap_or_default()).unwrap_or(root).to_owned()
}

fn diagnostic(error: &syn::Error, call: &Call) -> Diagnostic {
    let report = error.to_string();
    let place = Some(error.span().byte_range()).filter(|place| !place.is_empty()).unwrap_or_else(|| call.place());
    match report.split_once("\nhelp: ") {
        Some((cause, help)) => Diagnostic::new(Kind::Parse, cause).at(place).with_help(help),
        None => Diagnostic::new(Kind::Parse, report).at(place),
    }
}

fn named(path: &LitStr) -> Named {
    (path.value(), path.span().byte_range())
}

impl Embedded {
    fn new(invocation: Invocation, file: Source, root: PathBuf) -> Self {
        let handlers = invocation.handlers.as_ref();
        let methods = handlers.iter().flat_map(|it| it.awaiting.iter().chain(&it.failing)).flatten();
        let options =
            [("handlers", handlers.map(|it| it.span)), ("contract", invocation.contract.as_ref().map(LitStr::span))];
        Self {
            methods: methods.map(|method| (method.unraw().to_string(), method.span().byte_range())).collect(),
            about_actions: options
                .iter()
                .filter_map(|&(key, span)| Some((key.to_owned(), span?.byte_range())))
                .collect(),
            contract: invocation.contract.as_ref().map(named),
            lock: invocation.lock.as_ref().map(named),
            migrations: invocation.migrations.iter().map(|(path, _)| named(path)).collect(),
            invocation,
            file,
            root,
        }
    }

    fn text(&self, call: &Call) -> Result<Source, Fault> {
        let inside = |text: &str, mut pieces: Vec<Piece>| {
            if pieces.is_empty() {
                pieces.push(Piece { text: 0..0, file: call.place() });
            }
            Ok(Source::new(text).inside(self.file.clone(), pieces))
        };
        match &self.invocation.text {
            Text::Tokens(tokens) => inside(&tokens.text, pieces::of_tokens(tokens)),
            Text::Literal(Evaluated { file: Some(included), .. }) => Ok(whole_file(&included.found)?),
            Text::Literal(string) => inside(&string.value.value(), pieces::of_string(string, self.file.text())),
            Text::File(path) => self.open(&named(path)),
        }
    }

    fn open(&self, (written, place): &Named) -> Result<Source, Fault> {
        let path = self.root.join(written);
        File::open(&path).and_then(|file| Source::read(&name(&path), file)).map_err(|error| {
            let message = format!("cannot read {}: {error}", quoted(written));
            self.fault(place, message, "the path is relative to the crate's Cargo.toml")
        })
    }

    fn fault(&self, place: &Range<usize>, message: String, help: &str) -> Fault {
        Fault::of(&self.file, Diagnostic::new(Kind::Name, message).at(place.clone()).with_help(help))
    }

    pub fn contract(&self) -> Result<Option<Source>, Fault> {
        self.contract.as_ref().map(|path| self.open(path)).transpose()
    }

    pub fn lock(&self) -> Result<Option<Source>, Fault> {
        self.lock.as_ref().map(|path| self.open(path)).transpose()
    }

    /// The lock file of each `migrate(..)`, with what else that says.
    pub fn migrations(&self) -> impl Iterator<Item = Result<(Source, &Overrides), Fault>> {
        let each = self.migrations.iter().zip(&self.invocation.migrations);
        each.map(|(path, (_, overrides))| Ok((self.open(path)?, overrides)))
    }

    /// Refuses an option that would have no effect on the proofs, though it was meant to.
    pub fn check_against(&self, model: &Model) -> Result<(), Fault> {
        if let (Model::Gate(_), Some((key, place))) = (model, self.about_actions.first()) {
            return Err(self.fault(place, format!("a gate has no actions, so it takes no `{key}`"), "remove this"));
        }
        let method = |action| self.invocation.method_of(model.action_name(action)).unraw().to_string();
        let known: Vec<String> = model.actions().map(method).collect();
        let Some((stray, place)) = self.methods.iter().find(|(name, _)| !known.contains(name)) else { return Ok(()) };
        let help = match nearest(stray, known.iter().map(String::as_str)) {
            Some(meant) => format!("did you mean {}?", quoted(meant)),
            None => "only an action can await or fail; name the method of one, or remove this".to_owned(),
        };
        Err(self.fault(place, format!("no action has the method {}", quoted(stray)), &help))
    }
}
