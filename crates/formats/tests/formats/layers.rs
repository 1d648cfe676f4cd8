//! The crate's folders use only those below them.

use std::path::Path;

const LAYERS: [&str; 6] = ["text", "columns", "readers", "table", "matrix", "write"];

fn code_in(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| code_in(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn no_folder_uses_a_later_one() {
    for (place, layer) in LAYERS.iter().enumerate() {
        let code = code_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer));
        for later in &LAYERS[place + 1..] {
            assert!(!code.contains(&format!("crate::{later}::")), "{layer} uses {later}");
        }
    }
}
