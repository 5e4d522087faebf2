//! The option `handlers`.

mod data;
mod interruptions;
mod kinds;
mod panics;
mod payloads;
mod saving;
mod start;
mod systems;
mod timers;

/// What the handlers were asked to do.
#[derive(Default)]
struct Log(Vec<String>);

impl Log {
    fn note(&mut self, line: impl Into<String>) {
        self.0.push(line.into());
    }

    /// All since the last look.
    fn take(&mut self) -> String {
        std::mem::take(&mut self.0).join(", ")
    }
}

/// Methods that only note their names.
macro_rules! noted {
    ($($method:ident)*) => {$(
        fn $method(&mut self) {
            self.note(stringify!($method));
        }
    )*};
}
use noted;
