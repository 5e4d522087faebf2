//! Finds a column among the fields of a JSON object, and of those that `--each` took it from.

use serde_json::value::RawValue;

use crate::columns::{Column, Columns, is_same};
use crate::error::{Error, Result, quoted};
use crate::object::Members;

pub(crate) type Fields<'t> = [(String, &'t RawValue)];

/// An object of the log, or an element of an array in one.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'s, 't> {
    pub fields: &'s Fields<'t>,
    /// The array's path, and the object that has it.
    pub outer: Option<(&'s str, &'s Scope<'s, 't>)>,
}

impl<'s, 't> Scope<'s, 't> {
    /// Itself, and then outwards.
    fn chain(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(Some(self), |scope| scope.outer.map(|(_, outer)| *outer))
    }

    pub(crate) fn all_fields(self) -> impl Iterator<Item = &'s (String, &'t RawValue)> + Clone {
        self.chain().flat_map(|scope| scope.fields)
    }

    /// What goes before a dot and a name, to say that the field is this object's.
    fn prefix(self) -> &'s str {
        self.outer.map_or("", |(path, _)| path)
    }

    /// A name that has different values in an element and around it is an error, for either may be meant.
    pub(crate) fn get(self, wanted: Column<'_>, columns: &Columns<'_>) -> Result<Option<&'t RawValue>> {
        if self.outer.is_none() {
            return reach(self.fields, wanted, columns);
        }
        for scope in self.chain() {
            if let Some(name) = wanted.name.strip_prefix(scope.prefix()).and_then(|rest| rest.strip_prefix('.')) {
                return reach(scope.fields, Column { name, ..wanted }, columns);
            }
        }
        let mut found: Option<(Self, &RawValue)> = None;
        for scope in self.chain() {
            match (found, reach(scope.fields, wanted, columns)?) {
                (None, Some(value)) => found = Some((scope, value)),
                (Some((inner, first)), Some(value)) if first.get() != value.get() => {
                    return Err(ambiguous(wanted.name, inner.prefix(), scope.prefix()));
                }
                _ => {}
            }
        }
        Ok(found.map(|(_, value)| value))
    }

    /// The names that a flag could give, one object deep.
    #[cold]
    pub(crate) fn paths(self) -> Vec<String> {
        let paths = |(name, value): &(String, &RawValue)| match serde_json::from_str(value.get()) {
            Ok(Members(inner)) if !inner.is_empty() && name.len() < 100 && !is_same(name, "guards") => {
                inner.iter().map(|(inner, _)| format!("{name}.{inner}")).collect()
            }
            _ => vec![name.clone()],
        };
        self.all_fields().flat_map(paths).collect()
    }
}

pub(crate) fn field<'t>(
    fields: &Fields<'t>,
    wanted: Column<'_>,
    columns: &Columns<'_>,
) -> Result<Option<&'t RawValue>> {
    Ok(columns.find(wanted, fields.iter().map(|(name, _)| name.as_str()))?.map(|place| fields[place].1))
}

/// The field of that name, or else the one that its dots lead to. An object's own name may have dots too.
pub(crate) fn reach<'t>(
    fields: &Fields<'t>,
    wanted: Column<'_>,
    columns: &Columns<'_>,
) -> Result<Option<&'t RawValue>> {
    if let Some(value) = field(fields, wanted, columns)? {
        return Ok(Some(value));
    }
    for (dot, _) in wanted.name.rmatch_indices('.') {
        let outer = &wanted.name[..dot];
        let inner = &wanted.name[dot + 1..];
        if let Some(object) = field(fields, Column { name: outer, ..wanted }, columns)?
            && let Ok(Members(fields)) = serde_json::from_str(object.get())
            && let Some(value) = reach(&fields, Column { name: inner, ..wanted }, columns)?
        {
            return Ok(Some(value));
        }
    }
    Ok(None)
}

#[cold]
fn ambiguous(name: &str, inner: &str, outer: &str) -> Error {
    let [own, enclosing] = [inner, outer].map(|prefix| quoted(&format!("{prefix}.{name}")));
    Error::new(
        format!("the field {} is both in an element of {} and around it", quoted(name), quoted(inner)),
        format!("write {own} for the element's, or {enclosing} for the other"),
    )
}
