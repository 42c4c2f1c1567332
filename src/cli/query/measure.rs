//! `autodidact query measure`.

use std::fmt::Display;
use std::io;
use std::io::Write;

use itertools::Itertools;
use serde_json::{Value, json};

use super::{ClassOptions, ORACLES_HELP};
use crate::cli::common::{Common, Exit};
use crate::cli::output;
use crate::error::Result;
use crate::logic::point_text;
use crate::query::measure::{
    Bounds, Effort, Fingerprint, Game, Measures, Next, Specifying, Strategy,
};
use crate::query::{ConceptClass, Fraction, OracleKind, Oracles, QueryError, Relation, measure};
use crate::run::record::write_line;
use crate::words::counted;

/// The most concepts or queries that a line of text names.
const SHOWN: usize = 12;

/// Find the fewest queries that identify any concept of a class, and the measures behind that number
#[derive(clap::Args)]
#[command(after_help = "Examples:
  autodidact query measure --class monotone-function --n 4 --oracles mem
  autodidact query measure --class parity --n 2 --oracles equ --strategy --fingerprint
  autodidact query measure --class conjunction --n 3 --all")]
pub struct Args {
    #[arg(long, value_name = "LIST", default_value = "mem,equ", help = ORACLES_HELP)]
    oracles: Oracles,
    /// Compare each oracle alone, the usual pairs, and all together
    #[arg(long, conflicts_with_all = ["oracles", "strategy"])]
    all: bool,
    /// Print the decision tree of the best learner
    #[arg(long)]
    strategy: bool,
    /// Print the set that is hardest for equ, and each hypothesis's approximate fingerprint
    #[arg(long)]
    fingerprint: bool,
    /// Let each search work this many times as long before it settles for bounds
    #[arg(long, value_name = "FACTOR", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    effort: u64,
    #[command(flatten)]
    class: ClassOptions,
}

/// The measures that do not depend on the oracles.
struct Shared<'a> {
    class: &'a ConceptClass,
    teaching: Specifying,
    extended: Specifying,
    /// The set that is hardest for `equ`, and the fingerprints with respect to it.
    fingerprints: Option<(Vec<usize>, Vec<Fingerprint>)>,
}

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    let effort = Effort { factor: args.effort, deadline: common.deadline() };
    let class = args.class.list(None, common.preparation())?;
    let (rows, shared) = rayon::join(
        || match args.all {
            true => Ok(Measures::compared(&class, effort)),
            false => Measures::of(&class, args.oracles, args.strategy, effort)
                .map(|measures| vec![(args.oracles, Ok(measures))]),
        },
        || Shared::of(&class, args.fingerprint, effort),
    );
    let (rows, shared) = (rows?, shared?);
    let mut out = output::stdout();
    if common.json {
        for (oracles, row) in &rows {
            write_line(&mut out, &shared.record(*oracles, row.as_ref()))?;
        }
    } else {
        shared.write(&mut out, &rows, args.all)?;
    }
    out.flush()?;
    if rows.iter().flat_map(|(_, row)| row).all(|row| row.optimal.exact().is_some()) {
        return Ok(Exit::Answered);
    }
    output::note(match effort.deadline.passed() {
        true => "out of time: the optimal number of queries is only bounded",
        false => "the optimal number of queries is only bounded; a larger --effort searches longer",
    });
    Ok(Exit::Undecided)
}

type Row = (Oracles, Result<Measures, QueryError>);

impl<'a> Shared<'a> {
    fn of(class: &'a ConceptClass, fingerprint: bool, effort: Effort) -> Result<Self, QueryError> {
        let teaching = measure::teaching_dimension(class, effort);
        let extended = measure::extended_teaching_dimension(class, &teaching, effort)?;
        let equ = OracleKind::Strong(Relation::Equivalence).into();
        let hardest = if fingerprint { Game::new(class, equ, effort)?.goodness() } else { None };
        let fingerprints = hardest.map(|hardest| {
            let fingerprints = measure::fingerprints(class, &hardest.subset);
            (hardest.subset, fingerprints)
        });
        Ok(Self { class, teaching, extended, fingerprints })
    }

    fn names(&self, concepts: &[usize]) -> Vec<String> {
        concepts.iter().map(|&concept| self.class.name(concept)).collect()
    }

