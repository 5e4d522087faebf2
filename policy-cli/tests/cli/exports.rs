//! Logs as other programs export them: other shapes, out of order, or damaged.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::session::{Ran, Session};

const MIB: usize = 1 << 20;
const CSV: &str = "id,event\nA,push\nB,pull\nA,pull\n";
const JSONL: &str =
    "{\"id\":\"A\",\"event\":\"push\"}\n{\"id\":\"B\",\"event\":\"pull\"}\n{\"id\":\"A\",\"event\":\"pull\"}\n";
const XES: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<log xmlns="http://www.xes-standard.org/"><string key="concept:name" value="doors"/>
<global scope="event"><string key="concept:name" value="none"/></global>
<trace><string key="concept:name" value="A&amp;B"/><string key="site" value="north"/>
<event><string key="concept:name" value="pull"><string key="concept:name" value="nested"/></string>
  <date key="time:timestamp" value="2031-03-01T10:00:00.000+01:00"/></event>
<event><date key="time:timestamp" value="2031-03-01T08:00:00Z"/><string key="concept:name" value="p&#117;sh"/></event>
</trace>
</log>
"#;

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn run(name: &str, bytes: impl AsRef<[u8]>, flags: &str) -> Ran {
    let mut session = Session::new();
    session.write(name, bytes);
    session.run(&format!("run door.policy {name} --json {flags}"))
}

/// Each decision as `line key event`, with commas between them.
#[track_caller]
fn rows(ran: &Ran) -> String {
    assert!(ran.code < 2 && ran.stderr.is_empty(), "{ran:?}");
    let lines = ran.json_lines();
    let row = |it: &serde_json::Value| {
        format!("{} {} {}", it["line"], it["key"].as_str().unwrap_or("-"), it["event"].as_str().unwrap())
    };
    lines[..lines.len() - 1].iter().map(row).collect::<Vec<_>>().join(", ")
}

fn usual_rows([first, second, third]: [usize; 3]) -> String {
    format!("{first} A push, {second} B pull, {third} A pull")
}

#[track_caller]
fn assert_stops(ran: &Ran, cause: &str) {
    assert!(ran.code == 2 && ran.stderr.contains(cause) && !ran.stdout.contains("summary"), "{cause}: {ran:?}");
}

fn skipped_lines(ran: &Ran) -> Vec<u64> {
    let skipped = ran.json_lines().pop().unwrap()["summary"]["skipped"].take();
    let lines: Vec<u64> = skipped["first"].as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap()).collect();
    assert_eq!(skipped["rows"], lines.len());
    lines
}

#[test]
fn the_header_and_its_delimiter_need_no_flag() {
    for (above, delimiter) in [
        ("", ";"),
        ("", "\t"),
        ("sep=;\n", ";"),
        ("\"sep=|\"\r\n", "|"),
        ("Doors in March,,\n# id,event\n\n", ","),
        ("\nThe 5\" doors\n\"open quote\nExported;today\n", ";"),
    ] {
        let (log, first) = (above.to_owned() + &CSV.replace(',', delimiter), above.lines().count() + 2);
        for name in ["a.csv", "a.tsv"] {
            assert_eq!(rows(&run(name, &log, "--key-column id")), usual_rows([first, first + 1, first + 2]), "{log}");
        }
    }
}

#[test]
fn a_header_is_not_guessed() {
    assert_eq!(rows(&run("a.csv", "event,a;event\npush,1;pull\n", "")), "2 - push");
    assert_stops(&run("a.csv", "id,kind\n1,event\n2,push\n", ""), "line 1: there is no column 'event'");
    assert_stops(&run("a.csv", "id;event\n1;push\n", "--delimiter ,"), "pass `--delimiter ';'`");
    assert_stops(&run("a.csv", "Doors\nid;event\n1;push\n", "--key-column di"), "line 2: there is no column 'di'");
    assert_eq!(rows(&run("a.csv", "title\n".repeat(99) + CSV, "--key-column id")), usual_rows([101, 102, 103]));
    assert_stops(&run("a.csv", "title\n".repeat(100) + CSV, ""), "there is no column 'event'");
}

