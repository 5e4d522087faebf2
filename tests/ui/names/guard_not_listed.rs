policy_core::policy!({
    guards beam_clear
    statechart { state open { on press if guard(beam_claer) } }
});

fn main() {}
