//! Types in Hoon's syntax, in a line or so whatever their size.

use fletch_noun::Noun;

use crate::Store;
use crate::ty::{NOUN, Type};
use crate::ut::Ut;

/// A type is shown to the greatest depth that fits in this many bytes, and at least to depth 1.
const WIDTH: usize = 160;
const MOST_DEPTH: usize = 12;
/// The most fields, options or arms that are shown of one type.
pub(super) const MOST_ITEMS: usize = 12;
/// The most bytes of one name or constant.
const LONGEST_WORD: usize = 48;
/// The most names, notes and `%hold`s that are looked through in a row.
pub(super) const MOST_WRAPPERS: usize = 256;

const NULL_AURA: Noun = Noun::term("n");
const FLAG_AURA: Noun = Noun::term("f");

/// `ty` as a spec, such as `(list [a=@ud b=?(%x %y)])`. What does not fit is left as `...`, a core
/// that is no gate is shown by its arms, and `$` is the recursive type around it.
pub fn describe(ut: &mut Ut, ty: Noun) -> String {
    describe_within(ut, ty, WIDTH)
}

/// The same, with room for `width` bytes.
pub fn describe_within(ut: &mut Ut, ty: Noun, width: usize) -> String {
    let Some(ty) = unwrap(ut, ty).map(|it| it.ty) else { return "...".into() };
    let mut best = String::new();
    for depth in 1..=MOST_DEPTH {
        let mut printer = Printer { ut, around: Vec::new(), steps: width, cut_short: false };
        let text = printer.print(ty, depth);
        if depth > 1 && (text.len() > width || printer.steps == 0) {
            break;
        }
        best = text;
        if !printer.cut_short {
            break;
        }
    }
    best
}

/// A type with no `%hint`, `%hold` or alias at its top.
pub(super) struct Unwrapped {
    pub ty: Noun,
    pub view: Type,
    /// The outermost name that a `+$` gave it.
    pub name: Option<Noun>,
}

/// Gives nothing for a `%hold` that does not compile, or never ends.
pub(super) fn unwrap(ut: &mut Ut, mut ty: Noun) -> Option<Unwrapped> {
    let (store, mut name) = (ut.store(), None);
    for _ in 0..MOST_WRAPPERS {
        ty = match store.view(ty).ok()? {
            Type::Hold(..) => ut.repo(ty).ok()?,
            Type::Face(tool, inner) if tool.is_cell() => inner,
            Type::Hint(hint, inner) => {
                if let Some([_, tag, made, _]) = store.fields(hint)
                    && tag == Noun::term("made")
                {
                    name = name.or(Some(made));
                }
                inner
            }
            view => return Some(Unwrapped { ty, view, name }),
        }
    }
    None
}

/// The same, without faces either.
pub(super) fn shape(ut: &mut Ut, mut ty: Noun) -> Option<Type> {
    for _ in 0..MOST_WRAPPERS {
        match unwrap(ut, ty)?.view {
            Type::Face(_, inner) => ty = inner,
            view => return Some(view),
        }
    }
    None
}

/// The name of a face, an arm or an aura.
pub(super) fn word(store: &Store, name: Noun) -> String {
    let Some(words) = store.words(name) else { return "...".into() };
    match words.bytes() {
        [] => "$".into(),
        long if long.len() > LONGEST_WORD => {
            format!("{}...", String::from_utf8_lossy(&long[..LONGEST_WORD]))
        }
        bytes => String::from_utf8_lossy(bytes).into_owned(),
    }
}

/// The `[name hoon]` of each arm of the core with `coil`.
pub(crate) fn arms(store: &Store, coil: Noun) -> impl Iterator<Item = (Noun, Noun)> {
    let chapters =
        store.fields(coil).map_or(Noun::ZERO, |[_garb, _context, _battery, chapters]| chapters);
    store.arms_among(chapters)
}

