//! Packed arrays, against vectors of rows.

use super::*;

#[test]
fn arrays_behave_as_vectors_of_rows() {
    let mut bench = Bench::new(1);
    for _ in 0..200 {
        let (step, len) = (bench.rng.usize(1..5), bench.rng.usize(1..140));
        let rows = Vec::from_iter((0..len).map(|_| bench.terms(1, step)));
        let others = Vec::from_iter((0..len).map(|_| bench.terms(1, 3)));
        let (at, count) = (bench.rng.usize(..len), bench.rng.usize(1..9));
        let (mary, row) = (bench.matrix(&rows), &rows[at]);
        let item = |row: &Vec<Element>| match row[..] {
            [only] => bench.word(only[0]),
            _ => bench.packing(row.iter().map(|it| it[0])),
        };
        let check = |name, args: &[Noun], rows: &[Vec<Element>]| {
            bench.check_strictly(name, args, bench.matrix(rows))
        };
        let list = bench.list(rows.iter().map(item));
        bench.check_strictly("mary-to-list", &[mary], list);
        check("do-init-mary", &[small(step), list], &rows);
        check("zing-bpolys", &[bench.list(rows.iter().map(|row| bench.polynomial(1, row)))], &rows);
        bench.check_strictly("ave/snag", &[small(at), mary], item(row));
        bench.check_strictly("snag-as-bpoly", &[small(at), mary], bench.polynomial(1, row));
        check("ave/swag", &[small(at), small(count), mary], &rows[at..len.min(at + count)]);
        check("ave/weld", &[bench.matrix(&rows[at..]), mary], &[&rows, &rows[at..]].concat());
        check("ave/snoc", &[item(row), mary], &[&rows, &rows[at..=at]].concat());
        check(
            "zero-extend",
            &[small(count), mary],
            &[rows.clone(), vec![vec![ZERO; step]; count]].concat(),
        );
        check("transpose-bpolys", &[mary], &transposed(&rows));
        let wide = Vec::from_iter(rows.iter().zip(&others).map(|(a, b)| [&a[..], b].concat()));
        check("weld-step", &[bench.matrix(&others), mary], &wide);
        check("ave/transpose", &[small(3), bench.matrix(&others)], &[others.concat()]);
        assert_eq!(bench.try_call("ave/snag", &[small(len), mary]), Err(Refusal::Decline));

        let words = bench.list(row.iter().map(|it| bench.word(it[0])));
        bench.check_strictly("init-bpoly", &[words], bench.polynomial(1, row));
        bench.check_strictly("bpoly-to-list", &[bench.polynomial(1, row)], words);
        let felts = Vec::from_iter(others.iter().map(|row| [0, 1, 2].map(|at| row[at][0])));
        let fpoly = bench.polynomial(3, &felts);
        bench.check_strictly("init-fpoly", &[bench.list(others.iter().map(item))], fpoly);
        check("zing-fpolys", &[bench.list([fpoly; 2])], &[others.concat(), others.concat()]);

        let lifted = Vec::from_iter((0..step).map(|at| if at == 0 { row[0] } else { ZERO }));
        bench.check_strictly("lift-elt", &[bench.word(row[0][0]), small(step)], item(&lifted));
        bench.check_strictly("fet", &[item(row), small(step)], Noun::flag(true));
        bench.check("fet", &[item(row), small(step + 1)], Noun::flag(false));
        bench.check("fet", &[bench.packing(vec![P; step]), small(step)], Noun::flag(false));
        bench.check("based-noun", &[words], Noun::flag(true));
        bench.check("based-noun", &[bench.cell(words, bench.word(P))], Noun::flag(false));
        bench.check_strictly("zeke/range", &[small(at)], bench.list((0..at).map(small)));
        bench.check(
            "zeke/range",
            &[bench.cell(small(at), small(len))],
            bench.list((at..len).map(small)),
        );
    }
}

#[test]
fn edges_are_the_hoons() {
    let bench = Bench::new(0);
    bench.expect("rip-correct", &["3", "0"], "[0 0]");
    bench.expect("rip-correct", &["3", "0x201"], "[1 2 0]");
    bench.expect("init-bpoly", &["0"], "[1 0x1.0000.0000.0000.0000]");
    bench.expect("zeke/range", &["[3 3]"], "declines");
    bench.expect("zeke/range", &["0x1000.0000.0000"], "out of memory");
    bench.expect("zero-extend", &["0x7fff.ffff.ffff.ffff", "[3 0 1]"], "out of memory");
    bench.expect("ave/transpose", &["0", "[1 1 0x1.0000.0000.0000.0000]"], "declines");
}
