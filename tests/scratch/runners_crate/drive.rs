use std::sync::atomic::{AtomicU64, Ordering};
use std::task::{Context, Poll, Waker};

/// In milliseconds.
static NOW: AtomicU64 = AtomicU64::new(0);

fn now() -> u64 {
    NOW.load(Ordering::Relaxed)
}

#[derive(Default)]
struct Program {
    lines: usize,
    attempts: usize,
}

impl Program {
    fn log(&mut self, line: &str) {
        println!("{line}");
        self.lines += 1;
    }

    fn answer(&self, guard: usize) -> bool {
        roll(self.lines, 4) >> guard & 1 == 1
    }

    /// A failure logs nothing, so a step that is resumed reads as one that never failed.
    fn attempt(&mut self, line: &str) -> Result<(), ()> {
        self.attempts += 1;
        if roll(self.attempts, 3) == 0 { Err(()) } else { Ok(self.log(line)) }
    }
}

fn plain<T>(value: T) -> T {
    value
}

fn awaited<T>(future: impl Future<Output = T>) -> T {
    let Poll::Ready(value) = std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())) else { panic!() };
    value
}

fn even_if_failed<R, E>(started: Result<R, fsm::runner::StartError<R, E>>) -> R {
    started.unwrap_or_else(|error| error.runner)
}

/// `$clock` is there if the policy has timers, and `$lend` if `resume` borrows its input.
macro_rules! drive {
    ($finish:ident, $started:ident, [$($params:expr)?], [$($clock:ident)?], [$($lend:ident)?], [$($owner:ident),*]) => {
        type Driven = Runner<crate::Program>;

        fn resume(runner: &mut Driven, event: Option<(&str, usize)>) {
            while runner.unfinished().is_some() {
                let input = event.map(input);
                let result = crate::$finish(runner.resume(input$(.$lend())? $(, crate::$clock())?));
                assert!(matches!(result, Ok(()) | Err(RunError::Failed { .. })), "{result:?}");
            }
        }

        /// Without an event it polls.
        fn is_taken(runner: &mut Driven, event: Option<(&str, usize)>) -> bool {
            loop {
                let mut result = Ok(());
                match event {
                    Some(event) => result = crate::$finish(runner.handle(input(event) $(, crate::$clock())?)),
                    None => { $(result = crate::$finish(runner.poll(crate::$clock()));)? }
                }
                match result {
                    Ok(()) => return true,
                    Err(RunError::Refused(_)) => return false,
                    Err(RunError::Failed { .. }) if event.is_some() => {
                        resume(runner, event);
                        return true;
                    }
                    Err(RunError::Failed { .. } | RunError::TimerFailed { .. }) => resume(runner, None),
                    Err(error) => panic!("{error:?}"),
                }
            }
        }

        fn rest(runner: &mut Driven, is_taken: bool) {
            let mut deadline: Option<u64> = None;
            $(crate::$clock(); deadline = runner.next_deadline();)?
            let values: Vec<&String> = [$(runner.data().$owner),*].into_iter().flat_map(|it: Option<_>| it).collect();
            let line = format!("rest {is_taken} {deadline:?} {values:?}");
            runner.handlers_mut().log(&line);
        }

        pub fn drive(script: &[(u64, Option<&str>)]) {
            crate::NOW.store(0, std::sync::atomic::Ordering::Relaxed);
            let runner = Runner::new(crate::Program::default() $(, $params)? $(, crate::$clock())?);
            let mut runner = crate::$started(crate::$finish(runner));
            resume(&mut runner, None);
            rest(&mut runner, true);
            for (serial, &(now, event)) in script.iter().enumerate() {
                crate::NOW.store(now, std::sync::atomic::Ordering::Relaxed);
                let is_taken = is_taken(&mut runner, event.map(|event| (event, serial)));
                rest(&mut runner, is_taken);
            }
        }
    };
}
