//! What the names and the neighbours of files add.

use std::fs;
use std::path::{Path, PathBuf};

use maxrec_formats::{Format, Hints, dksh, open, recognise};
use maxrec_interface::Stage;

use crate::dumps::bare;
use crate::samples::{self, all, hints};
use crate::writers;

const RYUJINX_FILES: [&str; 4] = ["guest.toc", "guest.data", "shared.toc", "shared.data"];

fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

pub(crate) fn write_ryujinx(folder: &Path, files: [Vec<u8>; 4]) {
    RYUJINX_FILES.into_iter().zip(files).for_each(|(name, bytes)| drop(write(folder, name, bytes)));
}

#[test]
fn a_search_meets_each_program_once() {
    let (folder, vertex) = (tempfile::tempdir().unwrap(), samples::vertex());
    let ([control, blob], cache) = (writers::nvn(&vertex), writers::yuzu(11, &samples::pipelines()));
    let files = [
        ("empty.dksh", Vec::new(), true),
        ("module", dksh::write(&vertex).unwrap(), true),
        ("0_1_vs.ash", bare(&vertex), true),
        ("Shader0001.bin", bare(&vertex), true),
        ("a.vert.raw", bare(&vertex), true),
        ("a.vert.bin", bare(&vertex), true),
        ("headed.bin", vertex.guest.code.clone(), true),
        ("vulkan.bin", cache.clone(), true),
        ("b.vert.bin", blob.clone(), true),
        ("both", [&control[..], &blob].concat(), true),
        ("b.vert.control.bin", control, false),
        ("opengl.bin", cache, false),
        ("vulkan_pipelines.bin", b"yuzuvkch".repeat(40), false),
        ("a.vert", b"#version 450\n".repeat(40), false),
        ("c.frag.bin", samples::translate(&vertex).unwrap().0.into_iter().flat_map(u32::to_le_bytes).collect(), false),
        ("photo.raw", vec![7; 400], false),
    ];
    for (name, bytes, is_known) in files {
        assert_eq!(recognise(&write(folder.path(), name, bytes)), is_known, "{name}");
    }
    write_ryujinx(folder.path(), writers::ryujinx(&samples::pipelines(), 0));
    assert_eq!(RYUJINX_FILES.map(|name| recognise(&folder.path().join(name))), [false, false, true, false]);
    assert!(open(&folder.path().join("opengl.bin"), Hints::default()).unwrap_err().to_string().contains("vulkan.bin"));
}

#[test]
fn ryujinxs_cache_is_named_by_its_folder_or_any_file() {
    let folder = tempfile::tempdir().unwrap();
    write_ryujinx(folder.path(), writers::ryujinx(&samples::pipelines(), 2));
    for name in RYUJINX_FILES.into_iter().chain([""]) {
        let programs = open(&folder.path().join(name), Hints::default()).unwrap();
        assert_eq!((programs.format(), programs.flatten().count()), (Format::Ryujinx, 4));
    }
    fs::remove_file(folder.path().join("guest.data")).unwrap();
    assert!(open(folder.path(), Hints::default()).unwrap_err().to_string().starts_with("the cache's guest.data: "));
}

#[test]
fn either_blob_finds_the_other() {
    let [control, blob] = writers::nvn(&samples::compute());
    let expected = samples::read([&control[..], &blob].concat());
    for names in [["a.ctrl", "a.gpu"], ["a_control.bin", "a_bytecode.bin"], ["a.bin.control", "a.bin"], ["a.x", "a.y"]]
    {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), "a.nvnctrl", &writers::nvn(&samples::vertex())[0]);
        for path in [write(folder.path(), names[0], &control), write(folder.path(), names[1], &blob)] {
            assert_eq!(all(open(&path, Hints::default())), expected, "{names:?}");
        }
    }
}

#[test]
fn the_stage_comes_from_the_hint_or_the_name() {
    let folder = tempfile::tempdir().unwrap();
    let stage = |name, hints| {
        let found = open(&write(folder.path(), name, bare(&samples::compute())), hints);
        found.ok().map(|programs| all(Ok(programs))[0].request.stage)
    };
    let names = [
        ("0100_ab12_fs.ash", Some(Stage::Fragment)),
        ("0100_VB_ab12.ash", Some(Stage::Vertex)),
        ("vertex_data.comp.raw", Some(Stage::Compute)),
        ("a.tess_ctrl.bin", Some(Stage::TessControl)),
        ("Full/Shader0001.bin", Some(Stage::Compute)),
        ("Code/Shader0002.bin", None),
        ("a.raw", None),
    ];
    for (name, expected) in names {
        assert_eq!(stage(name, Hints::default()), expected, "{name}");
        assert_eq!(stage(name, hints(|it| it.stage = Some(Stage::Geometry))), Some(Stage::Geometry));
    }
}

#[test]
fn ryujinxs_bare_dump_takes_the_header_of_its_twin() {
    let (folder, fragment) = (tempfile::tempdir().unwrap(), samples::fragment());
    write(folder.path(), "Full/Shader0001.bin", &fragment.guest.code);
    let path = write(folder.path(), "Code/Shader0001.bin", [bare(&fragment), vec![0; 16]].concat());
    assert_eq!(all(open(&path, Hints::default()))[0].guest.code, fragment.guest.code);
}

#[cfg(unix)]
#[test]
fn a_file_may_be_a_pipe() {
    use std::io::Write;
    use std::os::fd::AsRawFd;

    for (bytes, count) in
        [(writers::yuzu(11, &samples::pipelines()), 4), (writers::nvn(&samples::vertex()).concat(), 1)]
    {
        let (reader, mut writer) = std::io::pipe().unwrap();
        let path = format!("/dev/fd/{}", reader.as_raw_fd());
        let writing = std::thread::spawn(move || writer.write_all(&bytes));
        assert_eq!(all(open(path.as_ref(), Hints::default())).len(), count);
        writing.join().unwrap().unwrap();
    }
}
