//! Threshold functions: sorted weights first, then their permutations, then their signs.

use itertools::Itertools;

use crate::class::enumerate::{Listing, Size};
use crate::error::Result;
use crate::logic::Threshold;

/// Fills `tables` with the threshold functions, and returns weights for each.
pub fn list(monotone: bool, tables: &mut Listing) -> Result<Vec<Threshold>> {
    let attributes = tables.attributes;
    let mut found = Found { tables, functions: Vec::new(), sums: Vec::new(), table: Vec::new() };
    // By Cramer's rule and Hadamard's inequality, no function needs a larger integer weight.
    let n = attributes as f64;
    let largest = ((n + 1.0).powf((n + 1.0) / 2.0) / n.exp2() + 1e-6) as i64;
    for top in 0..=largest {
        for mut weights in (0..=top).combinations_with_replacement(attributes.saturating_sub(1)) {
            weights.resize(attributes, top);
            for threshold in (0..=weights.iter().sum::<i64>() + 1).rev() {
                found.add_permutations(Threshold { weights: weights.clone(), threshold })?;
            }
        }
    }
    if monotone {
        return Ok(found.functions);
    }
    // Small weights came first, so only relevant attributes have one, and each sign is a new function.
    let size = found.functions.iter().map(|function| 1 << function.support().count()).sum();
    if size > found.tables.limit as u128 {
        return Err(found.tables.too_large(Size::Exactly(size)));
    }
    for attribute in 0..attributes {
        for index in 0..found.functions.len() {
            let weight = found.functions[index].weights[attribute];
            if weight != 0 {
                let mut function = found.functions[index].clone();
                function.weights[attribute] = -weight;
                function.threshold -= weight;
                found.add(&function)?;
            }
        }
    }
    Ok(found.functions)
}

struct Found<'a> {
    tables: &'a mut Listing,
    functions: Vec<Threshold>,
    /// Room for the weighted sum and the value of each example.
    sums: Vec<i16>,
    table: Vec<u64>,
}

impl Found<'_> {
    fn add(&mut self, function: &Threshold) -> Result<()> {
        self.tables.deadline.check()?;
        self.sums.resize(1 << function.weights.len(), 0);
        for (index, &weight) in function.weights.iter().enumerate() {
            let (without, with) = self.sums.split_at_mut(1 << index);
            with.iter_mut()
                .zip(without)
                .for_each(|(with, without)| *with = *without + weight as i16);
        }
        let push = |word: u64, &sum: &i16| word << 1 | u64::from(sum >= function.threshold as i16);
        self.table.clear();
        self.table.extend(self.sums.chunks(64).map(|sums| sums.iter().rfold(0, push)));
        if self.tables.insert(&self.table)? {
            self.functions.push(function.clone());
        }
        Ok(())
    }

    /// Adds `function`, and if it is new, all that swapping neighbouring weights leads to.
    fn add_permutations(&mut self, mut function: Threshold) -> Result<()> {
        let mut next = self.functions.len();
        self.add(&function)?;
        while let Some(reached) = self.functions.get(next) {
            function.weights.copy_from_slice(&reached.weights);
            for right in 1..function.weights.len() {
                if function.weights[right - 1] < function.weights[right] {
                    function.weights.swap(right - 1, right);
                    self.add(&function)?;
                    function.weights.swap(right - 1, right);
                }
            }
            next += 1;
        }
        Ok(())
    }
}
