//! SMOTE and its variants.

use std::rc::Rc;

use steelyard_data::Seed;
use steelyard_oversample::{Smote, Variant};

use super::{Action, ClassRows, Effect, Resampler, Sample, ratio};
use crate::problem::POSITIVE;
use crate::spec::{Entry, Options, Part};
use crate::{Error, Notice, Refusal, SpecHelp};

pub(super) const SMOTE: Entry<Part> = Entry {
    help: SpecHelp {
        name: "smote",
        options: "[:k=5][:ratio=1]",
        summary: "add synthetic positives between neighbouring ones",
        examples: &["smote"],
    },
    build: |options| build(Variant::Plain, options),
};

pub(super) const BORDERLINE_SMOTE: Entry<Part> = Entry {
    help: SpecHelp {
        name: "borderline-smote",
        options: "[:k=5][:ratio=1]",
        summary: "as smote, from positives on the border",
        examples: &["borderline-smote"],
    },
    build: |options| build(Variant::Borderline, options),
};

pub(super) const ADASYN: Entry<Part> = Entry {
    help: SpecHelp {
        name: "adasyn",
        options: "[:k=5][:ratio=1]",
        summary: "as smote, most where negatives are near",
        examples: &["adasyn"],
    },
    build: |options| build(Variant::Adasyn, options),
};

fn build(variant: Variant, options: &mut Options<'_>) -> Result<Part, Error> {
    let (k, ratio) = (options.count("k", 5)?, ratio(options)?.unwrap_or(1.0));
    Ok(Part::step(Synthesise { variant, k, ratio }))
}

#[derive(Debug)]
struct Synthesise {
    variant: Variant,
    k: usize,
    ratio: f64,
}

impl Resampler for Synthesise {
    fn effect(&self) -> Effect {
        Effect {
            action: Action::Synthesise { ratio: self.ratio },
            reads_features: true,
            neighbours: self.k,
        }
    }

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Refusal> {
        let (lacking, objects) = (sample.positives_lacking(self.ratio), sample.objects().clone());
        let synthesis = Smote::new(self.variant, self.k).draw(
            &*objects.source()?,
            &objects.is_positive,
            &sample.distinct_rows(),
            objects.ties(),
            lacking,
            seed.named("synthesise"),
        )?;
        if synthesis.k < self.k {
            sample.notices.push(Notice::FewerNeighbours { asked: self.k, used: synthesis.k });
        }
        if synthesis.found_no_border {
            sample.notices.push(Notice::NoBorder);
        }
        let new = objects.real()..objects.real() + lacking;
        let positives = sample.classes[POSITIVE].repeated().chain(new).collect();
        sample.classes[POSITIVE] = ClassRows::with_repeats(positives);
        let extended = Rc::new(objects.extended_by(synthesis));
        sample.representation = sample.representation.extended_to(extended);
        Ok(())
    }
}
