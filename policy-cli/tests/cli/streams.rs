//! Pipes that close, stay open or never end.

use std::io::{self, BufRead, BufReader, Write};
use std::process::Stdio;

use crate::session::Session;

#[test]
fn a_closed_pipe_ends_it_quietly_and_never_turns_no_into_yes() {
    let session = Session::new();
    session.write("long.log", "push\npull\n".repeat(50_000) + "pull\n");
    for (arguments, code) in [
        ("show door.policy", 0),
        ("check --json door.policy access.policy", 0),
        ("completions bash", 0),
        ("diff door.policy access.policy", 1),
        ("run door.policy long.log --quiet", 1),
        ("run door.policy long.log", 2),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        let mut command = session.command(arguments);
        drop(reader);
        let output = command.stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(code), &[][..]), "{arguments}");
    }
}

#[test]
fn a_decision_comes_while_the_pipe_is_still_open() {
    let session = Session::new();
    let mut child = session.command("run door.policy").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut decisions = BufReader::new(child.stdout.take().unwrap()).lines();
    child.stdin.as_mut().unwrap().write_all(b"push\n").unwrap();
    assert_eq!(decisions.next().unwrap().unwrap(), "line 1: push: shut -> open, proposes creak");
    assert!(child.wait().unwrap().success());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = Session::new().command("lock door.policy").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(output.stderr.starts_with(b"error: cannot write the output"));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_grow_with_the_lines() {
    let session = Session::new();
    let mut command = session.command("run door.policy --format csv --key-column id --quiet");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let rows = ["push", "push", "pull", "unknown"].map(|event| format!("{},{event}\n", "k".repeat(100))).concat();
    stdin.write_all(b"id,event\n").unwrap();
    let mut peak_kib_after = |repeats: usize| -> u64 {
        stdin.write_all(rows.repeat(repeats).as_bytes()).unwrap();
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap().parse().unwrap()
    };
    let (early, late) = (peak_kib_after(1000), peak_kib_after(100_000));
    // The later rows are 40 MiB. The queue between the threads may fill meanwhile.
    assert!(late < early + (16 << 10), "{early} KiB, then {late} KiB");
    drop(stdin);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
