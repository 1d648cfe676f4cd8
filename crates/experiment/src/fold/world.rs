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
    /// Where each synthetic object comes from.
    pub(crate) parents: Vec<Parents>,
    pub(crate) is_positive: Cow<'a, [bool]>,
    /// The table with the synthetic rows appended, if there are any.
    extended: Option<Table<'static>>,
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
            parents: Vec::new(),
            is_positive: context.problem.labels.is_positive().into(),
            extended: None,
            encoders: Rc::default(),
            encoded: Default::default(),
            space: OnceCell::new(),
            ties: OnceCell::new(),
        }
    }

    pub(crate) fn extended_by(&self, synthesis: Synthesis) -> Result<Self, Error> {
        let table = self.table()?;
        let objects = table.rows() + synthesis.parents.len();
        let values = [table.cells().values(), synthesis.cells(table)?.values()].concat();
        let cells = Matrix::new(values, objects, table.columns().len())?;
        let mut is_positive = self.is_positive.to_vec();
        is_positive.resize(objects, true);
        Ok(Self {
            parents: synthesis.parents,
            is_positive: is_positive.into(),
            extended: Some(Table::new(table.columns().to_vec(), cells)?),
            encoders: self.encoders.clone(),
            ..Self::new(self.context, self.training, self.seed)
        })
    }

    /// The number of objects that are not synthetic.
    pub(crate) fn real(&self) -> usize {
        self.context.problem.rows()
    }

    pub(crate) fn training(&self) -> &'a [usize] {
        self.training
    }

    pub(crate) fn table(&self) -> Result<&Table<'_>, Error> {
        let table = self.extended.as_ref().or(self.context.problem.features());
        table.ok_or_else(|| Error::Unsuited("a matrix has no features".into()))
    }

    pub(crate) fn encoder(&self, scaled: bool) -> Result<&Encoder, Error> {
        once(&self.encoders[usize::from(scaled)], || {
            let settings = &self.context.settings;
            let scale = if scaled { settings.distance.scale(settings.scale) } else { Scale::None };
            Ok(Encoder::fit(self.table()?, self.training, scale)?)
        })
    }

    pub(crate) fn features(&self, scaled: bool) -> Result<MatrixView<'_>, Error> {
        let table = self.table()?;
        if table.is_plain() && !scaled {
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