#[test]
fn columns_are_joined_and_dots_reach_into_objects() {
    let flags = "--key-column site --key-column id --event-column task --event-column phase";
    assert_eq!(rows(&run("a.csv", "phase,id,task,site\nend,7,pay,N\n", flags)), "2 N+7 pay+end");
    assert_stops(&run("a.csv", "phase,id,task,site\n,7,pay,N\n", flags), "line 2: the column 'phase' is empty");
    let log = r#"{"span": {"http.id": 1}, "fields": {"event": "push"}}
        {"span.http": {"id": 2}, "fields": {"event": "push"}, "fields.event": "pull"}"#;
    assert_eq!(
        rows(&run("a.jsonl", log, "--key-column span.http.id --event-column fields.event")),
        "1 1 push, 2 2 pull"
    );
    assert_stops(&run("a.jsonl", log, ""), "found 'span.http.id', 'fields.event'");
}

#[test]
fn an_array_is_read_like_lines() {
    let objects: Vec<String> = JSONL.lines().map(|it| it.replace('}', r#","x":[{"y":"]}\"\\"}]}"#)).collect();
    assert_eq!(rows(&run("a.json", format!("[{}]", objects.join(",")), "--key-column id")), usual_rows([1; 3]));
    let indented = format!("\n[\n{}\n]\n[]", objects.join(",\n").replace(",\"event", ",\n\"event"));
    assert_eq!(rows(&run("a.json", indented, "--key-column id")), usual_rows([3, 5, 7]));
}

#[test]
fn the_limit_is_on_a_row_and_not_on_the_line_that_holds_them_all() {
    let object = |length: usize| format!(r#"{{"event":"push"{}}}"#, " ".repeat(length - 16));
    let event = |length: usize| {
        format!(r#"<event><string key="concept:name" value="push"/>{}</event>"#, " ".repeat(length - 56))
    };
    for length in [MIB, MIB + 1] {
        let array = format!("[{},{}]", object(MIB), object(length));
        let xes = format!("<log><trace>{}{}</trace></log>", event(MIB), event(length));
        let lines = format!("{}\n{}", object(MIB), object(length));
        for ran in [run("a.json", array, ""), run("a.xes", xes, ""), run("a.jsonl.gz", gzip(lines), "")] {
            if length == MIB {
                assert_eq!(rows(&ran).matches("push").count(), 2);
            } else {
                assert_stops(&ran, "longer than 1 MiB");
            }
        }
    }
}

#[test]
fn gzip_is_unpacked_whatever_its_name() {
    let members = [gzip(&CSV[..12]), gzip(&CSV[12..])].concat();
    for name in ["a.csv.gz", "a.CSV.2.GZ", "a.csv"] {
        assert_eq!(rows(&run(name, &members, "--key-column id")), usual_rows([2, 3, 4]));
    }
    assert_eq!(rows(&Session::new().pipe(gzip("push\n"), "run door.policy --json")), "1 - push");
    assert_eq!(rows(&run("a.csv.2", "push\n", "")), "1 - push");

    let (mut packed, flags) = (gzip(CSV), "--key-column id --skip-bad-rows");
    let end = packed.len() - 8;
    assert_stops(&run("a.csv.gz", &packed[..end], ""), "line 5: the gzip data is torn");
    assert_eq!(skipped_lines(&run("a.csv.gz", &packed[..end], flags)), [5]);
    packed[end] ^= 1;
    assert_stops(&run("a.csv.gz", packed, flags), "the gzip data is damaged");
}

#[test]
fn keys_go_on_from_one_file_to_the_next() {
    let mut session = Session::new();
    session.write("a.csv.1", "event;id\npush;A");
    session.write("empty.csv", "");
    session.write("b.jsonl", r#"{"id":"A","event":"pull"}"#);
    let ran = session.run("run door.policy a.csv.1 empty.csv b.jsonl --key-column id");
    assert!(
        ran.stdout.contains("a.csv.1: line 2: 'A': push") && ran.stdout.contains("b.jsonl: line 1: 'A': pull: open")
    );
    assert_eq!(session.run("run door.policy a.csv.1 b.jsonl --json").json_lines()[1]["file"], "b.jsonl");
    let missing = session.run("run door.policy b.jsonl c.jsonl");
    assert_stops(&missing, "c.jsonl: cannot read it");
    assert_eq!(missing.stdout, "");
    session.write("c.csv", b"event\ncaf\xe9\n");
    assert_stops(&session.run("run door.policy c.csv b.jsonl"), "error: c.csv: line 2: this is not UTF-8");
}

#[test]
fn a_trace_is_a_key() {
    assert_eq!(rows(&run("a.xes", XES, "--file-order")), "5 A&B pull, 7 A&B push");
    assert_eq!(rows(&run("a.xes.gz", gzip(XES), "--time-column time:timestamp")), "7 A&B push, 5 A&B pull");
    let flags = "--key-column site --key-column case:concept:name --file-order";
    assert_eq!(rows(&run("a.xes", XES, flags)), "5 north+A&B pull, 7 north+A&B push");
    let trace =
        |name: &str| format!(r#"<trace>{name}<event><string key="concept:name" value="push"/></event></trace>"#);
    let named = trace(r#"<string key="concept:name" value="A"/>"#);
    assert_eq!(
        rows(&run("a.xes", format!("<log>{named}{}{named}</log>", trace("")), "")),
        "1 A push, 1 #2 push, 1 A#3 push"
    );
}

#[test]
fn doubtful_xes_is_refused() {
    for (log, cause) in [
        (XES.replace("<log ", "<!DOCTYPE log [<!ENTITY e \"push\">]><log "), "line 2: the file has a DTD"),
        (XES.replace("p&#117;sh", "&e;"), "line 7: invalid XML"),
        (XES.replace("</trace>", ""), "line 9: invalid XML"),
        (XES.replace("</log>\n", ""), "line 8: the XML is torn"),
        (XES[..XES.find("p&#").unwrap()].to_owned(), "line 7: the XML is torn"),
        (
            XES.replace(r#"concept:name" value="pull"#, r#"x" value="pull"#),
            "line 5: there is no attribute 'concept:name'",
        ),
        (format!("{XES}2 events\n"), "line 10: this is outside <log>"),
        (format!("<log>{}", "<list>".repeat(64)), "nest more than 64 deep"),
        ("<html/>".to_owned(), "the document is 'html'"),
    ] {
        assert_stops(&run("a.xes", log, "--file-order"), cause);
    }
}

/// The rows' numbers from 0, in the order of these times.
fn by_time(times: &[&str], flags: &str) -> Ran {
    let rows = times.iter().enumerate().map(|(index, time)| format!("{index},\"{time}\"\n"));
    run("a.csv", rows.fold("event,t\n".to_owned(), |log, row| log + &row), &format!("--time-column t {flags}"))
}

#[test]
fn rows_are_ordered_by_instant() {
    for (times, format) in [
        (["2031-03-01 05:00:00-05:00", "2031-03-01t09:30:00z", "2031-03-01T10:00:00+01:00"], ""),
        (["2031-03-01T09:00:00.000000002Z", "2031-03-01T09:00:00.000000001Z", "1931-03-01T09:00:00Z"], ""),
        (["2031-03-01 10:00:00,5", "2031-03-01 10:00", "2031-03-01"], ""),
        (["1930122000000000002", "1930122000000000001", "1930121999.5"], ""),
        (["1930122001", "2031-03-01T09:00:00.5Z", "1930122000250"], ""),
        (["1000000000000", "999999999999", "-0.5"], ""),
        (["2031-03-01 10:00:00.123 UTC", "2031-03-01 10:30:00.1234567 +01:00", "2031-03-01 01:00:00 -0800"], ""),
        (["2031-03-01 10:00:00 +0000 UTC", "2031-03-01 10:30:00+01", "2031-03-01 09:00:00 UTC"], ""),
        (["2031/03/01 10:00:00", "2031-03-01 09:00", "2031/03/01"], ""),
        (["01/03/2031 09:00", "02/02/2031 10:00", "02/02/2031 09:00"], "%d/%m/%Y %H:%M"),
        (
            ["1/Mar/2031:01:00 PM +0000", "1/Mar/2031:11:00 AM +0000", "1/Mar/2031:02:00 PM +0500"],
            "%d/%b/%Y:%I:%M %p %z",
        ),
        (["02.01.2032", "03.01.2031", "02.01.2031"], "%d.%m.%Y"),
        (["5.5", "5.25", "4"], "%s%.f"),
    ] {
        let flags = if format.is_empty() { String::new() } else { format!("--time-format '{format}'") };
        assert_eq!(rows(&by_time(&times, &flags)), "4 - 2, 3 - 1, 2 - 0", "{times:?}");
    }
    let ties = r#"[{"event":"z","t":1.5},{"event":"a","t":"1.50"},{"event":"m","t":1}]"#;
    assert_eq!(rows(&run("a.json", ties, "--time-column t --file-order")), "1 - m, 1 - z, 1 - a");
    let states = "event,t,was\npush,2,shut\npull,1,open\n";
    assert_eq!(run("a.csv", states, "--time-column t --state-column was").code, 0);
}

#[test]
fn a_time_is_not_guessed() {
    for (times, flags, cause) in [
        (&["01/02/2031 09:00"][..], "", "line 2: the date in '01/02/2031 09:00' could be read two ways"),
        (&["25.02.2031"], "", "neither RFC 3339 nor an epoch number"),
        (&["2031-02-30T00:00:00Z"], "", "is not RFC 3339"),
        (&[""], "", "the column 't' is empty"),
        (&["2031-03-01T09:00:00Z", "2031-03-01T09:00:00"], "--skip-bad-rows", "line 3: this time is a date without"),
        (&["2031-03-01T09:00:00Z", "20310301"], "", "a number of no known unit"),
        (&["2031-03-01"], "--time-format %d/%m/%Y", "does not fit the format"),
        (&["2031-03-01 01"], "--time-format '%F %I'", "12-hour clock"),
    ] {
        assert_stops(&by_time(times, flags), cause);
    }
}

#[test]
fn damage_stops_the_replay_unless_it_is_skipped() {
    let (hole, long) = ("\0".repeat(3 * MIB), "x".repeat(3 * MIB));
    let csv = |damage: &str| ("a.csv", CSV.replace("B,", &format!("{damage}B,")));
    let jsonl = |damage: &str| ("a.jsonl", JSONL.replacen('\n', &format!("\n{damage}"), 1));
    let quoted = "id,event\n\"A\",\"push\"\n\"C\",\"pu\n\"B\",\"pull\"\n\"A\",\"pull\"\n";
    for ((name, log), cause, bad, lines) in [
        (("a.csv", format!("{CSV}(3 rows)\n")), "'(3 rows)' may be a footer", 5, [2, 3, 4]),
        (("a.csv", format!("{}Total,,\n", CSV.replace('\n', ",\n"))), "'Total' may be a footer", 5, [2, 3, 4]),
        (("a.csv", format!("\0\0\0{CSV}")), "NUL bytes", 1, [2, 3, 4]),
        (("a.csv", quoted.to_owned()), "torn", 3, [2, 4, 5]),
        (csv("\nC,\"pu\n"), "torn", 4, [2, 5, 6]),
        (csv(&hole), "NUL bytes", 3, [2, 3, 4]),
        (csv("\0\0"), "NUL bytes", 3, [2, 3, 4]),
        (csv("C,pu\0\0"), "a torn line and NUL bytes", 3, [2, 3, 4]),
        (csv(&format!("{long}\n")), "longer than 1 MiB", 3, [2, 4, 5]),
        (("a.jsonl", format!("{JSONL}{{\"id\":\"C\",\"ev")), "torn", 4, [1, 2, 3]),
        (("a.jsonl", format!("{hole}{JSONL}")), "NUL bytes", 1, [1, 2, 3]),
        (("a.jsonl", format!("[INFO] started\n{JSONL}")), "JSON", 1, [2, 3, 4]),
        (jsonl("{\"id\":\"C\",\"ev\n"), "torn", 2, [1, 3, 4]),
        (jsonl("{\"id\":\"C{\"id\":1}\n"), "torn", 2, [1, 3, 4]),
        (jsonl("{\"id\":1,}\n"), "invalid JSON: trailing comma\n", 2, [1, 3, 4]),
        (jsonl("{\"id\0\0"), "a torn line and NUL bytes", 2, [1, 2, 3]),
        (jsonl(&format!("{long}\n")), "longer than 1 MiB", 2, [1, 3, 4]),
        (("a.json", format!("[{}{{\"id", JSONL.replace('\n', ",\n"))), "torn", 4, [1, 2, 3]),
        (("a.json", format!("[{}", JSONL.replace('\n', ",\n"))), "torn", 3, [1, 2, 3]),
        (("a.json", format!("[{}null]", JSONL.replace('\n', ",\n"))), "not a JSON object", 4, [1, 2, 3]),
    ] {
        let stopped = run(name, &log, "--key-column id");
        assert_stops(&stopped, cause);
        assert_stops(&stopped, &format!("{name}: line {bad}: "));
        let ran = run(name, &log, "--key-column id --skip-bad-rows");
        assert_eq!((rows(&ran), skipped_lines(&ran)), (usual_rows(lines), vec![bad]), "{stopped:?}");
    }
}

#[test]
fn no_good_row_is_lost_among_many_bad_ones() {
    let mut random = fastrand::Rng::with_seed(5);
    let (mut log, mut good, mut bad) = (b"id,event,note\n".to_vec(), Vec::new(), 0);
    for line in 2..20_000 {
        let damage: [&[u8]; 4] = [b"\"A\",\"pu\n", b"A\n", b"\xe9,push,\n", b"\0\0\0"];
        let damage = damage.get(random.usize(..200)).copied().unwrap_or_default();
        log.extend(damage);
        bad += u64::from(!damage.is_empty());
        if !damage.ends_with(b"\n") {
            log.extend(b"\"A\",\"push\",\"a note\"\n");
            good.push(format!("{line} A push"));
        }
    }
    let ran = run("a.csv", &log, "--key-column id --skip-bad-rows");
    assert!(rows(&ran) == good.join(", "));
    assert_eq!(ran.json_lines().pop().unwrap()["summary"]["skipped"]["rows"], bad);
}

#[test]
fn skipping_gives_up_when_every_line_leaves_a_quote_open() {
    let log = format!("id,event\n{}", "a\",\"b\n".repeat(100_000));
    assert_stops(&run("a.csv", log, "--skip-bad-rows"), "too many lines leave a quote open");
}

#[test]
fn the_summary_says_what_was_skipped() {
    let mut session = Session::new();
    let run = "run door.policy -q --format csv --key-column id --skip-bad-rows";
    let ran = session.pipe(format!("id,event\n1,push\n{}", "2,\n".repeat(22)), run);
    assert!(ran.stdout.contains("skipped 22 bad rows:\n  <stdin>: line 3: the column 'event' is empty\n"), "{ran:?}");
    assert!(ran.code == 0 && ran.stdout.contains("  and 2 more\n"), "{ran:?}");
    assert_stops(&session.pipe("id,event\n2,\n", run), "skipped 1 row and found no other");
}

#[cfg(target_os = "linux")]
#[test]
fn memory_grows_with_the_rows_only_to_sort_them() {
    use std::process::Stdio;

    let event = r#"<event><string key="concept:name" value="push"/></event>"#;
    for (flags, head, row, rows, most_bytes) in [
        ("--format csv --time-column t", "event,t\n", "push,1930122000\n", 1_000_000, 32_000_000),
        ("--format csv --skip-bad-rows", "event,t\n", "push,1930122000\npush\n", 400_000, 5 * MIB),
        ("--format json", "[", r#"{"event":"push"},"#, 400_000, 5 * MIB),
        ("--format xes", "<log><trace>", event, 200_000, 5 * MIB),
    ] {
        let session = Session::new();
        let mut command = session.command(&format!("run door.policy --quiet {flags}"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(head.as_bytes()).unwrap();
        let mut peak_after = |rows: usize| -> usize {
            stdin.write_all(row.repeat(rows).as_bytes()).unwrap();
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            let kib = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap();
            kib.parse::<usize>().unwrap() << 10
        };
        let (early, late) = (peak_after(50_000), peak_after(rows));
        // Unsorted rows may fill the queue between the threads meanwhile.
        assert!(late <= early + most_bytes, "{flags}: {early}, then {late}");
        drop(stdin);
        child.wait().unwrap();
    }
}
