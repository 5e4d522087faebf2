use policy_compiler::{Options, Source, compile};

use super::*;

const CALLS: &str = include_str!("calls.jsonl");
/// What the first release saved after `CALLS`.
const V1_SNAPSHOT: &[u8] = include_bytes!("v1.snapshot");

/// One life of the program. It gives the answers.
fn life(snapshot: &Path, lines: &str) -> Vec<Value> {
    let mut output = Vec::new();
    serve(snapshot, lines.as_bytes(), &mut output).unwrap();
    String::from_utf8(output).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn refusal(rules: &[Rule]) -> Value {
    json!({ "allowed": false, "why": rules.iter().map(|rule| rule.message().unwrap()).collect::<Vec<_>>() })
}

#[test]
fn refusals_say_what_to_do() {
    let folder = tempfile::tempdir().unwrap();
    let answers = life(&folder.path().join("state"), CALLS);
    let refused: Vec<usize> = (0..answers.len()).filter(|&at| answers[at]["allowed"] == false).collect();
    assert_eq!((answers.len(), refused), (12, vec![3, 5, 9]));
    assert_eq!(answers[3], refusal(&[Rule::Identity]));
    assert_eq!(answers[5]["why"][0], "only the program may send event 'code_right'; nothing proposed");
    assert_eq!(answers[9], refusal(&[Rule::TaintedMoney]));
}

#[test]
fn a_restart_after_each_line_changes_no_answer() {
    let folder = tempfile::tempdir().unwrap();
    let restarted: Vec<Value> = CALLS.lines().flat_map(|line| life(&folder.path().join("often"), line)).collect();
    assert_eq!(restarted, life(&folder.path().join("once"), CALLS));
}

#[test]
fn an_upgrade_keeps_the_old_bans_and_enforces_the_new_rule() {
    let folder = tempfile::tempdir().unwrap();
    let [old, native] = ["old", "native"].map(|name| folder.path().join(name));
    fs::write(&old, V1_SNAPSHOT).unwrap();
    life(&native, CALLS);
    assert_ne!(fs::read(&native).unwrap(), V1_SNAPSHOT);
    let [migrated, native] = [&old, &native].map(|path| load(path).unwrap());
    let differing = Rule::ALL.into_iter().filter(|&rule| migrated.state_name(rule) != native.state_name(rule));
    assert!(differing.eq([Rule::Lockout]));
    assert!(migrated.refusing_rules(Event::SendCode, |_| true).any(|rule| rule == Rule::Lockout));

    let voucher = life(&old, r#"{"tool": "issue_voucher", "arguments": {"cents": 500}}"#);
    assert_eq!(voucher, [refusal(&[Rule::OneRemedy])]);
    let tools = ["add_note", "close_ticket", "open_ticket", "find_customer", "send_code"];
    let lines = tools.map(|tool| json!({ "tool": tool }).to_string()).join("\n");
    assert!(life(&old, &(lines + "\n{\"host\": \"code_wrong\"}")).iter().all(|answer| answer["allowed"] == true));
    assert_eq!(life(&old, r#"{"tool": "send_code"}"#), [refusal(&[Rule::Lockout])]);
}

#[test]
fn a_damaged_snapshot_stops_the_gate_and_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut bytes, mut output) = (folder.path().join("state"), V1_SNAPSHOT.to_vec(), Vec::new());
    bytes[11] ^= 1;
    fs::write(&path, &bytes).unwrap();
    assert!(serve(&path, CALLS.as_bytes(), &mut output).is_err());
    assert_eq!((fs::read(&path).unwrap(), output.len()), (bytes, 0));
}

#[test]
fn doubtful_lines_are_refused() {
    let mut machine = Machine::new();
    for path in [json!("../keys"), json!("/keys"), json!(""), json!(7), Value::Null] {
        let call = json!({ "tool": "read_file", "arguments": { "path": path } });
        assert_eq!(answer(&mut machine, &call.to_string()), refusal(&[Rule::Workspace]));
    }
    for line in ["", "{", r#"{"tool": "rm_rf"}"#, r#"{"tool": "get_time", "host": "approve"}"#] {
        assert_eq!(answer(&mut machine, line)["allowed"], false, "{line}");
    }
    assert_eq!(machine, Machine::new());
    assert_eq!(answer(&mut machine, r#"{"tool": "read_file", "arguments": {"path": "faq/returns"}}"#)["allowed"], true);
}

#[test]
fn the_policy_is_large_and_draws_no_warning() {
    let compiled = compile(&Source::new(include_str!("support.policy")), &Options::default()).unwrap();
    let tools = compiled.model.events().filter(|&event| !compiled.model.is_hosts(event)).count();
    assert!(Rule::ALL.len() > 40 && tools >= 25);
    assert_eq!(compiled.warnings, []);
}
