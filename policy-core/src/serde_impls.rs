//! The `serde` feature.

use core::fmt::{self, Display};

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Unexpected, Visitor};
use serde::ser::{Serialize, SerializeMap, SerializeSeq, SerializeStruct, Serializer};

use crate::__private::{Backend, ParamValue};
use crate::composite::{self, Actions, Composite};
use crate::fingerprint::Hex;
use crate::symbol::Quoted;
use crate::{
    Certificate, Contract, Decision, Definition, EventSymbol, Fingerprint, Machine, Outcome, RestoreError,
    SNAPSHOT_LEN, Saveable, Symbol, Trusted, Violation,
};

/// Serializes a struct whose fields are these expressions. One with `=> condition` is there only if that holds.
macro_rules! record {
    ($serializer:expr, $name:literal { $($field:ident: $value:expr $(=> $condition:expr)?,)* }) => {{
        let count = [$(true $(&& $condition)?),*].into_iter().filter(|&is_there| is_there).count();
        let mut record = $serializer.serialize_struct($name, count)?;
        $(if true $(&& $condition)? { record.serialize_field(stringify!($field), &$value)?; })*
        record.end()
    }};
}

struct Text<T>(T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// Counts first, because formats such as postcard need a sequence's length ahead.
struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.0.clone().count()))?;
        self.0.clone().try_for_each(|item| list.serialize_element(&item))?;
        list.end()
    }
}

impl<P: Definition> Serialize for Decision<'_, P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        record!(serializer, "Decision" {
            event: self.event.name(),
            status: self.status,
            verdict: self.verdict,
            action: self.action.map(Symbol::name),
            before: self.before.name(),
            after: self.after.name(),
            reason: Text(self.reason),
            rules: List(self.rules().map(Symbol::name)),
            violations: List(self.violations()),
            logs: List(self.logs()),
            certificate: self.certificate,
            fingerprint: self.fingerprint,
        })
    }
}

impl<P: Composite, Access> Serialize for composite::Decision<'_, P, Access> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let params = Params::<P>(self.after.place);
        record!(serializer, "Decision" {
            event: self.event.name(),
            status: self.status,
            verdict: self.verdict,
            actions: self.actions,
            before: Text(&self.before),
            after: Text(&self.after),
            active: List(P::Backend::names(self.after.place)),
            reason: Text(self.reason),
            rules: List(self.rules().map(Symbol::name)),
            violations: List(self.violations()),
            logs: List(self.logs()),
            certificate: self.certificate,
            fingerprint: self.fingerprint,
            guards: Answers(self.guards()) => !P::Guard::ALL.is_empty(),
            params: params => params.iter().next().is_some(),
        })
    }
}

/// A map from the names of guards.
struct Answers<I>(I);

impl<Guard: Symbol, I: Iterator<Item = (Guard, bool)> + Clone> Serialize for Answers<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.clone().count()))?;
        self.0.clone().try_for_each(|(guard, holds)| map.serialize_entry(guard.name(), &holds))?;
        map.end()
    }
}

/// A map from the names of parameters.
struct Params<P: Composite>(P::Place);

impl<P: Composite> Params<P> {
    fn iter(&self) -> impl Iterator<Item = (&'static str, ParamValue)> {
        (0..usize::MAX).map_while(|index| P::Backend::param(&self.0, index))
    }
}

impl<P: Composite> Serialize for Params<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.iter().count()))?;
        self.iter().try_for_each(|(name, value)| match value {
            ParamValue::Flag(flag) => map.serialize_entry(name, &flag),
            ParamValue::Number(number) => map.serialize_entry(name, &number),
            ParamValue::Word(word) => map.serialize_entry(name, word),
        })?;
        map.end()
    }
}

/// A list of names.
impl<P: Composite> Serialize for Actions<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        List(self.map(Symbol::name)).serialize(serializer)
    }
}

impl Serialize for Certificate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        record!(serializer, "Certificate" {
            star_height: self.star_height,
            nfa_states: self.nfa_states,
            dfa_states: self.dfa_states,
            max_star_height: self.max_star_height,
            max_nfa_states: self.max_nfa_states,
            max_dfa_states: self.max_dfa_states,
            progress: self.progress,
            assertions: self.assertions,
        })
    }
}

impl<C: Contract> Serialize for Outcome<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        record!(serializer, "Outcome" {
            permitted: self.permitted(),
            violations: List(self.violations()),
            logs: List(self.logs()),
        })
    }
}

impl Serialize for Violation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        record!(serializer, "Violation" {
            contract: self.contract,
            clause: self.clause,
            source: self.source,
            mode: self.mode,
        })
    }
}

