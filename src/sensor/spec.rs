//! The short text form of a sensor, such as `independent:0.3`.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::{Pattern, Patterns, Probability, Sensor, SensorError};
use crate::logic::{Lit, Var};

/// The text forms, a line each.
pub const FORMS: &str = "\
none                    nothing is hidden
target:P                the label is hidden with probability P (Type 1)
target-if:N,P0,P1       the same with P0 or P1, by the value of attribute N (Type 2)
independent:P[,PT]      each attribute with P, and the label with PT or never (Type 3)
each:P1,…,Pn,PT         the same with a probability for each
bernoulli:P             each attribute and the label with P
patterns:1+2=P,3+t=Q,=R one of these sets, where t is the label (Type 4)
by-value:P0,P1[,T0,T1]  a cell with P0 if it is 0 and P1 if it is 1; the label with T0, T1 (Type 5)
fixed:1+2               always these attributes
focus:K                 all but K random cells, of which the label may be one
valiant:P               each attribute with P, but a positive row keeps the concept at 1
unspecified:P           each attribute with P, and the label when the row leaves the concept open
relevant                as much of a positive row as leaves the concept at 1";

impl FromStr for Sensor {
    type Err = SensorError;

    fn from_str(text: &str) -> Result<Self, SensorError> {
        let unknown = || SensorError::Unknown(text.to_owned());
        let attribute = |number: &str| {
            let lit = number.trim().parse().ok().and_then(Lit::from_dimacs);
            lit.filter(|lit| lit.is_positive()).map(Lit::var).ok_or_else(unknown)
        };
        let pattern = |cells: &str| {
            let cells = || cells.split('+').map(str::trim).filter(|cell| !cell.is_empty());
            let attributes = cells().filter(|&cell| cell != "t").map(attribute).try_collect()?;
            Ok::<_, SensorError>(Pattern { attributes, target: cells().contains(&"t") })
        };
        let weighted = |item: &&str| {
            let (cells, weight) = item.split_once('=').ok_or_else(unknown)?;
            Ok::<_, SensorError>((pattern(cells)?, weight.parse()?))
        };
        let (name, arguments) = text.split_once(':').unwrap_or((text, ""));
        let never = Probability::ZERO;
        Ok(match (name, &arguments.split_terminator(',').collect_vec()[..]) {
            ("none", []) => Self::None,
            ("target", [p]) => Self::Independent { attributes: never, target: p.parse()? },
            ("target-if", [number, zero, one]) => Self::TargetIf {
                attribute: attribute(number)?,
                hide: [zero.parse()?, one.parse()?],
            },
            ("independent", [p]) => Self::Independent { attributes: p.parse()?, target: never },
            ("independent", [p, t]) => {
                Self::Independent { attributes: p.parse()?, target: t.parse()? }
            }
            ("bernoulli", [p]) => Self::Independent { attributes: p.parse()?, target: p.parse()? },
            ("each", [list @ .., t]) => Self::Each {
                attributes: list.iter().map(|p| p.parse()).try_collect()?,
                target: t.parse()?,
            },
            ("patterns", list) => {
                Self::Patterns(Patterns::new(list.iter().map(weighted).try_collect()?)?)
            }
            ("fixed", [cells]) => {
                Self::Patterns(Patterns::new(vec![(pattern(cells)?, Probability::ONE)])?)
            }
            ("by-value", [zero, one]) => {
                Self::ByValue { attributes: [zero.parse()?, one.parse()?], target: [never; 2] }
            }
            ("by-value", [zero, one, t0, t1]) => Self::ByValue {
                attributes: [zero.parse()?, one.parse()?],
                target: [t0.parse()?, t1.parse()?],
            },
            ("focus", [count]) => Self::Focus(count.parse().map_err(|_| unknown())?),
            ("valiant", [p]) => Self::Valiant(p.parse()?),
            ("unspecified", [p]) => Self::Unspecified(p.parse()?),
            ("relevant", []) => Self::Relevant,
            _ => return Err(unknown()),
        })
    }
}

/// The text form. A [`Sensor::Table`] has none, and prints as `table`.
impl fmt::Display for Sensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => write!(f, "none"),
            Self::Independent { attributes, target } => match (*attributes, *target) {
                (p, t) if t == Probability::ZERO => write!(f, "independent:{p}"),
                (p, t) if p == Probability::ZERO => write!(f, "target:{t}"),
                (p, t) => write!(f, "independent:{p},{t}"),
            },
            Self::TargetIf { attribute, hide: [zero, one] } => {
                write!(f, "target-if:{},{zero},{one}", attribute.number())
            }
            Self::Each { attributes, target } => {
                write!(f, "each:{}", attributes.iter().chain([target]).format(","))
            }
            Self::Patterns(patterns) => {
                let item = |(pattern, weight): (&Pattern, Probability)| {
                    let number = |attribute: &Var| attribute.number().to_string();
                    let target = pattern.target.then(|| "t".to_owned());
                    format!(
                        "{}={weight}",
                        pattern.attributes.iter().map(number).chain(target).join("+")
                    )
                };
                write!(f, "patterns:{}", patterns.iter().map(item).format(","))
            }
            Self::ByValue { attributes, target } => {
                write!(f, "by-value:{}", attributes.iter().chain(target).format(","))
            }
            Self::Focus(count) => write!(f, "focus:{count}"),
            Self::Valiant(p) => write!(f, "valiant:{p}"),
            Self::Unspecified(p) => write!(f, "unspecified:{p}"),
            Self::Relevant => write!(f, "relevant"),
            Self::Table(_) => write!(f, "table"),
        }
    }
}
