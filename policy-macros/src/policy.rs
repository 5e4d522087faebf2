//! Expands `policy!`.

use policy_compiler::{Certificate, Compiled, Fingerprint};
use proc_macro2::{Literal, TokenStream};
use quote::TokenStreamExt;
use syn::Result;

use crate::files::Loaded;
use crate::input::Input;
use crate::lists::commas;
use crate::naming::Naming;
use crate::shared::Shared;
use crate::symbols::check_derives;
use crate::template::template;
use crate::{contract, docs, embedding, flat, handlers, statechart, stored, system};

pub(crate) fn expand(input: &Input) -> Result<TokenStream> {
    let text = Loaded::text(&input.text)?;
    let contract = input.contract.as_ref().map(contract::load).transpose()?;
    let compiled = embedding::compile(&text, contract.as_ref().map(|(_, contracts)| contracts), input)?;
    let fingerprint = compiled.chart.fingerprint();
    let (lock_files, migrations) = stored::check(&compiled, fingerprint, input)?;
    let mut naming = Naming::new(input, text.span)?;
    naming.document(&compiled.docs);
    let shared = Shared::new(input, &compiled, &text.source, migrations, contract, &mut naming)?;
    let mut items = match (compiled.chart.statechart(), compiled.chart.system()) {
        (Some(nested), _) => statechart::items(&shared, nested, &mut naming)?,
        (_, Some(rules)) => system::items(&shared, rules, &mut naming)?,
        _ => flat::items(&shared, &mut naming)?,
    };
    if let Some(wishes) = &input.handlers {
        items.extend(handlers::items(&shared, wishes, &mut naming)?);
    }
    naming.finish()?;
    items.append_all([
        shared.items(),
        constants(&compiled, fingerprint, &input.runtime),
        lock_files,
        check_derives(input, &compiled.options)?,
    ]);
    for warning in &compiled.warnings {
        items.extend(text.warning(warning));
    }
    items.append_all([text.dependency, input.dependencies.clone()]);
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
    template! {
        [certificate_doc, runtime, star_height, nfa_states, dfa_states, max_star_height, max_nfa_states,
         max_dfa_states, progress, assertions = commas(assertions), fingerprint_doc, bytes]
        #[doc = #certificate_doc]
        pub const CERTIFICATE: #runtime::Certificate = #runtime::__private::certificate(
            [#star_height, #nfa_states, #dfa_states],
            [#max_star_height, #max_nfa_states, #max_dfa_states],
            #progress,
            &[#assertions],
        );

        #[doc = #fingerprint_doc]
        pub const FINGERPRINT: #runtime::Fingerprint = #runtime::Fingerprint::from_bytes(*#bytes);
    }
}
