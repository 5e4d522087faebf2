//! What a build would make of the old policy's saved states.

use policy_compiler::gate::Gate;
use policy_compiler::system::Provenance;
use policy_compiler::text::{printable, spelled};
use policy_compiler::{
    Chart, Counterpart, Diagnostic, GateMapping, Inheritance, Model, Options, Overrides, Product, RuleSet, StateId,
    SystemPreview, Translation, counterparts, refusals, rust_token,
};
use serde_json::{Value, json};

use super::failure;
use crate::exit::Result;
use crate::terminal::{self, counted, listed};

pub(super) enum Mapping<'a> {
    ByState(States<'a>),
    ByRule(Rules<'a>),
    ByInstances(Instances<'a>),
    /// The old policy is a system, and the new one is not.
    Impossible,
}

pub(super) struct States<'a> {
    old: &'a Chart,
    new: &'a Chart,
    counterparts: Vec<Counterpart>,
}

pub(super) struct Rules<'a> {
    new: &'a RuleSet,
    origins: Vec<Provenance>,
    /// What the author has to add to `migrate(..)`, each with why.
    open: Vec<(String, Vec<String>)>,
    /// About searches that were cut short.
    warnings: Vec<Diagnostic>,
}

pub(super) struct Instances<'a> {
    new: &'a Gate,
    mapping: GateMapping,
}

impl<'a> Mapping<'a> {
    pub(super) fn new([old, new]: [&'a Model; 2], translation: &Translation, options: &Options) -> Result<Self> {
        match (old, new) {
            (_, Model::System(new)) => Rules::new(old, new, translation, options).map(Self::ByRule),
            (_, Model::Gate(new)) => Instances::new(old, new, translation).map(Self::ByInstances),
            (Model::System(_) | Model::Gate(_), _) => Ok(Self::Impossible),
            (
                Model::Single(old) | Model::Product(Product { chart: old, .. }),
                Model::Single(new) | Model::Product(Product { chart: new, .. }),
            ) => States::new([old, new], translation, options).map(Self::ByState),
        }
    }

    pub(super) fn lines(&self, lock: &str, translation: &Translation) -> Vec<String> {
        let (body, entries, advice) = match self {
            Self::ByState(states) => {
                (states.lines(), states.open(), ", and replace `refuse` where you know the right state")
            }
            Self::ByRule(rules) => {
                (rules.lines(), rules.open(), ", and check each entry, for it assumes the worst or drops a rule")
            }
            Self::ByInstances(instances) => (
                instances.lines(),
                instances.open(),
                ", and check each entry, for it refuses all snapshots or forgets a past",
            ),
            Self::Impossible => {
                return vec!["saved states: only a system opens a system's snapshots, so keep `system { ... }`".into()];
            }
        };
        let advice = format!("add this to `policy!`{}:", if entries.is_empty() { "" } else { advice });
        let option = format!("  {}", option(lock, translation, entries));
        ["saved states:".to_owned()].into_iter().chain(body).chain([advice, option]).collect()
    }

    /// Adds its keys to the output of `--json`.
    pub(super) fn add_to(&self, record: &mut Value, lock: &str, translation: &Translation) {
        match self {
            Self::ByState(states) => {
                let entry = |(old, new, doubt)| json!({ "old": old, "new": new, "doubt": doubt });
                record["mapping"] = states.entries().map(entry).collect();
                record["option"] = option(lock, translation, states.open()).into();
            }
            Self::ByRule(rules) => {
                let open = rules.open.iter().map(|(entry, causes)| json!({ "entry": entry, "causes": causes }));
                record["migration"] = json!({
                    "kept": rules.named(is_kept).collect::<Value>(),
                    "inferred": rules.named(is_inferred).collect::<Value>(),
                    "open": open.collect::<Value>(),
                    "warnings": rules.warnings.iter().map(Diagnostic::message).collect::<Value>(),
                    "option": option(lock, translation, rules.open()),
                });
            }
            Self::ByInstances(instances) => {
                let open =
                    instances.mapping.open.iter().map(|(entry, cause)| json!({ "entry": entry, "causes": [cause] }));
                record["migration"] = json!({
                    "kept": instances.kept(),
                    "started": instances.started(),
                    "open": open.collect::<Value>(),
                    "option": option(lock, translation, instances.open()),
                });
            }
            Self::Impossible => record["migration"] = Value::Null,
        }
    }
}

/// What is proved stays out of the option, so that each build proves it again.
fn option(lock: &str, Translation { renames, drops, params }: &Translation, open: Vec<String>) -> String {
    let mut option = vec![format!("{lock:?}")];
    let renames: Vec<String> =
        renames.iter().map(|(old, new)| format!("{} => {}", rust_token(old), rust_token(new))).collect();
    for (word, list) in [("rename", renames), ("drop", drops.iter().map(|name| rust_token(name)).collect())] {
        option.extend((!list.is_empty()).then(|| format!("{word}({})", list.join(", "))));
    }
    option.extend(params.iter().map(super::params::entry));
    option.extend(open);
    format!("migrate({})", option.join(", "))
}

impl<'a> States<'a> {
    fn new([old, new]: [&'a Chart; 2], translation: &Translation, options: &Options) -> Result<Self> {
        let (counterparts, warnings) =
            counterparts([old, new], translation, options).map_err(|error| failure(&error))?;
        for warning in warnings {
            terminal::warning(warning.message());
        }
        Ok(Self { old, new, counterparts })
    }

    /// Each old state's name, that of its new state, and the doubts about it.
    fn entries(&self) -> impl Iterator<Item = (&str, Option<&str>, Option<String>)> {
        self.old.states().zip(&self.counterparts).map(|(state, Counterpart { state: target, doubts })| {
            let doubt = (!doubts.is_empty()).then(|| doubts.join("; "));
            (self.old.state_name(state), target.map(|target| self.new.state_name(target)), doubt)
        })
    }

    fn lines(&self) -> Vec<String> {
        let line = |(old, new, doubt): (&str, Option<&str>, Option<String>)| {
            let target = new.filter(|_| doubt.is_none()).map_or("refuse".to_owned(), rust_token);
            let doubt = doubt.map_or(String::new(), |doubt| format!("  // {doubt}"));
            format!("  {} => {target}{doubt}", rust_token(old))
        };
        self.entries().map(line).collect()
    }

    fn open(&self) -> Vec<String> {
        let unmapped: Vec<StateId> =
            self.old.states().filter(|state| !self.counterparts[state.index()].doubts.is_empty()).collect();
        refusals(self.old, &unmapped)
    }
}

impl<'a> Rules<'a> {
    fn new(old: &Model, new: &'a RuleSet, translation: &Translation, options: &Options) -> Result<Self> {
        let SystemPreview { origins, open, warnings } =
            SystemPreview::new(old, new, translation, options).map_err(|error| failure(&error))?;
        Ok(Self { new, origins, open, warnings })
    }

