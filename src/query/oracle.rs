//! The eleven oracles of Table 1, their queries and their answers.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::error::{Error, Result};
use crate::formats::{Names, text};
use crate::logic::{Assignment, Formula, point_text};

/// What a query asks about a hypothesis h and the target c.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Relation {
    /// h = c.
    Equivalence,
    /// h ⊇ c.
    Superset,
    /// h ⊆ c.
    Subset,
    /// h ∩ c = ∅.
    Disjointness,
    /// h ∪ c is every point.
    Exhaustiveness,
}

impl Relation {
    /// The relations in the order of Table 1.
    pub const ALL: [Self; 5] =
        [Self::Equivalence, Self::Superset, Self::Subset, Self::Disjointness, Self::Exhaustiveness];

    /// The values (of h, of c) that make a point a counterexample. All else follows from this table.
    pub const fn violations(self) -> &'static [(bool, bool)] {
        match self {
            Self::Equivalence => &[(false, true), (true, false)],
            Self::Superset => &[(false, true)],
            Self::Subset => &[(true, false)],
            Self::Disjointness => &[(true, true)],
            Self::Exhaustiveness => &[(false, false)],
        }
    }

    /// The target's value at a counterexample where h has `hypothesis`, if there can be one.
    pub fn violating_value(self, hypothesis: bool) -> Option<bool> {
        self.violations().iter().find(|&&(h, _)| h == hypothesis).map(|&(_, target)| target)
    }
}

/// A kind of query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum OracleKind {
    /// Is the target 1 at a point?
    Membership,
    /// Does the relation hold? If not, the answer is a counterexample.
    Strong(Relation),
    /// Does the relation hold? The answer is yes or no.
    Weak(Relation),
}

impl OracleKind {
    /// All eleven: membership, then the strong ones, then the weak ones.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let comparing = [Relation::ALL.map(Self::Strong), Relation::ALL.map(Self::Weak)];
        [Self::Membership].into_iter().chain(comparing.into_iter().flatten())
    }

    const fn position(self) -> usize {
        match self {
            Self::Membership => 0,
            Self::Strong(relation) => 1 + relation as usize,
            Self::Weak(relation) => 6 + relation as usize,
        }
    }

    /// The name on the command line.
    pub const fn name(self) -> &'static str {
        ["mem", "equ", "sup", "sub", "dis", "exh", "wequ", "wsup", "wsub", "wdis", "wexh"]
            [self.position()]
    }
}

impl fmt::Display for OracleKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A set of oracles, written as `mem,equ`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Oracles(u16);

impl Oracles {
    /// Whether `oracle` may be asked.
    pub fn contains(self, oracle: OracleKind) -> bool {
        self.0 >> oracle.position() & 1 == 1
    }

    /// The members, in the order of [`OracleKind::all`].
    pub fn iter(self) -> impl Iterator<Item = OracleKind> + Clone {
        OracleKind::all().filter(move |&oracle| self.contains(oracle))
    }

    /// The most informative member that decides `relation`.
    pub fn deciding(self, relation: Relation) -> Option<OracleKind> {
        [OracleKind::Strong(relation), OracleKind::Weak(relation)]
            .into_iter()
            .find(|&o| self.contains(o))
    }

    /// The relations that can be asked, each with whether only its weak oracle is there.
    ///
    /// A weak oracle beside its strong one is never the better choice.
    pub(super) fn relations(self) -> impl Iterator<Item = (Relation, bool)> + Clone {
        Relation::ALL.into_iter().filter_map(move |relation| {
            Some((relation, self.deciding(relation)? == OracleKind::Weak(relation)))
        })
    }

    /// Whether any two concepts of any class can be told apart, which `dis` and `exh` cannot do.
    pub(super) fn always_separate(self) -> bool {
        use Relation::*;
        self.contains(OracleKind::Membership)
            || self.relations().any(|(r, _)| matches!(r, Equivalence | Superset | Subset))
    }
}

impl From<OracleKind> for Oracles {
    fn from(oracle: OracleKind) -> Self {
        Self(1 << oracle.position())
    }
}

