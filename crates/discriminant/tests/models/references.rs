use std::collections::HashMap;

use approx::assert_abs_diff_eq;
use steelyard_discriminant::linalg::Matrix;
use steelyard_discriminant::{DiagonalLda, Fisher, L2Logistic, Lda, Logistic, Qda, Shrink};

use crate::{Data, probabilities, with};

fn fixture() -> (Data, HashMap<String, Vec<f64>>) {
    let parse = |text| serde_json::from_str::<HashMap<String, Vec<f64>>>(text).unwrap();
    let mut values = parse(include_str!("fixtures/r.json"));
    values.extend(parse(include_str!("fixtures/sklearn.json")));
    (Data::new(Matrix::new(values["x"].clone(), 60, 3).unwrap(), 14), values)
}

#[test]
fn posteriors_equal_those_of_r() {
    let (data, expected) = fixture();
    let training = data.training();
    for (name, model) in [
        ("lda", Lda::default().fit(&training)),
        ("lda_prior", with(|lda: &mut Lda| lda.prior = Some(0.05)).fit(&training)),
        ("qda", Qda::default().fit(&training)),
        ("logistic", with(|logistic: &mut Logistic| logistic.ridge = 1e-12).fit(&training)),
    ] {
        assert_abs_diff_eq!(
            &probabilities(data.scores(model))[..],
            &expected[name][..],
            epsilon = 1e-9
        );
    }
}

#[test]
fn shrinkage_and_ridge_equal_those_of_scikit_learn() {
    let (data, expected) = fixture();
    let shrunk =
        |shrink| data.scores(with(|lda: &mut Lda| lda.shrink = Some(shrink)).fit(&data.training()));
    assert_abs_diff_eq!(
        &shrunk(Shrink::Auto)[..],
        &shrunk(Shrink::By(expected["shrink"][0]))[..],
        epsilon = 1e-9
    );
    let diagonal = data.scores(DiagonalLda::default().fit(&data.training()));
    assert_abs_diff_eq!(&shrunk(Shrink::By(1.0))[..], &diagonal[..], epsilon = 1e-9);
    let ridge =
        data.scores(with(|fisher: &mut Fisher| fisher.ridge = Some(5.0)).fit(&data.training()));
    assert_abs_diff_eq!(&ridge[..], &expected["ridge_5"][..], epsilon = 1e-9);
}

#[test]
fn an_l2_penalty_is_the_inverse_of_scikit_learns_c() {
    let (data, expected) = fixture();
    let model = with(|logistic: &mut L2Logistic| logistic.l2 = Some(5.0));
    let scores = data.scores(model.fit(&data.training(), &[]));
    assert_abs_diff_eq!(&scores[..], &expected["l2_5"][..], epsilon = 1e-9);
}
