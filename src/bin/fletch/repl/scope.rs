//! What an entry asks for, and the subject that entries build up.

use fletch::{Directory, Error, Hoon, Syntax, Type, Vase};

use crate::eval::{self, INPUT};

pub enum Request<'a> {
    Nothing,
    Help,
    Quit,
    Unknown(&'a str),
    Value(&'a str),
    Type(&'a str),
    Bind(&'a str, &'a str),
    Unbind(&'a str),
    Import(&'a str),
}

impl Request<'_> {
    /// None of the other forms is the start of any Hoon.
    pub fn read(entry: &str) -> Request<'_> {
        // A block of text is measured from its opening quotes, so their indent has to stay.
        let is_block = ["'''", "\"\"\""].iter().any(|it| entry.trim_start().starts_with(it));
        let entry = if is_block { entry.trim_end() } else { entry.trim() };
        let (word, rest) = entry.split_once([' ', '\n']).unwrap_or((entry, ""));
        match (word, word.strip_prefix('=').filter(|name| is_name(name)), rest.trim_start()) {
            _ if entry.is_empty() || word.starts_with("::") && !entry.contains('\n') => {
                Request::Nothing
            }
            (":help", _, "") => Request::Help,
            (":quit", _, "") => Request::Quit,
            _ if word.strip_prefix(':').is_some_and(|it| it.starts_with(char::is_alphabetic)) => {
                Request::Unknown(entry)
            }
            ("?", _, code) if !code.is_empty() => Request::Type(code),
            (_, Some(name), "") => Request::Unbind(name),
            (_, Some(name), code) => Request::Bind(name, code),
            _ if eval::has_imports(entry) => Request::Import(entry),
            _ => Request::Value(entry),
        }
    }
}

pub fn is_in_name(letter: char) -> bool {
    matches!(letter, 'a'..='z' | '0'..='9' | '-')
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_lowercase()) && word.chars().all(is_in_name)
}

/// What a binding or an import adds to the subject.
struct Layer {
    /// A binding's name, or the text of an import's line.
    key: String,
    added: Vase,
    /// That, in front of all the older layers.
    subject: Vase,
}

/// The subject is the bindings, then the imports, each newest first, and then the prelude.
pub struct Scope {
    tree: Directory,
    prelude: Vase,
    /// The imports and then the bindings, each oldest first.
    layers: Vec<Layer>,
}

impl Scope {
    pub fn new(hoon: &Hoon, tree: Directory) -> Result<Scope, Error> {
        Ok(Scope { tree, prelude: hoon.prelude()?, layers: Vec::new() })
    }

    pub fn subject(&self) -> &Vase {
        self.subject_under(self.layers.len())
    }

    fn subject_under(&self, layer: usize) -> &Vase {
        self.layers[..layer].last().map_or(&self.prelude, |layer| &layer.subject)
    }

    pub fn needs_more(&self, request: &Request) -> bool {
        let (Request::Value(code) | Request::Type(code) | Request::Bind(_, code)) = request else {
            return false;
        };
        self.prelude.hoon().is_unfinished(code).unwrap_or(false)
    }

    pub fn value(&self, code: &str) -> Result<Vase, Error> {
        self.subject().slap(&self.parse(code)?)
    }

    pub fn type_of(&self, code: &str) -> Result<Type, Error> {
        self.subject().ty().type_of(&self.parse(code)?)
    }

    pub fn bind(&mut self, name: &str, code: &str) -> Result<(), Error> {
        let named = self.value(code)?.slap(format!("{name}=."))?;
        self.change(name, Some((self.layers.len(), named)))
    }

    pub fn unbind(&mut self, name: &str) -> Result<(), Error> {
        if self.layers.iter().all(|layer| layer.key != name) {
            return Err(Error::Hoon(format!("error: `{name}` is not bound")));
        }
        self.change(name, None)
    }

    /// The files are read afresh, so the same line again takes up any edits.
    pub fn import(&mut self, header: &str) -> Result<(), Error> {
        // The head of a file's subject is its imports.
        let imports = eval::load(self.prelude.hoon(), &self.tree, &format!("{header}\n-\n"))?;
        let first_binding = self.layers.partition_point(|layer| !is_name(&layer.key));
        self.change(header, Some((first_binding, imports)))
    }

    fn parse(&self, code: &str) -> Result<Syntax, Error> {
        self.prelude.hoon().rain(INPUT, code)
    }

    /// Takes out the layer called `key`, and puts any `new` one at its index. The older layers stay as
    /// they are. It changes all or nothing, since Ctrl-C may come at any point.
    fn change(&mut self, key: &str, new: Option<(usize, Vase)>) -> Result<(), Error> {
        let at = new.as_ref().map_or(self.layers.len(), |(at, _)| *at);
        let kept = self.layers[..at].iter().position(|layer| layer.key == key).unwrap_or(at);
        let [older, newer] = [&self.layers[kept..at], &self.layers[at..]].map(|layers| {
            layers.iter().filter(|layer| layer.key != key).map(|layer| (&*layer.key, &layer.added))
        });
        let mut rebuilt = Vec::<Layer>::new();
        for (key, added) in older.chain(new.iter().map(|(_, added)| (key, added))).chain(newer) {
            let under = rebuilt.last().map_or(self.subject_under(kept), |layer| &layer.subject);
            rebuilt.push(Layer {
                key: key.into(),
                added: added.clone(),
                subject: added.slop(under)?,
            });
        }
        self.layers.splice(kept.., rebuilt);
        Ok(())
    }
}
