//! Reasons, work lists, updates, subgroups, gaps and drift. Exports are run on real engines by the Python tests.

use rand::RngExt;
use steelyard::data::Seed;
use steelyard::experiment::{Problem, Splitting};
use steelyard::metrics::probability;
use steelyard::{Dataset, Fit, Labels, Matrix, Table};
use steelyard_tests::{Desk, assert_says, column, numbers};

/// Risk rises with `debt`, and in the north. `shift` is added to `debt`, and `bias` to the log-odds.
fn loans(rows: usize, seed: u64, shift: f64, bias: f64) -> String {
    let mut random = Seed::new(seed).stream();
    let row = |_| {
        let (debt, region) = (
            random.random_range(0.0..4.0) + shift,
            ["north", "south", "south", "west"][random.random_range(0..4)],
        );
        let is_bad =
            random.random_bool(probability(1.5 * debt + f64::from(region == "north") - 5.5 + bias));
        // A long tail, and a few gaps.
        let noise = if random.random_bool(0.05) {
            String::new()
        } else {
            format!("{:.2}", random.random::<f64>().powf(-1.2))
        };
        format!("{debt:.3},{region},{noise},{}\n", if is_bad { "bad" } else { "good" })
    };
    format!("debt,region,noise,class\n{}", String::from_iter((0..rows).map(row)))
}

fn desk() -> Desk {
    let desk = Desk::default();
    desk.write("old.csv", loans(900, 1, 0.0, 0.0)).write("new.csv", loans(700, 2, 0.0, 0.0));
    desk
}

#[test]
fn contributions_sum_to_the_score_and_name_what_matters() {
    let desk = desk();
    for model in [
        "logistic:gaps",
        "lda",
        "qda:ridge=0.1",
        "additive --method calibrate",
        "boost",
        "forest:trees=20",
        "distance-ridge:n=40",
        "knn:k=9",
        "blend",
    ] {
        desk.run(&format!("steelyard fit old.csv --model {model} --out m.json"));
        let all = desk.run("steelyard predict m.json new.csv --top 30 --reasons all");
        let [score, base, debt, region, noise] =
            ["score", "base", "contribution_debt", "contribution_region", "contribution_noise"]
                .map(|name| numbers(&all, name));
        for row in 0..30 {
            assert!(
                (base[row] + debt[row] + region[row] + noise[row] - score[row]).abs() < 1e-8,
                "{model}"
            );
        }
        assert!(debt.iter().sum::<f64>() > noise.iter().sum::<f64>().abs(), "{model}");
        let first = numbers(
            &desk.run("steelyard predict m.json new.csv --top 30 --reasons 1"),
            "contribution_1",
        );
        assert!((0..30).all(|row| first[row] == debt[row].max(region[row]).max(noise[row])));
    }
}

#[test]
fn a_linear_model_adds_its_slope_times_the_distance_from_the_mean() {
    let desk = desk();
    desk.run("steelyard fit old.csv --model logistic --out m.json");
    let slope = desk.json("steelyard explain m.json")["terms"][0]["coefficient"].as_f64().unwrap();
    let mean = numbers(&desk.read("old.csv"), "debt").iter().sum::<f64>() / 900.0;
    let found =
        numbers(&desk.run("steelyard predict m.json new.csv --reasons all"), "contribution_debt");
    assert!(
        found
            .iter()
            .zip(numbers(&desk.read("new.csv"), "debt"))
            .all(|(found, debt)| (found - slope * (debt - mean)).abs() < 1e-9)
    );
}

#[test]
fn the_top_rows_of_a_long_file_are_its_highest() {
    let desk = desk();
    desk.write("long.csv", loans(250_000, 3, 0.0, 0.0))
        .run("steelyard fit old.csv --model additive --out m.json");
    let scores = numbers(&desk.run("steelyard predict m.json long.csv"), "score");
    let mut wanted: Vec<usize> = (0..scores.len()).collect();
    wanted.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let top = desk.run("steelyard predict m.json long.csv --top 200 --keep class");
    assert_eq!(
        numbers(&top, "row"),
        Vec::from_iter(wanted[..200].iter().map(|&row| (row + 1) as f64))
    );
    let file = desk.read("long.csv");
    let classes = column(&file, "class");
    assert_eq!(
        column(&top, "true_class"),
        Vec::from_iter(wanted[..200].iter().map(|&row| classes[row]))
    );
}

#[test]
fn a_missed_budget_is_told_and_an_update_mends_it() {
    let desk = desk();
    desk.write("a.csv", loans(4000, 3, 0.6, -1.0)).write("b.csv", loans(4000, 4, 0.6, -1.0));
    let answer = desk.run(
        "steelyard compare old.csv --models logistic --repeats 2 --aim flag=0.1 --save m.json",
    );
    let order =
        ["Of 1,000 new rows", "How sure?", "Rebalance?", "steelyard predict m.json", "logistic"]
            .map(|words| answer.find(words).unwrap());
    assert!(order.is_sorted() && order[0] == 0, "{answer}");

    let before = desk.json("steelyard evaluate m.json a.csv");
    assert_eq!((&before["meets_aim"], &before["on_training_rows"]), (&false.into(), &false.into()));
    assert_says(
        &desk.run("steelyard evaluate m.json a.csv"),
        &["The aim is missed", "was expected"],
    );
    assert_eq!(desk.json("steelyard evaluate m.json old.csv")["on_training_rows"], true);
    desk.refuses("steelyard update m.json old.csv --out n.json", &["training rows"]);

    desk.run("steelyard update m.json a.csv --out n.json");
    let after = desk.json("steelyard evaluate n.json b.csv");
    let figure = |name: &str| after[name].as_f64().unwrap();
    assert!(
        (figure("flagged") - 0.1).abs() < 0.02
            && (figure("observed_over_expected") - 1.0).abs() < 0.1,
        "{after}"
    );
    let [old, new] = ["m", "n"]
        .map(|model| numbers(&desk.run(&format!("steelyard predict {model}.json b.csv")), "score"));
    assert_eq!(old, new);
    desk.run("steelyard update m.json a.csv --cost 4 --out n.json");
    assert!(
        (desk.json("steelyard evaluate n.json b.csv")["cut"]["probability"].as_f64().unwrap()
            - 0.2)
            .abs()
            < 1e-9
    );
}

