//! Emits a system. `private/system.rs` of policy-core runs it.

pub(crate) mod snapshots;
mod tables;

use policy_compiler::system::{Member, System};
use policy_compiler::tables::snapshots::Layout;
use policy_compiler::tables::statechart::active_by_combination;
use policy_compiler::tables::system::Packed;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{TokenStreamExt, quote};
use syn::Result;
use syn::ext::IdentExt;

use crate::emit::composite::{self, Parts};
use crate::emit::docs::code;
use crate::emit::naming::Naming;
use crate::emit::rules;
use crate::emit::shared::Shared;
use crate::emit::symbols::Enum;

pub(crate) fn items(shared: &Shared<'_>, system: &System, naming: &mut Naming<'_>) -> Result<TokenStream> {
    let chart = &shared.compiled.chart;
    let runtime = &shared.invocation.runtime;
    let packed = Packed::new(system, chart);
    let len = Layout::new(chart).size();

    let members: Vec<&Member> = system.sorted_members();
    let rules = Enum::new("Rule", "rule", members.iter().map(|member| member.name.as_str()).collect(), naming)?;
    let guards = Enum::new("Guard", "guard", chart.guards().iter().map(String::as_str).collect(), naming)?;
    let longest = len.max(shared.migrations.longest);
    let parts = Parts {
        guards: &guards,
        timers: chart.timers(),
        snapshot: quote!([::core::primitive::u8; #len]),
        backend: quote!(#runtime::__private::system::PackedBackend<#len, #longest>),
        is_quiet: packed.start_lists.is_empty(),
        engine: engine(shared, &members, &packed),
    };
    let mut items = composite::items(shared, &parts, naming)?;
    items.append_all([
        rules.emit(shared.invocation, "The rules of the system, by name."),
        rules::message_method(runtime, &quote!(Engine)),
        tables::emit(shared, system, &packed),
        quote! {
            impl #runtime::composite::System for ThisPolicy {}

            /// How many bytes `Machine::save` gives. Other versions of the system may need more or fewer.
            pub const SNAPSHOT_LEN: ::core::primitive::usize = #len;
        },
    ]);
    for (member, variant) in
        members.iter().zip(&rules.variants).filter(|(member, _)| member.chart.has_authored_states())
    {
        items.extend(own_states(shared, member, variant, naming)?);
    }
    Ok(items)
}

/// The enum of the states that a rule names.
fn own_states(shared: &Shared<'_>, member: &Member, rule: &Ident, naming: &mut Naming<'_>) -> Result<TokenStream> {
    let chart = &member.chart;
    let runtime = &shared.invocation.runtime;
    let private = quote!(#runtime::__private);
    let composite = quote!(<ThisPolicy as #runtime::composite::Composite>);
    // The program's own machine, or a runner's.
    let machine = quote!(#runtime::composite::Machine<ThisPolicy, #composite::Gate, #composite::Ask, __A>);
    let mut written = chart.written_states();
    written.sort_unstable();
    let count = written.len();
    let states = Enum::new(&format!("{}State", rule.unraw()), "state", written, naming)?;
    let ident = &states.ident;
    let first = &states.variants[0];
    let methods = if let Some(nested) = chart.statechart() {
        let active = Literal::byte_string(&active_by_combination(nested));
        quote! {
            /// Whether this state is active in `machine`, innermost or not.
            #[must_use]
            #[inline]
            pub fn is_active<__A>(self, machine: &#machine) -> ::core::primitive::bool {
                #private::matrix_bit(#active, #count, machine.__state_index(Rule::#rule), self as ::core::primitive::usize)
            }
        }
    } else {
        quote! {
            /// The state that this rule is in.
            #[must_use]
            #[inline]
            pub fn of<__A>(machine: &#machine) -> Self {
                #private::get_or(&Self::ALL, machine.__state_index(Rule::#rule), Self::#first)
            }
        }
    };
    let items = states.emit(shared.invocation, &format!("The states of the rule {}, by name.", code(&member.name)));
    Ok(quote!(#items impl #ident { #methods }))
}

fn engine(shared: &Shared<'_>, members: &[&Member], packed: &Packed) -> TokenStream {
    let runtime = &shared.invocation.runtime;
    let system = quote!(#runtime::__private::system);
    let start = packed.start.iter().map(|&word| tables::word(word, packed));
    let lists =
        (0..packed.slots).map(|slot| Literal::usize_unsuffixed(packed.start_lists.get(slot).copied().unwrap_or(0)));
    let messages = rules::messages(&members.iter().map(|member| member.message.as_deref()).collect::<Vec<_>>());
    quote! {
        type Place = <Self as #system::Packed>::Words;
        type List = #system::List<<Self as #system::Packed>::Slots>;
        type Cause = #system::Cause<Self>;
        const START: (Self::Place, Self::List) = ([#(#start),*], #system::List { slots: [#(#lists),*], slot: 0, taken: 0 });
        const MESSAGES: &'static [::core::option::Option<&'static ::core::primitive::str>] = #messages;
    }
}
