//! Emits the impl of `Packed`.

use policy_compiler::StateId;
use policy_compiler::folded::Numbers;
use policy_compiler::system::{Mask, Member, Packed, Rows, System};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

use crate::emit::composite::numbers;
use crate::emit::shared::Shared;
use crate::emit::table::bits;

pub(super) fn emit(shared: &Shared<'_>, system: &System, packed: &Packed, inverted: Option<&[u64]>) -> TokenStream {
    let runtime = &shared.invocation.runtime;
    let number = Literal::usize_unsuffixed;
    let private = quote!(#runtime::__private::system);
    let primitive = quote!(::core::primitive);
    let word = Ident::new(&format!("u{}", packed.word_bits), Span::call_site());
    let words = packed.start.len();
    let slots = packed.slots;
    let answers = shared.compiled.chart.guards().len().div_ceil(4);
    let members: Vec<&Member> = system.sorted_members();
    let fields = system.by_name().into_iter().map(|index| {
        let field = packed.fields[index];
        let member = &system.members[index];
        let [word, shift, bits, states] =
            [field.word, field.shift, member.bits(), member.chart.states().len()].map(number);
        quote!(#private::Field { word: #word, shift: #shift, bits: #bits, states: #states })
    });
    let rows = |Rows { bounds, entries, cells, shift }: &Rows| {
        let [bounds, entries, cells] = [bounds, entries, cells].map(|it| numbers(it, runtime));
        let shift = number(*shift);
        quote!(#private::Rows { bounds: #bounds, entries: #entries, cells: #cells, shift: #shift })
    };
    let flag = |member: &Member, holds: &dyn Fn(StateId) -> bool| {
        let rule = number(members.partition_point(|other| other.name < member.name));
        let states = bits(member.chart.states().map(holds));
        quote!(#private::Flag { rule: #rule, states: #states })
    };
    let running = system.members.iter().filter_map(|member| Some((member, member.chart.statechart()?))).flat_map(
        |(member, nested)| {
            let timers = move |state: StateId| &nested.folded().configurations[nested.configuration_of(state)].timers;
            (0..nested.timers().len()).map(move |timer| flag(member, &|state| timers(state).contains(&timer)))
        },
    );
    let unfinished = |member: &&Member| flag(member, &|state| !member.chart.is_accepting(state));
    let open =
        members.iter().filter(|member| member.property.as_ref().is_some_and(|it| it.is_obligation)).map(unfinished);
    let unfinished = members
        .iter()
        .filter(|member| member.chart.states().any(|state| !member.chart.is_accepting(state)))
        .map(unfinished);
    let names = members.iter().map(|member| {
        let names = member.chart.states().map(|state| format!("{}.{}", member.name, member.chart.state_name(state)));
        quote!(&[#(#names),*])
    });
    let [dense, sparse, sparse_bounds] = masks(packed, runtime);
    let rest = rows(&packed.rest);
    let all = rows(&packed.all);
    let bounds = numbers(&packed.bounds, runtime);
    let items = numbers(&packed.items, runtime);
    let versions = &shared.migrations.list;
    let inverted = inverted.unwrap_or_default().iter().map(|&bits| self::word(bits, packed));
    quote! {
        impl #private::Packed for ThisPolicy {
            type Word = #primitive::#word;
            type Words = [#primitive::#word; #words];
            type Masks = [[#primitive::#word; 4]; #words];
            type Slots = [#primitive::u32; #slots];
            type Answers = [#primitive::u8; #answers];
            const NO_SLOTS: Self::Slots = [0; #slots];
            const NO_ANSWERS: Self::Answers = [0; #answers];
            const FIELDS: &'static [#private::Field] = &[#(#fields),*];
            const INVERTED: &'static [Self::Word] = &[#(#inverted),*];
            const DENSE: &'static [Self::Masks] = #dense;
            const SPARSE: &'static [(#primitive::u16, [Self::Word; 4])] = #sparse;
            const SPARSE_BOUNDS: #runtime::__private::Numbers = #sparse_bounds;
            const REST: #private::Rows = #rest;
            const ALL: #private::Rows = #all;
            const BOUNDS: #runtime::__private::Numbers = #bounds;
            const ITEMS: #runtime::__private::Numbers = #items;
            const RUNNING: &'static [#private::Flag] = &[#(#running),*];
            const UNFINISHED: &'static [#private::Flag] = &[#(#unfinished),*];
            const OPEN: &'static [#private::Flag] = &[#(#open),*];
            const NAMES: &'static [&'static [&'static #primitive::str]] = &[#(#names),*];
            const VERSIONS: &'static [#runtime::__private::versions::Version] = #versions;
        }
    }
}

pub(super) fn word(value: u64, packed: &Packed) -> Literal {
    Literal::u64_unsuffixed(value & u64::MAX >> (64 - packed.word_bits))
}

/// `DENSE`, `SPARSE` and `SPARSE_BOUNDS`.
fn masks(packed: &Packed, runtime: &TokenStream) -> [TokenStream; 3] {
    let mut dense = Vec::new();
    let mut sparse = Vec::new();
    let mut bounds = Vec::new();
    let array = |parts: &[u64; 4]| {
        let parts = parts.iter().map(|&part| word(part, packed));
        quote!([#(#parts),*])
    };
    if packed.is_dense() {
        for row in &packed.masks {
            let parts =
                |at: usize| row.iter().find(|mask| mask.word == at).map_or([0, 0, u64::MAX, 0], |mask| mask.parts);
            let words = (0..packed.start.len()).map(|at| array(&parts(at)));
            dense.push(quote!([#(#words),*]));
        }
    } else {
        bounds.push(0);
        for row in &packed.masks {
            sparse.extend(row.iter().map(|Mask { word: at, parts }| {
                let at = Literal::usize_unsuffixed(*at);
                let parts = array(parts);
                quote!((#at, #parts))
            }));
            bounds.push(sparse.len() as u64);
        }
    }
    [quote!(&[#(#dense),*]), quote!(&[#(#sparse),*]), numbers(&Numbers::new(&bounds), runtime)]
}
