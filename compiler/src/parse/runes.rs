//! `+norm`: the regular forms, tall and wide.

use fletch_noun::Noun;

use self::Part::*;
use self::Spacing::{Gap, Jump};
use super::Dialect;
use super::scanner::Items;
use super::tree::{Form, Parser};
use crate::desugar::{self, Tiki};

/// One child of a rune.
#[derive(Clone, Copy)]
enum Part {
    Hoon,
    /// A hoon with spots turned on or off.
    Traced(bool),
    /// A hoon without docs.
    Bare,
    /// A hoon, as a list of one.
    Single,
    Hoons,
    /// Hoons, as a `%cltr`.
    Tuple,
    Spec,
    Specs,
    /// `+lore`: a hoon that is read as a skin.
    Pattern,
    /// `+wise`: a name, a structure or both.
    Binding,
    Wing,
    Wings,
    /// `+rick`: wings and their new values.
    Changes,
    /// `+ruck`: structures and their branches.
    Cases,
    Term,
    /// A term that is being bound.
    Face,
    /// `%term`
    Label,
    /// `+lomp`: a term that may have a structure.
    Alias,
    /// `+lynx`
    Names,
    /// The `~` that is the name of a core.
    Unnamed,
    Chapters,
    /// `+wasp` and `+wisp`
    Door,
    /// `+bont`
    Hint,
    /// `+bonk`
    Chum,
    /// `+bonz`, and then a hoon.
    Hooks,
    /// Up to `most` of `mark`, as their count, and then as many `hoons`.
    Marked {
        mark: u8,
        most: usize,
        hoons: usize,
    },
    Versions,
}

/// What sets the children of a tall rune apart.
#[derive(Clone, Copy)]
enum Spacing {
    /// `+gunk`: any gap. Doc comments in it are lost.
    Gap,
    /// `+goop`: a gap that leaves doc comments to the next child.
    Jump,
}

