//! `policy import`.

use serde_json::{Value, json};

use crate::session::{Ran, Session};

fn scxml(body: &str) -> String {
    format!("<scxml xmlns=\"http://www.w3.org/2005/07/scxml\" version=\"1.0\">\n{body}</scxml>")
}

fn import(body: &str, flags: &str) -> Ran {
    Session::new().pipe(scxml(body), &format!("import - {flags}"))
}

/// The active states and the actions, at the start and after each event, as `a+b: x y`.
fn replay(body: &str, flags: &str, events: &[&str]) -> Vec<String> {
    let (mut session, imported) = (Session::new(), import(body, flags));
    assert_eq!(imported.code, 0, "{imported:#?}");
    session.write("chart.policy", imported.stdout);
    let mut lines = session.pipe(events.join("\n"), "run chart.policy --json").json_lines();
    lines[0] = lines[0]["start"].take();
    let joined =
        |list: &Value, by| list.as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect::<Vec<_>>().join(by);
    let shown = |line: &Value| format!("{}: {}", joined(&line["active"], "+"), joined(&line["actions"], " "));
    lines[..=events.len()].iter().map(|line| shown(line).trim_end().to_owned()).collect()
}

#[test]
fn the_text_follows_the_source() {
    let mut session = Session::new();
    session.write("oven.scxml", include_str!("oven.scxml"));
    assert_eq!(session.run("import oven.scxml --allow restarted_timer").code, 0);
    insta::assert_snapshot!(session.transcript);
}

#[test]
fn however_a_file_was_saved_it_gives_the_same_text() {
    let (text, mut session) = (include_str!("oven.scxml"), Session::new());
    let clean = session.pipe(text, "import -");
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{text}").into(),
        utf16,
    ] {
        assert_eq!(session.pipe(saved, "import -"), clean);
    }
    assert_eq!(session.pipe(format!("{text}<!--{}-->", "VFBG\n".repeat(300)), "import -"), clean);
    let prefixed = "<s:scxml xmlns:s='http://www.w3.org/2005/07/scxml'><s:state id='a'/></s:scxml>";
    for text in
        [prefixed, "\n <?xml version='1.0'?><scxml xmlns:qt='qt'><state id='a'><qt:editorinfo/></state></scxml>"]
    {
        assert_eq!(session.pipe(text, "import -").stdout, "statechart ordered {\n    state a\n}\n");
    }
}

#[test]
fn exits_effects_and_entries_keep_their_order() {
    let body = r#"<parallel id="p">
        <onexit><log label="-p"/></onexit>
        <transition event="out" target="q"><log label="out"/></transition>
        <state id="l"><initial><transition target="l2"><log label="init"/></transition></initial>
          <onentry><log label="+l"/></onentry><onexit><log label="-l"/></onexit>
          <history id="h" type="deep"><transition target="l2"/></history>
          <transition event="in" type="internal" target="l1"/>
          <transition event="in" target="q"/>
          <state id="l1"/><state id="l2"><onexit><log label="-l2"/></onexit></state></state>
        <state id="r"><state id="r1"><transition cond="!In('l2') &amp;&amp; (true || false)" target="r2"/></state>
          <state id="r2"><onexit><log label="-r2"/></onexit></state></state>
      </parallel>
      <state id="q"><transition event="back" target="h r2"/></state>"#;
    let steps = ["l2+r1: +l init", "l1+r2: -l2", "q: -r2 -l -p out", "l1+r2: +l"];
    assert_eq!(replay(body, "", &["in", "out", "back"]), steps);
}

#[test]
fn descriptors_match_whole_tokens() {
    let body = r#"<state id="a">
        <transition event="err.disk.*"><log label="disk"/></transition>
        <transition event="err. warn"><log label="err"/></transition>
        <transition event="*"><log label="any"/></transition></state>"#;
    let events = ["err.disk", "err.disk.full", "err.diskette", "err", "errand", "warn"];
    let steps = replay(body, "--event err.disk --event err.disk.full --event err.diskette --event errand", &events);
    assert_eq!(steps[1..], ["a: disk", "a: disk", "a: err", "a: err", "a: any", "a: err"]);
}

