//! Vases and typed printing against hoon-138's own, which run with the compiler's jets off.

use fastrand::Rng;
use fletch::{Access, Compiler, Error, Fault, Hoon, Origin, Settings, Value, Vase};

use crate::compiler::molds::Mold;
use crate::corpus;

struct Pair {
    ours: Hoon,
    /// The core of `oracle.hoon`.
    real: Vase,
}

impl Pair {
    fn new() -> Pair {
        static TOOLCHAIN: std::sync::LazyLock<fletch::Toolchain> = std::sync::LazyLock::new(|| {
            Compiler::default().toolchain(&Origin::Checkout(corpus::checkout()), None).unwrap()
        });
        let ours = Hoon::new(&Compiler::default(), TOOLCHAIN.clone()).unwrap();
        let disabled = vec!["native-compiler".into()];
        let settings = Settings { disabled, memory: Some(1 << 30), ..Settings::default() };
        let real = Hoon::new(&Compiler { settings, ..Compiler::default() }, TOOLCHAIN.clone());
        let gate = real.unwrap().eval(include_str!("vases/oracle.hoon")).unwrap();
        let real = gate.slym(ours.prelude().unwrap().ty().to_value().unwrap()).unwrap();
        Pair { ours, real }
    }

    /// What the oracle's `arm` gives, or nothing if it crashes.
    fn ask(&self, arm: &str, sample: impl Into<Value>) -> Option<Value> {
        match self.real.hoon().capture(|| self.real.limb(arm).unwrap().slym(sample)).0 {
            Err(Error::Crash(crash)) if crash.fault == Fault::Exit => None,
            answer => Some(answer.unwrap().value().unwrap()),
        }
    }

    fn eval(&self, text: &str) -> Vase {
        self.ours.eval(text).unwrap_or_else(|error| panic!("{error}"))
    }

    /// What the oracle's `show` makes of a vase.
    fn show(&self, vase: &Vase) -> Value {
        let (tank, ty) = (vase.sell().unwrap(), vase.ty());
        let mugs = [ty.to_value().unwrap().mug(), vase.value().unwrap().mug()];
        let skol = ty.skol().unwrap().to_value().unwrap();
        (mugs[0], mugs[1], tank.to_value().unwrap(), tank.ram().unwrap(), skol).into()
    }

    /// Whether the two agree on `text`. If not, it says what they printed.
    fn agree_on(&self, text: &str) -> bool {
        let (vase, real) = (self.ours.eval(text), self.ask("eval", text));
        let agree = vase.as_ref().is_ok_and(|vase| Some(self.show(vase)) == real);
        if !agree {
            let real = real.as_ref().and_then(|real| real.items().nth(3)?.as_bytes());
            eprintln!("{text}\n  ours: {vase:?}\n  real: {:?}", real.map(String::from_utf8_lossy));
        }
        agree
    }
}

#[test]
fn the_table_of_expressions_has_hoons_products_types_and_text() {
    let (pair, table) = (Pair::new(), include_str!("vases/expressions.txt"));
    assert!(table.lines().count() >= 200);
    assert_eq!(table.lines().filter(|text| !pair.agree_on(text)).count(), 0);
}

#[test]
fn values_of_random_molds_print_as_in_hoon() {
    let (pair, mut compiled) = (Pair::new(), 0);
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let mold = Mold::random(rng, 4);
        let text = format!("^-({} {})", mold.spec(rng), mold.literal(rng));
        // Hoon's printer never ends on a gate that is a plain noun, and crashes on a void type.
        let is_printable =
            |vase: Vase| !vase.to_string().contains("...") && !vase.ty().to_string().contains("#!");
        if pair.ours.eval(&text).is_ok_and(is_printable) {
            assert!(pair.agree_on(&text));
            compiled += 1;
        }
    }
    assert!(compiled > 100, "only {compiled} compiled");
}

#[test]
fn random_atoms_of_every_aura_print_as_in_hoon() {
    const AURAS: &str = " c d da dr f i if is n p q r rd rh rq rs s sb sc sd si sv sw sx t ta tas \
        tD tx u ub uc ud ui uv uw ux uxG uz G z";
    let (pair, mut rng) = (Pair::new(), Rng::with_seed(1));
    for aura in AURAS.split(' ') {
        let mut printed = 0;
        for round in 0..60 {
            let byte = |rng: &mut Rng| match round % 3 {
                0 => rng.u8(..),
                1 => rng.u8(b' '..=b'~'),
                _ => [0, 0, 1, 0x7f, 0x80, 0xff][rng.usize(..6)],
            };
            let atom = Value::from(Vec::from_iter((0..round / 3).map(|_| byte(&mut rng))));
            let vase = |constant: Option<&Value>| {
                let ty = pair.ours.type_from(&("atom", aura, constant).into()).unwrap();
                let tank = ty.vase(&atom).unwrap().sell().unwrap().to_value().unwrap();
                (tank, ty.skol().unwrap().to_value().unwrap())
            };
            // Where Hoon's printer crashes, ours still has to give something.
            let (plain, constant) = (vase(None).0, Value::from(vase(Some(&atom))));
            for (arm, ours) in [("atom", plain), ("const", constant)] {
                let Some(real) = pair.ask(arm, (aura, &atom)) else { continue };
                assert_eq!(ours, real, "{arm} @{aura} {atom}");
                printed += 1;
            }
        }
        assert!(printed >= 6, "@{aura}");
    }
}

