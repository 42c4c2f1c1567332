//! Checking a saved certificate.

use std::ffi::OsStr;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use serde::Serialize;
use walkdir::WalkDir;

use super::{Entry, FORMULA, FORMULA_PROOF, MANIFEST, Manifest};
use crate::error::{Cause, Error, ReadError};
use crate::formats::dimacs::Header;
use crate::formats::{Input, dimacs, rows};
use crate::logic::Cnf;
use crate::reduce;
use crate::run::{Deadline, record};
use crate::sat::check_lrat;
use crate::verify::evidence::Instance;
use crate::verify::outcome::{Problem, Status, Verdict};
use crate::words::name_of;

/// The outcome of checking one certificate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Rechecked {
    /// The certificate's folder.
    pub certificate: String,
    /// The file that it was made from, if it says.
    pub file: Option<String>,
    /// What it shows of the formula, if it holds.
    pub status: Status,
    /// `agree` if it holds, `disagree` if it is damaged or wrong, and `error` if a later release wrote it.
    pub verdict: Verdict,
    /// Whether it holds.
    pub certified: bool,
    /// Why it does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
}

/// The certificates in and under `folder`, in order. One that lost its manifest still counts.
///
/// # Errors
/// If the folder cannot be read or holds none.
pub fn find(folder: &Path) -> Result<Vec<PathBuf>, ReadError> {
    let fault = |cause: Cause| ReadError::new(name_of(folder), None, cause);
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    for entry in walk.filter_entry(|entry| !is_draft(entry.file_name())) {
        let path = entry.map_err(|error| fault(io::Error::from(error).into()))?.into_path();
        if [MANIFEST, FORMULA].iter().any(|name| path.join(name).exists()) {
            found.push(path);
        }
    }
    if found.is_empty() {
        return Err(fault(Cause::Content(
            "no certificate here; verify saves them with the option `certificates`".into(),
        )));
    }
    Ok(found)
}

/// Whether a folder was still being written, by this release or an earlier one.
fn is_draft(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") && name.to_string_lossy().contains("draft-")
}

/// Checks the certificate in `folder`, and that its rows and encodings belong to its formula.
pub fn recheck(folder: &Path, deadline: Deadline) -> Rechecked {
    let manifest = read_manifest(folder);
    let file = manifest.as_ref().ok().map(|manifest| manifest.file.clone());
    let checked =
        manifest.and_then(|manifest| check(folder, &manifest, deadline).map(|()| manifest.status));
    let (status, verdict, cause) = match checked {
        Ok(status) => (status, Verdict::Agree, None),
        Err(problem) => (Status::Unknown, problem.verdict, Some(problem.cause)),
    };
    Rechecked {
        certificate: name_of(folder),
        file,
        status,
        verdict,
        certified: cause.is_none(),
        cause,
    }
}

fn read_manifest(folder: &Path) -> Result<Manifest, Problem> {
    let bytes = fs::read(folder.join(MANIFEST)).map_err(|error| damaged(MANIFEST, error))?;
    record::read(&bytes).map_err(|(_, cause)| match cause {
        Cause::Version { .. } => Problem::error(cause).about(MANIFEST),
        _ => damaged(MANIFEST, cause),
    })
}

fn check(folder: &Path, manifest: &Manifest, deadline: Deadline) -> Result<(), Problem> {
    let cnf = read_cnf(folder, FORMULA, deadline)?;
    match (manifest.status, &manifest.model) {
        _ if manifest.reductions.is_empty() => {
            return Err(damaged(MANIFEST, "it names no reduction"));
        }
        (Status::Sat, Some(model))
            if model.0.len() == cnf.variables() && cnf.first_falsified(model).is_none() => {}
        (Status::Unsat, None) => check_proof(folder, FORMULA_PROOF, &cnf, deadline)?,
        _ => return Err(damaged(MANIFEST, "its status and model do not fit the formula")),
    }
    for Entry { name, k } in &manifest.reductions {
        deadline.check()?;
        let reduction = reduce::named(name, *k).map_err(|error| damaged(MANIFEST, error))?;
        let instance = Instance::new(&cnf, &*reduction, deadline)?;
        let [rows_file, hypothesis_file, encoding_file, proof_file] =
            ["sparse", "json", "cnf", "lrat"].map(|end| format!("{name}.{end}"));
        let saved = Input::new(folder.join(&rows_file))
            .open_until(deadline)
            .and_then(|source| rows::read(source, rows::Format::Sparse));
        if saved.map_err(unreadable)? != instance.rows {
            return Err(damaged(&rows_file, "these are not the formula's rows"));
        }
        if let Some(model) = &manifest.model {
            let hypothesis = read_json(folder, &hypothesis_file)?;
            instance
                .check_hypothesis(&hypothesis, deadline)
                .map_err(|problem| problem.about(&hypothesis_file))?;
            instance.check_witness(model, deadline)?;
            continue;
        }
        let encoding = read_cnf(folder, &encoding_file, deadline)?;
        if reduction
            .class()
            .definition()
            .encoding(&instance.rows, deadline)?
            .map(|expected| expected.normalised())
            .as_ref()
            != Some(&encoding)
        {
            return Err(damaged(&encoding_file, "this is not the encoding of the rows"));
        }
        if encoding != cnf.normalised() {
            check_proof(folder, &proof_file, &encoding, deadline)?;
        }
    }
    Ok(())
}

fn check_proof(folder: &Path, name: &str, cnf: &Cnf, deadline: Deadline) -> Result<(), Problem> {
    let lrat = File::open(folder.join(name)).map_err(|error| damaged(name, error))?;
    check_lrat(Arc::new(cnf.clone()), BufReader::new(lrat), deadline).map_err(|error| match error {
        Error::Io(error) => damaged(name, error),
        other => Problem::from(other).about(name),
    })
}

fn read_cnf(folder: &Path, name: &str, deadline: Deadline) -> Result<Cnf, Problem> {
    let file = Input::new(folder.join(name))
        .open_until(deadline)
        .and_then(|source| dimacs::read(source, Header::Enforce));
    Ok(file.map_err(unreadable)?.cnf)
}

fn unreadable(error: ReadError) -> Problem {
    match Error::from(error) {
        Error::Read(damage) => Problem::disagreement(damage),
        undecided => undecided.into(),
    }
}

fn read_json<T: serde::de::DeserializeOwned>(folder: &Path, name: &str) -> Result<T, Problem> {
    let bytes = fs::read(folder.join(name)).map_err(|error| damaged(name, error))?;
    serde_json::from_slice(&bytes).map_err(|error| damaged(name, error))
}

fn damaged(name: &str, cause: impl std::fmt::Display) -> Problem {
    Problem::disagreement(cause).about(name)
}
