//! Cases on disk. `cases.json` has one on each line, and refers to ranges of `data.gz`, which
//! holds each distinct run of bytes once: most cases share their inputs.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};
use serde::{Deserialize, Serialize};

use super::Case;
use crate::compare::Tolerance;
use crate::{Data, Error, Format, Image, ImageType, Launch, Sampler, read_file, write_files};

const CASES: &str = "cases.json";
const DATA: &str = "data.gz";

/// A start and an end in the unpacked `data.gz`.
type Span = [usize; 2];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredCase {
    name: String,
    program: String,
    kernel: String,
    global: Vec<u32>,
    local: Option<Vec<u32>>,
    arguments: Vec<Stored>,
    expected: Vec<(usize, Stored)>,
    tolerance: Tolerance,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stored {
    Value(Span),
    Buffer(Span),
    SameAs(usize),
    Local(u32),
    Image(ImageType, Format, [u32; 3], Span),
    Sampler(Sampler),
}

#[derive(Default)]
struct Pool<'a> {
    bytes: Vec<u8>,
    spans: HashMap<&'a [u8], Span>,
}

impl<'a> Pool<'a> {
    fn store(&mut self, data: &'a Data) -> Stored {
        let mut span = |bytes: &'a [u8]| {
            *self.spans.entry(bytes).or_insert_with(|| {
                self.bytes.extend_from_slice(bytes);
                [self.bytes.len() - bytes.len(), self.bytes.len()]
            })
        };
        match data {
            Data::Value(bytes) => Stored::Value(span(bytes)),
            Data::Buffer(bytes) => Stored::Buffer(span(bytes)),
            Data::SameAs(earlier) => Stored::SameAs(*earlier),
            Data::Local(bytes) => Stored::Local(*bytes),
            Data::Image(i) => Stored::Image(i.image_type, i.format, i.size, span(&i.bytes)),
            Data::Sampler(sampler) => Stored::Sampler(*sampler),
        }
    }
}

/// Writes `cases` into `folder`, which is made if need be, in place of those that it had.
pub fn write(folder: &Path, cases: &[Case]) -> Result<(), Error> {
    let mut pool = Pool::default();
    let mut lines = Vec::new();
    for Case { name, program, launch, expected, tolerance } in cases {
        if !(tolerance.absolute + tolerance.relative).is_finite() {
            return Err(Error::Invalid(format!("the tolerance of {name} is not finite")));
        }
        let stored = StoredCase {
            name: name.clone(),
            program: program.clone(),
            kernel: launch.kernel.clone(),
            global: launch.global.clone(),
            local: launch.local.clone(),
            arguments: launch.arguments.iter().map(|data| pool.store(data)).collect(),
            expected: expected.iter().map(|(index, data)| (*index, pool.store(data))).collect(),
            tolerance: *tolerance,
        };
        lines.push(serde_json::to_string(&stored).expect("there are no maps"));
    }
    std::fs::create_dir_all(folder).map_err(|error| Error::file(folder, error))?;
    let text = format!("[\n{}\n]\n", lines.join(",\n"));
    let mut packed = Vec::new();
    let mut encoder = GzEncoder::new(&pool.bytes[..], Compression::new(3));
    encoder.read_to_end(&mut packed).expect("reading from memory cannot fail");
    write_files(&[(folder.join(DATA), packed), (folder.join(CASES), text.into())])
}

/// Reads what [`write()`] wrote.
pub fn read(folder: &Path) -> Result<Vec<Case>, Error> {
    let (cases_path, data_path) = (folder.join(CASES), folder.join(DATA));
    let cases: Vec<StoredCase> = serde_json::from_slice(&read_file(&cases_path)?)
        .map_err(|error| Error::file(&cases_path, error))?;
    let mut pool = Vec::new();
    GzDecoder::new(&read_file(&data_path)?[..])
        .read_to_end(&mut pool)
        .map_err(|error| Error::file(&data_path, error))?;
    let bytes = |[start, end]: Span| match pool.get(start..end) {
        Some(bytes) => Ok(bytes.to_vec()),
        None => Err(Error::file(&data_path, format!("it is shorter than {CASES} says"))),
    };
    let load = |stored| {
        Ok::<_, Error>(match stored {
            Stored::Value(span) => Data::Value(bytes(span)?),
            Stored::Buffer(span) => Data::Buffer(bytes(span)?),
            Stored::SameAs(earlier) => Data::SameAs(earlier),
            Stored::Local(bytes) => Data::Local(bytes),
            Stored::Image(image_type, format, size, span) => {
                Data::Image(Image { image_type, format, size, bytes: bytes(span)? })
            }
            Stored::Sampler(sampler) => Data::Sampler(sampler),
        })
    };
    let load_case = |case: StoredCase| {
        let StoredCase { name, program, kernel, global, local, tolerance, .. } = case;
        let arguments = case.arguments.into_iter().map(load).collect::<Result<_, _>>()?;
        let expected = case.expected.into_iter().map(|(index, data)| Ok((index, load(data)?)));
        let expected = expected.collect::<Result<_, Error>>()?;
        let launch = Launch { kernel, arguments, global, local };
        Ok(Case { name, program, launch, expected, tolerance })
    };
    cases.into_iter().map(load_case).collect()
}
