use std::str::FromStr;

use serde::{Deserialize, Serialize};
use steelyard_data::{Scale, choose};

/// How far apart two rows of features are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measure {
    /// √Σ (aⱼ − bⱼ)².
    #[default]
    Euclidean,
    /// Σ |aⱼ − bⱼ|.
    Manhattan,
    /// max |aⱼ − bⱼ|.
    Chebyshev,
    /// 1 − a·b / (‖a‖ ‖b‖). A row of zeros is at 0 from its like and at 1 from all others.
    Cosine,
    /// Gower's, for mixed columns, on rows that were encoded with [`Scale::Gower`].
    Gower,
}

impl Measure {
    /// The scaling with which to encode a table for this measure, when `wanted` is asked for.
    pub fn scale(self, wanted: Scale) -> Scale {
        if self == Self::Gower { Scale::Gower } else { wanted }
    }
}

impl FromStr for Measure {
    type Err = steelyard_data::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let known = [
            ("euclidean", Self::Euclidean),
            ("manhattan", Self::Manhattan),
            ("chebyshev", Self::Chebyshev),
            ("cosine", Self::Cosine),
            ("gower", Self::Gower),
        ];
        choose("distance", name, &known)
    }
}
