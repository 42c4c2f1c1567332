//! `.obs` lines, 64 cells at a time.

use multiversion::multiversion;
use multiversion::target::match_target;

use super::{Words, split_label};
use crate::error::Cause;
use crate::logic::{ShapeError, Truth, bits};

/// Appends the leading lines of `text` that hold `width` cells, perhaps a label, and nothing else.
/// Stops at `most` rows in all. Returns the number of bytes taken.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn push_plain(text: &[u8], width: usize, most: usize, rows: &mut Words) -> usize {
    let stride = bits::words_for(width);
    // One allocation a batch, unless the caller wants all there is.
    let words = most.saturating_sub(rows.labels.len()).saturating_mul(stride);
    if rows.labels.len() <= 1 && words <= 1 << 21 {
        rows.ones.reserve(words);
        rows.masked.reserve(words);
    }
    let mut start = 0;
    'lines: while let Some(tail) = text.get(start + width..).filter(|_| rows.labels.len() < most) {
        let (label, tail_bytes) = match *tail {
            [b'\n', ..] if width > 0 => (b'*', 1),
            [b'|', label, b'\n', ..] => (label, 3),
            [b'\r', b'\n', ..] if width > 0 => (b'*', 2),
            [b'|', label, b'\r', b'\n', ..] => (label, 4),
            _ => break,
        };
        let Some(label) = Truth::from_byte(label) else { break };
        for word in 0..stride {
            let rest = &text[start + 64 * word..];
            let mut padded;
            let chunk = if let Some(chunk) = rest.first_chunk() {
                chunk
            } else {
                padded = [0; 64];
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            };
            let [zeros, ones, masked] = match_target! {
                "x86_64+avx2" => find_cells_avx2(chunk),
                _ => find_cells(chunk),
            };
            let cells = u64::MAX >> (64 * (word + 1)).saturating_sub(width);
            if cells & !(zeros | ones | masked) != 0 {
                break 'lines;
            }
            rows.ones.push(ones & cells);
            rows.masked.push(masked & cells);
        }
        rows.labels.push(label);
        start += width + tail_bytes;
    }
    rows.trim(width);
    start
}

/// The positions of `0`, of `1` and of `*`.
#[inline(always)]
fn find_cells(chunk: &[u8; 64]) -> [u64; 3] {
    b"01*".map(|symbol| {
        let hits = chunk.map(|byte| u8::from(byte == symbol));
        // The product gathers the low bits of eight bytes in its top byte.
        let gather = |bytes| u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        hits.as_chunks().0.iter().rev().fold(0, |found, &bytes| found << 8 | gather(bytes))
    })
}

/// [`find_cells`] with `movemask`, which the compiler does not find by itself.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn find_cells_avx2(chunk: &[u8; 64]) -> [u64; 3] {
    use std::arch::x86_64::{__m256i, _mm256_cmpeq_epi8, _mm256_movemask_epi8, _mm256_set1_epi8};
    // SAFETY: the sizes are equal, and any bytes are a valid vector.
    let [low, high] = unsafe { std::mem::transmute::<[u8; 64], [__m256i; 2]>(*chunk) };
    let half = |half, symbol: u8| {
        let hits = _mm256_cmpeq_epi8(half, _mm256_set1_epi8(symbol.cast_signed()));
        u64::from(_mm256_movemask_epi8(hits).cast_unsigned())
    };
    let find = |symbol| half(low, symbol) | half(high, symbol) << 32;
    [find(b'0'), find(b'1'), find(b'*')]
}

/// Rewrites any line as [`push_plain`] takes it, and returns its width; `None` if it has no row.
pub(super) fn make_plain(line: &[u8], plain: &mut Vec<u8>) -> Result<Option<usize>, Cause> {
    let Some((cells, label)) = split_label(line)? else { return Ok(None) };
    plain.clear();
    plain.extend(cells.iter().filter(|byte| !byte.is_ascii_whitespace()));
    if let Some(at) = plain.iter().position(|&byte| Truth::from_byte(byte).is_none()) {
        let symbol = String::from_utf8_lossy(&plain[at..]).chars().next().unwrap_or_default();
        let likely = match symbol {
            'p' if plain.starts_with(b"psparse") => "sparse",
            ',' | ';' => "csv",
            '-' | '2'..='9' => "cubes",
            _ => return Err(ShapeError::Cell(symbol).into()),
        };
        let cause = ShapeError::Cell(symbol);
        return Err(Cause::Syntax(format!("{cause}; try the option `format: {likely}`")));
    }
    let width = plain.len();
    plain.extend([b'|', label.to_byte(), b'\n']);
    Ok(Some(width))
}

#[cfg(test)]
mod tests {
    use super::find_cells;

    #[test]
    fn each_kernel_finds_each_symbol_at_each_position() {
        for (position, byte) in itertools::iproduct!(0..64, 0..=u8::MAX) {
            let mut chunk = [b' '; 64];
            chunk[position] = byte;
            let expected = b"01*".map(|symbol| u64::from(symbol == byte) << position);
            assert_eq!(find_cells(&chunk), expected);
            #[cfg(target_arch = "x86_64")]
            if is_x86_feature_detected!("avx2") {
                // SAFETY: the CPU has the instructions.
                assert_eq!(unsafe { super::find_cells_avx2(&chunk) }, expected);
            }
        }
    }
}
