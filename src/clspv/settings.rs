//! What a command line asks for, in the library's terms.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::driver::{Input, Request};
use crate::frontend::DOT_PRODUCTS;
use crate::options::clspv::ClspvLayout;
use crate::{Feature, Format, Options, Source, Target};

/// What clspv takes a device to have until it is told otherwise. It has no flag for the last eight,
/// and leaves it to the runtime to refuse a module that needs one which the device lacks.
const ASSUMED: [Feature; 14] = [
    Feature::Int8,
    Feature::Int16,
    Feature::Float16,
    Feature::Float64,
    Feature::Storage8,
    Feature::Storage16,
    Feature::Int64,
    Feature::BufferDeviceAddress,
    Feature::ImageReadWithoutFormat,
    Feature::ImageWriteWithoutFormat,
    Feature::SubGroupBasic,
    Feature::SubGroupArithmetic,
    Feature::SubGroupBallot,
    Feature::SubGroupShuffle,
];

/// The optional features of OpenCL C 3.0 that the Vulkan target has, except for 64-bit integers.
const LANGUAGE_FEATURES: [&str; 12] = [
    "__opencl_c_3d_image_writes",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_fp64",
    "__opencl_c_generic_address_space",
    "__opencl_c_images",
    "__opencl_c_program_scope_global_variables",
    "__opencl_c_read_write_images",
    "__opencl_c_subgroups",
    "__opencl_c_work_group_collective_functions",
];

/// Extensions of the target that clvk does not report.
const UNREPORTED: [&str; 5] = [
    "cl_khr_depth_images",
    "cl_khr_subgroup_clustered_reduce",
    "cl_khr_subgroup_non_uniform_arithmetic",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_shuffle_relative",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Spirv,
    /// SPIR-V as the initialiser of an array.
    C,
    /// Bitcode and text IR are not lowered, so that they can be linked.
    Bitcode,
    Ir,
}

impl Output {
    pub fn format(self) -> Format {
        match self {
            Self::Spirv | Self::C => Format::Object,
            Self::Bitcode => Format::Bitcode,
            Self::Ir => Format::Ir,
        }
    }
}

pub struct Settings {
    pub inputs: Vec<PathBuf>,
    pub inputs_are_ir: bool,
    pub path: Option<PathBuf>,
    pub reflect: Option<PathBuf>,
    pub(super) output: Output,
    /// What to print in place of compiling.
    pub information: Option<String>,
    pub(super) clang_flags: Vec<OsString>,
    pub(super) options: Options,
    pub(super) layout: ClspvLayout,
    pub(super) has_images: bool,
    pub(super) has_dot_products: bool,
    /// Whether the constants of a program that has doubles are doubles, whatever the flags say.
    pub(super) widens_constants: bool,
    /// The features of OpenCL C 3.0 that the runtime reports.
    pub(super) language_features: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        let mut options = Options {
            target: Some(Target::Vulkan),
            spirv_minor_version: Some(0),
            libclc: std::env::var_os("OCL_OPT_LIBCLC").map(PathBuf::from),
            ..Options::default()
        };
        let device = &mut options.vulkan.device;
        device.features = Some(ASSUMED.into());
        device.native_builtins = Some(Vec::new());
        // clspv's code has both too.
        device.access_bytes = Some(16);
        device.has_slow_switches = true;
        Self {
            inputs: Vec::new(),
            inputs_are_ir: false,
            path: None,
            reflect: None,
            output: Output::Spirv,
            information: None,
            clang_flags: Vec::new(),
            options,
            layout: ClspvLayout::PLAIN,
            widens_constants: false,
            has_images: true,
            has_dot_products: false,
            language_features: Vec::new(),
        }
    }
}

impl Settings {
    pub fn request(&self, inputs: Vec<Input>) -> Request {
        let (mut options, format) = (self.options.clone(), self.output.format());
        options.vulkan.clspv = Some(self.layout);
        let request = Request::new(inputs, options, Some(format));
        Request {
            only_links: !format.is_code(),
            wants_reflection: self.reflect.is_some(),
            ..request
        }
    }

    /// The driver's code in the form that was asked for.
    pub fn finish(&self, code: Vec<u8>) -> Vec<u8> {
        if self.output != Output::C {
            return code;
        }
        let words = code.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word).to_string());
        format!("{{{}}}\n", Vec::from_iter(words).join(",\n")).into_bytes()
    }

    pub fn destination(&self) -> PathBuf {
        let default = match self.output {
            Output::Spirv => "a.spv",
            Output::C => "a.spvinc",
            Output::Bitcode => "a.bc",
            Output::Ir => "a.ll",
        };
        self.path.clone().unwrap_or(default.into())
    }

    /// None if the inputs are IR.
    pub fn source(&self, input: &Path) -> Option<Source> {
        let mut source = (!self.inputs_are_ir).then(|| Source::new(input))?;
        source.clang = std::env::var_os("OCL_OPT_CLANG").map_or(source.clang, PathBuf::from);
        source.flags = self.clang_flags.clone();
        source.widens_constants = self.widens_constants;
        let withheld = self.withheld(&source.standard().unwrap_or_default());
        let withheld = Vec::from_iter(withheld.map(|name| format!("-{name}"))).join(",");
        // Kernels take the last two to mean that they run on an OpenCL runtime for SPIR.
        let ours = ["-DVULKAN=100", "-U__SPIR__", "-U__SPIRV__"].map(str::to_owned).into_iter();
        let ours = ours.chain((!self.has_images).then(|| "-U__IMAGE_SUPPORT__".into()));
        source.flags.splice(..0, ours.chain([format!("-cl-ext={withheld}")]).map(OsString::from));
        Some(source)
    }

    /// What the target has, but the application has not been told of. clvk's test suite demands that
    /// the macros agree with what clvk reports. Other callers get all that clspv would give them.
    fn withheld(&self, standard: &str) -> impl Iterator<Item = &'static str> + use<'_> {
        let (asks, is_clvk) = (standard == "CL3.0", self.options.vulkan.clvk);
        let is_unreported = move |name: &str| {
            // Clang wants each of these to agree with its extension, which follows the device.
            let is_tied = ["__opencl_c_fp64", "__opencl_c_3d_image_writes"].contains(&name);
            let needs_images = name.contains("image") && !self.has_images;
            let is_implied = is_tied || name == "__opencl_c_images";
            needs_images
                || (asks && !is_implied && !self.language_features.iter().any(|it| it == name))
        };
        let has_bytes = !is_clvk || self.has(Feature::Int8);
        let dot_products = DOT_PRODUCTS.into_iter().filter(move |name| {
            if asks && name.starts_with("__opencl_c_") {
                return is_unreported(name);
            }
            let takes_only_words = name.ends_with("int16") || name.ends_with("packed");
            !(self.has_dot_products && (has_bytes || takes_only_words))
        });
        // OpenCL C 2.0 has no feature macro to stand in for it.
        let unreported =
            UNREPORTED.into_iter().chain((standard != "CL2.0").then_some("cl_khr_subgroups"));
        let extensions = dot_products.chain(unreported.filter(move |_| is_clvk));
        let extensions = extensions.chain((!self.has_images).then_some("cl_khr_3d_image_writes"));
        extensions.chain(LANGUAGE_FEATURES.into_iter().filter(move |name| is_unreported(name)))
    }

    pub(super) fn has(&self, feature: Feature) -> bool {
        self.options.vulkan.device.features.iter().flatten().any(|&it| it == feature)
    }
}
