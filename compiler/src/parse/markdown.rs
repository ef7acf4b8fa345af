//! `+cram`: the blocks of sail's markdown, which are told apart by their indentation.

use std::mem::{replace, take};

use fletch_noun::Noun;

use super::lines::Position;
use super::sail::text_node;
use super::scanner::Furthest;
use super::tree::{Form, Parser};

/// `$mite`: what holds blocks.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Container {
    Document,
    Bullets,
    Numbers,
    Item,
    Poem,
    Quote,
    Heading,
}

/// `$trig-style`: how a line starts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    EndOfText,
    /// `==`, or too little indentation.
    EndOfMarkdown,
    Rule,
    Fence,
    Sail,
    Open(Container),
    Text,
}

/// The state of `+main`.
struct Markdown<'p, 'a> {
    parser: &'p mut Parser<'a>,
    error: Option<Position>,
    /// The column of the first line, or 0 before it is read.
    outer: usize,
    /// The column of the current container's content.
    inner: usize,
    above: Vec<(Container, Vec<Noun>)>,
    container: Container,
    nodes: Vec<Noun>,
    /// Where the current paragraph starts, and its lines so far.
    paragraph: Option<(Position, Vec<&'a [u8]>)>,
}

impl Parser<'_> {
    /// `+cram`: a list of nodes.
    pub fn markdown(&mut self) -> Option<Noun> {
        let (start, furthest) = (self.at, self.furthest);
        let mut markdown = Markdown {
            parser: self,
            error: None,
            outer: 0,
            inner: 0,
            above: Vec::new(),
            container: Container::Document,
            nodes: Vec::new(),
            paragraph: None,
        };
        while markdown.error.is_none() && markdown.step().is_some() {}
        let nodes = markdown.error.map_or_else(|| Ok(markdown.finish()), Err);
        // Only where the markdown itself stops counts, and not how far its parts looked.
        self.furthest = furthest;
        if let Err(error) = nodes {
            self.at = start;
            self.reached(Position { column: error.column + self.margin, ..error });
        }
        nodes.ok().filter(|_| self.at > start)
    }

    /// `+look:parse`: the column and style of a line that is not blank.
    fn line_style(&mut self) -> Option<(usize, Style)> {
        let start = self.at;
        self.count(b' ');
        let (column, rest) = (self.position().column, self.rest());
        self.at = start;
        let style = match rest {
            [b'\n', ..] => return None,
            [] => Style::EndOfText,
            [b'=', b'=', ..] => Style::EndOfMarkdown,
            [b'-', b'-', b'-', ..] => Style::Rule,
            [b'`', b'`', b'`', ..] => Style::Fence,
            [b';', ..] => Style::Sail,
            [b'#', ..] if rest.iter().find(|&&byte| byte != b'#') == Some(&b' ') => {
                Style::Open(Container::Heading)
            }
            [b'-', b' ', ..] => Style::Open(Container::Bullets),
            [b'+', b' ', ..] => Style::Open(Container::Numbers),
            [b'>', b' ', ..] => Style::Open(Container::Quote),
            _ => Style::Text,
        };
        Some((column, style))
    }

    /// `+hrul`
    fn horizontal_rule(&mut self) -> Option<Noun> {
        self.count(b'-');
        self.newline()?;
        self.make([(("hr", ()), ())])
    }

    /// `+fens`
    fn code_fence(&mut self, column: usize) -> Option<Noun> {
        let indent = |p: &mut Self| p.take(column - 1..=column - 1, |byte| byte == b' ');
        let fence = |p: &mut Self| p.after(b"```", Self::newline);
        fence(self)?;
        let lines = self.star(|p| {
            choice!(p, |p| indent(p).filter(|_| !p.sees(fence)).and_then(|_| p.line()), |p| {
                p.count(b' ');
                p.newline().map(|()| &[][..])
            })
        });
        indent(self)?;
        fence(self)?;
        let code: Vec<u8> =
            lines.iter().flat_map(|line| line.iter().chain(b"\n")).copied().collect();
        self.make([(("pre", ()), [text_node(self.store, &code)])])
    }

    /// `+expr`
    fn sail_block(&mut self) -> Option<Noun> {
        let top = self.sail(Form::Tall)?;
        self.sees(Self::gap).then(|| self.joined(&[top]))
    }
}

