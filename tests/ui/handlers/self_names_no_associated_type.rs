mod alone {
    policy_core::policy!("test(offer) ; act(take)", handlers(payloads(offer: Box<Self>)));
}

mod with_a_type {
    policy_core::policy!("test(offer) ; act(take)", handlers(payloads(offer: Self::List<u8>)));
}

mod with_and_without_a_lifetime {
    policy_core::policy!("test(offer) ; act(take)", handlers(payloads(offer: Self::Frame<'_>), context = Self::Frame));
}

fn main() {}
