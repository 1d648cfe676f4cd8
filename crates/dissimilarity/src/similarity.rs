//! Similarities, such as identities, kernels and correlations, as dissimilarities.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use steelyard_data::choose;

/// A similarity may exceed its bound by this share, as one that was printed to four digits does.
const ROUNDING: f64 = 1e-3;
/// Self-similarities that differ by less than this share are one value.
const SAME: f64 = 1e-6;

/// How a similarity sᵢⱼ becomes a dissimilarity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Similarity {
    /// 1 − sᵢⱼ / √(sᵢᵢ sⱼⱼ), for identities, percentages and correlations.
    OneMinus,
    /// √(sᵢᵢ + sⱼⱼ − 2 sᵢⱼ), the distance in a kernel's feature space.
    Kernel,
}

const NAMES: [(&str, Similarity); 2] =
    [("one-minus", Similarity::OneMinus), ("kernel", Similarity::Kernel)];

impl Similarity {
    /// The dissimilarity of two objects, from their similarity and each one's to itself. `None` if
    /// a value is not finite, or they are more like each other than like themselves.
    ///
    /// ```
    /// use steelyard_dissimilarity::Similarity;
    ///
    /// assert_eq!(Similarity::OneMinus.dissimilarity(75.0, [100.0, 100.0]), Some(0.25));
    /// assert_eq!(Similarity::Kernel.dissimilarity(2.0, [4.0, 9.0]), Some(3.0));
    /// assert_eq!(Similarity::OneMinus.dissimilarity(0.3, [0.0, 0.0]), None);
    /// ```
    pub fn dissimilarity(self, between: f64, [first, second]: [f64; 2]) -> Option<f64> {
        let (shortfall, scale) = match self {
            Self::OneMinus => (1.0 - between / (first * second).sqrt(), 1.0),
            Self::Kernel => (first + second - 2.0 * between, first + second),
        };
        let is_usable =
            shortfall.is_finite() && first.min(second) >= 0.0 && shortfall >= -ROUNDING * scale;
        is_usable.then(|| match self {
            Self::OneMinus => shortfall.max(0.0),
            Self::Kernel => shortfall.max(0.0).sqrt(),
        })
    }
}

impl FromStr for Similarity {
    type Err = steelyard_data::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        choose("kind of similarity", &name.replace('_', "-"), &NAMES)
    }
}

impl std::fmt::Display for Similarity {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .write_str(NAMES.iter().find(|(_, kind)| kind == self).map_or("", |(name, _)| name))
    }
}

/// What is needed to convert new objects' similarities to some training objects.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conversion {
    /// The formula.
    pub similarity: Similarity,
    /// Each of those objects' similarity to itself.
    pub diagonal: Vec<f64>,
    /// The similarity to itself that every training object had, if they all had the same. New
    /// objects are taken to have it too.
    pub constant: Option<f64>,
}

impl Conversion {
    /// For all the training objects, whose similarities to themselves are `diagonal`.
    pub fn new(similarity: Similarity, diagonal: Vec<f64>) -> Self {
        let is_shared =
            |first: &f64| diagonal.iter().all(|own| (own - first).abs() <= SAME * first.abs());
        let constant = diagonal.first().copied().filter(is_shared);
        Self { similarity, diagonal, constant }
    }

    /// The same, for the objects at `places`. Like indexing, it panics past the end.
    #[must_use]
    pub fn select(&self, places: &[usize]) -> Self {
        Self { diagonal: places.iter().map(|&place| self.diagonal[place]).collect(), ..*self }
    }

    /// Converts one object's `row` in place, given its similarity to itself.
    ///
    /// # Errors
    /// The place of the first entry that has no [dissimilarity](Similarity::dissimilarity).
    pub fn convert(&self, row: &mut [f64], own: f64) -> Result<(), usize> {
        for (place, entry) in row.iter_mut().enumerate() {
            let theirs = *self.diagonal.get(place).ok_or(place)?;
            *entry = self.similarity.dissimilarity(*entry, [own, theirs]).ok_or(place)?;
        }
        Ok(())
    }
}
