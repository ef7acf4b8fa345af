//! Hoon inside the process.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use fletch::{Compiler, Directory, Error, Fault, Hoon, Origin, Settings, Toolchain, Value};

use crate::{fault, value};

fn session_with(settings: Settings) -> Hoon {
    static TOOLCHAIN: LazyLock<Toolchain> =
        LazyLock::new(|| Compiler::default().toolchain(&Origin::BuiltIn, None).unwrap());
    Hoon::new(&Compiler { settings, ..Compiler::default() }, TOOLCHAIN.clone()).unwrap()
}

fn session(disabled: &[&str]) -> Hoon {
    let disabled = disabled.iter().map(|&name| name.into()).collect();
    session_with(Settings { disabled, ..Settings::default() })
}

fn text(hoon: &Hoon, code: &str) -> String {
    hoon.eval(code).unwrap_or_else(|error| panic!("{error}")).text().unwrap()
}

fn counter(hoon: &Hoon, name: &str) -> u64 {
    hoon.stats().unwrap().counter(name).unwrap()
}

/// Compiles and runs a loop that is like no other, and is hot enough for the JIT.
fn cycle(hoon: &Hoon, n: u64) {
    let code =
        format!("=|([i=@ sum=@] |-(^-(@ ?:(=(i 1.000) sum $(i +(i), sum (add sum 0i{n}))))))");
    assert_eq!(hoon.eval(code).unwrap().to::<u64>().unwrap(), 1000 * n);
}

#[test]
fn values_print_by_their_types() {
    let hoon = session(&[]);
    for literal in ["0xff", "%.y", "~sampel-palnet", ".1.5", "~2024.2.29", "\"a\\\"b\"", "[a=1 %b]"]
    {
        assert_eq!(text(&hoon, literal), literal);
    }
    for (code, printed) in [
        ("(gulf 1 3)", "~[1 2 3]"),
        ("`(unit @t)``'a'", "[~ 'a']"),
        ("`path`/a/b", "/a/b"),
        ("`(set @)`(silt `(list @)`~[1])", "{1}"),
        ("!>(1)", "[#t/@ud q=1]"),
        ("`@c`1", "0x1"),
    ] {
        assert_eq!(text(&hoon, code), printed);
    }
    let misfit = hoon.mold("(list @t)").unwrap().vase(value("[[1 2] 3]")).unwrap();
    assert_eq!(misfit.text().unwrap(), "[[1 2] 3]");
}

#[test]
fn huge_values_and_types_are_cut_short() {
    let hoon = session(&[]);
    let mut doubled = hoon.eval("1").unwrap();
    (0..80).for_each(|_| doubled = doubled.slop(&doubled).unwrap());
    let mut texts = vec![doubled.to_string(), doubled.ty().to_string()];
    for code in [
        "(gulf 1 500.000)",
        "(reap 2.000.000 `@tD`'a')",
        "(bex 10.000.000)",
        "(roll (gulf 1 80) |=([@ a=*] [a a]))",
        "(roll (gulf 1 300.000) |=([@ a=*] [a 0]))",
    ] {
        texts.push(text(&hoon, code));
    }
    for text in texts {
        assert!(text.contains("...") && text.len() < 2 << 20, "{} bytes", text.len());
    }
}

#[test]
fn errors_show_their_source_and_spoil_nothing() {
    let hoon = session(&[]);
    let error = |code| hoon.eval(code).unwrap_err().to_string();
    assert!(error("=/  a  1\n(ad a a)").contains("2 | (ad a a)"));
    assert!(error("(add 1  2)").starts_with("error: syntax error"));
    assert!(error("=/  a  1\n~|(%why !!)").contains("%why\n  at /input:2:9"));
    assert!(matches!(hoon.type_from(&value("[%nope 1]")), Err(Error::Hoon(_))));
    let stranger = session(&[]).eval("1").unwrap();
    assert!(matches!(hoon.eval("dec").unwrap().slam(&stranger), Err(Error::OtherSession)));
    assert_eq!(text(&hoon, "\u{feff}%+  add\r\n  1\r\n2\r\n"), "3");
}

#[test]
fn an_interrupt_ends_only_the_call_in_progress() {
    let (hoon, is_over) = (session(&[]), AtomicBool::new(false));
    let kept = hoon.eval("(gulf 1 2)").unwrap();
    for endless in ["|-(^-(@ $))", "^~(|-(^-(@ $)))"] {
        let (subject, code) = (hoon.prelude().unwrap(), hoon.ream(endless).unwrap());
        is_over.store(false, Ordering::SeqCst);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                while !is_over.load(Ordering::SeqCst) {
                    std::thread::sleep(std::time::Duration::from_millis(20));
                    hoon.interrupt();
                }
            });
            let outcome = subject.slap(&code);
            is_over.store(true, Ordering::SeqCst);
            assert_eq!(fault(outcome), Fault::Interrupted);
        });
        assert_eq!(kept.text().unwrap(), "~[1 2]");
    }
}

