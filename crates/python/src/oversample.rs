//! New rows of one class, for the over-samplers.
//!
//! `turn` counts the classes that got rows before this one. The first draws as the methods `over`
//! and `smote` do for the positives.

use pyo3::prelude::*;
use steelyard::data::{OverBudget, Seed};
use steelyard::oversample::{self as oversample, Smote, Synthesis, Variant};

use crate::error::BadInput;
use crate::resample::{NewRows, NewRowsForPython, Rows, rows};
use crate::select::{Geometry, Objects, rows_of};
use crate::settings::MEMORY;

/// `_over.Request`.
#[derive(FromPyObject, Clone, Copy)]
pub(crate) struct Request {
    code: usize,
    count: usize,
    turn: usize,
}

impl Request {
    fn seed(self, seed: Seed) -> Seed {
        if self.turn == 0 { seed } else { seed.numbered(self.turn) }
    }

    fn check_memory(self, numbers_per_row: usize) -> Result<(), BadInput> {
        let needed = 24.0 * self.count as f64 * (numbers_per_row + 2) as f64;
        OverBudget::check(needed, *MEMORY, || format!("making {} rows", self.count))
            .map_err(|excess| BadInput(format!("{excess}; ask for fewer in sampling_strategy")))
    }
}

/// The rows that the new ones grew from, their cells, the k that was used, and whether no row was
/// on the border.
type Synthesised<'py> = (Rows<'py>, NewRowsForPython<'py>, usize, bool);

fn for_python(
    py: Python<'_>,
    synthesis: Synthesis,
    cells: NewRows,
    origin: impl Fn(usize) -> usize,
) -> Synthesised<'_> {
    let origins = rows(py, synthesis.parents.iter().map(|parents| origin(parents.base)));
    (origins, cells.for_python(py), synthesis.k, synthesis.found_no_border)
}

/// The rows that are copied and, with `shrinkage`, the copies with their noise.
#[pyfunction]
pub(crate) fn copies<'py>(
    py: Python<'py>,
    objects: Objects<'py>,
    request: Request,
    shrinkage: Option<f64>,
) -> PyResult<(Rows<'py>, Option<NewRowsForPython<'py>>)> {
    let cells = objects.data.borrowed()?;
    request.check_memory(cells.width)?;
    let (origins, noisy) = objects.measured(py, 0, |Geometry { codes, seed, .. }| {
        let (class, seed) = (rows_of(codes, request.code), request.seed(seed.named("over")));
        let counts = oversample::copies(class.len(), request.count, seed);
        let origins = Vec::from_iter(
            class.iter().zip(counts).flat_map(|(&row, count)| std::iter::repeat_n(row, count)),
        );
        let Some(shrinkage) = shrinkage else { return Ok((origins, None)) };
        let noisy = oversample::smoothed_copies(
            cells.view()?,
            &class,
            &origins,
            shrinkage,
            seed.named("noise"),
        );
        Ok((origins, Some(NewRows::Dense(noisy))))
    })?;
    Ok((rows(py, origins), noisy.map(|cells| cells.for_python(py))))
}

#[pyfunction]
pub(crate) fn smote<'py>(
    py: Python<'py>,
    objects: Objects<'py>,
    request: Request,
    kind: &str,
    k: usize,
    border: usize,
) -> PyResult<Synthesised<'py>> {
    let variant = match kind {
        "borderline-1" => Variant::Borderline,
        "borderline-2" => Variant::Borderline2,
        "adasyn" => Variant::Adasyn,
        _ => Variant::Plain,
    };
    let cells = objects.data.borrowed()?;
    let (synthesis, new) =
        objects.measured(py, k.max(border), |Geometry { source, codes, ties, seed }| {
            let table = cells.table()?;
            request.check_memory(2 * table.bytes() / (8 * codes.len()))?;
            let (is_member, all) = (
                Vec::from_iter(codes.iter().map(|&code| code == request.code)),
                Vec::from_iter(0..codes.len()),
            );
            let smote = Smote::new(variant, k).with_border_neighbours(border);
            let synthesis = smote.draw(
                source,
                &is_member,
                &all,
                ties,
                request.count,
                request.seed(seed.named("synthesise")),
            )?;
            let new = NewRows::of(&synthesis, &table)?;
            Ok((synthesis, new))
        })?;
    Ok(for_python(py, synthesis, new, |row| row))
}

#[pyfunction]
pub(crate) fn smote_nc<'py>(
    py: Python<'py>,
    objects: Objects<'py>,
    request: Request,
    k: usize,
) -> PyResult<Synthesised<'py>> {
    let (cells, class) =
        (objects.data.borrowed()?, rows_of(objects.codes.as_slice()?, request.code));
    request.check_memory(cells.width)?;
    let (synthesis, new) = objects.measured(py, k, |Geometry { seed, .. }| {
        Ok(oversample::smote_nc(
            &cells.table()?.select(&class),
            k,
            request.count,
            request.seed(seed),
        )?)
    })?;
    Ok(for_python(py, synthesis, NewRows::Dense(new), |place| class[place]))
}
