fsm::policy!(file = "pump.policy");

fn main() {
    let (mut seen, mut pending) = (std::collections::HashSet::new(), vec![Machine::start().0]);
    while let Some(machine) = pending.pop() {
        if seen.insert(machine.clone()) {
            assert_eq!(Machine::restore(&machine.save()), Ok(machine.clone()));
            for (event, answer) in Event::ALL.into_iter().flat_map(|event| [(event, false), (event, true)]) {
                let mut next = machine.clone();
                pending.extend(next.step(event, |_| answer).is_ok().then_some(next));
            }
        }
    }
    assert_eq!(seen.len(), CERTIFICATE.dfa_states);
    println!("all restored");
}
