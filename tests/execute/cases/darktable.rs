//! darktable's kernels on a photograph.
//!
//! A kernel is taken if its arguments can be made up without knowing what it does: 2D images,
//! floats, tables of floats, and no integers but `width` and `height`.

use std::path::Path;
use std::sync::LazyLock;

use image::imageops::FilterType;
use ocl_opt::inkwell::context::Context;
use ocl_opt::reflection::{Access, Argument, ArgumentKind, ImageType, Kernel};
use ocl_opt::{Level, Options, Source, Target};
use ocl_run::compare::Tolerance;
use ocl_run::{Data, Image};

use super::{Group, RGBA_FLOAT, Random, floats, int, launch};
use crate::support::{corpus, darktable_files};

const SIZE: [u32; 2] = [53, 61];
/// Each side may be off by a few ulp in each of many functions, and may fuse differently.
const TOLERANCE: Tolerance = Tolerance { absolute: 1e-4, relative: 1e-4 };

/// The first reads a mask as integers, and the others write an alpha that they never set.
const UNDEFINED: [&str; 3] = ["inpaint_mask", "lowlight", "passthrough_monochrome"];

pub static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let photograph = image::open(corpus().join("photograph.jpg")).unwrap();
    let photograph =
        photograph.resize_exact(SIZE[0], SIZE[1], FilterType::Triangle).to_rgba32f().into_raw();
    let groups = darktable_files().into_iter().map(|file| {
        let name = format!("darktable-{}", file.file_stem().unwrap().display());
        let mut group = Group::new(name, &file, "");
        for kernel in kernels(&file).iter().filter(|kernel| !UNDEFINED.contains(&&*kernel.name)) {
            let outputs = kernel.arguments.iter().enumerate().filter(|(_, argument)| {
                matches!(argument.kind, ArgumentKind::Image { access: Access::WriteOnly, .. })
            });
            let outputs: Vec<_> = outputs.map(|(index, _)| index).collect();
            let arguments = (0..)
                .zip(&kernel.arguments)
                .map(|(index, argument)| make_up(argument, index, &photograph));
            if let Some(arguments) =
                arguments.collect::<Option<_>>().filter(|_| !outputs.is_empty())
            {
                group.add_open("", launch(&kernel.name, arguments, &SIZE), &outputs, TOLERANCE);
            }
        }
        group
    });
    groups.filter(|group| !group.cases.is_empty()).map(|group| group.ask_pocl("", |_| ())).collect()
});

fn kernels(file: &Path) -> Vec<Kernel> {
    let mut options = Options::default();
    options.target = Some(Target::Nvcl);
    options.level = Some(Level::O0);
    let context = Context::create();
    let (module, _) = ocl_opt::compile_source(&context, &Source::new(file), &options).unwrap();
    ocl_opt::lower(&module, &options).unwrap().unwrap().kernels
}

fn make_up(argument: &Argument, index: u32, photograph: &[f32]) -> Option<Data> {
    let mut random = Random(index * 7919 + 1);
    let mut fractions =
        |count| floats((0..count).map(|_| 0.25 + random.below(1000) as f32 / 2000.0));
    let is_float = argument.type_name.starts_with("float");
    Some(match (argument.kind, &*argument.name) {
        (ArgumentKind::Image { image_type: ImageType::Image2d, .. }, _) => {
            // Each image starts at another row, so that mixing two up shows.
            let shift = (index * 4 * SIZE[0]) as usize;
            let bytes =
                floats(photograph.iter().cycle().skip(shift).take(photograph.len()).copied());
            Data::Image(Image {
                image_type: ImageType::Image2d,
                format: RGBA_FLOAT,
                size: [SIZE[0], SIZE[1], 1],
                bytes,
            })
        }
        (ArgumentKind::Value { size: 4 }, "width") if !is_float => int(SIZE[0]),
        (ArgumentKind::Value { size: 4 }, "height") if !is_float => int(SIZE[1]),
        (ArgumentKind::Value { size }, _) if is_float => Data::Value(fractions(size / 4)),
        (ArgumentKind::Buffer { .. }, _) if is_float => Data::Buffer(fractions(1 << 14)),
        _ => return None,
    })
}
