//! How `run` reads logs.

use insta::assert_snapshot;

use crate::session::Session;

const MIB: usize = 1 << 20;

#[test]
fn however_a_log_was_saved_it_gives_the_same_decisions() {
    let mut session = Session::new();
    let mut decide = |name: &str, bytes: &[u8]| {
        session.write(name, bytes);
        let flag = if name.starts_with("semicolon") { "--delimiter ';'" } else { "" };
        let ran = session.run(&format!("run door.policy {name} --key-column id --json {flag}"));
        let mut lines = ran.json_lines();
        for line in &mut lines {
            line.as_object_mut().unwrap().remove("line");
        }
        (ran.code, lines)
    };
    let plain = "id,event\né,push\n7,push\né,pull\n";
    let expected = decide("a.csv", plain.as_bytes());
    assert_eq!((expected.0, expected.1.len()), (0, 4));
    for (name, text) in [
        ("a.CSV", format!("\u{feff}{}", plain.replace('\n', "\r\n"))),
        ("a.csv", plain.replace('\n', "\r")),
        ("a.csv", plain.trim_end().to_owned()),
        ("a.csv", format!(",\n\n{}", plain.replace('\n', "\n\n , \n,,,\n"))),
        ("a.csv", plain.replace(',', " ,\t").replace("id", " ID").replace("event", "Event ")),
        ("a.csv", plain.replace('\n', ",,\n")),
        ("a.csv", "\"id\", \"event\"\n\"é\", \"push\" \n7,push\né\u{a0},\" pull\"".to_owned()),
        ("a.tsv", plain.replace(',', "\t")),
        ("semicolon.csv", plain.replace(',', ";")),
        (
            "a.jsonl",
            "\u{feff}{\"id\":\"é\",\"Event\":\"push\"}\r\n\r\n{\"event\":\"push\",\"id\":7}\n{\"id\":\"\\u00e9\",\"event\":\" pull\"}"
                .to_owned(),
        ),
    ] {
        assert_eq!(decide(name, text.as_bytes()), expected, "{text:?}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(decide("a.csv", &utf16), expected);
}

#[test]
fn line_numbers_are_those_of_an_editor() {
    for end in ["\n", "\r\n", "\r"] {
        let log = "\nevent,note\npush,\n\n\npull,\"two\nlines\"\n,\npush,\n\npull,\"a\n\nb\"".replace('\n', end);
        let lines = Session::new().pipe(log, "run door.policy --format csv --json").json_lines();
        assert_eq!(lines.iter().filter_map(|line| line["line"].as_u64()).collect::<Vec<_>>(), [3, 6, 9, 11]);
    }
}

#[test]
fn what_cannot_be_checked_exits_with_2() {
    let mut session = Session::new();
    let mut runs = Vec::new();
    let csv: [&[u8]; 13] = [
        b"",
        b"id,event\n,\n",
        b"id,action\n1,push\n",
        b"id|event\n1|push\n",
        b"Doors in March\nid,action\n1,push\n",
        b"id,event,Event\n1,push,pull\n",
        b"id,event\n1,push,pull\n",
        b"id,event,note\n1,push\n",
        b"id,event\n1, \n",
        b"id,event\n,push\n",
        b"id,event,note\n1,push,\"open\n1,push,\n",
        b"id,event\n\xe9,push\n",
        b"i\0d\0,\0e\0",
    ];
    runs.extend(csv.map(|log| session.pipe(log, "run door.policy -q --format csv --key-column id")));
    let json = [
        r#"[1,"push"]"#,
        r#"{"id":1,"event":"push""#,
        r#"{"id":1,"type":"push"}"#,
        r#"{"id":1,"event":"pull","event":"push"}"#,
        r#"{"id":null,"event":"push"}"#,
        r#"{"id":1.5,"event":"push"}"#,
    ];
    runs.extend(json.map(|log| session.pipe(log, "run door.policy -q --format jsonl --key-column id")));
    runs.push(session.pipe(" \n\n", "run door.policy"));
    runs.push(session.pipe(b"caf\xe9\n", "run door.policy"));
    for arguments in [
        "run door.policy --key-column id",
        "run door.policy --delimiter ';'",
        "run door.policy --format csv --key-column EVENT",
        "run -",
        "run - -",
    ] {
        runs.push(session.pipe("event\npush\n", arguments));
    }
    for ran in runs {
        assert_eq!((ran.code, ran.stdout.as_str()), (2, ""), "{ran:?}");
    }
    assert_snapshot!(session.transcript);
}

#[test]
fn a_line_may_have_one_mebibyte_and_no_more() {
    for (format, header, line) in
        [("lines", "", "push"), ("csv", "event", "push"), ("jsonl", "", r#"{"event":"push"}"#)]
    {
        for end in ["", "\n", "\r\n"] {
            for length in [MIB, MIB + 1, 3 * MIB] {
                let log = format!("{header}\n\n{line}{}{end}", " ".repeat(length - line.len()));
                let ran = Session::new().pipe(log, &format!("run door.policy -q --format {format}"));
                let is_refused = ran.stderr.contains("line 3: ") && ran.stderr.contains("longer than 1 MiB");
                let expected = if length == MIB { (0, false) } else { (2, true) };
                assert_eq!((ran.code, is_refused), expected, "{format} {end:?} {length}: {ran:?}");
            }
        }
    }
}

#[test]
fn an_open_quote_does_not_gather_the_rest_of_a_long_file() {
    let log = format!("event,note\npush,\"open\n{}", "pull,\n".repeat(MIB / 2));
    let ran = Session::new().pipe(log, "run door.policy -q --format csv");
    assert!(ran.code == 2 && ran.stderr.contains("line 2: the row is longer than 1 MiB"), "{ran:?}");
}

#[test]
fn rows_between_two_stray_quotes_stop_the_replay() {
    let mut session = Session::new();
    session.write("stray.csv", "id,event,note\n1,push,\"5 inch\n2,pull,\n3,pull,\"ok\"\n");
    session.write("note.csv", "id,event,note\n1,push,\"first,\nsecond\"\n");
    assert!(session.run("run door.policy stray.csv").stderr.contains("in line 2 and one in line 4"));
    assert_eq!(session.run("run door.policy note.csv").stderr, "");
}

#[test]
fn two_stray_quotes_stop_it_in_any_column_however_close() {
    for (column, delimiter, rows_between) in
        (0..3).flat_map(|column| [(column, ",", 0), (column, "\t", 0), (column, ",", 1)])
    {
        let row = |note: &str, event: &str| {
            let mut cells = vec!["id", event];
            cells.insert(column, note);
            cells.join(delimiter) + "\n"
        };
        let stderr = |rows: &[String]| {
            let mut session = Session::new();
            let name = if delimiter == "," { "log.csv" } else { "log.tsv" };
            session.write(name, row("note", "event") + &rows.concat());
            session.run(&format!("run door.policy {name}")).stderr
        };
        let stray = [row("\"urgent", "pull"), row("", "pull").repeat(rows_between), row("\"fragile", "push")];
        assert!(stderr(&stray).contains(&format!("in line 2 and one in line {}", 3 + rows_between)), "{stray:?}");
        for note in ["\"two\nlines\"", "\"well, two\nlines\"", "\"two\nlines, at that\"", "\"to\nAda, Rome, Italy\""] {
            assert_eq!(stderr(&[row(note, "push")]), "", "{note} in column {column}");
        }
    }
}
