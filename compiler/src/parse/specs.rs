//! `+scad` and `+wise`: the irregular forms of a structure.

use fletch_noun::Noun;

use super::tree::Parser;
use crate::desugar;

impl Parser<'_> {
    /// `+scad`
    pub fn irregular_spec(&mut self) -> Option<Noun> {
        let like = |p: &mut Self| p.tagged("like", Self::wings);
        match self.peek() {
            b'a'..=b'z' => {
                let named = |p: &mut Self| Some((p.placed(|p| p.name_and(b'='))?, p.wide_spec()?));
                choice!(self, |p| p.tagged("bcts", named), like)
            }
            b'$' => like(self),
            b'^' => choice!(self, like, |p| p.base(b"^", "cell")),
            b'[' => self.tagged("bccl", |p| p.spaced(b"[]", Self::wide_spec)),
            b'(' => self.tagged("make", |p| {
                p.within(b"()", |p| {
                    let (builder, specs) = (p.wide()?, p.star(|p| p.after(b" ", Self::wide_spec)));
                    p.make((builder, &specs[..]))
                })
            }),
            b'@' => self.tagged("base", |p| p.tagged("atom", Self::aura)),
            b'%' => {
                self.after(b"%", |p| choice!(p, |p| p.tagged("leaf", Self::glyph_dime), Self::leaf))
            }
            b'_' => self.tagged("bccb", |p| p.after(b"_", Self::wide)),
            b',' => self.tagged("bcmc", |p| p.after(b",", Self::wide)),
            b'/' => self.tagged("loop", |p| p.after(b"/", |p| p.placed(Self::name))),
            b'?' => choice!(self, Self::union, |p| p.base(b"?", "flag")),
            b'*' => self.base(b"*", "noun"),
            b'~' => self.base(b"~", "null"),
            b'!' => self.base(b"!!", "void"),
            b'=' => self.tagged("bcts", |p| p.after(b"=", Self::prefixed_or_self_named)),
            _ => None,
        }
    }

    pub fn base(&mut self, glyphs: &[u8], base: &str) -> Option<Noun> {
        self.after(glyphs, |p| p.make(("base", base)))
    }

    /// `@` and `+mota`
    pub fn aura(&mut self) -> Option<Noun> {
        self.byte(b'@')?;
        let start = self.at;
        self.take_while(|byte| byte.is_ascii_lowercase());
        self.take_while(|byte| byte.is_ascii_uppercase());
        Some(self.store.cord(self.since(start)))
    }

    /// `?(a b)`
    pub fn union(&mut self) -> Option<Noun> {
        self.tagged("bcwt", |p| p.after(b"?", |p| p.spaced(b"()", Self::wide_spec)))
    }

    /// A term, and then `mark`.
    pub fn name_and(&mut self, mark: u8) -> Option<Noun> {
        let name = self.symbol()?;
        self.byte(mark).map(|()| self.store.cord(name))
    }

    /// A structure, after the name that `+autoname` gives it.
    pub fn self_named(&mut self) -> Option<(Noun, Noun)> {
        let spec = self.wide_spec()?;
        Some((self.autoname(spec)?, spec))
    }

    /// The same, where `=spec` could as well be written `name=spec`. The name is placed at the `=`.
    fn self_named_face(&mut self) -> Option<(Noun, Noun)> {
        let sign = self.at - 1;
        self.self_named().map(|(name, spec)| (self.place(sign, name), spec))
    }

    fn autoname(&mut self, spec: Noun) -> Option<Noun> {
        self.require(desugar::autoname(self.store, spec))?.map(|name| self.store.unplaced(name))
    }

    /// What follows the first `=` of `=spec` or `=prefix=spec`.
    fn prefixed_or_self_named(&mut self) -> Option<(Noun, Noun)> {
        let Some((prefix, spec)) = self.attempt(|p| Some((p.name_and(b'=')?, p.wide_spec()?)))
        else {
            return self.self_named_face();
        };
        let name = self.autoname(spec)?;
        Some((self.store.cord(&[self.bytes(prefix), self.bytes(name)].join(&b'-')), spec))
    }

    /// `+wise`
    pub fn binding(&mut self) -> Option<Noun> {
        let store = self.store;
        let typed = |spec| ("spec", spec, "base", "noun");
        let named = |(name, spec)| store.noun(("name", name, typed(spec)));
        choice!(
            self,
            |p| p.after(b"=", Self::self_named_face).map(named),
            |p| {
                let name = p.face()?;
                let spec = p.attempt(|p| {
                    p.byte_if(|byte| byte == b'/' || byte == b'=').and_then(|_| p.wide_spec())
                });
                Some(spec.map_or(name, |spec| named((name, spec))))
            },
            |p| p.wide_spec().map(|spec| store.noun(typed(spec))),
        )
    }
}
