//! A byte for each distinct cell of a column, so that its text is interpreted once.

use rustc_hash::FxHashMap;

use super::cell;
use super::record::RawCell;

/// The most values, counting each spelling, that a column may have and still be used.
pub const MAX_VALUES: usize = 255;

/// The code of every spelling past the first [`MAX_VALUES`].
pub const OVERFLOW: u8 = u8::MAX;

const CACHE_BITS: u32 = 5;

#[derive(Clone)]
pub struct Spellings {
    /// Short cells that were seen lately: the packed bytes, above their code.
    cache: [u64; 1 << CACHE_BITS],
    /// The codes of the cells of one byte, where they are known.
    by_byte: [u8; 256],
    codes: FxHashMap<Box<[u8]>, u8>,
    /// By code: the text, and the line on which it first stands.
    pub texts: Vec<(String, u64)>,
    pub overflowed: bool,
}

impl Spellings {
    pub fn new() -> Self {
        let (codes, texts) = Default::default();
        Self { cache: [u64::MAX; _], by_byte: [OVERFLOW; _], codes, texts, overflowed: false }
    }

    #[inline]
    pub fn code(&mut self, raw: RawCell<'_>, line: u64) -> u8 {
        let Some(key) = raw.packed() else { return self.look_up(raw.bytes(), line) };
        let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as usize;
        // An empty slot has the code `OVERFLOW`, and a key that seven bytes 0xFF share.
        if self.cache[slot] >> 8 != key || self.cache[slot] as u8 == OVERFLOW {
            self.cache[slot] = key << 8 | u64::from(self.look_up(raw.bytes(), line));
        }
        self.cache[slot] as u8
    }

    #[inline]
    pub fn code_of_byte(&mut self, byte: u8, line: u64) -> u8 {
        if self.by_byte[usize::from(byte)] == OVERFLOW {
            self.by_byte[usize::from(byte)] = self.look_up(&[byte], line);
        }
        self.by_byte[usize::from(byte)]
    }

    #[inline(never)]
    fn look_up(&mut self, raw: &[u8], line: u64) -> u8 {
        if let Some(&code) = self.codes.get(raw) {
            return code;
        }
        let code = self.texts.len() as u8;
        if code == OVERFLOW {
            self.overflowed = true;
        } else {
            self.codes.insert(raw.into(), code);
            self.texts.push((cell::text(raw), line));
        }
        code
    }
}
