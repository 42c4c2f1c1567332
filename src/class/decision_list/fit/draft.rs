//! A list that a search can change, with its exact cost.

use itertools::Itertools;

use crate::logic::{ClassList, ClassRule, DecisionList, Formula, Hypothesis, Label, Lit};
use crate::search::fit::Cost;
use crate::search::fit::reach::{Reach, Rule};
use crate::search::fit::rows::Rows;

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
    /// The list of `rules`, as they are.
    pub fn of(rows: &Rows, rules: &[Rule<'_>]) -> Self {
        let owned = rules.iter().map(|&(test, then)| ClassRule { test: test.to_vec(), then });
        Self::priced(rows, owned.collect())
    }

    fn priced(rows: &Rows, rules: Vec<ClassRule>) -> Self {
        let costs = rows.costs_by_default(&borrowed(&rules));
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
        Self::priced(rows, rules)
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

    pub fn hypothesis(&self, rows: &Rows, is_binary: bool) -> Hypothesis {
        let label = |class: Label| rows.classes[usize::from(class)].label;
        let rules = self.rules.iter().map(|rule| ClassRule {
            test: rule.test.iter().copied().sorted().collect(),
            then: label(rule.then),
        });
        let default = label(self.default);
        if is_binary {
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
            let shorter = Self::priced(rows, rules);
            if shorter.cost > self.cost {
                break;
            }
            self = shorter;
        }
        self
    }

    /// The rule that seems to fall furthest short of its price, if any does.
    fn idlest(&self, rows: &Rows) -> Option<usize> {
        let prices = self.rules.iter().map(|rule| rows.costs.size(rule.test.len()) as i64);
        let mut savings = prices.map(|price| -price).collect_vec();
        let mut steps = Vec::with_capacity(self.rules.len());
        for (word, &class) in rows.class_of.iter().enumerate() {
            let mut reach = Reach::start(rows.live[word]);
            for rule in &self.rules {
                let value = rows.term(&rule.test, word);
                steps.push((reach, value, rule.then == class));
                reach = reach.then(value, rule.then == class);
            }
            let with = rows.charge(word, reach.end(self.default == class));
            let mut rest = Reach::start(u64::MAX).end(self.default == class);
            for (saving, (before, value, is_right)) in savings.iter_mut().zip(steps.drain(..)).rev()
            {
                if before.passed & (value.0 | value.1) != 0 {
                    *saving += rows.charge(word, before.join(rest)) as i64 - with as i64;
                }
                rest = Reach::start(u64::MAX).then(value, is_right).join(rest);
            }
        }
        savings.iter().position_min().filter(|&idlest| savings[idlest] <= 0)
    }
}
