//! `+docs`: comments that document the code below or beside them.
//!
//! A comment of that shape ends a `+jump` even when docs are off, and so the spot of the next
//! expression starts at the comment.

use fletch_noun::Noun;

use super::scanner::{Items, is_printable};
use super::tree::Parser;

/// How many spaces start a line of code in a doc comment.
const CODE_INDENT: usize = 6;

/// The first line of a doc comment.
struct Heading<'a> {
    links: Items<Noun>,
    summary: &'a [u8],
    /// How many spaces start a line of prose below it.
    indent: usize,
}

impl<'a> Parser<'a> {
    /// `+jump`: a gap that stops short of any doc comment, unless it starts with one.
    pub fn jump(&mut self) -> Option<()> {
        self.attempt(Self::leap).or_else(|| self.gap())
    }

    /// `+leap`
    fn leap(&mut self) -> Option<()> {
        self.gap_with(|p| {
            p.exactly(b"::")?;
            if p.sees(Self::heading) { None } else { p.line().map(drop) }
        })
    }

    /// `+clad` and `+coat`: `rule`, with each of its docs around it under `tag`.
    #[inline(always)]
    pub fn documented(
        &mut self,
        tag: &str,
        rule: impl FnOnce(&mut Self) -> Option<Noun>,
    ) -> Option<Noun> {
        let above = self.docs_above();
        let product = rule(self)?;
        Some(if self.dialect.docs { self.annotate(tag, above, product) } else { product })
    }

    fn annotate(&mut self, tag: &str, above: Noun, product: Noun) -> Noun {
        let store = self.store;
        let beside = self.doc_beside().map(|summary| store.noun(((), summary, ())));
        let helps = beside.into_iter().chain(store.tap(above));
        helps.fold(product, |inner, help| store.noun((tag, ("help", help), inner)))
    }

    /// `+apex` and the gap after it, as `+scye` has them. Gives the map from links to text.
    #[inline]
    pub fn docs_above(&mut self) -> Noun {
        if matches!(self.peek(), b' ' | b'\n' | b':') { self.doc_comments() } else { Noun::ZERO }
    }

    fn doc_comments(&mut self) -> Noun {
        let comments = if self.dialect.docs { self.star(Self::doc_comment) } else { Items::new() };
        if comments.is_empty() {
            self.optional_gap();
            return Noun::ZERO;
        }
        self.blanks();
        self.store.map(&comments)
    }

    /// `+larg` or `+smol`, as its links and its text.
    fn doc_comment(&mut self) -> Option<(Noun, Noun)> {
        self.attempt(Self::leap);
        self.comment_mark()?;
        let Heading { links, summary, indent } = self.heading()?;
        let sections = self.star(|p| {
            p.comment_mark()?;
            p.count(b' ');
            p.newline()?;
            p.plus(|p| p.detail(indent)).map(|lines| p.store.list(&lines))
        });
        let store = self.store;
        Some((store.list(&links), store.noun((store.cord(summary), &sections[..]))))
    }

    /// `$pica`: a line of prose or of code.
    fn detail(&mut self, indent: usize) -> Option<Noun> {
        self.comment_mark()?;
        let spaces = self.take(indent..=CODE_INDENT, |byte| byte == b' ')?.len();
        if ![indent, CODE_INDENT].contains(&spaces) || self.peek() == b' ' {
            return None;
        }
        let line = self.line()?;
        self.make((spaces == indent, self.store.cord(line)))
    }

    fn heading(&mut self) -> Option<Heading<'a>> {
        self.exactly(b"  ")?;
        if self.eat_all(b"  ") {
            let links = self.attempt(|p| p.plus(Self::link).filter(|_| p.exactly(b": ").is_some()));
            let summary = (self.peek() != b' ').then(|| self.summary())??;
            return Some(Heading { links: links.unwrap_or_default(), summary, indent: 2 });
        }
        let links = self.plus(Self::link)?;
        let summary = choice!(self, |p| p.after(b": ", Self::summary), |p| {
            p.count(b' ');
            p.newline().map(|()| &[][..])
        })?;
        Some(Heading { links, summary, indent: 4 })
    }

    fn summary(&mut self) -> Option<&'a [u8]> {
        is_printable(self.peek()).then(|| self.line())?
    }

    /// `+apse`: the comment at the end of a line, unless it is empty.
    pub fn doc_beside(&mut self) -> Option<Noun> {
        if !self.dialect.docs {
            return None;
        }
        let start = |p: &mut Self| p.comment_mark().and_then(|()| p.exactly(b"  "));
        if self.sees(|p| start(p).and_then(|()| p.link()).and_then(|_| p.exactly(b": "))) {
            return None;
        }
        let summary = self.attempt(|p| {
            start(p)?;
            (p.peek() != b' ').then(|| p.take_while(is_printable))
        })?;
        (!summary.is_empty()).then(|| self.store.cord(summary))
    }

    /// `+into`
    fn comment_mark(&mut self) -> Option<()> {
        self.count(b' ');
        self.exactly(b"::")
    }

    /// `+en-link`
    fn link(&mut self) -> Option<Noun> {
        let tag = match self.peek() {
            b'|' => "chat",
            b'.' => "frag",
            b'+' => "funk",
            b'$' => "plan",
            b'%' => return self.tagged("cone", |p| p.after(b"%", Self::unsigned)),
            _ => return None,
        };
        self.at += 1;
        self.tagged(tag, Self::term)
    }
}
