//! From rows that clash to a minimal set of them.

use crate::error::Result;

/// Shrinks `rows`, which are a clash at every moment, until none can be left out.
///
/// The last row of the shortest prefix that clashes is needed, and the rows after it are not. It
/// moves to the front, and the search repeats. Each needed row costs a logarithmic number of questions.
pub fn shrink(rows: &mut Vec<usize>, is_clash: impl Fn(&[usize]) -> Result<bool>) -> Result<()> {
    let mut needed = 0;
    // In a small clash the next needed row is far from the end, and in a large one it is close.
    let mut from_end = false;
    while needed < rows.len() {
        let before = rows.len();
        // No prefix shorter than `least` clashes.
        let (mut least, mut stride) = (needed, 1);
        while least < rows.len() {
            let reach = stride.min((rows.len() - least).div_ceil(2));
            let length = if from_end { rows.len() - reach } else { least + reach - 1 };
            if is_clash(&rows[..length])? {
                rows.truncate(length);
            } else {
                least = length + 1;
            }
            stride = stride.saturating_mul(2);
        }
        if needed < rows.len() {
            from_end = (before - rows.len()).pow(2) < rows.len() - needed;
            rows[needed..].rotate_right(1);
            needed += 1;
        }
    }
    Ok(())
}
