//! The outcome of a run, as text and as JSON.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::{Case, FAILURES_OF_A_KIND, Fault, Options};
use crate::class::Class;
use crate::error::Error;
use crate::run::record::stamped;
use crate::run::{Shard, Stored};
use crate::words::{counted, name_of, printable};

/// The most lines of a case that the text of a failure shows.
const SHOWN_LINES: usize = 40;

/// What a run found. It prints as a page of text, and serialises to one record.
#[derive(Debug)]
pub struct Report<C> {
    /// The class.
    pub class: Class,
    /// The seed of the cases.
    pub seed: u64,
    /// The part of the cases that ran.
    pub shard: Shard,
    /// The outcomes for each group of cases and each of the user's files.
    pub groups: Vec<Tally>,
    /// The failures that are still distinct after shrinking.
    pub failures: Vec<Failure<C>>,
    /// Whether three failures of one kind ended the run early.
    pub stopped: bool,
    /// Whether the judge could decide no case, or not one of the caller's own.
    pub is_undecided: bool,
    /// Why a failure could not be saved.
    pub not_saved: Option<Error>,
}

/// How the cases of one group ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// The group's or the file's name.
    pub name: String,
    /// Answered rightly.
    pub passed: usize,
    /// Answered wrongly or not at all.
    pub failed: usize,
    /// The judge ran out of time. These do not count against the subject.
    pub undecided: usize,
    /// Left out, as no hypothesis fits and the subject was promised one.
    pub skipped: usize,
}

/// A fault, and the smallest case found that shows it.
#[derive(Clone, Debug)]
pub struct Failure<C> {
    /// The group of the case that it was shrunk from.
    pub group: String,
    /// The shrunk case.
    pub case: C,
    /// What the subject does on it.
    pub fault: Fault,
    /// Whether no single row or clause can be dropped. False if shrinking ran out of time.
    pub minimal: bool,
    /// Whether the fault did not show again on the same case. Such a case is neither shrunk nor saved.
    pub flaky: bool,
    /// An answer that would have passed.
    pub right_answer: Option<String>,
    /// The file that holds the case.
    pub saved: Option<PathBuf>,
    /// The command that runs the case again, for whoever knows one to fill in.
    pub replay: Option<String>,
}

impl<C: Case> Report<C> {
    pub(super) fn new(class: Class, &Options { seed, shard, .. }: &Options) -> Self {
        let (groups, failures) = (Vec::new(), Vec::new());
        Self {
            class,
            seed,
            shard,
            groups,
            failures,
            stopped: false,
            is_undecided: false,
            not_saved: None,
        }
    }

    pub(super) fn tally(&mut self, name: &str) -> &mut Tally {
        let known = self.groups.iter().position(|group| group.name == name);
        let index = known.unwrap_or_else(|| {
            self.groups.push(Tally { name: name.to_owned(), ..Tally::default() });
            self.groups.len() - 1
        });
        &mut self.groups[index]
    }

    /// Whether the verdict is `pass`.
    pub fn passed(&self) -> bool {
        self.failures.is_empty() && !self.is_undecided
    }

    /// The number of cases that the subject was given.
    pub fn cases(&self) -> usize {
        self.groups.iter().map(|group| group.passed + group.failed + group.undecided).sum()
    }

    /// The number of those that the judge could not decide.
    pub fn undecided(&self) -> usize {
        self.groups.iter().map(|group| group.undecided).sum()
    }

    /// For a `#[test]`.
    ///
    /// # Panics
    /// With the report, unless the subject passed.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "\n{self}");
    }

    /// `pass`, `fail` or `undecided`.
    pub fn verdict(&self) -> &'static str {
        match (self.failures.is_empty(), self.is_undecided) {
            (false, _) => "fail",
            (true, true) => "undecided",
            (true, false) => "pass",
        }
    }

    /// The verdict and the counts, in one line.
    pub fn summary(&self) -> String {
        let total = |count: fn(&Tally) -> usize| self.groups.iter().map(count).sum::<usize>();
        let (verdict, class, cases) = (self.verdict(), self.class, self.cases());
        let mut line = format!("{verdict}: {} for {class}, {}", C::SUBJECT, counted(cases, "case"));
        for (count, what) in [
            (total(|group| group.failed), "failed"),
            (self.undecided(), "undecided"),
            (total(|group| group.skipped), "left out as no hypothesis fits"),
        ] {
            line.extend((count > 0).then(|| format!(", {count} {what}")));
        }
        line += &format!(", seed {}", self.seed);
        line.extend((self.shard != Shard::WHOLE).then(|| format!(", shard {}", self.shard)));
        line.extend(self.stopped.then(|| format!("; stopped at {FAILURES_OF_A_KIND} of one kind")));
        line
    }
}

