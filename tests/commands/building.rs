//! `build`, and running Hoon, on the built-in toolchain.

use std::fmt::Write;
use std::os::unix::fs::symlink;

use fletch_noun::Heap;

use crate::{Ran, Scratch, fletch, jam};

const PRIMES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/primes.hoon");
const COUNTER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/counter.hoon");

/// A directory whose `hoon` tree has these files.
pub fn tree(files: &[(&str, &str)]) -> Scratch {
    let dir = Scratch::new();
    files.iter().for_each(|(name, text)| dir.write(&format!("hoon/{name}"), text));
    dir
}

fn build(dir: &Scratch, flags: &[&str]) -> Ran {
    dir.fletch(&[&["build", "hoon/main.hoon"], flags].concat())
}

/// The artifact of `hoon/main.hoon`.
#[track_caller]
pub fn built(dir: &Scratch, flags: &[&str]) -> Vec<u8> {
    build(dir, flags).ends(0, &[]);
    dir.read("out.jam")
}

fn run(dir: &Scratch) -> Ran {
    dir.fletch(&["run", "hoon/main.hoon"])
}

#[track_caller]
fn refused(text: impl AsRef<[u8]>, words: &str) {
    let dir = Scratch::new();
    dir.write("hoon/main.hoon", text);
    let ran = build(&dir, &["--arbitrary", "--memory", "1G"]);
    ran.fails(words);
    ran.says("hoon/main.hoon");
    assert!(!dir.path("out.jam").exists());
}

#[test]
fn the_examples_need_no_checkout() {
    let ran = fletch(&["run", PRIMES, "--arg", "12"]);
    ran.gives("[2 3 5 7 11 ~]");
    assert_eq!(ran.log, "toolchain: built-in\n");
    let ran = fletch(&["poke", COUNTER, "%inc", "[%add 40]"]);
    ran.ends(0, &["[[%count 1] ~]", "[[%count 41] ~]"]);
    fletch(&["peek", COUNTER, "/count"]).gives("[~ ~ 0]");
    assert!(fletch(&["bench", PRIMES, "--arg", "4"]).out.ends_with("product: [2 3 0]\n"));
}

#[test]
fn every_import_rune_binds_its_file() {
    let main = "/?  310\n/-  one, *two\n/+  tre=three\n/=  four  /a/four\n/*  five  %txt  /a/five/txt\n\
                /#  six\n[one two tre four five six]\n";
    let dir = tree(&[
        ("main.hoon", main),
        ("sur/one.hoon", "1\n"),
        ("sur/two.hoon", "two=2\n"),
        ("lib/three.hoon", "/-  one\n(add one 2)\n"),
        ("a/four.hoon", "4\n"),
        ("a/five.txt", "a\r\n\0\0"),
        ("dat/six.hoon", "/+  three\n(mul three 2)\n"),
    ]);
    run(&dir).gives(r"[1 2 3 4 [3 'a\0d\0a'] 6]");
}

#[test]
fn hyphens_are_tried_as_directories_in_hooncs_order() {
    let dir = tree(&[("main.hoon", "/+  it=a-b-c\nit\n")]);
    let ran = run(&dir);
    ran.fails("hoon/main.hoon:1:5");
    let paths = ["a-b-c", "a/b-c", "a-b/c", "a/b/c"].map(|it| format!("hoon/lib/{it}.hoon"));
    let tried = ran.log.lines().filter_map(|line| line.split("tried ").nth(1));
    assert_eq!(tried.collect::<Vec<_>>(), paths);
    for (index, path) in paths.iter().enumerate().rev() {
        dir.write(path, index.to_string());
        run(&dir).gives(&index.to_string());
    }
}

#[test]
fn a_missing_import_is_named_with_the_path_tried_and_nothing_is_written() {
    let dir = tree(&[("main.hoon", "/+  a\na\n"), ("lib/a.hoon", "1\n")]);
    let before = built(&dir, &["--arbitrary"]);
    for (import, tried) in [
        ("/*  b  %txt  /c/d/txt", "tried hoon/c/d.txt\n"),
        ("/*  b  %txt  /c/d.txt", "did you mean `/c/d/txt`?"),
        ("/=  b  /c/d.hoon", "tried hoon/c/d.hoon.hoon\n  = did you mean `/c/d`?"),
        ("/=  b  /c/d/hoon", "did you mean `/c/d`?"),
    ] {
        dir.write("hoon/lib/a.hoon", format!("::\n{import}\n1\n"));
        let ran = build(&dir, &["--arbitrary"]);
        ran.fails("cannot find this import\n --> hoon/lib/a.hoon:2:5");
        ran.says(tried);
        assert_eq!(dir.read("out.jam"), before);
    }
}