/// The first few of `total` items, and how many more there are.
pub(super) fn abridged(mut items: Vec<String>, total: usize, separator: &str) -> String {
    items.sort();
    items.truncate(MOST_ITEMS);
    let more = total - items.len();
    items.dedup();
    items.extend((more > 0).then(|| format!("...{more} more")));
    items.join(separator)
}

struct Printer<'u, 'a> {
    ut: &'u mut Ut<'a>,
    /// The types that are being printed.
    around: Vec<Noun>,
    /// How many more types may be looked at.
    steps: usize,
    /// Whether a greater depth would show more.
    cut_short: bool,
}

impl Printer<'_, '_> {
    fn print(&mut self, ty: Noun, depth: usize) -> String {
        let store = self.ut.store();
        self.steps = self.steps.saturating_sub(1);
        let Some(Unwrapped { ty, view, name }) = unwrap(self.ut, ty).filter(|_| self.steps > 0)
        else {
            return "...".into();
        };
        match (view, name) {
            (Type::Bare(NOUN), _) => "*".into(),
            (Type::Bare(_), _) => "!!".into(),
            (Type::Atom(aura, constant), _) => atom(store, aura, store.tail(constant)),
            (_, Some(name)) => word(store, name),
            (Type::Face(name, inner), _) => {
                format!("{}={}", word(store, name), self.print(inner, depth))
            }
            _ if self.around.contains(&ty) => "$".into(),
            (Type::Fork(options), _) if is_flag(store, options) => "?".into(),
            _ if depth == 0 => {
                self.cut_short = true;
                "...".into()
            }
            _ => {
                self.around.push(ty);
                let text = match view {
                    Type::Core(payload, coil) => self.core(ty, payload, coil, depth - 1),
                    Type::Fork(options) => self.union(ty, options, depth - 1),
                    _ => self.tuple(ty, depth - 1),
                };
                self.around.pop();
                text
            }
        }
    }

    fn tuple(&mut self, mut rest: Noun, depth: usize) -> String {
        let mut fields = Vec::new();
        while let Some(Unwrapped { ty, view: Type::Cell(head, tail), name: None }) =
            unwrap(self.ut, rest)
            && (fields.is_empty() || !self.around.contains(&ty))
        {
            if fields.len() == MOST_ITEMS {
                return format!("[{} ...]", fields.join(" "));
            }
            fields.push(self.print(head, depth));
            rest = tail;
            // A named tuple has its name on each of its tails too. Any other name is in a `%hold`.
            while let Ok(Type::Hint(_, inner)) = self.ut.store().view(rest) {
                rest = inner;
            }
        }
        fields.push(self.print(rest, depth));
        if fields == ["*", "*"] { "^".into() } else { format!("[{}]", fields.join(" ")) }
    }

    fn union(&mut self, ty: Noun, options: Noun, depth: usize) -> String {
        let options: Vec<Noun> = self.ut.store().tap(options).collect();
        if let Some((builder, arguments)) = self.container(ty, &options) {
            let arguments: Vec<_> = arguments.iter().map(|&ty| self.print(ty, depth)).collect();
            return format!("({builder} {})", arguments.join(" "));
        }
        let shown =
            options.iter().take(MOST_ITEMS).map(|&option| self.print(option, depth)).collect();
        format!("?({})", abridged(shown, options.len(), " "))
    }

    /// The standard mold builder, and its arguments, that would make `ty`, the union of `options`.
    fn container(&mut self, ty: Noun, options: &[Noun]) -> Option<(&'static str, Vec<Noun>)> {
        let full = match *options {
            [null, full] | [full, null] if self.is_null(null) => full,
            _ => return None,
        };
        let (head, tail) = self.cell(full)?;
        if self.is_null(head) {
            return Some(("unit", vec![self.faced("u", tail)?]));
        }
        if let Some(item) = self.faced("i", head) {
            let rest = self.faced("t", tail)?;
            return self.is_same(ty, rest).then(|| ("list", vec![item]));
        }
        let (item, (left, right)) = (self.faced("n", head)?, self.cell(tail)?);
        let (left, right) = (self.faced("l", left)?, self.faced("r", right)?);
        if !(self.is_same(ty, left) && self.is_same(ty, right)) {
            return None;
        }
        let pair = self.cell(item).and_then(|(p, q)| self.faced("p", p).zip(self.faced("q", q)));
        Some(pair.map_or(("set", vec![item]), |(key, value)| ("map", vec![key, value])))
    }

