//! The imports at the top of a file, as hoonc's `+pile-rule` reads them.

use super::lines::Position;
use super::scanner::{Scanner, is_plain};

/// A file's imports, in the order that they are written, which is that of [`Rune`].
pub type Imports = Vec<Import>;

/// One file that another names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Import {
    /// What kind of import it is.
    pub rune: Rune,
    /// The name that it is given, unless that is `*`.
    pub face: Option<String>,
    /// The segments of its path, for `/=` and `/*`. The other runes have one name.
    pub path: Vec<String>,
    /// The line where its face or name starts, from 1.
    pub line: u64,
    /// The column of the same, in bytes, from 1.
    pub column: u64,
}

/// The rune of an import.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rune {
    /// `/-`: a name under `/sur`.
    Sur,
    /// `/+`: a name under `/lib`.
    Lib,
    /// `/=`: the path of a Hoon file.
    Raw,
    /// `/*`: the path of a data file. Its mark means nothing.
    Data,
    /// `/#`: a name under `/dat`.
    Dat,
}

const RUNES: [(u8, Rune); 5] = [
    (b'-', Rune::Sur),
    (b'+', Rune::Lib),
    (b'=', Rune::Raw),
    (b'*', Rune::Data),
    (b'#', Rune::Dat),
];

fn string(ascii: &[u8]) -> String {
    ascii.iter().copied().map(char::from).collect()
}

impl<'a, State> Scanner<'a, State> {
    /// Everything before a file's first expression.
    pub(super) fn header(&mut self) -> Imports {
        self.optional_gap();
        self.attempt(|s| {
            s.after(b"/?", Self::gap)?;
            s.most(Self::continuation, |s| s.byte_if(|byte| byte.is_ascii_digit()))?;
            s.gap()
        });
        let mut imports = Imports::new();
        for (glyph, rune) in RUNES {
            let lines = self.attempt(|s| {
                let lines = s.most(Self::gap, |s| {
                    s.after(&[b'/', glyph], Self::gap)?;
                    s.import_line(rune)
                });
                lines.filter(|_| s.gap().is_some())
            });
            imports.extend(lines.into_iter().flatten().flatten());
        }
        imports
    }

    /// Passes as much as Hoon would of an import that the header could not take, if one is next.
    /// `/=` alone is a path, so it may start an expression.
    pub(super) fn stray_import(&mut self) -> bool {
        let [b'/', glyph @ (b'-' | b'+' | b'*' | b'#' | b'?'), b' ' | b'\n', ..] = *self.rest()
        else {
            return false;
        };
        self.at += if glyph == b'-' { 2 } else { 1 };
        true
    }

    fn import_line(&mut self, rune: Rune) -> Option<Vec<Import>> {
        let comma = |s: &mut Self| match rune {
            Rune::Raw | Rune::Data => None,
            _ => s.byte(b',').map(|()| s.blanks()),
        };
        self.most(comma, |s| s.import(rune)).map(|imports| imports.into_vec())
    }

    fn import(&mut self, rune: Rune) -> Option<Import> {
        let Position { line, column } = self.position();
        let faceless = rune != Rune::Data && self.eat(b'*');
        let face = if faceless { None } else { Some(self.symbol()?) };
        let path = match (rune, face) {
            (Rune::Raw, _) => self.import_path()?,
            (Rune::Data, _) => {
                self.gap()?;
                self.after(b"%", Self::symbol)?;
                self.import_path()?
            }
            (_, None) => vec![self.symbol()?],
            (_, Some(face)) => vec![self.attempt(|s| s.after(b"=", Self::symbol)).unwrap_or(face)],
        };
        let (face, path) = (face.map(string), path.into_iter().map(string).collect());
        Some(Import { rune, face, path, line: line as u64, column: column as u64 })
    }

    /// A gap and `+stap`
    fn import_path(&mut self) -> Option<Vec<&'a [u8]>> {
        self.gap()?;
        match self.plus(|s| s.after(b"/", |s| Some(s.knot())))?[..] {
            [[]] => Some(Vec::new()),
            [.., []] => None,
            ref knots => Some(knots.to_vec()),
        }
    }

    /// `+urs`
    pub(super) fn knot(&mut self) -> &'a [u8] {
        self.take_while(|byte| is_plain(byte) || b".~_".contains(&byte))
    }
}
