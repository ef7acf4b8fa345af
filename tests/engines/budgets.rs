//! What programs cost, by the work counters; and that a VM outlives its limits.

use fletch::{Engine, Fault};

use crate::machine::Machine;

const MIB: u64 = 1 << 20;

/// A trap over `[count state]` that runs `again` until the count is `turns`, and gives the state.
fn trap(turns: u64, again: &str) -> String {
    format!("[8 [1 0] 8 [1 6 [5 [1 {turns}] 0 6] [0 7] {again}] 9 2 0 1]")
}

fn repeat(turns: u64, next_state: &str) -> String {
    trap(turns, &format!("[9 2 10 [6 4 0 6] 10 [7 {next_state}] 0 1]"))
}

/// The list of `item` for each count, by recursion that is not a tail call.
fn list(len: u64, item: &str) -> String {
    format!("[7 [1 0] {}]", trap(len, &format!("[{item} 9 2 10 [6 4 0 6] 0 1]")))
}

/// Makes `count` cells, each of which is soon dropped, and gives 0.
fn garbage(count: u64) -> String {
    format!("[3 7 [1 0] {}]", repeat(count, "[[0 6] 0 6]"))
}

#[test]
fn a_counting_loop_allocates_nothing_and_calls_nothing() {
    for engine in [Engine::Bytecode, Engine::Jit] {
        let mut machine = Machine::new(engine, |_| {});
        assert_eq!(
            machine.run("0", &repeat(1_000_000, "[11 [%spot 0 1] 4 0 7]")).result,
            Ok(machine.show("1000000"))
        );
        assert!(machine.counter("allocated_bytes") < 4096, "{}", machine.name);
        assert_eq!(machine.counter("indirect_calls"), 0);
    }
}

#[test]
fn calls_on_a_door_that_an_arm_gives_back_are_direct() {
    // Too large to inline, it gives its own core with 60 added to the sample.
    let door = format!("[[[10 [6 {}0 6] 0 1] 4 0 6] 0 0]", "4 ".repeat(60));
    let formula = format!("[7 [1 {door}] 7 {} 9 5 0 1]", repeat(1000, "[7 [9 4 0 7] 0 1]"));
    let indirect_calls = [None, Some("foresee".to_owned())].map(|off| {
        let mut machine = Machine::eager(Engine::Bytecode, |config| config.disabled.extend(off));
        assert_eq!(machine.run("0", &formula).result, Ok(machine.show("60001")));
        machine.counter("indirect_calls")
    });
    assert!(indirect_calls[0] < 5 && indirect_calls[1] > 900, "{indirect_calls:?}");
}

#[test]
fn the_data_in_a_core_with_a_large_battery_is_not_interned() {
    let core = format!("[[1 {}0 1] {}]", "4 ".repeat(70), list(20_000, "[0 6]"));
    let formula = format!("[7 [{core} 1 0] 3 {}]", repeat(100, "[0 7]"));
    let mut machine = Machine::new(Engine::Bytecode, |_| {});
    assert_eq!(machine.run("0", &formula).result, Ok(machine.show("0")));
    assert!(machine.counter("interned_bytes") < 20_000);
}

#[test]
fn a_running_loop_moves_to_native_code() {
    let mut machine =
        Machine::new(Engine::Jit, |config| config.disabled.push("background-jit".into()));
    assert_eq!(machine.run("0", &repeat(10_000, "[4 0 7]")).result, Ok(machine.show("10000")));
    assert_eq!(machine.vm.stats().native_functions, 1);
}

#[test]
fn recursion_copies_each_cell_a_few_times() {
    for mut machine in Machine::each_engine() {
        assert_eq!(
            machine.run("0", &format!("[7 {} 0 6]", list(500_000, "[0 6]"))).result,
            Ok("1".into())
        );
        assert!(machine.counter("copied_bytes") < 5 * 24 * 500_000, "{}", machine.name);
    }
}

