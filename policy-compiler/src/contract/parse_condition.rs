//! The grammar of conditions and values. Chains are loops, so only parentheses recurse.

use std::ops::Range;

use super::ast::{Condition, Form, Operand};
use super::cursor::Cursor;
use super::{Comparison, Value, token};
use crate::diagnostic::Diagnostic;

pub(super) fn condition(cursor: &mut Cursor<'_>) -> Result<Condition, Diagnostic> {
    let mut parts = Vec::new();
    loop {
        match conjunction(cursor)? {
            Condition::Any(mut grouped) => parts.append(&mut grouped),
            part => parts.push(part),
        }
        if !cursor.eat("OR") {
            return Ok(if parts.len() == 1 { parts.remove(0) } else { Condition::Any(parts) });
        }
    }
}

fn conjunction(cursor: &mut Cursor<'_>) -> Result<Condition, Diagnostic> {
    let mut parts = Vec::new();
    loop {
        match primary(cursor)? {
            Condition::All(mut grouped) => parts.append(&mut grouped),
            part => parts.push(part),
        }
        if !cursor.eat("AND") {
            return Ok(if parts.len() == 1 { parts.remove(0) } else { Condition::All(parts) });
        }
    }
}

fn primary(cursor: &mut Cursor<'_>) -> Result<Condition, Diagnostic> {
    if cursor.open("(")? {
        let inner = condition(cursor)?;
        cursor.close(")")?;
        return Ok(inner);
    }
    let left = value(cursor)?;
    if let Some(comparison) = comparison(cursor) {
        return Ok(Condition::Compare(left, comparison, value(cursor)?));
    }
    if matches!(left.form, Form::Word) && cursor.rest().starts_with('=') {
        cursor.expect("=")?;
        let sign = cursor.last.clone();
        value(cursor)?;
        return Ok(Condition::Assignment(sign));
    }
    Ok(Condition::Bare(left))
}

fn comparison(cursor: &mut Cursor<'_>) -> Option<Comparison> {
    use Comparison::{Eq, Ge, Gt, Le, Lt, Ne};
    let found = [Eq, Ne, Le, Ge, Lt, Gt].into_iter().find(|each| cursor.rest().starts_with(each.symbol()));
    cursor.take(found.map_or(0, |found| found.symbol().len()), "a comparison");
    found
}

fn value(cursor: &mut Cursor<'_>) -> Result<Operand, Diagnostic> {
    let start = cursor.at;
    let mut operand = term(cursor)?;
    // The scan lets a minus sign through only when a digit follows, so `a -1` arrives here.
    while cursor.rest().starts_with('-') && cursor.number()?.is_some() {
        operand = Operand { form: Form::Subtraction, range: cursor.since(start) };
    }
    Ok(operand)
}

fn term(cursor: &mut Cursor<'_>) -> Result<Operand, Diagnostic> {
    let start = cursor.at;
    if open_unoffered(cursor)? {
        let inner = value(cursor)?;
        cursor.close(")")?;
        return Ok(inner);
    }
    if let Some(value) = number_or_string(cursor)? {
        return Ok(Operand { form: Form::Literal(value), range: cursor.since(start) });
    }
    cursor.word("a value")?;
    if open_unoffered(cursor)? {
        arguments(cursor)?;
        return Ok(Operand { form: Form::Call, range: cursor.since(start) });
    }
    Ok(Operand { form: Form::Word, range: cursor.through_comment(start) })
}

/// Reads a `(` that a syntax error should not offer, since it would fix nothing.
fn open_unoffered(cursor: &mut Cursor<'_>) -> Result<bool, Diagnostic> {
    Ok(cursor.rest().starts_with('(') && cursor.open("(")?)
}

/// Reads from after a `(` through its `)`, and tells where the arguments are if there are any.
pub(super) fn arguments(cursor: &mut Cursor<'_>) -> Result<Option<Range<usize>>, Diagnostic> {
    let start = cursor.at;
    let mut range = None;
    if !cursor.rest().starts_with(')') {
        value(cursor)?;
        while cursor.eat(",") {
            value(cursor)?;
        }
        range = Some(cursor.since(start));
    }
    cursor.close(")")?;
    Ok(range)
}

pub(super) fn literal(cursor: &mut Cursor<'_>) -> Result<Value, Diagnostic> {
    if let Some(value) = number_or_string(cursor)? {
        return Ok(value);
    }
    let rest = cursor.rest();
    let value =
        boolean(&rest[..token::word(rest)]).ok_or_else(|| cursor.missing("a number, a string, true or false"))?;
    cursor.word("a value")?;
    Ok(value)
}

fn number_or_string(cursor: &mut Cursor<'_>) -> Result<Option<Value>, Diagnostic> {
    match cursor.string()? {
        Some(string) => Ok(Some(Value::String(string.into()))),
        None => cursor.number(),
    }
}

pub(super) fn boolean(word: &str) -> Option<Value> {
    match word {
        "true" => Some(Value::Bool(true)),
        "false" => Some(Value::Bool(false)),
        _ => None,
    }
}
