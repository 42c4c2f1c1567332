//! Elimination on the complete rows of a sample, with the rows behind a contradiction.

use crate::error::Result;
use crate::logic::gf2::{Added, Sum, System};
use crate::logic::{Lists, Sample};
use crate::run::Deadline;

/// What the complete rows say about a parity.
pub enum Elimination {
    /// The parities that fit them are the solutions of this system.
    Solved(System),
    /// These rows add up to the row `0…0|1`, which no parity fits.
    Contradiction(Vec<usize>),
}

/// Eliminates the labelled rows of `sample` that have no masked cell.
pub fn eliminate(sample: &Sample, deadline: Deadline) -> Result<Elimination> {
    let mut system = System::new(sample.width());
    // Each equation is the sum of one row and some earlier equations.
    let (mut rows, mut parents) = (Vec::new(), Lists::new());

    for (count, (index, row, label)) in
        sample.labelled().filter(|(_, row, _)| row.masked.is_empty()).enumerate()
    {
        if count.is_multiple_of(256) {
            deadline.check()?;
        }
        let added = system.add(Sum::new(row.ones, label), |equation| parents.push_item(equation));
        if added == Added::Implied {
            parents.truncate(rows.len());
            continue;
        }
        rows.push(index);
        parents.close();
        if added == Added::Contradiction {
            return Ok(Elimination::Contradiction(ancestors(&rows, &parents)));
        }
    }
    system.simplify();
    Ok(Elimination::Solved(system))
}

/// The rows whose sum is the last equation.
fn ancestors(rows: &[usize], parents: &Lists<usize>) -> Vec<usize> {
    let mut used = vec![false; rows.len()];
    used[rows.len() - 1] = true;
    for equation in (0..rows.len()).rev() {
        if used[equation] {
            parents[equation].iter().for_each(|&parent| used[parent] ^= true);
        }
    }
    rows.iter().zip(used).filter_map(|(&row, used)| used.then_some(row)).collect()
}

/// Checks a contradiction without the eliminator: an even number of 1s a column, an odd one of labels.
pub fn is_contradiction(sample: &Sample, rows: &[usize]) -> bool {
    let mut odd = vec![false; sample.width()];
    let mut odd_labels = false;
    for (_, row, label) in
        sample.select(rows.iter().copied()).labelled().filter(|(_, row, _)| row.masked.is_empty())
    {
        row.ones.iter().for_each(|attribute| odd[attribute.index()] ^= true);
        odd_labels ^= label;
    }
    odd_labels && !odd.contains(&true)
}
