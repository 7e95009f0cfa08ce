//! Evergreen's `SAMPLE` and `STORE_TYPED`, and its work-item registers.

use ocl_opt::reflection::{Location, Sampler};

use super::host::{Bound, Object};
use super::{Answer, Item, axis, scalar, texture};

pub fn answer(bound: &Bound, item: Item, name: &str, lanes: &[u64]) -> Answer {
    let word = |lane: usize| lanes[lane] as u32;
    let slot = |place| {
        bound.slots.iter().find(|(location, _)| *location == place).map(|&(_, object)| object)
    };
    // The first nine words of the parameter block.
    let header = |first: usize| {
        scalar(u32::from_le_bytes(bound.block[4 * (first + axis(name))..][..4].try_into().unwrap()))
    };
    match name.trim_end_matches(['x', 'y', 'z']) {
        "read.tgid." => scalar(item.group[axis(name)]),
        "read.tidig." => scalar(item.local[axis(name)]),
        "read.ngroups." => header(0),
        "read.global.size." => header(3),
        "read.local.size." => header(6),
        "implicitarg.ptr" => scalar(bound.implicit as u64),
        "exp2.f32" => scalar(f32::from_bits(word(0)).exp2().to_bits()),
        "recipsqrt.ieee.f32" => scalar(f32::from_bits(word(0)).sqrt().recip().to_bits()),
        // Four coordinates, three offsets, the resource, the sampler, and each coordinate's kind.
        _ if name == "tex" => {
            let objects = (
                slot(Location::TextureSlot { slot: word(7) }),
                slot(Location::SamplerSlot { slot: word(8) }),
            );
            let (Some(Object::Texture(image)), Some(Object::Sampler(state))) = objects else {
                return Err(format!(
                    "nothing is bound to resource {} or sampler {}",
                    word(7),
                    word(8)
                ));
            };
            let image = bound.images[&image].read().unwrap();
            let dimensions = image.image_type.dimensions() as usize;
            let coordinates = [0, 1, 2].map(|lane| f32::from_bits(word(lane)));
            let layer = if image.image_type.is_array() { coordinates[2] } else { 0.0 };
            if image.image_type.is_array()
                && (word(11) != 0
                    || layer.fract() != 0.0
                    || !(0.0..image.size[2] as f32).contains(&layer))
            {
                return Err(format!("{layer} is not a layer, or is normalised"));
            }
            if (1..dimensions).any(|axis| word(9 + axis) != word(9)) {
                return Err("the axes differ in kind".to_owned());
            }
            let sampler = Sampler { normalized: word(9) != 0, ..state };
            Ok(texture::sample(&image, sampler, &coordinates[..dimensions], layer as i32)
                .map(u64::from))
        }
        // Four channels, four coordinates and the RAT.
        "rat.store.typed" => {
            let Some(Object::Surface(image)) = slot(Location::RatSlot { slot: word(8) }) else {
                return Err(format!("nothing is bound to RAT {}", word(8)));
            };
            let at = [4, 5, 6].map(|lane| word(lane) as i32);
            match texture::store(
                &mut bound.images[&image].write().unwrap(),
                at,
                [0, 1, 2, 3].map(word),
            ) {
                true => scalar(0u32),
                false => Err(format!("{at:?} is outside the image")),
            }
        }
        _ => Err("the model has no such intrinsic".to_owned()),
    }
}
