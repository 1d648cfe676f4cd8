//! Work that cannot fit is refused before it starts.
#![cfg(target_os = "linux")]

use std::io::Write;

use steelyard_tests::Desk;

/// With 2 GB of address space, so that an allocation before the check would abort.
fn confined(arguments: &str) -> String {
    format!("ulimit -v 2000000; steelyard {arguments} --threads 2")
}

#[test]
fn a_huge_dissimilarity_space_names_the_way_out() {
    let desk = Desk::default();
    desk.run("steelyard simulate normal-equ --positives 2000 --negatives 198000 --out big.csv");
    desk.refuses(
        &confined("compare big.csv --space dissimilarity"),
        &["kcentres", "--prune columns"],
    );
    // A limit on file size keeps a missing check from filling the disk.
    let distances = confined("distances big.csv --out matrix.csv");
    desk.refuses(&format!("ulimit -f 100000; {distances}"), &["200000 rows", "--max-memory"]);
    assert_eq!(desk.files(), ["big.csv"]);
}

#[test]
fn absurd_sizes_in_files_and_flags_are_refused() {
    let desk = Desk::default();
    desk.write("wide.libsvm", "+1 1:1 4000000000:1\n-1 1:2\n");
    desk.refuses(&confined("compare wide.libsvm"), &["line 1", "4000000000"]);

    let row =
        |row: usize| format!("{},c{},{}\n", row % 7, row / 3, u8::from(row.is_multiple_of(9)));
    desk.write("levels.csv", format!("x,code,y\n{}", String::from_iter((0..300_000).map(row))));
    desk.refuses(&confined("compare levels.csv"), &["'code'", "--drop"]);

    let header = "{'descr': '<f8', 'fortran_order': False, 'shape': (100000000, 1000), }";
    desk.write(
        "liar.npy",
        [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes()].concat(),
    );
    desk.write("labels.txt", "a\nb\n");
    desk.refuses(&confined("compare liar.npy --labels labels.txt"), &["liar.npy", "header"]);

    desk.refuses(&confined("compare --example glass --repeats 1000000000000"), &["--repeats"]);
}

#[test]
fn a_gzip_that_expands_without_end_is_refused() {
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    member.write_all("1,2,0\n".repeat(1 << 20).as_bytes()).unwrap();
    let desk = Desk::default();
    desk.write("bomb.csv.gz", member.finish().unwrap().repeat(2000));
    desk.refuses(&confined("inspect bomb.csv.gz"), &["bomb.csv.gz", "expand"]);
}

#[test]
fn thousands_of_levels_need_no_column_each() {
    let desk = Desk::default();
    let row = |row: usize| {
        let level = row % 5000;
        format!(
            "{},c{level},{}\n",
            row % 7,
            u8::from(level.is_multiple_of(10) != row.is_multiple_of(97))
        )
    };
    desk.write("levels.csv", format!("x,code,y\n{}", String::from_iter((0..40_000).map(row))));
    let flags = "levels.csv --max-memory 100M --min-rows 1";
    let found = desk.json(&format!(
        "steelyard compare {flags} --models logistic --methods none --folds 2 --repeats 1"
    ));
    assert!(found["results"][0]["metrics"]["auc"]["mean"].as_f64().unwrap() > 0.9);
    desk.run(&confined(&format!("fit {flags} --model logistic --out model.json")));
    assert!(desk.json(&confined("evaluate model.json levels.csv"))["auc"].as_f64().unwrap() > 0.95);
    desk.refuses(
        &format!("steelyard fit {flags} --model lda --out model.json"),
        &["logistic or boost"],
    );
}

#[test]
fn linear_models_of_wide_rows_need_no_square_of_the_columns() {
    let desk = Desk::default();
    let row = |row: usize| {
        let is_positive = row.is_multiple_of(3);
        let cell = |column: usize| {
            format!("{},", (row * row + 3 * row * column + column) % 17 + usize::from(is_positive))
        };
        format!("{}{}\n", String::from_iter((0..20_000).map(cell)), u8::from(is_positive))
    };
    desk.write("genes.csv", String::from_iter((0..24).map(row)));
    let models = "--models lda,lda:shrink=auto,logistic,logistic:l2=auto --methods none";
    let found = desk.json(&confined(&format!("compare genes.csv {models} --folds 2 --repeats 1")));
    assert!(
        found["results"].as_array().unwrap().iter().all(|arm| arm["status"] == "ok"),
        "{found}"
    );
}

#[test]
fn work_under_any_limit_on_address_space_ends_or_is_refused() {
    let desk = Desk::default();
    let row = |row: usize| {
        let cells = String::from_iter(
            (0..1200).map(|column| format!("{},", (row * row + row * column) % 101)),
        );
        format!("{cells}{}\n", u8::from(row.is_multiple_of(5)))
    };
    desk.write("wide.csv", String::from_iter((0..60).map(row)));
    desk.run("steelyard fit wide.csv --model knn --out knn.json");
    let commands = [
        "fit wide.csv --model lda --out model.json",
        "fit wide.csv --model fisher:ridge=auto --space dissimilarity --out model.json",
        "predict knn.json wide.csv",
        "resample wide.csv --method smote --out balanced.xlsx",
    ];
    for command in commands {
        let status = |kilobytes: usize| {
            let ended = desk
                .command(&format!("ulimit -v {kilobytes}; steelyard {command}"))
                .output()
                .unwrap();
            assert!(
                matches!(ended.status.code(), Some(0 | 2)),
                "{command} in {kilobytes} kB: {ended:?}"
            );
            ended.status.success()
        };
        assert_eq!([150_000, 200_000, 300_000, 2_000_000].map(status).last(), Some(&true));
    }
}

#[test]
fn results_of_too_many_splits_are_refused() {
    let study = "steelyard compare --example haberman --repeats 20000 --max-memory 200M";
    Desk::default().refuses(study, &["results of 100000 splits", "--repeats"]);
}
