//! Printing and parsing atoms, for the auras of unsigned numbers and of text.
//!
//! Other auras decline, and so does a spelling that printing would not give.

use fletch_aura::digit::{DIGIT_VALUES, DIGITS};
use fletch_noun::{Heap, Noun, Words};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult};

use crate::big;
use crate::bit_string::{Piece, low_mask, window};
use crate::limits::{Scratch, afford_cells};
use crate::operands::{unit, words};

pub static FAMILY: Family = family!("text",
    "k.138/one/two/tri/qua" {
        "scot" [12, 13] Pure => scot,
        "scow" [12, 13] Pure => scow,
        "slaw" [12, 13] Pure => slaw,
    }
);

#[derive(Clone, Copy)]
enum Aura {
    Unsigned(Numerals),
    Term,
    Knot,
    Cord,
}

/// A way to write numbers, with a dot between each group of digits and the next.
#[derive(Clone, Copy)]
struct Numerals {
    prefix: &'static [u8],
    radix: u8,
    group: usize,
}

impl Aura {
    fn read(heap: &Heap, aura: Noun) -> Result<Aura, Refusal> {
        let unsigned = |prefix, radix, group| Aura::Unsigned(Numerals { prefix, radix, group });
        Ok(match words(heap, aura)?.bytes() {
            b"ub" => unsigned(b"0b", 2, 4),
            b"ud" => unsigned(b"", 10, 3),
            b"ux" => unsigned(b"0x", 16, 4),
            b"uv" => unsigned(b"0v", 32, 5),
            b"uw" => unsigned(b"0w", 64, 5),
            b"tas" => Aura::Term,
            b"ta" => Aura::Knot,
            b"t" => Aura::Cord,
            _ => return Err(Decline),
        })
    }
}

/// Whether a byte stands for itself in terms, knots and cords.
fn is_plain(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')
}

fn scot(heap: &Heap, [aura, atom]: [Noun; 2]) -> JetResult {
    let mut text = Scratch::new();
    print(heap, Aura::read(heap, aura)?, &words(heap, atom)?, &mut text)?;
    Ok(heap.atom_from_bytes(&text)?)
}

fn scow(heap: &Heap, [aura, atom]: [Noun; 2]) -> JetResult {
    let mut text = Scratch::new();
    print(heap, Aura::read(heap, aura)?, &words(heap, atom)?, &mut text)?;
    afford_cells(heap, text.len() as u64)?;
    Ok(heap.tape(&text)?)
}

fn print(heap: &Heap, aura: Aura, atom: &Words, text: &mut Scratch<u8>) -> Result<(), Refusal> {
    let mut write = |bytes: &[u8]| bytes.iter().try_for_each(|&byte| text.push(heap, byte));
    match aura {
        Aura::Unsigned(numerals) => numerals.print(heap, atom, text)?,
        // A zero byte stays in a tape but drops out of a cord.
        Aura::Term | Aura::Knot if atom.bytes().contains(&0) => return Err(Decline),
        Aura::Term => write(atom.bytes())?,
        Aura::Knot => write(b"~.").and_then(|()| write(atom.bytes()))?,
        Aura::Cord => {
            write(b"~~")?;
            let hex = |digit: u8| DIGITS[usize::from(digit)];
            for &byte in atom.bytes() {
                match byte {
                    _ if is_plain(byte) => write(&[byte])?,
                    b' ' => write(b".")?,
                    b'.' | b'~' => write(&[b'~', byte])?,
                    b'!'..b'~' => write(&[b'~', hex(byte / 16), hex(byte % 16), b'.'])?,
                    _ => return Err(Decline),
                }
            }
        }
    }
    Ok(())
}

fn slaw(heap: &Heap, [aura, text]: [Noun; 2]) -> JetResult {
    let bytes = words(heap, text)?;
    let bytes = bytes.bytes();
    let atom = match Aura::read(heap, aura)? {
        Aura::Unsigned(numerals) => Some(numerals.parse(heap, bytes)?),
        Aura::Term => {
            let starts_well = bytes.first().is_some_and(u8::is_ascii_lowercase);
            (starts_well && bytes.iter().copied().all(is_plain)).then_some(text)
        }
        Aura::Knot => bytes
            .strip_prefix(b"~.")
            .filter(|knot| knot.iter().all(|byte| is_plain(*byte) || b".~_".contains(byte)))
            .map(|knot| heap.atom_from_bytes(knot))
            .transpose()?,
        Aura::Cord => Some(parse_cord(heap, bytes.strip_prefix(b"~~").ok_or(Decline)?)?),
    };
    unit(heap, atom)
}

