//! From a model's raw columns to what its rules read.

use steelyard_data::{Coding, Column, ColumnKind, Encoder, PLACEHOLDER_DAYS};
use steelyard_features::{Cycle, DateFeature, Feature};
use steelyard_model::Fitted;

use crate::Error;
use crate::steps::{Function, Id, Step, Steps};

/// One column that an encoder takes.
#[derive(Clone)]
pub(crate) enum Source {
    Number(Id),
    /// One of the model's own columns of categories.
    Category(usize),
    /// A step that gives an index among these levels.
    Index(Id, Vec<String>),
}

/// What an encoder gives for one column.
#[derive(Clone, Copy)]
pub(crate) enum Encoded {
    Number(Id),
    /// So many indicators, of which the one at this index, if any, has this height.
    Indicators {
        index: Id,
        count: usize,
        height: f64,
    },
}

/// The features that the model's encoders take.
pub(crate) fn sources(
    fitted: &Fitted,
    columns: &[Column],
    steps: &mut Steps,
) -> Result<Vec<Source>, Error> {
    let stated_gaps: Vec<f64> = fitted
        .missing_values()
        .into_iter()
        .flatten()
        .flat_map(|gap| gap.trim().parse())
        .filter(|gap: &f64| gap.is_finite())
        .collect();
    let mut given = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        let codes = fitted.gap_codes().iter().filter(|(of, _)| *of == index).map(|(_, code)| *code);
        let (step, gaps): (Step, Vec<f64>) = match column.kind() {
            ColumnKind::Text => return Err(Error::Text(column.name().to_owned())),
            ColumnKind::Categorical => {
                given.push(Source::Category(index));
                continue;
            }
            ColumnKind::Date | ColumnKind::Time => (Step::Days(index), PLACEHOLDER_DAYS.into()),
            ColumnKind::Numeric => {
                (Step::Number(index), codes.chain(stated_gaps.iter().copied()).collect())
            }
        };
        let mut replaced: Vec<[f64; 2]> = gaps.into_iter().map(|gap| [gap, f64::NAN]).collect();
        replaced.extend(
            column
                .spelling()
                .infinities
                .into_iter()
                .flat_map(|[low, high]| [[f64::NEG_INFINITY, low], [f64::INFINITY, high]]),
        );
        let read = steps.add(step);
        given.push(Source::Number(if replaced.is_empty() {
            read
        } else {
            steps.add(Step::Replace(read, replaced))
        }));
    }
    let Some(derivation) = fitted.derivation() else { return Ok(given) };
    let derive = |feature: &Feature| {
        let refusal = || Error::Text(columns[feature.sources()[0]].name().to_owned());
        let days = |column: usize| {
            if let Source::Number(id) = given[column] { Ok(id) } else { Err(refusal()) }
        };
        Ok(match *feature {
            Feature::Given(column) => given[column].clone(),
            Feature::Date(DateFeature::Place { column, range }) => {
                Source::Number(steps.add(Step::Clamp(days(column)?, range)))
            }
            Feature::Date(DateFeature::Between { from, to }) => {
                Source::Number(steps.sum(0.0, [(days(to)?, 1.0), (days(from)?, -1.0)]))
            }
            Feature::Date(DateFeature::Cycle { column, cycle }) => {
                Source::Index(position(cycle, days(column)?, steps), cycle.levels())
            }
            Feature::Length(_) | Feature::Words(..) => return Err(refusal()),
        })
    };
    derivation.features().map(derive).collect()
}

/// Where a date lies in a cycle.
fn position(cycle: Cycle, days: Id, steps: &mut Steps) -> Id {
    // Times are rounded to the second.
    let hours = steps.quotient(0.5, [(days, 86_400.0)], 3600.0);
    let day = steps.quotient(0.5, [(days, 86_400.0)], 86_400.0);
    match cycle {
        Cycle::Hour => steps.sum(0.0, [(hours, 1.0), (day, -24.0)]),
        Cycle::Weekday => {
            // 1970 began on a Thursday.
            let weeks = steps.quotient(3.0, [(day, 1.0)], 7.0);
            steps.sum(3.0, [(day, 1.0), (weeks, -7.0)])
        }
        Cycle::Month => {
            // Years are counted from the March of the year 0, so that a leap day comes last. Times four, a
            // century and a year each have a whole number of days.
            const DAYS_BEFORE_1970: f64 = 719_468.0;
            let centuries = steps.quotient(4.0 * DAYS_BEFORE_1970 + 3.0, [(day, 4.0)], 146_097.0);
            let of_century = steps.quotient(
                4.0 * DAYS_BEFORE_1970 + 3.0,
                [(day, 4.0), (centuries, -146_097.0)],
                4.0,
            );
            let years = steps.quotient(3.0, [(of_century, 4.0)], 1461.0);
            let of_year = steps.quotient(3.0, [(of_century, 4.0), (years, -1461.0)], 4.0);
            let from_march = steps.quotient(2.0, [(of_year, 5.0)], 153.0);
            steps.look_up(from_march, (0..12).map(|month| f64::from((month + 2) % 12)))
        }
    }
}

impl Source {
    /// Its index among `levels`, or their count for any other.
    fn index_among(&self, levels: &[String], steps: &mut Steps) -> Id {
        match self {
            Self::Number(id) => *id,
            Self::Category(column) => steps.add(Step::Level(*column, levels.to_vec())),
            Self::Index(id, own) => steps.look_up(
                *id,
                own.iter().map(|level| {
                    levels.iter().position(|known| known == level).unwrap_or(levels.len()) as f64
                }),
            ),
        }
    }
}

/// What an encoder gives, in the order of its columns.
pub(crate) fn encoded(encoder: &Encoder, sources: &[Source], steps: &mut Steps) -> Vec<Encoded> {
    let mut all = Vec::new();
    for (coding, source) in encoder.codings().iter().zip(sources) {
        let levels = match coding {
            Coding::Categorical { levels, .. } | Coding::Code { levels, .. } => &levels[..],
            Coding::Numeric { .. } | Coding::Ranked { .. } | Coding::Raw { .. } => &[],
        };
        let cell = source.index_among(levels, steps);
        all.push(match coding {
            Coding::Raw { .. } => Encoded::Number(cell),
            Coding::Ranked { knots, .. } => {
                Encoded::Number(steps.interpolate(cell, knots.clone(), 0.0))
            }
            Coding::Code { .. } => Encoded::Number(
                steps.add(Step::Replace(cell, vec![[levels.len() as f64, f64::NAN]])),
            ),
            Coding::Numeric { fill, offset, unit, .. } => {
                let filled = steps.fill(cell, *fill);
                let centred = steps.sum(-offset, [(filled, 1.0)]);
                Encoded::Number(steps.sum(0.0, [(centred, unit.recip())]))
            }
            Coding::Categorical { fill, height, other, .. } => Encoded::Indicators {
                index: steps.fill(cell, *fill as f64),
                count: levels.len() + usize::from(*other),
                height: *height,
            },
        });
        if let Coding::Numeric { marks_gaps: true, .. }
        | Coding::Categorical { marks_gaps: true, .. } = coding
        {
            all.push(Encoded::Number(steps.apply(Function::IsGap, cell)));
        }
    }
    all
}
