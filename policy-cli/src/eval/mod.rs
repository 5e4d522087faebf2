//! `policy eval`.

mod facts;

use policy_compiler::contract::{self, Clause, Contract};
use policy_compiler::text::{printable, quoted};
use policy_compiler::tokens_and_errors;
use policy_tools::contract::{Outcome, evaluate};
use serde_json::{Value, json};

use crate::args::EvalArgs;
use crate::exit::{Exit, Failure, Result};
use crate::terminal::{self, BAD, GOOD};
use crate::{input, json};

pub fn eval(args: &EvalArgs) -> Result<Exit> {
    input::stdin_at_most_once([&*args.file, &*args.facts])?;
    let source = input::contracts(&args.file)?;
    let contracts = contract::compile(&source).map_err(|error| {
        // A lone word would pass for a policy's fragment.
        if !source.text().contains(['(', '{']) || !tokens_and_errors(source.text()).1.is_empty() {
            return Failure::rejected(&source, [&error]);
        }
        let help = "give the file of its contracts; `policy run` steps a policy";
        Failure::new("this is a policy, and `eval` asks contracts", help).at(input::name(&args.file))
    })?;
    let facts = facts::read(&args.facts, &contracts.fields)?;
    let outcome = evaluate(&contracts, &args.action, &facts).map_err(|error| {
        let actions = terminal::listed(contracts.triggers.iter().map(|action| quoted(action)));
        Failure::new(error, format!("give `--action` one of those listed: {actions}")).at(input::name(&args.file))
    })?;
    if args.json {
        json::print(&record(&args.action, &outcome))?;
    } else {
        terminal::print(&lines(&args.action, &outcome))?;
    }
    Ok(Exit::yes_if(outcome.permitted()))
}

fn lines(action: &str, outcome: &Outcome<'_>) -> Vec<String> {
    let (style, verdict) = if outcome.permitted() { (GOOD, "permitted") } else { (BAD, "blocked") };
    let mut lines = vec![format!("{action}: {style}{verdict}{style:#}")];
    for (contract, clause) in &outcome.violations {
        let tag = clause.source.as_ref().map_or(String::new(), |tag| format!(" [SOURCE:{tag}]"));
        lines.push(printable(&format!(
            "  violates {} ({}): {}{tag}",
            contract.name,
            contract.mode.name(),
            clause.text
        )));
    }
    lines.extend(outcome.logs.iter().map(|(_, log)| format!("  log: {}", printable(&log.message))));
    lines
}

/// The keys are those of the runtime's serialized `Outcome`, and the action.
fn record(action: &str, outcome: &Outcome<'_>) -> Value {
    let violation = |(contract, clause): &(&Contract, &Clause)| {
        json!({
            "contract": contract.name,
            "clause": clause.text,
            "source": clause.source,
            "mode": contract.mode.name(),
        })
    };
    json!({
        "action": action,
        "permitted": outcome.permitted(),
        "violations": outcome.violations.iter().map(violation).collect::<Value>(),
        "logs": outcome.logs.iter().map(|(_, log)| log.message.as_str()).collect::<Value>(),
    })
}
