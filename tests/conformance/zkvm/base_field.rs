//! Single elements of the base field.

use super::*;

pub fn cases() -> Vec<Case> {
    let arm = |name, shapes| case(name, &format!("{name}:zeke"), shapes, 300);
    vec![
        arm("based", &[NEAR_BELT]),
        arm("badd", &[NEAR_BELT, NEAR_BELT]),
        arm("bsub", &[NEAR_BELT, NEAR_BELT]),
        arm("bmul", &[NEAR_BELT, NEAR_BELT]),
        arm("bdiv", &[NEAR_BELT, NEAR_BELT]),
        arm("bneg", &[NEAR_BELT]),
        arm("binv", &[NEAR_BELT]),
        arm("bpow", &[NEAR_BELT, Bits(140)]),
        arm("ordered-root", &[Product("bex", &[Below(35)])]),
    ]
}

#[test]
fn jets_agree_with_the_hoon() {
    check("/=  zeke  /common/zeke", &cases());
}
