//! The four rules that all nesting goes through, and the state that building a tree needs.

use fletch_noun::Noun;
use rustc_hash::FxHashMap;

use super::Dialect;
use super::lines::Position;
use super::scanner::Scanner;
use crate::{Failure, IntoNoun, Limit, Result, Store};

/// How deep expressions may nest. Each step of a tall chain, such as `=/`, is a level.
pub const MAX_DEPTH: usize = 50_000;

/// A rule with no more expressions than this inside it is parsed again rather than remembered.
const CHEAP_STEPS: usize = 8;

pub type Parser<'a> = Scanner<'a, Tree<'a>>;

/// Whether a rune's children are set apart by gaps, or are in parentheses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Tall,
    Wide,
}

/// A rule that can hold itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Rule {
    Hoon(Form),
    Spec(Form),
    TallSail,
    WideSail { multiline: bool },
    Embedding { multiline: bool },
}

/// All that a rule's result depends on.
#[derive(PartialEq, Eq, Hash)]
struct Call {
    rule: Rule,
    at: usize,
    end: usize,
    margin: usize,
    debug: bool,
    docs: bool,
}

pub struct Tree<'a> {
    pub store: &'a Store,
    pub dialect: Dialect,
    /// Whether names are placed.
    pub places: bool,
    /// A failure that no other choice can make up for.
    fatal: Option<Failure>,
    depth: usize,
    steps: usize,
    /// The product of each costly call, and where it stopped.
    results: FxHashMap<Call, (Option<Noun>, usize)>,
    /// No call in `results` starts here or later, so going forwards needs no look-ups.
    unseen: usize,
}

