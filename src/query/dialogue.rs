//! The one way from a learner to a teacher.

use std::io;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::teacher::Teacher;
use super::{Answer, OracleKind, Oracles, Query, QueryError, Relation};
use crate::error::Error;
use crate::logic::{Assignment, Formula, point_text};
use crate::run::Deadline;

/// What has been asked so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Cost {
    /// The number of queries.
    pub queries: usize,
    /// The paper's query complexity: the [length](Query::length) of all queries and counterexamples.
    pub total_length: usize,
    /// The number of queries by the oracle's name.
    pub by_oracle: std::collections::BTreeMap<&'static str, usize>,
}

/// Where an enumerating learner stands after an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Progress {
    /// The candidates left.
    pub candidates: usize,
    /// LEARNER2's guess m of the target's size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size_guess: Option<usize>,
    /// Whether LEARNER2 is verifying a hypothesis, against the candidates of every size.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub verifying: bool,
}

/// A query and its answer, as an observer sees them.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Step<'a> {
    /// Its number, from 1.
    pub number: usize,
    /// The query.
    #[serde(flatten)]
    pub query: &'a Query,
    /// The answer.
    #[serde(flatten)]
    pub answer: &'a Answer,
    /// What the answer leaves, if the learner keeps a list of candidates.
    #[serde(flatten)]
    pub progress: Option<Progress>,
}

type Observer<'a> = Box<dyn FnMut(Step<'_>) -> io::Result<()> + 'a>;

/// A value of the target, and the answer that gave it away.
#[derive(Clone, Copy)]
struct Fact {
    value: bool,
    number: usize,
    oracle: OracleKind,
}

/// A teacher, limited to some oracles. It counts queries, and checks each answer against the others.
pub struct Dialogue<'a> {
    teacher: &'a mut dyn Teacher,
    oracles: Oracles,
    deadline: Deadline,
    observer: Option<Observer<'a>>,
    cost: Cost,
    facts: FxHashMap<Assignment, Fact>,
    /// The comparisons that were answered "yes", each with its number.
    affirmed: Vec<(usize, OracleKind, Relation, Formula)>,
}

impl<'a> Dialogue<'a> {
    /// A dialogue in which nothing has been asked.
    pub fn new(teacher: &'a mut dyn Teacher, oracles: Oracles, deadline: Deadline) -> Self {
        let (cost, facts, affirmed) = Default::default();
        Self { teacher, oracles, deadline, observer: None, cost, facts, affirmed }
    }

