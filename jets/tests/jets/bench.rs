//! A heap on which to call jets by name.

use std::cell::RefCell;

use fastrand::Rng;
use fletch_jets::{HOON, SWITCHES, ZKVM};
use fletch_noun::{Heap, Noun};
use fletch_vm::{Body, Config, Fault, Jet, JetResult, Refusal, Vm};
use ibig::UBig;

/// The jet whose path ends with `name`, and is the shortest that does.
pub fn jet(name: &str) -> &'static Jet {
    let jets = HOON.iter().chain(ZKVM).flat_map(|family| family.jets);
    let named = jets.filter(|jet| jet.path.strip_suffix(name).is_some_and(|to| to.ends_with('/')));
    named.min_by_key(|jet| jet.path.len()).unwrap_or_else(|| panic!("no jet is called {name}"))
}

pub struct Bench {
    pub heap: Heap,
    pub rng: Rng,
    vm: RefCell<Vm>,
}

impl Bench {
    pub fn new(seed: u64) -> Bench {
        Bench::without(&[], seed)
    }

    /// A bench whose jets have these switches off.
    #[allow(unsafe_code)]
    pub fn without(switches: &[&str], seed: u64) -> Bench {
        let disabled = switches.iter().copied().map(String::from).collect();
        let config = Config { memory: 1 << 30, switches: SWITCHES, disabled, ..Config::default() };
        let vm = Vm::new(config).unwrap();
        // SAFETY: the bench holds both handles, and never collects.
        let heap = unsafe { vm.heap().alias() };
        Bench { heap, rng: Rng::with_seed(seed), vm: RefCell::new(vm) }
    }

    pub fn try_call(&self, name: &str, args: &[Noun]) -> JetResult {
        match jet(name).body {
            Body::Pure(jet)
            | Body::Inline(_, jet)
            | Body::Blocks(_, jet)
            | Body::Field(_, jet)
            | Body::Float(_, jet) => jet(&self.heap, args),
            Body::Tuned(_, jet) | Body::Calling(jet) => jet(&mut self.vm.borrow_mut(), args),
            _ => panic!("{name} runs Nock"),
        }
    }

    #[track_caller]
    pub fn call(&self, name: &str, args: &[Noun]) -> Noun {
        self.try_call(name, args).unwrap_or_else(|_| panic!("{} refused", self.spell(name, args)))
    }

    #[track_caller]
    pub fn check(&self, name: &str, args: &[Noun], expected: Noun) {
        let product = self.call(name, args);
        let [shown, wanted] = [product, expected].map(|noun| self.show(noun));
        assert!(
            self.heap.equal(product, expected),
            "{} is {shown}, not {wanted}",
            self.spell(name, args)
        );
    }

    /// Checks a call that is written as noun text. `expected` may also name a refusal.
    #[track_caller]
    pub fn expect(&self, name: &str, args: &[&str], expected: &str) {
        let nouns: Vec<Noun> = args.iter().map(|text| self.heap.parse(text).unwrap()).collect();
        let refusal = match self.try_call(name, &nouns) {
            Ok(_) if !expected.starts_with(char::is_alphabetic) => {
                return self.check(name, &nouns, self.heap.parse(expected).unwrap());
            }
            Ok(product) => &self.show(product),
            Err(Refusal::Decline) => "declines",
            Err(Refusal::Withdraw) => "withdraws",
            Err(Refusal::Crash) => "crashes",
            Err(Refusal::Fault(Fault::OutOfMemory)) => "out of memory",
            Err(Refusal::Fault(_)) => "another fault",
        };
        assert_eq!(refusal, expected, "{name} {args:?}");
    }

    fn show(&self, noun: Noun) -> String {
        self.heap.print(noun, 2000).text
    }

    fn spell(&self, name: &str, args: &[Noun]) -> String {
        format!("{name} {:?}", args.iter().map(|&arg| self.show(arg)).collect::<Vec<_>>())
    }

    pub fn atom(&self, value: &UBig) -> Noun {
        self.heap.atom_from_bytes(&value.to_le_bytes()).unwrap()
    }

    pub fn cord(&self, text: &str) -> Noun {
        self.heap.atom_from_bytes(text.as_bytes()).unwrap()
    }

    pub fn cell(&self, head: Noun, tail: Noun) -> Noun {
        self.heap.cons(head, tail).unwrap()
    }

    pub fn list(&self, items: impl IntoIterator<Item = Noun>) -> Noun {
        self.heap.list(&Vec::from_iter(items)).unwrap()
    }

    pub fn unit(&self, value: Option<Noun>) -> Noun {
        value.map_or(Noun::ZERO, |value| self.cell(Noun::ZERO, value))
    }

    /// A number of at most `words` words, rich in the words that make carries run far.
    pub fn number(&mut self, words: usize) -> UBig {
        let len = self.rng.usize(..=words);
        let number = (0..len).fold(UBig::from(0u8), |number, _| {
            let edges = [0, 1, 1 << 63, (1 << 63) - 1, u64::MAX - 1, u64::MAX];
            number << 64 | edges.get(self.rng.usize(..10)).copied().unwrap_or(self.rng.u64(..))
        });
        if self.rng.bool() { number } else { number >> self.rng.usize(..64) }
    }
}

pub fn small(value: usize) -> Noun {
    Noun::direct(value as u64)
}