impl<'a> Parser<'a> {
    pub fn start(store: &'a Store, text: &'a [u8], dialect: Dialect) -> Parser<'a> {
        let results = FxHashMap::default();
        let tree = Tree {
            store,
            dialect,
            places: false,
            fatal: None,
            depth: 0,
            steps: 0,
            results,
            unseen: 0,
        };
        Scanner::new(text, tree)
    }

    /// `rule`, with nothing but gaps around it.
    pub fn whole(mut self, rule: impl FnOnce(&mut Self) -> Option<Noun>) -> Result {
        self.optional_gap();
        let hoon = rule(&mut self).inspect(|_| self.optional_gap());
        self.fatal.take().map_or(Ok(()), Err)?;
        self.store.check()?;
        hoon.filter(|_| self.rest().is_empty()).ok_or_else(|| self.syntax_error())
    }

    /// `rule`, on all of another text that starts at `origin`. A failure says how far it came.
    pub fn reparse<T>(
        &mut self,
        text: &[u8],
        origin: Position,
        rule: impl FnOnce(&mut Parser) -> Option<T>,
    ) -> std::result::Result<T, Position> {
        let mut inner = Parser::start(self.store, text, self.dialect);
        (inner.lines.origin, inner.depth, inner.places) = (origin, self.depth, self.places);
        let product = rule(&mut inner).filter(|_| inner.rest().is_empty());
        self.fatal = self.fatal.take().or(inner.fatal.take());
        product.ok_or_else(|| inner.reach())
    }

    /// The value of `result`. Its failure ends the whole parse.
    pub fn require<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|failure| self.fatal.get_or_insert(failure)).ok()
    }

    /// Where Hoon's parser crashes, as on a date before the start of time, it tries nothing else.
    #[cold]
    pub fn crash<T>(&mut self) -> Option<T> {
        self.require(Err(self.lines.position(self.at).into()))
    }

    /// Ends the whole parse, because what is here is past `limit`.
    #[cold]
    pub fn exceed<T>(&mut self, limit: Limit) -> Option<T> {
        let Position { line, column } = self.lines.position(self.at);
        let hair = (line as u64, column as u64);
        let spot = self.store.noun((self.dialect.path, hair, hair));
        self.require(Err(Failure::from(limit).within(spot)))
    }

    /// The noun for `value`, as a rule's product.
    #[inline(always)]
    pub fn make(&self, value: impl IntoNoun) -> Option<Noun> {
        Some(self.store.noun(value))
    }

    /// `+stag`
    #[inline(always)]
    pub fn tagged<T: IntoNoun>(
        &mut self,
        tag: &str,
        rule: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<Noun> {
        let product = rule(self)?;
        self.make((tag, product))
    }

    /// `+most`, as a noun.
    #[inline]
    pub fn list(
        &mut self,
        separator: impl Fn(&mut Self) -> Option<()>,
        item: impl FnMut(&mut Self) -> Option<Noun>,
    ) -> Option<Noun> {
        self.most(separator, item).map(|items| self.store.list(&items))
    }

    /// Items between `brackets`, with a space between each and the next.
    #[inline]
    pub fn spaced(
        &mut self,
        brackets: &[u8; 2],
        item: impl FnMut(&mut Self) -> Option<Noun>,
    ) -> Option<Noun> {
        self.within(brackets, |p| p.list(Self::ace, item))
    }

    /// `+sym`, as a noun.
    #[inline]
    pub fn term(&mut self) -> Option<Noun> {
        self.symbol().map(|name| self.store.cord(name))
    }

    /// A term, or `$` for the empty one.
    #[inline]
    pub fn name(&mut self) -> Option<Noun> {
        if self.eat(b'$') { Some(Noun::ZERO) } else { self.term() }
    }

    /// The name that `rule` gives, for binding or looking up.
    #[inline(always)]
    pub fn placed(&mut self, rule: impl FnOnce(&mut Self) -> Option<Noun>) -> Option<Noun> {
        let start = self.at;
        rule(self).map(|name| self.place(start, name))
    }

    /// `name`, as written at `offset`. `$` is never placed.
    #[inline(always)]
    pub fn place(&self, offset: usize, name: Noun) -> Noun {
        if !self.places || name == Noun::ZERO {
            return name;
        }
        let Position { line, column } = self.lines.position(offset);
        self.store.place(self.dialect.path, (line as u64, column as u64), name)
    }

    /// A term that is being bound.
    #[inline]
    pub fn face(&mut self) -> Option<Noun> {
        self.placed(Self::term)
    }

    /// `rule`, in another dialect.
    pub fn speaking(
        &mut self,
        dialect: Dialect,
        rule: impl FnOnce(&mut Self) -> Option<Noun>,
    ) -> Option<Noun> {
        let outer = std::mem::replace(&mut self.dialect, dialect);
        let product = rule(self);
        self.dialect = outer;
        product
    }

    /// Runs `body`, which is `rule`, one level deeper, unless its result is known.
    #[inline(always)]
    pub fn nested(
        &mut self,
        rule: Rule,
        body: impl FnOnce(&mut Self) -> Option<Noun>,
    ) -> Option<Noun> {
        if self.depth >= MAX_DEPTH {
            self.exceed::<()>(Limit::Nesting);
        }
        self.require(self.store.check());
        if self.fatal.is_some() {
            return None;
        }
        let (start, steps) = (self.at, self.steps);
        if start < self.unseen
            && let Some(&(product, end)) = self.results.get(&self.key(rule, start))
        {
            self.steps += CHEAP_STEPS;
            self.at = end;
            return product;
        }
        self.steps += 1;
        self.depth += 1;
        let product = body(self);
        self.depth -= 1;
        if self.steps - steps > CHEAP_STEPS {
            self.remember(rule, start, product);
        }
        product
    }

    fn key(&self, rule: Rule, at: usize) -> Call {
        let Dialect { debug, docs, .. } = self.dialect;
        Call { rule, at, end: self.text.len(), margin: self.margin, debug, docs }
    }

    fn remember(&mut self, rule: Rule, start: usize, product: Option<Noun>) {
        let (call, end) = (self.key(rule, start), self.at);
        self.results.insert(call, (product, end));
        self.unseen = self.unseen.max(start + 1);
    }

    /// `+wart` and `+wert`: `body`, wrapped in its spot.
    #[inline(always)]
    fn spotted(
        &mut self,
        rule: Rule,
        body: impl FnOnce(&mut Self) -> Option<Noun>,
    ) -> Option<Noun> {
        self.nested(rule, |p| {
            let start = p.dialect.debug.then(|| p.position());
            let product = body(p)?;
            Some(start.map_or(product, |start| p.spot(start, product)))
        })
    }

    fn spot(&self, start: Position, product: Noun) -> Noun {
        let hair = |Position { line, column }| (line as u64, column as u64);
        self.store.noun(("dbug", (self.dialect.path, hair(start), hair(self.position())), product))
    }

    /// `+loaf`
    pub fn hoon(&mut self, form: Form) -> Option<Noun> {
        if form == Form::Tall { self.tall() } else { self.wide() }
    }

    /// `+loan`
    pub fn spec(&mut self, form: Form) -> Option<Noun> {
        if form == Form::Tall { self.tall_spec() } else { self.wide_spec() }
    }

    /// `+tall`
    pub fn tall(&mut self) -> Option<Noun> {
        self.spotted(Rule::Hoon(Form::Tall), |p| {
            p.documented("note", |p| {
                choice!(p, |p| p.rune(Form::Tall), Self::irregular, Self::tall_tuple, |p| {
                    p.sail(Form::Tall)
                })
            })
        })
    }

    /// `+wide`
    pub fn wide(&mut self) -> Option<Noun> {
        self.spotted(Rule::Hoon(Form::Wide), |p| {
            choice!(p, |p| p.rune(Form::Wide), Self::irregular, |p| p.sail(Form::Wide))
        })
    }

    /// `+till`
    pub fn tall_spec(&mut self) -> Option<Noun> {
        self.spotted(Rule::Spec(Form::Tall), |p| {
            p.documented("gist", |p| choice!(p, |p| p.spec_rune(Form::Tall), Self::irregular_spec))
        })
    }

    /// `+wyde`
    pub fn wide_spec(&mut self) -> Option<Noun> {
        self.spotted(Rule::Spec(Form::Wide), |p| {
            choice!(p, |p| p.spec_rune(Form::Wide), Self::irregular_spec)
        })
    }

    /// `+lute`
    fn tall_tuple(&mut self) -> Option<Noun> {
        self.within(b"[]", |p| {
            p.gap()?;
            let hoons = p.list(Self::gap, Self::tall)?;
            p.gap()?;
            p.make(("cltr", hoons))
        })
    }
}
