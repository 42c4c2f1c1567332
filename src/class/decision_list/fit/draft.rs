//! A list that a search can change, with its exact cost.

use itertools::Itertools;

use crate::logic::{ClassList, ClassRule, DecisionList, Formula, Hypothesis, Label, Lit};
use crate::search::fit::Cost;
use crate::search::fit::reach::Rule;
use crate::search::fit::rows::Rows;

/// A guess passes over a list whose exact cost takes more branches than this for a word of rows.
const MAX_BRANCHES: usize = 1 << 12;

/// The cost of such a list: more than any other.
const UNKNOWN: Cost = Cost::MAX / 2;

/// Classes are named by their place in [`Rows::classes`].
#[derive(Clone)]
pub struct Draft {
    pub rules: Vec<ClassRule>,
    /// The one that costs least.
    pub default: Label,
    pub cost: Cost,
}

pub fn borrowed(rules: &[ClassRule]) -> Vec<Rule<'_>> {
    rules.iter().map(|rule| (&rule.test[..], rule.then)).collect()
}

pub fn size(rules: &[ClassRule]) -> usize {
    rules.iter().map(|rule| rule.test.len()).sum()
}

impl Draft {
    /// The list of `rules` as they are, however long its cost takes.
    pub fn of(rows: &Rows, rules: &[Rule<'_>]) -> Self {
        let owned = rules.iter().map(|&(test, then)| ClassRule { test: test.to_vec(), then });
        Self::priced(rows, owned.collect(), usize::MAX)
    }

    fn priced(rows: &Rows, rules: Vec<ClassRule>, branches: usize) -> Self {
        let list = borrowed(&rules);
        let reach = rows.reach_within(&list, branches);
        let costs = reach.map_or(vec![UNKNOWN], |reach| rows.costs_by_default(&list, &reach));
        let default = costs.iter().position_min().unwrap_or(0);
        Self { rules, default: default as Label, cost: costs[default] }
    }

    /// The list of `rules`, without the literals and rules that the domain makes idle.
    pub fn new(rows: &Rows, mut rules: Vec<ClassRule>) -> Self {
        let mut known: Vec<Lit> = Vec::new();
        rules.retain_mut(|rule| {
            let (failed, mut can_hold) = (known.len(), true);
            rule.test.retain(|&lit| {
                let value = rows.domain.implied(&known, lit);
                can_hold &= value != Some(false);
                known.extend(value.is_none().then_some(lit));
                value.is_none()
            });
            known.truncate(failed);
            if let (true, &[lit]) = (can_hold, &rule.test[..]) {
                known.push(!lit);
            }
            can_hold
        });
        // A test that always holds is a default.
        rules.truncate(rules.iter().take_while(|rule| !rule.test.is_empty()).count());
        Self::priced(rows, rules, MAX_BRANCHES)
    }

    /// A list as near to `hypothesis` as the classes that have rows allow.
    pub fn read(rows: &Rows, hypothesis: &Hypothesis) -> Self {
        let mut list = match hypothesis {
            Hypothesis::Classes(list) => list.clone(),
            Hypothesis::Formula(Formula::DecisionList(list)) => list.into(),
            Hypothesis::Formula(_) => ClassList::default(),
        };
        for rule in &mut list.rules {
            let class = rows.classes.iter().position(|class| class.label == rule.then);
            rule.then = class.unwrap_or(0) as Label;
        }
        Self::new(rows, list.rules)
    }

    pub fn hypothesis(&self, rows: &Rows) -> Hypothesis {
        let label = |class: Label| rows.classes[usize::from(class)].label;
        let rules = self.rules.iter().map(|rule| ClassRule {
            test: rule.test.iter().copied().sorted().collect(),
            then: label(rule.then),
        });
        let default = label(self.default);
        if rows.is_binary {
            let rules = rules.map(|rule| (rule.test, rule.then == 1));
            Formula::DecisionList(DecisionList::new(rules, default == 1)).into()
        } else {
            Hypothesis::Classes(ClassList { rules: rules.collect(), default })
        }
    }

    /// The list without the rules that do not save their price.
    pub fn pruned(mut self, rows: &Rows) -> Self {
        while let Some(idle) = self.idlest(rows) {
            let mut rules = self.rules.clone();
            rules.remove(idle);
            let shorter = Self::priced(rows, rules, MAX_BRANCHES);
            if shorter.cost > self.cost {
                break;
            }
            self = shorter;
        }
        self
    }

    /// The rule that seems to fall furthest short of its price, if any does.
    fn idlest(&self, rows: &Rows) -> Option<usize> {
        let tests = self.rules.iter().map(|rule| rows.shown(&rule.test)).collect_vec();
        let (mut reach, mut befores) = (rows.kleene(&[]), Vec::new());
        for (rule, test) in self.rules.iter().zip(&tests) {
            befores.push(reach.clone());
            reach.append(rows, test, rule.then);
        }
        let with = reach.end(rows, self.default).cost(rows);
        let (mut rest, mut idlest) = (rows.kleene(&[]).end(rows, self.default), None);
        for (at, before) in befores.into_iter().enumerate().rev() {
            let ClassRule { test, then } = &self.rules[at];
            let without = before.join(&rest).cost(rows);
            let shortfall = (with + rows.costs.size(test.len())).checked_sub(without);
            idlest = idlest.max(shortfall.map(|shortfall| (shortfall, at)));
            rest.prepend(rows, &tests[at], *then);
        }
        idlest.map(|(_, at)| at)
    }
}
