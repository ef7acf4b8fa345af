//! List arms, against vectors.

use fletch_noun::Noun;

use crate::bench::{Bench, small};

#[test]
fn list_arms_agree_with_vectors() {
    let mut bench = Bench::new(7);
    for round in 0..3000 {
        let longest = if round % 20 == 0 { 200 } else { 8 };
        let [a, b] = [longest, 3].map(|longest| {
            (0..bench.rng.usize(..longest)).map(|_| bench.rng.usize(..2)).collect::<Vec<_>>()
        });
        let [m, n] = [(); 2].map(|()| bench.rng.usize(..longest));
        // Equal items are never the same handle.
        let item = |item: usize| bench.cell(small(item), small(item));
        let list = |items: &[usize]| bench.list(items.iter().copied().map(item));
        let check = |name, args: &[Noun], parts: &[&[usize]]| {
            bench.check(name, args, list(&parts.concat()));
        };
        let (x, y) = (list(&a), list(&b));
        let (front, back) = a.split_at(m.min(a.len()));
        let after = |skipped: usize| &back[skipped.min(back.len())..];

        check("weld", &[x, y], &[&a, &b]);
        check("welp", &[y, x], &[&b, &a]);
        check("zing", &[bench.list([x, y, x])], &[&a, &b, &a]);
        check("flop", &[x], &[&a.iter().rev().copied().collect::<Vec<_>>()]);
        check("scag", &[small(m), x], &[front]);
        check("slag", &[small(m), x], &[back]);
        check("snip", &[x], &[&a[..a.len().saturating_sub(1)]]);
        check("oust", &[small(m), small(n), x], &[front, after(n)]);
        check("into", &[x, small(m), item(7)], &[front, &[7], back]);
        check("snap", &[x, small(m), item(7)], &[front, &[7], after(1)]);
        check("reap", &[small(m), item(7)], &[&vec![7; m]]);
        bench.check("lent", &[x], small(a.len()));
        if let Some(&found) = a.get(m) {
            bench.check("snag", &[small(m), x], item(found));
            bench.check("rear", &[x], item(a[a.len() - 1]));
        }
        let mut places = (0..a.len()).filter(|&at| !b.is_empty() && a[at..].starts_with(&b));
        bench.check("fand", &[y, x], bench.list(places.clone().map(small)));
        bench.check("find", &[y, x], bench.unit(places.next().map(small)));
    }
}

#[test]
fn an_improper_end_matters_only_if_the_hoon_reaches_it() {
    let bench = Bench::new(0);
    for (name, refusal) in
        [("lent", "declines"), ("flop", "declines"), ("rear", "withdraws"), ("snip", "withdraws")]
    {
        bench.expect(name, &["[1 2 3]"], refusal);
    }
    bench.expect("zing", &["[[1 0] [2 3] 0]"], "withdraws");
    bench.expect("scag", &["2", "[1 2 3]"], "[1 2 0]");
    bench.expect("scag", &["3", "[1 2 3]"], "declines");
    bench.expect("slag", &["2", "[1 2 3]"], "3");
    bench.expect("find", &["[2 0]", "[1 2 3]"], "[0 1]");
}
