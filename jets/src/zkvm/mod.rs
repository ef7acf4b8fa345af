//! Jets for Nockchain's own libraries. The mathematics is in `fletch_zk`; these only convert.

mod argon2;
mod arrays;
mod base58;
mod base_field;
mod cheetah;
mod constraints;
mod convert;
mod digest_cache;
mod digests;
mod extension_field;
mod fri;
mod hasher;
mod merkle;
mod orders;
mod polynomials;
mod programs;
mod proof_hashes;
mod prover;
mod reorder;
mod shapes;
mod summaries;
mod tables;
mod tip5;
mod transforms;
mod verifier;
mod zoon;

use fletch_vm::{Family, Pin, Vm};
use fletch_zk::{Tuning, Vectors};

/// Every jet for Nockchain's libraries.
pub static ZKVM: &[&Family] = &[
    &base_field::FAMILY,
    &extension_field::FAMILY,
    &arrays::FAMILY,
    &polynomials::FAMILY,
    &transforms::FAMILY,
    &prover::FAMILY,
    &fri::FAMILY,
    &cheetah::FAMILY,
    &base58::FAMILY,
    &argon2::FAMILY,
    &shapes::FAMILY,
    &tip5::FAMILY,
    &merkle::FAMILY,
    &proof_hashes::FAMILY,
    &constraints::FAMILY,
    &tables::FAMILY,
    &verifier::FAMILY,
    &zoon::ZOON,
    &zoon::H_ZOON,
];

/// The doors whose samples the jets within them take for granted: the degree of the extension
/// field, and the rounds of Tip5.
pub static PINS: &[Pin] =
    &[Pin { path: path!(EXT_FIELD), sample: 3 }, Pin { path: path!([MISC "tip5-lib"]), sample: 7 }];

/// What the switches of `vm` allow.
#[inline]
pub(crate) fn tuning(vm: &Vm) -> Tuning {
    let vectors = match (vm.is_enabled("vectors"), vm.is_enabled("avx512")) {
        (false, _) => Vectors::Portable,
        (true, false) => Vectors::Avx2,
        (true, true) => Vectors::Avx512,
    };
    Tuning { vectors, threads: vm.is_enabled("threads") }
}
