//! `+ab` and `+ag`: whole numbers in every base.

use fletch_aura::digit::DIGIT_VALUES;
use fletch_noun::Noun;
use ibig::UBig;
use sha2::{Digest, Sha256};
use smallvec::SmallVec;

use super::Dime;
use crate::parse::quoted::hex_digit;
use crate::parse::tree::Parser;

pub const BASE58: &[u8; 58] = b"123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";

/// An address is padded to this many bytes for its checksum.
pub const ADDRESS_BYTES: usize = 21;

/// The values of digits, most significant first.
type Digits = SmallVec<[u8; 32]>;

/// The number with these `digits`, most significant first. Halving keeps a long one quick.
pub fn from_digits(radix: u8, digits: &[u8]) -> UBig {
    if digits.len() <= 10 {
        let shift_in = |value, &digit| value * u64::from(radix) + u64::from(digit);
        return digits.iter().fold(0, shift_in).into();
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    let high = match radix.is_power_of_two() {
        true => from_digits(radix, high) << (low.len() * radix.ilog2() as usize),
        false => from_digits(radix, high) * UBig::from(radix).pow(low.len()),
    };
    high + from_digits(radix, low)
}

/// `+tok:fa`
pub fn checksum(address: &UBig) -> u32 {
    let bytes = address.to_be_bytes();
    let padding = vec![0; ADDRESS_BYTES.saturating_sub(bytes.len())];
    let hash = Sha256::digest(Sha256::digest([padding, bytes].concat()));
    u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]])
}

fn value(byte: u8) -> u8 {
    DIGIT_VALUES[usize::from(byte)]
}

fn values(digits: &[u8]) -> impl Iterator<Item = u8> {
    digits.iter().copied().map(value)
}

impl Parser<'_> {
    /// `+bisk`
    pub fn unsigned(&mut self) -> Option<Dime> {
        self.magnitude().and_then(|([aura, _], value)| self.dime(aura, &value))
    }

    /// `+tash`
    pub(super) fn signed(&mut self) -> Option<Dime> {
        let is_negative = self.take(1..=2, |byte| byte == b'-')?.len() == 1;
        let ([_, aura], value) = self.magnitude()?;
        let sign = u8::from(is_negative && value.bit_len() > 0);
        self.dime(aura, &((value << 1) - sign))
    }

    /// A number, after the auras that it has without a sign and with one.
    fn magnitude(&mut self) -> Option<([&'static str; 2], UBig)> {
        let prefixed = self.attempt(|p| {
            Some(match p.after(b"0", |p| p.byte_if(|byte| b"bcixvw".contains(&byte)))? {
                b'b' => (["ub", "sb"], p.grouped(2, 4)?),
                b'c' => (["uc", "sc"], p.address()?),
                b'i' => (["ui", "si"], p.natural()?),
                b'x' => (["ux", "sx"], p.grouped(16, 4)?),
                b'v' => (["uv", "sv"], p.grouped(32, 5)?),
                _ => (["uw", "sw"], p.grouped(64, 5)?),
            })
        });
        prefixed.or_else(|| Some((["ud", "sd"], self.grouped(10, 3)?)))
    }

    /// A number whose digits come in groups of `size`, with dots between them.
    fn grouped(&mut self, radix: u8, size: usize) -> Option<UBig> {
        let mut digits = self.leading_group(radix, size)?;
        if digits[0] != 0 {
            self.repeat(|p| {
                p.joint(b".")?;
                p.group(radix, size).map(|group| digits.extend(group))
            });
        }
        Some(from_digits(radix, &digits))
    }

    /// `0`, or up to `size` digits that start with another. In hex, later ones may be capitals.
    fn leading_group(&mut self, radix: u8, size: usize) -> Option<Digits> {
        let mut digits = Digits::from_elem(value(self.byte_if(|byte| value(byte) < radix)?), 1);
        if digits[0] != 0 {
            let value = if radix == 16 { hex_digit } else { value };
            let rest = self.take(0..=size - 1, |byte| value(byte) < radix)?;
            digits.extend(rest.iter().copied().map(value));
        }
        Some(digits)
    }

    /// Exactly `size` digits.
    pub(super) fn group(&mut self, radix: u8, size: usize) -> Option<Digits> {
        self.take(size..=size, |byte| value(byte) < radix).map(|group| values(group).collect())
    }

    /// `+dum` and `+vum`: any digits.
    pub(super) fn digits(&mut self, radix: u8) -> Option<UBig> {
        let digits = self.take_some(|byte| value(byte) < radix)?;
        Some(from_digits(radix, &values(digits).collect::<Digits>()))
    }

    /// `+dim`: decimal, without dots or leading zeros.
    pub fn natural(&mut self) -> Option<UBig> {
        if self.eat(b'0') { Some(UBig::default()) } else { self.digits(10) }
    }

    /// `+dem` and `+hex`: digits of either case, which may be broken across lines.
    pub(super) fn broken(&mut self, radix: u8) -> Option<UBig> {
        let digit = |p: &mut Self| p.byte_if(|byte| hex_digit(byte) < radix).map(hex_digit);
        self.most(Self::continuation, digit).map(|digits| from_digits(radix, &digits))
    }

    /// `+dem`
    pub fn decimal(&mut self) -> Option<Noun> {
        self.broken(10).and_then(|number| self.make(&number))
    }

    /// `+fim`: base 58, with a checksum.
    fn address(&mut self) -> Option<UBig> {
        let digits = self.plus(|p| {
            let byte = p.byte_if(|byte| byte.is_ascii_alphanumeric())?;
            BASE58.iter().position(|&digit| digit == byte).map(|value| value as u8)
        })?;
        let number = from_digits(58, &digits);
        let address = &number >> 32;
        (checksum(&address) == number & u32::MAX).then_some(address)
    }

    /// `+lip`
    pub(super) fn ipv4(&mut self) -> Option<Dime> {
        self.fields(4, 8, |p| Some(from_digits(10, &p.leading_group(10, 3)?)))
            .and_then(|address| self.dime("if", &address))
    }

    /// `+bip`
    pub(super) fn ipv6(&mut self) -> Option<Dime> {
        self.fields(8, 16, |p| Some(from_digits(16, &p.leading_group(16, 4)?)))
            .and_then(|address| self.dime("is", &address))
    }

    /// As many as `count` fields, each worth `bits`. One that is too great carries into the next.
    fn fields(
        &mut self,
        count: usize,
        bits: usize,
        field: impl Fn(&mut Self) -> Option<UBig>,
    ) -> Option<UBig> {
        let first = field(self)?;
        (1..count).try_fold(first, |high, _| {
            self.joint(b".")?;
            Some((high << bits) + field(self)?)
        })
    }
}
