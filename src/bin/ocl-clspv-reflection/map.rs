//! Turns `NonSemantic.ClspvReflection` records into the lines of a descriptor map.

use std::collections::HashMap;

use ocl_reflection::words::{Binary, decode};
use ocl_reflection::{Addressing, Filter, Sampler};
use rspirv::spirv::NonsemanticClspvreflectionOp::{self as Record, *};
use rspirv::spirv::Op;

/// None if a record lacks an operand.
pub fn text(binary: &Binary) -> Option<String> {
    let (mut values, mut sets, mut lines) = (HashMap::new(), Vec::new(), Vec::new());
    for instruction in &binary.instructions {
        match instruction.parts() {
            (Op::String, [id, text @ ..]) => _ = values.insert(*id, decode(text)),
            (Op::Constant, &[_, id, number]) => _ = values.insert(id, number.to_string()),
            (Op::ExtInstImport, [id, name @ ..])
                if decode(name).starts_with("NonSemantic.ClspvReflection") =>
            {
                sets.push(*id);
            }
            (Op::ExtInst, [_, id, set, number, ids @ ..]) if sets.contains(set) => {
                let Some(record) = Record::from_u32(*number) else { continue };
                let operands = Vec::from_iter(
                    ids.iter().map(|it| values.get(it).cloned().unwrap_or_default()),
                );
                lines.extend(describe(
                    record,
                    &Vec::from_iter(operands.iter().map(String::as_str)),
                )?);
                // Later records name a kernel or an argument by the id of its record.
                match record {
                    Kernel => _ = values.insert(*id, operands.get(1)?.clone()),
                    ArgumentInfo => _ = values.insert(*id, operands.first()?.clone()),
                    _ => {}
                }
            }
            _ => {}
        }
    }
    Some(lines.into_iter().map(|line| line + "\n").collect())
}

/// The map has no line for some kinds of record.
fn describe(record: Record, operands: &[&str]) -> Option<Vec<String>> {
    let constants = |names: &[&str]| {
        let pairs = names.iter().zip(operands.get(..names.len())?);
        Some(pairs.map(|(name, id)| format!("spec_constant,{name},spec_id,{id}")).collect())
    };
    let line = match (record, operands) {
        (Kernel, _) => format!("kernel_decl,{}", operands.get(1)?),
        (SpecConstantWorkgroupSize, _) => {
            return constants(&["workgroup_size_x", "workgroup_size_y", "workgroup_size_z"]);
        }
        (SpecConstantGlobalOffset, _) => {
            return constants(&["global_offset_x", "global_offset_y", "global_offset_z"]);
        }
        (SpecConstantWorkDim, _) => return constants(&["work_dim"]),
        (ConstantDataStorageBuffer | ConstantDataUniform, [set, binding, hex]) => {
            let kind = if record == ConstantDataUniform { "buffer_ubo" } else { "buffer" };
            format!("constant,descriptorSet,{set},binding,{binding},kind,{kind},hexbytes,{hex}")
        }
        (LiteralSampler, [set, binding, bits]) => {
            let flags = flags(Sampler::from_bits(bits.parse().ok()?)?);
            format!("sampler,{bits},samplerExpr,\"{flags}\",descriptorSet,{set},binding,{binding}")
        }
        _ => match (argument_kind(record), field(record), operands) {
            (Some(kind), _, [kernel, ordinal, rest @ ..]) => {
                let (place, name) = place(record, kind, rest)?;
                format!(
                    "kernel,{kernel},arg,{},argOrdinal,{ordinal},{place}",
                    name.first().unwrap_or(&"")
                )
            }
            (_, Some(name), [offset, size]) => {
                format!("pushconstant,name,{name},offset,{offset},size,{size}")
            }
            (None, None, _) => return Some(Vec::new()),
            _ => return None,
        },
    };
    Some(vec![line])
}

/// The end of an argument's line, and the operands that are left.
fn place<'a>(
    record: Record,
    kind: &str,
    operands: &'a [&'a str],
) -> Option<(String, &'a [&'a str])> {
    Some(match (record, operands) {
        (ArgumentWorkgroup, [id, size, rest @ ..]) => {
            (format!("argKind,{kind},arrayElemSize,{size},arrayNumElemSpecId,{id}"), rest)
        }
        (ArgumentPodPushConstant | ArgumentPointerPushConstant, [offset, size, rest @ ..]) => {
            (format!("offset,{offset},argKind,{kind},argSize,{size}"), rest)
        }
        (ArgumentPodStorageBuffer | ArgumentPodUniform | ArgumentPointerUniform, _) => {
            let ([set, binding, offset, size], rest) = operands.split_first_chunk()?;
            (
                format!(
                    "descriptorSet,{set},binding,{binding},offset,{offset},argKind,{kind},argSize,{size}"
                ),
                rest,
            )
        }
        (_, [set, binding, rest @ ..]) => {
            (format!("descriptorSet,{set},binding,{binding},offset,0,argKind,{kind}"), rest)
        }
        _ => return None,
    })
}

fn argument_kind(record: Record) -> Option<&'static str> {
    Some(match record {
        ArgumentStorageBuffer => "buffer",
        ArgumentUniform => "buffer_ubo",
        ArgumentWorkgroup => "local",
        ArgumentPodStorageBuffer => "pod",
        ArgumentPodUniform => "pod_ubo",
        ArgumentPodPushConstant => "pod_pushconstant",
        ArgumentSampledImage => "ro_image",
        ArgumentStorageImage => "wo_image",
        ArgumentSampler => "sampler",
        ArgumentPointerPushConstant => "pointer_pushconstant",
        ArgumentPointerUniform => "pointer_ubo",
        ArgumentStorageTexelBuffer => "storage_texel_buffer",
        ArgumentUniformTexelBuffer => "uniform_texel_buffer",
        _ => return None,
    })
}

fn field(record: Record) -> Option<&'static str> {
    Some(match record {
        PushConstantGlobalOffset => "global_offset",
        PushConstantEnqueuedLocalSize => "enqueued_local_size",
        PushConstantGlobalSize => "global_size",
        PushConstantRegionOffset => "region_offset",
        PushConstantNumWorkgroups => "num_workgroups",
        PushConstantRegionGroupOffset => "region_group_offset",
        _ => return None,
    })
}

fn flags(Sampler { normalized, addressing, filter }: Sampler) -> String {
    let addressing = match addressing {
        Addressing::None => "NONE",
        Addressing::ClampToEdge => "CLAMP_TO_EDGE",
        Addressing::Clamp => "CLAMP",
        Addressing::Repeat => "REPEAT",
        Addressing::MirroredRepeat => "MIRRORED_REPEAT",
    };
    let filter = if filter == Filter::Linear { "LINEAR" } else { "NEAREST" };
    let normalized = if normalized { "TRUE" } else { "FALSE" };
    format!("CLK_NORMALIZED_COORDS_{normalized}|CLK_ADDRESS_{addressing}|CLK_FILTER_{filter}")
}
