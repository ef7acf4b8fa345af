//! Arithmetic on atoms too long for schoolbook methods, by way of `ibig`.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use fletch_noun::{Heap, Noun, OutOfMemory};
use fletch_vm::{JetResult, Refusal, check_interrupt};
use ibig::UBig;
use ibig::ops::DivRem;

use crate::limits::afford;

/// A bound on the memory that an operation takes, as a multiple of its operands' size.
pub const WORKING_SPACE: u64 = 10;

/// An operation on fewer bytes than this is over within a fraction of a second.
const QUICK_BYTES: usize = 256 << 10;

/// Runs `work` on `inputs`, within the memory limit.
///
/// `ibig` cannot be stopped, and may take minutes. So long work goes to another thread, which an
/// interrupt abandons.
fn compute<const N: usize, T: Send + 'static>(
    heap: &Heap,
    inputs: [&[u8]; N],
    work: fn([&[u8]; N]) -> T,
) -> Result<T, Refusal> {
    let bytes: usize = inputs.iter().map(|input| input.len()).sum();
    afford(heap, bytes as u64, WORKING_SPACE)?;
    if bytes < QUICK_BYTES {
        return Ok(work(inputs));
    }
    let (inputs, (sender, receiver)) = (inputs.map(<[u8]>::to_vec), mpsc::channel());
    thread::Builder::new()
        .spawn(move || sender.send(work(inputs.each_ref().map(Vec::as_slice))).is_ok())
        .map_err(|_| OutOfMemory)?;
    loop {
        check_interrupt(heap)?;
        match receiver.recv_timeout(Duration::from_millis(10)) {
            Err(RecvTimeoutError::Timeout) => {}
            result => return Ok(result.expect("the arithmetic does not panic")),
        }
    }
}

fn atom(heap: &Heap, value: &UBig) -> JetResult {
    Ok(heap.atom_from_bytes(&value.to_le_bytes())?)
}

/// The product of two atoms, given as their bytes.
pub fn multiply(heap: &Heap, a: &[u8], b: &[u8]) -> JetResult {
    atom(heap, &compute(heap, [a, b], |[a, b]| UBig::from_le_bytes(a) * UBig::from_le_bytes(b))?)
}

/// The quotient and remainder of two atoms. `b` is not zero.
pub fn divide(heap: &Heap, a: &[u8], b: &[u8]) -> Result<(Noun, Noun), Refusal> {
    let (quotient, remainder) =
        compute(heap, [a, b], |[a, b]| UBig::from_le_bytes(a).div_rem(UBig::from_le_bytes(b)))?;
    Ok((atom(heap, &quotient)?, atom(heap, &remainder)?))
}

/// The [`square_root`] of an atom.
pub fn root(heap: &Heap, a: &[u8]) -> JetResult {
    atom(heap, &compute(heap, [a], |[a]| square_root(&UBig::from_le_bytes(a)))?)
}

/// The decimal digits of an atom.
pub fn to_decimal(heap: &Heap, a: &[u8]) -> Result<String, Refusal> {
    compute(heap, [a], |[a]| UBig::from_le_bytes(a).to_string())
}

/// The atom that `text` spells in decimal digits and dots.
pub fn from_decimal(heap: &Heap, text: &[u8]) -> JetResult {
    let value = compute(heap, [text], |[text]| {
        text.iter()
            .filter(|&&byte| byte != b'.')
            .map(|&digit| char::from(digit))
            .collect::<String>()
            .parse()
    })?;
    atom(heap, &value.map_err(|_| Refusal::Decline)?)
}

/// The square root of `a`, rounded down.
pub fn square_root(a: &UBig) -> UBig {
    if let Ok(small) = u128::try_from(a) {
        return UBig::from(small.isqrt());
    }
    // The root of the top half is good to half the bits, and one Newton step doubles that.
    let shift = (a.bit_len() - 1) / 4;
    let guess = (square_root(&(a >> (2 * shift))) + 1u8) << shift;
    let mut root = (a / &guess + guess) >> 1;
    while &root * &root > *a {
        root -= 1u8;
    }
    root
}
