//! Schoolbook multiplication by AVX-512 IFMA, which multiplies eight pairs of 52-bit digits at once.
//!
//! The product is made a vector of columns at a time, from the lowest. A column's sum has twelve
//! spare bits, so carries wait until the vector is complete.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::hint::cold_path;
use std::mem::{MaybeUninit, replace, transmute};
use std::ptr;

use crate::bit_string::low_mask;

const DIGIT_BITS: u32 = 52;
const DIGIT_MASK: i64 = (1 << DIGIT_BITS) - 1;
/// The bytes of a number that eight digits hold.
const VECTOR_BYTES: usize = DIGIT_BITS as usize;
const MOST_VECTORS: usize = 64;

/// Columns that are left out add less than 2^62 to the lowest that is kept. With this many bytes
/// between that and the wanted words, a carry is lost only once in 2^26 times.
const GUARD_BYTES: usize = 11;

/// For each byte of a vector, the byte of the number that it starts from.
const SPREAD: __m512i = permutation(false);
/// For each byte of the number, its place in a vector where each two digits have been joined.
const GATHER: __m512i = permutation(true);

const fn permutation(gathers: bool) -> __m512i {
    let (mut sources, mut at) = ([0u8; 64], 0);
    while at < 64 {
        sources[at as usize] =
            if gathers { at / 13 * 16 + at % 13 } else { at / 8 * 13 / 2 + at % 8 };
        at += 1;
    }
    // SAFETY: any 64 bytes are a vector.
    unsafe { transmute(sources) }
}

/// Proof that the processor has the instructions.
#[derive(Clone, Copy)]
pub struct Ifma(());

impl Ifma {
    /// The longest operand.
    pub const MOST_WORDS: usize = MOST_VECTORS * VECTOR_BYTES / 8;

    #[inline]
    pub fn find() -> Option<Ifma> {
        let is_found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512ifma");
        is_found.then_some(Ifma(()))
    }

    /// Fills `out` with the words of `a * b` that follow the first `skipped`. If any are skipped,
    /// the number in `out` may be one too small.
    #[inline]
    pub fn multiply(self, out: &mut [u64], a: &[u64], b: &[u64], skipped: usize) {
        // SAFETY: `find` saw each of the features.
        unsafe { multiply(out, a, b, skipped) }
    }
}

/// Room for the digits of an operand, between two vectors of zeros.
type Room = [MaybeUninit<__m512i>; MOST_VECTORS + 2];

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512ifma")]
fn multiply(out: &mut [u64], a: &[u64], b: &[u64], skipped: usize) {
    let (mut room, mut other_room): (Room, Room) =
        ([MaybeUninit::uninit(); _], [MaybeUninit::uninit(); _]);
    let is_square = ptr::eq(a, b);
    let long = spread(if a.len() < b.len() { b } else { a }, &mut room);
    let short = if is_square {
        long
    } else {
        spread(if a.len() < b.len() { a } else { b }, &mut other_room)
    };
    let short = &short[1..short.len() - 1];

    let (from, to) = (8 * skipped, 8 * (skipped + out.len()));
    let (first, last) =
        (from.saturating_sub(GUARD_BYTES) / VECTOR_BYTES, to.div_ceil(VECTOR_BYTES));
    let (mut carries, mut waiting) = (Carries::new(), None);
    let mut finish = |(at, sums): (usize, [__m512i; 2])| {
        store(out, carries.settle(sums), (at * VECTOR_BYTES) as isize - from as isize);
    };
    for at in first..last {
        let mut columns = Columns::new();
        // A square takes only the products of a digit with a higher one, and doubles them.
        let end = if is_square { at / 2 } else { at + 1 }.min(short.len());
        let start = (at + 2).saturating_sub(long.len());
        for row in start..end {
            columns.add(long[at - row], long[at - row + 1], &short[row], [u8::MAX; 8]);
        }
        let sums = match short.get(end) {
            Some(middle) if is_square => {
                columns.add(long[at - end], long[at - end + 1], middle, ABOVE_DIAGONAL[at % 2]);
                add_squares(columns.sums(), *middle, at % 2)
            }
            _ => columns.sums(),
        };
        // Carrying is one long chain. A turn late, it overlaps these products rather than waiting.
        if let Some(earlier) = waiting.replace((at, sums)) {
            finish(earlier);
        }
    }
    if let Some(earlier) = waiting {
        finish(earlier);
    }
}

/// For an even and an odd vector of a square, the columns where each digit of its middle row meets
/// a higher one.
const ABOVE_DIAGONAL: [[__mmask8; 8]; 2] =
    [[0xfe, 0xf8, 0xe0, 0x80, 0, 0, 0, 0], [0xff, 0xff, 0xff, 0xff, 0xfe, 0xf8, 0xe0, 0x80]];

/// Doubles `sums`, and adds the squares of one half of `digits` to the even columns.
#[inline]
#[target_feature(enable = "avx512f,avx512ifma")]
fn add_squares([low, high]: [__m512i; 2], digits: __m512i, half: usize) -> [__m512i; 2] {
    let sources = _mm512_add_epi64(
        _mm512_setr_epi64(0, 0, 1, 1, 2, 2, 3, 3),
        _mm512_set1_epi64(4 * half as i64),
    );
    let digits = _mm512_maskz_permutexvar_epi64(0x55, sources, digits);
    [
        _mm512_madd52lo_epu64(_mm512_add_epi64(low, low), digits, digits),
        _mm512_madd52hi_epu64(_mm512_add_epi64(high, high), digits, digits),
    ]
}

