use policy_core::{Nothing, Symbol};

#[test]
fn variants_follow_the_table_in_the_manual() {
    policy_core::policy!(
        r#"test(syn_ack) | test("low-risk") | test("a b") | test(readFile) | test(HTTP_GET) | test(type) | test(self)
           | test(all) | test(a_l_l) | test("2fa") | test(v1_2) | test("größe") | test("+") | test("")"#
    );
    let page = include_str!("../../docs/macro.md");
    for event in Event::ALL {
        let spelled = if event.name().is_empty() { r#""""# } else { event.name() };
        let row = format!("| `{spelled}` | `{event:?}` |");
        assert!(page.contains(&row), "{row}");
    }
}

#[test]
fn states_are_ordered_by_number_and_the_rest_by_name() {
    policy_core::policy!("test(b){11} ; (test(a) ; act(z) | test(c) ; act(y))");
    let numbers = State::ALL.map(|state| state.name()[1..].parse::<u32>().unwrap());
    assert!(numbers.is_sorted() && State::ALL.is_sorted() && numbers.contains(&10));
    assert_eq!((Event::ALL, Action::ALL), ([Event::A, Event::B, Event::C], [Action::Y, Action::Z]));
}

#[test]
fn rename_changes_the_variant_and_nothing_else() {
    mod renamed {
        policy_core::policy!(r#"test("low-risk") | test(low_risk)"#, rename("low-risk" = Dashed));
    }
    use renamed::Event;
    assert_eq!((Event::Dashed.name(), Event::LowRisk.name()), ("low-risk", "low_risk"));
    assert_eq!("low-risk".parse(), Ok(Event::Dashed));
    assert_eq!("Dashed".parse::<Event>().unwrap_err().to_string(), "unknown event name");
    assert_eq!(format!("{:>9}", Event::Dashed), " low-risk");
}

#[test]
fn a_large_set_of_names_is_found_exactly() {
    policy_core::policy!(
        "ignore a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9,
                c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, d0, d1, d2, d3, d4, d5, d6, d7, d8, d9
         ignore \"größe\"
         test(go)"
    );
    for event in Event::ALL {
        assert_eq!(Event::from_name(event.name()), Some(event));
        for other in [event.name().to_uppercase(), format!("{event} "), event.name()[..1].to_owned()] {
            assert_eq!(Event::from_name(&other), None);
        }
    }
}

#[test]
fn so_is_one_that_is_large_enough_to_hash() {
    policy_core::policy!("test(go){300}", max_nfa_states = 1000, max_dfa_states = 400);
    assert_eq!(State::ALL.len(), 301);
    for state in State::ALL {
        assert_eq!(State::from_name(state.name()), Some(state));
        assert_eq!([State::from_name(&state.name().to_uppercase()), State::from_name(&state.name()[1..])], [None; 2]);
    }
}

#[test]
fn an_enum_may_be_empty() {
    policy_core::policy!("eps");
    assert_eq!((Event::ALL.len(), Action::ALL.len(), Event::from_name("")), (0, 0, None));
    assert!(Machine::new().is_final() && !Machine::new().decide_name("a").is_handled());
    assert!(Nothing::from_name("").is_none() && "".parse::<Nothing>().is_err());
}
