//! Workbooks. An input that is no zip archive is the XML of a sheet, since a mutated archive
//! seldom gets past its checksums.
#![cfg_attr(fuzzing, no_main)]

use std::io::{Cursor, Write};

use steelyard_formats::{Format, Source, read_matrix};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

steelyard_fuzz::target!(check);

const PACKAGE: &str = r#"<Relationships><Relationship Id="rId1" Target="xl/workbook.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>"#;
const WORKBOOK: &str = r#"<workbook><sheets><sheet name="Data" sheetId="1" r:id="rId1"/></sheets><calcPr fullCalcOnLoad="1"/></workbook>"#;
const PARTS: &str = r#"<Relationships><Relationship Id="rId1" Target="worksheets/sheet1.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>"#;

fn workbook(sheet: &[u8]) -> zip::result::ZipResult<Vec<u8>> {
    let entries = [
        ("_rels/.rels", PACKAGE.as_bytes()),
        ("xl/workbook.xml", WORKBOOK.as_bytes()),
        ("xl/_rels/workbook.xml.rels", PARTS.as_bytes()),
        ("xl/worksheets/sheet1.xml", sheet),
    ];
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        archive.start_file(name, stored)?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
}

fn check(bytes: &[u8]) {
    let book = if bytes.starts_with(b"PK") {
        bytes.to_vec()
    } else {
        workbook(bytes).expect("an archive in memory can be written")
    };
    let options = steelyard_fuzz::options(Some(Format::Xlsx));
    steelyard_fuzz::table(&book, &options);
    let labels = Source::bytes("labels", b"a\na\nb\n".to_vec());
    let _ = read_matrix(&Source::bytes("matrix", book), &labels, &options);
}
