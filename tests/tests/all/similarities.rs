//! A matrix of similarities gives the results of the dissimilarities that it stands for.

use approx::assert_abs_diff_eq;
use steelyard_tests::{Desk, assert_says, numbers};

const OLD: std::ops::Range<usize> = 0..12;
const NEW: std::ops::Range<usize> = 12..16;

type Entry = fn(usize, usize) -> f64;

fn point(object: usize) -> [f64; 2] {
    [(object as f64).sin() + f64::from(object.is_multiple_of(3)), (3.0 * object as f64).cos()]
}

fn distance(a: usize, b: usize) -> f64 {
    (point(a)[0] - point(b)[0]).hypot(point(a)[1] - point(b)[1])
}

fn product(a: usize, b: usize) -> f64 {
    point(a)[0] * point(b)[0] + point(a)[1] * point(b)[1]
}

fn identity(a: usize, b: usize) -> f64 {
    100.0 - 25.0 * distance(a, b)
}

/// Named rows against the old objects. `width` is how many of those a row has.
fn matrix(rows: std::ops::Range<usize>, entry: Entry, width: fn(usize) -> usize) -> String {
    let line = |row| {
        format!(
            "o{row}{}\n",
            String::from_iter((0..width(row)).map(|column| format!(",{}", entry(row, column))))
        )
    };
    format!(
        "{}\n{}",
        String::from_iter(OLD.map(|column| format!(",o{column}"))),
        String::from_iter(rows.map(line))
    )
}

fn with_labels() -> Desk {
    let desk = Desk::default();
    let label =
        |object: usize| format!("o{object},{}\n", if object.is_multiple_of(3) { "p" } else { "n" });
    desk.write("labels.csv", format!("id,class\n{}", String::from_iter(OLD.map(label))));
    desk
}

const FIT: &str = "steelyard fit --matrix old.csv --labels labels.csv --model fisher --method forward:n=3 --prune columns --out m.json";

fn scores(desk: &Desk, old: &str, flag: &str, new: &str) -> Vec<f64> {
    desk.write("old.csv", old).write("new.csv", new).run(&format!("{FIT} {flag}"));
    numbers(&desk.run("steelyard predict m.json --matrix new.csv"), "score")
}

#[test]
fn identities_in_any_form_and_a_kernel_give_the_scores_of_their_distances() {
    let desk = with_labels();
    let full = |rows, entry| matrix(rows, entry, |_| OLD.end);
    let expected = scores(&desk, &full(OLD, distance), "", &full(NEW, distance));

    let pair = |a: usize| (0..=a).map(move |b| format!("o{a}\to{b}\t{}\n", identity(a, b)));
    let hit = |line: String| format!("{}{}\n", line.trim_end(), "\t1".repeat(9));
    let blast: String = OLD.flat_map(pair).chain(["o1\to0\t3".into()]).map(hit).collect();
    for old in [
        blast,
        full(OLD, identity),
        matrix(OLD, identity, |row| row + 1),
        OLD.flat_map(pair).collect(),
    ] {
        let found = scores(&desk, &old, "--similarity one-minus", &full(NEW, identity));
        assert_abs_diff_eq!(found[..], expected[..], epsilon = 1e-9);
    }

    let own = ["self".to_owned()]
        .into_iter()
        .chain(NEW.map(|object| product(object, object).to_string()));
    let with_own: String =
        full(NEW, product).lines().zip(own).map(|(line, own)| format!("{line},{own}\n")).collect();
    let found = scores(&desk, &full(OLD, product), "--similarity kernel", &with_own);
    assert_abs_diff_eq!(found[..], expected[..], epsilon = 1e-9);
    let header: String = (0..NEW.end).map(|column| format!(",o{column}")).collect();
    let rows = matrix(NEW, product, |_| NEW.end);
    desk.write("square.csv", format!("{header}\n{}", rows.split_once('\n').unwrap().1));
    assert_eq!(numbers(&desk.run("steelyard predict m.json --matrix square.csv"), "score"), found);
    desk.write("new.csv", full(NEW, product))
        .refuses("steelyard predict m.json --matrix new.csv", &["new.csv", "'self'"]);
}

#[test]
fn new_objects_in_a_list_of_pairs_get_the_scores_of_their_matrix() {
    let desk = with_labels();
    let full = |rows, entry| matrix(rows, entry, |_| OLD.end);
    let pairs = || NEW.flat_map(|new| OLD.chain([new]).map(move |old| (new, old)));
    let predict = "steelyard predict m.json --matrix pairs.txt";
    let of_list = |lines: String| numbers(&desk.write("pairs.txt", lines).run(predict), "score");

    let expected = scores(&desk, &full(OLD, distance), "", &full(NEW, distance));
    let mash = |(new, old)| format!("o{old}\to{new}\t{}\t0\t5/1000\n", distance(new, old));
    assert_eq!(of_list(pairs().map(mash).collect()), expected);
    desk.write("new-labels.csv", "id,class\no15,p\no14,n\no13,n\no12,p\n");
    let evaluate = |file| {
        desk.run(&format!("steelyard evaluate m.json --matrix {file} --labels new-labels.csv"))
    };
    assert_eq!(evaluate("pairs.txt"), evaluate("new.csv"));
    let but_one = pairs().filter(|&(new, old)| new != 13 || old == 13);
    desk.write("pairs.txt", String::from_iter(but_one.map(mash)))
        .refuses(predict, &["'o13'", "no cutoff"]);

    desk.write("old.csv", full(OLD, product)).run(&format!("{FIT} --similarity kernel"));
    let found = of_list(
        pairs().map(|(new, old)| format!("o{new},o{old},{}\n", product(new, old))).collect(),
    );
    assert_abs_diff_eq!(found[..], expected[..], epsilon = 1e-9);

    // A search lists only its hits, the best first.
    let with_cutoff: Entry =
        |new, old| if (new + old).is_multiple_of(3) { 0.0 } else { identity(new, old) };
    let expected =
        scores(&desk, &full(OLD, identity), "--similarity one-minus", &full(NEW, with_cutoff));
    let hit = |(new, old), value: f64| format!("o{new}\to{old}\t{value}{}\n", "\t1".repeat(9));
    let hits = pairs().filter(|&(new, old)| new != old && with_cutoff(new, old) > 0.0);
    assert_eq!(
        of_list(hits.map(|pair| hit(pair, identity(pair.0, pair.1)) + &hit(pair, 3.0)).collect()),
        expected
    );
}

#[test]
fn the_wrong_kind_of_matrix_is_refused_with_the_flag() {
    let desk = with_labels();
    let with = |entry: Entry| desk.write("old.csv", matrix(OLD, entry, |_| OLD.end));
    with(identity).refuses(FIT, &["similarities", "--similarity one-minus"]);
    with(product).refuses(FIT, &["negative", "--similarity kernel"]);
    with(distance).refuses(&format!("{FIT} --similarity kernel"), &["diagonal is 0"]);
    with(|a, b| if a + b == 1 { 140.0 } else { identity(a, b) })
        .refuses(&format!("{FIT} --similarity one-minus"), &["row 1, column 2 is 140"]);

    with(distance).run(FIT);
    desk.refuses(
        "steelyard predict m.json --matrix old.csv --similarity kernel",
        &["m.json", "not fitted with"],
    );
    with(identity).run(&format!("{FIT} --similarity one-minus"));
    assert_says(
        &desk.expect(0, "steelyard evaluate m.json --matrix old.csv --labels labels.csv").1,
        &["as in training"],
    );
}
