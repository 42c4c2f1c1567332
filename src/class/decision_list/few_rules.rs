//! Lists with a bounded number of rules, as variables of the solver.

use itertools::Itertools;

use crate::error::Result;
use crate::logic::{Assignment, Cnf, DecisionList, Formula, Lit};
use crate::sat::Encoder;
use crate::search::completion::Completion;
use crate::search::slots::Slot;
use crate::search::template::{Template, at_most};

/// A decision list with a bounded number of rules. A flag is a decision.
///
/// A rule with no literal always fires, and so ends a shorter list.
pub struct FewRules {
    slots: Vec<Slot>,
    default: Lit,
}

impl FewRules {
    pub fn new(rules: usize, k: usize, literals: &[Lit]) -> Result<(Self, Cnf)> {
        let mut cnf = Cnf::default();
        let slots = Slot::several(rules, literals, &mut cnf)?;
        slots.iter().for_each(|slot| at_most(&slot.chosen().collect_vec(), k, &mut cnf));
        Ok((Self { slots, default: cnf.fresh() }, cnf))
    }
}

impl Template for FewRules {
    fn is_monotone(&self) -> bool {
        false
    }

    fn require(&mut self, example: &Completion<'_>, label: bool, cnf: &mut Cnf) {
        // Implies that some rule so far fires with the right decision.
        let mut settled = None;
        for slot in &self.slots {
            let right = slot.flag.negate_if(!label);
            let fails = slot.fails(example, cnf);
            cnf.push(fails.into_iter().chain([right]).chain(settled));
            let fires = slot.holds(right, example, cnf);
            settled = Some(cnf.or(settled.into_iter().chain([fires])));
        }
        cnf.push(settled.into_iter().chain([self.default.negate_if(!label)]));
    }

    fn occurrences(&self) -> Vec<Lit> {
        self.slots.iter().flat_map(Slot::chosen).collect()
    }

    fn decode(&self, model: &Assignment) -> Formula {
        let mut list = DecisionList::constant(model.satisfies(self.default));
        for slot in &self.slots {
            let (test, decision) = (slot.decode(model), model.satisfies(slot.flag));
            if test.is_empty() {
                list.default = decision;
                break;
            }
            list.push(test, decision);
        }
        Formula::DecisionList(list)
    }
}
