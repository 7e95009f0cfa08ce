//! Run-time samplers on 3D images, alone and shared with other images.

use std::sync::LazyLock;

use ocl_opt::reflection::{Filter, ImageType, Sampler};
use ocl_run::compare::Tolerance;
use ocl_run::{Data, Format};

use super::{EXACT, Group, RGBA_FLOAT, Random, floats, launch};

const READS: u32 = 32;
const SIZE: [u32; 3] = [7, 5, 3];
/// In each pair but the last, one is normalised and the other is not.
const SAMPLERS: [[u32; 2]; 5] =
    [[0x12, 0x17], [0x19, 0x14], [0x24, 0x13], [0x27, 0x12], [0x14, 0x22]];
/// Half a step of an 8-bit weight on each axis, times the range of the texels.
const FILTERED: Tolerance = Tolerance { absolute: 3.0 * 2.5 / 512.0, relative: 0.0 };

pub static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let (mut group, mut random) = (Group::new("samplers", "samplers.cl", ""), Random(11));
    let unsigned = Format::from_names("RGBA", "UNSIGNED_INT16").unwrap();
    let volume = random.image(ImageType::Image3d, RGBA_FLOAT, SIZE);
    let kernels = [
        ("two_samplers", None),
        ("one_getter", None),
        ("two_getters", None),
        ("shared_with_2d", Some(random.image(ImageType::Image2d, RGBA_FLOAT, [15, 21, 1]))),
        ("shared_with_array", Some(random.image(ImageType::Image2dArray, RGBA_FLOAT, [15, 21, 3]))),
        ("float_and_unsigned", Some(random.image(ImageType::Image3d, unsigned, [21, 15, 9]))),
    ];
    for (kernel, other) in kernels {
        for bits in SAMPLERS {
            let samplers = bits.map(|bits| Sampler::from_bits(bits).unwrap());
            let is_linear = samplers.map(|sampler| sampler.filter == Filter::Linear);
            if is_linear[1] && other.as_ref().is_some_and(|image| image.format.is_integer()) {
                continue;
            }
            let at = (0..READS).flat_map(|_| samplers).flat_map(|s| coordinate(&mut random, s));
            let mut arguments = vec![
                Data::Buffer(vec![0; 32 * READS as usize]),
                Data::Buffer(floats(at)),
                Data::Image(volume.clone()),
            ];
            arguments.extend(samplers.map(Data::Sampler));
            arguments.extend(other.clone().map(Data::Image));
            let tolerance = if is_linear.contains(&true) { FILTERED } else { EXACT };
            group.add_open(
                &format!("{bits:x?}"),
                launch(kernel, arguments, &[READS]),
                &[0],
                tolerance,
            );
        }
    }
    vec![group.ask_pocl("", |_| ())]
});

/// Up to a texel outside the volume, and not on the edge of a texel of any of the images.
fn coordinate(random: &mut Random, sampler: Sampler) -> [f32; 4] {
    let [x, y, z] = SIZE.map(|size| {
        let x = random.below(4 * (size + 2)) as f32 / 4.0 - 0.875;
        if sampler.normalized { x / size as f32 } else { x }
    });
    [x, y, z, 0.0]
}
