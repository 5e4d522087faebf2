//! Every kind of policy, in the strictest of hosts.

#![no_std]
#![forbid(unsafe_code, missing_docs, dead_code, non_camel_case_types, non_snake_case, unused)]
#![forbid(clippy::all, clippy::pedantic)]
#![deny(warnings, missing_debug_implementations, missing_copy_implementations, unreachable_pub, unused_qualifications)]

/// Each call twice: exported, and private with nothing used.
macro_rules! guests {
    ($($name:ident { $($call:tt)* })*) => {
        $(
            /// A guest.
            pub mod $name {
                $($call)*
            }
        )*
        mod private {
            $(mod $name { $($call)* })*
        }
    };
}

guests! {
    public { fsm::policy!("test(order) ; test(pay) ; act(ship) assert act(ship) requires test(pay)", lock = "v1.lock"); }
    migrating { fsm::policy!("test(order) ; test(approve) ; test(pay) ; act(ship)", migrate("v1.lock", s3 => refuse)); }
    no_action { fsm::policy!("test(a)*"); }
    from_macros { fsm::policy!(concat!("test(", env!("CARGO_PKG_NAME"), ")*"), #[repr(u8)] enum Event); }
    tokens {
        fsm::policy! {
            statechart {
                /// Waits for some_event, as in:
                /// - a list
                /// that goes on
                state idle { on go act(run) }
            }
        }
    }
    no_event { fsm::policy!("eps"); }
    only_an_action { fsm::policy!("act(a)", allow(unused_action)); }
    large { fsm::policy!("test(a){300}", max_dfa_states = 400, max_nfa_states = 600); }
    odd_names {
        fsm::policy!(
            r#"test(type) | test(self) | test(Self_) ; act(error) | test(error) | test(all) | test(a_l_l) | test("2fa")
             | test("a b") | test("größe") | test("日本") | test(v1_2) | test("") | test(err) | test(none) | test(some)
             | test("q\"uo'te") | test("`tick```") | test("*/ end /*") | test("[link]") | test("<blink>")
             | test("line\n```\nfeed") | test("{brace}") | test("\u202e turned") | test("https://example.com")"#,
            rename("Self_" = Myself),
            allow(suspicious_name),
        );
    }
    same_affix { fsm::policy!("test(door_open_event) | test(door_shut_event) | test(door_lock_event)"); }
    states_named_like_items {
        fsm::policy!("chart { start event  from event on state goto action  from action on machine act(err) goto err }");
    }
    rules {
        fsm::policy!(
            r#"ignore a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9,
                      c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, d0, d1, d2
               rule "2 step" { chart { start off  from off on go goto self } }
               rule type { test(stop) requires test(go) }"#
        );
    }
    gate {
        fsm::policy! {
            const MOST = 100
            events pay(
                /// In cents.
                cents: 0..=255, type: [card, cash], self: text(4), userId: int, urgent: bool, guards: -1..=1
            )
            events ask(type: [why, how], self: text(300)), done
            system {
                rule sum per self { at most MOST cents of test(pay where type != card or not urgent) within 1h }
                rule asked per self { test(pay where self != "x" and userId > cents) requires test(ask) if not guard(known) }
                rule life per userId { statechart { state a { on pay if guard(known) and guards < 0 goto b else goto a } state b { on done goto a } } }
            }
        }
    }
    gate_of_one_event { fsm::policy!("system { rule once { at most 1 test(go) } }"); }
    gate_with_one_condition { fsm::policy!("events go(n: int) system { rule small { test(go) only if n < 3 } }"); }
    handled { fsm::policy!("test(a) ; act(type) ; test(b) ; act(idle)", contract = "odd.contract", handlers(fallible, data(s1: u8))); }
    handled_with_nothing { fsm::policy!("eps", handlers(async, fallible)); }
    handled_system { fsm::policy!("system { rule a { test(go) only if guard(ok) } rule b { statechart { state a { after 1s act(ring) } } } }", handlers(payloads(go: u8))); }
    handled_timer { fsm::policy!("statechart { state a { after 1s goto a } }", handlers); }
    handled_in_full {
        fsm::policy!(
            "statechart {
                var n: bool = false
                state now { on go, again if guard(ok) set(n = true) act(type) goto b }
                state b { entry act(idle)  after wait goto b  on stop goto now }
            }",
            contract = "odd.contract",
            handlers(async, fallible(idle), payloads(go: &[u8], again: &[u8], stop: u8), data(now: u8, b: [u8; 4]), asks(idle(now, vars, input, "now"))),
        );
    }
    bare_statechart { fsm::policy!("statechart { final end }"); }
    statechart {
        fsm::policy!(
            "statechart {
                 var a: bool = false  var b: bool = true  var c: bool = false  var d: bool = false
                 var type: 0..=255 = 255  var Big: 0..=4294967295 = 4294967295  var self: -128..=0 = -1
                 parallel both {
                     state left {
                         history last goto one
                         state one { entry act(x) on go if guard(g) and not guard(h) or a == b goto two }
                         state two { on go if type >= 0 and self == self and 1 < 2 set(a = not a) goto one else refuse }
                     }
                     state right {
                         after pause set(type = type) set(Big = max(Big - 1, 4294967294) + 0) goto right
                         after 1h as late if c or not d and a act(y) else set(self = -(self % 1)) goto away
                     }
                 }
                 state away { on go goto last }
             }"
        );
    }
    only_a_flag { fsm::policy!("statechart { var on: bool = false state a { on e set(on = true) act(x) } }"); }
    only_a_guard { fsm::policy!("statechart { state a { on e if guard(g) act(type) act(idle) } }", contract = "odd.contract"); }
    odd_statechart {
        fsm::policy!(
            r#"statechart { state "<blink>" {
                 state "`tick```" { on "[link]" if guard("<blink>") act("{brace}") goto "line\n```\nfeed" }
                 state "line\n```\nfeed" { after self as "<blink>" goto "`tick```" }
             } }"#
        );
    }
    rewritten { fsm::policy!("statechart { state a { on order goto b } state b { on pay act(ship) goto c } final c }", migrate("v1.lock")); }
    bare_system { fsm::policy!("system { rule only { eps } }"); }
    system {
        fsm::policy!(
            r#"host go
            system {
                rule type "`tick``` <blink> [link] {brace}" { test(stop) requires test(go) if guard(self) }
                rule "2 step" { chart { start off  from off on go act(type) goto self  from self on go goto off } }
                rule "<blink>" { statechart { state a { entry act(idle)  after 1s goto b } state b { on stop goto a } } }
                rule owed { test(go) leads to test(stop) }
            }"#,
            contract = "odd.contract",
            handlers(async, fallible),
        );
    }
    wrapped { fsm::policy!("system { rule all { test(order) ; test(pay) ; act(ship) } }", migrate("v1.lock")); }
    odd_contract { fsm::contract!(file = "odd.contract"); }
    gated { fsm::policy!("test(a) ; act(type) ; test(b) ; act(idle) ; test(c) ; act(free)", contract = "odd.contract"); }
    no_contract { fsm::contract!("// Nothing yet."); }
    no_facts { fsm::contract!("CONTRACT Empty { TRIGGER { go } }"); }
}

