use rand::RngExt;
use steelyard_data::Interrupt;
use steelyard_trees::{Bins, Ensemble, Matrix, Seed, Training};

use crate::{Data, KINDS, Kind, scores};

#[test]
fn new_rows_are_classified() {
    for (kind, class_count) in KINDS.into_iter().flat_map(|kind| [(kind, 2), (kind, 3)]) {
        let data = Data::mixed(1500, class_count);
        let rows = data.rows();
        let (train, test) = rows.split_at(1000);
        let found =
            data.fit_on(kind, train, Seed::new(0)).probabilities(data.cells.view(), test).unwrap();
        let is_right = |&place: &usize| found.row(place)[data.classes[test[place]]] > 0.5;
        assert!((0..500).filter(is_right).count() > 475, "{kind:?}, {class_count} classes");
        assert!((0..500).all(|place| (found.row(place).iter().sum::<f64>() - 1.0).abs() < 1e-12));
    }
}

#[test]
fn threads_change_nothing() {
    for (kind, class_count) in [(Kind::Boost, 2), (Kind::Boost, 3), (Kind::Forest, 2)] {
        let data = Data::mixed(20_000, class_count);
        let fit_and_score = || {
            let ensemble = data.fit(kind);
            (ensemble.probabilities(data.cells.view(), &data.rows()).unwrap(), ensemble)
        };
        let on = |threads| Interrupt::default().run(threads, fit_and_score).unwrap();
        assert!(on(1) == on(3), "{kind:?}");
    }
}

#[test]
fn an_interrupt_stops_a_fit() {
    let (data, interrupt) = (Data::mixed(100, 2), Interrupt::default());
    interrupt.raise();
    for kind in KINDS {
        assert_eq!(interrupt.run(1, || data.fit(kind)), Err(steelyard_data::Error::Interrupted));
    }
}

#[test]
fn saving_is_exact() {
    for (kind, class_count) in KINDS.into_iter().flat_map(|kind| [(kind, 2), (kind, 3)]) {
        let ensemble = Data::mixed(200, class_count).fit(kind);
        let loaded: Ensemble =
            serde_json::from_str(&serde_json::to_string(&ensemble).unwrap()).unwrap();
        assert!(loaded == ensemble);
        assert_eq!((loaded.columns(), loaded.class_count()), (4, class_count));
    }
}

#[test]
fn only_the_training_rows_and_the_seed_matter() {
    let data = Data::mixed(300, 2);
    let train: Vec<_> = (0..300).step_by(2).collect();
    let mut spoiled = data.clone();
    (1..300).step_by(2).for_each(|row| spoiled.cells.row_mut(row).fill(6.0));
    for kind in KINDS {
        let ensemble = data.fit_on(kind, &train, Seed::new(0));
        assert!(ensemble == spoiled.fit_on(kind, &train, Seed::new(0)));
        assert!(ensemble != data.fit_on(kind, &train, Seed::new(1)));
    }
}

#[test]
fn a_rows_score_does_not_depend_on_the_others() {
    let data = Data::mixed(600, 2);
    for kind in KINDS {
        let ensemble = data.fit(kind);
        let all = scores(&ensemble, &data.cells);
        assert_eq!(
            ensemble.scores(data.cells.view(), &[599, 3, 3]).unwrap(),
            [all[599], all[3], all[3]]
        );
        assert!(ensemble.scores(data.cells.view(), &[]).unwrap().is_empty());
    }
}

#[test]
fn unseen_levels_go_where_gaps_go() {
    let level = |row: usize| [0.0, 1.0, 2.0, f64::NAN][row % 4];
    let cells = Matrix::from_fn(200, 1, |row, _| level(row));
    let data = Data::two_classes(cells, &[Some(4)], |row| level(row).is_nan());
    let new = Matrix::from_rows(&[[0.0], [f64::NAN], [3.0], [4.0], [-1.0], [0.5], [1e30]]);
    for kind in KINDS {
        let found = scores(&data.fit(kind), &new);
        assert!(found[0] < 0.0 && found[1] > 0.0);
        assert_eq!(found[2..], [found[1]; 5]);
    }
}

#[test]
fn gaps_follow_the_majority_if_training_had_none() {
    for majority in [0.0, 1.0] {
        let cells = Matrix::from_fn(100, 1, |row, _| if row < 80 { majority } else { 0.5 });
        let data = Data::two_classes(cells, &[None], |row| row >= 80);
        let found = scores(&data.fit(Kind::Boost), &Matrix::from_rows(&[[majority], [f64::NAN]]));
        assert_eq!(found[0], found[1]);
    }
}

