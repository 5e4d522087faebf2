//! Numbers: how they are read and spelled, and the one key whose kind depends on the version.

use policy_compiler::Diagnostic;
use policy_compiler::prml::implicit::{is_digits, without_sign};
use policy_compiler::text::quoted;

use super::refusal::refusal;
use super::{Map, Value};

/// The root key whose kind of number `version` decides.
pub(crate) const THRESHOLD: &str = "threshold";
/// 2^53. From here on, a float cannot tell neighbouring integers apart.
const EXACT_INTEGERS: f64 = 9_007_199_254_740_992.0;

pub(crate) fn is_json_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    is_digits(whole)
        && (whole == "0" || !whole.starts_with('0'))
        && is_digits(fraction)
        && is_digits(without_sign(exponent))
}

/// The value of a number in JSON's spelling. A point or an exponent makes it a float.
pub(crate) fn read_number(text: &str) -> Result<Value, Diagnostic> {
    match text {
        "-0" => Ok(Value::Integer("0".to_owned())),
        _ if is_digits(without_sign(text)) => Ok(Value::Integer(text.to_owned())),
        _ => read_float(text).map(Value::Float),
    }
}

fn read_float(text: &str) -> Result<f64, Diagnostic> {
    text.parse().ok().filter(|float: &f64| float.is_finite()).ok_or_else(|| non_finite(text))
}

pub(crate) fn non_finite(text: &str) -> Diagnostic {
    refusal(
        format!("{} is not a finite 64-bit float", quoted(text)),
        "write a number between -1.79e308 and 1.79e308, or quote it to make it a string",
    )
}

/// Gives a numeric `threshold` the kind that the manifest's version demands.
pub(crate) fn settle_threshold(root: &mut Map) -> Result<(), Diagnostic> {
    let prefers_integer = match root.get("version") {
        Some(Value::String(version)) if version == "prml/0.1" => false,
        Some(Value::String(version)) if version == "prml/0.2" => true,
        _ => return Ok(()),
    };
    let Some(threshold) = root.get_mut(THRESHOLD) else { return Ok(()) };
    let float = match threshold {
        Value::Integer(digits) => read_float(digits)?,
        Value::Float(float) => *float,
        _ => return Ok(()),
    };
    *threshold = if prefers_integer && float.fract() == 0.0 && float.abs() < EXACT_INTEGERS {
        read_number(&format!("{float:.0}"))?
    } else {
        Value::Float(float)
    };
    Ok(())
}

/// A finite float as canonical text spells it.
pub(super) fn render_float(float: f64) -> String {
    let sign = if float.is_sign_negative() { "-" } else { "" };
    let (digits, exponent) = shortest_digits(float.abs());
    let places = usize::from(exponent.unsigned_abs());
    let with_point_after = |whole: usize| match digits.split_at_checked(whole) {
        Some((whole, fraction)) if !fraction.is_empty() => format!("{sign}{whole}.{fraction}"),
        _ => format!("{sign}{digits:0<whole$}.0"),
    };
    match exponent {
        -4..=-1 => format!("{sign}0.{}{digits}", "0".repeat(places - 1)),
        0..=15 => with_point_after(places + 1),
        _ => format!("{}e{exponent:+03}", with_point_after(1)),
    }
}

/// The fewest digits that read back as `magnitude`, and the power of ten of the first.
fn shortest_digits(magnitude: f64) -> (String, i16) {
    let split = |text: &str| {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        (mantissa.replace('.', ""), exponent.parse().unwrap_or(0))
    };
    let shortest = split(&format!("{magnitude:e}"));
    // `{:e}` breaks a tie upwards, but a fixed precision breaks it to even, as the format demands.
    let even = format!("{magnitude:.*e}", shortest.0.len() - 1);
    if even.parse() == Ok(magnitude) { split(&even) } else { shortest }
}
