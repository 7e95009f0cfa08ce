//! darktable's kernels on a photograph.
//!
//! 2D images, floats, tables of floats, `width` and `height` can be made up without knowing what a
//! kernel does. A kernel is taken if `darktable.txt` has the rest of its arguments.

use std::path::Path;
use std::sync::LazyLock;

use image::DynamicImage;
use image::imageops::FilterType;
use ocl_opt::inkwell::context::Context;
use ocl_opt::reflection::{Access, Argument, ArgumentKind, ImageType, Kernel};
use ocl_opt::{Level, Options, Source, Target};
use ocl_run::compare::Tolerance;
use ocl_run::{Data, Format, Image, Launch};

use super::recipe::Recipe;
use super::{EXACT, Group, RGBA_FLOAT, Random, floats, int};
use crate::support::{corpus, darktable_files};

const SIZE: [u32; 2] = [53, 61];
/// More than one work-item, so that those of a group take different paths.
const LOCAL: [u32; 2] = [8, 4];
/// Room for a `float4` for each pixel.
const BUFFER_LENGTH: u32 = 1 << 14;
/// Each side may be off by a few ulp in each of many functions, and may fuse differently.
const TOLERANCE: Tolerance = Tolerance { absolute: 1e-4, relative: 1e-4 };
/// Half a step of an 8-bit weight on each axis.
const FILTERED: Tolerance = Tolerance { absolute: 1.0 / 256.0, ..TOLERANCE };

/// The first reads a mask as integers, and the others write channels that they never set.
const UNDEFINED: [&str; 6] = [
    "inpaint_mask",
    "lowlight",
    "passthrough_monochrome",
    "ppg_demosaic_green",
    "retouch_image_lab2rgb",
    "retouch_image_rgb2lab",
];
/// R600 has no global compare-and-swap.
const ATOMIC: [&str; 2] = ["splat", "colorreconstruction_splat"];

static PHOTOGRAPH: LazyLock<DynamicImage> =
    LazyLock::new(|| image::open(corpus().join("photograph.jpg")).unwrap());

pub static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let groups = darktable_files().into_iter().flat_map(|file| groups(&file));
    let groups = groups.filter(|group| !group.cases.is_empty());
    let groups: Vec<_> = groups.map(|group| group.ask_pocl("", |_| ())).collect();
    let taken: Vec<_> = groups.iter().flat_map(Group::kernels).collect();
    let lacking: Vec<_> =
        Recipe::kernels().filter(|&name| !taken.iter().any(|k| k == name)).collect();
    assert_eq!(lacking, [""; 0], "these entries of darktable.txt lack an argument");
    groups
});

/// Kernels with local memory are kept apart, as the models give each of their work-items a thread.
fn groups(file: &Path) -> [Group; 2] {
    let name = format!("darktable-{}", file.file_stem().unwrap().display());
    let mut groups = ["", "-local"].map(|ending| Group::new(format!("{name}{ending}"), file, ""));
    for kernel in kernels(file).iter().filter(|kernel| !UNDEFINED.contains(&&*kernel.name)) {
        let is_local = |argument: &Argument| matches!(argument.kind, ArgumentKind::Local { .. });
        let group = &mut groups[usize::from(kernel.arguments.iter().any(is_local))];
        if ATOMIC.contains(&&*kernel.name) {
            group.except.push(Target::R600);
        }
        for recipe in Recipe::all(&kernel.name) {
            add_case(group, kernel, recipe);
        }
    }
    groups
}

fn kernels(file: &Path) -> Vec<Kernel> {
    let mut options = Options::default();
    options.target = Some(Target::Nvcl);
    options.level = Some(Level::O0);
    let context = Context::create();
    let (module, _) = ocl_opt::compile_source(&context, &Source::new(file), &options).unwrap();
    ocl_opt::lower(&module, &options).unwrap().unwrap().kernels
}

fn add_case(group: &mut Group, kernel: &Kernel, recipe: Recipe) {
    let size = recipe.sizes("@size").map_or(SIZE, |size| [size[0], size[1]]);
    let arguments = (0..).zip(&kernel.arguments).map(|(index, a)| make_up(a, index, recipe, size));
    let Some(arguments) = arguments.collect() else { return };
    let local = recipe.sizes("@local").unwrap_or(LOCAL.into());
    let rounded = || size.iter().zip(&local).map(|(size, &n)| size.next_multiple_of(n)).collect();
    let global = recipe.sizes("@global").unwrap_or_else(rounded);

    let outputs = kernel.arguments.iter().enumerate().filter(|(_, argument)| {
        matches!(
            argument.kind,
            ArgumentKind::Buffer { .. } | ArgumentKind::Image { access: Access::WriteOnly, .. }
        )
    });
    let outputs: Vec<_> = outputs.map(|(index, _)| index).collect();
    // Buffers are compared as floats, which would hide a difference in a small integer.
    let writes_bytes = kernel.arguments.iter().any(|argument| argument.type_name == "uchar*");
    let tolerance = match recipe.get("@filtered") {
        Some(_) => FILTERED,
        None if writes_bytes => EXACT,
        None => TOLERANCE,
    };
    let launch = Launch { kernel: kernel.name.clone(), arguments, global, local: Some(local) };
    let detail = Some(recipe.alternative).filter(|&n| n > 0).map(|n| n.to_string());
    group.add_open(&detail.unwrap_or_default(), launch, &outputs, tolerance);
}

