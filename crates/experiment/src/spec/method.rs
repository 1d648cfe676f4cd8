use std::fmt;
use std::str::FromStr;

use steelyard_oversample::Variant;
use steelyard_select::Sides;

use super::options::{Build, Options, number, parse};
use crate::{Error, Problem};

/// A way to rebalance, such as `wilson:k=5+hart`. It displays as it was typed.
///
/// Steps that change the rows run from left to right. `weight`, and then `threshold` or `tuned`,
/// come after them wherever they are written.
#[derive(Debug, Clone, PartialEq)]
pub struct Method {
    text: String,
    pub(crate) steps: Vec<Step>,
    pub(crate) weight: bool,
    pub(crate) cut: Cut,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cut {
    /// The model's own.
    Natural,
    Threshold,
    Tuned,
}

/// A change to the training rows. A ratio is of positives to negatives.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Step {
    Over { ratio: f64 },
    Synthesise { variant: Variant, k: usize, ratio: f64 },
    Select(Selector),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Selector {
    Under { ratio: f64 },
    Halve,
    Wilson { k: usize, sides: Sides },
    Hart { sides: Sides },
    Tomek,
    Ncr { k: usize },
    NearMiss { k: usize, ratio: f64 },
    KCentres { n: usize },
    ModeSeek { k: usize },
}

impl Step {
    /// Whether it ignores the features, so that it moves the odds of every row alike.
    pub(crate) fn is_blind(&self) -> bool {
        matches!(self, Self::Over { .. } | Self::Select(Selector::Under { .. } | Selector::Halve))
    }
}

enum Part {
    None,
    Weight,
    Cut(Cut),
    Step(Step),
}

const METHODS: [(&str, Build<Part>); 16] = [
    ("none", |_| Ok(Part::None)),
    ("threshold", |_| Ok(Part::Cut(Cut::Threshold))),
    ("tuned", |_| Ok(Part::Cut(Cut::Tuned))),
    ("weight", |_| Ok(Part::Weight)),
    ("over", |options| Ok(Part::Step(Step::Over { ratio: ratio(options)?.unwrap_or(1.0) }))),
    ("under", |options| match (sides(options)?, ratio(options)?) {
        (Sides::One, ratio) => select(Selector::Under { ratio: ratio.unwrap_or(1.0) }),
        (Sides::Both, None) => select(Selector::Halve),
        (Sides::Both, Some(_)) => Err(options.error("hard halves each class, so it has no ratio")),
    }),
    ("wilson", |options| {
        select(Selector::Wilson { k: options.count("k", 3)?, sides: sides(options)? })
    }),
    ("hart", |options| select(Selector::Hart { sides: sides(options)? })),
    ("tomek", |_| select(Selector::Tomek)),
    ("ncr", |options| select(Selector::Ncr { k: options.count("k", 3)? })),
    ("nearmiss", |options| {
        let ratio = ratio(options)?.unwrap_or(1.0);
        select(Selector::NearMiss { k: options.count("k", 3)?, ratio })
    }),
    ("kcentres", |options| select(Selector::KCentres { n: options.count("n", 50)? })),
    ("modeseek", |options| select(Selector::ModeSeek { k: options.count("k", 5)? })),
    ("smote", |options| synthesise(Variant::Plain, options)),
    ("borderline-smote", |options| synthesise(Variant::Borderline, options)),
    ("adasyn", |options| synthesise(Variant::Adasyn, options)),
];

fn select(selector: Selector) -> Result<Part, Error> {
    Ok(Part::Step(Step::Select(selector)))
}

fn synthesise(variant: Variant, options: &mut Options<'_>) -> Result<Part, Error> {
    let (k, ratio) = (options.count("k", 5)?, ratio(options)?.unwrap_or(1.0));
    Ok(Part::Step(Step::Synthesise { variant, k, ratio }))
}

fn ratio(options: &mut Options<'_>) -> Result<Option<f64>, Error> {
    let allowed = "positives over negatives: above 0, up to 10";
    options.value("ratio", allowed, number(|ratio| ratio > 0.0 && ratio <= 10.0))
}

fn sides(options: &mut Options<'_>) -> Result<Sides, Error> {
    Ok(if options.flag("hard")? { Sides::Both } else { Sides::One })
}

impl Method {
    /// Reads a list such as `none,wilson:k=5+hart,smote`.
    ///
    /// # Errors
    /// If it is empty, or a name or an option is unknown or out of range.
    pub fn list(text: &str) -> Result<Vec<Self>, Error> {
        super::list(text)
    }

    /// Whether it adds synthetic rows.
    pub fn synthesises(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Synthesise { .. }))
    }

    pub(crate) fn selectors(&self) -> impl Iterator<Item = Selector> {
        self.steps.iter().filter_map(|step| match step {
            Step::Select(selector) => Some(*selector),
            _ => None,
        })
    }

    /// Whether it trains as `none` does.
    pub(crate) fn only_cuts(&self) -> bool {
        self.steps.is_empty() && !self.weight
    }

    /// Whether it is `none`, `threshold` or `tuned`, according to `cut`.
    pub(crate) fn is_only(&self, cut: Cut) -> bool {
        self.only_cuts() && self.cut == cut
    }

    pub(crate) fn is_only_weight(&self) -> bool {
        self.steps.is_empty() && self.weight && self.cut == Cut::Natural
    }

    /// Whether its effect on the probabilities can be undone exactly.
    pub(crate) fn is_correctable(&self) -> bool {
        self.steps.iter().all(Step::is_blind)
    }

    pub(crate) fn check_input(&self, problem: &Problem<'_>) -> Result<(), Error> {
        if self.synthesises() && problem.features().is_none() {
            let refusal = "synthetic rows need features, and a matrix has none; use over or weight";
            return Err(Error::Unsuited(refusal.into()));
        }
        Ok(())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Self, Error> {
        let text = spec.trim().to_owned();
        let refuse =
            |problem: &str| Err(Error::Spec { spec: text.clone(), problem: problem.into() });
        let mut method =
            Self { text: text.clone(), steps: Vec::new(), weight: false, cut: Cut::Natural };
        for part in text.split('+') {
            match parse("method", part, &METHODS)? {
                Part::None => {}
                Part::Weight => method.weight = true,
                Part::Cut(cut) if method.cut == Cut::Natural => method.cut = cut,
                Part::Cut(_) => return refuse("there is one cut; keep threshold or tuned"),
                Part::Step(Step::Synthesise { .. }) if method.synthesises() => {
                    return refuse("synthetic rows grow from real ones; keep one such step");
                }
                Part::Step(step) => method.steps.push(step),
            }
        }
        Ok(method)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.text)
    }
}
