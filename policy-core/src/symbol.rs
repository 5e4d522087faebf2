//! What the generated enums have in common.

use core::fmt::{self, Debug, Display, Write};
use core::hash::Hash;
use core::str::FromStr;

use crate::__private::{bit, get_or};

/// An enum that a macro generated: states, events, actions, rules or triggers.
///
/// `Display` and `FromStr` use the names as the policy spells them. The enums have `ALL`, `name`
/// and `from_name` of their own too, so only generic code needs this trait.
pub trait Symbol:
    Names + Copy + Ord + Hash + Debug + Display + FromStr<Err = UnknownName> + Send + Sync + 'static
{
    /// Every value, in order.
    const ALL: &'static [Self];

    /// The name as the policy spells it.
    #[inline]
    fn name(self) -> &'static str {
        get_or(Self::NAMES, self.index(), "")
    }

    /// The value of exactly that name. An event that only the program may send has none: see [`EventSymbol`].
    #[must_use]
    #[inline]
    fn from_name(name: &str) -> Option<Self> {
        Self::find(name).filter(|&value| comes_by_name(value))
    }

    /// The place in [`Symbol::ALL`]. An edit to the policy can change it, so do not store it.
    fn index(self) -> usize;
}

/// Whether a name from outside can stand for it.
#[inline]
pub(crate) fn comes_by_name<S: Symbol>(value: S) -> bool {
    !bit(S::HOSTS, value.index()) && !bit(S::TIMERS, value.index()) && !bit(S::FOLLOW_UPS, value.index())
}

/// The generated `Event`, for generic code. The enum has these as functions of its own.
///
/// Names come from outside, so `from_name`, `FromStr` and serde refuse the events that only the program may
/// send: those of the `host` line, those of timers, and follow-ups.
pub trait EventSymbol: Symbol {
    /// The event of exactly that name, whoever may send it. It is for names that the program itself has stored.
    #[must_use]
    #[inline]
    fn from_trusted_name(name: &str) -> Option<Self> {
        Self::find(name)
    }

    /// Whether the `host` line lists it.
    #[inline]
    fn is_host(self) -> bool {
        bit(Self::HOSTS, self.index())
    }

    /// Whether a timer sends it.
    #[inline]
    fn is_timer(self) -> bool {
        bit(Self::TIMERS, self.index())
    }

    /// Whether it is the outcome of a call, or offers an event that was deferred.
    #[inline]
    fn is_follow_up(self) -> bool {
        bit(Self::FOLLOW_UPS, self.index())
    }
}

/// A string is not the name of any value of a generated enum, or names an event that only the program may send.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error("unknown {what} name")]
pub struct UnknownName {
    pub(crate) what: &'static str,
}

/// An enum with no values: the rules of a policy that has none, or the triggers of [`NoContract`].
///
/// [`NoContract`]: crate::NoContract
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Nothing {}

impl Names for Nothing {
    const NAMES: &'static [&'static str] = &[];

    fn find(_: &str) -> Option<Self> {
        None
    }
}

impl Symbol for Nothing {
    const ALL: &'static [Self] = &[];

    fn index(self) -> usize {
        match self {}
    }
}

impl Display for Nothing {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

impl FromStr for Nothing {
    type Err = UnknownName;

    fn from_str(_: &str) -> Result<Self, UnknownName> {
        Err(UnknownName { what: "rule or trigger" })
    }
}

/// A name inside a message. It may come from outside, so it cannot start a line of a log or drive
/// a terminal.
pub(crate) struct Quoted<'a>(pub(crate) &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}'", Escaped(self.0))
    }
}

/// Such as ": refused by rule 'mail' (Ask first.) and rule 'quota'", or nothing. It takes the rules and their messages.
pub(crate) struct ByRules<I>(pub(crate) I, pub(crate) &'static [Option<&'static str>]);

impl<I: Iterator<Item: Symbol> + Clone> Display for ByRules<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, rule) in self.0.clone().enumerate() {
            write!(f, "{} rule {}", if at == 0 { ": refused by" } else { " and" }, Quoted(rule.name()))?;
            if let Some(Some(message)) = self.1.get(rule.index()) {
                write!(f, " ({})", Escaped(message))?;
            }
        }
        Ok(())
    }
}

pub(crate) struct Escaped<'a>(pub(crate) &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for c in self.0.chars() {
            if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
                c.escape_default().try_for_each(|c| f.write_char(c))?;
            } else {
                f.write_char(c)?;
            }
        }
        Ok(())
    }
}

/// An enum of this crate whose values have stable names for logs.
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($(#[$doc])* $variant,)*
        }

        impl $name {
            /// The name in lower case, which is also what `Display` and `Serialize` give.
            #[must_use]
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.name())
            }
        }

        $crate::__private::serialize_name!($name);
        $crate::__private::format_name!($name);
    };
}
pub(crate) use named_enum;

/// The names of a generated enum's values.
#[doc(hidden)]
pub trait Names: Sized {
    /// For each value.
    const NAMES: &'static [&'static str];
    /// For each event, one bit: whether the `host` line lists it.
    const HOSTS: &'static [u8] = &[];
    /// For each event, one bit: whether a timer sends it.
    const TIMERS: &'static [u8] = &[];
    /// For each event, one bit: whether it is an outcome or an offer.
    const FOLLOW_UPS: &'static [u8] = &[];

    /// The value of exactly that name, whoever may send it.
    fn find(name: &str) -> Option<Self>;
}
