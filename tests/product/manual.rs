use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;

use crate::ROOT;
use crate::common::{BINARY, Folder};

fn pages() -> Vec<PathBuf> {
    let docs =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.chain([Path::new(ROOT).join("README.md")]).collect()
}

/// The lines after `$ ` in a page's `console` blocks.
fn commands(page: &str) -> Vec<&str> {
    let blocks = page.split("```").filter_map(|block| block.strip_prefix("console\n"));
    blocks.flat_map(str::lines).filter_map(|line| line.strip_prefix("$ ")).collect()
}

#[test]
fn every_example_command_runs() {
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let run_page = |page: &PathBuf| {
        let (folder, text) = (Folder::new(), fs::read_to_string(page).unwrap());
        let copy = Command::new("cp")
            .args(["-R", "instances", "examples"])
            .arg(folder.path(""))
            .current_dir(ROOT)
            .status();
        assert!(copy.unwrap().success());
        for command in commands(&text) {
            let output = Command::new("bash")
                .args(["-c", command])
                .env("PATH", &path)
                .current_dir(folder.path(""))
                .output()
                .unwrap();
            // An example may fail on purpose with `|| echo`, but never through a mistyped option.
            let errors = String::from_utf8_lossy(&output.stderr);
            assert!(
                output.status.success() && !errors.contains("--help"),
                "{}: {command}\n{errors}",
                page.display()
            );
        }
        commands(&text).len()
    };
    assert!(pages().par_iter().map(run_page).sum::<usize>() > 30);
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
    let (mut waiting, mut seen) = (vec![String::new()], 0);
    while let Some(command) = waiting.pop() {
        let help = folder.run(&format!("{command} --help")).exits(0).stdout;
        assert!(help.contains("Example"), "autodidact{command} --help has no example");
        let listed = help
            .lines()
            .skip_while(|&line| line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        for name in listed
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|&name| !matches!(name, "" | "help"))
        {
            assert!(completions.contains(name));
            waiting.push(format!("{command} {name}"));
        }
        seen += 1;
    }
    assert!(seen > 20, "{seen}");
}

#[test]
fn each_instance_is_what_its_first_line_generates() {
    for entry in fs::read_dir(Path::new(ROOT).join("instances")).unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        let command = text.lines().next().unwrap().strip_prefix("c autodidact ").unwrap();
        assert_eq!(Folder::new().run(command).exits(0).stdout, text);
    }
}