/// A host that has its own meaning for the prelude's names, and for the expansion's.
pub mod shadowing {
    macro_rules! shadow {
        ($($name:ident)*) => {$(
            /// Not what it seems.
            #[derive(::core::fmt::Debug, ::core::clone::Clone, ::core::marker::Copy)]
            pub struct $name;
        )*};
    }
    shadow!(Result Option Some None Ok Err Copy Clone Debug Display FromStr Ordering Symbol Policy Contract S D);

    /// Not the real one.
    pub mod core {}

    fsm::policy!("test(a) ; act(type) ; test(b) ; act(idle)", contract = "odd.contract", handlers(async, fallible, payloads(a: u8), data(s1: u8)));

    /// The same for a system.
    pub mod system {
        shadow!(Result Option Some None Ok Err Copy Clone Debug Iterator Fn FnMut Duration System Packed S D);

        fsm::policy!(
            r#"system { rule a "No." { test(e) only if guard(g) } rule b { chart { start q  from q on e act(x) goto q } } }"#
        );
    }

    /// The same for a statechart.
    pub mod nested {
        shadow!(Result Option Some None Ok Err Copy Clone Debug Iterator Fn FnMut Duration Statechart Folded S D);

        fsm::policy!(
            "statechart { var n: 0..=1 = 0 state a { on e if guard(g) act(x) after 1s set(n = min(n + 1, 1) % 2) } }"
        );
    }
}

/// A policy inside a function.
#[must_use]
pub fn inside_a_function(name: &str) -> bool {
    fsm::policy!("test(a) ; act(type) ; test(b) ; act(idle)", contract = "odd.contract");
    Event::from_name(name).is_some()
}
