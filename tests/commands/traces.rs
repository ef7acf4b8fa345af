//! What a program logs, and how its crashes read.

use crate::{fletch, on_each_engine};

/// What is logged for `tank`.
fn slogged(tank: &str) -> String {
    fletch(&["nock", tank, "[11 [%slog [1 0] 0 1] 1 0]"]).log
}

#[test]
fn a_trace_reads_from_the_outside_in() {
    let formula = r#"[
        11 [%spot 1 /app/main.hoon [3 5] 3 9]
        11 [%mean 1 'a cord']
        11 [%mean 1 [[1 %leaf] 0 3] "a trap"]
        11 [%mean 1 [0 0] 0]
        11 [%spot 1 ~ [70 1] 71 1]
        11 [%spot 1 7]
        0 0]"#;
    for ran in on_each_engine(&["nock", "0", formula]) {
        ran.fails(
            "error: crashed\n  at /app/main.hoon:3:5\n  a cord\n  a trap\n  (no message)\n  \
             at <prelude>:70:1\n  (malformed entry [1953460339 7])\n",
        );
    }
}

#[test]
fn a_long_trace_is_trimmed() {
    let formula =
        "[8 [1 11 [%mean 1 %deeper] 6 [5 [0 3] 1 5.000] [0 0] 9 2 10 [3 4 0 3] 0 1] 9 2 0 1]";
    for ran in on_each_engine(&["nock", "1", formula]) {
        ran.fails("error: crashed\n  deeper (16 times)\n  [4936 more]\n  deeper (48 times)\n");
    }
}

#[test]
fn an_endless_message_is_timed_out() {
    for ran in on_each_engine(&["nock", "0", "[11 [%mean 1 [9 2 0 1] 0] 0 0]", "--timeout=200ms"]) {
        ran.fails("timed out");
    }
}

#[test]
fn short_tanks_take_one_line() {
    assert_eq!(slogged(r#"[%rose [" " "[" "]"] [%leaf "a"] 'b' ~]"#), "[a b]\n");
    assert_eq!(slogged(r#"[%palm ["." "-" "<" ">"] 'a' 'b' ~]"#), "-<a.b>\n");
    assert_eq!(slogged("[1 2]"), "[1 2]\n");
}

#[test]
fn long_tanks_are_laid_out_as_wash_does() {
    let word = "w".repeat(50);
    let items = format!("'{word}' '{word}' ~");
    assert_eq!(
        slogged(&format!(r#"[%rose [" " "[" "]"] {items}]"#)),
        format!("[ {word}\n  {word}\n]\n")
    );
    assert_eq!(
        slogged(&format!(r#"[%rose [" " "~[" ~] {items}]"#)),
        format!("~[\n  {word}\n  {word}\n")
    );
    assert_eq!(
        slogged(&format!(r#"[%palm ["." "-" ~ ~] {items}]"#)),
        format!("- {word}\n{word}\n")
    );
}

#[test]
fn a_tank_that_is_huge_as_a_tree_is_cut_short() {
    let double = "7 [[1 %rose] [1 ~ ~ ~] [0 1] [0 1] 1 ~] ".repeat(300);
    let ran = fletch(&["nock", "%a", &format!("[{double} 11 [%slog [1 0] 0 1] 1 0]")]);
    ran.gives("0");
    assert!(ran.log.contains("...") && ran.log.len() < 64 << 20);
}
