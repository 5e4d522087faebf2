//! The `defmt` feature.

use defmt::{Format, Formatter, write};

use crate::__private::Backend;
use crate::composite::{self, Composite};
use crate::gate;
use crate::{Blocked, Decision, Definition, Fingerprint, Machine, Refusal, Symbol, Unhandled, UnknownName, Violation};

impl<P: Definition, Gate, Access> Format for Machine<P, Gate, Access> {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "Machine({=str})", self.state().name());
    }
}

impl<P: Definition> Format for Unhandled<P> {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "event '{=str}' is not handled in state '{=str}'", self.event.name(), self.state.name());
    }
}

impl<P: Definition> Format for Blocked<P> {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "action '{=str}' is blocked in state '{=str}'", self.action.name(), self.state.name());
        for violation in self.outcome.violations() {
            write!(f, "; {}", violation);
        }
    }
}

impl<P: Definition> Format for Refusal<P> {
    fn format(&self, f: Formatter<'_>) {
        match self {
            Self::Unhandled(unhandled) => unhandled.format(f),
            Self::Blocked(blocked) => blocked.format(f),
        }
    }
}

impl<P: Definition> Format for Decision<'_, P> {
    fn format(&self, f: Formatter<'_>) {
        let before = self.before.name();
        let after = self.after.name();
        let action = self.action.map(Symbol::name);
        write!(f, "{=str}: {}, {=str} -> {=str}, action {}", self.event.name(), self.status, before, after, action);
    }
}

impl<P: gate::Definition> Format for gate::Refusal<P> {
    fn format(&self, f: Formatter<'_>) {
        match self {
            Self::Rule { rule, key, retry_after } => {
                write!(f, "refused by rule '{=str}', key {}, retry after {}", rule.name(), key, retry_after);
            }
            Self::Full => write!(f, "the gate is full"),
            Self::Argument(argument) => argument.format(f),
            Self::Stray(event) => write!(f, "no rule mentions '{=str}'", event.name()),
        }
    }
}

impl Format for gate::BadArgument {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "argument '{=str}': {}", self.name(), self.problem());
    }
}

impl<P: gate::Definition> Format for gate::Key<P> {
    fn format(&self, f: Formatter<'_>) {
        for (at, (name, value)) in self.values().enumerate() {
            write!(f, "{=str}{=str} = {}", if at == 0 { "" } else { ", " }, name, value);
        }
    }
}

/// Names with commas between them.
struct Names<I>(I);

impl<I: Iterator<Item = &'static str> + Clone> Format for Names<I> {
    fn format(&self, f: Formatter<'_>) {
        for (at, name) in self.0.clone().enumerate() {
            write!(f, "{=str}{=str}", if at == 0 { "" } else { ", " }, name);
        }
    }
}

impl<P: Composite, Access> Format for composite::Machine<P, P::Gate, P::Ask, Access> {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "Machine({})", Names(P::Backend::names(self.place)));
    }
}

impl<P: Composite> Format for composite::Actions<P> {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "[{}]", Names(self.map(Symbol::name)));
    }
}

impl<P: Composite> Format for composite::Unhandled<P> {
    fn format(&self, f: Formatter<'_>) {
        write!(
            f,
            "event '{=str}' is not handled: {}",
            self.event.name(),
            Names(P::Backend::refusing_states(self.cause).chain(self.rules().map(Symbol::name)))
        );
    }
}

impl<P: Composite> Format for composite::Blocked<P> {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "action '{=str}' is blocked", self.action.name());
        for violation in self.outcome.violations() {
            write!(f, "; {}", violation);
        }
    }
}

impl<P: Composite> Format for composite::BlockedStart<P> {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "action '{=str}' of the start is blocked", self.action.name());
        for violation in self.outcome.violations() {
            write!(f, "; {}", violation);
        }
    }
}

impl<P: Composite> Format for composite::Refusal<P> {
    fn format(&self, f: Formatter<'_>) {
        match self {
            Self::Unhandled(unhandled) => unhandled.format(f),
            Self::Blocked(blocked) => blocked.format(f),
        }
    }
}

impl<P: Composite, Access> Format for composite::Decision<'_, P, Access> {
    fn format(&self, f: Formatter<'_>) {
        write!(
            f,
            "{=str}: {}, {} -> {}, actions {}",
            self.event.name(),
            self.status,
            self.before,
            self.after,
            self.actions
        );
    }
}

impl<P: Composite> Format for composite::Timer<P> {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "{=str} after {}", self.event.name(), self.duration);
    }
}

impl<Name: Symbol> Format for composite::Delay<Name> {
    fn format(&self, f: Formatter<'_>) {
        match *self {
            Self::Fixed(duration) => write!(f, "{=u64}.{=u32:06}s", duration.as_secs(), duration.subsec_micros()),
            Self::Named(name) => format_str(f, name.name()),
        }
    }
}

impl Format for Violation {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "contract {=str} ({}): {=str}", self.contract, self.mode, self.clause);
    }
}

impl Format for UnknownName {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "unknown {=str} name", self.what);
    }
}

impl Format for Fingerprint {
    fn format(&self, f: Formatter<'_>) {
        for byte in self.as_bytes() {
            write!(f, "{=u8:02x}", byte);
        }
    }
}

/// Formats a generated enum. defmt's macros need `defmt` in scope, and here it is.
pub fn format_str(f: Formatter<'_>, name: &str) {
    write!(f, "{=str}", name);
}

/// Formats one field of the generated `Vars`.
pub fn format_field(f: Formatter<'_>, name: &str, value: &impl Format) {
    write!(f, " {=str}={}", name, value);
}
