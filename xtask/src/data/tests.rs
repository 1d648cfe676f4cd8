use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::{fs, thread};

use super::{Home, Remote, obtain};

const ROWS: &str = "1.5,-0.0,1\r\n-2,.25,0";
const SAVED: &str = "x1,x2,class\n1.5,-0.0,1\n-2,.25,0\n";
const PACKED: Home = Home::Packed { archive: "home/tiny.zip", member: "tiny.data.Z" };
const PLAIN: Home = Home::Plain("home/tiny.data");

/// The digest is from Python's hashlib.
fn tiny(home: Home) -> Remote {
    let digest = "c25d6fe75b68eb6e212347e4e6b764d9a7120806cf42c9e51201e107b385da0f";
    Remote { name: "tiny", home, rows: 2, features: 2, digest }
}

/// Answers one request on the loopback interface: `body` for `file`, and 404 for anything else.
fn serve(file: &'static str, body: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let is_known = request[0].starts_with(&format!("GET /{file} "));
        let (status, body) =
            if is_known { ("200 OK", &body[..]) } else { ("404 Not Found", &[][..]) };
        write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
        stream.write_all(body).unwrap();
    });
    address
}

/// What `obtain` says, and the file that it leaves.
fn download(
    home: Home,
    file: &'static str,
    body: impl Into<Vec<u8>>,
) -> (Result<String, String>, Option<String>) {
    let folder = tempfile::tempdir().unwrap();
    let said = obtain(&tiny(home), folder.path(), Some(&serve(file, body.into())));
    (
        said.map_err(|error| error.to_string()),
        fs::read_to_string(folder.path().join("tiny.csv")).ok(),
    )
}

/// A zip archive with one `.Z` file, in which each byte of a short text is a 9-bit code.
fn archive(member: &str, text: &str) -> Vec<u8> {
    let bits: Vec<u8> = text
        .bytes()
        .flat_map(|byte| (0..9).map(move |at| (u16::from(byte) >> at) as u8 & 1))
        .collect();
    let codes = bits.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(member, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(&[0x1f, 0x9d, 0x90].into_iter().chain(codes).collect::<Vec<u8>>()).unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn downloads_are_saved_under_a_header() {
    assert_eq!(download(PLAIN, "tiny.data", ROWS).1.as_deref(), Some(SAVED));
    assert_eq!(
        download(PACKED, "tiny.zip", archive("tiny.data.Z", ROWS)).1.as_deref(),
        Some(SAVED)
    );
}

#[test]
fn a_wrong_download_is_explained_and_not_saved() {
    for ((said, saved), reason) in [
        (download(PLAIN, "tiny.data", "1.5,0,1\n-2,.26,0"), "other values"),
        (download(PLAIN, "tiny.data", "1.5,0,1\n"), "has 1 rows, not 2"),
        (download(PLAIN, "tiny.data", "<html>Moved</html>"), "3 numbers in row 1"),
        (download(PLAIN, "elsewhere", ROWS), "404"),
        (download(PACKED, "tiny.zip", ROWS), "tiny.zip: "),
        (download(PACKED, "tiny.zip", archive("other.Z", ROWS)), "tiny.data.Z: "),
    ] {
        let message = said.unwrap_err();
        assert!(message.contains(reason), "{message}");
        assert_eq!(saved, None);
    }
}

#[test]
fn a_file_made_by_hand_is_asked_for_and_then_checked() {
    let (folder, remote) = (tempfile::tempdir().unwrap(), tiny(Home::Manual("Ask its owner.")));
    let (path, check) = (folder.path().join("tiny.csv"), || obtain(&remote, folder.path(), None));
    assert!(check().unwrap().contains("not downloaded. Ask its owner."));
    fs::write(&path, "a,b,label\n1.50, 0, 1\n-2e0, 0.25, 0\n").unwrap();
    assert!(check().unwrap().contains("right content"));
    fs::write(&path, "a,b,label\n1.5,0,2\n-2,0.25,1\n").unwrap();
    assert!(check().unwrap_err().to_string().contains("other values"));
}
