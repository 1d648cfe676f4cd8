//! Downloading and unpacking. `curl` and `gzip` do the work, which spares every build a TLS stack.

use std::io::{self, Cursor, Read, Seek};
use std::process::Command;

use crate::Result;

/// Many times the largest file, so that a wrong one cannot fill the disk.
const MOST_BYTES: u64 = 20_000_000;

pub(super) fn download(address: &str) -> Result<Vec<u8>> {
    let mut curl = Command::new("curl");
    curl.args(["--disable", "--fail", "--silent", "--show-error", "--location", "--globoff"]);
    curl.args(["--connect-timeout", "30", "--max-time", "300"]);
    curl.args(["--max-filesize", &MOST_BYTES.to_string(), "--url", address]);
    if address.starts_with("http://127.0.0.1:") {
        curl.args(["--noproxy", "127.0.0.1"]);
    }
    output(&mut curl).map_err(|error| format!("cannot download {address}: {error}").into())
}

/// The content of a `.Z` file in a zip archive.
pub(super) fn unpack(archive: &[u8], member: &str) -> Result<Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive))?;
    let member = archive.by_name(member).map_err(|error| format!("{member}: {error}"))?;
    let mut packed = tempfile::tempfile()?;
    io::copy(&mut member.take(MOST_BYTES), &mut packed)?;
    packed.rewind()?;
    output(Command::new("gzip").arg("-dc").stdin(packed))
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output = command
        .output()
        .map_err(|error| format!("cannot start {program} ({error}); install it"))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).trim().into());
    }
    Ok(output.stdout)
}
