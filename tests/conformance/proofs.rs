//! Roswell's prover and verifier, on Nockchain's recorded proofs and on corruptions of one.

use std::fs;

use fastrand::Rng;
use fletch::{Fault, Settings};
use fletch_kernel::{Kernel, Poke, Poked, Setup, Wiring};
use fletch_noun::{Heap, Noun};
use fletch_vm::Config;

use crate::corpus;

/// `[[%exit 0] ~]`. Nothing less is acceptance, and nor is this after a crash.
const EXIT_0: &str = "[[1953069157 0] 0]";

/// The base field's modulus.
const P: u64 = 0xffff_ffff_0000_0001;

#[test]
fn the_recorded_proofs_verify() {
    for (version, flags) in [(0, ""), (1, "--engine=bytecode"), (2, ""), (2, "--disable=vectors")] {
        let cause = format!("[%verify-proof ~ ~ @{}]", corpus::proof(version).display());
        let mut poke = corpus::fletch();
        poke.arg("poke").args(flags.split_whitespace()).arg(corpus::kernel("roswell")).arg(cause);
        let output = poke.output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim_end(), EXIT_0, "{log}");
    }
}

#[test]
fn the_prover_reproduces_the_recorded_proofs() {
    for version in [0, 2] {
        let (folder, mut poke) = (tempfile::tempdir().unwrap(), corpus::fletch());
        poke.arg("poke").arg(corpus::kernel("roswell")).current_dir(&folder);
        let output = poke.arg(format!("[%prove-puzzle {version} 1 [~ %made] ~]")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let [made, recorded] =
            [folder.path().join("made.jam"), corpus::proof(version)].map(fs::read);
        assert!(made.unwrap() == recorded.unwrap(), "version {version}");
    }
}

struct Corrupter<'a> {
    heap: &'a Heap,
    rng: Rng,
}

impl Corrupter<'_> {
    /// `noun` with `change` made to a part of it, which is an atom unless the descent is cut short.
    fn somewhere(&mut self, noun: Noun, depth: usize, change: fn(&mut Self, Noun) -> Noun) -> Noun {
        let Some((mut head, mut tail)) = self.heap.cell(noun).filter(|_| depth > 0) else {
            return change(self, noun);
        };
        let half = if self.rng.u8(..3) == 0 { &mut head } else { &mut tail };
        *half = self.somewhere(*half, depth - 1, change);
        self.heap.cons(head, tail).unwrap()
    }

    /// `atom` with `change` made to one of its words.
    fn word(&mut self, atom: Noun, change: fn(&mut Rng, u64) -> u64) -> Noun {
        let mut words = self.heap.words(atom).unwrap().to_vec();
        words.resize(words.len().max(1), 0);
        let at = self.rng.usize(..words.len());
        words[at] = change(&mut self.rng, words[at]);
        self.heap.atom_from_words(&words).unwrap()
    }

    fn reshape(&mut self, part: Noun) -> Noun {
        match (self.rng.u8(..4), self.heap.cell(part)) {
            (0, _) => Noun::ZERO,
            (1, Some((head, tail))) => self.heap.cons(tail, head).unwrap(),
            (2, Some((_, tail))) => tail,
            (1, None) => self.heap.atom_from_words(&[1, 2, 3]).unwrap(),
            _ => self.heap.cons(part, part).unwrap(),
        }
    }

    /// A corruption of the proof in `jam`, unless it is no longer a jam.
    fn corrupt(&mut self, jam: &[u8]) -> Option<Noun> {
        let [version, objects, rest] = self.heap.fields(self.heap.cue(jam).unwrap()).unwrap();
        let mut objects = Vec::from_iter(self.heap.items(objects));
        // The first few objects are each of their own kind, and the rest are all openings.
        let among = if self.rng.bool() { 14 } else { objects.len() };
        let (at, other) = (self.rng.usize(..among), self.rng.usize(..objects.len()));
        let (object, depth) = (objects[at], self.rng.usize(1..8));
        match self.rng.u8(..10) {
            0 | 1 => {
                objects[at] = self.somewhere(object, usize::MAX, |this, atom| {
                    this.word(atom, |rng, word| word ^ 1 << rng.u32(..64))
                });
            }
            2 | 3 => {
                objects[at] = self.somewhere(object, usize::MAX, |this, atom| {
                    this.word(atom, |rng, word| [P, P + 1, word.saturating_add(P)][rng.usize(..3)])
                });
            }
            4 | 5 => objects[at] = self.somewhere(object, depth, Self::reshape),
            6 => _ = objects.remove(at),
            7 => objects.swap(at, other),
            8 => objects[other] = object,
            _ => {
                let mut jam = jam.to_vec();
                let at = self.rng.usize(..jam.len());
                jam[at] ^= 1 << self.rng.u8(..8);
                return self.heap.cue(&jam).ok();
            }
        }
        self.heap.tuple(&[version, self.heap.list(&objects).unwrap(), rest]).ok()
    }
}

