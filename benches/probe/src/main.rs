//! Compiles the policy in a file, and prints its states, NFA states and cells, the fastest time in
//! milliseconds and the peak heap in kB. It is a program of its own so that it runs unoptimized, as
//! the macro does.

use std::time::{Duration, Instant};

use peak_alloc::PeakAlloc;
use policy_compiler::{Options, Source, compile};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const ROUNDS: usize = 9;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: probe FILE")?;
    let source = Source::new(&std::fs::read_to_string(path)?);
    let mut options = Options::default();
    options.max_dfa_states *= 10;
    options.max_nfa_states *= 10;

    let (mut fastest, mut sizes) = (Duration::MAX, String::new());
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let compiled = compile(&source, &options)?;
        std::hint::black_box(compiled.model.fingerprint());
        fastest = fastest.min(start.elapsed());
        let states = compiled.certificate.dfa_states;
        let events = compiled.model.events().len();
        sizes = format!("{states} {} {}", compiled.certificate.nfa_states, states * events);
    }
    println!("{sizes} {:.1} {}", fastest.as_secs_f64() * 1e3, HEAP.peak_usage() / 1000);
    Ok(())
}
