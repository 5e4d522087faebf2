//! Compiles policies, runs charts by name, and checks how text is refused.

use policy_compiler::{
    Chart, Compiled, Diagnostic, Difference, Inference, Lint, Model, Options, Product, Source, StateId, Translation,
    compile,
};

/// A step's outcome: `None` if it is refused, else the action that it proposes.
pub type Outcome<'a> = Option<Option<&'a str>>;

/// Allows all that is an error by default, which a random or contrived policy is full of.
pub fn lenient() -> Options {
    let mut options = Options::default();
    options.allow.extend(Lint::ALL.iter().filter(|lint| lint.is_error_by_default()));
    options
}

/// Caps on the states of the NFA and of the machine.
pub fn caps(nfa: u16, machine: u16) -> Options {
    let mut options = Options::default();
    (options.max_nfa_states, options.max_dfa_states) = (nfa, machine);
    options
}

/// [`lenient`] and [`uncapped`].
pub fn unrestricted() -> Options {
    let mut options = uncapped();
    options.allow = lenient().allow;
    options
}

/// Every cap as high as it goes.
pub fn uncapped() -> Options {
    let mut options = caps(u16::MAX, u16::MAX);
    options.max_star_height = u16::MAX;
    options
}

#[track_caller]
pub fn compiled_with(text: &str, options: &Options) -> Compiled {
    let source = Source::new(text);
    match compile(&source, options) {
        Ok(compiled) => compiled,
        Err(rejection) => panic!("{text:.2000}\n{}", rejection.first().render(&source)),
    }
}

#[track_caller]
pub fn compiled(text: &str) -> Compiled {
    compiled_with(text, &Options::default())
}

/// Most policies of these tests are one chart, and most questions of the library are about a model.
pub trait AsModel {
    fn model(&self) -> Model;

    #[track_caller]
    fn chart(&self) -> Chart {
        match self.model() {
            Model::Single(chart) | Model::Product(Product { chart, .. }) => chart,
            Model::System(_) | Model::Gate(_) => panic!("a system has no one chart"),
        }
    }
}

impl AsModel for Model {
    fn model(&self) -> Model {
        self.clone()
    }
}

impl AsModel for Compiled {
    fn model(&self) -> Model {
        self.model.clone()
    }
}

impl AsModel for Chart {
    fn model(&self) -> Model {
        Model::Single(self.clone())
    }
}

pub fn diff(old: &Chart, new: &Chart) -> Result<Vec<Difference>, Diagnostic> {
    policy_compiler::diff(&old.model(), &new.model(), &Translation::default())
}

pub fn infer_mapping(old: &Chart, new: &Chart) -> Result<Vec<Inference>, Diagnostic> {
    policy_compiler::infer_mapping(old, new, &Translation::default())
}

/// The chart as a build reads it from its lock file.
pub fn through_lock(chart: &Chart) -> Chart {
    Model::from_lock(&Source::new(&chart.model().manifest())).unwrap().chart()
}

/// The machine, whatever the lints say of it.
#[track_caller]
pub fn model(text: &str) -> Model {
    compiled_with(text, &lenient()).model
}

/// The same for a policy that is no system.
#[track_caller]
pub fn chart(text: &str) -> Chart {
    model(text).chart()
}

/// The errors, or else the warnings.
pub fn diagnostics(text: &str, options: &Options) -> Vec<Diagnostic> {
    compile(&Source::new(text), options).map_or_else(|it| it.errors().cloned().collect(), |it| it.warnings)
}

/// Asserts the first error's code and a part of its report.
#[track_caller]
pub fn refused_with(text: &str, options: &Options, code: &str, says: &str) -> Diagnostic {
    let source = Source::new(text);
    let Err(rejection) = compile(&source, options) else { panic!("accepted: {text:.2000}") };
    let reports: Vec<String> = rejection.errors().map(|error| error.render(&source)).collect();
    assert_eq!(rejection.first().kind().code(), code, "{text:.2000}\n{:.2000}", reports[0]);
    assert!(reports[0].contains(says), "{text:.2000}\n{:.2000}", reports[0]);
    rejection.first().clone()
}

#[track_caller]
pub fn refused(text: &str, code: &str, says: &str) -> Diagnostic {
    refused_with(text, &Options::default(), code, says)
}

/// The text of each place that a diagnostic points at.
pub fn marked<'a>(text: &'a str, diagnostic: &Diagnostic) -> Vec<&'a str> {
    diagnostic.places().iter().map(|place| &text[place.range.clone()]).collect()
}

/// Moves `state`, unless the event is refused or unknown.
pub fn step<'a>(chart: &'a Chart, state: &mut StateId, event: &str) -> Outcome<'a> {
    let (target, actions) = chart.step(*state, chart.find_event(event)?, &mut |_| None).unwrap()?;
    *state = target;
    assert!(actions.len() <= 1, "a flat policy proposes at most one action");
    Some(actions.first().map(|&action| chart.action_name(action)))
}

/// Where a run ends, if all of it is handled.
pub fn after(chart: &Chart, run: &[impl AsRef<str>]) -> Option<StateId> {
    let mut state = chart.start();
    run.iter().all(|event| step(chart, &mut state, event.as_ref()).is_some()).then_some(state)
}

pub fn event_names(chart: &Chart) -> Vec<&str> {
    chart.events().map(|event| chart.event_name(event)).collect()
}

pub fn state_names(chart: &Chart) -> Vec<&str> {
    chart.states().map(|state| chart.state_name(state)).collect()
}

/// `count` numbered pieces of text.
pub fn joined(count: usize, separator: &str, piece: impl FnMut(usize) -> String) -> String {
    (0..count).map(piece).collect::<Vec<_>>().join(separator)
}

/// A chart that counts to `states` on any of `events` events, and starts again.
pub fn ring(states: usize, events: usize) -> String {
    let names = joined(events, ",", |event| format!("e{event}"));
    let rows = joined(states, "\n", |state| format!("from q{state} on else goto q{}", (state + 1) % states));
    format!("chart {{ start q0 from q0 on {names} goto q{} {rows} }}", 1 % states)
}

/// Runs `test` on a thread with the stack that Rust gives by default, whatever the harness does.
pub fn on_small_stack(test: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(2 << 20).spawn_scoped(scope, test).unwrap();
    });
}

/// Every run of `events` up to `length`, the shortest first and then by event order.
pub fn runs<'a>(events: &[&'a str], length: usize) -> Vec<Vec<&'a str>> {
    let (mut runs, mut next) = (vec![Vec::new()], 0);
    while next < runs.len() && runs[next].len() < length {
        let run = runs[next].clone();
        runs.extend(events.iter().map(|&event| [&run[..], &[event]].concat()));
        next += 1;
    }
    runs
}

/// A test for each `name: check;`.
macro_rules! cases {
    ($($name:ident: $check:expr;)*) => { $(#[test] fn $name() { $check; })* };
}
pub(crate) use cases;
