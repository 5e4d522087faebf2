//! The command on a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::session::Session;

/// What the terminal receives, when `typed` is typed at it.
fn on_terminal(mut command: Command, typed: &str) -> String {
    let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    fcntl_setfd(&master, FdFlags::CLOEXEC).unwrap();
    grantpt(&master).unwrap();
    unlockpt(&master).unwrap();
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let slave = rustix::fs::open(ptsname(&master, Vec::new()).unwrap(), flags, Mode::empty()).unwrap();
    let stream = || Stdio::from(slave.try_clone().unwrap());
    let mut master = File::from(master);
    master.write_all(typed.as_bytes()).unwrap();
    let mut child = command.stdin(stream()).stdout(stream()).stderr(stream()).spawn().unwrap();
    drop((command, slave));
    let mut screen = Vec::new();
    // Linux reports the other side's closing as an error, after all that it wrote.
    let _ = master.read_to_end(&mut screen);
    child.wait().unwrap();
    String::from_utf8(screen).unwrap().replace("\r\n", "\n")
}

fn without_colour(mut command: Command) -> Command {
    command.env("NO_COLOR", "1");
    command
}

#[test]
fn colour_is_for_terminals_and_not_under_no_color() {
    let mut session = Session::new();
    session.write("bad.policy", "test(");
    session.write("a.log", "pull");
    for arguments in
        ["check door.policy", "check bad.policy", "run door.policy a.log", "diff door.policy access.policy"]
    {
        assert!(on_terminal(session.command(arguments), "").contains("\x1b[1m"), "{arguments}");
        let piped = session.run(arguments);
        assert_eq!(on_terminal(without_colour(session.command(arguments)), ""), piped.stderr + &piped.stdout);
    }
    assert!(!session.transcript.contains('\x1b'));
}

#[test]
fn the_prompt_lists_the_allowed_events() {
    let session = Session::new();
    let screen = on_terminal(without_colour(session.command("run access.policy")), "submit\n\nsubmit\nreject\n\x04");
    // The echo of what was typed comes wherever the kernel puts it.
    for expected in [
        "s0 [submit]> ",
        "s2 [approve, reject]> ",
        "line 3: submit: refused in s2",
        "s4 [submit]> ",
        "3 events: 2 handled, 1 refused, 0 unknown",
    ] {
        assert!(screen.contains(expected), "{expected:?} is not in:\n{screen}");
    }
}

#[test]
fn only_a_long_file_shows_progress_and_only_on_a_terminal() {
    let mut session = Session::new();
    let pair = format!("push{0}\npull{0}\n", " ".repeat(507));
    session.write("long.log", pair.repeat(5 << 10));
    session.write("short.log", pair);
    assert!(on_terminal(session.command("run door.policy long.log -q"), "").contains(" of 5.00 MiB"));
    assert!(!on_terminal(session.command("run door.policy short.log -q"), "").contains(" left"));
    assert_eq!(session.run("run door.policy long.log -q").stderr, "");
}

#[test]
fn users_text_cannot_drive_the_terminal() {
    let session = Session::new();
    let odd = "é\x1b]0;x\x07\u{9b}2J\u{202e}\x7f";
    let name = r#""é\u001b]0;x\u0007\u009b2J\u202e\u007f""#;
    session.write("odd.policy", format!("test({name}) ; act({name})\nassert act({name}) requires test({name})"));
    session.write(odd, odd);
    session.write("odd.csv", format!("id,event,{odd}\n{odd},{odd},\n{odd},x{odd},\n"));
    session.write("odd.json", format!("{{{name}: 1, {name}: 2}}"));
    session.write("odd.contract", "CONTRACT A { TRIGGER { go } PROHIBITION { FORBID go [SOURCE:é\u{202e}] } }");
    session.write("none.json", "{}");
    for arguments in [
        "check odd.policy",
        "check odd.policy --json",
        "show odd.policy",
        "graph odd.policy",
        "graph odd.policy --format dot",
        "diff odd.policy door.policy",
        "run odd.policy odd.csv --key-column id",
        "run odd.policy odd.csv --key-column id --json",
        "run odd.policy odd.csv --key-column absent",
        "eval odd.contract --action go --facts odd.json",
        "eval odd.contract --action go --facts none.json",
        &format!("check '{odd}'"),
        &format!("show door.policy '{odd}'"),
    ] {
        let screen = on_terminal(without_colour(session.command(arguments)), "");
        assert!(screen.contains('é') || screen.contains("\\u00e9"), "{arguments}: {screen:?}");
        assert!(!screen.contains(|c: char| c == '\u{202e}' || c.is_control() && c != '\n'), "{arguments}: {screen:?}");
    }
}
