//! Cords and tapes, on one line or in a block.

use fletch_aura::digit::DIGIT_VALUES;
use fletch_noun::Noun;

use super::scanner::is_printable;
use super::tree::Parser;

const CORD_FENCE: &[u8] = b"'''";
pub const TAPE_FENCE: &[u8] = b"\"\"\"";

impl Parser<'_> {
    /// `+qut`
    pub fn cord(&mut self) -> Option<Noun> {
        let mut bytes = Vec::new();
        if self.rest().starts_with(CORD_FENCE) {
            self.block(|p| p.cord_block(&mut bytes))?;
        } else {
            let byte = |p: &mut Self| p.cord_byte().map(|byte| bytes.push(byte));
            self.within(b"''", |p| Some(p.more(Self::continuation, byte)))?;
        }
        Some(self.store.cord(&bytes))
    }

    /// `+qit`
    fn cord_byte(&mut self) -> Option<u8> {
        if !self.eat(b'\\') {
            return self.byte_if(|byte| is_printable(byte) && byte != b'\'');
        }
        self.byte_if(|byte| byte == b'\\' || byte == b'\'').or_else(|| {
            let digits = self.take(2..=2, |byte| byte.is_ascii_hexdigit())?;
            Some(hex_byte(digits))
        })
    }

    fn cord_block(&mut self, bytes: &mut Vec<u8>) -> Option<()> {
        self.exactly(CORD_FENCE)?;
        if self.count(b' ') > 0 { self.comment() } else { self.newline() }?;
        loop {
            bytes.extend(self.line()?);
            if self.eat_all(CORD_FENCE) {
                return Some(());
            }
            bytes.push(b'\n');
        }
    }

    /// `\` and one of `plain`, or two hex digits.
    pub fn escape(&mut self, plain: &[u8]) -> Option<u8> {
        self.byte(b'\\')?;
        self.byte_if(|byte| plain.contains(&byte))
            .or_else(|| self.take(2..=2, |byte| DIGIT_VALUES[usize::from(byte)] < 16).map(hex_byte))
    }

    /// The text for the end of a line in a block of tape, other than its last.
    pub fn inner_newline(&mut self) -> Option<Vec<u8>> {
        (!self.sees(Self::closing_fence)).then(|| self.newline())??;
        Some([vec![b'\n'], vec![b' '; self.leftover_spaces()]].concat())
    }

    fn closing_fence(&mut self) -> Option<()> {
        self.newline()?;
        self.exactly(TAPE_FENCE)
    }

    /// What `rule` makes of the lines between two `"""`.
    pub fn fenced<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.block(|p| {
            p.after(TAPE_FENCE, Self::newline)?;
            let inside = rule(p);
            p.closing_fence().map(|()| inside)
        })
    }

    /// Tapes joined by dots, each after `prefix`.
    pub fn tapes(&mut self, prefix: &[u8]) -> Option<Vec<Noun>> {
        Some(self.most(|p| p.joint(b"."), |p| p.after(prefix, Self::tape))?.concat())
    }

    /// `+soil`: the bytes of a tape, with `[~ hoon]` for each interpolation.
    pub fn tape(&mut self) -> Option<Vec<Noun>> {
        let is_block = self.rest().starts_with(TAPE_FENCE);
        let woofs = |p: &mut Self| {
            let mut woofs = Vec::new();
            p.repeat(|p| p.woof(is_block, &mut woofs));
            woofs
        };
        if is_block { self.fenced(woofs) } else { self.within(b"\"\"", |p| Some(woofs(p))) }
    }

    fn woof(&mut self, is_block: bool, woofs: &mut Vec<Noun>) -> Option<()> {
        let atom = |byte: u8| Noun::direct(byte.into());
        match self.peek() {
            b'{' => woofs.push(self.tagged("", Self::interpolation)?),
            b'\\' => woofs.push(atom(self.escape(if is_block { b"\\{" } else { b"\\{\"" })?)),
            b'\n' if is_block => woofs.extend(self.inner_newline()?.into_iter().map(atom)),
            b'"' if !is_block => return None,
            _ => woofs.push(atom(self.byte_if(is_printable)?)),
        }
        Some(())
    }

    /// `+sump`
    pub fn interpolation(&mut self) -> Option<Noun> {
        self.tagged("cltr", |p| p.spaced(b"{}", Self::wide))
    }
}

/// The value of a hex digit of either case.
pub fn hex_digit(byte: u8) -> u8 {
    DIGIT_VALUES[usize::from(byte.to_ascii_lowercase())]
}

fn hex_byte(digits: &[u8]) -> u8 {
    hex_digit(digits[0]) * 16 + hex_digit(digits[1])
}
