//! Calls on which other runtimes' jets have differed from the Hoon, and calls that must be refused.

use crate::bench::Bench;

const HUGE: &str = "0x1.0000.0000.0000.0000.0000";

fn expect(name: &str, args: &[&str], expected: &str) {
    Bench::new(0).expect(name, args, expected);
}

#[test]
fn dor_compares_unshared_heads_by_value() {
    expect("dor", &["[[1 2] 4]", "[[1 2] 3]"], "1");
    expect("dor", &["[[1 2] 3]", "[[1 2] 4]"], "0");
}

#[test]
fn muk_declines_the_lengths_on_which_the_hoon_crashes() {
    expect("muk", &["0", "1", "0x100"], "declines");
    expect("muk", &["0", "4", "0"], "declines");
    expect("muk", &["0", "8", "1"], "declines");
    expect("muk", &["0", "3", "0"], "0x85f0b427");
}

#[test]
fn fitz_reads_only_a_final_capital_as_a_size() {
    expect("fitz", &["'udE'", "'udD'"], "0");
    expect("fitz", &["'udD'", "'udE'"], "1");
    expect("fitz", &["'D'", "'tD'"], "0");
    expect("fitz", &["'uDx'", "'uEx'"], "1");
    expect("fitz", &["'uAD'", "'uBD'"], "1");
    expect("fitz", &["'u'", "'uxZ'"], "0");
}

#[test]
fn mug_takes_the_next_seed_when_a_hash_folds_to_zero() {
    expect("mug", &["0x6ddb5cd6"], "0x429ceea");
}

#[test]
fn find_compares_cells_and_large_atoms_by_value() {
    expect("find", &["[[1 2] 0]", "[3 [1 2] 0]"], "[0 1]");
    expect("find", &[&format!("[{HUGE} 0]"), &format!("[{HUGE} 0]")], "[0 0]");
}

#[test]
fn mul_gives_the_largest_direct_atom_as_a_direct_atom() {
    expect("mul", &["7", "1317624576693539401"], "0x7fff.ffff.ffff.ffff");
}

#[test]
fn rev_keeps_a_partly_filled_wide_block() {
    expect("rev", &["7", "1", "1"], "1");
}

#[test]
fn weld_never_looks_at_its_second_list() {
    expect("weld", &["[1 0]", "[2 3]"], "[1 2 3]");
}

#[test]
fn huge_counts_are_fine_while_the_product_is_small() {
    let bite = &format!("[3 {HUGE}]");
    expect("scag", &[HUGE, "[1 2 0]"], "[1 2 0]");
    expect("slag", &[HUGE, "[1 2 0]"], "0");
    expect("cut", &["3", "1", HUGE, "0x1234"], "0x12");
    expect("cut", &["3", HUGE, "1", "0x1234"], "0");
    expect("end", &[bite, HUGE], HUGE);
    expect("end", &[HUGE, "5"], "5");
    expect("rsh", &[bite, HUGE], "0");
    expect("rsh", &[&format!("[{HUGE} 0]"), "5"], "5");
    expect("lsh", &[bite, "0"], "0");
    expect("met", &[HUGE, HUGE], "1");
    expect("cat", &[HUGE, "5", "0"], "5");
    expect("can", &["0", &format!("[[{HUGE} 5] [1 2] 0]")], "5");
    expect("fil", &["3", HUGE, "0x100"], "0");
    expect("rev", &["3", HUGE, "0"], "0");
    expect("swp", &[HUGE, HUGE], HUGE);
    expect("sew", &["3", "1", HUGE, "0x56", "0xab1234"], "0x5634");
    expect("pow", &["1", HUGE], "1");
}

#[test]
fn a_product_too_large_for_memory_is_refused_before_any_is_taken() {
    let bench = Bench::new(0);
    for count in ["0x100.0000.0000", HUGE] {
        bench.expect("bex", &[count], "out of memory");
        bench.expect("lsh", &[&format!("[0 {count}]"), "1"], "out of memory");
        bench.expect("cat", &[count, "1", "1"], "out of memory");
        bench.expect("fil", &["0", count, "1"], "out of memory");
        bench.expect("rev", &["3", count, "1"], "out of memory");
        bench.expect("rev", &["7", count, "1"], "out of memory");
        bench.expect("rep", &[count, "[1 1 0]"], "out of memory");
        bench.expect("reap", &[count, "0"], "out of memory");
        bench.expect("pow", &["2", count], "out of memory");
        bench.expect("shay", &[count, "1"], "out of memory");
        bench.expect("sha1", &[count, "1"], "out of memory");
    }
    assert!(bench.heap.budget().peak() < 1 << 20);
}

#[test]
fn rip_with_a_step_of_zero_is_left_to_loop() {
    expect("rip", &["[3 0]", "1"], "declines");
}

#[test]
fn quick_crashes_are_left_to_the_nock_for_their_traces() {
    expect("dec", &["0"], "declines");
    expect("sub", &["1", "2"], "declines");
    expect("dvr", &["1", "0"], "declines");
    expect("snag", &["2", "[1 2 0]"], "declines");
    expect("peg", &["0", "1"], "declines");
    expect("cap", &["1"], "declines");
    expect("cue", &["0"], "declines");
}

#[test]
fn an_underflow_that_would_take_ages_crashes_at_once() {
    expect("sub", &["0xffff.ffff.ffff", HUGE], "crashes");
}
