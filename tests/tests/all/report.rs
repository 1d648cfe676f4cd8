//! The HTML pages.

use std::process::Command;

use steelyard_tests::{Desk, assert_says};

use crate::output::with_awkward_names;

fn with_report() -> Desk {
    let desk = with_awkward_names();
    desk.run(
        "steelyard compare rows.csv --models lda --methods none,threshold,weight,wilson --report report.html",
    );
    desk
}

#[test]
fn the_report_is_one_offline_page_with_the_answer_first() {
    let page = with_report().read("report.html");
    let parts = [
        "<h1>",
        "Rebalance? ",
        "<svg",
        "<h2>Can the risks be believed?",
        "<h2>What the model uses",
        "<h2>The data",
        "<h2>The models that were compared",
    ];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());
    assert_says(
        &page,
        &["ROC", "precision and recall", "calibration", "steelyard compare rows.csv", "&lt;script"],
    );
    for outside in ["<script", "<img", "<link", "url(http", "\u{1b}"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
fn rank_orders_methods_and_draws_them() {
    let desk = Desk::default();
    let rows = String::from_iter((0..6).map(|set| format!("set{set},0.9{set},0.8,0.{set}\n")));
    desk.write("scores.csv", format!("data,<b>best,middle,worst\n{rows}"));
    let found = desk.json("steelyard rank scores.csv --report ranks.html");
    assert_eq!(
        found["average_ranks"],
        serde_json::json!({"<b>best": 1.0, "middle": 2.0, "worst": 3.0})
    );
    // Six wins of six: 2 of the 64 choices of signs are as extreme.
    assert_eq!(found["pairs"][0]["p"], 2.0 / 64.0);
    assert_eq!(
        desk.json("steelyard rank scores.csv --lower-is-better")["average_ranks"]["worst"],
        1.0
    );
    let page = desk.read("ranks.html");
    assert!(page.contains("<svg") && page.contains("&lt;b&gt;best") && !page.contains("<b>best"));
}

/// Shows the report in a frame as wide as a phone, and writes down what the browser made of it.
const PROBE: &str = r#"<iframe src="report.html" style="width:360px;height:640px;border:0" onload="
  const page = this.contentDocument, figures = [...page.querySelectorAll('figure > div > svg')];
  const drawn = figures.filter(svg => svg.getBBox().width > 0 && svg.clientWidth > 250).length;
  const spills = page.documentElement.scrollWidth > page.documentElement.clientWidth;
  const active = page.querySelectorAll('script, img').length;
  document.body.textContent = `drawn ${drawn >= 8 && drawn == figures.length}, spills ${spills}, active ${active}`
"></iframe>"#;

#[test]
#[ignore = "needs Chromium; set CHROMIUM if its command is not `chromium`"]
fn the_report_fits_a_phone_in_chromium() {
    let desk = with_report();
    desk.write("probe.html", PROBE);
    let mut browser = Command::new(std::env::var("CHROMIUM").unwrap_or("chromium".into()));
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
    browser.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    // Chromium refuses to start its sandbox as root.
    browser.args((desk.run("id -u") == "0\n").then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", desk.path("profile").display()));
    browser.args(["--allow-file-access-from-files", "--dump-dom"]).arg(desk.path("probe.html"));
    let page = String::from_utf8(browser.output().unwrap().stdout).unwrap();
    assert_says(&page, &["drawn true, spills false, active 0"]);
}
