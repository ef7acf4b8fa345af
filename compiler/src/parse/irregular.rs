//! `+long` and `+scat`: the irregular forms of an expression.

use fletch_noun::Noun;

use super::tree::Parser;
use crate::desugar;

impl Parser<'_> {
    /// `+long`: a form, and what may be joined to it, as in `a=b`, `a:b`, `a^b` and `a(b c)`.
    pub fn irregular(&mut self) -> Option<Noun> {
        let (store, left) = (self.store, self.primary()?);
        let joined = self.attempt(|p| match p.peek() {
            b'=' => {
                let right = p.after(b"=", Self::wide)?;
                Some(store.noun(("ktts", p.require(desugar::flay(store, left))??, right)))
            }
            b':' => {
                let right = p.after(b":", Self::wide)?;
                (left != store.noun(("base", "flag"))).then(|| store.noun(("tsgl", left, right)))
            }
            b'^' => Some(store.cons(left, p.after(b"^", Self::wide)?)),
            b'(' => {
                let change = |p: &mut Self| Some(store.cons(p.wing()?, p.after(b" ", Self::wide)?));
                let changes = p.within(b"()", |p| p.list(Self::comma, change))?;
                Some(store.noun(("cnts", p.require(desugar::reek(store, left))??, changes)))
            }
            _ => None,
        });
        joined.or(Some(left))
    }

    /// `+scat`
    fn primary(&mut self) -> Option<Noun> {
        let store = self.store;
        match self.peek() {
            b'a'..=b'z' => self.wing_or_pair(),
            b'(' => self.call(),
            b'[' => self.bracketed(),
            b'0'..=b'9' => {
                let number = self.unsigned()?;
                self.pair(("rock", number)).or_else(|| self.make(("sand", number)))
            }
            b'\'' => self.tagged("sand", Self::cord_dime),
            b'"' => self.tagged("knit", |p| p.tapes(b"").map(|woofs| store.list(&woofs))),
            b'%' => self.after(b"%", Self::constant),
            b'`' => self.after(b"`", Self::cast_or_unit),
            b'~' => choice!(self, Self::bracketed, |p| p.after(b"~", Self::after_sig)),
            b'/' => self.tagged("clsg", Self::path),
            b'#' => self.tagged("clsg", Self::typed_path),
            b'&' => self.loobean(b'&', "wtpm"),
            b'|' => self.loobean(b'|', "wtbr"),
            b'<' => self.tagged("tell", |p| p.spaced(b"<>", Self::wide)),
            b'>' => self.tagged("yell", |p| p.spaced(b"><", Self::wide)),
            b'@' => self.tagged("base", |p| p.tagged("atom", Self::aura)),
            b'_' => self.tagged("ktcl", Self::irregular_spec),
            b'?' if self.ahead(1) == b'(' => {
                choice!(self, |p| p.tagged("ktcl", Self::union), |p| p.base(b"?", "flag"))
            }
            b'?' => self.base(b"?", "flag"),
            b'^' => choice!(self, |p| p.tagged("wing", Self::wing), |p| p.base(b"^", "cell")),
            b'*' => choice!(self, |p| p.tagged("kttr", |p| p.after(b"*", Self::wide_spec)), |p| {
                p.base(b"*", "noun")
            }),
            b',' => choice!(self, |p| p.tagged("ktcl", |p| p.after(b",", Self::wide_spec)), |p| {
                p.tagged("wing", Self::wing)
            }),
            b'!' => choice!(self, |p| p.tagged("wtzp", |p| p.after(b"!", Self::wide)), |p| {
                p.tagged("zpzp", |p| p.exactly(b"!!"))
            }),
            b'$' => choice!(self, |p| p.after(b"$", Self::leaf), Self::wing_or_pair),
            b'.' => choice!(self, |p| p.literal("sand"), Self::resolved),
            b'+' => choice!(
                self,
                |p| p.tagged("dtls", |p| p.after(b"+", |p| p.within(b"()", Self::wide))),
                |p| p.tapes(b"+").map(|woofs| store.noun(("mcfs", "knit", &woofs[..]))),
                Self::resolved,
            ),
            b'-' => choice!(self, |p| p.literal("sand"), Self::text_nodes, Self::resolved),
            b':' => {
                self.at += 1;
                choice!(self, |p| p.tagged("mccl", |p| p.spaced(b"()", Self::wide)), |p| {
                    p.tagged("mcfs", |p| p.after(b"/", Self::wide))
                })
            }
            b'=' => self.after(b"=", Self::after_tis),
            _ => None,
        }
    }

    /// `(gate sample)`
    pub fn call(&mut self) -> Option<Noun> {
        self.tagged("cncl", |p| p.spaced(b"()", Self::wide))
    }

    /// `+wede`: the cell of `head` and what follows a `/` or a `+`, if anything does.
    fn pair(&mut self, head: impl crate::IntoNoun) -> Option<Noun> {
        self.pair_tail().and_then(|tail| self.make((head, tail)))
    }

    fn pair_tail(&mut self) -> Option<Noun> {
        self.attempt(|p| p.byte_if(|byte| byte == b'+' || byte == b'/').and_then(|_| p.wide()))
    }

    /// `+rump`
    fn wing_or_pair(&mut self) -> Option<Noun> {
        let wing = self.wing()?;
        match (self.pair_tail(), self.store.cell(wing)?) {
            (None, _) => self.make(("wing", wing)),
            (Some(tail), (term, Noun::ZERO)) if self.store.unplaced(term).is_atom() => {
                self.make((("rock", "tas", self.store.unplaced(term)), tail))
            }
            _ => None,
        }
    }

    /// A wing, as a `%cnts` with no changes.
    fn resolved(&mut self) -> Option<Noun> {
        self.tagged("cnts", |p| Some((p.wing()?, ())))
    }

    /// What starts with `&` or `|`.
    fn loobean(&mut self, glyph: u8, tag: &str) -> Option<Noun> {
        if let Some(wing) = self.attempt(Self::resolved) {
            return Some(wing);
        }
        self.byte(glyph)?;
        let dime = ("f", glyph == b'&');
        self.attempt(|p| p.tagged(tag, |p| p.spaced(b"()", Self::wide)))
            .or_else(|| self.pair(("rock", dime)))
            .or_else(|| self.make(("sand", dime)))
    }

    /// `+rupl`: `[a b]`, `~[a b]`, and either with a `~` after it.
    fn bracketed(&mut self) -> Option<Noun> {
        let tag = if self.eat(b'~') { "clsg" } else { "cltr" };
        let hoons = self.within(b"[]", |p| match p.eat(b' ') {
            true => p.list(Self::gap, Self::tall).filter(|_| p.gap().is_some()),
            false => p.list(Self::ace, Self::wide),
        })?;
        if self.eat(b'~') { self.make(("clsg", [(tag, hoons)])) } else { self.make((tag, hoons)) }
    }

    /// What follows `%`.
    fn constant(&mut self) -> Option<Noun> {
        choice!(
            self,
            |p| p.tagged("clsg", Self::relative_path),
            |p| p.tagged("rock", Self::glyph_dime),
            |p| p.literal("rock"),
            |p| p.tagged("clsg", Self::ancestor_path),
        )
    }

    /// What follows `` ` ``.
    fn cast_or_unit(&mut self) -> Option<Noun> {
        let store = self.store;
        let body = |p: &mut Self| p.after(b"`", Self::wide);
        choice!(
            self,
            |p| {
                let (aura, body) = (p.aura()?, body(p)?);
                p.make(("ktls", ("sand", aura, ()), "ktls", ("sand", (), ()), body))
            },
            |p| Some(store.noun(("kthp", p.base(b"*", "noun")?, body(p)?))),
            |p| Some(store.noun(("kthp", p.wide_spec()?, body(p)?))),
            |p| Some(store.noun(("ktls", p.after(b"+", Self::wide)?, body(p)?))),
            |p| Some(store.noun((("rock", "n", ()), p.wide()?))),
        )
    }

    /// What follows `=`.
    fn after_tis(&mut self) -> Option<Noun> {
        let operands = |p: &mut Self| Some((p.wide()?, p.after(b" ", Self::wide)?));
        choice!(self, |p| p.tagged("dtts", |p| p.within(b"()", operands)), |p| {
            let (name, spec) = p.self_named()?;
            p.make(("ktts", name, "kttr", spec))
        })
    }

    /// What follows `~`, other than a list.
    fn after_sig(&mut self) -> Option<Noun> {
        let operands = |p: &mut Self| {
            let (arm, door) = (p.wing()?, p.after(b" ", Self::wide)?);
            Some((arm, door, p.after(b" ", |p| p.list(Self::ace, Self::wide))?))
        };
        choice!(self, |p| p.tagged("cnsg", |p| p.within(b"()", operands)), |p| {
            p.sig_coin().and_then(|coin| p.coin_hoon(&coin, "sand"))
        })
        .or_else(|| self.pair(("bust", "null")))
        .or_else(|| self.make(("bust", "null")))
    }

    /// `-"text{hoon}"`, as `+phax` splits it.
    fn text_nodes(&mut self) -> Option<Noun> {
        let (store, woofs) = (self.store, self.tapes(b"-")?);
        let runs = woofs.chunk_by(|a, b| a.is_atom() && b.is_atom());
        let node =
            |run: &[Noun]| store.tail(run[0]).unwrap_or_else(|| store.noun(("mcfs", "knit", run)));
        self.make(("clsg", &runs.map(node).collect::<Vec<_>>()[..]))
    }
}
