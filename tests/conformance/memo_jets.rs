//! Hoon's own compiler, with and without the jets that remember its calls.

use crate::corpus;

#[test]
fn small_programs_compile_alike_without_them() {
    for code in [
        "=/  f  |=(a=?(%x [b=@ c=@]) ?@(a 1 +(b.a)))  [(f %x) (f 4 5)]",
        "=/  f  |*(a=* [a a])  [(f 1) (f %b 2) (f 1)]",
        "=|  a=$@(~ [i=@ t=*])  |-  ^-  @  ?~(a 0 $(a ~))",
    ] {
        let text = format!("(mug (~(mint ut %noun) %noun (ream '{code}')))");
        let [with, without] = ["native-compiler", "native-compiler,compiler-memo"].map(|off| {
            let args = ["eval", "--stats", "--disable", off, &text];
            let output = corpus::fletch().args(args).output().unwrap();
            let log = String::from_utf8(output.stderr).unwrap();
            assert!(output.status.success(), "{code}: {log}");
            (output.stdout, log.contains("jet k.138/one/two/tri/qua/pen/ut/mint "))
        });
        assert_eq!((with.0, with.1, without.1), (without.0, true, false), "{code}");
    }
}
