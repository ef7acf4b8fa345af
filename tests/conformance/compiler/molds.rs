//! A rough model of types, which lets generated programs compile more often than not.

use fastrand::Rng;

/// So few that they often shadow one another.
pub const NAMES: [&str; 7] = ["a", "b", "c", "p", "q", "v", "i"];
const TAGS: [&str; 5] = ["foo", "bar", "baz", "x", "quite-a-long-tag"];
const ATOMS: [(&str, &str); 11] = [
    ("", "7"),
    ("", "0"),
    ("ud", "2"),
    ("ud", "18.446.744.073.709.551.616"),
    ("ux", "0xff"),
    ("t", "'text'"),
    ("tas", "%term"),
    ("tD", "'c'"),
    ("ta", "~.knot"),
    ("uxE", "0x1"),
    ("da", "~2020.1.1"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Mold {
    Any,
    Flag,
    Atom(&'static str),
    Tag(&'static str),
    Named(&'static str, Box<Mold>),
    Pair(Box<Mold>, Box<Mold>),
    /// The rune of a union, and its options.
    Union(&'static str, Vec<Mold>),
    List(Box<Mold>),
    Unit(Box<Mold>),
    Gate(Box<Mold>, Box<Mold>),
}

pub fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

impl Mold {
    pub fn random(rng: &mut Rng, depth: u32) -> Mold {
        let inner = |rng: &mut Rng| Box::new(Mold::random(rng, depth.saturating_sub(1)));
        let tags = |rng: &mut Rng| {
            let count = rng.usize(2..5);
            rng.choose_multiple(TAGS.map(Mold::Tag), count).into_iter()
        };
        let pair = |rng: &mut Rng| Mold::Pair(inner(rng), inner(rng));
        match rng.u8(..if depth == 0 { 6 } else { 19 }) {
            0 => Mold::Any,
            1 => Mold::Flag,
            2..=4 => Mold::Atom(pick(rng, &ATOMS).0),
            5 => Mold::Union("$?", tags(rng).collect()),
            6..=8 => pair(rng),
            9 | 10 => Mold::Named(pick(rng, &NAMES), inner(rng)),
            11 | 12 => {
                Mold::Union("$%", tags(rng).map(|tag| Mold::Pair(tag.into(), inner(rng))).collect())
            }
            13 => Mold::Union(
                pick(rng, &["$@", "$?"]),
                vec![Mold::Atom(pick(rng, &ATOMS).0), pair(rng)],
            ),
            14 => {
                let deep = Mold::Pair(pair(rng).into(), inner(rng));
                Mold::Union("$^", vec![deep, Mold::Pair(Mold::Atom("").into(), inner(rng))])
            }
            15 | 16 => Mold::List(inner(rng)),
            17 => Mold::Unit(inner(rng)),
            _ => Mold::Gate(inner(rng), inner(rng)),
        }
    }

    /// One of the ways to write it, in wide form.
    pub fn spec(&self, rng: &mut Rng) -> String {
        let spec = match self {
            Mold::Any => "*".into(),
            Mold::Flag => "?".into(),
            Mold::Atom(aura) => format!("@{aura}"),
            Mold::Tag(tag) => return format!("%{tag}"),
            Mold::Named(name, inner) => format!("{name}={}", inner.spec(rng)),
            Mold::Pair(head, tail) => format!("[{} {}]", head.spec(rng), tail.spec(rng)),
            Mold::Union(rune, options) => {
                let options: Vec<_> = options.iter().map(|option| option.spec(rng)).collect();
                format!("{rune}({})", options.join(" "))
            }
            Mold::List(item) => format!("(list {})", item.spec(rng)),
            Mold::Unit(item) => format!("(unit {})", item.spec(rng)),
            Mold::Gate(sample, product) => {
                format!("$-({} {})", sample.spec(rng), product.spec(rng))
            }
        };
        match rng.u8(..60) {
            0 | 1 => format!("$~({} {spec})", self.literal(rng)),
            2 => format!("$+(label {spec})"),
            3 => format!("_*{spec}"),
            4 => format!("$|({spec} |=(* &))"),
            5 => format!("$&({spec} |=(it={spec} it))"),
            6 => format!("$;(|=(* *{spec}))"),
            7 => format!("${}({} {spec})", pick(rng, &['<', '>']), self.head_pattern(rng)),
            _ => spec,
        }
    }

    /// A value of it, in wide form.
    pub fn literal(&self, rng: &mut Rng) -> String {
        match self {
            Mold::Any => Mold::random(rng, 1).literal(rng),
            Mold::Flag => pick(rng, &["&", "|", "=(1 2)", "*?"]).into(),
            Mold::Atom(aura) => {
                let literals: Vec<_> = ATOMS.iter().filter(|it| it.0 == *aura).collect();
                pick(rng, &literals).1.into()
            }
            Mold::Tag(tag) => format!("%{tag}"),
            Mold::Named(name, inner) => format!("{name}={}", inner.literal(rng)),
            Mold::Pair(head, tail) => format!("[{} {}]", head.literal(rng), tail.literal(rng)),
            Mold::Union(_, options) => pick(rng, options).literal(rng),
            Mold::List(_) | Mold::Unit(_) if rng.u8(..4) == 0 => "~".into(),
            Mold::List(item) => format!("~[{} {}]", item.literal(rng), item.literal(rng)),
            Mold::Unit(item) => format!("[~ {}]", item.literal(rng)),
            Mold::Gate(sample, product) => {
                format!("|=({} {})", sample.spec(rng), product.literal(rng))
            }
        }
    }

    /// A spec, or with `is_skin` a skin, that some of its values fit.
    pub fn pattern(&self, rng: &mut Rng, is_skin: bool) -> String {
        let mut within =
            |mold: &Mold| if rng.bool() { mold.pattern(rng, is_skin) } else { "*".into() };
        match self {
            Mold::Any => Mold::random(rng, 1).pattern(rng, is_skin),
            Mold::Flag => pick(rng, &["%&", "%|", "?"]).into(),
            Mold::Atom(aura) => {
                pick(rng, &["%0", "%foo", "~", "@", "?", &format!("@{aura}")]).into()
            }
            Mold::Tag(tag) => format!("%{tag}"),
            Mold::Named(name, inner) => format!("{name}={}", within(inner)),
            Mold::Pair(head, tail) if matches!(**head, Mold::Tag(_)) => {
                let tail = within(tail);
                format!("[{} {tail}]", head.spec(rng))
            }
            Mold::Pair(head, tail) => format!("[{} {}]", within(head), within(tail)),
            Mold::Union(_, options) => {
                let [one, other] = [(); 2].map(|()| pick(rng, options).pattern(rng, is_skin));
                if is_skin || rng.u8(..4) > 0 { one } else { format!("?({one} {other})") }
            }
            Mold::List(item) | Mold::Unit(item) => {
                let item = within(item);
                pick(
                    rng,
                    &[
                        "~",
                        "^",
                        "@",
                        "[* ~]",
                        "[* ^]",
                        &format!("[{item} *]"),
                        &format!("[~ {item}]"),
                    ],
                )
                .into()
            }
            Mold::Gate(..) => pick(rng, &["^", "[* @ *]", "@"]).into(),
        }
    }

    fn head_pattern(&self, rng: &mut Rng) -> String {
        match self {
            Mold::Union(_, options) => pick(rng, options).head_pattern(rng),
            Mold::Pair(head, _) => head.pattern(rng, false),
            _ => "@".into(),
        }
    }

    /// `wing`, which has this mold, and the wings of its parts.
    pub fn wings(&self, wing: String, found: &mut Vec<(String, Mold)>) {
        match self {
            Mold::Named(name, inner) => inner.wings(format!("{name}.{wing}"), found),
            Mold::Pair(head, tail) => {
                head.wings(format!("-.{wing}"), found);
                tail.wings(format!("+.{wing}"), found);
            }
            _ => {}
        }
        found.push((wing, self.clone()));
    }
}
