//! The commands in the manual and in `--help` run, and print what the manual shows.

use steelyard_tests::{Desk, root};

/// Each `$ command` of a page's `console` blocks, with the lines shown under it.
fn transcript(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut commands: Vec<(&str, Vec<&str>)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => commands.push((command, Vec::new())),
                None => commands.last_mut().unwrap().1.push(line),
            }
        }
    }
    commands
}

/// Whether `printed` is what is `shown`, in which `...` stands for any lines, or a line's end.
fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        ([], rest) => rest.is_empty(),
        (["...", shown @ ..], _) => (0..=printed.len()).any(|at| matches(shown, &printed[at..])),
        ([line, shown @ ..], [first, printed @ ..]) => {
            let starts = line.strip_suffix("...").is_some_and(|start| first.starts_with(start));
            (starts || *line == first.trim_end()) && matches(shown, printed)
        }
        _ => false,
    }
}

#[test]
fn the_manual_shows_what_its_commands_print() {
    let pages = std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|kind| kind == "md"));
    let mut count = 0;
    for path in pages.chain([root().join("README.md")]) {
        let (page, desk) = (std::fs::read_to_string(&path).unwrap(), Desk::default());
        for (command, shown) in transcript(&page) {
            let command = command.replace("cargo run --release --", "steelyard");
            let printed = desk.run(&format!("({command}) 2>&1"));
            let is_same = shown.is_empty() || matches(&shown, &Vec::from_iter(printed.lines()));
            assert!(is_same, "{}: {command} prints\n{printed}", path.display());
            count += 1;
        }
    }
    assert!(count >= 10, "only {count} commands were found");
}

#[test]
fn every_command_has_examples_that_run() {
    let desk = Desk::default();
    let help = desk.run("steelyard --help");
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|l| !l.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<_> = names.filter(|name| !["", "help"].contains(name)).collect();
    assert!(names.len() >= 10, "{names:?}");
    for name in names {
        let help = desk.run(&format!("steelyard {name} --help"));
        let (_, examples) = help.split_once("Examples:\n").unwrap_or_else(|| panic!("{help}"));
        assert!(examples.contains(&format!("steelyard {name}")));
        for example in examples.lines() {
            desk.run(example);
        }
    }
}
