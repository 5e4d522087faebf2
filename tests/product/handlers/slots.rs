//! Values that share their bytes.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use super::Log;

#[test]
fn values_that_never_exist_together_take_the_room_of_one() {
    type Buffer = [u8; 256];
    policy_core::policy!(
        "statechart { state a { on n goto b } state b { on n goto c } state c { on n goto d } state d { on n goto a } }",
        handlers(data(a: Buffer, b: Buffer, c: Buffer, d: Buffer)),
    );
    impl Handlers for () {
        fn make_a(&mut self) -> Buffer {
            [1; 256]
        }
        fn make_b(&mut self, a: &mut Buffer) -> Buffer {
            a.map(|byte| byte + 1)
        }
        fn make_c(&mut self, b: &mut Buffer) -> Buffer {
            b.map(|byte| byte + 1)
        }
        fn make_d(&mut self, c: &mut Buffer) -> Buffer {
            c.map(|byte| byte + 1)
        }
    }
    assert!(size_of::<Runner<()>>() <= 257 + 48, "{}", size_of::<Runner<()>>());
    let mut runner = Runner::new(());
    runner.handle(Event::N).unwrap();
    let copy = runner.clone();
    runner.handle(Event::N).unwrap();
    assert_eq!((copy.data().b, copy.data().c), (Some(&[2; 256]), None));
    assert_eq!((runner.data().b, runner.data().c), (None, Some(&[3; 256])));
}

#[test]
fn a_displaced_value_is_kept_for_a_later_method_even_past_a_panic() {
    policy_core::policy!(
        "statechart { state old { on go goto new } state new { entry act(compare) } }",
        handlers(data(old: Rc<str>, new: u8)),
    );
    struct Brittle(Rc<str>, Option<String>);
    impl Handlers for Brittle {
        fn make_old(&mut self) -> Rc<str> {
            Rc::clone(&self.0)
        }
        fn make_new(&mut self, _: &mut Rc<str>) -> u8 {
            2
        }
        fn compare(&mut self, old: &mut Rc<str>, new: &mut u8) {
            if self.1.replace(format!("{old} {new}")).is_none() {
                resume_unwind(Box::new(()));
            }
        }
    }
    let old = Rc::from("one");
    let mut runner = Runner::new(Brittle(Rc::clone(&old), None));
    assert!(catch_unwind(AssertUnwindSafe(|| runner.handle(Event::Go))).is_err());
    assert_eq!(Rc::strong_count(&old), 3);
    runner.handlers_mut().1 = Some(String::new());
    runner.resume().unwrap();
    assert_eq!((runner.handlers().1.as_deref(), Rc::strong_count(&old)), (Some("one 2"), 2));
}

#[test]
fn an_action_that_is_left_gets_the_value_that_an_early_one_displaced() {
    policy_core::policy!(
        "statechart { state old { on go act(close) goto new } state new }",
        handlers(fallible, data(old: String, new: u8)),
    );
    impl Handlers for Log {
        type Error = ();
        fn make_old(&mut self) -> String {
            "old".into()
        }
        fn make_new(&mut self, _: &mut String) -> u8 {
            2
        }
        fn close(&mut self, old: &mut String) -> Result<(), ()> {
            self.note(&*old);
            if self.0.len() == 1 { Err(()) } else { Ok(()) }
        }
    }
    let mut runner = Runner::new(Log::default()).unwrap();
    assert!(runner.handle(Event::Go).is_err());
    assert_eq!((runner.data().old, runner.data().new), (None, Some(&2)));
    runner.resume().unwrap();
    assert_eq!(runner.handlers_mut().take(), "old, old");
}

#[test]
fn a_state_that_a_step_passes_through_leaves_another_regions_value_alone() {
    policy_core::policy!(
        "statechart {
            parallel both {
                state left { state stays { on leave goto gone } state gone }
                state right { state rest { on poke goto passing } state passing { always goto rest } }
            }
        }",
        handlers(data(stays: u8, passing: u8)),
    );
    impl Handlers for () {
        fn make_stays(&mut self) -> u8 {
            1
        }
        fn make_passing(&mut self) -> u8 {
            2
        }
    }
    let mut runner = Runner::new(());
    runner.handle(Event::Poke).unwrap();
    assert_eq!((runner.data().stays, runner.data().passing), (Some(&1), None));
}

#[test]
fn a_value_that_is_made_twice_does_not_push_out_one_from_before_the_step() {
    policy_core::policy!(
        "statechart {
            state old { on go raise(again) goto new }
            state new { on again act(compare) goto new }
        }",
        handlers(fallible, data(old: u8, new: u8)),
    );
    impl Handlers for Log {
        type Error = ();
        fn make_old(&mut self) -> u8 {
            9
        }
        fn make_new(&mut self, _: &mut u8) -> u8 {
            self.note("make");
            self.0.len().try_into().unwrap()
        }
        fn compare(&mut self, old: &mut u8, new: &mut u8) -> Result<(), ()> {
            self.note(format!("{old} {new}"));
            if self.0.len() == 2 { Err(()) } else { Ok(()) }
        }
    }
    let mut runner = Runner::new(Log::default()).unwrap();
    assert!(runner.handle(Event::Go).is_err());
    runner.resume().unwrap();
    assert_eq!(runner.handlers_mut().take(), "make, 9 1, make, 9 1");
    assert_eq!(runner.data().new, Some(&3));
}
