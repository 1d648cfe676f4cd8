use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;

use steelyard_data::{CowMatrix, Encoder, Matrix, MatrixView, Scale, Seed, Table};
use steelyard_dissimilarity::{Dissimilarities, Points, Space, TieOrder};
use steelyard_oversample::{Parents, Synthesis};

use super::once;
use crate::Error;
use crate::problem::Input;
use crate::settings::Context;

/// The problem's objects, followed by any synthetic ones, as the training rows teach us to see them.
pub(crate) struct World<'a> {
    pub(crate) context: &'a Context<'a>,
    training: &'a [usize],
    seed: Seed,
    /// Where each synthetic object comes from, if there are any.
    pub(crate) synthesis: Option<Synthesis>,
    pub(crate) is_positive: Cow<'a, [bool]>,
    /// The table with the synthetic rows appended.
    extended: OnceCell<Result<Table<'static>, Error>>,
    /// Unscaled and scaled. Synthetic rows never teach them, so an extended world shares them.
    encoders: Rc<[OnceCell<Result<Encoder, Error>>; 2]>,
    /// `None` where encoding changes nothing.
    encoded: [OnceCell<Result<Option<Matrix>, Error>>; 2],
    space: OnceCell<Result<Space, Error>>,
    ties: OnceCell<TieOrder>,
}

/// The dissimilarities that were given, or else the distances between the scaled rows.
pub(crate) enum Source<'w> {
    Given(&'w dyn Dissimilarities),
    Measured(Points<'w>),
}

impl<'w> Deref for Source<'w> {
    type Target = dyn Dissimilarities + 'w;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Given(source) => *source,
            Self::Measured(points) => points,
        }
    }
}

impl<'a> World<'a> {
    pub(crate) fn new(context: &'a Context<'a>, training: &'a [usize], seed: Seed) -> Self {
        Self {
            context,
            training,
            seed,
            synthesis: None,
            is_positive: context.problem.labels.is_positive().into(),
            extended: OnceCell::new(),
            encoders: Rc::default(),
            encoded: Default::default(),
            space: OnceCell::new(),
            ties: OnceCell::new(),
        }
    }

    pub(crate) fn extended_by(&self, synthesis: Synthesis) -> Self {
        let mut is_positive = self.is_positive.to_vec();
        is_positive.resize(self.real() + synthesis.parents.len(), true);
        Self {
            synthesis: (!synthesis.parents.is_empty()).then_some(synthesis),
            is_positive: is_positive.into(),
            encoders: self.encoders.clone(),
            ..Self::new(self.context, self.training, self.seed)
        }
    }

    /// The number of objects that are not synthetic.
    pub(crate) fn real(&self) -> usize {
        self.context.problem.rows()
    }

    pub(super) fn parents_of(&self, object: usize) -> Option<Parents> {
        self.synthesis.as_ref()?.parents.get(object.checked_sub(self.real())?).copied()
    }

    pub(crate) fn training(&self) -> &'a [usize] {
        self.training
    }

    pub(crate) fn real_table(&self) -> Result<&Table<'_>, Error> {
        let table = self.context.problem.features();
        table.ok_or_else(|| Error::Unsuited("a matrix has no features".into()))
    }

    fn table(&self) -> Result<&Table<'_>, Error> {
        let real = self.real_table()?;
        let Some(synthesis) = &self.synthesis else { return Ok(real) };
        once(&self.extended, || {
            let mut cells = Matrix::zeros(self.is_positive.len(), real.columns().len());
            let (old, new) = cells.values_mut().split_at_mut(real.cells().values().len());
            old.copy_from_slice(real.cells().values());
            new.copy_from_slice(synthesis.cells(real)?.values());
            Ok(Table::new(real.columns().to_vec(), cells)?)
        })
    }

    fn scale(&self, scaled: bool) -> Scale {
        let settings = &self.context.settings;
        if scaled { settings.distance.scale(settings.scale) } else { Scale::None }
    }

    pub(crate) fn encoder(&self, scaled: bool) -> Result<&Encoder, Error> {
        once(&self.encoders[usize::from(scaled)], || {
            Ok(Encoder::fit(self.real_table()?, self.training, self.scale(scaled))?)
        })
    }

    pub(crate) fn features(&self, scaled: bool) -> Result<MatrixView<'_>, Error> {
        let table = self.table()?;
        if table.is_plain() && self.scale(scaled) == Scale::None {
            return Ok(table.cells());
        }
        let encoded = once(&self.encoded[usize::from(scaled)], || {
            Ok(match self.encoder(scaled)?.encode(table)? {
                CowMatrix::Borrowed(_) => None,
                CowMatrix::Owned(matrix) => Some(matrix),
            })
        })?;
        Ok(encoded.as_ref().map_or(table.cells(), Matrix::view))
    }

    pub(crate) fn source(&self) -> Result<Source<'_>, Error> {
        Ok(match self.context.problem.input {
            Input::Matrix(matrix) => Source::Given(matrix),
            Input::Table(_) => {
                Source::Measured(Points::new(self.features(true)?, self.context.settings.distance)?)
            }
        })
    }

    /// Every object's dissimilarities to all the training rows.
    pub(crate) fn space(&self) -> Result<&Space, Error> {
        once(&self.space, || {
            let synthetic = self.real()..self.is_positive.len();
            let trained_on: Vec<usize> = self.training.iter().copied().chain(synthetic).collect();
            Ok(Space::new(&*self.source()?, self.training, &trained_on)?)
        })
    }

    pub(crate) fn ties(&self) -> &TieOrder {
        self.ties.get_or_init(|| TieOrder::shuffled(self.is_positive.len(), self.seed))
    }
}
