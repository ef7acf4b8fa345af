//! Reading the tree form. Each expression becomes its noun as it ends; there is no syntax tree.

use fletch_noun::{Heap, Noun};

use crate::forms::{Form, Kind, RAW};
use crate::scope::Scope;
use crate::tokens::{Result, Token, Tokens, atom, problem, problem_at, quoted};

pub const SUBJECT: &str = ":subject";

/// An expression that has started.
#[derive(Clone, Copy)]
struct Open<'a> {
    what: What<'a>,
    /// Where it starts in the text, and where its finished parts start in `Expander::parts`.
    at: usize,
    first: usize,
}

#[derive(Clone, Copy)]
enum What<'a> {
    Cell,
    Form(&'static Form),
    Raw,
    /// Its parts are the value and the body.
    Let(&'a str),
    /// Its parts are the value, then each pattern and its body. The default's pattern is `NONE`.
    Match {
        has_default: bool,
    },
}

struct Expander<'a, 'b> {
    heap: &'a Heap,
    tokens: &'b mut Tokens<'a>,
    scope: Scope<'a>,
    open: Vec<Open<'a>>,
    parts: Vec<Noun>,
    in_raw: bool,
}

pub fn program<'a>(heap: &'a Heap, tokens: &mut Tokens<'a>) -> Result<Noun> {
    let mut scope = Scope::new(heap);
    if tokens.eat(Token::Word(SUBJECT))? {
        scope.declare(tokens)?;
    }
    let (open, parts) = (Vec::new(), Vec::new());
    let noun = Expander { heap, tokens, scope, open, parts, in_raw: false }.expression()?;
    tokens.expect(Token::End, "nothing after the expression")?;
    Ok(noun)
}

