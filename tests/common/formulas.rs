//! Random Nock that always terminates, as noun text.
//!
//! The generator follows the shape of the subject, so that most formulas get far before they crash,
//! and it calls only what it knows to be a gate.

use std::rc::Rc;

use fastrand::Rng;

/// Makes a core that is registered as `k.138/one`, under which the arithmetic jets bind.
pub const LIBRARY: &str = "[7 [11 [%fast 1 [%k 138] [1 0] 0] 1 [0 3] 138] \
                       11 [%fast 1 %one [0 3] 0] [1 4 0 7] 0 1]";

/// The jets that compiled code may do inline, under `%one` and under `%two`.
pub const ONE: [&str; 15] = [
    "dec", "cap", "mas", "add", "sub", "mul", "div", "mod", "peg", "lth", "lte", "gth", "gte",
    "max", "min",
];
pub const TWO: [&str; 9] = ["con", "dis", "mix", "bex", "cut", "end", "lsh", "met", "rsh"];

const EDGES: [&str; 14] = [
    "0",
    "1",
    "2",
    "0x3fff.ffff.ffff.ffff",
    "0x7fff.ffff.ffff.fffe",
    "0x7fff.ffff.ffff.ffff",
    "0x8000.0000.0000.0000",
    "0xffff.ffff.ffff.ffff",
    "0x1.0000.0000.0000.0000",
    "0x9e37.79b9.7f4a.7c15.f39c.c060.5ced.c835",
    "0xffff.ffff.ffff.fffe.ffff.ffff.ffff.ffff",
    "0xffff.ffff.ffff.ffff.0000.0000.0000.0003",
    "0xffff.ffff.ffff.ffff.ffff.ffff.ffff.ffff",
    "0x1.0000.0000.0000.0000.0000.0000.0000.0000",
];

#[derive(Clone, PartialEq)]
enum Shape {
    Any,
    Atom,
    Cell(Rc<(Shape, Shape)>),
    /// A gate that terminates on any sample.
    Gate,
    Library,
}

fn cell(head: Shape, tail: Shape) -> Shape {
    Shape::Cell(Rc::new((head, tail)))
}

impl Shape {
    fn parts(&self, axis: u128, parts: &mut Vec<(u128, Shape)>) {
        parts.push((axis, self.clone()));
        if let (Shape::Cell(halves), true) = (self, axis < 1 << 100 && parts.len() < 200) {
            halves.1.parts(2 * axis + 1, parts);
            halves.0.parts(2 * axis, parts);
        }
    }

    fn edit(&self, axis: u128, part: Shape) -> Shape {
        let Some(below) = axis.ilog2().checked_sub(1) else { return part };
        let rest = axis & ((1 << below) - 1) | 1 << below;
        match self {
            Shape::Cell(halves) if axis >> below & 1 == 0 => {
                cell(halves.0.edit(rest, part), halves.1.clone())
            }
            Shape::Cell(halves) => cell(halves.0.clone(), halves.1.edit(rest, part)),
            _ => Shape::Any,
        }
    }

    fn meet(&self, other: &Shape) -> Shape {
        match (self, other) {
            (Shape::Cell(a), Shape::Cell(b)) => cell(a.0.meet(&b.0), a.1.meet(&b.1)),
            _ if self == other => self.clone(),
            _ => Shape::Any,
        }
    }
}

pub struct Generator {
    rng: Rng,
    /// Whether to use the arithmetic jets, and the test's own `%catch`. Their Nock is a stand-in.
    jets: bool,
}

type Formula = (String, Shape);

impl Generator {
    pub fn new(seed: u64, jets: bool) -> Generator {
        Generator { rng: Rng::with_seed(seed), jets }
    }

    /// A formula for any subject from [`Generator::subject`].
    pub fn formula(&mut self) -> String {
        let depth = self.rng.u32(2..7);
        self.under_library(|generator, subject| generator.any(subject, depth).0)
    }

