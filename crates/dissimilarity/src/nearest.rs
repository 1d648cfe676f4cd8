//! Exact searches for neighbours, in any source of dissimilarities.

use crate::search::Search;
use crate::{Dissimilarities, Error, Neighbour, Neighbours, TieOrder};

/// The `k` nearest of `candidates` to each of `queries`. An object is never its own neighbour,
/// though an identical one is.
///
/// # Errors
/// If an index is out of range, or `ties` is for another number of objects.
pub fn nearest(
    source: &dyn Dissimilarities,
    queries: &[usize],
    candidates: &[usize],
    k: usize,
    ties: &TieOrder,
) -> Result<Neighbours, Error> {
    let limits = vec![Neighbour::FARTHEST; queries.len()];
    nearest_within(source, queries, candidates, &limits, k, ties)
}

/// For each query, whether at least `count` of `candidates` are closer than its entry of `limits`.
///
/// A query's search ends as soon as that many turn up, which is far sooner than [`nearest`]'s.
///
/// # Errors
/// If an index is out of range, or `limits` or `ties` has the wrong length.
pub fn has_closer(
    source: &dyn Dissimilarities,
    queries: &[usize],
    candidates: &[usize],
    limits: &[Neighbour],
    count: usize,
    ties: &TieOrder,
) -> Result<Vec<bool>, Error> {
    let mut search = Search::within(queries, candidates, limits, count, ties)?;
    search.any_will_do = true;
    let found = run(search, source)?;
    Ok((0..queries.len()).map(|place| found.of(place).len() == count).collect())
}

/// As [`nearest`], among the candidates that are closer than each query's entry of `limits`.
///
/// # Errors
/// If an index is out of range, or `limits` or `ties` has the wrong length.
pub fn nearest_within(
    source: &dyn Dissimilarities,
    queries: &[usize],
    candidates: &[usize],
    limits: &[Neighbour],
    k: usize,
    ties: &TieOrder,
) -> Result<Neighbours, Error> {
    run(Search::within(queries, candidates, limits, k, ties)?, source)
}

fn run(mut search: Search<'_>, source: &dyn Dissimilarities) -> Result<Neighbours, Error> {
    let objects = source.objects();
    if search.ties.ranks().len() != objects {
        return Err(Error::Length {
            what: "tie ranks",
            expected: objects,
            found: search.ties.ranks().len(),
        });
    }
    Error::check_objects(search.queries, objects)?;
    Error::check_objects(&search.candidates, objects)?;
    if !search.is_empty() {
        source.search(&mut search);
    }
    Ok(search.finish())
}
