//! The sizes that a model and a recipe will work on, from which memory and time are estimated.

use steelyard_data::Table;
use steelyard_model::parts::{measures_sparse, suits_sparse};

use crate::encoder::Encoding;
use crate::models::Reads;
use crate::resampler::{Action, Kept};
use crate::settings::Context;
use crate::size::Size;
use crate::spec::Recipe;
use crate::{Prune, Space};

/// What is assumed of a selector whose yield only running it tells.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Assume {
    /// It keeps few. Nothing is refused that might fit, and the estimate is made again afterwards.
    FewKept,
    /// It keeps all.
    AllKept,
    /// It has run, and left so many rows and, in a dissimilarity space, so many prototypes.
    Left { rows: usize, prototypes: Option<usize> },
}

/// What a model and a recipe will ask of the representation.
pub(crate) struct Plan<'c> {
    pub(crate) context: &'c Context<'c>,
    /// Real and synthetic.
    pub(crate) rows: f64,
    fitted: f64,
    /// The most objects that the selectors leave.
    pub(crate) most_kept: f64,
    pub(crate) selects_by_distance: bool,
    /// `None` for resampling alone.
    pub(crate) reads: Option<Reads>,
}

impl<'c> Plan<'c> {
    pub(crate) fn new(
        context: &'c Context<'c>,
        reads: Option<Reads>,
        recipe: &Recipe,
        assume: Assume,
    ) -> Self {
        let problem = &context.problem;
        let (real, classes) = (problem.rows() as f64, problem.labels.class_count() as f64);
        let mut plan = Self {
            context,
            rows: real,
            fitted: real,
            most_kept: real,
            selects_by_distance: false,
            reads,
        };
        for effect in recipe.effects() {
            match effect.action {
                Action::Copy { .. } => {}
                Action::Synthesise { ratio } => {
                    let added = rows_lacking(context, ratio);
                    (plan.rows, plan.fitted) = (plan.rows + added, plan.fitted + added);
                }
                Action::Select(kept) => {
                    // The positives, or the smallest of many classes, and what has been added to them.
                    let spared = problem.labels.positives() as f64 + plan.rows - real;
                    let most = match (kept, assume) {
                        (Kept::AtRatio(ratio), _) => spared + (classes - 1.0) * spared / ratio,
                        (Kept::PerClass(count), _) => classes * count as f64,
                        (Kept::Prototypes(count), _) => count as f64,
                        (Kept::Half, _) => plan.fitted / 2.0 + 1.0,
                        (Kept::PerhapsFew, Assume::FewKept) => 2.0,
                        (Kept::PerhapsFew | Kept::Many, _) => plan.rows,
                    };
                    if effect.changes_rows(context.settings.prune) {
                        plan.fitted = plan.fitted.min(most);
                    }
                    plan.selects_by_distance |= effect.reads_features;
                    plan.most_kept = plan.most_kept.min(most);
                }
            }
        }
        if let Assume::Left { rows, prototypes } = assume {
            plan.fitted = rows as f64;
            plan.most_kept = prototypes.unwrap_or(rows) as f64;
        }
        plan
    }

    pub(crate) fn synthetic_rows(&self) -> f64 {
        self.rows - self.context.problem.rows() as f64
    }

    /// All the rows, with this many dense columns.
    pub(crate) fn dense(&self, columns: f64) -> Size {
        Size {
            rows: self.rows,
            fitted: self.fitted,
            columns,
            exclusive: 0.0,
            entries: None,
            dense_features: self.context.dense_features().map(|columns| columns as f64),
            is_tested: self.context.is_tested,
        }
    }

