//! Ranges of small formulas. A formula is a word with a bit for each clause of a fixed list.

use itertools::Itertools;

use crate::error::Result;
use crate::logic::{Cnf, Lit, Var};
use crate::run::Deadline;

pub struct Formulas {
    pub variables: usize,
    clauses: Vec<Vec<Lit>>,
    /// In order of their number of clauses, so that the first counterexample is a small one.
    pub sets: Vec<u32>,
    pub description: String,
}

impl Formulas {
    /// The sets of at most `most` of the 16 clauses over two variables, empty and tautological ones included.
    pub fn two(most: u32) -> Self {
        let clauses = (0..4).map(Lit::from_code).powerset().collect();
        let sets = (0..1u32 << 16).filter(|set| set.count_ones() <= most);
        let sets = sets.sorted_by_key(|set| set.count_ones()).collect_vec();
        let bound = if most < 16 { format!(" of up to {most} clauses") } else { String::new() };
        let description = format!("all {} clause sets{bound} over 2 variables", sets.len());
        Self { variables: 2, clauses, sets, description }
    }

    /// The 3-CNFs over three variables, one of each class under renaming and negating variables:
    /// those of at most `most` of the 26 clauses, and all whose clauses have three literals.
    pub fn three(most: u32, deadline: Deadline) -> Result<Self> {
        let cells =
            std::iter::repeat_n([None, Some(true), Some(false)], 3).multi_cartesian_product();
        let clause = |signs: Vec<Option<bool>>| {
            Var::all(3).zip(signs).filter_map(|(x, sign)| Some(x.lit(sign?))).collect_vec()
        };
        let clauses = cells.skip(1).map(clause).sorted_by_key(Vec::len).collect_vec();
        let images = symmetries(&clauses);
        let image = |set: u32, map: &Vec<u32>| members(set).map(|clause| map[clause]).sum::<u32>();
        let narrow = (1 << clauses.partition_point(|clause| clause.len() < 3)) - 1;
        // The greatest set of a class is still the greatest without its lowest clause, so each class
        // is reached exactly once by adding ever lower clauses.
        let (mut sets, mut next) = (vec![0u32], 0);
        while let Some(&set) = sets.get(next) {
            deadline.check()?;
            next += 1;
            let larger = (0..set.trailing_zeros().min(26)).map(|clause| set | 1 << clause);
            let in_range = larger.filter(|set| set.count_ones() <= most || set & narrow == 0);
            sets.extend(in_range.filter(|&set| images.iter().all(|map| image(set, map) <= set)));
        }
        let bound = if most < 26 {
            format!(" with up to {most} clauses or only clauses of 3 literals")
        } else {
            String::new()
        };
        let description =
            format!("all {} 3-CNFs over 3 variables{bound}, up to symmetry", sets.len());
        Ok(Self { variables: 3, clauses, sets, description })
    }

    pub fn cnf(&self, set: u32) -> Cnf {
        Cnf::new(
            self.variables,
            members(set).map(|clause| self.clauses[clause].iter().copied()).collect(),
        )
    }
}

fn members(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// For each of the 48 ways to rename and negate three variables, the bit that each clause goes to.
fn symmetries(clauses: &[Vec<Lit>]) -> Vec<Vec<u32>> {
    let map = |(names, flips): (Vec<Var>, usize)| {
        let rename = |lit: &Lit| {
            names[lit.var().index()]
                .lit(lit.is_positive())
                .negate_if(flips >> lit.var().index() & 1 == 1)
        };
        let bit = |clause: &Vec<Lit>| {
            let renamed = clause.iter().map(rename).sorted().collect_vec();
            1 << clauses.iter().position(|other| *other == renamed).expect("the list is closed")
        };
        clauses.iter().map(bit).collect()
    };
    Var::all(3).permutations(3).cartesian_product(0..8).map(map).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_classes_cover_every_formula_once() {
        let formulas = Formulas::three(4, Deadline::NEVER).unwrap();
        let maps = symmetries(&formulas.clauses);
        let class = |&set: &u32| {
            maps.iter().map(move |map| members(set).map(|c| map[c]).sum::<u32>()).unique()
        };
        let covered = formulas.sets.iter().flat_map(class).collect_vec();
        assert!(covered.iter().all_unique());
        // Up to 4 of 26 clauses, and 5 to 8 of the 8 widest.
        assert_eq!(covered.len(), (1 + 26 + 325 + 2_600 + 14_950) + (56 + 28 + 8 + 1));
        assert_eq!(Formulas::two(16).sets.len(), 65_536);
    }
}