    fn set(&self, specifying: &Specifying) -> Option<Vec<String>> {
        Some(specifying.set.as_ref()?.iter().map(|&query| self.class.query_name(query)).collect())
    }

    fn point(&self, point: usize) -> String {
        point_text(&self.class.point(point))
    }

    fn record(&self, oracles: Oracles, row: Result<&Measures, &QueryError>) -> Value {
        let measures = row.ok();
        let goodness = measures.and_then(|row| row.goodness.as_ref());
        let mut record = json!({
            "oracles": oracles,
            "n": self.class.attributes(),
            "concepts": self.class.len(),
            "error": row.err().map(ToString::to_string),
            "witnesses": { "goodness": goodness.map(|goodness| self.names(&goodness.subset)) },
        });
        let mut add = |name: &str, bounds: Option<Bounds<Value>>| {
            let exact = bounds.as_ref().filter(|b| b.upper.as_ref() == Some(&b.lower));
            record[name] = json!(exact.map(|bounds| &bounds.lower));
            record["bounds"][name] =
                json!(bounds.map(|b| json!({"lower": b.lower, "upper": b.upper})));
        };
        let whole =
            |b: Bounds<usize>| Bounds { lower: b.lower.into(), upper: b.upper.map(Value::from) };
        let fraction = |delta: Fraction| Value::from(delta.to_string());
        let delta = goodness.map(|goodness| goodness.delta);
        add("optimal_queries", measures.map(|row| whole(row.optimal)));
        add(
            "goodness",
            delta.map(|b| Bounds { lower: fraction(b.lower), upper: b.upper.map(fraction) }),
        );
        let specified = [
            ("specifying_queries", measures.map(|row| &row.specifying)),
            ("teaching_dimension", Some(&self.teaching)),
            ("extended_teaching_dimension", Some(&self.extended)),
        ];
        specified
            .iter()
            .for_each(|(name, found)| add(name, found.map(|found| whole(found.queries))));
        for (name, found) in specified {
            let witness =
                |found| json!({"queries": self.set(found), "function": found.hardest.to_string()});
            record["witnesses"][name] = json!(found.map(witness));
        }
        if let Some(strategy) = measures.and_then(|row| row.strategy.as_ref()) {
            record["strategy"] = self.strategy_record(strategy);
        }
        if let Some((subset, fingerprints)) = &self.fingerprints {
            let each = fingerprints.iter().map(|found| {
                let (hypothesis, point) =
                    (self.class.name(found.hypothesis), self.point(found.point));
                json!({"hypothesis": hypothesis, "point": point, "agreeing": found.agreeing})
            });
            record["fingerprint"] =
                json!({"subset": self.names(subset), "points": each.collect_vec()});
        }
        record
    }

    fn strategy_record(&self, strategy: &Strategy) -> Value {
        let next = |next| match next {
            Next::Concept(concept) => json!({"concept": self.class.name(concept)}),
            Next::Decision(index) => json!({"decision": index}),
        };
        let decisions = strategy.decisions.iter().map(|decision| {
            let branches = decision.branches.iter().map(|(answer, target)| {
                let mut branch = json!(answer.map(|&point| self.class.point(point)));
                branch["next"] = next(*target);
                branch
            });
            let (query, branches) = (self.class.spell(decision.query), branches.collect_vec());
            json!({"candidates": decision.candidates, "query": query, "branches": branches})
        });
        json!({"root": next(strategy.root), "decisions": decisions.collect_vec()})
    }