impl Serialize for Fingerprint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The snapshot: 32 hex digits in a format for people, such as JSON, and 16 bytes in any other.
impl<P: Definition, Gate, Access: Saveable> Serialize for Machine<P, Gate, Access> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_snapshot(&self.save(), serializer)
    }
}

/// The snapshot, as for a flat policy.
impl<P: Composite, Access: Saveable> Serialize for composite::Machine<P, P::Gate, P::Ask, Access> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_snapshot(self.save().as_ref(), serializer)
    }
}

fn serialize_snapshot<S: Serializer>(snapshot: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() {
        serializer.collect_str(&Hex(snapshot))
    } else {
        serializer.serialize_bytes(snapshot)
    }
}

/// Goes through [`Machine::restore`], migrations included.
impl<'de, P: Definition, Gate> Deserialize<'de> for Machine<P, Gate> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SnapshotVisitor { restore: Self::restore, buffer: &mut [0; SNAPSHOT_LEN], is_exact: true }.read(deserializer)
    }
}

/// Goes through [`composite::Machine::restore`], migrations included.
impl<'de, P: Composite> Deserialize<'de> for composite::Machine<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        P::Backend::with_buffer(|buffer| {
            SnapshotVisitor { restore: Self::restore, buffer, is_exact: P::Rule::ALL.is_empty() }.read(deserializer)
        })
    }
}

struct SnapshotVisitor<'a, M> {
    restore: fn(&[u8]) -> Result<M, RestoreError>,
    buffer: &'a mut [u8],
    /// Whether every snapshot fills the buffer. A system's versions differ in length.
    is_exact: bool,
}

impl<M> SnapshotVisitor<'_, M> {
    fn read<'de, D: Deserializer<'de>>(self, deserializer: D) -> Result<M, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_str(self)
        } else {
            deserializer.deserialize_bytes(self)
        }
    }
}

impl<'de, M> Visitor<'de> for SnapshotVisitor<'_, M> {
    type Value = M;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_exact {
            "a snapshot of 16 bytes or 32 hex digits"
        } else {
            "a snapshot of this system, as bytes or hex digits"
        })
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        (self.restore)(bytes).map_err(E::custom)
    }

    fn visit_str<E: de::Error>(self, hex: &str) -> Result<Self::Value, E> {
        let (pairs, odd) = hex.as_bytes().as_chunks::<2>();
        let fits = pairs.len() == self.buffer.len() || (pairs.len() < self.buffer.len() && !self.is_exact);
        if !fits || !odd.is_empty() || !hex.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(E::invalid_value(Unexpected::Str(hex), &self));
        }
        for (byte, pair) in self.buffer.iter_mut().zip(pairs) {
            *byte = str::from_utf8(pair).ok().and_then(|pair| u8::from_str_radix(pair, 16).ok()).unwrap_or(0);
        }
        (self.restore)(self.buffer.get(..pairs.len()).unwrap_or_default()).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Self::Value, A::Error> {
        let mut found = 0_usize;
        while let Some(byte) = sequence.next_element()? {
            if let Some(slot) = self.buffer.get_mut(found) {
                *slot = byte;
            }
            found = found.saturating_add(1);
        }
        match self.buffer.get(..found) {
            Some(bytes) => (self.restore)(bytes).map_err(de::Error::custom),
            None if self.is_exact => Err(de::Error::custom(RestoreError::WrongLength { found })),
            None => Err(de::Error::invalid_length(found, &self)),
        }
    }
}

/// The event's name.
impl<E: EventSymbol> Serialize for Trusted<E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.name())
    }
}

/// The name of any event.
impl<'de, E: EventSymbol> Deserialize<'de> for Trusted<E> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(NameVisitor(E::from_trusted_name)).map(Self)
    }
}

/// Reads a generated enum from its name.
///
/// # Errors
/// If `from_name` finds no value.
pub fn deserialize_symbol<'de, T: Symbol, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    deserializer.deserialize_str(NameVisitor(T::from_name))
}

struct NameVisitor<T>(fn(&str) -> Option<T>);

impl<T: Symbol> Visitor<'_> for NameVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name from the policy")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<T, E> {
        self.0(name).ok_or_else(|| {
            if T::ALL.iter().any(|value| value.name() == name) {
                let advice = "read the program's own events as `policy_core::Trusted<Event>`";
                E::custom(format_args!("only the program may send event {}: {advice}", Quoted(name)))
            } else {
                E::invalid_value(Unexpected::Str(name), &self)
            }
        })
    }
}
