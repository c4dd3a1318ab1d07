//! The few vector operations that circuits are made of.

use fearless_simd::prelude::*;

/// The widest vector of the processor. Each bit is a cell.
pub(super) type Bits<S> = <S as Simd>::u32s;

/// Whether any function of three bits is one instruction. Known at compile time for each `S`.
#[inline(always)]
pub(super) fn has_ternary_gates<S: Simd>(simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    if simd.level().as_avx512().is_some() {
        return true;
    }
    let _ = simd;
    false
}

/// Bit 4a + 2b + c of `TABLE`, for each bit of the vectors.
#[inline(always)]
pub(super) fn gate<const TABLE: i32, S: Simd>(simd: S, a: Bits<S>, b: Bits<S>, c: Bits<S>) -> Bits<S> {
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
        let wide: u32x16<_> = ternary::<TABLE>(
            avx512,
            u32x16::from_slice(avx512, a.as_slice()).into(),
            u32x16::from_slice(avx512, b.as_slice()).into(),
            u32x16::from_slice(avx512, c.as_slice()).into(),
        )
        .simd_into(avx512);
        return Bits::<S>::from_slice(simd, wide.as_slice());
    }
    match TABLE {
        XOR => a ^ b ^ c,
        MAJORITY => (a & b) | ((a ^ b) & c),
        XOR_AND => a ^ (b & c),
        _ => {
            let mut result = Bits::<S>::splat(simd, 0);
            for row in (0..8).filter(|row| TABLE >> row & 1 == 1) {
                result |= (if row & 4 != 0 { a } else { !a })
                    & (if row & 2 != 0 { b } else { !b })
                    & (if row & 1 != 0 { c } else { !c });
            }
            result
        }
    }
}

pub(super) const XOR: i32 = 0x96;
pub(super) const MAJORITY: i32 = 0xE8;
/// a ^ (b & c)
pub(super) const XOR_AND: i32 = 0x78;

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, bytes: &[u8], at: usize) -> Bits<S> {
    S::u8s::from_slice(simd, &bytes[at..at + S::u8s::LEN]).bitcast()
}

#[inline(always)]
pub(super) fn store<S: Simd>(bits: Bits<S>, bytes: &mut [u8], at: usize) {
    bits.to_bytes().store_slice(&mut bytes[at..at + S::u8s::LEN]);
}
