//! Damaged input, deep nouns, endless programs, and cost that must grow only with the work.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Command;

use fletch_kernel::files;
use fletch_noun::{Heap, Noun};

use crate::{
    COUNTER, DECREMENT, ENGINES, LOOP, RANGE, RECURSION, Ran, Scratch, fletch, jam, on_each_engine,
};

#[test]
fn a_damaged_jam_is_refused() {
    let (dir, whole) = (Scratch::new(), jam(&fs::read_to_string(DECREMENT).unwrap()));
    dir.write("short.jam", &whole[..whole.len() / 2]);
    dir.write("wrong.jam", [&[0xff], &whole[1..]].concat());
    dir.write("empty.jam", "");
    for (file, words) in
        [("short.jam", "truncated"), ("wrong.jam", "corrupt"), ("empty.jam", "empty")]
    {
        for ran in dir.on_each_engine(&["run", file]) {
            ran.fails(&format!("error: {file}: the jam is {words}"));
        }
    }
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let dir = Scratch::new();
    fs::File::create(dir.path("huge.jam")).unwrap().set_len(files::MOST_BYTES + 1).unwrap();
    dir.fletch(&["run", "huge.jam"]).fails("larger than the limit of 1 GiB");
}

#[test]
fn a_recursion_that_also_loops_frees_what_its_turns_were_handed() {
    let dir = Scratch::new();
    dir.write(
        "main.hoon",
        "=/  [n=@ phase=@]  [2.000 0]
|-  ^-  @
?:  =(0 n)  0
?:  =(0 phase)  +($(phase 1))
$(n (dec n), phase (dec (snag 0 `(list @)`(reap 20.000 1))))
",
    );
    dir.fletch(&["run", "main.hoon", "--memory", "128MiB"]).gives("2000");
}

/// A directory with `deep.jam`, ten million applications of `wrap` to `[0 1]`.
fn deep(wrap: impl Fn(&Heap, Noun) -> Noun) -> Scratch {
    let (dir, heap) = (Scratch::new(), Heap::new(4 << 30).unwrap());
    let noun = (0..10_000_000).fold(heap.parse("[0 1]").unwrap(), |noun, _| wrap(&heap, noun));
    dir.write("deep.jam", files::padded(&heap.jam(noun).unwrap()));
    dir
}

#[test]
fn a_noun_ten_million_deep_is_compared_printed_and_written() {
    let dir = deep(|heap, noun| heap.cons(noun, Noun::ZERO).unwrap());
    for ran in dir.on_each_engine(&["nock", "[@deep.jam @deep.jam]", "[[5 [0 2] 0 3] 0 2]"]) {
        assert!(ran.status == 0 && ran.out.starts_with("[0 [[[[") && ran.out.ends_with("...\n"));
        ran.says("cut short");
    }
    dir.fletch(&["nock", "@deep.jam", "[0 1]", "--out", "copy.jam"]).ends(0, &[]);
    assert!(dir.read("copy.jam") == dir.read("deep.jam"));
}

#[test]
fn a_formula_ten_million_deep_runs() {
    let dir = deep(|heap, formula| heap.cons(Noun::direct(4), formula).unwrap());
    for ran in dir.on_each_engine(&["nock", "0", "@deep.jam"]) {
        ran.gives("10.000.000");
    }
}

#[test]
fn endless_recursion_runs_out_of_memory() {
    let hinted = "[8 [1 11 [%mean 1 %again] [0 3] 9 2 0 1] 9 2 0 1]";
    for formula in [RECURSION, hinted] {
        for ran in on_each_engine(&["nock", "0", formula, "--memory", "64M"]) {
            ran.fails("error: out of memory");
        }
    }
}

#[test]
fn an_endless_loop_times_out() {
    for ran in on_each_engine(&["nock", "0", LOOP, "--timeout", "300ms", "--stats"]) {
        ran.fails("error: timed out after 300ms");
        // The counters are printed only if the computation itself came to an end.
        ran.says("analysis_time");
    }
}

#[test]
fn waiting_for_input_times_out() {
    let dir = Scratch::new();
    let mut child = dir.spawn(&["poke", COUNTER, "-", "--timeout", "0.1"]);
    let _silent = child.stdin.take();
    Ran::of(child).fails("error: timed out after 100ms");
}

#[test]
fn ctrl_c_ends_a_loop_cleanly() {
    let formula = format!("[11 [%slog 1 0 %started] {LOOP}]");
    for engine in ENGINES {
        let dir = Scratch::new();
        let mut child = dir.spawn(&["nock", "0", &formula, "--engine", engine, "--stats"]);
        let mut first = String::new();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut first).unwrap();
        assert_eq!(first, "started\n");
        let kill = format!("kill -INT {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let ran = Ran::of(child);
        ran.fails("error: interrupted");
        ran.says("analysis_time");
    }
}

/// The value that `--stats` printed for `name`.
fn counter(ran: &Ran, name: &str) -> u64 {
    let value = ran.log.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok());
    value.unwrap_or_else(|| panic!("no {name} in:\n{}", ran.log))
}

#[test]
fn a_list_built_by_recursion_costs_the_same_for_each_item() {
    for items in [250_000, 2_000_000] {
        let arg = items.to_string();
        for ran in on_each_engine(&["run", RANGE, "--arg", &arg, "--out", "list.jam", "--stats"]) {
            ran.ends(0, &[]);
            let work = counter(&ran, "allocated_bytes") + counter(&ran, "copied_bytes");
            assert!(work <= 400 * items, "{work} bytes for {items} items");
        }
    }
}

#[test]
fn a_loop_makes_far_more_garbage_than_memory_holds() {
    // Each turn replaces a list of 32 copies of the counter, and the last list is the product.
    let list = format!("[{}1 ~]", "[0 6] ".repeat(32));
    let body = format!("6 [5 [0 6] 1 500.000] [0 7] 9 2 [0 2] [4 0 6] {list}");
    let formula = format!("[9 2 [1 {body}] 1 0 ~]");
    for engine in ENGINES {
        let ran = fletch(&["nock", "0", &formula, "--memory=16M", "--stats", "--engine", engine]);
        ran.gives(&format!("[{}~]", "499.999 ".repeat(32)));
        assert!(counter(&ran, "allocated_bytes") > 20 * (16 << 20), "{}", ran.log);
    }
}