impl<'a> Expander<'a, '_> {
    fn expression(&mut self) -> Result<Noun> {
        loop {
            let mut finished = self.begin()?;
            loop {
                let Some(&open) = self.open.last() else {
                    return Ok(finished.expect("nothing is open, so something has ended"));
                };
                if let Some(part) = finished {
                    self.heap.push_scratch(&mut self.parts, part)?;
                }
                finished = self.advance(open)?;
                if finished.is_none() {
                    break;
                }
                self.parts.truncate(open.first);
                self.open.pop();
            }
        }
    }

    /// Reads the start of an expression, and gives its noun if that is all of it.
    fn begin(&mut self) -> Result<Option<Noun>> {
        let token = self.tokens.next()?;
        let mut at = self.tokens.start;
        let what = match token {
            Token::Atom(text) => return atom(self.heap, text).map(Some),
            Token::Mark("[") => What::Cell,
            _ if self.in_raw => return self.tokens.expected("an atom or `[` inside `%nock`"),
            Token::Word(name) if name.starts_with('.') => {
                return Ok(Some(self.heap.cons(Noun::ZERO, self.scope.axis(name)?)?));
            }
            Token::Mark("(") => self.operation()?,
            Token::Word("#match") => What::Match { has_default: false },
            Token::Word("#let") => match self.tokens.next()? {
                Token::Word(name) if name.starts_with('.') => {
                    at = self.tokens.start;
                    What::Let(name)
                }
                _ => return self.tokens.expected("a `.name` after `#let`"),
            },
            _ => return self.tokens.expected("an atom, `.name`, `[`, `(`, `#let` or `#match`"),
        };
        self.heap.push_scratch(&mut self.open, Open { what, at, first: self.parts.len() })?;
        Ok(None)
    }

    fn operation(&mut self) -> Result<What<'a>> {
        let word = match self.tokens.next()? {
            Token::Word(word) if word.starts_with('%') => word,
            _ => return self.tokens.expected("an operation, such as `%inc`"),
        };
        self.in_raw = &word[1..] == RAW;
        match Form::named(&word[1..]).filter(|form| form.is_in_trees()) {
            Some(form) => Ok(What::Form(form)),
            None if self.in_raw => Ok(What::Raw),
            None => problem(format!("there is no operation {}", quoted(word))),
        }
    }

    /// Reads what comes before the next part of `open`, or else its end, and then gives its noun.
    fn advance(&mut self, open: Open<'a>) -> Result<Option<Noun>> {
        let Open { what, at, first } = open;
        match (what, self.parts.len() - first) {
            (What::Cell, count) => match self.closes("]", at)? {
                true if count < 2 => return problem_at(at, "a cell needs at least two items"),
                true => return Ok(Some(self.heap.tuple(&self.parts[first..])?)),
                false => {}
            },
            (What::Form(form), _) if self.closes(")", at)? => {
                return self.form(form, open).map(Some);
            }
            (What::Form(_), _) | (What::Raw | What::Match { .. }, 0) => {}
            (What::Raw, _) => {
                self.tokens.expect(Token::Mark(")"), "`)` after the one noun of `%nock`")?;
                self.in_raw = false;
                return Ok(Some(self.parts[first]));
            }
            (What::Let(_), 0) => self.tokens.expect(Token::Mark("="), "`=`")?,
            (What::Let(name), 1) => {
                self.tokens.expect(Token::Word("in"), "`in` after the value of `#let`")?;
                self.scope.push();
                self.scope.bind(name, at, Noun::direct(2))?;
            }
            (What::Let(name), _) => {
                self.scope.pop(Some(name));
                return self.push(self.parts[first], self.parts[first + 1]).map(Some);
            }
            (What::Match { .. }, count) if count % 2 == 0 => {
                self.tokens.expect(Token::Mark("=>"), "`=>` after a pattern")?;
            }
            (What::Match { has_default }, count) => {
                if count == 1 {
                    self.tokens.expect(Token::Mark("{"), "`{` after the value of `#match`")?;
                    self.scope.push();
                }
                if self.closes("}", at)? {
                    self.scope.pop(None);
                    return self.dispatch(open).map(Some);
                } else if self.tokens.eat(Token::Mark("_"))? {
                    if has_default {
                        return problem("this `#match` already has a `_`");
                    }
                    self.open.last_mut().expect("it is open").what =
                        What::Match { has_default: true };
                    self.tokens.expect(Token::Mark("=>"), "`=>` after `_`")?;
                    self.heap.push_scratch(&mut self.parts, Noun::NONE)?;
                }
            }
        }
        Ok(None)
    }

    /// Takes `mark`, if it comes next to close what was opened at `at`.
    fn closes(&mut self, mark: &str, at: usize) -> Result<bool> {
        match self.tokens.peek()? {
            Token::End => problem_at(at, format!("this is never closed by a `{mark}`")),
            Token::Mark(")" | "]" | "}") if self.tokens.next()? == Token::Mark(mark) => Ok(true),
            Token::Mark(")" | "]" | "}") => self.tokens.expected(&format!("`{mark}`")),
            _ => Ok(false),
        }
    }

    fn form(&mut self, form: &Form, Open { at, first, .. }: Open) -> Result<Noun> {
        let (name, wanted, given) = (form.name, form.kinds.len(), self.parts.len() - first);
        if given != wanted {
            let plural = if wanted == 1 { "" } else { "s" };
            return problem_at(
                at,
                format!("`%{name}` takes {wanted} operand{plural}, not {given}"),
            );
        }
        for (index, kind) in (first..).zip(form.kinds) {
            match kind {
                Kind::Formula => self.parts[index] = self.formula(self.parts[index])?,
                Kind::Axis if self.parts[index].is_cell() => {
                    return problem_at(at, format!("the axis of `%{name}` must be an atom"));
                }
                _ => {}
            }
        }
        Ok(form.build(self.heap, &self.parts[first..])?)
    }

    /// A `#match`: its value is pushed, and compared with each pattern in turn.
    fn dispatch(&self, Open { at, first, .. }: Open) -> Result<Noun> {
        let arms = self.parts[first + 1..].as_chunks::<2>().0.iter();
        let Some(&[_, default]) = arms.clone().find(|arm| arm[0] == Noun::NONE) else {
            return problem_at(at, "a `#match` needs a default, as in `_ => (%crash)`");
        };
        let [zero, one, two, five, six] = [0, 1, 2, 5, 6].map(Noun::direct);
        let mut rest = self.formula(default)?;
        for &[pattern, body] in arms.rev().filter(|arm| arm[0] != Noun::NONE) {
            let test = self.heap.tuple(&[five, self.heap.cons(one, pattern)?, zero, two])?;
            rest = self.heap.tuple(&[six, test, self.formula(body)?, rest])?;
        }
        self.push(self.parts[first], rest)
    }

    fn push(&self, value: Noun, body: Noun) -> Result<Noun> {
        Ok(self.heap.tuple(&[Noun::direct(8), self.formula(value)?, self.formula(body)?])?)
    }

    /// An atom, where a formula belongs, means that constant.
    fn formula(&self, noun: Noun) -> Result<Noun> {
        Ok(if noun.is_cell() { noun } else { self.heap.cons(Noun::direct(1), noun)? })
    }
}