#[test]
fn garbage_is_freed_in_loops_tail_calls_and_deep_recursion() {
    let litter = garbage(1000);
    let even = "[6 [5 [1 4000] 0 6] [1 7] 9 5 10 [6 4 0 6] 0 1]";
    let mutual = format!("[9 4 1 [{even} 9 4 10 [7 {litter}] 0 1] 0 0]");
    let assembled =
        trap(4000, &format!("[2 [10 [6 4 0 6] 10 [7 {litter}] 0 1] [1 7] [1 0 1] 0 2]"));
    let deep = format!("[3 {}]", list(4000, &litter));
    for formula in [repeat(4000, &litter), mutual, assembled, deep] {
        for engine in [Engine::Reference, Engine::Bytecode, Engine::Jit] {
            let mut machine = Machine::new(engine, |config| config.memory = 32 * MIB);
            assert!(machine.run("0", &formula).result.is_ok(), "{}: {formula}", machine.name);
            assert!(machine.counter("allocated_bytes") > 64 * MIB);
        }
    }
}

#[test]
fn recursion_with_large_frames_gets_the_stack_that_it_needs() {
    let live: String = (1..=60).map(|step| format!("[{}0 6] ", "4 ".repeat(step))).collect();
    let formula = format!("[3 7 [1 0] {}]", trap(20_000, &format!("[{live}9 2 10 [6 4 0 6] 0 1]")));
    assert_eq!(Machine::eager(Engine::Jit, |_| {}).run("0", &formula).result, Ok("0".into()));
}

#[test]
fn a_large_unbuilt_noun_is_not_built_again_in_each_branch() {
    let branches = (0..100)
        .fold("[0 0]".to_owned(), |rest, case| format!("[6 [5 [1 {case}] 0 3] [0 2] {rest}]"));
    let formula = format!("[7 [[{}0 1] 0 1] {branches}]", "[0 1] ".repeat(500));
    let mut machine = Machine::eager(Engine::Bytecode, |_| {});
    assert!(machine.run("5", &formula).result.is_ok());
    assert!(machine.counter("analysed_instructions") < 100 * 500 / 4);
}

#[test]
fn a_loop_that_makes_formulas_or_roots_keeps_few_of_them() {
    let call_thrice = "[8 [[1 4] [1 1] 0 6] [2 [0 1] 0 2] [2 [0 1] 0 2] 2 [0 1] 0 2]";
    let root = "[11 [%fast 1 %root [1 0] 0] [1 0 3] 0 6]";
    for state in [call_thrice, root] {
        let mut machine = Machine::new(Engine::Bytecode, |_| {});
        assert!(machine.run("0", &repeat(20_000, state)).result.is_ok());
        assert!(
            machine.counter("analysed_functions") < 100
                && machine.counter("interned_bytes") < 10_000
        );
    }
}

#[test]
fn what_callees_kept_is_freed_once_it_has_died() {
    // Each call collects its own frame, so the loop never has anything new of its own.
    let formula = repeat(60, &format!("[3 {}]", list(100_000, "[0 6]")));
    for engine in [Engine::Reference, Engine::Bytecode, Engine::Jit] {
        let mut machine = Machine::new(engine, |config| config.memory = 96 * MIB);
        assert_eq!(machine.run("0", &formula).result, Ok("0".into()), "{}", machine.name);
        assert!(machine.counter("allocated_bytes") > 128 * MIB);
    }
}

#[test]
fn work_counters_do_not_depend_on_the_tier() {
    let formula = repeat(300, &format!("[11 %memo {} 0 7]", list(1000, "[0 6]")));
    let counters = [Engine::Bytecode, Engine::Jit].map(|engine| {
        let mut machine = Machine::new(engine, |_| {});
        assert!(machine.run("0", &formula).result.is_ok());
        machine.vm.stats().counters()
    });
    assert_eq!(counters[0], counters[1]);
}