impl FromIterator<OracleKind> for Oracles {
    fn from_iter<I: IntoIterator<Item = OracleKind>>(oracles: I) -> Self {
        Self(oracles.into_iter().fold(0, |set, oracle| set | Self::from(oracle).0))
    }
}

impl FromStr for Oracles {
    type Err = Error;

    fn from_str(list: &str) -> Result<Self> {
        let named = |name: &str| {
            let oracle = OracleKind::all().find(|oracle| oracle.name().eq_ignore_ascii_case(name));
            oracle.ok_or_else(|| Error::unknown("oracle", name, OracleKind::all()))
        };
        list.split([',', '+']).map(str::trim).map(named).collect()
    }
}

impl fmt::Display for Oracles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().join(","))
    }
}

impl Serialize for Oracles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(OracleKind::name))
    }
}

/// A question about the target.
///
/// Within a [`ConceptClass`](super::ConceptClass), points and hypotheses are numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query<Point = Assignment, Hypothesis = Formula> {
    /// The target's value at a point.
    Membership(Point),
    /// Whether a hypothesis is in a relation to the target.
    Compare {
        /// The relation.
        relation: Relation,
        /// Whether the answer comes without a counterexample.
        weak: bool,
        /// The hypothesis.
        hypothesis: Hypothesis,
    },
}

impl<Point, Hypothesis> Query<Point, Hypothesis> {
    /// The oracle that answers it.
    pub fn oracle(&self) -> OracleKind {
        match *self {
            Self::Membership(_) => OracleKind::Membership,
            Self::Compare { relation, weak: false, .. } => OracleKind::Strong(relation),
            Self::Compare { relation, weak: true, .. } => OracleKind::Weak(relation),
        }
    }
}

impl Query {
    /// The bits of its point, or the literals of its hypothesis and at least 1.
    pub fn length(&self) -> usize {
        match self {
            Self::Membership(point) => point.0.len(),
            Self::Compare { hypothesis, .. } => hypothesis.size().max(1),
        }
    }

    /// The query as in `mem(011)` or `equ(x1 & !x2)`.
    pub fn text(&self, names: &Names) -> String {
        match self {
            Self::Membership(point) => format!("mem({})", point_text(point)),
            Self::Compare { hypothesis, .. } => {
                format!("{}({})", self.oracle(), text::display(hypothesis, names))
            }
        }
    }
}

/// `{"oracle":"mem","point":"011"}` or `{"oracle":"equ","hypothesis":{…}}`.
impl Serialize for Query {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry("oracle", self.oracle().name())?;
        match self {
            Self::Membership(point) => map.serialize_entry("point", &point_text(point))?,
            Self::Compare { hypothesis, .. } => map.serialize_entry("hypothesis", hypothesis)?,
        }
        map.end()
    }
}

/// A teacher's reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Answer<Point = Assignment> {
    /// The target is 1 at the point, or the relation holds.
    Yes,
    /// The target is 0 at the point, or the relation of a weak query fails.
    No,
    /// The relation of a strong query fails at this point.
    Counterexample(Point),
}

impl<Point> Answer<Point> {
    /// The same answer with its point in another form.
    pub fn map<Other>(&self, convert: impl FnOnce(&Point) -> Other) -> Answer<Other> {
        match self {
            Self::Yes => Answer::Yes,
            Self::No => Answer::No,
            Self::Counterexample(point) => Answer::Counterexample(convert(point)),
        }
    }
}

impl<Point> From<bool> for Answer<Point> {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Yes => f.pad("yes"),
            Self::No => f.pad("no"),
            Self::Counterexample(point) => f.pad(&format!("no, at {}", point_text(point))),
        }
    }
}

/// `{"answer":true}`, `{"answer":false}` or `{"answer":false,"counterexample":"011"}`.
impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("answer", &(*self == Self::Yes))?;
        if let Self::Counterexample(point) = self {
            map.serialize_entry("counterexample", &point_text(point))?;
        }
        map.end()
    }
}
