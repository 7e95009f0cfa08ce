//! OpenCL's integer types.

use std::fmt;

use crate::cases::Random;

pub const WIDTHS: [u32; 6] = [1, 2, 3, 4, 8, 16];
pub const UINT: Type = Type { bytes: 4, signed: false, lanes: 1 };

#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    /// Of one lane.
    pub bytes: u32,
    pub signed: bool,
    pub lanes: u32,
}

impl Type {
    pub fn random(random: &mut Random, lanes: u32) -> Self {
        Self { bytes: 1 << random.below(4), signed: random.below(2) == 0, lanes }
    }

    pub fn of_lanes(self, lanes: u32) -> Self {
        Self { lanes, ..self }
    }

    pub fn of_sign(self, signed: bool) -> Self {
        Self { signed, ..self }
    }

    pub fn lane(self) -> Self {
        self.of_lanes(1)
    }

    /// Also the alignment.
    pub fn size(self) -> u32 {
        self.bytes * self.lanes.next_power_of_two()
    }

    /// What follows `float` or `vload` for this many lanes.
    pub fn suffix(self) -> String {
        if self.lanes == 1 { String::new() } else { self.lanes.to_string() }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = ["char", "short", "int", "long"][self.bytes.ilog2() as usize];
        write!(f, "{}{name}{}", if self.signed { "" } else { "u" }, self.suffix())
    }
}
