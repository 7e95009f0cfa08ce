//! Checks that a kernel's layout has no two things in one place.

use std::collections::BTreeSet;

use ocl_reflection::{Binding, Content, Kernel, Location};

use crate::diagnostic::{Diagnostic, Result};

/// Something whose places are numbered.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Space {
    Set(u32),
    PushConstants,
    /// The buffer of values at this binding number.
    Values(u32),
    SpecConstants,
}

pub fn check(kernel: &Kernel) -> Result<()> {
    let arguments = kernel.arguments.iter().flat_map(|argument| &argument.bindings);
    let literals = kernel.literal_samplers.iter().flat_map(|literal| &literal.bindings);
    let (mut places, mut value_buffers) = (Vec::new(), BTreeSet::new());
    for Binding { content, location, .. } in arguments.chain(literals).chain(&kernel.launch) {
        let has_axes = matches!(content, Content::LocalSize | Content::GlobalOffset);
        places.push(match *location {
            _ if *content == Content::Unused => continue,
            Location::Descriptor { set, binding } => (Space::Set(set), binding, 1),
            Location::PushConstant { offset, size } => (Space::PushConstants, offset, size),
            Location::SpecConstant { id } => {
                (Space::SpecConstants, id, if has_axes { 3 } else { 1 })
            }
            Location::ValueBuffer { set, binding, offset, size }
            | Location::ValueUniform { set, binding, offset, size } => {
                value_buffers.insert((Space::Set(set), binding, 1));
                (Space::Values(binding), offset, size)
            }
            _ => continue,
        });
    }
    places.extend(value_buffers);
    places.sort_unstable();
    for (&(space, start, size), &(next_space, next, _)) in places.iter().zip(places.iter().skip(1))
    {
        if space == next_space && next - start < size {
            let place = match space {
                Space::Set(set) => format!("set {set}, binding {next}"),
                Space::PushConstants => format!("byte {next} of the push constants"),
                Space::Values(_) => format!("byte {next} of the buffer of values"),
                Space::SpecConstants => format!("specialization constant {next}"),
            };
            let error = Diagnostic::bug(format!("the layout has two things at {place}"));
            return Err(Diagnostic { kernel: Some(kernel.name.clone()), ..error }.into());
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    fn check(first: Value, second: Value) -> Result<(), String> {
        let launch = [first, second];
        let kernel = json!({"name": "k", "arguments": [], "literal_samplers": [], "launch": launch,
            "work_group": {}});
        super::check(&serde_json::from_value(kernel).unwrap()).map_err(|error| error.to_string())
    }

    #[test]
    fn two_things_in_one_place_are_refused() {
        let buffer =
            |set| json!({"what": "buffer", "where": "descriptor", "set": set, "binding": 0});
        let value =
            |at| json!({"what": "value", "where": "push_constant", "offset": at, "size": 8});
        let size = |id| json!({"what": "local_size", "where": "spec_constant", "id": id});
        assert!(check(buffer(1), buffer(1)).unwrap_err().contains("set 1, binding 0"));
        assert!(check(value(4), value(0)).unwrap_err().contains("byte 4 of the push constants"));
        assert!(check(size(0), size(2)).unwrap_err().contains("specialization constant 2"));
        assert_eq!(check(buffer(0), buffer(1)), Ok(()));
        assert_eq!(check(value(0), value(8)), Ok(()));
        assert_eq!(check(size(0), size(3)), Ok(()));
    }
}
