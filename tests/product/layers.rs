//! The shape of the source, as docs/architecture.md gives it.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use regex::Regex;
use walkdir::WalkDir;

use crate::ROOT;

/// From the bottom up. A module may use those before it.
const LAYERS: &str = "words logic check error run sat formats eval search class sensor generate learn reduce verify judge query simulate claims report jobs cli";

/// Each source file's path under `src`, and the first two names of each `crate::` path in its code.
fn imports() -> Vec<(String, String, String)> {
    let (source, path) = (
        Path::new(ROOT).join("src"),
        Regex::new(r"(?m)^[^/\n]*?\bcrate::(\w+)(?:::(\w+))?").unwrap(),
    );
    let files = WalkDir::new(&source)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    let imports = files
        .flat_map(|file| {
            let (name, text) = (
                file.path().strip_prefix(&source).unwrap().display().to_string(),
                fs::read_to_string(file.path()).unwrap(),
            );
            path.captures_iter(&text)
                .map(|found| {
                    (
                        name.clone(),
                        found[1].into(),
                        found.get(2).map_or("", |item| item.as_str()).into(),
                    )
                })
                .collect_vec()
        })
        .collect_vec();
    assert!(imports.len() > 500);
    imports
}

#[test]
fn imports_point_only_down() {
    let layer = |name: &str| LAYERS.split(' ').position(|layer| layer == name);
    for (file, module, _) in imports() {
        let own = layer(file.split(['/', '.']).next().unwrap())
            .unwrap_or_else(|| panic!("{file} has no layer"));
        // `logic::Class` is a public path, and the class lives above.
        assert!(
            layer(&module).is_none_or(|used| used <= own)
                || (&*file, &*module) == ("logic/mod.rs", "class"),
            "{file} uses {module}"
        );
    }
}

#[test]
fn no_command_imports_another() {
    for (file, _, item) in imports().into_iter().filter(|(_, module, _)| module == "cli") {
        let is_shared = ["", "common", "data", "output", "plant", "shown", "signals", "target"]
            .contains(&&*item);
        assert!(is_shared || file.starts_with(&format!("cli/{item}")), "{file} uses {item}");
    }
}
