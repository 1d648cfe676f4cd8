//! Sparse files give the results of their dense forms, in the memory of their entries.

use approx::assert_abs_diff_eq;
use rand::RngExt;
use steelyard::data::Seed;
use steelyard_tests::{Desk, assert_says, column, numbers};

/// Each row's class, and its columns from 1 with their values. Positives favour the first columns.
type Rows = Vec<(bool, Vec<(usize, f64)>)>;

fn words(rows: usize, columns: usize, seed: u64) -> Rows {
    let mut random = Seed::new(seed).stream();
    let row = |row: usize| {
        let is_positive = row.is_multiple_of(6);
        let mut listed = Vec::from_iter((0..12).map(|_| random.random_range(1..columns)));
        listed.extend((0..3).map(|_| random.random_range(1..if is_positive { 12 } else { 40 })));
        listed.extend((row == 0).then_some(columns));
        listed.sort_unstable();
        listed.dedup();
        let value = |column| (column, f64::from(random.random_range(1..100_000)) / 1e4);
        (is_positive, listed.into_iter().map(value).collect())
    };
    (0..rows).map(row).collect()
}

fn libsvm(rows: &Rows) -> String {
    let line = |(class, entries): &(bool, Vec<(usize, f64)>)| {
        let pairs = String::from_iter(entries.iter().map(|(j, x)| format!(" {j}:{x}")));
        format!("{}{pairs}\n", u8::from(*class))
    };
    rows.iter().map(line).collect()
}

fn csv(rows: &Rows, columns: usize) -> String {
    let line = |(class, entries): &(bool, Vec<(usize, f64)>)| {
        let mut cells = vec!["0".to_owned(); columns];
        entries.iter().for_each(|(j, x)| cells[j - 1] = x.to_string());
        format!("{},{}\n", cells.join(","), u8::from(*class))
    };
    let header = String::from_iter((1..=columns).map(|j| format!("x{j},")));
    format!("{header}class\n{}", String::from_iter(rows.iter().map(line)))
}

fn arff(rows: &Rows, columns: usize) -> String {
    let line = |(class, entries): &(bool, Vec<(usize, f64)>)| {
        let pairs = Vec::from_iter(entries.iter().map(|(j, x)| format!("{} {x}", j - 1)));
        let class = if *class { format!(",{columns} 1") } else { String::new() };
        format!("{{{}{class}}}\n", pairs.join(","))
    };
    let header = String::from_iter((1..=columns).map(|j| format!("@attribute x{j} numeric\n")));
    let body = String::from_iter(rows.iter().map(line));
    format!("@relation words\n{header}@attribute class {{0,1}}\n@data\n{body}")
}

const COLUMNS: usize = 400;

/// Training and new rows, each as LIBSVM, ARFF and CSV. One training cell is missing.
fn both_forms() -> Desk {
    let desk = Desk::default();
    for (name, seed) in [("old", 1), ("new", 2)] {
        let mut rows = words(300, COLUMNS, seed);
        rows[6].1[0].1 = f64::NAN;
        desk.write(&format!("{name}.svm"), libsvm(&rows));
        desk.write(&format!("{name}.arff"), arff(&rows, COLUMNS).replace("NaN", "?"));
        desk.write(&format!("{name}.csv"), csv(&rows, COLUMNS));
    }
    desk
}

#[test]
fn models_and_methods_give_the_scores_of_the_dense_form() {
    let desk = both_forms();
    let arms = [
        "--model logistic:l2=1:gaps --method smote",
        "--model logistic:l2=auto --method wilson --scale none",
        "--model knn:k=3 --method adasyn --distance cosine",
        "--model knn --method tomek --distance manhattan --scale minmax",
        "--model distance-ridge:n=40 --method nearmiss",
        "--model fisher:ridge=auto --method kcentres:n=10 --prune columns",
        "--model diagonal-lda --method hart",
        "--model boost:trees=5 --method under",
    ];
    for arm in arms {
        let scores = |old: &str, new: &str| {
            desk.run(&format!("steelyard fit old.{old} {arm} --out {old}.json"));
            numbers(&desk.run(&format!("steelyard predict {old}.json new.{new}")), "score")
        };
        let plain = scores("csv", "csv");
        for (old, new) in [("svm", "svm"), ("svm", "csv"), ("csv", "svm"), ("arff", "arff")] {
            assert_abs_diff_eq!(scores(old, new)[..], plain[..], epsilon = 1e-6);
        }
    }
    desk.run("steelyard fit old.svm --model knn --out knn.json");
    assert!(desk.read("knn.json").contains("sparse_rows"), "the file is read sparse");
}