impl<'a> Markdown<'_, 'a> {
    /// `+look`
    fn look(&mut self) -> Option<(usize, Style)> {
        let (column, style) = self.parser.line_style()?;
        let is_outdented = column < self.outer && style != Style::EndOfText;
        Some((column, if is_outdented { Style::EndOfMarkdown } else { style }))
    }

    fn fail_at(&mut self, column: usize) {
        self.error = Some(Position { column, ..self.parser.position() });
    }

    /// One turn of `+line`. It gives `None` at the end.
    fn step(&mut self) -> Option<()> {
        let Some((column, style)) = self.look() else {
            return self.read_line().1.then(|| self.close_paragraph());
        };
        if let Style::EndOfText | Style::EndOfMarkdown = style {
            let skipped = column - self.parser.position().column;
            self.parser.lines.skew(self.parser.at, skipped);
            return None;
        }
        if self.outer == 0 {
            (self.outer, self.inner) = (column, column);
        }
        let holds_blocks =
            matches!(self.container, Container::Document | Container::Item | Container::Quote);
        let is_first_line = match &self.paragraph {
            Some((_, lines)) if !holds_blocks || (style == Style::Text && column <= self.inner) => {
                lines.is_empty()
            }
            _ => return self.open_block(column, style),
        };
        let continues = match self.container {
            _ if is_first_line => true,
            Container::Bullets | Container::Numbers => return self.parser.crash(),
            Container::Heading => false,
            Container::Poem => column >= self.inner,
            _ => column == self.inner,
        };
        if !continues {
            self.fail_at(column);
            return None;
        }
        let (line, goes_on) = self.read_line();
        self.paragraph.as_mut()?.1.push(line);
        goes_on.then_some(())
    }

    fn open_block(&mut self, column: usize, mut style: Style) -> Option<()> {
        self.close_paragraph();
        self.back(column);
        match column - self.inner {
            0 => {}
            8 => style = Style::Open(Container::Poem),
            _ => {
                self.fail_at(column);
                return None;
            }
        }
        self.inner = column;
        let is_list = matches!(self.container, Container::Bullets | Container::Numbers);
        if is_list && style != Style::Open(self.container) {
            self.close_container();
        }
        match style {
            Style::Rule => self.leaf(Parser::horizontal_rule),
            Style::Fence => self.leaf(|p| p.code_fence(column)),
            Style::Sail => self.leaf(Parser::sail_block),
            Style::Open(container) => self.open(container),
            _ => {}
        }
        self.paragraph = Some((self.parser.position(), Vec::new()));
        Some(())
    }

    /// `+parse-block`
    fn leaf(&mut self, rule: impl FnOnce(&mut Parser<'a>) -> Option<Noun>) {
        self.parser.furthest = Furthest::default();
        self.parser.count(b' ');
        match rule(self.parser) {
            Some(nodes) => self.nodes.extend(self.parser.store.items(nodes)),
            None => {
                let Position { line, column } = self.parser.reach();
                let column = column.saturating_sub(self.parser.margin).max(1);
                self.error = Some(Position { line, column });
            }
        }
    }

    /// `+open-item`
    fn open(&mut self, container: Container) {
        if container != self.container
            || !matches!(container, Container::Bullets | Container::Numbers)
        {
            self.push(container);
        }
        match container {
            Container::Bullets | Container::Numbers => self.push(Container::Item),
            Container::Quote => {}
            _ => return,
        }
        self.inner += 2;
        self.parser.count(b' ');
        self.parser.at += 2;
    }

    fn push(&mut self, container: Container) {
        self.above.push((replace(&mut self.container, container), take(&mut self.nodes)));
    }

    /// `+back`: closes containers until the content starts at `column`.
    fn back(&mut self, column: usize) {
        while column < self.inner {
            let indent = match self.container {
                Container::Heading | Container::Bullets | Container::Numbers => 0,
                Container::Document | Container::Item | Container::Quote => 2,
                Container::Poem => 8,
            };
            if indent > self.inner - column {
                self.inner = column;
                return self.fail_at(column);
            }
            self.close_container();
            self.inner -= indent;
        }
    }

    /// `+close-item`
    fn close_container(&mut self) {
        let Some((container, nodes)) = self.above.pop() else { return };
        let children = replace(&mut self.nodes, nodes);
        let tag = match replace(&mut self.container, container) {
            Container::Document | Container::Heading => return self.nodes.extend(children),
            Container::Bullets => "ul",
            Container::Numbers => "ol",
            Container::Item => "li",
            Container::Poem => "div",
            Container::Quote => "blockquote",
        };
        self.nodes.push(self.parser.store.noun(((tag, ()), &children[..])));
    }

    /// `+read-line`: a line without its indentation, and whether the markdown goes on after it.
    fn read_line(&mut self) -> (&'a [u8], bool) {
        let indent = self.inner.saturating_sub(self.parser.position().column);
        let is_indented = self.parser.take(indent..=indent, |byte| byte == b' ').is_some();
        let mut line = self.parser.take_while(|byte| is_indented && byte != b'\n');
        let end = self.parser.at;
        if self.parser.newline().is_none() {
            self.error = Some(self.parser.position());
            return (&[], false);
        }
        while let [rest @ .., b' '] = line {
            line = rest;
        }
        let goes_on = !matches!(self.look(), Some((_, Style::EndOfMarkdown)));
        if !goes_on {
            self.parser.at = end;
        }
        (line, goes_on)
    }

    /// `+close-par`
    fn close_paragraph(&mut self) {
        let Some((origin, lines)) = self.paragraph.take() else { return };
        let store = self.parser.store;
        if self.container == Container::Poem {
            let verse = |line: &[u8]| (("p", ()), [text_node(store, &[line, b"\n"].concat())]);
            self.nodes.extend(lines.into_iter().map(|line| store.noun(verse(line))));
            self.inner -= 8;
            return self.close_container();
        }
        let indent = vec![b' '; self.inner - 1];
        let text: Vec<u8> =
            lines.iter().flat_map(|&line| [&indent, line, b"\n"].concat()).collect();
        let is_heading = self.container == Container::Heading;
        match self.parser.reparse(
            &text,
            origin,
            |p| if is_heading { p.title() } else { p.paragraph() },
        ) {
            Ok(nodes) => self.nodes.extend(store.items(nodes)),
            Err(error) => return self.error = Some(error),
        }
        if is_heading {
            self.close_container();
        }
    }

    /// The list of all the nodes. Hoon drops a last paragraph that it cannot read.
    fn finish(&mut self) -> Noun {
        self.close_paragraph();
        while !self.above.is_empty() {
            self.close_container();
        }
        self.parser.store.list(&self.nodes)
    }
}