    pub fn subject(&mut self) -> String {
        format!("[{} {} {}]", self.number(), self.noun(2).0, self.number())
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    fn number(&mut self) -> String {
        match self.rng.u8(..8) {
            0 | 2 => self.pick(&EDGES).to_string(),
            1 => (self.rng.u64(..) >> self.rng.u32(..64)).to_string(),
            _ => self.rng.u8(..6).to_string(),
        }
    }

    fn noun(&mut self, depth: u32) -> Formula {
        if depth == 0 || self.rng.bool() {
            return (self.number(), Shape::Atom);
        }
        let (head, tail) = (self.noun(depth - 1), self.noun(depth - 1));
        (format!("[{} {}]", head.0, tail.0), cell(head.1, tail.1))
    }

    fn part(&mut self, subject: &Shape, wanted: impl Fn(&Shape) -> bool) -> Option<(u128, Shape)> {
        let mut parts = Vec::new();
        subject.parts(1, &mut parts);
        parts.retain(|part| wanted(&part.1));
        self.rng.choice(parts)
    }

    fn any(&mut self, subject: &Shape, depth: u32) -> Formula {
        let Some(depth) = depth.checked_sub(1) else {
            return match self.part(subject, |_| true).filter(|_| self.rng.u8(..4) > 0) {
                Some((axis, shape)) => (format!("[0 {axis}]"), shape),
                None => {
                    let (noun, shape) = self.noun(3);
                    (format!("[1 {noun}]"), shape)
                }
            };
        };
        match self.rng.u8(..100) {
            0..12 => {
                let (head, tail) = (self.any(subject, depth), self.any(subject, depth));
                (format!("[{} {}]", head.0, tail.0), cell(head.1, tail.1))
            }
            12..20 => (self.atom(subject, depth + 1), Shape::Atom),
            20..23 => (self.test(subject, depth), Shape::Atom),
            23..32 => {
                let (test, yes, no) =
                    (self.test(subject, depth), self.any(subject, depth), self.any(subject, depth));
                (format!("[6 {test} {} {}]", yes.0, no.0), yes.1.meet(&no.1))
            }
            32..34 => self.switch(subject, depth),
            34..42 => {
                let first = if self.rng.bool() {
                    self.changed(subject, depth)
                } else {
                    self.any(subject, depth)
                };
                let body = self.any(&first.1, depth);
                let formula = match self.rng.u8(..6) {
                    0 => format!("[2 {} 1 {}]", first.0, body.0),
                    1 => format!("[2 {} [1 7] [1 0 1] 1 {}]", first.0, body.0),
                    _ => format!("[7 {} {}]", first.0, body.0),
                };
                (formula, body.1)
            }
            42..52 => {
                let value = if self.rng.bool() {
                    self.gate(subject, depth)
                } else {
                    self.any(subject, depth)
                };
                let body = self.any(&cell(value.1, subject.clone()), depth);
                (format!("[8 {} {}]", value.0, body.0), body.1)
            }
            52..57 => self.changed(subject, depth),
            57..69 => {
                let (gate, sample) = (self.gate(subject, depth), self.any(subject, depth));
                (format!("[9 2 10 [6 {}] {}]", sample.0, gate.0), Shape::Any)
            }
            69..71 => self.gate(subject, depth),
            71..80 => self.repetition(subject, depth),
            80..94 => self.hint(subject, depth),
            94..96 => (self.catch(subject, depth), Shape::Any),
            96 => (
                format!("[12 {} {}]", self.any(subject, 0).0, self.any(subject, depth).0),
                Shape::Any,
            ),
            _ => (self.doubtful(subject, depth), Shape::Any),
        }
    }

    fn atom(&mut self, subject: &Shape, depth: u32) -> String {
        match (depth.checked_sub(1), self.rng.u8(..40)) {
            (Some(depth), 0) => self.any(subject, depth).0,
            (Some(depth), 1..8) => format!("[4 {}]", self.atom(subject, depth)),
            (Some(depth), 8..28) if let Some(library) = self.library(subject) => {
                self.arithmetic(subject, depth, library)
            }
            _ => {
                match self.part(subject, |shape| *shape == Shape::Atom).filter(|_| self.rng.bool())
                {
                    Some((axis, _)) => format!("[0 {axis}]"),
                    None => format!("[1 {}]", self.number()),
                }
            }
        }
    }

    fn arithmetic(&mut self, subject: &Shape, depth: u32, library: String) -> String {
        let (name, parent) = match self.rng.u8(..5) {
            0..3 => (self.pick(&ONE), library),
            _ => {
                (self.pick(&TWO), format!("[7 {library} 11 [%fast 1 %two [0 3] 0] [1 4 0 15] 0 1]"))
            }
        };
        let [a, b] = [(); 2].map(|()| self.atom(subject, depth));
        // Small, so that no shift is huge; and often unknown to analysis.
        let [bloq, count, from] = [8, 70, 70].map(|limit| match self.rng.u8(..3) {
            0 => format!("[11 %memo 1 {}]", self.rng.u8(..limit) >> self.rng.u8(..3)),
            _ => format!("[1 {}]", self.rng.u8(..limit) >> self.rng.u8(..4)),
        });
        let sample = match name {
            "dec" | "cap" | "mas" => a,
            "bex" => count,
            "cut" if self.rng.bool() => {
                format!("[[1 0] [[11 %memo 1 {}] {count}] {a}]", self.rng.u8(..200))
            }
            "cut" => format!("[{bloq} [{from} {count}] {a}]"),
            "end" | "lsh" | "rsh" if self.rng.bool() => format!("[[{bloq} {count}] {a}]"),
            "end" | "lsh" | "rsh" | "met" => format!("[{bloq} {a}]"),
            _ if self.rng.u8(..30) == 0 => self.any(subject, depth).0,
            _ => format!("[{a} {b}]"),
        };
        let call = |name| format!("[9 2 10 [6 {sample}] {}]", jetted(name, &parent));
        match (name, self.rng.bool()) {
            ("div", true) => format!("[7 {} 0 2]", call("dvr")),
            ("mod", true) => format!("[7 {} 0 3]", call("dvr")),
            _ => call(name),
        }
    }

    /// One call to a jet that may be inlined, for any subject from [`Generator::subject`].
    pub fn arithmetic_formula(&mut self) -> String {
        self.under_library(|generator, subject| generator.arithmetic(subject, 0, "[0 3]".into()))
    }

    /// A short loop whose state is the result of several such calls, some of them under a test.
    pub fn arithmetic_loop(&mut self) -> String {
        self.under_library(|generator, subject| {
            let inner = cell(Shape::Any, cell(Shape::Atom, cell(Shape::Atom, subject.clone())));
            let (first, test) = (generator.atom(subject, 0), generator.test(&inner, 1));
            let [yes, no] =
                [0, 1].map(|depth| generator.arithmetic(&inner, depth, "[0 31]".into()));
            let again = format!("[9 2 10 [6 4 0 6] 10 [14 6 {test} {yes} {no}] 0 1]");
            format!("[8 {first} 8 [1 0] 8 [1 6 [5 [1 3] 0 6] [0 14] {again}] 9 2 0 1]")
        })
    }

    fn under_library(&mut self, body: impl FnOnce(&mut Generator, &Shape) -> String) -> String {
        let subject = cell(cell(Shape::Atom, cell(Shape::Any, Shape::Atom)), Shape::Library);
        format!("[7 [[0 1] {LIBRARY}] {}]", body(self, &subject))
    }

    fn library(&mut self, subject: &Shape) -> Option<String> {
        let library = self.part(subject, |shape| *shape == Shape::Library).filter(|_| self.jets);
        library.map(|(axis, _)| format!("[0 {axis}]"))
    }

    fn test(&mut self, subject: &Shape, depth: u32) -> String {
        match self.rng.u8(..20) {
            0 => self.any(subject, depth).0,
            1..5 => format!("[3 {}]", self.any(subject, depth).0),
            5..9 if let Some(depth) = depth.checked_sub(1) => {
                format!(
                    "[6 {} {} 1 {}]",
                    self.test(subject, depth),
                    self.test(subject, depth),
                    self.rng.u8(..2)
                )
            }
            9..12 if let Some(library) = self.library(subject) => {
                let gate = jetted(self.pick(&["lth", "lte", "gth", "gte"]), &library);
                format!(
                    "[9 2 10 [6 {} {}] {gate}]",
                    self.atom(subject, depth),
                    self.atom(subject, depth)
                )
            }
            12..16 => format!("[5 {} {}]", self.atom(subject, 0), self.atom(subject, depth)),
            _ => format!("[5 {} {}]", self.any(subject, depth).0, self.any(subject, depth).0),
        }
    }

    /// A chain of tests on one noun, as `?-` makes.
    fn switch(&mut self, subject: &Shape, depth: u32) -> Formula {
        let (axis, _) = self.part(subject, |_| true).unwrap();
        let tagged = self.rng.bool();
        (0..self.rng.u8(1..9)).fold(self.any(subject, 0), |(rest, shape), tag| {
            let test = match tagged {
                true => format!("[6 [3 0 {axis}] [5 [1 {}] 0 {}] 1 1]", tag % 7, 2 * axis),
                false => format!("[5 [1 {}] 0 {axis}]", tag % 7),
            };
            let case = self.any(subject, depth / 2);
            (format!("[6 {test} {} {rest}]", case.0), case.1.meet(&shape))
        })
    }

    /// The subject with a part replaced, perhaps only if a test holds.
    fn changed(&mut self, subject: &Shape, depth: u32) -> Formula {
        let ((axis, _), part) = (self.part(subject, |_| true).unwrap(), self.any(subject, depth));
        let (edit, shape) = (format!("[10 [{axis} {}] 0 1]", part.0), subject.edit(axis, part.1));
        match self.rng.bool() {
            true => (edit, shape),
            false => (format!("[6 {} {edit} 0 1]", self.test(subject, depth)), shape.meet(subject)),
        }
    }

    fn gate(&mut self, subject: &Shape, depth: u32) -> Formula {
        let formula = match (self.part(subject, |shape| *shape == Shape::Gate), self.rng.u8(..8)) {
            (Some((axis, _)), 0..4) => format!("[0 {axis}]"),
            (_, 4) if depth > 0 => {
                let (yes, no) = (self.gate(subject, depth - 1), self.gate(subject, depth - 1));
                format!("[6 {} {} {}]", self.test(subject, depth - 1), yes.0, no.0)
            }
            // Through the memo table, so that analysis loses sight of it.
            (_, 5) if depth > 0 => format!("[11 [%memo 1 0] {}]", self.gate(subject, depth - 1).0),
            _ => format!(
                "[8 [1 0] [1 {}] 0 1]",
                self.any(&cell(Shape::Any, cell(Shape::Any, subject.clone())), depth).0
            ),
        };
        (formula, Shape::Gate)
    }

    /// A trap over `[count state subject]` that calls itself a few times, in tail position or not.
    fn repetition(&mut self, subject: &Shape, depth: u32) -> Formula {
        let is_gate = self.rng.u8(..4) == 0;
        let shape = if is_gate { Shape::Gate } else { Shape::Any };
        let inner = cell(Shape::Any, cell(Shape::Atom, cell(shape.clone(), subject.clone())));
        let [first, next] = [subject, &inner].map(
            |subject| if is_gate { self.gate(subject, depth) } else { self.any(subject, depth) }.0,
        );
        let again = format!("[9 2 10 [6 4 0 6] 10 [14 {next}] 0 1]");
        let (again, shape) = match self.rng.u8(..4) {
            0 => (format!("[{} {again}]", self.any(&inner, depth / 2).0), Shape::Any),
            1 => (format!("[11 [%spot 0 6] {again}]"), shape),
            _ => (again, shape),
        };
        (
            format!(
                "[8 {first} 8 [1 0] 8 [1 6 [5 [1 {}] 0 6] [0 14] {again}] 9 2 0 1]",
                self.rng.u8(..6)
            ),
            shape,
        )
    }

    fn hint(&mut self, subject: &Shape, depth: u32) -> Formula {
        let tag = self.pick(&[
            "spot", "spot", "spot", "mean", "hunk", "hand", "lose", "memo", "slog", "slog", "fast",
            "bout", "hela", "toss",
        ]);
        let (clue, body) = (self.any(subject, depth / 2).0, self.any(subject, depth));
        let hint = match (tag, self.rng.u8(..6)) {
            (_, 0) => format!("%{tag}"),
            ("slog", 1..5) => format!("[%slog [1 0] {clue}]"),
            ("fast", 1..5) => {
                format!("[%fast 1 %label [{} {}] 0]", self.rng.u8(..2), self.rng.u8(..8))
            }
            _ => format!("[%{tag} {clue}]"),
        };
        (format!("[11 {hint} {}]", body.0), body.1)
    }

    /// `%catch` is `+mink`, with a gate of the subject's as the scry handler.
    fn catch(&mut self, subject: &Shape, depth: u32) -> String {
        let Some(library) = self.library(subject) else { return self.any(subject, depth).0 };
        let (handler, body) = (self.gate(subject, depth).0, self.any(subject, depth + 1).0);
        let body =
            if self.rng.bool() { format!("[11 [%spot 1 9] {body} 12 [1 1] 1 2]") } else { body };
        format!("[9 2 10 [6 [[0 1] 1 {body}] {handler}] {}]", jetted("catch", &library))
    }

    /// Something that is malformed, or is likely to crash.
    fn doubtful(&mut self, subject: &Shape, depth: u32) -> String {
        let (operand, axis) = (self.any(subject, depth).0, self.rng.u8(..40));
        match self.rng.u8(..12) {
            0..3 => format!("[7 {operand} 0 {axis}]"),
            3..5 => format!("[10 [{axis} {}] {operand}]", self.any(subject, depth).0),
            5 => format!("[4 {operand}]"),
            6 => format!("[9 0 {operand}]"),
            7 => format!("[6 {operand} {axis}]"),
            8 => format!("[{} {operand}]", self.pick(&["13", "0x1.0000.0000.0000.0000", "0"])),
            9 => format!("[11 [[1 2] 1 0] {operand}]"),
            10 => format!("[2 {operand} 1 {axis}]"),
            _ => format!("[{} {axis}]", self.rng.u8(2..13)),
        }
    }
}

/// A gate labelled `name` under `parent`. Its Nock, which runs when the jet declines, crashes.
pub fn jetted(name: &str, parent: &str) -> String {
    format!(
        "[7 {parent} 7 [8 [1 0 0] [1 11 [%mean 1 %{name}] 0 0] 0 1] 11 [%fast 1 %{name} [0 7] 0] 0 1]"
    )
}
