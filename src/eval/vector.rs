//! A [`Plane`] in registers, for each instruction set.
//!
//! Left to itself the compiler splits a plane into words wherever a loop tests it, which makes
//! propagation several times slower. So the operations are spelled out as intrinsics.

use std::ops::{BitAnd, BitOr, Not};

use multiversion::multiversion;
use multiversion::target::match_target;

use super::plane::Plane;

/// A set of lanes.
pub(super) trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    fn of(plane: Plane) -> Self;
    fn plane(self) -> Plane;
    fn any(self) -> bool;
}

impl Vector for Plane {
    #[inline(always)]
    fn of(plane: Plane) -> Self {
        plane
    }

    #[inline(always)]
    fn plane(self) -> Plane {
        self
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.any()
    }
}

/// Work that is written once for every [`Vector`].
pub(super) trait Kernel {
    /// Must be `#[inline(always)]`, like all that it calls, to be compiled for the instruction set.
    fn run<V: Vector>(self) -> Plane;
}

/// Runs `kernel` with the widest vectors that the CPU has.
#[inline]
pub(super) fn dispatch<K: Kernel>(kernel: K) -> Plane {
    #[cfg(test)]
    match forced::BITS.get() {
        64 => return kernel.run::<Plane>(),
        #[cfg(target_arch = "x86_64")]
        256 => return kernel.run::<x86::Avx2>(),
        #[cfg(target_arch = "x86_64")]
        512 => return kernel.run::<x86::Avx512>(),
        _ => {}
    }
    widest(kernel)
}

#[cfg(test)]
pub(crate) mod forced {
    thread_local!(pub(super) static BITS: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });

    /// Runs `test` once for each width of vector that the CPU has, with this thread held to it.
    pub fn with_each_kernel(mut test: impl FnMut(u32)) {
        let mut widths = vec![64];
        #[cfg(target_arch = "x86_64")]
        widths.extend(
            [
                is_x86_feature_detected!("avx2").then_some(256),
                is_x86_feature_detected!("avx512f").then_some(512),
            ]
            .iter()
            .flatten(),
        );
        for bits in widths {
            BITS.set(bits);
            test(bits);
        }
        BITS.set(0);
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn widest<K: Kernel>(kernel: K) -> Plane {
    match_target! {
        "x86_64+avx512f" => kernel.run::<x86::Avx512>(),
        "x86_64+avx2" => kernel.run::<x86::Avx2>(),
        _ => kernel.run::<Plane>(),
    }
}

/// Only [`dispatch`] may name these types, since it checks that the CPU has their instructions.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{BitAnd, BitOr, Not, Plane, Vector};

    macro_rules! operator {
        ($name:ident, $operator:ident, $method:ident, $intrinsic:ident) => {
            impl $operator for $name {
                type Output = Self;

                #[inline(always)]
                fn $method(mut self, other: Self) -> Self {
                    for index in 0..self.0.len() {
                        // SAFETY: `dispatch` has found the instruction set.
                        self.0[index] = unsafe { $intrinsic(self.0[index], other.0[index]) };
                    }
                    self
                }
            }
        };
    }

    macro_rules! vector {
        ($name:ident, $registers:ty, $and:ident, $or:ident, $xor:ident, $any:pat => $test:expr) => {
            #[derive(Clone, Copy)]
            pub struct $name($registers);

            impl Vector for $name {
                #[inline(always)]
                fn of(plane: Plane) -> Self {
                    // SAFETY: both types are 64 bytes, any of which are valid.
                    Self(unsafe { transmute::<Plane, $registers>(plane) })
                }

                #[inline(always)]
                fn plane(self) -> Plane {
                    // SAFETY: as above.
                    unsafe { transmute::<$registers, Plane>(self.0) }
                }

                #[inline(always)]
                fn any(self) -> bool {
                    let $any = self.0;
                    // SAFETY: `dispatch` has found the instruction set.
                    unsafe { $test }
                }
            }

            operator!($name, BitAnd, bitand, $and);
            operator!($name, BitOr, bitor, $or);

            impl Not for $name {
                type Output = Self;

                #[inline(always)]
                fn not(mut self) -> Self {
                    for register in &mut self.0 {
                        // SAFETY: `dispatch` has found the instruction set.
                        *register = unsafe { $xor(*register, Self::of(Plane::ALL).0[0]) };
                    }
                    self
                }
            }
        };
    }

    vector!(Avx2, [__m256i; 2], _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256,
        [low, high] => _mm256_testz_si256(_mm256_or_si256(low, high), _mm256_set1_epi8(-1)) == 0);
    vector!(Avx512, [__m512i; 1], _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512,
        [all] => _mm512_test_epi64_mask(all, all) != 0);
}
