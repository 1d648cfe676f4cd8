use crate::error::{all_finite, at_least};
use crate::ranks::ROUNDING;
use crate::summary::{mean, unit_of};
use crate::{Error, FTest, median};

/// Levene's test that groups have equal variances, centred on medians (Brown and Forsythe, 1974).
///
/// It is the one-way analysis of variance of |x − the group's median|, on k − 1 and n − k degrees
/// of freedom for k groups of n values in all.
///
/// # Errors
/// If there are fewer than two groups, one has fewer than two values, a value is not finite, or
/// the distances from the median vary within no group (as when all groups are constant).
pub fn levene(groups: &[&[f64]]) -> Result<FTest, Error> {
    at_least(2, "groups", groups.len())?;
    for group in groups {
        at_least(2, "values in each group", group.len())?;
        all_finite(group)?;
    }
    let unit = unit_of(&groups.concat());
    let distances_from_median = |group: &&[f64]| -> Vec<f64> {
        let centre = median(group).unwrap_or_default() / unit;
        group.iter().map(|value| (value / unit - centre).abs()).collect()
    };
    let distances: Vec<Vec<f64>> = groups.iter().map(distances_from_median).collect();
    let pooled = distances.concat();
    let overall = mean(&pooled);

    let (mut between, mut within) = (0.0, 0.0);
    for group in &distances {
        let centre = mean(group);
        between += group.len() as f64 * (centre - overall).powi(2);
        within += group.iter().map(|distance| (distance - centre).powi(2)).sum::<f64>();
    }
    let (top, bottom) = (groups.len() - 1, pooled.len() - groups.len());
    if (within / bottom as f64).sqrt() <= ROUNDING * overall {
        return Err(Error::NoSpread);
    }
    Ok(FTest::new((between / top as f64) / (within / bottom as f64), top, bottom))
}
