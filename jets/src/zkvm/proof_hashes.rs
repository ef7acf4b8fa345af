//! The hashes of a proof and of its objects, from which challenges are drawn.

use fletch_noun::Noun;
use fletch_vm::Family;
use fletch_vm::Refusal::{self, Decline};
use fletch_zk::tip5::{Digest, Sponge};

use super::convert::list_of;
use super::digests::digest;
use super::hasher::Hasher;
use super::tip5::hashing;
use crate::operands::{fields, fold, pair};

pub static FAMILY: Family = family!("proof-hashes",
    PROOF {
        "hash-proof-data" [6] Calling => |vm, [object]: [Noun; 1]| {
            hashing(vm, |hasher| hash_object(hasher, object))
        },
        "hash-proof" [6] Calling => |vm, [proof]: [Noun; 1]| {
            hashing(vm, |hasher| hash_proof(hasher, proof))
        },
    }
);

/// The hash of a `$proof-data`: that of the tuple of its tag and its fields.
pub fn hash_object(hasher: &mut Hasher, object: Noun) -> Result<Digest, Refusal> {
    let heap = hasher.heap;
    let (mut tag, body) = pair(heap, object)?;
    let mut opening = |step| {
        let (leaf, path) = pair(heap, body)?;
        let (leaf, path) = (hasher.array(step, leaf)?, hasher.list(&list_of(heap, path, digest)?)?);
        Ok::<_, Refusal>(hasher.tip5.hash_pair(leaf, path))
    };
    let body = match heap.words(tag).ok_or(Decline)?.bytes() {
        b"m-pathbf" => opening(1)?,
        b"m-path" => {
            // The Hoon misspells this tag.
            tag = Noun::term("m-mpath");
            opening(3)?
        }
        b"m-root" => digest(heap, body)?,
        b"heights" => hasher.tree(body)?,
        b"terms" | b"poly" => hasher.array(1, body)?,
        b"codeword" | b"evals" => hasher.array(3, body)?,
        b"comp-m" => {
            let (root, count) = pair(heap, body)?;
            let count = hasher.tree(count)?;
            hasher.pair(digest(heap, root)?, count)?
        }
        b"puzzle" => {
            let [commitment, nonce, len, product] = fields(heap, body)?;
            let rest = [digest(heap, commitment)?, digest(heap, nonce)?, hasher.tree(len)?];
            let last = hasher.tree(product)?;
            rest.into_iter().try_rfold(last, |tail, head| hasher.pair(head, tail))?
        }
        _ => return Err(Decline),
    };
    let tag = hasher.tree(tag)?;
    Ok(hasher.tip5.hash_pair(tag, body))
}

fn hash_proof(hasher: &mut Hasher, proof: Noun) -> Result<Digest, Refusal> {
    let [_version, objects, _rest] = fields(hasher.heap, proof)?;
    let mut sponge = Sponge::new(hasher.tip5);
    fold(hasher.heap, objects, (), |(), object| {
        sponge.absorb(&hash_object(hasher, object)?.0);
        Ok(())
    })?;
    Ok(sponge.digest())
}
