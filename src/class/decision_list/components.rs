//! Parts of a sample that share no attribute, each with a list of its own.
//!
//! Unnegated tests never fire on a row of another part, so lists that agree on the default can be
//! joined end to end. One part may need the solver, and another may be hopeless for it yet easy to order.

use itertools::Itertools;

use crate::error::Result;
use crate::logic::{DecisionList, Domain, Formula, Lists, Row, Sample, Var};
use crate::search::Answer;

pub struct Components<'a> {
    sample: &'a Sample,
    /// The attributes and the rows of each part.
    parts: Vec<(Vec<Var>, Vec<usize>)>,
    /// By attribute: its position in its part.
    local: Vec<Var>,
    /// The labels of the rows that are all 0s.
    defaults: [bool; 2],
}

impl<'a> Components<'a> {
    /// The parts of `sample`, if it has several.
    pub fn split(sample: &'a Sample) -> Option<Self> {
        let mut parent = (0..sample.width()).collect_vec();
        let (mut firsts, mut defaults) = (Vec::new(), [false; 2]);
        for (index, row, label) in sample.labelled() {
            let Some(first) = support(row).next() else {
                defaults[usize::from(label)] = true;
                continue;
            };
            firsts.push((first, index));
            let first = root(&mut parent, first);
            for attribute in support(row) {
                let other = root(&mut parent, attribute);
                parent[other] = first;
            }
        }
        let roots = Var::all(sample.width()).map(|var| root(&mut parent, var)).collect_vec();
        let attributes =
            Lists::grouped(roots.len(), roots.iter().copied().zip(Var::all(roots.len())));
        let rows = firsts.iter().map(|&(first, index)| (roots[first.index()], index));
        let rows = Lists::grouped(roots.len(), rows);
        let parts = attributes.iter().zip(rows.iter()).filter(|(_, rows)| !rows.is_empty());
        let parts =
            parts.map(|(attributes, rows)| (attributes.to_vec(), rows.to_vec())).collect_vec();
        let mut local = vec![Var::from_index(0); roots.len()];
        for (position, attribute) in parts.iter().flat_map(|part| part.0.iter().enumerate()) {
            local[attribute.index()] = Var::from_index(position);
        }
        (parts.len() > 1).then_some(Self { sample, parts, local, defaults })
    }

    /// The list with unnegated tests that `learn` makes of the parts, unless there is none.
    pub fn join(&self, learn: impl Fn(&Sample) -> Result<Answer>) -> Result<Option<DecisionList>> {
        'defaults: for default in [false, true] {
            if self.defaults[usize::from(!default)] {
                continue;
            }
            let mut joined = DecisionList::constant(default);
            for (attributes, rows) in &self.parts {
                let mut part = Sample::sparse(Domain::boolean(attributes.len()));
                // Only the default decides the row of 0s.
                part.push_cells([], [], default.into());
                for &index in rows {
                    let (row, local) = (self.sample.row(index), |var: Var| self.local[var.index()]);
                    let label = self.sample.labels()[index];
                    part.push_cells(
                        row.ones.iter().map(local),
                        row.masked.iter().map(local),
                        label,
                    );
                }
                let Answer::Hypothesis(Formula::DecisionList(list)) = learn(&part)? else {
                    continue 'defaults;
                };
                for (test, decision) in list.rules() {
                    let test = test.iter().map(|lit| attributes[lit.var().index()].positive());
                    joined.push(test, decision);
                }
            }
            return Ok(Some(joined));
        }
        Ok(None)
    }
}

fn support(row: Row<'_>) -> impl Iterator<Item = Var> {
    row.ones.iter().chain(row.masked.iter())
}

/// Union-find with path halving.
fn root(parent: &mut [usize], attribute: Var) -> usize {
    let mut node = attribute.index();
    while parent[node] != node {
        parent[node] = parent[parent[node]];
        node = parent[node];
    }
    node
}
