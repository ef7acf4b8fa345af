//! Tanks as text, laid out as Hoon's `+wash` does.

use fletch_noun::{Heap, Noun};

/// How a tank is rendered. It may be a graph, so only so much of one is read.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The length of line past which a group is broken.
    pub width: usize,
    /// The most bytes and nodes to read.
    pub most_text: usize,
    /// The most levels to read. Each takes a few frames of the native stack.
    pub most_depth: usize,
}

const USUAL: Layout = Layout { width: 80, most_text: 1 << 20, most_depth: 200 };

const ELLIPSIS: &[u8] = b"...";

/// The lines of `tank`, joined by line breaks, unless it is not a tank.
pub fn render_tank(heap: &Heap, tank: Noun) -> Option<String> {
    render_tank_as(heap, tank, USUAL)
}

/// The same, with another layout.
pub fn render_tank_as(heap: &Heap, tank: Noun, layout: Layout) -> Option<String> {
    let tank = Reader { heap, fuel: layout.most_text }.tank(tank, layout.most_depth)?;
    let mut lines = Vec::new();
    tank.wash(0, layout.width, &mut lines);
    Some(String::from_utf8_lossy(&lines.join(&b'\n')).into_owned())
}

pub(crate) fn render_cord(heap: &Heap, cord: Noun) -> Option<String> {
    render_tank(heap, Some(cord).filter(|cord| cord.is_atom())?)
}

pub(crate) fn render_path(heap: &Heap, path: Noun) -> Option<String> {
    let mut reader = Reader { heap, fuel: USUAL.most_text };
    let knots = reader.list(path, Reader::cord)?;
    Some(format!("/{}", String::from_utf8_lossy(&knots.join(&b'/'))))
}

type Text = Vec<u8>;

enum Tank {
    Leaf(Text),
    Group(Box<Group>),
}

struct Group {
    /// What a `%palm` starts with, even when it is tall. A `%rose` has none.
    cap: Option<Text>,
    open: Text,
    separator: Text,
    close: Text,
    items: Vec<Tank>,
}

struct Reader<'heap> {
    heap: &'heap Heap,
    fuel: usize,
}

impl Reader<'_> {
    fn tank(&mut self, tank: Noun, depth: usize) -> Option<Tank> {
        const LEAF: Noun = Noun::term("leaf");
        const PALM: Noun = Noun::term("palm");
        const ROSE: Noun = Noun::term("rose");
        let Some((tag, body)) = self.heap.cell(tank) else {
            return self.cord(tank).map(Tank::Leaf);
        };
        let (style, items) = match tag {
            LEAF => return self.tape(body).map(Tank::Leaf),
            PALM | ROSE if depth == 0 => return Some(Tank::Leaf(ELLIPSIS.into())),
            PALM | ROSE => self.heap.cell(body)?,
            _ => return None,
        };
        let (separator, mut style) = self.heap.cell(style)?;
        let mut cap = None;
        if tag == PALM {
            cap = Some(self.tape(self.heap.head(style)?)?);
            style = self.heap.tail(style)?;
        }
        let (open, close) = self.heap.cell(style)?;
        let (separator, open, close) = (self.tape(separator)?, self.tape(open)?, self.tape(close)?);
        let items = self.list(items, |reader, item| {
            reader.fuel = reader.fuel.saturating_sub(separator.len());
            reader.tank(item, depth - 1)
        })?;
        Some(Tank::Group(Box::new(Group { cap, open, separator, close, items })))
    }

    fn list<T: for<'a> From<&'a [u8]>>(
        &mut self,
        mut list: Noun,
        mut read: impl FnMut(&mut Self, Noun) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while let Some((item, rest)) = self.heap.cell(list) {
            if self.fuel == 0 {
                items.push(ELLIPSIS.into());
                return Some(items);
            }
            self.fuel -= 1;
            items.push(read(self, item)?);
            list = rest;
        }
        (list == Noun::ZERO).then_some(items)
    }

    fn tape(&mut self, tape: Noun) -> Option<Text> {
        Some(self.list(tape, Reader::cord)?.concat())
    }

    fn cord(&mut self, cord: Noun) -> Option<Text> {
        let words = self.heap.words(cord)?;
        let (kept, cut) = words.bytes().split_at(words.bytes().len().min(self.fuel));
        self.fuel -= kept.len();
        Some([kept, if cut.is_empty() { &[] } else { ELLIPSIS }].concat())
    }
}

impl From<&[u8]> for Tank {
    fn from(text: &[u8]) -> Tank {
        Tank::Leaf(text.into())
    }
}

impl Tank {
    /// Appends the one-line form to `line`, unless that would make it longer than `room`.
    fn flatten(&self, line: &mut Text, room: usize) -> Option<()> {
        let put = |line: &mut Text, text: &[u8]| {
            (line.len() + text.len() <= room).then(|| line.extend(text))
        };
        let group = match self {
            Tank::Leaf(text) => return put(line, text),
            Tank::Group(group) => group,
        };
        put(line, group.cap.as_deref().unwrap_or_default())?;
        put(line, &group.open)?;
        for (index, item) in group.items.iter().enumerate() {
            if index > 0 {
                put(line, &group.separator)?;
            }
            item.flatten(line, room)?;
        }
        put(line, &group.close)
    }

    fn wash(&self, indent: usize, width: usize, lines: &mut Vec<Text>) {
        let indented = |text: &[u8]| [&vec![b' '; indent], text].concat();
        let group = match self {
            Tank::Leaf(text) => return lines.push(indented(text)),
            Tank::Group(group) => group,
        };
        let mut flat = indented(b"");
        if self.flatten(&mut flat, width).is_some() {
            return lines.push(flat);
        }
        let first = lines.len();
        for (index, item) in group.items.iter().enumerate() {
            let steps = if group.cap.is_some() { group.items.len() - 1 - index } else { 1 };
            item.wash((indent + 2 * steps) % (width / 3 * 2).max(1), width, lines);
        }
        if group.cap.is_none() && !group.close.is_empty() {
            lines.push(indented(&group.close));
        }
        // The opener goes into the first line's indent if there is room, and above it if not.
        let opener = indented(group.cap.as_ref().unwrap_or(&group.open));
        let blank = |line: &&mut Text| {
            line.get(..=opener.len()).is_some_and(|start| start.iter().all(|&byte| byte == b' '))
        };
        match lines.get_mut(first).filter(blank) {
            _ if opener.len() == indent => {}
            Some(line) => line[..opener.len()].copy_from_slice(&opener),
            None => lines.insert(first, opener),
        }
    }
}

/// `text`, with an escape such as `\1b` for each character that could command a terminal or
/// reorder what it shows.
pub fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (c.is_control() && !matches!(c, '\n' | '\t')) {
            shown.extend(c.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("\\{byte:02x}")));
        } else {
            shown.push(c);
        }
    }
    shown
}
