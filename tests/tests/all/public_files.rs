//! Public files in other tools' formats. Their licences keep them out of the repository.

use serde_json::json;
use steelyard_tests::{Desk, arm};

use crate::evaluation::assert_near;

/// File and flags, then the rows, features and positives.
const TABLES: [(&str, [u32; 3]); 14] = [
    ("abalone9-18.dat", [731, 8, 42]),
    ("hepatitis.dat", [155, 19, 32]),
    ("hepatitis.dat --missing drop", [80, 19, 13]),
    ("cleveland-0_vs_4.dat", [177, 13, 13]),
    ("cleveland-0_vs_4.dat --missing drop", [173, 13, 13]),
    ("glass.arff --positive 'vehic wind float'", [214, 9, 17]),
    ("breast-cancer.arff", [286, 9, 85]),
    ("breast-cancer.arff --missing drop", [277, 9, 81]),
    ("australian-sparse.arff", [85, 14, 38]),
    ("heart_scale", [270, 13, 120]),
    ("breast-cancer-wisconsin.data", [699, 9, 241]),
    ("breast-cancer-wisconsin.data --drop 1 --missing drop", [683, 9, 239]),
    ("ecoli.data --positive imU", [336, 7, 35]),
    ("winequality-red.csv --positive 8", [1599, 11, 18]),
];

/// Files and flags, then the objects and positives.
const MATRICES: [(&str, [u32; 2]); 4] = [
    ("protein_dm.txt --labels protein_labels.txt --positive G", [213, 30]),
    (
        "moving_pictures_dm.tsv --labels moving_pictures_mf.tsv --label BodySite --positive gut",
        [33, 8],
    ),
    (
        "moving_pictures_dm.tsv --labels moving_pictures_mf.tsv --label ReportedAntibioticUsage",
        [33, 6],
    ),
    ("morse_dm.csv --labels morse_labels.csv", [36, 10]),
];

#[test]
#[ignore = "needs STEELYARD_TEST_DATA, a folder with these files under formats/"]
fn public_files_give_their_counts_and_a_verdict() {
    let desk = Desk::default();
    let compare = |input: &str| {
        desk.json(&format!(
            "cd \"${{STEELYARD_TEST_DATA:?}}/formats\" && steelyard compare {input}"
        ))
    };
    for (input, counts) in TABLES {
        let found = compare(&format!("{input} --repeats 1"));
        let data = &found["data"];
        assert_eq!(
            json!([data["rows"], data["features"], data["positives"]]),
            json!(counts),
            "{input}"
        );
        assert_eq!(arm(&found, "lda", "smote")["status"], "ok", "{input}");
    }
    for (input, counts) in MATRICES {
        let found = compare(&format!("--matrix {input}"));
        assert_eq!(json!([found["data"]["rows"], found["data"]["positives"]]), json!(counts));
        assert_eq!(arm(&found, "fisher:ridge=auto", "tuned")["status"], "ok", "{input}");
    }
}

/// The figures are those of SciPy and scikit-learn, and of R's `glm`.
#[test]
#[ignore = "reads public files from STEELYARD_TEST_DATA"]
fn validation_cohorts_give_their_known_values() {
    let (desk, folder) = (Desk::default(), "\"$STEELYARD_TEST_DATA\"/validation");
    let ovarian = desk.json(&format!(
        "steelyard metrics {folder}/ovarian-risks.txt --score pmalwo --label Outcome1 --positive 1"
    ));
    let known = [
        ("/auc", 0.9114),
        ("/observed_over_expected", 1.2281),
        ("/calibration_intercept", 0.8096),
        ("/calibration_slope", 0.9338),
        ("/brier", 0.1326),
        ("/net_benefit/3/value", 0.4427),
    ];
    assert_near(&ovarian, &known, 1e-4);

    desk.run(&format!(
        "steelyard fit {folder}/rotterdam.csv --drop pid --model logistic --out model.json"
    ));
    let known = [
        ("/terms/5/coefficient", 0.105_088),
        ("/terms/5/se", 0.012_170),
        ("/terms/3/coefficient", 1.088_35),
        ("/terms/3/se", 0.215_198),
    ];
    assert_near(&desk.json("steelyard explain model.json"), &known, 1e-4);
    let known =
        [("/auc", 0.7354), ("/calibration_intercept", -0.0931), ("/calibration_slope", 0.6767)];
    assert_near(
        &desk.json(&format!("steelyard evaluate model.json {folder}/gbsg.csv")),
        &known,
        1e-4,
    );
}
