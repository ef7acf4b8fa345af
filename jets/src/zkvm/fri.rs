//! The prover's side of FRI.

use fletch_noun::{Heap, Noun};
use fletch_vm::Refusal::{self, Decline};
use fletch_vm::{Family, JetResult, Vm, check_interrupt};
use fletch_zk::fri::{Layer, Parameters};
use fletch_zk::tip5::Sponge;
use fletch_zk::{Belt, Felt};

use super::convert::{belt, items, listing, poly_noun, polynomial};
use super::digests::{digest, digest_noun};
use super::hasher::Hasher;
use super::proof_hashes::hash_object;
use super::tuning;
use crate::limits::{Scratch, afford};
use crate::operands::direct;

pub static FAMILY: Family = family!("fri",
    [FRI "fri-door"] {
        "prove" [12, 13, 30] Calling => prove,
    }
);

/// A proof that is being written, and the sponge that has absorbed it.
struct Stream<'vm> {
    hasher: Hasher<'vm>,
    objects: Scratch<Noun>,
    hashes: Scratch<Noun>,
    read_index: Noun,
    sponge: Sponge,
}

impl<'vm> Stream<'vm> {
    /// Declines unless the proof has a hash for each object, as the prover's does.
    fn read(hasher: Hasher<'vm>, proof: Noun) -> Result<Self, Refusal> {
        let (heap, mut sponge) = (hasher.heap, Sponge::new(hasher.tip5));
        let [_version, objects, hashes, read_index] = heap.fields(proof).ok_or(Decline)?;
        let (objects, hashes) = (items(heap, objects)?, items(heap, hashes)?);
        for &hash in hashes.iter() {
            sponge.absorb(&digest(heap, hash)?.0);
        }
        let is_hashed = objects.len() == hashes.len();
        is_hashed.then_some(Stream { hasher, objects, hashes, read_index, sponge }).ok_or(Decline)
    }

    fn push(&mut self, tag: &str, body: Noun) -> Result<(), Refusal> {
        let heap = self.hasher.heap;
        let object = heap.cons(heap.atom_from_bytes(tag.as_bytes())?, body)?;
        let hash = hash_object(&mut self.hasher, object)?;
        self.sponge.absorb(&hash.0);
        self.objects.push(heap, object)?;
        Ok(self.hashes.push(heap, digest_noun(heap, hash)?)?)
    }

    /// The `$proof`. Pushing an object makes its version 0.
    fn noun(&self) -> JetResult {
        let heap = self.hasher.heap;
        let (objects, hashes) = (heap.list(&self.objects)?, heap.list(&self.hashes)?);
        Ok(heap.tuple(&[Noun::ZERO, objects, hashes, self.read_index])?)
    }
}

/// The offset of the domain that a `$fri-input` gives, if it has `len` points, and the rest.
fn parameters(heap: &Heap, input: Noun, len: usize) -> Result<(Belt, Parameters), Refusal> {
    let [offset, omega, order, expansion, checks, folding] = heap.fields(input).ok_or(Decline)?;
    if direct(order)? != len as u64 || Belt::root_of_unity(len as u64) != Some(belt(heap, omega)?) {
        return Err(Decline);
    }
    let [expansion, checks, folding] =
        [expansion, checks, folding].map(|it| direct(it).map(|it| it as usize));
    Ok((
        belt(heap, offset)?,
        Parameters { expansion: expansion?, checks: checks?, folding: folding? },
    ))
}

fn prove(vm: &mut Vm, [codeword, proof, input]: [Noun; 3]) -> JetResult {
    let tuning = tuning(vm);
    let mut stream = Stream::read(Hasher::new(vm), proof)?;
    let heap = stream.hasher.heap;
    let first = polynomial::<Felt>(heap, codeword)?;
    let (mut offset, parameters) = parameters(heap, input, first.len())?;
    // The layers, their trees and a codeword being folded.
    afford(heap, 8, size_of_val(first) as u64)?;

    let (mut codeword, mut layers) = (first.to_vec(), Vec::new());
    for _ in 0..parameters.rounds(first.len()).ok_or(Decline)? {
        check_interrupt(heap)?;
        let layer = Layer::commit(tuning, &codeword, parameters.folding);
        stream.push("m-root", digest_noun(heap, layer.root())?)?;
        let challenge = { stream.sponge }.felt();
        offset = parameters.fold(&mut codeword, offset, challenge).ok_or(Decline)?;
        layers.push(layer);
    }
    stream.push("codeword", poly_noun(heap, &codeword)?)?;

    let (len, last_len) = (first.len() as u64, codeword.len() as u64);
    let indices = { stream.sponge }.indices(parameters.checks, len, last_len).ok_or(Decline)?;
    for layer in &layers {
        for &index in &indices {
            let (coset, path) = layer.open(index as usize);
            let path = listing(heap, path.into_iter().map(|node| digest_noun(heap, node)))?;
            stream.push("m-path", heap.cons(poly_noun(heap, coset)?, path)?)?;
        }
    }
    let indices = listing(heap, indices.into_iter().map(|index| Ok(Noun::direct(index))))?;
    Ok(heap.cons(indices, stream.noun()?)?)
}