    fn core(&mut self, ty: Noun, payload: Noun, coil: Noun, depth: usize) -> String {
        let store = self.ut.store();
        let arms: Vec<_> = arms(store, coil).collect();
        let [_name, wetness, variance] =
            store.head(coil).and_then(|garb| store.fields(garb)).unwrap_or_default();
        let (is_wet, variance) = (wetness == Noun::term("wet"), word(store, variance));
        let (&[(Noun::ZERO, _)], Some((sample, _))) = (&arms[..], self.cell(payload)) else {
            let names = arms.iter().map(|arm| word(store, arm.0)).collect();
            let metal = if variance == "gold" { String::new() } else { variance + " " };
            return format!("<{metal}core: {}>", abridged(names, arms.len(), " "));
        };
        let sample = self.print(sample, depth);
        if is_wet {
            return format!("|*({sample} ...)");
        }
        let product = self.ut.play(ty, store.noun(("limb", "")));
        let product = product.map_or_else(|_| "...".into(), |product| self.print(product, depth));
        let gate = format!("$-({sample} {product})");
        match &*variance {
            "lead" => format!("^?({gate})"),
            "zinc" => format!("^&({gate})"),
            _ => gate,
        }
    }

    fn cell(&mut self, ty: Noun) -> Option<(Noun, Noun)> {
        let Type::Cell(head, tail) = unwrap(self.ut, ty)?.view else { return None };
        Some((head, tail))
    }

    /// What is under the face of `ty`, if that is `name`.
    fn faced(&mut self, name: &str, ty: Noun) -> Option<Noun> {
        let Type::Face(face, inner) = unwrap(self.ut, ty)?.view else { return None };
        (face == Noun::term(name)).then_some(inner)
    }

    fn is_null(&mut self, ty: Noun) -> bool {
        let null = Type::Atom(NULL_AURA, self.ut.store().noun(Some(0)));
        unwrap(self.ut, ty).is_some_and(|it| it.view == null)
    }

    fn is_same(&mut self, a: Noun, b: Noun) -> bool {
        self.ut.nest(a, b).unwrap_or(false) && self.ut.nest(b, a).unwrap_or(false)
    }
}

fn is_flag(store: &Store, options: Noun) -> bool {
    options == store.set(&[true, false].map(|truth| store.noun(("atom", FLAG_AURA, Some(truth)))))
}

fn atom(store: &Store, aura: Noun, constant: Option<Noun>) -> String {
    let aura_name = if aura == Noun::ZERO { String::new() } else { word(store, aura) };
    let Some(constant) = constant else { return format!("@{aura_name}") };
    match (&*aura_name, constant.as_direct()) {
        ("n", Some(0)) => "~".into(),
        ("f", Some(0)) => "%.y".into(),
        ("f", Some(1)) => "%.n".into(),
        ("t" | "ta", Some(0)) => "%''".into(),
        ("tas", _) => format!("%{}", word(store, constant)),
        ("t" | "ta", _) => format!("%'{}'", word(store, constant)),
        ("" | "u" | "ud", Some(number)) => format!("%{}", grouped(&number.to_string(), 3)),
        ("ux", Some(number)) => format!("%0x{}", grouped(&format!("{number:x}"), 4)),
        _ => format!("_`@{aura_name}`%{}", store.print(constant, LONGEST_WORD)),
    }
}

fn grouped(digits: &str, size: usize) -> String {
    let groups = digits.as_bytes().rchunks(size).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(".")
}
