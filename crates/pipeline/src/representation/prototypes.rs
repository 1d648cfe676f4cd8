use std::cell::OnceCell;
use std::rc::Rc;

use steelyard_data::MatrixView;
use steelyard_dissimilarity::{DissimilaritySpace, Measure};
use steelyard_linalg::Gram;
use steelyard_model::Prototype;
use steelyard_model::parts::{Features, Input, Rows, SavedRows};
use steelyard_trees::{Binned, Bins};

use super::{Choice, Objects, Pruned, Representation, Shared, Source};
use crate::encoder::Encoding;
use crate::{Error, Prune, Space, cached};

/// An object is its row of dissimilarities to the prototypes.
pub(super) struct PrototypeSpace<'a> {
    objects: Rc<Objects<'a>>,
    /// `None` while every training row is a prototype.
    subset: Option<Subset>,
    binned: OnceCell<Result<Binned, Error>>,
}

struct Subset {
    prototypes: Vec<usize>,
    /// The rows that a model will be fitted on, among which searches are fastest.
    trained_on: Vec<usize>,
    space: OnceCell<Result<DissimilaritySpace, Error>>,
}

impl<'a> PrototypeSpace<'a> {
    pub(super) fn new(objects: Rc<Objects<'a>>) -> Self {
        Self { objects, subset: None, binned: OnceCell::new() }
    }

    pub(super) fn pruned(
        objects: Rc<Objects<'a>>,
        prototypes: Vec<usize>,
        trained_on: Vec<usize>,
    ) -> Self {
        let subset = Subset { prototypes, trained_on, space: OnceCell::new() };
        Self { subset: Some(subset), ..Self::new(objects) }
    }

    fn columns(&self) -> &[usize] {
        self.subset.as_ref().map_or(self.objects.training, |subset| &subset.prototypes)
    }

    fn space(&self) -> Result<&DissimilaritySpace, Error> {
        let Some(Subset { prototypes, trained_on, space }) = &self.subset else {
            return self.objects.full_space();
        };
        cached(space, || {
            Ok(DissimilaritySpace::new(&*self.objects.source()?, prototypes, trained_on)?)
        })
    }

    /// Whether `knn` and selectors read the dissimilarities themselves, and not rows of them.
    fn is_direct(&self) -> bool {
        self.objects.context.space == Space::Direct
    }

    fn input_for(&self, prototypes: &[usize]) -> Result<Input, Error> {
        let problem = &self.objects.context.problem;
        if problem.features().is_some() {
            let encoder = self.objects.table()?.encoder(Encoding::ForDistances)?.clone();
            let distances_to = Some(self.objects.save_rows(prototypes)?);
            return Ok(Input::Table { encoder, distances_to });
        }
        let prototype =
            |&index: &usize| Prototype { index, id: problem.ids.map(|ids| ids[index].clone()) };
        let prototypes = prototypes.iter().map(prototype).collect();
        Ok(Input::Matrix { objects: problem.rows(), prototypes })
    }
}

impl<'a> Representation<'a> for PrototypeSpace<'a> {
    fn objects(&self) -> &Rc<Objects<'a>> {
        &self.objects
    }

    fn prototypes(&self) -> Option<&[usize]> {
        Some(self.columns())
    }

    fn matrix(&self, _: Encoding) -> Result<MatrixView<'_>, Error> {
        Ok(self.space()?.rows())
    }

    fn features(&self, encoding: Encoding) -> Result<Features<'_>, Error> {
        self.matrix(encoding).map(Features::Dense)
    }

    fn binned(&self) -> Result<&Binned, Error> {
        cached(&self.binned, || {
            let rows = self.space()?.rows();
            Ok(Bins::fit(rows, &vec![None; rows.columns()], self.objects.training)?.apply(rows)?)
        })
    }

    fn gram(&self) -> Result<Option<&Gram>, Error> {
        Ok(self.space()?.gram())
    }

    fn column_name(&self, _: Encoding, column: usize) -> Option<String> {
        self.columns().get(column).map(|row| format!("distance to row {}", row + 1))
    }

    fn neighbour_source(&self) -> Result<Source<'_>, Error> {
        if self.is_direct() { self.objects.source() } else { Ok(Source::Held(self.space()?)) }
    }

    fn can_be_neighbour(&self, object: usize) -> bool {
        let is_synthetic = object >= self.objects.real();
        !self.is_direct() || is_synthetic || self.columns().binary_search(&object).is_ok()
    }

    fn selector_source(&self) -> Result<Source<'_>, Error> {
        // Choosing a few columns must not first form them all.
        if self.is_direct() || self.objects.context.settings.prune == Prune::Columns {
            return self.objects.source();
        }
        Ok(Source::Held(self.objects.full_space()?))
    }

    fn prune(&self, rows: &[usize], choose: Choice<'_>) -> Result<Pruned<'a>, Error> {
        let with_prototypes =
            |prototypes: Vec<usize>, trained_on: &[usize]| -> Option<Shared<'a>> {
                let mut trained_on = trained_on.to_vec();
                trained_on.dedup();
                Some(Rc::new(Self::pruned(self.objects.clone(), prototypes, trained_on)))
            };
        Ok(match self.objects.context.settings.prune {
            Prune::Rows => Pruned { rows: Some(choose(rows)?), representation: None },
            Prune::Columns => Pruned {
                rows: None,
                representation: with_prototypes(choose(self.columns())?, rows),
            },
            Prune::Both => {
                let kept = choose(rows)?;
                let mut prototypes = kept.clone();
                prototypes.dedup();
                prototypes.retain(|&row| row < self.objects.real());
                Pruned { representation: with_prototypes(prototypes, &kept), rows: Some(kept) }
            }
        })
    }

    fn extended_to(&self, objects: Rc<Objects<'a>>) -> Result<Shared<'a>, Error> {
        let Some(subset) = &self.subset else { return Ok(Rc::new(Self::new(objects))) };
        let synthetic = objects.real()..objects.count();
        let trained_on = subset.trained_on.iter().copied().chain(synthetic).collect();
        Ok(Rc::new(Self::pruned(objects, subset.prototypes.clone(), trained_on)))
    }

    fn save(&self, _: Encoding) -> Result<Input, Error> {
        self.input_for(self.columns())
    }

    fn save_neighbours(&self, neighbours: &[usize]) -> Result<(Input, Option<SavedRows>), Error> {
        if !self.is_direct() {
            let rows = Rows::Dense(self.space()?.rows().select(neighbours));
            let among = SavedRows { measure: Measure::Euclidean, rows };
            return Ok((self.input_for(self.columns())?, Some(among)));
        }
        Ok(match self.input_for(neighbours)? {
            // A search among the rows is faster than measuring every distance to them.
            Input::Table { encoder, distances_to } => {
                (Input::Table { encoder, distances_to: None }, distances_to)
            }
            matrix => (matrix, None),
        })
    }
}
