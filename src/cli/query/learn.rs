//! `autodidact query learn`.

use std::io;
use std::io::Write;
use std::process::Command;

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::{ClassOptions, ORACLES_HELP, queries};
use crate::cli::common::{Common, Exit, HeaderArgs};
use crate::cli::output;
use crate::error::{Error, Result, ensure};
use crate::formats::formula::FormulaFile;
use crate::formats::{Input, Names, formula, text};
use crate::logic::{Formula, TruthTable};
use crate::query::learn::{Confirmation, Identified};
use crate::query::teacher::{Adversary, FormulaTeacher, Program, Teacher};
use crate::query::{ConceptClass, Cost, Dialogue, Oracles, QueryError, Step, learn};
use crate::run::Deadline;
use crate::run::record::write_line;
use crate::words::counted;

/// Each query spells out a point, and learners ask about as many queries as there are attributes.
const MAX_ATTRIBUTES: usize = 1 << 20;

/// Identify a target by asking a teacher
#[derive(clap::Args)]
#[command(after_help = "Examples:
  autodidact query learn --class threshold --n 3 --oracles sub,sup
  autodidact query learn --learner horn --formula '(x1 & x2 -> x3) & (x3 -> x4)'
  autodidact query learn --learner parity --n 100 --oracles mem -- ./teacher")]
pub struct Args {
    #[arg(long, value_name = "LIST", default_value = "mem,equ", help = ORACLES_HELP)]
    oracles: Oracles,
    /// The algorithm
    #[arg(long, value_enum, default_value_t = QueryAlgorithm::Learner1)]
    learner: QueryAlgorithm,
    /// Print each query and its answer, as learner1 and learner2 do by default
    #[arg(long)]
    trace: bool,
    /// Print only the result
    #[arg(long, short, conflicts_with = "trace")]
    quiet: bool,
    #[command(flatten)]
    class: ClassOptions,
    #[command(flatten)]
    teacher: TeacherOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The teacher")]
struct TeacherOptions {
    /// The target as a DIMACS, text or JSON file
    #[arg(long, value_name = "FILE", group = "teacher")]
    target: Option<Input>,
    /// The target as text, such as 'x1 & !x3'
    #[arg(long, value_name = "TEXT", group = "teacher")]
    formula: Option<String>,
    /// The target as a truth table, such as 0110
    #[arg(long, value_name = "BITS", group = "teacher")]
    table: Option<TruthTable>,
    /// No target: each answer keeps the most candidates alive [default]
    #[arg(long, group = "teacher")]
    adversary: bool,
    /// A program that reads a JSON line for each query and prints one for each answer
    #[arg(last = true, value_name = "COMMAND", group = "teacher")]
    command: Vec<String>,
    /// The format of --target: dimacs, text or json [default: by its extension]
    #[arg(long, value_name = "FORMAT", requires = "target")]
    format: Option<formula::Format>,
    #[command(flatten)]
    header: HeaderArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
enum QueryAlgorithm {
    /// The best query of each round, for any class that can be listed
    Learner1,
    /// The same with the target's size unknown: doubling, then verification
    Learner2,
    /// Conjunctions, with equ or sup
    Conjunction,
    /// Parities, with mem or equ
    Parity,
    /// Angluin's, with mem and equ or sup
    MonotoneDnf,
    /// Angluin, Frazier and Pitt's, with mem and equ
    Horn,
}

impl QueryAlgorithm {
    fn run(
        self,
        class: Option<&ConceptClass>,
        dialogue: &mut Dialogue,
    ) -> Result<Learned, QueryError> {
        let listed = || class.expect("the class is listed for the paper's learners");
        let member = |found: Identified| (listed().formula(found.concept), Some(found));
        Ok(match self {
            Self::Learner1 => member(learn::learner1(listed(), dialogue)?),
            Self::Learner2 => member(learn::learner2(listed(), dialogue)?),
            Self::Conjunction => (learn::conjunction(dialogue)?, None),
            Self::Parity => (learn::parity(dialogue)?, None),
            Self::MonotoneDnf => (learn::monotone_dnf(dialogue)?, None),
            Self::Horn => (learn::horn(dialogue)?, None),
        })
    }
}

type Learned = (Formula, Option<Identified>);

#[derive(Default, Serialize)]
struct Identification {
    status: &'static str,
    concepts: Option<usize>,
    hypothesis: Option<Formula>,
    text: Option<String>,
    truth_table: Option<String>,
    confirmation: Option<Confirmation>,
    #[serde(flatten)]
    cost: Cost,
    confirming_queries: usize,
    goodness: Option<String>,
    theorem1_bound: Option<usize>,
    size_guess: Option<usize>,
}

impl TeacherOptions {
    fn formula(&self) -> Result<Option<FormulaFile>> {
        let source = match (&self.target, &self.formula) {
            (Some(input), _) => {
                return Ok(Some(formula::read(input, self.format, self.header.header())?));
            }
            (_, Some(text)) => crate::formats::Source::from_text("--formula", text.as_str()),
            _ => return Ok(None),
        };
        Ok(Some(formula::read_source(source, formula::Format::Text, self.header.header())?))
    }

