use fastrand::Rng;
use fletch_noun::{CueError, Heap, Noun, OutOfMemory};

use crate::{heap, jam_bytes, random_noun};

/// `+jam` as the Hoon has it, a bit at a time.
#[derive(Default)]
struct PlainJam {
    bits: Vec<bool>,
    seen: Vec<(Noun, usize)>,
}

fn bits_of(words: &[u64]) -> Vec<bool> {
    let mut bits: Vec<_> =
        words.iter().flat_map(|word| (0..64).map(move |at| word >> at & 1 == 1)).collect();
    while bits.pop_if(|bit| !*bit).is_some() {}
    bits
}

impl PlainJam {
    fn mat(&mut self, number: Vec<bool>) {
        let len = bits_of(&[number.len() as u64]);
        self.bits.extend(len.iter().map(|_| false).chain([true]));
        self.bits.extend(&len[..len.len().saturating_sub(1)]);
        self.bits.extend(number);
    }

    fn noun(&mut self, heap: &Heap, noun: Noun) {
        let first = self.seen.iter().find(|(seen, _)| heap.equal(*seen, noun));
        let first = first.map(|&(_, start)| bits_of(&[start as u64]));
        if first.is_none() {
            self.seen.push((noun, self.bits.len()));
        }
        match (heap.words(noun).map(|words| bits_of(&words)), first) {
            (Some(atom), first) if first.as_ref().is_none_or(|at| atom.len() <= at.len()) => {
                self.bits.push(false);
                self.mat(atom);
            }
            (_, Some(first)) => {
                self.bits.extend([true, true]);
                self.mat(first);
            }
            (_, None) => {
                self.bits.extend([true, false]);
                self.noun(heap, heap.head(noun).unwrap());
                self.noun(heap, heap.tail(noun).unwrap());
            }
        }
    }
}

/// The bytes of a jam written as 0s and 1s in stream order.
fn stream(bits: &str) -> Vec<u8> {
    let bits: Vec<u8> = bits.bytes().filter(|&bit| bit != b' ').map(|bit| bit - b'0').collect();
    bits.chunks(8).map(|byte| byte.iter().rev().fold(0, |byte, bit| byte << 1 | bit)).collect()
}

#[test]
fn known_jams() {
    let heap = heap();
    for (text, jam) in
        [("0", 2u64), ("1", 12), ("19", 2480), ("[0 0]", 41), ("[1 1]", 817), ("[1 2]", 4657)]
    {
        let noun = heap.parse(text).unwrap();
        assert_eq!(heap.jam(noun).unwrap(), [jam], "{text}");
        assert!(heap.equal(heap.cue(&jam.to_le_bytes()).unwrap(), noun), "{text}");
    }
}

#[test]
fn jam_is_the_plain_one_and_cue_undoes_it() {
    let (heap, mut rng) = (heap(), Rng::with_seed(1));
    for _ in 0..3000 {
        let noun = random_noun(&heap, &mut rng);
        let (jam, bytes) = (heap.jam(noun).unwrap(), jam_bytes(&heap, noun));
        let mut plain = PlainJam::default();
        plain.noun(&heap, noun);
        assert_eq!(bits_of(&jam), plain.bits, "{}", heap.print(noun, 400));
        assert_ne!(jam.last(), Some(&0));
        assert_eq!(heap.jam_interned(noun).unwrap(), jam);
        let exact = &bytes[..plain.bits.len().div_ceil(8)];
        for bytes in [exact, &[exact, &[0; 21]].concat()] {
            assert!(heap.equal(heap.cue(bytes).unwrap(), noun), "{}", heap.print(noun, 400));
            assert_eq!(heap.cue_code(bytes), Ok(heap.intern(noun).unwrap()));
        }
    }
}

#[test]
fn cue_accepts_a_reference_that_jam_would_not_write() {
    let heap = heap();
    let noun = heap.cue(&stream("10 0011 11 001001")).unwrap();
    assert_eq!(heap.print(noun, 20).text, "[1 1]");
}

