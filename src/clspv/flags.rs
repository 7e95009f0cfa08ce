//! clspv's flags, and what becomes of each. `docs/clspv.md` has the same table for users.
//!
//! They are spelled as LLVM's are: with one dash or two, with a value after `=` or as the next
//! word, and a switch may be given `=0` or `=false`.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};

use super::settings::{Output, Settings};
use crate::diagnostic::{Diagnostic, Error};
use crate::frontend::SINGLE_CONSTANTS;
use crate::llvm;
use crate::options::Feature::*;
use crate::options::Level;
use crate::options::clspv::{Carrier, Values};

const USAGE: &str = "\
Compiles OpenCL C for Vulkan, with clspv's command line.

Usage: ocl-clspv [FLAGS] FILE... [-o FILE]

To run OpenCL applications on it, set CLVK_CLSPV_PATH to this program.
docs/clspv.md lists the flags. ocl-opt is the same compiler with flags of its own.
";

/// OpenCL's own options, which clang knows by the same names.
const CLANG_SWITCHES: [&str; 13] = [
    "cl-denorms-are-zero",
    "cl-fast-relaxed-math",
    "cl-finite-math-only",
    "cl-kernel-arg-info",
    "cl-mad-enable",
    "cl-no-signed-zeros",
    "cl-single-precision-constant",
    "cl-strict-aliasing",
    "cl-uniform-work-group-size",
    "cl-unsafe-math-optimizations",
    "g",
    "w",
    "Werror",
];

/// Switches that make no difference: our code either lacks what they control, or always does what
/// they ask.
const IDLE_SWITCHES: [&str; 36] = [
    "cl-no-subgroup-ifp",
    "create-library",
    "decorate-nonuniform",
    "enable-link-options",
    "enable-opaque-pointers",
    "hack-block-order",
    "hack-clamp-width",
    "hack-convert-to-float",
    "hack-dis",
    "hack-initializers",
    "hack-inserts",
    "hack-logical-ptrtoint",
    "hack-phis",
    "hack-scf",
    "hack-undef",
    "inline-entry-points",
    "long-vector",
    "name-basic-blocks",
    "no-dra",
    "no-inline-single",
    "no-smsv",
    "no-vec3-to-vec4",
    "no-zero-allocas",
    "relaxed-ubo-layout",
    "replace-physical-pointer-bitcasts",
    "rewrite-packed-structs",
    "scalar-block-layout",
    "show-desc",
    "show-dra",
    "show-ids",
    "show-producer-ir",
    "show-rv",
    "show-scf",
    "show-smsv",
    "untyped-pointers",
    "vec3-to-vec4",
];

/// Switches that decide the layout together with others.
const LAYOUT_SWITCHES: [&str; 9] = [
    "cl-arm-non-uniform-work-group-size",
    "constant-args-ubo",
    "enable-printf",
    "global-offset",
    "global-offset-push-constant",
    "keep-unused-arguments",
    "pod-pushconstant",
    "pod-ubo",
    "uniform-workgroup-size",
];

/// clvk passes all of these on every device.
const OF_CLVK: [&str; 5] = [
    "cl-kernel-arg-info",
    "cl-single-precision-constant",
    "enable-printf",
    "global-offset",
    "module-constants-in-storage-buffer",
];

/// Switches that ask for what we cannot do, each with the reason.
const REFUSED: [(&str, &str); 3] = [
    ("cl-fp32-correctly-rounded-divide-sqrt", "Vulkan does not round quotients correctly"),
    ("distinct-kernel-descriptor-sets", "all kernels use the same descriptor sets"),
    ("verify", "it tests clang's diagnostics, which is no job of this program"),
];

/// The built-ins that `-cl-native-math` gives to the device.
const NATIVE_MATHS: &str =
    "cos exp exp2 exp10 fabs fma fmax fmin log log2 log10 mad powr rsqrt sin sqrt tan";