#[test]
fn a_file_under_dat_is_run_at_build_time_however_it_is_imported() {
    let dir = tree(&[
        ("main.hoon", "/=  it  /dat/it\nit\n"),
        ("dat/it.hoon", "~>  %slog.[0 'now']  7\n"),
    ]);
    build(&dir, &["--arbitrary"]).says("now");
    let ran = dir.fletch(&["run", "out.jam"]);
    assert_eq!((&*ran.out, &*ran.log), ("7\n", ""));
}

#[test]
fn an_import_that_crashes_fails_the_build() {
    for directory in ["lib", "dat"] {
        let main = format!("/=  it  /{directory}/it\n1\n");
        let dir = tree(&[
            ("main.hoon", &main),
            (&format!("{directory}/it.hoon"), "?>  =(1 (add 1 1))  3\n"),
        ]);
        let ran = build(&dir, &["--arbitrary"]);
        ran.fails("crashed when it was run");
        ran.says(&format!("/{directory}/it.hoon:1:"));
    }
}

#[test]
fn of_two_like_files_the_first_imported_stands_for_both() {
    for (first, second) in [("a", "b"), ("b", "a")] {
        let main = format!("/+  {first}, {second}\n({second})\n");
        let dir =
            tree(&[("main.hoon", &main), ("lib/a.hoon", "|.  !!\n"), ("lib/b.hoon", "|.  !!\n")]);
        run(&dir).fails(&format!("at /lib/{first}.hoon:1:5"));
    }
}

#[test]
fn a_kernel_is_given_a_hash_of_the_whole_tree() {
    let dir = tree(&[("main.hoon", "|=(hash=@ hash)\n")]);
    let hash = || {
        built(&dir, &[]);
        dir.fletch(&["run", "out.jam"]).out
    };
    let heap = Heap::new(1 << 24).unwrap();
    let alone = heap.parse(r"[[['main.hoon' ~] '|=(hash=@ hash)\0a'] ~ ~]").unwrap();
    assert_eq!(hash(), format!("{}\n", heap.mug(alone)));
    let before = hash();
    ["notes.md", "target/a.hoon"].iter().for_each(|name| dir.write(&format!("hoon/{name}"), "a"));
    assert_eq!(hash(), before);
    dir.write("hoon/notes.txt", "a");
    assert_ne!(hash(), before);
    build(&dir, &["--output", "hoon/out.jam"]).says("warning: hoon/out.jam is in the tree");
    dir.write("hoon/main.hoon", "1\n");
    build(&dir, &[]).fails("--arbitrary");
}

#[test]
fn a_broken_file_that_nothing_imports_does_no_harm() {
    let dir =
        tree(&[("main.hoon", "|=(* 1)\n"), ("a.hoon", "(("), ("b.hoon", ""), ("READ ME.txt", "a")]);
    dir.write("hoon/c.hoon", "/=  c  /c\n/=  d  /absent\n1\n");
    symlink("nowhere", dir.path("hoon/.#main.hoon")).unwrap();
    built(&dir, &[]);
    dir.fletch(&["run", "out.jam"]).gives("1");
}

#[test]
fn what_cannot_be_read_is_named_and_never_left_out() {
    let dir = tree(&[("main.hoon", "|=(* 1)\n"), ("a/notes.txt", "a")]);
    dir.write("hoon/tests/b/more.hoon", "|%\n++  test-nothing  ~\n--\n");
    for (target, link) in [("nowhere", ".#a.hoon"), ("..", "b/up"), ("itself", "itself")] {
        symlink(target, dir.path(&format!("hoon/tests/{link}"))).unwrap();
    }
    let (build, test) = (["build", "hoon/main.hoon"], ["test", "hoon/tests"]);
    for (args, name) in [(build, "hoon/a"), (build, "hoon/a/notes.txt"), (test, "hoon/tests/b")] {
        assert_eq!(dir.unprivileged(&args).status, 0);
        dir.set_mode(name, 0);
        let ran = dir.unprivileged(&args);
        dir.set_mode(name, 0o700);
        ran.fails(&format!("cannot read {name}: Permission denied"));
    }
    std::fs::create_dir(dir.path("outside")).unwrap();
    symlink("../outside", dir.path("hoon/linked")).unwrap();
    dir.set_mode("outside", 0);
    let ran = dir.unprivileged(&build);
    dir.set_mode("outside", 0o700);
    ran.fails("cannot read hoon/linked: Permission denied");
}

#[test]
fn the_dynock_modes_hold_only_the_formula() {
    let dir = tree(&[("main.hoon", "`@ud`7\n")]);
    assert_eq!(built(&dir, &["--dynock", "--no-dbug"]), jam("[%noun [1 1 7] 0]"));
    assert_eq!(built(&dir, &["--dynock-typed", "--no-dbug"]), jam("[[%atom %ud ~] [1 1 7] 0]"));
    build(&dir, &["--dynock", "--arbitrary"]).ends(2, &[]);
}

