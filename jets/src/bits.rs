//! Bit arithmetic and bit logic. A `bloq` of `n` means blocks of 2^n bits.

use fletch_noun::{Heap, Noun, Words};
use fletch_vm::{Family, JetResult, Refusal};

use crate::bit_string::{Piece, assemble, low_mask, window};
use crate::limits::afford_cells;
use crate::operands::{both_wide, count, fold, pair, recursive, words};

pub static FAMILY: Family = family!("bits",
    "k.138/one/two" {
        "bex" [6] Blocks(Bex) => bex,
        "can" [12, 13] Pure => recursive(can),
        "cat" [12, 26, 27] Pure => cat,
        "cut" [12, 52, 53, 27] Blocks(Cut) => cut,
        "end" [12, 13] Blocks(End) => end,
        "fil" [12, 26, 27] Pure => fil,
        "lsh" [12, 13] Blocks(Lsh) => lsh,
        "met" [12, 13] Blocks(Met) => met,
        "rap" [12, 13] Pure => recursive(rap),
        "rep" [12, 13] Pure => rep,
        "rev" [12, 26, 27] Pure => rev,
        "rip" [12, 13] Pure => rip,
        "rsh" [12, 13] Blocks(Rsh) => rsh,
        "sew" [12, 52, 106, 107, 27] Pure => sew,
        "swp" [12, 13] Pure => swp,
        "xeb" [6] Pure => |heap, [atom]: [Noun; 1]| met(heap, [Noun::ZERO, atom]),
        "con" [12, 13] Inline(Con) => bitwise(|a, b| a | b),
        "dis" [12, 13] Inline(Dis) => dis,
        "mix" [12, 13] Inline(Mix) => mix,
    },
    "k.138/one/two/tri/qua" {
        "trip" [6] Pure => |heap, [cord]: [Noun; 1]| rip(heap, [Noun::direct(3), cord]),
    }
);

/// A block size, as its logarithm. All from 2^63 bits up are alike in exceeding any atom.
#[derive(Clone, Copy)]
struct Bloq(u32);

impl Bloq {
    #[inline(always)]
    fn read(bloq: Noun) -> Result<Bloq, Refusal> {
        Ok(Bloq(count(bloq)?.min(63) as u32))
    }

    /// The bits in that many blocks.
    #[inline(always)]
    fn bits(self, blocks: u64) -> u64 {
        blocks.saturating_mul(1 << self.0)
    }

    /// The blocks that hold that many bits.
    #[inline(always)]
    fn blocks(self, bits: u64) -> u64 {
        (bits + low_mask(self.0.into())) >> self.0
    }

    /// The bits in the blocks that hold `atom`.
    #[inline(always)]
    fn width(self, atom: &Words) -> u64 {
        self.bits(self.blocks(atom.bit_len()))
    }
}

/// The bits in a `bite`, which is a bloq or `[bloq step]`.
#[inline(always)]
fn bite_bits(heap: &Heap, bite: Noun) -> Result<u64, Refusal> {
    let (bloq, step) = heap.cell(bite).unwrap_or((bite, Noun::direct(1)));
    Ok(Bloq::read(bloq)?.bits(count(step)?))
}

/// The `len` bits of `atom` that start at `from`.
#[inline(always)]
fn slice(heap: &Heap, atom: Noun, from: u64, len: u64) -> JetResult {
    match heap.as_u128(atom) {
        Some(value) => {
            let (from, len) = (from.min(128) as u32, len.min(128) as u32);
            Ok(heap.wide_atom(value.unbounded_shr(from) & !u128::MAX.unbounded_shl(len))?)
        }
        None if len < 64 => Ok(Noun::direct(window(&words(heap, atom)?, from) & low_mask(len))),
        None => slice_long(heap, atom, from, len),
    }
}

#[inline(never)]
fn slice_long(heap: &Heap, atom: Noun, from: u64, len: u64) -> JetResult {
    let words = words(heap, atom)?;
    if from == 0 && len >= words.bit_len() {
        return Ok(atom);
    }
    Ok(Piece::whole(&*words).skip(from).take(len).build(heap)?)
}

/// `atom << bits`, if that is below 2^128.
#[inline(always)]
fn shift_wide(heap: &Heap, atom: Noun, bits: u64) -> Option<u128> {
    let value = heap.as_u128(atom)?;
    (bits < 128 && bits <= u64::from(value.leading_zeros())).then(|| value << bits)
}

#[inline]
pub fn shift_left(heap: &Heap, atom: Noun, bits: u64) -> JetResult {
    match shift_wide(heap, atom, bits) {
        Some(shifted) => Ok(heap.wide_atom(shifted)?),
        None if bits == 0 && atom.is_atom() => Ok(atom),
        None => Ok(Piece::whole(&*words(heap, atom)?).at(bits).build(heap)?),
    }
}

