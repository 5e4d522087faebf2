//! Emits what all composite policies have: guards, timers, and the aliases of the runtime's types.

use policy_compiler::folded::Delay;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Result;

use crate::emit::docs;
use crate::emit::naming::Naming;
use crate::emit::shared::Shared;
use crate::emit::symbols::Enum;

/// What differs between the kinds of composite policy.
pub(crate) struct Parts<'a> {
    pub(crate) guards: &'a Enum<'a>,
    /// The type of a snapshot.
    pub(crate) snapshot: TokenStream,
    /// The type of policy-core that reads its tables.
    pub(crate) backend: TokenStream,
    /// Whether starting leaves nothing to do.
    pub(crate) is_quiet: bool,
    /// Its part of the impl of `Engine`.
    pub(crate) engine: TokenStream,
}

pub(crate) fn items(shared: &Shared<'_>, parts: &Parts<'_>, naming: &mut Naming<'_>) -> Result<TokenStream> {
    let Parts { guards, snapshot, backend, is_quiet, engine, .. } = parts;
    let (delays, timers) = timers(shared, naming)?;
    let runtime = &shared.invocation.runtime;
    let doc = docs::overview(shared.source, shared.compiled);
    let contract = shared.contract();
    let guard_items = guards.emit(shared.invocation, "The questions that a step can ask of the program.");
    let ask = if guards.names.is_empty() { quote!(Unguarded) } else { quote!(Guarded) };
    let gate = if shared.gate.is_some() { quote!(Gated) } else { quote!(Ungated) };
    let trigger = shared.trigger(&quote!(trigger));
    let rule = if shared.compiled.model.rules().is_empty() { quote!(#runtime::Nothing) } else { quote!(Rule) };
    let quiet = is_quiet.then(|| quote!(impl #runtime::composite::QuietStart for ThisPolicy {}));
    let answer_bytes = guards.names.len().div_ceil(4);
    let is_start_gated = shared.is_start_gated();
    Ok(quote! {
        #[doc = #doc]
        pub type Machine = #runtime::composite::Machine<ThisPolicy>;

        /// The actions of one step, in order.
        pub type Actions = #runtime::composite::Actions<ThisPolicy>;

        #guard_items
        #delays
        #quiet

        impl #runtime::composite::Composite for ThisPolicy {
            type Event = Event;
            type Action = Action;
            type Guard = Guard;
            type Rule = #rule;
            type DelayName = DelayName;
            type Contract = #contract;
            type Gate = #runtime::#gate;
            type Ask = #runtime::composite::#ask;
            type Snapshot = #snapshot;
            type Backend = #backend;
            const TIMERS: &'static [#runtime::composite::Timer<Self>] = #timers;
            const CERTIFICATE: &'static #runtime::Certificate = &CERTIFICATE;
            const FINGERPRINT: &'static #runtime::Fingerprint = &FINGERPRINT;
        }

        impl #runtime::__private::Engine for ThisPolicy {
            type Asked = [::core::primitive::u8; #answer_bytes];
            const IS_START_GATED: ::core::primitive::bool = #is_start_gated;
            #engine
            #trigger
        }
    })
}

/// `DelayName`, and the expression for `TIMERS`.
fn timers(shared: &Shared<'_>, naming: &mut Naming<'_>) -> Result<(TokenStream, TokenStream)> {
    let timers = shared.compiled.model.timers();
    let runtime = &shared.invocation.runtime;
    let mut names: Vec<&str> = timers
        .iter()
        .filter_map(|(_, timer)| if let Delay::Named(name) = &timer.delay { Some(name.as_str()) } else { None })
        .collect();
    names.sort_unstable();
    names.dedup();
    let delays = Enum::new("DelayName", "duration", names, naming)?;
    let timers = timers.iter().map(|(event, timer)| {
        let repeats = timer.repeats;
        let delay = match &timer.delay {
            Delay::Fixed(duration) => {
                let seconds = duration.as_secs();
                let nanoseconds = duration.subsec_nanos();
                quote!(Fixed(::core::time::Duration::new(#seconds, #nanoseconds)))
            }
            Delay::Named(name) => {
                let variant = &delays.variants[delays.names.partition_point(|other| *other < name.as_str())];
                quote!(Named(DelayName::#variant))
            }
        };
        let event = &shared.events.variants[event.index()];
        quote!(#runtime::composite::Timer::__new(Event::#event, #runtime::composite::Delay::#delay, #repeats))
    });
    Ok((delays.emit(shared.invocation, "The durations whose length the program gives."), quote!(&[#(#timers),*])))
}
