//! `+sail`: XML templates.

use fletch_noun::Noun;

use super::quoted::TAPE_FENCE;
use super::scanner::{is_printable, is_wordlike};
use super::tree::{Form, Parser, Rule};
use crate::{IntoNoun, Store};

/// `;/`: the node for some text.
pub fn text_node(store: &Store, text: &[u8]) -> Noun {
    store.noun((("", [("", store.tape(text))]), ()))
}

/// Nodes, and the text after them that is not yet a node.
#[derive(Default)]
pub struct Flow {
    nodes: Vec<Noun>,
    text: Option<Vec<u8>>,
}

impl Flow {
    pub fn write(&mut self, text: &[u8]) {
        self.text.get_or_insert_default().extend(text);
    }

    pub fn extend(&mut self, store: &Store, nodes: impl IntoIterator<Item = Noun>) {
        self.nodes.extend(self.text.take().map(|text| text_node(store, &text)));
        self.nodes.extend(nodes);
    }

    pub fn push(&mut self, store: &Store, node: impl IntoNoun) {
        self.extend(store, [store.noun(node)]);
    }

    /// The list of the nodes.
    pub fn finish(mut self, store: &Store) -> Noun {
        self.extend(store, []);
        store.list(&self.nodes)
    }

    /// The same, for a line of its own.
    fn finish_line(mut self, store: &Store) -> Noun {
        let text = self.text.get_or_insert_default();
        while text.pop_if(|byte| *byte == b' ').is_some() {}
        text.push(b'\n');
        self.finish(store)
    }
}

/// A tag's name and its attributes.
struct Head(Noun, Vec<Noun>);

impl IntoNoun for Head {
    fn into_noun(self, store: &Store) -> Noun {
        store.noun((self.0, &self.1[..]))
    }
}

