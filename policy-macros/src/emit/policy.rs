//! The items of `policy!`.

use policy_compiler::contract::Contracts;
use policy_compiler::{Backend, Certificate, Compiled, Fingerprint};
use proc_macro2::{Literal, TokenStream};
use quote::{TokenStreamExt, quote};
use syn::Result;

use crate::emit::naming::Naming;
use crate::emit::shared::Shared;
use crate::emit::symbols::check_derives;
use crate::emit::{docs, flat, handlers, migrations, statechart, system};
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
    let shared = Shared::new(invocation, compiled, &text.source, migrations, contract, &mut naming)?;
    let mut items = match compiled.model.backend() {
        Backend::Flat(chart, product) => flat::items(&shared, chart, product, &mut naming)?,
        Backend::Statechart(chart, nested) => statechart::items(&shared, chart, nested, &mut naming)?,
        Backend::System(rules) => system::items(&shared, rules, &mut naming)?,
    };
    if let Some(options) = &invocation.handlers {
        items.extend(handlers::items(&shared, options, &mut naming)?);
    }
    items.extend(crate::emit::constants::emit(&compiled.constants, &mut naming)?);
    naming.finish()?;
    items.append_all([
        shared.items(),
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
