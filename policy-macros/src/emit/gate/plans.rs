//! Emits the impl of `Policy`: for each event, a function that checks its arguments and says which instances a call goes to.
//!
//! Conditions become Rust, and what an instance does stays in the table, so rustc gets one statement for each rule.

use policy_compiler::EventId;
use policy_compiler::gate::{ArgumentType, Filter, Gate, GateRule, Logic, Operand, Reception, Relation, Value};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::calls::{Calls, Field};
use super::{tables, versions};

pub(super) struct Plans<'a> {
    pub(super) gate: &'a Gate,
    pub(super) calls: &'a Calls<'a>,
    pub(super) runtime: &'a TokenStream,
}

/// For each key of a rule, the argument that gives it and the key's type, which says how it is spelled in bytes.
type Key<'a> = Vec<(usize, &'a ArgumentType)>;

impl<'a> Plans<'a> {
    pub(super) fn policy(&self) -> TokenStream {
        let Self { gate, calls, runtime } = *self;
        let ty = calls.ty();
        let variants = &calls.events.variants;
        let functions = gate.events().map(|event| self.function(event));
        let arms = gate.events().map(|event| {
            let pattern = calls.pattern(event);
            let function = function_name(event);
            let values = calls.fields(event).iter().map(widened);
            quote!(#pattern => #function((#(#values,)*), guards, then))
        });
        let built = gate.events().map(|event| calls.built(event));
        let excuses = self.excuses();
        quote! {
            #(#functions)*

            impl #runtime::gate::Policy for ThisPolicy {
                type Call<'a> = #ty;

                #[inline]
                fn event(call: &Self::Call<'_>) -> Event {
                    call.event()
                }

                #[inline]
                fn read(
                    call: &Self::Call<'_>,
                    guards: &mut __gate::Guards<'_, Self>,
                    then: &mut __gate::Then<'_, Self>,
                ) -> ::core::result::Result<(), Refusal> {
                    match *call { #(#arms,)* }
                }

                #excuses

                fn call<'a>(event: Event, _values: &[__gate::Untyped<'a>; __gate::MOST_ARGUMENTS]) -> Self::Call<'a> {
                    match event { #(Event::#variants => #built,)* }
                }
            }
        }
    }

    fn function(&self, event: EventId) -> TokenStream {
        let fields = self.calls.fields(event);
        let name = function_name(event);
        let variables = fields.iter().map(Field::variable);
        let types = fields.iter().map(|field| {
            if field.is_text() { quote!(&::core::primitive::str) } else { quote!(::core::primitive::i64) }
        });
        let variant = &self.calls.events.variants[event.index()];
        let checks = fields.iter().enumerate().filter_map(|(at, field)| {
            let is_bad = misfit(field)?;
            Some(quote!(if #is_bad { return ::core::result::Result::Err(__gate::bad_argument(Event::#variant, #at)); }))
        });
        let body = if self.gate.is_stray(event) {
            quote!(::core::result::Result::Err(Refusal::Stray(Event::#variant)))
        } else {
            self.plan(event)
        };
        quote! {
            // Each has its own frame, which is as large as its plan.
            #[inline(never)]
            fn #name(
                (#(#variables,)*): (#(#types,)*),
                __guards: &mut __gate::Guards<'_, ThisPolicy>,
                __then: &mut __gate::Then<'_, ThisPolicy>,
            ) -> ::core::result::Result<(), Refusal> {
                #(#checks)*
                #body
            }
        }
    }

    fn plan(&self, event: EventId) -> TokenStream {
        let fields = self.calls.fields(event);
        let mut keys: Vec<Key<'a>> = Vec::new();
        let mut touches = Vec::new();
        for &number in &self.gate.receivers[event.index()] {
            let rule = &self.gate.rules[number];
            let Some(reception) = rule.reception(event) else { continue };
            let number = Literal::usize_unsuffixed(number);
            let amount = reception.amount.map(|argument| fields[argument].variable());
            let amount = amount.map_or(quote!(1), |variable| quote!(#variable as ::core::primitive::u32));
            for (at, way) in ways(rule, reception).into_iter().enumerate() {
                let input = input(rule, reception, way, fields);
                let key = way.map_or(quote!(__gate::EVERY), |arguments| {
                    let key: Key<'a> = arguments.iter().copied().zip(rule.keys.iter().map(|key| &key.kind)).collect();
                    let known = keys.iter().position(|other| *other == key);
                    let index = Literal::usize_unsuffixed(known.unwrap_or(keys.len()));
                    keys.extend(known.is_none().then_some(key));
                    quote!(#index)
                });
                let method = if at == 0 { quote!(add) } else { quote!(join) };
                touches.push(quote!(plan.#method(#number, #key, #input, #amount);));
            }
        }
        if touches.is_empty() {
            return quote!(::core::result::Result::Ok(()));
        }
        let [key_count, touch_count] = [keys.len(), touches.len()].map(Literal::usize_unsuffixed);
        let keys = keys.iter().enumerate().map(|(at, key)| {
            let at = Literal::usize_unsuffixed(at);
            let values = key.iter().map(|&(argument, kind)| {
                let method = if fields[argument].is_text() { quote!(text) } else { quote!(number) };
                let variable = fields[argument].variable();
                let kind = tables::kind(kind);
                quote!(.#method(#kind, #variable))
            });
            quote!(probes[#at].writer() #(#values)*;)
        });
        quote! {
            let probes = &mut [__gate::Probe::<ThisPolicy>::EMPTY; #key_count];
            #(#keys)*
            let touches = &mut [__gate::Touch::EMPTY; #touch_count];
            let plan = &mut __gate::Plan::new(probes, touches);
            #(#touches)*
            __then(plan, __guards)
        }
    }

    /// The `if` of a rule is asked only when an instance would refuse.
    fn excuses(&self) -> Option<TokenStream> {
        let mut arms = Vec::new();
        for (rule, place) in self.gate.rules.iter().zip(versions::places_by_name(self.gate)) {
            let is_asked = |reception: &&Reception| reception.excuse != Filter::Always(false) && !always_forbids(rule);
            for reception in rule.receptions.iter().filter(is_asked) {
                let place = Literal::usize_unsuffixed(place);
                let pattern = self.calls.pattern(reception.event);
                let fields = self.calls.fields(reception.event);
                let variables = fields.iter().map(Field::variable);
                let values = fields.iter().map(widened);
                let holds = condition(&reception.excuse, fields);
                arms.push(quote!((#place, #pattern) => { #(let #variables = #values;)* #holds }));
            }
        }
        (!arms.is_empty()).then(|| {
            quote! {
                fn excuses(
                    call: &Self::Call<'_>,
                    rule: ::core::primitive::u16,
                    __guards: &mut __gate::Guards<'_, Self>,
                ) -> ::core::primitive::bool {
                    match (rule, *call) { #(#arms)* _ => false }
                }
            }
        })
    }
}

fn function_name(event: EventId) -> Ident {
    format_ident!("__read_{}", event.index())
}

/// A field's variable as conditions take it: a text, or an `i64`.
fn widened(field: &Field<'_>) -> TokenStream {
    let variable = field.variable();
    if field.is_text() { quote!(#variable) } else { quote!(#variable as ::core::primitive::i64) }
}

/// The condition for an argument that its Rust type admits, and its own does not.
fn misfit(field: &Field<'_>) -> Option<TokenStream> {
    let variable = field.variable();
    match field.argument.kind {
        ArgumentType::Bool | ArgumentType::Int | ArgumentType::Words(_) => None,
        ArgumentType::Range(least, greatest) => Some(quote!(!(#least..=#greatest).contains(&#variable))),
        ArgumentType::Text(most) => Some(quote!(#variable.len() > #most)),
    }
}

/// The arguments by which a rule's mentions give its keys, each list once. `None` goes to every instance, and comes first.
fn ways<'a>(rule: &GateRule, reception: &'a Reception) -> Vec<Option<&'a [usize]>> {
    let mut ways: Vec<_> = reception.mentions.iter().map(|mention| way_of(rule, mention.keys.as_deref())).collect();
    ways.sort_unstable();
    ways.dedup();
    ways
}

fn way_of<'a>(rule: &GateRule, keys: Option<&'a [usize]>) -> Option<&'a [usize]> {
    keys.filter(|_| !rule.keys.is_empty())
}

/// Such a rule remembers nothing, so a call that its `if` excuses need not go to it.
fn always_forbids(rule: &GateRule) -> bool {
    matches!(rule.logic, Logic::Property { relation: Relation::Never | Relation::OnlyIf, .. })
}

/// An expression for what a call is to the instance that it reaches by `way`. For a machine that is the mask of the mentions that
/// it fits, and otherwise a bit for each of X, Y and Z.
fn input(rule: &GateRule, reception: &Reception, way: Option<&[usize]>, fields: &[Field<'_>]) -> TokenStream {
    let mentions = reception.mentions.iter().enumerate();
    let parts = mentions.filter(|(_, mention)| way_of(rule, mention.keys.as_deref()) == way).map(|(at, mention)| {
        let roles = reception.roles.iter().rfold(0, |roles, mask| roles << 1 | mask >> at & 1);
        let bits = Literal::u32_unsuffixed(if rule.chart().is_some() { 1 << at } else { roles });
        let mut conditions = vec![mention.filter.clone()];
        if always_forbids(rule) && reception.excuse != Filter::Always(false) {
            conditions.push(Filter::Not(Box::new(reception.excuse.clone())));
        }
        conditions.retain(|filter| *filter != Filter::Always(true));
        if conditions.is_empty() {
            return quote!(#bits);
        }
        let fits = condition(&Filter::All(conditions), fields);
        quote!(#bits * <::core::primitive::u32 as ::core::convert::From<_>>::from(#fits))
    });
    quote!(#(#parts)|*)
}

fn condition(filter: &Filter, fields: &[Field<'_>]) -> TokenStream {
    let operand = |filter: &Filter| {
        let inner = condition(filter, fields);
        quote!((#inner))
    };
    match filter {
        Filter::Always(holds) => quote!(#holds),
        Filter::Guard(guard) => quote!(__guards.ask(#guard)),
        Filter::Compare(argument, comparison, other) => {
            let variable = fields[*argument].variable();
            let operator: TokenStream = comparison.symbol().parse().unwrap_or_default();
            let other = match other {
                Operand::Argument(other) => {
                    let other = fields[*other].variable();
                    quote!(#other)
                }
                Operand::Literal(Value::Number(number)) => quote!(#number),
                Operand::Literal(Value::Text(text)) => quote!(#text),
            };
            quote!(#variable #operator #other)
        }
        Filter::Not(inner) => {
            let inner = operand(inner);
            quote!(!#inner)
        }
        Filter::All(parts) | Filter::Any(parts) => match (&parts[..], matches!(filter, Filter::All(_))) {
            ([], is_all) => quote!(#is_all),
            ([only], _) => condition(only, fields),
            (_, is_all) => {
                let parts = parts.iter().map(operand);
                if is_all { quote!(#(#parts)&&*) } else { quote!(#(#parts)||*) }
            }
        },
    }
}
