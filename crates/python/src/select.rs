//! The selectors behind the samplers that have imbalanced-learn's names. Each is told its classes.

use pyo3::prelude::*;
use steelyard::data::{OverBudget, Seed};
use steelyard::dissimilarity::{Dissimilarities, TieOrder};
use steelyard::pipeline::with_dissimilarities;
use steelyard::select::Pool;
use steelyard::select::by_class::{self, NearMiss, Vote};
use steelyard::select::rounds::{Editing, Rounds};

use crate::error::BadInput;
use crate::input::{Data, Indices, Known};
use crate::resample::{Rows, rows};
use crate::settings::{MEMORY, Options};
use crate::strategy::{Sampled, Strategy};
use crate::threads;

/// The bytes of one neighbour in a list.
const NEIGHBOUR_BYTES: f64 = 24.0;

/// `_sampler.Objects`.
#[derive(FromPyObject)]
pub(crate) struct Objects<'py> {
    pub(crate) data: Data<'py>,
    pub(crate) codes: Indices<'py>,
    pub(crate) options: Options,
}

/// What a sampler works on.
pub(crate) struct Geometry<'g> {
    pub(crate) source: &'g dyn Dissimilarities,
    pub(crate) codes: &'g [usize],
    pub(crate) ties: &'g TieOrder,
    pub(crate) seed: Seed,
}

impl Objects<'_> {
    /// Calls `work`, which may list `k` neighbours of every row.
    pub(crate) fn measured<T: Send>(
        &self,
        py: Python<'_>,
        k: usize,
        work: impl FnOnce(Geometry<'_>) -> Result<T, BadInput> + Send,
    ) -> PyResult<T> {
        let cells = self.data.borrowed()?;
        let codes = self.codes.as_slice()?;
        let settings = self.options.read()?.settings().map_err(BadInput::from)?;
        let needed = NEIGHBOUR_BYTES * codes.len() as f64 * k.min(codes.len()) as f64;
        OverBudget::check(needed, *MEMORY, || format!("listing {k} neighbours of each row"))
            .map_err(|excess| BadInput(format!("{excess}; use fewer")))?;
        threads::run(py, self.options.threads, || {
            let dataset = cells.dataset(Known::of_codes(codes.to_vec())?)?;
            with_dissimilarities(&dataset.unchecked_problem()?, &settings, |source, ties, seed| {
                Ok(work(Geometry { source, codes, ties, seed }))
            })?
        })
    }

    /// The rows that `choose` gives, from a pool of all the rows.
    fn chosen<'py>(
        &self,
        py: Python<'py>,
        k: usize,
        choose: impl FnOnce(&Pool<'_>, Seed) -> Result<Vec<usize>, steelyard::select::Error> + Send,
    ) -> PyResult<Rows<'py>> {
        let found = self.measured(py, k, |Geometry { source, codes, ties, seed }| {
            let all: Vec<usize> = (0..codes.len()).collect();
            Ok(choose(&Pool::multiclass(source, codes, &all, ties)?, seed)?)
        })?;
        Ok(rows(py, found))
    }
}

/// The rows of `classes` that their neighbours outvote.
#[pyfunction]
pub(crate) fn misfits<'py>(
    py: Python<'py>,
    objects: Objects<'py>,
    classes: Vec<usize>,
    k: usize,
) -> PyResult<Rows<'py>> {
    objects.chosen(py, k, |pool, _| {
        let of_class = |&class: &usize| pool.misfits(class, k, Vote::NotOutvoted);
        Ok(classes.iter().map(of_class).collect::<Result<Vec<_>, _>>()?.concat())
    })
}

/// `_cleaning.Repeated` or `_cleaning.Growing`.
#[derive(FromPyObject, Clone, Copy)]
pub(crate) enum Schedule {
    Repeated { k: usize, most: usize },
    Growing { up_to: usize, may_shrink: bool },
}

