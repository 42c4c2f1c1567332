//! A hypothesis saved with the coding of its table.
//!
//! The file is the hypothesis in its JSON form with two more keys, `version` and `coding`.

use std::io;
use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::cells::MAX_SPELLINGS;
use super::{Coding, Kind};
use crate::error::{Cause, ReadError, Result};
use crate::formats::Names;
use crate::logic::{Formula, Hypothesis};
use crate::run::record::{Head, stamped};
use crate::run::{Deadline, Stored, record};

/// A hypothesis, and what its attributes mean.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model<H = Formula> {
    /// The hypothesis: a [`Formula`], or a [`Hypothesis`] where it may name many classes.
    #[serde(flatten)]
    pub formula: H,
    /// The columns that it was learned from.
    #[serde(default, skip_serializing_if = "Coding::is_absent")]
    pub coding: Coding,
}

impl<H> Stored for Model<H> {
    const NAME: &str = "a saved hypothesis";
    const VERSION: u32 = 2;

    /// Version 2 has cuts, classes and `verbatim`. Without them, earlier releases can read the file.
    fn version(&self) -> u32 {
        let Coding { target, verbatim, .. } = &self.coding;
        let has_classes = target.as_ref().is_some_and(|target| !target.classes.is_empty());
        if has_classes || *verbatim || self.coding.numeric().0 > 0 { 2 } else { 1 }
    }
}

impl From<Formula> for Model {
    fn from(formula: Formula) -> Self {
        Self { formula, coding: Coding::default() }
    }
}

impl From<Model> for Model<Hypothesis> {
    fn from(Model { formula, coding }: Model) -> Self {
        Self { formula: formula.into(), coding }
    }
}

impl From<Formula> for Model<Hypothesis> {
    fn from(formula: Formula) -> Self {
        Model::<Formula>::from(formula).into()
    }
}

impl Model {
    /// As [`Model::read`], for a target with two values.
    ///
    /// # Errors
    /// Also if the model names many classes.
    pub fn from_json(file: &str, text: &str) -> Result<Option<Self>, ReadError> {
        let of_two = |Model { formula, coding }| match formula {
            Hypothesis::Formula(formula) => Ok(Self { formula, coding }),
            Hypothesis::Classes(_) => Err(ReadError::new(
                file,
                None,
                Cause::Content("the rule names many classes, and is no Boolean formula".into()),
            )),
        };
        Model::read(file, text)?.map(of_two).transpose()
    }
}

impl Model<Hypothesis> {
    /// The model in `text`, the content of `file`. `None` if that is anything else, such as a
    /// formula that comes with no coding.
    ///
    /// # Errors
    /// If it is a model of a later version, or a damaged one.
    pub fn read(file: &str, text: &str) -> Result<Option<Self>, ReadError> {
        #[derive(Deserialize)]
        struct Form {
            r#type: String,
        }
        if Head::of(text.as_bytes()).is_none_or(|head| head.version.is_none()) {
            return Ok(None);
        }
        // Each form is read as itself, so that an error says what is wrong with it.
        let model: Result<Self, _> =
            match serde_json::from_str(text).is_ok_and(|form: Form| form.r#type == "class-list") {
                true => record::read(text.as_bytes()).map(|Model { formula, coding }| Self {
                    formula: Hypothesis::Classes(formula),
                    coding,
                }),
                false => record::read::<Model>(text.as_bytes()).map(Self::from),
            };
        let model = model.map_err(|(line, cause)| ReadError::new(file, Some(line), cause))?;
        if model.coding.is_absent() && model.formula.formula().is_some() {
            return Ok(None);
        }
        model
            .damage()
            .map_or(Ok(Some(model)), |cause| Err(ReadError::new(file, None, Cause::Content(cause))))
    }

    /// What makes the hypothesis and its coding unusable, if anything.
    pub(crate) fn damage(&self) -> Option<String> {
        let Self { formula, coding } = self;
        let (used, known) = (formula.width(), coding.domain().width());
        let mut numbers = coding
            .columns
            .iter()
            .map(|column| column.number)
            .chain(coding.target.iter().map(|target| target.number));
        let is_hollow =
            |kind: &Kind| matches!(kind, Kind::Categorical { values } if values.is_empty());
        let is_shuffled = |kind: &Kind| matches!(kind, Kind::Numeric { cuts } if !cuts.is_sorted_by(|a, b| a < b));
        let classes = coding.target.as_ref().map_or(0, |target| target.classes.len());
        let has_its_classes = match formula {
            Hypothesis::Formula(_) => classes == 0,
            Hypothesis::Classes(list) => {
                list.classes().iter().all(|&class| usize::from(class) < classes)
                    && classes <= MAX_SPELLINGS
            }
        };
        if used > known {
            Some(format!("the hypothesis uses attribute {used}, and its coding has {known}"))
        } else if numbers.any(|number| !(1..=coding.width).contains(&number))
            || coding.columns.iter().any(|column| is_hollow(&column.kind))
        {
            Some("the coding has a column outside its table, or one with no values".into())
        } else if coding.columns.iter().any(|column| is_shuffled(&column.kind)) {
            Some("the cuts of a column are not in increasing order".into())
        } else {
            (!has_its_classes)
                .then(|| "the hypothesis and its coding have different classes".into())
        }
    }
}

impl<H: Serialize> Model<H> {
    /// Writes the model as JSON.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        record::write_line(out, &stamped(self))
    }

    /// Replaces the file at `path` by the model, or leaves it as it was.
    ///
    /// # Errors
    /// If writing fails.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        crate::run::output::write(path.as_ref(), Deadline::NEVER, |out| Ok(self.write(out)?))
    }

    /// The names of the attributes.
    pub fn names(&self) -> Names {
        self.coding.names()
    }
}
