//! Lists `data/presets` and the demo's policies, so that adding one takes no Rust.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    embed("data/presets", ".toml", "presets.rs")?;
    embed("data/demo/policies", ".md", "policies.rs")
}

/// Writes `list`: each file's name without its `extension`, and its text.
fn embed(folder: &str, extension: &str, list: &str) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={folder}");
    let mut entries = Vec::new();
    for entry in fs::read_dir(Path::new(&env::var("CARGO_MANIFEST_DIR")?).join(folder))? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        if let Some(name) = file.strip_suffix(extension) {
            entries.push(format!(
                "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{folder}/\", {file:?})))"
            ));
        }
    }
    entries.sort();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join(list), format!("&[{}]", entries.join(", ")))?)
}
