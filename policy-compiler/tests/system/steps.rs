//! Every step of a system.

use fastrand::Rng;
use policy_compiler::Reply;

use crate::model::{Forms, Set, seeds};
use crate::run::{ask, bare, explore, letters, model_of, rules_of, start, step};

#[test]
fn a_system_steps_refuses_and_accepts_as_its_bare_rules_do() {
    let mut compared = 0;
    for seed in seeds(200) {
        let set = Set::small(&mut Rng::with_seed(seed), Forms::Wild);
        let (Some(bare), system, text) = (bare(&set), model_of(&set.system()), set.system()) else { continue };
        let (members, letters) = (system.rules(), letters(&[&bare, &system]));
        let pairs = explore((start(&bare).0, start(&system).0), |(one, other)| {
            let accepts = members.iter().zip(other).all(|(member, &state)| member.chart.is_accepting(state));
            assert_eq!(bare.charts()[0].is_accepting(one[0]), accepts, "{text}{other:?}");
            let both = |&(event, answers): &(&str, usize)| {
                let (expected, found) = (step(&bare, one, event, answers), step(&system, other, event, answers));
                assert_eq!(expected.as_ref().map(|it| &it.1), found.as_ref().map(|it| &it.1), "{text}{event}");
                Some((expected?.0, found?.0))
            };
            letters.iter().filter_map(both).collect()
        });
        compared += pairs.len();
    }
    assert!(compared > 1000, "{compared}");
}

#[test]
fn guards_and_statechart_rules_step_as_the_model_does() {
    for seed in seeds(200) {
        let set = Set::small(&mut Rng::with_seed(seed), Forms::All);
        let (system, text) = (model_of(&set.system()), set.system());
        let (members, letters) = (system.rules(), letters(&[&system]));
        assert_eq!(set.start().1, start(&system).1, "{text}");
        explore((set.start().0, start(&system).0), |(states, place)| {
            let both = |&(event, answers): &(&str, usize)| match set.step(states, event, answers) {
                Ok((states, actions)) => {
                    let found = step(&system, place, event, answers);
                    assert_eq!(found.as_ref().map(|it| &it.1), Some(&actions), "{text}{event} {answers} {place:?}");
                    Some((states, found?.0))
                }
                Err(refusing) => {
                    let (mut stays, id) = (place.clone(), system.find_event(event).unwrap());
                    let Ok(Reply::Refused(named)) = rules_of(&system).step(&mut stays, id, &mut ask(&system, answers))
                    else {
                        panic!("{text}{event} {answers} {place:?}")
                    };
                    // Those that would have to ask a guard may go unnamed.
                    assert!(named.iter().all(|&it| refusing.contains(&members[it].name.as_str())), "{text}{event}");
                    assert_eq!((named.is_empty(), &stays), (refusing.is_empty(), place), "{text}{event}");
                    None
                }
            };
            letters.iter().filter_map(both).collect()
        });
    }
}