#[test]
fn studies_and_descriptions_equal_those_of_the_dense_form() {
    let desk = both_forms();
    let [sparse, dense] = ["svm", "csv"].map(|kind| {
        let study = format!("--test new.{kind} --models logistic:l2=1,knn --methods none,smote");
        let found = desk.json(&format!("steelyard compare old.{kind} {study}"));
        let arms = found["results"].as_array().unwrap().iter();
        let aucs = Vec::from_iter(arms.map(|arm| arm["metrics"]["auc"]["mean"].as_f64().unwrap()));
        (aucs, desk.json(&format!("steelyard inspect old.{kind}"))["columns"].take())
    });
    assert_abs_diff_eq!(sparse.0[..], dense.0[..], epsilon = 1e-12);
    assert_eq!(sparse.1, dense.1);
}

#[test]
fn synthetic_rows_equal_those_of_the_dense_form() {
    let desk = both_forms();
    desk.run("steelyard resample old.csv --method smote --out dense.csv");
    desk.run("steelyard resample old.svm --method smote --out sparse.csv");
    desk.run("steelyard resample old.svm --method smote --out sparse.svm");
    desk.run("steelyard resample sparse.svm --method none --out again.csv");
    assert_eq!(desk.read("again.csv"), desk.read("sparse.csv"));
    let (dense, sparse) = (desk.read("dense.csv"), desk.read("sparse.csv"));
    assert_eq!(column(&dense, "class").len(), 500);
    let added = |csv: &str| Vec::from_iter(csv.lines().skip(301).map(str::to_owned));
    assert_eq!(added(&dense), added(&sparse));
}

#[test]
fn faults_in_sparse_rows_are_named() {
    let desk = both_forms();
    desk.refuses("steelyard inspect old.svm --missing error", &["line 7", "missing"]);
    assert_says(&desk.expect(0, "steelyard inspect old.svm --missing drop").1, &["left out 1 row"]);
    desk.write("word.svm", desk.read("old.svm") + "1 3:much\n");
    desk.refuses("steelyard inspect word.svm", &["line 301", "'x3'", "much"]);

    let mut leaky = words(300, COLUMNS, 1);
    leaky.iter_mut().filter(|row| row.0).for_each(|row| row.1.push((COLUMNS + 1, 1.0)));
    desk.write("leak.svm", libsvm(&leaky));
    assert_says(&desk.expect(0, "steelyard inspect leak.svm").1, &["'x401' gives the label away"]);
    desk.write("twice.svm", desk.read("new.svm").repeat(2));
    assert_says(&desk.expect(0, "steelyard inspect twice.svm").1, &["kept 300 repeated rows"]);
}

#[test]
fn wide_text_fits_in_little_memory_and_other_models_name_the_way_out() {
    let desk = Desk::default();
    desk.write("text.svm", libsvm(&words(3000, 30_000, 1)));
    let fit = "steelyard fit text.svm --max-memory 80M --out model.json --model";
    for model in ["knn --method smote", "logistic:l2=10 --scale none"] {
        desk.run(&format!("{fit} {model}"));
    }
    let judged = desk.json("steelyard evaluate model.json text.svm --max-memory 80M");
    assert!(judged["auc"].as_f64().unwrap() > 0.9);
    desk.refuses(&format!("{fit} lda"), &["logistic, knn or distance-ridge"]);
}
