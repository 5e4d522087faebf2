//! `policy show` and `policy graph`.

use policy_compiler::text::{printable, quoted, spelled};
use policy_compiler::{Chart, Diagnostic, Model, Product, Reply, Rule, RuleSet, separate_rules};
use policy_tools::{Route, draw};

use crate::args::{DrawArgs, GraphFormat};
use crate::exit::{Exit, Failure, Result};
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

fn heading(Rule { name, message, property, .. }: &Rule) -> impl Iterator<Item = String> {
    let message = message.as_ref().map_or(String::new(), |message| format!(" ({})", printable(message)));
    let property = property.as_ref().map(|property| format!("  {}", printable(&property.text)));
    [format!("rule {}{message}", spelled(name))].into_iter().chain(property)
}

/// A policy whose only fault is an assertion is drawn all the same, with its first counterexample.
fn draw(args: &DrawArgs, picture: impl Fn(&Chart, &Route, Option<&Rule>) -> String) -> Result<Exit> {
    let mut fault = None;
    let mut exit = Exit::Yes;
    let policy = Policy::load_or(&args.policy.file, &args.policy.options, |source, rejection| {
        let failure = Failure::rejected(source, rejection.errors());
        let Some(model) = rejection.model() else { return Err(failure) };
        fault = Some(rejection.first().clone());
        exit = terminal::report(&failure);
        Ok(model.clone())
    })?;
    let route =
        |chart: &Chart, handled| fault.as_ref().map_or_else(Route::default, |fault| Route::new(chart, fault, handled));
    let each_rule = |system: &RuleSet| -> Result<String> {
        let handled = fault.as_ref().map_or(0, |fault| handled(system, fault));
        let pictures = chosen(system, &args.rule)?
            .into_iter()
            .map(|rule| picture(&rule.chart, &route(&rule.chart, handled), Some(rule)));
        Ok(pictures.collect::<Vec<String>>().join("\n"))
    };
    let text = match &policy.lock.model {
        Model::System(system) => each_rule(system)?,
        Model::Gate(_) => return Err(Failure::new("a gate cannot be drawn", "use `policy check`")),
        Model::Single(chart) | Model::Product(Product { chart, .. }) if args.rule.is_empty() => {
            picture(chart, &route(chart, usize::MAX), None)
        }
        Model::Product(_) => {
            let separated = separate_rules(&policy.source, &policy.options)
                .map_err(|it| Failure::rejected(&policy.source, it.errors()))?;
            each_rule(&separated.system)?
        }
        Model::Single(_) if policy.is_lock => {
            return Err(Failure::new(
                "only a system's lock file knows its rules",
                "give the policy, or leave out `--rule`",
            ));
        }
        Model::Single(_) => return Err(Failure::new("the policy has no rules", "leave out `--rule`")),
    };
    terminal::print_exactly(&text)?;
    Ok(exit)
}

/// The rules of these names, or else all.
fn chosen<'a>(system: &'a RuleSet, names: &[String]) -> Result<Vec<&'a Rule>> {
    let find = |name: &String| {
        let known = system.rules.iter().map(|rule| rule.name.as_str());
        let missing =
            || Failure::new(format!("the policy has no rule {}", quoted(name)), terminal::suggest(name, known));
        system.find(name).map(|rule| &system.rules[rule]).ok_or_else(missing)
    };
    if names.is_empty() { Ok(system.rules.iter().collect()) } else { names.iter().map(find).collect() }
}

/// How many steps of a counterexample a system handles. The last may be refused, and then moves no rule.
fn handled(system: &RuleSet, fault: &Diagnostic) -> usize {
    let mut states = system.start();
    let steps = fault.trace().unwrap_or_default().iter().zip(fault.answers());
    let taken = steps.take_while(|(name, answers)| {
        let mut ask =
            |guard: usize| Some(answers.iter().any(|(name, holds)| *holds && *name == system.guards()[guard]));
        let reply = system.find_event(name).map(|event| system.step(&mut states, event, &mut ask));
        matches!(reply, Some(Ok(Reply::Handled(_))))
    });
    taken.count()
}
