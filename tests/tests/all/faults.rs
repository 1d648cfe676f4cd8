//! Files as their tools write them, and data that would fool the verdict, through the command.

use serde_json::{Value, json};
use steelyard::datasets::Example;
use steelyard_tests::{Desk, arm, assert_says, column, numbers, root};

const FOUR_LABELS: &str = "class\nsick\nwell\nwell\nwell\n";
const FOUR_DISTANCES: [[f64; 4]; 4] =
    [[0.0, 0.25, 0.5, 0.75], [0.25, 0.0, 0.3, 0.6], [0.5, 0.3, 0.0, 0.4], [0.75, 0.6, 0.4, 0.0]];

/// Numbers from 0 to 1 without a pattern.
fn noise(row: usize, column: usize) -> f64 {
    (((row * 7 + column + 1) as f64).sin() * 43_758.545_3).rem_euclid(1.0)
}

fn table(header: &str, rows: usize, row: impl Fn(usize) -> String) -> String {
    (0..rows).fold(format!("{header}\n"), |text, place| text + &row(place) + "\n")
}

/// Three features of noise, and a class that every fifth row has.
fn noise_row(row: usize) -> String {
    format!(
        "{},{},{},{}",
        noise(row, 0),
        noise(row, 1),
        noise(row, 2),
        u8::from(row.is_multiple_of(5))
    )
}

/// A matrix as it is written again, without its names, and what was said about it.
#[track_caller]
fn reread(matrix: &str, labels: &str, flags: &str) -> (Vec<Vec<f64>>, String) {
    let desk = Desk::default();
    desk.write("matrix", matrix).write("labels", labels);
    let command =
        format!("steelyard resample --matrix matrix --labels labels --method none {flags}");
    let (out, said) = desk.expect(0, &command);
    let entries = |line: &str| line.split(',').skip(1).map(|cell| cell.parse().unwrap()).collect();
    (out.lines().skip(1).map(entries).collect(), said)
}

/// The four distances with these names on both edges.
fn named_square(names: [&str; 4]) -> String {
    table(&format!("\t{}", names.join("\t")), 4, |row| {
        format!("{}\t{}", names[row], FOUR_DISTANCES[row].map(|entry| entry.to_string()).join("\t"))
    })
}

#[test]
fn objects_are_joined_by_id_and_those_without_a_label_are_named() {
    for names in [["1", "2", "3", "4"], ["20.51", "20.510", "7.5", "81.25"]] {
        let [a, b, c, d] = names;
        let labels = format!("sample-id\tstatus\n9\twell\n{c}\twell\n{b}\twell\n{a}\tsick\n");
        let (entries, said) = reread(&named_square(names), &labels, "--id sample-id");
        assert_eq!(entries, [[0.0, 0.25, 0.5], [0.25, 0.0, 0.3], [0.5, 0.3, 0.0]]);
        assert_says(&said, &[&format!("no label, for 1 object: '{d}'")]);
    }
}

#[test]
fn matrices_are_read_as_their_tools_write_them() {
    let phylip =
        "    4\nEcoli 12  \nBsub 168   0.25\nSaur 8325  0.5 0.3\nPaer 1     0.75 0.6 0.4\n";
    let mash = "\t4\na.fa\nb.fa\t0.25\nc.fa\t0.5\t0.3\nd.fa\t0.75\t0.6\t0.4\n";
    let decimal_ids =
        ",9.01,9.02,9.03,9.04\n9.01,,,,\n9.02,0.25,,,\n9.03,0.5,0.3,,\n9.04,0.75,0.6,0.4,\n";
    let upper = ",a,b,c,d\na,NA,0.25,0.5,0.75\nb,NA,NA,0.3,0.6\nc,NA,NA,NA,0.4\nd,NA,NA,NA,NA\n";
    let rounded = named_square(["a", "b", "c", "d"]).replace("a\t0\t", "a\t-2.2e-16\t");
    for matrix in [phylip, mash, decimal_ids, upper, &rounded] {
        assert_eq!(reread(matrix, FOUR_LABELS, "").0, FOUR_DISTANCES, "for {matrix:?}");
    }
    let (entries, said) = reread(&upper.replace("NA", "0"), FOUR_LABELS, "");
    assert_eq!(entries, FOUR_DISTANCES);
    assert_says(&said, &["mirrored"]);
}

#[test]
fn qiime_metadata_has_comments_types_and_short_rows() {
    let labels = "#SampleID\tstatus\n#A mapping file\na\tsick\nb\twell\nc\twell\nd\twell\n";
    assert_eq!(reread(&named_square(["a", "b", "c", "d"]), labels, "").0, FOUR_DISTANCES);

    let header = "sample-id\tstatus\trun\tph\n#q2:types\tcategorical\tcategorical\tnumeric";
    let rows = "A\tsick\t1\t5.5\n#B\twell\t1\t6\nC\twell\t2\nD\twell\t2\t7.5\n";
    let desk = Desk::default();
    desk.write("table.tsv", format!("{header}\n{rows}"));
    let text = desk.run("steelyard inspect table.tsv --label status");
    assert_says(&text, &["3 rows, 2 features", "run categorical (2) 0", "ph numeric 1"]);
}