#[test]
fn the_vm_is_usable_after_running_out_of_memory() {
    let hoards = [
        list(u64::MAX, "[0 6]"),
        repeat(u64::MAX, "[[0 6] 0 7]"),
        repeat(u64::MAX, "[11 %memo 0 6]"),
    ];
    for engine in [Engine::Reference, Engine::Bytecode, Engine::Jit] {
        let mut machine = Machine::eager(engine, |config| config.memory = 32 * MIB);
        for hoard in &hoards {
            assert_eq!(
                machine.run("0", hoard).result.unwrap_err().0,
                Fault::OutOfMemory,
                "{}",
                machine.name
            );
            assert_eq!(
                machine.run("0", &garbage(20_000)).result,
                Ok("0".into()),
                "{}",
                machine.name
            );
        }
    }
}

/// So memory runs out at each place that asks for more: in the heap, in a collection, on the call
/// stack, in the memo table, and while a crash's trace is being made.
#[test]
fn a_limit_raised_in_small_steps_gives_the_right_outcome_or_none() {
    let deep_crash =
        trap(u64::MAX, "[11 [%spot 0 6] 6 [5 [1 15.000] 0 6] [0 0] 4 9 2 10 [6 4 0 6] 0 1]");
    let jobs = [
        list(20_000, "[[0 6] 0 6]"),
        repeat(60_000, &format!("[[0 6] 7 [{} 0 7] 0 3]", garbage(3))),
        repeat(20_000, "[[11 %memo 4 0 6] 0 7]"),
        deep_crash,
    ];
    for engine in [Engine::Reference, Engine::Bytecode, Engine::Jit] {
        for job in &jobs {
            let right = Machine::eager(engine, |_| {}).run("0", job).result;
            let falls_short = |&memory: &u64| {
                let mut machine = Machine::eager(engine, |config| config.memory = memory);
                let result = machine.run("0", job).result;
                // A crash goes without its trace if there is no room for that.
                let untraced = right.clone().map_err(|(fault, _)| (fault, "0".into()));
                let is_out = matches!(result, Err((Fault::OutOfMemory, _)));
                assert!(is_out || result == untraced || result == right, "{memory}: {result:?}");
                assert_eq!(machine.run("0", &garbage(100)).result, Ok("0".into()), "{memory}");
                result != right
            };
            let limits = (2 * MIB..64 * MIB).step_by(192 << 10);
            let failures = limits.clone().take_while(falls_short).count();
            assert!((1..limits.count()).contains(&failures), "{engine:?}, {failures}: {job}");
        }
    }
}

#[test]
fn the_vm_is_usable_after_an_interrupt() {
    let endless = [
        repeat(u64::MAX, "[0 7]"),
        repeat(u64::MAX, &garbage(100)),
        "[9 4 1 [[9 5 0 1] 9 4 0 1] 0]".into(),
    ];
    for mut machine in Machine::each_engine() {
        for (formula, delay) in
            endless.iter().flat_map(|formula| [0, 1, 20].map(|delay| (formula, delay)))
        {
            let interrupter = machine.vm.interrupter();
            let timer = std::thread::spawn(move || {
                std::thread::sleep(std::time::Duration::from_millis(delay));
                interrupter.interrupt();
            });
            assert_eq!(
                machine.run("0", formula).result.unwrap_err().0,
                Fault::Interrupted,
                "{}",
                machine.name
            );
            timer.join().unwrap();
            assert_eq!(
                machine.run("0", &garbage(20_000)).result,
                Ok("0".into()),
                "{}",
                machine.name
            );
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_page_is_writable_and_executable() {
    let mut machine = Machine::eager(Engine::Jit, |_| {});
    assert!(
        machine.run("0", &garbage(100)).result.is_ok() && machine.vm.stats().native_functions > 0
    );
    assert!(!std::fs::read_to_string("/proc/self/maps").unwrap().contains(" rwx"));
}

#[test]
fn an_interrupt_in_the_replay_of_a_crash_is_reported() {
    for Machine { mut vm, .. } in Machine::each_engine() {
        let [subject, formula] = ["0", "[0 2]"].map(|text| vm.heap().parse(text).unwrap());
        assert_eq!(vm.run_untraced(subject, formula), Ok(None));
        vm.interrupter().interrupt();
        assert_eq!(vm.trace_crash(subject, formula).fault, Fault::Interrupted);
        assert_eq!(vm.trace_crash(subject, formula).fault, Fault::Exit);
    }
}
