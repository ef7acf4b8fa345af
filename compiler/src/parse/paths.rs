//! Paths: `/a/b`, those relative to the file's own, and the typed `#/a/1`.

use fletch_noun::Noun;

use super::literal::{Coin, Dime};
use super::tree::Parser;

/// `$tyke`: the segments of a path, with `None` for each `=`.
type Template = Vec<Option<Noun>>;

/// `+poon`: `template`, with each `=` replaced by the segment at the same place in `defaults`.
fn fill(template: &[Option<Noun>], defaults: &[Noun]) -> Option<Vec<Noun>> {
    let defaults = defaults.iter().copied().map(Some).chain(std::iter::repeat(None));
    template.iter().zip(defaults).map(|(segment, default)| segment.or(default)).collect()
}

impl Parser<'_> {
    /// `+rood`
    pub fn path(&mut self) -> Option<Noun> {
        let template = self.template()?;
        let ending = self.attempt(|p| p.after(b"%", Self::ending));
        let own = self.own_path();
        let mut path = fill(&template, &own)?;
        let Some((dropped, ending)) = ending else { return self.make(&path[..]) };
        path.extend(own.iter().skip(template.len()));
        self.with_ending(path, dropped, &ending)
    }

    /// What follows the first `%` of `%/a` or `%%/a`.
    pub fn relative_path(&mut self) -> Option<Noun> {
        let (dropped, ending) = self.ending()?;
        self.with_ending(self.own_path(), dropped, &ending)
    }

    /// What follows the first `%` of `%` or `%%`.
    pub fn ancestor_path(&mut self) -> Option<Noun> {
        let dropped = self.count(b'%');
        self.with_ending(self.own_path(), dropped, &[])
    }

    /// `+poof` of the file's path.
    fn own_path(&self) -> Vec<Noun> {
        let store = self.store;
        store.items(self.dialect.path).map(|knot| store.noun(("sand", "ta", knot))).collect()
    }

    /// `path`, with `ending` in place of the last `dropped` segments.
    fn with_ending(
        &self,
        path: Vec<Noun>,
        dropped: usize,
        ending: &[Option<Noun>],
    ) -> Option<Noun> {
        let (kept, dropped) = path.split_at(path.len().saturating_sub(dropped));
        Some(self.store.prepend(kept, self.store.list(&fill(ending, dropped)?)))
    }

    /// `+porc`
    fn ending(&mut self) -> Option<(usize, Template)> {
        Some((self.count(b'%'), self.template()?))
    }

    /// `/` and `+gash`
    fn template(&mut self) -> Option<Template> {
        self.byte(b'/')?;
        Some(self.more(|p| p.byte(b'/'), Self::segments).concat())
    }

    /// `+limp`
    fn segments(&mut self) -> Option<Template> {
        let mut template = Template::new();
        for _ in 0..self.count(b'/') {
            template.push(self.make(("sand", "tas", ())));
        }
        let before = self.count(b'=');
        template.resize(template.len() + before, None);
        match self.attempt(Self::segment) {
            None if before == 0 => return None,
            None => {}
            segment => {
                template.push(segment);
                template.resize(template.len() + self.count(b'='), None);
            }
        }
        Some(template)
    }

    /// `+hasp`
    fn segment(&mut self) -> Option<Noun> {
        match self.peek() {
            b'[' | b'(' => self.computed_segment(),
            b'$' | b'a'..=b'z' => self.tagged("sand", |p| p.tagged("tas", Self::name)),
            b'\'' => self.tagged("sand", Self::cord_dime),
            _ => {
                let coin = self.coin()?;
                let text = self.spell(&coin).or_else(|| self.crash())?;
                self.make(("sand", "ta", self.store.cord(&text)))
            }
        }
    }

    fn computed_segment(&mut self) -> Option<Noun> {
        if self.peek() == b'[' { self.within(b"[]", Self::wide) } else { self.call() }
    }

    /// `#` and `+reed`
    pub fn typed_path(&mut self) -> Option<Noun> {
        self.exactly(b"#/")?;
        let segments = self.more(|p| p.byte(b'/'), Self::typed_segment);
        self.make(&segments[..])
    }

    /// `+stem`
    fn typed_segment(&mut self) -> Option<Noun> {
        let store = self.store;
        let dime = match self.peek() {
            b'[' | b'(' => return self.computed_segment(),
            b'$' => return self.name().map(|name| store.noun(("rock", "tas", name))),
            b'a'..=b'z' => {
                let name = ("rock", "tas", self.term()?);
                let value = self.attempt(|p| p.after(b"+", Self::computed_segment));
                return value.map_or_else(|| self.make(name), |v| self.make(("clhp", name, v)));
            }
            b'\'' => self.cord_dime()?,
            b'.' => self.after(b".", Self::dot_dime)?,
            b'~' => {
                self.at += 1;
                Some(self.attempt(Self::sig_dime).unwrap_or(Dime::NULL))
                    .filter(|d| d.aura != "c")?
            }
            _ => self.coin().and_then(Coin::into_dime)?,
        };
        self.make(("clhp", ("rock", "tas", dime.aura), "sand", dime))
    }

    /// The structure that follows `#/`.
    pub fn path_spec(&mut self) -> Option<Noun> {
        let slash = |p: &mut Self| if p.ahead(1) == b'*' { None } else { p.byte(b'/') };
        let mut specs = self.most(slash, Self::segment_spec)?;
        let end = if self.eat_all(b"/*") { "noun" } else { "null" };
        specs.push(self.store.noun(("base", end)));
        self.make(("bccl", &specs[..]))
    }

    fn segment_spec(&mut self) -> Option<Noun> {
        const FLAG: Noun = Noun::term("f");
        const NULL: Noun = Noun::term("n");
        let store = self.store;
        let base = |aura| match aura {
            FLAG => store.noun(("base", "flag")),
            NULL => store.noun(("base", "null")),
            _ => store.noun(("base", "atom", aura)),
        };
        let (aura, spec) = match self.peek() {
            b'@' => self.aura().map(|aura| (aura, store.noun(("base", "atom", aura))))?,
            b'?' => self.byte(b'?').map(|()| (FLAG, base(FLAG)))?,
            b'~' => self.byte(b'~').map(|()| (NULL, base(NULL)))?,
            _ => {
                let name = self.term()?;
                let Some(aura) = self.attempt(|p| p.after(b"=", Self::aura)) else {
                    return self.make(("leaf", "tas", name));
                };
                (aura, store.noun(("bcts", name, base(aura))))
            }
        };
        self.make(("bccl", ("leaf", "tas", aura), spec, ()))
    }
}
