//! A proof that takes something for granted says so in the certificate.

#[test]
fn an_allowed_failure_is_said_and_is_real() {
    policy_core::policy!(
        {
            statechart {
                state run { on report act(writeLog)  on stop goto off }
                state off { on report act(note) }
            }
            assert always handles stop if in(run)
            assert always handles report if in(off)
        },
        handlers(fallible(record), rename(act(writeLog) = record)),
        allow(fallible_step),
    );

    struct FullDisk;

    impl Handlers for FullDisk {
        type Error = ();
        fn record(&mut self) -> Result<(), ()> {
            Err(())
        }
        fn note(&mut self) {}
    }

    assert_eq!(
        CERTIFICATE.assertions,
        ["always handles stop if in(run) (unless 'writeLog' fails)", "always handles report if in(off)"]
    );
    let Ok(mut runner) = Runner::new(FullDisk) else { panic!("the start has no action") };
    assert!(runner.handle(Event::Report).is_err());
    assert_eq!(runner.handle(Event::Stop), Err(RunError::Unfinished(Action::WriteLog)));
}

#[test]
fn a_method_is_fallible_under_its_name_in_rust() {
    policy_core::policy!(
        "(test(a) ; act(sendMail) | test(b) ; act(old))* assert always handles a",
        handlers(fallible(send_mail, new_name)),
        rename(old = NewName),
        allow(fallible_step),
    );
    assert_eq!(CERTIFICATE.assertions, ["always handles a (unless 'sendMail' or 'old' fails)"]);
    assert_eq!([CERTIFICATE.progress], [false]);
}

#[test]
fn an_allowed_block_is_said() {
    policy_core::policy!(
        "(test(a) ; act(pay) | test(b) ; act(pay_reviewed) | test(c))* assert always handles a assert always handles c",
        contract = "examples/policies/refund.contract",
        allow(blockable_step),
    );
    assert_eq!(CERTIFICATE.assertions, ["always handles a (unless the contract blocks 'pay')", "always handles c"]);
}

#[test]
fn a_vacuous_proof_and_one_that_chooses_answers_say_so() {
    policy_core::policy!(
        {
            statechart { state p { on go if guard(g) goto q } state q }
            assert always reachable in(q)
            assert always handles go if in(p) and in(q)
        },
        allow(vacuous_assertion),
    );
    assert_eq!(
        CERTIFICATE.assertions,
        [
            "always reachable in(q) (for some answers of the guards)",
            "always handles go if in(p) and in(q) (vacuous: its `if` is never true)"
        ]
    );
}
