//! Policies written as Rust tokens.

use policy_compiler::{Options, Source, compile};

fn fingerprint(text: &str) -> String {
    compile(&Source::new(text), &Options::default()).unwrap().model.fingerprint().to_string()
}

#[rustfmt::skip]
mod odd {
    // The test below reads this file between the two marks.
    policy_core::policy! { // >>
        //! Everything that Rust's lexer and ours could disagree on.
        events type, self, fn, _, "low-risk", "\u{e9}\x41\t\\\"", "a // b # c", /* a /* nested */ comment */ "\012"
        statechart {
            /** A block. */
            var n: -3..=3 = -1
            var on_time: bool = true
            /// Quotes: "#, ', \.
            //// No rustdoc.
            state idle {
                on type if n<-2 or n>=3 or n!=-n and not(n%2==0) set(n = 0-n) goto waiting
                on self, fn, _, "low-risk", "\u{e9}\x41\t\\\"", "a // b # c", "\012" set(n = min(n+1, 3))
            }
            state waiting { after 250us as a after 500ms as b after 5 s as c after 1.5min as d after 1d as e goto idle }
        }
        assert always n <= 3
            // Not this.
            and (on_time or not in(idle))
    } // <<
}

#[test]
fn the_same_text_is_the_same_policy() {
    let (_, text) = include_str!("tokens.rs").split_once("// >>").unwrap();
    assert_eq!(odd::FINGERPRINT.to_string(), fingerprint(text.split_once("} // <<").unwrap().0));
    assert_eq!(odd::CERTIFICATE.assertions, ["always n <= 3 and (on_time or not in(idle))"]);
    assert!(odd::Event::from_name("éA\t\\\"").is_some());

    let mut machine = odd::Machine::new();
    let timers = machine.step(odd::Event::Type).unwrap().timers();
    let micros: Vec<u128> = timers.map(|timer| timer.duration.fixed().unwrap().as_micros()).collect();
    assert_eq!(micros, [250, 500_000, 5_000_000, 90_000_000, 86_400_000_000]);
}

#[test]
fn braces_make_room_for_options() {
    policy_core::policy!({ (test("low-risk"){1,2} ; test(go)+ ; test(end)? )* }, rename("low-risk" = Low), max_dfa_states = 9);
    assert_eq!((Event::Low.name(), CERTIFICATE.max_dfa_states), ("low-risk", 9));
}

#[test]
fn events_may_be_named_like_options_and_a_policy_may_be_one_word() {
    mod door {
        policy_core::policy!(events open, lock, deny rule door { test(open) requires test(lock) | test(deny) });
    }
    mod nothing {
        policy_core::policy!(eps);
    }
    assert_eq!((door::Event::ALL.len(), nothing::Event::ALL.len()), (3, 0));
}

#[test]
fn another_macro_can_write_the_tokens() {
    macro_rules! retrying {
        ($(#[$doc:meta])* $state:ident, $most:expr, $delay:literal, $($row:tt)*) => {
            policy_core::policy! {
                statechart {
                    var tries: 0..=$most = 0
                    $(#[$doc])*
                    state $state { after $delay if tries<$most set(tries = tries+1) goto $state $($row)* }
                }
                assert always tries <= $most
            }
        };
    }
    retrying!(
        /// Waits.
        asking, 2, 5s, on stop
    );
    let text = "statechart { var tries: 0..=2 = 0
        state asking { after 5s if tries < 2 set(tries = tries + 1) goto asking on stop } }";
    assert_eq!(FINGERPRINT.to_string(), fingerprint(text));
    assert_eq!(CERTIFICATE.assertions, ["always tries <= 2"]);
}
