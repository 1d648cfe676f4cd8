//! The memory that a representation takes.

use crate::encoder::suits_sparse;
use crate::memory::{MemoryEstimate, Plan, Size};
use crate::models::Reads;
use crate::settings::Context;
use crate::{Prune, Remedy, Space};

/// Adds the dissimilarity spaces that a plan forms. It gives the size of the matrix that the model
/// is fitted on, with the remedy if that is too large.
pub(crate) fn add_to_estimate(
    estimate: &mut MemoryEstimate,
    context: &Context<'_>,
    plan: &Plan,
) -> (Size, Remedy) {
    let (rows, prune) = (plan.rows, context.settings.prune);
    if context.space == Space::Features {
        let columns = context.problem.features().map_or(0, |table| table.columns().len());
        let has_many_levels = suits_sparse(columns, plan.encoded.columns as usize);
        let remedy = if has_many_levels { Remedy::FewerCategories } else { Remedy::NarrowerModel };
        return (plan.encoded, remedy);
    }
    let all = Size::dense(rows, context.problem.rows() as f64);
    let selects_among_rows = context.space == Space::Dissimilarity
        && prune != Prune::Columns
        && plan.selects_by_distance;
    let model_reads_rows = match plan.reads {
        Some(Reads::Columns(_) | Reads::SparseColumns(_)) => true,
        Some(Reads::Neighbours) => context.space == Space::Dissimilarity,
        Some(Reads::Distances) | None => false,
    };
    let is_full = prune == Prune::Rows && model_reads_rows;
    if selects_among_rows && !is_full {
        let remedy = if model_reads_rows { Remedy::FewPrototypes } else { Remedy::DirectSpace };
        estimate.add_space(all, remedy);
    }
    let kept = if prune == Prune::Rows { all } else { Size::dense(rows, plan.most_kept) };
    if model_reads_rows {
        estimate.add_space(kept, Remedy::FewPrototypes);
        return (kept, Remedy::FewPrototypes);
    }
    // The model searches the dissimilarities themselves, or counts the prototypes that it chooses.
    (Size::dense(rows, 0.0), Remedy::FewPrototypes)
}
