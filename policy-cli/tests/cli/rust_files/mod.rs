//! A `policy!` in a Rust file.

mod built;

use std::fs;

use insta::assert_snapshot;

use crate::session::{Session, repository};

#[test]
fn the_command_prints_the_lock_file_that_the_macro_accepts() {
    let folder = repository().join("policy-cli/tests/cli/rust_files");
    for (module, lock, fingerprint) in [
        ("tokens", "tokens.lock", built::tokens::FINGERPRINT),
        ("string", "string.lock", built::string::FINGERPRINT),
        ("included", "radio.lock", built::included::FINGERPRINT),
        ("file", "radio.lock", built::file::FINGERPRINT),
    ] {
        let path = format!("{}:{module}", folder.join("built.rs").display());
        let run = |command: &str| Session::new().run(&format!("{command} {}", shlex::try_quote(&path).unwrap()));
        assert_eq!(run("lock").stdout, fs::read_to_string(folder.join(lock)).unwrap());
        assert_eq!(run("check --json").json_lines()[0]["chart"]["fingerprint"], fingerprint.to_string());
    }
}

const SEVERAL: &str = r#"use policy_core::{policy, policy as machine};

// policy! { test(in_a_comment) }
const TEXT: &str = "policy! { test(in_a_string) }";

policy!("test(top) ; act(x)");
mod v1 {
    pub mod door { policy! { (test(push) ; act(creak))* } }
}
mod v2;
mod v3 {
    pub mod door {
        machine![(test(push) ; act(creak) | test(kick) ; act(dent))*];
    }
}
fn main<F: Fn([u8; 2])>() {
    if policy != (1) {
        ::policy_core::policy!({ test(local) ; act(y) }, derive(Clone));
    }
}
"#;

#[test]
fn one_of_several_is_picked() {
    let mut session = Session::new();
    session.write("lib.rs", SEVERAL);
    session.write("none.rs", "fn main() {}");
    for choice in ["", ":door", ":dor", ":7", ":6", ":v1::door", ":v3", ":main", ":18"] {
        session.run(&format!("check lib.rs{choice}"));
    }
    session.run("diff lib.rs:v1 lib.rs:v3::door");
    session.run("check none.rs missing.rs:door");
    assert_snapshot!(session.transcript);
    let locked = session.run("lock lib.rs::v1::door");
    assert_eq!((locked.code, locked.stdout), (0, session.run("lock lib.rs:v1::door").stdout));
}

#[test]
fn every_command_says_what_it_says_of_the_policy_alone() {
    let text = "rule first { never test(b) before test(a) } rule other { (test(a) ; act(x) | test(b))* }";
    let mut session = Session::new();
    session.write("alone.policy", text);
    session.write("log.csv", "key,event\n1,a\n1,b\n2,b\n");
    session.write("saved.RS", format!("\u{feff}mod a {{\r\n\tpolicy! {{\r\n{text}\r\n}}\r\n}}"));
    session.write("string.rs", format!("policy!({text:?});"));
    for command in
        ["show @", "show @ --rule first", "graph @", "lock @", "run @ log.csv", "audit @ log.csv", "diff door.policy @"]
    {
        let alone = session.run(&command.replace('@', "alone.policy"));
        assert!(alone.code < 2 && !alone.stdout.is_empty(), "{command}: {alone:?}");
        for path in ["saved.RS", "saved.RS:a", "string.rs"] {
            let ran = session.run(&command.replace('@', path));
            assert_eq!((ran.code, &ran.stdout), (alone.code, &alone.stdout), "{command}: {}", ran.stderr);
        }
    }
}

#[test]
fn an_error_is_at_its_line_and_column_in_the_rust_file() {
    let mut session = Session::new();
    for file in [
        "// é\nmod é { policy! {\n    /// Doc.\n    test(a) /* é */ ;\n\n\n\n\tact(b) $ } }",
        "fn f() {\n    policy!(\"test(\\\"\\u{e9}\\x41é\\\") ;\\r\\n\\t\\\n\n       test(b) $\");\n}",
        "policy!(r##\"test(\"a\\\\\")\n  ; test(b) $\"##);",
        "policy!(concat!(\"\\u{feff}test(a){\", 12, '}',\n    \" ; \", concat!(r\"test(b) $\")));",
        "policy!({ test(a) },\n    $ = 3);",
    ] {
        let (line, text) = file.lines().enumerate().find(|(_, text)| text.contains('$')).unwrap();
        let column = text.chars().position(|c| c == '$').unwrap() + 1;
        for saved in [file.to_owned(), format!("\u{feff}{}", file.replace('\n', "\r\n"))] {
            session.write("lib.rs", saved);
            let ran = session.run("check --json lib.rs");
            let place = &ran.json_lines()[0]["diagnostics"][0]["places"][0];
            assert_eq!(
                [&place["line"], &place["column"], &place["end_column"]],
                [line + 1, column, column + 1],
                "{ran:?}"
            );
            assert!(ran.stderr.starts_with(&format!("error: lib.rs: line {} col {column}: ", line + 1)), "{ran:?}");
        }
    }
}