#[test]
fn descriptors_match_done_events() {
    let body = |descriptor: &str| {
        format!(
            r#"<parallel id="p"><transition event="{descriptor}"><log label="seen"/></transition>
              <state id="l"><state id="l1"><transition event="x" target="l2"/></state><final id="l2"/></state>
              <state id="l.r"><state id="r1"><transition event="y" target="r2"/></state><final id="r2"/></state>
            </parallel>"#
        )
    };
    for (descriptor, counts) in [
        ("done.state.p", [0, 1]),
        ("done.state.l.r", [0, 1]),
        ("done.state.l", [1, 1]),
        ("done.state.*", [1, 2]),
        ("done", [1, 2]),
    ] {
        let steps = replay(&body(descriptor), "", &["x", "y"]);
        assert_eq!([1, 2].map(|at| steps[at].matches("seen").count()), counts, "{descriptor}");
        assert!(import(&body(descriptor), "").stdout.starts_with("events x, y\n"), "{descriptor}");
    }
}

#[test]
fn a_raised_event_is_sent_only_if_a_flag_says_so() {
    let body = r#"<state id="a"><transition event="go"><raise event="ring"/></transition>
        <transition event="ring"><log label="rang"/></transition></state>"#;
    assert_eq!(replay(body, "", &["go", "ring"]), ["a:", "a: rang", "a:"]);
    assert_eq!(replay(body, "--event ring", &["go", "ring"]), ["a:", "a: rang", "a: rang"]);
}

#[test]
fn what_only_a_dead_row_raises_is_no_event() {
    let body = r#"<state id="a"><transition event="x.*"><raise event="y"/></transition>
        <transition event="y" target="a"/></state>"#;
    let Ran { code, stdout, .. } = import(body, "");
    assert_eq!(
        (code, stdout.matches("# No event matches").count(), stdout.contains("events")),
        (0, 2, false),
        "{stdout}"
    );
}

const TIMER: &str = r#"<onentry><send event="t" delay="1.5s" id="i"/></onentry><onexit><cancel sendid="i"/></onexit>"#;

#[test]
fn a_timer_leaves_its_event_to_the_rows_that_would_take_it() {
    let body = format!(
        r#"<state id="p"><transition event="*" target="b"/><state id="a">{TIMER}</state></state>
        <state id="b">{TIMER}<transition event="t" cond="false" target="a"/><transition event="t" target="c"/></state>
        <state id="c"/>"#
    );
    assert_eq!(replay(&body, "", &["t", "t"]), ["a:", "b:", "c:"]);
    assert_eq!(import(&body, "").stdout.matches("after 1500ms as t").count(), 2);
}

