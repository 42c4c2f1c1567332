use std::path::Path;

use walkdir::WalkDir;

use crate::ROOT;

/// From the bottom up, as in docs/architecture.md. A module may use those before it.
const LAYERS: [&str; 15] = [
    "logic", "process", "shard", "sat", "formats", "eval", "sensor", "generate", "learn", "reduce",
    "verify", "judge", "query", "claims", "report",
];

#[test]
fn imports_point_only_down() {
    let source = Path::new(ROOT).join("src");
    let mut imports = 0;
    for file in WalkDir::new(&source)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        let top = file
            .path()
            .strip_prefix(&source)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        if matches!(top, "cli" | "lib" | "main") {
            continue;
        }
        let layer = LAYERS
            .iter()
            .position(|&name| name == top)
            .unwrap_or_else(|| panic!("{top} has no layer"));
        let text = std::fs::read_to_string(file.path()).unwrap();
        for path in text
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .flat_map(|line| line.split("crate::").skip(1))
        {
            let modules = if path.starts_with('{') { usize::MAX } else { 1 };
            for module in path
                .split(|symbol: char| !symbol.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .take(modules)
            {
                assert!(
                    !LAYERS[layer + 1..].contains(&module),
                    "{} uses {module}",
                    file.path().display()
                );
                imports += 1;
            }
        }
    }
    assert!(imports > 100);
}
