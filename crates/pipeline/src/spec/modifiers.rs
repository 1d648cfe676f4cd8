//! The parts of a method that leave the rows alone, and change the fit or the decision.

use crate::SpecHelp;
use crate::resampler::Step;
use crate::syntax::Entry;

/// How the cut is chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cut {
    /// It is the model's own.
    Natural,
    /// By a formula, from the model's probabilities.
    Threshold,
    /// From out-of-fold scores.
    Tuned,
}

/// One link of a chain.
pub(super) enum Part {
    None,
    Step(Step),
    Weight,
    Bag(usize),
    Calibrate,
    Cut(Cut),
}

pub(super) const MODIFIERS: &[Entry<Part>] = &[
    Entry {
        help: SpecHelp {
            name: "none",
            options: "",
            summary: "train on the rows as they are",
            examples: &["none"],
        },
        build: |_| Ok(Part::None),
    },
    Entry {
        help: SpecHelp {
            name: "threshold",
            options: "",
            summary: "only move the cut, by a formula for the aim",
            examples: &["threshold"],
        },
        build: |_| Ok(Part::Cut(Cut::Threshold)),
    },
    Entry {
        help: SpecHelp {
            name: "tuned",
            options: "",
            summary: "only move the cut, to where inner folds meet the aim",
            examples: &["tuned", "smote+wilson+tuned"],
        },
        build: |_| Ok(Part::Cut(Cut::Tuned)),
    },
    Entry {
        help: SpecHelp {
            name: "calibrate",
            options: "",
            summary: "learn probabilities from the scores of inner folds",
            examples: &["calibrate+threshold"],
        },
        build: |_| Ok(Part::Calibrate),
    },
    Entry {
        help: SpecHelp {
            name: "bag",
            options: "[:n=10]",
            summary: "repeat the chain's random steps n times, and average the fits",
            examples: &["under+bag:n=2"],
        },
        build: |options| Ok(Part::Bag(options.count("n", 10)?)),
    },
    Entry {
        help: SpecHelp {
            name: "weight",
            options: "",
            summary: "give each class an equal share of the weight",
            examples: &["weight"],
        },
        build: |_| Ok(Part::Weight),
    },
];
