//! The arms and chapters of a core.

use fletch_noun::Noun;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::Parser;

/// The body of each arm, by name.
type Arms = FxHashMap<Noun, Noun>;

struct Arm {
    name: Noun,
    body: Noun,
    /// The docs that name an arm, which may be another one.
    helps: Vec<Noun>,
}

struct Chapter {
    name: Noun,
    doc: Option<Noun>,
    arms: Arms,
}

impl Parser<'_> {
    /// `+wisp`: the map of chapters, up to and including `--`.
    pub fn chapters(&mut self) -> Option<Noun> {
        if self.eat_all(b"--") {
            return Some(Noun::ZERO);
        }
        let chapters = match self.attempt(|p| p.most(Self::jump, Self::chapter)) {
            Some(named) => named.into_vec(),
            None => vec![Chapter { name: Noun::ZERO, doc: None, arms: self.arms()? }],
        };
        self.gap()?;
        self.exactly(b"--")?;
        Some(self.tomes(chapters))
    }

    fn tomes(&self, chapters: Vec<Chapter>) -> Noun {
        let store = self.store;
        let (mut later_arms, mut later_chapters) = (FxHashSet::default(), FxHashSet::default());
        let tomes = chapters.into_iter().rev().map(|Chapter { name, doc, arms }| {
            let checked = arms.into_iter().map(|(arm, body)| {
                (arm, if later_arms.insert(arm) { body } else { self.duplicate("arm: +", arm) })
            });
            let mut arms: Vec<_> = checked.collect();
            if !later_chapters.insert(name) {
                arms = vec![(Noun::ZERO, self.duplicate("chapter: |", name))];
            }
            (name, store.noun((doc, store.map(&arms))))
        });
        store.map(&tomes.collect::<Vec<_>>())
    }

    /// The expression that fails when it is compiled, in place of a second definition of `name`.
    fn duplicate(&self, kind: &str, name: Noun) -> Noun {
        let message = [b"duplicate ", kind.as_bytes(), &self.bytes(name)].concat();
        self.store.noun(("eror", self.store.tape(&message)))
    }

    /// `+whip`
    fn chapter(&mut self) -> Option<Chapter> {
        let (store, above) = (self.store, self.docs_above());
        self.after(b"+|", Self::gap)?;
        let name = self.after(b"%", Self::term)?;
        let beside = self.doc_beside();
        let doc = match above {
            Noun::ZERO => beside.map(|summary| store.noun((summary, ()))),
            _ => store
                .get(above, store.noun([("chat", name)]))
                .or_else(|| store.get(above, Noun::ZERO)),
        };
        Some(Chapter { name, doc, arms: self.arms()? })
    }

    /// `+whap` and `+glow`
    fn arms(&mut self) -> Option<Arms> {
        let (store, parsed) = (self.store, self.most(Self::jump, Self::arm)?);
        let mut arms = Arms::default();
        for &Arm { name, body, .. } in &parsed {
            arms.entry(name)
                .and_modify(|old| *old = self.duplicate("arm: +", name))
                .or_insert(body);
        }
        for &help in parsed.iter().rev().flat_map(|arm| &arm.helps) {
            let first_link = store.head(help).and_then(|links| store.cell(store.head(links)?));
            if let Some((kind, name)) = first_link
                && [Noun::term("funk"), Noun::term("plan")].contains(&kind)
                && let Some(body) = arms.get_mut(&name)
            {
                *body = store.noun(("note", ("help", help), *body));
            }
        }
        Some(arms)
    }

    /// `+boog`: `++` or `+$`.
    fn arm(&mut self) -> Option<Arm> {
        let (store, above) = (self.store, self.docs_above());
        let is_mold = self.after(b"+", |p| p.byte_if(|byte| b"+$".contains(&byte)))? == b'$';
        self.gap()?;
        let placed = self.placed(|p| if is_mold { p.term() } else { p.name() })?;
        let name = store.unplaced(placed);
        let link = (if is_mold { "plan" } else { "funk" }, name);
        let beside = self.doc_beside().map(|summary| store.noun(([link], summary, ())));
        self.jump()?;
        let mut body = match is_mold {
            true => store.noun(("ktcl", "name", name, self.tall_spec()?)),
            false => self.tall()?,
        };
        let mut helps = Vec::from_iter(beside);
        for help in store.tap(above) {
            match store.head(help) {
                Some(Noun::ZERO) => body = store.noun(("note", ("help", help), body)),
                _ => helps.push(help),
            }
        }
        if placed != name {
            body = store.noun(("sgzp", placed, body));
        }
        Some(Arm { name, body, helps })
    }
}
