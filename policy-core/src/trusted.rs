//! Events from a source that only the program writes.

use core::fmt;
use core::str::FromStr;

use crate::{EventSymbol, UnknownName};

/// An event from the program's own log or queue. It parses and deserializes from the name of any event, where
/// a plain `Event` refuses those of the `host` line and of timers.
///
/// ```
/// use policy_core::Trusted;
///
/// policy_core::policy!("host approve  test(approve) ; test(pay)");
///
/// assert!("approve".parse::<Event>().is_err());
/// assert_eq!("approve".parse(), Ok(Trusted(Event::Approve)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Trusted<E>(pub E);

impl<E: EventSymbol> FromStr for Trusted<E> {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        E::from_trusted_name(name).map(Self).ok_or(UnknownName { what: "event" })
    }
}

impl<E: EventSymbol> fmt::Display for Trusted<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name())
    }
}
