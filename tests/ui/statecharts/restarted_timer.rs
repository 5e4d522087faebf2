policy_core::policy!(
    "statechart {
         state running {
             history last goto dosing
             on pause goto paused
             state dosing { after 10min act(finish) }
         }
         state paused { on resume goto last }
     }"
);

fn main() {}
