//! Emits what all composite policies have: guards, timers, and the aliases of the runtime's types.

use policy_compiler::folded::{Delay, Numbers};
use policy_compiler::sorted::Sort;
use policy_compiler::{EventId, Gather};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::Result;

use crate::docs;
use crate::lists::slice;
use crate::naming::Naming;
use crate::shared::Shared;
use crate::symbols::Enum;
use crate::template::template;

/// What differs between the kinds of composite policy.
pub(crate) struct Kind<'a> {
    pub(crate) guards: &'a Enum<'a>,
    /// In the order of the text.
    pub(crate) timers: Vec<(EventId, &'a Delay)>,
    /// The type of a snapshot.
    pub(crate) snapshot: TokenStream,
    /// Whether starting leaves nothing to do.
    pub(crate) is_quiet: bool,
    /// Its part of the impl of `Engine`.
    pub(crate) engine: TokenStream,
}

pub(crate) fn items(shared: &Shared<'_>, kind: &Kind<'_>, naming: &mut Naming<'_>) -> Result<TokenStream> {
    let Kind { guards, snapshot, is_quiet, engine, .. } = kind;
    let (delays, timers) = timers(shared, &kind.timers, naming)?;
    let (runtime, chart) = (&shared.input.runtime, &shared.compiled.chart);
    let (doc, contract) = (docs::overview(shared.source, shared.compiled), shared.contract());
    let guard_items = guards.emit(shared.input, "The questions that a step can ask of the program.");
    let ask = if guards.names.is_empty() { quote!(Unguarded) } else { quote!(Guarded) };
    let (gate, trigger) = match &shared.gate {
        Some(gate) => (quote!(Gated), gate.trigger.clone()),
        None => (quote!(Ungated), template!([] let _ = action; ::core::option::Option::None)),
    };
    let rule = if chart.system().is_some() { quote!(Rule) } else { quote!(#runtime::Nothing) };
    let quiet = is_quiet.then(|| quote!(impl #runtime::composite::QuietStart for ThisPolicy {}));
    let is_start_gated = shared.is_start_gated();
    Ok(template! {
        [doc, runtime, guard_items, delays, quiet, rule, contract, gate, ask, snapshot, timers, engine, trigger,
         is_start_gated]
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
            const TIMERS: &'static [#runtime::composite::Timer<Self>] = #timers;
            const CERTIFICATE: &'static #runtime::Certificate = &CERTIFICATE;
            const FINGERPRINT: &'static #runtime::Fingerprint = &FINGERPRINT;
        }

        impl #runtime::__private::Engine for ThisPolicy {
            const IS_START_GATED: ::core::primitive::bool = #is_start_gated;
            #engine

            #[inline]
            fn trigger(action: Action) -> ::core::option::Option<<#contract as #runtime::Contract>::Trigger> {
                #trigger
            }
        }
    })
}

/// `DelayName`, and the expression for `TIMERS`.
fn timers(
    shared: &Shared<'_>,
    timers: &[(EventId, &Delay)],
    naming: &mut Naming<'_>,
) -> Result<(TokenStream, TokenStream)> {
    let runtime = &shared.input.runtime;
    let mut names: Vec<&str> = timers
        .iter()
        .filter_map(|(_, delay)| if let Delay::Named(name) = delay { Some(name.as_str()) } else { None })
        .gather();
    names.order();
    names.dedup();
    let delays = Enum::new("DelayName", "duration", names, naming)?;
    let timers = timers.iter().map(|(event, delay)| {
        let delay = match delay {
            Delay::Fixed(duration) => {
                let (seconds, nanoseconds) = (duration.as_secs(), duration.subsec_nanos());
                template!([seconds, nanoseconds] Fixed(::core::time::Duration::new(#seconds, #nanoseconds)))
            }
            Delay::Named(name) => {
                let variant = &delays.variants[delays.names.partition_point(|other| *other < name.as_str())];
                quote!(Named(DelayName::#variant))
            }
        };
        let event = &shared.events.variants[event.index()];
        template! {
            [runtime, event, delay]
            #runtime::composite::Timer::__new(Event::#event, #runtime::composite::Delay::#delay)
        }
    });
    Ok((delays.emit(shared.input, "The durations whose length the program gives."), slice(timers)))
}

/// An expression for policy-core's `Numbers`.
pub(crate) fn numbers(Numbers { width, bytes }: &Numbers, runtime: &TokenStream) -> TokenStream {
    let bytes = Literal::byte_string(bytes);
    template!([runtime, width, bytes] #runtime::__private::Numbers { width: #width, bytes: #bytes })
}