/// The wide rules take `multiline`, which is set inside a `"""` block. Hoon has its opposite, `lin`.
impl Parser<'_> {
    /// `+apex`: `%xray` and one node, or `%mcts` and a list of them.
    pub fn sail(&mut self, form: Form) -> Option<Noun> {
        self.byte(b';')?;
        if form == Form::Tall { self.tall_top() } else { self.wide_top(false) }
    }

    /// `+join-tops`: the list of all the nodes in `tops`.
    pub fn joined(&self, tops: &[Noun]) -> Noun {
        let (store, mut nodes) = (self.store, Vec::new());
        for (tag, content) in tops.iter().filter_map(|&top| store.cell(top)) {
            match tag == Noun::term("xray") {
                true => nodes.push(content),
                false => nodes.extend(store.items(content)),
            }
        }
        store.list(&nodes)
    }

    fn tall_top(&mut self) -> Option<Noun> {
        let store = self.store;
        let line = |p: &mut Self| {
            p.take_some(|byte| byte == b' ')?;
            Some(p.innards(Form::Tall, false).finish_line(store))
        };
        let markdown = |p: &mut Self| {
            p.after(b">", Self::gap)?;
            Some((("div", ()), p.markdown()?))
        };
        let computed = |p: &mut Self| {
            let mode = p.node_mode()?;
            p.gap()?;
            Some([(mode, p.tall()?)])
        };
        self.nested(Rule::TallSail, |p| {
            choice!(
                p,
                |p| p.tagged("mcts", line),
                |p| p.tagged("xray", Self::raw_element),
                |p| p.tagged("xray", Self::tall_element),
                |p| p.tagged("mcts", |p| p.quote(Form::Tall, false)),
                |p| p.tagged("mcts", |p| p.after(b"=", Self::tall_tail)),
                |p| p.tagged("xray", markdown),
                |p| p.tagged("mcts", computed),
                |p| p.make(("mcts", [text_node(store, b"\n")])),
            )
        })
    }

    /// A script or a style sheet, whose lines have no escapes.
    fn raw_element(&mut self) -> Option<(Head, Noun)> {
        let name = ["script", "style"].into_iter().find(|name| self.eat_all(name.as_bytes()))?;
        let head = Head(self.store.noun(name), self.wide_attributes());
        self.gap()?;
        let lines = self.list(Self::gap, |p| {
            p.byte(b';')?;
            Some(text_node(p.store, if p.eat(b' ') { p.take_while(is_printable) } else { b"\n" }))
        })?;
        self.terminator().map(|()| (head, lines))
    }

    fn tall_element(&mut self) -> Option<(Head, Noun)> {
        let mut head = self.tag_head()?;
        head.1.extend(self.star(|p| {
            p.gap()?;
            p.after(b"=", |p| p.attribute(Self::gap))
        }));
        Some((head, self.tall_tail()?))
    }

    fn tall_tail(&mut self) -> Option<Noun> {
        let store = self.store;
        choice!(
            self,
            |p| p.byte(b';').map(|()| Noun::ZERO),
            |p| p.after(b":", |p| p.wrapped(false)),
            |p| p.after(b": ", |p| Some(p.innards(Form::Tall, false).finish(store))),
            |p| {
                p.gap()?;
                let tops = p.most(Self::gap, |p| {
                    choice!(p, |p| p.sail(Form::Tall), |p| p.tagged("mcts", Self::markdown))
                })?;
                p.terminator().map(|()| p.joined(&tops))
            },
        )
    }

    fn wide_top(&mut self, multiline: bool) -> Option<Noun> {
        self.nested(Rule::WideSail { multiline }, |p| match p.peek() {
            b'"' => p.tagged("mcts", |p| p.quote(Form::Wide, multiline)),
            b'(' => p.tagged("mcts", |p| {
                let tops = p.within(b"()", |p| Some(p.more(Self::ace, |p| p.inner(multiline))))?;
                Some(p.joined(&tops))
            }),
            _ => {
                let head = p.tag_head()?;
                let children = choice!(p, |p| p.after(b":", |p| p.wrapped(multiline)), |p| {
                    p.eat(b';');
                    Some(Noun::ZERO)
                })?;
                p.make(("xray", head, children))
            }
        })
    }

    /// `+wide-inner-top`
    fn inner(&mut self, multiline: bool) -> Option<Noun> {
        match self.node_mode() {
            Some(mode) => self.tagged("xray", |p| p.tagged(mode, Self::wide)),
            None => self.wide_top(multiline),
        }
    }

    /// `+wrapped-elems`
    fn wrapped(&mut self, multiline: bool) -> Option<Noun> {
        if self.peek() == b'\'' {
            let cord = self.cord()?;
            return self.make([text_node(self.store, &self.bytes(cord))]);
        }
        self.wide_top(multiline).map(|top| self.joined(&[top]))
    }

    /// `+tuna-mode`
    fn node_mode(&mut self) -> Option<&'static str> {
        let modes = [(b'-', "tape"), (b'+', "manx"), (b'*', "marl"), (b'%', "call")];
        modes.into_iter().find(|&(glyph, _)| self.eat(glyph)).map(|(_, mode)| mode)
    }

    /// `+wide-quote`
    fn quote(&mut self, form: Form, multiline: bool) -> Option<Noun> {
        let flow = match self.rest().starts_with(TAPE_FENCE) {
            true => self.fenced(|p| p.innards(form, true)),
            false => self.within(b"\"\"", |p| Some(p.innards(form, multiline))),
        }?;
        Some(if form == Form::Tall {
            flow.finish_line(self.store)
        } else {
            flow.finish(self.store)
        })
    }

    /// `+quote-innards`
    fn innards(&mut self, form: Form, multiline: bool) -> Flow {
        let mut flow = Flow::default();
        self.repeat(|p| {
            if let Some(node) = p.attempt(|p| p.embedding(multiline)) {
                flow.push(p.store, node);
                return Some(());
            }
            let byte = match p.peek() {
                b'\\' => p.escape(b"-+*%;{\\\""),
                b'{' => None,
                b'"' if form == Form::Wide => None,
                b'\n' if multiline => return p.inner_newline().map(|text| flow.write(&text)),
                _ => p.byte_if(is_printable),
            };
            byte.map(|byte| flow.write(&[byte]))
        });
        flow
    }

    /// `+inline-embed`
    pub fn embedding(&mut self, multiline: bool) -> Option<Noun> {
        if !self.eat(b';') {
            let mode = self.node_mode().unwrap_or("tape");
            return self.tagged(mode, Self::interpolation);
        }
        self.nested(Rule::Embedding { multiline }, |p| {
            p.within(b"{}", |p| {
                let (head, tops) =
                    (p.tag_head()?, p.star(|p| p.after(b" ", |p| p.inner(multiline))));
                p.make((head, p.joined(&tops)))
            })
        })
    }

    fn tag_head(&mut self) -> Option<Head> {
        let (store, name) = (self.store, self.xml_name()?);
        let id = self.attempt(|p| p.after(b"#", Self::symbol)).map(|id| ("id", store.tape(id)));
        let classes = self.attempt(|p| p.plus(|p| p.after(b".", Self::symbol)));
        let classes = classes.map(|classes| ("class", store.tape(&classes.join(&b' '))));
        let link = self.attempt(|p| {
            let name = if p.eat(b'/') { "href" } else { p.byte(b'@').map(|()| "src")? };
            Some((name, store.list(&p.tape()?)))
        });
        let short = [id, classes, link].into_iter().flatten().map(|pair| store.noun(pair));
        Some(Head(name, short.chain(self.wide_attributes()).collect()))
    }

    fn wide_attributes(&mut self) -> Vec<Noun> {
        let attributes = |p: &mut Self| Some(p.more(Self::comma, |p| p.attribute(Self::ace)));
        self.attempt(|p| p.within(b"()", attributes)).unwrap_or_default().into_vec()
    }

    /// A name and its `+hopefully-quote`.
    fn attribute(&mut self, space: fn(&mut Self) -> Option<()>) -> Option<Noun> {
        let name = self.xml_name()?;
        space(self)?;
        let value = self.wide()?;
        match self.store.cell(value) {
            Some((tag, woofs)) if tag == Noun::term("knit") => self.make((name, woofs)),
            _ => self.make((name, [Some(value)])),
        }
    }

    /// `+a-mane`
    fn xml_name(&mut self) -> Option<Noun> {
        let part = |p: &mut Self| {
            p.peek().is_ascii_alphabetic().then(|| p.store.cord(p.take_while(is_wordlike)))
        };
        let first = part(self)?;
        let second = self.attempt(|p| p.after(b"_", part));
        Some(second.map_or(first, |second| self.store.cons(first, second)))
    }
}
