//! The cases: a launch, and what it must give.

pub mod darktable;
pub mod dot_products;
pub mod doubles;
pub mod groups;
pub mod maths;
pub mod matrix;
pub mod numbers;
pub mod orders;
pub mod piglit;
pub mod random;
mod recipe;
pub mod samplers;
pub mod shapes;
pub mod special_values;
pub mod subnormals;
pub mod timing;
pub mod words;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ocl_opt::Target;
use ocl_opt::reflection::ImageType;
use ocl_run::compare::Tolerance;
use ocl_run::suite::{self, Case};
use ocl_run::{Data, Format, Image, Launch};

use crate::model::texture::{self, Number};
use crate::support::{build, pipe, with_pocl};

pub const EXACT: Tolerance = Tolerance { absolute: 0.0, relative: 0.0 };
pub const RGBA_FLOAT: Format = Format { order: 0x10b5, ty: 0x10de };

/// The groups for drivers.
pub fn all() -> impl Iterator<Item = &'static Group> {
    let all = [
        &matrix::GROUPS,
        &orders::GROUPS,
        &shapes::GROUPS,
        &samplers::GROUPS,
        &piglit::GROUPS,
        &darktable::GROUPS,
        &maths::GROUPS,
        &doubles::GROUPS,
        &subnormals::GROUPS,
        &special_values::GROUPS,
        &numbers::GROUPS,
        &dot_products::GROUPS,
        &groups::GROUPS,
        &words::GROUPS,
        &timing::GROUPS,
    ];
    all.into_iter().flat_map(|groups| groups.iter())
}

/// The cases of one program.
#[derive(Clone)]
pub struct Group {
    pub name: String,
    pub source: PathBuf,
    pub flags: String,
    /// The targets that it is not meant for.
    pub except: Vec<Target>,
    pub cases: Vec<Case>,
    /// The cases that PoCL can run from SPIR-V, with the results that it gives from source.
    pub on_pocl: Vec<Case>,
}

impl Group {
    pub fn new(
        name: impl Into<String>,
        source: impl AsRef<Path>,
        flags: impl Into<String>,
    ) -> Self {
        let source =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/execute/kernels").join(source);
        Self {
            name: name.into(),
            source,
            flags: flags.into(),
            except: Vec::new(),
            cases: Vec::new(),
            on_pocl: Vec::new(),
        }
    }

    /// The same for a Vulkan device that cannot keep subnormal doubles, less the cases that need them.
    pub fn flushing(mut self) -> Self {
        self.flags += " -cl-denorms-are-zero";
        self.cases.retain(|case| !doubles::needs_subnormals(case));
        self
    }

    pub fn runs_on(&self, target: Target) -> bool {
        !self.except.contains(&target)
    }

    pub fn kernels(&self) -> Vec<String> {
        let names: BTreeSet<_> = self.cases.iter().map(|case| case.launch.kernel.clone()).collect();
        names.into_iter().collect()
    }

    pub fn add(
        &mut self,
        detail: &str,
        launch: Launch,
        expected: Vec<(usize, Data)>,
        tolerance: Tolerance,
    ) {
        let name = format!("{} {} {detail}", self.name, launch.kernel).trim_end().to_owned();
        self.cases.push(Case { name, program: self.name.clone(), launch, expected, tolerance });
    }

    /// Adds a case whose expected values, those of `outputs`, are still to come from PoCL.
    pub fn add_open(
        &mut self,
        detail: &str,
        launch: Launch,
        outputs: &[usize],
        tolerance: Tolerance,
    ) {
        let expected = outputs.iter().map(|&index| (index, Data::Local(0))).collect();
        self.add(detail, launch, expected, tolerance);
    }

    /// Runs every case on PoCL, from the source built with `flags`. `adapt` may change its launch.
    pub fn ask_pocl(mut self, flags: &str, adapt: impl Fn(&mut Launch)) -> Self {
        static RECORD: LazyLock<PathBuf> = LazyLock::new(|| build("record"));
        let mut asked = self.cases.clone();
        asked.iter_mut().for_each(|case| adapt(&mut case.launch));
        let folder = tempfile::tempdir().unwrap();
        suite::write(folder.path(), &asked).unwrap();
        let flags = format!("{flags} -w -DREFERENCE -I .");
        let mut record = with_pocl(&RECORD);
        record.current_dir(self.source.parent().unwrap());
        pipe(record.arg(folder.path()).arg(&self.source).arg(flags), b"");
        for (case, answer) in self.cases.iter_mut().zip(suite::read(folder.path()).unwrap()) {
            case.expected = answer.expected;
            for (index, expected) in &mut case.expected {
                if let (Data::Image(result), Data::Image(like)) =
                    (expected, &case.launch.arguments[*index])
                {
                    (result.image_type, result.format) = (like.image_type, like.format);
                }
            }
        }
        self.on_pocl = self.cases.clone();
        self
    }
}

pub fn launch(kernel: &str, arguments: Vec<Data>, global: &[u32]) -> Launch {
    // One work-item in each group, so that PoCL compiles each kernel for only one size.
    let local = Some(vec![1; global.len()]);
    Launch { kernel: kernel.to_owned(), arguments, global: global.to_vec(), local }
}

pub fn words(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

pub fn floats(floats: impl IntoIterator<Item = f32>) -> Vec<u8> {
    words(floats.into_iter().map(f32::to_bits))
}

pub fn int(value: u32) -> Data {
    Data::Value(words([value]))
}

/// Xorshift, so that the cases are the same on every run.
pub struct Random(pub u32);

impl Random {
    pub fn next(&mut self) -> u32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0
    }

    pub fn below(&mut self, end: u32) -> u32 {
        self.next() % end
    }

    /// A channel to write: any integer, or a float a little beyond what normalised formats hold.
    pub fn channel(&mut self, format: Format) -> u32 {
        match texture::encoding(format.ty).0 {
            Number::Int => (self.next() as i32 >> self.below(32)) as u32,
            Number::Uint => self.next() >> self.below(32),
            _ => ((self.below(2500) as f32 - 1250.0) / 1021.0).to_bits(),
        }
    }

    pub fn image(&mut self, image_type: ImageType, format: Format, size: [u32; 3]) -> Image {
        let bytes = vec![0; size.iter().product::<u32>() as usize * format.texel_bytes()];
        let mut image = Image { image_type, format, size, bytes };
        for at in texels(size) {
            texture::store(&mut image, at, [0; 4].map(|_| self.channel(format)));
        }
        image
    }
}

pub fn texels([x, y, z]: [u32; 3]) -> impl Iterator<Item = [i32; 3]> {
    (0..x * y * z).map(move |index| [index % x, index / x % y, index / x / y].map(|n| n as i32))
}
