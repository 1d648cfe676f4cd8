//! The work that is timed beside a peer.

use steelyard::experiment::Splitting;

use super::contests::{Contest, Studied, Work};
use super::workshop::Size;

const TALL: Size = Size(100_000, 32, 0.02);
const PLANE: Size = Size(100_000, 2, 0.3);
const SPACE: Size = Size(100_000, 3, 0.3);
const TEXT: Size = Size(20_000, 50_000, 0.05);
/// Sparse rows of which 0.2% of the cells are listed.
const WORDS: &str = "0.002.svm";

const EXACT: Option<f64> = Some(0.0);
/// The peer's solver stops when its scores are right to about three decimals.
const CONVERGED: Option<f64> = Some(1e-2);

fn contest(name: impl Into<String>, tolerance: Option<f64>, work: Work) -> Contest {
    Contest { name: name.into(), work, tolerance, operations: None }
}

fn call(job: &'static str, size: Size) -> Work {
    Work::Call { job, size, kind: "npy" }
}

fn select(method: &'static str, size: Size, peer: &'static str) -> Work {
    Work::Selection { method, size, peer }
}

impl Contest {
    fn with_operations(self, operations: f64) -> Self {
        Self { operations: Some(operations), ..self }
    }
}

/// The rows of the manual's table.
pub(super) fn all() -> Vec<Contest> {
    [studies(), tall(), shapes(), reading()].into_iter().flatten().collect()
}

/// The rows of awkward shapes, at ten times their size.
pub(super) fn tenfold() -> Vec<Contest> {
    let larger = |one: Contest| Some(Contest { work: one.work.tenfold()?, ..one });
    shapes().into_iter().filter_map(larger).collect()
}

fn studies() -> Vec<Contest> {
    let study = |table, splitting, flags, peer| Work::Study { table, splitting, flags, peer };
    let folds = |repeats| Splitting::Folds { folds: 5, repeats };
    let letter = study(
        Studied::Example("letter"),
        Splitting::Holdout { holdout: 0.25, repeats: 200 },
        "--models lda --methods none,over,under --holdout 0.25 --repeats 200 --trust all",
        "lda",
    );
    let yeast = study(
        Studied::Example("yeast"),
        folds(10),
        "--trust all --scale none --space dissimilarity --models knn,fisher --methods none,under,under:hard,hart,hart:hard,wilson,wilson:hard,wilson+hart,wilson:hard+hart:hard",
        "selection",
    );
    // In each fold: the Gram matrix of 1187 training and 297 test rows, and one full Cholesky.
    let gram = 50.0 * 1187.0 * 1187.0 * (1187.0 + 2.0 * 297.0 + 1187.0 / 3.0);
    vec![
        contest("Default compare on Yeast", None, Work::WholeAnswer(Studied::Example("yeast"))),
        contest("Default compare on flights", None, Work::WholeAnswer(Studied::Flights)),
        contest("Letter, 200 hold-outs", Some(1e-9), letter),
        // Yeast has tied distances, which the two sides break differently.
        contest("Study 2 on Yeast", Some(1e-3), yeast).with_operations(gram),
    ]
}

fn tall() -> Vec<Contest> {
    let across_classes = |features: f64| 2.0 * features * 2000.0 * 98_000.0;
    let boost = Work::Fit {
        model: "boost:trees=200:leaves=16:rate=0.05",
        size: Size(250_000, 30, 0.02),
        peer: "boost",
    };
    vec![
        contest("boost, 250,000 x 30", None, boost),
        contest("reasons, 20,000 x 30", EXACT, call("reasons", Size(20_000, 30, 0.1))),
        contest("wilson, 100,000 x 32", EXACT, select("wilson", TALL, "wilson"))
            .with_operations(across_classes(32.0)),
        contest("wilson against faiss", EXACT, select("wilson", TALL, "faiss"))
            .with_operations(across_classes(32.0)),
        contest("wilson, 100,000 x 8", EXACT, select("wilson", Size(100_000, 8, 0.02), "wilson")),
        contest("tomek, 100,000 x 32", EXACT, select("tomek", TALL, "tomek"))
            .with_operations(across_classes(32.0)),
        contest("hart, 5,000 x 16", None, select("hart", Size(5000, 16, 0.05), "hart")),
        contest("forward, 20 of 5,000", EXACT, call("forward", Size(5000, 16, 0.1))),
        contest(
            "forward, against a sample of 1,000",
            EXACT,
            call("forward-sampled", Size(5000, 16, 0.1)),
        ),
        contest("smote, 100,000 x 32", None, call("smote", TALL)),
        contest("LDA, 1,000,000 x 50", Some(1e-9), call("lda", Size(1_000_000, 50, 0.02)))
            .with_operations(1e6 * 50.0 * 51.0),
        contest("AUC, 1,000,000 scores", Some(1e-12), call("auc", Size(1_000_000, 1, 0.02))),
        contest("Manhattan, 10,000 x 64", Some(1e-10), call("manhattan", Size(10_000, 64, 0.02)))
            .with_operations(1e8 * 64.0),
    ]
}

