use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Aim;

/// Something that a user should know about a fit. Specs are named as they were typed. It displays
/// as a clause.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Notice {
    /// An over-sampler had nothing to add.
    RatioAlreadyMet,
    /// There are too few positives for the neighbours that were asked for.
    #[non_exhaustive]
    FewerNeighbours {
        /// The k that was asked for.
        asked: usize,
        /// The k that was used.
        used: usize,
    },
    /// No positive lies on the border between the classes.
    NoBorder,
    /// The training rows vary in fewer directions than they have columns.
    #[non_exhaustive]
    LowRank {
        /// The number of directions.
        rank: usize,
        /// The number of columns.
        columns: usize,
        /// The number of training rows.
        rows: usize,
    },
    /// This column is constant in each class but differs between them, and went unused.
    UnusedSeparator(String),
    /// No cut beats calling every row this class.
    AlwaysPredicts(String),
    /// The model is made of training rows, and holds up to this many.
    HoldsRows(usize),
    /// The scaling holds each column's exact extremes.
    HoldsExtremes,
    /// No cut meets the aim on left-out rows, so the nearest one is used.
    #[non_exhaustive]
    AimOutOfReach {
        /// The aim.
        aim: Aim,
        /// The precision, or the share flagged, at the cut that is used.
        reached: f64,
        /// The recall at that cut.
        recall: f64,
    },
    /// Of many classes, some have too few rows for this k, and take all their others as neighbours.
    FewerNeighboursInSmallClasses(usize),
    /// Of many classes, some have no row on the border.
    NoBorderInSomeClasses,
    /// Of many classes, the others are cut to the size of this one, which has very few rows.
    CutToTinyClass(String),
    /// What a fit outside Steelyard reported.
    Outside(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::RatioAlreadyMet => {
                "the rarer rows already exceed the ratio asked for, so none were added".into()
            }
            Self::FewerNeighbours { asked, used } => {
                format!("there are too few positives for k = {asked}; using k = {used}")
            }
            Self::FewerNeighboursInSmallClasses(k) => {
                format!("a class of {k} rows or fewer has too few for k = {k}, and takes all its other rows as neighbours")
            }
            Self::NoBorderInSomeClasses => {
                "some class has no row on the border, so its new rows are spread evenly over all its rows".into()
            }
            Self::CutToTinyClass(class) => format!(
                "every class is cut to the size of '{class}', which leaves next to nothing; merge or leave out that class, or use weight"
            ),
            Self::Outside(words) => words.clone(),
            Self::NoBorder => {
                "no positive lies on the border, so new rows are spread evenly over all".into()
            }
            Self::LowRank { rank, columns, rows } if rows <= columns => format!(
                "the training rows have rank {rank} of {columns}, as there are fewer rows than columns; lda:shrink=auto and logistic:l2=auto suit that better"
            ),
            Self::LowRank { rank, columns, .. } => format!(
                "the training rows have rank {rank} of {columns}: some columns are constant, follow from others or are ruled by one extreme row, and only the directions that vary are used"
            ),
            Self::UnusedSeparator(column) => format!(
                "column '{column}' is constant in each class but differs between them, and went unused; if it gives the label away, leave it out"
            ),
            Self::AlwaysPredicts(class) => format!(
                "best-linear found no cut that beats calling every row '{class}'; its scores still rank the rows, so use threshold or weight"
            ),
            Self::HoldsRows(rows) => format!(
                "this model holds the scaled cells of up to {rows} training rows; guard it as you do the data"
            ),
            Self::HoldsExtremes => "this model's scaling holds each column's least and greatest training value".to_owned(),
            Self::AimOutOfReach { aim, reached, recall } => format!(
                "no cut gives {} on left-out rows; the nearest gives {reached:.3} and catches {:.0}% of the positives, and is used",
                aim.in_words(),
                100.0 * recall
            ),
        })
    }
}
