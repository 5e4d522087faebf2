use std::collections::BTreeSet;

use fsm::composite::{Actions, Machine, Statechart};
use fsm::{NoContract, Status, Symbol};

fn proposal<P: Statechart>(actions: Actions<P>) -> String {
    let started: BTreeSet<&str> = actions.timers().map(|timer| timer.event.name()).collect();
    assert_eq!(started.len(), actions.timers().count());
    format!("{:?} {started:?}", actions.map(Symbol::name).collect::<Vec<_>>())
}

fn describe<P: Statechart<Contract = NoContract>>(combinations: usize) {
    let (start, actions) = Machine::<P>::start();
    println!("{}", proposal(actions));
    let (mut reached, mut next) = (vec![start], 0);
    while let Some(machine) = reached.get(next).cloned() {
        next += 1;
        assert_eq!(Machine::restore(&machine.save()), Ok(machine.clone()));
        let active: Vec<&str> = machine.active().map(Symbol::name).collect();
        let all: Vec<&str> = P::State::ALL.iter().filter(|&&state| machine.is_in(state)).map(|it| it.name()).collect();
        let millis = |timer: fsm::composite::Timer<P>| timer.duration.fixed().unwrap().as_millis();
        let timers: BTreeSet<_> = machine.timers().map(|timer| (timer.event.name(), millis(timer))).collect();
        println!("machine {active:?} {all:?} {:?} {timers:?}", machine.vars());
        for (&event, answers) in P::Event::ALL.iter().flat_map(|event| (0..4).map(move |answers| (event, answers))) {
            let bit = |guard: P::Guard| 1 << GUARDS.iter().position(|&name| name == guard.name()).unwrap();
            let (mut moved, mut asked) = (machine.clone(), 0);
            let step = moved.step_with(event, &(), |guard| {
                assert_eq!(asked & bit(guard), 0, "a guard is asked twice");
                asked |= bit(guard);
                answers & bit(guard) != 0
            });
            let by_name = machine.clone().decide_name_with(event.name(), &(), |guard| answers & bit(guard) != 0);
            if step.is_ok() && !event.name().starts_with('t') {
                assert_eq!((&by_name.after, Some(by_name.actions)), (&moved, step.ok()));
            } else {
                assert_eq!((&by_name.after, by_name.status), (&machine, Status::Refused));
            }
            let Ok(actions) = step else {
                assert_eq!(moved, machine);
                println!("{};{asked};;[] {{}}", event.name());
                continue;
            };
            reached.extend((!reached.contains(&moved)).then(|| moved.clone()));
            let number = reached.iter().position(|known| *known == moved).unwrap();
            println!("{};{asked};{number};{}", event.name(), proposal(actions));
        }
    }
    assert_eq!(reached.len(), combinations);
}

macro_rules! describe {
    () => {
        pub fn describe() {
            crate::describe::<ThisPolicy>(CERTIFICATE.dfa_states);
        }
    };
}
