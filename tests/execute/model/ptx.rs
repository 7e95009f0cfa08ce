//! PTX's texture, surface and special-register instructions. What the specification leaves open
//! is a fault here.

use ocl_opt::reflection::{Addressing, Filter, Sampler};
use ocl_run::Image;

use super::host::{Bound, Object};
use super::texture::{self, Number};
use super::{Answer, Item, axis, scalar};

/// Set in the handle of a `.samplerref` variable. The other bits are the variable's value.
const VARIABLE: u64 = 1 << 32;

pub fn answer(bound: &Bound, item: Item, name: &str, lanes: &[u64]) -> Answer {
    let x = f32::from_bits(lanes[0] as u32);
    let object = |handle: u64| match handle & VARIABLE {
        0 => bound.objects.get(handle as usize).copied(),
        _ => Some(Object::Sampler(declared_sampler(handle))),
    };
    let parts: Vec<_> = name.split('.').collect();
    match (&parts[..], object(lanes[0])) {
        (["read", "ptx", "sreg", "tid", _], _) => scalar(item.local[axis(name)]),
        (["read", "ptx", "sreg", "ctaid", _], _) => scalar(item.group[axis(name)]),
        (["read", "ptx", "sreg", "ntid", _], _) => scalar(bound.local_size[axis(name)]),
        (["read", "ptx", "sreg", "nctaid", _], _) => scalar(bound.groups[axis(name)]),
        (["membar", _], _) => scalar(0u32),
        (["ex2", "approx", _], _) => scalar(x.exp2().to_bits()),
        (["lg2", "approx", _], _) => scalar(x.log2().to_bits()),
        (["sin", "approx", _], _) => scalar(x.sin().to_bits()),
        (["cos", "approx", _], _) => scalar(x.cos().to_bits()),
        // SAFETY: the argument is the address of an i64 global.
        (["texsurf", "handle", ..], _) => scalar(VARIABLE | unsafe { *(lanes[0] as *const u64) }),
        (["tex", "unified", form @ ..], Some(Object::Pair(image, sampler))) => {
            fetch(&bound.images[&image].read().unwrap(), sampler, form, &lanes[1..])
        }
        (["tex", form @ ..], Some(Object::Texture(image))) => match object(lanes[1]) {
            Some(Object::Sampler(sampler)) => {
                fetch(&bound.images[&image].read().unwrap(), sampler, form, &lanes[2..])
            }
            other => Err(format!("{other:?} is not a sampler")),
        },
        (["txq", what @ ..], Some(Object::Texture(image)))
        | (["suq", what @ ..], Some(Object::Surface(image))) => {
            query(&bound.images[&image].read().unwrap(), what)
        }
        (["sust", "p", form @ .., "v4i32", "trap"], Some(Object::Surface(image))) => {
            let mut image = bound.images[&image].write().unwrap();
            let (layer, axes, texel) = split(&image, form, &lanes[1..])?;
            let at = position(layer, axes);
            match texture::store(&mut image, at, [0, 1, 2, 3].map(|lane| texel[lane] as u32)) {
                true => scalar(0u32),
                false => Err(format!("trap: {at:?} is outside the surface")),
            }
        }
        (["suld", form @ .., shape, "zero"], Some(Object::Surface(image))) => {
            load_bytes(&bound.images[&image].read().unwrap(), form, shape, &lanes[1..])
        }
        (_, object) => Err(format!("the model has no such instruction for {object:?}")),
    }
}

/// The fields that LLVM prints for a sampler variable of this value.
fn declared_sampler(value: u64) -> Sampler {
    use Addressing::*;
    Sampler {
        addressing: [Repeat, Clamp, ClampToEdge, Repeat, MirroredRepeat][value as usize & 7],
        normalized: value & 8 != 0,
        filter: if value & 16 != 0 { Filter::Linear } else { Filter::Nearest },
    }
}

/// The layer, the coordinates and the remaining lanes, if the geometry is the image's.
fn split<'a>(
    image: &Image,
    form: &[&str],
    lanes: &'a [u64],
) -> Result<(i32, &'a [u64], &'a [u64]), String> {
    let (dimensions, is_array) = (image.image_type.dimensions(), image.image_type.is_array());
    if form[0] != format!("{dimensions}d") || form.contains(&"array") != is_array {
        return Err(format!("the image is an {}", image.image_type));
    }
    let (axes, rest) = lanes[usize::from(is_array)..].split_at(dimensions as usize);
    Ok((if is_array { lanes[0] as i32 } else { 0 }, axes, rest))
}

fn position(layer: i32, axes: &[u64]) -> [i32; 3] {
    let mut at = [0, 0, layer];
    at.iter_mut().zip(axes).for_each(|(at, &axis)| *at = axis as i32);
    at
}

fn fetch(image: &Image, sampler: Sampler, form: &[&str], lanes: &[u64]) -> Answer {
    let (layer, axes, _) = split(image, form, lanes)?;
    let result = match texture::encoding(image.format.ty).0 {
        Number::Int => "v4s32",
        Number::Uint => "v4u32",
        _ => "v4f32",
    };
    let has_floats = form.ends_with(&["f32"]);
    let at = if has_floats { [0, 0, layer] } else { position(layer, axes) };
    if !form.contains(&result) || texture::offset(image, at).is_none() {
        return Err(format!("{at:?} is outside the texture, or its texels are not {result}"));
    }
    let coordinates: Vec<_> = axes.iter().map(|&axis| f32::from_bits(axis as u32)).collect();
    let texel = if has_floats {
        texture::sample(image, sampler, &coordinates, layer)
    } else {
        texture::load(image, at)
    };
    Ok(texel.map(u64::from))
}

fn query(image: &Image, what: &[&str]) -> Answer {
    scalar(match what {
        ["width"] => image.size[0],
        ["height"] => image.size[1],
        ["depth"] if !image.image_type.is_array() => image.size[2],
        ["array", "size"] if image.image_type.is_array() => image.size[2],
        ["channel", "order"] => image.format.order,
        ["channel", "data", "type"] => image.format.ty,
        _ => return Err(format!("an {} has no such property", image.image_type)),
    })
}

/// `suld.b`: x counts bytes, and must be a multiple of the size that is loaded.
fn load_bytes(image: &Image, form: &[&str], shape: &str, lanes: &[u64]) -> Answer {
    let (layer, axes, _) = split(image, form, lanes)?;
    let size = 1
        << ["i8", "i16", "i32", "v2i32", "v4i32"].iter().position(|&known| known == shape).unwrap();
    let mut at = position(layer, axes);
    if size != image.format.texel_bytes() || at[0] % size as i32 != 0 {
        return Err(format!("{size} bytes at {at:?} are not a texel"));
    }
    at[0] /= size as i32;
    let mut bytes = [0; 16];
    if let Some(start) = texture::offset(image, at) {
        bytes[..size].copy_from_slice(&image.bytes[start..][..size]);
    }
    Ok([0, 4, 8, 12]
        .map(|start| u32::from_le_bytes(bytes[start..][..4].try_into().unwrap()).into()))
}
