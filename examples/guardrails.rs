//! Gates an AI agent's tool calls by name, and tells the agent which rule said no.
policy_core::policy!(
    "ignore search, list_files
     rule mail { never test(send_mail) after test(read_inbox) until test(approve) }
     rule tested { test(deploy) requires test(run_tests) }
     rule fresh { never test(deploy) after test(edit_file) until test(run_tests) }"
);

fn main() {
    let mut gate = Machine::new();
    for tool in ["search", "read_inbox", "send_mail", "approve", "send_mail", "edit_file", "deploy", "rm_rf"] {
        let decision = gate.decide_name(tool);
        match decision.rules().map(Rule::name).collect::<Vec<_>>().join(", ") {
            _ if decision.is_handled() => println!("{tool}: go ahead"),
            rules if rules.is_empty() => println!("{tool}: no such tool"),
            rules => println!("{tool}: refused by {rules}"),
        }
    }
}
