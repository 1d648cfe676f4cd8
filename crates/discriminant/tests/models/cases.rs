use approx::assert_abs_diff_eq;
use steelyard_discriminant::linalg::Matrix;
use steelyard_discriminant::{BestLinear, Classifier, Error, Lda, Logistic, Note, Qda};

use crate::{Data, probabilities, with};

const B: [f64; 9] = [6.0, 7.0, 8.0, 0.0, 1.0, 2.0, 3.0, 4.0, 5.0];

fn line(x: &[f64], positives: usize) -> Data {
    Data::new(Matrix::from_fn(x.len(), 1, |i, _| x[i]), positives)
}

fn probability<const N: usize>(model: &Classifier, row: [f64; N]) -> f64 {
    probabilities(model.scores(Matrix::from_rows(&[row]).view(), &[0]).unwrap())[0]
}

#[test]
fn constant_collinear_and_tiny_columns_change_nothing() {
    let qda_on_b = probability(&Qda::default().fit(&line(&B, 3).training()).unwrap(), [6.0]);
    let forms: [fn(f64) -> [f64; 2]; 3] =
        [|x| [x, 0.1], |x| [x, 2.0 * x + 1.0], |x| [x * 1e-9, 0.0]];
    for form in forms {
        let data = Data::new(Matrix::from_rows(&B.map(form)), 3);
        let model = Lda::default().fit(&data.training()).unwrap();
        assert_abs_diff_eq!(probability(&model, form(4.75)), 1.0 / 3.0, epsilon = 1e-12);
        assert_abs_diff_eq!(probability(&model, form(6.0)), 0.790192, epsilon = 1e-6);
        assert_eq!(model.notes(), [Note::Rank { rank: 1, columns: 2 }]);
        assert_abs_diff_eq!(
            probability(&Qda::default().fit(&data.training()).unwrap(), form(6.0)),
            qda_on_b,
            epsilon = 1e-12
        );
    }
}

#[test]
fn no_spread_is_an_error() {
    assert_eq!(
        Lda::default().fit(&line(&[5.0, 5.0, 2.0, 2.0, 2.0], 2).training()),
        Err(Error::NoSpread)
    );
}

#[test]
fn a_one_row_class_suits_lda_but_not_qda() {
    let data = line(&[8.0, 0.0, 2.0, 4.0], 1);
    assert_abs_diff_eq!(
        probability(&Lda::default().fit(&data.training()).unwrap(), [5.0]),
        0.25,
        epsilon = 1e-12
    );
    assert!(matches!(
        Qda::default().fit(&data.training()),
        Err(Error::TooFewRows { positive: true, .. })
    ));
}

#[test]
fn a_prior_moves_only_the_cut_and_far_rows_stay_finite() {
    let model = with(|lda: &mut Lda| lda.prior = Some(0.5)).fit(&line(&B, 3).training()).unwrap();
    assert_abs_diff_eq!(model.linear().unwrap().slopes[0], 21.0 / 13.0, epsilon = 1e-12);
    assert_eq!([4.75, 1e6, -1e6].map(|x| probability(&model, [x])), [0.5, 1.0, 0.0]);
}

#[test]
fn a_singular_class_is_named_and_a_ridge_mends_it() {
    let data = Data::new(
        Matrix::from_fn(9, 2, |i, j| {
            if j == 0 {
                B[i]
            } else if i < 3 {
                1.0
            } else {
                (i * i % 5) as f64
            }
        }),
        3,
    );
    assert_eq!(
        Qda::default().fit(&data.training()),
        Err(Error::SingularClass { positive: true, column: 1 })
    );
    let scores = data.scores(with(|qda: &mut Qda| qda.ridge = 0.01).fit(&data.training()));
    assert!(scores[..3].iter().all(|&score| score > 0.0));
}

#[test]
fn best_linear_says_when_no_cut_helps() {
    // A few tight positives inside many wide negatives.
    let x: Vec<f64> = [0.0, 1.0, 2.0].into_iter().chain((-30..30).map(f64::from)).collect();
    let data = line(&x, 3);
    let model = BestLinear::default().fit(&data.training()).unwrap();
    assert_eq!((model.notes(), model.cut()), (&[Note::AlwaysPredicts(false)][..], f64::MAX));
    assert!(data.scores(Ok(model))[3..].is_sorted_by(|a, b| a < b));
}

#[test]
fn logistic_converges_on_separable_classes() {
    let model = Logistic::default().fit(&line(&B, 3).training()).unwrap();
    assert!(probability(&model, [6.0]) > 0.99 && probability(&model, [5.0]) < 0.01);
}