#[test]
fn a_region_called_na_is_told_of_and_can_be_kept() {
    let region = |row: usize| match row % 5 {
        0 => "NA,1".to_owned(),
        other => format!("{},0", ["EU", "AS"][other % 2]),
    };
    let desk = Desk::default();
    desk.write("t.csv", table("region,class", 100, region));
    let compare =
        "steelyard compare t.csv --models logistic --methods none --repeats 1 --trust region";
    for command in [compare, "steelyard fit t.csv --model logistic --trust region --out m.json"] {
        let said = desk.expect(0, command).1;
        assert_says(
            &said,
            &["'NA' in column 'region'", "--na", "'region' (20 rows) are filled in"],
        );
    }
    assert_eq!(auc(&desk.json(&format!("{compare} --na ''")), "logistic"), 1.0);
}

fn auc(comparison: &Value, model: &str) -> f64 {
    arm(comparison, model, "none")["metrics"]["auc"]["mean"].as_f64().unwrap()
}

/// The command that inspects one of the fixtures that `make_typed.py` writes.
fn inspect_typed(arguments: &str) -> String {
    let folder = root().join("crates/formats/tests/fixtures/typed");
    format!("cd '{}' && steelyard inspect {arguments}", folder.display())
}

#[test]
fn the_types_and_metadata_of_parquet_and_xlsx_count() {
    let cases = [
        ("string-na.parquet", "region categorical (3) 0"),
        ("named-index.parquet", "6 rows, 1 feature;"),
        ("infinite-date.parquet --drop valid_to", "6 rows, 1 feature;"),
        ("infinite-date.parquet", "valid_to date 3"),
        ("interval.parquet", "stay numeric 0"),
        ("merged.xlsx", "site categorical (2) 0"),
        ("totals.xlsx", "6 rows, 1 feature;"),
    ];
    let desk = Desk::default();
    for (arguments, expected) in cases {
        let (out, said) = desk.expect(0, &inspect_typed(arguments));
        assert_says(&out, &[expected]);
        assert!(!said.contains("panic"), "{said}");
    }
    assert_eq!(
        desk.json(&inspect_typed("decimal-label.parquet"))["classes"],
        json!({"0": 4, "1": 2})
    );
    desk.refuses(&inspect_typed("vector.parquet"), &["'features'", "lists"]);
    desk.refuses(&inspect_typed("formula-zero.xlsx"), &["line 2", "never calculated"]);
}

#[test]
fn arff_is_read_as_weka_reads_it() {
    let cases = [
        ("b {u,'?'}", "u,n\n'?',n\n?,p", "b categorical (2) 1"),
        ("b {u,v} {0.5}", "u,n\nv,n\nu,p", "b categorical (2) 0"),
        ("b numeric", "1,n\n2,n%sure\n3,p", "1 positives (class 'p'"),
        ("y numeric", "0,n\n1,n\n0,p", "the label is column 'y'; --label"),
    ];
    let desk = Desk::default();
    for (attribute, rows, expected) in cases {
        let header = format!("@relation r\n@attribute {attribute}\n@attribute kind {{n,p}}");
        desk.write("t.arff", format!("{header}\n@data\n{rows}\n"));
        assert_says(&desk.run("steelyard inspect t.arff 2>&1"), &[expected]);
    }
}

#[test]
fn a_second_header_is_skipped_with_the_flag_that_its_message_names() {
    let desk = Desk::default();
    desk.write("t.csv", table(",X1,X2,Y\nref,limit,age,late", 40, noise_row));
    desk.refuses("steelyard inspect t.csv", &["line 2", "--skip 1"]);
    assert_says(&desk.run("steelyard inspect t.csv --skip 1"), &["40 rows", "limit numeric"]);
}

