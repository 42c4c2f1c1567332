//! The product as a whole: its manual, its help, its layers, its limits and its report.

#[path = "../common/mod.rs"]
mod common;

mod every_command;
mod layers;
mod limits;
mod manual;
mod report;

/// Every command and group of commands that `--help` lists, with the names under it.
fn commands() -> Vec<(String, Vec<String>)> {
    let (folder, mut found, mut waiting) = (common::Folder::new(), Vec::new(), vec![String::new()]);
    while let Some(command) = waiting.pop() {
        let help = folder.run(&format!("{command} --help")).exits(0).stdout;
        let listed = help
            .lines()
            .skip_while(|&line| line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        let names = listed
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|&name| !matches!(name, "" | "help"));
        let names: Vec<String> = names.map(String::from).collect();
        waiting.extend(names.iter().map(|name| format!("{command} {name}").trim().to_owned()));
        found.push((command, names));
    }
    assert!(found.len() > 20);
    found
}

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
