//! The text of Graphviz and Mermaid diagrams.

use policy_compiler::{Chart, Options, Source, compile};
use policy_tools::{Route, draw};

const DOOR: &str = "chart {
    start shut
    from shut on push, pull act(creak) goto open
    from shut on kick goto open
    from open on slam goto shut
    state shut act(latch) accept
}";

fn chart(text: &str) -> Chart {
    let source = Source::new(&format!("allow(overridden_action, suspicious_name) {text}"));
    compile(&source, &Options::default()).unwrap().model.charts()[0].clone()
}

fn with_event(name: &str) -> Chart {
    chart(&format!("test({name})"))
}

#[test]
fn dot_marks_start_accepting_and_actions_and_merges_parallel_edges() {
    let expected = r#"digraph policy {
  node [shape=box, style=rounded];
  start [shape=point];
  n0 [label="open"];
  n1 [label="shut\n/ latch", peripheries=2];
  start -> n1;
  n0 -> n1 [label="  slam / latch  "];
  n1 -> n0 [label="  kick  \n  pull, push / creak  "];
}
"#;
    assert_eq!(draw::dot(&chart(DOOR), &Route::default()), expected);
}

#[test]
fn mermaid_marks_start_accepting_and_actions_and_merges_parallel_edges() {
    let expected = r#"flowchart TB
  start((" "))
  style start fill:gray,stroke:gray
  n0(("open"))
  n1((("shut<br>/ latch")))
  start --> n1
  n0 -->|"slam / latch"| n1
  n1 -->|"kick<br>pull, push / creak"| n0
"#;
    assert_eq!(draw::mermaid(&chart(DOOR), &Route::default()), expected);
}

#[test]
fn dot_escapes_quotes_backslashes_and_entities() {
    let dot = draw::dot(&with_event(r#""a\"b\\N&lt;""#), &Route::default());
    assert!(dot.contains(r#"[label="  \"a\\\"b\\\\N&amp;lt;\"  "]"#), "{dot}");
}

#[test]
fn mermaid_reads_nothing_in_a_name_as_its_own_syntax() {
    for (name, label) in [
        ("_a_b_", "#95;a_b#95;"),
        (r#""<b>*x*""#, "#34;#60;b#62;#42;x#42;#34;"),
        (r#""%%{a}|#1;""#, "#34;#37;#37;#123;a#125;#124;#35;1#59;#34;"),
        (r#""direction TB""#, "#34;direction#32;TB#34;"),
    ] {
        let mermaid = draw::mermaid(&with_event(name), &Route::default());
        assert!(mermaid.contains(&format!("|\"{label}\"|")), "{mermaid}");
    }
}
