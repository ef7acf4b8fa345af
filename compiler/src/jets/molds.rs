//! Whether a noun is a `$type` or a `$hoon`. The native compiler does not read just what Hoon's
//! does, so of any other noun they could make different things.
//!
//! In `molds.txt` a rule is a name and its forms, with `|` between. A form is a tuple, and may start
//! with the constants that choose it. A field is `@`, `noun` or a rule, perhaps after `*` for a
//! list, `?` for a unit or `^` for a tree. An unfinished battery has no form, since it holds a gate.

use std::sync::LazyLock;

use fletch_noun::Noun;
use fletch_noun::layout::CELL_BYTES;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::store::place;
use crate::{Problem, Result, Store};

type Rule = u8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    Noun,
    Atom,
    Rule(Rule),
}

#[derive(Clone, Copy)]
enum Field {
    One(Item),
    List(Item),
    Unit(Item),
    Tree(Item),
}

impl Field {
    /// A byte for it, unless it cannot hold more of its own kind and so is not worth remembering.
    #[inline(always)]
    fn code(self) -> Option<u8> {
        let (item, kind) = match self {
            Field::Unit(_) | Field::One(Item::Noun | Item::Atom) => return None,
            Field::One(item) => (item, 1),
            Field::List(item) => (item, 2),
            Field::Tree(item) => (item, 3),
        };
        let number = match item {
            Item::Noun => 0,
            Item::Atom => 1,
            Item::Rule(rule) => 2 + rule,
        };
        Some(number << 2 | kind)
    }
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
    assert!(texts.len() <= 62, "a field's code is a byte");
    let item = |word: &str| match word {
        "noun" => Item::Noun,
        "@" => Item::Atom,
        _ => {
            Item::Rule(texts.iter().position(|text| text.0 == word).expect("it has a rule") as Rule)
        }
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
pub struct Molds {
    /// By a cell's place, the code of the first field that it fitted, or 0. Few fit a second.
    first: Vec<u8>,
    others: FxHashSet<(u8, Noun)>,
}

impl Molds {
    /// Fails unless `noun` fits the rule called `name`.
    pub fn check(&mut self, store: &Store, name: &str, noun: Noun) -> Result<()> {
        let rule = RULES.iter().position(|rule| rule.0 == name).expect("it has a rule");
        self.first.resize((store.interned_bytes() / CELL_BYTES) as usize + 1, 0);
        let mut waiting = vec![(Field::One(Item::Rule(rule as Rule)), noun)];
        while let Some((field, noun)) = waiting.pop() {
            if self.is_new(field, noun) && take_apart(store, field, noun, &mut waiting).is_none() {
                *self = Molds::default();
                return Err(Problem::Malformed.into());
            }
        }
        Ok(())
    }

    /// Whether `noun` has yet to be checked as `field`. From now on it counts as checked.
    #[inline(always)]
    fn is_new(&mut self, field: Field, noun: Noun) -> bool {
        let Some(code) = field.code().filter(|_| noun.is_cell()) else { return true };
        match &mut self.first[place(noun)] {
            first @ 0 => std::mem::replace(first, code) == 0,
            first => *first != code && self.others.insert((code, noun)),
        }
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
        Field::One(Item::Rule(rule)) => &RULES[usize::from(rule)].1,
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
