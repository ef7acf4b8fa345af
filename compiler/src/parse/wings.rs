//! `+rope`: wings.

use fletch_noun::Noun;
use ibig::UBig;

use super::literal::from_digits;
use super::scanner::Items;
use super::tree::{MAX_DEPTH, Parser};
use crate::Limit;

impl Parser<'_> {
    /// `+rope`
    pub fn wing(&mut self) -> Option<Noun> {
        self.list(|p| p.byte(b'.'), Self::limb)
    }

    /// `+ropa`
    pub fn wings(&mut self) -> Option<Noun> {
        self.list(|p| p.byte(b':'), Self::wing)
    }

    #[inline]
    fn limb(&mut self) -> Option<Noun> {
        match self.peek() {
            b'a'..=b'z' | b'$' => self.placed(Self::name),
            b',' => self.after(b",", |p| p.make((false, (), ()))),
            b'^' => {
                let (skips, name) = (self.count(b'^') as u64, self.placed(Self::name)?);
                self.make((false, skips, Some(name)))
            }
            _ => self.axis().and_then(|axis| self.make((true, &axis))),
        }
    }

    fn axis(&mut self) -> Option<UBig> {
        match self.byte_if(|byte| b"+-&|.".contains(&byte))? {
            b'.' => Some(1u8.into()),
            b'+' => self.attempt(Self::natural).or_else(|| Some(self.lark(1))),
            b'-' => Some(self.lark(0)),
            glyph => {
                let index = usize::try_from(self.natural()?).ok().filter(|&at| at <= MAX_DEPTH);
                let index = index.or_else(|| self.exceed(Limit::Index))?;
                Some((UBig::from(2u8) << index) - if glyph == b'&' { 2u8 } else { 1 })
            }
        }
    }

    /// `+ven`, after its `first` step.
    fn lark(&mut self, first: u8) -> UBig {
        let mut steps = Items::from_slice(&[1, first]);
        for [head, tail] in [*b"<>", *b"-+"].into_iter().cycle() {
            let Some(glyph) = self.byte_if(|byte| byte == head || byte == tail) else { break };
            steps.push((glyph == tail).into());
        }
        from_digits(2, &steps)
    }
}
