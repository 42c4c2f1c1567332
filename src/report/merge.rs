//! Reading result files, and merging the lines that speak of the same thing.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Cause, ReadError};
use crate::eval::cost::Measurement;
use crate::formats::Source;
use crate::run::record::{Head, stamped};
use crate::run::{Stored, record};
use crate::verify::results::FileResult;
use crate::verify::{Verdict, results};
use crate::{claims, simulate};

/// The results of any number of runs and shards.
#[derive(Clone, Debug, Default)]
pub struct Results {
    /// Every line of `verify`, with the number of the source that it came from.
    verified: Vec<(usize, FileResult)>,
    pub(super) claims: Vec<claims::ClaimResult>,
    pub(super) costs: Vec<Measurement>,
    pub(super) curves: Vec<simulate::CurvePoint>,
    sources: usize,
}

impl Results {
    /// Adds the JSON lines of `source`. A last line that a killed run tore is left out.
    ///
    /// # Errors
    /// If a line is not a result of `verify`, `claims`, `bench` or `simulate`.
    pub fn read(&mut self, mut source: Source) -> Result<(), ReadError> {
        self.sources += 1;
        let mut torn = None;
        while let Some((number, line)) = source.line()? {
            if line.trim_ascii().is_empty() {
                continue;
            }
            let is_torn = results::is_torn(line);
            let fault = self.add(line).err().map(|cause| source.error(number, cause));
            match (torn, fault) {
                (Some(fault), _) => return Err(fault),
                (None, Some(fault)) if !is_torn => return Err(fault),
                (None, fault) => torn = fault,
            }
        }
        Ok(())
    }

    /// Whether `line` is of a kind that a report shows, in any version.
    pub fn is_result(line: &[u8]) -> bool {
        let kinds = [
            FileResult::KIND,
            claims::ClaimResult::KIND,
            Measurement::KIND,
            simulate::CurvePoint::KIND,
        ];
        Head::of(line).is_some_and(|head| kinds.contains(&head.kind.as_deref()))
    }

    fn add(&mut self, line: &[u8]) -> Result<(), Cause> {
        fn parse<T: Stored + DeserializeOwned>(line: &[u8]) -> Result<T, Cause> {
            record::read(line).map_err(|(_, cause)| cause)
        }
        match Head::of(line).and_then(|head| head.kind).as_deref() {
            FileResult::KIND => self.verified.push((self.sources, parse(line)?)),
            claims::ClaimResult::KIND => self.claims.push(parse(line)?),
            Measurement::KIND => self.costs.push(parse(line)?),
            simulate::CurvePoint::KIND => self.curves.push(parse(line)?),
            // The line on which a run ended early.
            Some("error") => {}
            Some(kind) => {
                return Err(Cause::Content(format!(
                    "a report cannot show results of kind {kind:?}"
                )));
            }
            None => {
                return Err(Cause::Syntax(
                    "not a JSON line of verify, claims, bench or simulate".into(),
                ));
            }
        }
        Ok(())
    }

    /// A JSON line for each file and set of options, each claim, and each measurement.
    pub fn merged(&self) -> impl Iterator<Item = String> {
        fn line(record: &(impl Stored + Serialize)) -> String {
            serde_json::to_string(&stamped(record)).expect("it was read from JSON")
        }
        let (verified, claims) =
            (self.files().into_iter().map(line), self.checked_claims().into_iter().map(line));
        verified
            .chain(claims)
            .chain(self.costs.iter().map(line))
            .chain(self.curves.iter().map(line))
    }

    /// The last result of each file under each set of options, unless an earlier one says more.
    pub(super) fn files(&self) -> Vec<&FileResult> {
        let weight = |record: &FileResult| match record.report.verdict {
            Verdict::Error => 0,
            Verdict::Undecided => 1,
            Verdict::Agree => 2,
            Verdict::Disagree => 3,
        };
        let mut files = BTreeMap::new();
        for (position, (_, record)) in self.verified.iter().enumerate() {
            // Standard input is a new formula each time.
            let key = (&record.file, &record.options, (record.file == "-").then_some(position));
            let kept = files.entry(key).or_insert(record);
            if kept.sha256 != record.sha256 || weight(record) >= weight(kept) {
                *kept = record;
            }
        }
        files.into_values().collect()
    }

    /// The last result of each claim at each size, unless an earlier one says more.
    pub(super) fn checked_claims(&self) -> Vec<&claims::ClaimResult> {
        let runs = self.claims.iter().into_group_map_by(|record| (&record.id, record.size));
        let kept = runs.into_values().filter_map(|runs| {
            runs.into_iter().max_by_key(|run| (run.differs(), run.verdict.is_some()))
        });
        kept.sorted_by_cached_key(|record| {
            (claims::all().position(|claim| claim.id == record.id), &record.id, record.size)
        })
        .collect()
    }

    /// A sentence for each shard that is missing or unfinished.
    pub fn missing_shards(&self) -> Vec<String> {
        let mut missing = Vec::new();
        let sweeps = self
            .verified
            .iter()
            .map(|(_, record)| record)
            .rev()
            .unique_by(|record| (&record.options, &record.sweep.id));
        for last in sweeps {
            let alike =
                || self.verified.iter().filter(|(_, record)| record.options == last.options);
            let own = || alike().filter(|(_, record)| record.sweep.id == last.sweep.id);
            // A sweep skips what its result file had from another one, and does not write it again.
            let sources: BTreeSet<usize> = own().map(|(source, _)| *source).collect();
            let done = alike()
                .filter(|(source, _)| sources.contains(source))
                .map(|(_, record)| &record.file)
                .unique();
            if done.count() >= last.sweep.files {
                continue;
            }
            let found = own()
                .map(|(_, record)| (record.shard, &record.file))
                .unique()
                .counts_by(|(shard, _)| shard);
            for shard in last.shard.siblings() {
                let (found, expected) =
                    (found.get(&shard).copied().unwrap_or(0), shard.share(last.sweep.files));
                if found < expected {
                    let state = if found == 0 { "missing" } else { "unfinished" };
                    missing.push(format!(
                        "shard {shard} of verify is {state}: it has {found} of its {expected} files"
                    ));
                }
            }
        }
        let present: BTreeSet<_> = self.claims.iter().filter_map(|record| record.shard).collect();
        let expected = present
            .iter()
            .unique_by(|shard| shard.siblings().next())
            .flat_map(|shard| shard.siblings());
        let absent = expected
            .filter(|shard| !present.contains(shard) && shard.share(claims::all().count()) > 0);
        missing.extend(absent.map(|shard| format!("shard {shard} of claims is missing")));
        missing
    }
}