/// A rune's tag, and how its children are written.
type Shape = (Noun, Spacing, &'static [Part]);

/// Looks a rune up among rows that each hold the runes with one kind of children.
macro_rules! shapes {
    ($rune:expr; $($spacing:ident $parts:tt: $($glyphs:literal $tag:literal),+;)+) => {
        match $rune {
            $($($glyphs => Some((const { Noun::term($tag) }, $spacing, const { &$parts })),)+)+
            _ => None,
        }
    };
}

/// `+expression`, less the structures and the tests on a `$tiki`.
fn hoon_shape(rune: &[u8; 2]) -> Option<Shape> {
    shapes! { rune;
        Jump [Hoon]:
            b"|." "brdt", b"|-" "brhp", b"|?" "brwt", b".+" "dtls", b".?" "dtwt", b"^|" "ktbr",
            b"^&" "ktpm", b"^~" "ktsg", b"^?" "ktwt", b";/" "mcfs", b"?!" "wtzp", b"!>" "zpgr",
            b"!=" "zpts";
        Jump [Hoon, Hoon]:
            b"|:" "brcl", b"%." "cndt", b"%-" "cnhp", b":_" "clcb", b":-" "clhp", b".*" "dttr",
            b".=" "dtts", b"^." "ktdt", b"^+" "ktls", b"~|" "sgbr", b"~_" "sgcb", b"~=" "sgts",
            b"~!" "sgzp", b"=<" "tsgl", b"=>" "tsgr", b"=-" "tshp", b"=," "tscm", b"=+" "tsls",
            b"?<" "wtgl", b"?>" "wtgr", b"!," "zpcm", b"!;" "zpmc";
        Jump [Hoon, Hoon, Hoon]: b"%+" "cnls", b":+" "clls", b"?:" "wtcl", b"?." "wtdt";
        Jump [Hoon, Hoon, Hoon, Hoon]: b"%^" "cnkt", b":^" "clkt";
        Jump [Hoons]: b":~" "clsg", b":*" "cltr", b"?|" "wtbr", b"?&" "wtpm";
        Jump [Hoon, Hoons]: b"%:" "cncl", b";:" "mccl", b";~" "mcsg", b"=~" "tssg";
        Jump [Spec]: b"$." "kttr", b"$," "ktcl", b"^*" "kttr", b"^:" "ktcl";
        Jump [Spec, Hoon]:
            b"|~" "brsg", b"|*" "brtr", b"|=" "brts", b"^-" "kthp", b";;" "mcmc", b"=|" "tsbr",
            b"!<" "zpgl";
        Jump [Spec, Hoon, Hoon, Hoon]: b";<" "mcgl";
        Gap [Spec, Tuple]: b".^" "dtkt";
        Gap [Spec, Door]: b"|_" "brcb";
        Jump [Unnamed]: b"|%" "brcn", b"|@" "brpt";
        Jump [Hoon, Chapters]: b"|^" "brkt";
        Jump [Names, Spec]: b"|$" "brbc";
        Gap [Wing, Changes]: b"%_" "cncb", b"%=" "cnts";
        Gap [Wing, Hoon, Changes]: b"%*" "cntr";
        Gap [Wing, Hoon, Single]: b"%~" "cnsg";
        Jump [Pattern, Hoon]: b"^=" "ktts";
        Jump [Label, Hoon]: b"~$" "sgbc";
        Gap [Chum, Hoon, Hooks]: b"~%" "sgcn";
        Jump [Chum, Hoon]: b"~/" "sgfs";
        Jump [Hint, Hoon]: b"~<" "sggl", b"~>" "sggr";
        Jump [Marked { mark: b'=', most: usize::MAX, hoons: 1 }]: b"~+" "sgls";
        Jump [Marked { mark: b'>', most: 3, hoons: 2 }]: b"~&" "sgpm";
        Jump [Marked { mark: b'>', most: 3, hoons: 3 }]: b"~?" "sgwt";
        Jump [Wing, Hoon, Hoon]: b"=." "tsdt";
        Jump [Wing, Hoon, Hoon, Hoon]: b"=?" "tswt";
        Gap [Binding, Wing, Hoon, Hoon]: b"=^" "tskt";
        Jump [Changes, Hoon]: b"=:" "tscl";
        Jump [Binding, Hoon, Hoon]: b"=/" "tsfs", b"=;" "tsmc";
        Gap [Alias, Bare, Hoon]: b"=*" "tstr";
        Jump [Wings, Hoon, Hoon]: b"!@" "zppt";
        Jump [Versions, Hoon]: b"!?" "zpwt";
    }
}

/// The runes of `+structure` that start with `$`.
fn spec_shape(rune: &[u8; 2]) -> Option<Shape> {
    shapes! { rune;
        Jump [Specs]: b"$:" "bccl", b"$%" "bccn", b"$?" "bcwt";
        Jump [Spec, Spec]: b"$<" "bcgl", b"$>" "bcgr", b"$^" "bckt", b"$@" "bcpt", b"$-" "bchp";
        Jump [Hoon, Spec]: b"$~" "bcsg";
        Jump [Spec, Hoon]: b"$|" "bcbr", b"$&" "bcpm";
        Jump [Hoon]: b"$_" "bccb", b"$;" "bcmc";
        Jump [Face, Spec]: b"$=" "bcts";
        Jump [Term, Spec]: b"$+" "bcls";
    }
}

impl Parser<'_> {
    /// `+expression`
    #[inline]
    pub fn rune(&mut self, form: Form) -> Option<Noun> {
        let first = self.byte_if(|byte| b"|$%:.^~;=?!".contains(&byte))?;
        self.hoon_rune([first, self.peek()], form)
    }

    fn hoon_rune(&mut self, rune: [u8; 2], form: Form) -> Option<Noun> {
        if let Some(shape) = hoon_shape(&rune) {
            return self.shaped(shape, form);
        }
        match rune {
            [b'$', b';'] => None,
            [b'$', _] => self.tagged("ktcl", |p| p.shaped(spec_shape(&rune)?, form)),
            [b'!', b':' | b'.'] => self.body(form, |p, form| p.part(Traced(rune[1] == b':'), form)),
            [b'?', glyph] if b"-+^@~=#".contains(&glyph) => {
                self.body(form, |p, form| p.test(glyph, form))
            }
            _ => None,
        }
    }

    /// `+structure`
    #[inline]
    pub fn spec_rune(&mut self, form: Form) -> Option<Noun> {
        match self.byte_if(|byte| b"$%#".contains(&byte))? {
            b'$' => self.shaped(spec_shape(&[b'$', self.peek()])?, form),
            b'%' => self.tagged("make", |p| p.spec_call(form)),
            _ => self.after(b"/", Self::path_spec),
        }
    }

    /// A mold builder, and the list of its arguments.
    fn spec_call(&mut self, form: Form) -> Option<Noun> {
        let glyph = self.peek();
        let parts: &[Part] = match glyph {
            b'-' => &[Hoon, Spec],
            b'+' => &[Hoon, Spec, Spec],
            b'^' => &[Hoon, Spec, Spec, Spec],
            b'.' => &[Spec, Hoon],
            b':' => &[Hoon, Specs],
            _ => return None,
        };
        let mut children = self.body(form, |p, form| p.children(Jump, parts, form))?;
        if glyph == b'.' {
            children.reverse();
        }
        Some(if glyph == b':' { self.store.tuple(&children) } else { self.store.list(&children) })
    }

    fn shaped(&mut self, (tag, spacing, parts): Shape, form: Form) -> Option<Noun> {
        let children = self.body(form, |p, form| p.children(spacing, parts, form))?;
        self.make((tag, self.store.tuple(&children)))
    }

    /// `+toad`: a rune's second glyph, and its `children` in either form that is allowed.
    #[inline]
    fn body<T>(
        &mut self,
        form: Form,
        children: impl Fn(&mut Self, Form) -> Option<T>,
    ) -> Option<T> {
        self.at += 1;
        if form == Form::Wide || self.peek() == b'(' {
            return self.within(b"()", |p| children(p, Form::Wide));
        }
        let mut tried = None;
        [Self::jump, Self::gap].into_iter().find_map(|space| {
            self.attempt(|p| {
                space(p)?;
                (tried.replace(p.at) != Some(p.at)).then(|| children(p, Form::Tall))?
            })
        })
    }

    fn children(&mut self, spacing: Spacing, parts: &[Part], form: Form) -> Option<Items<Noun>> {
        let mut children = Items::new();
        for &part in parts {
            if !children.is_empty() {
                self.space(spacing, form)?;
            }
            children.push(self.part(part, form)?);
        }
        Some(children)
    }

    fn tuple(&mut self, spacing: Spacing, parts: &[Part], form: Form) -> Option<Noun> {
        self.children(spacing, parts, form).map(|children| self.store.tuple(&children))
    }

    /// `+muck` and `+mush`
    fn space(&mut self, spacing: Spacing, form: Form) -> Option<()> {
        match (form, spacing) {
            (Form::Wide, _) => self.ace(),
            (Form::Tall, Gap) => self.gap(),
            (Form::Tall, Jump) => self.jump(),
        }
    }

    /// `+mash` and `+muss`
    fn between_pairs(&mut self, spacing: Spacing, form: Form) -> Option<()> {
        if form == Form::Wide { self.comma() } else { self.space(spacing, form) }
    }

    /// `+butt` of a list of parts, or of pairs of them.
    fn series(&mut self, spacing: Spacing, item: &[Part], form: Form) -> Option<Noun> {
        let list = match *item {
            [part] => self.list(|p| p.space(spacing, form), |p| p.part(part, form)),
            _ => self.list(|p| p.between_pairs(spacing, form), |p| p.tuple(Jump, item, form)),
        };
        list.filter(|_| form == Form::Wide || self.terminator().is_some())
    }

    #[inline]
    fn part(&mut self, part: Part, form: Form) -> Option<Noun> {
        match part {
            Hoon => self.hoon(form),
            Spec => self.spec(form),
            _ => self.special_part(part, form),
        }
    }

    fn special_part(&mut self, part: Part, form: Form) -> Option<Noun> {
        let (store, dialect) = (self.store, self.dialect);
        match part {
            Hoon | Spec => self.part(part, form),
            Traced(debug) => self.speaking(Dialect { debug, ..dialect }, |p| p.hoon(form)),
            Bare => self.speaking(Dialect { docs: false, ..dialect }, |p| p.hoon(form)),
            Single => self.hoon(form).map(|hoon| store.noun([hoon])),
            Hoons => self.series(Jump, &[Hoon], form),
            Tuple => self.tagged("cltr", |p| p.part(Hoons, form)),
            Specs => self.series(Jump, &[Spec], form),
            Pattern => self.hoon(form).and_then(|hoon| self.require(desugar::flay(store, hoon))?),
            Binding => self.binding(),
            Wing => self.wing(),
            Wings => self.wings(),
            Changes => self.series(Gap, &[Wing, Hoon], form),
            Cases => self.series(Jump, &[Spec, Hoon], form),
            Term => self.term(),
            Face => self.face(),
            Label => self.after(b"%", Self::term),
            Alias => {
                let name = self.face()?;
                Some(store.noun((name, self.attempt(|p| p.after(b"=", Self::wide_spec)))))
            }
            Names => self.names(form),
            Unnamed => self.tagged("", |p| p.part(Chapters, form)),
            Chapters => (form == Form::Tall).then(|| self.chapters())?,
            Door => {
                let aliases = self.attempt(|p| p.aliases(form)).unwrap_or(Noun::ZERO);
                Some(store.cons(aliases, self.part(Chapters, form)?))
            }
            Hint => self.hint(form),
            Chum => self.chum(),
            Hooks => {
                let hooks = self.hooks(form)?;
                self.space(Jump, form)?;
                Some(store.cons(hooks, self.hoon(form)?))
            }
            Marked { mark, most, hoons } => {
                let counted = |p: &mut Self, count: usize| {
                    Some(store.noun((count as u64, p.tuple(Jump, &[Hoon; 3][..hoons], form)?)))
                };
                let marked = self.attempt(|p| {
                    let count = p.take(1..=most, |byte| byte == mark)?.len();
                    p.space(Jump, form)?;
                    counted(p, count)
                });
                marked.or_else(|| counted(self, 0))
            }
            Versions => choice!(self, Self::decimal, |p| {
                p.within(b"[]", |p| Some(store.cons(p.decimal()?, p.after(b" ", Self::decimal)?)))
            }),
        }
    }

    fn names(&mut self, form: Form) -> Option<Noun> {
        let tall = |p: &mut Self| {
            let names = (form == Form::Tall).then(|| p.list(Self::gap, Self::face))??;
            p.terminator().map(|()| names)
        };
        choice!(self, |p| p.spaced(b"[]", Self::face), tall, |p| Some(p.store.noun([p.face()?])))
    }

    fn aliases(&mut self, form: Form) -> Option<Noun> {
        let space = |p: &mut Self| p.space(Gap, form);
        self.after(b"+*", space)?;
        let aliases = self.list(space, |p| p.tuple(Gap, &[Face, Bare], form))?;
        space(self).map(|()| aliases)
    }

    fn hint(&mut self, form: Form) -> Option<Noun> {
        let label = self.part(Label, form)?;
        let clue = self.attempt(|p| {
            p.byte(b'.')?;
            choice!(p, Self::wide, |p| p.space(Gap, form).and_then(|()| p.hoon(form)))
        });
        Some(clue.map_or(label, |clue| self.store.cons(label, clue)))
    }

    fn chum(&mut self) -> Option<Noun> {
        let (store, name) = (self.store, self.after(b"%", Self::term)?);
        let version = choice!(
            self,
            |p| {
                let vendor = p.after(b":", Self::term)?;
                p.take(1..=2, |byte| byte == b'.')?;
                Some(store.cons(vendor, p.decimal()?))
            },
            |p| p.after(b".", Self::decimal),
        );
        Some(version.map_or(name, |version| store.cons(name, version)))
    }

    fn hooks(&mut self, form: Form) -> Option<Noun> {
        if self.eat(b'~') {
            return Some(Noun::ZERO);
        }
        let hooks = |p: &mut Self| {
            let hooks =
                p.more(|p| p.between_pairs(Gap, form), |p| p.tuple(Gap, &[Label, Hoon], form));
            p.make(&hooks[..])
        };
        if form == Form::Wide {
            return self.within(b"()", hooks);
        }
        self.after(b"==", Self::gap)?;
        hooks(self).filter(|_| self.terminator().is_some())
    }

    /// The children of `?` and `glyph`, one of which is a `$tiki`, expanded as `+ah` does.
    fn test(&mut self, glyph: u8, form: Form) -> Option<Noun> {
        let store = self.store;
        if let b'=' | b'#' = glyph {
            let pattern = self.part(if glyph == b'=' { Spec } else { Pattern }, form)?;
            self.space(Gap, form)?;
            let test = if glyph == b'=' { Tiki::wtts } else { Tiki::wthx };
            return Some(test(self.tiki(form)?, store, pattern));
        }
        let tiki = self.tiki(form)?;
        self.space(Gap, form)?;
        if glyph == b'-' {
            let cases = self.part(Cases, form)?;
            return self.require(tiki.wthp(store, cases));
        }
        let first = self.hoon(form)?;
        self.space(Gap, form)?;
        let second = self.part(if glyph == b'+' { Cases } else { Hoon }, form)?;
        match glyph {
            b'+' => self.require(tiki.wtls(store, first, second)),
            b'^' => Some(tiki.wtkt(store, first, second)),
            b'@' => Some(tiki.wtpt(store, first, second)),
            _ => Some(tiki.wtsg(store, first, second)),
        }
    }

    /// `+teak`
    fn tiki(&mut self, form: Form) -> Option<Tiki> {
        let value = |p: &mut Self, name, form| {
            let wing = p.attempt(Self::wing).map(|wing| Tiki::Wing(name, wing));
            wing.or_else(|| p.hoon(form).map(|hoon| Tiki::Value(name, hoon)))
        };
        let wide = choice!(
            self,
            |p| p.face().and_then(|name| p.after(b"=", |p| value(p, Some(name), Form::Wide))),
            |p| value(p, None, Form::Wide),
        );
        if wide.is_some() || form == Form::Wide {
            return wide;
        }
        let named = self.attempt(|p| {
            p.after(b"^=", Self::gap)?;
            let name = p.face()?;
            p.gap()?;
            value(p, Some(name), Form::Tall)
        });
        named.or_else(|| self.tall().map(|hoon| Tiki::Value(None, hoon)))
    }
}
