//! Argon2, which stretches a wallet's entropy. No other arm of `zose` that a kernel calls has a
//! registered parent; its HMAC and PBKDF2 spend their time in the SHA jets.

use std::num::NonZero;
use std::thread;

use argon2::{Algorithm, Argon2, AssociatedData, Block, ParamsBuilder, Version};
use fletch_noun::{Heap, Noun, OutOfMemory};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, Vm};
use rayon::ThreadPoolBuilder;

use super::tuning;
use crate::hashes::padded;
use crate::limits::interruptibly;
use crate::operands::{direct, pair, words};

pub static FAMILY: Family = family!("argon2",
    [ENGINE "zose/argon"] {
        "argon2" [12, 13, 30] Calling => argon2,
    }
);

/// The bytes of a `$byts`, most significant first.
fn bytes(heap: &Heap, byts: Noun) -> Result<Vec<u8>, Refusal> {
    let (len, data) = pair(heap, byts)?;
    let bytes = padded(heap, words(heap, data)?.bytes(), number(len)?.into())?;
    Ok(bytes.iter().rev().copied().collect())
}

fn number(atom: Noun) -> Result<u32, Refusal> {
    direct(atom)?.try_into().map_err(|_| Decline)
}

fn algorithm(kind: Noun) -> Result<Algorithm, Refusal> {
    let kinds = [("d", Algorithm::Argon2d), ("i", Algorithm::Argon2i), ("id", Algorithm::Argon2id)];
    kinds.iter().find(|(name, _)| Noun::term(name) == kind).map(|kind| kind.1).ok_or(Decline)
}

fn argon2(vm: &mut Vm, [message, salt, settings]: [Noun; 3]) -> JetResult {
    let heap = vm.heap();
    let [len, kind, version, lanes, blocks, passes, key, extra] =
        heap.fields(settings).ok_or(Decline)?;
    let (len, lanes, algorithm) = (number(len)? as usize, number(lanes)?, algorithm(kind)?);
    let version = Version::try_from(number(version)?).map_err(|_| Decline)?;
    let extra = AssociatedData::new(&bytes(heap, extra)?).map_err(|_| Decline)?;
    let mut params = ParamsBuilder::new();
    params.m_cost(number(blocks)?).t_cost(number(passes)?).p_cost(lanes).data(extra);
    let params = params.output_len(len).build().map_err(|_| Decline)?;
    let (message, salt, key) = (bytes(heap, message)?, bytes(heap, salt)?, bytes(heap, key)?);

    // A pool of its own keeps a hash that was abandoned from holding up other jets.
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let threads = if tuning(vm).threads { cores.min(lanes as usize) } else { 1 };
    let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(|_| OutOfMemory)?;
    let memory = (params.block_count() * Block::SIZE + len) as u64;
    heap.budget().charge(memory)?;
    let hash = interruptibly(heap, move || {
        let mut hash = vec![0; len];
        let argon2 = Argon2::new_with_secret(&key, algorithm, version, params)?;
        pool.install(|| argon2.hash_password_into(&message, &salt, &mut hash))?;
        hash.reverse();
        Ok(hash)
    });
    heap.budget().refund(memory);
    match hash? {
        Ok(hash) => Ok(heap.atom_from_bytes(&hash)?),
        Err(argon2::Error::OutOfMemory) => Err(OutOfMemory.into()),
        Err(_) => Err(Decline),
    }
}
