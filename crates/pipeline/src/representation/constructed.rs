//! Distances to constructed prototypes: means of near rows, which tell of no single one.

use std::collections::BTreeMap;
use std::rc::Rc;

use rand::seq::SliceRandom;
use steelyard_data::{Matrix, MatrixView, Seed};
use steelyard_dissimilarity::Dissimilarities;
use steelyard_linalg::Gram;
use steelyard_model::parts::{Features, Input, Rows, SavedRows};
use steelyard_trees::Binned;

use super::objects::source_of;
use super::{Choice, Objects, Pruned, Representation, Shared, Source};
use crate::Error;
use crate::encoder::Encoding;

/// Prototypes are made from a pool of at most this many times the rows that they need.
const POOL: usize = 2;
/// The rows whose distances to the pool are measured at one time.
const ANCHORS: usize = 64;

/// It serves one linear fit, and so has only its columns to give.
pub(super) struct ConstructedSpace<'a> {
    objects: Rc<Objects<'a>>,
    /// The row around which each prototype was gathered.
    anchors: Vec<usize>,
    prototypes: SavedRows,
    distances: Matrix,
}

impl<'a> ConstructedSpace<'a> {
    /// At `most` so many prototypes, each from its own of the real `rows`.
    pub(super) fn new(
        objects: Rc<Objects<'a>>,
        mut rows: Vec<usize>,
        most: usize,
        seed: Seed,
    ) -> Result<Self, Error> {
        let settings = &objects.context.settings;
        let size = settings.min_rows();
        if rows.len() < size {
            return Err(Error::Unsuited(format!(
                "each prototype of distance-ridge is the mean of {size} rows, and there are only {}; add rows, or use lda",
                rows.len()
            )));
        }
        rows.shuffle(&mut seed.stream());
        rows.truncate(most.saturating_mul(POOL * size));
        let features = objects.table()?.measured(Encoding::Ranked)?;
        let groups = gathered(&*source_of(features, settings.distance)?, &rows, size, most);
        let prototypes = SavedRows { measure: settings.distance, rows: means(features, &groups)? };
        let distances = prototypes.distances_from(features)?;
        let anchors = groups.iter().map(|group| group[0]).collect();
        Ok(Self { objects, anchors, prototypes, distances })
    }
}

/// Groups of `size` near rows, each around the first of `pool` that is still free. No row is in two,
/// since the difference of two means could then give it away.
fn gathered(
    source: &dyn Dissimilarities,
    pool: &[usize],
    size: usize,
    most: usize,
) -> Vec<Vec<usize>> {
    let mut free = pool.to_vec();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    while groups.len() < most && free.len() >= size {
        let anchors = &free[..free.len().min(ANCHORS)];
        let distances = source.block(anchors, &free);
        let mut is_taken = vec![false; free.len()];
        for anchor in 0..anchors.len() {
            let mut others: Vec<usize> =
                (anchor + 1..free.len()).filter(|&other| !is_taken[other]).collect();
            if is_taken[anchor] || others.len() + 1 < size || groups.len() == most {
                continue;
            }
            let from_anchor = distances.row(anchor);
            if others.len() >= size {
                others.select_nth_unstable_by(size - 1, |&a, &b| {
                    from_anchor[a].total_cmp(&from_anchor[b]).then(a.cmp(&b))
                });
            }
            others.truncate(size - 1);
            others.sort_unstable();
            others.insert(0, anchor);
            others.iter().for_each(|&member| is_taken[member] = true);
            groups.push(others.iter().map(|&member| free[member]).collect());
        }
        free = free
            .iter()
            .zip(is_taken)
            .filter(|(_, is_taken)| !is_taken)
            .map(|(&row, _)| row)
            .collect();
    }
    groups
}

fn means(features: Features<'_>, groups: &[Vec<usize>]) -> Result<Rows, Error> {
    match features {
        Features::Dense(matrix) => {
            let mean = |group: usize, column: usize| {
                let members = &groups[group];
                members.iter().map(|&row| matrix.row(row)[column]).sum::<f64>()
                    / members.len() as f64
            };
            Ok(Rows::Dense(Matrix::from_fn(groups.len(), matrix.columns(), mean)))
        }
        Features::Sparse(matrix) => {
            // A mean has several of a category's indicators at once.
            let mut means = steelyard_data::SparseMatrix::new(matrix.base().to_vec(), 0..0)?;
            for members in groups {
                let mut sums = BTreeMap::new();
                for (column, value) in members.iter().flat_map(|&row| matrix.row(row)) {
                    *sums.entry(column).or_insert(0.0) += value / members.len() as f64;
                }
                means.push_row(&Vec::from_iter(sums))?;
            }
            Ok(Rows::Sparse(means))
        }
    }
}

fn only_columns<T>() -> Result<T, Error> {
    Err(Error::Unsuited("constructed prototypes serve only distance-ridge".into()))
}

impl<'a> Representation<'a> for ConstructedSpace<'a> {
    fn objects(&self) -> &Rc<Objects<'a>> {
        &self.objects
    }

    fn prototypes(&self) -> Option<&[usize]> {
        Some(&self.anchors)
    }

    fn matrix(&self, _: Encoding) -> Result<MatrixView<'_>, Error> {
        Ok(self.distances.view())
    }

    fn features(&self, _: Encoding) -> Result<Features<'_>, Error> {
        Ok(Features::Dense(self.distances.view()))
    }

    fn binned(&self) -> Result<&Binned, Error> {
        only_columns()
    }

    fn gram(&self) -> Result<Option<&Gram>, Error> {
        Ok(None)
    }

    fn column_name(&self, _: Encoding, column: usize) -> Option<String> {
        Some(format!("distance to prototype {}", column + 1))
    }

    fn neighbour_source(&self) -> Result<Source<'_>, Error> {
        only_columns()
    }

    fn can_be_neighbour(&self, _: usize) -> bool {
        false
    }

    fn selector_source(&self) -> Result<Source<'_>, Error> {
        only_columns()
    }

    fn prune(&self, _: &[usize], _: Choice<'_>) -> Result<Pruned<'a>, Error> {
        only_columns()
    }

    fn extended_to(&self, _: Rc<Objects<'a>>) -> Result<Shared<'a>, Error> {
        only_columns()
    }

    fn save(&self, _: Encoding) -> Result<Input, Error> {
        let encoder = self.objects.table()?.encoder(Encoding::Ranked)?.clone();
        Ok(Input::Table { encoder, distances_to: Some(self.prototypes.clone()) })
    }

    fn save_neighbours(&self, _: &[usize]) -> Result<(Input, Option<SavedRows>), Error> {
        only_columns()
    }
}
