//! Multiplication by instructions that only some x86-64 processors have.
//!
//! Each set has a type whose values prove that it was found. Elsewhere those types have no values.

#[cfg(target_arch = "x86_64")]
mod adx;
#[cfg(target_arch = "x86_64")]
mod ifma;

#[cfg(not(target_arch = "x86_64"))]
pub use self::absent::{Absent as Adx, Absent as Ifma};
#[cfg(target_arch = "x86_64")]
pub use self::{adx::Adx, ifma::Ifma};

#[cfg(not(target_arch = "x86_64"))]
mod absent {
    #[derive(Clone, Copy)]
    pub enum Absent {}

    impl Absent {
        pub const MOST_WORDS: usize = 1;

        pub fn find() -> Option<Absent> {
            None
        }

        pub fn multiply(self, _: &mut [u64], _: &[u64], _: &[u64], _: usize) {
            match self {}
        }

        pub fn add_product(self, _: &mut [[u64; 4]], _: &[[u64; 4]], _: u64, _: u64) -> u64 {
            match self {}
        }

        pub fn subtract_product(self, _: &mut [[u64; 4]], _: &[[u64; 4]], _: u64, _: u64) -> u64 {
            match self {}
        }
    }
}