pub fn parse(words: impl IntoIterator<Item = OsString>) -> Result<Settings, Error> {
    let (mut settings, mut rest) = (Settings::default(), words.into_iter());
    let mut switches = HashSet::new();
    while let Some(word) = rest.next() {
        match word.as_encoded_bytes() {
            b"-" => settings.inputs.push(word.into()),
            [b'-', b'D' | b'U' | b'I', ..=b'<' | b'>'.., ..] | [b'-', b'W', ..] => {
                settings.clang_flags.push(word)
            }
            [b'-', ..] => {
                let text = word.to_string_lossy();
                let flag = text.trim_start_matches('-');
                let (name, value) =
                    flag.split_once('=').map_or((flag, None), |(a, b)| (a, Some(b)));
                Flag { name, value, rest: &mut rest, switches: &mut switches }
                    .apply(&mut settings)?;
            }
            _ => settings.inputs.push(word.into()),
        }
    }
    if settings.inputs.is_empty() {
        settings.inputs.push("-".into());
    }
    settle(&mut settings, &switches)?;
    Ok(settings)
}

/// Works out what follows from several flags. `switches` are the names of those that were given and are on.
fn settle(settings: &mut Settings, switches: &HashSet<String>) -> Result<(), Error> {
    let has = |name: &str| switches.contains(name);
    let (layout, vulkan) = (&mut settings.layout, &mut settings.options.vulkan);
    layout.values = match (has("pod-ubo"), has("pod-pushconstant")) {
        (false, false) => Values::WhereTheyFit,
        (true, false) => Values::Uniforms,
        (false, true) if layout.clusters_values => Values::PushConstants,
        _ => {
            return Err(Diagnostic::usage(
                "-pod-pushconstant goes with neither -pod-ubo nor -cluster-pod-kernel-args=0",
            )
            .into());
        }
    };
    layout.binds_constants_as_uniforms = has("constant-args-ubo");
    if vulkan.physical_addressing
        && (layout.binds_constants_as_uniforms || settings.options.triple.is_none())
    {
        return Err(Diagnostic::usage(
            "-physical-storage-buffers needs -arch=spir64, and does not go with -constant-args-ubo",
        )
        .into());
    }
    let mut flags = settings.clang_flags.iter().rev();
    let standard =
        flags.find_map(|flag| flag.to_str()?.strip_prefix("-cl-std=")).unwrap_or("CL1.2");
    layout.divides_launches = (!standard.to_uppercase().starts_with("CL1")
        || has("cl-arm-non-uniform-work-group-size"))
        && !has("uniform-workgroup-size")
        && !has("cl-uniform-work-group-size");
    layout.global_offset = match has("global-offset") {
        _ if has("global-offset-push-constant") => Some(Carrier::PushConstants),
        true if layout.divides_launches => Some(Carrier::PushConstants),
        is_on => is_on.then_some(Carrier::SpecConstants),
    };
    layout.has_printf = has("enable-printf");
    layout.keeps_unused_arguments = has("cl-kernel-arg-info") || has("keep-unused-arguments");

    vulkan
        .device
        .features
        .iter_mut()
        .for_each(|all| all.extend(has("cl-arm-integer-dot-product").then_some(DotProduct)));
    // clvk vouches for this function on GPUs alone.
    vulkan.device.is_gpu = vulkan.device.native_builtins.iter().flatten().any(|it| it == "ldexp");
    vulkan.clvk = OF_CLVK.into_iter().all(has);
    if vulkan.clvk {
        // clvk has no flag for 64-bit integers, but the small devices that lack them lack bytes too.
        let names_them = settings.language_features.iter().any(|it| it == "__opencl_c_int64");
        let has_longs =
            if settings.language_features.is_empty() { settings.has(Int8) } else { names_them };
        if !has_longs && !has("int64") {
            settings
                .options
                .vulkan
                .device
                .features
                .iter_mut()
                .for_each(|all| all.retain(|&it| it != Int64));
        }
        // The application's own flags come before those that clvk adds.
        let mut later =
            settings.clang_flags.iter().skip_while(|flag| *flag != SINGLE_CONSTANTS).skip(1);
        let is_added = later.all(|flag| {
            flag == "-cl-kernel-arg-info" || flag.as_encoded_bytes().starts_with(b"-I")
        });
        settings.widens_constants = is_added && settings.has(Float64);
    }
    Ok(())
}

struct Flag<'a> {
    name: &'a str,
    value: Option<&'a str>,
    rest: &'a mut dyn Iterator<Item = OsString>,
    switches: &'a mut HashSet<String>,
}

