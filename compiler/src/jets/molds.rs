//! Whether a noun is a `$type` or a `$hoon`. The native compiler does not read just what Hoon's
//! does, so of any other noun they could make different things.
//!
//! In `molds.txt` a rule is a name and its forms, with `|` between. A form is a tuple, and may start
//! with the constants that choose it. A field is `@`, `noun` or a rule, perhaps after `*` for a
//! list, `?` for a unit or `^` for a tree. An unfinished battery has no form, since it holds a gate.

use std::sync::LazyLock;

use fletch_noun::Noun;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Problem, Result, Store};

type Rule = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Noun,
    Atom,
    Rule(Rule),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Field {
    One(Item),
    List(Item),
    Unit(Item),
    Tree(Item),
}

#[derive(Default)]
struct Forms {
    constants: Vec<Noun>,
    any_atom: bool,
    /// What follows each tag.
    tagged: FxHashMap<Noun, Vec<Field>>,
    untagged: Option<Vec<Field>>,
}

static RULES: LazyLock<Vec<(&str, Forms)>> = LazyLock::new(|| {
    let mut texts: Vec<(&str, String)> = Vec::new();
    for line in include_str!("molds.txt").lines() {
        match (line.split_once(' ').expect("a name and forms"), texts.last_mut()) {
            (("", more), Some((_, forms))) => forms.push_str(more),
            ((name, forms), _) => texts.push((name, forms.into())),
        }
    }
    let item = |word: &str| match word {
        "noun" => Item::Noun,
        "@" => Item::Atom,
        _ => Item::Rule(texts.iter().position(|text| text.0 == word).expect("it has a rule")),
    };
    let field = |word: &str| match word.split_at(1) {
        ("*", rest) => Field::List(item(rest)),
        ("?", rest) => Field::Unit(item(rest)),
        ("^", rest) => Field::Tree(item(rest)),
        _ => Field::One(item(word)),
    };
    let constant = |word: &str| word[1..].parse().map_or(Noun::term(&word[1..]), Noun::direct);
    let rule = |text: &str| {
        let mut forms = Forms::default();
        for form in text.split('|').map(|form| Vec::from_iter(form.split_whitespace())) {
            let (tags, words) = form.split_at(form[0].starts_with('%').into());
            let (tags, fields) = (tags.iter().flat_map(|it| it.split(',')), words.iter().copied());
            let (tags, fields) =
                (Vec::from_iter(tags.map(constant)), Vec::from_iter(fields.map(field)));
            match (&*tags, &*fields) {
                (_, []) => forms.constants = tags,
                ([], [Field::One(Item::Atom)]) => forms.any_atom = true,
                ([], _) => forms.untagged = Some(fields),
                _ => forms.tagged.extend(tags.iter().map(|&tag| (tag, fields.clone()))),
            }
        }
        forms
    };
    texts.iter().map(|(name, text)| (*name, rule(text))).collect()
});

/// The cells of one store that have been found to fit.
#[derive(Default)]
pub struct Molds(FxHashSet<(Field, Noun)>);

impl Molds {
    /// Fails unless `noun` fits the rule called `name`.
    pub fn check(&mut self, store: &Store, name: &str, noun: Noun) -> Result<()> {
        let rule = RULES.iter().position(|rule| rule.0 == name).expect("it has a rule");
        let mut waiting = vec![(Field::One(Item::Rule(rule)), noun)];
        while let Some((field, noun)) = waiting.pop() {
            // Only those nouns are remembered that can hold more of their own kind.
            let nests = !matches!(field, Field::Unit(_) | Field::One(Item::Noun | Item::Atom));
            let is_new = !(nests && noun.is_cell()) || self.0.insert((field, noun));
            if is_new && take_apart(store, field, noun, &mut waiting).is_none() {
                self.0.clear();
                return Err(Problem::Malformed.into());
            }
        }
        Ok(())
    }
}

/// Checks one level of `noun`, and leaves its parts `waiting`.
fn take_apart(
    store: &Store,
    field: Field,
    noun: Noun,
    waiting: &mut Vec<(Field, Noun)>,
) -> Option<()> {
    let mut tuple = |fields: &[Field], mut noun: Noun| {
        let (&last, others) = fields.split_last()?;
        for &field in others {
            let (head, tail) = store.cell(noun)?;
            waiting.push((field, head));
            noun = tail;
        }
        waiting.push((last, noun));
        Some(())
    };
    let forms = match field {
        Field::One(Item::Rule(rule)) => &RULES[rule].1,
        Field::One(item) => return (item == Item::Noun || noun.is_atom()).then_some(()),
        _ if noun == Noun::ZERO => return Some(()),
        Field::List(item) => return tuple(&[Field::One(item), field], noun),
        Field::Tree(item) => return tuple(&[Field::One(item), field, field], noun),
        Field::Unit(item) => {
            let (Noun::ZERO, value) = store.cell(noun)? else { return None };
            return tuple(&[Field::One(item)], value);
        }
    };
    match store.cell(noun) {
        None if forms.any_atom || forms.constants.contains(&noun) => Some(()),
        Some((tag, rest)) if let Some(fields) = forms.tagged.get(&tag) => tuple(fields, rest),
        _ => tuple(forms.untagged.as_deref()?, noun),
    }
}
