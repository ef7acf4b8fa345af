//! Jams: each way to cue agrees with the plainest, and what is read is jammed to bits that read
//! the same and are refused if they are cut short.

use std::collections::HashMap;

use bytemuck::cast_slice;
use fletch_noun::{CueError, Heap, Noun};

use crate::nouns::with_heap;

pub fn seeds() -> Vec<Vec<u8>> {
    let heap = Heap::new(1 << 24).unwrap();
    let texts = crate::text::seeds();
    let nouns = texts.iter().filter_map(|text| heap.parse(str::from_utf8(text).ok()?).ok());
    nouns.map(|noun| cast_slice(&heap.jam(noun).unwrap()).into()).collect()
}

pub fn check(input: &[u8]) {
    with_heap(|heap| {
        let mut plain = Plain { heap, bytes: input, at: 0, seen: HashMap::new() };
        let noun = plain.noun();
        // Most changes move a jam's end, so the jam is also tried without what follows that.
        let mut trimmed = input[..plain.at.div_ceil(8).min(input.len())].to_vec();
        if let (Some(last), used @ 1..) = (trimmed.last_mut(), plain.at % 8) {
            *last &= (1 << used) - 1;
        }
        let is_whole = heap.equal(atom(heap, input), atom(heap, &trimmed));
        let noun = noun.filter(|_| trimmed.iter().any(|&byte| byte != 0));
        expect(heap, input, noun.filter(|_| is_whole));
        let Some(noun) = noun else { return };
        expect(heap, &trimmed, Some(noun));

        let jam = heap.jam(noun).unwrap();
        assert_eq!(heap.jam_interned(noun).unwrap(), jam);
        let jam = atom(heap, cast_slice(&jam));
        let jam = heap.words(jam).unwrap();
        expect(heap, &[jam.bytes(), &[0; 17][..input.len() % 18]].concat(), Some(noun));
        expect(heap, &jam.bytes()[..heap.mug(noun) as usize % jam.bytes().len()], None);
    });
}

fn atom(heap: &Heap, bytes: &[u8]) -> Noun {
    heap.atom_from_bytes(bytes).unwrap()
}

fn expect(heap: &Heap, jam: &[u8], expected: Option<Noun>) {
    match (heap.cue(jam), heap.cue_code(jam), expected) {
        (Ok(data), Ok(code), Some(expected)) => {
            assert_eq!([data, code].map(|noun| heap.mug(noun)), [heap.mug(expected); 2]);
            assert_eq!(heap.intern(expected).unwrap(), code);
            assert!(heap.equal(data, expected));
        }
        (Err(data), Err(code), None) => {
            assert!(data == code && !matches!(data, CueError::OutOfMemory(_)), "{data}; {code}");
        }
        outcomes => panic!("{outcomes:?} for {jam:02x?}"),
    }
}

/// Reads one bit at a time. It recurses, which the length of a fuzzer's input bounds.
struct Plain<'a> {
    heap: &'a Heap,
    bytes: &'a [u8],
    at: usize,
    seen: HashMap<u64, Noun>,
}

impl Plain<'_> {
    fn noun(&mut self) -> Option<Noun> {
        let start = self.at as u64;
        let noun = if !self.bit()? {
            self.number()?
        } else if !self.bit()? {
            self.heap.cons(self.noun()?, self.noun()?).unwrap()
        } else {
            let target = self.heap.as_u64(self.number()?)?;
            return self.seen.get(&target).copied();
        };
        self.seen.insert(start, noun);
        Some(noun)
    }

    fn number(&mut self) -> Option<Noun> {
        let mut zeros = 0;
        while !self.bit()? {
            zeros += 1;
        }
        let Some(width) = u32::checked_sub(zeros, 1) else { return Some(Noun::ZERO) };
        let low = self.heap.as_u64(self.bits(width.into())?)?;
        self.bits(1u64.checked_shl(width)? + low)
    }

    fn bits(&mut self, count: u64) -> Option<Noun> {
        let mut bytes = Vec::new();
        for index in 0..count as usize {
            bytes.resize(index / 8 + 1, 0);
            bytes[index / 8] |= u8::from(self.bit()?) << (index % 8);
        }
        Some(atom(self.heap, &bytes))
    }

    fn bit(&mut self) -> Option<bool> {
        let bit = self.bytes.get(self.at / 8)? >> (self.at % 8) & 1;
        self.at += 1;
        Some(bit == 1)
    }
}
