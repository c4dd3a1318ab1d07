//! The few vector operations that circuits are made of.
//!
//! A gate of three inputs is named by its truth table: bit 4a + 2b + c of the table is its output.
//! Applying any formula to the columns [`A`], [`B`] and [`C`] gives that formula's table.

use fearless_simd::prelude::*;

/// The widest vector of the processor. Each bit is a cell.
pub(crate) type Bits<S> = <S as Simd>::u32s;

pub(crate) const A: i32 = 0b1111_0000;
pub(crate) const B: i32 = 0b1100_1100;
pub(crate) const C: i32 = 0b1010_1010;

pub(crate) const XOR: i32 = A ^ B ^ C;
pub(crate) const MAJORITY: i32 = (A & B) | (A & C) | (B & C);
pub(crate) const XOR_AND: i32 = A ^ (B & C);

/// Whether any function of three bits is one instruction. Known at compile time for each `S`.
#[inline(always)]
pub(crate) fn has_ternary_gates<S: Simd>(simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    if simd.level().as_avx512().is_some() {
        return true;
    }
    let _ = simd;
    false
}

/// The gate whose truth table is `TABLE`, on each bit of the vectors.
#[inline(always)]
pub(crate) fn gate<const TABLE: i32, S: Simd>(simd: S, a: Bits<S>, b: Bits<S>, c: Bits<S>) -> Bits<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        use fearless_simd::u32x16;
        use std::arch::x86_64::{__m512i, _mm512_ternarylogic_epi32};
        fearless_simd::kernel!(
            #[inline(always)]
            fn ternary<const TABLE: i32>(_avx512: Avx512, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
                _mm512_ternarylogic_epi32::<TABLE>(a, b, c)
            }
        );
        // Going through slices tells the types what is already so: `Bits<S>` has sixteen lanes.
        let a = u32x16::from_slice(avx512, a.as_slice());
        let b = u32x16::from_slice(avx512, b.as_slice());
        let c = u32x16::from_slice(avx512, c.as_slice());
        let output: u32x16<_> = ternary::<TABLE>(avx512, a.into(), b.into(), c.into()).simd_into(avx512);
        return Bits::<S>::from_slice(simd, output.as_slice());
    }
    match TABLE {
        XOR => a ^ b ^ c,
        MAJORITY => (a & b) | ((a ^ b) & c),
        XOR_AND => a ^ (b & c),
        _ => {
            // The half of the table where `a` is 0, flipped where `a` is 1 and the halves differ.
            let without_a = two_input_gate(simd, TABLE, b, c);
            let halves_differ = two_input_gate(simd, TABLE ^ (TABLE >> 4), b, c);
            without_a ^ (a & halves_differ)
        }
    }
}

/// Bit 2b + c of `table`. The table is always a constant, so only one arm is compiled.
#[inline(always)]
fn two_input_gate<S: Simd>(simd: S, table: i32, b: Bits<S>, c: Bits<S>) -> Bits<S> {
    let is_inverted = table & 1 == 1;
    let plain_table = if is_inverted { !table } else { table };
    let plain = match plain_table & 0b1111 {
        0b0000 => Bits::<S>::splat(simd, 0),
        0b0010 => !b & c,
        0b0100 => b & !c,
        0b0110 => b ^ c,
        0b1000 => b & c,
        0b1010 => c,
        0b1100 => b,
        _ => b | c,
    };
    if is_inverted { !plain } else { plain }
}
