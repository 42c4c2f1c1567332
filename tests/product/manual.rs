use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;
use regex::Regex;

use crate::ROOT;
use crate::common::Folder;

fn pages() -> Vec<PathBuf> {
    let docs =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.chain([Path::new(ROOT).join("README.md")]).collect()
}

/// Each command after `$ ` in a page's `console` blocks, with the text under it.
fn examples(page: &str) -> Vec<(&str, &str)> {
    let blocks = page.split("```").filter_map(|block| block.strip_prefix("console"));
    let examples = blocks.flat_map(|block| block.split("\n$ ").skip(1));
    examples.map(|example| example.split_once('\n').unwrap_or((example, ""))).collect()
}

/// Whether `printed` is what a page shows. There `…` stands for any text, and times may differ.
fn is_shown(printed: &str, shown: &str) -> bool {
    let times = Regex::new(r" +\d+\.\d{3}  | in \d+\.\d\d s").unwrap();
    let [printed, shown] =
        [printed, shown].map(|text| times.replace_all(text.trim_end(), " TIME "));
    let pattern = shown.split('…').map(regex::escape).join(".*");
    Regex::new(&format!("(?s)^{pattern}$")).unwrap().is_match(&printed)
}

#[test]
fn every_example_prints_what_it_shows() {
    let run_page = |page: &PathBuf| {
        let (folder, text) = (Folder::new(), fs::read_to_string(page).unwrap());
        folder
            .shell(&format!("cd '{ROOT}' && cp -R instances examples tests/stored \"$OLDPWD\""))
            .exits(0);
        let differences = examples(&text).into_iter().map(|(command, shown)| {
            let run = folder.shell(&format!("exec 2>&1; {command}"));
            let is_right = run.code == 0 && is_shown(&run.stdout, shown);
            (!is_right).then(|| format!("{}: $ {command}\n{}", page.display(), run.stdout))
        });
        differences.collect::<Vec<_>>()
    };
    let mut pages = pages();
    pages.push(Path::new(ROOT).join("tests/product/snapshots.md"));
    let results: Vec<_> = pages.par_iter().flat_map(run_page).collect();
    assert!(results.len() > 120);
    assert!(results.iter().all(Option::is_none), "{}", results.iter().flatten().join("\n"));
}

#[test]
fn an_example_that_prints_something_else_is_caught() {
    assert!(is_shown("a  0.123  b\nc\nd\n", "a  0.001  b\n…"));
    assert!(!is_shown("size 2\n", "size 3\n") && !is_shown("a\n", ""));
}

#[test]
fn every_link_leads_to_a_file() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                link.contains("://") || page.parent().unwrap().join(link).exists(),
                "{}: {link}",
                page.display()
            );
        }
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let folder = Folder::new();
    let completions = folder.run("completions bash").exits(0).stdout;
    for (command, names) in crate::commands() {
        assert!(
            folder.run(&format!("{command} --help")).stdout.contains("Example"),
            "autodidact {command} --help has no example"
        );
        assert!(names.iter().all(|name| completions.contains(name)));
    }
}

#[test]
fn each_instance_is_what_its_first_line_generates() {
    for entry in fs::read_dir(Path::new(ROOT).join("instances")).unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        let command = text.lines().next().unwrap().strip_prefix("c autodidact ").unwrap();
        assert_eq!(Folder::new().run(command).exits(0).stdout, text);
    }
}