    fn teacher<'a>(
        self,
        target: Option<Formula>,
        attributes: usize,
        class: Option<&'a ConceptClass>,
    ) -> Result<Box<dyn Teacher + 'a>> {
        Ok(if let Some(target) = target {
            Box::new(FormulaTeacher::new(target, attributes)?)
        } else if let Some(table) = self.table {
            if table.attributes() != attributes {
                return Err(
                    QueryError::Width { target: table.attributes(), class: attributes }.into()
                );
            }
            Box::new(table)
        } else if let [program, arguments @ ..] = &self.command[..] {
            Box::new(Program::start(Command::new(program).args(arguments), attributes)?)
        } else {
            Box::new(Adversary::new(class.ok_or_else(|| Error::invalid(NO_TEACHER))?))
        })
    }

    fn is_adversary(&self) -> bool {
        self.target.is_none()
            && self.formula.is_none()
            && self.table.is_none()
            && self.command.is_empty()
    }
}

const NO_TEACHER: &str = "give a teacher: --target, --formula, --table, a command after --, or a class for the adversary";

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    let deadline = common.deadline();
    let lists = matches!(args.learner, QueryAlgorithm::Learner1 | QueryAlgorithm::Learner2);
    let file = args.teacher.formula()?;
    let width =
        file.as_ref().map(|file| file.declared_width.unwrap_or(0).max(file.formula.width()));
    let width = width.or(args.teacher.table.as_ref().map(TruthTable::attributes));
    let (target, names) =
        file.map_or((None, Names::default()), |file| (Some(file.formula), file.names));
    let class = list_class(&args, lists, width, common.preparation())?;
    let attributes = class.as_ref().map(ConceptClass::attributes).or(args.class.n).or(width);
    let attributes =
        attributes.ok_or_else(|| Error::invalid("give --n, the number of attributes"))?;
    Error::past(
        attributes,
        MAX_ATTRIBUTES,
        format_args!("the target has {attributes} attributes"),
    )?;
    let mut teacher = args.teacher.teacher(target, attributes, class.as_ref())?;

    let mut out = output::stdout();
    let traces = args.trace || lists && !args.quiet;
    let mut transcript = Vec::new();
    let mut dialogue = Dialogue::new(&mut *teacher, args.oracles, deadline);
    if traces && common.json {
        dialogue = dialogue.observed(|step| {
            serde_json::to_value(step).map(|step| transcript.push(step)).map_err(io::Error::from)
        });
    } else if traces {
        if let Some(class) = &class {
            writeln!(out, "{}, oracles {}", counted(class.len(), "concept"), args.oracles)?;
        }
        dialogue = dialogue.observed(|step| write_step(&mut out, step, &names));
    }
    let record = learn_and_confirm(args.learner, class.as_ref(), &names, dialogue)?;
    if common.json {
        let mut line = json!(record);
        line["learner"] = json!(args.learner);
        line["oracles"] = json!(args.oracles);
        line["n"] = json!(attributes);
        line["transcript"] = json!(traces.then_some(transcript));
        write_line(&mut out, &line)?;
    } else {
        write_record(&mut out, &record)?;
    }
    out.flush()?;
    Ok(if record.hypothesis.is_some() { Exit::Answered } else { Exit::Undecided })
}