impl<C: Case> fmt::Display for Report<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.failures.iter().try_for_each(|failure| writeln!(f, "{failure}"))?;
        writeln!(f, "{}", self.summary())
    }
}

impl<C: Case> fmt::Display for Failure<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Fault { kind, reason, answer, stderr, row } = &self.fault;
        writeln!(f, "{kind}{}: {}", if self.flaky { " (flaky)" } else { "" }, printable(reason))?;
        let text = self.case.to_string();
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        if let Some(wrong) = row.and_then(|row| lines.get_mut(row - 1)) {
            *wrong += "  <- wrong here";
        }
        if lines.is_empty() {
            lines.push(format!("no rows, width {}", self.case.attributes()));
        } else if lines.len() > SHOWN_LINES {
            let more = format!("… and {} more", lines.len() - SHOWN_LINES);
            lines.splice(SHOWN_LINES.., [more]);
        }
        let remark = match (self.flaky, self.minimal) {
            (true, _) => ", and not every time on this input",
            (_, false) => ", not fully shrunk",
            _ => "",
        };
        let origin = format!("{}{remark}", self.group);
        let fields = [
            ("input", Some(&lines.join("\n"))),
            ("its answer", answer.as_ref()),
            ("its stderr", stderr.as_ref()),
            ("right answer", self.right_answer.as_ref()),
            ("found in", Some(&origin)),
            ("replay", self.replay.as_ref()),
        ];
        for (mut label, value) in fields {
            for line in value.into_iter().flat_map(|value| value.lines()) {
                writeln!(
                    f,
                    "  {:14}{}",
                    std::mem::take(&mut label),
                    printable(&line.replace('\t', "    "))
                )?;
            }
        }
        Ok(())
    }
}

impl<C: Case> Serialize for Report<C> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(bound = "")]
        struct Judged<'a, C: Case> {
            judge: &'a str,
            class: String,
            k: Option<usize>,
            seed: u64,
            shard: Shard,
            verdict: &'a str,
            cases: usize,
            undecided: usize,
            stopped: bool,
            failures: &'a [Failure<C>],
            groups: &'a [Tally],
        }
        impl<C: Case> Stored for Judged<'_, C> {
            const NAME: &'static str = "a report of judge";
            const VERSION: u32 = 1;
            const KIND: Option<&'static str> = Some("judge");
        }
        let record = Judged {
            judge: C::SUBJECT,
            class: self.class.name(),
            k: self.class.family.k(),
            seed: self.seed,
            shard: self.shard,
            verdict: self.verdict(),
            cases: self.cases(),
            undecided: self.undecided(),
            stopped: self.stopped,
            failures: &self.failures,
            groups: &self.groups,
        };
        stamped(&record).serialize(serializer)
    }
}

impl<C: Case> Serialize for Failure<C> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Found<'a, J> {
            #[serde(flatten)]
            fault: &'a Fault,
            #[serde(flatten)]
            case: J,
            right_answer: &'a Option<String>,
            group: &'a str,
            minimal: bool,
            flaky: bool,
            saved: Option<String>,
            replay: &'a Option<String>,
        }
        let Self { group, case, fault, minimal, flaky, right_answer, saved, replay } = self;
        let saved = saved.as_ref().map(name_of);
        Found {
            fault,
            case: case.to_json(),
            right_answer,
            group,
            minimal: *minimal,
            flaky: *flaky,
            saved,
            replay,
        }
        .serialize(serializer)
    }
}