fn make_up(argument: &Argument, index: u32, recipe: Recipe, size: [u32; 2]) -> Option<Data> {
    let (name, ty) = (&*argument.name, &*argument.type_name);
    let given = recipe.get(name).or(recipe.get(ty));
    let mut random = Random(index * 7919 + 1);
    let mut between = |low: f64, high: f64, count| -> Vec<u8> {
        let numbers =
            (0..count).map(|_| low + (high - low) * f64::from(random.below(1000)) / 1000.0);
        numbers.flat_map(|number| encode(ty, number)).collect()
    };
    let is_float = ty.starts_with("float");
    Some(match (argument.kind, given) {
        (ArgumentKind::Image { image_type: ImageType::Image2d, .. }, _) => {
            Data::Image(picture(given.unwrap_or("photograph"), index, size))
        }
        (ArgumentKind::Local { .. }, _) => Data::Local(4096),
        (ArgumentKind::Value { size }, Some(text)) => {
            Data::Value(list(ty, text).into_iter().cycle().take(size as usize).collect())
        }
        (ArgumentKind::Value { size }, None) if is_float => {
            Data::Value(between(0.25, 0.75, size / 4))
        }
        (ArgumentKind::Value { size: 4 }, None) if name == "width" => int(size[0]),
        (ArgumentKind::Value { size: 4 }, None) if name == "height" => int(size[1]),
        (ArgumentKind::Buffer { .. }, Some(text)) => Data::Buffer(match text.split_once("..") {
            Some((low, high)) => between(number(low), number(high), BUFFER_LENGTH),
            None => list(ty, text),
        }),
        (ArgumentKind::Buffer { .. }, None) if is_float => {
            Data::Buffer(between(0.25, 0.75, BUFFER_LENGTH))
        }
        _ => return None,
    })
}

fn number(text: &str) -> f64 {
    let hexadecimal =
        text.strip_prefix("0x").map(|digits| u32::from_str_radix(digits, 16).unwrap());
    hexadecimal.map_or_else(|| text.parse().unwrap(), f64::from)
}

fn encode(ty: &str, number: f64) -> Vec<u8> {
    match ty {
        _ if ty.contains("float") => floats([number as f32]),
        _ if ty.contains("char") => vec![number as i64 as u8],
        _ => (number as i64 as u32).to_le_bytes().into(),
    }
}

fn list(ty: &str, text: &str) -> Vec<u8> {
    let bytes = |word: &str| encode(if word.contains('.') { "float" } else { ty }, number(word));
    text.split(',').flat_map(bytes).collect()
}

fn picture(kind: &str, index: u32, [width, height]: [u32; 2]) -> Image {
    let image = |format, [width, height]: [u32; 2], bytes| Image {
        image_type: ImageType::Image2d,
        format,
        size: [width, height, 1],
        bytes,
    };
    let single = |ty| Format::from_names("R", ty).unwrap();
    let curve = |length: u32, count: u32| {
        floats((0..length * count).map(|n| ((n % length) as f32 / (length - 1) as f32 * 1.3).sin()))
    };
    let photograph = || {
        let mut pixels =
            PHOTOGRAPH.resize_exact(width, height, FilterType::Triangle).to_rgba32f().into_raw();
        // Each image starts at another row, so that mixing two up shows.
        pixels.rotate_left((index % height * 4 * width) as usize);
        pixels
    };
    let lab = |p: &[f32]| {
        [
            30.0 * p[0] + 60.0 * p[1] + 10.0 * p[2],
            90.0 * (p[0] - p[1]) + 3.0,
            70.0 * (p[1] - p[2]) + 5.0,
            p[3],
        ]
    };
    match kind {
        "photograph" => image(RGBA_FLOAT, [width, height], floats(photograph())),
        "lab" => image(RGBA_FLOAT, [width, height], floats(photograph().chunks(4).flat_map(lab))),
        "grey" => {
            image(single("FLOAT"), [width, height], floats(photograph().into_iter().step_by(4)))
        }
        "raw" => {
            let green = photograph().into_iter().skip(1).step_by(4);
            let bytes = green.flat_map(|green| ((green * 65535.0) as u16).to_le_bytes());
            image(single("UNSIGNED_INT16"), [width, height], bytes.collect())
        }
        "curve" => image(single("FLOAT"), [256, 256], curve(1 << 16, 1)),
        "curves" => image(single("FLOAT"), [32, 6 * 256], curve(32, 6 * 256)),
        _ => panic!("darktable.txt has an unknown image: {kind}"),
    }
}
