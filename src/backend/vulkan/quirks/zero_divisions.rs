//! [Hides](crate::backend::vulkan::lower::hiding) the zeros in a division, even where the kernel
//! asks for infinities and NaNs. If lavapipe can see the zero, `0 / x` is 0 and `x / 0` undefined.

use crate::pass::Quirk;

pub static QUIRK: Quirk = Quirk {
    name: "vulkan-zero-divisions",
    program: "Mesa's lavapipe 26",
    fault: "gets a division wrong that has the constant 0 on either side",
    report: None,
};
