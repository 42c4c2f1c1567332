//! Writing a certificate.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Serialize;

use super::{Entry, FORMULA, FORMULA_PROOF, MANIFEST, Manifest};
use crate::error::at;
use crate::formats::rows;
use crate::logic::{Cnf, Formula};
use crate::run::record::{sha256, stamped};
use crate::run::{Deadline, Scratch, record};
use crate::sat::{Decision, Refutation};
use crate::verify::Status;
use crate::verify::evidence::Instance;
use crate::words::printable;

/// The part of the scratch folder that becomes the certificate. Proofs are spooled beside it.
const CONTENT: &str = "content";

/// A certificate that is being written. It appears whole or not at all.
pub struct Draft {
    scratch: Scratch,
    deadline: Deadline,
    reductions: Vec<Entry>,
    refutations: Vec<(String, Refutation)>,
}

impl Draft {
    pub fn begin(parent: &Path, deadline: Deadline) -> io::Result<Self> {
        let scratch = fs::create_dir_all(parent)
            .and_then(|()| Scratch::new_in(parent))
            .map_err(at(parent))?;
        fs::create_dir(scratch.path().join(CONTENT))?;
        Ok(Self { scratch, deadline, reductions: Vec::new(), refutations: Vec::new() })
    }

    pub fn path(&self) -> &Path {
        self.scratch.path()
    }

    pub fn add_hypothesis(
        &mut self,
        instance: &Instance<'_>,
        hypothesis: &Formula,
    ) -> io::Result<()> {
        let name = self.add_rows(instance)?;
        self.write_json(&format!("{name}.json"), hypothesis)
    }

    pub fn add_refutation(
        &mut self,
        instance: &Instance<'_>,
        refutation: &Refutation,
    ) -> io::Result<()> {
        let name = self.add_rows(instance)?;
        self.write(&format!("{name}.cnf"), |out| write!(out, "{}", refutation.formula))?;
        self.refutations.push((format!("{name}.lrat"), refutation.clone()));
        Ok(())
    }

    /// Moves the certificate into place, under a name that only the same job gets.
    pub fn finish(mut self, file: &str, cnf: &Cnf, decision: &Decision) -> io::Result<PathBuf> {
        self.write(FORMULA, |out| write!(out, "{cnf}"))?;
        let mut proofs = std::mem::take(&mut self.refutations);
        let (status, model) = match decision {
            Decision::Satisfiable(model) => (Status::Sat, Some(model.clone())),
            Decision::Unsatisfiable(refutation) => {
                proofs.retain(|(_, own)| own.formula != refutation.formula);
                proofs.push((FORMULA_PROOF.to_owned(), refutation.clone()));
                (Status::Unsat, None)
            }
        };
        for (name, refutation) in proofs {
            let lrat =
                refutation.lrat().ok_or_else(|| io::Error::other("the learner kept no proof"))?;
            self.write(&name, |out| io::copy(&mut File::open(lrat)?, out).map(drop))?;
        }
        let job = serde_json::to_vec(&(file, &self.reductions))?;
        let digest = sha256(io::Read::chain(
            &job[..],
            File::open(self.path().join(CONTENT).join(FORMULA))?,
        ))?;
        let reductions = std::mem::take(&mut self.reductions);
        self.write_json(
            MANIFEST,
            &stamped(&Manifest { file: file.to_owned(), status, reductions, model }),
        )?;

        let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
        let stem = printable(stem.trim_start_matches(['.', '-']));
        let folder = self.path().with_file_name(format!(
            "{:.50}-{digest:.12}",
            if stem.is_empty() { "formula" } else { &stem }
        ));
        self.scratch.publish(CONTENT, &folder)?;
        Ok(folder)
    }

    fn add_rows(&mut self, instance: &Instance<'_>) -> io::Result<String> {
        let class = instance.reduction.class();
        self.write(&format!("{}.sparse", class.name()), |out| {
            rows::write(out, &instance.rows, rows::Format::Sparse)
        })?;
        self.reductions.push(Entry { name: class.name(), k: class.family.k() });
        Ok(class.name())
    }

    fn write_json(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        self.write(name, |out| record::write_line(out, value))
    }

    fn write(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let file = File::create_new(self.path().join(CONTENT).join(name))?;
        let mut out = BufWriter::with_capacity(1 << 16, self.deadline.guard(&file));
        write(&mut out).and_then(|()| out.flush()).and_then(|()| file.sync_all())
    }
}
