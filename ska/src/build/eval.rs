//! Nock, run on symbols.

use fletch_noun::Noun;
use fletch_noun::formula::Op;
use smallvec::SmallVec;

use super::knowledge::Detail;
use super::{Builder, Dest, Product};
use crate::ids::{SockId, Sym};
use crate::registry::View;
use crate::ssa::{Exit, Operation, Routine, Test};
use crate::{Block, Prim};

/// Past either of these, the rest of a formula becomes functions of its own. So the work, the
/// native stack, and what one function can allocate without a check are all bounded.
const LARGEST_FUNCTION: usize = 50_000;
const DEEPEST_FORMULA: u32 = 600;

/// An axis with more steps than this is left to the interpreter.
const LONGEST_AXIS: usize = 512;

/// How many cells a symbol may keep virtual.
const MOST_UNBUILT_CELLS: u32 = 200;

/// How many cells a join may keep virtual.
const MOST_JOINED_CELLS: u32 = 24;

impl Builder<'_> {
    /// A measure of the work done so far on this function.
    pub(super) fn size(&self) -> usize {
        self.graph.size() + (self.symbols.len() - self.received) / 2 + self.steps / 4
    }

    pub(super) fn value(&mut self, formula: Noun, subject: Sym) -> Product {
        self.eval(formula, subject, Dest::Value)
    }

    pub(super) fn eval(&mut self, formula: Noun, subject: Sym, dest: Dest) -> Product {
        let op = Op::decode(self.heap, formula);
        if let Op::Slot { axis } | Op::Edit { axis, .. } = op
            && self.is_too_long(axis)
        {
            let formula = self.symbols.constant(formula);
            let product = self.runtime(Routine::Interpret, &[subject, formula]);
            return self.deliver(product, dest);
        }
        // The outermost step is always taken, or the function would only call itself.
        let spent =
            self.depth > DEEPEST_FORMULA || (self.depth > 0 && self.size() > LARGEST_FUNCTION);
        if spent && op.operands().next().is_some() {
            return self.call_out_of_line(formula, subject, dest);
        }
        self.steps += 1;
        self.depth += 1;
        let product = self.step(op, subject, dest);
        self.depth -= 1;
        product
    }

    fn step(&mut self, op: Op, subject: Sym, dest: Dest) -> Product {
        let product = match op {
            Op::Crash => return self.exit(Exit::Crash, &[]),
            Op::Quote(noun) => self.symbols.constant(noun),
            Op::Slot { axis } => self.slot(subject, axis)?,
            Op::Cons { head, tail } => {
                let halves = (self.value(head, subject)?, self.value(tail, subject)?);
                self.pair(halves)
            }
            Op::Eval { subject: inner, formula } => {
                let (inner, formula) = (self.value(inner, subject)?, self.value(formula, subject)?);
                return self.call(formula, inner, dest);
            }
            Op::IsCell(operand) => {
                let operand = self.value(operand, subject)?;
                return self.test_cell(operand, dest);
            }
            Op::Increment(operand) => {
                let operand = self.value(operand, subject)?;
                let routine = self.program.routine_id(Routine::Increment);
                self.arithmetic(Prim::Inc, routine, &[operand])
            }
            Op::Equal(a, b) => {
                let (a, b) = (self.value(a, subject)?, self.value(b, subject)?);
                return self.test_equal(a, b, dest);
            }
            Op::If { test, yes, no } => return self.conditional(test, yes, no, subject, dest),
            Op::Compose { subject: first, body } => {
                let subject = self.value(first, subject)?;
                return self.eval(body, subject, dest);
            }
            Op::Push { value, body } => {
                let value = self.value(value, subject)?;
                let subject = self.pair((value, subject));
                return self.eval(body, subject, dest);
            }
            Op::Arm { core, axis } => {
                let core = self.value(core, subject)?;
                let formula = match self.is_too_long(axis) {
                    true => {
                        let slot = self.symbols.allocated(self.heap.intern_cell(Noun::ZERO, axis));
                        self.value(slot.unwrap_or_default(), core)?
                    }
                    false => self.slot(core, axis)?,
                };
                return self.call(formula, core, dest);
            }
            Op::Edit { target, part, axis } => {
                let (target, part) = (self.value(target, subject)?, self.value(part, subject)?);
                self.edit(target, axis, part)?
            }
            Op::Hint { tag, clue, body } => {
                return self.under_hint(tag, clue, |it| it.hint(tag, clue, body, subject, dest));
            }
            Op::Scry { reference, path } => {
                let args = [self.value(reference, subject)?, self.value(path, subject)?];
                self.runtime(Routine::Scry, &args)
            }
        };
        self.deliver(product, dest)
    }

    pub(super) fn deliver(&mut self, product: Sym, dest: Dest) -> Product {
        let (yes, no) = match dest {
            Dest::Value => return Some(product),
            Dest::Return => {
                self.may_give(|builder| builder.knowledge(product, Detail::NESTED_GATES));
                return self.exit(Exit::Return, &[product]);
            }
            Dest::Branch(yes, no) => (yes, no),
        };
        if let Some(noun) = self.symbols.quoted(product) {
            let exit = noun
                .as_flag()
                .map_or(Exit::Crash, |truth| Exit::Jump(if truth { yes } else { no }));
            return self.exit(exit, &[]);
        }
        let [is_yes, is_no] =
            [Noun::YES, Noun::NO].map(|flag| [product, self.symbols.constant(flag)]);
        let (not_yes, neither) = (self.graph.block(), self.graph.block());
        self.exit(Exit::Branch(Test::Same, yes, not_yes), &is_yes);
        self.graph.enter(not_yes);
        self.exit(Exit::Branch(Test::Same, no, neither), &is_no);
        self.graph.enter(neither);
        self.exit(Exit::Crash, &[])
    }

    /// The halves of `sym`, crashing unless it is a cell.
    pub(super) fn open(&mut self, sym: Sym) -> Option<(Sym, Sym)> {
        match self.symbols.is_cell(sym, &self.graph) {
            Some(true) => {}
            Some(false) => {
                self.exit(Exit::Crash, &[]);
                return None;
            }
            None => {
                self.emit(Operation::CheckCell, &[sym]);
                self.symbols.learn_cell(sym, self.graph.current());
            }
        }
        Some(self.symbols.halves_of_cell(sym))
    }

    fn is_too_long(&self, axis: Noun) -> bool {
        self.heap.path(axis).is_some_and(|path| path.len() > LONGEST_AXIS)
    }

    /// A cell that is left unbuilt, unless it has grown too large to build in every branch.
    fn pair(&mut self, halves: (Sym, Sym)) -> Sym {
        let pair = self.symbols.pair(halves);
        if self.symbols.unbuilt_cells(pair) > MOST_UNBUILT_CELLS {
            self.symbols.build(pair, &mut self.graph);
        }
        pair
    }

    fn slot(&mut self, sym: Sym, axis: Noun) -> Product {
        let Some(mut path) = self.heap.path(axis) else { return self.exit(Exit::Crash, &[]) };
        path.try_fold(sym, |sym, side| Some(side.of(self.open(sym)?)))
    }

    fn edit(&mut self, mut target: Sym, axis: Noun, part: Sym) -> Product {
        let mut above = SmallVec::<[_; 16]>::new();
        for side in self.heap.path(axis).expect("decoding checked the axis") {
            let halves = self.open(target)?;
            above.push((side, halves));
            target = side.of(halves);
        }
        Some(
            above
                .iter()
                .rev()
                .fold(part, |part, &(side, halves)| self.pair(side.replace(halves, part))),
        )
    }

    fn deliver_flag(&mut self, truth: bool, dest: Dest) -> Product {
        let flag = self.symbols.constant(Noun::flag(truth));
        self.deliver(flag, dest)
    }

    /// Delivers the loobean for `test`. Where that steers a branch, none is ever made.
    pub(super) fn test(&mut self, test: Test, args: &[Sym], dest: Dest) -> Product {
        let (yes, no) = (self.graph.block(), self.graph.block());
        self.exit(Exit::Branch(test, yes, no), args);
        if test == Test::IsCell {
            self.symbols.learn_cell(args[0], yes);
        }
        self.either(yes, no, |builder, truth| builder.deliver_flag(truth, dest))
    }

    fn test_cell(&mut self, sym: Sym, dest: Dest) -> Product {
        match self.symbols.is_cell(sym, &self.graph) {
            Some(truth) => self.deliver_flag(truth, dest),
            None => self.test(Test::IsCell, &[sym], dest),
        }
    }

    fn test_equal(&mut self, a: Sym, b: Sym, dest: Dest) -> Product {
        let (a, b) = if self.symbols.is_constant(a) { (b, a) } else { (a, b) };
        let is_direct = self.symbols.quoted(b).is_some_and(Noun::is_direct);
        if a == b || self.symbols.is_constant(a) {
            let truth = a == b || self.symbols.intern(a) == self.symbols.intern(b);
            self.deliver_flag(truth, dest)
        } else if is_direct && self.symbols.is_cell(a, &self.graph) == Some(true) {
            self.deliver_flag(false, dest)
        } else {
            self.test(if is_direct { Test::Same } else { Test::Equal }, &[a, b], dest)
        }
    }

    fn conditional(
        &mut self,
        test: Noun,
        yes: Noun,
        no: Noun,
        subject: Sym,
        dest: Dest,
    ) -> Product {
        let (yes_block, no_block) = (self.graph.block(), self.graph.block());
        let mut yes = Some(yes);
        if let Some(tagged) = yes.and_then(|yes| self.match_tag_test(test, yes, no))
            && let cell = self.slot(subject, tagged.axis)?
            && self.symbols.is_cell(cell, &self.graph).is_none()
        {
            let args = [self.symbols.tag(cell, &mut self.graph), self.symbols.constant(tagged.tag)];
            self.exit(Exit::Branch(Test::Same, yes_block, no_block), &args);
            self.symbols.learn_cell(cell, yes_block);
            yes = tagged.rest;
        } else {
            self.eval(test, subject, Dest::Branch(yes_block, no_block));
        }
        self.either(yes_block, no_block, |builder, truth| {
            match if truth { yes } else { Some(no) } {
                Some(formula) => builder.eval(formula, subject, dest),
                None => builder.deliver_flag(true, dest),
            }
        })
    }

    /// Recognises Hoon's test for `[%tag *]`. As one comparison, a run of them can be a switch.
    fn match_tag_test(&self, test: Noun, yes: Noun, no: Noun) -> Option<TagTest> {
        let decode = |formula| Op::decode(self.heap, formula);
        let is_no = |formula| decode(formula) == Op::Quote(Noun::NO);
        let (Op::IsCell(cell), true) = (decode(test), is_no(no)) else { return None };
        let (head_test, rest) = match decode(yes) {
            Op::If { test, yes, no } if is_no(no) => (decode(test), Some(yes)),
            head_test => (head_test, None),
        };
        let Op::Equal(tag, head) = head_test else { return None };
        let (Op::Slot { axis }, Op::Quote(tag), Op::Slot { axis: head }) =
            (decode(cell), decode(tag), decode(head))
        else {
            return None;
        };
        (tag.is_direct() && head.as_direct()? == axis.as_direct()? * 2).then_some(TagTest {
            axis,
            tag,
            rest,
        })
    }

    /// `attempt`, unless that is [`Noun::NONE`].
    pub(super) fn or_else(
        &mut self,
        attempt: Sym,
        otherwise: impl FnMut(&mut Self) -> Product,
    ) -> Product {
        self.unless_none(attempt, attempt, otherwise)
    }

    /// `product`, unless `attempt` is [`Noun::NONE`].
    pub(super) fn unless_none(
        &mut self,
        attempt: Sym,
        product: Sym,
        mut otherwise: impl FnMut(&mut Self) -> Product,
    ) -> Product {
        if self.symbols.is_constant(attempt) {
            return Some(product);
        }
        let (found, missing, none) =
            (self.graph.block(), self.graph.block(), self.symbols.constant(Noun::NONE));
        self.exit(Exit::Branch(Test::Same, missing, found), &[attempt, none]);
        self.either(
            missing,
            found,
            |builder, missing| if missing { otherwise(builder) } else { Some(product) },
        )
    }

    /// Runs `arm` in whichever of two blocks are reachable, and joins what comes of them.
    pub(super) fn either(
        &mut self,
        yes: Block,
        no: Block,
        mut arm: impl FnMut(&mut Self, bool) -> Product,
    ) -> Product {
        let ends = [(yes, true), (no, false)].map(|(block, truth)| {
            let product = self.graph.enter(block).then(|| arm(self, truth)).flatten();
            product.map(|product| (self.graph.current(), product))
        });
        match ends {
            [None, None] => None,
            [Some((block, product)), None] | [None, Some((block, product))] => {
                self.graph.resume(block);
                Some(product)
            }
            [Some((a_block, a)), Some((b_block, b))] => {
                let mut join =
                    Join { block: self.graph.block(), args: Default::default(), cells: 0 };
                let product = self.merge(a, b, &mut join);
                for (block, args) in [a_block, b_block].into_iter().zip(&join.args).rev() {
                    self.graph.resume(block);
                    self.exit(Exit::Jump(join.block), args);
                }
                self.graph.enter(join.block);
                Some(product)
            }
        }
    }

    /// A symbol for "`a` or `b`", which keeps the structure and code that they share.
    fn merge(&mut self, a: Sym, b: Sym, join: &mut Join) -> Sym {
        if a == b {
            return a;
        }
        let [a_sock, b_sock] = [a, b].map(|sym| self.knowledge(sym, Detail::NESTED_GATES));
        let unbuilt = [a, b].iter().filter(|&&sym| self.symbols.is_pair(sym)).count();
        let both_code = a_sock != SockId::ANY && b_sock != SockId::ANY;
        if (unbuilt == 2 || (unbuilt == 1 && both_code))
            && join.cells < MOST_JOINED_CELLS
            && let (Some(a), Some(b)) = (self.symbols.halves(a), self.symbols.halves(b))
        {
            join.cells += 1;
            let halves = (self.merge(a.0, b.0, join), self.merge(a.1, b.1, join));
            return self.symbols.pair(halves);
        }
        join.args[0].push(a);
        join.args[1].push(b);
        let sock = self.program.socks.meet(a_sock, b_sock);
        self.symbols.value(self.graph.add_param(join.block), sock, &self.program.socks)
    }
}

/// `?=([%tag *] noun)`, where the noun is at `axis`, and then `rest` if there is more to test.
struct TagTest {
    axis: Noun,
    tag: Noun,
    rest: Option<Noun>,
}

struct Join {
    block: Block,
    /// What each of the two predecessors passes.
    args: [Vec<Sym>; 2],
    cells: u32,
}