/// The rows that stay after editing in rounds, and the number of rounds.
#[pyfunction]
pub(crate) fn edited<'py>(
    py: Python<'py>,
    objects: Objects<'py>,
    classes: Sampled<'py>,
    strategy: Strategy,
    is_unanimous: bool,
    schedule: Schedule,
) -> PyResult<(Rows<'py>, usize)> {
    let (rounds, k) = match schedule {
        Schedule::Repeated { k, most } => (Rounds::Repeated { k, most }, k),
        Schedule::Growing { up_to, may_shrink } => (Rounds::Growing { up_to, may_shrink }, up_to),
    };
    let vote = if is_unanimous { Vote::Unanimous } else { Vote::Mode };
    let classes = &classes.counted()?;
    let strategy = &strategy.into();
    let (kept, rounds) = objects.measured(py, k, |Geometry { source, codes, ties, .. }| {
        Ok(Editing { source, ties, codes, classes, strategy, vote }.run(rounds)?)
    })?;
    Ok((rows(py, kept), rounds))
}

#[pyfunction]
pub(crate) fn linked<'py>(py: Python<'py>, objects: Objects<'py>) -> PyResult<Rows<'py>> {
    objects.chosen(py, 1, |pool, _| pool.linked())
}

#[pyfunction]
pub(crate) fn outvoters<'py>(
    py: Python<'py>,
    objects: Objects<'py>,
    class: usize,
    k: usize,
) -> PyResult<Rows<'py>> {
    objects.chosen(py, k, |pool, _| pool.outvoters(class, k))
}

/// The rows that are kept of each class in `counts`.
#[pyfunction]
pub(crate) fn near_misses<'py>(
    py: Python<'py>,
    objects: Objects<'py>,
    counts: Vec<(usize, usize)>,
    reference: usize,
    version: u8,
    k: usize,
    surrounding: usize,
) -> PyResult<Rows<'py>> {
    let version = match version {
        1 => NearMiss::Nearest,
        2 => NearMiss::Farthest,
        _ => NearMiss::Surrounding(surrounding),
    };
    objects.chosen(py, k.max(surrounding), |pool, _| {
        let kept = |&(class, count): &(usize, usize)| {
            pool.near_misses([class, reference], version, k, count)
        };
        Ok(counts.iter().map(kept).collect::<Result<Vec<_>, _>>()?.concat())
    })
}

/// The rows that are kept of each of `classes`.
#[pyfunction]
pub(crate) fn condensed<'py>(
    py: Python<'py>,
    objects: Objects<'py>,
    classes: Vec<usize>,
    reference: usize,
    k: usize,
    seeds: usize,
) -> PyResult<Rows<'py>> {
    objects.chosen(py, 1, |pool, seed| {
        let mut random = seed.stream();
        let kept = |&class: &usize| pool.condensed_once([class, reference], k, seeds, &mut random);
        Ok(classes.iter().map(kept).collect::<Result<Vec<_>, _>>()?.concat())
    })
}

/// The rows that are kept of each class in `counts`.
#[pyfunction]
pub(crate) fn at_random<'py>(
    py: Python<'py>,
    objects: Objects<'py>,
    counts: Vec<(usize, usize)>,
    replacement: bool,
) -> PyResult<Rows<'py>> {
    let draw = if replacement { by_class::with_replacement } else { by_class::at_random };
    let kept = objects.measured(py, 0, |Geometry { codes, seed, .. }| {
        // The stream of the method `under`, so that both keep the same rows.
        let mut random = seed.named("select").stream();
        Ok(Vec::from_iter(
            counts
                .iter()
                .flat_map(|&(class, count)| draw(&rows_of(codes, class), count, &mut random)),
        ))
    })?;
    Ok(rows(py, kept))
}

pub(crate) fn rows_of(codes: &[usize], class: usize) -> Vec<usize> {
    (0..codes.len()).filter(|&row| codes[row] == class).collect()
}
