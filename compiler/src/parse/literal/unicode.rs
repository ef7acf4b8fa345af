//! `~~text` and `~-text`: text that is spelled with a knot's few characters.
//!
//! Hoon's UTF-8 is not the standard's. It takes surrogates and any 21 bits, and refuses controls.

use super::Dime;
use crate::parse::scanner::is_plain;
use crate::parse::tree::Parser;

/// `+tuft` of one code point. 0 has no bytes.
fn encode(point: u32) -> impl Iterator<Item = u8> + Clone {
    let (len, lead, lead_mask) = match point {
        0 => (0, 0, 0),
        1..0x80 => (1, 0, 0x7f),
        0x80..0x800 => (2, 0xc0, 0x1f),
        0x800..0x1_0000 => (3, 0xe0, 0x0f),
        _ => (4, 0xf0, 0x07),
    };
    (0..len).rev().map(move |after: u32| {
        let bits = (point >> (6 * after)) as u8;
        if after + 1 == len { lead | bits & lead_mask } else { 0x80 | bits & 0x3f }
    })
}

/// `+tuft` of an atom's bytes.
pub fn utf8(utf32: &[u8]) -> Vec<u8> {
    let point = |bytes: &[u8]| bytes.iter().rev().fold(0, |high, &low| high << 8 | u32::from(low));
    utf32.chunks(4).map(point).flat_map(encode).collect()
}

/// `+taft`, or `None` where it crashes.
fn decode(mut text: &[u8]) -> Option<Vec<u32>> {
    let mut points = Vec::new();
    while let Some(&lead) = text.first() {
        let (len, lead_mask) = match lead {
            b'\n' | b' '..0x80 => (1, 0x7f),
            0x80..0xe0 => (2, 0x1f),
            0xe0..0xf0 => (3, 0x0f),
            0xf0.. => (4, 0x07),
            _ => return None,
        };
        let bytes;
        (bytes, text) = text.split_at_checked(len)?;
        let shift_in = |high: u32, &low: &u8| high << 6 | u32::from(low & 0x3f);
        let point = bytes[1..].iter().fold(u32::from(lead & lead_mask), shift_in);
        encode(point).eq(bytes.iter().copied()).then(|| points.push(point))?;
    }
    Some(points)
}

/// `+wood`, or `None` where it crashes.
pub fn escape(text: &[u8]) -> Option<Vec<u8>> {
    let escaped = decode(text)?.into_iter().flat_map(|point| match u8::try_from(point) {
        Ok(byte) if is_plain(byte) => vec![byte],
        Ok(b' ') => vec![b'.'],
        Ok(byte @ (b'.' | b'~')) => vec![b'~', byte],
        _ => format!("~{point:x}.").into_bytes(),
    });
    Some(escaped.collect())
}

impl Parser<'_> {
    /// `+urx`
    pub(super) fn escaped_text(&mut self) -> Vec<u8> {
        let mut text = Vec::new();
        self.repeat(|p| {
            match p.byte_if(|byte| is_plain(byte) || b"_.~".contains(&byte))? {
                b'.' => text.push(b' '),
                b'~' => match p.byte_if(|byte| byte == b'~' || byte == b'.') {
                    Some(byte) => text.push(byte),
                    None => {
                        let points = p.broken(16).filter(|_| p.eat(b'.'))?;
                        text.extend(utf8(&points.to_le_bytes()));
                    }
                },
                byte => text.push(byte),
            }
            Some(())
        });
        text
    }

    /// `@c`
    pub(super) fn code_points(&mut self) -> Option<Dime> {
        let points = decode(&self.escaped_text()).or_else(|| self.crash())?;
        let bytes: Vec<u8> = points.into_iter().flat_map(u32::to_le_bytes).collect();
        self.dime("c", self.store.cord(&bytes))
    }
}
