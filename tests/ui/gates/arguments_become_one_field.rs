policy_core::policy! {
    events send(userId: int, user_id: int)
    system { rule few { at most 3 test(send) } }
}

fn main() {}
