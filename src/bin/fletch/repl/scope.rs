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

/// The subject is the bindings, then the imports, each newest first, and then the prelude.
pub struct Scope {
    tree: Directory,
    /// By name.
    bindings: Vec<(String, Vase)>,
    /// By the text of the line.
    imports: Vec<(String, Vase)>,
    subject: Vase,
}

impl Scope {
    pub fn new(hoon: &Hoon, tree: Directory) -> Result<Scope, Error> {
        Ok(Scope { tree, bindings: Vec::new(), imports: Vec::new(), subject: hoon.prelude()? })
    }

    pub fn subject(&self) -> &Vase {
        &self.subject
    }

    pub fn needs_more(&self, request: &Request) -> bool {
        let (Request::Value(code) | Request::Type(code) | Request::Bind(_, code)) = request else {
            return false;
        };
        self.subject.hoon().is_unfinished(code).unwrap_or(false)
    }

    pub fn value(&self, code: &str) -> Result<Vase, Error> {
        self.subject.slap(&self.parse(code)?)
    }

    pub fn type_of(&self, code: &str) -> Result<Type, Error> {
        self.subject.ty().type_of(&self.parse(code)?)
    }

    pub fn bind(&mut self, name: &str, code: &str) -> Result<(), Error> {
        let named = self.value(code)?.slap(format!("{name}=."))?;
        self.change(replace(&self.bindings, name, Some(named)), self.imports.clone())
    }

    pub fn unbind(&mut self, name: &str) -> Result<(), Error> {
        let bindings = replace(&self.bindings, name, None);
        if bindings.len() == self.bindings.len() {
            return Err(Error::Hoon(format!("error: `{name}` is not bound")));
        }
        self.change(bindings, self.imports.clone())
    }

    /// The files are read afresh, so the same line again takes up any edits.
    pub fn import(&mut self, header: &str) -> Result<(), Error> {
        // The head of a file's subject is its imports.
        let imports = eval::load(self.subject.hoon(), &self.tree, &format!("{header}\n-\n"))?;
        self.change(self.bindings.clone(), replace(&self.imports, header, Some(imports)))
    }

    fn parse(&self, code: &str) -> Result<Syntax, Error> {
        self.subject.hoon().rain(INPUT, code)
    }

    /// Changes all or nothing, since Ctrl-C may come at any point.
    fn change(
        &mut self,
        bindings: Vec<(String, Vase)>,
        imports: Vec<(String, Vase)>,
    ) -> Result<(), Error> {
        let prelude = self.subject.hoon().prelude()?;
        self.subject =
            imports.iter().chain(&bindings).try_fold(prelude, |rest, (_, it)| it.slop(&rest))?;
        (self.bindings, self.imports) = (bindings, imports);
        Ok(())
    }
}

/// `entries` without the one called `key`, and with any `new` one at the end.
fn replace(entries: &[(String, Vase)], key: &str, new: Option<Vase>) -> Vec<(String, Vase)> {
    let others = entries.iter().filter(|entry| entry.0 != key).cloned();
    others.chain(new.map(|vase| (key.into(), vase))).collect()
}