impl Flag<'_> {
    fn apply(&mut self, settings: &mut Settings) -> Result<(), Error> {
        let name = self.name;
        match name {
            "help" | "h" => settings.information = Some(USAGE.to_owned()),
            "version" => {
                let (ours, llvm) = (env!("CARGO_PKG_VERSION"), llvm::version());
                settings.information = Some(format!("ocl-clspv {ours} (LLVM {llvm})\n"));
            }
            "o" => settings.path = Some(self.word()?.into()),
            "disable-quirk" => settings.options.disabled_quirks.push(self.text()?),
            "reflect" => settings.reflect = Some(self.word()?.into()),
            "x" => settings.inputs_are_ir = self.one_of(&[("cl", false), ("ir", true)])?,
            "output-format" => {
                use Output::*;
                settings.output =
                    self.one_of(&[("spv", Spirv), ("c", C), ("bc", Bitcode), ("ll", Ir)])?;
            }
            "D" | "U" | "I" => {
                settings.clang_flags.extend([format!("-{name}").into(), self.word()?])
            }
            "cl-std" => settings.clang_flags.push(format!("-cl-std={}", self.text()?).into()),
            "O" => {
                let levels =
                    ["0", "1", "2", "3", "s", "z"].map(|it| (it, (it == "0").then_some(Level::O0)));
                settings.options.level = self.one_of(&levels)?;
            }
            "O0" => settings.options.level = Some(Level::O0),
            "O1" | "O2" | "O3" | "Os" | "Oz" => settings.options.level = None,
            "cl-opt-disable" => {
                if self.is_on()? {
                    settings.options.level = Some(Level::O0);
                }
            }
            "arch" => {
                let widths =
                    [("spir", false), ("spir64", true), ("spirv32", false), ("spirv64", true)];
                settings.options.triple =
                    self.one_of(&widths)?.then(|| "spirv64-unknown-unknown".into());
            }
            "spv-version" => {
                let versions = [("1.0", 0), ("1.3", 3), ("1.4", 4), ("1.5", 5), ("1.6", 6)];
                settings.options.spirv_minor_version = Some(self.one_of(&versions)?);
            }
            "module-constants-in-storage-buffer" => {
                settings.options.vulkan.table_buffer = self.is_on()?
            }
            "physical-storage-buffers" => {
                settings.options.vulkan.physical_addressing = self.is_on()?
            }
            "cluster-pod-kernel-args" => settings.layout.clusters_values = self.is_on()?,
            "std430-ubo-layout" => settings.layout.has_dense_uniforms = self.is_on()?,
            "work-dim" => settings.layout.has_work_dim = self.is_on()?,
            "max-ubo-size" => settings.layout.uniform_bytes = self.number()?,
            "memmove-alloca-limit" => _ = self.number()?,
            "cl-arm-integer-dot-product" => settings.has_dot_products = self.is_on()?,
            "images" => settings.has_images = self.is_on()?,
            "enable-feature-macros" => settings.language_features.extend(self.list()?),
            _ if CLANG_SWITCHES.contains(&name) => {
                settings.clang_flags.extend(self.is_on()?.then(|| format!("-{name}").into()));
            }
            _ if LAYOUT_SWITCHES.contains(&name) || IDLE_SWITCHES.contains(&name) => {
                _ = self.is_on()?
            }
            _ => match REFUSED.iter().find(|(known, _)| *known == name) {
                Some((_, reason)) if self.is_on()? => {
                    return Err(self.error(format!("is not supported: {reason}")));
                }
                Some(_) => {}
                None => self.describe_device(settings)?,
            },
        }
        Ok(())
    }

    fn describe_device(&mut self, settings: &mut Settings) -> Result<(), Error> {
        let (vulkan, layout) = (&mut settings.options.vulkan, &mut settings.layout);
        let device = &mut vulkan.device;
        let features = device.features.get_or_insert_default();
        let natives = device.native_builtins.get_or_insert_default();
        let mut set = |feature, is_present: bool| {
            features.retain(|&other| other != feature);
            features.extend(is_present.then_some(feature));
        };
        match self.name {
            "int8" => set(Int8, self.is_on()?),
            // It was a switch before it took a list of widths.
            "spv-khr-fma" => {
                let chosen = match self.is_on() {
                    Ok(is_on) => Vec::from_iter([Fma32, Fma64].map(|it| is_on.then_some(it))),
                    Err(_) => self.widths([None, Some(Fma32), Some(Fma64)])?,
                };
                chosen.into_iter().flatten().for_each(|feature| set(feature, true));
            }
            "int64" => set(Int64, self.is_on()?),
            "fp16" => set(Float16, self.is_on()?),
            "fp64" => set(Float64, self.is_on()?),
            "no-8bit-storage" | "no-16bit-storage" => {
                let is_bytes = self.name == "no-8bit-storage";
                for place in self.each_of(&["ssbo", "ubo", "pushconstant"].map(|it| (it, it)))? {
                    let narrow = match place {
                        "ubo" => &mut layout.in_uniforms,
                        "pushconstant" => &mut layout.in_push_constants,
                        _ => {
                            set(if is_bytes { Storage8 } else { Storage16 }, false);
                            continue;
                        }
                    };
                    *if is_bytes { &mut narrow.bytes } else { &mut narrow.shorts } = false;
                }
            }
            "rounding-mode-rte" => {
                features.extend(self.widths([RoundToEven16, RoundToEven32, RoundToEven64])?);
            }
            "denorm-preserve" => {
                features.extend(self.widths([
                    DenormPreserve16,
                    DenormPreserve32,
                    DenormPreserve64,
                ])?);
            }
            "denorm-flush-to-zero" => {
                features.extend(self.widths([DenormFlush16, DenormFlush32, DenormFlush64])?);
            }
            "max-pushconstant-size" => device.push_constant_bytes = Some(self.number()?),
            "printf-buffer-size" => vulkan.printf_buffer_bytes = Some(self.number()?),
            "use-native-builtins" => natives.extend(self.list()?),
            "cl-native-math" => {
                if self.is_on()? {
                    natives.extend(NATIVE_MATHS.split(' ').map(str::to_owned));
                }
            }
            "hack-mul-extended" => device.has_faulty_extended_products = self.is_on()?,
            "hack-image1d-buffer-bgra" => vulkan.swaps_bgra_texel_buffers = self.is_on()?,
            _ => return Err(self.error("is not an option of OpenCL or of clspv".to_owned())),
        }
        Ok(())
    }

    fn error(&self, fault: String) -> Error {
        Diagnostic::usage(format!("-{} {fault}", self.name)).into()
    }

    fn word(&mut self) -> Result<OsString, Error> {
        let word =
            self.value.map(|value| OsStr::new(value).to_owned()).or_else(|| self.rest.next());
        word.ok_or_else(|| self.error("needs a value".to_owned()))
    }

    fn text(&mut self) -> Result<String, Error> {
        Ok(self.word()?.to_string_lossy().into_owned())
    }

    fn number(&mut self) -> Result<u32, Error> {
        let text = self.text()?;
        text.parse().map_err(|_| self.error(format!("takes a number, not '{text}'")))
    }

    fn list(&mut self) -> Result<Vec<String>, Error> {
        Ok(self.text()?.split(',').filter(|item| !item.is_empty()).map(str::to_owned).collect())
    }

    fn is_on(&mut self) -> Result<bool, Error> {
        let words = [("1", true), ("true", true), ("0", false), ("false", false)];
        let is_on =
            self.value.map_or(Ok(true), |value| self.look_up(&value.to_lowercase(), &words))?;
        self.switches.remove(self.name);
        self.switches.extend(is_on.then(|| self.name.to_owned()));
        Ok(is_on)
    }

    fn one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T, Error> {
        let text = self.text()?;
        self.look_up(&text, choices)
    }

    fn each_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<Vec<T>, Error> {
        self.list()?.iter().map(|item| self.look_up(item, choices)).collect()
    }

    fn widths<T: Copy>(&mut self, [half, single, double]: [T; 3]) -> Result<Vec<T>, Error> {
        self.each_of(&[("16", half), ("32", single), ("64", double)])
    }

    fn look_up<T: Copy>(&self, text: &str, choices: &[(&str, T)]) -> Result<T, Error> {
        let found = choices.iter().find(|(known, _)| *known == text);
        found.map(|&(_, choice)| choice).ok_or_else(|| {
            let known = Vec::from_iter(choices.iter().map(|&(known, _)| known));
            self.error(format!("takes {}, not '{text}'", known.join(" or ")))
        })
    }
}
