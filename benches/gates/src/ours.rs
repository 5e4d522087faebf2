//! The generated gates.

macro_rules! subject {
    ($call:expr) => {
        use crate::stream::{Measured, Peer, Request, Stream, Tool, rounds};

        struct Ours<'a> {
            gate: Gate<Vec<Slot>>,
            calls: Vec<Call<'a>>,
        }

        impl Peer for Ours<'_> {
            fn decide(&mut self, call: usize, now: std::time::Duration) -> bool {
                self.gate.step(&self.calls[call], now).is_ok()
            }
        }

        #[allow(clippy::too_many_lines)]
        pub fn prepare(stream: &Stream) -> Box<dyn Measured + '_> {
            let call: for<'a> fn(usize, Tool, &'a str, u32) -> Call<'a> = $call;
            let calls = stream
                .requests
                .iter()
                .map(|Request { family, tool, order, cents }| call(*family, *tool, order, *cents));
            let gate = Gate::new(vec![Slot::EMPTY; stream.orders]);
            rounds(Ours { gate, calls: calls.collect() }, stream)
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/gates.rs"));
