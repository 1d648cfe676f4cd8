use std::cell::OnceCell;
use std::rc::Rc;

use steelyard_data::{MatrixView, SparseMatrix};
use steelyard_linalg::Gram;
use steelyard_model::parts::{Features, Input, Layout, SavedRows};
use steelyard_trees::{Binned, Bins};

use super::{Choice, Objects, Pruned, Representation, Shared, Source};
use crate::encoder::Encoding;
use crate::{Error, cached};

/// An object is its encoded features, and selectors remove rows.
pub(super) struct FeatureSpace<'a> {
    objects: Rc<Objects<'a>>,
    /// Learned from the real training rows, so it is shared with any extension.
    bins: Rc<OnceCell<Result<Bins, Error>>>,
    binned: OnceCell<Result<Binned, Error>>,
}

impl<'a> FeatureSpace<'a> {
    pub(super) fn new(objects: Rc<Objects<'a>>) -> Self {
        Self { objects, bins: Rc::default(), binned: OnceCell::new() }
    }

    /// A dense table of numbers in sparse form, if its file could as well have been read so. Its trees
    /// then do not depend on the file's format.
    fn as_sparse(&self) -> Result<Option<SparseMatrix>, Error> {
        let (cells, training) = (self.matrix(Encoding::Codes)?, self.objects.training);
        let columns = self.objects.table()?.encoder(Encoding::Codes)?.columns();
        let entries_of = |row: usize| {
            cells.row(row).iter().copied().enumerate().filter(|&(_, cell)| cell != 0.0)
        };
        let rows = self.objects.context.problem.rows();
        let suits = |entries: usize| {
            SparseMatrix::suits(rows, columns.len(), entries * rows / training.len().max(1))
        };
        if !suits(0)
            || columns.iter().any(|column| column.levels().is_some())
            || !suits(training.iter().map(|&row| entries_of(row).count()).sum())
        {
            return Ok(None);
        }
        let mut sparse = SparseMatrix::of_width(columns.len());
        for row in 0..cells.rows() {
            sparse.push_row(&Vec::from_iter(entries_of(row)))?;
        }
        Ok(Some(sparse))
    }

    fn fit_bins(&self) -> Result<Bins, Error> {
        let columns = self.objects.table()?.encoder(Encoding::Codes)?.columns();
        let levels: Vec<_> = columns.iter().map(|column| column.levels().map(<[_]>::len)).collect();
        Ok(Bins::fit_following(
            self.matrix(Encoding::Codes)?,
            &levels,
            self.objects.training,
            &self.objects.rare_rows(),
        )?)
    }
}

impl<'a> Representation<'a> for FeatureSpace<'a> {
    fn objects(&self) -> &Rc<Objects<'a>> {
        &self.objects
    }

    fn prototypes(&self) -> Option<&[usize]> {
        None
    }

    fn matrix(&self, encoding: Encoding) -> Result<MatrixView<'_>, Error> {
        self.objects.table()?.matrix(encoding)
    }

    fn features(&self, encoding: Encoding) -> Result<Features<'_>, Error> {
        self.objects.table()?.features(encoding, Layout::Any)
    }

    fn binned(&self) -> Result<&Binned, Error> {
        if let Features::Sparse(cells) = self.features(Encoding::Codes)? {
            return cached(&self.binned, || Ok(Binned::of_sparse(cells, self.objects.training)?));
        }
        cached(&self.binned, || {
            Ok(match self.as_sparse()? {
                Some(cells) => Binned::of_sparse(&cells, self.objects.training)?,
                None => {
                    cached(&self.bins, || self.fit_bins())?.apply(self.matrix(Encoding::Codes)?)?
                }
            })
        })
    }

    fn gram(&self) -> Result<Option<&Gram>, Error> {
        Ok(None)
    }

    fn column_name(&self, encoding: Encoding, column: usize) -> Option<String> {
        self.objects.table().ok()?.encoder(encoding).ok()?.names().into_iter().nth(column)
    }

    fn neighbour_source(&self) -> Result<Source<'_>, Error> {
        self.objects.source()
    }

    fn can_be_neighbour(&self, _: usize) -> bool {
        true
    }

    fn selector_source(&self) -> Result<Source<'_>, Error> {
        self.objects.source()
    }

    fn prune(&self, rows: &[usize], choose: Choice<'_>) -> Result<Pruned<'a>, Error> {
        Ok(Pruned { rows: Some(choose(rows)?), representation: None })
    }

    fn extended_to(&self, objects: Rc<Objects<'a>>) -> Result<Shared<'a>, Error> {
        Ok(Rc::new(Self { bins: self.bins.clone(), ..Self::new(objects) }))
    }

    fn save(&self, encoding: Encoding) -> Result<Input, Error> {
        let encoder = self.objects.table()?.encoder(encoding)?.clone();
        Ok(Input::Table { encoder, distances_to: None })
    }

    fn save_neighbours(&self, neighbours: &[usize]) -> Result<(Input, Option<SavedRows>), Error> {
        Ok((self.save(Encoding::ForDistances)?, Some(self.objects.save_rows(neighbours)?)))
    }
}
