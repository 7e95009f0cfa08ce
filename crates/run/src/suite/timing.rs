//! Times a lowered kernel against the same kernel in CUDA C.

use ocl_reflection::Kernel;

use crate::{Data, Error, Image, ImageType, Launch, Program};

/// Cases are small, and would only measure the cost of a launch.
const FRAME: [u32; 2] = [3840, 2160];
const ROUNDS: usize = 3;
const REPEATS: u32 = 100;
const GOAL: f64 = 1.05;

/// Returns a line with both median times and their ratio. A slow kernel is not an error.
pub(super) fn compare<'a>(
    ours: &Program<'a>,
    cuda_c: &Program<'a>,
    kernel: &Kernel,
    launch: &Launch,
) -> Result<String, Error> {
    let mut launch = enlarge(kernel, launch);
    let mut times = [Vec::new(), Vec::new()];
    // Taking turns spreads any drift of the device's clock over both.
    for _ in 0..ROUNDS {
        for (program, times) in [ours, cuda_c].into_iter().zip(&mut times) {
            times.extend(program.run(kernel, &mut launch, REPEATS)?);
        }
    }
    let [ours, cuda_c] = times.map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64() * 1e6
    });
    let ratio = ours / cuda_c;
    let verdict = if ratio <= GOAL { "within" } else { "over" };
    Ok(format!(
        "{ours:.1} us, CUDA C {cuda_c:.1} us, ratio {ratio:.3}: {verdict} the goal of {GOAL}"
    ))
}

/// Tiles each 2D image over a frame, and sets the launch and any `width` and `height` to match.
fn enlarge(kernel: &Kernel, launch: &Launch) -> Launch {
    let [width, height] = FRAME;
    let mut launch = Launch { global: FRAME.to_vec(), local: None, ..launch.clone() };
    for (argument, data) in kernel.arguments.iter().zip(&mut launch.arguments) {
        match (argument.name.as_str(), data) {
            ("width", Data::Value(bytes)) => *bytes = width.to_le_bytes().into(),
            ("height", Data::Value(bytes)) => *bytes = height.to_le_bytes().into(),
            (_, Data::Image(image)) if image.image_type == ImageType::Image2d => tile(image),
            _ => {}
        }
    }
    launch
}

fn tile(image: &mut Image) {
    let ([width, height], texel) = (FRAME.map(|size| size as usize), image.format.texel_bytes());
    let old_width = image.size[0] as usize;
    let mut bytes = Vec::with_capacity(width * height * texel);
    for row in image.bytes.chunks(old_width * texel).cycle().take(height) {
        bytes.extend_from_slice(&row.repeat(width.div_ceil(old_width))[..width * texel]);
    }
    (image.size, image.bytes) = ([FRAME[0], FRAME[1], 1], bytes);
}
