//! Asks for OpenCL's rounding and subnormals wherever the device offers them.
//!
//! OpenCL rounds to nearest even, and keeps subnormal doubles. A module that said so would not load
//! on a device without those float controls, so by default the compiler leaves that to the host.

use std::collections::{BTreeSet, HashMap};

use ash::vk::{self, ShaderFloatControlsIndependence as Independence};
use ocl_reflection::words::{Binary, Instruction};
use spirv::{Capability, ExecutionMode, Op};

use super::module;

const WIDTHS: [u32; 3] = [16, 32, 64];
/// Float controls need no extension from this version of SPIR-V on.
const VERSION_1_4: u32 = 0x0001_0400;

/// One choice that an entry point makes for each width of float.
struct Control {
    mode: ExecutionMode,
    capability: Capability,
    /// The other choice, which a module may have made already.
    rival: ExecutionMode,
    /// The widths for which OpenCL requires the mode.
    wanted: &'static [u32],
    /// Whether the device has the mode, for each of [`WIDTHS`].
    offered: [vk::Bool32; 3],
    independence: Independence,
}

pub(super) fn add(module: &mut Binary, device: &vk::PhysicalDeviceFloatControlsProperties) {
    if module.header[1] < VERSION_1_4 {
        return;
    }
    let subnormals = Control {
        mode: ExecutionMode::DenormPreserve,
        capability: Capability::DenormPreserve,
        rival: ExecutionMode::DenormFlushToZero,
        wanted: &[64],
        offered: [
            device.shader_denorm_preserve_float16,
            device.shader_denorm_preserve_float32,
            device.shader_denorm_preserve_float64,
        ],
        independence: device.denorm_behavior_independence,
    };
    let rounding = Control {
        mode: ExecutionMode::RoundingModeRTE,
        capability: Capability::RoundingModeRTE,
        rival: ExecutionMode::RoundingModeRTZ,
        wanted: &WIDTHS,
        offered: [
            device.shader_rounding_mode_rte_float16,
            device.shader_rounding_mode_rte_float32,
            device.shader_rounding_mode_rte_float64,
        ],
        independence: device.rounding_mode_independence,
    };
    subnormals.add_to(module);
    rounding.add_to(module);
}

impl Control {
    fn add_to(&self, module: &mut Binary) {
        let used = module.all(Op::TypeFloat).filter_map(|operands| operands.get(1).copied());
        let used = BTreeSet::from_iter(used);
        let mut new = Vec::new();
        for (function, _) in module::entry_points(module) {
            let widths = self.widths_to_set(&used, &self.chosen(module, function));
            new.extend(widths.into_iter().map(|width| {
                Instruction::new(Op::ExecutionMode, [function, self.mode as u32, width])
            }));
        }
        let capability = [self.capability as u32];
        if !new.is_empty() && module.all(Op::Capability).all(|declared| declared != capability) {
            module.insert_after(Op::Capability, [Instruction::new(Op::Capability, capability)]);
        }
        module.insert_after(Op::EntryPoint, new);
    }

    /// What an entry point has chosen itself, by width.
    fn chosen(&self, module: &Binary, entry: u32) -> HashMap<u32, ExecutionMode> {
        let choices = module.all(Op::ExecutionMode).filter_map(|operands| {
            let &[function, mode, width] = operands else { return None };
            let mode = ExecutionMode::from_u32(mode)?;
            (function == entry && [self.mode, self.rival].contains(&mode)).then_some((width, mode))
        });
        choices.collect()
    }

    fn widths_to_set(
        &self,
        used: &BTreeSet<u32>,
        chosen: &HashMap<u32, ExecutionMode>,
    ) -> BTreeSet<u32> {
        let is_offered =
            |width: &u32| WIDTHS.iter().zip(self.offered).any(|pair| pair == (width, vk::TRUE));
        let stands_in_the_way = |width: &u32| {
            chosen.get(width) == Some(&self.rival) || (used.contains(width) && !is_offered(width))
        };
        let wanted = self.wanted.iter().filter(|width| used.contains(width));
        let groups = wanted.map(|&width| self.tied_to(width));
        let possible = groups.filter(|group| !group.iter().any(stands_in_the_way));
        possible
            .flatten()
            .filter(|width| is_offered(width) && !chosen.contains_key(width))
            .collect()
    }

