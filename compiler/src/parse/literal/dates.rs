//! `@da` and `@dr`: 128-bit fixed point, in seconds.

use ibig::UBig;
use ibig::ops::DivRem;

use super::{Dime, from_digits};
use crate::parse::tree::Parser;

/// 1 BC, counted from the start of time. It starts a cycle of leap years.
const YEAR_ZERO: u64 = 292_277_024_400;

const CYCLE_YEARS: u64 = 400;
const CYCLE_DAYS: u64 = 146_097;

/// The letter of each unit of time, and its seconds.
const UNITS: [(u8, u64); 4] = [(b'd', 86_400), (b'h', 3_600), (b'm', 60), (b's', 1)];

/// The days in a cycle before the first of `month`, which counts from 0, in its `year`.
fn days_before(year: u64, month: usize) -> u64 {
    const COMMON: [u64; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
    let leap_years = year + u64::from(month >= 2);
    let leap_days = leap_years.div_ceil(4) - leap_years.div_ceil(100) + leap_years.div_ceil(400);
    year * 365 + COMMON[month] + leap_days
}

impl Parser<'_> {
    /// `+when` and `+year`
    pub(super) fn date(&mut self) -> Option<Dime> {
        let (year, is_bc) = (self.natural()?, self.eat(b'-'));
        let mut month = self.after(b".", |p| p.byte_if(|byte| matches!(byte, b'1'..=b'9')))? - b'0';
        if month == 1
            && let Some(digit) = self.byte_if(|byte| matches!(byte, b'0'..=b'2'))
        {
            month = 10 + digit - b'0';
        }
        let day = self.after(b".", |p| (p.peek() != b'0').then(|| p.digits(10))?)?;
        let clock = self.attempt(|p| {
            p.byte(b'.')?;
            UNITS[1..].iter().try_fold(UBig::default(), |sum, &(_, seconds)| {
                Some(sum + p.after(b".", |p| p.digits(10))? * seconds)
            })
        });
        let fraction = if clock.is_some() { self.fraction()? } else { UBig::default() };
        let year = match u64::try_from(&year) {
            _ if !is_bc => year + YEAR_ZERO,
            Ok(year) if (1..=YEAR_ZERO + 1).contains(&year) => (YEAR_ZERO + 1 - year).into(),
            _ => return self.crash(),
        };
        let (cycles, year) = year.div_rem(CYCLE_YEARS);
        let days = cycles * CYCLE_DAYS + days_before(year, usize::from(month) - 1) + day - 1u8;
        self.dime("da", &((days * UNITS[0].1 + clock.unwrap_or_default()) << 64 | fraction))
    }

    /// `~d1.h2.m3.s4`, in any order.
    pub(super) fn duration(&mut self) -> Option<Dime> {
        let term = |p: &mut Self| {
            let (_, seconds) = UNITS.into_iter().find(|&(letter, _)| p.eat(letter))?;
            Some(p.natural()? * seconds)
        };
        let terms = self.most(|p| p.byte(b'.'), term)?;
        let seconds = terms.into_iter().fold(UBig::default(), |sum, term| sum + term);
        let fraction = self.fraction()?;
        self.dime("dr", &(seconds << 64 | fraction))
    }

    /// The 64 bits below the second, which may be left out.
    fn fraction(&mut self) -> Option<UBig> {
        let groups = |p: &mut Self| p.most(|p| p.byte(b'.'), |p| p.group(16, 4));
        let digits = self.attempt(|p| p.after(b"..", groups)).unwrap_or_default().concat();
        let missing = 16usize.checked_sub(digits.len()).or_else(|| self.crash())?;
        Some(from_digits(16, &digits) << (4 * missing))
    }
}

/// `+yell`: the days, the hours, minutes and seconds, and the spelling of the fraction.
fn split(time: &UBig) -> (UBig, [u64; 3], String) {
    let (days, seconds) = (time >> 64).div_rem(UNITS[0].1);
    let (mut bits, mut fraction) = (time & u64::MAX, String::new());
    while bits != 0 {
        fraction += &format!("{}{:04x}", if fraction.is_empty() { ".." } else { "." }, bits >> 48);
        bits <<= 16;
    }
    (days, [seconds / 3_600, seconds / 60 % 60, seconds % 60], fraction)
}

pub fn spell_date(date: &UBig) -> String {
    let (days, [hour, minute, second], fraction) = split(date);
    let (cycles, day) = days.div_rem(CYCLE_DAYS);
    let year = (0..CYCLE_YEARS).rfind(|&year| days_before(year, 0) <= day).unwrap_or(0);
    let month = (0..12).rfind(|&month| days_before(year, month) <= day).unwrap_or(0);
    let day = day - days_before(year, month) + 1;
    let year = cycles * CYCLE_YEARS + year;
    let year = match u64::try_from(&year) {
        Ok(year) if year <= YEAR_ZERO => format!("{}-", YEAR_ZERO + 1 - year),
        _ => (year - YEAR_ZERO).to_string(),
    };
    let clock = match hour + minute + second == 0 && fraction.is_empty() {
        true => String::new(),
        false => format!("..{hour:02}.{minute:02}.{second:02}{fraction}"),
    };
    format!("~{year}.{}.{day}{clock}", month + 1)
}

pub fn spell_duration(duration: &UBig) -> String {
    let (days, clock, fraction) = split(duration);
    let counts = [days].into_iter().chain(clock.map(UBig::from)).zip(UNITS);
    let terms: Vec<_> = counts
        .filter(|(count, _)| count.bit_len() > 0)
        .map(|(count, (letter, _))| format!("{}{count}", char::from(letter)))
        .collect();
    format!("~{}{fraction}", if terms.is_empty() { "s0".into() } else { terms.join(".") })
}
