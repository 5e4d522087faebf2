//! The facts that all contracts of a source share.

use std::collections::BTreeMap;

use super::ast::{Declaration, Name, WrittenType};
use super::model::path;
use super::{Field, code, hint};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::text::quoted;

#[derive(Default)]
pub(super) struct Facts<'a> {
    pub fields: Vec<Field>,
    pub entities: Vec<String>,
    /// Each field's first declaration by its word, and its index unless it is left out.
    declared: BTreeMap<String, (&'a Declaration<'a>, Option<usize>)>,
    entity_names: BTreeMap<&'a str, &'a Name<'a>>,
}

impl<'a> Facts<'a> {
    pub(super) fn has_field(&self, word: &str) -> bool {
        self.declared.contains_key(word)
    }

    pub(super) fn add_entity(&mut self, name: &'a Name<'a>) -> Result<(), Diagnostic> {
        if let Some((field, Some(_))) = self.declared.get(name.text) {
            return Err(entity_and_field(name, &field.name));
        }
        if !self.entity_names.contains_key(name.text) {
            self.entity_names.insert(name.text, name);
            self.entities.push(name.text.to_owned());
        }
        Ok(())
    }

    /// The field's index, or `None` if its type leaves it out.
    pub(super) fn add_field(
        &mut self,
        entity: Option<&str>,
        field: &'a Declaration<'a>,
    ) -> Result<Option<usize>, Diagnostic> {
        let word = path(entity, field.name.text);
        if let Some(&(first, index)) = self.declared.get(&word) {
            check_agreement(&word, &field.kind, &first.kind)?;
            return Ok(index);
        }
        let mut index = None;
        if let Some(kind) = field.kind.primitive {
            if let Some(entity) = self.entity_names.get(word.as_str()) {
                return Err(entity_and_field(&field.name, entity));
            }
            index = Some(self.fields.len());
            self.fields.push(Field { entity: entity.map(str::to_owned), name: field.name.text.to_owned(), kind });
        }
        self.declared.insert(word, (field, index));
        Ok(index)
    }
}

fn entity_and_field(second: &Name<'_>, first: &Name<'_>) -> Diagnostic {
    code::duplicate_name(second.text, &second.range, &first.range)
        .with_help("an entity and a field of an unnamed ENTITIES block sit side by side in the facts; rename one")
}

fn check_agreement(word: &str, second: &WrittenType, first: &WrittenType) -> Result<(), Diagnostic> {
    let (cause, help) = if second.spelling != first.spelling {
        (
            format!("is {} here and {} in an earlier contract", quoted(&second.spelling), quoted(&first.spelling)),
            "the contracts of a source share their facts; give the field one type, or use two names",
        )
    } else if second.primitive != first.primitive {
        ("has two types, because a comment is part of the type that it follows".to_owned(), hint::MOVE_COMMENT)
    } else {
        return Ok(());
    };
    Err(code::FIELD_TYPE
        .at(&second.range, &format!("{} {cause}", quoted(word)))
        .labelled(first.range.clone(), "first declared here")
        .with_help(help))
}
