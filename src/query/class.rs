//! A finite concept class, indexed both by concept and by point.

use itertools::Itertools;

use super::{Answer, OracleKind, Oracles, Query, QueryError, Relation};
use crate::class::Class;
use crate::error::{Cause, ReadError};
use crate::formats::{Names, Source, text};
use crate::generate::concepts::{Concepts, MAX_FUNCTIONS};
use crate::logic::{Assignment, Formula, TruthTable, bits, check_attributes, point_of};
use crate::run::Deadline;

/// The most values in all truth tables of a class together.
pub const MAX_CELLS: usize = 1 << 32;

/// Distinct Boolean functions on the same attributes, numbered from 0.
///
/// Sets of concepts are bit sets. Every member of the class may serve as a hypothesis.
#[derive(Clone, Debug)]
pub struct ConceptClass {
    attributes: usize,
    members: Concepts,
    /// Whether users gave the concepts as truth tables, and know them so.
    is_listed: bool,
    /// For each point in turn, the set of concepts that are 1 there.
    columns: Vec<u64>,
    sizes: Option<Vec<usize>>,
}

fn most_concepts(attributes: usize) -> usize {
    MAX_FUNCTIONS.min(MAX_CELLS >> attributes.min(32))
}

impl ConceptClass {
    /// The functions of `class` on `attributes` attributes.
    ///
    /// # Errors
    /// Past a million functions or 2³² values, or if `deadline` passes.
    pub fn named(class: Class, attributes: usize, deadline: Deadline) -> Result<Self, QueryError> {
        let concepts = Concepts::at_most(class, attributes, most_concepts(attributes), deadline)?;
        check_attributes(attributes)?;
        Ok(Self::indexed(concepts, false))
    }

    /// The functions of `tables`, in order and without repeats.
    ///
    /// # Errors
    /// If there is no table, or their lengths differ.
    pub fn listed(tables: impl IntoIterator<Item = TruthTable>) -> Result<Self, QueryError> {
        let tables = tables.into_iter().collect_vec();
        let Ok(attributes) = tables.iter().map(TruthTable::attributes).all_equal_value() else {
            let fault = "a class needs at least one truth table, and all of one length";
            return Err(QueryError::Invalid(fault.into()));
        };
        Ok(Self::indexed(Concepts::listed(attributes, tables), true))
    }

    /// Reads one truth table a line. `#` starts a comment, and a repeated table counts once.
    ///
    /// # Errors
    /// If a line is no truth table, lengths differ, or the class is empty or too large.
    pub fn read(mut source: Source) -> Result<Self, ReadError> {
        let mut tables = Vec::new();
        let mut first = None;
        while let Some((line, bytes)) = source.line()? {
            let text = String::from_utf8_lossy(bytes);
            let text = text.split('#').next().unwrap_or_default().trim();
            if text.is_empty() {
                continue;
            }
            let table = text.parse::<TruthTable>();
            let table = table.map_err(|e| source.error(line, Cause::Syntax(e.to_string())))?;
            let (first_line, attributes) = *first.get_or_insert((line, table.attributes()));
            if table.attributes() != attributes {
                let (here, there) = (1 << table.attributes(), 1 << attributes);
                let fault = format!(
                    "this truth table has {here} values, and that on line {first_line} has {there}"
                );
                return Err(source.error(line, Cause::Content(fault)));
            }
            let limit = most_concepts(attributes);
            if tables.len() == limit {
                let what = "the number of truth tables".into();
                return Err(source.error(line, Cause::Limit { what, limit }));
            }
            tables.push(table);
        }
        Self::listed(tables)
            .map_err(|_| source.error(None, Cause::Content("there is no truth table".into())))
    }

    /// Gives each concept the size `size(concept)` in place of its number of literals.
    pub fn with_sizes(self, size: impl Fn(usize) -> usize) -> Self {
        Self { sizes: Some((0..self.len()).map(size).collect()), ..self }
    }

    fn indexed(members: Concepts, is_listed: bool) -> Self {
        let mut class = Self {
            attributes: members.attributes(),
            members,
            is_listed,
            columns: Vec::new(),
            sizes: None,
        };
        let (len, points) = (class.len(), class.points());
        let stride = bits::words_for(len);
        let mut columns = vec![0; points * stride];
        for (group, word) in (0..stride).cartesian_product(0..bits::words_for(points)) {
            let mut block = [0; 64];
            for (row, concept) in block.iter_mut().zip(group * 64..len) {
                *row = class.ones(concept)[word];
            }
            bits::transpose(&mut block);
            for (row, point) in block.into_iter().zip(word * 64..points) {
                columns[point * stride + group] = row;
            }
        }
        class.columns = columns;
        class
    }

    /// The number of attributes.
    pub fn attributes(&self) -> usize {
        self.attributes
    }

    /// The number of points, 2ⁿ.
    pub fn points(&self) -> usize {
        1 << self.attributes
    }

    /// The number of concepts.
    #[expect(clippy::len_without_is_empty, reason = "a class is never empty")]
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// The set of all concepts.
    pub fn all(&self) -> Vec<u64> {
        bits::full(self.len())
    }

    pub(super) fn ones(&self, concept: usize) -> &[u64] {
        self.members.table(concept)
    }

    pub(super) fn column(&self, point: usize) -> &[u64] {
        let stride = self.columns.len() >> self.attributes;
        &self.columns[point * stride..][..stride]
    }

    /// The value of `concept` at point number `point`.
    pub fn value(&self, concept: usize, point: usize) -> bool {
        bits::contains(self.ones(concept), point)
    }