#[test]
fn spots_name_the_entry_by_its_key_wherever_the_tree_is() {
    let [dir, other] = [(); 2].map(|()| tree(&[("main.hoon", "7\n")]));
    assert_eq!(built(&dir, &["--arbitrary"]), built(&other, &["--arbitrary"]));
    let spotted = |path: &str| jam(&format!("[%noun [1 11 [%spot 1 [{path} ~] [1 1] 1 2] 1 7] 0]"));
    assert_eq!(built(&dir, &["--dynock"]), spotted("'main.hoon'"));
    assert_eq!(built(&dir, &["--dynock", "--entry-key", "/A/b.hoon"]), spotted("'A' 'b.hoon'"));
}

#[test]
fn several_entries_have_the_bytes_that_each_has_alone() {
    let dir = tree(&[
        ("main.hoon", "/+  a, b\n|=(* [a b])\n"),
        ("app/next.hoon", "/+  b, a\n|=(* [a b])\n"),
        ("app/main.hoon", "|=(* 2)\n"),
        ("lib/a.hoon", "1\n"),
        ("lib/b.hoon", "1\n"),
    ]);
    build(&dir, &["hoon/app/next.hoon", "hoon", "--output", "both/", "--no-cache"]).ends(0, &[]);
    assert_eq!(built(&dir, &[]), dir.read("both/main.jam"));
    dir.fletch(&["build", "hoon/app/next.hoon"]).ends(0, &[]);
    assert_eq!(dir.read("out.jam"), dir.read("both/next.jam"));

    build(&dir, &["hoon/app/main.hoon"]).ends(2, &[]);
    build(&dir, &["hoon/app/main.hoon", "--output", "one.jam"]).ends(2, &[]);
    build(&dir, &["hoon/app/main.hoon", "--output", "1.jam", "--output", "2.jam"]).ends(0, &[]);
    dir.fletch(&["run", "2.jam"]).gives("2");
}

#[test]
fn a_prelude_can_be_named() {
    let dir = tree(&[("main.hoon", "answer\n")]);
    for answer in ["42", "43"] {
        dir.write("mine.hoon", format!("|%\n++  answer  {answer}\n--\n"));
        let ran = dir.fletch(&["run", "hoon/main.hoon", "--prelude", "mine.hoon"]);
        ran.gives(answer);
        ran.says("toolchain: built-in, with the prelude mine.hoon");
    }
    dir.write("mine.hoon", "|%\n++  answer\t1\n--\n");
    build(&dir, &["--prelude", "mine.hoon"]).fails("mine.hoon:2:11");
}

#[test]
fn the_built_in_toolchain_is_never_a_silent_fallback() {
    let dir = tree(&[("main.hoon", "|=(* 1)\n")]);
    build(&dir, &["--nockchain", "hoon"]).fails("not a Nockchain checkout");
    dir.write("hoon/common/zeke.hoon", "1\n");
    build(&dir, &[]).fails("this is Nockchain's tree");
    build(&dir, &["--built-in"]).ends(0, &[]);
}

#[test]
fn the_depfile_lists_what_was_read() {
    let dir = tree(&[("main.hoon", "/+  a\n|=(* a)\n"), ("lib/a.hoon", "1\n"), ("b c.txt", "b")]);
    let rule = |flags: &[&str]| {
        built(&dir, &[&["--depfile", "out.d"], flags].concat());
        String::from_utf8(dir.read("out.d")).unwrap()
    };
    let imports =
        "out.jam: \\\n  hoon/lib/a.hoon \\\n  hoon/main.hoon\nhoon/lib/a.hoon:\nhoon/main.hoon:\n";
    assert_eq!(rule(&["--arbitrary"]), imports);
    assert!(rule(&[]).starts_with("out.jam: \\\n  hoon/b\\ c.txt \\\n  hoon/lib/a.hoon"));
}

