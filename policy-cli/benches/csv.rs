//! Times `policy run --quiet` on 10 million keyed CSV rows, beside only reading them with `csv`.
//!
//! Both are whole processes that read the same cached file, taking turns, and the best time counts.
//! The command uses two threads, so the ratio means something only while two cores are idle.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use policy_compiler::{Chart, Options, Source, compile};

const ROWS: usize = 10_000_000;
const ROUNDS: usize = 5;
const MOST_RATIO: f64 = 2.0;
const POLICY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/policies/tcp.policy");

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["only-read", path] => only_read(path).map(|()| ExitCode::SUCCESS),
        // `cargo test --all-targets` runs this program too, unoptimized and without the flag.
        [.., "--bench"] => compare(),
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// The fastest way to use the crate: bytes, one reused record, and the command's buffer size.
fn only_read(path: &str) -> Result<()> {
    let mut reader = csv::ReaderBuilder::new().buffer_capacity(64 << 10).from_path(path)?;
    let (mut record, mut rows) = (csv::ByteRecord::new(), 0_usize);
    while reader.read_byte_record(&mut record)? {
        rows += 1;
    }
    println!("{rows} events");
    Ok(())
}

fn compare() -> Result<ExitCode> {
    let chart = compile(&Source::read(POLICY, File::open(POLICY)?)?, &Options::default())?.chart;
    let folder = tempfile::tempdir()?;
    let log = folder.path().join("log.csv");
    let mut is_met = true;
    println!("{:>9} {:>10} {:>9} {:>9} {:>6}", "keys", "timestamp", "csv", "policy", "ratio");
    for (keys, has_time) in [1_000, 100_000, 1_000_000].into_iter().flat_map(|keys| [(keys, true), (keys, false)]) {
        write_log(&log, &chart, keys, has_time)?;
        let (mut reading, mut replaying) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..ROUNDS {
            reading = reading.min(seconds(Command::new(std::env::current_exe()?).arg("only-read").arg(&log))?);
            let mut policy = Command::new(env!("CARGO_BIN_EXE_policy"));
            replaying = replaying.min(seconds(policy.args(["run", "--quiet", "--key-column=id", POLICY]).arg(&log))?);
        }
        let ratio = replaying / reading;
        println!("{keys:>9} {has_time:>10} {reading:>8.3}s {replaying:>8.3}s {ratio:>6.2}");
        is_met &= ratio <= MOST_RATIO;
    }
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Each row takes a random key along a random edge, so neither caches nor branch prediction are helped.
fn write_log(path: &Path, chart: &Chart, keys: usize, has_time: bool) -> Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    let mut random = fastrand::Rng::with_seed(1);
    let mut states = vec![chart.start(); keys];
    let edges: Vec<Vec<_>> = chart.states().map(|state| chart.edges(state).collect()).collect();
    writeln!(out, "{}id,event", if has_time { "time," } else { "" })?;
    for row in 0..ROWS {
        let key = random.usize(..keys);
        let &(event, edge) = random.choice(&edges[states[key].index()]).ok_or("a state has no way out")?;
        states[key] = edge.target;
        if has_time {
            write!(out, "2026-01-01T00:{:02}:{:02}Z,", row / 60 % 60, row % 60)?;
        }
        writeln!(out, "conn-{key},{}", chart.event_name(event))?;
    }
    Ok(out.into_inner()?.sync_all()?)
}

fn seconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let output = command.output()?;
    let elapsed = start.elapsed().as_secs_f64();
    assert!(output.status.success() && output.stdout.starts_with(format!("{ROWS} events").as_bytes()), "{output:?}");
    Ok(elapsed)
}