#[test]
fn a_send_that_is_not_quite_a_timer_is_an_action() {
    let state = |inner: &str| format!(r#"<state id="a">{inner}<transition event="t" target="a"/></state>"#);
    assert!(import(&state(TIMER), "").stdout.contains("after"));
    for (inner, flags) in [
        (TIMER.to_owned(), "--event t"),
        (TIMER.replace("sendid=\"i\"", "sendid=\"j\""), ""),
        (TIMER.replace(" delay=\"1.5s\"", ""), ""),
        (TIMER.replace("1.5s", "soon"), ""),
        (TIMER.replace("<send ", "<send target=\"#_parent\" "), ""),
        (TIMER.replace("<send ", "<send namelist=\"x\" "), ""),
        (format!("{TIMER}<transition event='x'><cancel sendid='i'/></transition>"), ""),
        (format!("{TIMER}<transition event='x'><raise event='t'/></transition>"), ""),
        (format!("{TIMER}<state id='b'>{}</state>", TIMER.replace("\"i\"", "\"j\"")), ""),
        (format!("{TIMER}<state id='b'>{}</state>", TIMER.replace("\"t\"", "\"u\"")), ""),
    ] {
        let Ran { code, stdout, .. } = import(&state(&inner), flags);
        assert!(code == 0 && stdout.contains("act(send_t)") && !stdout.contains("after"), "{inner}\n{stdout}");
    }
}

#[test]
fn made_up_names_are_distinct() {
    let body = r#"<state><transition event="e" cond="a.b"><assign location="x" expr="1"/><assign location="x" expr="2"/>
        <assign location="x" expr="1"/><log label="assignX"/></transition>
        <transition event="e" cond="a[b]"/><transition event="f" cond="a.b"/><transition event="g" cond="In('State1') == x"/></state>
        <state id="State1"/>"#;
    let chart = &Session::new().pipe(import(body, "").stdout, "check - --json").json_lines()[0]["chart"];
    assert_eq!(chart["actions"], json!(["assignX", "assign_x_2", "assign_x_3"]));
    assert_eq!(chart["guards"], json!(["In_State1_eq_x", "a_b", "a_b_2"]));
    assert_eq!(chart["start"], "state_2");
}

#[test]
fn names_and_comments_stay_text() {
    let (label, long) = ("\") } \\n\n\u{202e}\u{9b}", "n".repeat(200));
    let body = format!(
        "<!-- a\n}} assert never act(x)\u{9b}2J --><state id='else'><transition event='any' target='{long}' cond='x&#10;}}&#13;}}'>
        <log label='&quot;) }} \\n&#10;\u{202e}\u{9b}'/></transition></state><state id='{long}'/>"
    );
    let Ran { code, stdout, stderr } = import(&body, "");
    assert!(
        code == 0 && !(stdout.clone() + &stderr).contains(['\u{1b}', '\u{202e}', '\u{9b}', '\r']),
        "{stdout}{stderr}"
    );
    let chart = &Session::new().pipe(stdout, "check - --json").json_lines()[0]["chart"];
    assert_eq!(
        [&chart["actions"], &chart["events"], &chart["assertions"]],
        [&json!([label]), &json!(["any"]), &json!([])]
    );
    assert!(chart["states"][&long].is_object());
}

#[test]
fn refusals() {
    let mut session = Session::new();
    let bodies = [
        "<state id='a'>\n<invoke src='b.scxml'/>\n<onentry><if cond='x'>\n<foreach/></if></onentry></state>\n<final><donedata/></final>",
        "<state id='idle' initial='no'>\n<transition target='idel'/></state>\n<state id='idle'/>",
        "<state src='b.scxml'>\n<trasition/>\n<history type='all'/>\n<initial/>\n<onexit><raise/></onexit></state>",
        "<include xmlns='http://www.w3.org/2001/XInclude' href='b.scxml'/>",
        "<state id='a'>\n</final>",
        "<state id='a' id='b'/>",
        "<script>&secret;</script>",
        "<state id='a'>\n<qt:editorinfo/></state>",
        "<state>\n<transition cond='x < 3'/></state>",
        "<state>\n<transition cond='x && y'/></state>",
        "<!-- \u{1b}[2J -->",
    ];
    let files = ["", "<html/>", "<scxml>\n<state>", "<scxml/>\n<scxml/>", "<!DOCTYPE scxml [<!ENTITY a 'b'>]><scxml/>"];
    let texts = bodies.map(scxml).into_iter().chain(files.map(str::to_owned)).map(String::into_bytes);
    for text in texts.chain([b"<scxml>\n<!-- \xe9 --></scxml>".to_vec()]) {
        let Ran { code, stdout, .. } = session.pipe(text, "import -");
        assert_eq!((code, &*stdout), (1, ""));
    }
    assert_eq!(session.run("import none.scxml").code, 2);
    assert_eq!(session.run("import none.scxml --event 'a.*'").code, 2);
    insta::assert_snapshot!(session.transcript);
}

#[test]
fn a_result_that_does_not_compile_is_still_printed() {
    let Ran { code, stdout, stderr } = import("<state id='a'><transition target='a'/></state>", "");
    assert_eq!((code, &*stdout), (1, "statechart ordered {\n    state a { always goto a }\n}\n"));
    assert!(stderr.starts_with("error: <output>: line 2 col 15: a step never settles"), "{stderr}");
}

#[test]
fn limits() {
    let nested = |depth: usize| "<state>".repeat(depth) + &"</state>".repeat(depth);
    let row = |event: &str| format!("<state><transition event='{event}'/></state>");
    let events = |count: usize| (0..count).map(|at| format!("e{at}")).collect::<Vec<_>>().join(" ");
    let attributes = |count: usize| format!("<state {}='1'/>", events(count).replace(' ', "='1' "));
    let namespaces = |count: usize| format!("<state xmlns:{}='x'/>", events(count).replace(' ', "='x' xmlns:"));
    let padded = |size: usize| " ".repeat(size - scxml("<state/>").len()) + "<state/>";
    for (within, past, limit) in [
        (nested(127), nested(128), "128 deep"),
        ("<state/>".repeat(4096), "<state/>".repeat(4097), "4,096 states"),
        (row(&events(4096)), row(&events(4097)), "4,096 events"),
        (row(&"e".repeat(1024)), row(&"e".repeat(1025)), "1,024 bytes"),
        (attributes(256), attributes(257), "256 attributes"),
        (namespaces(255), namespaces(256), "256 namespaces"),
        (padded(4 << 20), padded((4 << 20) + 1), "4 MiB"),
        (row(&events(99)) + &row("*"), row(&events(4000)) + &row("*").repeat(4000), "1 MiB"),
    ] {
        assert_eq!(import(&within, "").code, 0, "{limit}");
        let Ran { code, stdout, stderr } = import(&past, "");
        assert!(code == 1 && stdout.is_empty() && stderr.contains(limit), "{limit}: {stderr}");
    }
}

#[test]
fn a_send_to_the_internal_queue_is_a_raise() {
    let text = include_str!("cases/scxml/internal.scxml");
    let body = &text[text.find("<state").unwrap()..text.find("</scxml>").unwrap()];
    let computed =
        body.replace(r##"event="first" target="#_internal""##, r#"eventexpr="'first'" targetexpr="'#_internal'""#);
    assert_eq!([replay(body, "", &["go"]), replay(&computed, "", &["go"])], [["idle:", "pass:"]; 2]);
    for other in [body.replace("<send event", "<send eventexpr"), body.replace("<send ", "<send delay='1s' ")] {
        let ran = import(&other, "");
        assert!(ran.code == 1 && ran.stderr.contains("has a fixed event and no delay"), "{ran:?}");
    }
}

#[test]
fn no_part_of_a_descriptor_is_dropped_in_silence() {
    for (text, warning) in [
        (include_str!("cases/scxml/prefix.scxml"), "name others with `--event` ('stop' in line 1)"),
        (include_str!("cases/scxml/wildcard.scxml"), "name its events with `--event` ('fault.*' in line 1)"),
    ] {
        let mut session = Session::new();
        let ran = session.pipe(text, "import -");
        assert!(ran.code == 0 && ran.stderr.contains(warning), "{ran:?}");
        session.write("chart.policy", ran.stdout);
        assert_eq!(session.pipe("stop", "run chart.policy --json").json_lines()[1]["after"], "halted");
    }
    let raised =
        import("<state><transition event='go'><raise event='r'/></transition><transition event='r'/></state>", "");
    assert!(raised.stderr.contains("unless `--event` names it ('r' in line 2)"), "{raised:?}");
    let ending = |descriptor: &str| {
        format!(
            "<state id='a'><transition event='{descriptor}' target='b'/>
             <state id='c'><transition event='go' target='f'/></state><final id='f'/></state><state id='b'/>"
        )
    };
    for descriptor in ["done", "done.*"] {
        let ran = import(&ending(descriptor), "");
        assert!(ran.stderr.contains(&format!("name others with `--event` ('{descriptor}' in line 2)")), "{ran:?}");
    }
    assert_eq!(replay(&ending("done"), "--event done", &["done"]), ["c:", "b:"]);
    assert!(!import(&ending("done.state.a"), "").stderr.contains("--event"));
}

#[test]
fn a_condition_that_cannot_see_an_assignment_is_no_success() {
    let ran = Session::new().pipe(include_str!("cases/scxml/door.scxml"), "import -");
    assert!(ran.code == 1 && ran.stderr.contains("[stale_guard]"), "{ran:?}");
}

#[test]
fn the_exit_of_a_last_state_follows_its_entry() {
    let body = "<state id='a'><transition event='go' target='z'/></state>
        <final id='z'><onexit><log label='off'/></onexit><onentry><log label='bye'/></onentry></final>";
    assert_eq!(replay(body, "", &["go"]), ["a:", "z: bye off"]);
}

#[test]
fn a_condition_on_a_raised_event_is_refused() {
    let body = |effect: &str| {
        format!(
            "<state><transition event='go'>{effect}</transition><transition event='*' cond='_event.name == x'/></state>"
        )
    };
    assert_eq!(import(&body(""), "").code, 0);
    assert!(import(&body("<raise event='r'/>"), "").stderr.contains("line 2: this `cond` reads `_event`"));
}

#[test]
fn one_arm_of_an_if_runs_in_its_place() {
    let body = r#"<state id="a"><onexit><if cond="In('a')"><log label="left"/></if></onexit>
        <transition event="go"><log label="first"/>
          <if cond="hot"><log label="fan"/><if cond="wet"><raise event="ring"/></if>
          <elseif cond="wet"/><elseif cond="false"/><log label="never"/><else/><log label="rest"/></if>
          <log label="last"/></transition>
        <transition event="ring" target="b"/></state><state id="b"/>"#;
    let imported = import(body, "--allow stale_guard");
    assert!(imported.code == 0 && imported.stdout.contains("events go\n"), "{imported:#?}");
    let mut session = Session::new();
    session.write("chart.policy", imported.stdout);
    for (hot, wet, actions) in [
        (true, true, json!(["first", "fan", "last", "left"])),
        (true, false, json!(["first", "fan", "last"])),
        (false, true, json!(["first", "last"])),
        (false, false, json!(["first", "rest", "last"])),
    ] {
        let flags = format!("--allow stale_guard --guard hot={hot} --guard wet={wet}");
        assert_eq!(session.pipe("go", &format!("run chart.policy --json {flags}")).json_lines()[1]["actions"], actions);
    }
}

#[test]
fn an_if_that_is_malformed_is_refused() {
    for (effects, cause) in [
        ("<if/>", "<if> has no `cond`"),
        ("<if cond='a'><elseif/></if>", "<elseif> has no `cond`"),
        ("<if cond='a'><else/><elseif cond='b'/></if>", "after its <else>"),
        ("<else/>", "<else>"),
    ] {
        let ran = import(&format!("<state><onentry>{effects}</onentry></state>"), "");
        assert!(ran.code == 1 && ran.stderr.contains("line 2") && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn a_send_under_an_if_is_no_timer() {
    let timer = TIMER.replace("<onentry>", "<onentry><if cond='x'>").replace("</onentry>", "</if></onentry>");
    let Ran { stdout, .. } = import(&format!("<state>{timer}<transition event='t'/></state>"), "");
    assert!(stdout.contains("entry if guard(x) { act(send_t) }") && !stdout.contains("after"), "{stdout}");
}

#[test]
fn the_start_may_ask_a_guard() {
    let body = "<state id='a'><transition cond='warm' target='b'/></state><state id='b'/>";
    let (mut session, imported) = (Session::new(), import(body, "--event e"));
    assert_eq!(imported.code, 0, "{imported:#?}");
    session.write("chart.policy", imported.stdout);
    for (warm, state) in [(true, "b"), (false, "a")] {
        let lines = session.pipe("e", &format!("run chart.policy --json --guard warm={warm}")).json_lines();
        assert_eq!(lines[0]["start"]["active"], json!([state]));
    }
}

#[test]
fn names_that_look_like_slips_are_kept_and_listed() {
    let body = "<state><transition event='e'><log label='heat_on'/><log label='heatOn'/></transition></state>";
    let Ran { code, stdout, stderr } = import(body, "");
    assert!(code == 0 && stderr.contains("looks like a slip"), "{stderr}");
    assert!(stdout.ends_with("# rename(\"heat_on\" = HeatOn2)\n"), "{stdout}");
    assert_eq!(Session::new().pipe(stdout, "check -").code, 0);
    assert_eq!(import(body, "--deny suspicious_name").code, 1);
}

#[test]
fn a_long_if_has_a_line_for_each_arm() {
    let body = "<state id='a'><transition event='go' target='a'><if cond='temperature_is_high'><log label='open_the_vent'/>
        <if cond='wet'><log label='warn'/></if><elseif cond='cold'/><else/><log label='rest'/></if></transition></state>";
    let row = "
        on go if guard(temperature_is_high) {
            act(open_the_vent) if guard(wet) {
                act(warn)
            }
        } else if guard(cold) {
        } else {
            act(rest)
        } goto a
";
    let ran = import(body, "--allow stale_guard");
    assert!(ran.code == 0 && ran.stdout.contains(row), "{}{}", ran.stdout, ran.stderr);
}
