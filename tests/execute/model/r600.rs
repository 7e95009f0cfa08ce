//! Evergreen's `SAMPLE` and `STORE_TYPED`, and its work-item registers.

use ocl_opt::reflection::{Location, Sampler};

use super::host::{Bound, Object};
use super::{Answer, Item, axis, scalar, texture};

pub fn answer(bound: &Bound, item: Item, name: &str, lanes: &[u64]) -> Answer {
    let word = |lane: usize| lanes[lane] as u32;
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
            let normalized = [9, 10, 11, 12].map(|lane| word(lane) != 0);
            Ok(sample(bound, [0, 1, 2, 3].map(word), word(7), word(8), normalized)?.map(u64::from))
        }
        // Four channels, four coordinates and the RAT.
        "rat.store.typed" => {
            store_typed(bound, [0, 1, 2, 3].map(word), [4, 5, 6, 7].map(word), word(8))?;
            scalar(0u32)
        }
        _ => Err("the model has no such intrinsic".to_owned()),
    }
}

fn slot(bound: &Bound, place: Location) -> Option<Object> {
    bound.slots.iter().find(|(location, _)| *location == place).map(|&(_, object)| object)
}

pub fn sample(
    bound: &Bound,
    at: [u32; 4],
    resource: u32,
    sampler: u32,
    normalized: [bool; 4],
) -> Result<[u32; 4], String> {
    let objects = (
        slot(bound, Location::TextureSlot { slot: resource }),
        slot(bound, Location::SamplerSlot { slot: sampler }),
    );
    let (Some(Object::Texture(image)), Some(Object::Sampler(state))) = objects else {
        return Err(format!("nothing is bound to resource {resource} or sampler {sampler}"));
    };
    let image = bound.images[&image].read().unwrap();
    let dimensions = image.image_type.dimensions() as usize;
    let coordinates = at.map(f32::from_bits);
    let layer = if image.image_type.is_array() { coordinates[2] } else { 0.0 };
    if image.image_type.is_array()
        && (normalized[2] || layer.fract() != 0.0 || !(0.0..image.size[2] as f32).contains(&layer))
    {
        return Err(format!("{layer} is not a layer, or is normalised"));
    }
    if normalized[..dimensions].contains(&!normalized[0]) {
        return Err("the axes differ in kind".to_owned());
    }
    let sampler = Sampler { normalized: normalized[0], ..state };
    Ok(texture::sample(&image, sampler, &coordinates[..dimensions], layer as i32))
}

pub fn store_typed(bound: &Bound, texel: [u32; 4], at: [u32; 4], rat: u32) -> Result<(), String> {
    let Some(Object::Surface(image)) = slot(bound, Location::RatSlot { slot: rat }) else {
        return Err(format!("nothing is bound to RAT {rat}"));
    };
    let at = [0, 1, 2].map(|axis| at[axis] as i32);
    match texture::store(&mut bound.images[&image].write().unwrap(), at, texel) {
        true => Ok(()),
        false => Err(format!("{at:?} is outside the image")),
    }
}
