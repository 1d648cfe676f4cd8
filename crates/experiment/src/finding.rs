use std::fmt;

use serde::{Serialize, Serializer};
use steelyard_pipeline::Notice;

use crate::numbers::{listed, listed_classes};

/// Something that a user should know about a study. It displays and serialises as a clause.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Finding {
    /// What some fit reported.
    Fit(Notice),
    /// One group holds this share of the rows, or of the positives.
    DominantGroup(f64),
    /// These models would be run by default, but would take too long on data of this shape.
    TooSlowForDefaults(Vec<String>),
    /// Even the best model's AUC, which is given, is clearly below one half.
    WorseThanChance(f64),
    /// The weights are whole numbers with this sum, so the table may be one of counts.
    WeightsMayBeCounts(f64),
    /// The times allowed only this many of the spans that were asked for.
    FewerSpans(usize),
    /// No split tests on these classes, each given with its number of rows.
    UntestedClasses(Vec<(String, usize)>),
    /// The rows that are tested, being given or the latest, lack these classes.
    NotInTestRows(Vec<String>),
}

impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Fit(notice) => notice.to_string(),
            Self::DominantGroup(share) => format!(
                "one group holds {:.0}% of the rows or of the positives, so the splits are uneven and the intervals wide; use finer groups if its rows are independent",
                100.0 * share
            ),
            Self::TooSlowForDefaults(models) => format!(
                "left out as too slow on data of this size: {}; name a model to run it",
                listed(models.iter().map(String::as_str))
            ),
            Self::WeightsMayBeCounts(total) => format!(
                "the weights sum to {total}; they are read as sampling weights, so splits and intervals take each row for one observation"
            ),
            Self::FewerSpans(spans) => format!(
                "the times allow only {spans} spans with enough of the classes in them and before them; finer times may give more"
            ),
            Self::UntestedClasses(classes) => {
                let named =
                    Vec::from_iter(classes.iter().map(|(name, rows)| format!("'{name}' ({rows})")));
                format!(
                    "no split tests on the rows of {}, which are too few; the models may predict them, but no figure says how well. Rebalancing and threshold favour them at the others' expense, and under cuts every class to their size; gather more, or merge or leave out such classes",
                    listed(named.iter().map(String::as_str))
                )
            }
            Self::NotInTestRows(classes) => format!(
                "no test row is of class {}, so no figure says how well that is caught",
                listed_classes(classes)
            ),
            Self::WorseThanChance(auc) => format!(
                "the best AUC is {auc:.2}, far below the 0.5 of guessing, so the test rows contradict the training rows; look for copies of a row with opposite labels, or for groups or periods in which the classes are swapped"
            ),
        })
    }
}
