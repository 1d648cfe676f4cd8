//! Training rows in the form that the kernels for many classes take. A kernel sees only the classes
//! that have rows.

use steelyard_data::{MatrixView, SparseMatrix};
use steelyard_discriminant::{ClassScorer, ClassTraining, SparseClassTraining};

use super::{Fit, Training};
use crate::Refusal;
use crate::encoder::Encoding;
use crate::scorer::{ClassRule, Kernel, Rule};

impl<'a> Training<'_, 'a> {
    pub(super) fn many_classes<'m>(
        &'m self,
        matrix: MatrixView<'m>,
    ) -> Result<ClassTraining<'m>, Refusal> {
        let classes =
            self.sample.present_classes().into_iter().map(|class| self.class_rows(class, matrix));
        Ok(ClassTraining::new(classes.collect::<Result<_, _>>()?)?)
    }

    pub(super) fn many_sparse_classes<'m>(
        &self,
        matrix: &'m SparseMatrix,
    ) -> Result<SparseClassTraining<'m>, Refusal> {
        let mut classes = vec![Vec::new(); self.sample.classes.len()];
        self.rows().into_iter().for_each(|row| classes[row.class].push((row.index, row.weight)));
        classes.retain(|rows| !rows.is_empty());
        Ok(SparseClassTraining::new(matrix, &classes)?)
    }

    /// A kernel that scores these `classes`, in this order.
    pub(super) fn fitted_for(
        &self,
        classes: Vec<usize>,
        encoding: Encoding,
        kernel: Kernel,
    ) -> Fit<'a> {
        self.fitted(
            encoding,
            Rule::Classes(ClassRule { kernel, classes, count: self.sample.classes.len() }),
        )
    }

    pub(super) fn fitted_functions(&self, encoding: Encoding, functions: ClassScorer) -> Fit<'a> {
        let notices =
            functions.notes().iter().flat_map(|note| self.notice(note, encoding)).collect();
        Fit {
            notices,
            ..self.fitted_for(self.sample.present_classes(), encoding, Kernel::Functions(functions))
        }
    }

    /// Fits a function for each class, and names the columns and classes in what it reports.
    pub(super) fn fit_classes(
        &self,
        encoding: Encoding,
        fit: impl FnOnce(&ClassTraining<'_>) -> Result<ClassScorer, Refusal>,
    ) -> Result<Fit<'a>, Refusal> {
        let matrix = self.representation().matrix(encoding)?;
        let functions = self.many_classes(matrix).and_then(|training| fit(&training));
        Ok(self.fitted_functions(
            encoding,
            functions.map_err(|refusal| self.with_names(refusal, encoding))?,
        ))
    }
}
