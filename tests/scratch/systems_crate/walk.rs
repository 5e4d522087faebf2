use fsm::__private::system::{advance_on, state};
use fsm::composite::{Machine, System};
use fsm::{EventSymbol, NoContract, Symbol};

fn names<S: Symbol>(symbols: impl Iterator<Item = S>) -> Vec<&'static str> {
    symbols.map(Symbol::name).collect()
}

fn states<P: System>(machine: &Machine<P>) -> Vec<&'static str> {
    P::Rule::ALL.iter().map(|&rule| machine.state_name(rule)).collect()
}

/// A line of `script` is empty to start again, or has an event, its answers and maybe a snapshot of the bare rules.
fn walk<P: System<Contract = NoContract>, Edited: System>(
    script: &str,
    refusing: impl Fn(Machine<P>, P::Event, &dyn Fn(P::Guard) -> bool) -> Vec<&'static str>,
) {
    let (start, actions) = Machine::<P>::start();
    println!("system {:?}", names(actions));
    let (mut machine, mut narrow) = (start.clone(), P::START.0);
    for line in script.lines() {
        let [event, answers, bare @ ..] = &line.split(' ').collect::<Vec<_>>()[..] else {
            (machine, narrow) = (start.clone(), P::START.0);
            continue;
        };
        let (event, answers) = (P::Event::from_trusted_name(event).unwrap(), answers.parse::<usize>().unwrap());
        let bit = |guard: P::Guard| if guard.name() == "g" { 1 } else { 2 };
        let (before, mut asked) = (machine.clone(), 0);
        let refusers = refusing(machine.clone(), event, &|guard| answers & bit(guard) != 0);
        let step = machine.step_with(event, &(), |guard| {
            assert_eq!(asked & bit(guard), 0, "a guard is asked twice");
            asked |= bit(guard);
            answers & bit(guard) != 0
        });
        // A narrow target applies a large system's masks in another way.
        let narrow_step = advance_on::<P, false>(&mut narrow, event, |guard| answers & bit(guard) != 0);
        assert_eq!(narrow_step.is_ok(), step.is_ok(), "{event} on a narrow target");
        for &rule in P::Rule::ALL {
            assert_eq!(state::<P>(&narrow, rule.index()), machine.__state_index(rule), "{rule} on a narrow target");
        }
        match step {
            Ok(actions) => print!("{:?} {refusers:?}", names(actions)),
            Err(refusal) => {
                let named = names(refusal.rules());
                assert!(named.iter().all(|rule| refusers.contains(rule)) && named.is_empty() == refusers.is_empty());
                assert_eq!(machine, before);
                print!("refused {refusers:?}");
            }
        }
        assert_eq!(Machine::restore(machine.save().as_ref()), Ok(machine.clone()));
        let edited = Machine::<Edited>::restore(machine.save().as_ref()).unwrap();
        print!(" {:?} {} {:?}", states(&machine), machine.is_accepting(), states(&edited));
        if !bare.is_empty() {
            let snapshot: Vec<u8> = bare.iter().map(|byte| byte.parse().unwrap()).collect();
            print!(" {:?}", states(&Machine::<P>::restore(&snapshot).unwrap()));
        }
        println!();
    }
}
