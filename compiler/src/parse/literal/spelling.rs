//! `+co`: the one spelling of each coin, which is what a literal in a path stands for.

use fletch_aura::digit::DIGITS;
use ibig::UBig;
use ibig::ops::DivRem;

use super::dates::{spell_date, spell_duration};
use super::floats::spell_float;
use super::numbers::{ADDRESS_BYTES, BASE58, checksum};
use super::ships::{spell_phonemes, spell_ship};
use super::unicode::{escape, utf8};
use super::{Coin, Dime};
use crate::parse::tree::Parser;

/// The digits of `number`, of which there is at least one, from an `alphabet` as long as the radix.
fn digits(number: UBig, alphabet: &[u8]) -> Vec<u8> {
    fn write(number: UBig, alphabet: &[u8], out: &mut [u8]) {
        let radix = alphabet.len();
        if let Ok(mut word) = usize::try_from(&number) {
            for digit in out.iter_mut().rev() {
                (*digit, word) = (alphabet[word % radix], word / radix);
            }
            return;
        }
        let (high_out, low_out) = out.split_at_mut(out.len() / 2);
        let (high, low) = number.div_rem(UBig::from(radix).pow(low_out.len()));
        write(high, alphabet, high_out);
        write(low, alphabet, low_out);
    }
    let mut out = vec![0; number.bit_len() / alphabet.len().ilog2() as usize + 1];
    write(number, alphabet, &mut out);
    out.split_off(out.iter().position(|&digit| digit != alphabet[0]).unwrap_or(out.len() - 1))
}

/// A number without a sign, in the `base` that is its aura's second letter.
fn unsigned(base: u8, number: UBig) -> Vec<u8> {
    let (radix, group) = match base {
        b'c' => {
            let padding = ADDRESS_BYTES.saturating_sub(number.bit_len().div_ceil(8));
            let checked = &number << 32 | checksum(&number);
            return [b"0c".to_vec(), vec![BASE58[0]; padding], digits(checked, BASE58)].concat();
        }
        b'b' => (2, 4),
        b'i' => (10, usize::MAX),
        b'x' => (16, 4),
        b'v' => (32, 5),
        b'w' => (64, 5),
        _ => (10, 3),
    };
    let digits = digits(number, &DIGITS[..radix]);
    let groups = digits.rchunks(group).rev().collect::<Vec<_>>().join(&b'.');
    if group == 3 { groups } else { [vec![b'0', base], groups].concat() }
}

/// `+ro-co`: the low `count` fields of `address`, each of `bits`.
fn fields(address: &UBig, count: usize, bits: usize, radix: usize) -> Vec<u8> {
    let field = |place| {
        digits(address >> (place * bits) & UBig::from((1u32 << bits) - 1), &DIGITS[..radix])
    };
    (0..count).rev().flat_map(|place| [vec![b'.'], field(place)].concat()).collect()
}

impl Parser<'_> {
    /// `+rend`, or `None` where it crashes.
    pub fn spell(&self, coin: &Coin) -> Option<Vec<u8>> {
        match *coin {
            Coin::Dime(Dime { aura, atom }) => spell_atom(aura.as_bytes(), &self.bytes(atom)),
            Coin::Blob(noun) => {
                let jam = self.store.jam(noun).and_then(|words| self.store.atom_from_words(&words));
                let jam = UBig::from_le_bytes(&self.bytes(self.store.keep(jam)));
                Some([b"~0".to_vec(), digits(jam, &DIGITS[..32])].concat())
            }
            Coin::Many(ref coins) => {
                let mut text = b".".to_vec();
                for coin in coins {
                    text.push(b'_');
                    for byte in self.spell(coin)? {
                        match byte {
                            b'~' => text.extend(b"~~"),
                            b'_' => text.extend(b"~-"),
                            _ => text.push(byte),
                        }
                    }
                }
                Some([text, b"__".to_vec()].concat())
            }
        }
    }
}

/// `+rend` of the atom with these `bytes`, or `None` where it crashes. Only the first letters of
/// an aura count.
pub fn spell_atom(aura: &[u8], bytes: &[u8]) -> Option<Vec<u8>> {
    let (number, base) = (UBig::from_le_bytes(bytes), aura.get(1).copied().unwrap_or(b'd'));
    Some(match aura {
        [b'u', ..] => unsigned(base, number),
        [b's', ..] if number.bit(0) => {
            [b"-".to_vec(), unsigned(base, (number + 1u8) >> 1)].concat()
        }
        [b's', ..] => [b"--".to_vec(), unsigned(base, number >> 1)].concat(),
        [b't', b'a', b's', ..] => bytes.into(),
        [b't', b'a', ..] => [b"~.", bytes].concat(),
        [b't', ..] => [b"~~".to_vec(), escape(bytes)?].concat(),
        [b'c', ..] => [b"~-".to_vec(), escape(&utf8(bytes))?].concat(),
        [b'n', ..] => b"~".to_vec(),
        [b'f', ..] if number.bit_len() <= 1 => if number.bit(0) { b".n" } else { b".y" }.to_vec(),
        [b'i', b'f', ..] => fields(&number, 4, 8, 10),
        [b'i', b's', ..] => fields(&number, 8, 16, 16),
        [b'd', b'a', ..] => spell_date(&number).into_bytes(),
        [b'd', b'r', ..] => spell_duration(&number).into_bytes(),
        [b'p', ..] => spell_ship(number),
        [b'q', ..] => spell_phonemes(bytes),
        [b'r', b'h' | b's' | b'd' | b'q', ..] => spell_float(&aura[..2], &number)?.into_bytes(),
        _ => format!("0x{number:x}").into_bytes(),
    })
}
