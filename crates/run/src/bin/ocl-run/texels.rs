//! Refuses an image whose numbers are not of the kind that the kernel reads or writes. No driver
//! would object, and the kernel would see one kind's bits as the other's.

use ocl_reflection::{Argument, TexelType};
use ocl_run::Format;

/// `is_linked` says that an earlier step of the chain supplies the image.
pub fn check(argument: &Argument, format: Format, is_linked: bool) -> Result<(), String> {
    let wanted = &argument.texel_types;
    let Some(&first) = wanted.first().filter(|_| !wanted.contains(&format.texel_type())) else {
        return Ok(());
    };
    let short = |name: Option<&'static str>| name.unwrap_or_default().trim_start_matches("CL_");
    let (order, ty) = (short(format.order_name()), short(format.type_name()));
    // Only normalised bytes can be sRGB.
    let plain_order = order.trim_start_matches('s');
    let fitting = fitting_types(first, ty).iter().map(|ty| format!("format={plain_order}/{ty}"));
    let fitting = Vec::from_iter(fitting).join(" or ");
    let numbers = match first {
        TexelType::Float => "floats",
        TexelType::Int => "signed integers",
        TexelType::Uint => "unsigned integers",
    };
    let help = if is_linked {
        "the step that makes it must write that kind of number".to_owned()
    } else {
        format!("give it {fitting}")
    };
    Err(format!(
        "`{}` is {order}/{ty}, but the kernel uses it for {numbers}; {help}",
        argument.name
    ))
}

/// The channel types for `wanted` that hold the numbers of the type `given`.
fn fitting_types(wanted: TexelType, given: &str) -> &'static [&'static str] {
    match (wanted, given) {
        (TexelType::Float, "UNSIGNED_INT8") => &["UNORM_INT8", "FLOAT"],
        (TexelType::Float, "UNSIGNED_INT16") => &["UNORM_INT16", "FLOAT"],
        (TexelType::Float, "SIGNED_INT8") => &["SNORM_INT8", "FLOAT"],
        (TexelType::Float, "SIGNED_INT16") => &["SNORM_INT16", "FLOAT"],
        (TexelType::Float, _) => &["FLOAT"],
        (TexelType::Uint, "UNORM_INT8") => &["UNSIGNED_INT8"],
        (TexelType::Uint, "UNORM_INT16") => &["UNSIGNED_INT16"],
        (TexelType::Uint, _) => &["UNSIGNED_INT32"],
        (TexelType::Int, _) => &["SIGNED_INT32"],
    }
}
