//! What a caller of the reader gets, guards' answers above all.

use std::fs;

use policy_log::{Error, Input, Options, Reader, text};

/// Each row as `file:line key event answers`, or the cause of the failure. It is the same whether rows wait or not.
fn read(files: &[(&str, &str)], mut options: Options, guards: &[&str]) -> Result<Vec<String>, String> {
    let folder = tempfile::tempdir().unwrap();
    for &(name, content) in files {
        let path = folder.path().join(name);
        fs::write(&path, content).unwrap();
        options.inputs.push(Input { path: Some(path), name: name.to_owned() });
    }
    options.guards = guards.iter().map(|&guard| guard.to_owned()).collect();
    let [live, batched] = [true, false].map(|is_live| {
        let mut seen = Vec::new();
        let read = Reader::new(&options).unwrap().read(is_live, &|_| {}, |rows| {
            seen.extend(rows.iter().map(|row| {
                let answers: String =
                    row.guards.iter().map(|it| it.map_or('-', |it| if it { 'T' } else { 'F' })).collect();
                format!("{}:{} {} {} {answers}", row.file, row.line, text(row.key).unwrap(), text(row.event).unwrap())
            }));
            Ok(())
        });
        read.map(|_| seen).map_err(|error: Error| error.to_string())
    });
    assert_eq!(live, batched);
    live
}

fn keyed_by(column: &str) -> Options {
    Options { key_column: vec![column.to_owned()], event_column: vec!["event".to_owned()], ..Options::default() }
}

fn sorted() -> Options {
    Options { time_column: Some("t".to_owned()), ..keyed_by("id") }
}

const GUARDS: &[&str] = &["ok", "hot", "absent"];
const CSV: (&str, &str) = ("a.csv", "id,hot,event,t,OK\nA,false,c,3,TRUE\nB,,a,1, 0\n");
const JSON: (&str, &str) = (
    "b.jsonl",
    r#"{"id":"A","event":"d","t":4,"guards":{"hot":true,"ok":null}}
       {"id":"B","event":"b","t":2,"other":true}"#,
);
const XES: (&str, &str) = (
    "c.xes",
    r#"<log><trace><string key="id" value="A"/>
       <event><string key="event" value="e"/><int key="t" value="0"/><boolean key="ok" value="false"/></event>
       <event><string key="event" value="e"/><int key="t" value="3"/><boolean key="hot" value="true"/></event>
       </trace></log>"#,
);

#[test]
fn every_format_answers_guards() {
    let rows = read(&[CSV, JSON, XES], Options { file_order: true, ..keyed_by("id") }, GUARDS).unwrap();
    assert_eq!(rows, ["0:2 A c TF-", "0:3 B a F--", "1:1 A d -T-", "1:2 B b ---", "2:2 A e F--", "2:3 A e -T-"]);
}

#[test]
fn answers_files_and_lines_stay_with_their_rows_when_sorted() {
    let files = [CSV, ("empty.csv", ""), JSON, XES];
    let rows = read(&files, sorted(), GUARDS).unwrap();
    assert_eq!(rows, ["3:2 A e F--", "0:3 B a F--", "2:2 B b ---", "0:2 A c TF-", "3:3 A e -T-", "2:1 A d -T-"]);
}

#[test]
fn a_file_without_answers_inherits_none() {
    let rows = read(
        &[CSV, ("b.csv", "event\nx\n"), CSV, ("c.log", "y\n")],
        Options { file_order: true, ..Options::default() },
        GUARDS,
    )
    .unwrap();
    assert_eq!((&*rows[2], &*rows[5]), ("1:2  x ---", "3:1  y ---"));
}

#[test]
fn many_sorted_rows_agree_with_a_stable_sort() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut log = vec!["id,event,t,ok,hot".to_owned()];
    let mut expected = Vec::new();
    for line in 2..10_000 {
        let key = random.u8(..);
        let event = random.lowercase();
        let time = random.i32(-50..50);
        let [ok, hot] = [(); 2].map(|()| [("true", 'T'), ("false", 'F'), ("", '-')][random.usize(..3)]);
        log.push(format!("{key},{event},{time},{},{}", ok.0, hot.0));
        expected.push((time, format!("0:{line} {key} {event} {}{}-", ok.1, hot.1)));
    }
    expected.sort_by_key(|&(time, _)| time);
    let rows = read(&[("a.csv", &log.join("\n"))], sorted(), GUARDS).unwrap();
    assert!(rows.iter().eq(expected.iter().map(|(_, row)| row)));
}

#[test]
fn letter_case_tells_guards_apart_only_when_it_must() {
    assert_eq!(read(&[("a.csv", "event,OK,ok\nx,1,0\n")], Options::default(), &["ok", "OK"]).unwrap(), ["0:2  x FT"]);
    assert_eq!(read(&[("a.csv", "event,OK\nx,1\n")], Options::default(), &["ok", "OK"]).unwrap(), ["0:2  x -T"]);
}

#[test]
fn an_answer_that_is_no_boolean_is_an_error() {
    let xes =
        r#"<log><trace><event><string key="concept:name" value="x"/><int key="ok" value="2"/></event></trace></log>"#;
    for (file, cause) in [
        (
            ("a.csv", "event,ok\nx,maybe\n"),
            "a.csv: line 2: the answer to the guard 'ok' is 'maybe', which is no boolean",
        ),
        (("a.jsonl", r#"{"event":"x","guards":{"ok":"true"}}"#), r#"line 1: the answer to the guard 'ok' is '"true"'"#),
        (("a.json", r#"[{"event":"x","guards":{"ok":1}}]"#), "line 1: the answer to the guard 'ok' is '1'"),
        (("a.jsonl", r#"{"event":"x","guards":["ok"]}"#), "which is no object"),
        (("a.jsonl", r#"{"event":"x","guards":{"ok":true,"ok":false}}"#), "are both named 'ok'"),
        (("a.xes", xes), "line 1: the answer to the guard 'ok' is '2'"),
    ] {
        let problem = read(&[file], Options::default(), GUARDS).unwrap_err();
        assert!(problem.contains(cause), "{problem}");
        if !file.1.contains(r#""guards":{"#) {
            assert_eq!(read(&[file], Options::default(), &[]).unwrap().len(), 1, "nobody asks");
        }
    }
    assert!(read(&[CSV], keyed_by("ok"), GUARDS).unwrap_err().contains("'ok' is picked for two purposes"));
}
