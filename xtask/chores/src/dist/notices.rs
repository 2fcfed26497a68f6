//! The licence notices of the crates and fonts that are linked into the program.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use xtask::shell::{self, Result};

/// Lists every crate with its licence, then gives each distinct text once, under the crates that carry it.
pub fn gather() -> Result<String> {
    let cargo = |args: &str| shell::text_output(shell::cargo().args(args.split(' ')).current_dir(shell::root()));
    let tree = cargo("tree --locked --package syracuse --edges normal,no-proc-macro --prefix none")?;
    let linked: BTreeSet<Vec<&str>> = tree.lines().map(|line| line.split(' ').take(2).collect()).collect();
    let metadata: Value =
        serde_json::from_str(&cargo("metadata --locked --format-version 1 --filter-platform host-tuple")?)?;

    let mut notices =
        "Syracuse contains the following software, by its own authors and under its own licences.\n\n".to_owned();
    let mut texts = BTreeMap::<String, Vec<&str>>::new();
    for package in metadata["packages"].as_array().into_iter().flatten().filter(|package| !package["source"].is_null())
    {
        let [name, version, licence, manifest] =
            ["name", "version", "license", "manifest_path"].map(|key| package[key].as_str().unwrap_or_default());
        if linked.contains(&vec![name, &format!("v{version}")]) {
            notices += &format!("{name} {version}: {licence}\n");
            for file in notice_files(Path::new(manifest).parent().unwrap_or(Path::new(""))) {
                texts.entry(String::from_utf8_lossy(&fs::read(file)?).trim().to_owned()).or_default().push(name);
            }
        }
    }
    for (text, names) in texts {
        notices += &format!("\n==== {} ====\n\n{text}\n", names.join(", "));
    }
    Ok(notices)
}

fn notice_files(package: &Path) -> Vec<PathBuf> {
    let files = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_notice = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        path.is_file() && ["LICEN", "COPY", "NOTICE"].iter().any(|start| name.starts_with(start))
    };
    let fonts =
        files(package.join("fonts")).filter(|path| path.extension().is_some_and(|extension| extension == "txt"));
    files(package.to_owned()).filter(is_notice).chain(fonts).collect()
}
