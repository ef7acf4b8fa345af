//! `@rh`, `@rs`, `@rd` and `@rq`, from decimal and back.

use fletch_aura::float::{Format, Real, Rounding, Size};
use ibig::UBig;
use ibig::ops::DivRem;

use super::Dime;
use crate::parse::tree::Parser;

/// Each aura and its format, by the number of `~` that mark it.
const FORMATS: [(&str, Format); 4] =
    [("rs", Format::SINGLE), ("rd", Format::DOUBLE), ("rh", Format::HALF), ("rq", Format::QUAD)];

/// Beyond 10 to this power, or its inverse, every format has only infinity or zero.
const DECIMAL_RANGE: i64 = 5_000;

impl Parser<'_> {
    /// `+royl`
    pub(super) fn float(&mut self) -> Option<Dime> {
        let (aura, format) = FORMATS[self.take(0..=3, |byte| byte == b'~')?.len()];
        let negative = self.eat(b'-');
        let size = match self.peek() {
            b'i' => self.exactly(b"inf").map(|()| Size::Infinite)?,
            b'n' if !negative => self.exactly(b"nan").map(|()| Size::Nan)?,
            _ => self.decimal_size(format)?,
        };
        let sign = if negative { format.sign() } else { 0 };
        let bits = sign | format.round(&Real { negative, size }, Rounding::Nearest);
        self.dime(aura, &UBig::from(bits))
    }

    /// `+grd` of the digits and exponent that are next, before it rounds.
    fn decimal_size(&mut self, format: Format) -> Option<Size> {
        let (whole, point) = (self.natural()?, self.at);
        let fraction = self.attempt(|p| p.after(b".", |p| p.digits(10))).unwrap_or_default();
        let places = (self.at - point).saturating_sub(1);
        let exponent = self.attempt(|p| {
            let sign = if p.after(b"e", |p| Some(p.eat(b'-')))? { -1 } else { 1 };
            Some(sign * i64::try_from(p.natural()?).unwrap_or(i64::MAX).min(i64::MAX / 2))
        });
        let digits = whole * UBig::from(10u8).pow(places) + fraction;
        let scale = exponent.unwrap_or(0) - places as i64;
        // A bit is less than a third of a decimal digit.
        if digits.bit_len() == 0 || scale + digits.bit_len() as i64 / 3 < -DECIMAL_RANGE {
            return Some(Size::Zero);
        } else if scale > DECIMAL_RANGE {
            return Some(Size::Infinite);
        }
        let real = |digits, scale| Real { negative: false, size: Size::Finite { digits, scale } };
        let (twos, fives) =
            (real(digits, scale), UBig::from(5u8).pow(scale.unsigned_abs() as usize));
        Some(match scale {
            0.. => twos.times(real(fives, 0)).size,
            _ => twos.over(real(fives, 0), format.spare_digits()).size,
        })
    }
}

/// `+r-co`, and the marks before it.
pub fn spell_float(aura: &[u8], bits: &UBig) -> Option<String> {
    let marks = FORMATS.iter().position(|&(name, _)| name.as_bytes() == aura)?;
    let format = FORMATS[marks].1;
    let bits = bits & (format.sign() | (format.sign() - 1));
    let is_negative = bits & format.sign() != 0 && bits & !format.sign() <= format.infinity();
    let size = match format.size(bits & !format.sign()) {
        Size::Nan => "nan".into(),
        Size::Infinite => "inf".into(),
        Size::Zero => "0".into(),
        Size::Finite { digits, scale } => notation(shortest(format, digits, scale)),
    };
    Some(format!(".{}{}{size}", "~".repeat(marks), if is_negative { "-" } else { "" }))
}

/// Writes `digits * 10^scale`, with an exponent where it would need many zeros.
fn notation((digits, scale): (UBig, i64)) -> String {
    let digits = digits.to_string();
    let exponent = scale + digits.len() as i64 - 1;
    let (point, exponent) =
        if scale >= 3 || exponent < -2 { (1, exponent) } else { (exponent + 1, 0) };
    let zeros = point.unsigned_abs() as usize;
    let plain = match digits.split_at_checked(zeros) {
        _ if point <= 0 => format!("0.{}{digits}", "0".repeat(zeros)),
        Some((whole, fraction)) if !fraction.is_empty() => format!("{whole}.{fraction}"),
        _ => format!("{digits:0<zeros$}"),
    };
    if exponent == 0 { plain } else { format!("{plain}e{exponent}") }
}

/// `+drg`, which is Dragon4: the fewest decimal digits that name a float, and their power of ten.
fn shortest(format: Format, digits: UBig, scale: i64) -> (UBig, i64) {
    let starts_binade = digits.trailing_zeros() == Some(format.precision() - 1);
    let lopsided = usize::from(starts_binade && scale != format.least_scale());
    let (up, down) = (scale.max(0) as usize, (-scale).max(0) as usize);
    // The float is `rest / unit`. Its neighbours are `below / unit` and `above / unit` away.
    let (mut rest, mut unit) = (digits << (up + lopsided), UBig::from(1u8) << (down + lopsided));
    let mut below = UBig::from(1u8) << up;
    let mut power = 0;
    let tenth = (&unit + 9u8) / 10u8;
    while rest < tenth {
        (rest, below, power) = (rest * 10u8, below * 10u8, power - 1);
    }
    while (&rest << 1) + (&below << lopsided) >= &unit << 1 {
        (unit, power) = (unit * 10u8, power + 1);
    }
    let mut written = UBig::default();
    loop {
        let digit;
        (digit, rest) = (rest * 10u8).div_rem(&unit);
        (written, below, power) = (written * 10u8 + digit, below * 10u8, power - 1);
        let twice = &rest << 1;
        let (is_low, is_high) = (twice < below, &twice + (&below << lopsided) > &unit << 1);
        if is_low || is_high {
            return (written + u8::from(is_high && (!is_low || twice > unit)), power);
        }
    }
}
