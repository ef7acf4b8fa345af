//! `fletch eval`, `fletch test`, and `fletch repl` on a pipe.

use crate::{Ran, Scratch};

impl Ran {
    #[track_caller]
    fn prints(&self, status: i32, text: &str) {
        assert_eq!((self.status, &*self.out), (status, text), "{}", self.log);
    }
}

#[test]
fn eval_prints_a_value_or_its_type() {
    let scratch = Scratch::new();
    scratch.write("hoon/lib/answer.hoon", "0x2a\n");
    let sum = scratch.fletch(&["eval", "(add 2 2)"]);
    sum.prints(0, "4\n");
    assert_eq!(sum.log, "");
    scratch.fletch(&["eval", "-5"]).prints(0, "-5\n");
    scratch.fletch(&["eval", "--type", "[a=(dec 0) \"b\"]"]).prints(0, "[a=@ \"\"]\n");
    scratch.fletch(&["eval", "/+  answer  [answer ~]"]).prints(0, "[0x2a ~]\n");
    scratch.feed(&["eval", "-"], "\u{feff}%+  gulf\r\n  1\r\n3\r\n").prints(0, "~[1 2 3]\n");
}

#[test]
fn eval_explains_what_went_wrong() {
    let scratch = Scratch::new();
    let misspelt = scratch.fletch(&["eval", "(addd 1 2)"]);
    misspelt.fails("1 | (addd 1 2)");
    misspelt.says("did you mean `add`");
    misspelt.says("toolchain: built-in");
    scratch.fletch(&["eval", "[1 (dec 0)]"]).fails("at /input:1:4");
    scratch.fletch(&["eval", ""]).fails("there is no expression");
    scratch.fletch(&["eval", "(add 1"]).fails("the text ends before its expression does");
    scratch.fletch(&["eval", "/+  lost  1"]).fails("cannot find this import");
    scratch.fletch(&["eval", "--timeout", "1", "|-(^-(@ $))"]).fails("timed out");
}

#[test]
fn a_piped_repl_keeps_names_and_goes_on_after_an_error() {
    let scratch = Scratch::new();
    scratch.write("lib/twice.hoon", "|%\n++  twice  |=(n=@ (mul 2 n))\n--\n");
    let script = "=a 20\r\n/+  *twice\n:: a comment\n\n=f |=  n=@\n  %+  add  a\n  (twice n)\n\
        =a 'new'\n[a (f 11)]\n? a\n'''\nblock\n'''\n";
    scratch.feed(&["repl"], script).prints(0, "['new' 42]\n@t\n'block'\n");
    let ran = scratch.feed(&["repl"], "=a 1\n=a (dec 0)\na\n=a\na\n=a\n2\n%+  add  1\n");
    ran.prints(1, "1\n2\n");
    for words in ["crashed", "`a` is not in the subject", "`a` is not bound", "ends before"] {
        ran.says(words);
    }
    scratch.feed(&["repl"], "1\n:quit\n2\n").prints(0, "1\n");
}

#[test]
fn a_long_entry_ends_at_the_line_that_finishes_it() {
    let arms = String::from_iter((0..5000).map(|at| format!("++  arm-{at}  0i{at}\n\n")));
    let script =
        format!("=core |%\n{arms}--\narm-7:core\n%+  add\n1  2\n=<  arm-9\n|%\n{arms}--\n4\n");
    Scratch::new().feed(&["repl"], &script).prints(0, "0i7\n3\n0i9\n4\n");
}

#[test]
fn the_repl_tells_an_unknown_command_from_hoon() {
    let ran = Scratch::new().feed(&["repl"], ":foo\n:(add 1 2 3)\n:-  1  2\n");
    ran.prints(1, "6\n[1 2]\n");
    ran.says("error: unknown command `:foo`; the commands are :help and :quit\n");
}

const TESTS: &str = "\
/=  *  /common/test
|%
++  test-passes  ~&(%quiet (expect-eq !>(4) !>((add 2 2))))
++  test-differs  ~&(%loud (expect-eq !>(0x4) !>(`@ux`(add 2 3))))
++  test-crashes  ~|(%why `tang`!!)
++  test-misses-a-crash  (expect-fail |.(1) ~)
++  test-not-a-tang  5
++  helper  !!
--
";

#[test]
fn each_test_arm_has_a_verdict_of_its_own() {
    let scratch = Scratch::new();
    scratch.write("tests/some.hoon", TESTS);
    scratch.write("tests/unrelated.hoon", "this is never built");
    let ran = scratch.fletch(&["test"]);
    for part in [
        "  CRASHED  test-crashes\n      error: crashed\n",
        "%why\n",
        "  FAILED   test-differs\n      expected: 0x4\n      actual  : 0x5\n      it printed:\n        %loud\n",
        "expected a crash",
        "  FAILED   test-not-a-tang\n      a test must give a tang\n",
        "  ok       test-passes\n1 passed, 4 failed\n",
    ] {
        assert!(ran.status == 1 && ran.out.contains(part), "no {part:?} in {ran:#?}");
    }
    let report = "tests/some.hoon\n  ok       test-passes\n1 passed, 0 failed, 4 left out\n";
    scratch.fletch(&["test", "tests", "tests/some.hoon", "-f", "pass"]).prints(0, report);
}

#[test]
fn a_run_without_tests_or_with_a_broken_file_fails() {
    let scratch = Scratch::new();
    scratch.write("plain.hoon", "1\n");
    scratch.fletch(&["test"]).fails("no tests were found");
    scratch.fletch(&["test", "plain.hoon"]).fails("no tests were found");
    scratch.fletch(&["test", "lost.hoon"]).fails("cannot read lost.hoon");
    scratch.write("good.hoon", "|%\n++  test-good  ~\n--\n");
    scratch.fletch(&["test", "--filter", "bad"]).fails("the filter leaves out every test");
    scratch.write("broken.hoon", "|%\n++  test-broken  nope\n--\n");
    let ran = scratch.fletch(&["test"]);
    assert!(ran.status == 1 && ran.out.contains("`nope` is not in the subject"), "{ran:#?}");
    assert!(ran.out.ends_with("1 passed, 0 failed, 1 file did not build\n"), "{ran:#?}");
}

#[test]
fn the_example_tests_pass() {
    let ran = Scratch::new().fletch(&["test", concat!(env!("CARGO_MANIFEST_DIR"), "/examples")]);
    assert!(ran.status == 0 && ran.out.ends_with("4 passed, 0 failed\n"), "{ran:#?}");
}
