//! Whole programs give the products that they give with hoon-138.

use crate::{assert_is, boot, read};

/// Each workload but `vases`, which calls the compiler, with an argument and its product.
const WORKLOADS: [(&str, u64, u64); 17] = [
    ("ackermann", 3, 61),
    ("bignum", 20, 54861541),
    ("closures", 3, 903600),
    ("count", 1000, 999),
    ("crashes", 20, 9455),
    ("door", 500, 54732),
    ("fib", 15, 610),
    ("machine", 100, 109375),
    ("maps", 500, 900),
    ("memo", 40, 37338),
    ("merge-sort", 30, 794472039),
    ("molds", 20, 1189),
    ("parser", 2, 19963440),
    ("queens", 6, 4),
    ("serial", 2, 2165657740),
    ("text", 50, 26693378),
    ("trees", 5, 20227),
];

#[track_caller]
fn assert_gives(path: &str, argument: &str, expected: &str) {
    let (mut vm, gate) = boot(&read(path), &[]);
    let argument = vm.heap().parse(argument).unwrap();
    let product = fletch_kernel::slam(&mut vm, gate, argument).unwrap();
    assert_is(vm.heap(), product, expected);
}

#[test]
fn workloads() {
    for (name, argument, product) in WORKLOADS {
        let path = format!("benches/workloads/{name}.hoon");
        assert_gives(&path, &argument.to_string(), &product.to_string());
    }
}

#[test]
fn examples() {
    assert_gives("examples/primes.hoon", "20", "[2 3 5 7 11 13 17 19 0]");
    assert_gives("examples/calculator.hoon", "\"2^3^2 - 10 - 2 * (7 % 4) / 2\"", "499");
    let (vm, points) = boot(&read("examples/mandelbrot.hoon"), &[]);
    assert_is(vm.heap(), points, "453");
}

/// A wet arm's body is checked only where it is called, which a call by its jet's path never does.
#[test]
fn unions_and_intersections_pass_the_type_check() {
    let source = "=/  [a=(set @) b=(set @)]  [(silt ~[1 2]) (silt ~[2 3])]
=/  [c=(map @t ?) d=(map @t ?)]  [(malt ~[['a' &] ['b' &]]) (malt ~[['b' |] ['c' |]])]
:^    (sort ~(tap in (~(uni in a) b)) lth)
    ~(tap in (~(int in a) b))
  ~(wyt by (~(uni by c) d))
~(tap by (~(int by c) d))
";
    for disabled in [&[][..], &["sets", "maps"]] {
        let (vm, product) = boot(source, disabled);
        assert_is(vm.heap(), product, "[[1 2 3 0] [2 0] 3 ['b' 1] 0]");
    }
}

#[test]
fn a_crash_says_why() {
    let crashes = [
        ("(dec 0)", "decrement-underflow"),
        ("(sub 1 2)", "subtract-underflow"),
        ("(mod 1 0)", "divide-by-zero"),
        ("(snag 1 \"a\")", "snag-fail"),
        ("(scan \"1x\" dem)", "syntax error at line 1, column 2"),
        ("(scot %p 0)", "no spelling for @p"),
        ("(slaw %da '~2020.1.1')", "no spelling for @da"),
        ("~|([%bad 0x7] !!)", "[%bad 0x7]"),
        ("(mean 'one' 'two' ~)", "two"),
    ];
    let traps = crashes.map(|(hoon, _)| format!("|.({hoon})"));
    let (mut vm, traps) = boot(&format!("~[{}]\n", traps.join(" ")), &[]);
    for (trap, (hoon, message)) in Vec::from_iter(vm.heap().items(traps)).into_iter().zip(crashes) {
        let trace = fletch_kernel::kick(&mut vm, trap).unwrap_err().to_string();
        assert!(trace.contains(message), "{hoon}: {trace}");
    }
}
