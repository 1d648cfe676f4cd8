//! `fit`, `predict` and the model file.

use std::io::Write;

use approx::assert_relative_eq;
use serde::Serialize;
use serde_json::Value;
use steelyard::experiment::{Fitted, Problem, Prune, Settings, Space};
use steelyard_tests::{Desk, assert_says, column, numbers, root};

use crate::compare::{METHODS, MODELS};
use crate::leaks::{example, pipelines};

#[test]
fn every_pipeline_reloads_bit_for_bit() {
    let dataset = example("breast");
    let problem = Problem::dataset(&dataset).unwrap();
    let mut pruned = Settings::default();
    (pruned.space, pruned.prune) = (Some(Space::Dissimilarity), Prune::Both);
    let mut all = pipelines(&MODELS, &METHODS, &Settings::default());
    all.extend(pipelines("fisher:ridge=auto,knn", "none,weight,wilson,hart,smote", &pruned));
    pruned.prune = Prune::Columns;
    all.extend(pipelines("fisher:ridge=auto,knn", "forward:n=auto+calibrate", &pruned));
    for pipeline in all {
        let fitted = pipeline.fit(&problem).unwrap_or_else(|error| panic!("{pipeline:?}: {error}"));
        let loaded = Fitted::from_json(fitted.to_json().as_bytes()).unwrap();
        let [before, after] = [fitted, loaded].map(|model| model.predict(dataset.table()).unwrap());
        assert_eq!(before, after, "{pipeline:?}");
    }
}

#[test]
fn models_saved_by_every_release_give_their_scores() {
    let (desk, folder) = (Desk::default(), root().join("tests/fixtures/models"));
    let paths = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let models: Vec<_> = paths.filter(|path| path.extension().unwrap() == "json").collect();
    assert!(models.len() >= 10);
    for path in models {
        let (flag, new) = match path.file_name().unwrap().to_str().unwrap() {
            name if name.contains("matrix") => ("--matrix", "new-matrix.csv"),
            name if name.starts_with("similarity") => ("--matrix", "new-similarities.csv"),
            name if name.starts_with("dated") => ("", "new-dated.csv"),
            _ => ("", "new.csv"),
        };
        desk.write("model.json", std::fs::read(&path).unwrap());
        desk.write("new.csv", std::fs::read(folder.join(new)).unwrap());
        let found = desk.run(&format!("steelyard predict model.json {flag} new.csv"));
        let then = std::fs::read_to_string(path.with_extension("csv")).unwrap();
        assert_eq!(column(&found, "class"), column(&then, "class"), "{path:?}");
        let names = then.lines().next().unwrap().split(',');
        let is_figure = |name: &&str| name.starts_with("score") || name.starts_with("probability");
        for name in names.filter(is_figure).filter(|name| !column(&then, name)[0].is_empty()) {
            let (found, then) = (numbers(&found, name), numbers(&then, name));
            assert_relative_eq!(found[..], then[..], epsilon = 1e-12, max_relative = 1e-12);
        }
    }
}

#[test]
fn a_damaged_or_newer_file_is_refused() {
    let desk = Desk::default();
    desk.run("steelyard fit --example haberman --model lda --out model.json");
    let good = desk.read("model.json");
    let files = [
        (good[..good.len() / 2].to_owned(), "not a usable"),
        (
            good.replace("\"cut\":0.0", "\"cut\":0.5").replace("\"cut\":-0.0", "\"cut\":0.5"),
            "checksum",
        ),
        (good.replace("\"format\":2", "\"format\":3"), "newer"),
        ("[1, 2]".to_owned(), "not a usable"),
    ];
    for (file, word) in files {
        desk.write("bad.json", file);
        desk.refuses("steelyard predict bad.json --example haberman", &["bad.json", word]);
    }
}

#[test]
fn predict_matches_columns_by_name_and_copes_with_new_categories() {
    let desk = Desk::default();
    let row = |row: usize| {
        let colour = ["red", "blue", "green"][row % 3];
        format!("r{row},{},{colour},{}\n", row * 7 % 23, u8::from(row * 7 % 23 + row % 3 * 4 > 22))
    };
    desk.write("rows.csv", format!("name,x,colour,y\n{}", String::from_iter((0..60).map(row))));
    desk.run("steelyard fit rows.csv --id name --model lda --out model.json");
    let all = desk.run("steelyard predict model.json rows.csv");
    assert!(all.starts_with("name,score,probability,class\nr0,"));

    desk.write("new.csv", "other;colour;name;x\n1;green;r2;14\n2;pink;odd;3\n3;;gap;\n");
    let (new, notices) = desk.expect(0, "steelyard predict model.json - < new.csv");
    assert_eq!(new.lines().nth(1), all.lines().nth(3));
    assert!(numbers(&new, "score").iter().all(|score| score.is_finite()));
    assert_says(&notices, &["'colour'", "never saw"]);
    desk.write("short.csv", "x\n1\n")
        .refuses("steelyard predict model.json short.csv", &["'colour'"]);
}

/// A file as a later release might write it: `edit` changes the pipeline, and the checksum is of
/// the keys and values as they then stand.
fn rewritten(edit: impl FnOnce(&mut serde_json::Map<String, Value>)) -> String {
    struct Bits;
    impl serde_json::ser::Formatter for Bits {
        fn write_f64<W: Write + ?Sized>(
            &mut self,
            writer: &mut W,
            value: f64,
        ) -> std::io::Result<()> {
            writer.write_all(&(value + 0.0).to_le_bytes())
        }
    }
    let saved = std::fs::read(root().join("tests/fixtures/models/lda.json")).unwrap();
    let mut file: Value = serde_json::from_slice(&saved).unwrap();
    edit(file["pipeline"].as_object_mut().unwrap());
    let mut sum = flate2::CrcWriter::new(std::io::sink());
    file["pipeline"]
        .serialize(&mut serde_json::Serializer::with_formatter(&mut sum, Bits))
        .unwrap();
    file["checksum"] = sum.crc().sum().into();
    file.to_string()
}

#[test]
fn the_checksum_is_of_the_file_as_written_and_a_later_rule_says_upgrade() {
    let original = Fitted::from_json(rewritten(|_| {}).as_bytes()).unwrap();
    let reordered = rewritten(|pipeline| {
        pipeline.insert("a_later_field".into(), 1.into());
        pipeline.sort_keys();
    });
    assert_eq!(Fitted::from_json(reordered.as_bytes()).unwrap(), original);

    let later = rewritten(|pipeline| pipeline["rule"] = serde_json::json!({ "network": {} }));
    let refusal = Fitted::from_json(later.as_bytes()).unwrap_err().to_string();
    assert_says(&refusal, &["network", "upgrade"]);
}
