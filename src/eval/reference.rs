//! The definition, written out. It shares no code with the evaluator that it checks.

use std::ops::Range;

use crate::logic::{Assignment, Domain, Formula, Row, Truth, Var};

/// The value of `formula` on `row`, by trying every completion: for tests on few masked cells.
pub fn reference(formula: &Formula, row: Row<'_>, domain: &Domain) -> Truth {
    let masked_in = |column: Range<usize>| -> Vec<Var> {
        let cells = column.map(Var::from_index);
        if cells.clone().any(|cell| row.get(cell) == Truth::One) {
            return Vec::new();
        }
        cells.filter(|&cell| row.get(cell) == Truth::Star).collect()
    };
    // For each masked column, the attributes that each way to fill it sets to 1.
    let mut choices: Vec<Vec<Vec<Var>>> = Vec::new();
    let free = row.masked.iter().filter(|&cell| domain.is_free(cell));
    choices.extend(free.map(|cell| vec![vec![], vec![cell]]));
    let open = domain.categories().iter().cloned().map(masked_in).filter(|cells| !cells.is_empty());
    choices.extend(open.map(|cells| cells.into_iter().map(|cell| vec![cell]).collect()));
    for chain in domain.chains() {
        let cuts: Vec<Var> = row.masked.iter().filter(|cut| chain.contains(&cut.index())).collect();
        choices.push((0..=cuts.len()).map(|level| cuts[..level].to_vec()).collect());
    }

    let mut example: Assignment = row.cells().map(|cell| cell == Truth::One).collect();
    let mut seen = [false; 2];
    complete(&choices, &mut example, &mut |example| {
        seen[usize::from(formula.holds(|attribute| example[attribute]))] = true;
    });
    Truth::from_reach(seen[0], seen[1])
}

fn complete(
    choices: &[Vec<Vec<Var>>],
    example: &mut Assignment,
    visit: &mut impl FnMut(&Assignment),
) {
    let Some((first, rest)) = choices.split_first() else { return visit(example) };
    for ones in first {
        ones.iter().for_each(|one| example.0[one.index()] = true);
        complete(rest, example, visit);
        ones.iter().for_each(|one| example.0[one.index()] = false);
    }
}
