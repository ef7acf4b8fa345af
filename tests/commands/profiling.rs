//! `fletch profile`. What share each arm gets is a matter of timing, and is not checked here.

use crate::{ENGINES, Scratch};

const LOPSIDED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/lopsided.hoon");

#[test]
fn every_tier_names_the_arm_and_its_line() {
    let scratch = Scratch::new();
    for (engine, turns) in ENGINES.into_iter().zip(["5.000", "100.000", "3.000.000"]) {
        let run = ["run", LOPSIDED, "--arg", turns, "--engine", engine];
        let profiled = scratch.fletch(&[&["profile"], &run[..]].concat());
        profiled.gives(scratch.fletch(&run).out.trim());
        profiled.says("%  +heavy in lopsided.hoon\n");
        profiled.says("%  /lopsided.hoon:9  +heavy\n");
        let graph = String::from_utf8(scratch.read("profile.svg")).unwrap();
        assert!(graph.contains("<title>+heavy in lopsided.hoon ("), "{graph}");
    }
}

#[test]
fn jets_and_collection_are_shown_apart() {
    let scratch = Scratch::new();
    scratch.write(
        "a.hoon",
        "|=  n=@\n|-\n?:  =(0 n)  0\n$(n (dec (min n (lent (flop (gulf 1 99.999))))))\n",
    );
    scratch.write("b.hoon", "|=  n=@\n(lent |-(^-((list @) ?:(=(0 n) ~ [n $(n (dec n))]))))\n");
    scratch.fletch(&["profile", "run", "a.hoon", "--arg", "300"]).says("[jet] +flop\n");
    scratch.fletch(&["profile", "run", "b.hoon", "--arg", "3.000.000"]).says("[collection]\n");
}

#[test]
fn an_arm_inside_a_core_of_the_library_has_its_own_name() {
    let scratch = Scratch::new();
    let program = "|=  n=@\n=/  items  (gulf 1 n)\n\
        [(lent ~(tap in (silt items))) (roll items |=([a=@ b=@s] (sum:si b (sun:si a))))]\n";
    scratch.write("a.hoon", program);
    let run = "profile --top 99 run a.hoon --arg 20.000 --engine reference --disable";
    let args = Vec::from_iter(run.split(' ').chain(["k.138/one/two/in/put,k.138/one/two/in/gas"]));
    let ran = scratch.fletch(&args);
    ["+put:in\n", "+insert:treap\n", "+sum:si\n"].iter().for_each(|arm| ran.says(arm));
}

#[test]
fn a_name_in_the_program_stays_text() {
    let scratch = Scratch::new();
    let spot = "[%spot 1 ['<b>;&\u{1b}' 0] [1 1] 2 2]";
    let count = format!("[11 {spot} 6 [5 [1 9.000.000] 0 3] [0 3] 9 2 [0 2] 4 0 3]");
    scratch.write("a.nock", format!("[{count} 0]"));
    let ran = scratch.fletch(&[
        "profile",
        "--flame-graph",
        "a.svg",
        "run",
        "a.nock",
        "--engine=bytecode",
    ]);
    ran.gives("9.000.000");
    ran.says("<b>\u{fffd}&\\1b");
    let graph = String::from_utf8(scratch.read("a.svg")).unwrap();
    assert!(graph.contains("&lt;b&gt;") && !graph.contains("<b>") && !graph.contains('\u{1b}'));
}

#[test]
fn a_kernel_and_a_crash_are_profiled_too() {
    let scratch = Scratch::new();
    let ran = scratch.fletch(&["profile", "poke", crate::COUNTER, "%inc"]);
    ran.gives("[[%count 1] ~]");
    ran.says("flame graph: profile.svg");
    scratch.write("a.nock", "[[0 0] 0]");
    scratch.fletch(&["profile", "run", "a.nock"]).fails("flame graph: profile.svg");
    scratch.fletch(&["profile", "--flame-graph", "no/a.svg", "run", "a.nock"]).fails("no/a.svg");
}

#[test]
fn the_perf_map_names_native_code() {
    let run =
        ["profile", "--perf-map", "run", LOPSIDED, "--arg", "9.999", "--disable=background-jit"];
    let log = Scratch::new().fletch(&run).log;
    let path = log.lines().find_map(|line| line.strip_prefix("perf map: ")).expect(&log);
    let map = std::fs::read_to_string(path).unwrap();
    std::fs::remove_file(path).unwrap();
    let is_range = |line: &str| {
        line.split(' ').take(2).all(|it| u64::from_str_radix(it, 16).is_ok_and(|it| it > 0))
    };
    assert!(map.contains(" +heavy /lopsided.hoon:7\n") && map.lines().all(is_range), "{map}");
}