#[test]
fn source_saved_on_windows_builds_to_the_same_bytes() {
    let files =
        [("main.hoon", "/+  a\n|=  *\na\n"), ("lib/a.hoon", "'''\nb\n'''\n"), ("c.hoon", "1\n")];
    let (clean, saved) = (tree(&files), Scratch::new());
    for (name, text) in files {
        saved.write(&format!("hoon/{name}"), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    assert_eq!(built(&saved, &[]), built(&clean, &[]));
}

#[test]
fn a_file_that_is_not_hoon_text_has_its_cause_named() {
    refused("[1\t2]\n", "a tab");
    refused(":-  1\n    '''\n    a\n  b\n    '''\n", "main.hoon:4:3");
    refused("", "the file is empty");
    refused(b"\xff\xfe1\0", "UTF-16");
    refused("1\r2", "carriage return");
    refused("/+  Bad\n1\n", "main.hoon:1:5");
}

#[test]
fn an_import_cycle_is_spelt_out() {
    let dir = tree(&[
        ("main.hoon", "/+  a\n1\n"),
        ("lib/a.hoon", "/+  b\n2\n"),
        ("lib/b.hoon", "/+  a\n3\n"),
    ]);
    let ran = run(&dir);
    ran.fails("/lib/a.hoon imports /lib/b.hoon imports /lib/a.hoon");
    ran.says("hoon/lib/b.hoon:1:5");
}

#[test]
fn a_definition_that_never_ends_is_refused() {
    refused("=<  a\n|_  *\n+*  b  b\n++  a  b\n--\n", "alias");
    refused("=>  |%\n    +$  loop  [@ loop]\n    --\n*loop\n", "never ends");
    refused("=>  |%\n    +$  loop  loop\n    --\n*loop\n", "never ends");
    refused("|%\n+$  loop  [@ loop]\n++  a  *loop\n--\n", "never ends");
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let depth = 3_000_000;
    let nested = format!("{}1{}\n", "+(".repeat(depth), ")".repeat(depth));
    refused(&nested, "more than 50000 levels");
    refused(&nested, "main.hoon:1:100001");
    refused("&50001\n", "at most 50000");
    refused(format!("`(list @)`~[{}1]\n", "1 ".repeat(1_000_000)), "stack of 256 MiB");
    refused(format!("/+  {}a\n1\n", "a-".repeat(13)), "at most 12 hyphens");
    let dir = tree(&[("main.hoon", "/+  a0\n1\n")]);
    (0..500)
        .for_each(|n| dir.write(&format!("hoon/lib/a{n}.hoon"), format!("/+  a{}\n1\n", n + 1)));
    run(&dir).fails("more than 500 deep");
}

/// Quadratic work would need hundreds of times the memory that this is given.
#[test]
fn a_list_of_20_000_items_compiles() {
    let mut text = "%-  lent\n^-  (list @)\n:~\n".to_owned();
    (0..20_000).for_each(|item| writeln!(text, "  'a{item}'").unwrap());
    let dir = tree(&[("main.hoon", &(text + "==\n"))]);
    dir.fletch(&["run", "hoon/main.hoon", "--memory", "128M"]).gives("20000");
}

/// Remembering each pair of cases would need three times the memory that this is given.
#[test]
fn a_switch_on_1_000_cases_compiles() {
    let [options, cases] = [(" [%a", " a=@]"), ("  %a", "  a.v")].map(|(before, after)| {
        String::from_iter((0..1000).map(|at| format!("{before}{at}{after}")))
    });
    let text = format!("=/  v  `$%({})`[%a7 5]\n?-  -.v{cases}  ==\n", options.trim_start());
    let dir = tree(&[("main.hoon", &text)]);
    dir.fletch(&["run", "hoon/main.hoon", "--memory", "48M"]).gives("5");
}

#[test]
fn the_compilers_tables_count_towards_the_memory_limit() {
    // Each cast compares every member with about half of the others, and makes few nouns.
    let fork = |tail| String::from_iter((0..1500).map(|at| format!(" [%a{at} {tail}]")));
    let text = format!("=/  v  `?(~{})`~\n`?(~{})`v\n", fork("@ud"), fork("@"));
    let dir = tree(&[("main.hoon", &text)]);
    let run = ["run", "hoon/main.hoon", "--memory", "48M", "--no-cache"];
    dir.fletch(&run).fails("memory");
    dir.fletch(&[&run[..], &["--disable", "cache-nest"]].concat()).gives("0");
}

#[test]
fn a_tape_takes_no_stack_for_its_length() {
    let text = format!("%.  1\n|*  n=@\n(lent \"{}{{<n>}}.\")\n", "x".repeat(1_000_000));
    run(&tree(&[("main.hoon", &text)])).gives("1.000.002");
}

#[test]
fn of_several_errors_the_first_in_import_order_is_reported() {
    let slow = format!(":-  ~[{}1]\nfirst\n", "1 ".repeat(5000));
    let dir =
        tree(&[("main.hoon", "/+  a, b\n1\n"), ("lib/a.hoon", &slow), ("lib/b.hoon", "second\n")]);
    for jobs in ["1", "3"] {
        build(&dir, &["--jobs", jobs]).fails("hoon/lib/a.hoon:2:1");
    }
}

#[test]
fn a_timeout_stops_a_build() {
    let dir = tree(&[("main.hoon", "/#  loop\n1\n"), ("dat/loop.hoon", "|-  $\n")]);
    build(&dir, &["--arbitrary", "--timeout", "2s"]).fails("timed out");
}