fn bex(heap: &Heap, [exponent]: [Noun; 1]) -> JetResult {
    shift_left(heap, Noun::direct(1), count(exponent)?)
}

fn lsh(heap: &Heap, [bite, atom]: [Noun; 2]) -> JetResult {
    shift_left(heap, atom, bite_bits(heap, bite)?)
}

pub fn rsh(heap: &Heap, [bite, atom]: [Noun; 2]) -> JetResult {
    slice(heap, atom, bite_bits(heap, bite)?, u64::MAX)
}

fn end(heap: &Heap, [bite, atom]: [Noun; 2]) -> JetResult {
    slice(heap, atom, 0, bite_bits(heap, bite)?)
}

fn cut(heap: &Heap, [bloq, from, len, atom]: [Noun; 4]) -> JetResult {
    let bloq = Bloq::read(bloq)?;
    slice(heap, atom, bloq.bits(count(from)?), bloq.bits(count(len)?))
}

fn met(heap: &Heap, [bloq, atom]: [Noun; 2]) -> JetResult {
    Ok(Noun::direct(Bloq::read(bloq)?.blocks(words(heap, atom)?.bit_len())))
}

fn cat(heap: &Heap, [bloq, low, high]: [Noun; 3]) -> JetResult {
    let low_words = words(heap, low)?;
    let width = Bloq::read(bloq)?.width(&low_words);
    if let Some((low, high)) = heap.as_u128(low).zip(shift_wide(heap, high, width)) {
        return Ok(heap.wide_atom(high | low)?);
    }
    let high = Piece::whole(words(heap, high)?).at(width);
    let len = high.reach().max(low_words.len());
    Ok(heap.build_atom_from(&low_words, len, |out| high.write(out))?)
}

fn sew(heap: &Heap, [bloq, from, len, patch, atom]: [Noun; 5]) -> JetResult {
    let bloq = Bloq::read(bloq)?;
    let (from, len) = (bloq.bits(count(from)?), bloq.bits(count(len)?));
    let (patch, atom) = (Piece::whole(words(heap, patch)?), Piece::whole(words(heap, atom)?));
    let after = from.saturating_add(len);
    Ok(assemble(heap, [atom.take(from), patch.take(len).at(from), atom.skip(after).at(after)])?)
}

/// Lays the items of `list` end to end. `field` gives an item's atom and its width in bits.
#[inline(always)]
fn concatenate(
    heap: &Heap,
    list: Noun,
    field: impl Fn(Noun) -> Result<(Noun, u64), Refusal> + Copy,
) -> JetResult {
    let mut len = 0;
    lay_out(heap, list, field, |item| match item {
        Item::Word(_, position) => len = (position / 64) as usize + 2,
        Item::Long(piece) => len = piece.reach().max(len),
    })?;
    Ok(heap.build_atom(len, |out| {
        let written = lay_out(heap, list, field, |item| match item {
            Item::Word(word, position) => {
                let (at, shifted) = ((position / 64) as usize, u128::from(word) << (position % 64));
                out[at] |= shifted as u64;
                out[at + 1] |= (shifted >> 64) as u64;
            }
            Item::Long(piece) => piece.write(out),
        });
        debug_assert!(written.is_ok(), "the first pass read the same items");
    })?)
}

/// An item that is to be laid out. Most are bytes of text.
enum Item<'heap> {
    /// A word that is not zero, and its position.
    Word(u64, u64),
    Long(Piece<&'heap [u64]>),
}

#[inline(always)]
fn lay_out(
    heap: &Heap,
    list: Noun,
    field: impl Fn(Noun) -> Result<(Noun, u64), Refusal>,
    mut visit: impl FnMut(Item),
) -> Result<u64, Refusal> {
    fold(heap, list, 0, |position: u64, item| {
        let (atom, width) = field(item)?;
        match atom.as_direct().map(|value| value & low_mask(width)) {
            Some(0) => {}
            Some(word) => visit(Item::Word(word, position)),
            None => visit(Item::Long(Piece::whole(&*words(heap, atom)?).take(width).at(position))),
        }
        Ok(position.saturating_add(width))
    })
}

fn can(heap: &Heap, [bloq, list]: [Noun; 2]) -> JetResult {
    let bloq = Bloq::read(bloq)?;
    concatenate(heap, list, |item| {
        let (len, atom) = pair(heap, item)?;
        Ok((atom, bloq.bits(count(len)?)))
    })
}

fn rap(heap: &Heap, [bloq, list]: [Noun; 2]) -> JetResult {
    let bloq = Bloq::read(bloq)?;
    concatenate(heap, list, |item| Ok((item, bloq.width(&words(heap, item)?))))
}

pub fn rep(heap: &Heap, [bite, list]: [Noun; 2]) -> JetResult {
    let width = bite_bits(heap, bite)?;
    concatenate(heap, list, |item| Ok((item, width)))
}

