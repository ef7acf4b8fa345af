//! Wide forks, which are edited where narrow ones are built whole.

use fletch_compiler::ty::NOUN;

use super::{ream, with_compiler};

#[test]
fn each_case_of_a_wide_switch_takes_one_member_away_and_adds_one() {
    const MEMBERS: u64 = 80;
    with_compiler(|ut| {
        let store = ut.store();
        let member = |number: u64| store.noun(("atom", "ud", Some(number)));
        let mold = Vec::from_iter((0..MEMBERS).map(|number| format!("%{number}"))).join(" ");
        for taken in [1, 30, 60, MEMBERS - 1] {
            let cases = Vec::from_iter((0..taken).map(|at| format!("%{at} %{}", at + 100)));
            let text = format!("=+(v=`?({mold})`%0 ?+(v v {}))", cases.join(", "));
            let (ty, _) = ut.mint(NOUN, NOUN, ream(store, None, text).unwrap()).unwrap();
            let members = Vec::from_iter((taken..MEMBERS).chain(100..100 + taken).map(member));
            assert_eq!(ty, store.noun(("fork", store.set(&members))), "{taken}");
        }
    });
}
