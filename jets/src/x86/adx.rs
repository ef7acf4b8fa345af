//! One row of a long multiplication or division, with the two carry flags of ADX.
//!
//! One flag joins the halves of the products, and the other adds them to the total. Compilers use
//! only one, so this is assembly.
#![allow(unsafe_code)]

use std::arch::asm;

/// Proof that the processor has the instructions.
#[derive(Clone, Copy)]
pub struct Adx(());

/// Runs a row, where `$each` is done to each word of the product before it is added. Gives the word
/// that the product has above the row, and the carry out of the total.
macro_rules! row {
    ($total:ident, $a:ident, $factor:ident, $above:ident, $carries_in:literal, $each:literal) => {{
        assert!(!$a.is_empty() && $total.len() == $a.len());
        let mut above = $above;
        let carry: u8;
        // SAFETY: `Adx::find` saw the instructions, and the loop covers just the two slices.
        unsafe {
            asm!(
                // Clears CF, and sets OF if there is a carry to start with.
                "add {low}, {low}",
                "2:",
                row!(word 0, "{above}", "{high}", $each),
                row!(word 8, "{high}", "{above}", $each),
                row!(word 16, "{above}", "{high}", $each),
                row!(word 24, "{high}", "{above}", $each),
                "lea {a}, [{a} + 32]",
                "lea {total}, [{total} + 32]",
                "lea rcx, [rcx - 1]",
                "jrcxz 3f",
                "jmp 2b",
                "3:",
                "adcx {above}, rcx",
                "seto {carry}",
                a = inout(reg) $a.as_ptr() => _,
                total = inout(reg) $total.as_mut_ptr() => _,
                above = inout(reg) above,
                low = inout(reg) u64::from($carries_in) << 62 => _,
                high = out(reg) _,
                carry = out(reg_byte) carry,
                inout("rcx") $a.len() => _,
                in("rdx") $factor,
                options(nostack),
            );
        }
        (above, u64::from(carry))
    }};
    (word $at:literal, $below:literal, $above:literal, $each:literal) => {
        concat!(
            "mulx ", $above, ", {low}, [{a} + ", $at, "]\n",
            "adcx {low}, ", $below, "\n",
            $each, "\n",
            "adox {low}, [{total} + ", $at, "]\n",
            "mov [{total} + ", $at, "], {low}",
        )
    };
}

impl Adx {
    #[inline]
    pub fn find() -> Option<Adx> {
        (is_x86_feature_detected!("adx") && is_x86_feature_detected!("bmi2")).then_some(Adx(()))
    }

    /// Adds `a * factor + above` to `total`, and gives the word that is carried out. Both have the
    /// same number of blocks, and at least one.
    #[inline(always)]
    pub fn add_product(
        self,
        total: &mut [[u64; 4]],
        a: &[[u64; 4]],
        factor: u64,
        above: u64,
    ) -> u64 {
        let (above, carry) = row!(total, a, factor, above, false, "");
        above + carry
    }

    /// The same for subtraction, which adds the complement and 1.
    #[inline(always)]
    pub fn subtract_product(
        self,
        total: &mut [[u64; 4]],
        a: &[[u64; 4]],
        factor: u64,
        above: u64,
    ) -> u64 {
        let (above, carry) = row!(total, a, factor, above, true, "not {low}");
        above + (1 - carry)
    }
}
