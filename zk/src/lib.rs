//! The mathematics of Nockchain's zkVM. It knows nothing of nouns.

pub mod argon2;
mod belt;
pub mod cheetah;
pub mod constraints;
pub mod deep;
mod felt;
mod field;
pub mod fri;
pub mod lanes;
pub mod merkle;
pub mod ntt;
pub mod poly;
pub mod slices;
pub mod tip5;
pub mod trace;
mod tuning;

pub use belt::Belt;
pub use felt::Felt;
pub use field::Field;
pub use tuning::{Tuning, Vectors};
