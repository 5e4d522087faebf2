//! Emits the keys that the calls of one event give, and the groups of rules in which each is looked up.

use policy_compiler::gate::{ArgumentType, GateRule};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::calls::Field;
use super::tables;

#[derive(Default)]
pub(super) struct Lookups<'a> {
    /// For each key of a rule, the argument that gives it and the key's type, which says how it is spelled in bytes.
    probes: Vec<Vec<(usize, &'a ArgumentType)>>,
    /// A group, and the index of a probe.
    places: Vec<(usize, usize)>,
}

impl<'a> Lookups<'a> {
    /// The index of the place whose keys these arguments give.
    pub(super) fn place(&mut self, rule: &'a GateRule, arguments: &[usize], group: usize) -> usize {
        let probe = arguments.iter().copied().zip(rule.keys.iter().map(|key| &key.kind)).collect();
        let probe = index_in(&mut self.probes, probe);
        index_in(&mut self.places, (group, probe))
    }

    /// The earlier places of the same group, which a call may give the same key.
    pub(super) fn rivals(&self, place: usize) -> impl Iterator<Item = usize> {
        (0..place).filter(move |&earlier| self.places[earlier].0 == self.places[place].0)
    }

    /// Statements that make `plan`, from `touches`.
    pub(super) fn plan(&self, fields: &[Field<'_>]) -> TokenStream {
        let number = Literal::usize_unsuffixed;
        let count = number(self.probes.len());
        let probes = self.probes.iter().enumerate().map(|(at, probe)| {
            let at = number(at);
            let values = probe.iter().map(|&(argument, kind)| {
                let method = if fields[argument].is_text() { quote!(text) } else { quote!(number) };
                let variable = fields[argument].variable();
                let kind = tables::kind(kind);
                quote!(.#method(#kind, #variable))
            });
            quote!(probes[#at].writer() #(#values)*;)
        });
        let places = self.places.iter().enumerate().map(|(at, &(group, probe))| {
            let [at, group, probe] = [at, group, probe].map(number);
            quote!(__gate::Place::new(#at, #group, #probe))
        });
        let pairs = (0..self.places.len()).flat_map(|place| self.rivals(place).map(move |earlier| [place, earlier]));
        let comparisons =
            pairs.map(|pair| pair.map(number)).map(|[place, earlier]| quote!(plan.compare(#place, #earlier);));
        quote! {
            let probes = &mut [__gate::Probe::<ThisPolicy>::EMPTY; #count];
            #(#probes)*
            let places = &mut [#(#places),*];
            let plan = &mut __gate::Plan::new(probes, places, touches);
            #(#comparisons)*
        }
    }
}

/// It adds the item if that is new.
fn index_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|other| *other == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
