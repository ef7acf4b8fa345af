//! The passes that follow analysis: dead code, empty blocks and switches.

use fletch_noun::Noun;

use crate::ssa::{BlockData, Exit, Function, Operand, Operation, Target, Test};
use crate::{Block, FuncId, Value};

/// A chain of fewer tests than this is as fast as a switch.
const FEWEST_CASES: usize = 4;

/// Tidies a function whose blocks are to be laid out in `order`, and tells which of its parameters
/// it reads, as a bit for each.
pub(crate) fn tidy(function: &mut Function, order: &[Block]) -> u32 {
    let live = remove_dead_values(function, order);
    bypass_empty_blocks(function, order);
    let mut predecessors = count_predecessors(function, order);
    for &block in order {
        if predecessors[block.index()] > 0 {
            absorb_successors(function, block, &mut predecessors);
            form_switch(function, block, &mut predecessors);
        }
    }
    let kept: Vec<Block> =
        order.iter().copied().filter(|block| predecessors[block.index()] > 0).collect();
    let mut renamed = vec![Block(0); function.blocks.len()];
    kept.iter().enumerate().for_each(|(index, block)| renamed[block.index()] = Block(index as u32));
    function.blocks =
        kept.iter().map(|block| std::mem::take(&mut function.blocks[block.index()])).collect();
    function.blocks.iter_mut().for_each(|block| block.exit.redirect(|to| renamed[to.index()]));
    function.params().iter().rev().fold(0, |mask, param| mask << 1 | u32::from(live[param.index()]))
}

/// The block whose parameters an exit's operands become, if it is in this function.
fn exit_receiver(exit: &Exit) -> Option<Block> {
    match *exit {
        Exit::Jump(to) => Some(to),
        Exit::Repeat => Some(Block(0)),
        _ => None,
    }
}

fn call_receiver(operation: Operation, this: FuncId) -> Option<Block> {
    (operation == Operation::Call(Target::Direct(this))).then_some(Block(0))
}

fn remove_dead_values(function: &mut Function, order: &[Block]) -> Vec<bool> {
    let params: Vec<Vec<Value>> =
        function.blocks.iter().map(|block| block.params.clone()).collect();
    let is_read = |live: &[bool], receiver: Option<Block>, position: usize| {
        receiver.is_none_or(|block| live[params[block.index()][position].index()])
    };
    let mark = |live: &mut [bool], args: &[Operand], receiver| {
        for (position, arg) in args.iter().enumerate() {
            if let Some(value) = arg.value().filter(|_| is_read(live, receiver, position)) {
                live[value.index()] = true;
            }
        }
    };
    let live_params = |live: &[bool]| params[0].iter().filter(|param| live[param.index()]).count();

    let mut live = vec![false; function.value_count];
    loop {
        let before = live_params(&live);
        for block in order.iter().rev().map(|block| &function.blocks[block.index()]) {
            mark(&mut live, &block.args, exit_receiver(&block.exit));
            for inst in block.insts.iter().rev() {
                if live[inst.result.index()] || !inst.operation.is_pure() {
                    mark(&mut live, &inst.args, call_receiver(inst.operation, function.id));
                }
            }
        }
        if live_params(&live) == before {
            break;
        }
    }

    // The function's own parameters keep their places, since callers already know them.
    let blank_unread = |args: &mut [Operand], receiver| {
        for (position, arg) in args.iter_mut().enumerate() {
            if !is_read(&live, receiver, position) {
                *arg = Operand::Const(Noun::ZERO);
            }
        }
    };
    for (index, block) in function.blocks.iter_mut().enumerate() {
        block.insts.retain(|inst| live[inst.result.index()] || !inst.operation.is_pure());
        block.insts.iter_mut().for_each(|inst| {
            blank_unread(&mut inst.args, call_receiver(inst.operation, function.id))
        });
        if let Exit::Jump(to) = block.exit {
            let mut receivers = params[to.index()].iter();
            block.args.retain(|_| receivers.next().is_some_and(|param| live[param.index()]));
        } else {
            blank_unread(&mut block.args, exit_receiver(&block.exit));
        }
        if index > 0 {
            block.params.retain(|param| live[param.index()]);
        }
    }
    live
}

fn bypass_empty_blocks(function: &mut Function, order: &[Block]) {
    let mut leads_to: Vec<Block> = (0..function.blocks.len() as u32).map(Block).collect();
    for &id in order.iter().rev() {
        let block = &mut function.blocks[id.index()];
        block.exit.redirect(|to| leads_to[to.index()]);
        if let (Exit::Jump(to), [], [], []) =
            (&block.exit, &*block.params, &*block.insts, &*block.args)
        {
            leads_to[id.index()] = *to;
        }
    }
}

/// The edges into each block from reachable ones. The entry has one, from the caller.
fn count_predecessors(function: &Function, order: &[Block]) -> Vec<u32> {
    let mut predecessors = vec![0; function.blocks.len()];
    predecessors[0] = 1;
    for block in order {
        if predecessors[block.index()] > 0 {
            function.blocks[block.index()]
                .exit
                .successors()
                .iter()
                .for_each(|to| predecessors[to.index()] += 1);
        }
    }
    predecessors
}

fn absorb_successors(function: &mut Function, id: Block, predecessors: &mut [u32]) {
    while let Exit::Jump(to) = function.blocks[id.index()].exit
        && predecessors[to.index()] == 1
        && function.blocks[to.index()].params.is_empty()
    {
        predecessors[to.index()] = 0;
        let BlockData { insts, exit, args, .. } = std::mem::take(&mut function.blocks[to.index()]);
        let block = &mut function.blocks[id.index()];
        block.insts.extend(insts);
        (block.exit, block.args) = (exit, args);
    }
}

/// The value, constant and two targets of a block that ends by testing for a direct atom.
fn case(block: &BlockData) -> Option<(Value, Noun, Block, Block)> {
    match (&block.exit, &*block.args) {
        (&Exit::Branch(Test::Same, yes, no), &[Operand::Value(value), Operand::Const(atom)])
            if atom.is_direct() =>
        {
            Some((value, atom, yes, no))
        }
        _ => None,
    }
}

fn form_switch(function: &mut Function, id: Block, predecessors: &mut [u32]) {
    let Some((value, atom, yes, mut default)) = case(&function.blocks[id.index()]) else { return };
    let (mut cases, mut links) = (vec![(atom, yes)], Vec::new());
    while let link = &function.blocks[default.index()]
        && predecessors[default.index()] == 1
        && link.insts.is_empty()
        && let Some((tested, atom, yes, no)) = case(link)
        && tested == value
        && cases.iter().all(|case| case.0 != atom)
    {
        cases.push((atom, yes));
        links.push(std::mem::replace(&mut default, no));
    }
    if cases.len() >= FEWEST_CASES {
        links.iter().for_each(|link| predecessors[link.index()] = 0);
        cases.sort_by_key(|case| case.0.bits());
        let block = &mut function.blocks[id.index()];
        block.exit = Exit::Switch(cases, default);
        block.args.truncate(1);
    }
}
