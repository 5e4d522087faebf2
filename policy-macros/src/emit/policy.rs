//! The items of `policy!`.

use policy_compiler::contract::Contracts;
use policy_compiler::{Backend, Certificate, Compiled, Fingerprint};
use proc_macro2::{Literal, TokenStream};
use quote::{TokenStreamExt, quote};
use syn::Result;

use crate::emit::naming::Naming;
use crate::emit::shared::Shared;
use crate::emit::symbols::check_derives;
use crate::emit::{docs, flat, gate, handlers, migrations, statechart, system};
use crate::input::Invocation;
use crate::input::files::Loaded;

pub(crate) fn items(
    invocation: &Invocation,
    text: Loaded,
    compiled: &Compiled,
    contract: Option<(Loaded, Contracts)>,
) -> Result<TokenStream> {
    let fingerprint = compiled.model.fingerprint();
    let (lock_files, migrations) = migrations::check(compiled, fingerprint, invocation)?;
    let mut naming = Naming::new(invocation, text.span)?;
    naming.document(&compiled.docs);
    let source = &text.source;
    let mut items = match compiled.model.backend() {
        Backend::Gate(gate) => {
            gate::check_options(invocation)?;
            let mut items =
                gate::items(invocation, (source, compiled), gate, (fingerprint, &migrations.each), &mut naming)?;
            items.extend(crate::emit::constants::emit(&compiled.constants, &mut naming)?);
            items
        }
        Backend::Flat(..) | Backend::Statechart(..) | Backend::System(_) => {
            machine(Shared::new(invocation, compiled, source, migrations, contract, &mut naming)?, &mut naming)?
        }
    };
    naming.finish()?;
    items.append_all([
        constants(compiled, fingerprint, &invocation.runtime),
        lock_files,
        check_derives(invocation, &compiled.options)?,
    ]);
    for warning in &compiled.warnings {
        items.extend(text.warning(warning));
    }
    items.append_all([text.dependency, invocation.dependencies.clone()]);
    Ok(items)
}

/// The items of a policy that has a `Machine`.
fn machine(shared: Shared<'_>, naming: &mut Naming<'_>) -> Result<TokenStream> {
    let mut items = match shared.compiled.model.backend() {
        Backend::Flat(chart, product) => flat::items(&shared, chart, product, naming)?,
        Backend::Statechart(chart, nested) => statechart::items(&shared, chart, nested, naming)?,
        Backend::System(rules) => system::items(&shared, rules, naming)?,
        Backend::Gate(_) => TokenStream::new(),
    };
    if let Some(options) = &shared.invocation.handlers {
        items.extend(handlers::items(&shared, options, naming)?);
    }
    items.extend(crate::emit::constants::emit(&shared.compiled.constants, naming)?);
    items.extend(shared.items());
    Ok(items)
}

fn constants(compiled: &Compiled, fingerprint: Fingerprint, runtime: &TokenStream) -> TokenStream {
    let Certificate {
        star_height,
        nfa_states,
        dfa_states,
        max_star_height,
        max_nfa_states,
        max_dfa_states,
        progress,
        ..
    } = &compiled.certificate;
    let assertions = &compiled.certificate.proved();
    let certificate_doc = docs::certificate(compiled);
    let fingerprint_doc = format!("The SHA-256 of this policy's lock file, up to `unhashed`: `{fingerprint}`.");
    let bytes = Literal::byte_string(fingerprint.as_bytes());
    quote! {
        #[doc = #certificate_doc]
        pub const CERTIFICATE: #runtime::Certificate = #runtime::__private::certificate(
            [#star_height, #nfa_states, #dfa_states],
            [#max_star_height, #max_nfa_states, #max_dfa_states],
            #progress,
            &[#(#assertions),*],
        );

        #[doc = #fingerprint_doc]
        pub const FINGERPRINT: #runtime::Fingerprint = #runtime::Fingerprint::from_bytes(*#bytes);
    }
}
