//! The benchmarks, on the built-in prelude, give their products for no more work than is recorded.
//!
//! Each ceiling in `budgets.tsv` is about a fifth above what was measured. Lower it with each gain.

use crate::Scratch;

#[test]
fn the_benchmarks_keep_within_their_budgets() {
    let scratch = Scratch::new();
    let mut lines =
        include_str!("budgets.tsv").lines().map(|line| Vec::from_iter(line.split('\t')));
    let counters = lines.next().unwrap().split_off(3);
    let mut excesses = Vec::new();
    for row in lines {
        let [name, argument, product, ceilings @ ..] = &row[..] else { panic!("{row:?}") };
        let file = format!("{}/benches/{name}.hoon", env!("CARGO_MANIFEST_DIR"));
        let flags = ["--built-in", "--stats", "--disable", "background-jit"];
        let ran = scratch.fletch(&[&["run", &file, "--arg", argument], &flags[..]].concat());
        ran.gives(product);
        assert_eq!(ceilings.len(), counters.len(), "{name}");
        for (counter, ceiling) in counters.iter().zip(ceilings) {
            let count = ran.log.lines().find_map(|line| line.strip_prefix(counter)).unwrap();
            let [count, ceiling] = [count.trim(), ceiling].map(|it| it.parse::<u64>().unwrap());
            excesses.extend((count > ceiling).then(|| format!("{name}: {counter} {count}")));
        }
    }
    assert!(excesses.is_empty(), "over budget: {excesses:#?}");
}