    /// The truth table of `concept`.
    pub fn table(&self, concept: usize) -> TruthTable {
        TruthTable::new(self.attributes, self.ones(concept).to_vec())
    }

    /// The number of the concept with `table`.
    pub fn position(&self, table: &TruthTable) -> Option<usize> {
        (table.attributes() == self.attributes).then(|| self.find(table.ones()))?
    }

    fn find(&self, ones: &[u64]) -> Option<usize> {
        self.members.position(ones)
    }

    /// A formula for `concept`: in the form of a named class, or else a DNF.
    pub fn formula(&self, concept: usize) -> Formula {
        self.members.formula(concept)
    }

    /// The size m of `concept`: by default the literals of its formula, and at least 1.
    pub fn size(&self, concept: usize) -> usize {
        self.sizes.as_ref().map_or_else(|| self.formula(concept).size(), |s| s[concept]).max(1)
    }

    /// `concept` as users gave it: a formula of a named class, or else a truth table.
    pub fn name(&self, concept: usize) -> String {
        if self.is_listed {
            self.table(concept).to_string()
        } else {
            text::display(&self.formula(concept), &Names::default()).to_string()
        }
    }

    /// Point number `point`.
    pub fn point(&self, point: usize) -> Assignment {
        point_of(point, self.attributes)
    }

    /// `query` as a teacher gets it.
    pub fn spell(&self, query: Query<usize, usize>) -> Query {
        match query {
            Query::Membership(point) => Query::Membership(self.point(point)),
            Query::Compare { relation, weak, hypothesis } => {
                Query::Compare { relation, weak, hypothesis: self.formula(hypothesis) }
            }
        }
    }

    /// `query` in text, with its hypothesis by [`name`](Self::name).
    pub fn query_name(&self, query: Query<usize, usize>) -> String {
        match query {
            Query::Membership(_) => self.spell(query).text(&Names::default()),
            Query::Compare { hypothesis, .. } => {
                format!("{}({})", query.oracle(), self.name(hypothesis))
            }
        }
    }

    /// Every query to `oracle`.
    pub fn queries(&self, oracle: OracleKind) -> impl Iterator<Item = Query<usize, usize>> + use<> {
        let count = if oracle == OracleKind::Membership { self.points() } else { self.len() };
        (0..count).map(move |number| match oracle {
            OracleKind::Membership => Query::Membership(number),
            OracleKind::Strong(relation) | OracleKind::Weak(relation) => Query::Compare {
                relation,
                weak: oracle == OracleKind::Weak(relation),
                hypothesis: number,
            },
        })
    }

    /// Definition 2: the members of `among` that may give `answer` to `query`.
    pub fn consistent(
        &self,
        among: &[u64],
        query: Query<usize, usize>,
        answer: Answer<usize>,
    ) -> Vec<u64> {
        match query {
            Query::Membership(point) => self.having(among, point, answer == Answer::Yes),
            Query::Compare { relation, hypothesis, .. } => {
                self.consistent_with(among, relation, self.ones(hypothesis), answer)
            }
        }
    }

    /// The same for any `hypothesis`, given as the set of its ones.
    pub(super) fn consistent_with(
        &self,
        among: &[u64],
        relation: Relation,
        hypothesis: &[u64],
        answer: Answer<usize>,
    ) -> Vec<u64> {
        if let Answer::Counterexample(point) = answer {
            let value = relation.violating_value(bits::contains(hypothesis, point));
            return value.map_or_else(|| vec![0; among.len()], |v| self.having(among, point, v));
        }
        if relation == Relation::Equivalence {
            let mut set = bits::collect(self.len(), self.find(hypothesis));
            bits::update(&mut set, among, |equal, among| {
                among & keep(equal, answer == Answer::Yes)
            });
            return set;
        }
        let answers_so = |&concept: &usize| {
            let holds = self.counterexample(relation, hypothesis, self.ones(concept)).is_none();
            holds == (answer == Answer::Yes)
        };
        bits::collect(self.len(), bits::members(among).filter(answers_so))
    }

    fn counterexample(&self, relation: Relation, h: &[u64], target: &[u64]) -> Option<usize> {
        first_counterexample(relation, h, target, self.points())
    }

    /// The members of `among` that have `value` at `point`.
    pub(super) fn having(&self, among: &[u64], point: usize, value: bool) -> Vec<u64> {
        among.iter().zip(self.column(point)).map(|(set, &ones)| set & keep(ones, value)).collect()
    }

    pub(super) fn inseparable(&self, oracles: Oracles, set: &[u64]) -> QueryError {
        let (first, second) = bits::members(set)
            .map(|concept| self.name(concept))
            .next_tuple()
            .expect("only two or more concepts need separating");
        QueryError::Inseparable { oracles, first, second }
    }
}

/// The bits of `word` that equal `value`.
pub(super) fn keep(word: u64, value: bool) -> u64 {
    if value { word } else { !word }
}

/// The lowest of `points` points at which `relation` fails between two truth tables.
pub(super) fn first_counterexample(
    relation: Relation,
    hypothesis: &[u64],
    target: &[u64],
    points: usize,
) -> Option<usize> {
    let failing = |(index, (&h, &c)): (usize, (&u64, &u64))| {
        let pairs = relation.violations().iter();
        let word = pairs.fold(0, |word, pair| word | keep(h, pair.0) & keep(c, pair.1));
        (word != 0).then(|| index * 64 + word.trailing_zeros() as usize)
    };
    hypothesis.iter().zip(target).enumerate().find_map(failing).filter(|&point| point < points)
}
