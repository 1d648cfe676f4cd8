use std::sync::Arc;

use steelyard_additive::Additive;
use steelyard_model::parts::{Kernel, Rule};

use super::kernels::CodedRows;
use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, Memory, ModelEntry, Probabilities, Reads,
    Size, Training,
};
use crate::encoder::Encoding;
use crate::size::PASS_RATE;
use crate::{Error, SpecHelp};

pub(super) const ENTRY: ModelEntry = ModelEntry {
    help: SpecHelp {
        name: "additive",
        options: "",
        summary: "logistic regression on a smooth curve for each column",
        examples: &["additive"],
    },
    build: |_| Ok(Arc::new(AdditiveModel)),
};

#[derive(Debug, PartialEq)]
pub(super) struct AdditiveModel;

impl Estimator for AdditiveModel {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            probabilities: Probabilities::Calibrated,
            takes_weights: true,
            takes_many_classes: true,
            balance: Balance::None,
            prior: None,
            uses_moments: false,
            maximises_likelihood: false,
            can_be_monotone: true,
            complexity: Complexity::Additive,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Columns(Encoding::Codes)
    }

    fn memory(&self, size: Size) -> Memory {
        Memory::working(size.fitted * (size.columns + 10.0) + 400.0 * size.columns)
            .and_lasting(60.0 * size.columns)
    }

    fn seconds(&self, size: Size) -> f64 {
        size.columns * (150.0 * size.fitted + 3e5) / PASS_RATE
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Error> {
        let (representation, objects) = (training.representation(), training.sample.objects());
        let cells = representation.matrix(Encoding::Codes)?;
        let levels = match representation.prototypes() {
            Some(_) => vec![None; cells.columns()],
            None => objects
                .encoder(Encoding::Codes)?
                .columns()
                .iter()
                .map(|column| column.levels().map(<[_]>::len))
                .collect(),
        };
        let mut additive = Additive::default();
        additive.min_rows = objects.context.settings.min_rows();
        additive.monotone = training.directions()?;
        let CodedRows { indices, classes, weights, reversed } = training.coded_rows();
        let rows = steelyard_additive::Training {
            cells,
            levels: &levels,
            rows: &indices,
            classes: &classes,
            class_count: reversed.len(),
            weights: weights.as_deref(),
        };
        let curves = additive.fit(&rows).map_err(steelyard_model::Error::from)?;
        let rule = match training.has_one_score() {
            true => Rule::Curves(curves),
            false => training.rule_for(reversed, Kernel::Curves(curves)),
        };
        Ok(training.fitted(Encoding::Codes, rule))
    }
}
