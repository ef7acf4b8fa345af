//! Printing and parsing atoms, for the auras of whole numbers and of text.
//!
//! Other auras decline, and so does a spelling that printing would not give.

use fletch_aura::digit::{DIGIT_VALUES, DIGITS};
use fletch_noun::{Heap, Noun, Words};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, Vm};

use crate::arithmetic::{add, dec};
use crate::big::{Calculator, DIGITS_IN_WORD, Means};
use crate::bit_string::{Piece, low_mask, window};
use crate::bits::{rsh, shift_left};
use crate::limits::{Scratch, afford, afford_cells};
use crate::operands::{unit, words};

pub static FAMILY: Family = family!("text",
    "k.138/one/two/tri/qua" {
        "scot" [12, 13] Tuned(Call) => scot,
        "scow" [12, 13] Tuned(Call) => scow,
        "slaw" [12, 13] Tuned(Call) => slaw,
    }
);

#[derive(Clone, Copy)]
enum Aura {
    Unsigned(Numerals),
    Signed(Numerals),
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
        Ok(match words(heap, aura)?.bytes() {
            &[b'u', letter] => Aura::Unsigned(Numerals::named(letter)?),
            &[b's', letter] => Aura::Signed(Numerals::named(letter)?),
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

fn scot(vm: &mut Vm, [aura, atom]: [Noun; 2]) -> JetResult {
    let mut text = Scratch::new();
    print(vm, aura, atom, &mut text)?;
    Ok(vm.heap().atom_from_bytes(&text)?)
}

fn scow(vm: &mut Vm, [aura, atom]: [Noun; 2]) -> JetResult {
    let mut text = Scratch::new();
    print(vm, aura, atom, &mut text)?;
    afford_cells(vm.heap(), text.len() as u64)?;
    Ok(vm.heap().tape(&text)?)
}

fn calculator(vm: &Vm) -> Calculator<'_> {
    Means::of(vm).on(vm.heap())
}

fn print(vm: &Vm, aura: Noun, noun: Noun, text: &mut Scratch<u8>) -> Result<(), Refusal> {
    let heap = vm.heap();
    let atom = words(heap, noun)?;
    let mut write = |bytes: &[u8]| bytes.iter().try_for_each(|&byte| text.push(heap, byte));
    match Aura::read(heap, aura)? {
        Aura::Unsigned(numerals) => numerals.print(vm, &atom, text)?,
        // A signed atom is twice its size, less 1 if it is negative.
        Aura::Signed(numerals) => {
            write(if window(&atom, 0) & 1 == 0 { b"--" } else { b"-" })?;
            let size = rsh(heap, [Noun::ZERO, add(heap, [noun, Noun::direct(1)])?])?;
            numerals.print(vm, &words(heap, size)?, text)?;
        }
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

fn slaw(vm: &mut Vm, [aura, text]: [Noun; 2]) -> JetResult {
    let heap = vm.heap();
    let bytes = words(heap, text)?;
    let bytes = bytes.bytes();
    let atom = match Aura::read(heap, aura)? {
        Aura::Unsigned(numerals) => Some(numerals.parse(vm, bytes)?),
        Aura::Signed(numerals) => {
            let doubled = |digits| shift_left(heap, numerals.parse(vm, digits)?, 1);
            Some(match bytes {
                [b'-', b'-', digits @ ..] => doubled(digits)?,
                // This declines a negative zero.
                [b'-', digits @ ..] => dec(heap, [doubled(digits)?])?,
                _ => return Err(Decline),
            })
        }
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
    /// Those of the auras that end in `letter`.
    fn named(letter: u8) -> Result<Numerals, Refusal> {
        let (prefix, radix, group): (&[u8], _, _) = match letter {
            b'b' => (b"0b", 2, 4),
            b'd' => (b"", 10, 3),
            b'x' => (b"0x", 16, 4),
            b'v' => (b"0v", 32, 5),
            b'w' => (b"0w", 64, 5),
            _ => return Err(Decline),
        };
        Ok(Numerals { prefix, radix, group })
    }

    /// The bits in a digit, if the radix is a power of two.
    fn digit_bits(self) -> Option<u64> {
        self.radix.is_power_of_two().then(|| self.radix.ilog2().into())
    }

    fn print(self, vm: &Vm, atom: &Words, text: &mut Scratch<u8>) -> Result<(), Refusal> {
        let heap = vm.heap();
        self.prefix.iter().try_for_each(|&byte| text.push(heap, byte))?;
        let (start, mut left_in_group) = (text.len(), 0);
        // Writes from the least significant digit up.
        let mut write = |digit: u64| {
            if left_in_group == 0 {
                left_in_group = self.group;
                if text.len() > start {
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
            (None, &[word]) => decimal_digits(word, 1).try_for_each(write)?,
            (None, words) => {
                let places = calculator(vm).to_decimal(words)?;
                for (&place, left) in places.iter().zip((0..places.len()).rev()) {
                    let least = if left == 0 { 1 } else { DIGITS_IN_WORD };
                    decimal_digits(place, least).try_for_each(&mut write)?;
                }
            }
        }
        text[start..].reverse();
        Ok(())
    }

    fn parse(self, vm: &Vm, text: &[u8]) -> JetResult {
        let heap = vm.heap();
        // Not `strip_prefix`: a vectorised `memcmp` of an empty, dangling slice is very slow.
        let (prefix, text) = text.split_at_checked(self.prefix.len()).ok_or(Decline)?;
        let value = |byte: u8| DIGIT_VALUES[usize::from(byte)];
        let is_digits = |bytes: &[u8]| bytes.iter().all(|&byte| value(byte) < self.radix);
        // Each group but the first has a dot before it.
        let mut groups = text.rchunks_exact(self.group + 1);
        let first = groups.remainder();
        if !prefix.iter().zip(self.prefix).all(|(found, wanted)| found == wanted)
            || first.is_empty()
            || matches!(text, [b'0', _, ..])
            || !is_digits(first)
            || !groups.all(|group| group[0] == b'.' && is_digits(&group[1..]))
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
            (None, None) => {
                afford(heap, text.len() as u64, 2)?;
                let place = |digits: &[u8]| {
                    digits.iter().fold(0, |place, &digit| 10 * place + u64::from(value(digit)))
                };
                let places =
                    Vec::from_iter(Vec::from_iter(digits).rchunks(DIGITS_IN_WORD).map(place));
                heap.atom_from_words(&calculator(vm).decimal_value(&places)?)
            }
        }?)
    }
}

/// The digits of `word` from the lowest, with zeros above them if they are fewer than `least`.
fn decimal_digits(mut word: u64, least: usize) -> impl Iterator<Item = u64> {
    (0..).map_while(move |done| {
        let digit = (word != 0 || done < least).then_some(word % 10);
        word /= 10;
        digit
    })
}