/// The digits of `words`, between two vectors of zeros. IFMA ignores what lies above a digit.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
fn spread<'room>(words: &[u64], room: &'room mut Room) -> &'room [__m512i] {
    let len = size_of_val(words);
    let room = &mut room[..len.div_ceil(VECTOR_BYTES) + 2];
    let [below, vectors @ .., above] = room else { unreachable!("there are at least two") };
    below.write(_mm512_setzero_si512());
    above.write(_mm512_setzero_si512());
    for (index, vector) in vectors.iter_mut().enumerate() {
        let at = index * VECTOR_BYTES;
        // SAFETY: `at` is within the words, and the mask covers no byte past them.
        let bytes = unsafe {
            _mm512_maskz_loadu_epi8(low_mask((len - at) as u64), words.as_ptr().byte_add(at).cast())
        };
        let shifts = _mm512_setr_epi64(0, 4, 0, 4, 0, 4, 0, 4);
        vector.write(_mm512_srlv_epi64(_mm512_permutexvar_epi8(SPREAD, bytes), shifts));
    }
    // SAFETY: each has just been written.
    unsafe { room.assume_init_ref() }
}

/// Writes eight digits from byte `at` of `out`, as far as they fall within it.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
fn store(out: &mut [u64], digits: __m512i, at: isize) {
    let joined = _mm512_or_si512(
        _mm512_srlv_epi64(digits, _mm512_setr_epi64(0, 12, 0, 12, 0, 12, 0, 12)),
        _mm512_slli_epi64::<DIGIT_BITS>(_mm512_bsrli_epi128::<8>(digits)),
    );
    let before =
        |edge: usize| low_mask((edge as isize - at).clamp(0, VECTOR_BYTES as isize) as u64);
    let mask = before(size_of_val(out)) & !before(0);
    let (address, bytes) =
        (out.as_mut_ptr().wrapping_byte_offset(at), _mm512_permutexvar_epi8(GATHER, joined));
    // SAFETY: the mask covers no byte outside `out`.
    unsafe { _mm512_mask_storeu_epi8(address.cast(), mask, bytes) }
}

/// Eight columns' sums of the low and of the high halves of products. Each is kept in four parts,
/// so that no multiplication waits for the one before.
struct Columns([[__m512i; 2]; 4]);

impl Columns {
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn new() -> Columns {
        Columns([[_mm512_setzero_si512(); 2]; 4])
    }

    /// Adds each of `factors` times the digits that lie that many places before `digits`, in the
    /// columns of its mask.
    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    fn add(&mut self, below: __m512i, digits: __m512i, factors: &__m512i, masks: [__mmask8; 8]) {
        // SAFETY: a vector is eight words.
        let factors: &[i64; 8] = unsafe { transmute(factors) };
        macro_rules! rows {
            ($($row:literal)*) => {$(
                let shifted = match $row {
                    0 => digits,
                    _ => _mm512_alignr_epi64::<{ (8 - $row) % 8 }>(digits, below),
                };
                let (factor, [low, high]) = (_mm512_set1_epi64(factors[$row]), &mut self.0[$row % 4]);
                *low = _mm512_mask_madd52lo_epu64(*low, masks[$row], shifted, factor);
                *high = _mm512_mask_madd52hi_epu64(*high, masks[$row], shifted, factor);
            )*};
        }
        rows!(0 1 2 3 4 5 6 7);
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    fn sums(&self) -> [__m512i; 2] {
        let [a, b, c, d] = self.0;
        let sum = |half: usize| {
            _mm512_add_epi64(_mm512_add_epi64(a[half], b[half]), _mm512_add_epi64(c[half], d[half]))
        };
        [sum(0), sum(1)]
    }
}

/// What one vector of columns passes to the next. Only the last lanes matter.
struct Carries {
    high: __m512i,
    excess: __m512i,
    bit: u32,
}

impl Carries {
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn new() -> Carries {
        Carries { high: _mm512_setzero_si512(), excess: _mm512_setzero_si512(), bit: 0 }
    }

    /// The digits of the next columns.
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn settle(&mut self, [low, high]: [__m512i; 2]) -> __m512i {
        let mask = _mm512_set1_epi64(DIGIT_MASK);
        let pass_on = |sums, excess, earlier: &mut __m512i| {
            let incoming = _mm512_alignr_epi64::<7>(excess, replace(earlier, excess));
            _mm512_add_epi64(sums, incoming)
        };
        let sums = pass_on(low, high, &mut self.high);
        let excess = _mm512_srli_epi64::<DIGIT_BITS>(sums);
        let sums = pass_on(_mm512_and_si512(sums, mask), excess, &mut self.excess);
        // Now a column carries at most 1, and random ones almost never do.
        let overflows = u32::from(_mm512_cmpgt_epu64_mask(sums, mask));
        if overflows | self.bit == 0 {
            return sums;
        }
        cold_path();
        // Adding the masks ripples those carries through the full columns.
        let full = u32::from(_mm512_cmpeq_epu64_mask(sums, mask));
        let rippled = (overflows << 1 | self.bit) + full;
        self.bit = rippled >> 8;
        let sums = _mm512_mask_add_epi64(sums, (rippled ^ full) as u8, sums, _mm512_set1_epi64(1));
        _mm512_and_si512(sums, mask)
    }
}
