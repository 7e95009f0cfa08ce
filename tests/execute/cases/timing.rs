//! The filters that the device suite times against the same filters in CUDA C.

use std::path::Path;
use std::sync::LazyLock;

use ocl_opt::reflection::ImageType;
use ocl_run::compare::Tolerance;
use ocl_run::{Data, Launch};

use super::{Group, RGBA_FLOAT, Random, int, launch};

pub static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    // `zoom` filters, with weights of eight bits.
    let filters = [("blur", 1e-5), ("grey", 1e-5), ("zoom", 1e-2)];
    let groups = filters.map(|(name, absolute)| {
        let source =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("examples/timing/{name}.cl"));
        let image =
            |seed| Data::Image(Random(seed).image(ImageType::Image2d, RGBA_FLOAT, [32, 24, 1]));
        let arguments = vec![image(1), image(2), int(32), int(24)];
        let launch = Launch { local: None, ..launch(name, arguments, &[32, 24]) };
        let mut group = Group::new(name, source, "");
        group.add_open("", launch, &[1], Tolerance { absolute, relative: 0.0 });
        group.ask_pocl("", |_| ())
    });
    groups.into()
});
