policy_core::policy! { test(redeem) ; act(pay) }

fn redeem(mut machine: Machine) -> bool {
    machine.step(Event::Redeem).is_ok()
}

struct Order(Machine);

impl Order {
    fn machine(&self) -> Machine {
        self.0
    }
}

fn main() {
    let machine = Machine::new();
    redeem(machine);
    redeem(machine);
    redeem(Order(Machine::new()).machine());
}