#[test]
fn a_program_is_interned_whether_or_not_its_jam_repeats_itself() {
    let (source, mut rng) = (heap(), Rng::with_seed(4));
    let long_atom = format!("0 0000000 1 100000 {}", "1".repeat(65));
    let repeated = ["10 0011 0011", "10 01 10 0011 01", &long_atom]
        .map(|part| stream(&format!("10 {part} 10 10 01 01 {part}")));
    let plain = (0..100).map(|_| jam_bytes(&source, random_noun(&source, &mut rng)));
    for bytes in plain.chain(repeated) {
        let (eager, lazy) = (heap(), heap());
        let code = eager.cue_code(&bytes).unwrap();
        assert_eq!(eager.intern(eager.cue(&bytes).unwrap()), Ok(code));
        lazy.intern(lazy.cue(&bytes).unwrap()).unwrap();
        assert_eq!(eager.interned_bytes(), lazy.interned_bytes());
    }
}

#[test]
fn each_kind_of_damage_is_named() {
    let heap = heap();
    let zeros = |count| "0".repeat(count);
    for (bits, error) in [
        (String::new(), CueError::Empty),
        (zeros(64), CueError::Empty),
        ("10 10 10 10".into(), CueError::Truncated(8)),
        (format!("0 {}1{} 1", zeros(60), "1".repeat(59)), CueError::Truncated(0)),
        (format!("10 0 {}1", zeros(200)), CueError::BadLength(2)),
        ("11 1".into(), CueError::BadReference(0)),
        // To the unfinished cell, to the middle of an atom, to a reference, and forwards.
        ("10 01 11 1".into(), CueError::BadReference(4)),
        ("10 0011 11 001011".into(), CueError::BadReference(6)),
        ("10 01 10 11 001001 11 0011011".into(), CueError::BadReference(14)),
        ("10 01 11 00011111 11111".into(), CueError::BadReference(4)),
        ("01 0001".into(), CueError::TrailingData(2)),
    ] {
        assert_eq!(heap.cue(&stream(&bits)), Err(error), "{bits}");
    }
}

#[test]
fn every_truncation_is_refused() {
    let (heap, mut rng) = (heap(), Rng::with_seed(2));
    for _ in 0..200 {
        let bytes = jam_bytes(&heap, random_noun(&heap, &mut rng));
        let last = bytes.iter().rposition(|&byte| byte != 0).unwrap();
        for len in 0..=last {
            assert!(heap.cue(&bytes[..len]).is_err(), "{len} bytes of {bytes:?}");
        }
    }
}

#[test]
fn corrupt_jams_give_an_error_or_a_small_noun() {
    let (heap, mut rng) = (heap(), Rng::with_seed(3));
    for _ in 0..20_000 {
        let mut bytes = jam_bytes(&heap, random_noun(&heap, &mut rng));
        let at = rng.usize(..bytes.len());
        bytes[at] ^= rng.u8(1..);
        let before = heap.collector_stats().allocated_bytes;
        let cued = heap.cue(&bytes);
        assert_eq!(heap.cue_code(&bytes), cued.map(|noun| heap.intern(noun).unwrap()));
        assert!(heap.collector_stats().allocated_bytes - before <= 48 * bytes.len() as u64);
        if let Ok(noun) = cued {
            assert!(heap.equal(heap.cue(&jam_bytes(&heap, noun)).unwrap(), noun));
        }
    }
}

#[test]
fn the_memory_limit_holds() {
    let heap = Heap::new(4 << 20).unwrap();
    let endless_cells = vec![0b0101_0101; 1 << 20];
    assert_eq!(heap.cue(&endless_cells), Err(CueError::OutOfMemory(OutOfMemory)));
    let list = heap.list(&vec![Noun::ZERO; 140_000]).unwrap();
    assert_eq!(heap.jam(list), Err(OutOfMemory));
}
