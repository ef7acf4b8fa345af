//! The control-flow graph under construction, with its dominators.

use crate::ssa::{BlockData, Exit, Function, Inst, Operands, Operation};
use crate::tidy::tidy;
use crate::{Block, FuncId, SiteId, Value, Widths};

pub(super) struct Graph {
    blocks: Vec<BlockData>,
    /// Each block's immediate dominator and depth in their tree, once it has a predecessor.
    dominators: Vec<Option<(Block, usize)>>,
    /// The dominators of the current block, from the entry down to itself.
    chain: Vec<Block>,
    /// The blocks in the order they were entered, which is topological.
    order: Vec<Block>,
    /// The site that has been shown on every way to the end of each block, so far.
    shown: Vec<Option<SiteId>>,
    value_count: u32,
}

impl Graph {
    pub const ENTRY: Block = Block(0);

    pub fn new(arity: usize) -> Graph {
        let params = (0..arity as u32).map(Value).collect();
        Graph {
            blocks: vec![BlockData { params, ..BlockData::default() }],
            dominators: vec![Some((Graph::ENTRY, 0))],
            chain: vec![Graph::ENTRY],
            order: vec![Graph::ENTRY],
            shown: vec![None],
            value_count: arity as u32,
        }
    }

    pub fn param(&self, position: usize) -> Value {
        self.blocks[0].params[position]
    }

    /// The number of values and blocks so far.
    pub fn size(&self) -> usize {
        self.value_count as usize + self.blocks.len()
    }

    pub fn current(&self) -> Block {
        self.chain[self.chain.len() - 1]
    }

    /// Whether every path to the current block goes through `block`.
    pub fn dominates(&self, block: Block) -> bool {
        self.dominators[block.index()]
            .is_some_and(|(_, depth)| self.chain.get(depth) == Some(&block))
    }

    pub fn block(&mut self) -> Block {
        let block = Block::after(&self.blocks);
        self.blocks.push(BlockData::default());
        self.dominators.push(None);
        self.shown.push(None);
        block
    }

    pub fn add_param(&mut self, block: Block) -> Value {
        let value = self.fresh_value();
        self.blocks[block.index()].params.push(value);
        value
    }

    /// Starts on `block`, if anything leads there. All that does must have been emitted.
    pub fn enter(&mut self, block: Block) -> bool {
        let reachable = self.dominators[block.index()].is_some();
        if reachable {
            self.order.push(block);
            self.resume(block);
        }
        reachable
    }

    /// Goes back to a block that was entered, and left without an exit.
    pub fn resume(&mut self, mut block: Block) {
        let mut missing = Vec::new();
        while !self.dominates(block) {
            missing.push(block);
            block = self.dominator(block).0;
        }
        self.chain.truncate(self.dominator(block).1 + 1);
        self.chain.extend(missing.iter().rev());
    }

    pub fn emit(&mut self, operation: Operation, args: Operands) -> Value {
        let (result, block) = (self.fresh_value(), self.current());
        self.blocks[block.index()].insts.push(Inst { result, operation, args });
        result
    }

    /// Records that `site` is shown from here on, and gives the one that was.
    pub fn show(&mut self, site: Option<SiteId>) -> Option<SiteId> {
        let current = self.current();
        std::mem::replace(&mut self.shown[current.index()], site)
    }

    pub fn exit(&mut self, exit: Exit, args: Operands) {
        let current = self.current();
        for to in exit.successors() {
            let (is_first, others) =
                (self.dominators[to.index()].is_none(), self.shown[to.index()]);
            self.shown[to.index()] =
                self.shown[current.index()].filter(|&it| is_first || others == Some(it));
            let mut dominator =
                self.dominators[to.index()].map_or(current, |(dominator, _)| dominator);
            while !self.dominates(dominator) {
                dominator = self.dominator(dominator).0;
            }
            self.dominators[to.index()] = Some((dominator, self.dominator(dominator).1 + 1));
        }
        let block = &mut self.blocks[current.index()];
        (block.exit, block.args) = (exit, args);
    }

    /// The tidied function, and a bit for each parameter that it reads.
    pub fn finish(self, id: FuncId) -> (Function, u32) {
        let mut function = Function {
            id,
            blocks: self.blocks,
            value_count: self.value_count as usize,
            widths: Widths::default(),
        };
        let read_params = tidy(&mut function, &self.order);
        (function, read_params)
    }

    fn dominator(&self, block: Block) -> (Block, usize) {
        self.dominators[block.index()].expect("the block is reachable")
    }

    fn fresh_value(&mut self) -> Value {
        self.value_count += 1;
        Value(self.value_count - 1)
    }
}