#[test]
fn a_session_outlives_running_out_of_memory() {
    let hoon = session_with(Settings { memory: Some(64 << 20), ..Settings::default() });
    let kept = hoon.eval("(gulf 1 2)").unwrap();
    for greedy in ["(gulf 1 100.000.000)", "^~((gulf 1 100.000.000))", "^~((reap 1.500.000 1))"] {
        assert_eq!(fault(hoon.eval(greedy)), Fault::OutOfMemory, "{greedy}");
        assert_eq!(kept.slap("?~(. 0 i)").unwrap().text().unwrap(), "1");
    }
}

#[test]
fn memory_stays_flat_and_what_is_held_stays_valid() {
    // A small limit brings each move sooner.
    let settings = Settings { memory: Some(32 << 20), ..Settings::default() };
    let hoon = session_with(settings.clone());
    let gate = hoon.eval("|=(n=@ [total=(lent (gulf 1 n)) n=n])").unwrap();
    let (jetted, list) = (hoon.eval("mug").unwrap(), hoon.eval("(gulf 1 1.000)").unwrap());
    let (code, tank) = (hoon.ream("+(2)").unwrap(), list.sell().unwrap());
    let (mut n, mut peaks) = (0, Vec::new());
    for renewals in 0..4 {
        let mut peak = 0;
        while hoon.renewals().unwrap() == renewals {
            n += 1;
            cycle(&hoon, n);
            peak = peak.max(counter(&hoon, "interned_bytes"));
            assert!(n < 20_000, "the session keeps its VM");
        }
        peaks.push(peak);
    }
    assert!(peaks[3] < peaks[1] + peaks[1] / 10, "{peaks:?}");

    assert_eq!(gate.slym(3u64).unwrap().text().unwrap(), "[total=3 n=3]");
    assert_eq!(list.to::<Vec<u64>>().unwrap(), Vec::from_iter(1..=1000));
    assert_eq!(tank.ram().unwrap(), list.text().unwrap());
    assert_eq!(hoon.eval(&code).unwrap().text().unwrap(), "3");
    assert_eq!(jetted.slym(1u64).unwrap().to::<u32>().unwrap(), Value::from(1u64).mug());
    assert!(hoon.stats().unwrap().jet_calls.iter().any(|(path, _)| path.ends_with("/mug")));

    let hoarder = session_with(Settings { disabled: vec!["renewal".into()], ..settings });
    (0..n / 2).for_each(|n| cycle(&hoarder, n));
    assert!(hoarder.renewals().unwrap() == 0 && counter(&hoarder, "interned_bytes") > peaks[3]);
}

#[test]
fn products_that_are_dropped_are_freed() {
    let hoon = session(&[]);
    let gate = hoon.eval("|=(n=@ (gulf 1 n))").unwrap();
    let kept = gate.slym(3u64).unwrap();
    (0..200).for_each(|_| drop(gate.slym(100_000u64).unwrap()));
    assert!(hoon.stats().unwrap().peak_bytes < counter(&hoon, "allocated_bytes") / 4);
    assert_eq!(kept.text().unwrap(), "~[1 2 3]");
}

#[test]
fn vases_go_out_as_nouns_and_come_back_with_the_memo_on_or_off() {
    let other = session(&[]);
    for disabled in [&[][..], &["cache-vases"]] {
        let hoon = session(disabled);
        let [first, second] = ["dec", "|=(n=@ux [n n])"].map(|it| hoon.eval(it).unwrap());
        for _ in 0..2 {
            let copy = other.vase_from(&second.to_value().unwrap()).unwrap();
            assert_eq!(
                copy.slam(&other.eval("0x1").unwrap()).unwrap().text().unwrap(),
                "[0x1 0x1]"
            );
            assert_eq!(first.slym(5u64).unwrap().text().unwrap(), "4");
        }
        let copies = [(); 2].map(|()| first.ty().to_value().unwrap());
        let [a, b] = copies.each_ref().map(|ty| ty.as_cell().unwrap().1.as_cell().unwrap().0);
        assert_eq!((a == b, std::ptr::eq(a, b)), (true, disabled.is_empty()));
    }
}

#[test]
fn a_file_is_loaded_again_as_it_changes() {
    let (hoon, directory) = (session(&[]), tempfile::tempdir().unwrap());
    let write = |name, text: &str| std::fs::write(directory.path().join(name), text).unwrap();
    let tree = Directory::open(directory.path()).unwrap();
    write("main.hoon", "/=  a  /a\n/=  b  /b\n[a b]\n");
    write("a.hoon", "%same\n");
    let entry = tree.entry(&tree.path("/main.hoon"), None).unwrap();
    for (b, product) in [("0x1", Some("[%same 0x1]")), ("nope", None), ("'b'", Some("[%same 'b']"))]
    {
        write("b.hoon", b);
        assert_eq!(hoon.load(&tree, &entry).ok().map(|it| it.to_string()).as_deref(), product);
    }
}