#[test]
fn mistakes() {
    let mut session = Session::new();
    session.write("app/Cargo.toml", "");
    session.write("app/src/near.policy", "test(a) ->\n");
    for call in [
        "policy! {\n    statechart {\n        state a\n\n\n\n        state a\n    }\n}",
        "policy!(\"statechart { state a { on go => a } }\");",
        "policy!(include_str!(\"near.policy\"));",
        "policy!(file = \"src/near.policy\");",
        "policy!(file = \"near.policy\");",
        "policy!(file = concat!(env!(\"POLICY_UNSET\"), \"/a.policy\"));",
        "policy!({ test(a) ; act(b) }, max_states = 3);",
        "policy!({ test(a) ; act(send) }, handlers(fallible(sned)));",
        "policy!({ events a(n: int) system { rule r { at most 1 test(a) } } }, handlers);",
        "policy!();",
        "policy!({});",
        "policy! { statechart { state a }",
        "macro_rules! make { ($event:ident) => { policy! { test($event) } } }",
        &format!("{}{}", "(".repeat(100_000), ")".repeat(100_000)),
    ] {
        session.write("app/src/lib.rs", format!("// A crate.\n{call}\n"));
        assert_ne!(session.run("check app/src/lib.rs").code, 0);
    }
    session.write("latin1.rs", b"// \xe9\npolicy! { test(a) }");
    session.run("check latin1.rs");
    for text in ["// A crate.\rpolicy! { test(a) }\r", "policy! {\r    test(a) // first\r}\r"] {
        session.write("cr.rs", text);
        session.run("check cr.rs");
    }
    session.write("lib.rs", "policy! { test(a) }");
    session.run("check lib.rs --contract lib.rs");
    assert_snapshot!(session.transcript);
}

#[test]
fn the_macros_options_apply_and_flags_outrank_them() {
    let mut session = Session::new();
    session.write("app/Cargo.toml", "");
    session.write("app/refund.contract", fs::read(repository().join("examples/policies/refund.contract")).unwrap());
    let long = "test(a){300} ; act(x)";
    let stuck = "test(a) ; act(x) ; test(b) ; test(c)*";
    let pays = "(test(a) ; act(pay) ; test(b) ; act(pay_reviewed))*  assert always reachable act(pay_reviewed)";
    let in_time = "latency 1ms  statechart { state a { on go act(sendIt) goto b } state b { after 1s act(stop) goto a } } \
                   assert test(go) leads to act(stop) within 2s";
    for (text, options, flags) in [
        (long, "max_dfa_states = 400, max_nfa_states = 2000", "--max-dfa-states 400 --max-nfa-states 2000"),
        (stuck, "deny(no_progress)", "--deny no_progress"),
        (stuck, "allow(no_progress)", "--allow no_progress"),
        (pays, "contract = \"refund.contract\"", "--contract app/refund.contract"),
        (pays, "handlers(fallible)", "--all-fallible"),
        (pays, "handlers(fallible(settle), rename(act(pay) = settle))", "--fallible pay"),
        (in_time, "handlers(async(send_it))", "--async sendIt"),
        (in_time, "rename(sendIt = Post), handlers(async(post))", "--async sendIt"),
    ] {
        session.write("app/src/lib.rs", format!("policy!({{ {text} }}, {options});"));
        session.write("alone.policy", text);
        let mut verdict = |arguments: &str| {
            let mut record = session.run(&format!("check --json {arguments}")).json_lines().remove(0);
            let messages: Vec<_> =
                record["diagnostics"].as_array().unwrap().iter().map(|it| it["message"].clone()).collect();
            (record["chart"].take(), messages)
        };
        let embedded = verdict("app/src/lib.rs");
        assert_eq!(embedded, verdict(&format!("alone.policy {flags}")), "{options}");
        assert_ne!(embedded, verdict("alone.policy"), "{options}");
        assert_eq!(session.run("lock app/src/lib.rs").code, i32::from(embedded.0.is_null()), "{options}");
    }
    session.write("lib.rs", format!("policy!({{ {long} }}, max_dfa_states = 400, max_nfa_states = 2000);"));
    assert_eq!(session.run("check lib.rs --max-dfa-states 256").code, 1);
    session.write("lib.rs", format!("policy!({{ {stuck} }}, deny(no_progress));"));
    assert_eq!(session.run("check lib.rs --allow no_progress").code, 0);
}

#[test]
fn check_holds_a_policy_to_its_lock_files_and_lock_can_renew_them() {
    let mut session = Session::new();
    let call = |text: &str, options: &str| format!("policy!({{ {text} }}, {options});");
    let [old, new] = ["(test(a) ; test(b) ; act(x))*", "(test(a) ; act(x))*"];
    session.write("lib.rs", call(old, "lock = \"v1.lock\""));
    assert_eq!(session.run("check lib.rs").code, 1);
    let lock = session.command("lock lib.rs").output().unwrap().stdout;
    session.write("v1.lock", lock);
    assert_eq!(session.run("check lib.rs").code, 0);
    for options in ["lock = \"v1.lock\"", "migrate(\"v1.lock\")"] {
        session.write("lib.rs", call(new, options));
        assert_eq!(session.run("check lib.rs").code, 1);
        assert_eq!(session.run("diff v1.lock lib.rs").code, 1);
    }
    assert_snapshot!(session.transcript);
}
