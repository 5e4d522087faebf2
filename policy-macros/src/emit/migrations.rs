//! The options about what users have stored: `lock` and `migrate(..)`.

use policy_compiler::system::system_migration;
use policy_compiler::tables::snapshots::Layout;
use policy_compiler::{Compiled, Fingerprint, Lock, Model, Overrides, Product, StateId, gate_migration, migration};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::{Error, LitStr, Result};

use crate::emit::gate::versions::{self, ID_BYTES};
use crate::emit::system::snapshots;
use crate::input::Invocation;
use crate::input::files::Loaded;

pub(crate) struct Migrations {
    /// An expression for each, as the policy's kind has them.
    pub(crate) each: Vec<TokenStream>,
    /// For a system, the most bytes that one of their snapshots has.
    pub(crate) longest: usize,
}

impl Migrations {
    /// An expression for the list of them.
    pub(crate) fn list(&self) -> TokenStream {
        let each = &self.each;
        quote!(&[#(#each),*])
    }
}

fn load(path: &LitStr) -> Result<Loaded> {
    Loaded::file(path, "; `policy lock FILE` prints a policy's lock file")
}

/// The items that warn and tie the build to the lock files, and the migrations.
pub(crate) fn check(
    compiled: &Compiled,
    fingerprint: Fingerprint,
    invocation: &Invocation,
) -> Result<(TokenStream, Migrations)> {
    let model = &compiled.model;
    let runtime = &invocation.runtime;
    let mut items = TokenStream::new();
    if let Some(path) = &invocation.lock {
        let lock = load(path)?;
        let outdated = Lock::new(model.clone()).check(&lock.source).map_err(|error| lock.error(&error))?;
        items.extend(outdated.map(|warning| lock.warning(&warning)));
        items.extend(lock.dependency);
    }
    let mut migrations: Vec<TokenStream> = Vec::new();
    let mut known: Vec<Fingerprint> = Vec::new();
    let mut longest = 0;
    for (path, overrides) in &invocation.migrations {
        let lock = load(path)?;
        let old = Model::from_lock(&lock.source).map_err(|error| lock.error(&error))?;
        let theirs = old.fingerprint();
        if known.contains(&theirs) {
            return Err(Error::new(
                path.span(),
                "an earlier `migrate(..)` has a lock file of the same policy\nhelp: keep one",
            ));
        }
        if theirs == fingerprint && *overrides != (Overrides { by_name: overrides.by_name, ..Overrides::default() }) {
            let message = "this is the lock file of the policy itself, whose snapshots are restored as they are\n\
                           help: name the lock file of the other version";
            return Err(Error::new(path.span(), message));
        }
        known.push(theirs);
        let policy = Literal::byte_string(&theirs.as_bytes()[..ID_BYTES]);
        let (migration, warnings) = match model {
            Model::System(rules) => {
                let mapping =
                    system_migration(&old, rules, overrides, &compiled.options).map_err(|error| lock.error(&error))?;
                let layout = Layout::new(&old);
                longest = longest.max(layout.size());
                (snapshots::version(&layout, &policy, rules, &mapping.origins, runtime), mapping.warnings)
            }
            Model::Gate(gate) => {
                let rules =
                    gate_migration(&old, gate, overrides, &compiled.options).map_err(|error| lock.error(&error))?;
                (versions::migrated(&old, theirs, &rules, runtime), Vec::new())
            }
            Model::Single(chart) | Model::Product(Product { chart, .. }) => {
                let mapping =
                    migration(&old, chart, overrides, &compiled.options).map_err(|error| lock.error(&error))?;
                let refuse = quote!(#runtime::__private::REFUSE);
                let index = |state: StateId| Literal::usize_unsuffixed(state.index()).into_token_stream();
                let states = mapping.states.iter().map(|state| state.map_or_else(|| refuse.clone(), index));
                let item = quote!(#runtime::__private::Migration { policy: *#policy, states: &[#(#states),*] });
                (item, mapping.warnings)
            }
        };
        migrations.push(migration);
        for warning in &warnings {
            items.extend(lock.warning(warning));
        }
        items.extend(lock.dependency);
    }
    Ok((items, Migrations { each: migrations, longest }))
}