    /// The widths that must have the same mode as `width`, and that one.
    fn tied_to(&self, width: u32) -> Vec<u32> {
        match (self.independence, width) {
            (Independence::ALL, _) | (Independence::TYPE_32_ONLY, 32) => vec![width],
            (Independence::TYPE_32_ONLY, _) => vec![16, 64],
            _ => WIDTHS.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use ExecutionMode::{DenormFlushToZero, DenormPreserve, RoundingModeRTE, RoundingModeRTZ};

    use super::*;

    type Mode = (ExecutionMode, u32);

    fn device(independence: Independence) -> vk::PhysicalDeviceFloatControlsProperties<'static> {
        vk::PhysicalDeviceFloatControlsProperties::default()
            .denorm_behavior_independence(independence)
            .rounding_mode_independence(independence)
            .shader_denorm_preserve_float16(true)
            .shader_denorm_preserve_float32(true)
            .shader_denorm_preserve_float64(true)
            .shader_rounding_mode_rte_float16(true)
            .shader_rounding_mode_rte_float32(true)
            .shader_rounding_mode_rte_float64(true)
    }

    /// The modes that are added to a kernel with floats of these widths and with `own` modes.
    fn added(
        device: vk::PhysicalDeviceFloatControlsProperties,
        widths: &[u32],
        own: &[Mode],
    ) -> Vec<Mode> {
        let mode =
            |&(mode, width): &Mode| Instruction::new(Op::ExecutionMode, [1, mode as u32, width]);
        let mut instructions = vec![Instruction::new(Op::EntryPoint, [5, 1, b'k'.into()])];
        instructions.extend(own.iter().map(mode));
        instructions
            .extend(widths.iter().map(|&width| Instruction::new(Op::TypeFloat, [2, width])));
        let mut module = Binary { header: [0, VERSION_1_4, 0, 0, 0], instructions };
        add(&mut module, &device);
        let modes = module.all(Op::ExecutionMode);
        let modes =
            modes.map(|operands| (ExecutionMode::from_u32(operands[1]).unwrap(), operands[2]));
        let mut modes: Vec<_> = modes.collect();
        modes.truncate(modes.len() - own.len());
        modes.sort();
        let kinds = BTreeSet::from_iter(modes.iter().map(|mode| mode.0));
        assert_eq!(module.all(Op::Capability).count(), kinds.len());
        modes
    }

    #[test]
    fn only_what_is_used_and_offered_is_added() {
        let free = device(Independence::ALL);
        let all = [(DenormPreserve, 64), (RoundingModeRTE, 32), (RoundingModeRTE, 64)];
        assert_eq!(added(free, &[32, 64], &[]), all);
        assert_eq!(added(free.shader_denorm_preserve_float64(false), &[32, 64], &[]), all[1..]);
        assert_eq!(added(free, &[32], &[]), [(RoundingModeRTE, 32)]);
        assert_eq!(added(free, &[], &[]), []);
    }

    #[test]
    fn a_kernels_own_choice_stands() {
        let own = [(DenormFlushToZero, 64), (RoundingModeRTE, 32)];
        assert_eq!(added(device(Independence::ALL), &[32, 64], &own), [(RoundingModeRTE, 64)]);
    }

    #[test]
    fn tied_widths_get_one_mode_or_none() {
        let rounding = [(RoundingModeRTZ, 16)];
        let partly = added(device(Independence::TYPE_32_ONLY), &[32, 64], &rounding);
        assert_eq!(partly, [(DenormPreserve, 16), (DenormPreserve, 64), (RoundingModeRTE, 32)]);
        let tied = device(Independence::NONE);
        assert_eq!(added(tied, &[64], &rounding), WIDTHS.map(|width| (DenormPreserve, width)));
        assert_eq!(added(tied.shader_denorm_preserve_float32(false), &[32, 64], &rounding), []);
    }
}