    fn write(&self, out: &mut impl Write, rows: &[Row], as_table: bool) -> io::Result<()> {
        let (concepts, attributes) = (self.class.len(), self.class.attributes());
        writeln!(out, "{} on {}", counted(concepts, "concept"), counted(attributes, "attribute"))?;
        let line = |name: &str, value: &dyn Display, witness| {
            vec![name.into(), value.to_string(), witness]
        };
        let specified = |name, found: &Specifying| {
            let set = self.set(found).filter(|set| !set.is_empty());
            let witness =
                set.map(|set| format!("{} needs {}", self.function(found), some_of(&set)));
            line(name, &found.queries, witness.unwrap_or_default())
        };
        let mut lines = Vec::new();
        let single = rows[0].1.as_ref().ok().filter(|_| !as_table);
        if let Some(row) = single {
            lines.push(line("optimal queries", &row.optimal, format!("with {}", rows[0].0)));
            lines.extend(row.goodness.iter().map(|goodness| {
                line(
                    "goodness",
                    &goodness.delta,
                    format!("on {}", some_of(&self.names(&goodness.subset))),
                )
            }));
            lines.push(specified("specifying queries", &row.specifying));
        }
        lines.push(specified("teaching dimension", &self.teaching));
        lines.push(specified("extended teaching dimension", &self.extended));
        output::table(out, "<<<", &lines)?;
        if as_table {
            write_comparison(out, rows)?;
        }
        if let Some(strategy) = single.and_then(|row| row.strategy.as_ref()) {
            writeln!(out)?;
            self.write_strategy(out, strategy)?;
        }
        self.write_fingerprints(out)
    }

    /// The hardest function by its name in the class, or else as a truth table.
    fn function(&self, found: &Specifying) -> String {
        let concept = self.class.position(&found.hardest);
        concept.map_or_else(|| found.hardest.to_string(), |concept| self.class.name(concept))
    }

    /// Prints the tree. A decision that several answers lead to is printed once, and then cited.
    fn write_strategy(&self, out: &mut impl Write, strategy: &Strategy) -> io::Result<()> {
        let mut labels = vec![None; strategy.decisions.len()];
        let mut printed = 0;
        let mut pending = vec![(0, String::new(), strategy.root)];
        while let Some((depth, lead, next)) = pending.pop() {
            write!(out, "{:indent$}{lead}", "", indent = 2 * depth)?;
            match next {
                Next::Concept(concept) => writeln!(out, "it is {}", self.class.name(concept))?,
                Next::Decision(index) if let Some(label) = labels[index] => {
                    writeln!(out, "go to [{label}]")?
                }
                Next::Decision(index) => {
                    let decision = &strategy.decisions[index];
                    printed += 1;
                    labels[index] = Some(printed);
                    let query = self.class.query_name(decision.query);
                    writeln!(out, "[{printed}] ask {query} of {} candidates", decision.candidates)?;
                    pending.extend(decision.branches.iter().rev().map(|(answer, next)| {
                        (depth + 1, format!("{}: ", answer.map(|&at| self.class.point(at))), *next)
                    }));
                }
            }
        }
        Ok(())
    }

    fn write_fingerprints(&self, out: &mut impl Write) -> io::Result<()> {
        let Some((subset, fingerprints)) = &self.fingerprints else { return Ok(()) };
        writeln!(out, "\napproximate fingerprints for {}", some_of(&self.names(subset)))?;
        let mut lines = vec![["hypothesis", "point", "agreeing"].map(String::from).to_vec()];
        lines.extend(fingerprints.iter().map(|found| {
            let agreeing = format!("{} of {}", found.agreeing, subset.len());
            vec![self.class.name(found.hypothesis), self.point(found.point), agreeing]
        }));
        output::table(out, "<<>", &lines)
    }
}

fn write_comparison(out: &mut impl Write, rows: &[Row]) -> io::Result<()> {
    let header = ["oracles", "optimal queries", "goodness", "specifying queries"];
    let mut lines = vec![header.map(String::from).to_vec()];
    for (oracles, row) in rows {
        let is_all = OracleKind::all().all(|oracle| oracles.contains(oracle));
        let name = if is_all { "all eleven".into() } else { oracles.to_string() };
        lines.push(match row {
            Ok(row) => {
                let goodness =
                    row.goodness.as_ref().map_or("-".into(), |found| found.delta.to_string());
                vec![name, row.optimal.to_string(), goodness, row.specifying.queries.to_string()]
            }
            Err(_) => vec![name, "impossible".into(), "0".into(), "impossible".into()],
        });
    }
    writeln!(out)?;
    output::table(out, "<>>>", &lines)?;
    rows.iter().filter_map(|(_, row)| row.as_ref().err()).try_for_each(|why| writeln!(out, "{why}"))
}

/// `{a, b, c}`, cut short if there are many.
fn some_of(items: &[String]) -> String {
    let more = (items.len() > SHOWN).then(|| format!("and {} more", items.len() - SHOWN));
    format!("{{{}}}", items.iter().take(SHOWN).chain(&more).join(", "))
}
