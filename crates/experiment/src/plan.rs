//! An arm of a study, before it is run.

use serde::Serialize;
use steelyard_pipeline::{Balance, Method, Model, Prune};

/// Why an arm is in a study.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    /// Its method was named, or is one of its model's usual ones.
    Listed,
    /// It gives a listed method, or `none`, the cut that the aim needs.
    AddedForCut,
    /// It is a default of a study that prunes columns, and keeps only a few.
    FewPrototypes,
    /// It is another default arm, calibrated. It has that arm's scores and cut, and so no tests of
    /// its own.
    Calibrated,
}

/// One model with one method.
#[derive(Debug, Clone)]
pub(crate) struct ArmPlan {
    /// The model's place in the study's list.
    pub(crate) model_number: usize,
    pub(crate) model: Model,
    pub(crate) method: Method,
    pub(crate) origin: Origin,
    /// Whether its cut is set for the aim.
    pub(crate) follows_aim: bool,
    pub(crate) rebalancing: Rebalancing,
}

impl ArmPlan {
    /// Whether it is `other`, calibrated.
    pub(crate) fn calibrates(&self, other: &Self) -> bool {
        self.origin == Origin::Calibrated
            && self.model_number == other.model_number
            && self.method == other.method.calibrated()
    }
}

/// What evens out the classes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Rebalancing {
    /// Nothing does; at most the cut moves.
    None,
    /// The model does, by itself.
    InModel,
    /// The method does.
    ByMethod,
}

impl Rebalancing {
    pub(crate) fn of(model: &Model, method: &Method, prune: Prune) -> Self {
        match model.capabilities().balance {
            _ if method.rebalances(prune) => Self::ByMethod,
            Balance::None => Self::None,
            Balance::BuiltIn => Self::InModel,
        }
    }
}
