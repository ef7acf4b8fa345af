//! `+so`: literals.

mod dates;
mod floats;
mod numbers;
mod ships;
mod spelling;
mod unicode;

use fletch_noun::{CueError, Noun};
use ibig::UBig;
use rustc_hash::FxHashMap;

pub use numbers::from_digits;
pub use spelling::spell_atom;

use super::lines::Position;
use super::scanner::is_plain;
use super::tree::Parser;
use crate::{IntoNoun, Result, Store};

/// An atom has no high zeros, so the last atom of a blob may go on past its end by this much.
const BLOB_SLACK_BYTES: usize = 4096;

/// `$dime`: an atom and its aura.
#[derive(Clone, Copy)]
pub struct Dime {
    pub aura: &'static str,
    pub atom: Noun,
}

/// `$coin`
pub enum Coin {
    Dime(Dime),
    Blob(Noun),
    Many(Vec<Coin>),
}

impl Dime {
    pub const NULL: Dime = Dime { aura: "n", atom: Noun::ZERO };
}

impl Coin {
    pub fn into_dime(self) -> Option<Dime> {
        if let Coin::Dime(dime) = self { Some(dime) } else { None }
    }
}

impl IntoNoun for Dime {
    fn into_noun(self, store: &Store) -> Noun {
        store.noun((self.aura, self.atom))
    }
}

impl IntoNoun for &UBig {
    fn into_noun(self, store: &Store) -> Noun {
        u64::try_from(self)
            .map_or_else(|_| store.cord(&self.to_le_bytes()), |word| store.noun(word))
    }
}

/// A noun as cells of `%sand`. Its shared parts are `made` once.
fn quote(store: &Store, noun: Noun, made: &mut FxHashMap<Noun, Noun>) -> Result {
    store.check()?;
    let Some((head, tail)) = store.cell(noun) else { return Ok(store.noun(("sand", (), noun))) };
    if let Some(&hoon) = made.get(&noun) {
        return Ok(hoon);
    }
    let hoon = store.cons(quote(store, head, made)?, quote(store, tail, made)?);
    made.insert(noun, hoon);
    Ok(hoon)
}