#[test]
fn each_operator_gives_what_hoons_does() {
    const VASES: [&str; 9] = [
        "5",
        "'a'",
        "[a=1 b=[c=0x2 d=~]]",
        "`(list @)`~[1 2]",
        "=>(~ |=(a=@ +(a)))",
        "=>(~ |*(a=* [a a]))",
        "=>(~ ^|(|=(a=@ud a)))",
        "=>([a=1 b=2] =*(c a .))",
        "=>  a=1  |%  ++  b  2  ++  c  !!  ++  d  a  --",
    ];
    const CODE: [&str; 7] = [".", "+", "a", "c", "[d.b a]", "+(.)", "$(a 7)"];
    let pair = Pair::new();
    let show = |vase: Result<Vase, Error>| vase.ok().map(|vase| pair.show(&vase));
    for a in VASES {
        let vase = pair.eval(a);
        for b in VASES {
            let other = pair.eval(b);
            let value = other.value().unwrap();
            assert_eq!(show(vase.slop(&other)), pair.ask("slop", (a, b)), "slop {a} {b}");
            assert_eq!(show(vase.slam(&other)), pair.ask("slam", (a, b)), "slam {a} {b}");
            if let Some(real) = pair.ask("slym", (a, b)) {
                assert_eq!(show(vase.slym(&value)), Some(real), "slym {a} {b}");
            }
            let nests = vase.ty().nest(other.ty()).unwrap();
            assert_eq!(Some(nests.into()), pair.ask("nest", (a, b)), "nest {a} {b}");
            assert_eq!(other.extract::<Value>(vase.ty()).ok(), nests.then_some(value));
        }
        for code in CODE {
            let kicked = vase.swat(code).and_then(|trap| trap.kick());
            let minted = vase.ty().mint(code).ok();
            let minted = minted.map(|(ty, formula)| (ty.to_value().unwrap().mug(), formula).into());
            assert_eq!(show(vase.slap(code)), pair.ask("slap", (a, code)), "slap {a} {code}");
            assert_eq!(show(kicked), pair.ask("swat", (a, code)), "swat {a} {code}");
            assert_eq!(minted, pair.ask("mint", (a, code)), "mint {a} {code}");
        }
        for axis in [1, 2, 3, 6, 7, 14, 31] {
            let part = vase.slew(axis).ok().map(|part| part.map(|it| pair.show(&it)).into());
            assert_eq!(part, pair.ask("slew", (a, axis)), "slew {a} {axis}");
        }
        for (way, access) in
            [("read", Access::Read), ("rite", Access::Write), ("both", Access::Both)]
        {
            for name in ["", "a", "c", "z"] {
                let has = vase.ty().slab(access, name).ok().map(Value::from);
                assert_eq!(has, pair.ask("slab", (a, way, name)), "slab {a} {way} {name}");
            }
        }
        assert_eq!(Some(vase.ty().sloe().unwrap().into()), pair.ask("sloe", a), "sloe {a}");
    }
    for text in VASES.into_iter().chain(CODE).chain(["(", "::  a: doc\n1", "!:(1)"]) {
        let tree = pair.ours.ream(text).and_then(|tree| tree.to_value());
        assert_eq!(tree.ok(), pair.ask("ream", text), "ream {text}");
        assert_eq!(pair.ours.make(text).ok(), pair.ask("make", text), "make {text}");
    }
}

#[test]
fn long_values_are_broken_as_wash_breaks_them() {
    let pair = Pair::new();
    for text in ["(gulf 1 40)", "[a=(gulf 1 30) b=[c='text' d=(silt (gulf 1 30))]]", "*date"] {
        for width in [40, 80] {
            let ours = pair.eval(text).sell().unwrap().wash(width).unwrap();
            assert_eq!(Some(Value::list(ours.lines())), pair.ask("wash", (text, width)), "{ours}");
        }
    }
}

#[test]
fn nockchains_own_test_files_pass() {
    let tests = corpus::checkout().root().join("hoon/tests");
    let files = ["zoon/mod/z-set.hoon", "crypto/mod/bip39.hoon"].map(|file| tests.join(file));
    let output = corpus::fletch().arg("test").args(files).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.ends_with(" passed, 0 failed\n"), "{report}");
}