    /// Shows each step to `observer` as it happens.
    pub(crate) fn observed(self, observer: impl FnMut(Step<'_>) -> io::Result<()> + 'a) -> Self {
        Self { observer: Some(Box::new(observer)), ..self }
    }

    /// The number of the target's attributes.
    pub fn attributes(&self) -> usize {
        self.teacher.attributes()
    }

    /// The oracles that may be asked.
    pub fn oracles(&self) -> Oracles {
        self.oracles
    }

    /// When the dialogue gives up.
    pub fn deadline(&self) -> Deadline {
        self.deadline
    }

    /// What has been asked so far.
    pub fn cost(&self) -> &Cost {
        &self.cost
    }

    /// The target, if the teacher shows it. It is for checking a result, never for learning.
    pub(super) fn target(&self) -> Option<Formula> {
        self.teacher.target()
    }

    pub(super) fn has_affirmed(&self, relation: Relation, hypothesis: &Formula) -> bool {
        self.affirmed.iter().any(|(_, _, r, h)| (*r, h) == (relation, hypothesis))
    }

    /// Asks `query`.
    ///
    /// # Errors
    /// If its oracle is not available, it does not fit the attributes, time is up, the teacher
    /// fails, or the answer contradicts an earlier one at some point.
    pub fn ask(&mut self, query: &Query) -> Result<Answer, QueryError> {
        self.ask_and_update(query, |_| None)
    }

    /// The target's value at `point`. A value that an earlier answer gave is not asked again.
    ///
    /// # Errors
    /// As for [`ask`](Self::ask).
    pub fn member(&mut self, point: &Assignment) -> Result<bool, QueryError> {
        match self.facts.get(point) {
            Some(fact) => Ok(fact.value),
            None => Ok(self.ask(&Query::Membership(point.clone()))? == Answer::Yes),
        }
    }

    /// Asks `query`, and lets `update` digest the answer before the observer sees it.
    pub(super) fn ask_and_update(
        &mut self,
        query: &Query,
        update: impl FnOnce(&Answer) -> Option<Progress>,
    ) -> Result<Answer, QueryError> {
        self.check_query(query)?;
        let answer = self.teacher.answer(query, self.deadline)?;
        self.cost.queries += 1;
        self.cost.total_length += query.length();
        if let Answer::Counterexample(point) = &answer {
            self.cost.total_length += point.0.len();
        }
        *self.cost.by_oracle.entry(query.oracle().name()).or_default() += 1;
        self.check_form(query.oracle(), &answer)?;
        let progress = update(&answer);
        if let Some(observer) = &mut self.observer {
            observer(Step { number: self.cost.queries, query, answer: &answer, progress })
                .map_err(Error::from)?;
        }
        self.record(query, &answer)?;
        Ok(answer)
    }

    fn check_query(&self, query: &Query) -> Result<(), QueryError> {
        self.deadline.check()?;
        let (oracle, target) = (query.oracle(), self.attributes());
        if !self.oracles.contains(oracle) {
            return Err(QueryError::MissingOracle { needed: oracle.name(), given: self.oracles });
        }
        let class = match query {
            Query::Membership(point) => point.0.len(),
            Query::Compare { hypothesis, .. } => hypothesis.width().max(target),
        };
        if class == target { Ok(()) } else { Err(QueryError::Width { target, class }) }
    }

    fn check_form(&self, oracle: OracleKind, answer: &Answer) -> Result<(), QueryError> {
        let attributes = self.attributes();
        let fault = match (oracle, answer) {
            (OracleKind::Strong(_), Answer::No) => "no counterexample".into(),
            (OracleKind::Strong(_), Answer::Counterexample(point))
                if point.0.len() != attributes =>
            {
                format!("a counterexample of {} values, not {attributes},", point.0.len())
            }
            (OracleKind::Membership | OracleKind::Weak(_), Answer::Counterexample(_)) => {
                "a counterexample".into()
            }
            _ => return Ok(()),
        };
        Err(QueryError::Teacher(format!("gave {fault} in answer {} ({oracle})", self.cost.queries)))
    }

    fn record(&mut self, query: &Query, answer: &Answer) -> Result<(), QueryError> {
        let (number, oracle) = (self.cost.queries, query.oracle());
        match (query, answer) {
            (Query::Membership(point), _) => {
                self.add_fact(point, Fact { value: *answer == Answer::Yes, number, oracle })
            }
            (Query::Compare { relation, hypothesis, .. }, Answer::Counterexample(point)) => {
                let own = hypothesis.holds(|attribute| point[attribute]);
                let value = relation.violating_value(own).ok_or_else(|| {
                    QueryError::Contradiction(format!(
                        "answer {number} gives {}, where the hypothesis is {}, and no such point \
                         is a counterexample to {oracle}",
                        point_text(point),
                        u8::from(own)
                    ))
                })?;
                self.add_fact(point, Fact { value, number, oracle })
            }
            (Query::Compare { relation, hypothesis, .. }, Answer::Yes) => {
                let affirmed = (number, oracle, *relation, hypothesis.clone());
                let mut facts = self.facts.iter();
                facts.try_for_each(|(point, &fact)| agrees(point, fact, &affirmed))?;
                self.affirmed.push(affirmed);
                Ok(())
            }
            (Query::Compare { .. }, Answer::No) => Ok(()),
        }
    }

    fn add_fact(&mut self, point: &Assignment, fact: Fact) -> Result<(), QueryError> {
        let earlier = *self.facts.entry(point.clone()).or_insert(fact);
        if earlier.value != fact.value {
            return Err(clash(point, fact, earlier.number, earlier.oracle));
        }
        self.affirmed.iter().try_for_each(|affirmed| agrees(point, fact, affirmed))
    }
}

fn agrees(
    point: &Assignment,
    fact: Fact,
    (number, oracle, relation, hypothesis): &(usize, OracleKind, Relation, Formula),
) -> Result<(), QueryError> {
    let forbidden = relation.violating_value(hypothesis.holds(|attribute| point[attribute]));
    if forbidden == Some(fact.value) { Err(clash(point, fact, *number, *oracle)) } else { Ok(()) }
}

fn clash(point: &Assignment, fact: Fact, number: usize, oracle: OracleKind) -> QueryError {
    QueryError::Contradiction(format!(
        "the target at {} is {} by answer {} ({}) and {} by answer {number} ({oracle})",
        point_text(point),
        u8::from(fact.value),
        fact.number,
        fact.oracle,
        u8::from(!fact.value),
    ))
}
