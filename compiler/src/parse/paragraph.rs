//! The inline forms of sail's markdown.

use std::ops::Range;

use fletch_noun::Noun;

use super::sail::{Flow, text_node};
use super::scanner::{is_plain, is_printable, is_wordlike};
use super::tree::Parser;

/// The last search for each closing mark, so that a run of openers does not repeat it.
type Searches = Vec<(u8, Range<usize>)>;

fn is_white(byte: u8) -> bool {
    byte == b' ' || byte == b'\n'
}

impl Parser<'_> {
    /// `+para`: a list of at most one node.
    pub fn paragraph(&mut self) -> Option<Noun> {
        self.take_while(is_white);
        match self.words(Flow::default()).finish(self.store) {
            Noun::ZERO => Some(Noun::ZERO),
            nodes => self.make([(("p", ()), nodes)]),
        }
    }

    /// `+head`: a list of one heading.
    pub fn title(&mut self) -> Option<Noun> {
        self.count(b' ');
        let level = self.take(1..=6, |byte| byte == b'#')?.len() as u8;
        self.take_some(is_white)?;
        let (store, nodes) = (self.store, self.words(Flow::default()).finish(self.store));
        self.make([((store.cord(&[b'h', b'0' + level]), [("id", self.anchor(nodes))]), nodes)])
    }

    /// `+contents-to-id`
    fn anchor(&self, nodes: Noun) -> Noun {
        let (store, mut id, mut lists) = (self.store, Vec::new(), vec![nodes]);
        while let Some(list) = lists.pop() {
            let Some((node, rest)) = store.cell(list) else { continue };
            lists.push(rest);
            let Some((head, children)) = store.cell(node) else { continue };
            match store.fields(head) {
                Some([Noun::ZERO, attribute, _]) => {
                    let text = store.items(attribute).skip(1).filter_map(Noun::as_direct);
                    id.extend(text.map(|byte| (byte as u8).to_ascii_lowercase()));
                }
                _ if head.is_cell() => lists.push(children),
                _ => {}
            }
        }
        id.iter_mut().filter(|byte| !byte.is_ascii_alphanumeric()).for_each(|byte| *byte = b'-');
        store.tape(&id)
    }

    /// `+werk` and `+down`: `flow`, and as much more as is printable.
    fn words(&mut self, mut flow: Flow) -> Flow {
        let searches = &mut Searches::new();
        self.repeat(|p| {
            choice!(p, |p| p.markup(&mut flow, searches), |p| p.inline_code(&mut flow), |p| {
                if p.take_some(is_white).is_some() {
                    flow.write(b" ");
                } else if let Some(node) = p.attempt(|p| p.embedding(false)) {
                    flow.push(p.store, node);
                } else {
                    flow.write(&[p.byte_if(is_printable)?]);
                }
                Some(())
            })
        });
        flow
    }

    /// The choices of `+word` that their first byte tells apart.
    fn markup(&mut self, flow: &mut Flow, searches: &mut Searches) -> Option<()> {
        let (store, start) = (self.store, self.at);
        match self.byte_if(is_printable)? {
            b'a'..=b'z' | b'A'..=b'Z' => {
                self.take_while(is_wordlike);
                flow.write(self.since(start));
            }
            b'\\' if self.eat(b'\n') => flow.push(store, (("br", ()), ())),
            b'\\' => flow.write(&[self.byte_if(|byte| is_printable(byte) && byte != b' ')?]),
            mark @ (b'*' | b'_') => {
                let span = self.span(mark, searches)?;
                let nodes = self.words_in(span, Flow::default()).finish(store);
                flow.push(store, ((if mark == b'*' { "b" } else { "i" }, ()), nodes));
            }
            b'"' => {
                let (span, mut quoted) = (self.span(b'"', searches)?, Flow::default());
                quoted.write("\u{201c}".as_bytes());
                quoted = self.words_in(span, quoted);
                quoted.write("\u{201d}".as_bytes());
                flow.extend(store, store.items(quoted.finish(store)));
            }
            b'`' => {
                let code = self.star(|p| match p.eat_all(b"\\`") {
                    true => Some(b'`'),
                    false => p.byte_if(|byte| is_printable(byte) && byte != b'`'),
                });
                self.byte(b'`')?;
                self.code(flow, &code);
            }
            b'+' => {
                self.byte_if(|byte| b"+$*".contains(&byte))?;
                self.byte_if(|byte| byte.is_ascii_lowercase())?;
                self.take_while(|byte| is_plain(byte) || byte == b':');
                self.code(flow, self.since(start));
            }
            b'[' => {
                let (label, url) = self.label_and_url(searches)?;
                let nodes = self.words_in(label, Flow::default()).finish(store);
                flow.push(store, (("a", [("href", url)]), nodes));
            }
            b'!' => {
                let (label, url) = self.after(b"[", |p| p.label_and_url(searches))?;
                let alt = (!label.is_empty()).then(|| ("alt", store.tape(&self.text[label])));
                let alt = alt.map_or(Noun::ZERO, |alt| store.noun([alt]));
                flow.push(store, (("img", ("src", url), alt), ()));
            }
            _ => return None,
        }
        Some(())
    }

    /// What follows the `[` of `[label](url)`.
    fn label_and_url(&mut self, searches: &mut Searches) -> Option<(Range<usize>, Noun)> {
        let label = self.span(b']', searches)?;
        self.take_while(is_white);
        let url = self.after(b"(", |p| p.span(b')', searches))?;
        Some((label, self.store.tape(&self.text[url])))
    }

    /// `+cash`: the text up to the next `mark` that is not escaped. The mark is passed too.
    fn span(&mut self, mark: u8, searches: &mut Searches) -> Option<Range<usize>> {
        let start = self.at;
        match searches.iter().find(|(of, span)| *of == mark && span.contains(&start)) {
            Some((_, span)) => self.at = span.end,
            None => {
                let is_inside = |byte| byte != mark && (is_printable(byte) || byte == b'\n');
                while self.eat_all(&[b'\\', mark]) || self.byte_if(is_inside).is_some() {}
                searches.retain(|(of, _)| *of != mark);
                searches.push((mark, start..self.at));
            }
        }
        self.byte(mark).map(|()| start..self.at - 1)
    }

    /// `+cool`: `flow`, and the words of `span`, read as if the text ended with it.
    fn words_in(&mut self, span: Range<usize>, flow: Flow) -> Flow {
        let outer = (self.text, self.at);
        (self.text, self.at) = (&outer.0[..span.end], span.start);
        let flow = self.words(flow);
        (self.text, self.at) = outer;
        flow
    }

    /// `#hoon` or a constant, between white space.
    fn inline_code(&mut self, flow: &mut Flow) -> Option<()> {
        let is_spaced = self.take_some(is_white).is_some();
        if !is_spaced && self.position().column != 1 {
            return None;
        }
        let is_hoon = self.eat(b'#');
        let start = self.at;
        match self.peek() {
            _ if is_hoon => drop(self.wide()?),
            b'0' if is_wordlike(self.ahead(1)) => drop(self.coin()?),
            b'-' | b'.' | b'~' => drop(self.coin()?),
            b'%' => self.after(b"%", |p| {
                choice!(p, |p| p.glyph_dime().map(drop), |p| p.coin().map(drop))
            })?,
            _ => return None,
        }
        is_white(self.peek()).then(|| {
            flow.write(if is_spaced { b" " } else { b"" });
            self.code(flow, self.since(start));
        })
    }

    fn code(&self, flow: &mut Flow, code: &[u8]) {
        flow.push(self.store, (("code", ()), [text_node(self.store, code)]));
    }
}
