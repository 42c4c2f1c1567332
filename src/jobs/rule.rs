//! A hypothesis in the words of its table, and how each of its rules fares.

use serde::Serialize;

use crate::error::Result;
use crate::eval;
use crate::eval::Score;
use crate::formats::table::{Coding, Model, Table};
use crate::formats::text;
use crate::logic::{ClassList, Formula, Hypothesis, Label, Truth};
use crate::run::Deadline;

/// A hypothesis, and how it fares on the rows that it was learned from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Rule {
    /// The hypothesis, over the attributes of the sample.
    pub hypothesis: Hypothesis,
    /// The same in the table's words. It reads back as a text formula.
    pub text: String,
    /// The number of literals, or of weights that are not 0.
    pub size: usize,
    /// Its conflicts, abstentions and correct rows.
    #[serde(flatten)]
    pub score: Score,
}

/// The labelled rows that one rule decides. Where missing cells leave a choice among rules of one
/// class, a row counts for the last of them.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Support {
    /// The class that it gives them, in the table's words.
    pub class: String,
    /// Their number.
    pub support: usize,
    /// Those that have this class.
    pub correct: usize,
    /// Their share, if there are any rows.
    pub precision: Option<f64>,
}

impl Rule {
    pub(super) fn new(hypothesis: Hypothesis, score: Score, coding: &Coding) -> Self {
        let text = match &hypothesis {
            Hypothesis::Formula(formula) => {
                let (worded, names) = coding.worded(formula);
                text::display(&worded, &names).to_string()
            }
            Hypothesis::Classes(list) => lines(list, coding).join(" "),
        };
        Self { text, size: hypothesis.size(), hypothesis, score }
    }

    pub(super) fn model(&self, data: &Table) -> Model<Hypothesis> {
        Model { formula: self.hypothesis.clone(), coding: data.coding.clone() }
    }

    /// The hypothesis as a list, if it is one.
    pub(crate) fn list(&self) -> Option<ClassList> {
        match &self.hypothesis {
            Hypothesis::Classes(list) => Some(list.clone()),
            Hypothesis::Formula(Formula::DecisionList(list)) => Some(list.into()),
            Hypothesis::Formula(_) => None,
        }
    }

    /// For a list, each rule and then the default. For any other formula, its 1s and then its 0s.
    pub(super) fn support(&self, data: &Table) -> Result<Vec<Support>> {
        let (labels, words, sample) = (data.labels(), data.coding.words(), &data.sample);
        let mut left = eval::predictions(&self.hypothesis, sample, Deadline::NEVER)?;
        // Counts the rows that are given `class` and for which `is_settled`, unless they have been counted.
        let mut tally = |class: Label, is_settled: &dyn Fn(usize) -> bool| {
            let (mut support, mut correct) = (0, 0);
            for (row, (given, label)) in left.iter_mut().zip(&labels).enumerate() {
                if label.is_some()
                    && given.take_if(|given| *given == class && is_settled(row)).is_some()
                {
                    (support, correct) =
                        (support + 1, correct + usize::from(*label == Some(class)));
                }
            }
            let precision = (support > 0).then(|| correct as f64 / support as f64);
            Support { class: words[usize::from(class)].clone(), support, correct, precision }
        };
        let Some(ClassList { rules, default }) = self.list() else {
            return Ok([1, 0].map(|class| tally(class, &|_| true)).into());
        };
        let mut all = Vec::new();
        for (at, rule) in rules.iter().enumerate() {
            let fired = Formula::dnf(rules[..=at].iter().map(|rule| rule.test.iter().copied()));
            let values = eval::values(&fired, sample, Deadline::NEVER)?;
            all.push(tally(rule.then, &|row| values[row] == Truth::One));
        }
        all.push(tally(default, &|_| true));
        Ok(all)
    }
}

/// The text of `list`, a line for each rule and one for the default.
pub(crate) fn lines(list: &ClassList, coding: &Coding) -> Vec<String> {
    let classes = coding.target.as_ref().map_or(&[][..], |target| &target.classes);
    // Bare 0s and 1s alone would read back as a Boolean list.
    let is_digit = |&label: &Label| {
        classes.get(usize::from(label)).is_some_and(|name| ["0", "1"].contains(&&**name))
    };
    let has_digits_only = list.classes().iter().all(is_digit);
    let class = |label: Label| match classes.get(usize::from(label)) {
        Some(name) if has_digits_only => format!("{name:?}"),
        Some(name) => text::class(name),
        None => label.to_string(),
    };
    let (worded, names) = coding.worded(&list.gives(1));
    let Formula::DecisionList(worded) = worded else { unreachable!("wording keeps the form") };
    let rules = worded.rules().zip(&list.rules).map(|((test, _), rule)| {
        format!("if {} then {}", text::term(test, &names), class(rule.then))
    });
    let starts = [""].into_iter().chain(std::iter::repeat("else "));
    let default = if list.rules.is_empty() && !classes.is_empty() {
        format!("if 1 then {0} else {0}", class(list.default))
    } else {
        class(list.default)
    };
    starts.zip(rules.chain([default])).map(|(start, line)| format!("{start}{line}")).collect()
}
