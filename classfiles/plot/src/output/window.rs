//! Figures on the screen. A resized window is laid out again, not stretched.

use std::env;
use std::time::Duration;

use minifb::{Key, KeyRepeat, Window, WindowOptions};

use super::raster;
use crate::layout::{self, POINTS_PER_INCH, SCREEN_DPI};
use crate::model::Sheet;

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_desktop = cfg!(any(target_os = "macos", windows)) && !is_set("SSH_CONNECTION");
    (has_desktop || is_set("DISPLAY")) && !is_set("GOPR_HEADLESS")
}

/// Returns when every window has been closed, by its button, Escape or Q.
pub fn show(sheets: &[&Sheet], name: &str) -> minifb::Result<()> {
    let mut viewers =
        sheets.iter().map(|sheet| Viewer::open(sheet, name)).collect::<minifb::Result<Vec<_>>>()?;
    while !viewers.is_empty() {
        viewers.iter_mut().try_for_each(Viewer::refresh)?;
        viewers.retain(|Viewer { window, .. }| {
            window.is_open()
                && ![Key::Escape, Key::Q]
                    .iter()
                    .any(|&key| window.is_key_pressed(key, KeyRepeat::No))
        });
        std::thread::sleep(Duration::from_millis(30));
    }
    Ok(())
}

struct Viewer<'a> {
    sheet: &'a Sheet,
    window: Window,
    size: (usize, usize),
    pixels: Vec<u32>,
}

impl<'a> Viewer<'a> {
    fn open(sheet: &'a Sheet, name: &str) -> minifb::Result<Viewer<'a>> {
        let (width, height) = layout::size(sheet);
        let options = WindowOptions { resize: true, ..WindowOptions::default() };
        let window = Window::new(
            &format!("{name}: figure {}", sheet.number),
            width as usize,
            height as usize,
            options,
        )?;
        Ok(Viewer { sheet, window, size: (0, 0), pixels: Vec::new() })
    }

    fn refresh(&mut self) -> minifb::Result<()> {
        let (width, height) = self.window.get_size();
        let size = (width.max(1), height.max(1));
        if std::mem::replace(&mut self.size, size) != size {
            let scene = layout::lay_out(self.sheet, (size.0 as f64, size.1 as f64), SCREEN_DPI);
            let canvas = raster::render(&scene, SCREEN_DPI / POINTS_PER_INCH);
            self.pixels = canvas
                .pixels
                .into_iter()
                .map(|[red, green, blue]| u32::from_be_bytes([0, red, green, blue]))
                .collect();
        }
        self.window.update_with_buffer(&self.pixels, size.0, size.1)
    }
}
