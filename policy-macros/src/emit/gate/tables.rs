//! Emits the table of a gate's rules, and the impl of `Definition`.

use policy_compiler::gate::{Argument, ArgumentType, Gate, GateRule, Logic, Relation};
use policy_compiler::tables::gate::Packed;
use policy_compiler::text::quoted;
use policy_compiler::{Chart, Fingerprint};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::{Error, Result};

use super::versions;
use crate::emit::naming::Naming;
use crate::emit::numbers::numbers;
use crate::emit::rules::messages;

pub(super) fn definition(
    gate: &Gate,
    (fingerprint, migrations): (Fingerprint, &[TokenStream]),
    runtime: &TokenStream,
    naming: &Naming<'_>,
) -> Result<TokenStream> {
    let places = versions::places_by_name(gate);
    let rules = gate.rules.iter().zip(places).map(|(rule, place)| {
        let too_large = || {
            let message = format!("the rule {} is past the limits of a gate\nhelp: split the gate", quoted(&rule.name));
            Error::new(naming.span_of(&rule.name), message)
        };
        row(rule, place, runtime).ok_or_else(too_large)
    });
    let rules = rules.collect::<Result<Vec<TokenStream>>>()?;
    let count = Literal::usize_unsuffixed(rules.len());
    let answers = Literal::usize_unsuffixed(gate.guards().len().div_ceil(4));
    let messages = messages(versions::by_name(gate).into_iter().map(|rule| gate.rules[rule].message.as_deref()));
    let arguments = gate.arguments.iter().map(|list| arguments(list));
    let own = versions::own(gate, fingerprint, runtime);
    Ok(quote! {
        const __RULES: [__gate::Rule; #count] = __gate::laid_out([#(#rules),*]);

        impl #runtime::gate::Definition for ThisPolicy {
            type Event = Event;
            type Rule = Rule;
            type Guard = Guard;
            type KeyBytes = [::core::primitive::u8; __gate::key_len(&__RULES)];
            type Words = [::core::primitive::u64; __gate::slot_words(&__RULES)];
            type Rests = [::core::primitive::u64; __gate::rest_words(&__RULES)];
            type Answers = [::core::primitive::u8; #answers];
            const FINGERPRINT: #runtime::Fingerprint = FINGERPRINT;
            const RULES: &'static [__gate::Rule] = &__RULES;
            const MESSAGES: &'static [::core::option::Option<&'static ::core::primitive::str>] = #messages;
            const ARGUMENTS: &'static [&'static [__gate::Argument]] = &[#(#arguments),*];
            const VERSIONS: &'static [__gate::Version] = &[#own, #(#migrations),*];
        }
    })
}

/// An expression for a `Rule`, unless a number does not fit its field.
fn row(rule: &GateRule, by_name: usize, runtime: &TokenStream) -> Option<TokenStream> {
    // The runtime counts from 1.
    let by_name = u16::try_from(by_name).ok().filter(|&place| place < u16::MAX - 1)?;
    let logic = match &rule.logic {
        Logic::Property { relation, .. } => {
            let relation = relation_of(rule, *relation);
            quote!(Property(__gate::Relation::#relation))
        }
        Logic::Budget { limit, within } => {
            let limit = u32::try_from(*limit).ok()?;
            let sums = rule.receptions.iter().any(|reception| reception.amount.is_some());
            if within.is_some() { quote!(Ring(__gate::Shape::new(#limit, #sums))) } else { quote!(Total(#limit)) }
        }
        Logic::Machine { chart, guards } => machine(rule, chart, guards, runtime),
    };
    let window = option(rule.window().map(|window| u64::try_from(window.as_micros()).unwrap_or(u64::MAX)));
    let keys = arguments(&rule.keys);
    let key_count = option(rule.key_count());
    let mut mentions = rule.receptions.iter().flat_map(|reception| &reception.mentions);
    let rest_moves = rule.keys.is_empty() || mentions.any(|mention| mention.keys.is_none());
    Some(quote! {
        __gate::Rule {
            by_name: #by_name,
            logic: __gate::Logic::#logic,
            window: #window,
            keys: #keys,
            key_count: #key_count,
            rest_moves: #rest_moves,
            rest: 0,
        }
    })
}

fn relation_of(rule: &GateRule, relation: Relation) -> TokenStream {
    match relation {
        Relation::Requires if rule.receptions.iter().any(|reception| reception.roles[2] != 0) => quote!(Undoable),
        Relation::Requires => quote!(Requires),
        Relation::Never | Relation::OnlyIf => quote!(Never),
        Relation::Before => quote!(Before),
        Relation::After => quote!(After),
        Relation::OnlyAfter => quote!(OnlyAfter),
        Relation::LeadsTo => quote!(LeadsTo),
        Relation::Eventually => quote!(Eventually),
    }
}

fn machine(rule: &GateRule, chart: &Chart, guards: &[usize], runtime: &TokenStream) -> TokenStream {
    let packed = Packed::new(rule, chart, guards);
    let [states, start] = [chart.states().len(), chart.start().index()].map(Literal::usize_unsuffixed);
    let letters = packed.letters.iter().map(|&(event, mask)| {
        let event = Literal::usize_unsuffixed(event);
        quote!((#event, #mask))
    });
    let [cells, questions] = [&packed.cells, &packed.questions].map(|list| numbers(list, runtime));
    quote! {
        Machine(&__gate::Machine { states: #states, start: #start, letters: &[#(#letters),*], cells: #cells, questions: #questions })
    }
}

fn arguments(list: &[Argument]) -> TokenStream {
    let names = list.iter().map(|argument| &argument.name);
    let kinds = list.iter().map(|argument| kind(&argument.kind));
    quote!(&[#(__gate::Argument { name: #names, kind: #kinds }),*])
}

/// An expression for a `Kind`.
pub(super) fn kind(kind: &ArgumentType) -> TokenStream {
    match kind {
        ArgumentType::Bool => quote!(__gate::Kind::Bool),
        ArgumentType::Int => quote!(__gate::Kind::Int(::core::primitive::i64::MIN, ::core::primitive::i64::MAX)),
        ArgumentType::Range(least, greatest) => quote!(__gate::Kind::Int(#least, #greatest)),
        ArgumentType::Words(words) => quote!(__gate::Kind::Words(&[#(#words),*])),
        ArgumentType::Text(most) => {
            let most = Literal::usize_unsuffixed(*most);
            quote!(__gate::Kind::Text(#most))
        }
    }
}

fn option(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or(quote!(::core::option::Option::None), |value| quote!(::core::option::Option::Some(#value)))
}
