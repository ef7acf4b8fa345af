//! Argon2, which stretches a wallet's entropy. No other arm of `zose` that a kernel calls has a
//! registered parent; its HMAC and PBKDF2 spend their time in the SHA jets.
//!
//! The Hoon cannot finish at any real cost, so every key so far has come from NockVM's jet, which
//! orders bytes differently. This one gives those keys too.

use fletch_noun::{Heap, Noun, OutOfMemory};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, Vm, check_interrupt};
use fletch_zk::argon2::{Argon2, Variant};
use memmap2::MmapMut;

use super::tuning;
use crate::hashes::padded;
use crate::limits::Scratch;
use crate::operands::{direct, pair, words};

pub static FAMILY: Family = family!("argon2",
    [ENGINE "zose/argon"] {
        "argon2" [12, 13, 30] Calling => argon2,
    }
);

const SHORTEST_SALT: usize = 8;

/// The bytes of a `$byts`, most significant first. Leading zeros go last, unlike in the Hoon.
fn bytes(heap: &Heap, byts: Noun) -> Result<Scratch<u8>, Refusal> {
    let (len, data) = pair(heap, byts)?;
    let mut bytes = padded(heap, words(heap, data)?.bytes(), number(len)?.into())?;
    let significant = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |top| top + 1);
    bytes[..significant].reverse();
    Ok(bytes)
}

fn number(atom: Noun) -> Result<u32, Refusal> {
    direct(atom)?.try_into().map_err(|_| Decline)
}

fn variant(name: Noun) -> Result<Variant, Refusal> {
    let variants = [("d", Variant::D), ("i", Variant::I), ("id", Variant::Id)];
    variants.iter().find(|it| Noun::term(it.0) == name).map(|it| it.1).ok_or(Decline)
}

fn argon2(vm: &mut Vm, [message, salt, settings]: [Noun; 3]) -> JetResult {
    let heap = vm.heap();
    let [len, name, version, lanes, blocks, passes, key, extra] =
        heap.fields(settings).ok_or(Decline)?;
    let argon2 = Argon2 {
        variant: variant(name)?,
        version: number(version)?,
        lanes: number(lanes)?,
        blocks: number(blocks)?,
        passes: number(passes)?,
        len: number(len)?,
    };
    let [message, salt, key, extra] = [message, salt, key, extra].map(|byts| bytes(heap, byts));
    let inputs = [&*message?, &*salt?, &*key?, &*extra?];
    if !argon2.is_valid() || inputs[1].len() < SHORTEST_SALT {
        return Err(Decline);
    }
    let charge = argon2.memory() as u64 + u64::from(argon2.len);
    heap.budget().charge(charge)?;
    let hash = workspace(argon2.memory()).and_then(|mut memory| {
        Ok(argon2.hash(inputs, &mut memory, tuning(vm), || check_interrupt(heap))?)
    });
    heap.budget().refund(charge);
    // The Hoon makes the first byte the most significant.
    Ok(heap.atom_from_bytes(&hash?)?)
}

/// Memory that goes back to the system afterwards, with the secrets in it.
fn workspace(bytes: usize) -> Result<MmapMut, Refusal> {
    let memory = MmapMut::map_anon(bytes).map_err(|_| OutOfMemory)?;
    // It is read at random, so with small pages nearly every read would miss the TLB.
    #[cfg(target_os = "linux")]
    memory.advise(memmap2::Advice::HugePage).ok();
    Ok(memory)
}
