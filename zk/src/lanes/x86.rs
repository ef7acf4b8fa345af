//! Vectors of four words with AVX2, and of eight with AVX-512.
//!
//! The two types are private, and only [`run`] names them, once it has found their instructions.
//! So none of their methods can be reached on a processor that lacks those.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::portable::Word;
use super::{Kernel, Lanes};
use crate::Vectors;

#[inline]
pub fn run<K: Kernel>(allowed: Vectors, kernel: K) -> K::Output {
    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512ifma")]
    fn with_avx512<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx512>()
    }

    #[target_feature(enable = "avx2,fma")]
    fn with_avx2<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx2>()
    }

    if allowed >= Vectors::Avx512
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vbmi")
        && is_x86_feature_detected!("avx512ifma")
    {
        // SAFETY: the processor has each of the features.
        unsafe { with_avx512(kernel) }
    } else if allowed >= Vectors::Avx2
        && is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
    {
        // SAFETY: the processor has both features.
        unsafe { with_avx2(kernel) }
    } else {
        kernel.run::<Word>()
    }
}

/// Methods whose bodies are intrinsics that touch no memory.
macro_rules! intrinsics {
    ($(fn $name:ident $parameters:tt -> $product:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name $parameters -> $product {
            // SAFETY: `run` found the instructions before it named this type.
            unsafe { $body }
        }
    )*};
}

/// The methods that move a vector to and from memory.
macro_rules! transfers {
    () => {
        #[inline(always)]
        fn load(words: &[u64]) -> Self {
            // SAFETY: the slice is as large as a vector, and any bits are one.
            Self(unsafe { std::ptr::read_unaligned(words[..Self::WIDTH].as_ptr().cast()) })
        }

        #[inline(always)]
        fn store(self, words: &mut [u64]) {
            // SAFETY: the slice is as large as a vector, and any bits are words.
            unsafe { std::ptr::write_unaligned(words[..Self::WIDTH].as_mut_ptr().cast(), self.0) }
        }

        #[inline(always)]
        fn prefetch(word: &u64) {
            // SAFETY: every x86-64 has the instruction.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(word).cast()) }
        }
    };
}

/// The methods on floats, from the intrinsics for each. A vector of words is cast to and from one.
macro_rules! floats {
    ($to:ident $from:ident $add:ident $sub:ident $mul:ident $fused:ident) => {
        intrinsics! {
            fn float_add(self, other: Self) -> Self { Self($from($add($to(self.0), $to(other.0)))) }
            fn float_sub(self, other: Self) -> Self { Self($from($sub($to(self.0), $to(other.0)))) }
            fn float_mul(self, other: Self) -> Self { Self($from($mul($to(self.0), $to(other.0)))) }

            fn float_add_product(self, a: Self, b: Self) -> Self {
                Self($from($fused($to(a.0), $to(b.0), $to(self.0))))
            }
        }
    };
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

impl Lanes for Avx2 {
    const WIDTH: usize = 4;

    transfers!();
    floats!(_mm256_castsi256_pd _mm256_castpd_si256 _mm256_add_pd _mm256_sub_pd _mm256_mul_pd _mm256_fmadd_pd);
    intrinsics! {
        fn splat(word: u64) -> Self { Self(_mm256_set1_epi64x(word as i64)) }
        fn add(self, other: Self) -> Self { Self(_mm256_add_epi64(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(_mm256_sub_epi64(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm256_or_si256(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm256_xor_si256(self.0, other.0)) }
        fn shl(self, bits: u32) -> Self { Self(_mm256_sllv_epi64(self.0, Self::splat(bits.into()).0)) }
        fn shr(self, bits: u32) -> Self { Self(_mm256_srlv_epi64(self.0, Self::splat(bits.into()).0)) }
        fn mul_halves(self, other: Self) -> Self { Self(_mm256_mul_epu32(self.0, other.0)) }

        fn add_if_less(self, addend: Self, a: Self, b: Self) -> Self {
            // The only comparison is signed.
            let sign = Self::splat(1 << 63).0;
            let less = _mm256_cmpgt_epi64(_mm256_xor_si256(b.0, sign), _mm256_xor_si256(a.0, sign));
            self.add(addend.and(Self(less)))
        }

        fn zip(self, other: Self) -> (Self, Self) {
            let even = _mm256_unpacklo_epi64(self.0, other.0);
            let odd = _mm256_unpackhi_epi64(self.0, other.0);
            (
                Self(_mm256_permute2x128_si256::<0x20>(even, odd)),
                Self(_mm256_permute2x128_si256::<0x31>(even, odd)),
            )
        }

        fn unzip(self, other: Self) -> (Self, Self) {
            let first = _mm256_permute2x128_si256::<0x20>(self.0, other.0);
            let second = _mm256_permute2x128_si256::<0x31>(self.0, other.0);
            (Self(_mm256_unpacklo_epi64(first, second)), Self(_mm256_unpackhi_epi64(first, second)))
        }
    }
}

#[derive(Clone, Copy)]
struct Avx512(__m512i);

impl Avx512 {
    intrinsics! {
        fn pick(self, other: Self, lanes: [u64; 8]) -> Self {
            Self(_mm512_permutex2var_epi64(self.0, Self::load(&lanes).0, other.0))
        }
    }
}

impl Lanes for Avx512 {
    const WIDTH: usize = 8;

    transfers!();
    floats!(_mm512_castsi512_pd _mm512_castpd_si512 _mm512_add_pd _mm512_sub_pd _mm512_mul_pd _mm512_fmadd_pd);
    intrinsics! {
        fn splat(word: u64) -> Self { Self(_mm512_set1_epi64(word as i64)) }
        fn add(self, other: Self) -> Self { Self(_mm512_add_epi64(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(_mm512_sub_epi64(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm512_or_si512(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm512_xor_si512(self.0, other.0)) }
        fn shl(self, bits: u32) -> Self { Self(_mm512_sllv_epi64(self.0, Self::splat(bits.into()).0)) }
        fn shr(self, bits: u32) -> Self { Self(_mm512_srlv_epi64(self.0, Self::splat(bits.into()).0)) }
        fn mul_halves(self, other: Self) -> Self { Self(_mm512_mul_epu32(self.0, other.0)) }

        fn add_if_less(self, addend: Self, a: Self, b: Self) -> Self {
            Self(_mm512_mask_add_epi64(self.0, _mm512_cmplt_epu64_mask(a.0, b.0), self.0, addend.0))
        }

        fn add_small_product(self, a: Self, b: Self) -> Self {
            Self(_mm512_madd52lo_epu64(self.0, a.0, b.0))
        }

        fn substitute(self, table: &[u8; 256]) -> Self {
            let [first, second, third, fourth]: [__m512i; 4] = std::mem::transmute(*table);
            let low = _mm512_permutex2var_epi8(first, self.0, second);
            let high = _mm512_permutex2var_epi8(third, self.0, fourth);
            Self(_mm512_mask_blend_epi8(_mm512_movepi8_mask(self.0), low, high))
        }
    }

    #[inline(always)]
    fn zip(self, other: Self) -> (Self, Self) {
        (
            self.pick(other, [0, 8, 1, 9, 2, 10, 3, 11]),
            self.pick(other, [4, 12, 5, 13, 6, 14, 7, 15]),
        )
    }

    #[inline(always)]
    fn unzip(self, other: Self) -> (Self, Self) {
        (
            self.pick(other, [0, 2, 4, 6, 8, 10, 12, 14]),
            self.pick(other, [1, 3, 5, 7, 9, 11, 13, 15]),
        )
    }
}