fn parse_cord(heap: &Heap, mut text: &[u8]) -> JetResult {
    let mut cord = Scratch::new();
    loop {
        let (byte, rest) = match *text {
            [] => return Ok(heap.atom_from_bytes(&cord)?),
            [byte, ref rest @ ..] if is_plain(byte) => (byte, rest),
            [b'.', ref rest @ ..] => (b' ', rest),
            [b'~', byte @ (b'.' | b'~'), ref rest @ ..] => (byte, rest),
            [b'~', high @ b'2'..=b'7', low @ (b'0'..=b'9' | b'a'..=b'f'), b'.', ref rest @ ..] => {
                ((high - b'0') * 16 + DIGIT_VALUES[usize::from(low)], rest)
            }
            _ => return Err(Decline),
        };
        cord.push(heap, byte)?;
        text = rest;
    }
}

impl Numerals {
    /// The bits in a digit, if the radix is a power of two.
    fn digit_bits(self) -> Option<u64> {
        self.radix.is_power_of_two().then(|| self.radix.ilog2().into())
    }

    fn print(self, heap: &Heap, atom: &Words, text: &mut Scratch<u8>) -> Result<(), Refusal> {
        self.prefix.iter().try_for_each(|&byte| text.push(heap, byte))?;
        let mut left_in_group = 0;
        // Writes from the least significant digit up.
        let mut write = |digit: u64| {
            if left_in_group == 0 {
                left_in_group = self.group;
                if text.len() > self.prefix.len() {
                    text.push(heap, b'.')?;
                }
            }
            left_in_group -= 1;
            text.push(heap, DIGITS[digit as usize])
        };
        match (self.digit_bits(), &**atom) {
            (_, []) => write(0)?,
            (Some(bits), _) => (0..atom.bit_len())
                .step_by(bits as usize)
                .try_for_each(|at| write(window(atom, at) & low_mask(bits)))?,
            (None, &[word]) => std::iter::successors(Some(word), |rest| Some(rest / 10))
                .take_while(|&rest| rest != 0)
                .try_for_each(|rest| write(rest % 10))?,
            (None, _) => {
                let digits = big::to_decimal(heap, atom.bytes())?;
                digits.bytes().rev().try_for_each(|digit| write((digit - b'0').into()))?;
            }
        }
        text[self.prefix.len()..].reverse();
        Ok(())
    }

    fn parse(self, heap: &Heap, text: &[u8]) -> JetResult {
        let text = text.strip_prefix(self.prefix).ok_or(Decline)?;
        let value = |byte: u8| DIGIT_VALUES[usize::from(byte)];
        let is_in_place = |(from_end, &byte): (usize, &u8)| match (from_end + 1) % (self.group + 1)
        {
            0 => byte == b'.',
            _ => value(byte) < self.radix,
        };
        if matches!(text, [] | [b'.', ..] | [b'0', _, ..])
            || !text.iter().rev().enumerate().all(is_in_place)
        {
            return Err(Decline);
        }
        let digits = text.iter().copied().filter(|&byte| byte != b'.');
        let word = digits.clone().try_fold(0, |word: u64, digit| {
            word.checked_mul(self.radix.into())?.checked_add(value(digit).into())
        });
        Ok(match (word, self.digit_bits()) {
            (Some(word), _) => heap.atom(word),
            (None, Some(bits)) => {
                heap.build_atom((text.len() as u64 * bits).div_ceil(64) as usize, |out| {
                    for (digit, at) in digits.rev().zip((0..).step_by(bits as usize)) {
                        Piece::whole(&[value(digit).into()][..]).at(at).write(out);
                    }
                })
            }
            (None, None) => return big::from_decimal(heap, text),
        }?)
    }
}