#[inline]
pub fn rip(heap: &Heap, [bite, atom]: [Noun; 2]) -> JetResult {
    // With a step of 0 the Hoon never ends.
    let width @ 1.. = bite_bits(heap, bite)? else { return Err(Refusal::Decline) };
    let atom = words(heap, atom)?;
    let (len, atom) = (atom.bit_len().div_ceil(width), &*atom);
    afford_cells(heap, len)?;
    (0..len).rev().try_fold(Noun::ZERO, |list, index| {
        let item = match width {
            ..64 => Noun::direct(window(atom, index * width) & low_mask(width)),
            _ => Piece::whole(atom).skip(index * width).take(width).build(heap)?,
        };
        Ok(heap.cons(item, list)?)
    })
}

fn fil(heap: &Heap, [bloq, len, block]: [Noun; 3]) -> JetResult {
    let (bloq, len) = (Bloq::read(bloq)?, count(len)?);
    let (width, atom) = (bloq.bits(1), words(heap, block)?);
    let block = Piece::whole(atom).take(width);
    if len == 0 || block.bit_len() == 0 {
        return Ok(Noun::ZERO);
    }
    Ok(heap.build_atom(block.at(bloq.bits(len - 1)).reach(), |out| {
        if width < 64 {
            out.fill((atom[0] & low_mask(width)) * (u64::MAX / low_mask(width)));
            out[out.len() - 1] &= u64::MAX >> (bloq.bits(len).wrapping_neg() % 64);
        } else {
            out.chunks_mut((width / 64) as usize).for_each(|chunk| block.write(chunk));
        }
    })?)
}

fn swp(heap: &Heap, [bloq, atom]: [Noun; 2]) -> JetResult {
    rev(heap, [bloq, met(heap, [bloq, atom])?, atom])
}

fn rev(heap: &Heap, [bloq, len, atom]: [Noun; 3]) -> JetResult {
    let (bloq, len, atom) = (Bloq::read(bloq)?, count(len)?, words(heap, atom)?);
    let total = bloq.bits(len);
    let used = bloq.blocks(Piece::whole(atom).take(total).bit_len());
    if used == 0 || bloq.bits(1) >= 64 {
        let block = |index| Piece::whole(atom).skip(bloq.bits(index)).take(bloq.bits(1));
        let blocks = (0..used).map(|index| block(index).at(bloq.bits(len - 1 - index)));
        return Ok(assemble(heap, blocks)?);
    }
    Ok(heap.build_atom(total.div_ceil(64) as usize, |out| {
        for (word, top) in out.iter_mut().zip((1..=total).rev().step_by(64)) {
            let source = window(&atom, top.saturating_sub(64)) << 64u64.saturating_sub(top);
            *word = reverse_blocks(source, bloq);
        }
    })?)
}

/// Reverses the order of the blocks in a word, by swapping ever larger neighbours.
#[inline(always)]
fn reverse_blocks(word: u64, bloq: Bloq) -> u64 {
    const LOWER_NEIGHBOURS: [u64; 6] = [
        0x5555_5555_5555_5555,
        0x3333_3333_3333_3333,
        0x0f0f_0f0f_0f0f_0f0f,
        0x00ff_00ff_00ff_00ff,
        0x0000_ffff_0000_ffff,
        0x0000_0000_ffff_ffff,
    ];
    (bloq.0..6).fold(word, |word, level| {
        let (width, lower) = (1 << level, LOWER_NEIGHBOURS[level as usize]);
        (word & lower) << width | word >> width & lower
    })
}

/// An operation that leaves the longer atom's extra words as they are.
#[inline(always)]
fn bitwise(operation: impl Fn(u128, u128) -> u128) -> impl Fn(&Heap, [Noun; 2]) -> JetResult {
    move |heap, [a, b]| {
        if let Some((a, b)) = both_wide(heap, a, b) {
            return Ok(heap.wide_atom(operation(a, b))?);
        }
        let (a, b) = (words(heap, a)?, words(heap, b)?);
        let (long, short) = if a.len() < b.len() { (&*b, &*a) } else { (&*a, &*b) };
        Ok(heap.build_atom_from(long, long.len(), |out| {
            for (out, &word) in out.iter_mut().zip(short) {
                *out = operation((*out).into(), word.into()) as u64;
            }
        })?)
    }
}

pub fn mix(heap: &Heap, atoms: [Noun; 2]) -> JetResult {
    bitwise(|a, b| a ^ b)(heap, atoms)
}

fn dis(heap: &Heap, [a, b]: [Noun; 2]) -> JetResult {
    if let Some((a, b)) = both_wide(heap, a, b) {
        return Ok(heap.wide_atom(a & b)?);
    }
    let (a, b) = (words(heap, a)?, words(heap, b)?);
    Ok(heap.build_atom(a.len().min(b.len()), |out| {
        out.iter_mut().zip(a.iter().zip(&*b)).for_each(|(out, (a, b))| *out = a & b);
    })?)
}
