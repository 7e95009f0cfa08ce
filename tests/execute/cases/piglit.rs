//! piglit's image tests. A comment at the top of each file gives its launches and their results.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::LazyLock;

use ocl_opt::reflection::{Addressing, Filter, ImageType, Sampler};
use ocl_run::{Data, Format, Image};

use super::{EXACT, Group, launch};
use crate::support::corpus;

const FILES: [&str; 4] = ["image-attributes", "image-read-2d", "image-write-2d", "sampler"];

pub static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    FILES.map(|name| group(name, &corpus().join(format!("piglit/{name}.cl")))).into()
});

fn group(name: &str, path: &Path) -> Group {
    let text = std::fs::read_to_string(path).unwrap();
    let lines = text
        .lines()
        .map(|line| line.trim_end().strip_suffix('\\').map_or(format!("{line}\n"), str::to_owned));
    let text: String = lines.collect();
    let mut sections = text.split("!*/").next().unwrap().split("[test]").map(|section| {
        section
            .lines()
            .filter_map(|line| line.split_once(':'))
            .map(|(key, value)| (key.trim(), value.trim()))
            .collect::<Vec<_>>()
    });
    let config = sections.next().unwrap();
    let mut group = Group::new(format!("piglit-{name}"), path, "");
    for test in sections {
        let settings: HashMap<_, _> = config.iter().chain(&test).copied().collect();
        let (mut arguments, mut expected) = (BTreeMap::new(), Vec::new());
        for (key, value) in test.iter().filter(|(key, _)| key.starts_with("arg_")) {
            let words: Vec<_> = value.split_whitespace().collect();
            let (index, mut data) = (words[0].parse().unwrap(), argument(&words[1..]));
            if *key == "arg_out" {
                expected.push((index, data.clone()));
                if let Data::Buffer(bytes) | Data::Image(Image { bytes, .. }) = &mut data {
                    bytes.fill(0xa5);
                }
            }
            arguments.insert(index, data);
        }
        let sizes = settings["global_size"].split_whitespace().map(|size| size.parse().unwrap());
        let global: Vec<_> = sizes.take(settings["dimensions"].parse().unwrap()).collect();
        group.add(
            settings["name"],
            launch(settings["kernel_name"], arguments.into_values().collect(), &global),
            expected,
            EXACT,
        );
    }
    assert!(!group.cases.is_empty());
    group.on_pocl = group.cases.clone();
    group
}

fn argument(words: &[&str]) -> Data {
    let setting = |key| words[words.iter().position(|word| *word == key).unwrap() + 1];
    let numbers = |words: &[&str]| -> Vec<u8> {
        let numbers = words[1..].iter().map_while(|word| word.parse::<f64>().ok());
        let bytes = |number: f64| match words[0].trim_start_matches('u') {
            ty if ty.starts_with("float") => (number as f32).to_le_bytes().to_vec(),
            ty if ty.starts_with("char") => vec![number as i64 as u8],
            _ => (number as i64 as u32).to_le_bytes().to_vec(),
        };
        numbers.flat_map(bytes).collect()
    };
    match words[0] {
        "buffer" => Data::Buffer(numbers(&words[1..])),
        "sampler" => Data::Sampler(Sampler {
            normalized: setting("normalized_coords") == "1",
            addressing: match setting("addressing_mode") {
                "NONE" => Addressing::None,
                "CLAMP_TO_EDGE" => Addressing::ClampToEdge,
                other => panic!("unknown addressing {other}"),
            },
            filter: if setting("filter_mode") == "LINEAR" {
                Filter::Linear
            } else {
                Filter::Nearest
            },
        }),
        "image" => {
            assert_eq!([setting("image_type"), setting("image_channel_order")], ["2d", "RGBA"]);
            let ty = match setting("image_channel_data_type") {
                "FLOAT" => 0x10de,
                "SIGNED_INT8" => 0x10d7,
                "UNSIGNED_INT8" => 0x10da,
                other => panic!("unknown channel type {other}"),
            };
            let size = [setting("image_width"), setting("image_height"), "1"]
                .map(|size| size.parse().unwrap());
            Data::Image(Image {
                image_type: ImageType::Image2d,
                format: Format { order: 0x10b5, ty },
                size,
                bytes: numbers(&words[1..]),
            })
        }
        _ => Data::Value(numbers(words)),
    }
}
