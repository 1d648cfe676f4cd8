use steelyard_stats::MethodRanking;

use crate::text::paragraph;
use crate::{Figure, Page, Table, p_value};

/// Average ranks, Friedman's test and the pairwise tests, with one name for each method.
pub fn ranking_text(ranking: &MethodRanking, names: &[String]) -> String {
    let (ranks, pairs) = (ranks(ranking, names), pairs(ranking, names));
    format!("{ranks}\n{}\n{pairs}", paragraph(&friedman(ranking)))
}

/// The same as one offline HTML page, with a critical-difference diagram.
pub fn ranking_page(ranking: &MethodRanking, names: &[String], command: &str) -> String {
    Page::new("How the methods rank")
        .finding(&friedman(ranking))
        .section("Critical difference")
        .paragraph("Each bar is as long as Nemenyi's critical difference, so two methods differ at 0.05 where their bars do not overlap. The pairwise tests below have more power, and do not depend on which other methods were run.")
        .figures([critical_difference_figure("Average ranks", ranking, names)])
        .table(&ranks(ranking, names))
        .section("Pairwise Wilcoxon signed-rank tests")
        .table(&pairs(ranking, names))
        .section("How this was made")
        .code(command)
        .paragraph(concat!("Steelyard ", env!("CARGO_PKG_VERSION"), "."))
        .to_string()
}

/// Each method's average rank, in a bar as long as Nemenyi's critical difference.
pub fn critical_difference_figure(
    title: &str,
    ranking: &MethodRanking,
    names: &[String],
) -> Figure {
    let (gap, order) = (ranking.critical_difference, best_first(ranking, names));
    let best = order.first().map_or(1.0, |(_, _, rank)| *rank);
    let empty = Figure::of_rows(
        &format!("{title} (critical difference {gap:.2})"),
        "average rank (1 is best)",
    );
    order.into_iter().fold(empty.upright_guide(best + gap / 2.0), |figure, (_, name, rank)| {
        let series =
            if rank - best < gap { "not shown worse than the best" } else { "worse than the best" };
        figure.interval(
            &format!("{name} ({rank:.2})"),
            series,
            [rank - gap / 2.0, rank, rank + gap / 2.0],
        )
    })
}

fn best_first<'a>(ranking: &MethodRanking, names: &'a [String]) -> Vec<(usize, &'a str, f64)> {
    let methods = names.iter().zip(&ranking.friedman.average_ranks).enumerate();
    let mut order: Vec<_> = methods.map(|(at, (name, &rank))| (at, name.as_str(), rank)).collect();
    order.sort_by(|a, b| a.2.total_cmp(&b.2));
    order
}

fn friedman(ranking: &MethodRanking) -> String {
    let test = &ranking.friedman;
    let mut text = format!("Friedman's statistic is {:.4} (p {})", test.statistic, p_value(test.p));
    if let Some(f) = &test.iman_davenport {
        text += &format!("; Iman and Davenport's F is {:.4} (p {})", f.statistic, p_value(f.p));
    }
    let p = test.iman_davenport.as_ref().map_or(test.p, |f| f.p);
    text + if p < 0.05 { ". The methods differ." } else { ". No difference was detected." }
}

fn ranks(ranking: &MethodRanking, names: &[String]) -> Table {
    let header = ["method", "average rank", "wins at 0.10", "at 0.05", "at 0.05 (Holm)"];
    Table::new(header).rows(best_first(ranking, names).into_iter().map(|(method, name, rank)| {
        let won = || ranking.pairs.iter().filter(|pair| pair.winner == Some(method));
        let wins = [
            won().filter(|pair| pair.p < 0.10).count(),
            won().filter(|pair| pair.p < 0.05).count(),
            won().filter(|pair| pair.p_holm < 0.05).count(),
        ];
        [name.to_owned(), format!("{rank:.3}")].into_iter().chain(wins.map(|wins| wins.to_string()))
    }))
}

fn pairs(ranking: &MethodRanking, names: &[String]) -> Table {
    let name = |method: usize| names.get(method).map_or("", String::as_str);
    Table::new(["pair", "ahead", "p", "p (Holm)"]).rows(ranking.pairs.iter().map(|pair| {
        let ahead = pair.winner.map_or("-", name).to_owned();
        [
            format!("{} vs {}", name(pair.a), name(pair.b)),
            ahead,
            p_value(pair.p),
            p_value(pair.p_holm),
        ]
    }))
}