#[test]
fn synthetic_rows_are_valid_rows() {
    let visits = |row: usize| (noise(row, 0) * 9.0).floor();
    let class = |row: usize| u8::from(row.is_multiple_of(4));
    let desk = Desk::default();
    desk.write(
        "t.csv",
        table("visits,w,c0,c1,c2,class", 40, |row| {
            let indicators = ["1,0,0", "0,1,0", "0,0,1"][row % 3];
            format!("{},{},{indicators},{}", visits(row), noise(row, 1), class(row))
        }),
    );
    let csv = desk.run("steelyard resample t.csv --method smote");
    assert_eq!(csv.lines().count(), 61);
    assert!(numbers(&csv, "visits").iter().all(|count| count.fract() == 0.0));
    assert!(numbers(&csv, "w").iter().all(|measurement| measurement.fract() != 0.0));
    let indicators = ["c0", "c1", "c2"].map(|name| column(&csv, name));
    for row in 0..60 {
        let mut cells = indicators.each_ref().map(|column| column[row]);
        cells.sort_unstable();
        assert_eq!(cells, ["0", "0", "1"]);
    }

    let header = "@relation r\n@attribute n integer\n@attribute class {0,1}\n@data";
    desk.write("t.arff", table(header, 40, |row| format!("{},{}", visits(row), class(row))));
    let arff = desk.run("steelyard resample t.arff --method smote");
    assert!(arff.starts_with(header) && !arff.contains('.'), "{arff}");

    let ranked = |row: usize| format!("{} qid:{} 1:{}", class(row), row / 8, noise(row, 1));
    desk.write("t.svm", table("", 40, ranked));
    assert_eq!(desk.run("steelyard resample t.svm --method smote").matches(" qid:").count(), 60);
}

#[test]
fn copies_are_kept_together_unless_they_are_trusted() {
    let desk = Desk::default();
    desk.write("t.csv", table("a,b,c,class", 400, |row| noise_row(row % 200)));
    let compare = "steelyard compare t.csv --models knn:k=1 --methods none --repeats 2";
    assert_says(&desk.expect(0, compare).1, &["kept 200 repeated rows"]);
    let estimate = |flags| {
        let comparison = desk.json(&format!("{compare} {flags}"));
        auc(&comparison, comparison["results"][0]["model"].as_str().unwrap())
    };
    assert!(estimate("--trust all") > 0.8);
    // The features are noise.
    assert!((estimate("") - 0.5).abs() < 0.15);
}

#[test]
fn what_resample_over_samples_is_known_again() {
    let desk = Desk::default();
    let (copies, between) = ("repeated rows on the same side", "already over-sampled");
    for (method, finding) in [("over", copies), ("smote", between), ("adasyn", between)] {
        desk.run(&format!("steelyard resample --example ecoli --method {method} --out t.csv"));
        let said = desk.expect(0, "steelyard inspect t.csv --positive imU").1;
        assert_says(&said, &[finding]);
    }
}

#[test]
fn a_sentinel_and_a_rising_id_are_mended() {
    let row = |row: usize| match row {
        60 => "500,999999999,0.5,0.5,0".to_owned(),
        _ => format!("{},{}", 2 * row + row % 2, noise_row(row)),
    };
    let desk = Desk::default();
    desk.write("t.csv", table("pid,a,b,c,class", 100, row));
    let said = desk.expect(0, "steelyard compare t.csv --models lda --methods none --repeats 1").1;
    assert_says(&said, &["read as missing", "999999999 in 'a'"]);
    assert_says(&said, &["left out column 'pid'"]);
}

#[test]
fn the_bundled_examples_give_no_warning() {
    let desk = Desk::default();
    for example in Example::all() {
        let command =
            format!("steelyard resample --example {} --method none --indices", example.name);
        let said = desk.expect(0, &command).1;
        assert!(!said.contains("note:"), "{}: {said}", example.name);
    }
}

#[test]
fn any_column_can_be_dropped() {
    let desk = Desk::default();
    desk.write("t.csv", table("\"weight, kg\",weight,-z,class", 20, noise_row));
    let cases = [
        ("--drop 'weight, kg'", "2 features", "weight numeric"),
        ("--drop 'weight, kg,weight'", "1 feature", "-z numeric"),
        ("--drop weight --drop=-z", "1 feature", "weight, kg numeric"),
    ];
    for (flags, count, left) in cases {
        assert_says(&desk.run(&format!("steelyard inspect t.csv {flags}")), &[count, left]);
    }
}

#[test]
fn the_printed_fit_command_runs_for_any_file_name_or_label() {
    let row = |row: usize| match row % 4 {
        0 => format!("1,2,{},-it's rare", 1.0 + noise(row, 0)),
        _ => format!("1,2,{},usual", 1.5 * noise(row, 0)),
    };
    let flags = "--label='-$ out' --positive=\"-it's rare\" --drop 'a, b' --drop c --na '' --na -9 --group-copies";
    let names = ["-t.csv", "'my --t $HOME.csv'", "model.json", r#""$(printf 'a\t\n\351.csv')""#];
    for name in names {
        let desk = Desk::default();
        desk.write("source", table("\"a, b\",c,x,-$ out", 60, row));
        desk.run(&format!("mv -- source {name}"));
        let text =
            desk.run(&format!("steelyard compare --models lda --repeats 1 {flags} -- {name}"));
        let command = &text[text.find("steelyard fit").unwrap()..];
        desk.run(command.replace("\\\n", "").lines().next().unwrap());
        assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2, "{command}");
    }
}