#[test]
fn each_subgroup_has_the_figures_of_its_own_file() {
    let desk = desk();
    desk.run("steelyard fit old.csv --model boost --method threshold --out m.json");
    let file = desk.read("new.csv");
    desk.write(
        "west.csv",
        Vec::from_iter(file.lines().filter(|line| line.contains("west") || line.contains("debt")))
            .join("\n"),
    );
    desk.write("new.csv", file.replacen("west", "West", 3));
    let (by, alone) = (
        desk.json("steelyard evaluate m.json new.csv --by region"),
        desk.json("steelyard evaluate m.json west.csv"),
    );
    assert_eq!(by["by"][2]["value"], "west");
    for key in ["auc", "auc_low", "tpr_high", "flagged", "data"] {
        assert_eq!(by["by"][2][key], alone[key]);
    }
    assert_eq!(
        desk.json("steelyard evaluate m.json new.csv --by noise")["by"][4]["value"],
        "(missing)"
    );
    assert_says(&desk.run("steelyard evaluate m.json new.csv --by class"), &["(chosen)", "bad"]);
    assert_says(&alone["notices"].to_string(), &["'region' is stuck at 'west'"]);
}

#[test]
fn effects_follow_the_truth_and_a_reference_level_can_be_chosen() {
    let desk = desk();
    desk.run("steelyard fit old.csv --model logistic --drop noise --out m.json");
    let explained = desk.json("steelyard explain m.json new.csv --reference region=north");
    let risks: Vec<f64> = explained["effects"][0]["points"]
        .as_array()
        .unwrap()
        .iter()
        .map(|point| point["risk"].as_f64().unwrap())
        .collect();
    assert!(
        explained["effects"][0]["column"] == "debt"
            && risks.is_sorted()
            && risks[0] < 0.03
            && risks[risks.len() - 1] > 0.5
    );

    // The same model, with indicators of the other two levels as numbers.
    let coded = desk
        .read("old.csv")
        .replace("region", "s,w")
        .replace("north", "0,0")
        .replace("south", "1,0")
        .replace("west", "0,1");
    desk.write("coded.csv", coded)
        .run("steelyard fit coded.csv --model logistic --drop noise --out c.json");
    let coded = desk.json("steelyard explain c.json");
    let is_close = |a: &serde_json::Value, b: &serde_json::Value| {
        (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 1e-3
    };
    for (term, key) in [1, 2].into_iter().flat_map(|term| [(term, "coefficient"), (term, "se")]) {
        assert!(
            is_close(&explained["terms"][term][key], &coded["terms"][term][key]),
            "{explained} {coded}"
        );
    }
    assert!(
        is_close(&explained["intercept"], &coded["intercept"])
            && is_close(&explained["intercept_se"], &coded["intercept_se"])
    );
}

#[test]
fn a_gap_lies_between_every_split_s_training_rows_and_test_rows() {
    let table = Table::numeric(Matrix::from_fn(400, 1, |row, _| (row as f64).sin())).unwrap();
    let (labels, times) = (
        Labels::new((0..400).map(|row| row % 5 == 0).collect()),
        Vec::from_iter((0..400).map(f64::from)),
    );
    let problem = Problem::table(&table, &labels)
        .unwrap()
        .with_times(&times)
        .unwrap()
        .with_gap(30.0)
        .unwrap();
    let gaps = Splitting::default()
        .splits(&problem, 0)
        .unwrap()
        .map(|split| split.test[0] - split.training.last().unwrap());
    assert_eq!(Vec::from_iter(gaps), [31; 5]);
    assert_eq!(
        ["2w", "12h", "7"].map(|gap| gap.parse::<steelyard::Gap>().unwrap().0),
        [14.0, 0.5, 7.0]
    );
    desk().refuses("steelyard compare old.csv --time debt --gap 9", &["gap"]);
}

#[test]
fn drift_is_quiet_on_fresh_rows_and_notices_a_stuck_column() {
    let desk = Desk::default();
    let read = |csv: String| {
        Dataset::read(desk.write("t.csv", csv).path("t.csv"), &Default::default())
            .unwrap()
            .trusting(steelyard::Trust::All)
    };
    let mut alarms = Vec::new();
    for seed in 0..20 {
        let model = Fit::new("lda".parse().unwrap())
            .run(&read(loans([100, 1000][seed as usize % 2], seed, 0.0, 1.0)))
            .unwrap();
        for (file, rows) in (100..).zip([30, 30, 300, 300, 3000]) {
            alarms
                .extend(model.drift(&read(loans(rows, file + 10 * seed, 0.0, 1.0))).unwrap().pop());
        }
        let stuck = loans(60, 99, 0.0, 1.0)
            .lines()
            .skip(1)
            .map(|line| format!("2{}\n", &line[5..]))
            .collect::<String>();
        assert_says(
            &model.drift(&read(format!("debt,region,noise,class\n{stuck}"))).unwrap().join(" "),
            &["'debt' is stuck at 2"],
        );
    }
    assert!(alarms.len() <= 5, "of 100 files: {alarms:#?}");
}