/// Wide, sparse, many-level, low-dimensional and repetitive data.
fn shapes() -> Vec<Contest> {
    let levels = Work::Call { job: "levels", size: Size(10_000, 6, 0.1), kind: "levels.npy" };
    let on_text = |job| Work::Call { job, size: TEXT, kind: WORDS };
    let mut contests = vec![
        contest("logistic, 10,000 rows, 2,000 levels", CONVERGED, levels),
        contest("logistic, 500 x 3,000", CONVERGED, call("logistic", Size(500, 3000, 0.1))),
        contest("logistic, 5,000 x 1,000", CONVERGED, call("logistic", Size(5000, 1000, 0.1))),
        contest("logistic, sparse text, with reading", CONVERGED, on_text("read-logistic")),
        contest(
            "text step, 20,000 x 60 words",
            EXACT,
            Work::Call { job: "text", size: Size(20_000, 60, 0.1), kind: "sentences.csv" },
        ),
        contest("wilson, sparse text", EXACT, on_text("wilson")),
        contest("smote, sparse text", None, on_text("smote")),
        contest("LDA, 100 x 2,000", Some(1e-6), call("wide-lda", Size(100, 2000, 0.1))),
        contest("LDA, 500 x 3,000", Some(1e-6), call("wide-lda", Size(500, 3000, 0.1))),
        contest("knn, one query, 100,000 x 2", EXACT, call("one-query", PLANE)),
        contest("knn, one query, 100,000 x 32", EXACT, call("one-query", TALL)),
    ];
    for job in ["wilson", "tomek", "nearmiss", "knn"] {
        contests.push(contest(format!("{job}, 100,000 x 2"), EXACT, call(job, PLANE)));
    }
    for job in ["smote", "adasyn", "borderline-smote"] {
        contests.push(contest(format!("{job}, 100,000 x 3"), None, call(job, SPACE)));
    }
    for (job, kind) in
        ["knn", "wilson"].into_iter().flat_map(|job| [(job, "binary.npy"), (job, "repeated.npy")])
    {
        let name = format!(
            "{job}, 50,000 x 12, {} rows against normal ones",
            kind.trim_end_matches(".npy")
        );
        contests.push(contest(
            name,
            None,
            Work::AgainstNormal { job, size: Size(50_000, 12, 0.1), kind },
        ));
    }
    contests
}

fn reading() -> Vec<Contest> {
    let read = |kind, peer| Work::Reading { kind, peer };
    vec![
        contest("Reading npy, 1,000,000 x 50", EXACT, read("npy", "numpy")),
        contest("Reading Parquet, 1,000,000 x 50", EXACT, read("parquet", "pandas")),
        contest("Reading Parquet, against no copy", EXACT, read("parquet", "arrow")),
    ]
}

/// The main jobs over rows, columns, density and the share of positives, against the peer's
/// quickest solver.
pub(super) fn sweep() -> Vec<Contest> {
    const JOBS: [(&str, Option<f64>); 6] = [
        ("any-logistic", CONVERGED),
        ("any-lda", Some(1e-5)),
        ("any-knn", EXACT),
        ("wilson", EXACT),
        ("smote", None),
        ("boost", None),
    ];
    let dense = [300, 3000, 30_000]
        .into_iter()
        .flat_map(|rows| [3, 30, 300, 3000].map(|columns| (rows, columns, "npy")));
    let dense = dense.filter(|&(rows, columns, _)| rows * columns < 10_000_000);
    let sparse = [WORDS, "0.02.svm", "0.2.svm"].map(|kind| (3000, 5000, kind));
    let mut contests = Vec::new();
    for (rows, columns, kind) in dense.chain(sparse) {
        for (share, (job, tolerance)) in
            [0.05, 0.3].into_iter().flat_map(|share| JOBS.map(|job| (share, job)))
        {
            let density = kind.strip_suffix(".svm").map(|density| format!(" at {density}"));
            // scikit-learn's LDA takes no sparse rows.
            if density.is_none() || job != "any-lda" {
                let name = job.trim_start_matches("any-");
                let name = format!(
                    "{name}, {rows} x {columns}{}, {share} positive",
                    density.unwrap_or_default()
                );
                contests.push(contest(
                    name,
                    tolerance,
                    Work::Call { job, size: Size(rows, columns, share), kind },
                ));
            }
        }
    }
    contests
}
