//! The time and the flash of a `Runner`, beside each peer's.

mod drive;
mod flash;
mod subjects;

use generator::{Handled, Peer, handled};

use self::drive::{Prepare, Run, stream};
use crate::Result;
use crate::table::{Table, Target};

/// A figure for each of a machine's peers, in their order: ours, statig, `match` and hsmc, or ours and `step`.
type Figures = Vec<f64>;

pub fn report_time() {
    let machines = handled();
    let runs: Vec<Box<dyn Run>> =
        machines.iter().zip(subjects::ALL).flat_map(|(machine, subjects)| checked(machine, subjects)).collect();
    let mut times = drive::times(&runs).into_iter();
    let times: Vec<Figures> = machines.iter().map(|it| times.by_ref().take(it.peers().len()).collect()).collect();
    let ratios = [
        Ratio { title: "statig / ours", of: [1, 0], each: Target::AtLeast(1.0), mean: Target::AtLeast(2.0) },
        Ratio { title: "Ours / match", of: [0, 2], each: Target::None, mean: Target::AtMost(1.15) },
    ];
    print("ns an event", 2, &machines, &times, &ratios);
}

pub fn report_flash() -> Result {
    let machines = handled();
    let ratio = Ratio { title: "Ours / statig", of: [0, 1], each: Target::None, mean: Target::AtMost(0.85) };
    print("bytes of flash on a Cortex-M4", 0, &machines, &flash::measure(&machines)?, &[ratio]);
    Ok(())
}

struct Ratio {
    title: &'static str,
    of: [usize; 2],
    each: Target,
    mean: Target,
}

fn print(unit: &str, decimals: usize, machines: &[Handled], figures: &[Figures], ratios: &[Ratio]) {
    let (nested, flat): (Vec<_>, Vec<_>) = machines.iter().zip(figures).partition(|it| it.0.statechart().is_some());
    let cells = |machine: &Handled, figures: &Figures, peers: usize| {
        let figures = (0..peers).map(|peer| figures.get(peer).map_or(String::new(), |it| format!("{it:.decimals$}")));
        [machine.name.clone(), machine.innermost_states().to_string()].into_iter().chain(figures).collect::<Vec<_>>()
    };
    let columns =
        ["Machine", "Innermost states"].into_iter().chain(nested[0].0.peers().iter().copied().map(Peer::name));
    let columns = columns.chain(ratios.iter().flat_map(|ratio| [ratio.title, "Target"]));
    let table = Table::start(&format!("Nested machines with handlers: {unit}"), columns);
    let value = |ratio: &Ratio, figures: &Figures| figures[ratio.of[0]] / figures[ratio.of[1]];
    for &(machine, figures) in &nested {
        let verdicts = ratios.iter().flat_map(|ratio| ratio.each.judge(value(ratio, figures)));
        table.row(cells(machine, figures, 4).into_iter().chain(verdicts));
    }
    let means = ratios.iter().flat_map(|ratio| {
        let (product, count) =
            nested.iter().fold((1.0, 0.0), |(all, count), it| (all * value(ratio, it.1), count + 1.0));
        ratio.mean.judge(f64::powf(product, 1.0 / count))
    });
    table.row(["Geometric mean", "", "", "", "", ""].map(str::to_owned).into_iter().chain(means));

    let columns = ["Machine", "States", "`Runner`", "`step` and a `match`", "Ratio"];
    let table = Table::start(&format!("Flat machines with handlers: {unit}"), columns);
    for (machine, figures) in flat {
        table.row(cells(machine, figures, 2).into_iter().chain([format!("{:.2}", figures[0] / figures[1])]));
    }
}

/// Each library's run, once all have made the same calls and kept the same deadline at every event.
fn checked(machine: &Handled, subjects: &[Prepare]) -> Vec<Box<dyn Run>> {
    let stream = stream(&machine.chart);
    let runs: Vec<Box<dyn Run>> = subjects.iter().map(|prepare| prepare(&stream)).collect();
    let ours = runs[0].trace();
    assert!(ours.windows(2).filter(|pair| pair[0] != pair[1]).count() > ours.len() / 10, "{} is idle", machine.name);
    for (run, peer) in runs.iter().zip(machine.peers()) {
        let wrong = run.trace().iter().zip(&ours).position(|(theirs, ours)| theirs != ours);
        assert_eq!(wrong, None, "{} in {} differs from ours at that event", machine.name, peer.name());
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_library_makes_the_same_calls() {
        assert_eq!(handled().len(), subjects::ALL.len());
        for (machine, subjects) in handled().iter().zip(subjects::ALL) {
            checked(machine, subjects);
        }
    }

    #[test]
    #[should_panic(expected = "differs from ours")]
    fn another_machine_is_noticed() {
        checked(&handled()[1], &[subjects::ALL[1][0], subjects::ALL[2][1]]);
    }
}
