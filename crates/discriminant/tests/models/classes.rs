//! Many classes: against R, and each quicker solver against the plain one.

use std::collections::HashMap;

use approx::assert_abs_diff_eq;
use proptest::collection::vec;
use proptest::prelude::*;
use steelyard_discriminant::linalg::{Matrix, SparseMatrix, WeightedRows};
use steelyard_discriminant::{
    ClassScorer, ClassTraining, Error, Fisher, L2Logistic, Lda, Logistic, Qda, SparseClassTraining,
};

use crate::with;

struct Classes {
    x: Matrix,
    members: Vec<Vec<usize>>,
}

impl Classes {
    /// Row after row, classes of these sizes.
    fn new(x: Matrix, sizes: &[usize]) -> Self {
        let mut rows = 0..;
        Self { x, members: sizes.iter().map(|&size| rows.by_ref().take(size).collect()).collect() }
    }

    fn training(&self) -> ClassTraining<'_> {
        let rows =
            self.members.iter().map(|rows| WeightedRows::new(self.x.view(), rows, None).unwrap());
        ClassTraining::new(rows.collect()).unwrap()
    }

    fn posteriors(&self, model: Result<ClassScorer, Error>) -> Vec<f64> {
        let scores = model.unwrap().scores(self.x.view(), &self.members.concat()).unwrap();
        let of_row = |scores: &[f64]| {
            Vec::from_iter(
                scores
                    .iter()
                    .map(|own| scores.iter().map(|other| (other - own).exp()).sum::<f64>().recip()),
            )
        };
        scores.values().chunks(scores.columns()).flat_map(of_row).collect()
    }
}

fn fixture() -> (Classes, HashMap<String, Vec<f64>>) {
    let values: HashMap<String, Vec<f64>> =
        serde_json::from_str(include_str!("fixtures/classes.json")).unwrap();
    (Classes::new(Matrix::new(values["x"].clone(), 75, 3).unwrap(), &[12, 20, 43]), values)
}

#[test]
fn posteriors_equal_those_of_mass_and_nnet() {
    let (data, expected) = fixture();
    let training = data.training();
    let logistic = with(|logistic: &mut Logistic| logistic.ridge = 1e-12);
    // nnet's quasi-Newton search stops at about seven digits.
    for (name, model, epsilon) in [
        ("lda", Lda::default().fit_classes(&training), 1e-9),
        ("qda", Qda::default().fit_classes(&training), 1e-9),
        ("logistic", logistic.fit_classes(&training), 1e-6),
    ] {
        assert_abs_diff_eq!(&data.posteriors(model)[..], &expected[name][..], epsilon = epsilon);
    }
}

#[test]
fn the_ridge_is_chosen_on_scores_that_refitting_without_each_row_gives() {
    let (data, _) = fixture();
    let (model, left_out) = with(|fisher: &mut Fisher| fisher.ridge = None)
        .fit_classes(&data.training(), None, &[])
        .unwrap();
    // The normal equations give the ridge back: λ slope = Σ residual × x.
    let fitted = model.scores(data.x.view(), &data.members.concat()).unwrap();
    let pull: f64 = (0..75)
        .map(|row| ((if row < 12 { 1.0 } else { -1.0 }) - fitted.row(row)[0]) * data.x.row(row)[0])
        .sum();
    let fixed = with(|fisher: &mut Fisher| {
        fisher.ridge = Some(pull / model.linear().unwrap()[0].slopes[0])
    });
    for (&row, scores) in left_out.rows.iter().zip(left_out.scores.chunks(3)) {
        let mut rest = Classes::new(data.x.clone(), &[12, 20, 43]);
        rest.members.iter_mut().for_each(|rows| rows.retain(|&other| other != row));
        let refitted = fixed.fit_classes(&rest.training(), None, &[]).unwrap().0;
        assert_abs_diff_eq!(
            refitted.scores(data.x.view(), &[row]).unwrap().values(),
            scores,
            epsilon = 1e-7
        );
    }
}

fn grid(rows: usize, columns: usize) -> impl Strategy<Value = Matrix> {
    vec(-3..4_i8, rows * columns).prop_map(move |cells| {
        Matrix::new(cells.into_iter().map(f64::from).collect(), rows, columns).unwrap()
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn lda_is_unchanged_by_an_invertible_affine_map(map in vec(-1.0..1.0_f64, 12)) {
        let (data, expected) = fixture();
        // A dominant diagonal makes the map invertible.
        let mapped = |row: usize, to: usize| {
            let x = data.x.row(row);
            100.0 * map[9 + to] + 4.0 * x[to] + (0..3).map(|from| map[3 * to + from] * x[from]).sum::<f64>()
        };
        let moved = Classes::new(Matrix::from_fn(75, 3, mapped), &[12, 20, 43]);
        assert_abs_diff_eq!(&moved.posteriors(Lda::default().fit_classes(&moved.training()))[..], &expected["lda"][..], epsilon = 1e-8);
    }

    /// Sparse rows are solved by conjugate gradients, and wide ones in the span of the rows.
    #[test]
    fn every_multinomial_solver_finds_the_same_fit(x in prop_oneof![grid(18, 4), grid(18, 30)]) {
        let (data, model) = (Classes::new(x, &[3, 6, 9]), with(|model: &mut L2Logistic| model.l2 = Some(2.0)));
        let sparse = SparseMatrix::from(data.x.view());
        let weighted = Vec::from_iter(data.members.iter().map(|rows| Vec::from_iter(rows.iter().map(|&row| (row, 1.0)))));
        let iterated = model.fit_sparse_classes(&SparseClassTraining::new(&sparse, &weighted).unwrap(), Vec::new());
        assert_abs_diff_eq!(&data.posteriors(iterated)[..], &data.posteriors(model.fit_classes(&data.training(), &[]))[..], epsilon = 1e-6);
    }
}
