//! No run may lose a file or a result, or give a wrong one, without saying so.

use std::fs::File;

use ocl_reflection::Reflection;

use crate::command_line::{buffers, images};

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let folder = buffers("uchar");
    folder.write("folder/in", "abc");
    folder.write("reference", "abc");
    std::os::unix::fs::symlink("folder", folder.path("link")).unwrap();
    std::fs::hard_link(folder.path("folder/in"), folder.path("hard")).unwrap();
    let files = || ["k.ptx", "k.json", "folder/in", "reference"].map(|name| folder.read(name));
    let before = files();
    for (outputs, victim) in [
        ("-o b=k.ptx", "the code"),
        ("-o b=./k.json", "the reflection"),
        ("-o a=link/in", "the input of `a`"),
        ("-o b=hard", "the input of `a`"),
        ("-o b=reference --expect b=@reference", "the reference of `b`"),
        ("-o a=folder/new -o b=link/../link/new", "the result of `a`"),
    ] {
        let line = format!("k.ptx a=@folder/in b=zeros:3 --global 3 {outputs}");
        folder.run(&line, 2, &[&format!("would overwrite {victim}")]);
    }
    assert!(files() == before && !folder.path("folder/new").exists());
    images().run("k.ptx src=in.png dst=in.png how=none", 2, &["overwrite the input of `src`"]);
    let line = "k.ptx src=in.png dst=o.png how=none -o dst=o.png";
    images().run(line, 0, &[]);
}

#[test]
fn no_output_replaces_the_file_behind_standard_input() {
    let folder = buffers("uchar");
    folder.write("in", "abc");
    for input in ["@/dev/stdin", "1,2,3"] {
        let mut command = folder.command(&format!("k.ptx a={input} b=zeros:3 --global 1 -o b=in"));
        let output = command.stdin(File::open(folder.path("in")).unwrap()).output().unwrap();
        assert_eq!((output.status.code(), folder.read("in")), (Some(2), b"abc".into()));
    }
}

#[test]
fn a_failed_write_to_standard_output_is_an_error() {
    let folder = buffers("uchar");
    for line in ["k.ptx a=1 b=0 --global 1 -o b=-", "k.ptx --describe", "--list-devices", "--help"]
    {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let output = folder.command(line).stdout(full).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{line}");
        assert!(said.contains("cannot write to standard output"), "{said}");
    }
}

#[test]
fn a_write_past_a_buffer_is_named_and_nothing_is_saved() {
    let folder = buffers("uchar");
    let wanted = "past the end of `b`, which has 2 bytes and needs at least 3";
    folder.run("k.ptx a=1,2,3 b=zeros:2 --global 3 -o b=out", 1, &[wanted]);
    assert!(!folder.path("out").exists());
    // Here the kernel copies what lies past the end of `a`.
    folder.run("k.ptx a=1,2 b=zeros:2 --global 3", 1, &[wanted]);
}

#[test]
fn a_crash_is_a_message() {
    let folder = buffers("uchar");
    folder.write("k.ptx", "crash");
    folder.run("k.ptx a=1 b=0 --global 1", 1, &["crashed with SIGSEGV", "outside a buffer"]);
}

#[test]
fn a_stale_reflection_is_refused() {
    let folder = buffers("uchar");
    let mut reflection =
        Reflection::from_json(str::from_utf8(&folder.read("k.json")).unwrap()).unwrap();
    reflection.tie_to(b"old");
    folder.write("k.json", reflection.to_json());
    folder.write("k.ptx", "old");
    folder.run("k.ptx a=1 b=0 --global 1", 0, &[]);
    folder.write("k.ptx", "new");
    folder.run("k.ptx a=1 b=0 --global 1", 1, &["k.json: this reflection is stale"]);
}