impl Parser<'_> {
    /// The bytes of an atom.
    pub fn bytes(&self, atom: Noun) -> Vec<u8> {
        self.store.words(atom).map_or(Vec::new(), |words| words.bytes().to_vec())
    }

    fn dime(&self, aura: &'static str, value: impl IntoNoun) -> Option<Dime> {
        Some(Dime { aura, atom: self.store.noun(value) })
    }

    /// A coin, as an expression under `tag`, which is `%rock` or `%sand`.
    pub fn literal(&mut self, tag: &str) -> Option<Noun> {
        self.coin().and_then(|coin| self.coin_hoon(&coin, tag))
    }

    /// `+jock`
    pub fn coin_hoon(&mut self, coin: &Coin, tag: &str) -> Option<Noun> {
        match *coin {
            Coin::Dime(dime) => self.make((tag, dime)),
            Coin::Blob(noun) if tag == "rock" => self.make((tag, (), noun)),
            Coin::Blob(noun) => self.require(quote(self.store, noun, &mut FxHashMap::default())),
            Coin::Many(ref coins) => {
                let hoons = coins.iter().map(|coin| self.coin_hoon(coin, tag));
                let hoons = hoons.collect::<Option<Vec<_>>>()?;
                self.make(("cltr", &hoons[..]))
            }
        }
    }

    /// The `%leaf` of `$`, a cord or an atom.
    pub fn leaf(&mut self) -> Option<Noun> {
        self.tagged("leaf", |p| match p.peek() {
            b'$' | b'\'' => p.glyph_dime(),
            _ => p.coin()?.into_dime(),
        })
    }

    /// What may follow `%` and is no coin.
    pub fn glyph_dime(&mut self) -> Option<Dime> {
        match self.byte_if(|byte| b"$&|".contains(&byte)) {
            Some(b'$') => self.dime("tas", ()),
            Some(glyph) => self.dime("f", glyph == b'&'),
            None => self.cord_dime(),
        }
    }

    pub fn cord_dime(&mut self) -> Option<Dime> {
        self.cord().and_then(|cord| self.dime("t", cord))
    }

    /// `+nuck`
    pub fn coin(&mut self) -> Option<Coin> {
        let dime = match self.peek() {
            b'a'..=b'z' => Dime { aura: "tas", atom: self.term()? },
            b'0'..=b'9' => self.unsigned()?,
            b'-' => self.signed()?,
            b'.' if self.ahead(1) == b'_' => return self.many(),
            b'.' => self.after(b".", Self::dot_dime)?,
            _ => {
                self.byte(b'~')?;
                return self.attempt(Self::sig_coin).or(Some(Coin::Dime(Dime::NULL)));
            }
        };
        Some(Coin::Dime(dime))
    }

    /// `._a_b__`
    fn many(&mut self) -> Option<Coin> {
        self.exactly(b"._")?;
        let coins = self.more(|p| p.byte(b'_'), Self::escaped_coin);
        self.exactly(b"__").map(|()| Coin::Many(coins.into_vec()))
    }

    /// `+nusk`
    fn escaped_coin(&mut self) -> Option<Coin> {
        let origin: Position = self.position();
        let mut escaped = self.take_while(|byte| is_plain(byte) || b".~".contains(&byte)).iter();
        let mut text = Vec::new();
        while let Some(&byte) = escaped.next() {
            text.push(match (byte == b'~').then(|| escaped.next()) {
                None | Some(Some(b'~')) => byte,
                Some(Some(b'-')) => b'_',
                _ => return None,
            });
        }
        self.reparse(&text, origin, |p| p.coin()).ok()
    }

    /// `+zust`: what follows `.`
    pub fn dot_dime(&mut self) -> Option<Dime> {
        choice!(
            self,
            Self::ipv6,
            Self::ipv4,
            Self::float,
            |p| p.byte_if(|byte| b"yn".contains(&byte)).and_then(|it| p.dime("f", it == b'y')),
            |p| p.after(b"~", Self::phonemes),
        )
    }

    /// `+twid`: what follows `~`
    pub fn sig_coin(&mut self) -> Option<Coin> {
        choice!(self, Self::blob, |p| p.sig_dime().map(Coin::Dime))
    }

    /// `+crub`
    pub fn sig_dime(&mut self) -> Option<Dime> {
        let store = self.store;
        choice!(
            self,
            Self::date,
            Self::duration,
            Self::ship,
            |p| p.after(b".", |p| Some(Dime { aura: "ta", atom: store.cord(p.knot()) })),
            |p| p.after(b"~", |p| Some(Dime { aura: "t", atom: store.cord(&p.escaped_text()) })),
            |p| p.after(b"-", Self::code_points),
        )
    }

    fn blob(&mut self) -> Option<Coin> {
        let mut jam = self.after(b"0", |p| p.digits(32))?.to_le_bytes();
        loop {
            match self.store.cue(&jam) {
                Ok(noun) => return Some(Coin::Blob(self.store.keep(Ok(noun)))),
                Err(CueError::OutOfMemory(full)) => {
                    return Some(Coin::Blob(self.store.keep(Err(full))));
                }
                // Hoon's `+cue` stops at the end of the noun.
                Err(CueError::TrailingData(end)) => {
                    jam.truncate(end as usize / 8 + 1);
                    *jam.last_mut()? &= (1 << (end % 8)) - 1;
                }
                Err(CueError::Truncated(_)) if jam.last() != Some(&0) => {
                    jam.resize(jam.len() + BLOB_SLACK_BYTES, 0);
                }
                Err(_) => return None,
            }
        }
    }
}