    fn named(&self, is_meant: fn(&Provenance) -> bool) -> impl Iterator<Item = &str> {
        let rules = self.new.by_name().into_iter().filter(move |&rule| is_meant(&self.origins[rule]));
        rules.map(|rule| self.new.rules[rule].name.as_str())
    }

    fn lines(&self) -> Vec<String> {
        let kept = self.named(is_kept).count() as u64;
        let inferred = self.named(is_inferred);
        let mut lines = Vec::from_iter((kept > 0).then(|| format!("  kept: {}", counted(kept, "rule"))));
        lines.extend(
            self.origins.iter().any(is_inferred).then(|| format!("  inferred: {}", listed(inferred.map(spelled)))),
        );
        for (entry, causes) in &self.open {
            lines.push(format!("  {entry}"));
            lines.extend(causes.iter().map(|cause| format!("    // {}", printable(cause))));
        }
        lines.extend(self.warnings.iter().map(|it| format!("  // the build says: {}", printable(it.message()))));
        lines
    }

    fn open(&self) -> Vec<String> {
        self.open.iter().map(|(entry, _)| entry.clone()).collect()
    }
}

impl<'a> Instances<'a> {
    fn new(old: &Model, new: &'a Gate, translation: &Translation) -> Result<Self> {
        let overrides = Overrides { translation: translation.clone(), ..Overrides::default() };
        Ok(Self { new, mapping: GateMapping::new(old, new, &overrides).map_err(|error| failure(&error))? })
    }

    fn named(&self, is_meant: fn(Inheritance) -> bool) -> Vec<&str> {
        let rules = self.new.rules.iter().zip(&self.mapping.rules).filter(|(_, gets)| gets.is_some_and(is_meant));
        let mut names: Vec<&str> = rules.map(|(rule, _)| rule.name.as_str()).collect();
        names.sort_unstable();
        names
    }

    fn kept(&self) -> Vec<&str> {
        self.named(|gets| matches!(gets, Inheritance::Kept(_)))
    }

    fn started(&self) -> Vec<&str> {
        self.named(|gets| gets == Inheritance::Start)
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (label, names) in [("kept", self.kept()), ("at their start, which forgets nothing", self.started())] {
            lines.extend((!names.is_empty()).then(|| format!("  {label}: {}", listed(names.into_iter().map(spelled)))));
        }
        for (entry, cause) in &self.mapping.open {
            lines.extend([format!("  {entry}"), format!("    // {}", printable(cause))]);
        }
        lines
    }

    fn open(&self) -> Vec<String> {
        self.mapping.open.iter().map(|(entry, _)| entry.clone()).collect()
    }
}

fn is_kept(origin: &Provenance) -> bool {
    matches!(origin, Provenance::Kept(_))
}

fn is_inferred(origin: &Provenance) -> bool {
    matches!(origin, Provenance::Derived(..))
}
