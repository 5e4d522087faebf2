policy_core::policy!(
    "let f0 = test(a)
     let f1 = f0 ; f0 ; f0 ; f0
     let f2 = f1 ; f1 ; f1 ; f1
     let f3 = f2 ; f2 ; f2 ; f2
     let f4 = f3 ; f3 ; f3 ; f3
     let f5 = f4 ; f4 ; f4 ; f4
     let f6 = f5 ; f5 ; f5 ; f5
     let f7 = f6 ; f6 ; f6 ; f6
     let f8 = f7 ; f7 ; f7 ; f7
     let f9 = f8 ; f8 ; f8 ; f8
     let f10 = f9 ; f9 ; f9 ; f9
     let f11 = f10 ; f10 ; f10 ; f10
     let f12 = f11 ; f11 ; f11 ; f11
     let f13 = f12 ; f12 ; f12 ; f12
     let f14 = f13 ; f13 ; f13 ; f13
     let f15 = f14 ; f14 ; f14 ; f14
     let f16 = f15 ; f15 ; f15 ; f15
     f16"
);

fn main() {}