/// Whether two proofs differ at most in the words that mark the ends of their arrays. The Hoon
/// drops such a word unread, both from an opening and from its hash.
fn says_the_same(heap: &Heap, a: Noun, b: Noun) -> bool {
    if let (Some(a), Some(b)) = (heap.cell(a), heap.cell(b)) {
        return says_the_same(heap, a.0, b.0) && says_the_same(heap, a.1, b.1);
    }
    match (heap.large_words(a), heap.large_words(b)) {
        (Some([a @ .., _]), Some([b @ .., _])) if !b.is_empty() => a == b,
        _ => heap.equal(a, b),
    }
}

/// Whether `proof` asks for a puzzle longer than the network's. The verifier builds whatever puzzle
/// is asked for, so a node refuses these before it calls the verifier.
fn is_too_long(heap: &Heap, proof: Noun) -> bool {
    let puzzle = heap.slot(proof, Noun::direct(12)).and_then(|puzzle| heap.fields::<5>(puzzle));
    puzzle.is_some_and(|[.., len, _]| len.is_atom() && heap.as_u64(len).is_none_or(|len| len > 64))
}

/// Whether `kernel` accepts `proof`, and the bytes that it allocated to decide.
fn judge(kernel: &mut Kernel, proof: Noun) -> (bool, u64) {
    let heap = kernel.heap();
    let cause = heap.tuple(&[heap.parse("%verify-proof").unwrap(), Noun::ZERO, Noun::ZERO, proof]);
    let poke = Poke::new(Poke::wire(heap, "sys", &[]).unwrap(), cause.unwrap());
    let before = heap.collector_stats().allocated_bytes;
    let Poked { effects, crash } = kernel.poke(poke).unwrap();
    assert!(crash.as_ref().is_none_or(|crash| crash.fault == Fault::Exit), "{crash:?}");
    let is_accepted = crash.is_none() && kernel.heap().print(effects, 100).text == EXIT_0;
    (is_accepted, kernel.heap().collector_stats().allocated_bytes - before)
}

#[test]
#[allow(unsafe_code)]
fn corrupt_proofs_are_rejected() {
    let settings = Settings { memory: Some(2 << 30), ..Settings::default() };
    let quietly = move || Config { console: Config::default().console, ..settings.config() };
    let [roswell, jam] =
        [corpus::kernel("roswell"), corpus::proof(2)].map(|it| fs::read(it).unwrap());
    let mut kernel = Kernel::boot(Setup::new(quietly), &roswell).unwrap();
    let honest = |kernel: &mut Kernel| judge(kernel, kernel.heap().cue(&jam).unwrap());
    let (is_accepted, honest_bytes) = honest(&mut kernel);
    assert!(is_accepted);
    let (mut seeds, mut rejected) = (0.., 0);
    while rejected < 1000 {
        let (heap, seed) = (kernel.heap(), seeds.next().unwrap());
        let proof = Corrupter { heap, rng: Rng::with_seed(seed) }.corrupt(&jam);
        let is_new = |&proof: &Noun| !says_the_same(heap, proof, heap.cue(&jam).unwrap());
        if let Some(proof) = proof.filter(is_new).filter(|&proof| !is_too_long(heap, proof)) {
            let (is_accepted, bytes) = judge(&mut kernel, proof);
            assert!(!is_accepted, "seed {seed}");
            assert!(
                bytes < 16 * honest_bytes,
                "seed {seed} took {bytes} bytes, not {honest_bytes}"
            );
            rejected += 1;
        }
        // SAFETY: no noun outlives a turn of this loop.
        unsafe { kernel.reclaim() }.unwrap();
    }
    assert!(honest(&mut kernel).0);
}
