//! `cargo xtask data`: the data sets that are not bundled.

mod fetch;
mod remote;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};

use self::remote::{Home, REMOTES, Remote};
use crate::{Result, root, save};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Where to put the files [default: target/data, where `replicate` looks]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Download the same file names from under this address
    #[arg(long, value_name = "URL")]
    mirror: Option<String>,
}

/// Where downloads go unless the user says otherwise.
pub(crate) fn folder() -> PathBuf {
    root().join("target/data")
}

/// How to get a data set that is not bundled.
pub(crate) fn advice(name: &str) -> String {
    let remote = REMOTES.iter().find(|remote| remote.name == name);
    match remote.map(|remote| &remote.home) {
        Some(Home::Manual(steps)) => {
            format!("{steps} Save it as target/data/{name}.csv; `cargo xtask data` checks it.")
        }
        _ => format!("Run `cargo xtask data`, or give --data a folder with {name}.csv."),
    }
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let folder = options.out.clone().unwrap_or_else(folder);
    fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let mut failed = Vec::new();
    for remote in &REMOTES {
        match obtain(remote, &folder, options.mirror.as_deref()) {
            Ok(outcome) => println!("{}: {outcome}", remote.name),
            Err(error) => {
                eprintln!("{}: {error}", remote.name);
                failed.push(remote.name);
            }
        }
    }
    if failed.is_empty() {
        Ok(())
    } else {
        Err(format!("no good copy of {}", failed.join(", ")).into())
    }
}

/// Checks the file that is there, or downloads it, and says which.
fn obtain(remote: &Remote, folder: &Path, mirror: Option<&str>) -> Result<String> {
    let path = folder.join(format!("{}.csv", remote.name));
    let place = path.display();
    if path.exists() {
        let text = fs::read_to_string(&path).map_err(|error| format!("{place}: {error}"))?;
        remote
            .check(text.lines().skip(1))
            .map_err(|why| format!("{place} {why}; delete it or mend it"))?;
        return Ok(format!("{place} is already there, with the right content"));
    }
    let (address, member) = match remote.home {
        Home::Manual(steps) => {
            return Ok(format!(
                "not downloaded. {steps} Save it as {place} and run this again to check it."
            ));
        }
        Home::Plain(address) => (address, None),
        Home::Packed { archive, member } => (archive, Some(member)),
    };
    let address = match (mirror, address.rsplit_once('/')) {
        (Some(mirror), Some((_, file))) => format!("{}/{file}", mirror.trim_end_matches('/')),
        _ => address.to_owned(),
    };
    let mut bytes = fetch::download(&address)?;
    if let Some(member) = member {
        bytes = fetch::unpack(&bytes, member).map_err(|error| format!("{address}: {error}"))?;
    }
    let text = String::from_utf8_lossy(&bytes);
    remote.check(text.lines()).map_err(|why| format!("{address} {why}; nothing was saved"))?;
    save(&path, remote.csv(&text).as_bytes())?;
    Ok(format!("downloaded to {place}, with the right content"))
}
