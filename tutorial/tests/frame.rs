//! Runs the tutorial's renderer as its reader would.

use std::fs::File;
use std::io::BufReader;
use std::process::Command;

#[test]
fn it_draws_a_textured_frame_that_is_clean_under_validation() {
    if maxrec_tests::device_profile().is_none() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let [picture, store] = ["frame.png", "shaders.maxrec"].map(|name| folder.path().join(name));
    // The second run takes its pipeline from the store.
    for _ in 0..2 {
        let mut command = Command::new(env!("CARGO_BIN_EXE_maxrec-tutorial"));
        command.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation").env("VK_LOADER_DEBUG", "layer");
        let output = command.arg(&picture).arg(&store).output().unwrap();
        let [messages, loader] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(
            output.status.success() && loader.contains("Insert instance layer \"VK_LAYER_KHRONOS_validation"),
            "{loader}"
        );
        assert_eq!(messages, "");

        let mut pixels = vec![[0; 4]; 64 * 64];
        let mut reader = png::Decoder::new(BufReader::new(File::open(&picture).unwrap())).read_info().unwrap();
        reader.next_frame(pixels.as_flattened_mut()).unwrap();
        let texels = [[51, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [51, 255, 255, 255]];
        assert!(
            pixels.iter().enumerate().all(|(at, pixel)| *pixel == texels[at % 64 / 32 + at / 2048 * 2]),
            "{pixels:?}"
        );
    }
}

#[test]
fn the_manual_quotes_the_renderer_as_it_is() {
    let trimmed = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let source = trimmed(&[include_str!("../src/renderer.rs"), include_str!("../src/guest.rs")].concat());
    let quotes = include_str!("../../docs/tutorial.md").split("```rust,ignore\n").skip(1);
    let quotes: Vec<_> = quotes.map(|rest| trimmed(rest.split("```").next().unwrap())).collect();
    assert!(quotes.len() > 3);
    quotes.iter().for_each(|quote| assert!(source.contains(quote), "{quote}"));
}
