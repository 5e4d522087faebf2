//! `policy show` and `policy graph`.

use std::borrow::Cow;

use policy_compiler::system::{Member, Reply, System};
use policy_compiler::text::{printable, quoted, spelled};
use policy_compiler::{Chart, Diagnostic, separate_rules};
use policy_tools::{Route, draw};

use crate::args::{DrawArgs, GraphFormat};
use crate::exit::{Exit, Failure, Result};
use crate::input;
use crate::loading::Policy;
use crate::{mermaid, terminal};

pub fn table(args: &DrawArgs) -> Result<Exit> {
    draw(args, |chart, route, rule| {
        let lines = rule.into_iter().flat_map(heading);
        lines.map(|line| line + "\n").chain([draw::table(chart, route)]).collect()
    })
}

pub fn diagram(args: &DrawArgs, format: GraphFormat) -> Result<Exit> {
    draw(args, |chart, route, rule| {
        // One rule that was asked for is a plain diagram. Otherwise each has its heading.
        let rule = rule.filter(|_| args.rule.len() != 1);
        let heading = |prefix: &str| -> String {
            rule.into_iter().flat_map(heading).flat_map(|line| [prefix.to_owned(), line + "\n"]).collect()
        };
        match format {
            GraphFormat::Mermaid => {
                let diagram = draw::mermaid(chart, route);
                mermaid::warn_if_too_large(&diagram);
                // Mermaid reads one diagram, so several make a page of Markdown, where indented text stays text.
                if rule.is_some() { format!("{}\n```mermaid\n{diagram}```\n", heading("    ")) } else { diagram }
            }
            GraphFormat::Dot => heading("// ") + &draw::dot(chart, route),
        }
    })
}

fn heading(Member { name, message, property, .. }: &Member) -> impl Iterator<Item = String> {
    let message = message.as_ref().map_or(String::new(), |message| format!(" ({})", printable(message)));
    let property = property.as_ref().map(|property| format!("  {}", printable(&property.text)));
    [format!("rule {}{message}", spelled(name))].into_iter().chain(property)
}

/// A policy whose only fault is an assertion is drawn all the same, with its first counterexample.
fn draw(args: &DrawArgs, picture: impl Fn(&Chart, &Route, Option<&Member>) -> String) -> Result<Exit> {
    let options = args.policy.options.to_options()?;
    let source = input::source(&args.policy.file)?;
    let mut fault = None;
    let mut exit = Exit::Yes;
    let policy = Policy::read(&args.policy.file, &source, &options, |rejection| {
        let failure = Failure::rejected(&source, rejection.errors());
        let Some(chart) = rejection.chart() else { return Err(failure) };
        (fault, exit) = (Some(rejection.first().clone()), terminal::report(&failure));
        Ok(Policy { chart: chart.clone(), rules: Vec::new(), is_lock: false })
    })?;
    let chart = if args.rule.is_empty() || policy.chart.system().is_some() {
        Cow::Borrowed(&policy.chart)
    } else if policy.is_lock {
        return Err(Failure::new(
            "only a system's lock file knows its rules",
            "give the policy, or leave out `--rule`",
        ));
    } else {
        let separated = separate_rules(&source, &options).map_err(|it| Failure::rejected(&source, it.errors()))?;
        if !separated.has_rules {
            return Err(Failure::new("the policy has no rules", "leave out `--rule`"));
        }
        Cow::Owned(separated.chart)
    };
    let handled = fault.as_ref().filter(|_| chart.system().is_some()).map_or(usize::MAX, |it| handled(&chart, it));
    let route = |chart: &Chart| fault.as_ref().map_or_else(Route::default, |fault| Route::new(chart, fault, handled));
    let text = match chart.system() {
        Some(system) => {
            let rules = chosen(system, &args.rule)?.into_iter();
            rules.map(|rule| picture(&rule.chart, &route(&rule.chart), Some(rule))).collect::<Vec<String>>().join("\n")
        }
        None => picture(&chart, &route(&chart), None),
    };
    terminal::print_exactly(&text)?;
    Ok(exit)
}

/// The rules of these names, or else all.
fn chosen<'a>(system: &'a System, names: &[String]) -> Result<Vec<&'a Member>> {
    let find = |name: &String| {
        let known = system.members.iter().map(|member| member.name.as_str());
        let missing =
            || Failure::new(format!("the policy has no rule {}", quoted(name)), terminal::suggest(name, known));
        system.find(name).map(|rule| &system.members[rule]).ok_or_else(missing)
    };
    if names.is_empty() { Ok(system.members.iter().collect()) } else { names.iter().map(find).collect() }
}

/// How many steps of a counterexample a system handles. The last may be refused, and then moves no rule.
fn handled(chart: &Chart, fault: &Diagnostic) -> usize {
    let mut states = chart.system().map(System::start).unwrap_or_default();
    let steps = fault.trace().unwrap_or_default().iter().zip(fault.answers());
    let taken = steps.take_while(|(name, answers)| {
        let mut ask = |guard: usize| Some(answers.iter().any(|(name, holds)| *holds && *name == chart.guards()[guard]));
        let reply = chart.find_event(name).map(|event| chart.step_system(&mut states, event, &mut ask));
        matches!(reply, Some(Ok(Reply::Handled(_))))
    });
    taken.count()
}
