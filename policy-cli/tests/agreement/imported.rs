//! What `policy import` prints builds, however alike the file's names are.

use std::process::Command;

use crate::scratch_crate::ScratchCrate;

const CHART: &str = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml">
  <state id="Idle">
    <history id="idle_"><transition target="IDLE"/></history>
    <state id="idle">
      <onentry><send event="late" delayexpr="ready" id="i"/></onentry><onexit><cancel sendid="i"/></onexit>
      <transition event="door.open" cond="ready" target="IDLE"><log label="ready"/></transition>
      <transition event="door_open" cond="on_step"><log label="on_step"/><log label="Ready"/></transition>
      <transition event="doorOpen late" target="idle2"><raise event="DoorOpen"/><log label="idle"/></transition>
    </state>
    <state id="IDLE"><transition event="self Self" target="self"><log label="crate"/><log label="crate_"/></transition></state>
  </state>
  <state id="idle2"><transition event="DoorOpen" target="idle_"><log label="+"/><log label="-"/></transition></state>
  <final id="self"/>
</scxml>"#;

#[test]
fn names_that_are_alike_stay_apart() {
    let scratch = ScratchCrate::new("imported", "2024", &[]);
    scratch.write("chart.scxml", CHART);
    let mut import = Command::new(env!("CARGO_BIN_EXE_policy"));
    let output =
        import.args(["import", "chart.scxml", "--allow=restarted_timer"]).current_dir(&scratch.root).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let policy = String::from_utf8(output.stdout).unwrap();
    let rename = policy.lines().last().unwrap().strip_prefix("# ").unwrap();
    scratch.write("chart.policy", &policy);
    let call = |options| format!("fsm::policy!(file = \"chart.policy\", allow(restarted_timer), {rename}, {options});");
    let main = r#"fn main() { print!("{:?}", ["door.open", "door_open", "doorOpen"].map(|it| a::Event::from_name(it).unwrap().name())) }"#;
    scratch.write("src/main.rs", format!("pub mod a {{ {} }} pub mod b {{ {} }} {main}", call(""), call("handlers")));
    let output = scratch.try_cargo(&["run"]);
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed, r#"["door.open", "door_open", "doorOpen"]"#, "{}", String::from_utf8_lossy(&output.stderr));
}
