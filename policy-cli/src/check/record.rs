//! The lines of `policy check --json`.

use std::collections::BTreeMap;
use std::path::Path;

use policy_compiler::contract::{Contract, Contracts};
use policy_compiler::system::Member;
use policy_compiler::{Chart, Compiled, Diagnostic, Kind, Place, Rule, Severity, Source, StateId};
use serde_json::{Value, json};

use super::{Verdict, table_bytes};
use crate::json::answers;

pub(super) fn unreadable(path: &Path, message: &str) -> Value {
    json!({ "file": path.to_string_lossy(), "error": "unreadable", "message": message, "diagnostics": [] })
}

pub(super) fn checked(path: &Path, source: &Source, verdict: &Verdict) -> Value {
    let (mut record, diagnostics): (Value, &[Diagnostic]) = match verdict {
        Verdict::Policy(compiled) => (json!({ "chart": chart(compiled) }), &compiled.warnings),
        Verdict::Contracts(all) => (contracts(all), &[]),
        Verdict::Rejected(errors) => (rejection(&errors[0], source), errors),
    };
    record["file"] = path.to_string_lossy().into();
    record["diagnostics"] = diagnostics.iter().map(|it| diagnostic(it, source)).collect();
    record
}

fn chart(Compiled { chart, certificate, rules, .. }: &Compiled) -> Value {
    let mut record = json!({
        "star_height": certificate.star_height,
        "nfa_states": certificate.nfa_states,
        "dfa_states": certificate.dfa_states,
        "progress": certificate.progress,
        "assertions": certificate.assertions,
        "caveats": certificate.caveats,
        "fingerprint": chart.fingerprint().to_string(),
        "start": chart.state_name(chart.start()),
        "events": chart.events().map(|event| chart.event_name(event)).collect::<Value>(),
        "actions": chart.actions().map(|action| chart.action_name(action)).collect::<Value>(),
        "rules": rules.iter().map(Rule::name).collect::<Value>(),
    });
    if let Some(bytes) = table_bytes(chart) {
        let timers = chart.events().filter(|&event| chart.is_timer(event));
        record["table_bytes"] = bytes.into();
        record["guards"] = chart.guards().into();
        record["timers"] = timers.map(|event| chart.event_name(event)).collect();
        record["start_actions"] = chart.start_actions().iter().map(|&action| chart.action_name(action)).collect();
    } else {
        record["states"] = chart.states().map(|it| (chart.state_name(it), state(chart, it))).collect();
    }
    let mut messages: BTreeMap<&str, &str> = rules.iter().filter_map(|it| Some((it.name(), it.message()?))).collect();
    if let Some(system) = chart.system() {
        let members = system.sorted_members().into_iter();
        messages.extend(members.clone().filter_map(|it| Some((it.name.as_str(), it.message.as_deref()?))));
        // Progress is not checked of a system, and only its rules have a start.
        (record["progress"], record["start"]) = (Value::Null, Value::Null);
        record["rules"] = members.clone().map(|member| member.name.as_str()).collect();
        record["state_bits"] = system.bits().into();
        record["system"] = members.map(|member| (member.name.as_str(), rule(member))).collect();
    }
    if !messages.is_empty() {
        record["messages"] = messages.into_iter().collect();
    }
    let hosts = chart.events().filter(|&event| chart.is_hosts(event) && !chart.is_timer(event));
    let hosts: Vec<&str> = hosts.map(|event| chart.event_name(event)).collect();
    if !hosts.is_empty() {
        record["host"] = hosts.into();
    }
    record
}

fn rule(member: &Member) -> Value {
    let chart = &member.chart;
    json!({
        "property": member.property.as_ref().map(|property| property.text.as_str()),
        "start": chart.state_name(chart.start()),
        "states": chart.states().len(),
        "bits": member.bits(),
        "events": chart.events().map(|event| chart.event_name(event)).collect::<Value>(),
        "actions": chart.actions().map(|action| chart.action_name(action)).collect::<Value>(),
        "guards": chart.guards(),
    })
}

fn state(chart: &Chart, state: StateId) -> Value {
    let mut on = BTreeMap::new();
    let mut proposes = BTreeMap::new();
    for (event, edge) in chart.edges(state) {
        on.insert(chart.event_name(event), chart.state_name(edge.target));
        proposes.extend(edge.action.map(|action| (chart.event_name(event), chart.action_name(action))));
    }
    json!({
        "action": chart.action_of(state).map(|action| chart.action_name(action)),
        "accepting": chart.is_accepting(state),
        "priority": chart.priority(state),
        "on": on,
        "proposes": proposes,
    })
}

fn contracts(all: &Contracts) -> Value {
    let contract = |contract: &Contract| {
        let triggers: Value = contract.triggers.iter().map(|trigger| trigger.action.as_str()).collect();
        json!({ "name": contract.name, "mode": contract.mode.name(), "triggers": triggers })
    };
    json!({
        "contracts": all.contracts.iter().map(contract).collect::<Value>(),
        "facts": all.fields.iter().map(|field| (field.to_string(), field.kind.name())).collect::<Value>(),
    })
}

/// The first error, with what its kind knows.
fn rejection(error: &Diagnostic, source: &Source) -> Value {
    let mut record = match error.kind() {
        Kind::StarHeight { height } => json!({ "star_height": height }),
        Kind::NfaLimit { states } => json!({ "nfa_states": states }),
        Kind::Ambiguous { state, actions } => json!({ "state": state, "actions": actions }),
        _ => json!({}),
    };
    record["error"] = error.kind().code().into();
    record["message"] = error.message().into();
    if let Some(trace) = error.trace() {
        record["trace"] = trace.into();
    }
    if let Some(place) = error.places().first() {
        let start = source.position(place.range.start);
        (record["line"], record["column"]) = (start.line.into(), start.column.into());
    }
    with_answers(record, error)
}

fn with_answers(mut record: Value, diagnostic: &Diagnostic) -> Value {
    if diagnostic.answers().iter().any(|answers| !answers.is_empty()) {
        record["answers"] = answers(diagnostic.answers());
    }
    record
}

fn diagnostic(diagnostic: &Diagnostic, source: &Source) -> Value {
    let place = |place: &Place| {
        let start = source.position(place.range.start);
        let end = source.position(place.range.end);
        json!({
            "line": start.line,
            "column": start.column,
            "end_line": end.line,
            "end_column": end.column,
            "label": place.label,
        })
    };
    let record = json!({
        "severity": if diagnostic.severity() == Severity::Error { "error" } else { "warning" },
        "code": diagnostic.kind().code(),
        "message": diagnostic.message(),
        "places": diagnostic.places().iter().map(place).collect::<Value>(),
        "trace": diagnostic.trace(),
        "notes": diagnostic.notes(),
        "help": diagnostic.help(),
    });
    with_answers(record, diagnostic)
}
