//! The files that a macro call names.

use crate::scratch_crate::ScratchCrate;

const POLICY: &str = "# An order.\ntest(order) ;\ntest(pay) ; act(ship)\n";
const CONTRACT: &str = "CONTRACT Cap {\nCONTEXT { ENTITIES { n: int } }\nTRIGGER { ship }\n\
                        PROHIBITION { FORBID ship\nWHEN n > 5 }\n}\n";
const LOCK: &str = include_str!("../data/locks/order-v1.full.lock");

fn program(name: &str, options: &str) -> ScratchCrate {
    let program = ScratchCrate::new(name, "2024", &[]);
    let main = "println!(\"{FINGERPRINT} {:?}\", check(Trigger::Ship, &Facts { n: 9 }))";
    let call = format!("fsm::policy!(file = \"a.policy\", contract = \"a.contract\", {options});");
    program.write("src/main.rs", format!("{call} fn main() {{ {main} }}"));
    for (path, text) in [("a.policy", POLICY), ("a.contract", CONTRACT), ("a.lock", LOCK)] {
        program.write(path, text);
    }
    program
}

fn errors(program: &ScratchCrate) -> String {
    String::from_utf8(program.try_cargo(&["build"]).stderr).unwrap()
}

#[test]
fn an_edit_to_any_file_rebuilds() {
    for (name, option) in [("edit_locked", "lock = \"a.lock\""), ("edit_migrating", "migrate(\"a.lock\")")] {
        let program = program(name, option);
        for (path, text) in [("a.policy", POLICY), ("a.contract", CONTRACT), ("a.lock", LOCK)] {
            program.cargo(&["build"]);
            program.write(path, "$");
            assert!(errors(&program).contains(&format!("error: {path}: ")), "{path}");
            program.write(path, text);
        }
    }
}

#[test]
fn files_as_windows_saves_them_give_the_same_program() {
    let program = program("windows", "lock = \"a.lock\"");
    let clean = program.cargo(&["run"]);
    for (path, text) in [("a.policy", POLICY), ("a.contract", CONTRACT), ("a.lock", LOCK)] {
        program.write(path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    assert!(clean.contains("FORBID ship WHEN n > 5"), "{clean}");
    assert_eq!(program.cargo(&["run"]), clean);
}

#[test]
fn a_warning_is_no_error_and_the_deepest_policy_fits_the_stack_of_rustc() {
    let program = program("warning", "");
    program.write("a.policy", format!("let spare = eps\n{}test(a){} ; act(ship)", "(".repeat(128), ")".repeat(128)));
    let errors = errors(&program);
    assert!(
        errors.starts_with("warning:") && errors.contains("[unused_fragment]") && !errors.contains("error"),
        "{errors}"
    );
}

#[test]
fn a_relative_manifest_folder_finds_the_files_and_their_edits() {
    let program = program("relative_folder", "lock = \"a.lock\"");
    let with_cargo = program.cargo(&["run"]);
    // Other build systems give it relative to the folder that rustc runs in.
    let set = "cargo::rerun-if-changed=build.rs\\ncargo::rustc-env=CARGO_MANIFEST_DIR=../relative_folder";
    program.write("build.rs", format!("fn main() {{ println!(\"{set}\") }}"));
    assert_eq!(program.cargo(&["run"]), with_cargo);
    program.write("a.policy", "$");
    assert!(errors(&program).contains("error: a.policy: "));
}
