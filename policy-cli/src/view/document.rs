//! The file as it was last read, and the last policy that it held.

use policy_compiler::{Compiled, Diagnostic, Lock, Model, Options, Rejection, Severity, Source, Verdict};
use serde::Serialize;

use super::run::Run;
use crate::args::PolicyArgs;
use crate::exit::Result;
use crate::input::Fault;
use crate::loading::{Additions, Draft, Policy};
use crate::terminal;

#[derive(Default)]
pub(super) struct Document {
    /// The policy's text, and the Rust and the contracts that it is compiled with. None while one cannot be read.
    sources: Vec<Source>,
    pub(super) policy: Option<Policy>,
    /// Whether the file has an error now, so that `policy` is from an earlier text.
    pub(super) is_stale: bool,
    pub(super) problems: Vec<Problem>,
    /// Those of the file as it is now. There are none while it has an error.
    pub(super) assertions: Vec<Assertion>,
}

#[derive(PartialEq, Serialize)]
pub(super) struct Problem {
    is_error: bool,
    /// As the terminal shows it.
    report: String,
}

#[derive(Serialize)]
pub(super) struct Assertion {
    text: String,
    verdict: &'static str,
    /// What a proof does not show, or why a counterexample is one.
    notes: Vec<String>,
    line: Option<usize>,
    counterexample: Option<Run>,
}

impl Document {
    pub(super) fn open(args: &PolicyArgs) -> Result<Self> {
        let mut document = Self::default();
        match document.read(args) {
            Ok(_) => {}
            Err(Fault::Other(failure)) => return Err(failure),
            Err(mistakes) => document.fail(problems_of(mistakes)),
        }
        // It may be the wrong file, and no browser may open to say so.
        for problem in document.problems.iter().filter(|problem| problem.is_error) {
            terminal::error(&problem.report);
        }
        Ok(document)
    }

    /// Whether anything has changed.
    pub(super) fn refresh(&mut self, args: &PolicyArgs) -> bool {
        self.read(args).unwrap_or_else(|fault| {
            let problems = problems_of(fault);
            let is_new = problems != self.problems;
            self.sources.clear();
            self.fail(problems);
            is_new
        })
    }

    fn read(&mut self, args: &PolicyArgs) -> std::result::Result<bool, Fault> {
        let draft = Draft::read(&args.file, &args.options)?;
        let mut sources = vec![draft.source.clone()];
        if let Some(embedded) = &draft.embedded {
            sources.extend([embedded.file.clone()].into_iter().chain(embedded.contract()?));
        }
        if self.sources == sources {
            return Ok(false);
        }
        if draft.is_lock {
            self.take_lock(&draft.source, draft.options);
        } else {
            match draft.compile(Additions::default()) {
                Ok(compiled) => self.take(compiled, &draft.source, draft.options),
                Err(fault) => self.fail(problems_of(fault)),
            }
        }
        self.sources = sources;
        Ok(true)
    }

    fn take_lock(&mut self, source: &Source, options: Options) {
        match Lock::read(source) {
            Ok(lock) => *self = Self::of(Policy { lock, is_lock: true, options, source: source.clone() }),
            Err(error) => self.fail(problems(source, [&error])),
        }
    }

    fn take(&mut self, compiled: std::result::Result<Compiled, Rejection>, source: &Source, options: Options) {
        let of =
            |model: Model| Self::of(Policy { lock: Lock::new(model), is_lock: false, options, source: source.clone() });
        match compiled {
            Ok(Compiled { model, certificate, warnings, .. }) => {
                let verdicts =
                    certificate.assertions.into_iter().zip(certificate.caveats.into_iter().map(Verdict::Proved));
                let assertions = verdicts.map(|(text, verdict)| Assertion::new(text, &verdict, source)).collect();
                *self = Self { assertions, problems: problems(source, &warnings), ..of(model) };
            }
            Err(rejection) => {
                let Some(model) = rejection.model() else { return self.fail(problems(source, rejection.errors())) };
                let assertions = rejection.verdicts().iter().map(|(text, it)| Assertion::new(text.clone(), it, source));
                *self = Self { assertions: assertions.collect(), ..of(model.clone()) };
            }
        }
    }

    fn of(policy: Policy) -> Self {
        Self { policy: Some(policy), ..Self::default() }
    }

    fn fail(&mut self, problems: Vec<Problem>) {
        self.is_stale = true;
        self.problems = problems;
        self.assertions.clear();
    }
}

fn problems<'a>(source: &Source, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<Problem> {
    let problem = |it: &Diagnostic| Problem { is_error: it.severity() == Severity::Error, report: it.render(source) };
    diagnostics.into_iter().map(problem).collect()
}

fn problems_of(fault: Fault) -> Vec<Problem> {
    match fault {
        Fault::Mistakes(source, errors) => problems(&source, &errors),
        Fault::Other(failure) => vec![Problem { is_error: true, report: failure.to_string() }],
    }
}

impl Assertion {
    fn new(text: String, verdict: &Verdict, source: &Source) -> Self {
        let plain = |verdict, notes| Self { text, verdict, notes, line: None, counterexample: None };
        match verdict {
            Verdict::Proved(caveat) => plain("proved", caveat.iter().cloned().collect()),
            Verdict::Unchecked => plain("not checked", Vec::new()),
            Verdict::Refuted(error) => Self {
                line: error.places().first().map(|place| source.position(place.range.start).line),
                counterexample: Run::of_counterexample(error),
                ..plain("fails", error.notes().to_vec())
            },
        }
    }
}
