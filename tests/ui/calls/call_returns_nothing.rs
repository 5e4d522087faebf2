policy_core::policy!(
    "statechart {
         state idle { on read call(fetch) { on got act(show)  on failed } }
     }",
    handlers,
);

impl Handlers for u8 {
    fn fetch(&mut self) {}
    fn show(&mut self) {}
}

fn main() {}
