//! Carries out what a step leaves to do. `Tasks` in policy-core says how that is numbered.

use policy_compiler::Gather;
use policy_compiler::folded::{Statechart, Tree};
use policy_compiler::sorted::Map;
use proc_macro2::TokenStream;
use quote::quote;

use super::methods::Role;
use super::{Emitter, when};
use crate::lists::joined;
use crate::template::template;

/// Up to this many tasks in all lists, a wide target has each list's calls in a row. That spares a
/// mispredicted branch or two a step, and past this it would cost the build and the cache more.
const MOST_IN_A_ROW: usize = 2048;

impl Emitter<'_> {
    /// The type that has the tasks of one step.
    pub(super) fn tasks_type(&self) -> TokenStream {
        let private = &self.private;
        if self.is_composite() { quote!(Actions) } else { quote!(#private::FlatTasks<ThisPolicy>) }
    }

    /// A statement for each action. `this` is the runner.
    pub(super) fn action_tasks(&self, this: &TokenStream) -> Vec<(usize, TokenStream)> {
        let runtime = &self.shared.input.runtime;
        let methods = self.methods.of(Role::Action).iter().zip(&self.shared.actions.variants);
        let statements = methods.map(|(method, variant)| {
            let awaited = when(method.awaits, quote!(.await));
            let checked = when(
                method.fails,
                template! {
                    [runtime, variant]
                    .map_err(|error| #runtime::runner::Error::Failed { action: Action::#variant, error })?
                },
            );
            self.call(method, this, &|call| quote!(#call #awaited #checked;), &quote!())
        });
        statements.enumerate().gather()
    }

    /// A statement for each owner. One that is `early` keeps the old value for the actions that are left.
    pub(super) fn maker_tasks(&self, this: &TokenStream, early: bool) -> Vec<(usize, TokenStream)> {
        let first = self.shared.actions.names.len() + self.timers.len();
        let task = |(owner, method): (&super::Owner, _)| {
            let field = &owner.field;
            let store = |call| {
                if let Some(old) = owner.displaced.as_ref().filter(|_| early) {
                    template! {
                        [call, this, old, field]
                        let value = #call; #this.#old = #this.data.#field.replace(value);
                    }
                } else {
                    template!([this, field, call] #this.data.#field = ::core::option::Option::Some(#call);)
                }
            };
            (first + owner.number, self.call(method, this, &store, &quote!()))
        };
        self.owners.iter().zip(self.methods.of(Role::Maker)).map(task).gather()
    }

    /// `carry_out`, for a runner that nothing can interrupt.
    pub(super) fn carry_out(&self) -> TokenStream {
        let (this, private, runtime) = (quote!(self), &self.private, &self.shared.input.runtime);
        let (actions, makers) = (self.action_tasks(&this), self.maker_tasks(&this, false));
        let body = if self.is_composite() {
            let all = [actions, self.timer_tasks(&this), makers].concat();
            let one = dispatch(&quote!(task), &all);
            let in_a_loop = template!([private, one] for task in #private::tasks(tasks) { #one });
            match self.nested.and_then(|nested| self.in_a_row(nested, &Map::from(all))) {
                Some(in_a_row) => template! {
                    [runtime, in_a_row, in_a_loop]
                    if #runtime::__private::IS_WIDE { #in_a_row } else { #in_a_loop }
                },
                None => in_a_loop,
            }
        } else {
            let (first, some) = (actions.len(), quote!(::core::option::Option::Some));
            let act = dispatch(&quote!(#runtime::Symbol::index(action)), &actions);
            let make = dispatch(
                &template! {
                    [runtime, first]
                    #runtime::Symbol::index(state).wrapping_add(#first)
                },
                &makers,
            );
            let make = when(!makers.is_empty(), template!([some, make] if let #some(state) = tasks.entered { #make }));
            template!([some, act, make] if let #some(action) = tasks.action { #act } #make)
        };
        let (tasks, context, finish) = (self.tasks_type(), self.context().declared, self.finish(&this));
        let cell = when(self.jumps_by_cell(), quote!(, cell: ::core::primitive::usize));
        template! {
            [tasks, cell, context, body, finish]
            #[inline]
            fn carry_out(&mut self, tasks: #tasks #cell #context) {
                #body
                #finish
            }
        }
    }

    /// The start's tasks in a row. That leaves `carry_out` one caller to be inlined into.
    pub(super) fn carry_out_start(&self, this: &TokenStream) -> TokenStream {
        if self.shared.compiled.chart.system().is_some() {
            let passed = self.context().passed;
            return quote!(#this.carry_out(tasks, #passed););
        }
        let all = [self.action_tasks(this), self.timer_tasks(this), self.maker_tasks(this, false)];
        let statements = Map::from(all.concat());
        let entry = [self.shared.actions.names.len() + self.shared.compiled.chart.start().index()];
        let tasks = self.nested.map(Statechart::folded).map_or(&entry[..], |it| &it.lists[it.start_list].tasks);
        let (calls, finish) = (one_by_one(tasks, &statements), self.finish(this));
        quote!(#calls #finish)
    }

    /// Where each cell has one list, the jump to its calls need not wait for the cell to be loaded.
    pub(super) fn jumps_by_cell(&self) -> bool {
        self.nested.map(Statechart::folded).is_some_and(|it| it.nodes.is_empty() && it.trees.len() <= MOST_IN_A_ROW)
    }

    fn in_a_row(&self, nested: &Statechart, statements: &Map<usize, TokenStream>) -> Option<TokenStream> {
        let (lists, private) = (&nested.folded().lists, &self.private);
        if lists.iter().map(|list| list.tasks.len()).sum::<usize>() > MOST_IN_A_ROW {
            return None;
        }
        let rows = lists.iter().map(|list| one_by_one(&list.tasks, statements));
        if self.jumps_by_cell() {
            let (trees, height) = (&nested.folded().trees, nested.folded().configurations.len());
            let (events, mut cells) = (trees.len() / height, vec![Vec::new(); lists.len()]);
            for (at, tree) in trees.iter().enumerate() {
                if let Tree::Go { list, .. } = *tree {
                    cells[list].push(at % events * height + at / events);
                }
            }
            let arms = cells.iter().zip(rows).filter(|(cells, _)| !cells.is_empty());
            let arms = arms.map(|(cells, row): (_, TokenStream)| quote!(#(#cells)|* => { #row }));
            return Some(template!([arms = joined(arms)] match cell { #arms _ => {} }));
        }
        Some(dispatch(&quote!(#private::list(tasks).number), &rows.enumerate().gather::<Vec<_>>()))
    }

    /// What ends a step.
    pub(super) fn finish(&self, this: &TokenStream) -> TokenStream {
        when(!self.owners.is_empty(), quote!(#this.drop_left_values();))
    }
}

/// Runs the statements that have the number, if any do.
pub(super) fn dispatch(number: &TokenStream, arms: &[(usize, TokenStream)]) -> TokenStream {
    let arms = arms.iter().map(|(number, statements)| quote!(#number => { #statements }));
    template!([number, arms = joined(arms)] match #number { #arms _ => {} })
}

/// The statements of those of `tasks` that have one.
fn one_by_one(tasks: &[usize], statements: &Map<usize, TokenStream>) -> TokenStream {
    joined(tasks.iter().map(|task| statements.get(task)))
}