#[test]
fn thousands_of_levels_are_learned() {
    let cells = Matrix::from_fn(5725 * 12, 1, |row, _| (row % 5725) as f64);
    let is_positive = |row: usize| (row % 5725).is_multiple_of(19);
    let data = Data::two_classes(cells, &[Some(5725)], is_positive);
    let levels = Matrix::from_fn(5725, 1, |row, _| row as f64);
    for kind in [Kind::Boost, Kind::Forest] {
        let found = scores(&data.fit(kind), &levels);
        assert!((0..5725).all(|level| (found[level] > 0.0) == is_positive(level)), "{kind:?}");
    }
}

#[test]
fn a_narrow_slanted_boundary_is_learned() {
    let mut random = Seed::new(0).stream();
    let mut draw = |row: usize| {
        let (size, noise): (f64, f64) = random.random();
        [size, size + 0.02 * ((row % 2) as f64 + noise / 4.0)]
    };
    let cells = Matrix::from_rows(&(0..1000).map(&mut draw).collect::<Vec<_>>());
    let data = Data::two_classes(cells, &[None, None], |row| row % 2 == 1);
    for kind in KINDS {
        let found = scores(&data.fit_on(kind, &data.rows()[..500], Seed::new(0)), &data.cells);
        assert!((500..1000).filter(|&row| (found[row] > 0.0) == (row % 2 == 1)).count() > 475);
    }
}

#[test]
fn weights_and_balancing_set_the_odds() {
    // With nothing to split on, the log-odds are those of the weights: 20 × 9 to 180.
    let mut data = Data::two_classes(Matrix::zeros(200, 1), &[None], |row| row < 20);
    let log_odds = |data: &Data, kind| scores(&data.fit(kind), &data.cells)[0];
    assert_eq!(log_odds(&data, Kind::BalancedForest), 0.0);
    assert!((log_odds(&data, Kind::Boost) + 9f64.ln()).abs() < 0.1);
    data.weights = Some((0..200).map(|row| if row < 20 { 9.0 } else { 1.0 }).collect());
    assert!(KINDS.iter().all(|&kind| log_odds(&data, kind).abs() < 0.1));
}

#[test]
fn rows_of_no_weight_are_left_out() {
    let data = Data::mixed(200, 2);
    let rows = data.rows();
    let binned = Bins::fit(data.cells.view(), &data.levels, &rows)
        .unwrap()
        .apply(data.cells.view())
        .unwrap();
    let weights: Vec<_> = (0..200).map(|row| f64::from(row >= 50)).collect();
    let weighted = Training::new(&binned, &rows, &data.classes, 2, Some(&weights)).unwrap();
    let fewer = Training::new(&binned, &rows[50..], &data.classes[50..], 2, None).unwrap();
    assert!(
        KINDS
            .iter()
            .all(|kind| kind.fit(&weighted, Seed::new(0)) == kind.fit(&fewer, Seed::new(0)))
    );
}

#[test]
fn one_heavy_row_cannot_fill_a_leaf() {
    let cells = Matrix::from_fn(20, 1, |row, _| row as f64);
    let mut data = Data::two_classes(cells, &[None], |row| row == 0);
    data.weights = Some((0..20).map(|row| if row == 0 { 500.0 } else { 1.0 }).collect());
    let found = scores(&data.fit(Kind::Boost), &data.cells);
    assert_eq!(found[1..3], [found[0]; 2]);
    assert!(found[0] > found[19]);
}

#[test]
fn a_class_without_rows_is_improbable() {
    let data = Data { class_count: 3, ..Data::mixed(200, 2) };
    for kind in KINDS {
        let found = data.fit(kind).probabilities(data.cells.view(), &data.rows()).unwrap();
        assert!((0..200).all(|row| found.row(row)[2] < 0.02));
    }
}

#[test]
fn extreme_input_gives_finite_scores_and_a_model_that_loads() {
    let huge =
        Matrix::from_fn(40, 2, |row, column| [f64::MAX, f64::MIN, 5e-324][(row + column) % 3]);
    let tables = [huge, Matrix::zeros(2, 0), Matrix::from_fn(9, 2, |_, _| f64::NAN)];
    for (cells, weight) in tables.iter().flat_map(|cells| [(cells, 1e-100), (cells, 1e100)]) {
        let levels = vec![None; cells.columns()];
        let mut data = Data::two_classes(cells.clone(), &levels, |row| row % 3 == 0);
        data.weights = Some(data.classes.iter().map(|&class| [1e-100, weight][class]).collect());
        for kind in KINDS {
            let saved = serde_json::to_string(&data.fit(kind)).unwrap();
            let found = scores(&serde_json::from_str(&saved).unwrap(), cells);
            assert!(found.iter().all(|score| score.is_finite()));
        }
    }
}
