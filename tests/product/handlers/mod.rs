//! The option `handlers`.

mod beats;
mod calls;
mod context;
mod data;
mod deferring;
mod drivers;
mod interruptions;
mod kinds;
mod latency;
mod moves;
mod panics;
mod payloads;
mod saving;
mod slots;
mod start;
mod systems;
mod timers;
mod types;

use std::pin::pin;
use std::task::{Context, Poll, Waker};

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

/// Polls once and drops. That it takes the future shows that it is `Send`.
fn once<T>(future: impl Future<Output = T> + Send) -> Option<T> {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    }
}
