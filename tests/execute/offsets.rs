//! A global offset on every target: on the models, and through `ocl-run --offset` on the drivers.

use std::fs;
use std::path::Path;
use std::process::Command;

use ocl_opt::inkwell::context::Context;
use ocl_opt::{Format, Level, Options, Target};
use ocl_run::{Data, Launch};

use crate::cases::{Group, int, texels, words};
use crate::support::{ocl_run, pipe, with_lavapipe, with_pocl};
use crate::{Compiled, compile_with, model};

/// Each axis has more groups than the model of NVIDIA's driver runs in one part.
const GLOBAL: [u32; 3] = [10, 4, 8];
const LOCAL: [u32; 3] = [2, 1, 2];
const OFFSET: [u32; 3] = [1001, 20, 3_000_000_000];

fn options(target: Target, level: Level) -> Options {
    let mut options = Options::default();
    (options.target, options.level) = (Some(target), Some(level));
    options.cuda.global_offset = target == Target::Cuda;
    options
}

fn compile(options: &Options, format: Format) -> Compiled {
    compile_with(&Group::new("offsets", "offsets.cl", "-cl-std=CL3.0"), options, format)
}

/// From OpenCL's definitions.
fn expected() -> Vec<u8> {
    words((0..).zip(texels(GLOBAL)).flat_map(|(index, at)| {
        let each = |of: &dyn Fn(usize) -> u32| [0, 1, 2].map(of);
        let ids = each(&|axis| at[axis] as u32 + OFFSET[axis]);
        let group = each(&|axis| at[axis] as u32 / LOCAL[axis]);
        let groups = each(&|axis| GLOBAL[axis] / LOCAL[axis]);
        [&ids[..], &OFFSET, &group, &groups, &[index, 3, 0, 0]].concat()
    }))
}

fn check_model(name: &str, run: impl FnOnce(&mut Launch) -> Result<(), String>) {
    let arguments = vec![Data::Buffer(vec![0; expected().len()]), int(3)];
    let (global, local) = (GLOBAL.into(), Some(LOCAL.into()));
    let mut launch = Launch { kernel: "places".into(), arguments, global, local };
    run(&mut launch).unwrap();
    assert!(launch.arguments[0] == Data::Buffer(expected()), "{name}");
}

#[test]
fn the_models_see_the_offset() {
    for level in [Level::O0, Level::O2] {
        for target in crate::MODELLED {
            let (context, Compiled { code, json }) =
                (Context::create(), compile(&options(target, level), Format::Ir));
            let device = model::Device::load(&context, &code, &json);
            check_model(&format!("{target} {level:?}"), |launch| device.run_at(launch, OFFSET));
        }
        let Compiled { code, json } = compile(&options(Target::R600, level), Format::Assembly);
        let device = model::evergreen::Device::load(&code, &json);
        check_model(&format!("assembly {level:?}"), |launch| device.run_at(launch, OFFSET));
    }
}

fn check_driver(options: &Options, with_driver: fn(&Path) -> Command) {
    let (folder, compiled) = (tempfile::tempdir().unwrap(), compile(options, Format::Object));
    fs::write(folder.path().join("k.spv"), compiled.code).unwrap();
    fs::write(folder.path().join("k.json"), compiled.json).unwrap();
    fs::write(folder.path().join("expected"), expected()).unwrap();
    let mut run = with_driver(ocl_run());
    run.current_dir(folder.path()).args(["k.spv", "beyond=3", "--expect=all=@expected"]);
    for (flag, [x, y, z]) in [("global", GLOBAL), ("local", LOCAL), ("offset", OFFSET)] {
        run.arg(format!("--{flag}={x}x{y}x{z}"));
    }
    let said = pipe(run.arg(format!("all=zeros:{}", expected().len() / 4)), b"");
    assert!(said.contains("`all` is as expected"), "{said}");
}

#[test]
fn ocl_run_passes_the_offset_to_vulkan() {
    let mut options = options(Target::Vulkan, Level::O2);
    check_driver(&options, with_lavapipe);
    options.vulkan.clvk = true;
    check_driver(&options, with_lavapipe);
}

#[test]
fn ocl_run_passes_the_offset_to_opencl() {
    check_driver(&options(Target::Spirv, Level::O2), with_pocl);
}