/// The class, if the learner or the adversary needs a list of it.
fn list_class(
    args: &Args,
    lists: bool,
    width: Option<usize>,
    deadline: Deadline,
) -> Result<Option<ConceptClass>> {
    let (named, options) = (args.class.named(), &args.class);
    if !lists && !args.teacher.is_adversary() {
        ensure!(
            options.concepts.is_none(),
            "this learner has its own class, and takes no --concepts"
        );
        let own = clap::ValueEnum::to_possible_value(&args.learner).expect("no learner is hidden");
        let own = own.get_name();
        let fits = options.class.as_deref().is_none_or(|name| name == own);
        ensure!(
            fits || named?.and_then(|class| class.definition().query_learner()) == Some(own),
            "--learner {own} has its own class, which is not that of --class"
        );
        return Ok(None);
    }
    ensure!(lists || options.class.is_some() || options.concepts.is_some(), "{NO_TEACHER}");
    let scaling = named?.and_then(|class| class.definition().query_learner()).filter(|_| lists);
    options.list(width, deadline).map(Some).map_err(|error| match (&error, scaling) {
        (Error::Limit { .. }, Some(learner)) => {
            Error::Invalid(format!("{error}; --learner {learner} needs no list of them"))
        }
        _ => error,
    })
}

fn learn_and_confirm(
    learner: QueryAlgorithm,
    class: Option<&ConceptClass>,
    names: &Names,
    mut dialogue: Dialogue,
) -> Result<Identification, QueryError> {
    let learned = learner.run(class, &mut dialogue);
    let cost = dialogue.cost().clone();
    let confirmed =
        learned.and_then(|learned| Ok((learn::confirm(&learned.0, &mut dialogue)?, learned)));
    let confirming_queries = dialogue.cost().queries - cost.queries;
    let concepts = class.map(ConceptClass::len);
    let record = Identification {
        status: "unknown",
        concepts,
        cost,
        confirming_queries,
        ..Identification::default()
    };
    let (confirmation, (hypothesis, identified)) = match confirmed {
        Err(QueryError::Failed(Error::Undecided(_))) => return Ok(record),
        other => other?,
    };
    let goodness =
        identified.and_then(|found| found.goodness).filter(|_| learner == QueryAlgorithm::Learner1);
    let text = text::display(&hypothesis, names).to_string();
    Ok(Identification {
        status: "learned",
        text: Some(text),
        hypothesis: Some(hypothesis),
        truth_table: class
            .zip(identified)
            .map(|(class, found)| class.table(found.concept).to_string()),
        confirmation: Some(confirmation),
        goodness: goodness.map(|goodness| goodness.to_string()),
        theorem1_bound: concepts
            .zip(goodness)
            .map(|(size, delta)| learn::theorem1_bound(size, delta)),
        size_guess: identified.and_then(|found| found.size_guess),
        ..record
    })
}

fn write_step(out: &mut impl Write, step: Step, names: &Names) -> io::Result<()> {
    let mut line =
        format!("{:>4}. {:<28}  {:<16}", step.number, step.query.text(names), step.answer);
    if let Some(progress) = step.progress {
        line += &format!("  {} left", progress.candidates);
        match progress.size_guess {
            Some(_) if progress.verifying => line += " (verifying)",
            Some(guess) => line += &format!(" of size at most {guess}"),
            None => {}
        }
    }
    writeln!(out, "{}", line.trim_end())?;
    // An outside teacher may be slow, or a person.
    out.flush()
}

fn write_record(out: &mut impl Write, record: &Identification) -> io::Result<()> {
    let grounds = match record.confirmation {
        Some(Confirmation::Proved) => "proved equivalent to the target by SAT",
        Some(Confirmation::Affirmed) => "the teacher says that it is the target",
        Some(Confirmation::Assumed) => "none: it is the target if the target is in the class",
        None => "none",
    };
    let Cost { queries: count, total_length, by_oracle } = &record.cost;
    let mut cost = count.to_string();
    if by_oracle.len() > 1 {
        cost +=
            &format!(" ({})", by_oracle.iter().map(|(name, n)| format!("{n} {name}")).join(", "));
    }
    cost += &format!(", of total length {total_length}");
    if let (Some(bound), Some(delta)) = (record.theorem1_bound, &record.goodness) {
        cost += &format!("; Theorem 1 allows {bound}, as each was {delta}-good");
    }
    writeln!(out, "learned  {}", record.text.as_deref().unwrap_or("nothing yet: out of time"))?;
    writeln!(out, "queries  {cost}")?;
    match record.confirming_queries {
        0 => writeln!(out, "check    {grounds}"),
        more => writeln!(out, "check    {grounds}, at the cost of {} more", queries(more)),
    }
}
