//! A sample turned on its side, so that one word operation handles 64 rows.

use super::{Lit, Sample, Truth, Var, bits};

/// For each attribute and label, the set of rows (see [`bits`]) that show it.
///
/// This takes three bits a cell even where the sample is sparse.
#[derive(Clone, Debug)]
pub struct Columns {
    rows: usize,
    width: usize,
    /// By literal code: the rows in which the literal is shown to be true.
    shown: Vec<u64>,
    masked: Vec<u64>,
    labelled: [Vec<u64>; 2],
}

impl Columns {
    /// Transposes `sample`.
    pub fn new(sample: &Sample) -> Self {
        let (rows, width) = (sample.len(), sample.width());
        let words = bits::words_for(rows);
        let mut shown = vec![0; 2 * width * words];
        let mut masked = vec![0; width * words];
        if let Some((one_rows, masked_rows)) = sample.words() {
            transpose(one_rows, width, &mut shown, 2 * words);
            transpose(masked_rows, width, &mut masked, words);
        } else {
            for (index, (row, _)) in sample.iter().enumerate() {
                row.ones
                    .iter()
                    .for_each(|one| bits::insert(&mut shown[2 * one.index() * words..], index));
                row.masked
                    .iter()
                    .for_each(|star| bits::insert(&mut masked[star.index() * words..], index));
            }
        }
        let all = bits::full(rows);
        for attribute in 0..width {
            let (ones, zeros) = shown[2 * attribute * words..][..2 * words].split_at_mut(words);
            for (word, zero) in zeros.iter_mut().enumerate() {
                *zero = all[word] & !ones[word] & !masked[attribute * words + word];
            }
        }
        let labelled = [Truth::Zero, Truth::One].map(|label| {
            let word = |labels: &[Truth]| {
                labels.iter().rev().fold(0, |word, &l| word << 1 | u64::from(l == label))
            };
            sample.labels().chunks(64).map(word).collect()
        });
        Self { rows, width, shown, masked, labelled }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of attributes.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of words in each set of rows.
    #[inline]
    pub fn words(&self) -> usize {
        bits::words_for(self.rows)
    }

    /// The rows in which `lit` is shown to be true.
    #[inline]
    pub fn shown(&self, lit: Lit) -> &[u64] {
        &self.shown[lit.code() * self.words()..][..self.words()]
    }

    /// The rows in which `attribute` is masked.
    #[inline]
    pub fn masked(&self, attribute: Var) -> &[u64] {
        &self.masked[attribute.index() * self.words()..][..self.words()]
    }

    /// The rows whose label is shown to be `label`.
    #[inline]
    pub fn labelled(&self, label: bool) -> &[u64] {
        &self.labelled[usize::from(label)]
    }
}

/// Writes the column of attribute `a` of `rows` to `columns[a * spacing..]`.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn transpose(rows: &[u64], width: usize, columns: &mut [u64], spacing: usize) {
    let stride = bits::words_for(width);
    for (word, rows) in rows.chunks(64 * stride.max(1)).enumerate() {
        for offset in 0..stride {
            let mut block = [0; 64];
            for (slot, row) in block.iter_mut().zip(rows.chunks_exact(stride)) {
                *slot = row[offset];
            }
            bits::transpose(&mut block);
            for (attribute, column) in (offset * 64..width).zip(block) {
                columns[attribute * spacing + word] = column;
            }
        }
    }
}