    /// The table's own cells, with the synthetic rows.
    pub(crate) fn stored(&self, table: &Table<'_>) -> Size {
        let dense = self.dense(table.columns().len() as f64);
        let Some(cells) = table.sparse_cells() else { return dense };
        let is_positive = self.context.problem.labels.is_positive();
        let of_positives = || {
            let positives = (0..cells.rows()).filter(|&row| is_positive[row]);
            positives.map(|row| cells.row(row).count()).sum::<usize>() as f64
                / self.context.problem.labels.positives() as f64
        };
        // A synthetic row has the entries of both its parents.
        let synthetic = match self.synthetic_rows() {
            0.0 => 0.0,
            rows => rows * (2.0 * of_positives()).min(dense.columns),
        };
        Size { entries: Some((cells.entries() as f64 + synthetic) / self.rows), ..dense }
    }

    fn sparse(&self, table: &Table<'_>, encoding: Encoding) -> Size {
        let most_levels =
            table.columns().iter().flat_map(|column| column.categories()).map(<[_]>::len).max();
        Size {
            entries: Some(self.stored(table).cells_per_row()),
            exclusive: most_levels.unwrap_or(0) as f64,
            ..self.dense(encoding.width(table) as f64)
        }
    }

    /// The rows between which distances are measured.
    pub(crate) fn for_distances(&self, table: &Table<'_>) -> Size {
        let width = Encoding::ForDistances.width(table);
        if measures_sparse(table, width) {
            self.sparse(table, Encoding::ForDistances)
        } else {
            self.dense(width as f64)
        }
    }

    /// The encoding of the table that the model reads, if it reads one, with its size.
    pub(crate) fn own_encoding(&self) -> Option<(Encoding, Size)> {
        let table =
            self.context.problem.features().filter(|_| self.context.space == Space::Features)?;
        let is_sparse = |encoding: Encoding| {
            table.sparse_cells().is_some()
                || suits_sparse(table.columns().len(), encoding.width(table))
        };
        match self.reads? {
            Reads::SparseColumns(encoding) if is_sparse(encoding) => {
                Some((encoding, self.sparse(table, encoding)))
            }
            Reads::Columns(encoding) | Reads::SparseColumns(encoding) => {
                Some((encoding, self.dense(encoding.width(table) as f64)))
            }
            Reads::Neighbours | Reads::Distances => None,
        }
    }

    /// Whether the model reads whole rows of a dissimilarity space.
    pub(crate) fn reads_space(&self) -> bool {
        match self.reads {
            Some(Reads::Columns(_) | Reads::SparseColumns(_)) => {
                self.context.space != Space::Features
            }
            Some(Reads::Neighbours) => self.context.space == Space::Dissimilarity,
            Some(Reads::Distances) | None => false,
        }
    }

    /// Every object's dissimilarities to the prototypes that are left.
    pub(crate) fn pruned_space(&self) -> Size {
        let is_full = self.context.settings.prune == Prune::Rows;
        self.dense(if is_full { self.context.problem.rows() as f64 } else { self.most_kept })
    }

    /// The matrix that the model is given. One that reads a stored matrix's entries has no columns.
    pub(crate) fn seen_by_model(&self) -> Size {
        match (self.own_encoding(), self.context.problem.features()) {
            (Some((_, size)), _) => size,
            _ if self.reads_space() => self.pruned_space(),
            (None, Some(table)) => self.for_distances(table),
            (None, None) => self.dense(0.0),
        }
    }
}

/// About how many rows an over-sampler adds.
fn rows_lacking(context: &Context<'_>, ratio: f64) -> f64 {
    let problem = &context.problem;
    let sizes = Vec::from_iter(problem.labels.class_sizes().into_iter().map(|size| size as f64));
    let mut weights = sizes.clone();
    if let Some(own) = problem.weights {
        weights.fill(0.0);
        own.iter().enumerate().for_each(|(row, weight)| weights[problem.class_of(row)] += weight);
    }
    let majority = problem.majority_class(&weights);
    let lacking = |class: usize| sizes[class] * (ratio * weights[majority] / weights[class] - 1.0);
    let raised = (0..sizes.len()).filter(|&class| class != majority && weights[class] > 0.0);
    raised.map(|class| lacking(class).max(0.0)).sum()
}
