//! Runs the steps of a command line one after another, on one device.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::Duration;

use ocl_run::{Device, Program, write_files};

use crate::code::Code;
use crate::job::Job;
use crate::links::{Earlier, Link};
use crate::options::Options;
use crate::programs::Programs;
use crate::{Failure, crashes, overwrites, say, values, warn};

/// The first step has the flags that apply to the whole chain.
pub fn run(steps: &[Options]) -> Result<(), Failure> {
    let options = &steps[0];
    let Programs { codes, of_step, offer } = Programs::new(steps)?;
    let step_codes = Vec::from_iter(of_step.iter().map(|&index| &codes[index]));
    if options.describe {
        return steps.iter().zip(step_codes).try_for_each(|(step, code)| describe(step, code));
    }
    let target = codes[0].reflection.target;
    let mut jobs = jobs(steps, &step_codes)?;

    let has_addresses =
        |job: &Job| job.kernel.features.iter().any(|it| it == "bufferDeviceAddress");
    if options.repeat.is_some() && jobs.len() > 1 && jobs.iter().any(has_addresses) {
        let problem =
            "with physical addresses, the runs of --repeat would change what later steps see";
        return Err(Failure::Usage(format!("{problem}; time each kernel by itself")));
    }
    let mut choice = options.choice();
    choice.name = offer.as_ref().map(|offer| &*offer.name).or(choice.name);
    let device = Device::open(target, choice).map_err(|error| {
        Failure::Refused(format!("{error}\n{}", values::describe(jobs[0].kernel)))
    })?;
    if let Device::Vulkan(device) = &device
        && codes.iter().any(|code| device.may_cut_loops(&code.bytes))
    {
        let problem = "may end a kernel's loops after 65,535 rounds; Mesa 26 does not";
        warn(format!("{} {problem}", device.name()));
    }
    crashes::report();
    let pairs = Vec::from_iter(codes.iter().map(|code| (&code.bytes[..], &code.reflection)));
    let loaded = device.load_together(&pairs)?;
    let programs = Vec::from_iter(of_step.iter().map(|&index| &loaded[index]));
    let repeats = options.repeat.unwrap_or(0);
    // Except on Vulkan a timed run changes the program's variables, which a later step would see.
    if repeats > 0 && codes.len() < steps.len() && !matches!(device, Device::Vulkan(_)) {
        let mut timed = jobs.clone();
        launch(&mut jobs, &programs, device.name(), 0)?;
        launch(&mut timed, &programs, device.name(), repeats)?;
    } else {
        launch(&mut jobs, &programs, device.name(), repeats)?;
    }
    drop(loaded);
    device.close()?;

    // The results are saved before they are compared, so that a wrong one can be looked at.
    let files = jobs.iter().map(Job::results).collect::<Result<Vec<_>, _>>()?;
    write_files(&Vec::from_iter(files.into_iter().flatten()))?;
    (jobs.iter().enumerate())
        .try_for_each(|(step, job)| job.compare().map_err(in_step(step, steps.len())))
}

fn describe(step: &Options, code: &Code) -> Result<(), Failure> {
    match &step.kernel {
        Some(name) => say(values::describe(code.kernel(Some(name))?)),
        None => code.reflection.kernels.iter().map(values::describe).for_each(say),
    }
    Ok(())
}

/// Reads the arguments of every step, so that a mistake shows before any kernel runs.
fn jobs<'a>(steps: &[Options], codes: &[&'a Code]) -> Result<Vec<Job<'a>>, Failure> {
    let with_usage = |kernel, step| {
        move |failure| match in_step(step, steps.len())(failure) {
            Failure::Usage(problem) => format!("{problem}\n{}", values::describe(kernel)).into(),
            refused => refused,
        }
    };
    let mut jobs = Vec::<Job>::new();
    for (step, (options, code)) in steps.iter().zip(codes).enumerate() {
        let kernel = code.kernel(options.kernel.as_deref()).map_err(in_step(step, steps.len()))?;
        let earlier = Earlier(jobs.iter().map(|job| (job.kernel, &job.launch)).collect());
        let is_last = step + 1 == steps.len();
        jobs.push(Job::new(kernel, options, &earlier, is_last).map_err(with_usage(kernel, step))?);
    }
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for (step, (job, code)) in jobs.iter().zip(codes).enumerate() {
        let is_taken = |argument| is_taken_by(&jobs, Link { step, argument });
        job.check_nothing_is_lost(is_taken).map_err(with_usage(job.kernel, step))?;
        let place = if steps.len() > 1 { format!(" in step {}", step + 1) } else { String::new() };
        let placed = |(role, path)| (format!("{role}{place}"), path);
        inputs.extend(code.files.iter().cloned().chain(job.input_files.clone()).map(placed));
        outputs.extend(job.output_files().map(placed));
    }
    overwrites::check(inputs, outputs)?;
    for (step, job) in jobs.iter().enumerate() {
        job.check_output_names().map_err(in_step(step, steps.len()))?;
    }
    Ok(jobs)
}

fn is_taken_by(jobs: &[Job], link: Link) -> bool {
    jobs.iter().any(|job| job.links.values().any(|taken| *taken == link))
}

/// What one step leaves for later ones stays in the device's memory until the last has had it.
fn launch(
    jobs: &mut [Job],
    programs: &[&Program],
    device: &str,
    repeats: u32,
) -> Result<(), Failure> {
    let (mut kept, count) = (HashMap::new(), jobs.len());
    for (step, program) in programs.iter().enumerate() {
        for &link in jobs.iter().flat_map(|job| job.links.values()) {
            if let (true, Entry::Vacant(place)) = (link.step == step, kept.entry(link)) {
                place.insert(program.allocate(jobs[step].length(link.argument))?);
            }
        }
        let times = jobs[step].run(program, step, &kept, repeats).map_err(in_step(step, count))?;
        kept.retain(|&link, _| is_taken_by(&jobs[step + 1..], link));
        if let Some(summary) = summary(times, device) {
            let name = &jobs[step].kernel.name;
            say(if count > 1 { format!("`{name}`: {summary}") } else { summary });
        }
    }
    Ok(())
}

fn summary(mut times: Vec<Duration>, device: &str) -> Option<String> {
    times.sort();
    let (runs, least, most) = (times.len(), times.first()?, times.last()?);
    let median = times[runs / 2];
    Some(format!("{runs} runs on {device}: median {median:.1?}, from {least:.1?} to {most:.1?}"))
}

/// Says which step has failed, if there are several.
fn in_step<E: Into<Failure>>(step: usize, count: usize) -> impl Fn(E) -> Failure {
    move |error| match error.into() {
        failure if count == 1 => failure,
        Failure::Usage(problem) => Failure::Usage(format!("step {}: {problem}", step + 1)),
        Failure::Refused(problem) => Failure::Refused(format!("step {}: {problem}", step + 1)),
    }
}
